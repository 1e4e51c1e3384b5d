"""The nearest centres to each point. Quick scores rule most centres out, and the differences decide among the rest."""

import math
from collections.abc import Iterator

import numpy as np

from .blocks import row_blocks, thin_product
from .checks import Array, Numbers, require, screened
from .moments import rough_means, some_rows
from .order import order_statistic
from .pairwise import DIRECT_ENTRIES, TOLERATED_LOSS, squared_distances

# A shortlist pays where there are this many centres for each that is wanted.
SHORTLIST_RATIO = 128


def nearest_centres(X: Array, centres: Array) -> Array:
    """The first of the centres nearest to each point."""
    if X.size * len(centres) <= DIRECT_ENTRIES:
        return np.asarray(screened(squared_distances(X, centres)).argmin(axis=1))
    if len(centres) < 256:  # Their places are counted in one byte.
        return _nearest_of_few(X, centres)
    nearest = []
    for which, distances in _shortlists(X, centres, 1):
        least = screened(distances.min(axis=1, keepdims=True))
        nearest.append(np.where(distances == least, which, len(centres)).min(axis=1))
    return np.concatenate(nearest)


def ranked_distances(X: Array, centres: Array, k: Numbers, problem: str) -> Array:
    """The squared distance from each point to its k-th nearest centre."""
    if X.size * len(centres) <= DIRECT_ENTRIES:
        return np.asarray(order_statistic(squared_distances(X, centres), k, problem))
    require(k <= len(centres), problem)
    k = max(math.ceil(k), 1)
    if k * SHORTLIST_RATIO > len(centres):
        return _ranked_among_all(X, centres, k)
    ranked = [np.partition(distances, k - 1)[:, k - 1] for _, distances in _shortlists(X, centres, k)]
    return np.asarray(screened(np.concatenate(ranked)))


def _ranked_among_all(X: Array, centres: Array, k: int) -> Array:
    """The point's own square does not change the ranks, so it is added last."""
    origin = rough_means(centres)
    right = np.empty((X.shape[1] + 1, len(centres)))
    C = np.subtract(centres.T, origin[:, None], out=right[:-1])
    right[-1] = screened(np.einsum("ij,ij->j", C, C))
    C *= -2
    ranked, lengths = np.empty((2, len(X)))
    for block in row_blocks(len(X), max(len(centres), len(right)), 24):
        left = np.ones((len(ranked[block]), len(right)))
        Z = np.subtract(X[block], origin, out=left[:, :-1])
        scores = left @ right
        scores.partition(k - 1)
        lengths[block], ranked[block] = np.vecdot(Z, Z), scores[:, k - 1]
        del scores
    ranked = ranked + screened(lengths)
    doubtful = np.flatnonzero(~(ranked >= lengths / TOLERATED_LOSS))
    for block in row_blocks(len(doubtful), len(centres)):
        distances = screened(squared_distances(X[doubtful[block]], centres))
        ranked[doubtful[block]] = np.partition(distances, k - 1)[:, k - 1]
    return np.asarray(ranked)


def _nearest_of_few(X: Array, centres: Array) -> Array:
    """Linear scores decide, unless two are within their rounding."""
    (rows, width), count = X.shape, len(centres)
    origin = rough_means(centres)
    C = centres - origin
    lengths = np.einsum("ij,ij->i", C, C)
    constant, reach = lengths / 2 + C @ origin, (np.abs(C) @ np.abs(origin)).max() + lengths.max()
    nearest = np.empty(rows, np.intp)
    for block in row_blocks(rows, count):
        scores = thin_product(C, X[block].T)
        scores -= constant[:, None]
        screened(scores[0])
        best = screened(scores.max(axis=0))
        close = (scores >= best - 1e-15 * (width + 8) * (reach + np.abs(best))).view(np.uint8)
        nearest[block] = np.add.reduce(close * np.arange(count, dtype=np.uint8)[:, None], 0, np.uint8)
        doubtful = block.start + np.flatnonzero(np.add.reduce(close, 0, np.uint8) > 1)
        for part in row_blocks(len(doubtful), centres.size):
            Z = X[doubtful[part], None] - centres
            nearest[doubtful[part]] = np.einsum("ijk,ijk->ij", Z, Z).argmin(axis=1)
    return nearest


