"""Means and scatter matrices, of all the rows or class by class. None makes a centred copy of the data."""

import numpy as np

from .blocks import BLOCK_ENTRIES, blocks_of, row_blocks
from .checks import Array, Numbers, require

# A product of fewer rows than this spends its time adding up D×D results.
LEAST_ROWS = 512


def _some_rows(rows: int) -> slice:
    return slice(None, None, max(rows // 61, 1))


def _is_offset(centres: Numbers, deviations: Array) -> bool:
    """Whether some column lies so far from 0, for its spread, that summing it loses digits which matter."""
    return bool((np.abs(centres) > 64 * np.abs(deviations).max(axis=0)).any())


def column_means(X: Array) -> Numbers:
    """The mean over the first axis. That of a constant column is exact."""
    if X.ndim > 2:
        return column_means(X.reshape(len(X), -1)).reshape(X.shape[1:])
    rows = len(X)
    mean = (X.sum() if X.ndim == 1 else np.ones(rows) @ X) / rows
    if _is_offset(mean, X[_some_rows(rows)] - mean):
        mean = mean + sum((X[block] - mean).sum(axis=0) for block in row_blocks(rows, X[0].size)) / rows
    return mean


def rough_means(X: Array) -> Array:
    sample = X[_some_rows(len(X))]
    return np.asarray(sample[0] + (sample - sample[0]).sum(axis=0) / len(sample))


def centred_moments(X: Array, Y: Array | None = None) -> tuple[Array, Array, Array]:
    """The mean of the rows of X, their scatter about it, and Σ (x − mean) yᵀ for a Y whose columns sum to 0."""
    rows, width = X.shape
    Y = np.empty((rows, 0)) if Y is None else Y
    shift = rough_means(X)
    if X.size > BLOCK_ENTRIES and (np.abs(shift) <= 2 * X[_some_rows(rows)].std(axis=0)).all():
        shift = np.zeros(width)
    for _ in range(2):
        scatter, sums = np.zeros((width, width)), np.zeros((1 + Y.shape[1], width))
        shifted = shift.any()
        for block in row_blocks(rows, width, LEAST_ROWS):
            Z = X[block] - shift if shifted else X[block]
            scatter += Z.T @ Z
            sums[0] += np.ones(len(Z)) @ Z
            if Y.size:
                sums[1:] += Y[block].T @ Z
        drift = sums[0] / rows
        excess = rows * (drift[:, None] * drift)
        scatter -= excess
        shift = shift + drift
        # The rows that gave the shift may be unlike the rest. Then the pass is made again, about the true mean.
        if not (excess.diagonal() > 16 * scatter.diagonal()).any():
            break
    return shift, scatter, sums[1:].T - drift[:, None] * Y.sum(axis=0)


def centred_scatter(X: Array) -> Array:
    """Σ (x − mean)(x − mean)ᵀ, in one pass over the rows."""
    return centred_moments(X)[1]


def weighted_scatter(X: Array, centre: Numbers, weights: Numbers) -> Array:
    """Σ w (x − centre)(x − centre)ᵀ. The centre and the weights may be single numbers."""
    scatter = np.zeros((X.shape[1], X.shape[1]))
    shifted, weighted = np.any(centre), np.ndim(weights) > 0
    # With roots of the weights, both sides of the product are one array, and BLAS does half the work.
    roots = np.sqrt(weights) if weighted and weights.min() >= 0 else None
    for block in blocks_of(X, LEAST_ROWS):
        Z = X[block] - centre if shifted else X[block]
        if roots is not None:
            Z = Z * roots[block, None]
        scatter += (Z.T * weights[block]) @ Z if weighted and roots is None else Z.T @ Z
    return scatter if weighted else np.asarray(weights * scatter)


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
    return np.asarray((labels == np.arange(classes)[:, None]).astype(np.float64) @ X)


def _deviations(X: Array, centres: Array, labels: Array) -> Array:
    own = centres.take(labels, axis=0)
    return np.asarray(np.subtract(X, own, out=own))


def means_by_class(X: Array, labels: Array, classes: int, problem: str) -> Array:
    flat = X.reshape(len(X), -1)
    counts = counts_by_class(labels, classes)[:, None]
    require(counts > 0, problem)
    means = sums_by_class(flat, labels, classes) / counts
    sample = _some_rows(len(X))
    if _is_offset(means, _deviations(flat[sample], means, labels[sample])):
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
            scatter[k] += Z.T @ Z
    return scatter


def pooled_scatter(X: Array, centres: Array, labels: Array) -> Array:
    """The scatter of every row about the centre of its own class."""
    scatter = np.zeros((X.shape[1], X.shape[1]))
    for block in blocks_of(X, LEAST_ROWS):
        Z = _deviations(X[block], centres, labels[block])
        scatter += Z.T @ Z
    return scatter
