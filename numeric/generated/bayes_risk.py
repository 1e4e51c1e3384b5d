"""Risk and the Bayes classifier.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.blocks import in_blocks
from ..primitives.checks import Array, Numbers, Sizes, checked, nearly_equal, require
from ..primitives.moments import column_means
from ..primitives.order import first_smallest


@checked
def conditional_risk(posteriors: ArrayLike, losses: ArrayLike) -> Array:
    """The risk of each action for each row. Action i costs losses[i, j] in class j.

    Returns:
        Rₙᵢ = ∑ⱼ₌₁ᴷ λᵢⱼ qₙⱼ

    Arguments:
        posteriors: qₙⱼ, shape (N, K), at least 0
        losses: λᵢⱼ, shape (A, K)

    Requires:
        ∑ⱼ₌₁ᴷ qₙⱼ = 1

    Derived in `pr-symbolic derive bayes-risk`.
    """
    sizes = Sizes()
    posteriors = sizes.array("posteriors", posteriors, "N", "K", scan=False, at_least=0)
    losses = sizes.array("losses", losses, "A", "K", scan=False)
    require(nearly_equal(np.sum(posteriors, axis=1), 1), "posteriors: ∑ⱼ₌₁ᴷ qₙⱼ = 1 must hold")
    R = (losses @ posteriors.T).T
    return np.asarray(R, float)


@checked
def bayes_decide(posteriors: ArrayLike, losses: ArrayLike) -> Array:
    """For each row of posteriors, the least risky action.

    Returns:
        cₙ = argmin[1 ≤ i ≤ A] ∑ⱼ₌₁ᴷ λᵢⱼ qₙⱼ

    Arguments:
        posteriors: qₙⱼ, shape (N, K), at least 0
        losses: λᵢⱼ, shape (A, K)

    Requires:
        ∑ⱼ₌₁ᴷ qₙⱼ = 1

    The position of a maximum or a minimum is counted from 0.

    Derived in `pr-symbolic derive bayes-risk`.
    """
    sizes = Sizes()
    posteriors = sizes.array("posteriors", posteriors, "N", "K", at_least=0)
    losses = sizes.array("losses", losses, "A", "K")
    A = sizes["A"]
    require(nearly_equal(np.sum(posteriors, axis=1), 1), "posteriors: ∑ⱼ₌₁ᴷ qₙⱼ = 1 must hold")
    c = in_blocks(_bayes_decide_block1, A, 1, posteriors, losses)
    return np.asarray(c, int)


def _bayes_decide_block1(posteriors_rows: Numbers, losses: Numbers) -> Array:
    t1 = first_smallest((losses @ posteriors_rows.T).T)
    return np.asarray(t1)


@checked
def mean_risk(posteriors: ArrayLike, losses: ArrayLike) -> float:
    """The mean risk of the least risky actions.

    Returns:
        R̄ = (1/N) ∑ₙ₌₁ᴺ min[1 ≤ i ≤ A] ∑ⱼ₌₁ᴷ λᵢⱼ qₙⱼ

    Arguments:
        posteriors: qₙⱼ, shape (N, K), at least 0
        losses: λᵢⱼ, shape (A, K)

    Requires:
        ∑ⱼ₌₁ᴷ qₙⱼ = 1

    Derived in `pr-symbolic derive bayes-risk`.
    """
    sizes = Sizes()
    posteriors = sizes.array("posteriors", posteriors, "N", "K", at_least=0)
    losses = sizes.array("losses", losses, "A", "K")
    A = sizes["A"]
    require(nearly_equal(np.sum(posteriors, axis=1), 1), "posteriors: ∑ⱼ₌₁ᴷ qₙⱼ = 1 must hold")
    R_bar = column_means(in_blocks(_mean_risk_block1, A, 1, posteriors, losses))
    return float(R_bar)


def _mean_risk_block1(posteriors_rows: Numbers, losses: Numbers) -> Array:
    t1 = np.min(losses @ posteriors_rows.T, axis=0)
    return np.asarray(t1)
