"""Decoupling and whitening.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked, nonnegative, nonzero
from ..primitives.linear import cholesky_factor, eigenpairs


@checked
def decoupling_matrix(Sigma: ArrayLike) -> Array:
    """The eigenvectors of a covariance as rows, with the largest variance first.

    Returns:
        W = eigvecs(Σₓ)ᵀ

    Arguments:
        Sigma: Σₓ, shape (p, p)

    Requires:
        Σₓ ≻ 0

    Derived in `pr-symbolic derive whitening`.
    """
    sizes = Sizes()
    Sigma = sizes.array("Sigma", Sigma, "p", "p", scan=False)
    cholesky_factor(Sigma, "Sigma is singular, or is not symmetric positive definite")
    W = eigenpairs(Sigma, None, "Sigma is not symmetric")[1].T
    return np.asarray(W, float)


@checked
def whitening_matrix(Sigma: ArrayLike) -> Array:
    """A matrix W that makes the covariance of W x the identity.

    Returns:
        W = (diag(eigvals(Σₓ)))^(-1/2) eigvecs(Σₓ)ᵀ

    Arguments:
        Sigma: Σₓ, shape (p, p)

    Requires:
        Σₓ ≻ 0

    Derived in `pr-symbolic derive whitening`.
    """
    sizes = Sizes()
    Sigma = sizes.array("Sigma", Sigma, "p", "p", scan=False)
    cholesky_factor(Sigma, "Sigma is singular, or is not symmetric positive definite")
    t1 = eigenpairs(Sigma, None, "Sigma is not symmetric")
    t2 = nonzero(t1[0], "Sigma: eigvals(Σₓ) is zero, and the formula divides by it")
    W = (t1[1] / np.sqrt(nonnegative(t2, "Sigma: eigvals(Σₓ) must not be negative, for its root"))).T
    return np.asarray(W, float)
