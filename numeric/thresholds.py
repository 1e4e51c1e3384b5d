"""The MAP thresholds on a line: which of the generated formulas applies, and in which frame it keeps its digits."""

import numpy as np
from numpy.typing import ArrayLike

from .generated.map_boundary_1d import map_shared_threshold, map_threshold_discriminant, map_threshold_pair
from .primitives.checks import Array, Sizes, checked, require

__all__ = ["map_thresholds"]


@checked
def map_thresholds(
    mu_1: ArrayLike, mu_2: ArrayLike, sigma_1: ArrayLike, sigma_2: ArrayLike, P_1: ArrayLike, P_2: ArrayLike
) -> Array:
    """The points where two Gaussian classes are equally probable, in order. There are two, one or none.

    The sigmas are standard deviations. Classes that are the same in every way are a ValueError.
    """
    sizes = Sizes()
    origin = sizes.number("mu_2", mu_2)
    gap = sizes.number("mu_1", mu_1) - origin
    sigmas = sizes.number("sigma_1", sigma_1), sizes.number("sigma_2", sigma_2)
    priors = sizes.number("P_1", P_1), sizes.number("P_2", P_2)
    # With the second mean at 0 and the first to its right, no root is a difference of large numbers.
    model = abs(gap), 0.0, *sigmas, *priors
    discriminant = map_threshold_discriminant(*model)
    if sigmas[0] == sigmas[1]:
        require(gap != 0 or priors[0] != priors[1], "mu_1, mu_2: the classes are the same, so every point is a tie")
        roots = [map_shared_threshold(abs(gap), 0.0, sigmas[0], *priors)] if gap else []
    elif discriminant > 0:
        roots = list(map_threshold_pair(*model))
    elif discriminant == 0:
        roots = [map_threshold_pair(*model)[1] if gap else 0.0]
    else:
        roots = []
    return np.sort(origin + np.copysign(1, gap) * np.array(roots, float))
