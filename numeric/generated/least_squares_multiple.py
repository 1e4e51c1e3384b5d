"""Least squares with several features.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked
from ..primitives.regression import solve_centred_least_squares


@checked
def least_squares_gradient(X: ArrayLike, y: ArrayLike, a: ArrayLike) -> Array:
    """The gradient of the mean squared error. For an intercept, give X a column of ones.

    Returns:
        gradient = -(2/m) Aᵀ (y - A a)

    Arguments:
        X: A, shape (m, p)
        y: y, shape (m,)
        a: a, shape (p,)

    Derived in `pr-symbolic derive least-squares-multiple`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "m", "p", scan=False)
    y = sizes.array("y", y, "m", scan=False)
    a = sizes.array("a", a, "p", scan=False)
    m = sizes["m"]
    gradient = -2 * ((y - X @ a) @ X) / m
    return np.asarray(gradient, float)


@checked
def least_squares_fit(X: ArrayLike, y: ArrayLike) -> tuple[Array, float]:
    """The coefficients and the intercept.

    Returns:
        w = (∑ᵢ₌₁ᵐ (xᵢ - x̄) (xᵢ - x̄)ᵀ)⁻¹ ∑ᵢ₌₁ᵐ (yᵢ - ȳ) (xᵢ - x̄)
        a₀ = ȳ - wᵀ x̄

    Where:
        x̄ := (1/m) ∑ᵢ₌₁ᵐ xᵢ
        ȳ := (1/m) ∑ᵢ₌₁ᵐ yᵢ

    Arguments:
        X: xᵢ, shape (m, D)
        y: yᵢ, shape (m,)

    Derived in `pr-symbolic derive least-squares-multiple`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "m", "D", scan=False)
    y = sizes.array("y", y, "m", scan=False)
    t1 = solve_centred_least_squares(X, y, 0, "X: ∑ᵢ₌₁ᵐ (xᵢ - x̄) (xᵢ - x̄)ᵀ is singular")
    w = t1[0]
    a_0 = t1[1]
    return np.asarray(w, float), float(a_0)
