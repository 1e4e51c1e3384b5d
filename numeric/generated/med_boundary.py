"""The boundary of the MED classifier.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked
from ..primitives.nearest import nearest_centres


@checked
def med_hyperplane(mu_1: ArrayLike, mu_2: ArrayLike) -> tuple[Array, float]:
    """The perpendicular bisector of two means, positive on the side of the first.

    Returns:
        w = μ₁ - μ₂
        w₀ = -(1/2) wᵀ (μ₁ + μ₂)

    Arguments:
        mu_1: μ₁, shape (p,)
        mu_2: μ₂, shape (p,)

    Derived in `pr-symbolic derive med-boundary`.
    """
    sizes = Sizes()
    mu_1 = sizes.array("mu_1", mu_1, "p", scan=False)
    mu_2 = sizes.array("mu_2", mu_2, "p", scan=False)
    w = mu_1 - mu_2
    w_0 = -0.5 * (w @ (mu_1 + mu_2))
    return np.asarray(w, float), float(w_0)


@checked
def med_predict(X: ArrayLike, means: ArrayLike) -> Array:
    """For each row of X, the class whose mean is nearest.

    Returns:
        cₙ = argmin[1 ≤ k ≤ K] ‖xₙ - μₖ‖²

    Arguments:
        X: xₙ, shape (N, p)
        means: μₖ, shape (K, p)

    The position of a maximum or a minimum is counted from 0.

    Derived in `pr-symbolic derive med-boundary`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "N", "p", scan=False)
    means = sizes.array("means", means, "K", "p")
    c = nearest_centres(X, means)
    return np.asarray(c, int)
