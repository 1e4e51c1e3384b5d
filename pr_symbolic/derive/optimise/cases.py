"""An optimum whose formula depends on the data, put together from its cases."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse
from typing import NamedTuple

from ... import tree as t
from ...tree import build
from ..conditions import distinct, is_inequation
from ..line import Line
from ..rules.sides import swap_sides
from ..rules.terms import terms_in, total
from ..wording import listed
from .convexity import extremum
from .domain import is_affine
from .elimination import Equation, solutions
from .points import Point, any_undecided, input_checks
from .problem import Problem, Unknown


class Case(NamedTuple):
    """The value of each unknown, and what the data must meet for it to be the optimum."""

    lines: list[Line]
    tests: list[t.Node]


def solved_cases(
    problem: Problem,
    equations: Sequence[Equation],
    unknowns: Sequence[Unknown],
    domain: Sequence[t.Node],
    asked: Sequence[t.Node],
) -> Iterator[Case]:
    """Writes up each solution of the equations that can meet what is `asked` of it."""
    d, found = problem.notebook, solutions(problem, equations, unknowns)
    doubtful = bool(found[1:]) or (len(equations) == 1 and not is_affine(problem, equations[0].line.statement))
    for point in (Point(problem, equations, solution, domain) for solution in found):
        if (tests := point.conditions(asked)) is None or (doubtful and not point.is_genuine()):
            continue
        mark, lines = len(d.items), point.lines()
        needed = point.conditions(each for line in lines for each in line.conditions)
        impossible = needed and tests and point.conditions(asked, needed) is None
        if needed is None or impossible or any_undecided(d.items[mark:]):
            del d.items[mark:]
            continue
        tests = list(map(balanced, dict.fromkeys([*tests, *filterfalse(is_inequation, needed)])))
        needed = list(filter(is_inequation, needed))
        d.note(f"This meets the other conditions{f' if {listed(tests)}' if tests else ''}.")
        yield Case([replace(line, conditions=tuple(needed)) for line in lines], tests)


def balanced(test: t.Node) -> t.Node:
    """λ − a < 0 reads better as λ < a."""
    if not (isinstance(test, t.Relation) and test.right == t.ZERO and test.left.is_scalar):
        return test
    terms = terms_in(test.left)
    sides = (
        total(term for term in terms if term.coefficient > 0),
        total(-term for term in terms if term.coefficient < 0),
    )
    moved = t.Relation(test.operator, *sides)
    return moved if moved.left.free else swap_sides(moved)


def hand_over(problem: Problem, cases: list[Case], sign: int, theorem: str, provided: Sequence[t.Node] = ()) -> None:
    """Boxes and exports the optimum. Unless the cases are proved to cover all data, that is a condition."""
    d, (lines, _) = problem.notebook, cases[0]
    needed = distinct((each for case in cases for line in case.lines for each in line.conditions), problem.facts)
    tests = [build.conjunction(*case.tests) for case in cases if case.tests]
    covered = [t.Or(tuple(tests))] if tests[1:] else cases[0].tests
    checks = [*provided, *(each for each in covered if not d.proves(each, problem.supposing(provided)))]
    if cases[1:]:
        values = (t.Cases(tuple(case.lines[k].right for case in cases), tuple(tests[:-1])) for k in range(len(lines)))
        pairs = zip(lines, values, strict=True)
        lines = [d.cite(theorem, t.Relation("=", a.left, b), "Put the cases together.") for a, b in pairs]
    label = f"The {extremum(sign)}"
    d.result(*(replace(line, conditions=(*needed, *checks)) for line in lines), label=label)
    outputs = [(each.symbol, line.right) for each, line in zip(problem.unknowns, lines, strict=True)]
    problem.export(extremum(sign), f"{label}.", outputs, input_checks(problem, checks), needed, problem.unknowns)
