"""Hoeffding's inequality and PAC learning.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Numbers, Sizes, checked


@checked
def hoeffding_bound(N: ArrayLike, epsilon: ArrayLike, hypotheses: ArrayLike) -> Numbers:
    """Bounds the probability that the empirical risk of any hypothesis is off by epsilon. It may exceed 1.

    Returns:
        bound = 2M e^(-2N ϵ²)

    Arguments:
        N: N, a number
        epsilon: ϵ, a number, above 0
        hypotheses: M, a number

    Derived in `pr-symbolic derive hoeffding-pac`.
    """
    sizes = Sizes()
    N = sizes.count("N", N)
    hypotheses = sizes.count("hypotheses", hypotheses)
    epsilon = sizes.numbers("epsilon", epsilon, above=0)
    bound = 2 * hypotheses * np.exp(-2 * N * epsilon**2)
    return sizes.spread(bound)


@checked
def pac_sample_size(epsilon: ArrayLike, delta: ArrayLike, hypotheses: ArrayLike) -> Numbers:
    """The fewest samples that bring Hoeffding's bound down to delta.

    Returns:
        samples = ⌈(1/(2ϵ²)) ln(2M/δ)⌉

    Arguments:
        epsilon: ϵ, a number, above 0
        delta: δ, a number, above 0, below 1
        hypotheses: M, a number

    Derived in `pr-symbolic derive hoeffding-pac`.
    """
    sizes = Sizes()
    hypotheses = sizes.count("hypotheses", hypotheses)
    epsilon = sizes.numbers("epsilon", epsilon, above=0)
    delta = sizes.numbers("delta", delta, above=0, below=1)
    samples = np.ceil(np.log(2 * hypotheses / delta) / (2 * epsilon**2))
    return sizes.spread(samples)
