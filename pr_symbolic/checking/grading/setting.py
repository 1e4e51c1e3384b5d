"""Sets an exercise from a derivation: one of its results is the answer, and what that rests on is given."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ... import tree as t
from ...kernel import Verdict
from ...notation.latex import to_latex
from ...notation.reading.knowledge import nodes_of
from ...tree.scope import all_keys
from .exercise import Exercise, ExerciseError
from .forms import sketch
from .problem import Problem

if TYPE_CHECKING:
    from ...derive.derivation import Derivation
    from ...derive.records import Step

POINTS = 10


def exercises_in(derivation: Derivation) -> Iterator[Exercise]:
    """One for each result that a student could be marked on, and then one for each other line that ends a run."""
    steps, seen = derivation.steps, set[str]()
    ends = [at for at in range(len(steps)) if at + 1 == len(steps) or steps[at + 1].link == "opens"]
    boxed = [(result.statement, _source(result.statement, steps)) for result in derivation.results]
    for statement, at in (*boxed, *((_whole(steps, at), at) for at in reversed(ends))):
        if at is None or not steps[at].verdict.passed or (answer := to_latex(statement.replace(style=""))) in seen:
            continue
        seen.add(answer)
        premises = list(dict.fromkeys(_roots(steps, at)))
        given = [*_needed(derivation.givens, [statement, *(each.statement for each in premises)]), *premises]
        exercise = Exercise(derivation.title, POINTS, tuple(dict.fromkeys(map(to_latex, given))), (answer,))
        try:
            Problem(exercise)
        except ExerciseError:
            continue
        yield exercise


def _whole(steps: Sequence[Step], at: int) -> t.Node:
    """The step's statement, from the start of its chain."""
    last, first = steps[at].statement, at
    while steps[first].link == "continues":
        first -= 1
    start = steps[first].statement
    if isinstance(last, t.Relation) and isinstance(start, t.Relation) and start.operator == "=":
        return last.replace(left=start.left)
    return last


def _source(statement: t.Node, steps: Sequence[Step]) -> int | None:
    """The step that arrives at a statement."""
    wanted = sketch(statement)
    for at, step in enumerate(steps):
        if wanted in (sketch(step.statement), sketch(_whole(steps, at))):
            return at
    return None


def _roots(steps: Sequence[Step], at: int) -> Iterator[t.Premise]:
    """The assumptions and the cited theorems that a step rests on, in the order in which they were made."""
    reached, found = {at}, list[t.Premise]()
    stated: dict[int, t.Premise] = {}
    for k in range(at, -1, -1):
        if k not in reached:
            continue
        step = steps[k]
        if step.link == "continues":
            reached.add(k - 1)
        if step.verdict in (Verdict.ASSUMED, Verdict.CITED) and k in stated:
            found.append(_as_posed(stated[k], steps[k - 1]))
        for premise in step.grounds.premises if step.grounds else ():
            if (source := _source(premise.statement, steps[:k])) is None:
                found.append(premise)
            else:
                reached.add(source)
                stated[source] = premise
    return reversed(found)


def _as_posed(premise: t.Premise, before: Step) -> t.Premise:
    """A derivative that was set to zero is left for the student to take."""
    match premise.statement, before.statement:
        case t.Relation("=", slope, t.ZERO), t.Relation("=", t.Derivative() as derivative, value) if slope == value:
            return t.Premise(t.Relation("=", derivative, t.ZERO), premise.every)
    return premise


def _needed(givens: t.Givens, statements: list[t.Node]) -> list[t.Given]:
    """Those that speak of the symbols in use. A declaration that reading implies is left out."""
    used, count = all_keys(*statements), 0
    while count < (count := len(used)):
        for given in givens:
            if _speaks_of(given, used):
                used |= all_keys(*nodes_of(given))
    return [given for given in givens if _speaks_of(given, used) and not _is_implied(given)]


def _speaks_of(given: t.Given, used: set[t.Key]) -> bool:
    if isinstance(given, t.Premise):
        return given.statement.free.keys() - {index.key for index in given.every} <= used
    return given.symbol.key in used


def _is_implied(given: t.Given) -> bool:
    return isinstance(given, t.Declaration) and given.domain in ("size", "classes")
