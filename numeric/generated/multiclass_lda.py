"""Linear discriminant analysis for several classes.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked, require
from ..primitives.linear import eigenpairs, is_symmetric
from ..primitives.moments import column_means, counts_by_class, means_by_class, weighted_scatter, within_scatter
from ..primitives.order import valid_positions


@checked
def lda_projection(X: ArrayLike, labels: ArrayLike, r: ArrayLike) -> Array:
    """The r most discriminating directions, as columns. X @ W projects onto them.

    Returns:
        W = [(eigvecs(S_b, S_w))ⱼₖ]ⱼₖ

    Where:
        m := (1/N) ∑ₙ₌₁ᴺ xₙ
        Nₖ := ∑_(n∈Cₖ) 1
        mₖ := (1/Nₖ) ∑_(n∈Cₖ) xₙ
        S_w := ∑ₖ₌₁ᴷ ∑_(n∈Cₖ) (xₙ - mₖ) (xₙ - mₖ)ᵀ
        S_b := ∑ₖ₌₁ᴷ Nₖ (mₖ - m) (mₖ - m)ᵀ

    Arguments:
        X: xₙ, shape (N, D)
        labels: Cₖ, shape (N,), counted from 0
        r: r, a number

    Requires:
        r ≤ D
        S_b = S_bᵀ
        r ≤ K - 1

    Derived in `pr-symbolic derive multiclass-lda`.
    """
    sizes = Sizes()
    r = sizes.count("r", r)
    X = sizes.array("X", X, "N", "D", scan=False)
    labels = sizes.labels("labels", labels, "N", classes="K")
    D = sizes["D"]
    K = sizes["K"]
    require(r <= D, "r: r ≤ D must hold")
    m_k = means_by_class(X, labels, K, "labels: a class is empty")
    m = column_means(X)
    N_k = counts_by_class(labels, K)
    S_b = weighted_scatter(m_k, m, N_k)
    require(is_symmetric(S_b), "X, labels: S_b = S_bᵀ must hold")
    require(r <= K - 1, "r: r ≤ K - 1 must hold")
    S_w = within_scatter(X, m_k, labels)
    t1 = eigenpairs(S_b, S_w, "X, labels: S_w is singular, or is not symmetric positive definite")[1]
    W = np.take(t1, valid_positions(np.arange(r, dtype=float), D, "X, labels: an index is out of range"), axis=1)
    return np.asarray(W, float)
