"""The predictive density.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Numbers, Sizes, checked


@checked
def predictive_density(x: ArrayLike, sigma: ArrayLike, mu_theta: ArrayLike, sigma_theta: ArrayLike) -> Numbers:
    """The density of a new sample x. The sigmas are standard deviations.

    Returns:
        density = N(x | μ_θ, σ² + σ_θ²)

    Arguments:
        x: x, a number
        sigma: σ, a number, above 0
        mu_theta: μ_θ, a number
        sigma_theta: σ_θ, a number, above 0

    Derived in `pr-symbolic derive bayes-predictive`.
    """
    sizes = Sizes()
    x = sizes.numbers("x", x)
    sigma = sizes.numbers("sigma", sigma, above=0)
    mu_theta = sizes.numbers("mu_theta", mu_theta)
    sigma_theta = sizes.numbers("sigma_theta", sigma_theta, above=0)
    t1 = sigma**2 + sigma_theta**2
    density = np.exp(-((x - mu_theta) ** 2) / (2 * t1)) / np.sqrt(2 * np.pi * t1)
    return sizes.spread(density)
