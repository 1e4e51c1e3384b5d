"""The maximum likelihood estimate of a Gaussian.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked
from ..primitives.moments import centred_scatter, column_means


@checked
def mle_mean(X: ArrayLike) -> Array:
    """The maximum likelihood mean of the rows.

    Returns:
        μ̂ = (1/N) ∑ₙ₌₁ᴺ xₙ

    Arguments:
        X: xₙ, shape (N, p)

    Derived in `pr-symbolic derive mle-gaussian`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "N", "p", scan=False)
    mu_hat = column_means(X)
    return np.asarray(mu_hat, float)


@checked
def mle_covariance(X: ArrayLike) -> Array:
    """The maximum likelihood covariance of the rows.

    Returns:
        Σ̂ = (1/N) ∑ₙ₌₁ᴺ (xₙ - μ̂) (xₙ - μ̂)ᵀ

    Where:
        μ̂ := (1/N) ∑ₙ₌₁ᴺ xₙ

    Arguments:
        X: xₙ, shape (N, p)

    Derived in `pr-symbolic derive mle-gaussian`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "N", "p", scan=False)
    N = sizes["N"]
    Sigma_hat = centred_scatter(X) / N
    return np.asarray(Sigma_hat, float)
