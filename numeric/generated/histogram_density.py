"""The histogram.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked


@checked
def bin_heights(counts: ArrayLike, N: ArrayLike, h: ArrayLike) -> Array:
    """The density in each bin of width h.

    Returns:
        p̂ₘ = kₘ/(N h)

    Arguments:
        counts: kₘ, shape (M,), at least 0
        N: N, a number
        h: h, a number, above 0

    Derived in `pr-symbolic derive histogram-density`.
    """
    sizes = Sizes()
    N = sizes.count("N", N)
    counts = sizes.array("counts", counts, "M", scan=False, at_least=0)
    h = sizes.number("h", h, above=0)
    p_hat = counts / (N * h)
    return np.asarray(p_hat, float)
