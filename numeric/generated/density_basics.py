"""Estimating a density by counting.

Written by `pr-symbolic generate`. Do not edit.
"""

from numpy.typing import ArrayLike

from ..primitives.checks import Numbers, Sizes, checked, require


@checked
def count_moments(N: ArrayLike, P: ArrayLike) -> tuple[Numbers, Numbers]:
    """The mean and variance of the count.

    Returns:
        mean = N P
        variance = N P (1 - P)

    Arguments:
        N: N, a number
        P: P, a number, at least 0, at most 1

    Derived in `pr-symbolic derive density-basics`.
    """
    sizes = Sizes()
    N = sizes.count("N", N)
    P = sizes.numbers("P", P, scan=False, at_least=0, at_most=1)
    mean = N * P
    variance = mean * (1 - P)
    return sizes.spread(mean), sizes.spread(variance)


@checked
def density_from_count(k: ArrayLike, N: ArrayLike, V: ArrayLike) -> Numbers:
    """The density in a region of volume V that holds k of the N samples.

    Returns:
        p̂ = k/(N V)

    Arguments:
        k: k, a number, at least 0
        N: N, a number
        V: V, a number, above 0

    Requires:
        k ≤ N

    Derived in `pr-symbolic derive density-basics`.
    """
    sizes = Sizes()
    N = sizes.count("N", N)
    k = sizes.numbers("k", k, scan=False, at_least=0)
    V = sizes.numbers("V", V, above=0)
    require(k <= N, "k, N: k ≤ N must hold")
    p_hat = k / (N * V)
    return sizes.spread(p_hat)
