"""The linear support vector machine, by an interior-point method that the generated KKT residuals certify."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from .generated.svm_kkt import svm_kkt_residuals, svm_soft_kkt_residuals
from .primitives.blocks import row_blocks
from .primitives.checks import Array, Sizes, require
from .primitives.moments import FEW_ENTRIES, rough_means

__all__ = ["svm_fit"]

MOST_STEPS = 200
MOST_BOLD_STEPS = 30
TOLERANCE = 1e-7

# A plane and its multipliers.
Fit = tuple[Array, float, Array]
# For each step, the duality gap as a share of the sum of α, and which multipliers fell faster than their slacks.
Steps = Iterator[tuple[float, Array]]


def svm_fit(X: ArrayLike, t: ArrayLike, C: float = np.inf) -> tuple[Array, float, Array]:
    """The plane `w, w_0` of the widest margin between the rows with t = 1 and those with t = −1, and the multipliers.

    A finite C is the price of each unit by which a sample falls short of the margin. The multipliers are exactly 0
    off the support vectors. With no such price, classes that no plane separates are a ValueError.
    """
    sizes = Sizes()
    X, t, C = sizes.array("X", X, "N", "D"), sizes.array("t", t, "N", among=(-1, 1)), sizes.bound("C", C)
    require(_least(t) < _most(t), "t must hold both -1 and 1, but a class is empty")
    # The multipliers do not depend on where the origin is, nor on the directions in which no samples differ.
    origin = rough_means(X)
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
    """The dual has rank D, so each Newton step solves a system in w and w_0 alone.

    Each multiplier is paired with a slack whose product with it must vanish: α with the room beyond the margin, and,
    for a finite C, C − α with the shortfall. Multipliers and slacks have a row for each kind of pair.
    """

    def __init__(self, columns: Array, t: Array, C: float) -> None:
        """`columns` has a column for each sample, which ends in a 1."""
        self.columns, self.X, self.t, self.C, self.hard = columns, columns[:-1].T, t, C, math.isinf(C)
        self.spread = np.maximum(columns.max(axis=1), -columns.min(axis=1))
        self.penalty, self.plane = np.eye(len(columns)), np.zeros(len(columns))
        self.penalty[-1, -1] = 0
        self.sides = np.array([t] if self.hard else [t, -t])
        self.ones = np.ones(len(self.sides))
        self.start = 1 / max(self.spread[:-1].max() ** 2, 1e-200) if self.hard else C / 2
        self.alpha = np.zeros(len(t))

    def solve(self) -> Fit:
        found = self._follow(islice(self._bold_steps(), MOST_BOLD_STEPS))
        found = found or self._follow(islice(self._careful_steps(), MOST_STEPS))
        if found:
            return found
        self._require_apart(1e-6)
        raise ValueError("X, C: the KKT conditions cannot be met in float64. Scale the columns of X, or lower C")

    def _follow(self, steps: Steps) -> Fit | None:
        tried = b""
        with suppress(np.linalg.LinAlgError):
            for gap, vanishing in steps:
                if gap < 1e-5 or (gap < 3e-3 and vanishing.tobytes() != tried):
                    tried = vanishing.tobytes()
                    if found := self._finished(vanishing[0], vanishing[-1], degenerate=gap < 1e-5):
                        return found
                self._require_apart(1e-10)
                if not gap > 1e-18:
                    break
        return None

    def _require_apart(self, tolerance: float) -> None:
        """α weights a point of each class's convex hull, and for a hard margin the two must not be the same."""
        if self.hard:
            meet = np.abs(self.columns.dot(self.alpha * self.t) / self.alpha.sum()) <= tolerance * self.spread
            require(np.count_nonzero(meet) < len(meet), "X, t: no plane separates the classes, so give a finite C")

    def _system(self, weights: Array) -> Array:
        if self.columns.size <= FEW_ENTRIES:
            return np.asarray(self.penalty + (self.columns * weights).dot(self.columns.T))
        # With roots of the weights, BLAS does half the work.
        system, roots = self.penalty, np.sqrt(weights)
        for block in row_blocks(len(weights), 8 * len(system), 128):
            part = self.columns[:, block] * roots[block]
            system = system + part.dot(part.T)
            del part  # Otherwise two blocks are held at once.
        return system

    def _bold_steps(self) -> Steps:
        """Full Newton steps, where an entry that would fall too far is held back alone, and the rest go on.

        They cost a third of Mehrotra's, and seldom need to be many more. But nothing makes them converge.
        """
        slacks = np.abs(self.sides)
        multipliers, gap = self.start * slacks, self.start * slacks.size
        self.alpha = multipliers[0]
        while True:
            vanishing = self._bold_step(multipliers, slacks, 0.1 * gap / slacks.size)
            gap = float(np.vdot(multipliers, slacks))
            yield gap / self.alpha.dot(self.columns[-1]), vanishing

    def _bold_step(self, multipliers: Array, slacks: Array, aim: float) -> Array:
        columns, t, sides, ones = self.columns, self.t, self.sides, self.ones
        ratios, moved = slacks / multipliers, aim / multipliers
        weights, wanted = np.reciprocal(ones.dot(ratios)), t + ones.dot(sides * moved)
        self.plane = np.linalg.solve(self._system(weights), columns.dot(weights * wanted + t * self.alpha))
        change = sides * (weights * (wanted - self.plane.dot(columns)))
        lost = np.multiply(ratios, change, out=ratios)
        moved -= lost
        vanishing = lost + slacks < moved
        np.maximum(moved, 0.4 * slacks, out=slacks)
        np.maximum(multipliers + change, 0.2 * multipliers, out=multipliers)
        if not self.hard:
            multipliers *= self.C / ones.dot(multipliers)
        return np.asarray(vanishing)

    def _careful_steps(self) -> Steps:
        """Mehrotra's predictor and corrector, from a fresh start."""
        multipliers, slacks = np.full(self.sides.shape, self.start), np.full(self.sides.shape, 2.0)
        self.plane, self.alpha = np.zeros(len(self.columns)), multipliers[0]
        while True:
            yield self._careful_step(multipliers, slacks)

    def _careful_step(self, multipliers: Array, slacks: Array) -> tuple[float, Array]:
        columns, t, sides = self.columns, self.t, self.sides
        weights = np.reciprocal(self.ones.dot(slacks / multipliers))
        system, errors = self._system(weights), t - self.plane.dot(columns)
        imbalance = columns.dot(t * self.alpha) - self.penalty.dot(self.plane)

        def newton(right: Array) -> tuple[Array, Array]:
            """The change in the plane, and the relative change in the multipliers."""
            move = np.linalg.solve(system, columns.dot(weights * right) + imbalance)
            return move, sides * (weights * (right - move.dot(columns))) / multipliers

        # The first step aims at a gap of 0. How far it can go says how small a gap to aim at in earnest.
        rise, products, gap = newton(errors)[1], slacks * multipliers, np.vdot(slacks, multipliers)
        length, aim = 1 / max(-_least(rise), 1 + _most(rise), 1.0), rise * (rise + 1.0)
        left = 1 - length - length**2 * np.vdot(products, aim) / gap
        aim += np.divide(left**3 * gap / products.size, products, out=products)
        move, rise = newton(errors + self.ones.dot(sides * aim * slacks))
        growth = aim - rise - 1.0
        length = 0.99 / max(-_least(rise), -_least(growth), 0.99)
        self.plane += length * move
        multipliers *= length * rise + 1.0
        slacks *= length * growth + 1.0
        return np.vdot(multipliers, slacks) / self.alpha.sum(), rise < growth

    def _finished(self, unused: Array, bounded: Array, degenerate: bool) -> Fit | None:
        """Solves exactly for a guess at where α is 0, and where else it is C, and mends a guess that is nearly right.

        More samples on the margin than the plane has parameters is `degenerate`, and needs a small gap to be believed.
        """
        for _ in range(1 if degenerate else 3):
            (free,) = (~(unused | bounded)).nonzero()
            if len(free) > len(self.plane) and not degenerate:
                break
            alpha = np.where(unused, 0.0, np.where(bounded, self.C, self.alpha))
            try:
                plane = self._on_margin(free, alpha, degenerate)
                shortfall, scale = 1.0 - self.t * plane.dot(self.columns), _most(alpha)
                # A sample on the wrong side of the margin pulls its α off the bound.
                pulled = alpha + 0.01 * scale * shortfall
                if _most(np.abs(self._clipped(pulled) - alpha)) <= TOLERANCE * scale:
                    return self._certified(plane, self._clipped(alpha), np.maximum(shortfall, 0.0))
            except ValueError:  # A wild guess makes the system singular, or the residuals overflow.
                break
            unused, bounded = pulled <= 0, pulled >= self.C
        return None

    def _clipped(self, alpha: Array) -> Array:
        return np.asarray(np.minimum(np.maximum(alpha, 0.0), self.C))

    def _on_margin(self, free: Array, alpha: Array, degenerate: bool) -> Array:
        """Makes the least change to α that puts these samples on the margin, and gives the plane."""
        size = len(self.plane)
        rows = (self.columns.take(free, axis=1) * self.t[free]).T
        errors, basis = 1.0 - rows.dot(self.plane), None
        if degenerate and len(free):
            basis, values, _ = np.linalg.svd(rows / self.spread.clip(1e-200), full_matrices=False)
            basis = basis[:, values > 1e-10 * values[0]]
            rows, errors = basis.T @ rows, errors @ basis
        # With no sample on the margin, w_0 is not pinned down, and stays.
        system = np.zeros((size + len(rows),) * 2)
        system[:size, :size] = self.penalty if len(free) else np.eye(size)
        system[size:, :size], system[:size, size:] = rows, -rows.T
        imbalance = self.columns.dot(alpha * self.t) - self.penalty.dot(self.plane)
        solution = np.linalg.solve(system, np.concatenate([imbalance, errors]))
        alpha[free] += solution[size:] if basis is None else basis @ solution[size:]
        return np.asarray(self.plane + solution[:size])

    def _certified(self, plane: Array, alpha: Array, xi: Array) -> Fit | None:
        found = plane[:-1], float(plane[-1]), alpha
        if self.hard:
            stationarity, balance, shortfall, _, slackness = svm_kkt_residuals(*found, self.X, self.t)
        else:
            stationarity, balance, _, _, slackness, unpaid = svm_soft_kkt_residuals(*found, self.X, self.t, xi, self.C)
            shortfall = unpaid / self.C
        met = _most(shortfall) <= TOLERANCE and _most(np.abs(slackness)) <= TOLERANCE * _most(alpha) > 0
        residuals = np.abs(np.concatenate([stationarity, [balance]]))
        return found if met and _least(1e-11 * np.add.reduce(alpha) * self.spread - residuals) >= 0 else None


def _least(values: Array) -> float:
    """Several times quicker than `min` on a small array."""
    return float(values.item(values.argmin()))


def _most(values: Array) -> float:
    return float(values.item(values.argmax()))
