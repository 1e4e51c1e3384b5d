"""Kernel density estimation.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked
from ..primitives.pairwise import gaussian_sums


@checked
def kernel_density(X: ArrayLike, samples: ArrayLike, h: ArrayLike) -> Array:
    """The Gaussian-kernel density at each row of X.

    Returns:
        p̂_(G,m) = (1/(N hᵖ)) ∑ₙ₌₁ᴺ G((xₘ′ - xₙ)/h)

    Where:
        G(u) := (2π)^(-p/2) exp(-(1/2) uᵀ u)

    Arguments:
        X: xₘ′, shape (M, p)
        samples: xₙ, shape (N, p)
        h: h, a number, above 0

    Derived in `pr-symbolic derive kernel-density`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "M", "p", scan=False)
    samples = sizes.array("samples", samples, "N", "p", scan=False)
    h = sizes.number("h", h, above=0)
    p = sizes["p"]
    N = sizes["N"]
    p_hat_G = gaussian_sums(X, samples, -0.5 / (h * h), -0.5 * p * np.log(2 * np.pi) - p * np.log(h), 1) / N
    return np.asarray(p_hat_G, float)
