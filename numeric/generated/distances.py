"""Distance measures.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Sizes, checked, nonnegative


@checked
def euclidean(x: ArrayLike, z: ArrayLike) -> float:
    """The Euclidean distance between two vectors.

    Returns:
        d_E = √((x - z)ᵀ (x - z))

    Arguments:
        x: x, shape (p,)
        z: z, shape (p,)

    Derived in `pr-symbolic derive distances`.
    """
    sizes = Sizes()
    x = sizes.array("x", x, "p", scan=False)
    z = sizes.array("z", z, "p", scan=False)
    t1 = x - z
    d_E = np.sqrt(t1 @ t1)
    return float(d_E)


@checked
def manhattan(x: ArrayLike, z: ArrayLike) -> float:
    """The Manhattan distance between two vectors.

    Returns:
        d₁ = ∑ⱼ₌₁ᵖ |xⱼ - zⱼ|

    Arguments:
        x: x, shape (p,)
        z: z, shape (p,)

    Derived in `pr-symbolic derive distances`.
    """
    sizes = Sizes()
    x = sizes.array("x", x, "p", scan=False)
    z = sizes.array("z", z, "p", scan=False)
    d_1 = np.sum(abs(x - z))
    return float(d_1)


@checked
def weighted_euclidean(x: ArrayLike, z: ArrayLike, w: ArrayLike) -> float:
    """The distance with weights w.

    Returns:
        d_w = √((x - z)ᵀ I_w (x - z))

    Where:
        I_w := diag(w)

    Arguments:
        x: x, shape (p,)
        z: z, shape (p,)
        w: w, shape (p,), above 0

    Derived in `pr-symbolic derive distances`.
    """
    sizes = Sizes()
    x = sizes.array("x", x, "p")
    z = sizes.array("z", z, "p")
    w = sizes.array("w", w, "p", above=0)
    t1 = x - z
    d_w = np.sqrt(nonnegative(t1 @ (t1 * w), "x, z, w: (x - z)ᵀ I_w (x - z) must not be negative, for its root"))
    return float(d_w)
