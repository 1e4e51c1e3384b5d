"""Logistic regression, by Newton's method on the generated loss, gradient and Hessian."""

from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from .generated.logistic_gradient import cross_entropy, logistic_gradient, logistic_hessian
from .primitives.blocks import row_blocks
from .primitives.checks import Array, Sizes, checked, require
from .primitives.linear import condition_and_inverse
from .primitives.regression import triangular_factor

__all__ = ["logistic_fit"]

MOST_STEPS = 200
TOLERANCE = 1e-11
# Tall data is first fitted on a sample of its rows, with at least this many for each column.
SAMPLE_ROWS = 150
SEPARABLE = "X, y: a plane separates the classes, so no theta is the most likely. Give a finite sigma_0"


def logistic_fit(X: ArrayLike, y: ArrayLike, sigma_0: float = np.inf) -> Array:
    """The most probable theta for labels y of 0 and 1, under the prior N(0, sigma_0² I). No intercept is added.

    With no prior, separable classes and dependent columns leave no single answer, and are a ValueError.
    """
    return _fit(X, y, Sizes().bound("sigma_0", sigma_0) ** -2)


@checked
def _fit(X: ArrayLike, y: ArrayLike, precision: float) -> Array:
    sizes = Sizes()
    X, y = sizes.array("X", X, "N", "D", scan=False), sizes.array("y", y, "N", among=(0, 1))
    prior = precision * np.eye(X.shape[1])
    if (stride := min(len(X) // (SAMPLE_ROWS * X.shape[1]), 24)) >= 4:
        with suppress(ValueError):
            theta, inverse = _newton(np.ascontiguousarray(X[::stride]), y[::stride].copy(), prior / stride, 0.1)
            return _quasi_newton(X, y, prior, theta, inverse / stride)
    with suppress(_IllConditioned):
        return _newton(X, y, prior, TOLERANCE)[0]
    # Nearly dependent columns, such as an offset makes, are exchanged for orthogonal ones.
    change = np.linalg.inv(triangular_factor(X, precision, "X has dependent columns. Give a finite sigma_0"))
    return np.asarray(change @ _newton(X @ change, y, change.T @ prior @ change, TOLERANCE)[0])


class _IllConditioned(ValueError):
    pass


def _newton(X: Array, y: Array, prior: Array, tolerance: float) -> tuple[Array, Array]:
    """Stops when no logit is off by more than about the tolerance. Also returns the last inverse of the Hessian."""

    def loss(theta: Array) -> float:
        return float(cross_entropy(X, y, theta) + theta @ prior @ theta / 2)

    # `staleness` bounds how far any logit has moved since the Hessian was last formed.
    theta, flat_prior, staleness = np.zeros(X.shape[1]), not prior.any(), 0.0
    first = logistic_hessian(X, theta) + prior
    scale = np.sqrt(np.outer(first.diagonal(), first.diagonal()))
    condition, inverse = condition_and_inverse(first / scale)
    if condition > 1e9:
        raise _IllConditioned("X has dependent columns")
    for _ in range(MOST_STEPS):
        gradient = logistic_gradient(X, y, theta) + prior @ theta
        step = -(inverse / scale) @ gradient
        moved = np.abs(X @ step).max()
        if moved * (staleness + moved) < tolerance:
            return theta + step, inverse / scale
        # No weight in the Hessian grows by more than e^moved along the step, so a short one must lower the loss.
        if moved > 1.5:
            before = loss(theta)
            while moved > 1.5 and loss(theta + step) > before + gradient @ step / 10:
                step, moved = step / 2, moved / 2
        theta, staleness = theta + step, staleness + moved
        if staleness < 0.02:
            continue
        staleness = 0.0
        hessian = logistic_hessian(X, theta) + prior
        inverse = _inverse(hessian / scale, flat_prior)
        # Along a direction that separates the classes, the curvature dies away.
        require(not flat_prior or np.vdot(inverse, first / scale) < 1e13, SEPARABLE)
    raise ValueError(SEPARABLE if flat_prior else "X, sigma_0: the fit does not converge. Lower sigma_0")


def _inverse(hessian: Array, flat_prior: bool) -> Array:
    try:
        return np.linalg.inv(hessian)
    except np.linalg.LinAlgError:
        raise ValueError(SEPARABLE if flat_prior else "X, sigma_0: the Hessian is singular. Lower sigma_0") from None


def _quasi_newton(X: Array, y: Array, prior: Array, theta: Array, inverse: Array) -> Array:
    """BFGS from a good start needs only gradients. It gives up as soon as it stops closing in."""

    def slope(theta: Array) -> Array:
        # The gradient reads its rows twice, and the second time a block is still in the cache.
        blocks = row_blocks(len(X), X.shape[1] // 2)
        return np.asarray(prior @ theta + sum(logistic_gradient(X[b], y[b], theta) for b in blocks))

    gradient, last = slope(theta), np.inf
    for _ in range(MOST_STEPS):
        step = -inverse @ gradient
        decrement = -gradient @ step
        require(0 <= decrement < last, "the start was not good enough")
        theta, last = theta + step, decrement
        if decrement < 1e-16 * len(X):
            return np.asarray(theta)
        change = slope(theta) - gradient
        mixer = np.eye(len(theta)) - np.outer(step, change) / (step @ change)
        inverse, gradient = mixer @ inverse @ mixer.T + np.outer(step, step) / (step @ change), gradient + change
    raise ValueError("the start was not good enough")
