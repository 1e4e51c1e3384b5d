"""The nearest-neighbour density estimate.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Array, Sizes, checked, defined, positive, require
from ..primitives.nearest import ranked_distances
from ..primitives.special import log_gamma


@checked
def knn_density(X: ArrayLike, samples: ArrayLike, k: ArrayLike) -> Array:
    """The density at each row of X, from its k nearest samples. A row equal to all k is a ValueError.

    Returns:
        densityᵣ = exp(ln k - ln N - (p/2) ln π - p ln(√(min[1 ≤ n ≤ N, ∑ₘ₌₁ᴺ I[‖xᵣ′ - xₘ‖² ≤ ‖xᵣ′ -
            xₙ‖²] ≥ k] ‖xᵣ′ - xₙ‖²)) + ln(Γ(p/2 + 1)))

    Arguments:
        X: xᵣ′, shape (R, p)
        samples: xₙ, shape (N, p)
        k: k, a number

    Requires:
        k ≤ N

    Derived in `pr-symbolic derive knn-density`.
    """
    sizes = Sizes()
    k = sizes.count("k", k)
    X = sizes.array("X", X, "R", "p")
    samples = sizes.array("samples", samples, "N", "p")
    p = sizes["p"]
    N = sizes["N"]
    require(k <= N, "k: k ≤ N must hold")
    t1 = 0.5 * p
    t2 = np.sqrt(ranked_distances(X, samples, k, "k is more than the number of values"))
    t3 = p * np.log(positive(t2, "X, samples, k: a value must be positive, for its logarithm"))
    t4 = defined(log_gamma(t1 + 1), "X: Γ(p/2 + 1) is undefined or too large")
    density = np.exp(np.log(k) - np.log(N) - t1 * np.log(np.pi) - t3 + t4)
    return np.asarray(density, float)
