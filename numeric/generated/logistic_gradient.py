"""The gradient of logistic regression.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked
from ..primitives.moments import weighted_scatter
from ..primitives.special import softplus_excess


@checked
def cross_entropy(X: ArrayLike, y: ArrayLike, theta: ArrayLike) -> float:
    """The negative log-likelihood of logistic regression.

    Returns:
        J = -∑ᵢ₌₁ⁿ (yᵢ ln hᵢ + (1 - yᵢ) ln(1 - hᵢ))

    Where:
        hᵢ := 1/(1 + e^(-θᵀ xᵢ))

    Arguments:
        X: xᵢ, shape (n, D)
        y: yᵢ, shape (n,), among 0 and 1
        theta: θ, shape (D,)

    Derived in `pr-symbolic derive logistic-gradient`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "n", "D")
    y = sizes.array("y", y, "n", scan=False, among=(0, 1))
    theta = sizes.array("theta", theta, "D")
    t1 = X @ theta
    t2 = softplus_excess(t1)
    J = -np.sum(-y * (np.maximum(-t1, 0) + t2) - (1 - y) * (np.maximum(t1, 0) + t2))
    return float(J)


@checked
def logistic_gradient(X: ArrayLike, y: ArrayLike, theta: ArrayLike) -> Array:
    """The cross-entropy's gradient.

    Returns:
        g = ∑ᵢ₌₁ⁿ (hᵢ - yᵢ) xᵢ

    Where:
        hᵢ := 1/(1 + e^(-θᵀ xᵢ))

    Arguments:
        X: xᵢ, shape (n, D)
        y: yᵢ, shape (n,), among 0 and 1
        theta: θ, shape (D,)

    Derived in `pr-symbolic derive logistic-gradient`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "n", "D", scan=False)
    y = sizes.array("y", y, "n", scan=False, among=(0, 1))
    theta = sizes.array("theta", theta, "D")
    h_i = 1 / (1 + np.exp(-(X @ theta)))
    g = (h_i - y) @ X
    return np.asarray(g, float)


@checked
def logistic_hessian(X: ArrayLike, theta: ArrayLike) -> Array:
    """The cross-entropy's Hessian.

    Returns:
        H = ∑ᵢ₌₁ⁿ hᵢ (1 - hᵢ) xᵢ xᵢᵀ

    Where:
        hᵢ := 1/(1 + e^(-θᵀ xᵢ))

    Arguments:
        X: xᵢ, shape (n, D)
        theta: θ, shape (D,)

    Derived in `pr-symbolic derive logistic-gradient`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "n", "D", scan=False)
    theta = sizes.array("theta", theta, "D")
    t1 = X @ theta
    H = weighted_scatter(X, 0, 1 / ((1 + np.exp(-t1)) * (1 + np.exp(t1))))
    return np.asarray(H, float)
