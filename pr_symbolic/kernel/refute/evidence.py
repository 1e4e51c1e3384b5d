"""Writes out a failing point: the values that matter, the two sides, and notes on what is not a number."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from flint import arb, ctx, fmpq

from ... import tree as t
from ...tree import Key, Node, OverBudget, Unsupported
from ...tree.build import number
from ..verdicts import Counterexample, Scalar, Value
from . import truth
from .chance import OUTCOMES
from .evaluator import Evaluator, Scope
from .features import parts, symbols
from .goals import relations_in
from .grids import Grid, entries_of, like
from .instances import instantiate
from .outcomes import FINEST, WORKING, Meter, NoValue, Quantity
from .points import Point
from .scalars import fraction, is_exact, is_nonzero
from .solver import satisfies
from .trial import AGREEMENT, Outcome, Trial
from .variants import Cell

_WORK = 1_000_000
_DIGITS, _MOST_DIGITS = 6, 2000
_READABLE_BITS = 40  # a longer fraction is shown as a decimal


def shown(value: Quantity, digits: int = _DIGITS) -> Value:
    if type(value) is Grid:
        return tuple(tuple(_scalar(x, digits) for x in row) for row in value.rows)
    return _scalar(value, digits)


def _scalar(x: Quantity, digits: int) -> Scalar:
    if is_exact(x) and fmpq(x).height_bits() <= _READABLE_BITS + 4 * (digits - _DIGITS):
        return fraction(x)
    if not is_nonzero(x):
        return Fraction(0) if abs(x) < 1e-9 else f"0 ± {_rounded(abs(x).upper(), 2)}"
    if type(x) is arb and not x.is_finite():
        return "∞" if x > 0 else "-∞"
    mantissa, mark, exponent = _rounded(x, digits).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + mark + exponent


def _rounded(x: Quantity, digits: int) -> str:
    with ctx.workprec(WORKING + 4 * digits):
        return arb(x).mid().str(digits, radius=False)


def describe(trial: Trial, found: Point, outcome: Outcome) -> Counterexample:
    point, meter = found.changed({}), Meter(_WORK)
    point.boundaries = found.boundaries
    scope = Scope(outcome.indices)
    with ctx.workprec(WORKING):
        relation = _culprit(Evaluator(point, meter, scope), outcome.tested or trial.claim)
    left, right = _sides(relation, point, scope, meter)
    with suppress(NoValue, OverBudget):
        stated = tuple(condition for condition in trial.conditions if condition.stated and condition.role != "built")
        satisfies(point, instantiate(point, stated, (trial.whole,), meter), meter, trusted=True)
        point.read_sizes(meter)
    written = symbols(trial.whole)
    cells: dict[Cell, Quantity] = {(key, ()): index for key, index in outcome.indices}
    cells = point.cells | cells
    random = {key for key, indices in cells if len(indices) > key[1]}
    if random:
        random |= point.plan.followers.keys()
    order = {key: k for k, key in enumerate(dict.fromkeys([*written, *point.symbols]))}
    values = tuple(
        ((written | point.symbols)[key].replace(indices=tuple(map(number, indices))), shown(cells[key, indices]))
        for key, indices in sorted(cells, key=lambda cell: (not point.plan.is_size(cell[0]), order[cell[0]], cell[1]))
        if key not in random and (key, indices) not in point.stand_ins
    )
    notes = [*_functions(point), *_sets(point), *_outcomes(point), *_laws(point, trial.claim)]
    if outcome.tested != trial.whole:
        notes.append("the terms that both sides share left out")
    return Counterexample(values, left, right, tuple(notes))


def _culprit(evaluator: Evaluator, claim: Node) -> t.Relation:
    """The first relation that fails."""
    if isinstance(claim, t.And):
        for part in claim.parts:
            with suppress(NoValue):
                if not truth.holds(evaluator, part, AGREEMENT):
                    return _culprit(evaluator, part)
    if isinstance(claim, t.Or):
        return _culprit(evaluator, claim.parts[0])
    return next(iter(relations_in(claim)), t.Relation("=", t.Indicator(claim), t.ONE))


def _sides(relation: t.Relation, point: Point, scope: Scope, meter: Meter) -> tuple[Value, Value]:
    """With enough digits to tell them apart."""
    sides: tuple[Value, Value] = ("?", "?")
    for precision in (WORKING, FINEST):
        evaluator = Evaluator(point, meter, scope)
        with suppress(NoValue, Unsupported), ctx.workprec(precision):
            left, right = evaluator.value(relation.left), evaluator.value(relation.right)
            left, right = _filled(left, right), _filled(right, left)
            pairs = zip(entries_of(left), entries_of(right), strict=True)
            apart = [(a, b) for a, b in pairs if is_nonzero(a - b)]
            digits = _DIGITS
            while apart and digits < _MOST_DIGITS and all(_rounded(a, digits) == _rounded(b, digits) for a, b in apart):
                digits += 1 + digits // 8
            sides = shown(left, digits), shown(right, digits)
            if apart or evaluator.estimates:
                break
    return sides


def _filled(value: Quantity, other: Quantity) -> Quantity:
    """A bare 0 in the shape of the other side."""
    return value if type(value) is Grid else like(other, [value] * len(entries_of(other)))


def _name(key: Key, indices: tuple[int, ...] = ()) -> str:
    return key[0].lstrip("\\") + ("_" + ",".join(map(str, indices)) if indices else "")


def _text(value: Quantity) -> str:
    entries = [str(_scalar(x, _DIGITS)) for x in entries_of(value)]
    return f"({', '.join(entries)})" if type(value) is Grid else entries[0]


def _functions(point: Point) -> Iterator[str]:
    for cell, function in point.stand_ins.items():
        yield function.describe(_name(*cell), [_text(x) for x in entries_of(point.cells[cell])])


def _sets(point: Point) -> Iterator[str]:
    members: dict[str, list[int]] = {}
    for (key, element), label in sorted(point.labels.items()):
        own = members.setdefault(_name(key, (label,) if key[1] else ()), [])
        if key[1] or label == 1:
            own.append(element)
    for name, elements in sorted(members.items()):
        yield f"{name} = {{{', '.join(map(str, elements))}}}"


def _outcomes(point: Point) -> Iterator[str]:
    """A symbol of unknown law has its plain value in the first outcome, and one more index for each of the others."""
    taken: dict[Cell, list[Quantity]] = {}
    for (key, indices), value in point.cells.items():
        if len(indices) > key[1] and (first := (key, indices[:-1])) in point.cells:
            taken.setdefault(first, [point.cells[first]]).append(value)
    if taken:
        yield f"there are {len(OUTCOMES)} outcomes, with probabilities {', '.join(map(str, OUTCOMES))}"
    for cell, values in taken.items():
        yield f"{_name(*cell)} takes the values {', '.join(map(_text, values))}"


def _laws(point: Point, claim: Node) -> Iterator[str]:
    if any(isinstance(part, t.Expectation) for part in parts(claim)):
        for law in point.plan.laws_behind(claim):
            if law.distribution == "moments":
                what = "each uncorrelated part of " * (not law.symbol.is_scalar) + _name(law.symbol.key)
                yield f"{what} takes two values, one of them {point.skew(law.symbol)} above its mean"
