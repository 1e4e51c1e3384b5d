"""Rules for sums over samples: means, scatter matrices, sums by class, and the normal equations."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations, permutations
from typing import TYPE_CHECKING

from .. import ir
from ..ir import Axis, Value
from ..products import Product, has_axes, other_axes, without
from .algebra import drop_delta

if TYPE_CHECKING:
    from ..planning import Planner


def _mean_of(data: Value, n: Axis) -> Value:
    rest = other_axes(data, n)
    return ir.routine("column_means", (data, (n, *rest)), made=rest)


def _divisor(product: Product, planner: Planner, value: Value) -> Value | None:
    """The factor that divides by this value, guarded or not."""
    for factor in product.factors:
        if factor.op == "reciprocal":
            inner = factor.operands[0]
            if planner.same(inner.operands[0] if inner.op == "nonzero" else inner, value.axes, value, value.axes):
                return factor
    return None


def mean(product: Product, planner: Planner) -> Product | None:
    """(1/N) Σₙ xₙ."""
    for n in product.summed:
        group = product.over(n)
        if len(group) == 1 and not ir.is_wide(group[0]) and (divisor := _divisor(product, planner, n.size)):
            return product.replacing([divisor, *group], [n], _mean_of(group[0], n))
    return None


def _deviation(value: Value, n: Axis) -> tuple[Value, Value] | None:
    """The data and the centre in xₙ − c."""
    if value.op == "-" and n in value.operands[0].axes and n not in value.operands[1].axes:
        return value.operands[0], value.operands[1]
    return None


def _uncentred(value: Value, n: Axis, planner: Planner) -> Value | None:
    """The x in xₙ − mean(x)."""
    data, centre = _deviation(value, n) or (None, value)
    rest = other_axes(value, n)
    return (
        data if data and has_axes(data, *value.axes) and planner.same(centre, rest, _mean_of(data, n), rest) else None
    )


def _twins(factors: list[Value], shared: tuple[Axis, ...], planner: Planner) -> tuple[Value, Value, Axis, Axis] | None:
    """Two factors that are one matrix, each with an axis of its own besides the shared ones."""
    for a, b in combinations(factors, 2):
        own = other_axes(a, *shared) + other_axes(b, *shared)
        if len(a.axes) == len(b.axes) == len(shared) + 1 == len(shared) + len(own) - 1:  # noqa: SIM102
            if planner.same(a, (*shared, own[0]), b, (*shared, own[1])):
                return a, b, own[0], own[1]
    return None


def scatter(product: Product, planner: Planner) -> Product | None:
    """Σₙ wₙ (xₙ − c)(xₙ − c)ᵀ."""
    for n in product.summed:
        group = product.over(n)
        if (twins := _twins(group, (n,), planner)) is None:
            continue
        a, b, i, j = twins
        weights = without(group, a, b)
        if i is j or i in product.summed or j in product.summed or not all(has_axes(each, n) for each in weights):
            continue
        if not weights and (data := _uncentred(a, n, planner)):
            return product.replacing(group, [n], ir.routine("centred_scatter", (data, (n, i)), made=(i, j)))
        deviation = _deviation(a, n)
        if deviation or weights:
            data, centre = deviation or (a, ir.constant(0))
            scale = (ir.product(weights), (n,)) if weights else ir.constant(1)
            result = ir.routine("weighted_scatter", (data, (n, i)), (centre, centre.axes), scale, made=(i, j))
            return product.replacing(group, [n], result)
    return None


def covariance(product: Product, planner: Planner) -> Product | None:
    """Σₙ (xₙ − x̄)(yₙ − ȳ), for scalars."""
    for n in product.summed:
        group = product.over(n)
        if len(group) == 2 and all(has_axes(each, n) and _uncentred(each, n, planner) for each in group):
            (x, x_mean), (y, y_mean) = (each.operands for each in group)
            return product.replacing(group, [n], ir.routine("centred_dot", (x, (n,)), x_mean, (y, (n,)), y_mean))
    return None


def by_class(product: Product, planner: Planner) -> Product | None:
    """A sum over the samples of each class, with no N×K matrix of memberships."""
    for member in product.factors:
        test = member.operands[0] if member.op == "indicator" else member
        if test.op != "==" or test.data is None:
            continue
        labels, number = test.operands
        if len(labels.axes) != 1 or (n := labels.axes[0]) not in product.summed or n in number.axes:
            continue
        if number.op == "counting" and number.data == 0 and number.made[0].extent == test.data.extent:  # noqa: SIM102
            if found := _by_class(product, member, labels, number.made[0], planner):
                return found
    return None


def within_classes(value: Value, planner: Planner) -> Value | None:
    """A pooled scatter whose centres are the means of those same rows and classes."""
    if value.op == "pooled_scatter" and (means := value.operands[1]).op == "means_by_class":
        data = planner.same(value.operands[0], value.cores[0], means.operands[0], means.cores[0])
        labels = planner.same(value.operands[2], value.cores[2], means.operands[1], means.cores[1])
        if data and labels and value.cores[1] == means.made:
            return ir.routine("within_scatter", *zip(value.operands, value.cores, strict=True), made=value.made)
    return None


def _by_class(product: Product, member: Value, labels: Value, k: Axis, planner: Planner) -> Product | None:
    n = labels.axes[0]
    group, classes = without(product.over(n), member), (labels, (n,))
    counts = ir.routine("counts_by_class", classes, k.size, made=(k,))
    if not group:
        return product.replacing([member], [n], counts)
    twins = _twins(group, (n, k), planner) if len(group) == 2 else None
    if twins and (deviation := _deviation(twins[0], n)):
        (data, centres), (i, j) = deviation, twins[2:]
        if has_axes(data, n, i) and has_axes(centres, k, i):
            operands = ((data, (n, i)), (centres, (k, i)), classes)
            if i is not j and k in product.summed and len(product.over(k)) == 3:
                return product.replacing([member, *group], [n, k], ir.routine("pooled_scatter", *operands, made=(i, j)))
            name, made = ("squares_by_class", (k, i)) if i is j else ("scatter_by_class", (k, i, j))
            return product.replacing([member, *group], [n], ir.routine(name, *operands, made=made))
    inner = [axis for axis in product.summed if axis not in (n, k) and all(x in group for x in product.over(axis))]
    terms = ir.product((_in_own_class(each, k, labels) for each in group), inner)
    if ir.is_wide(terms):
        return None
    rest = other_axes(terms, n)
    operands_ = ((terms, (n, *rest)), classes, k.size)
    if (divisor := _divisor(product, planner, counts)) and divisor.operands[0].op == "nonzero":
        means = ir.routine("means_by_class", *operands_, divisor.operands[0].operands[1], made=(k, *rest))
        return product.replacing([member, divisor, *group], [n, *inner], means)
    return product.replacing([member, *group], [n, *inner], ir.routine("sums_by_class", *operands_, made=(k, *rest)))


def _in_own_class(value: Value, k: Axis, labels: Value) -> Value:
    """The value with k set to the class of each sample."""
    if k in value.batch and k not in value.made and labels.axes[0] in value.axes:
        return value.map(lambda operand: _in_own_class(operand, k, labels)).named("")
    return ir.take(value, k, labels)


def least_squares(product: Product, planner: Planner) -> Product | None:
    """(c XᵀWX + λI)⁻¹ XᵀWy, without squaring the condition number where that matters."""
    for inverse in product.factors:
        if inverse.op == "inverse_of" and not inverse.batch and len(inverse.axes) == 2:
            for free, joint in permutations(inverse.made):
                right = without(product.over(joint), inverse)
                if joint in product.summed and len(right) == 1 and free not in right[0].axes:
                    opened = Product.of(right[0], through_names=True) if right[0].op == "product" else None
                    whole = product
                    if opened and not set(opened.summed) & set(product.summed):
                        whole = Product(
                            (*without(product.factors, *right), *opened.factors), product.summed + opened.summed
                        )
                    if found := _regression(whole, inverse, free, joint, planner):
                        return found
    return None


def _regression(product: Product, inverse: Value, free: Axis, joint: Axis, planner: Planner) -> Product | None:
    design, *others = without(product.over(joint), inverse)
    if others or len(design.axes) != 2 or (n := other_axes(design, joint)[0]) not in product.summed:
        return None
    gram, ridge = _ridge(inverse.operands[0], planner)
    group = [factor for factor in gram.factors if factor.axes]
    twins = _twins(group, gram.summed, planner) if len(gram.summed) == 1 else None
    if (
        twins is None
        or twins[2] is twins[3]
        or not planner.same(twins[0], (*gram.summed, twins[2]), design, (n, joint))
    ):
        return None
    targets, weights = without(product.over(n), design), list[Value]()
    for weight in without(group, *twins[:2]):
        match = next((each for each in targets if planner.same(each, (n,), weight, gram.summed)), None)
        if match is None:
            return None
        targets.remove(match)
        weights.append(match)
    target = ir.product(targets)
    if len(columns := other_axes(target, n)) > 1 or ir.is_wide(target) or free in columns:
        return None
    scale = [ir.reciprocal(factor) for factor in gram.factors if not factor.axes]
    ridge = ir.constant(0) if ridge is None else ir.product([ridge, *scale])
    name, item, extra = "solve_least_squares", None, list[tuple[Value, tuple[Axis, ...]]]()
    if weights:
        name, extra = "solve_weighted_least_squares", [(ir.product(weights), (n,))]
    elif data := _uncentred(design, n, planner):
        # The columns of a centred design sum to zero, so it makes no difference whether the target is centred.
        name, item, design, target = "solve_centred_least_squares", 0, data, _uncentred(target, n, planner) or target
    arrays = [(design, (n, joint)), (target, (n, *columns)), *extra]
    solution = ir.routine(name, *arrays, ridge, inverse.operands[1], made=(free, *columns), item=item)
    return product.replacing([inverse, *product.over(n)], [n, joint], solution, *scale)


def gram_form(product: Product, planner: Planner) -> Product | None:
    """uᵀ(c XᵀX + λI)⁻¹u = (Pᵀu)ᵀ(Qᵀu)/c, for factors of the inverse that are found from X itself."""
    for inverse in product.factors:
        if inverse.op != "inverse_of" or inverse.batch or not set(inverse.made) <= set(product.summed):
            continue
        sides = [without(product.over(axis), inverse) for axis in inverse.made]
        gram, ridge = _ridge(inverse.operands[0], planner)
        group = [factor for factor in gram.factors if factor.axes]
        twins = _twins(group, gram.summed, planner) if len(gram.summed) == 1 and len(group) == 2 else None
        if twins is None or twins[0].op == "-" or len(inverse.axes) != 2 or set(sides[0]) & set(sides[1]):
            continue
        if [len(side) for side in sides] != [1, 1] or not _twins([*sides[0], *sides[1]], _shared(*sides), planner):
            continue
        scale = [ir.reciprocal(factor) for factor in without(gram.factors, *group)]
        design, joint, halves = (twins[0], (*gram.summed, twins[2])), replace(inverse.made[0]), []
        ridge = ir.product([ridge, *scale]) if ridge else ir.constant(0)
        for item, (axis, side) in enumerate(zip(inverse.made, sides, strict=True)):
            root = ir.routine("gram_inverse_factors", design, ridge, inverse.operands[1], made=(axis, joint), item=item)
            halves.append(ir.apply("held", ir.product([*side, root], [axis])))
        rest = product.replacing([inverse, *sides[0], *sides[1]], inverse.made, *halves, *scale)
        return Product(rest.factors, (*rest.summed, joint))
    return None


def _shared(left: list[Value], right: list[Value]) -> tuple[Axis, ...]:
    return tuple(axis for axis in left[0].axes if axis in right[0].axes)


def _ridge(matrix: Value, planner: Planner) -> tuple[Product, Value | None]:
    """The G and λ in G + λI."""
    ridge = None
    for gram, other in permutations(matrix.operands) if matrix.op == "+" else ():
        term = Product.of(other)
        varying = [factor for factor in term.factors if factor.axes]
        if not term.summed and len(varying) == 1 and ir.delta_axes(varying[0]):
            matrix, ridge = gram, ir.product(without(term.factors, *varying))
    product = Product.of(matrix, through_names=True)
    return drop_delta(product, planner) or product, ridge


def intercept(value: Value, planner: Planner) -> Value | None:
    """mean(y) − wᵀ mean(x) cancels, so it is taken from the solver that refined w."""
    if value.op != "-" or value.axes or value.operands[1].op != "pair":
        return None
    for fit, centre in permutations(value.operands[1].operands):
        if fit.op == "solve_centred_least_squares" and len(fit.axes) == 1:
            (data, target), (n, column) = fit.operands[:2], fit.cores[0]
            if planner.same(centre, fit.axes, _mean_of(data, n), (column,)) and planner.same(
                value.operands[0], (), _mean_of(target, n), ()
            ):
                return Value(fit.op, fit.operands, fit.cores, data=1)
    return None
