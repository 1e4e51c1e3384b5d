"""The boundary of the MICD classifier.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked, nonzero
from ..primitives.linear import cholesky_factor, inverse_of, solve_vector, whitened_square
from ..primitives.order import first_smallest
from ..primitives.pairwise import whitened_distances


@checked
def micd_quadric(
    mu_1: ArrayLike,
    mu_2: ArrayLike,
    Sigma_1: ArrayLike,
    Sigma_2: ArrayLike,
) -> tuple[Array, Array, float]:
    """The boundary x @ A @ x + b @ x + c = 0, negative on the first class's side.

    Returns:
        A = Σ₁⁻¹ - Σ₂⁻¹
        b = 2(Σ₂⁻¹ μ₂ - Σ₁⁻¹ μ₁)
        c = μ₁ᵀ Σ₁⁻¹ μ₁ - μ₂ᵀ Σ₂⁻¹ μ₂

    Arguments:
        mu_1: μ₁, shape (p,)
        mu_2: μ₂, shape (p,)
        Sigma_1: Σ₁, shape (p, p)
        Sigma_2: Σ₂, shape (p, p)

    Requires:
        Σ₁ ≻ 0
        Σ₂ ≻ 0

    Derived in `pr-symbolic derive micd-boundary`.
    """
    sizes = Sizes()
    mu_1 = sizes.array("mu_1", mu_1, "p", scan=False)
    mu_2 = sizes.array("mu_2", mu_2, "p", scan=False)
    Sigma_1 = sizes.array("Sigma_1", Sigma_1, "p", "p", scan=False)
    Sigma_2 = sizes.array("Sigma_2", Sigma_2, "p", "p", scan=False)
    t1 = cholesky_factor(Sigma_1, "Sigma_1 is singular, or is not symmetric positive definite")
    t2 = cholesky_factor(Sigma_2, "Sigma_2 is singular, or is not symmetric positive definite")
    A = inverse_of(Sigma_1, "Sigma_1 is singular") - inverse_of(Sigma_2, "Sigma_2 is singular")
    b = 2 * (solve_vector(Sigma_2, mu_2, "Sigma_2 is singular") - solve_vector(Sigma_1, mu_1, "Sigma_1 is singular"))
    c = whitened_square(mu_1, t1) - whitened_square(mu_2, t2)
    return np.asarray(A, float), np.asarray(b, float), float(c)


@checked
def micd_ellipsoid(
    mu_1: ArrayLike,
    mu_2: ArrayLike,
    Sigma: ArrayLike,
    c_1: ArrayLike,
    c_2: ArrayLike,
) -> tuple[Array, float]:
    """The centre and the squared Mahalanobis radius of the boundary, for covariances c_k Sigma.

    Returns:
        m = (1/(c₂ - c₁)) (c₂ μ₁ - c₁ μ₂)
        r = (c₁ c₂/(c₂ - c₁)²) (μ₁ - μ₂)ᵀ Σ⁻¹ (μ₁ - μ₂)

    Arguments:
        mu_1: μ₁, shape (p,)
        mu_2: μ₂, shape (p,)
        Sigma: Σ, shape (p, p)
        c_1: c₁, a number, above 0
        c_2: c₂, a number, above 0

    Requires:
        Σ ≻ 0

    Derived in `pr-symbolic derive micd-boundary`.
    """
    sizes = Sizes()
    mu_1 = sizes.array("mu_1", mu_1, "p", scan=False)
    mu_2 = sizes.array("mu_2", mu_2, "p", scan=False)
    Sigma = sizes.array("Sigma", Sigma, "p", "p", scan=False)
    c_1 = sizes.number("c_1", c_1, above=0)
    c_2 = sizes.number("c_2", c_2, above=0)
    t1 = cholesky_factor(Sigma, "Sigma is singular, or is not symmetric positive definite")
    t2 = c_2 - c_1
    m = (c_2 * mu_1 - c_1 * mu_2) / nonzero(t2, "c_1, c_2: c₂ - c₁ is zero, and the formula divides by it")
    t3 = nonzero(t2**2, "c_1, c_2: (c₂ - c₁)² is zero, and the formula divides by it")
    r = c_1 * c_2 * whitened_square(mu_1 - mu_2, t1) / t3
    return np.asarray(m, float), float(r)


@checked
def micd_predict(X: ArrayLike, means: ArrayLike, covariances: ArrayLike) -> Array:
    """For each row of X, the class at the least Mahalanobis distance.

    Returns:
        yₙ = argmin[1 ≤ k ≤ K] (xₙ - μₖ)ᵀ Σₖ⁻¹ (xₙ - μₖ)

    Arguments:
        X: xₙ, shape (N, p)
        means: μₖ, shape (K, p)
        covariances: Σₖ, shape (K, p, p)

    Requires:
        Σₖ ≻ 0

    The position of a maximum or a minimum is counted from 0.

    Derived in `pr-symbolic derive micd-boundary`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "N", "p", scan=False)
    means = sizes.array("means", means, "K", "p")
    covariances = sizes.array("covariances", covariances, "K", "p", "p", scan=False)
    t1 = cholesky_factor(covariances, "covariances is singular, or is not symmetric positive definite")
    y = first_smallest(whitened_distances(X, means, t1))
    return np.asarray(y, int)
