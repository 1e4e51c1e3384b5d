"""The geometry of a linear discriminant.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, any_nonzero, checked, nonzero, require


@checked
def signed_distance(X: ArrayLike, w: ArrayLike, w_0: ArrayLike) -> Array:
    """The signed distance of each row from the plane.

    Returns:
        rₙ = f(xₙ)/‖w‖

    Where:
        f(x) := wᵀ x + w₀

    Arguments:
        X: xₙ, shape (N, D)
        w: w, shape (D,)
        w_0: w₀, a number

    Requires:
        w ≠ 0

    Derived in `pr-symbolic derive linear-discriminant`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "N", "D", scan=False)
    w = sizes.array("w", w, "D", scan=False)
    w_0 = sizes.number("w_0", w_0)
    require(any_nonzero(w), "w: w ≠ 0 must hold")
    r = (X @ w + w_0) / nonzero(np.sqrt(w @ w), "w: ‖w‖ is zero, and the formula divides by it")
    return np.asarray(r, float)


@checked
def foot_point(X: ArrayLike, w: ArrayLike, w_0: ArrayLike) -> Array:
    """The point of the plane nearest to each row.

    Returns:
        footₙ = xₙ - ((f(xₙ)/‖w‖)/‖w‖) w

    Where:
        f(x) := wᵀ x + w₀

    Arguments:
        X: xₙ, shape (N, D)
        w: w, shape (D,)
        w_0: w₀, a number

    Requires:
        w ≠ 0

    Derived in `pr-symbolic derive linear-discriminant`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "N", "D", scan=False)
    w = sizes.array("w", w, "D", scan=False)
    w_0 = sizes.number("w_0", w_0)
    require(any_nonzero(w), "w: w ≠ 0 must hold")
    t1 = nonzero(np.sqrt(w @ w), "w: ‖w‖ is zero, and the formula divides by it")
    foot = X - w * (X @ w + w_0)[:, None] / (t1 * t1)
    return np.asarray(foot, float)
