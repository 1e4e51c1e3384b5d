"""Distances between every point and every centre, by matrix products, with guards where those lose digits.

Each result has a row for each point and a column for each centre. It is stored column by column when the centres are
the fewer, since NumPy is slow along short rows.
"""

from typing import Literal

import numpy as np

from .blocks import row_blocks, shifted_blocks, thin_product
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
    if weights is None and count > rows:
        return squared_distances(centres, X).T
    origin = rough_means(centres)
    C = centres - origin
    linear, constant = -2 * scale * C, (scale * C * C).sum(axis=1)[:, None]
    floor = constant / TOLERATED_LOSS if scale.min() >= 0 else np.full_like(constant, np.inf)
    result = np.empty((count, rows))
    for block, Z in shifted_blocks(X, origin):
        part = result[:, block]
        thin_product(linear, Z.T, part)
        part += np.einsum("ij,ij->i", Z, Z) if weights is None else thin_product(scale, np.square(Z).T)
        part += constant
        doubtful = part < floor
        if doubtful.any():
            _recompute(part, doubtful, X[block], centres, scale)
    return result.T


def _recompute(distances: Array, doubtful: Array, X: Array, centres: Array, scale: Array) -> None:
    which, points = np.divmod(np.flatnonzero(doubtful), len(X))
    for block in row_blocks(len(points), X.shape[1]):
        k, n = which[block], points[block]
        Z = X[n] - centres[k]
        distances[k, n] = np.einsum("ij,ij->i", Z * (scale[k] if len(scale) > 1 else scale), Z)


def whitened_distances(X: Array, centres: Array, factors: Array) -> Array:
    """‖L⁻¹(x − c)‖², which is (x − c)ᵀΣ⁻¹(x − c) for LLᵀ = Σ. There is one L, or one for each centre."""
    whiteners = inverse_triangle(factors)

    def directly(points: Array) -> Array:
        white = whiteners @ _differences(points, centres)
        return np.asarray(np.einsum("kjn,kjn->kn", white, white))

    if X.size * len(centres) <= DIRECT_ENTRIES:
        return directly(X).T
    origin = rough_means(centres)
    shifts = (origin - centres)[:, :, None]
    if not (np.abs(whiteners) @ np.abs(shifts)).max() <= TOLERATED_LOSS:
        return np.hstack([directly(X[block]) for block in row_blocks(len(X), centres.size)]).T
    if factors.ndim == 2 and len(centres) > 4:
        return squared_distances((X - origin) @ whiteners.T, -(whiteners @ shifts)[:, :, 0])
    return _whitened_together(X, origin, whiteners, whiteners @ shifts)


def _whitened_together(X: Array, origin: Array, whiteners: Array, offsets: Array) -> Array:
    """A column of ones carries the offsets, so that one product whitens a block for every centre.

    The whiteners are triangular, so they are taken in bands, each with only the columns that it needs.
    """
    count, width = offsets.shape[:2]
    stacked = np.concatenate([offsets, np.broadcast_to(whiteners, (count, width, width))], axis=2)
    step = max((width + 3) // 4, 8)
    bands = [np.concatenate(stacked[:, first : first + step, : first + step + 1]) for first in range(0, width, step)]
    result = np.zeros((count, len(X)))
    blocks = list(row_blocks(len(X), max(len(bands[0]), width), 16))
    rows = len(X[blocks[0]])
    # NumPy is slow along short rows, so narrow data is stored column by column.
    order: Literal["C", "F"] = "F" if width < 24 else "C"
    shifted, scratch = np.ones((rows, width + 1), order=order), np.empty(len(bands[0]) * rows)
    for block in blocks:
        Z = shifted[: len(X[block])]
        np.subtract(X[block], origin, out=Z[:, 1:], order=order)
        for band in bands:
            white = scratch[: len(band) * len(Z)].reshape(count, -1, len(Z))
            thin_product(band, Z[:, : band.shape[1]].T, white.reshape(-1, len(Z)))
            result[:, block] += np.einsum("kjn,kjn->kn", white, white)
    return result.T


def gaussian_sums(X: Array, centres: Array, rate: Numbers, shift: Numbers, weights: Numbers) -> Array:
    """Σ w exp(rate ‖x − c‖² + shift) over the centres, for each point."""
    weights = np.broadcast_to(weights, len(centres)).astype(np.float64)
    origin = rough_means(centres)
    # One product gives the exponents: a point is (−2 rate x, 1, rate ‖x‖²), and a centre (c, rate ‖c‖² + shift, 1).
    right = np.ones((X.shape[1] + 2, len(centres)))
    C = np.subtract(centres.T, origin[:, None], out=right[:-2])
    lengths = screened(rate * np.einsum("ij,ij->j", C, C))
    right[-2] = lengths + shift
    # The error of an expanded exponent is in proportion to the largest of its three parts.
    expanded = np.abs(lengths).max() <= 4 * TOLERATED_LOSS
    sums = np.empty(len(X))
    for block in row_blocks(len(X), 2 * len(centres), 24):
        Z = screened(X[block] - origin)
        if expanded:
            left = np.column_stack([-2 * rate * Z, np.ones(len(Z)), rate * np.einsum("ij,ij->i", Z, Z)])
            exponents = thin_product(left, right)
        else:
            exponents = rate * squared_distances(X[block], centres) + shift
        sums[block] = np.exp(exponents, out=exponents) @ weights
        del exponents
    return sums
