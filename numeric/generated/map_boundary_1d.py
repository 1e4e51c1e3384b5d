"""The MAP boundary in one dimension.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Numbers, Sizes, checked, nonnegative, nonzero


@checked
def map_shared_threshold(mu_1: ArrayLike, mu_2: ArrayLike, sigma: ArrayLike, P_1: ArrayLike, P_2: ArrayLike) -> Numbers:
    """The boundary when both classes have one sigma.

    Returns:
        x = δ + (μ₁ + μ₂)/2

    Where:
        δ := (σ²/(μ₁ - μ₂)) ln(P₂/P₁)

    Arguments:
        mu_1: μ₁, a number
        mu_2: μ₂, a number
        sigma: σ, a number, above 0
        P_1: P₁, a number, above 0
        P_2: P₂, a number, above 0

    Derived in `pr-symbolic derive map-boundary-1d`.
    """
    sizes = Sizes()
    mu_1 = sizes.numbers("mu_1", mu_1, scan=False)
    mu_2 = sizes.numbers("mu_2", mu_2, scan=False)
    sigma = sizes.numbers("sigma", sigma, scan=False, above=0)
    P_1 = sizes.numbers("P_1", P_1, above=0)
    P_2 = sizes.numbers("P_2", P_2, above=0)
    t1 = nonzero(mu_1 - mu_2, "mu_1, mu_2: μ₁ - μ₂ is zero, and the formula divides by it")
    delta = sigma**2 * np.log(P_2 / P_1) / t1
    x = delta + 0.5 * (mu_1 + mu_2)
    return sizes.spread(x)


@checked
def map_threshold_discriminant(
    mu_1: ArrayLike,
    mu_2: ArrayLike,
    sigma_1: ArrayLike,
    sigma_2: ArrayLike,
    P_1: ArrayLike,
    P_2: ArrayLike,
) -> Numbers:
    """Negative where one class always wins.

    Returns:
        Δ = (μ₁ - μ₂)² + 2(σ₂ - σ₁) (σ₂ + σ₁) L

    Where:
        L := ln(P₁ σ₂/(P₂ σ₁))

    Arguments:
        mu_1: μ₁, a number
        mu_2: μ₂, a number
        sigma_1: σ₁, a number, above 0
        sigma_2: σ₂, a number, above 0
        P_1: P₁, a number, above 0
        P_2: P₂, a number, above 0

    Derived in `pr-symbolic derive map-boundary-1d`.
    """
    sizes = Sizes()
    mu_1 = sizes.numbers("mu_1", mu_1, scan=False)
    mu_2 = sizes.numbers("mu_2", mu_2, scan=False)
    sigma_1 = sizes.numbers("sigma_1", sigma_1, scan=False, above=0)
    sigma_2 = sizes.numbers("sigma_2", sigma_2, scan=False, above=0)
    P_1 = sizes.numbers("P_1", P_1, above=0)
    P_2 = sizes.numbers("P_2", P_2, above=0)
    L = np.log(P_1 * sigma_2 / (P_2 * sigma_1))
    Delta = (mu_1 - mu_2) ** 2 + 2 * (sigma_2 - sigma_1) * (sigma_2 + sigma_1) * L
    return sizes.spread(Delta)


@checked
def map_threshold_pair(
    mu_1: ArrayLike,
    mu_2: ArrayLike,
    sigma_1: ArrayLike,
    sigma_2: ArrayLike,
    P_1: ArrayLike,
    P_2: ArrayLike,
) -> tuple[Numbers, Numbers]:
    """The boundaries when the sigmas differ.

    Returns:
        x₁ = c/(b + σ₁ σ₂ √Δ)
        x₂ = (b + σ₁ σ₂ √Δ)/a

    Where:
        L := ln(P₁ σ₂/(P₂ σ₁))
        a := σ₂² - σ₁²
        b := σ₂² μ₁ - σ₁² μ₂
        c := -2σ₁² σ₂² L + σ₂² μ₁² - σ₁² μ₂²
        Δ := (μ₁ - μ₂)² + 2(σ₂ - σ₁) (σ₂ + σ₁) L

    Arguments:
        mu_1: μ₁, a number
        mu_2: μ₂, a number
        sigma_1: σ₁, a number, above 0
        sigma_2: σ₂, a number, above 0
        P_1: P₁, a number, above 0
        P_2: P₂, a number, above 0

    Derived in `pr-symbolic derive map-boundary-1d`.
    """
    sizes = Sizes()
    mu_1 = sizes.numbers("mu_1", mu_1, scan=False)
    mu_2 = sizes.numbers("mu_2", mu_2, scan=False)
    sigma_1 = sizes.numbers("sigma_1", sigma_1, scan=False, above=0)
    sigma_2 = sizes.numbers("sigma_2", sigma_2, scan=False, above=0)
    P_1 = sizes.numbers("P_1", P_1, above=0)
    P_2 = sizes.numbers("P_2", P_2, above=0)
    t1 = sigma_1**2
    t2 = sigma_2**2
    L = np.log(P_1 * sigma_2 / (P_2 * sigma_1))
    c = -2 * t1 * t2 * L + t2 * mu_1**2 - t1 * mu_2**2
    b = t2 * mu_1 - t1 * mu_2
    Delta = (mu_1 - mu_2) ** 2 + 2 * (sigma_2 - sigma_1) * (sigma_2 + sigma_1) * L
    t3 = np.sqrt(nonnegative(Delta, "mu_1, mu_2, sigma_1, sigma_2, P_1, P_2: Δ must not be negative, for its root"))
    t4 = b + sigma_1 * sigma_2 * t3
    t5 = nonzero(t4, "mu_1, mu_2, sigma_1, sigma_2, P_1, P_2: b + σ₁ σ₂ √Δ is zero, and the formula divides by it")
    x_1 = c / t5
    a = t2 - t1
    x_2 = t4 / nonzero(a, "sigma_1, sigma_2: a is zero, and the formula divides by it")
    return sizes.spread(x_1), sizes.spread(x_2)
