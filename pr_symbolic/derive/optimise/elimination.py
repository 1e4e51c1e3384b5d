"""Solve several equations by eliminating one unknown at a time. The search is on trees, and adds no step."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ... import tree as t
from ..derivation import Derivation
from ..line import ONE_ROOT, Line
from ..rules.facts import Facts
from ..rules.simplify import simplify
from ..rules.solve import Move, solve
from ..rules.tidy import collect
from ..wording import listed
from .problem import Problem, Unknown

_MOST_SOLVES = 40
_STAGES = {"expand": 0, "cancel": 0, "clear": 0, "multiply": 0, "separate": 1, "factor_out": 1}


@dataclass(frozen=True, eq=False)
class Draft:
    """A line that is yet to be written, and what it comes from. The first of `sources` is the line that it changes."""

    statement: t.Node
    sources: tuple[Draft, ...] = ()
    rule: str = ""
    reason: str = ""
    provided: tuple[t.Node, ...] = ()
    line: Line | None = None

    @property
    def value(self) -> t.Node:
        return self.statement.children[1]

    @property
    def history(self) -> Iterator[Draft]:
        yield self
        for source in self.sources:
            yield from source.history

    def comes_from(self, other: Draft) -> bool:
        return any(each is other for each in self.history)


@dataclass(frozen=True)
class Equation:
    """It was stated in `line`, for all values of `indices`. `own` is the unknown whose derivative it is, if any."""

    draft: Draft
    line: Line
    indices: tuple[t.Symbol, ...] = ()
    own: Unknown | None = None


Solution = dict[Unknown, Draft]
"""In the order of solving. A value may mention other unknowns, but never in a circle."""


def solutions(problem: Problem, equations: Sequence[Equation], unknowns: Sequence[Unknown]) -> list[Solution]:
    """One for each choice of roots, and none if no order of elimination works."""
    return _Search(problem.facts).solutions(list(equations), list(unknowns))


@dataclass
class _Search:
    facts: Facts
    solved: dict[tuple[Draft, Unknown], list[Draft]] = field(default_factory=dict)

    def solutions(self, equations: list[Equation], unknowns: list[Unknown]) -> list[Solution]:
        if not unknowns:
            return [{}]
        for equation, unknown in self._choices(equations, unknowns):
            others, left = [each for each in equations if each is not equation], [u for u in unknowns if u != unknown]
            branches = []
            for root in self._roots(equation.draft, unknown):
                # A root that makes another equation divide by zero is no solution.
                with suppress(t.Unsupported):
                    remaining = [self._put(each, unknown, root, left) for each in others]
                    branches.append([{unknown: root, **rest} for rest in self.solutions(remaining, left)])
            if branches and all(branches):
                return [solution for branch in branches for solution in branch]
        return []

    def _holds(self, node: t.Node, unknowns: Sequence[Unknown]) -> list[Unknown]:
        return [each for each in unknowns if self.facts.depends(node, each.symbol)]

    def _choices(self, equations: list[Equation], unknowns: list[Unknown]) -> Iterator[tuple[Equation, Unknown]]:
        """Each unknown's own equation comes first, and of those the one whose solution is the least entangled."""
        pairs = [
            (equation, unknown)
            for equation in equations
            for unknown in self._holds(equation.draft.statement, unknowns)
            if set(equation.indices) == set(unknown.indices)
        ]

        def entanglement(pair: tuple[Equation, Unknown]) -> tuple[bool, bool, int]:
            roots = self._roots(pair[0].draft, pair[1])
            return bool(self._holds(roots[0].value, unknowns)), not pair[1].node.is_scalar, len(roots)

        for own in (True, False):
            tier = [(e, u) for e, u in pairs if (e.own == u) == own and self._roots(e.draft, u)]
            yield from sorted(tier[::-1] if own else tier, key=entanglement)

    def _roots(self, draft: Draft, unknown: Unknown) -> list[Draft]:
        if (draft, unknown) not in self.solved:
            try:
                found = list(self._solve(draft, unknown)) if len(self.solved) < _MOST_SOLVES else []
            except t.Unsupported:
                found = []
            self.solved[draft, unknown] = found
        return self.solved[draft, unknown]

    def _solve(self, draft: Draft, unknown: Unknown) -> Iterator[Draft]:
        if not isinstance(draft.statement, t.Relation):
            raise t.Unsupported("this is not an equation")
        for move in _condensed(draft.statement, solve(draft.statement, self.facts, unknown.sought)):
            draft = Draft(move.statement, (draft,), move.rule, move.reason, move.provided)
        if isinstance(draft.statement, t.Or):
            for part in draft.statement.parts:
                yield from self._solve(Draft(part, (draft,), "choose_root"), unknown)
        elif (short := simplify(draft.value, self.facts)) == draft.value:
            yield draft
        elif draft.rule in ("solve", "root", "separate", "logarithm", "exponentiate"):
            yield replace(draft, statement=t.Relation("=", unknown.sought, short))
        else:
            yield Draft(t.Relation("=", unknown.sought, short), (draft,), "simplify", "Simplify.")

    def _put(self, equation: Equation, unknown: Unknown, root: Draft, left: list[Unknown]) -> Equation:
        """An unknown that is already known in terms of the data keeps its name."""
        draft = equation.draft
        if (root.value.free and not self._holds(root.value, left)) or not self._holds(draft.statement, [unknown]):
            return equation
        statement = draft.statement.map(lambda side: collect(unknown.put(side, root.value, self.facts), self.facts))
        return replace(equation, draft=Draft(statement, (draft, root), "substitute"))