def _shortlists(X: Array, centres: Array, k: int) -> Iterator[tuple[Array, Array]]:
    """For each block, a row for each point: centres that include its k nearest, and their squared distances.

    Short rows are filled with infinity. Scores are in single precision, until that leaves the lists too long.
    """
    sieve = _Sieve(X, centres, k, np.float32 if X.shape[1] < 100_000 else np.float64)
    for block in row_blocks(len(X), len(centres) // 4 + X.shape[1], 64):
        rows = X[block]
        points, which = sieve.pairs(rows)
        if sieve.dtype is np.float32 and len(points) > len(rows) * (2 * k + 4 * len(centres) // SHORTLIST_RATIO):
            sieve = _Sieve(X, centres, k, np.float64)
            points, which = sieve.pairs(rows)
        counts = np.bincount(points)
        filled = np.flatnonzero(np.arange(counts.max()) < counts[:, None])
        listed, distances = np.zeros((len(rows), counts.max()), np.intp), np.full((len(rows), counts.max()), np.inf)
        listed.ravel()[filled] = which
        for part in row_blocks(len(points), 2 * X.shape[1]):
            Z = rows.take(points[part], axis=0)
            Z -= centres.take(which[part], axis=0)
            distances.ravel()[filled[part]] = np.einsum("ij,ij->i", Z, Z)
        yield listed, distances


class _Sieve:
    """Finds each pair of a point and a centre that may be among the point's k nearest, whatever the rounding.

    About the origin, a point z gives a centre c the score (1 − γ)‖c‖² − 2 zᵀc. Rounding moves that by less than
    γ(‖z‖² + ‖c‖²), so the score plus (1 − γ)‖z‖² is below the squared distance d², by less than 2γ(3‖z‖² + 2d²).
    The centres are dealt into groups, and the k-th least of the groups' least scores bounds the k-th distance.
    """

    def __init__(self, X: Array, centres: Array, k: int, dtype: type[np.floating]) -> None:
        (count, width), self.k, self.dtype = centres.shape, k, dtype
        self.gamma = float(np.finfo(dtype).eps) * (width + 8)
        sample = np.sort(centres[some_rows(count)], axis=0)
        self.origin = sample[len(sample) // 2]
        # In this unit no score overflows, and `pairs` allows for those that underflow.
        largest = screened(np.abs([X.max(), X.min(), centres.max(), centres.min()])).max()
        self.scale = np.ldexp(1.0, min(20 - int(np.frexp(largest)[1]), 1000))
        self.groups = min(max(math.isqrt(count * k), 4 * k), count)
        self.centres = np.zeros((math.ceil(count / self.groups) * self.groups, width + 1), dtype)
        self.centres[count:, -1] = 1e37
        for block in row_blocks(count, 4 * width):
            C = (centres[block] - self.origin) * self.scale
            own = self.centres[:count][block]
            own[:, :-1], own[:, -1] = -2 * C, (1 - self.gamma) * np.einsum("ij,ij->i", C, C)

    def pairs(self, X: Array) -> tuple[Array, Array]:
        """The points, in order, and the centres."""
        Z, points = (X - self.origin) * self.scale, np.ones((len(X), X.shape[1] + 1), self.dtype)
        points[:, :-1] = Z
        scores = (self.centres @ points.T).reshape(-1, self.groups * len(X))
        least, lengths = scores.min(axis=0).reshape(self.groups, len(X)), np.einsum("ij,ij->i", Z, Z)
        kth = least.min(axis=0) if self.k == 1 else np.partition(least, self.k - 1, axis=0)[self.k - 1]
        reach = (kth + (1 + 5 * self.gamma) * lengths) / (1 - 4 * self.gamma)
        bound = reach - (1 - self.gamma) * lengths + np.finfo(self.dtype).tiny * 2.0**40
        rows, groups = np.divmod(np.flatnonzero((least <= bound).T), self.groups)
        inside = scores.take(groups * len(X) + rows, axis=1) <= bound[rows]
        places, layers = np.divmod(np.flatnonzero(inside.T), len(scores))
        return rows[places], layers * self.groups + groups[places]
