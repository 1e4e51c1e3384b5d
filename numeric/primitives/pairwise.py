"""Distances between every point and every centre, by matrix products, with guards where those lose digits.

Each result has a row for each point and a column for each centre. It is stored column by column when there are few
centres, since NumPy is slow along short rows.
"""

import numpy as np

from .blocks import row_blocks
from .checks import Array, Numbers, screened
from .linear import inverse_triangle
from .moments import rough_means

# The expanded square may lose this factor of its precision before the difference is taken directly.
TOLERATED_LOSS = 1e3


def squared_distances(X: Array, centres: Array, weights: Array | None = None) -> Array:
    """Σ w (x − c)² over the columns. The weights are one row, or a row for each centre."""
    (rows, width), count = X.shape, len(centres)
    scale = np.ones((1, width)) if weights is None else weights.reshape(-1, width)
    origin = rough_means(centres)
    C = centres - origin
    linear, constant = -2 * scale * C, (scale * C * C).sum(axis=1)[:, None]
    floor = constant / TOLERATED_LOSS if scale.min() >= 0 else np.full_like(constant, np.inf)
    result = np.empty((count, rows)) if count <= 64 else np.empty((rows, count)).T
    for block in row_blocks(rows, max(width, count // 2)):
        Z, part = X[block] - origin, result[:, block]
        np.matmul(linear, Z.T, out=part)
        part += scale @ np.square(Z, out=Z).T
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
    (rows, width), count = X.shape, len(centres)
    whiteners = inverse_triangle(factors)
    origin = rough_means(centres)
    offsets = whiteners @ (origin - centres)[:, :, None]
    together = (np.abs(whiteners) @ np.abs(origin - centres)[:, :, None]).max() <= TOLERATED_LOSS
    if together and factors.ndim == 2 and count > 4:
        return squared_distances((X - origin) @ whiteners.T, -offsets[:, :, 0])
    whiteners = np.broadcast_to(whiteners, (count, width, width))
    stacked = np.concatenate([whiteners, offsets], axis=2).reshape(count * width, width + 1)
    result = np.empty((count, rows))
    for block in row_blocks(rows, count * width // 2, 16):
        points = X[block]
        if together:
            # A column of ones carries the offsets, so one product whitens the block for every centre.
            Z = np.ones((len(points), width + 1))
            np.subtract(points, origin, out=Z[:, :width])
            white = (stacked @ Z.T).reshape(count, width, -1)
        else:
            white = whiteners @ (points - centres[:, None]).mT
        np.einsum("kjn,kjn->kn", white, white, out=result[:, block])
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
