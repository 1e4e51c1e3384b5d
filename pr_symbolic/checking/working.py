"""Follows a piece of working line by line, and decides what the kernel is asked about each."""

from dataclasses import replace
from functools import partial

from .. import tree as t
from ..kernel import Judgement, Kernel, Verdict, combined
from ..notation import Clause, Reader, ReadError
from ..notation.reading.knowledge import shape_or_none
from ..tree.build import parts_of
from .chain import Break, Chain, Side
from .diagnosis import Slip, diagnose
from .history import Earlier, History
from .premises import has_equations, ranges_only, without_line
from .report import LineReport, Link, Span

ASSUMED = Judgement(Verdict.ASSUMED)


class Working:
    """Lines are numbered by the caller, so that messages can speak of a file's own lines."""

    def __init__(self, reader: Reader | None = None) -> None:
        self.reader = reader or Reader()
        self.unused: list[str] = []  # givens that are well formed but beyond us
        self._kernel = Kernel(self.reader.givens)
        self._history = History()
        self._chain: Chain | None = None
        self._before: Earlier | None = None
        self._lost: LineReport | None = None
        self._text, self._number = "", 0

    @property
    def kernel(self) -> Kernel:
        if (givens := self.reader.givens) is not self._kernel.givens and givens != self._kernel.givens:
            self._kernel = Kernel(givens)
        return self._kernel

    def give(self, text: str) -> None:
        """Raises `ReadError` if the given is malformed."""
        try:
            self.reader.given(text)
        except t.Unsupported as error:
            self.unused.append(f"the given {text} could not be used: {error}")

    def problems(self) -> list[str]:
        return [*self.unused, *filter(None, [self.kernel.objection()])]

    def check(self, text: str, number: int) -> LineReport:
        self._text, self._number = text, number
        try:
            clauses = self.reader.line(text, self._chain.last.node if self._chain else None).clauses
            links = [link for clause in clauses for link in self._clause(clause)]
        except ReadError as error:
            return self._lose(Verdict.UNREADABLE, error.message, (error.position, error.position + 1))
        except t.Unsupported as error:
            return self._lose(Verdict.UNDECIDED, str(error), self._span(None))
        links = links or [Link(None, ASSUMED, self._span(None), message="there is nothing to check")]
        return LineReport(number, text, tuple(links), tuple(clause.statement for clause in clauses))

    def _lose(self, verdict: Verdict, reason: str, span: Span) -> LineReport:
        link = Link(None, Judgement(verdict, reason=reason), span, message=reason)
        self._before, self._lost = None, LineReport(self._number, self._text, (link,))
        self._chain = self._chain or Chain.opening(t.Opaque("?"), self._number)
        return self._lost

    def _span(self, node: t.Node | None) -> Span:
        return (node and node.span) or (len(self._text) - len(self._text.lstrip()), len(self._text.rstrip()))

    def _clause(self, clause: Clause) -> list[Link]:
        statement, lost = clause.statement, self._lost
        span, self._lost = self._span(_right_side(statement)), None
        if not isinstance(statement, t.Statement) or statement.style == "define":
            self._chain, self._before = Chain.opening(_right_side(statement), self._number), None
            return [
                self._definition(statement, span) if statement.style == "define" else self._opening(statement, span)
            ]
        base = None
        if clause.arrow in ("iff", "implied") and self._before:
            base = self._base(self._before)
            links = [self._equivalence(statement, self._before, base, span, both_ways=clause.arrow == "iff")]
        elif all(isinstance(part, t.Relation) for part in parts_of(statement)):
            return self._relations(statement, clause.continues, lost)
        else:
            links = [self._statement(statement, span, None)]
        self._chain = Chain.opening(_right_side(statement), self._number)
        self._remember(statement, links, claimed=clause.arrow != "implied", base=base)
        return links

    def _definition(self, statement: t.Node, span: Span) -> Link:
        self.reader.given(self._text[slice(*self._span(statement))])
        return self._opening(_right_side(statement), span, statement, "a definition")

    def _opening(
        self, side: t.Node, span: Span, statement: t.Node | None = None, role: str = "the starting expression"
    ) -> Link:
        if shape_or_none(side):
            return Link(statement or side, ASSUMED, span, message=role)
        claim = t.Relation("=", side, side)
        return self._link(statement or side, claim, self.kernel, self.kernel.judge(claim), span)

    def _relations(self, statement: t.Node, continues: bool, lost: LineReport | None) -> list[Link]:
        links: list[Link] = []
        whole: t.Node | None = statement
        for relation in parts_of(statement):
            assert isinstance(relation, t.Relation)
            chain = self._chain
            joined = chain is not None and (continues or bool(links)) and relation.left == chain.last.node
            if chain is None or not joined:
                chain = self._chain = Chain.opening(relation.left, self._number)
            overall = chain.through(relation)
            if joined and (continues or (overall and overall.operator == "=")):
                whole = overall
            link = self._step(chain, relation, joined, lost if joined and not links else None)
            chain.last, chain.narrowed = (
                Side(relation.right, self._number),
                chain.narrowed or bool(link.judgement.conditions),
            )
            chain.operator = overall.operator if overall and link.verdict is not Verdict.UNDECIDED else None
            links.append(link)
        self._remember(whole, links)
        return links

    def _step(self, chain: Chain, relation: t.Relation, joined: bool, lost: LineReport | None) -> Link:
        """One link, which is also held against the chain's start and against the sides before its slips."""
        span = self._span(relation.right)
        link = self._statement(relation, span, chain if joined else None)
        if not link.verdict.passed and (back := self._returned(chain, relation, span)):
            return back
        if lost and not link.verdict.passed and shape_or_none(relation.right):
            return _undecided(relation, span, f"it carries on from line {lost.number}, which could not be read")
        if link.verdict is Verdict.WRONG:
            if joined and not shape_or_none(relation.left):
                return _undecided(relation, span, f"it carries on from line {chain.last.line}, whose shapes do not fit")
            chain.breaks.append(Break(chain.last, self._number))
        elif link.verdict.passed and chain.breaks:
            return _carried(link, chain.breaks[-1].line)
        elif (
            link.verdict.passed
            and chain.narrowed
            and link.follows_from is None
            and (overall := chain.through(relation))
        ):
            judgement = self.kernel.judge(overall, explain=False)
            if judgement.verdict is Verdict.WRONG and not self._history.wrong:
                chain.breaks.append(Break(chain.start, self._number))
                return self._link(relation, overall, self.kernel, judgement, span, chain.start.line)
        return link

    def _returned(self, chain: Chain, relation: t.Relation, span: Span) -> Link | None:
        for k, (before, _) in enumerate(chain.breaks):
            claim = relation.replace(left=before.node)
            if (judgement := self.kernel.judge(claim, explain=False)).verdict.passed:
                del chain.breaks[k:]
                link = Link(relation, judgement, span, claim, f"this returns to the value of line {before.line}")
                return _carried(link, chain.breaks[-1].line) if chain.breaks else link
        return None

    def _statement(self, statement: t.Node, span: Span, chain: Chain | None) -> Link:
        """From the givens; failing that, with the conditions of right lines; failing that, from a wrong line."""
        kernel, history = self.kernel, self._history
        judgement = kernel.judge(statement, explain=False)
        if judgement.verdict in (Verdict.TESTED, Verdict.UNDECIDED):
            judgement = history.from_right_lines(kernel, statement) or judgement
        elif judgement.verdict is Verdict.WRONG and judgement.clash is None:
            if narrower := history.under_conditions(kernel, statement, self.reader):
                return Link(statement, narrower, span, statement)
            if carried := history.from_wrong_line(kernel, statement, chain):
                return _carried(Link(statement, carried[0], span, statement), carried[1])
        return self._link(statement, statement, kernel, judgement, span, chain.last.line if chain else None)

    def _base(self, before: Earlier) -> t.Givens:
        """The givens for a run of equivalences: those that do not amount to its first line."""
        givens = self.kernel.givens
        if before.base is not None:
            return givens.with_premises(*before.base.premises)
        return ranges_only(givens) if before.slip else without_line(givens, before.premise)

    def _equivalence(self, statement: t.Node, before: Earlier, base: t.Givens, span: Span, both_ways: bool) -> Link:
        """Compares a line with the one before, which is not assumed."""
        line, earlier = self.reader.premise(statement), before.premise.statement
        lost = f"line {before.line} has solutions that this has not"
        gained = f"this has solutions that line {before.line} has not"
        directions = [(before.premise, statement, lost)] if both_ways else []
        directions.append((line, earlier, gained))
        judgements: list[Judgement] = []
        for premise, claim, complaint in directions:
            judgement, kernel = Kernel(base).implies(premise, claim)
            judgements.append(judgement)
            if claim is earlier:
                undefined = f"this has solutions at which line {before.line} is not defined"
                directions += [(line, each, undefined) for each in _domain(statement, judgement.conditions)]
            if judgement.verdict is Verdict.WRONG:
                right = self._history.right[-1] if before.slip and self._history.right else None
                if (
                    right
                    and (back := self._equivalence(statement, right, self._base(right), span, both_ways)).verdict.passed
                ):
                    return replace(back, message=f"this returns to line {right.line}")
                link = self._link(statement, claim, kernel, judgement, span)
                return replace(link, message=complaint) if link.diagnose and not link.judgement.clash else link
        judgement = combined(judgements)
        link = Link(statement, judgement, span, statement, judgement.reason)
        return _carried(link, before.slip) if before.slip and judgement.verdict.passed else link

    def _link(
        self,
        statement: t.Node,
        claim: t.Node,
        kernel: Kernel,
        judgement: Judgement,
        span: Span,
        against: int | None = None,
    ) -> Link:
        """`against` is the line that holds the claim's left side, if the statement continues a chain."""
        if judgement.verdict is not Verdict.WRONG:
            return Link(statement, judgement, span, claim, judgement.reason)
        if self.unused:
            return _undecided(statement, span, "it may depend on a given that could not be used")
        before = self._before.premise.statement if self._before and against is None else None
        slip = Slip(self._text, statement, claim, kernel, judgement, self.reader, before, against is not None)
        return Link(statement, judgement, span, claim, self._complaint(slip, against), None, partial(diagnose, slip))

    def _complaint(self, slip: Slip, against: int | None) -> str:
        if slip.judgement.clash:
            return str(slip.judgement.clash)
        if against is None and has_equations(slip.kernel.givens):
            return "this does not follow from the givens"
        other = "the side before it" if against in (None, self._number) else f"line {against}"
        match slip.claim:
            case t.Relation("="):
                return f"this does not equal {other}"
            case t.Relation("propto"):
                return f"this is not proportional to {other}"
        return "this does not always hold"

    def _remember(
        self, statement: t.Node | None, links: list[Link], claimed: bool = True, base: t.Givens | None = None
    ) -> None:
        """Keeps what the line says as a whole, for an `\\iff` after it and for carrying a slip forward."""
        if statement is None or not shape_or_none(statement):
            self._before = None
            return
        judgement = combined([link.judgement for link in links])
        wrong = judgement.verdict is Verdict.WRONG
        slip = self._number if wrong else next((link.follows_from for link in links if link.follows_from), None)
        self._before = Earlier(self.reader.premise(statement), self._number, judgement, self._chain, slip, base)
        if wrong:
            self._history.wrong.append(self._before)
        elif judgement.verdict.passed and claimed and not slip:
            self._history.right.append(self._before)


