"""The serial perceptron and its convergence.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Numbers, Sizes, checked, require


@checked
def perceptron_step(y: ArrayLike, a: ArrayLike, eta: ArrayLike) -> Array:
    """The update for one sample.

    Returns:
        aₙext = a + η y

    Arguments:
        y: y, shape (q,)
        a: a, shape (q,)
        eta: η, a number

    Requires:
        η > 0

    Derived in `pr-symbolic derive perceptron-serial`.
    """
    sizes = Sizes()
    y = sizes.array("y", y, "q", scan=False)
    a = sizes.array("a", a, "q", scan=False)
    eta = sizes.number("eta", eta)
    require(eta > 0, "eta: η > 0 must hold")
    a_next = a + eta * y
    return np.asarray(a_next, float)


@checked
def mistake_bound(R: ArrayLike, gamma: ArrayLike, b: ArrayLike, eta: ArrayLike) -> Numbers:
    """The most updates that can be needed.

    Returns:
        updates = (R² + 2b/η)/γ²

    Arguments:
        R: R, a number
        gamma: γ, a number
        b: b, a number
        eta: η, a number

    Requires:
        η > 0
        γ > 0
        R > 0
        b ≥ 0

    Derived in `pr-symbolic derive perceptron-serial`.
    """
    sizes = Sizes()
    R = sizes.numbers("R", R)
    gamma = sizes.numbers("gamma", gamma)
    b = sizes.numbers("b", b)
    eta = sizes.numbers("eta", eta)
    require(eta > 0, "eta: η > 0 must hold")
    require(gamma > 0, "gamma: γ > 0 must hold")
    require(R > 0, "R: R > 0 must hold")
    require(b >= 0, "b: b ≥ 0 must hold")
    updates = (R**2 + 2 * b / eta) / gamma**2
    return sizes.spread(updates)
