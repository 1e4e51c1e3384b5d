"""The linear support vector machine, by an interior-point method that the generated KKT residuals certify."""

import numpy as np
from numpy.typing import ArrayLike

from .generated.svm_kkt import svm_kkt_residuals, svm_soft_kkt_residuals
from .primitives.checks import Array, Sizes, require
from .primitives.moments import column_means, weighted_scatter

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
    centred = X - origin
    basis = np.linalg.qr(centred.T)[0] if X.shape[1] > len(X) else None
    with np.errstate(all="ignore"):
        w, offset, alpha = _InteriorPoint(centred if basis is None else centred @ basis, t, C).solve()
    w = w if basis is None else basis @ w
    return w, float(offset - w @ origin), alpha


class _InteriorPoint:
    """Mehrotra's method. The dual has rank D, so each step solves a system in w and w_0 alone.

    Each multiplier is paired with a slack whose product with it must vanish: α with the room beyond the margin, and,
    for a finite C, C − α with the shortfall. `pairs` holds the multipliers and then the slacks, a row for each kind.
    """

    def __init__(self, X: Array, t: Array, C: float) -> None:
        self.X, self.t, self.C = X, t, C
        self.rows = np.empty((len(X), X.shape[1] + 1), order="F")
        self.rows[:, :-1], self.rows[:, -1] = X * t[:, None], t
        self.penalty = np.diag(np.append(np.ones(X.shape[1]), 0.0))
        self.spread = np.abs(self.rows).max(axis=0)
        self.signs = np.array([1.0] if np.isinf(C) else [1.0, -1.0])
        self.plane = np.zeros(X.shape[1] + 1)
        self.pairs = np.full((2, len(self.signs), len(X)), 2.0)
        self.pairs[0, 0] = min(C / 2, 1 / max(self.spread[:-1].max() ** 2, 1e-200)) if np.isinf(C) else C / 2
        self.pairs[0, 1:] = C / 2

    def solve(self) -> tuple[Array, float, Array]:
        for _ in range(MOST_STEPS):
            try:
                gap = self._step()
                if gap < 1e-3 and (found := self._on_active_set()):
                    return found
            except np.linalg.LinAlgError:
                break
            alpha = self.pairs[0, 0]
            # Then α weights a point of each class's convex hull, and the two points are the same.
            touching = np.isinf(self.C) and (np.abs(alpha @ self.rows) <= 1e-10 * alpha.sum() * self.spread).all()
            require(not touching, "X, t: no plane separates the classes, so give a finite C")
            if not gap > 1e-18:
                break
        raise ValueError("X, C: the KKT conditions cannot be met in float64. Scale the columns of X, or lower C")

    def _step(self) -> float:
        """Returns the duality gap that is left, as a share of the sum of the multipliers."""
        rows, pairs, signs = self.rows, self.pairs, self.signs
        multipliers, slacks = pairs
        ratios = slacks / multipliers
        weights = 1 / ratios.sum(axis=0)
        system = weighted_scatter(rows, 0, weights) + self.penalty
        shortfall = 1 - rows @ self.plane
        imbalance = multipliers[0] @ rows - self.penalty @ self.plane
        change = np.empty_like(pairs)

        def direction(aim: Array) -> tuple[Array, float]:
            """The Newton step towards slacks of `aim`, and the longest part of it that keeps all positive."""
            right = shortfall + signs @ aim
            move = np.linalg.solve(system, (weights * right) @ rows + imbalance)
            np.multiply(signs[:, None], weights * (right - rows @ move), out=change[0])
            change[1] = aim - slacks - ratios * change[0]
            return move, -1 / min((change / pairs).min(), -0.5)

        gap = np.vdot(multipliers, slacks)
        length = min(direction(np.zeros_like(slacks))[1], 1.0)
        centring = (np.vdot(*(pairs + length * change)) / gap) ** 3
        move, length = direction((centring * gap / slacks.size - change[0] * change[1]) / multipliers)
        length = min(0.99 * length, 1.0)
        self.plane += length * move
        pairs += length * change
        return float(np.vdot(multipliers, slacks) / multipliers[0].sum())

    def _on_active_set(self) -> tuple[Array, float, Array] | None:
        """Guesses which samples are on the margin, and solves for them exactly. None if the guess is wrong."""
        multipliers, slacks = self.pairs
        tight = multipliers < slacks * (multipliers[0].max() * 0.1)
        alpha = np.where(tight[0], 0.0, np.where(tight[1:].any(axis=0), self.C, multipliers[0]))
        free = np.flatnonzero(~tight.any(axis=0))
        plane, rows = self.plane, self.rows[free]
        if len(free):
            # The least change to the plane that puts those samples on the margin, and to α that gives the plane.
            left, values, right = np.linalg.svd(rows / self.spread.clip(1e-200), full_matrices=False)
            left = left[:, values > 1e-10 * values[0]]
            right, count = left.T @ rows, left.shape[1]
            system = np.block([[self.penalty, -right.T], [right, np.zeros((count, count))]])
            wanted = np.append(alpha @ self.rows - self.penalty @ plane, (1 - rows @ plane) @ left)
            solution = np.linalg.solve(system, wanted)
            plane = plane + solution[:-count]
            alpha[free] += left @ solution[-count:]
        found = plane[:-1], float(plane[-1]), alpha.clip(0, self.C)
        return found if alpha.min() >= -TOLERANCE * alpha.max() and self._is_optimal(*found) else None

    def _is_optimal(self, w: Array, w_0: float, alpha: Array) -> bool:
        stationarity, balance, shortfall, _, slackness = svm_kkt_residuals(w, w_0, alpha, self.X, self.t)
        residuals = [shortfall * alpha.max(), slackness]
        if np.isfinite(self.C):
            residuals = list(svm_soft_kkt_residuals(w, w_0, alpha, self.X, self.t, shortfall, self.C)[-2:])
            residuals[1] = residuals[1] * (alpha.max() / self.C)
        scale = 1e-11 * alpha.sum() * self.spread
        stationary = (np.abs(np.append(stationarity, balance)) <= scale).all()
        return bool(stationary and np.abs(residuals).max() <= TOLERANCE * alpha.max())
