"""Rules for the squared distance between each point and each centre, and for what is done with it."""

from __future__ import annotations

from itertools import combinations, permutations
from typing import TYPE_CHECKING

from .. import ir
from ..ir import Axis, Value
from ..products import Product, has_axes, other_axes, without

if TYPE_CHECKING:
    from ..planning import Planner


def _ends(difference: Value, column: Axis, *of_centres: Value) -> tuple[Value, Axis, Value, Axis] | None:
    """The points and their axis, and the centres and theirs. A single point or centre gets an axis of size 1."""
    if difference.op != "-" or not all(column in end.axes and len(end.axes) <= 2 for end in difference.operands):
        return None
    ends = [(end, next(iter(other_axes(end, column)), ir.unit_axis())) for end in difference.operands]
    for (points, n), (centres, k) in permutations(sorted(ends, key=lambda end: -end[1].guess)):
        if n is not k and all(set(each.axes) <= {k, column} for each in of_centres):
            return points, n, centres, k
    return None


def euclidean(product: Product, planner: Planner) -> Product | None:
    """Σⱼ wₖⱼ (xₙⱼ − cₖⱼ)²."""
    for column in product.summed:
        for a, b in combinations(group := product.over(column), 2):
            weights = without(group, a, b)
            if len(a.axes) == 3 and (ends := _ends(a, column, *weights)) and planner.same(a, a.axes, b, a.axes):
                points, n, centres, k = ends
                scale = ir.product(weights)
                extra = [(scale, (k, column) if k in scale.axes else (column,))] if weights else []
                result = ir.routine(
                    "squared_distances", (points, (n, column)), (centres, (k, column)), *extra, made=(n, k)
                )
                return product.replacing(group, [column], result)
    return None


def total(product: Product, planner: Planner) -> Product | None:
    """Σₙ ‖xₙ − c‖²."""
    for a, b in combinations(product.factors, 2):
        if a.op != "-" or len(a.axes) != 2 or not set(a.axes) <= set(product.summed):
            continue
        centre, points = sorted(a.operands, key=lambda end: len(end.axes))
        alone = all(product.over(axis) == [a, b] for axis in a.axes)
        if alone and len(centre.axes) == 1 and len(points.axes) == 2 and planner.same(a, a.axes, b, a.axes):
            rows = (*other_axes(points, *centre.axes), *centre.axes)
            return product.replacing([a, b], rows, ir.routine("squares_about", (points, rows), (centre, centre.axes)))
    return None


def whitened(product: Product, planner: Planner) -> Product | None:
    """(xₙ − cₖ)ᵀ Σₖ⁻¹ (xₙ − cₖ), or vᵀΣ⁻¹v for one vector, for a positive definite Σ."""
    for inverse in product.factors:
        if inverse.op != "inverse_of" or not inverse.data or len(inverse.axes) != len(inverse.batch) + 2:
            continue
        i, j = inverse.made
        left, right = (without(product.over(axis), inverse) for axis in (i, j))
        if not (i in product.summed and j in product.summed and len(left) == len(right) == 1):
            continue
        rest, stack = other_axes(left[0], i), Value("stack", made=inverse.batch)
        if not planner.same(left[0], (*rest, i), right[0], (*rest, j)):
            continue
        matrix = (inverse.operands[0], inverse.cores[0])
        factor = ir.routine("cholesky_factor", matrix, ir.text(inverse.data), made=(i, j))
        if not rest and not inverse.batch:
            result = ir.routine("whitened_square", (left[0], (i,)), (factor, (i, j)))
            return product.replacing([inverse, *left, *right], [i, j], result)
        if rest and (ends := _ends(left[0], i, stack)):
            points, n, centres, k = ends
            result = ir.routine(
                "whitened_distances", (points, (n, i)), (centres, (k, i)), (factor, (*inverse.batch, i, j)), made=(n, k)
            )
            for axis in (n, k):
                result = result if axis in rest else ir.take(result, axis, ir.constant(0))
            return product.replacing([inverse, *left, *right], [i, j], result)
    return None


def _plain_ends(distances: Value, k: Axis) -> tuple[tuple[Value, tuple[Axis, ...]], ...] | None:
    """The operands of unweighted squared distances, with those that run over k as the centres."""
    if distances.op != "squared_distances" or len(distances.operands) != 2 or k not in distances.made:
        return None
    return tuple(sorted(zip(distances.operands, distances.cores, strict=True), key=lambda end: k in end[1]))


def nearest(value: Value, _: Planner) -> Value | None:
    """argminₖ ‖xₙ − cₖ‖²."""
    if value.op == "first_smallest" and len(value.operands) == 1:
        distances = value.operands[0]
        if ends := _plain_ends(distances.operands[0] if distances.op == "np.sqrt" else distances, value.cores[0][0]):
            return ir.routine("nearest_centres", *ends, made=value.axes)
    return None


def ranked(value: Value, _: Planner) -> Value | None:
    """The r-th smallest over k of ‖xₙ − cₖ‖²."""
    if value.op == "order_statistic" and (ends := _plain_ends(value.operands[0], value.cores[0][0])):
        rank, problem = value.operands[1:]
        if not rank.axes and len(value.axes) == 1:
            return ir.routine("ranked_distances", *ends, rank, problem, made=value.axes)
    return None


def gaussian(product: Product, planner: Planner) -> Product | None:
    """Σₖ wₖ exp(a ‖xₙ − cₖ‖² + b)."""
    for k in product.summed:
        group = product.over(k)
        for factor in group:
            weights = without(group, factor)
            if factor.op != "np.exp" or len(factor.axes) != 2 or not all(has_axes(each, k) for each in weights):
                continue
            distances, rate, shift = _affine(planner.plan(factor.operands[0]))
            if ends := _plain_ends(distances, k):
                scale = (ir.product(weights), (k,)) if weights else ir.constant(1)
                result = ir.routine("gaussian_sums", *ends, rate, shift, scale, made=other_axes(factor, k))
                return product.replacing(group, [k], result)
    return None


def _affine(value: Value) -> tuple[Value, Value, Value]:
    """The x, a and b of a x + b, for scalars a and b."""
    varying = [operand for operand in value.operands if operand.axes]
    if value.op not in ("times", "+", "-") or len(varying) != 1:
        return value, ir.constant(1), ir.constant(0)
    inner, rate, shift = _affine(varying[0])
    others = without(value.operands, varying[0])
    absent = shift.op == "constant" and not shift.data
    if value.op == "times":
        return inner, ir.product([*others, rate]), shift if absent else ir.product([*others, shift])
    if value.op == "-" and value.operands[1] is varying[0]:
        return inner, ir.negative(rate), others[0] if absent else ir.apply("-", others[0], shift)
    if absent:
        return inner, rate, others[0] if value.op == "+" else ir.negative(others[0])
    return inner, rate, ir.apply(value.op, shift, others[0])
