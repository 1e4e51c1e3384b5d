"""Follows a document chain by chain, telling what it claims from what it defines or supposes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ... import tree as t
from ...kernel import Judgement, Verdict
from ...notation import Reader, ReadError
from ..report import Diagnosis, Link
from . import cues
from .blame import Accused, Blame, blame
from .chains import Chain, Side
from .loading import Formula
from ...notation.reading.outline import named_by, names_in
from .readings import Declared, readings
from .scope import Fact, Scope, fact_of
from .trials import Trial, trials

_JUDGED = {"=", "<", "<=", ">", ">=", "!=", "approx", "propto", "succ", "succeq"}
_SPELT = {"!=": r"\ne", "approx": r"\approx", "propto": r"\propto", "succ": r"\succ", "succeq": r"\succeq"}
_UNBALANCED = "never closed|closes nothing|never ended"
_AROUND = 2


class Judged(NamedTuple):
    side: Side
    link: Link
    inferred: tuple[str, ...] = ()


class _Step(NamedTuple):
    """One link of a chain. `left` may be from further back than the side before `right`."""

    chain: Chain
    left: Side
    right: Side

    @property
    def prefix(self) -> str:
        """What must be put before the part of the line that is quoted."""
        whole = self.left.line is self.right.line and self.left is self.chain.sides[0] and self.right is self.chain.sides[1]
        return "" if whole else f"{self.left.text} "

    @property
    def start(self) -> int:
        return self.right.start if self.prefix else self.left.span[0]

    @property
    def text(self) -> str:
        return self.prefix + self.right.line.text[self.start : self.right.span[1]]

    @property
    def opens(self) -> bool:
        return self.right is self.chain.sides[1]


class Passages:
    def __init__(self) -> None:
        self.scope = Scope()
        self._equation: Fact | None = None  # the last that was stated or worked out
        self._opening: Side | None = None

    def hear(self, formula: Formula, chains: Sequence[Chain], following: Formula | None) -> None:
        """Takes in what the words around a formula declare."""
        if formula.opens_section:
            self.scope.section, self._equation = self.scope.section + 1, None
        if formula.display or not chains:
            return
        subject = chains[0].sides[0]
        if subject.error or not (name := named_by(subject.text)):
            return
        words = cues.description(formula.before, formula.after)
        sized = _sizes(formula, following)
        with suppress(t.PrSymbolicError):
            if sized:
                self.scope.declare_from(rf"{subject.text} \in R^{{{sized}}}")
            elif (kind := cues.kind_in(words) or "matrix" * ("symmetric" in words or "definite" in words)) and isinstance(symbol := Reader().read(subject.text), t.Symbol):
                self.scope.declare(symbol, Declared(kind))
        if sized and following:
            words += cues.description("", "is" + following.after)
        for structure in cues.structures_in(words)[:1] if cues.kind_in(words) not in ("vector", "row") else ():
            text = rf"{subject.text} \text{{ is {structure}}}"
            self.scope.add(Fact(text, "", frozenset([name]), subject.number, self.scope.section, key=frozenset([name])))

    def follow(self, chain: Chain, ahead: Sequence[Chain]) -> Iterator[Judged]:
        """`ahead` are the next few chains, which may say what this one's symbols mean, or go on to solve it."""
        first = chain.sides[0]
        if len(chain.sides) == 1 or first.error:
            if chain.formula.display or first.error:
                yield self._expression(first)
        later = list(self._explanations(chain, ahead))
        learnt: list[Fact] = []
        anchor: Side | None = None  # the last side before a step that failed or could not be read
        equal, slipped = True, False
        for left, right in pairwise(chain.sides):
            step = _Step(chain, left, right)
            if right.error:
                judged = _unread(right, right.error)
            elif right.sign not in _JUDGED:
                judged = self._stated(step, learnt)
            elif left.error and not anchor:
                judged = _undecided(right, None, "the side before it could not be read")
            else:
                judged = self._judge(step._replace(left=anchor) if anchor and left.error else step, anchor, later, ahead, learnt)
            verdict = judged.link.verdict
            failed = verdict in (Verdict.WRONG, Verdict.UNREADABLE) or (verdict is Verdict.UNDECIDED and judged.link.statement is None)
            anchor = (anchor or left) if failed and right.sign == "=" and not (anchor or left).error else None
            equal, slipped = equal and right.sign in ("=", ":="), slipped or verdict is Verdict.WRONG
            yield judged
        self._learn(chain, learnt, equal and not slipped, slipped)

    def _learn(self, chain: Chain, learnt: list[Fact], whole: bool, slipped: bool) -> None:
        first, last = chain.sides[0], chain.sides[-1]
        if whole and len(chain.sides) > 2 and not (first.error or last.error):
            overall = self._fact(first, last._replace(sign="="))
            if not overall.name or not learnt or len(overall.names) < len(learnt[0].names):
                learnt.append(overall)
        for fact in () if cues.doubts(chain) or chain.conditional else learnt:
            self.scope.add(fact)
        if len(chain.sides) > 1 and not (last.error or chain.sides[-2].error) and last.sign in ("=", "<", "<=", ">", ">="):
            ends = (chain.sides[-2], last) if not names_in(last.text) or first.error else (first, last)
            ends = (last, first._replace(sign="=")) if not first.error and first.text == "0" and whole else ends
            equation = fact_of(ends[0].text, ends[1].sign, ends[1].text, last.number, self.scope.section)
            if chain.formula.display or not equation.name:
                text = f"{ends[0].text} {ends[1].sign} {ends[1].text}" if equation.name and "(" not in ends[0].text else equation.text
                self._equation = equation._replace(text=text, name="", names=equation.names | {equation.name} - {""})

    def _fact(self, left: Side, right: Side) -> Fact:
        return fact_of(left.text, right.sign, right.text, right.number, self.scope.section)

    def _explanations(self, chain: Chain, ahead: Sequence[Chain]) -> Iterator[Fact]:
        """The "where ..." after a formula."""
        for other in ahead:
            words = other.lead.lower()
            explains = re.search(r"where|since|because|\bas\b|with|using|其中|这里|因为|由于", words)
            if not (explains or (other is not ahead[0] and len(words) < 60 and not other.formula.display)):
                return
            if len(other.sides) > 1 and other.sides[1].sign in ("=", ":=") and not any(s.error for s in other.sides[:2]):
                yield self._fact(*other.sides[:2])

    def _expression(self, side: Side) -> Judged:
        try:
            if side.error:
                raise side.error
            reading = next(readings(side.text, (), (), self.scope.declared))
        except t.PrSymbolicError as error:
            return _unread(side, error)
        return Judged(side, Link(reading.claim, Judgement(Verdict.ASSUMED), side.span, message="an expression"))

    def _stated(self, step: _Step, learnt: list[Fact]) -> Judged:
        """A relation that is never a claim: `:=`, a membership, a law, an update."""
        chain, left, right = step
        words = {":=": "a definition", "=:": "a definition", r"\in": "a declaration", r"\sim": "a law", r"\leftarrow": "an update"}
        if right.sign not in words or left.error:
            return _undecided(right, None, f"the relation {right.sign} is not one that can be checked", read=True)
        subject = chain.sides[0] if right.sign == r"\in" and not chain.sides[0].error else left
        text, statement = f"{subject.text} {right.sign} {right.text}", None
        with suppress(t.PrSymbolicError):
            if right.sign in (":=", "=:"):
                statement = next(readings(f"{left.text} = {right.text}", (), (), self.scope.declared)).claim
                fact = self._fact(left, right)
                learnt += [fact] if fact.name or not named_by(left.text) else []
            elif right.sign == r"\leftarrow":
                self.scope.forget(named_by(left.text))
            elif any(not isinstance(g, t.Declaration) or g.domain != "real" for g in self.scope.declare_from(text)):
                key = names_in(subject.text)
                learnt.append(Fact(text, "", key, right.number, self.scope.section, key=key))
        return Judged(right, Link(statement, Judgement(Verdict.ASSUMED), right.span, message=words[right.sign]))

    def _trials(self, step: _Step, contexts: Iterable[tuple[Fact, ...]]) -> list[Trial]:
        """Up to the first that passes."""
        sides = step.chain.sides
        at = next(k for k, side in enumerate(sides) if side is step.right)
        around = [side.text for side in sides[max(0, at - 1 - _AROUND) : at + 1 + _AROUND] if not side.error]
        done: list[Trial] = []
        for trial in trials(step.text, contexts, around, self.scope.declared):
            done.append(trial)
            if trial.verdict.passed:
                break
        return done

    def _judge(self, step: _Step, anchor: Side | None, later: list[Fact], ahead: Sequence[Chain], learnt: list[Fact]) -> Judged:
        chain, left, right = step
        contexts = list(self.scope.contexts(left.text, right.text, later))
        new_name = step.opens and self._is_new(left, right)
        try:
            tried = self._trials(step, contexts[:1] if new_name and not self._solves(step) else contexts)
        except t.PrSymbolicError as error:
            tried, problem = [], error
        if tried and tried[-1].verdict.passed:
            if step.opens and tried[-1].facts and (fact := self._fact(left, right)).name and not self.scope.definition(fact.name):
                learnt.append(fact)
            return _passed(step, tried[-1])
        if anchor and anchor is not left:
            back = step._replace(left=anchor)
            with suppress(t.PrSymbolicError):
                if (trial := self._trials(back, self.scope.contexts(anchor.text, right.text, later))[-1]).verdict.passed:
                    return _passed(back, trial, f"this returns to the value of line {anchor.number}")
        if not tried:
            if step.opens and named_by(left.text):
                self.scope.forget(named_by(left.text))
            return _unread(right, problem, step)
        if step.opens and (solved := self._worked_out(step)):
            learnt += [self._fact(left, right)] if solved.link.verdict.passed else []
            return solved
        found: Blame | None = None
        role = self._role(step, ahead, tried[0])
        if not role:
            wary = chain.conditional or cues.doubts(chain) or (step.opens and bool(named_by(left.text) or named_by(right.text)))
            found = blame(Accused(step.text, bool(step.prefix), wary), tried)
            if found.diagnosis and not cues.doubts(chain):
                return _wrong(step, found)
        if clash := self._declared_clash(step, tried[0]):
            return _wrong(step, clash)
        if role or (step.opens and found and self._stands_as_premise(step, found)) or self._is_zeroing(step):
            if right.sign in _JUDGED - {"approx", "propto"}:
                fact = self._fact(left, right)
                if name := step.opens and not fact.name and right.sign == "=" and named_by(left.text):
                    self.scope.forget(name)
                    role = "an update"
                else:
                    learnt.append(fact)
                    role = role or ("a definition" if fact.name else "a premise")
                link = Link(tried[0].reading.claim, Judgement(Verdict.ASSUMED), right.span, message=role)
                return Judged(right, link)
        trial = found.trial if found else tried[0]
        doubt = (found and found.doubt) or trial.judgement.reason or "the words around it may deny it"
        return _undecided(right, trial, doubt)

    def _is_new(self, left: Side, right: Side) -> bool:
        """Whether the left side is a name that means nothing yet."""
        name = named_by(left.text) if right.sign == "=" else ""
        return bool(name) and not self.scope.definition(name) and name not in names_in(right.text) and not any(self.scope.definition(each) for each in names_in(right.text)) and "(" not in left.text and False

    def _solves(self, step: _Step) -> bool:
        names = names_in(step.text)
        return bool(self._equation and names & self._equation.names)

    def _worked_out(self, step: _Step) -> Judged | None:
        """A statement that follows from the equation before it, or plainly was meant to."""
        source, chain = self._equation, step.chain
        if source is None or not self._solves(step) or cues.supposes(chain) or step.right.sign in ("approx", "!="):
            return None
        try:
            tried = self._trials(step, self.scope.with_definitions(source, names_in(step.text)))
        except t.PrSymbolicError:
            return None
        if tried[-1].verdict.passed:
            return _passed(step, tried[-1], f"this follows from line {source.line}")
        same = names_in(step.text) == source.names
        if same and cues.concludes(chain) and not (chain.conditional or cues.doubts(chain)) and not self._defines_again(step):
            found = blame(Accused(step.text, bool(step.prefix), solving=True), tried)
            if found.diagnosis:
                return _wrong(step, found, f"this does not follow from line {source.line}")
        return None

    def _defines_again(self, step: _Step) -> bool:
        """`y = 2x` and then `y = 3x` are two examples, unless a word or an arrow says that one gives the other."""
        name = named_by(step.left.text)
        return bool(name and self.scope.definition(name)) and self._equation is not None and self._equation.text.startswith(step.left.text + " ") and not step.chain.arrow

    def _role(self, step: _Step, ahead: Sequence[Chain], trial: Trial) -> str:
        """What an opening statement is, if it is plainly no claim."""
        chain, left, right = step
        if not step.opens:
            return ""
        fact = self._fact(left, right)
        if fact.name:
            known = self.scope.definition(fact.name)
            restated = known and known.section == self.scope.section and known.names and fact.names and not cues.supposes(chain)
            if restated and (chain.arrow or re.search(r"\w", chain.lead) and cues.concludes(chain)):
                return ""
            return "a definition" if named_by(left.text) or not isinstance(trial.claim.children[0], t.Derivative | t.Integral | t.Limit) else ""
        if right.sign == "=" and named_by(left.text):
            return "an update"
        if (cues.supposes(chain) and len(chain.sides) == 2) or (right.sign != "=" and bool(names_in(step.text))):
            return "a premise"
        return "the equation to be solved" if self._is_solved_later(step, ahead) else ""

    def _is_solved_later(self, step: _Step, ahead: Sequence[Chain]) -> bool:
        """Whether the statements that follow keep to its symbols, and come to a value for one of them."""
        names = names_in(step.text)
        if len(step.chain.sides) > 2:
            return False
        for chain in ahead:
            if len(chain.sides) < 2:
                continue
            if any(side.error for side in chain.sides) or cues.supposes(chain) or not names_in(chain.sides[0].text) <= names:
                return False
            if named_by(chain.sides[0].text) in names and names_in(chain.sides[1].text) <= names:
                return True
        return False

    def _stands_as_premise(self, step: _Step, found: Blame) -> bool:
        """An opening equation that is no identity states something new, unless it was derived in a way we missed."""
        return found.trial.verdict is Verdict.WRONG or any(isinstance(part, t.Opaque) for part in found.trial.reading.claim.children[0].walk()) or isinstance(found.trial.reading.claim.children[0], t.Derivative)

    def _is_zeroing(self, step: _Step) -> bool:
        """A closing `= 0` after a derivative means "now set this to zero"."""
        chain, _, right = step
        if right is not chain.sides[-1] or right.sign != "=" or not re.fullmatch(r"(?:\\[a-z]+\s*\{?)?0\}?", right.text):
            return False
        derivative = re.search(r"\\partial|\\nabla|\\frac\s*\{\s*(?:\\mathrm\{d\}|d)|[∂∇']", chain.sides[0].text)
        return bool(derivative) or cues.zeroes(chain) or cues.supposes(chain)

    def _declared_clash(self, step: _Step, trial: Trial) -> Blame | None:
        """Shapes that do not fit are wrong even in a definition, if this section declared them."""
        clash = trial.judgement.clash
        if clash is None or isinstance(clash.node, t.Relation) or not trial.reading.is_declared or cues.doubts(step.chain):
            return None
        symbols = [symbol for operand in clash.operands for symbol in operand.free.values()]
        if len(clash.operands) == 2 and all(self.scope.is_current(s.key) for s in symbols if not s.is_scalar):
            if not any(operand.is_scalar for operand in clash.operands):
                return blame(Accused(step.text, bool(step.prefix)), [trial], certain=True)
        return None


