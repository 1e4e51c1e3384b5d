"""The serial perceptron and its convergence.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Numbers, Sizes, checked


@checked
def perceptron_step(y: ArrayLike, a: ArrayLike, eta: ArrayLike) -> Array:
    """The update for one sample.

    Returns:
        aₙext = a + η y

    Arguments:
        y: y, shape (q,)
        a: a, shape (q,)
        eta: η, a number, above 0

    Derived in `pr-symbolic derive perceptron-serial`.
    """
    sizes = Sizes()
    y = sizes.array("y", y, "q", scan=False)
    a = sizes.array("a", a, "q", scan=False)
    eta = sizes.number("eta", eta, above=0)
    a_next = a + eta * y
    return np.asarray(a_next, float)


@checked
def mistake_bound(R: ArrayLike, gamma: ArrayLike, b: ArrayLike, eta: ArrayLike) -> Numbers:
    """The most updates that can be needed.

    Returns:
        updates = (R² + 2b/η)/γ²

    Arguments:
        R: R, a number, above 0
        gamma: γ, a number, above 0
        b: b, a number, at least 0
        eta: η, a number, above 0

    Derived in `pr-symbolic derive perceptron-serial`.
    """
    sizes = Sizes()
    R = sizes.numbers("R", R, scan=False, above=0)
    gamma = sizes.numbers("gamma", gamma, above=0)
    b = sizes.numbers("b", b, scan=False, at_least=0)
    eta = sizes.numbers("eta", eta, above=0)
    updates = (R**2 + 2 * b / eta) / gamma**2
    return sizes.spread(updates)
