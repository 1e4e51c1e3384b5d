"""Polynomial fitting with a penalty.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked, require
from ..primitives.regression import solve_least_squares
from ..primitives.special import powers_from_zero


@checked
def polynomial_design(x: ArrayLike, M: ArrayLike) -> Array:
    """The powers 0 to M of each x, as a row.

    Returns:
        Phiₙⱼ = xₙʲ⁻¹

    Arguments:
        x: xₙ, shape (N,)
        M: M, a number

    Requires:
        M ≥ 0

    Derived in `pr-symbolic derive polynomial-ridge`.
    """
    sizes = Sizes()
    M = sizes.count("M", M, least=0)
    x = sizes.array("x", x, "N")
    require(M >= 0, "M: M ≥ 0 must hold")
    Phi = powers_from_zero(x, M + 1, "x: xₙʲ⁻¹ is undefined or too large")
    return np.asarray(Phi, float)


@checked
def ridge_fit(Phi: ArrayLike, t: ArrayLike, lambda_: ArrayLike) -> Array:
    """The coefficients with the least penalised error.

    Returns:
        w = (Φᵀ Φ + λ I)⁻¹ Φᵀ t

    Arguments:
        Phi: Φ, shape (N, M + 1)
        t: t, shape (N,)
        lambda_: λ, a number, at least 0

    Requires:
        M ≥ 0

    Derived in `pr-symbolic derive polynomial-ridge`.
    """
    sizes = Sizes()
    Phi = sizes.array("Phi", Phi, "N", "M + 1", scan=False)
    t = sizes.array("t", t, "N", scan=False)
    lambda_ = sizes.number("lambda_", lambda_, at_least=0)
    M = sizes["M + 1"] - 1
    require(M >= 0, "Phi: M ≥ 0 must hold")
    w = solve_least_squares(Phi, t, lambda_, "Phi, lambda_: Φᵀ Φ + λ I is singular")
    return np.asarray(w, float)
