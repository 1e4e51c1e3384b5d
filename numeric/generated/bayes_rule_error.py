"""Bayes' rule and the error of the MAP decision.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked, nearly_equal, nonzero, require


@checked
def posterior(likelihoods: ArrayLike, priors: ArrayLike) -> Array:
    """The posteriors, from one row of likelihoods for each sample.

    Returns:
        qₙₖ = Pₖ fₙₖ/(∑ⱼ₌₁ᴷ Pⱼ fₙⱼ)

    Arguments:
        likelihoods: fₙₖ, shape (N, K), at least 0
        priors: Pₖ, shape (K,), at least 0

    Derived in `pr-symbolic derive bayes-rule-error`.
    """
    sizes = Sizes()
    likelihoods = sizes.array("likelihoods", likelihoods, "N", "K", scan=False, at_least=0)
    priors = sizes.array("priors", priors, "K", scan=False, at_least=0)
    t1 = nonzero(likelihoods @ priors, "likelihoods, priors: ∑ⱼ₌₁ᴷ Pⱼ fₙⱼ is zero, and the formula divides by it")
    q = priors * likelihoods / t1[:, None]
    return np.asarray(q, float)


@checked
def map_error(posteriors: ArrayLike) -> Array:
    """For each row of posteriors, the chance that the MAP decision is wrong.

    Returns:
        errorₙ = 1 - max[1 ≤ j ≤ K] qₙⱼ

    Arguments:
        posteriors: qₙₖ, shape (N, K), at least 0

    Requires:
        ∑ⱼ₌₁ᴷ qₙⱼ = 1

    Derived in `pr-symbolic derive bayes-rule-error`.
    """
    sizes = Sizes()
    posteriors = sizes.array("posteriors", posteriors, "N", "K", at_least=0)
    require(nearly_equal(np.sum(posteriors, axis=1), 1), "posteriors: ∑ⱼ₌₁ᴷ qₙⱼ = 1 must hold")
    error = 1 - np.max(posteriors, axis=1)
    return np.asarray(error, float)
