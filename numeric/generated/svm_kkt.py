"""The KKT conditions and the dual of the SVM.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked, nonzero


@checked
def svm_dual_objective(alpha: ArrayLike, X: ArrayLike, t: ArrayLike) -> float:
    """The dual objective, to be maximised.

    Returns:
        W = ∑ₙ₌₁ᴺ αₙ - (1/2) ∑ₙ₌₁ᴺ ∑ₘ₌₁ᴺ αₙ αₘ tₙ tₘ xₙᵀ xₘ

    Arguments:
        alpha: αₙ, shape (N,)
        X: xₙ, shape (N, p)
        t: tₙ, shape (N,), among -1 and 1

    Derived in `pr-symbolic derive svm-kkt`.
    """
    sizes = Sizes()
    alpha = sizes.array("alpha", alpha, "N", scan=False)
    X = sizes.array("X", X, "N", "p", scan=False)
    t = sizes.array("t", t, "N", scan=False, among=(-1, 1))
    t1 = (alpha * t) @ X
    W = np.sum(alpha) - 0.5 * (t1 @ t1)
    return float(W)


@checked
def svm_from_multipliers(alpha: ArrayLike, X: ArrayLike, t: ArrayLike) -> tuple[Array, float]:
    """The hard-margin plane from its multipliers.

    Returns:
        w = ∑ₙ₌₁ᴺ αₙ tₙ xₙ
        w₀ = (∑ₙ₌₁ᴺ αₙ tₙ - wᵀ ∑ₙ₌₁ᴺ αₙ xₙ)/(∑ₙ₌₁ᴺ αₙ)

    Arguments:
        alpha: αₙ, shape (N,)
        X: xₙ, shape (N, p)
        t: tₙ, shape (N,), among -1 and 1

    Derived in `pr-symbolic derive svm-kkt`.
    """
    sizes = Sizes()
    alpha = sizes.array("alpha", alpha, "N", scan=False)
    X = sizes.array("X", X, "N", "p", scan=False)
    t = sizes.array("t", t, "N", scan=False, among=(-1, 1))
    w = (alpha * t) @ X
    t1 = nonzero(np.sum(alpha), "alpha: ∑ₙ₌₁ᴺ αₙ is zero, and the formula divides by it")
    w_0 = (alpha @ t - w @ (alpha @ X)) / t1
    return np.asarray(w, float), float(w_0)


@checked
def svm_kkt_residuals(
    w: ArrayLike,
    w_0: ArrayLike,
    alpha: ArrayLike,
    X: ArrayLike,
    t: ArrayLike,
) -> tuple[Array, float, Array, Array, Array]:
    """By how much each condition fails. All are zero at the optimum.

    Returns:
        stationarity = w - ∑ₙ₌₁ᴺ αₙ tₙ xₙ
        balance = ∑ₙ₌₁ᴺ αₙ tₙ
        feasibilityₙ = max(0, 1 - tₙ (wᵀ xₙ + w₀))
        signₙ = max(0, -αₙ)
        slacknessₙ = αₙ (tₙ (wᵀ xₙ + w₀) - 1)

    Arguments:
        w: w, shape (p,)
        w_0: w₀, a number
        alpha: αₙ, shape (N,)
        X: xₙ, shape (N, p)
        t: tₙ, shape (N,), among -1 and 1

    Derived in `pr-symbolic derive svm-kkt`.
    """
    sizes = Sizes()
    w = sizes.array("w", w, "p", scan=False)
    w_0 = sizes.number("w_0", w_0)
    alpha = sizes.array("alpha", alpha, "N", scan=False)
    X = sizes.array("X", X, "N", "p", scan=False)
    t = sizes.array("t", t, "N", scan=False, among=(-1, 1))
    stationarity = w - (alpha * t) @ X
    balance = alpha @ t
    t1 = t * (X @ w + w_0)
    feasibility = np.maximum(0, 1 - t1)
    sign = np.maximum(0, -alpha)
    slackness = alpha * (t1 - 1)
    return (
        np.asarray(stationarity, float),
        float(balance),
        np.asarray(feasibility, float),
        np.asarray(sign, float),
        np.asarray(slackness, float),
    )


@checked
def svm_soft_kkt_residuals(
    w: ArrayLike,
    w_0: ArrayLike,
    alpha: ArrayLike,
    X: ArrayLike,
    t: ArrayLike,
    xi: ArrayLike,
    C: ArrayLike,
) -> tuple[Array, float, Array, Array, Array, Array]:
    """By how much each condition fails. All are zero at the optimum.

    Returns:
        stationarity = w - ∑ₙ₌₁ᴺ αₙ tₙ xₙ
        balance = ∑ₙ₌₁ᴺ αₙ tₙ
        signₙ = max(0, -αₙ)
        boundₙ = max(0, αₙ - C)
        slacknessₙ = αₙ (tₙ (wᵀ xₙ + w₀) - 1 + ξₙ)
        shortfallₙ = ξₙ (C - αₙ)

    Arguments:
        w: w, shape (p,)
        w_0: w₀, a number
        alpha: αₙ, shape (N,)
        X: xₙ, shape (N, p)
        t: tₙ, shape (N,), among -1 and 1
        xi: ξₙ, shape (N,)
        C: C, a number, above 0

    Derived in `pr-symbolic derive svm-kkt`.
    """
    sizes = Sizes()
    w = sizes.array("w", w, "p", scan=False)
    w_0 = sizes.number("w_0", w_0)
    alpha = sizes.array("alpha", alpha, "N", scan=False)
    X = sizes.array("X", X, "N", "p", scan=False)
    t = sizes.array("t", t, "N", scan=False, among=(-1, 1))
    xi = sizes.array("xi", xi, "N", scan=False)
    C = sizes.number("C", C, above=0)
    stationarity = w - (alpha * t) @ X
    balance = alpha @ t
    sign = np.maximum(0, -alpha)
    bound = np.maximum(0, alpha - C)
    slackness = alpha * (t * (X @ w + w_0) - 1 + xi)
    shortfall = xi * (C - alpha)
    return (
        np.asarray(stationarity, float),
        float(balance),
        np.asarray(sign, float),
        np.asarray(bound, float),
        np.asarray(slackness, float),
        np.asarray(shortfall, float),
    )
