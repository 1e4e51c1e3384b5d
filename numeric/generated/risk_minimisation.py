"""Losses and risks.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Numbers, Sizes, checked, positive
from ..primitives.moments import column_means


@checked
def zero_one_loss(y: ArrayLike, predictions: ArrayLike) -> Numbers:
    """The loss of each prediction.

    Returns:
        L₀₁ = I[y ≠ f]

    Arguments:
        y: y, a number
        predictions: f, a number

    Derived in `pr-symbolic derive risk-minimisation`.
    """
    sizes = Sizes()
    y = sizes.numbers("y", y)
    predictions = sizes.numbers("predictions", predictions)
    L_01 = 1.0 * (y != predictions)
    return sizes.spread(L_01)


@checked
def squared_loss(y: ArrayLike, predictions: ArrayLike) -> Numbers:
    """The loss of each prediction.

    Returns:
        L_sq = (y - f)²

    Arguments:
        y: y, a number
        predictions: f, a number

    Derived in `pr-symbolic derive risk-minimisation`.
    """
    sizes = Sizes()
    y = sizes.numbers("y", y, scan=False)
    predictions = sizes.numbers("predictions", predictions, scan=False)
    L_sq = (y - predictions) ** 2
    return sizes.spread(L_sq)


@checked
def absolute_loss(y: ArrayLike, predictions: ArrayLike) -> Numbers:
    """The loss of each prediction.

    Returns:
        L_abs = |y - f|

    Arguments:
        y: y, a number
        predictions: f, a number

    Derived in `pr-symbolic derive risk-minimisation`.
    """
    sizes = Sizes()
    y = sizes.numbers("y", y, scan=False)
    predictions = sizes.numbers("predictions", predictions, scan=False)
    L_abs = abs(y - predictions)
    return sizes.spread(L_abs)


@checked
def log_loss(P: ArrayLike) -> Numbers:
    """The loss of each probability given to the truth.

    Returns:
        L_log = -ln P

    Arguments:
        P: P, a number

    Derived in `pr-symbolic derive risk-minimisation`.
    """
    sizes = Sizes()
    P = sizes.numbers("P", P)
    L_log = -np.log(positive(P, "P must be positive, for its logarithm"))
    return sizes.spread(L_log)


@checked
def mean_loss(losses: ArrayLike) -> float:
    """The empirical risk, from the losses.

    Returns:
        Rₑₘₚ = (1/n) ∑ᵢ₌₁ⁿ ℓᵢ

    Arguments:
        losses: ℓᵢ, shape (n,)

    Derived in `pr-symbolic derive risk-minimisation`.
    """
    sizes = Sizes()
    losses = sizes.array("losses", losses, "n", scan=False)
    R_emp = column_means(losses)
    return float(R_emp)


@checked
def penalised_risk(risk: ArrayLike, complexity: ArrayLike, lambda_: ArrayLike) -> Numbers:
    """The structural risk, from the empirical.

    Returns:
        Rₛₜᵣ = Rₑₘₚ + λ J

    Arguments:
        risk: Rₑₘₚ, a number
        complexity: J, a number
        lambda_: λ, a number, at least 0

    Derived in `pr-symbolic derive risk-minimisation`.
    """
    sizes = Sizes()
    risk = sizes.numbers("risk", risk, scan=False)
    complexity = sizes.numbers("complexity", complexity, scan=False)
    lambda_ = sizes.numbers("lambda_", lambda_, scan=False, at_least=0)
    R_str = risk + lambda_ * complexity
    return sizes.spread(R_str)
