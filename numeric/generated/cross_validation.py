"""Hold-out, K-fold and leave-one-out validation.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.blocks import in_blocks
from ..primitives.checks import Array, Numbers, Sizes, checked, nonzero
from ..primitives.regression import gram_inverse_factors


@checked
def prediction_error(Phi: ArrayLike, t: ArrayLike, w: ArrayLike) -> float:
    """The mean squared error of a fit.

    Returns:
        E = (1/N) ∑ₙ₌₁ᴺ (tₙ - ϕₙᵀ w)²

    Arguments:
        Phi: ϕₙ, shape (N, D)
        t: tₙ, shape (N,)
        w: w, shape (D,)

    Derived in `pr-symbolic derive cross-validation`.
    """
    sizes = Sizes()
    Phi = sizes.array("Phi", Phi, "N", "D", scan=False)
    t = sizes.array("t", t, "N", scan=False)
    w = sizes.array("w", w, "D", scan=False)
    N = sizes["N"]
    t1 = t - Phi @ w
    E = (t1 @ t1) / N
    return float(E)


@checked
def leverages(Phi: ArrayLike, lambda_: ArrayLike) -> Array:
    """How much each target weighs in its own fitted value.

    Returns:
        hₙ = ϕₙᵀ A⁻¹ ϕₙ

    Where:
        A := ∑ₙ₌₁ᴺ ϕₙ ϕₙᵀ + λ I

    Arguments:
        Phi: ϕₙ, shape (N, D)
        lambda_: λ, a number, at least 0

    Derived in `pr-symbolic derive cross-validation`.
    """
    sizes = Sizes()
    Phi = sizes.array("Phi", Phi, "N", "D")
    lambda_ = sizes.number("lambda_", lambda_, at_least=0)
    D = sizes["D"]
    t1 = gram_inverse_factors(Phi, lambda_, "Phi, lambda_: A is singular")
    h = in_blocks(_leverages_block1, D, 1, Phi, t1[0], t1[1])
    return np.asarray(h, float)


def _leverages_block1(Phi_rows: Numbers, u: Numbers, u_2: Numbers) -> Array:
    t1 = np.einsum("ij,ij->i", Phi_rows @ u, Phi_rows @ u_2)
    return np.asarray(t1)


@checked
def loo_residuals(t: ArrayLike, fitted: ArrayLike, leverages: ArrayLike) -> Array:
    """By how much the fit without each sample misses it.

    Returns:
        eₙ = (tₙ - t̂ₙ)/(1 - hₙ)

    Arguments:
        t: tₙ, shape (N,)
        fitted: t̂ₙ, shape (N,)
        leverages: hₙ, shape (N,)

    Derived in `pr-symbolic derive cross-validation`.
    """
    sizes = Sizes()
    t = sizes.array("t", t, "N", scan=False)
    fitted = sizes.array("fitted", fitted, "N", scan=False)
    leverages = sizes.array("leverages", leverages, "N")
    e = (t - fitted) / nonzero(1 - leverages, "leverages: 1 - hₙ is zero, and the formula divides by it")
    return np.asarray(e, float)
