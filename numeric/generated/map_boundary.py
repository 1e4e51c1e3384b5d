"""The MAP boundary between Gaussian classes.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked
from ..primitives.linear import cholesky_factor, log_det_from_factor, solve_vector
from ..primitives.order import first_largest
from ..primitives.pairwise import whitened_distances


@checked
def map_discriminant(X: ArrayLike, means: ArrayLike, covariances: ArrayLike, priors: ArrayLike) -> Array:
    """The log of prior times likelihood.

    Returns:
        sₙₖ = gₖ(xₙ)

    Where:
        gₖ(x) := ln(Pₖ N(x | μₖ, Σₖ))

    Arguments:
        X: xₙ, shape (N, p)
        means: μₖ, shape (K, p)
        covariances: Σₖ, shape (K, p, p)
        priors: Pₖ, shape (K,), above 0

    Requires:
        Σₖ ≻ 0

    Derived in `pr-symbolic derive map-boundary`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "N", "p", scan=False)
    means = sizes.array("means", means, "K", "p")
    covariances = sizes.array("covariances", covariances, "K", "p", "p", scan=False)
    priors = sizes.array("priors", priors, "K", above=0)
    p = sizes["p"]
    t1 = cholesky_factor(covariances, "covariances is singular, or is not symmetric positive definite")
    t2 = -0.5 * whitened_distances(X, means, t1) - (0.5 * p * np.log(2 * np.pi) + 0.5 * log_det_from_factor(t1))
    s = t2 + np.log(priors)
    return np.asarray(s, float)


@checked
def map_predict(X: ArrayLike, means: ArrayLike, covariances: ArrayLike, priors: ArrayLike) -> Array:
    """For each row of X, the most probable class.

    Returns:
        cₙ = argmax[1 ≤ k ≤ K] sₙₖ

    Where:
        gₖ(x) := ln(Pₖ N(x | μₖ, Σₖ))
        sₙₖ := gₖ(xₙ)

    Arguments:
        X: xₙ, shape (N, p)
        means: μₖ, shape (K, p)
        covariances: Σₖ, shape (K, p, p)
        priors: Pₖ, shape (K,), above 0

    Requires:
        Σₖ ≻ 0

    The position of a maximum or a minimum is counted from 0.

    Derived in `pr-symbolic derive map-boundary`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "N", "p", scan=False)
    means = sizes.array("means", means, "K", "p")
    covariances = sizes.array("covariances", covariances, "K", "p", "p", scan=False)
    priors = sizes.array("priors", priors, "K", above=0)
    p = sizes["p"]
    t1 = cholesky_factor(covariances, "covariances is singular, or is not symmetric positive definite")
    t2 = -0.5 * whitened_distances(X, means, t1) - (0.5 * p * np.log(2 * np.pi) + 0.5 * log_det_from_factor(t1))
    s_n_k = t2 + np.log(priors)
    c = first_largest(s_n_k)
    return np.asarray(c, int)


@checked
def map_hyperplane(
    mu_1: ArrayLike,
    mu_2: ArrayLike,
    Sigma: ArrayLike,
    P_1: ArrayLike,
    P_2: ArrayLike,
) -> tuple[Array, float]:
    """The boundary, positive on the first class's side.

    Returns:
        w = Σ⁻¹ (μ₁ - μ₂)
        w₀ = ln(P₁/P₂) - (1/2) wᵀ (μ₁ + μ₂)

    Arguments:
        mu_1: μ₁, shape (p,)
        mu_2: μ₂, shape (p,)
        Sigma: Σ, shape (p, p)
        P_1: P₁, a number, above 0
        P_2: P₂, a number, above 0

    Requires:
        Σ ≻ 0

    Derived in `pr-symbolic derive map-boundary`.
    """
    sizes = Sizes()
    mu_1 = sizes.array("mu_1", mu_1, "p", scan=False)
    mu_2 = sizes.array("mu_2", mu_2, "p", scan=False)
    Sigma = sizes.array("Sigma", Sigma, "p", "p", scan=False)
    P_1 = sizes.number("P_1", P_1, above=0)
    P_2 = sizes.number("P_2", P_2, above=0)
    cholesky_factor(Sigma, "Sigma is singular, or is not symmetric positive definite")
    w = solve_vector(Sigma, mu_1 - mu_2, "Sigma is singular")
    w_0 = np.log(P_1 / P_2) - 0.5 * (w @ (mu_1 + mu_2))
    return np.asarray(w, float), float(w_0)
