"""The linear support vector machine, by an interior-point method that the generated KKT residuals certify."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .generated.svm_kkt import svm_kkt_residuals, svm_soft_kkt_residuals
from .primitives.blocks import row_blocks
from .primitives.checks import Array, Sizes, require
from .primitives.moments import column_means

__all__ = ["svm_fit"]

MOST_STEPS = 200
TOLERANCE = 1e-7


def svm_fit(X: ArrayLike, t: ArrayLike, C: float = np.inf) -> tuple[Array, float, Array]:
    """The plane `w, w_0` of the widest margin between the rows with t = 1 and those with t = −1, and the multipliers.

    A finite C is the price of each unit by which a sample falls short of the margin. The multipliers are exactly 0
    off the support vectors. With no such price, classes that no plane separates are a ValueError.
    """
    sizes = Sizes()
    X, t, C = sizes.array("X", X, "N", "D"), sizes.array("t", t, "N"), sizes.bound("C", C)
    require(np.abs(t) == 1, "t must hold only -1 and 1")
    require(abs(t.sum()) < len(t), "t must hold both -1 and 1, but a class is empty")
    # The multipliers do not depend on where the origin is, nor on the directions in which no samples differ.
    origin = column_means(X)
    basis = np.linalg.qr((X - origin).T)[0] if X.shape[1] > len(X) else None
    columns = np.ones((min(X.shape) + 1, len(X)))
    if basis is None:
        np.subtract(X.T, origin[:, None], out=columns[:-1])
    else:
        columns[:-1] = ((X - origin) @ basis).T
    with np.errstate(all="ignore"):
        w, offset, alpha = _InteriorPoint(columns, t, C).solve()
    w = w if basis is None else basis @ w
    return w, float(offset - w @ origin), alpha


class _InteriorPoint:
    """Mehrotra's method. The dual has rank D, so each step solves a system in w and w_0 alone.

    Each multiplier is paired with a slack whose product with it must vanish: α with the room beyond the margin, and,
    for a finite C, C − α with the shortfall. `multipliers` and `slacks` have a row for each kind of pair.
    """

    def __init__(self, columns: Array, t: Array, C: float) -> None:
        """`columns` has a column for each sample, which ends in a 1."""
        self.columns, self.X, self.t, self.C, self.hard = columns, columns[:-1].T, t, C, math.isinf(C)
        self.spread = np.maximum(columns.max(axis=1), -columns.min(axis=1))
        self.penalty, self.plane = np.eye(len(columns)), np.zeros(len(columns))
        self.penalty[-1, -1] = 0
        self.blocks = list(row_blocks(len(t), max(8 * len(columns), len(columns) ** 2 // 4), 128))
        self.signs = np.array([1.0] if self.hard else [1.0, -1.0])
        start = 1 / max(self.spread[:-1].max() ** 2, 1e-200) if self.hard else C / 2
        self.multipliers = np.full((len(self.signs), len(t)), start)
        self.slacks = np.full(self.multipliers.shape, 2.0)

    def solve(self) -> tuple[Array, float, Array]:
        for _ in range(MOST_STEPS):
            try:
                gap, vanishing = self._step()
            except np.linalg.LinAlgError:
                break
            if gap < 3e-3 and (found := self._on_active_set(vanishing, degenerate=gap < 1e-5)):
                return found
            self._require_apart(1e-10)
            if not gap > 1e-18:
                break
        self._require_apart(1e-6)
        raise ValueError("X, C: the KKT conditions cannot be met in float64. Scale the columns of X, or lower C")

    def _require_apart(self, tolerance: float) -> None:
        """α weights a point of each class's convex hull, and for a hard margin the two must not be the same."""
        if self.hard:
            alpha = self.multipliers[0]
            apart = np.abs(self.columns.dot(alpha * self.t)) > tolerance * alpha.sum() * self.spread
            require(np.count_nonzero(apart), "X, t: no plane separates the classes, so give a finite C")

    def _step(self) -> tuple[float, Array]:
        """Returns the duality gap, as a share of the sum of α, and which multipliers fell faster than their slacks."""
        columns, t, multipliers, slacks, signs = self.columns, self.t, self.multipliers, self.slacks, self.signs
        weights, system = np.reciprocal(np.abs(signs).dot(slacks / multipliers)), self.penalty
        for block in self.blocks:
            system = system + (columns[:, block] * weights[block]).dot(columns[:, block].T)
        errors = t - self.plane.dot(columns)
        imbalance = columns.dot(t * multipliers[0]) - self.penalty.dot(self.plane)

        def newton(right: Array) -> tuple[Array, Array]:
            """The change in the plane, and the relative change in the multipliers."""
            move = np.linalg.solve(system, columns.dot(weights * right) + imbalance)
            return move, signs[:, None] * (t * weights * (right - move.dot(columns))) / multipliers

        # The first step aims at a gap of 0. How far it can go says how small a gap to aim at in earnest.
        rise, products, gap = newton(errors)[1], slacks * multipliers, np.vdot(slacks, multipliers)
        length, aim = 1 / max(-_least(rise), 1 + rise.item(rise.argmax()), 1.0), rise * (rise + 1.0)
        left = 1 - length - length**2 * np.vdot(products, aim) / gap
        aim += np.divide(left**3 * gap / products.size, products, out=products)
        move, rise = newton(errors + t * signs.dot(aim * slacks))
        growth = aim - rise - 1.0
        length = 0.99 / max(-_least(rise), -_least(growth), 0.99)
        self.plane += length * move
        multipliers *= length * rise + 1.0
        slacks *= length * growth + 1.0
        return np.vdot(multipliers, slacks) / multipliers[0].sum(), rise < growth

    def _on_active_set(self, vanishing: Array, degenerate: bool) -> tuple[Array, float, Array] | None:
        """Guesses which samples are on the margin, and solves for them exactly. None if the guess is wrong.

        More of them than the plane has parameters is `degenerate`, and is not believed until the gap is small.
        """
        free, size = np.flatnonzero(~(vanishing[0] | vanishing[-1])), len(self.plane)
        if len(free) > size and not degenerate:
            return None
        alpha = np.where(vanishing[0], 0.0, np.where(vanishing[-1], self.C, self.multipliers[0]))
        plane, rows, basis = self.plane, (self.columns[:, free] * self.t[free]).T, np.eye(min(len(free), size))
        if degenerate and len(free):
            basis, values, _ = np.linalg.svd(rows / self.spread.clip(1e-200), full_matrices=False)
            basis = basis[:, values > 1e-10 * values[0]]
        # The least change to α that puts those samples on the margin. With none, w_0 is not pinned down, and stays.
        system = np.zeros((size + len(basis.T),) * 2)
        system[:size, :size], system[size:, :size] = self.penalty if len(free) else np.eye(size), basis.T @ rows
        system[:size, size:] = -system[size:, :size].T
        wanted = np.concatenate([self.columns @ (alpha * self.t) - self.penalty @ plane, (1 - rows @ plane) @ basis])
        try:
            solution = np.linalg.solve(system, wanted)
        except np.linalg.LinAlgError:
            return None
        plane = plane + solution[:size]
        alpha[free] += basis @ solution[size:]
        if not (_least(alpha) >= -TOLERANCE * alpha.max() and alpha.max() <= (1 + TOLERANCE) * self.C):
            return None
        found = plane[:-1], float(plane[-1]), alpha.clip(0, self.C)
        return found if self._is_optimal(*found) else None

    def _is_optimal(self, w: Array, w_0: float, alpha: Array) -> bool:
        stationarity, balance, shortfall, _, slackness = svm_kkt_residuals(w, w_0, alpha, self.X, self.t)
        if not self.hard:
            slackness, unpaid = svm_soft_kkt_residuals(w, w_0, alpha, self.X, self.t, shortfall, self.C)[-2:]
            shortfall = unpaid / self.C
        stationary = np.abs([*stationarity, balance]) <= 1e-11 * alpha.sum() * self.spread
        return bool(stationary.all() and max(shortfall.max(), np.abs(slackness).max() / alpha.max()) <= TOLERANCE)


def _least(values: Array) -> float:
    """Several times quicker than `min` on a small array."""
    return float(values.item(values.argmin()))
