"""The values of limits and infinite series."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from math import comb
from typing import TYPE_CHECKING

from flint import arb, ctx, fmpq

from ... import tree as t
from ...tree import Unsupported
from . import truth
from .estimates import NEGLIGIBLE, SETTLED, Function, distance, infinite, magnitude, widened
from .features import parts
from .grids import Grid, entries_of, plus, scaled
from .lifted import Lifted
from .outcomes import PRECISE, WORKING, Quantity, Undefined, Unknown
from .scalars import is_nonzero, plain, reciprocal, sign

if TYPE_CHECKING:
    from .evaluator import Evaluator


def limit(evaluator: Evaluator, node: t.Limit) -> Quantity:
    """Undefined where the two sides differ. A side on which the body is undefined is left out."""
    if not node.variable.is_scalar:
        raise Unsupported("a limit in a vector cannot be evaluated")
    evaluator.estimates, evaluator.rigorous = evaluator.estimates + 1, False

    def function(x: Quantity) -> Quantity:
        return evaluator.at(node.body, node.variable, x)

    with ctx.workprec(2 * PRECISE):
        if side := infinite(node.point):
            _refuse_arbitrary_terms(node)
            if any(isinstance(part, t.Fold) and node.variable.key in part.upper.free for part in parts(node.body)):
                return _extrapolated([function(side * n) for n in range(1, 41)])
            return _approach(evaluator, lambda n: function(side * n))
        centre, found = evaluator.value(node.point), []
        for side in {"": (1, -1), "+": (1,), "-": (-1,)}[node.side]:
            try:
                function(centre + fmpq(side, 1 << 60))
            except Undefined:
                continue
            found.append(_approach(evaluator, lambda n: function(centre + fmpq(side, n))))  # noqa: B023
    if not found or any(is_nonzero(plain(x)) for x in entries_of(plus(found[0], -found[-1]))):
        raise Undefined
    return found[0]


def _approach(evaluator: Evaluator, sequence: Function) -> Quantity:
    """The limit of a sequence, from three far terms, odd and even."""
    evaluator.meter.spend(300)
    first, second, third = (sequence(n) for n in (3**60, 2 * 5**80, 7**100))
    before, after = distance(first, second), distance(second, third)
    if after <= before * 2.0**-12 or after < magnitude(third) * 2.0**-200 or after < 2.0**-400:
        return widened(third, 2 * after)
    if after > before * 1000 and not isinstance(third, Lifted | Grid) and is_nonzero(third):
        if not sign(first) == sign(second) == sign(third):
            raise Undefined
        return arb.pos_inf() * sign(third)
    raise Unknown


def series(evaluator: Evaluator, node: t.Fold) -> Quantity:
    """Undefined where the terms do not shrink."""
    if node.operator != "sum" or infinite(node.lower) > 0 or infinite(node.upper) < 0:
        raise Unsupported(f"an infinite {node.operator} cannot be evaluated")
    _refuse_arbitrary_terms(node)

    def term(index: int) -> Quantity:
        with evaluator.binding({node.index.key: index}):
            return evaluator.value(node.body) if node.where is None or truth.holds(evaluator, node.where) else 0

    if not infinite(node.lower):
        start = evaluator.integer(node.lower)
        return add_up(evaluator, lambda k: term(start + k))
    if not infinite(node.upper):
        start = evaluator.integer(node.upper)
        return add_up(evaluator, lambda k: term(start - k))
    return plus(add_up(evaluator, term), add_up(evaluator, lambda k: term(-1 - k)))


def _refuse_arbitrary_terms(node: t.Fold | t.Limit) -> None:
    counters = {(node.variable if isinstance(node, t.Limit) else node.index).key}
    for part in parts(node.body):
        if isinstance(part, t.Fold) and not counters.isdisjoint(part.upper.free):
            counters.add(part.index.key)
        if isinstance(part, t.Symbol) and any(not counters.isdisjoint(index.free) for index in part.indices):
            raise Unsupported("a sequence of arbitrary terms has no sum or limit to test")


def add_up(evaluator: Evaluator, term: Callable[[int], Quantity]) -> Quantity:
    """The sum of the terms from number 0 on."""
    evaluator.estimates, evaluator.rigorous = evaluator.estimates + 1, False
    sums, sizes = list[Quantity](), list[arb]()
    with ctx.workprec(4 * WORKING):
        for count in (48, 192):
            evaluator.meter.spend(20 * count * evaluator.weight)
            for k in range(len(sums), count):
                value = scaled(term(k), arb(1))
                sums.append(plus(sums[-1], value) if sums else value)
                sizes.append(magnitude(value))
            tail = max(sizes[-8:])
            if tail <= max(sizes) * NEGLIGIBLE and tail <= max(sizes[-16:-8]) / 2 and (count > 48 or tail > 0):
                return widened(sums[-1], 64 * tail)
            if tail < max(sizes[-16:-8]):
                try:
                    return _extrapolated(sums)
                except Unknown:
                    continue
        # Terms that still grow may yet turn, as in the exponential series, unless their ratio has stopped falling.
        growing = tail >= max(sizes[-16:-8]) and sizes[-1] * sizes[94] >= sizes[-2] * sizes[95] * 0.9
        raise Undefined if growing else Unknown


def _extrapolated(sums: list[Quantity]) -> Quantity:
    """Levin's u-transform of the last partial sums, at two orders that must agree."""
    if any(isinstance(x, Lifted | Grid) for x in sums):
        raise Unknown
    terms = [b - a for a, b in pairwise([0, *sums])]
    if all(x == 0 for x in terms[-16:]):
        return sums[-1]
    if not all(map(is_nonzero, terms[-30:])):
        raise Unknown
    # The transform also gives divergent series a value. Raabe's test rules them out.
    ratio = arb(terms[-2]) / terms[-1]
    if not (len(terms) * (ratio - 1) > 1.1 or len(terms) * (-ratio - 1) > 0.1):
        raise Unknown

    def transform(order: int) -> Quantity:
        first = len(sums) - order - 1
        weights = [
            (-1) ** j * comb(order, j) * arb(first + j + 1) ** (order - 2) / terms[first + j] for j in range(order + 1)
        ]
        return sum(w * s for w, s in zip(weights, sums[first:], strict=True)) * reciprocal(sum(weights))

    coarse, fine = transform(21), transform(28)
    error = distance(coarse, fine)
    if not error < max(map(magnitude, sums)) * SETTLED:
        raise Unknown
    return widened(fine, 16 * error + magnitude(fine) * NEGLIGIBLE)
