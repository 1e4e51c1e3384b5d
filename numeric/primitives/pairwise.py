"""Distances between every point and every centre, by matrix products, with guards where those lose digits.

Each result has a row for each point and a column for each centre. It is stored column by column when there are few
centres, since NumPy is slow along short rows.
"""

import numpy as np

from .blocks import row_blocks, shifted_blocks
from .checks import Array, Numbers, screened
from .linear import inverse_triangle
from .moments import rough_means

# The expanded square may lose this factor of its precision before the difference is taken directly.
TOLERATED_LOSS = 1e3
# Up to this many differences, taking them all is quicker than setting up anything else.
DIRECT_ENTRIES = 16_000


def _differences(X: Array, centres: Array) -> Array:
    """Centre by column by point."""
    return np.asarray(np.ascontiguousarray(X.T) - centres[:, :, None])


def squared_distances(X: Array, centres: Array, weights: Array | None = None) -> Array:
    """Σ w (x − c)² over the columns. The weights are one row, or a row for each centre."""
    (rows, width), count = X.shape, len(centres)
    scale = np.ones((1, width)) if weights is None else weights.reshape(-1, width)
    if X.size * count <= DIRECT_ENTRIES:
        return np.asarray(scale[:, None] @ np.square(_differences(X, centres)))[:, 0].T
    origin = rough_means(centres)
    C = centres - origin
    linear, constant = -2 * scale * C, (scale * C * C).sum(axis=1)[:, None]
    floor = constant / TOLERATED_LOSS if scale.min() >= 0 else np.full_like(constant, np.inf)
    result = np.empty((count, rows)) if count <= 64 else np.empty((rows, count)).T
    for block, Z in shifted_blocks(X, origin):
        part = result[:, block]
        np.matmul(linear, Z.T, out=part)
        part += scale @ np.square(Z).T
        part += constant
        doubtful = part < floor
        if doubtful.any():
            _recompute(part, doubtful, X[block], centres, scale)
    return result.T


def _recompute(distances: Array, doubtful: Array, X: Array, centres: Array, scale: Array) -> None:
    which, points = np.nonzero(doubtful)
    for block in row_blocks(len(points), X.shape[1]):
        k, n = which[block], points[block]
        Z = X[n] - centres[k]
        distances[k, n] = np.einsum("ij,ij->i", Z * (scale[k] if len(scale) > 1 else scale), Z)


def nearest_centres(X: Array, centres: Array) -> Array:
    """The first of the centres nearest to each point. Linear scores decide, unless two are within their rounding."""
    (rows, width), count = X.shape, len(centres)
    if X.size * count <= DIRECT_ENTRIES:
        return np.asarray(screened(squared_distances(X, centres)).argmin(axis=1))
    origin = rough_means(centres)
    C = centres - origin
    lengths = np.einsum("ij,ij->i", C, C)
    constant = (lengths / 2 + C @ origin)[:, None]
    reach = (np.abs(C) @ np.abs(origin)).max() + lengths.max()
    tally = np.stack([np.arange(count), np.ones(count)])
    nearest = np.empty(rows, np.intp)
    for block in row_blocks(rows, max(count // 2, width // 4), 16):
        scores = C @ X[block].T
        scores -= constant
        best = screened(scores.max(axis=0))
        screened(scores[0])
        slack = 1e-15 * (width + 8) * (reach + np.abs(best))
        nearest[block], rivals = tally @ np.greater_equal(scores, best - slack, out=scores)
        if rivals.max() > 1:
            doubtful = block.start + np.flatnonzero(rivals > 1)
            for part in row_blocks(len(doubtful), centres.size):
                Z = X[doubtful[part], None] - centres
                nearest[doubtful[part]] = np.einsum("ijk,ijk->ij", Z, Z).argmin(axis=1)
    return nearest


def whitened_distances(X: Array, centres: Array, factors: Array) -> Array:
    """‖L⁻¹(x − c)‖², which is (x − c)ᵀΣ⁻¹(x − c) for LLᵀ = Σ. There is one L, or one for each centre."""
    whiteners = inverse_triangle(factors)
    if X.size * len(centres) > DIRECT_ENTRIES:
        origin = rough_means(centres)
        shifts = (origin - centres)[:, :, None]
        if (np.abs(whiteners) @ np.abs(shifts)).max() <= TOLERATED_LOSS:
            if factors.ndim == 2 and len(centres) > 4:
                return squared_distances((X - origin) @ whiteners.T, -(whiteners @ shifts)[:, :, 0])
            return _whitened_together(X, origin, whiteners, whiteners @ shifts)
    result = np.empty((len(centres), len(X)))
    for block in row_blocks(len(X), centres.size):
        white = whiteners @ _differences(X[block], centres)
        np.einsum("kjn,kjn->kn", white, white, out=result[:, block])
    return result.T


def _whitened_together(X: Array, origin: Array, whiteners: Array, offsets: Array) -> Array:
    """A column of ones carries the offsets, so that one product whitens a block for every centre.

    The whiteners are triangular, so they are taken in bands, each with only the columns that it needs.
    """
    count, width = offsets.shape[:2]
    stacked = np.concatenate([offsets, np.broadcast_to(whiteners, (count, width, width))], axis=2)
    step = max(width // 4, 16)
    bands = [np.concatenate(stacked[:, first : first + step, : first + step + 1]) for first in range(0, width, step)]
    result = np.zeros((count, len(X)))
    blocks = list(row_blocks(len(X), max(len(bands[0]), width), 16))
    rows = len(X[blocks[0]])
    shifted, scratch = np.ones((width + 1, rows)), np.empty((len(bands[0]), rows))
    for block in blocks:
        Z = shifted[:, : len(X[block])]
        np.subtract(X[block].T, origin[:, None], out=Z[1:])
        for band in bands:
            white = np.matmul(band, Z[: band.shape[1]], out=scratch[: len(band), : Z.shape[1]])
            white = white.reshape(count, -1, Z.shape[1])
            result[:, block] += np.einsum("kjn,kjn->kn", white, white)
    return result.T


def gaussian_sums(X: Array, centres: Array, rate: Numbers, shift: Numbers, weights: Numbers) -> Array:
    """Σ w exp(rate ‖x − c‖² + shift) over the centres, for each point."""
    weights = np.broadcast_to(weights, len(centres)).astype(np.float64)
    origin = rough_means(centres)
    C, Z = centres - origin, X - origin
    lengths = screened(rate * np.einsum("ij,ij->i", C, C))
    left = np.column_stack([Z, np.ones(len(Z)), screened(rate * np.einsum("ij,ij->i", Z, Z))])
    right = np.vstack([-2 * rate * C.T, lengths + shift, np.ones(len(C))])
    # The error of an expanded exponent is in proportion to the largest of its three parts.
    expanded = np.abs(lengths).max() <= 4 * TOLERATED_LOSS
    sums = np.empty(len(X))
    for block in row_blocks(len(X), len(C) // 2, 16):
        exponents = left[block] @ right if expanded else rate * squared_distances(X[block], centres) + shift
        sums[block] = np.exp(exponents, out=exponents) @ weights
    return sums
