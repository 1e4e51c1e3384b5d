"""The Bayesian estimate of a Gaussian mean.

Written by `pr-symbolic generate`. Do not edit.
"""

from numpy.typing import ArrayLike

from ..primitives.checks import Sizes, checked
from ..primitives.moments import column_means


@checked
def posterior_mean(x: ArrayLike, sigma: ArrayLike, mu_0: ArrayLike, sigma_0: ArrayLike) -> float:
    """The posterior mean. The sigmas are standard deviations.

    Returns:
        μ_θ = (N σ₀²/(N σ₀² + σ²)) m + (σ²/(N σ₀² + σ²)) μ₀

    Where:
        m := (1/N) ∑ₙ₌₁ᴺ xₙ

    Arguments:
        x: xₙ, shape (N,)
        sigma: σ, a number, above 0
        mu_0: μ₀, a number
        sigma_0: σ₀, a number, above 0

    Derived in `pr-symbolic derive bayes-gaussian-mean`.
    """
    sizes = Sizes()
    x = sizes.array("x", x, "N", scan=False)
    sigma = sizes.number("sigma", sigma, above=0)
    mu_0 = sizes.number("mu_0", mu_0)
    sigma_0 = sizes.number("sigma_0", sigma_0, above=0)
    N = sizes["N"]
    t1 = N * sigma_0**2
    m = column_means(x)
    t2 = sigma**2
    t3 = t1 + t2
    mu_theta = t1 * m / t3 + t2 * mu_0 / t3
    return float(mu_theta)


@checked
def posterior_variance(x: ArrayLike, sigma: ArrayLike, mu_0: ArrayLike, sigma_0: ArrayLike) -> float:
    """The posterior variance of the mean.

    Returns:
        value = σ₀² σ²/(N σ₀² + σ²)

    Arguments:
        x: xₙ, shape (N,)
        sigma: σ, a number, above 0
        mu_0: μ₀, a number
        sigma_0: σ₀, a number, above 0

    Derived in `pr-symbolic derive bayes-gaussian-mean`.
    """
    sizes = Sizes()
    x = sizes.array("x", x, "N")
    sigma = sizes.number("sigma", sigma, above=0)
    mu_0 = sizes.number("mu_0", mu_0)
    sigma_0 = sizes.number("sigma_0", sigma_0, above=0)
    N = sizes["N"]
    t1 = sigma_0**2
    t2 = sigma**2
    value = t1 * t2 / (N * t1 + t2)
    return float(value)
