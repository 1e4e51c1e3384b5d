"""The bias of the maximum likelihood covariance.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked, nonzero
from ..primitives.moments import centred_scatter


@checked
def unbiased_covariance(X: ArrayLike) -> Array:
    """The unbiased covariance of the rows.

    Returns:
        Σ̃ = (N/(N - 1)) Σ̂

    Where:
        μ̂ := (1/N) ∑ₙ₌₁ᴺ xₙ
        Σ̂ := (1/N) ∑ₙ₌₁ᴺ (xₙ - μ̂) (xₙ - μ̂)ᵀ

    Arguments:
        X: xₙ, shape (N, p)

    Derived in `pr-symbolic derive mle-covariance-bias`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "N", "p", scan=False)
    N = sizes["N"]
    Sigma_hat = centred_scatter(X) / N
    Sigma_tilde = N * Sigma_hat / nonzero(N - 1, "X: N - 1 is zero, and the formula divides by it")
    return np.asarray(Sigma_tilde, float)


@checked
def expected_mle_covariance(Sigma: ArrayLike, N: ArrayLike) -> Array:
    """The average estimate from N samples.

    Returns:
        value = ((N - 1)/N) Σ

    Arguments:
        Sigma: Σ, shape (p, p)
        N: N, a number

    Derived in `pr-symbolic derive mle-covariance-bias`.
    """
    sizes = Sizes()
    N = sizes.count("N", N)
    Sigma = sizes.array("Sigma", Sigma, "p", "p", scan=False)
    value = (N - 1) * Sigma / N
    return np.asarray(value, float)