def _sizes(formula: Formula, following: Formula | None) -> str:
    """The sizes in "$X$ is an $n \\times p$ matrix"."""
    if following and re.fullmatch(r"\s*(?:is|be|为|是)(?: an?| the|一个)?\s*", formula.after):
        sizes = following.lines[0].text
        if re.fullmatch(r"\w+\s*\\times\s*\w+", sizes) and cues.kind_in(following.after[:40]):
            return sizes
    return ""


def _passed(step: _Step, trial: Trial, message: str = "") -> Judged:
    lines = sorted({fact.line for fact in trial.facts if not fact.firm})
    using = f"using line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}" if lines else trial.judgement.reason
    link = Link(trial.reading.claim, trial.judgement, step.right.span, trial.claim, message or using)
    return Judged(step.right, link, trial.inferred)


def _undecided(side: Side, trial: Trial | None, reason: str, read: bool = False) -> Judged:
    statement = trial.reading.claim if trial else None
    return Judged(side, Link(statement, Judgement(Verdict.UNDECIDED, reason=reason), side.span, message=reason))


def _unread(side: Side, error: t.PrSymbolicError, step: _Step | None = None) -> Judged:
    """Only brackets that do not pair up are `unreadable`. Anything else may be notation that we do not know."""
    if isinstance(error, ReadError) and side.error and re.search(_UNBALANCED, error.message):
        judgement = Judgement(Verdict.UNREADABLE, reason=error.message)
        return Judged(side, Link(None, judgement, (error.position, error.position + 1), message=error.message))
    return _undecided(side, None, str(error))


def _wrong(step: _Step, found: Blame, message: str = "") -> Judged:
    trial, right = found.trial, step.right
    diagnosis = _in_line(step, found.diagnosis, trial)
    other = f"line {step.left.number}" if step.left.number != right.number else "the side before it"
    message = str(trial.judgement.clash or message or (f"this does not equal {other}" if right.sign == "=" else "this does not always hold"))
    link = Link(trial.reading.claim, trial.judgement, right.span, trial.claim, message, None, lambda: diagnosis)
    return Judged(right, link, trial.inferred)


def _in_line(step: _Step, diagnosis: Diagnosis | None, trial: Trial) -> Diagnosis:
    """A diagnosis of the step's own text, moved to the line that it was cut from."""
    assert diagnosis
    skipped, line = len(step.prefix), step.right.line.text
    span = diagnosis.span if diagnosis.span and diagnosis.span[0] >= skipped else None
    mended = diagnosis.suggestion if trial.claim == trial.reading.claim else None
    if mended and mended.startswith(step.prefix):
        mended = line[: step.start] + mended[skipped:] + line[step.right.span[1] :]
    shift = step.start - skipped
    return replace(diagnosis, suggestion=mended, span=span and (span[0] + shift, span[1] + shift))
