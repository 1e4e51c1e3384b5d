"""Least squares: the normal equations where they are safe, refined where they are not quite, and otherwise QR."""

from collections.abc import Iterable

import numpy as np

from .blocks import blocks_of, row_blocks, self_product
from .checks import Array, Numbers, require, screened
from .linear import condition_and_inverse, inverse_of, solve_columns
from .moments import LEAST_ROWS, centred_moments, column_means, weighted_scatter

# Limits on the condition number of the scaled Gram matrix.
PLAIN_CONDITION = 1e3
REFINED_CONDITION = 1e10
# Up to this many entries, residuals in twice the precision cost about as much as the call itself.
POLISHED_ENTRIES = 20_000


def solve_least_squares(X: Array, y: Array, ridge: Numbers, problem: str) -> Array:
    """(XᵀX + ridge I)⁻¹ Xᵀy. Here and below, y may have several columns."""
    Y = y.reshape(len(y), -1)
    weights = _LeastSquares(X, Y, ridge, None, problem).solve(*_normal_equations(X, Y))[0]
    return weights.reshape(X.shape[1], *y.shape[1:])


def _normal_equations(X: Array, Y: Array) -> tuple[Array, Array]:
    gram, right = np.zeros((X.shape[1], X.shape[1])), np.zeros((X.shape[1], *Y.shape[1:]))
    for block in blocks_of(X, LEAST_ROWS):
        Z = X[block]
        gram += self_product(Z)
        right += Z.T @ Y[block]
    return gram, right


def condensed_rows(X: Array, y: Array) -> tuple[Array, Array]:
    """Rows with the same XᵀX and Xᵀy: as many as X has columns where that keeps ten digits, and otherwise its own."""
    if len(X) > max(LEAST_ROWS, 4 * X.shape[1]):
        gram, right = _normal_equations(X, y)
        scale = np.sqrt(gram.diagonal())
        if condition_and_inverse(gram / scale / scale[:, None])[0] < 1e6:
            factor = np.linalg.cholesky(gram)
            return factor.T, np.linalg.solve(factor / scale[:, None], right / scale)
    return X, y


def solve_weighted_least_squares(X: Array, y: Array, weights: Array, ridge: Numbers, problem: str) -> Array:
    """(XᵀWX + ridge I)⁻¹ XᵀWy, for a diagonal W."""
    Y = y.reshape(len(y), -1)
    if weights.min() >= 0:
        roots = np.sqrt(weights)[:, None]
        solution = solve_least_squares(roots * X, roots * Y, ridge, problem)
    else:
        gram = weighted_scatter(X, 0, weights) + ridge * np.eye(X.shape[1])
        solution = solve_columns(gram, X.T @ (weights[:, None] * Y), problem)
    return solution.reshape(X.shape[1], *y.shape[1:])


def solve_centred_least_squares(X: Array, y: Array, ridge: Numbers, problem: str) -> tuple[Array, Numbers]:
    """The same for X and y less their means, and the intercept that goes with it."""
    Y = y.reshape(len(y), -1)
    y_mean = column_means(y).reshape(-1)
    x_mean, gram, right = centred_moments(X, Y - y_mean)
    weights, intercept = _LeastSquares(X, Y, ridge, (x_mean, y_mean), problem).solve(gram, right)
    return weights.reshape(X.shape[1], *y.shape[1:]), intercept.reshape(y.shape[1:])[()]


