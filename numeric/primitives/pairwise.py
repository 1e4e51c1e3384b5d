"""Distances between every point and every centre, by matrix products, with guards where those lose digits.

Each result has a row for each point and a column for each centre. It is stored column by column when the centres are
the fewer, since NumPy is slow along short rows.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np

from .blocks import row_blocks, shifted_blocks, thin_product
from .checks import Array, Numbers, require, screened
from .linear import inverse_triangle
from .moments import rough_means
from .order import order_statistic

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


def nearest_centres(X: Array, centres: Array) -> Array:
    """The first of the centres nearest to each point. Linear scores decide, unless two are within their rounding."""
    (rows, width), count = X.shape, len(centres)
    if X.size * count <= DIRECT_ENTRIES:
        return np.asarray(screened(squared_distances(X, centres)).argmin(axis=1))
    origin = rough_means(centres)
    C = centres - origin
    lengths = np.einsum("ij,ij->i", C, C)
    constant, reach = lengths / 2 + C @ origin, (np.abs(C) @ np.abs(origin)).max() + lengths.max()
    nearest, choose = np.empty(rows, np.intp), _best_of_few if count <= 32 else _best_of_many

    def slack(best: Array) -> Array:
        return np.asarray(1e-15 * (width + 8) * (reach + np.abs(best)))

    for block in row_blocks(rows, count, min(max(width, 16), 64)):
        nearest[block], unsure = choose(X[block], C, constant, slack)
        doubtful = block.start + np.flatnonzero(unsure)
        for part in row_blocks(len(doubtful), centres.size):
            Z = X[doubtful[part], None] - centres
            nearest[doubtful[part]] = np.einsum("ijk,ijk->ij", Z, Z).argmin(axis=1)
    return nearest


def _best_of_few(X: Array, C: Array, constant: Array, slack: Callable[[Array], Array]) -> tuple[Array, Array]:
    """For each point, the centre with the best score, and whether another is within the slack of it."""
    scores = thin_product(C, X.T)
    scores -= constant[:, None]
    screened(scores[0])
    best = screened(scores.max(axis=0))
    close = (scores >= best - slack(best)).view(np.uint8)
    position = np.add.reduce(close * np.arange(len(C), dtype=np.uint8)[:, None], 0, np.uint8)
    return position, np.add.reduce(close, 0, np.uint8) > 1


def _best_of_many(X: Array, C: Array, constant: Array, slack: Callable[[Array], Array]) -> tuple[Array, Array]:
    scores = X @ C.T
    scores -= constant
    places = np.arange(len(X)), scores.argmax(axis=1)
    screened(scores[:, 0])
    best = screened(scores[places])
    scores[places] = -np.inf
    return places[1], scores.max(axis=1) >= best - slack(best)


def ranked_distances(X: Array, centres: Array, k: Numbers, problem: str) -> Array:
    """The squared distance from each point to its k-th nearest centre. The point's own square does not change ranks."""
    if X.size * len(centres) <= DIRECT_ENTRIES:
        return np.asarray(order_statistic(squared_distances(X, centres), k, problem))
    require(k <= len(centres), problem)
    origin, place = rough_means(centres), max(int(np.ceil(k)), 1) - 1
    right = np.empty((X.shape[1] + 1, len(centres)))
    C = np.subtract(centres.T, origin[:, None], out=right[:-1])
    right[-1] = screened(np.einsum("ij,ij->j", C, C))
    C *= -2
    ranked, lengths = np.empty((2, len(X)))
    for block in row_blocks(len(X), max(len(centres), len(right)), 24):
        left = np.ones((len(ranked[block]), len(right)))
        Z = np.subtract(X[block], origin, out=left[:, :-1])
        scores = left @ right
        scores.partition(place)
        lengths[block], ranked[block] = np.vecdot(Z, Z), scores[:, place]
        del scores
    ranked = ranked + screened(lengths)
    doubtful = np.flatnonzero(~(ranked >= lengths / TOLERATED_LOSS))
    for block in row_blocks(len(doubtful), len(centres)):
        ranked[doubtful[block]] = order_statistic(squared_distances(X[doubtful[block]], centres), k, problem)
    return np.asarray(ranked)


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
