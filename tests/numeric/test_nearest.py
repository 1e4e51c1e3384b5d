"""The shortlists of nearest centres, against every difference, on data that single precision cannot tell apart."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from numeric.primitives.nearest import nearest_centres, ranked_distances

DISTORTIONS = {
    "plain": lambda X: X,
    "offset": lambda X: X + 1e9,
    "tiny": lambda X: X * 1e-120,
    "huge": lambda X: X * 1e120,
    "ties": np.round,
    "near ties": lambda X: np.round(X) + 1e-9 * X,
    "far clusters": lambda X: X + 1e6 * (np.arange(len(X)) % 2)[:, None],
    "an outlier": lambda X: np.vstack([X[1:], 1e40 * X[:1]]),
    "long tails": lambda X: np.exp(8 * X),
}


@pytest.mark.parametrize("kind", DISTORTIONS)
@pytest.mark.parametrize(("D", "count", "k"), [(1, 1001, 3), (6, 700, 5), (6, 200, 1), (3, 400, 60)])
def test_the_nearest_and_the_kth_nearest(kind, D, count, k):
    random = np.random.default_rng(count)
    X, centres = (DISTORTIONS[kind](random.normal(size=(rows, D))) for rows in (150, count))
    squares = cdist(X, centres, "sqeuclidean")
    found = nearest_centres(X, centres)
    assert_allclose(squares[np.arange(len(X)), found], squares.min(axis=1), rtol=1e-15)
    if kind == "ties":
        assert_array_equal(found, squares.argmin(axis=1))
    assert_allclose(ranked_distances(X, centres, k, ""), np.sort(squares)[:, k - 1], rtol=1e-11)
