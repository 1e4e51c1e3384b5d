"""Losses and risks.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Numbers, Sizes, checked, positive, require
from ..primitives.moments import column_means


@checked
def zero_one_loss(y: ArrayLike, f: ArrayLike) -> Numbers:
    """The loss of each prediction f.

    Returns:
        L₀₁ = I[y ≠ f]

    Arguments:
        y: y, a number
        f: f, a number

    Derived in `pr-symbolic derive risk-minimisation`.
    """
    sizes = Sizes()
    y = sizes.numbers("y", y)
    f = sizes.numbers("f", f)
    L_01 = 1.0 * (y != f)
    return sizes.spread(L_01)


@checked
def squared_loss(y: ArrayLike, f: ArrayLike) -> Numbers:
    """The loss of each prediction f.

    Returns:
        L_sq = (y - f)²

    Arguments:
        y: y, a number
        f: f, a number

    Derived in `pr-symbolic derive risk-minimisation`.
    """
    sizes = Sizes()
    y = sizes.numbers("y", y)
    f = sizes.numbers("f", f)
    L_sq = (y - f) ** 2
    return sizes.spread(L_sq)


@checked
def absolute_loss(y: ArrayLike, f: ArrayLike) -> Numbers:
    """The loss of each prediction f.

    Returns:
        L_abs = |y - f|

    Arguments:
        y: y, a number
        f: f, a number

    Derived in `pr-symbolic derive risk-minimisation`.
    """
    sizes = Sizes()
    y = sizes.numbers("y", y)
    f = sizes.numbers("f", f)
    L_abs = abs(y - f)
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
        lambda_: λ, a number

    Requires:
        λ ≥ 0

    Derived in `pr-symbolic derive risk-minimisation`.
    """
    sizes = Sizes()
    risk = sizes.numbers("risk", risk)
    complexity = sizes.numbers("complexity", complexity)
    lambda_ = sizes.numbers("lambda_", lambda_)
    require(lambda_ >= 0, "lambda_: λ ≥ 0 must hold")
    R_str = risk + lambda_ * complexity
    return sizes.spread(R_str)
