"""Follows a student's lines. The exercise's givens are the only premises, and only a new name can be defined."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from ... import tree as t
from ...kernel import Judgement, Kernel, Verdict
from ...tree.build import parts_of
from ..chain import Chain, Side
from ..premises import is_range, ranges_only
from ..report import LineReport, Link
from ..working import Working
from .aliases import without_aliases
from .cases import Cases
from .forms import sketch
from .habits import DEFINING, Written, as_direction, statements_in
from .names import Names
from .problem import Problem

_WEAKER = {">": ">=", "<": "<=", "succ": "succeq"}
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
        self._problem, self._reader = problem, problem.reader()
        self._working = Working(self._reader)
        self._names, self._cases = Names(problem, self._reader, lines), Cases(problem, self._working)
        self._chains: list[Chain] = []
        self._paused: dict[t.Node, list[Chain]] = {}  # right chains by their last side, from which a line may resume
        self._slip: tuple[t.Node, int] | None = None  # the latest result that rests on a slip, and that slip's line
        for line, after in zip(lines, [*lines[1:], None], strict=False):
            self._names.learn(line, after)
            aside = self._cases.aside(line, after) or self._names.aside(line)
            self._record(aside or self._working.check(line.text, line.number), line)

    @property
    def givens(self) -> t.Givens:
        return self._reader.givens

    def _record(self, report: LineReport, line: Written) -> None:
        steps = [self._step(self._reconsidered(link, line), line) for link in report.links]
        self._names.taken |= {key for statement in report.reading for key in statement.free}
        self.steps += steps
        # An optimum was judged as the unknown, and is shown as it was written.
        reading = statements_in(line, self._reader) if self._reader.meanings and report.reading else report.reading
        self.reports.append(replace(report, links=tuple(step.link for step in steps), reading=tuple(reading)))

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
        if re.search(_WORD, line.text) and not statement.free.keys() <= self._names.taken:
            return line.unjudged(Verdict.UNDECIDED, r"it seems to hold words, which belong in \text{...}").links[0]
        if link.judgement.clash and (stray := self._names.undeclared(statement)):
            return _instead(link, Verdict.UNDECIDED, f"the shapes do not fit, but {stray} may have another one")
        if carried := self._carried(link.claim or statement):
            judgement, slip = carried
            return Link(statement, judgement, link.span, link.claim, f"this follows from line {slip}", slip)
        if supposed := self._cases.excusing(statement):
            return _instead(link, Verdict.UNDECIDED, f"it holds only in the case of line {supposed.number}")
        if (stray := self._names.undeclared(statement)) and not self._may_be_any_number(statement):
            return _instead(link, Verdict.UNDECIDED, f"it does not follow, but {stray} is not defined")
        return link

    def _may_be_any_number(self, statement: t.Node) -> bool:
        """A new letter needs no definition in an identity, or as the length of a direction."""
        return self._problem.is_pure or self._as_direction(statement) is not None

    def _as_direction(self, statement: t.Node) -> t.Relation | None:
        return as_direction(without_aliases(statement, self._names.aliases), self._problem.answer, self._names.known)

    def _up_to_scale(self, link: Link, statement: t.Node) -> Link | None:
        claim = self._as_direction(statement)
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
        results = self._results(without_aliases(statement, self._names.aliases), line.number)
        if self._chains and link.verdict.passed and not link.follows_from and self._chains[0].last.node.children:
            self._paused[self._chains[0].last.node] = [replace(chain) for chain in self._chains]
        if link.verdict is Verdict.ASSUMED:
            return Step(at, link, Role.IDLE)
        if (link.verdict is Verdict.WRONG and not link.judgement.clash) or link.follows_from:
            self._slip = results[:2][-1], link.follows_from or line.number
        if link.verdict.passed and self._names.is_abbreviation(statement):
            return Step(at, _instead(link, Verdict.ASSUMED, "an abbreviation"), Role.NAME, results)
        if link.verdict.passed and self._is_given(statement):
            return Step(at, replace(link, message="this is given"), Role.IDLE, results[1:])
        if link.verdict.passed and self._poses_the_problem(results[0], line):
            return Step(at, _instead(link, Verdict.ASSUMED, "this states the problem"), Role.IDLE)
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

    def _poses_the_problem(self, statement: t.Node, line: Written) -> bool:
        r"""`\hat w = \arg\min_w L(w)` has the unknown on both sides."""
        sides = set(statement.children)
        return "arg" in line.text and len(sides) == 1 and sides <= set(self._reader.meanings.values())

    def _is_given(self, statement: t.Node) -> bool:
        """It is a premise, or a definition with its own body."""
        try:
            unfolded = self._working.kernel.unfold(statement)
        except t.PrSymbolicError:
            return False
        if statement.style in DEFINING and len(set(map(sketch, unfolded.children))) == 1:
            return True
        return sketch(unfolded) in self._problem.stated


def _put_in(statement: t.Node, slip: t.Node) -> t.Node:
    """The statement with the wrong value that a slip gave to one of its sides."""
    if not (isinstance(slip, t.Relation) and slip.operator == "=" and isinstance(statement, t.Relation)):
        return statement
    return statement.map(lambda side: slip.right if side == slip.left and side.free else side)


def _instead(link: Link, verdict: Verdict, message: str) -> Link:
    return Link(link.statement, Judgement(verdict, reason=message), link.span, message=message)
