"""AdaBoost.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Numbers, Sizes, checked, nonnegative, nonzero


@checked
def weighted_error(weights: ArrayLike, y: ArrayLike, predictions: ArrayLike) -> float:
    """The weight of a learner's mistakes.

    Returns:
        ϵ = ∑ᵢ₌₁ᴺ wᵢ I[Gᵢ ≠ yᵢ]

    Arguments:
        weights: wᵢ, shape (N,)
        y: yᵢ, shape (N,), among -1 and 1
        predictions: Gᵢ, shape (N,), among -1 and 1

    Derived in `pr-symbolic derive adaboost`.
    """
    sizes = Sizes()
    weights = sizes.array("weights", weights, "N", scan=False)
    y = sizes.array("y", y, "N", among=(-1, 1))
    predictions = sizes.array("predictions", predictions, "N", among=(-1, 1))
    epsilon = weights @ (1.0 * (predictions != y))
    return float(epsilon)


@checked
def adaboost_weight(error: ArrayLike) -> Numbers:
    """A learner's vote.

    Returns:
        alpha = (1/2) ln((1 - ϵ)/ϵ)

    Arguments:
        error: ϵ, a number, above 0, below 1

    Derived in `pr-symbolic derive adaboost`.
    """
    sizes = Sizes()
    error = sizes.numbers("error", error, above=0, below=1)
    alpha = 0.5 * np.log((1 - error) / error)
    return sizes.spread(alpha)


@checked
def adaboost_reweight(weights: ArrayLike, y: ArrayLike, predictions: ArrayLike, alpha: ArrayLike) -> Array:
    """The next weights.

    Returns:
        wᵢ⁺ = (wᵢ/Z) e^(-α yᵢ Gᵢ)

    Where:
        Z := ∑ᵢ₌₁ᴺ wᵢ e^(-α yᵢ Gᵢ)

    Arguments:
        weights: wᵢ, shape (N,)
        y: yᵢ, shape (N,), among -1 and 1
        predictions: Gᵢ, shape (N,), among -1 and 1
        alpha: α, a number

    Derived in `pr-symbolic derive adaboost`.
    """
    sizes = Sizes()
    weights = sizes.array("weights", weights, "N", scan=False)
    y = sizes.array("y", y, "N", among=(-1, 1))
    predictions = sizes.array("predictions", predictions, "N", among=(-1, 1))
    alpha = sizes.number("alpha", alpha)
    t1 = -alpha * y * predictions
    t2 = np.max(t1)
    t3 = np.exp(t1 - t2) @ weights
    t4 = nonzero(t3, "weights, y, predictions, alpha: a sum or a product is zero, and the formula divides by it")
    w_plus = np.exp(-t2 - alpha * y * predictions) * weights / t4
    return np.asarray(w_plus, float)


@checked
def adaboost_vote(alphas: ArrayLike, predictions: ArrayLike) -> Array:
    """The weighted vote on each sample.

    Returns:
        fᵢ = ∑ₘ₌₁ᴹ αₘ Gₘᵢ

    Arguments:
        alphas: αₘ, shape (M,)
        predictions: Gₘᵢ, shape (M, N)

    Derived in `pr-symbolic derive adaboost`.
    """
    sizes = Sizes()
    alphas = sizes.array("alphas", alphas, "M", scan=False)
    predictions = sizes.array("predictions", predictions, "M", "N", scan=False)
    f = alphas @ predictions
    return np.asarray(f, float)


@checked
def adaboost_bound(errors: ArrayLike) -> float:
    """Bounds the training error.

    Returns:
        bound = ∏ₘ₌₁ᴹ Zₘ

    Where:
        Zₘ := 2√(ϵₘ (1 - ϵₘ))

    Arguments:
        errors: ϵₘ, shape (M,)

    Derived in `pr-symbolic derive adaboost`.
    """
    sizes = Sizes()
    errors = sizes.array("errors", errors, "M")
    Z_m = 2 * np.sqrt(nonnegative(errors * (1 - errors), "errors: ϵₘ (1 - ϵₘ) must not be negative, for its root"))
    bound = np.prod(Z_m)
    return float(bound)
