"""Decides how each sum of products is computed: by a primitive if one fits, and otherwise two factors at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from . import ir
from .emitting import Code, Emitter
from .ir import Axis, Value
from .patterns import PRODUCT_RULES, VALUE_RULES
from .products import Product, other_axes, without


class Planner:
    def __init__(self) -> None:
        self._planned: dict[Value, Value] = {}
        self._emitter = Emitter(None)

    def plan(self, value: Value) -> Value:
        if value not in self._planned:
            planned = self._product(Product.of(value)) if value.op == "product" else self._other(value.map(self.plan))
            if value.name and planned.name != value.name:
                planned = planned.named(value.name)
            self._planned[value] = self._planned[planned] = planned
        return self._planned[value]

    def key(self, value: Value, *axes: Axis) -> Code | None:
        """Equal for two values just when their code is. It is None unless these are all the axes of the value."""
        planned = self.plan(value)
        return self._emitter.aligned(planned, axes) if set(planned.axes) == set(axes) else None

    def same(self, a: Value, a_axes: Sequence[Axis], b: Value, b_axes: Sequence[Axis]) -> bool:
        key = self.key(a, *a_axes)
        return key is not None and key == self.key(b, *b_axes)

    def _other(self, value: Value) -> Value:
        for rule in VALUE_RULES:
            if (better := rule(value, self)) is not None:
                return self.plan(better)
        return value

    def _product(self, product: Product) -> Value:
        for rule in PRODUCT_RULES:
            if (better := rule(product, self)) is not None:
                return self.plan(better.value)
        product = replace(product, factors=tuple(map(self.plan, product.factors)))
        while product.summed:
            product = _one_step(product)
        return _times(product.factors)


def _times(factors: Sequence[Value]) -> Value:
    flat = [part for each in factors for part in (each.operands if each.op == "times" and not each.name else (each,))]
    return flat[0] if len(flat) == 1 else ir.apply("times", *flat) if flat else ir.constant(1)


def _one_step(product: Product) -> Product:
    """Does the cheapest sum, or multiplies the pair that is cheapest on the way to one."""
    for axis in product.summed:
        match product.over(axis):
            case []:
                return product.replacing([], [axis], axis.size)
            case [factor]:
                axes = [each for each in product.summed if product.over(each) == [factor]]
                return product.replacing([factor], axes, ir.routine("np.sum", (factor, axes)))

    def finished(pair: tuple[Value, Value]) -> list[Axis]:
        others = without(product.factors, *pair)
        own = [axis for axis in product.summed if axis in pair[0].axes]
        return [axis for axis in own if not any(axis in other.axes for other in others)]

    def cost(pair: tuple[Value, Value]) -> tuple[int, int]:
        axes = dict.fromkeys(pair[0].axes + pair[1].axes)
        return ir.entries(axes), ir.entries(axis for axis in axes if axis not in finished(pair))

    pairs = combinations(product.factors, 2)
    pair = min((p for p in pairs if any(a in p[0].axes and a in p[1].axes for a in product.summed)), key=cost)
    done = finished(pair)
    if not done:
        return product.replacing(pair, done, _times(pair))
    contracted = _solved(*pair, done) or _solved(pair[1], pair[0], done) or Value("pair", pair, (tuple(done),) * 2)
    return product.replacing(pair, done, contracted)


def _solved(inverse: Value, right: Value, done: list[Axis]) -> Value | None:
    """A product with an inverse, as the solution of a linear system."""
    if inverse.op != "inverse_of" or len(inverse.axes) != len(inverse.batch) + 2:
        return None
    if [axis for axis in inverse.made if axis in right.axes] != done or len(done) != 1:
        return None
    (matrix, problem), core, joint = inverse.operands, inverse.cores[0], done[0]
    free = inverse.made[inverse.made[0] is joint]
    system = (matrix, core if inverse.made[1] is joint else core[::-1])
    columns = other_axes(right, joint, *inverse.batch)[:1]
    name = "solve_columns" if columns else "solve_vector"
    return ir.routine(name, system, (right, (joint, *columns)), problem, made=(free, *columns))