def _condensed(start: t.Node, moves: Iterable[Move]) -> Iterator[Move]:
    """As a textbook shows them: one step clears the equation, and one gathers the unknown."""
    stages: list[list[Move]] = []
    for move in moves:
        if move.statement == start:
            continue
        start, earlier = move.statement, stages[-1] if stages else []
        before, now = (_STAGES.get(each.rule) for each in ((earlier or [move])[-1], move))
        slight = all(each.rule not in ("clear", "multiply") for each in earlier)
        if earlier and before is not None and now is not None and (before == now or (before < now and slight)):
            earlier.append(move)
        else:
            stages.append([move])
    for stage in stages:
        told = [each for each in stage if each.rule not in ("expand", "factor_out")] or stage
        clauses = [each.reason[0].lower() + each.reason[1:-1] for each in told]
        reason = listed(["multiply out"] * (stage[0].rule == "expand" and told is not stage) + clauses)
        if told[1:] and told[-1].rule == "clear":
            reason = "clear the fractions, and cancel"
        provided = tuple(condition for each in stage for condition in each.provided)
        yield Move(stage[-1].statement, told[-1].rule, f"{reason[0].upper()}{reason[1:]}.", provided)


def back_substituted(solution: Solution, facts: Facts, kept: Sequence[Unknown] = ()) -> Solution:
    """Each value without the other unknowns, but for those that are `kept`."""
    done: Solution = {}

    def final(unknown: Unknown) -> Draft:
        if unknown not in done:
            draft = solution[unknown]
            used = [u for u in solution if u != unknown and u not in kept and u.symbol.key in draft.value.free]
            value = draft.value
            for other in used:
                value = other.put(value, final(other).value, facts)
            statement = t.Relation("=", unknown.sought, simplify(value, facts)) if used else draft.statement
            done[unknown] = Draft(statement, (draft, *map(final, used)), "substitute") if used else draft
        return done[unknown]

    return {unknown: final(unknown) for unknown in solution}


class Writer:
    """Writes drafts into the notebook, where the kernel judges them. Each is written once, after its sources."""

    def __init__(self, notebook: Derivation) -> None:
        self.notebook, self.lines = notebook, dict[Draft, Line]()
        self.chose = False

    def __call__(self, draft: Draft) -> Line:
        if draft not in self.lines:
            self.lines[draft] = draft.line or self._write(draft)
        return self.lines[draft]

    def _write(self, draft: Draft) -> Line:
        d, (source, *using) = self.notebook, map(self, draft.sources)
        reason = draft.reason
        if draft.rule == "choose_root":
            if not d.proves(draft.statement, [source]):
                self.chose = True
                line = d.assume(draft.statement, "Take this one.", every=[index.name for index in source.every])
                return replace(line, conditions=source.conditions)
            reason = ONE_ROOT
        elif draft.rule == "substitute":
            reason = f"Substitute {listed(using)}{'' if d.ends_with(source.step) else f' in {source}'}."
        elif not d.ends_with(source.step):
            reason = f"In {source}, {reason[0].lower()}{reason[1:]}"
        return source.follows(draft.statement, reason, using=using, name=draft.rule, provided=draft.provided)
