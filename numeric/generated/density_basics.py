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
        P: P, a number

    Requires:
        0 ≤ P
        P ≤ 1

    Derived in `pr-symbolic derive density-basics`.
    """
    sizes = Sizes()
    N = sizes.count("N", N)
    P = sizes.numbers("P", P)
    require(P >= 0, "P: 0 ≤ P must hold")
    require(P <= 1, "P: P ≤ 1 must hold")
    mean = N * P
    variance = mean * (1 - P)
    return sizes.spread(mean), sizes.spread(variance)


@checked
def density_from_count(k: ArrayLike, N: ArrayLike, V: ArrayLike) -> Numbers:
    """The density in a region of volume V that holds k of the N samples.

    Returns:
        p̂ = k/(N V)

    Arguments:
        k: k, a number
        N: N, a number
        V: V, a number

    Requires:
        V > 0
        0 ≤ k
        k ≤ N

    Derived in `pr-symbolic derive density-basics`.
    """
    sizes = Sizes()
    N = sizes.count("N", N)
    k = sizes.numbers("k", k)
    V = sizes.numbers("V", V)
    require(V > 0, "V: V > 0 must hold")
    require(k >= 0, "k: 0 ≤ k must hold")
    require(k <= N, "k, N: k ≤ N must hold")
    p_hat = k / (N * V)
    return sizes.spread(p_hat)
