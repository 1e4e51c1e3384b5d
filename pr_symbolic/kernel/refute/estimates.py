"""What integrals, limits and series share. Each gives a ball whose radius is estimated from successive refinements."""

from __future__ import annotations

from collections.abc import Callable

from flint import arb

from ... import tree as t
from ...tree import Node
from .grids import Grid, like, plus
from .lifted import Dual, Polynomial
from .outcomes import Quantity, Unknown

Function = Callable[[Quantity], Quantity]
SETTLED = 2.0**-42
NEGLIGIBLE = 2.0**-60


def infinite(node: Node) -> int:
    """1 for ∞, −1 for −∞, and 0 for anything else."""
    if type(node) is t.Neg:
        return -infinite(node.operand)
    return int(type(node) is t.Constant and node.name == "infinity")


def magnitude(value: Quantity) -> arb:
    """The largest number anywhere in a value, derivatives included."""
    if type(value) is Grid:
        return max(map(magnitude, value.entries))
    if type(value) is Dual:
        return max(map(magnitude, (value.value, *value.partials.values())))
    if type(value) is Polynomial:
        return max(map(magnitude, value.terms.values()))
    size = arb(value).abs_upper()
    if not size.is_finite():
        raise Unknown
    return size


def widened(value: Quantity, error: arb) -> Quantity:
    if type(value) is Grid:
        return like(value, [widened(entry, error) for entry in value.entries])
    if type(value) is Dual:
        partials = {k: widened(partial, error) for k, partial in value.partials.items()}
        return Dual(value.level, widened(value.value, error), partials)
    if type(value) is Polynomial:
        return Polynomial(value.level, {m: widened(c, error) for m, c in value.terms.items()}, value.meter)
    return value + arb(0, error)


def distance(a: Quantity, b: Quantity) -> arb:
    return magnitude(plus(a, -b))
