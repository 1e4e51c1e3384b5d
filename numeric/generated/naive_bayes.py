"""The naive Bayes classifier.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked, nonzero
from ..primitives.moments import counts_by_class, means_by_class, squares_by_class
from ..primitives.pairwise import squared_distances


@checked
def naive_bayes_fit(X: ArrayLike, labels: ArrayLike) -> tuple[Array, Array, Array]:
    """The means and variances of each class and feature, and the priors.

    Returns:
        μ̂ₖⱼ = (1/Nₖ) ∑_(n∈Cₖ) xₙⱼ
        v̂ₖⱼ = (1/Nₖ) ∑_(n∈Cₖ) (xₙⱼ - μ̂ₖⱼ)²
        P̂ₖ = Nₖ/N

    Where:
        Nₖ := ∑_(n∈Cₖ) 1

    Arguments:
        X: xₙⱼ, shape (N, p)
        labels: Cₖ, shape (N,), counted from 0

    Derived in `pr-symbolic derive naive-bayes`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "N", "p", scan=False)
    labels = sizes.labels("labels", labels, "N", classes="K")
    N = sizes["N"]
    K = sizes["K"]
    mu_hat = means_by_class(X, labels, K, "labels: a class is empty")
    N_k = counts_by_class(labels, K)
    v_hat = squares_by_class(X, mu_hat, labels) / nonzero(N_k, "labels: a class is empty")[:, None]
    P_hat = N_k / N
    return np.asarray(mu_hat, float), np.asarray(v_hat, float), np.asarray(P_hat, float)


@checked
def naive_bayes_log_joint(X: ArrayLike, means: ArrayLike, variances: ArrayLike, priors: ArrayLike) -> Array:
    """For each row of X and each class, the log of prior times likelihood.

    Returns:
        gₙₖ = ln Pₖ - (1/2) ∑ⱼ₌₁ᵖ (ln(2π vₖⱼ) + (xₙⱼ - μₖⱼ)²/vₖⱼ)

    Arguments:
        X: xₙⱼ, shape (N, p)
        means: μₖⱼ, shape (K, p)
        variances: vₖⱼ, shape (K, p), above 0
        priors: Pₖ, shape (K,), above 0

    Derived in `pr-symbolic derive naive-bayes`.
    """
    sizes = Sizes()
    X = sizes.array("X", X, "N", "p", scan=False)
    means = sizes.array("means", means, "K", "p")
    variances = sizes.array("variances", variances, "K", "p", above=0)
    priors = sizes.array("priors", priors, "K", above=0)
    t1 = 0.5 * (np.sum(np.log(2 * np.pi * variances), axis=1) + squared_distances(X, means, 1 / variances))
    g = np.log(priors) - t1
    return np.asarray(g, float)
