"""The nearest neighbour.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked
from ..primitives.nearest import nearest_centres


@checked
def nearest_sample(X: ArrayLike, samples: ArrayLike) -> Array:
    """For each row of X, the position of the first sample that is nearest.

    Returns:
        nearestₘ = argmin[1 ≤ n ≤ N] ‖yₘ - xₙ‖²

    Arguments:
        X: yₘ, shape (M, p)
        samples: xₙ, shape (N, p)

    The position of a maximum or a minimum is counted from 0.

    Derived in `pr-symbolic derive nearest-neighbour`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "M", "p", scan=False)
    samples = sizes.array("samples", samples, "N", "p")
    nearest = nearest_centres(X, samples)
    return np.asarray(nearest, int)
