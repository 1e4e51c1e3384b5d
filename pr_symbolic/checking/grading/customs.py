"""Names that a student may use without defining them: a mean, and a pseudo-inverse."""

from __future__ import annotations

from collections.abc import Iterator

from ... import tree as t
from ...notation.reading.knowledge import nodes_of
from ...tree.build import div, inverse, mul, transpose
from .problem import Problem


def customary(problem: Problem) -> Iterator[tuple[str, t.Node]]:
    """Each name in LaTeX, with its value."""
    yield from _means(problem).items()
    for matrix, value in _pseudo_inverses(problem):
        yield from ((f"{matrix.name}^{mark}", value) for mark in ("+", r"\dagger"))


def _means(problem: Problem) -> dict[str, t.Node]:
    r"""`\bar x` for each family that the exercise sums from 1."""
    written = (*(node for given in problem.givens for node in nodes_of(given)), *(g.statement for g in problem.answer))
    found: dict[str, t.Node] = {}
    for fold in (part for node in written for part in node.walk() if isinstance(part, t.Fold)):
        for member in fold.body.free.values() if fold.lower == t.ONE and fold.where is None else ():
            if member.indices == (fold.index,) and "_" not in member.name:
                total = t.Fold("sum", fold.index, t.ONE, fold.upper, member)
                found.setdefault(rf"\bar{{{member.name}}}", mul(div(t.ONE, fold.upper), total))
    return found


def _pseudo_inverses(problem: Problem) -> Iterator[tuple[t.Symbol, t.Node]]:
    """That of each matrix `X` for which the answer inverts `X^T X` or `X X^T`, and so takes it to have full rank."""
    inverted = {part for goal in problem.answer for part in goal.statement.walk() if isinstance(part, t.Pow)}
    for matrix in (each for each in problem.symbols.values() if t.ONE not in each.declared and not each.indices):
        if (tall := inverse(mul(transpose(matrix), matrix))) in inverted:
            yield matrix, mul(tall, transpose(matrix))
        elif (wide := inverse(mul(matrix, transpose(matrix)))) in inverted:
            yield matrix, mul(transpose(matrix), wide)