class _LeastSquares:
    def __init__(self, X: Array, Y: Array, ridge: Numbers, means: tuple[Array, Array] | None, problem: str) -> None:
        self.X, self.Y, self.ridge, self.problem = X, Y, ridge, problem
        self.centred = means is not None
        self.x_mean: Array = means[0] if means else np.zeros(X.shape[1])
        self.y_mean: Array = means[1] if means else np.zeros(Y.shape[1])

    def solve(self, gram: Array, right: Array) -> tuple[Array, Array]:
        screened(right)
        gram.flat[:: len(gram) + 1] += self.ridge
        if self.ridge < 0:
            weights = solve_columns(gram, right, self.problem)
            return weights, self.y_mean - self.x_mean @ weights
        scale = np.sqrt(screened(gram).diagonal())[:, None]
        require(scale > 0, self.problem)
        condition, inverse = condition_and_inverse(gram / scale / scale.T)
        if condition < REFINED_CONDITION:
            factors = (inverse / scale / scale.T,)
            weights = factors[0] @ right
            return self._improved(weights, factors, 0 if condition < PLAIN_CONDITION else 1 + (condition > 1e6))
        weights, root = self._by_qr()
        return self._improved(weights, (root, root.T), 0, hard=True)

    def _improved(
        self, weights: Array, factors: tuple[Array, ...], steps: int, hard: bool = False
    ) -> tuple[Array, Array]:
        """Refines the weights. The product of `factors` is near the inverse of the Gram matrix."""
        intercept = self.y_mean - self.x_mean @ weights
        cancels = (np.abs(self.y_mean) > PLAIN_CONDITION * np.abs(intercept)).any()
        if self.X.size * self.Y.shape[1] <= POLISHED_ENTRIES and (steps or hard or cancels):
            for _ in range(1 + steps + 2 * hard):
                gradient, drift = self._exact_gradient(weights, intercept)
                change = _applied(factors, gradient)
                weights, intercept = weights + change, intercept + (drift - self.x_mean @ change)
            return weights, intercept
        for _ in range(steps):
            change = _applied(factors, self._gradient(weights))
            weights = weights + change
            if np.abs(change).max() < 1e-9 * np.abs(weights).max():
                break
        return weights, self.y_mean - self.x_mean @ weights

    def _gradient(self, weights: Array) -> Array:
        gradient: Array = -self.ridge * weights
        for block in blocks_of(self.X):
            Z = self.X[block] - self.x_mean if self.centred else self.X[block]
            gradient += Z.T @ (self.Y[block] - self.y_mean - Z @ weights)
        return gradient

    def _exact_gradient(self, weights: Array, intercept: Array) -> tuple[Array, Array]:
        """The same, and the mean residual, with sums and products carried in twice the precision."""
        high, low = _exact_product(self.X.T[:, :, None], -weights[:, None, :])
        ends = np.stack([self.Y, np.broadcast_to(-intercept, self.Y.shape)])
        residual, rest = _exact_sum(np.concatenate([high, ends]), low.sum(axis=0))
        high, low = _exact_product(self.X[:, :, None], residual[:, None, :])
        gradient = _exact_sum(high, low.sum(axis=0) + self.X.T @ rest)[0] - self.ridge * weights
        total = _exact_sum(residual, rest.sum(axis=0))[0] * self.centred
        return gradient - self.x_mean[:, None] * total, total / len(self.X)

    def _by_qr(self) -> tuple[Array, Array]:
        """The weights and R⁻¹. Where there are means, a column of ones goes first to take up their rounding."""
        (rows, width), first = self.X.shape, int(self.centred)
        last = first + width
        parts = (
            np.hstack([np.ones((len(self.X[b]), first)), self.X[b] - self.x_mean, self.Y[b] - self.y_mean])
            for b in row_blocks(rows, width, 4 * width)
        )
        triangle = _stacked_qr(np.sqrt(self.ridge) * np.eye(width, last + self.Y.shape[1], first), parts)
        R = _of_full_rank(triangle[first:last, first:last], np.sqrt(rows) * self.x_mean, self.problem)
        return np.linalg.solve(R, triangle[first:last, last:]), np.linalg.inv(R)


def gram_inverse_factors(X: Array, ridge: Numbers, problem: str) -> tuple[Array, Array]:
    """P and Q with PQᵀ = (XᵀX + ridge I)⁻¹. Where that is ill-conditioned, both are R⁻¹, which is far less so."""
    identity = np.eye(X.shape[1])
    gram = screened(X.T @ X) + ridge * identity
    scale = np.sqrt(np.abs(gram.diagonal()))
    if ridge < 0 or condition_and_inverse(gram / scale / scale[:, None])[0] < PLAIN_CONDITION:
        return inverse_of(gram, problem), identity
    root = np.linalg.inv(triangular_factor(X, ridge, problem))
    return root, root


def triangular_factor(X: Array, ridge: Numbers, problem: str) -> Array:
    """The upper triangle R with RᵀR = XᵀX + ridge I, found without forming that matrix."""
    parts = (screened(X[block]) for block in blocks_of(X, 4 * X.shape[1]))
    return _of_full_rank(_stacked_qr(np.sqrt(ridge) * np.eye(X.shape[1]), parts), 0, problem)


def _stacked_qr(triangle: Array, parts: Iterable[Array]) -> Array:
    for part in parts:
        triangle = np.asarray(np.linalg.qr(np.vstack([part, triangle]), mode="r"))
    return triangle


def _of_full_rank(R: Array, offsets: Numbers, problem: str) -> Array:
    """Columns are dependent if the rounding of their entries, offset and all, could have made them so."""
    lengths = np.hypot(np.linalg.norm(R, axis=0), offsets)
    require(lengths.all() and np.linalg.svd(R / lengths, compute_uv=False)[-1] > 1e-14, problem)
    return R


def _applied(factors: tuple[Array, ...], vectors: Array) -> Array:
    for factor in reversed(factors):
        vectors = factor @ vectors
    return vectors


def _halves(a: Array) -> tuple[Array, Array]:
    spread = a * (2.0**27 + 1)
    high = spread - (spread - a)
    return high, a - high


def _exact_product(a: Array, b: Array) -> tuple[Array, Array]:
    """The rounded product and its error, by Dekker's splitting."""
    (a_high, a_low), (b_high, b_low), product = _halves(a), _halves(b), a * b
    return product, (a_high * b_high - product) + a_high * b_low + a_low * b_high + a_low * b_low


def _exact_sum(terms: Array, small: Array) -> tuple[Array, Array]:
    """`small` plus the sum over the first axis, rounded, and its error. Terms on one coarse grid add up exactly."""
    grid = np.ldexp(1.0, np.frexp(np.abs(terms).max(axis=0) * (len(terms) + 2))[1])
    coarse = (terms + grid) - grid
    high, low = coarse.sum(axis=0), (terms - coarse).sum(axis=0) + small
    total = high + low
    return total, low - (total - high)
