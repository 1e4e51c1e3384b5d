"""Finds the arguments that need no scan for NaN and infinity, because the computation cannot fail to notice them."""

from collections.abc import Iterable
from functools import cache

from .emitting import Code
from .printing import operator_of

# For each operation, how many of its first operands make the result NaN or infinite if any entry of theirs is.
_CARRIES = {
    "centred_dot": 4,
    **dict.fromkeys(("+", "-", "*", "@", "weighted_scatter", "squares_about"), 2),
    **dict.fromkeys(("within_scatter", "whitened_square"), 1),
    **dict.fromkeys(("/", "**", "negative", "np.sum", "np.sqrt", "abs", "np.transpose", "nonzero"), 1),
    **dict.fromkeys(("column_means", "centred_scatter", "sums_by_class", "means_by_class", "pooled_scatter"), 1),
    **dict.fromkeys(("squares_by_class", "scatter_by_class", "squared_distances", "whitened_distances"), 1),
}
# And how many of them it raises an error for.
_SCREENS = {
    **dict.fromkeys(("solve_least_squares", "solve_centred_least_squares", "gaussian_sums"), 2),
    **dict.fromkeys(("solve_vector", "solve_columns", "inverse_of", "cholesky_factor", "eigenpairs"), 1),
    **dict.fromkeys(("nearest_centres", "first_largest", "first_smallest"), 1),
}


def noticed(results: Iterable[Code]) -> frozenset[str]:
    """The results themselves are screened on the way out."""

    @cache
    def carried(code: Code) -> frozenset[str]:
        op = operator_of(code)
        if not op:
            return frozenset([code.name])
        operands = code.args[: _CARRIES.get(op, 0)]
        if op == "suffix" and not any(map(str.isdigit, code.args[1].name)):
            operands = code.args[:1]
        elif op == "np.einsum" and len(code.args) > 2:
            operands = code.args[1:3]
        return frozenset().union(*map(carried, operands))

    @cache
    def screened(code: Code) -> frozenset[str]:
        own = map(carried, code.args[: _SCREENS.get(operator_of(code), 0)])
        return frozenset().union(*own, *map(screened, code.args))

    return frozenset().union(*(carried(result) | screened(result) for result in results))
