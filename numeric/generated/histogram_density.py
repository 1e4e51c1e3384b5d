"""The histogram.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked, require


@checked
def bin_heights(counts: ArrayLike, N: ArrayLike, h: ArrayLike) -> Array:
    """The density in each bin of width h.

    Returns:
        p̂ₘ = kₘ/(N h)

    Arguments:
        counts: kₘ, shape (M,)
        N: N, a number
        h: h, a number

    Requires:
        h > 0
        kₘ ≥ 0

    Derived in `pr-symbolic derive histogram-density`.
    """
    sizes = Sizes()
    N = sizes.count("N", N)
    counts = sizes.array("counts", counts, "M", scan=False)
    h = sizes.number("h", h)
    require(h > 0, "h: h > 0 must hold")
    require(counts >= 0, "counts: kₘ ≥ 0 must hold")
    p_hat = counts / (N * h)
    return np.asarray(p_hat, float)
