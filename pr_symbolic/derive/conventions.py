"""How an export writes what has no closed form: the k-th smallest of some numbers, and an eigenproblem."""

from .. import tree as t
from ..tree.scope import all_keys, fresh

_TEMPLATES = {
    rf"\operatorname{{{name}}}({slots})": item
    for item, name in enumerate(("eigvals", "eigvecs"))
    for slots in ("#0", "#0, #1")
}


def eigenvalues(matrix: t.Node, metric: t.Node | None = None) -> t.Node:
    """The column of the λ with `matrix` v = λ `metric` v, largest first. Both are symmetric, the metric definite."""
    return _eigen(0, matrix, metric, t.Shape(matrix.shape.rows, t.ONE))


def eigenvectors(matrix: t.Node, metric: t.Node | None = None) -> t.Node:
    """The v as columns, in the same order. Each has vᵀ `metric` v = 1, and its largest entry is positive."""
    return _eigen(1, matrix, metric, matrix.shape)


def _eigen(item: int, matrix: t.Node, metric: t.Node | None, shape: t.Shape) -> t.Node:
    arguments = (matrix,) if metric is None else (matrix, metric)
    template = [template for template, each in _TEMPLATES.items() if each == item][len(arguments) - 1]
    return t.Opaque(template, arguments, shape)


def eigen_item(node: t.Node) -> int | None:
    """0 for eigenvalues, 1 for eigenvectors, and None for anything else."""
    return _TEMPLATES.get(node.template) if isinstance(node, t.Opaque) else None


def leading_columns(matrix: t.Node, count: t.Node) -> t.Node:
    taken = all_keys(matrix, count)
    row = fresh(t.Symbol("i"), taken)
    column = fresh(row, taken | {row.key})
    return t.Table(row, column, t.Shape(matrix.shape.rows, count), t.Entry(matrix, (row, column)))


def kth_smallest(k: t.Node, index: t.Symbol, upper: t.Node, body: t.Node) -> t.Node:
    """The least value of `body` that at least k of its values do not exceed."""
    other = fresh(index, all_keys(k, index, upper, body))
    within = t.Indicator(t.Relation("<=", t.substitute(body, {index: other}), body))
    return t.Fold("min", index, t.ONE, upper, body, t.Relation(">=", t.Fold("sum", other, t.ONE, upper, within), k))


def rank_of(fold: t.Fold) -> t.Node | None:
    """The k of a fold that `kth_smallest` could have made."""
    match fold:
        case t.Fold(
            "min",
            index,
            lower,
            upper,
            body,
            t.Relation(">=", t.Fold("sum", other, first, last, t.Indicator(t.Relation("<=", left, right)), None), k),
        ) if (first, last, right) == (lower, upper, body) and index.key not in k.free and other.key not in body.free:
            return k if left == t.substitute(body, {index: other}) else None
    return None
