"""Sequential Bayesian learning.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Numbers, Sizes, checked


@checked
def posterior_update(x: ArrayLike, sigma: ArrayLike, mu_0: ArrayLike, sigma_0: ArrayLike) -> tuple[Numbers, Numbers]:
    """The next mu_0 and sigma_0, after one sample x. The sigmas are standard deviations.

    Returns:
        mu₁ = μ₀ + σ₀² (x - μ₀)/(σ² + σ₀²)
        sigma₁ = √(1/(1/σ² + 1/σ₀²))

    Arguments:
        x: x, a number
        sigma: σ, a number, above 0
        mu_0: μ₀, a number
        sigma_0: σ₀, a number, above 0

    Derived in `pr-symbolic derive bayes-sequential`.
    """
    sizes = Sizes()
    x = sizes.numbers("x", x, scan=False)
    sigma = sizes.numbers("sigma", sigma, above=0)
    mu_0 = sizes.numbers("mu_0", mu_0, scan=False)
    sigma_0 = sizes.numbers("sigma_0", sigma_0, scan=False, above=0)
    t1 = sigma_0**2
    t2 = sigma**2
    mu_1 = mu_0 + t1 * (x - mu_0) / (t2 + t1)
    sigma_1 = np.sqrt(1 / (1 / t2 + 1 / t1))
    return sizes.spread(mu_1), sizes.spread(sigma_1)
