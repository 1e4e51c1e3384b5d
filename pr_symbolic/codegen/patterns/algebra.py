"""Rules that remove a wide factor from a sum, or a singularity from a product."""

from __future__ import annotations

from itertools import permutations
from typing import TYPE_CHECKING

from .. import ir
from ..ir import Axis, Value
from ..products import Product, has_axes, other_axes, without
from ..scalars import beside_one

if TYPE_CHECKING:
    from ..planning import Planner

# Which of the counts below, equal and above make up each comparison.
_COUNTS = {"<": (0,), "<=": (0, 1), "==": (1,), "!=": (0, 2), ">=": (1, 2), ">": (2,)}


def drop_delta(product: Product, _: Planner) -> Product | None:
    """Σⱼ δᵢⱼ aⱼ = aᵢ."""
    for factor in product.factors:
        for old, new in permutations(ir.delta_axes(factor) or (), 2):
            if old in product.summed:
                rest = product.replacing([factor], [old])
                return Product(tuple(ir.renamed(each, old, new) for each in rest.factors), rest.summed)
    return None


def cancel(product: Product, planner: Planner) -> Product | None:
    """N / N = 1, for a divisor that needed no guard."""
    for divisor, factor in permutations([each for each in product.factors if not each.axes], 2):
        if divisor.op == "reciprocal" and factor.op == "argument" and planner.same(divisor.operands[0], (), factor, ()):
            return product.replacing([divisor, factor], [])
    return None


def times_log(product: Product, _: Planner) -> Product | None:
    """x log y is taken to be 0 where both are, as an entropy needs."""
    for log in product.factors:
        if log.op == "guarded_log" and not log.name:
            weights = [
                each
                for each in without(product.factors, log)
                if set(each.axes) <= set(log.axes)
                and bool(each.axes) == bool(log.axes)
                and each.op not in ("constant", "reciprocal", "guarded_log", "np.log", "times_log")
            ]
            if weights:
                return product.replacing([log, *weights], [], ir.apply("times_log", ir.product(weights), *log.operands))
    return None


def plain_log(value: Value, _: Planner) -> Value | None:
    if value.op != "guarded_log":
        return None
    operand, problem = value.operands
    if (rest := beside_one(operand)) is not None:
        return ir.apply("defined", ir.apply("np.log1p", rest), problem)
    return ir.apply("np.log", ir.apply("positive", operand, problem))


def plain_sign(value: Value, _: Planner) -> Value | None:
    """a + (−b) = a − b."""
    if value.op in ("+", "-") and (right := value.operands[1]).op == "times" and not right.name:
        for factor in right.operands:
            if factor.op == "constant" and factor.data < 0:
                size = ir.product([ir.negative(factor), *without(right.operands, factor)])
                return ir.apply("-" if value.op == "+" else "+", value.operands[0], size)
    return None


def successive_powers(value: Value, _: Planner) -> Value | None:
    """x⁰, x¹, x², ... as a running product."""
    if value.op == "defined" and value.operands[0].op == "np.float_power":
        (base, exponent), problem = value.operands[0].operands, value.operands[1]
        if exponent.op == "counting" and exponent.data == 0 and exponent.made[0] not in base.axes:
            return ir.routine("powers_from_zero", base, exponent.made[0].size, problem, made=exponent.made)
    return None


def not_zero(value: Value, _: Planner) -> Value | None:
    """v ≠ 0, which need not read all of v."""
    if value.op == "np.any" and not value.axes and (test := value.operands[0]).op == "!=":
        left, right = test.operands
        if left.axes and right.op == "constant" and not right.data:
            return ir.routine("any_nonzero", (left, left.axes))
    return None


def release(value: Value, _: Planner) -> Value | None:
    """`held` only kept a sum from being opened and ordered with the product around it."""
    return value.operands[0] if value.op == "held" else None


def distribute(product: Product, _: Planner) -> Product | None:
    """Σ (a ± b) c = Σ a c ± Σ b c, where a is wide already. A difference of two narrow values stays, for its digits."""
    for factor in product.factors:
        if factor.op in ("+", "-") and ir.is_wide(factor) and any(has_axes(x, *factor.axes) for x in factor.operands):
            for axis in reversed(product.summed):
                group = product.over(axis)
                if factor in group and not any(map(ir.is_wide, others := without(group, factor))):
                    axes = [each for each in product.summed if each is axis or _is_weighted(product, each, factor)]
                    others = list(dict.fromkeys(x for each in axes for x in product.over(each) if x is not factor))
                    others = [x for x in product.factors if x in others]
                    parts = (ir.product([operand, *others], axes) for operand in factor.operands)
                    return product.replacing([factor, *others], axes, ir.apply(factor.op, *parts))
    return None


def _is_weighted(product: Product, axis: Axis, factor: Value) -> bool:
    """The sum over this axis is one of the factor, with weights at most."""
    return axis in factor.axes and all(each is factor or has_axes(each, axis) for each in product.over(axis))


def ranks(product: Product, _: Planner) -> Product | None:
    """Σⱼ wⱼ [aⱼ < b] by sorting, and likewise for the other comparisons and for a sum over b too."""
    for factor in product.factors:
        test = factor.operands[0] if factor.op == "indicator" else None
        if test is None or test.op not in _COUNTS or not ir.is_wide(factor) or product.factors.count(factor) > 1:
            continue
        for axis in product.summed:
            for flipped, (values, queries) in enumerate(permutations(test.operands)):
                if has_axes(values, axis) and axis not in queries.axes and _is_weighted(product, axis, factor):
                    items = [2 - item if flipped else item for item in _COUNTS[test.op]]
                    return _counted(product, factor, values, queries, items)
    return None


def _counted(product: Product, factor: Value, values: Value, queries: Value, items: list[int]) -> Product:
    sides = [values]
    if len(queries.axes) == 1 and queries.axes[0] in product.summed and _is_weighted(product, queries.axes[0], factor):
        sides.append(queries)
    used, operands = [factor], list[Value | tuple[Value, tuple[Axis, ...]]]()
    for side in sides:
        weights = without(product.over(side.axes[0]), factor)
        used += weights
        operands += [(side, side.axes), (ir.product(weights), side.axes) if weights else ir.constant(1)]
    if len(sides) == 2:
        counts = [ir.routine("pair_counts", *operands, item=item) for item in items]
    else:
        free = other_axes(queries)
        counts = [ir.routine("rank_counts", *operands, (queries, free), made=free, item=item) for item in items]
    total = counts[0] if len(counts) == 1 else ir.apply("+", *counts)
    return product.replacing(used, [side.axes[0] for side in sides], total)
