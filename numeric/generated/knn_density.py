"""The nearest-neighbour density estimate.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.blocks import in_blocks
from ..primitives.checks import Array, Numbers, Sizes, checked, defined, positive, require
from ..primitives.order import order_statistic
from ..primitives.pairwise import squared_distances
from ..primitives.special import log_gamma


@checked
def knn_density(X: ArrayLike, samples: ArrayLike, k: ArrayLike) -> Array:
    """The density at each row of X, from its k nearest samples.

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
    t2 = defined(log_gamma(t1 + 1), "X: Γ(p/2 + 1) is undefined or too large")
    density = in_blocks(_knn_density_block1, N, 1, X, samples, k, p, np.log(k) - np.log(N) - t1 * np.log(np.pi), t2)
    return np.asarray(density, float)


def _knn_density_block1(X_rows: Numbers, samples: Numbers, k: Numbers, p: Numbers, u: Numbers, u_2: Numbers) -> Array:
    t1 = np.sqrt(order_statistic(squared_distances(X_rows, samples), k, "k is more than the number of values"))
    t2 = np.exp(u - p * np.log(positive(t1, "X, samples, k: a value must be positive, for its logarithm")) + u_2)
    return np.asarray(t2)
