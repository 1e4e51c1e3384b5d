"""The criteria of a decision tree.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Numbers, Sizes, checked, nonzero
from ..primitives.special import times_log


@checked
def entropy_by_row(shares: ArrayLike) -> Array:
    """The entropy of each row, in bits.

    Returns:
        Hᵥ = -∑ₖ₌₁ᴷ rᵥₖ log₂ rᵥₖ

    Arguments:
        shares: rᵥₖ, shape (V, K)

    Derived in `pr-symbolic derive decision-tree`.
    """
    sizes = Sizes()
    shares = sizes.array("shares", shares, "V", "K")
    H = -np.sum(times_log(shares, shares, "shares must be positive, for its logarithm"), axis=1) / np.log(2)
    return np.asarray(H, float)


@checked
def gini_by_row(shares: ArrayLike) -> Array:
    """The Gini index of each row.

    Returns:
        Gᵥ = ∑ₖ₌₁ᴷ rᵥₖ (1 - rᵥₖ)

    Arguments:
        shares: rᵥₖ, shape (V, K)

    Derived in `pr-symbolic derive decision-tree`.
    """
    sizes = Sizes()
    shares = sizes.array("shares", shares, "V", "K", scan=False)
    G = np.einsum("ij,ij->i", shares, 1 - shares)
    return np.asarray(G, float)


@checked
def impurity_fall(impurity: ArrayLike, shares: ArrayLike, impurities: ArrayLike) -> Array:
    """The fall in impurity, with a row for each split.

    Returns:
        Fₛ = U - ∑ᵥ₌₁ⱽ qₛᵥ Uₛᵥ

    Arguments:
        impurity: U, a number
        shares: qₛᵥ, shape (M, V)
        impurities: Uₛᵥ, shape (M, V)

    Derived in `pr-symbolic derive decision-tree`.
    """
    sizes = Sizes()
    impurity = sizes.number("impurity", impurity)
    shares = sizes.array("shares", shares, "M", "V", scan=False)
    impurities = sizes.array("impurities", impurities, "M", "V", scan=False)
    F = impurity - np.einsum("ij,ij->i", shares, impurities)
    return np.asarray(F, float)


@checked
def relative_gain(gain: ArrayLike, split_entropy: ArrayLike) -> Numbers:
    """The gain ratio.

    Returns:
        GainRatio = Gain/S

    Arguments:
        gain: Gain, a number
        split_entropy: S, a number

    Derived in `pr-symbolic derive decision-tree`.
    """
    sizes = Sizes()
    gain = sizes.numbers("gain", gain, scan=False)
    split_entropy = sizes.numbers("split_entropy", split_entropy)
    GainRatio = gain / nonzero(split_entropy, "split_entropy is zero, and the formula divides by it")
    return sizes.spread(GainRatio)
