"""The maximum likelihood estimate of a prior.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Numbers, Sizes, checked, require


@checked
def mle_prior(N_1: ArrayLike, N: ArrayLike) -> Numbers:
    """The prior of a class that has N_1 of the N samples.

    Returns:
        P̂ = N₁/N

    Arguments:
        N_1: N₁, a number, at least 0
        N: N, a number

    Requires:
        N₁ ≤ N

    Derived in `pr-symbolic derive mle-prior`.
    """
    sizes = Sizes()
    N = sizes.count("N", N)
    N_1 = sizes.numbers("N_1", N_1, scan=False, at_least=0)
    require(np.floor(N_1) == N_1, "N_1 must hold whole numbers")
    require(N_1 <= N, "N_1, N: N₁ ≤ N must hold")
    P_hat = N_1 / N
    return sizes.spread(P_hat)
