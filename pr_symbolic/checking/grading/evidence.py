"""What each step of a submission does towards the exercise."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ... import tree as t
from ...kernel import Kernel
from ..premises import is_range, ranges_only
from .examiner import NO_MATCH, Examiner, Fit, Match
from .forms import balance, mentions, operations, sketch
from .goals import Goal, values_of
from .problem import Problem
from .steps import Attempt, Role, Step


class Remark(NamedTuple):
    """A sentence about the line at `line`, counted from 0, or about the whole submission."""

    text: str
    line: int | None = None


class Evidence:
    """`matches` has a row for each part of the answer, and a column for each step."""

    def __init__(self, problem: Problem, attempt: Attempt) -> None:
        self.problem, self.steps, self._givens = problem, attempt.steps, attempt.givens
        self.examiner = Examiner(attempt.givens, problem.answer, problem.symbols)
        self.matches = [[self._match(step, goal) for step in self.steps] for goal in problem.answer]
        self._working: dict[int, bool] = {}

    def _match(self, step: Step, goal: Goal) -> Match:
        if step.role is Role.NAME:
            return self._renamed(step, goal)
        if step.role is Role.IDLE and len(step.results) < 2 and not goal.unknown:
            return NO_MATCH
        compared = (self.examiner.compare(result, goal) for result in step.results)
        match = max(compared, key=lambda match: match.fit, default=NO_MATCH)
        if step.is_doubtful and match.fit <= Fit.UNFINISHED and goal.unknown:
            solved = any(values_of(result, goal.unknown) for result in step.results)
            return Match(Fit.UNCLEAR, "it may be the answer") if solved else self._renamed(step, goal)
        if step.link.judgement.clash and step.is_slip and self._is_ill_shaped_answer(step, goal):
            return Match(Fit.MISSED)
        if match.fit is Fit.MISSED and step.link.verdict.passed and not self.rests_on_slip(step):
            # It is right, so it is either weaker than the answer or equal to it by one of the exercise's equations.
            valued = isinstance(goal.statement, t.Relation) and goal.statement.operator == "="
            unclear = valued and (goal.unknown or goal.identity)
            return Match(Fit.UNCLEAR, "it is right, but not plainly the answer") if unclear else NO_MATCH
        if match.fit is Fit.MISSED and not self._keeps_the_data(step, goal):
            return NO_MATCH
        return match

    def _renamed(self, step: Step, goal: Goal) -> Match:
        r"""`\hat b = ...` or `x_1 = ...` defines a new name, but it may be meant for the unknown."""
        for name in (side for result in step.results for side in result.children[:1] if side != goal.unknown):
            if goal.unknown and isinstance(name, t.Symbol) and _letter(name) == _letter(goal.unknown):
                return Match(Fit.UNCLEAR, "it defines a new name, which may be meant for the unknown")
        return NO_MATCH

    def _is_ill_shaped_answer(self, step: Step, goal: Goal) -> bool:
        """Dividing by a matrix is a slip like any other, although it leaves no value to compare."""
        if not (goal.unknown and step.results and (values := values_of(step.results[-1], goal.unknown))):
            return False
        wanted = values_of(goal.statement, goal.unknown)[0]
        differing = values[0].free.keys() ^ wanted.free.keys()
        same = all(self._givens.domain(key) == "size" for key in differing)
        return same and operations(values[0]) <= operations(wanted)

    def rests_on_slip(self, step: Step) -> bool:
        return step.is_slip or step.link.follows_from is not None

    def _keeps_the_data(self, step: Step, goal: Goal) -> bool:
        """A slip that throws the whole problem away leaves nothing to follow through."""
        wanted, own = (self.examiner.symbols(_value(each, goal)) for each in (goal.statement, step.results[0]))
        wanted -= {goal.unknown and goal.unknown.key}
        return not wanted or bool(wanted & own)

    def is_method(self, at: int) -> bool:
        """Working that is worth something by itself. What follows from a guess, or from losing the data, is not."""
        step = self.steps[at]
        if not self.is_working(at) or self.states_answer(at):
            return False
        weaker = not (isinstance(step.results[0], t.Relation) and _only_equations(step.results[0]))
        if weaker and all(_only_equations(goal.statement) for goal in self.problem.answer):
            return False
        if not step.link.follows_from:
            return True
        guessed = any(map(self.is_guess, range(at)))
        return not guessed and any(self._keeps_the_data(step, goal) for goal in self.problem.answer)

    def own_uses(self, part: int) -> frozenset[int]:
        goal = self.problem.answer[part]
        return self.examiner.uses(goal.statement, goal)

    def states_answer(self, at: int) -> bool:
        return any(
            row[at].fit in (Fit.REACHED, Fit.MISSED) and row[at].uses <= self.own_uses(part)
            for part, row in enumerate(self.matches)
        )

    def is_guess(self, at: int) -> bool:
        """It gives a wrong value for an unknown."""
        return any(goal.unknown and row[at].fit is Fit.MISSED for goal, row in self._rows)

    @property
    def _rows(self) -> Iterator[tuple[Goal, list[Match]]]:
        return zip(self.problem.answer, self.matches, strict=True)

    def gists(self, at: int) -> set[str]:
        """How a step that states the answer writes it."""
        if not self.states_answer(at) or self.steps[at].link.judgement.clash:
            return set()
        return {sketch(self.examiner.unfold(each)) for each in self.steps[at].results}

    def is_working(self, at: int) -> bool:
        """A new statement that bears on the exercise, and is not the answer as the teacher wrote it."""
        if at not in self._working:
            step = self.steps[at]
            try:
                self._working[at] = step.role is Role.CLAIM and not self._copies(at) and self._bears(step, at)
            except (t.PrSymbolicError, RecursionError):
                self._working[at] = False
        return self._working[at]

    def _copies(self, at: int) -> bool:
        results = self.steps[at].results
        written = {sketch(self.examiner.unfold(goal.statement)) for goal in self.problem.answer}
        sides = (*results[0].children, *filter(None, [self.steps[at].link.claim])) if self.states_answer(at) else ()
        if any(sketch(self.examiner.unfold(each)) in written for each in (*results, *sides)):
            return True
        return any(self._rearranges(at, goal) for goal in self.problem.answer)

    def _rearranges(self, at: int, goal: Goal) -> bool:
        """It is the answer with nothing but numbers added, as in `2 b = 2 (...)`, or with its terms moved across."""
        if not (goal.unknown and isinstance(goal.statement, t.Relation) and goal.statement.right.free):
            return False
        statement, unfold, value = self.steps[at].results[0], self.examiner.unfold, sketch(goal.statement.right)
        whole = goal.statement.right.children and any(sketch(part) == value for part in statement.walk())
        if not whole or mentions(statement) != mentions(goal.statement):
            moved = isinstance(statement, t.Relation) and balance(unfold(statement)) == balance(unfold(goal.statement))
            # After real working, moving a term across is one more step.
            if not moved or any(self.steps[k].link.verdict.passed and self.is_working(k) for k in range(at)):
                return False
        # The derivative that was to be taken may happen to look like that.
        given = (each.statement for each in self._givens.premises if not is_range(each))
        asked = [each.left for each in given if isinstance(each, t.Relation)]
        return not any(self.examiner.holds("=", left, side).passed for left in asked for side in statement.children)

    def _bears(self, step: Step, at: int) -> bool:
        statement, unfold, goals = step.results[0], self.examiner.unfold, self.problem.answer
        if isinstance(statement, t.Relation) and len({sketch(unfold(side)) for side in statement.children}) == 1:
            return False
        if any(earlier.results[:1] == (statement,) for earlier in self.steps[:at]):
            return False
        if all(_only_equations(goal.statement) for goal in goals) and _is_bound(statement):
            return False
        if any(row[at].fit is not Fit.NONE for goal, row in self._rows if not goal.unknown):
            return True
        if not self.problem.is_pure and not self._has_more_than_the_question(unfold(statement)):
            return False
        if any(sketch(unfold(side)) in self._questions for result in step.results for side in result.children):
            return True
        unknowns = [goal.unknown.key for goal in goals if goal.unknown]
        if unfold(statement).free.keys().isdisjoint(unknowns if len(unknowns) == len(goals) else self.problem.symbols):
            return False
        return self.problem.is_pure or not self._bare.judge(statement, explain=False).verdict.passed

    def _has_more_than_the_question(self, node: t.Node) -> bool:
        """`2 dL/db = 0` has not: the derivative is as it was given, and the rest is numbers."""
        if isinstance(node, t.Derivative | t.Expectation) and sketch(node) in self._questions:
            return False
        return isinstance(node, t.Symbol) or any(map(self._has_more_than_the_question, node.children))

    @cached_property
    def _bare(self) -> Kernel:
        """It knows nothing that is special to the exercise, so what it passes could pad out any working."""
        own = self.problem.givens.definitions
        kept = (
            each
            for each in ranges_only(self._givens)
            if not (isinstance(each, t.Definition) and each.symbol.key in own)
        )
        return Kernel(t.Givens(tuple(kept)))

    @cached_property
    def _questions(self) -> set[str]:
        """The expressions that the exercise asks about, or asks to have worked out."""
        asked = [goal.statement for goal in self.problem.answer if not goal.unknown]
        stated = [premise.statement for premise in self.problem.givens.premises]
        sides = [each.left for each in (*asked, *stated) if isinstance(each, t.Relation)]
        unfolded = map(self.examiner.unfold, sides)
        return {sketch(side) for side in unfolded if side.children and (side.free or operations(side))}

    def doubts(self) -> list[Remark]:
        found = [
            Remark(f"{step.link.verdict}: {step.link.message}", step.line) for step in self.steps if step.is_doubtful
        ]
        unclear = (
            Remark(match.reason, step.line)
            for row in self.matches
            if not any(match.fit is Fit.REACHED for match in row)
            for step, match in zip(self.steps, row, strict=True)
            if match.fit is Fit.UNCLEAR
        )
        return [*found, *unclear]

    @cached_property
    def milestones(self) -> list[list[int]]:
        """For each milestone, the steps that reach it. No step reaches two, and the answer reaches none."""
        free = [at for at, step in enumerate(self.steps) if step.role is Role.CLAIM and not self.states_answer(at)]
        found = []
        for goals in self.problem.milestones:
            reaching = [next((at for at in free if self._reaches(at, goal)), None) for goal in goals]
            found.append([] if None in reaching else [at for at in reaching if at is not None])
            free = [at for at in free if at not in found[-1]]
        return found

    def _reaches(self, at: int, goal: Goal) -> bool:
        step = self.steps[at]
        fits = (self.examiner.compare(result, goal).fit for result in step.results)
        return not step.is_slip and any(fit >= Fit.UNCLEAR for fit in fits) and self.is_working(at)


def _value(statement: t.Node, goal: Goal) -> t.Node:
    """The part of a statement that a slip changes."""
    return statement.right if goal.identity and isinstance(statement, t.Relation) else statement


def _only_equations(statement: t.Node) -> bool:
    return all(part.operator == "=" for part in statement.walk() if isinstance(part, t.Relation))


def _is_bound(statement: t.Node) -> bool:
    """`x > 0` is true of many an answer, and leads to none."""
    return isinstance(statement, t.Relation) and is_range(t.Premise(statement))


def _letter(symbol: t.Symbol) -> list[str]:
    """Its name without accents and scripts."""
    return re.findall(r"\\[A-Za-z]+|[A-Za-z]+", re.split("[_^]", symbol.name)[0])[-1:]
