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
        posteriors: qₙₖ, shape (N, K), at least 0
        lambda_r: λᵣ, a number, at least 0
        lambda_s: λₛ, a number, above 0

    Requires:
        ∑ⱼ₌₁ᴷ qₙⱼ = 1

    The position of a maximum or a minimum is counted from 0.

    Derived in `pr-symbolic derive reject-option`.
    """
    sizes = Sizes()
    posteriors = sizes.array("posteriors", posteriors, "N", "K", scan=False, at_least=0)
    lambda_r = sizes.number("lambda_r", lambda_r, at_least=0)
    lambda_s = sizes.number("lambda_s", lambda_s, above=0)
    require(nearly_equal(np.sum(posteriors, axis=1), 1), "posteriors: ∑ⱼ₌₁ᴷ qₙⱼ = 1 must hold")
    tau = 1 - lambda_r / lambda_s
    c = np.where(np.max(posteriors, axis=1) < tau, 0, first_largest(posteriors) + 1)
    c_2 = c - 1
    return np.asarray(c_2, int)
