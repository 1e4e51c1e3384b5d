"""The reject option.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked, nearly_equal, require
from ..primitives.order import first_largest


@checked
def decide_or_reject(posteriors: ArrayLike, lambda_r: ArrayLike, lambda_s: ArrayLike) -> Array:
    """The class of each row, or -1 to reject it. Rejecting costs lambda_r, and an error lambda_s.

    Returns:
        cₙ = {0 if max[1 ≤ j ≤ K] qₙⱼ < τ; argmax[1 ≤ j ≤ K] qₙⱼ otherwise}

    Where:
        τ := 1 - λᵣ/λₛ

    Arguments:
        posteriors: qₙₖ, shape (N, K)
        lambda_r: λᵣ, a number
        lambda_s: λₛ, a number

    Requires:
        λₛ > 0
        λᵣ ≥ 0
        ∑ⱼ₌₁ᴷ qₙⱼ = 1
        qₙₖ ≥ 0

    The position of a maximum or a minimum is counted from 0.

    Derived in `pr-symbolic derive reject-option`.
    """
    sizes = Sizes()
    posteriors = sizes.array("posteriors", posteriors, "N", "K", scan=False)
    lambda_r = sizes.number("lambda_r", lambda_r)
    lambda_s = sizes.number("lambda_s", lambda_s)
    require(lambda_s > 0, "lambda_s: λₛ > 0 must hold")
    require(lambda_r >= 0, "lambda_r: λᵣ ≥ 0 must hold")
    require(nearly_equal(np.sum(posteriors, axis=1), 1), "posteriors: ∑ⱼ₌₁ᴷ qₙⱼ = 1 must hold")
    require(posteriors >= 0, "posteriors: qₙₖ ≥ 0 must hold")
    tau = 1 - lambda_r / lambda_s
    c = np.where(np.max(posteriors, axis=1) < tau, 0, first_largest(posteriors) + 1)
    c_2 = c - 1
    return np.asarray(c_2, int)
