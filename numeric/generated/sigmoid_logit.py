"""The sigmoid and the log-odds.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Numbers, Sizes, checked


@checked
def sigmoid(z: ArrayLike) -> Numbers:
    """The probability that each score stands for.

    Returns:
        y = 1/(1 + e⁻ᶻ)

    Arguments:
        z: z, a number

    Derived in `pr-symbolic derive sigmoid-logit`.
    """
    sizes = Sizes()
    z = sizes.numbers("z", z)
    y = 1 / (1 + np.exp(-z))
    return sizes.spread(y)


@checked
def logit(p: ArrayLike) -> Numbers:
    """The log-odds of each probability.

    Returns:
        z = ln(p/(1 - p))

    Arguments:
        p: p, a number, above 0, below 1

    Derived in `pr-symbolic derive sigmoid-logit`.
    """
    sizes = Sizes()
    p = sizes.numbers("p", p, above=0, below=1)
    z = np.log(p / (1 - p))
    return sizes.spread(z)
