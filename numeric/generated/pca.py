"""Principal component analysis.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.blocks import sum_in_blocks
from ..primitives.checks import Array, Numbers, Sizes, checked, require
from ..primitives.linear import eigenpairs
from ..primitives.moments import centred_scatter, column_means
from ..primitives.order import valid_positions


@checked
def pca_projection(X: ArrayLike, r: ArrayLike) -> Array:
    """The first r principal components, as columns. (X - X.mean(0)) @ W projects onto them.

    Returns:
        W = [(eigvecs(Σ))ⱼₖ]ⱼₖ

    Where:
        x̄ := (1/n) ∑ᵢ₌₁ⁿ xᵢ
        zᵢ := xᵢ - x̄
        Σ := (1/n) ∑ᵢ₌₁ⁿ zᵢ zᵢᵀ

    Arguments:
        X: xᵢ, shape (n, D)
        r: r, a number

    Requires:
        r ≤ D

    Derived in `pr-symbolic derive pca`.
    """
    sizes = Sizes()
    r = sizes.count("r", r)
    X = sizes.array("X", X, "n", "D", scan=False)
    n = sizes["n"]
    D = sizes["D"]
    require(r <= D, "r: r ≤ D must hold")
    Sigma = centred_scatter(X) / n
    t1 = valid_positions(np.arange(r, dtype=float), D, "X: an index is out of range")
    W = np.take(eigenpairs(Sigma, None, "X: Σ is not symmetric")[1], t1, axis=1)
    return np.asarray(W, float)


@checked
def reconstruction_error(X: ArrayLike, W: ArrayLike) -> float:
    """The mean squared distance of the centred rows from their projections onto the columns of W.

    Returns:
        ε = (1/n) ∑ᵢ₌₁ⁿ ‖zᵢ - W Wᵀ zᵢ‖²

    Where:
        x̄ := (1/n) ∑ᵢ₌₁ⁿ xᵢ
        zᵢ := xᵢ - x̄

    Arguments:
        X: xᵢ, shape (n, D)
        W: W, shape (D, r)

    Requires:
        r ≤ D

    Derived in `pr-symbolic derive pca`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "n", "D")
    W = sizes.array("W", W, "D", "r")
    n = sizes["n"]
    D = sizes["D"]
    r = sizes["r"]
    require(r <= D, "X: r ≤ D must hold")
    x_bar = column_means(X)
    varepsilon = sum_in_blocks(_reconstruction_error_block1, D, 1, X, x_bar, W @ W.T) / n
    return float(varepsilon)


def _reconstruction_error_block1(X_rows: Numbers, x_bar: Numbers, u: Numbers) -> Array:
    t1 = X_rows - x_bar
    t2 = t1 - t1 @ u.T
    t3 = np.einsum("ij,ij->", t2, t2)
    return np.asarray(t3)
