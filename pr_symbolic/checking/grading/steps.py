"""Follows a student's lines. The exercise's givens are the only premises, and only a new name can be defined."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto

from ... import tree as t
from ...kernel import Judgement, Kernel, Verdict
from ...notation import Reader
from ...notation.reading.knowledge import nodes_of
from ...tree.build import parts_of
from ..chain import Chain, Side
from ..premises import is_range, ranges_only
from ..report import LineReport, Link
from ..working import Working
from .forms import sketch
from .habits import DEFINING, Written, aliases, as_direction, statements_in, without_aliases
from .problem import Problem

_WEAKER = {">": ">=", "<": "<=", "succ": "succeq"}
_EQUALS = r":?=:?|≔|≜|≡|\\(?:coloneqq?|eqqcolon|triangleq|equiv|defeq)(?![A-Za-z])|\\(?:stackrel|overset)\{.*?\}\{=\}"
_WORD = r"(?<![\\{A-Za-z_^])(?:[A-Za-z]{2,}\s+[A-Za-z]{3,}|[a-z]{4,}\s+[a-z]{2})|^\s*[A-Za-z][a-z]{2,}\b"


class Role(Enum):
    CLAIM = auto()
    NAME = auto()  # an abbreviation
    ASSERTED = auto()  # put forward as a definition or an assumption, although its symbols are taken
    IDLE = auto()  # a given restated, a side condition, or the expression that opens a chain


@dataclass(frozen=True)
class Step:
    """One link of line number `line`, counted from 0. `results` are the link, and its chain from each earlier side."""

    line: int
    link: Link
    role: Role
    results: tuple[t.Node, ...] = ()

    @property
    def is_slip(self) -> bool:
        return self.link.verdict is Verdict.WRONG

    @property
    def is_doubtful(self) -> bool:
        return self.link.verdict in (Verdict.UNDECIDED, Verdict.UNREADABLE)


class Attempt:
    """`reports` has a report for each line, and `steps` a step for each of their links."""

    def __init__(self, problem: Problem, lines: Sequence[Written]) -> None:
        self.reports: list[LineReport] = []
        self.steps: list[Step] = []
        self._problem, self._working = problem, Working(problem.reader())
        self._taken = set(problem.symbols)
        self._chains: list[Chain] = []
        self._paused: dict[t.Node, list[Chain]] = {}  # right chains by their last side, from which a line may resume
        self._slip: tuple[t.Node, int] | None = None  # the latest result that rests on a slip, and that slip's line
        self._cases: list[tuple[t.Premise, Written]] = []  # what was supposed, of which the latest comes last
        self._reader.survey(*(line.text for line in lines))
        self._aliases = self._adopt_aliases(lines)
        sentence: list[t.Premise] = []
        for line, after in zip(lines, [*lines[1:], None], strict=False):
            # In "y = u^2, where u = x + 1", the name comes after its use, and so may a case.
            if after and after.explains:
                self._abbreviate(after.text)
            self._abbreviate(line.text)
            sentence = sentence if line.continues_sentence else []
            if case := self._case(line, after_case=bool(sentence)):
                sentence.append(case)
                self._cases.append((case, line))
                self._record(_report(line, Verdict.ASSUMED, "a case, which earns nothing and is not assumed"), line)
                continue
            late = self._case(after) if after and after.continues_sentence and after.supposes else None
            special = self._special(line, [*sentence, *filter(None, [late])])
            self._record(special or self._aside(line) or self._working.check(line.text, line.number), line)

    @property
    def givens(self) -> t.Givens:
        return self._reader.givens

    @property
    def _reader(self) -> Reader:
        return self._working.reader

    def _record(self, report: LineReport, line: Written) -> None:
        steps = [self._step(self._reconsidered(link, line), line) for link in report.links]
        self._taken |= {key for statement in report.reading for key in statement.free}
        self.steps += steps
        self.reports.append(replace(report, links=tuple(step.link for step in steps)))

    # What a line may add to the givens.

    def _adopt_aliases(self, lines: Sequence[Written]) -> dict[t.Key, t.Symbol]:
        unknowns = [symbol for goal in self._problem.answer if (symbol := goal.quantity(self._working.kernel.unfold))]
        found = {
            name: each for name, each in aliases(lines, self._reader, unknowns).items() if name.key not in self._taken
        }
        for name, unknown in found.items():
            self._reader.given(f"{name.name} := {unknown.name}")
            self._taken.add(name.key)
        return {name.key: unknown for name, unknown in found.items()}

    def _case(self, line: Written, after_case: bool = False) -> t.Premise | None:
        """What the line supposes about the data, if the givens leave that open."""
        statements = statements_in(line, self._reader) if line.lead or line.supposes else []
        if len(statements) != 1 or not isinstance(statements[0], t.Statement):
            return None
        statement, kernel = statements[0], self._working.kernel
        if (
            not line.sets_case(statement, after_case)
            or kernel.judge(statement, explain=False).verdict is not Verdict.WRONG
        ):
            return None
        asked = {goal.unknown.key for goal in self._problem.answer if goal.unknown}
        if statement.free.keys() & self.givens.definitions and not is_range(t.Premise(statement)):
            return None
        with suppress(t.PrSymbolicError):
            return t.Premise(statement) if asked.isdisjoint(kernel.unfold(statement).free) else None
        return None

    def _special(self, line: Written, cases: Sequence[t.Premise]) -> LineReport | None:
        """The report on a line that holds only in the case that its own sentence supposes."""
        statements = statements_in(line, self._reader) if cases else []
        if len(statements) != 1 or not isinstance(statements[0], t.Statement):
            return None
        kernel = self._working.kernel
        if kernel.judge(statements[0], explain=False).verdict is not Verdict.WRONG:
            return None
        if not self._holds_in(cases, statements[0]):
            return None
        return _report(line, Verdict.ASSUMED, "it holds in the case that is supposed, which earns nothing")

    def _holds_in(self, cases: Sequence[t.Premise], statement: t.Node) -> bool:
        """A case may lie outside a given range, as no penalty at all does."""
        fixed = {key for case in cases if not is_range(case) for key in case.statement.free}
        kept = (each for each in self.givens.premises if not is_range(each) or fixed.isdisjoint(each.statement.free))
        return Kernel(self.givens.with_premises(*kept, *cases)).judge(statement, explain=False).verdict.passed

    def _abbreviate(self, text: str) -> None:
        """Defines each new name that the line opens a statement with. The line is then checked like any other."""
        with suppress(t.PrSymbolicError):
            for definition in self._definitions(text):
                trial = self._reader.copy()
                added = trial.given(definition)
                new = all(isinstance(each, t.Definition) and each.symbol.key not in self._taken for each in added)
                if new and not self._changed_by(trial.givens):
                    self._reader.given(definition)
                    self._taken |= self.givens.definitions.keys()

    def _definitions(self, text: str) -> Iterator[str]:
        for clause in self._reader.copy().line(text, t.ZERO).clauses:
            statement = clause.statement
            for part in statement.parts if isinstance(statement, t.And) and not statement.style else (statement,):
                for k, relation in enumerate(parts_of(part)):
                    if not (isinstance(relation, t.Relation) and relation.operator == "=" and relation.span):
                        continue
                    backwards = relation.style == "define-right"
                    name = relation.right if backwards else relation.left
                    if (backwards or not (k or clause.continues)) and name.free.keys() - self._taken:
                        yield from _as_definition(text, relation, backwards)

    def _changed_by(self, givens: t.Givens) -> str:
        """A symbol of the exercise about which reading has taken something for granted, such as that it is a count."""
        problem = self._problem
        before, after = set(problem.givens), set(givens)
        for given in (*problem.givens, *givens):
            if given in before and given in after:
                continue
            if isinstance(given, t.Premise):
                return next((symbol.name for symbol in given.statement.free.values()), "a symbol")
            if given.symbol.key in problem.symbols and not self._is_index(given):
                return str(given.symbol.name)
        return ""

    def _is_index(self, given: t.Given) -> bool:
        """It gives a range to an index, or to a letter that the exercise does not use."""
        if not (isinstance(given, t.Declaration) and given.domain == "index"):
            return False
        return given.symbol.key not in self._problem.symbols or self._problem.givens.domain(given.symbol.key) == "index"

    def _aside(self, line: Written) -> LineReport | None:
        """The report on a line that is not to be judged: it restates a declaration, or it would change one."""
        trial = self._reader.copy()
        try:
            statements = [clause.statement for clause in trial.line(line.text, t.ZERO).clauses]
        except t.PrSymbolicError:
            return self._restated(line)
        own = self._problem.symbols
        used = (each for statement in statements for each in statement.free.values())
        reshaped = next((each.name for each in used if own.get(each.key, each).declared != each.declared), "")
        if name := self._changed_by(trial.givens) or reshaped:
            return _report(line, Verdict.UNDECIDED, f"it uses {name} in another sense than the exercise does")
        return None

    def _restated(self, line: Written) -> LineReport | None:
        trial = self._reader.copy()
        try:
            added = trial.given(line.text)
        except t.PrSymbolicError:
            return None
        known = {_gist(given) for given in self.givens}
        known |= {_gist(t.Declaration(symbol)) for symbol in self._problem.symbols.values()}
        if added and all(_gist(each) in known or self._is_index(each) for each in added):
            return _report(line, Verdict.ASSUMED, "this is given")
        return None

    # What each link is worth.

    def _reconsidered(self, link: Link, line: Written) -> Link:
        """Not every statement that fails to follow is a new slip."""
        if link.statement is None or not (link.verdict is Verdict.WRONG or link.follows_from):
            return link
        statement = link.statement
        if not link.judgement.clash and (scaled := self._up_to_scale(link, statement)):
            return scaled
        if link.verdict is not Verdict.WRONG:
            return link
        if self._is_side_condition(statement):
            return _instead(link, Verdict.ASSUMED, "a side condition, which earns nothing and is not assumed")
        if line.is_unclaimed:
            return _instead(link, Verdict.UNDECIDED, "it does not follow, but the words before it may not claim so")
        if re.search(_WORD, line.text) and not statement.free.keys() <= self._taken:
            return _report(line, Verdict.UNDECIDED, r"it seems to hold words, which belong in \text{...}").links[0]
        if link.judgement.clash and (stray := self._undeclared(statement)):
            return _instead(link, Verdict.UNDECIDED, f"the shapes do not fit, but {stray} may have another one")
        if carried := self._carried(link.claim or statement):
            judgement, slip = carried
            return Link(statement, judgement, link.span, link.claim, f"this follows from line {slip}", slip)
        for case, supposed in self._cases[-1:]:
            if self._holds_in([case], statement):
                return _instead(link, Verdict.UNDECIDED, f"it holds only in the case of line {supposed.number}")
        return link

    def _undeclared(self, statement: t.Node) -> str:
        """A letter of the student's own, as in a rule that is quoted. There is no way to say that it is a vector."""
        known = {*self._problem.symbols, *self.givens.definitions}
        own = (each for key, each in statement.free.items() if key not in known and self.givens.domain(key) == "real")
        return next((symbol.name for symbol in own), "")

    def _up_to_scale(self, link: Link, statement: t.Node) -> Link | None:
        known = {*self._problem.symbols, *self.givens.definitions}
        claim = as_direction(without_aliases(statement, self._aliases), self._problem.answer, known)
        if claim and (judgement := self._working.kernel.judge(claim, explain=False)).verdict.passed:
            return Link(statement, judgement, link.span, claim, "this is right as a direction")
        return None

    def _is_side_condition(self, statement: t.Node) -> bool:
        """It says that something can be divided by, as the kernel assumes anyway, and that may be so.

        `x^2 > 0` says no more than that, since `x^2` is never negative.
        """
        if not (isinstance(statement, t.Relation) and statement.operator in ("!=", *_WEAKER)):
            return False
        kernel = self._working.kernel
        weaker = _WEAKER.get(statement.operator)
        if weaker and not kernel.judge(statement.replace(operator=weaker), explain=False).verdict.passed:
            return False
        opposite = kernel.judge(statement.replace(operator="="), explain=False)
        return opposite.verdict is Verdict.WRONG and not opposite.clash

    def _carried(self, claim: t.Node) -> tuple[Judgement, int] | None:
        """A slip costs once, even when it is put into another of the exercise's equations."""
        if self._slip is None:
            return None
        slip, number = self._slip
        unknowns = {goal.unknown.key for goal in self._problem.answer if goal.unknown}
        for equation in (each for each in self.givens.premises if not is_range(each)):
            premises = [replace(equation, statement=_put_in(equation.statement, slip))]
            if premises == [equation]:
                # With one unknown, a wrong line and the equation together would pin the data, and excuse too much.
                if len(unknowns) < 2 or unknowns.isdisjoint(slip.free):
                    continue
                premises.append(self._reader.premise(slip))
            judgement = Kernel(ranges_only(self.givens).plus(*premises)).judge(claim, explain=False)
            if judgement.verdict.passed:
                return judgement, number
        return None

    def _step(self, link: Link, line: Written) -> Step:
        at, statement = len(self.reports), link.statement
        if statement is None or not isinstance(statement, t.Statement):
            self._chains = []
            return Step(at, link, Role.IDLE)
        results = self._results(without_aliases(statement, self._aliases), line.number)
        if self._chains and link.verdict.passed and not link.follows_from and self._chains[0].last.node.children:
            self._paused[self._chains[0].last.node] = [replace(chain) for chain in self._chains]
        if link.verdict is Verdict.ASSUMED:
            return Step(at, link, Role.IDLE)
        if (link.verdict is Verdict.WRONG and not link.judgement.clash) or link.follows_from:
            self._slip = results[:2][-1], link.follows_from or line.number
        if link.verdict.passed and self._is_abbreviation(statement):
            return Step(at, _instead(link, Verdict.ASSUMED, "an abbreviation"), Role.NAME, results)
        if link.verdict.passed and self._is_given(statement):
            return Step(at, replace(link, message="this is given"), Role.IDLE, results[1:])
        if line.asserts(statement, self._problem.answer):
            note = "only a new name can be defined, so this earns nothing"
            return Step(at, replace(link, message="; ".join(filter(None, [link.message, note]))), Role.ASSERTED)
        return Step(at, link, Role.CLAIM, results)

    def _results(self, statement: t.Node, number: int) -> tuple[t.Node, ...]:
        if not isinstance(statement, t.Relation):
            self._chains = []
            return parts_of(statement)
        chains = [chain for chain in self._chains if chain.last.node == statement.left]
        chains = chains or [replace(chain) for chain in self._paused.get(statement.left, ())]
        # Two earlier sides are enough: the start of the chain, and the one after it, as in `0 = dL/db = ...`.
        self._chains = [*chains[:2], Chain.opening(statement.left, number)]
        results = [chain.through(statement) for chain in self._chains]
        for chain, result in zip(self._chains, results, strict=True):
            chain.last, chain.operator = Side(statement.right, number), result.operator if result else None
        return tuple(filter(None, [results[-1], *results[:-1]]))

    def _is_abbreviation(self, statement: t.Node) -> bool:
        if not isinstance(statement, t.Relation):
            return False
        for name, body in (statement.children, statement.children[::-1]):
            symbol = name.function if isinstance(name, t.Apply) else name
            if isinstance(symbol, t.Symbol) and symbol.key not in {*self._problem.symbols, *self._aliases}:
                definition = self.givens.definitions.get(symbol.key)
                if definition and definition.body == body:
                    return True
        return False

    def _is_given(self, statement: t.Node) -> bool:
        """It is a premise, or a definition with its own body."""
        try:
            unfolded = self._working.kernel.unfold(statement)
        except t.PrSymbolicError:
            return False
        if statement.style in DEFINING and len(set(map(sketch, unfolded.children))) == 1:
            return True
        return sketch(unfolded) in self._problem.stated


