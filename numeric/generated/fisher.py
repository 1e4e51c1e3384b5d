"""Fisher's linear discriminant.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked
from ..primitives.linear import solve_vector
from ..primitives.moments import column_means, means_by_class, within_scatter


@checked
def scatter_matrices(X: ArrayLike, labels: ArrayLike) -> tuple[Array, Array]:
    """The scatter within and between two classes.

    Returns:
        S_w = ∑ₖ₌₁² ∑_(n∈Cₖ) (xₙ - μₖ) (xₙ - μₖ)ᵀ
        S_b = (μ₁ - μ₂) (μ₁ - μ₂)ᵀ

    Where:
        Nₖ := ∑_(n∈Cₖ) 1
        μₖ := (1/Nₖ) ∑_(n∈Cₖ) xₙ

    Arguments:
        X: xₙ, shape (N, p)
        labels: Cₖ, shape (N,), counted from 0

    Derived in `pr-symbolic derive fisher`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "N", "p", scan=False)
    labels = sizes.labels("labels", labels, "N", classes=2)
    mu_k = means_by_class(X, labels, 2, "labels: a class is empty")
    S_w = within_scatter(X, mu_k, labels)
    t1 = mu_k[0] - mu_k[1]
    S_b = t1[:, None] * t1
    return np.asarray(S_w, float), np.asarray(S_b, float)


@checked
def fisher_direction(X: ArrayLike, labels: ArrayLike) -> Array:
    """Fisher's direction, pointing towards class 0.

    Returns:
        w* = S_w⁻¹ (μ₁ - μ₂)

    Where:
        Nₖ := ∑_(n∈Cₖ) 1
        μₖ := (1/Nₖ) ∑_(n∈Cₖ) xₙ
        S_w := ∑ₖ₌₁² ∑_(n∈Cₖ) (xₙ - μₖ) (xₙ - μₖ)ᵀ

    Arguments:
        X: xₙ, shape (N, p)
        labels: Cₖ, shape (N,), counted from 0

    Derived in `pr-symbolic derive fisher`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "N", "p", scan=False)
    labels = sizes.labels("labels", labels, "N", classes=2)
    mu_k = means_by_class(X, labels, 2, "labels: a class is empty")
    S_w = within_scatter(X, mu_k, labels)
    w_star = solve_vector(S_w, mu_k[0] - mu_k[1], "X, labels: S_w is singular")
    return np.asarray(w_star, float)


@checked
def fisher_discriminant(X: ArrayLike, labels: ArrayLike) -> tuple[Array, float]:
    """Fisher's w and w_0, positive for class 0.

    Returns:
        w* = S_w⁻¹ (μ₁ - μ₂)
        w₀ = -(w*)ᵀ μ

    Where:
        μ := (1/N) ∑ₙ₌₁ᴺ xₙ
        Nₖ := ∑_(n∈Cₖ) 1
        μₖ := (1/Nₖ) ∑_(n∈Cₖ) xₙ
        S_w := ∑ₖ₌₁² ∑_(n∈Cₖ) (xₙ - μₖ) (xₙ - μₖ)ᵀ

    Arguments:
        X: xₙ, shape (N, p)
        labels: Cₖ, shape (N,), counted from 0

    Derived in `pr-symbolic derive fisher`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "N", "p", scan=False)
    labels = sizes.labels("labels", labels, "N", classes=2)
    mu_k = means_by_class(X, labels, 2, "labels: a class is empty")
    S_w = within_scatter(X, mu_k, labels)
    w_star = solve_vector(S_w, mu_k[0] - mu_k[1], "X, labels: S_w is singular")
    mu = column_means(X)
    w_0 = -(w_star @ mu)
    return np.asarray(w_star, float), float(w_0)