def _carried(link: Link, line: int) -> Link:
    return replace(link, follows_from=line, message=f"this follows from line {line}")


def _undecided(statement: t.Node, span: Span, reason: str) -> Link:
    return Link(statement, Judgement(Verdict.UNDECIDED, reason=reason), span, message=reason)


def _right_side(statement: t.Node) -> t.Node:
    """What a next line carries on from. After `x = a ± b`, that is `x`."""
    match statement:
        case t.Relation(_, _, right):
            return right
        case t.And(parts):
            return _right_side(parts[-1])
        case t.Or(parts) if isinstance(first := parts_of(parts[0])[0], t.Relation):
            return first.left
    return statement


def _domain(statement: t.Node, conditions: tuple[t.Node, ...]) -> list[t.Node]:
    """The conditions of the line before that the solutions for a single unknown must meet.

    A divisor is taken not to vanish, until the line states the roots themselves.
    """
    roots = statement.parts if isinstance(statement, t.Or) else (statement,)
    solved = all(
        isinstance(r, t.Relation) and r.operator == "=" and isinstance(r.left, t.Symbol) and not r.right.free
        for r in roots
    )
    needed = (each for each in conditions if solved or not (isinstance(each, t.Relation) and each.operator == "!="))
    return [each for each in needed if len(statement.free) == 1 and each.free.keys() == statement.free.keys()]
