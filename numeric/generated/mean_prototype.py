"""The mean as a prototype.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked
from ..primitives.moments import means_by_class, squares_about


@checked
def class_means(X: ArrayLike, labels: ArrayLike) -> Array:
    """The mean of each class, as a row.

    Returns:
        μₖ = (1/Nₖ) ∑_(n∈Cₖ) xₙ

    Where:
        Nₖ := ∑_(n∈Cₖ) 1

    Arguments:
        X: xₙ, shape (N, p)
        labels: Cₖ, shape (N,), counted from 0

    Derived in `pr-symbolic derive mean-prototype`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "N", "p", scan=False)
    labels = sizes.labels("labels", labels, "N", classes="K")
    K = sizes["K"]
    mu = means_by_class(X, labels, K, "labels: a class is empty")
    return np.asarray(mu, float)


@checked
def prototype_error(X: ArrayLike, z: ArrayLike) -> float:
    """The sum of the squared distances from z to the samples of one class.

    Returns:
        J = ∑ₙ ‖xₙ - z‖²

    Arguments:
        X: xₙ, shape (N, p)
        z: z, shape (p,)

    Derived in `pr-symbolic derive mean-prototype`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "N", "p", scan=False)
    z = sizes.array("z", z, "p", scan=False)
    J = squares_about(X, z)
    return float(J)
