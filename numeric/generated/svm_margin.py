"""The margin of the SVM.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked, nonzero


@checked
def margin(w: ArrayLike) -> float:
    """The full width of the margin.

    Returns:
        ρ = 2/‖w‖

    Arguments:
        w: w, shape (p,)

    Derived in `pr-symbolic derive svm-margin`.
    """
    sizes = Sizes()
    w = sizes.array("w", w, "p")
    rho = 2 / nonzero(np.sqrt(w @ w), "w: ‖w‖ is zero, and the formula divides by it")
    return float(rho)


@checked
def svm_primal(w: ArrayLike, w_0: ArrayLike, X: ArrayLike, t: ArrayLike) -> tuple[float, Array]:
    """The objective, and each sample's constraint, which must not be negative.

    Returns:
        P = (1/2) ‖w‖²
        roomₙ = tₙ (wᵀ xₙ + w₀) - 1

    Arguments:
        w: w, shape (p,)
        w_0: w₀, a number
        X: xₙ, shape (N, p)
        t: tₙ, shape (N,), among -1 and 1

    Derived in `pr-symbolic derive svm-margin`.
    """
    sizes = Sizes()
    w = sizes.array("w", w, "p", scan=False)
    w_0 = sizes.number("w_0", w_0)
    X = sizes.array("X", X, "N", "p", scan=False)
    t = sizes.array("t", t, "N", scan=False, among=(-1, 1))
    P = 0.5 * (w @ w)
    room = t * (X @ w + w_0) - 1
    return float(P), np.asarray(room, float)
