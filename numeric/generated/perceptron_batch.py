"""The batch perceptron.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked


@checked
def perceptron_loss(Y: ArrayLike, a: ArrayLike) -> float:
    """The perceptron criterion, for rows from `augment`.

    Returns:
        J = -∑_(n: aᵀ yₙ≤0) aᵀ yₙ

    Arguments:
        Y: yₙ, shape (N, q)
        a: a, shape (q,)

    Derived in `pr-symbolic derive perceptron-batch`.
    """
    sizes = Sizes()
    Y = sizes.array("Y", Y, "N", "q", scan=False)
    a = sizes.array("a", a, "q", scan=False)
    J = -(a @ ((1.0 * (Y @ a <= 0)) @ Y))
    return float(J)


@checked
def perceptron_batch_step(Y: ArrayLike, a: ArrayLike, eta: ArrayLike) -> Array:
    """One batch update.

    Returns:
        aₙext = a + η ∑_(n: aᵀ yₙ≤0) yₙ

    Arguments:
        Y: yₙ, shape (N, q)
        a: a, shape (q,)
        eta: η, a number, above 0

    Derived in `pr-symbolic derive perceptron-batch`.
    """
    sizes = Sizes()
    Y = sizes.array("Y", Y, "N", "q", scan=False)
    a = sizes.array("a", a, "q", scan=False)
    eta = sizes.number("eta", eta, above=0)
    a_next = a + eta * ((1.0 * (Y @ a <= 0)) @ Y)
    return np.asarray(a_next, float)
