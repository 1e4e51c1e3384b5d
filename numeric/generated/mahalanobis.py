"""The Mahalanobis distance.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Sizes, checked
from ..primitives.linear import cholesky_factor, whitened_square


@checked
def mahalanobis(x_1: ArrayLike, x_2: ArrayLike, Sigma: ArrayLike) -> float:
    """The distance, for a covariance (not its inverse).

    Returns:
        d_M = √((x₁ - x₂)ᵀ Σₓ⁻¹ (x₁ - x₂))

    Arguments:
        x_1: x₁, shape (p,)
        x_2: x₂, shape (p,)
        Sigma: Σₓ, shape (p, p)

    Requires:
        Σₓ ≻ 0

    Derived in `pr-symbolic derive mahalanobis`.
    """
    sizes = Sizes()
    x_1 = sizes.array("x_1", x_1, "p", scan=False)
    x_2 = sizes.array("x_2", x_2, "p", scan=False)
    Sigma = sizes.array("Sigma", Sigma, "p", "p", scan=False)
    t1 = cholesky_factor(Sigma, "Sigma is singular, or is not symmetric positive definite")
    d_M = np.sqrt(whitened_square(x_1 - x_2, t1))
    return float(d_M)


@checked
def mahalanobis_squared(x_1: ArrayLike, x_2: ArrayLike, Sigma: ArrayLike) -> float:
    """The square of the Mahalanobis distance.

    Returns:
        value = (x₁ - x₂)ᵀ Σₓ⁻¹ (x₁ - x₂)

    Arguments:
        x_1: x₁, shape (p,)
        x_2: x₂, shape (p,)
        Sigma: Σₓ, shape (p, p)

    Requires:
        Σₓ ≻ 0

    Derived in `pr-symbolic derive mahalanobis`.
    """
    sizes = Sizes()
    x_1 = sizes.array("x_1", x_1, "p", scan=False)
    x_2 = sizes.array("x_2", x_2, "p", scan=False)
    Sigma = sizes.array("Sigma", Sigma, "p", "p", scan=False)
    t1 = cholesky_factor(Sigma, "Sigma is singular, or is not symmetric positive definite")
    value = whitened_square(x_1 - x_2, t1)
    return float(value)
