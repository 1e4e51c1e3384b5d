"""What sorting or comparing decides: counts of pairs, extremes, and entries picked by position."""

import numpy as np

from .blocks import row_blocks
from .checks import Array, Numbers, require, screened


def _sorted(values: Array, weights: Numbers) -> tuple[Array, Array | None]:
    """The values that carry weight, in order, and their weights unless those are all 1."""
    if np.ndim(weights) == 0:
        return np.sort(values), None
    ones = weights == 1
    if np.count_nonzero(ones) == np.count_nonzero(weights):
        chosen = values.compress(ones)
        chosen.sort()
        return chosen, None
    order = values.argsort()
    return values[order], weights[order]


def _ranks(values: Array, queries: Numbers) -> tuple[Numbers, Numbers]:
    """How many of the sorted values are below each query, and how many are not above it."""
    below = values.searchsorted(queries, "left")
    places, flat = np.ravel(below), np.ravel(queries)
    blocks = row_blocks(len(flat), 8) if len(values) else ()
    tied = any(np.count_nonzero(values.take(places[block], mode="clip") == flat[block]) for block in blocks)
    return below, values.searchsorted(queries, "right") if tied else below


def rank_counts(values: Array, weights: Numbers, queries: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """For each query, the weight of the values below it, equal to it and above it. `weights` is an array, or 1."""
    values, weights = _sorted(values, weights)
    return _weighed(len(values), weights, *_ranks(values, queries))


def _weighed(count: int, weights: Array | None, below: Numbers, through: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    if weights is None:
        return below * 1.0, (through - below) * 1.0, (count - through) * 1.0
    before, after = np.append(0.0, weights.cumsum()), np.append(weights[::-1].cumsum()[::-1], 0.0)
    return before[below], before[through] - before[below], after[through]


def pair_counts(values: Array, weights: Numbers, queries: Array, query_weights: Numbers) -> tuple[Numbers, ...]:
    """The weighted sums of `rank_counts` over the queries, which are sorted first so that the search stays cached."""
    (values, weights), (queries, query_weights) = _sorted(values, weights), _sorted(queries, query_weights)
    below, through = _ranks(values, queries)
    if weights is None and query_weights is None:
        return _weighed(len(values) * len(queries), None, below.sum(), through.sum())
    counts = _weighed(len(values), weights, below, through)
    return tuple(count.sum() if query_weights is None else count @ query_weights for count in counts)


def first_largest(values: Array, among: Array | None = None) -> Numbers:
    """Its position along the last axis, among those that are marked."""
    screened(values)
    if among is not None:
        require(among.any(axis=-1), "a class or a range to choose from is empty")
        values = np.where(among, values, -np.inf)
    if values.size < 4000 or values.strides[-1] == values.itemsize:
        return values.argmax(axis=-1)
    # The values are stored column by column, and NumPy's own search would first copy them row by row.
    count = values.shape[-1]
    falling = np.arange(count, 0, -1, dtype=np.min_scalar_type(count))
    return count - ((values == values.max(axis=-1, keepdims=True)) * falling).max(axis=-1).astype(np.intp)


def first_smallest(values: Array, among: Array | None = None) -> Numbers:
    return first_largest(-values, among)


def order_statistic(values: Array, k: Numbers, problem: str) -> Numbers:
    """The k-th smallest along the last axis, counting from 1."""
    require(k <= values.shape[-1], problem)
    position = max(int(np.ceil(k)), 1) - 1
    return np.partition(screened(values), position, axis=-1)[..., position]


def valid_positions(positions: Numbers, size: int, problem: str) -> Numbers:
    """As integers. NumPy would count a negative position from the end."""
    require((positions >= 0) & (positions < size) & (positions % 1 == 0), problem)
    return np.asarray(positions).astype(np.intp)[()]


def count_between(first: Numbers, last: Numbers) -> int:
    require(first % 1 == 0 and last % 1 == 0, "the limits of a sum or a product must be whole numbers")
    return max(int(last - first) + 1, 0)


def from_entries(shape: tuple[int, ...], *entries: Numbers) -> Array:
    """A vector or a matrix, row by row, or a stack of them if the entries are arrays."""
    stacked = np.stack(np.broadcast_arrays(*entries), axis=-1, dtype=np.float64)
    return stacked.reshape(*stacked.shape[:-1], *shape)
