"""Dot product, projection and residual.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, any_nonzero, checked, nonzero, require


@checked
def cosine(x: ArrayLike, y: ArrayLike) -> float:
    """The cosine of the angle between two vectors.

    Returns:
        value = xᵀ y/(‖x‖ ‖y‖)

    Arguments:
        x: x, shape (p,)
        y: y, shape (p,)

    Requires:
        y ≠ 0

    Derived in `pr-symbolic derive vector-geometry`.
    """
    sizes = Sizes()
    x = sizes.array("x", x, "p", scan=False)
    y = sizes.array("y", y, "p", scan=False)
    require(any_nonzero(y), "y: y ≠ 0 must hold")
    value = (x @ y) / nonzero(np.sqrt(x @ x) * np.sqrt(y @ y), "x, y: ‖x‖ ‖y‖ is zero, and the formula divides by it")
    return float(value)


@checked
def project(x: ArrayLike, y: ArrayLike) -> Array:
    """The projection of x on the line through y.

    Returns:
        x₀ = (xᵀ y/(yᵀ y)) y

    Arguments:
        x: x, shape (p,)
        y: y, shape (p,)

    Requires:
        y ≠ 0

    Derived in `pr-symbolic derive vector-geometry`.
    """
    sizes = Sizes()
    x = sizes.array("x", x, "p", scan=False)
    y = sizes.array("y", y, "p", scan=False)
    require(any_nonzero(y), "y: y ≠ 0 must hold")
    x_0 = (x @ y) * y / nonzero(y @ y, "y: yᵀ y is zero, and the formula divides by it")
    return np.asarray(x_0, float)


@checked
def residual(x: ArrayLike, y: ArrayLike) -> Array:
    """The part of x at right angles to y.

    Returns:
        rₓ = x - (xᵀ y/(yᵀ y)) y

    Arguments:
        x: x, shape (p,)
        y: y, shape (p,)

    Requires:
        y ≠ 0

    Derived in `pr-symbolic derive vector-geometry`.
    """
    sizes = Sizes()
    x = sizes.array("x", x, "p", scan=False)
    y = sizes.array("y", y, "p", scan=False)
    require(any_nonzero(y), "y: y ≠ 0 must hold")
    r_x = x - (x @ y) * y / nonzero(y @ y, "y: yᵀ y is zero, and the formula divides by it")
    return np.asarray(r_x, float)
