"""Means and scatter matrices, of all the rows or class by class. None makes a centred copy of the data."""

import numpy as np

from .blocks import blocks_of, row_blocks, self_product, shifted_blocks
from .checks import Array, Numbers, require

# A product of fewer rows than this spends its time adding up D×D results.
LEAST_ROWS = 512
# Centring this many entries costs less than finding out whether they need it.
FEW_ENTRIES = 4000


def some_rows(rows: int) -> slice:
    return slice(None, None, max(rows // 61, 1))


def _is_offset(centres: Numbers, deviations: Array) -> bool:
    """Whether some column lies so far from 0, for its spread, that products of it lose digits which matter."""
    if deviations.ndim == 1:
        return bool(centres * centres * len(deviations) > 64 * deviations.dot(deviations))
    spread = np.vecdot(deviations.T, deviations.T)
    return bool(np.count_nonzero(centres * centres * len(deviations) > 64 * spread))


def column_means(X: Array) -> Numbers:
    """The mean over the first axis. That of a constant column is exact."""
    if X.ndim > 2:
        return column_means(X.reshape(len(X), -1)).reshape(X.shape[1:])
    mean = _column_sums(X) / len(X)
    if X.size <= FEW_ENTRIES or _is_offset(mean / 8, X[some_rows(len(X))] - mean):
        mean = mean + sum(_column_sums(X[block] - mean) for block in row_blocks(len(X), X.size // len(X))) / len(X)
    return mean


def _column_sums(X: Array) -> Numbers:
    if X.ndim == 1:
        return np.einsum("i->", X)
    return np.einsum("ij->j", X) if X.size < 2000 or X.shape[1] == 1 else np.ones(len(X)) @ X


def rough_means(X: Array) -> Array:
    sample = X[some_rows(len(X))]
    return np.asarray(sample[0] + _column_sums(sample - sample[0]) / len(sample))


def centred_dot(x: Array, x_mean: Numbers, y: Array, y_mean: Numbers) -> Numbers:
    """Σ (x − x_mean)(y − y_mean), where those are the means."""
    sample = some_rows(len(x))
    if len(x) > 4 * FEW_ENTRIES and not (
        _is_offset(x_mean, x[sample] - x_mean) or (y is not x and _is_offset(y_mean, y[sample] - y_mean))
    ):
        # Short products stay on one thread, and their sum is the more accurate.
        whole = len(x) - len(x) % 8192
        tiles = np.vecdot(x[:whole].reshape(-1, 8192), y[:whole].reshape(-1, 8192))
        return tiles.sum() + x[whole:] @ y[whole:] - len(x) * x_mean * y_mean
    return sum((x[block] - x_mean) @ (y[block] - y_mean) for block in row_blocks(len(x), 12))


def centred_moments(X: Array, Y: Array | None = None) -> tuple[Array, Array, Array]:
    """The mean of the rows of X, their scatter about it, and Σ (x − mean) yᵀ for each column y of Y."""
    rows, width = X.shape
    shift = rough_means(X)
    if X.size > 4 * FEW_ENTRIES and not _is_offset(shift, X[some_rows(rows)] - shift):
        shift = np.zeros(width)
    for _ in range(2):
        scatter, total = np.zeros((width, width)), np.zeros(width)
        cross = np.zeros((width, 0 if Y is None else Y.shape[1]))
        for block, Z in shifted_blocks(X, shift, LEAST_ROWS):
            scatter += self_product(Z)
            total += _column_sums(Z)
            if Y is not None:
                cross += Z.T @ Y[block]
        drift = total / rows
        excess = rows * (drift[:, None] * drift)
        scatter -= excess
        shift = shift + drift
        # The rows that gave the shift may be unlike the rest. Then the pass is made again, about the true mean.
        if not np.count_nonzero(excess.diagonal() > 128 * scatter.diagonal()):
            break
    return shift, scatter, cross if Y is None else cross - drift[:, None] * _column_sums(Y)


def centred_scatter(X: Array) -> Array:
    """Σ (x − mean)(x − mean)ᵀ, in one pass over the rows."""
    return centred_moments(X)[1]


def weighted_scatter(X: Array, centre: Numbers, weights: Numbers) -> Array:
    """Σ w (x − centre)(x − centre)ᵀ. The centre and the weights may be single numbers."""
    scatter, weighted = np.zeros((X.shape[1], X.shape[1])), isinstance(weights, np.ndarray)
    # With roots of the weights, both sides of the product are one array, and BLAS does half the work.
    roots = np.sqrt(weights) if weighted and X.shape[1] > 8 and weights.min() >= 0 else None
    for block, Z in shifted_blocks(X, centre, LEAST_ROWS):
        if roots is not None:
            Z = Z * roots[block, None]
        scatter += (Z.T * weights[block]) @ Z if weighted and roots is None else self_product(Z)
    return scatter if weighted else np.asarray(weights * scatter)


def squares_about(X: Array, centre: Array) -> Numbers:
    """Σ ‖x − centre‖²."""
    return np.float64(sum(np.einsum("ij,ij->", Z, Z) for _, Z in shifted_blocks(X, centre)))


def counts_by_class(labels: Array, classes: int) -> Array:
    return np.bincount(labels, minlength=classes).astype(np.float64)


def sums_by_class(X: Array, labels: Array, classes: int) -> Array:
    if X.ndim == 1:
        return np.bincount(labels, X, classes)
    flat = X.reshape(len(X), -1)
    sums = sum(_block_sums(flat[block], labels[block], classes) for block in blocks_of(flat, classes))
    return np.reshape(sums, (classes, *X.shape[1:]))


def _block_sums(X: Array, labels: Array, classes: int) -> Array:
    width = X.shape[1]
    if classes > 64:
        cells = labels[:, None] * width + np.arange(width)
        return np.bincount(cells.ravel(), X.ravel(), classes * width).reshape(classes, width)
    members = (labels == np.arange(classes)[:, None]).astype(np.float64)
    # BLAS is quicker at a few products with a vector than at one with so thin a matrix.
    return np.asarray((members[:, None] @ X)[:, 0] if classes < 4 else members @ X)


def _deviations(X: Array, centres: Array, labels: Array) -> Array:
    own = centres.take(labels, axis=0)
    return np.asarray(np.subtract(X, own, out=own))


def means_by_class(X: Array, labels: Array, classes: int, problem: str) -> Array:
    flat = X.reshape(len(X), -1)
    counts = counts_by_class(labels, classes)[:, None]
    require(counts > 0, problem)
    means = sums_by_class(flat, labels, classes) / counts
    sample = some_rows(len(X))
    if _is_offset(means / 8, _deviations(flat[sample], means, labels[sample])):
        blocks = blocks_of(flat, classes)
        means += sum(_block_sums(_deviations(flat[b], means, labels[b]), labels[b], classes) for b in blocks) / counts
    return np.reshape(means, (classes, *X.shape[1:]))


def squares_by_class(X: Array, centres: Array, labels: Array) -> Array:
    """For each class and column, the sum of the squared deviations from the centre of the class."""
    squares = np.zeros(centres.shape)
    for block in blocks_of(X, len(centres)):
        Z = _deviations(X[block], centres, labels[block])
        squares += _block_sums(np.square(Z, out=Z), labels[block], len(centres))
    return squares


def scatter_by_class(X: Array, centres: Array, labels: Array) -> Array:
    """For each class, the scatter of its rows about its centre."""
    scatter = np.zeros((*centres.shape, X.shape[1]))
    for k, centre in enumerate(centres):
        members = np.flatnonzero(labels == k)
        for block in row_blocks(len(members), X.shape[1], LEAST_ROWS):
            Z = X[members[block]] - centre
            scatter[k] += self_product(Z)
    return scatter


def pooled_scatter(X: Array, centres: Array, labels: Array) -> Array:
    """The scatter of every row about the centre of its own class."""
    scatter = np.zeros((X.shape[1], X.shape[1]))
    for block in blocks_of(X, LEAST_ROWS):
        Z = _deviations(X[block], centres, labels[block])
        scatter += self_product(Z)
    return scatter


def within_scatter(X: Array, means: Array, labels: Array) -> Array:
    """The same, where the centres are the means. Near 0, that is XᵀX less their share, and no row needs centring."""
    sample = some_rows(len(X))
    if X.size > 4 * FEW_ENTRIES and not _is_offset(np.abs(means).max(0), _deviations(X[sample], means, labels[sample])):
        between = means * np.sqrt(counts_by_class(labels, len(means)))[:, None]
        excess = between.T @ between
        scatter = weighted_scatter(X, 0, 1.0) - excess
        if not np.count_nonzero(excess.diagonal() > 128 * scatter.diagonal()):
            return np.asarray(scatter)
    return pooled_scatter(X, means, labels)