def _as_definition(text: str, relation: t.Relation, backwards: bool) -> Iterator[str]:
    """The relation's own text, with `:=` for its sign and the name first."""
    if relation.span and relation.left.span:
        start, end = relation.span
        if sign := re.compile(_EQUALS).search(text, relation.left.span[1], end):
            sides = [text[start : sign.start()].replace("&", " "), text[sign.end() : end]]
            yield " := ".join(sides[::-1] if backwards else sides)


def _gist(given: t.Given) -> object:
    """The same for givens that differ only in the letter of an index."""
    if isinstance(given, t.Premise):
        return given.statement
    rest = (given.domain,) if isinstance(given, t.Declaration) else nodes_of(given)[1:]
    return given.symbol.key, given.symbol.declared, getattr(given, "distribution", ""), *rest


def _put_in(statement: t.Node, slip: t.Node) -> t.Node:
    """The statement with the wrong value that a slip gave to one of its sides."""
    if not (isinstance(slip, t.Relation) and slip.operator == "=" and isinstance(statement, t.Relation)):
        return statement
    return statement.map(lambda side: slip.right if side == slip.left and side.free else side)


def _instead(link: Link, verdict: Verdict, message: str) -> Link:
    return Link(link.statement, Judgement(verdict, reason=message), link.span, message=message)


def _report(line: Written, verdict: Verdict, message: str) -> LineReport:
    link = Link(None, Judgement(verdict, reason=message), (0, len(line.text)), message=message)
    return LineReport(line.number, line.text, (link,))
