"""Lagrange multipliers and the KKT conditions.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, any_nonzero, checked, nonzero, require


@checked
def project_to_halfspace(c: ArrayLike, a: ArrayLike, b: ArrayLike) -> tuple[Array, float]:
    """The x with a @ x <= b nearest to c, and its multiplier.

    Returns:
        x = c - λ a
        λ = max(0, (aᵀ c - b)/(aᵀ a))

    Arguments:
        c: c, shape (p,)
        a: a, shape (p,)
        b: b, a number

    Requires:
        a ≠ 0

    Derived in `pr-symbolic derive lagrange-kkt`.
    """
    sizes = Sizes()
    c = sizes.array("c", c, "p", scan=False)
    a = sizes.array("a", a, "p", scan=False)
    b = sizes.number("b", b)
    require(any_nonzero(a), "a: a ≠ 0 must hold")
    lambda_ = np.maximum(0, (a @ c - b) / nonzero(a @ a, "a: aᵀ a is zero, and the formula divides by it"))
    x = c - lambda_ * a
    return np.asarray(x, float), float(lambda_)


@checked
def kkt_residuals(
    x: ArrayLike,
    lambda_: ArrayLike,
    c: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
) -> tuple[Array, float, float, float]:
    """By how much each condition fails for the half-space. All are zero at the optimum.

    Returns:
        stationarity = x - c + λ a
        feasibility = max(0, g(x))
        sign = max(0, -λ)
        slackness = λ g(x)

    Where:
        g(x) := aᵀ x - b

    Arguments:
        x: x, shape (p,)
        lambda_: λ, a number
        c: c, shape (p,)
        a: a, shape (p,)
        b: b, a number

    Requires:
        a ≠ 0

    Derived in `pr-symbolic derive lagrange-kkt`.
    """
    sizes = Sizes()
    x = sizes.array("x", x, "p", scan=False)
    lambda_ = sizes.number("lambda_", lambda_)
    c = sizes.array("c", c, "p", scan=False)
    a = sizes.array("a", a, "p", scan=False)
    b = sizes.number("b", b)
    require(any_nonzero(a), "a: a ≠ 0 must hold")
    stationarity = x - c + lambda_ * a
    t1 = a @ x - b
    feasibility = np.maximum(0, t1)
    sign = np.maximum(0, -lambda_)
    slackness = lambda_ * t1
    return np.asarray(stationarity, float), float(feasibility), float(sign), float(slackness)
