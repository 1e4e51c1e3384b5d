"""Risks, regressions, projections and sample sizes, against SciPy and scikit-learn."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats
from scipy.linalg import subspace_angles
from scipy.optimize import approx_fprime, brentq, minimize_scalar
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression

import numeric

sizes = pytest.mark.parametrize(("N", "D"), [(9, 1), (40, 3), (300, 7)])


def samples(N, D):
    random = np.random.default_rng(N)
    X = random.normal(size=(N, D)) @ random.normal(size=(D, D)) + 1
    return X, X @ random.normal(size=D) + random.normal(size=N), random.normal(size=D) / D


@pytest.mark.parametrize("N", [2, 31])
def test_each_empirical_risk_is_scikit_learns(N):
    random = np.random.default_rng(N)
    y, guesses, P = np.arange(N) % 2, random.integers(3, size=N), random.dirichlet([1, 1, 1], N)
    assert numeric.empirical_risk(y, guesses, "zero_one") == pytest.approx(metrics.zero_one_loss(y, guesses))
    assert numeric.empirical_risk(y, P[:, 0]) == pytest.approx(metrics.mean_squared_error(y, P[:, 0]))
    assert numeric.empirical_risk(y, P[:, 0], "absolute") == pytest.approx(metrics.mean_absolute_error(y, P[:, 0]))
    assert numeric.empirical_risk(y, P[:, 0], "log") == pytest.approx(metrics.log_loss(y, P[:, 0]))
    assert numeric.empirical_risk(guesses, P, "log") == pytest.approx(metrics.log_loss(guesses, P, labels=[0, 1, 2]))


@pytest.mark.parametrize(
    ("kind", "penalty", "best"), [("squared", 0, 3.4), ("squared", 0.7, 3.4 / 1.7), ("absolute", 0, 2)]
)
def test_the_best_constant(kind, penalty, best):
    found = minimize_scalar(lambda c: numeric.structural_risk([0, 1, 2, 4, 10], [c] * 5, c * c, penalty, kind))
    assert found.x == pytest.approx(best, abs=1e-6)


def test_the_empirical_risk_averages_to_the_expected_risk():
    values, chances = np.array([0, 1, 5]), np.array([0.5, 0.3, 0.2])
    draws = map(list, product(range(3), repeat=3))
    mean = sum(chances[draw].prod() * numeric.empirical_risk(values[draw], [2] * 3) for draw in draws)
    assert mean == pytest.approx(chances @ (values - 2) ** 2)


@sizes
def test_least_squares(N, D):
    X, y, a = samples(N, D)
    oracle = LinearRegression().fit(X, y)
    coefficients, intercept = numeric.least_squares_fit(X, y)
    assert_allclose([*coefficients, intercept], [*oracle.coef_, oracle.intercept_], atol=1e-10)
    assert_allclose(numeric.least_squares_fit(X + 1e6, y)[0], oracle.coef_, atol=1e-7)
    gradient = approx_fprime(a, lambda a: np.mean((y - X @ a) ** 2))
    assert_allclose(numeric.least_squares_gradient(X, y, a), gradient, atol=1e-4)


def test_the_sigmoid_and_the_logit_keep_their_digits_in_the_tails():
    z, p = np.array([-800, -40, -1, 0, 1e-9, 3, 800]), np.array([1e-300, 1e-9, 0.2, 0.5, 0.9, 1 - 1e-12])
    assert_allclose(numeric.sigmoid(z), special.expit(z), rtol=1e-14)
    assert_allclose(numeric.logit(p), special.logit(p), rtol=1e-14)


@sizes
def test_the_cross_entropy_and_its_derivatives(N, D):
    X, _, theta = samples(N, D)
    y = np.arange(N) % 2

    def oracle(theta):
        return metrics.log_loss(y, special.expit(X @ theta), normalize=False)

    assert numeric.cross_entropy(X, y, theta) == pytest.approx(oracle(theta))
    assert_allclose(numeric.logistic_gradient(X, y, theta), approx_fprime(theta, oracle), atol=1e-3)
    hessian = approx_fprime(theta, lambda theta: numeric.logistic_gradient(X, y, theta))
    assert_allclose(numeric.logistic_hessian(X, theta), hessian.reshape(D, D), atol=1e-3)


@pytest.mark.parametrize(("N", "D", "K", "r"), [(12, 2, 2, 1), (50, 4, 3, 2), (203, 6, 5, 3)])
def test_lda_spans_scikit_learns_subspace(N, D, K, r):
    random = np.random.default_rng(N)
    labels = np.append(np.arange(K), random.integers(K, size=N - K))
    X = samples(N, D)[0] + random.normal(size=(K, D))[labels]
    oracle = LinearDiscriminantAnalysis(solver="eigen").fit(X, labels)
    assert subspace_angles(numeric.lda_projection(X, labels, r), oracle.scalings_[:, :r]).max() < 1e-7


@sizes
def test_pca_loses_the_discarded_eigenvalues(N, D):
    X, r = samples(N, D)[0], (D + 1) // 2
    oracle, W = PCA().fit(X), numeric.pca_projection(X, r)
    assert_allclose(np.abs(oracle.components_[:r] @ W), np.eye(r), atol=1e-9)
    assert numeric.reconstruction_error(X, W) == pytest.approx(oracle.explained_variance_[r:].sum() * (N - 1) / N)


@pytest.mark.parametrize(("N", "epsilon"), [(10, 0.3), (100, 0.1), (2000, 0.03)])
def test_hoeffding_bounds_the_exact_tails(N, epsilon):
    counts = np.arange(N + 1)
    tails = stats.binom.pmf(counts[np.abs(counts / N - 0.5) >= epsilon - 1e-12], N, 0.5).sum()
    assert tails < numeric.hoeffding_bound(N, epsilon, 1) < 10 * tails


@pytest.mark.parametrize(("epsilon", "delta", "hypotheses"), [(0.1, 0.05, 1), (0.02, 0.01, 1000), (0.3, 1e-6, 2**80)])
def test_the_sample_size_is_the_least_that_meets_the_bound(epsilon, delta, hypotheses):
    N = numeric.pac_sample_size(epsilon, delta, hypotheses)
    assert np.ceil(brentq(lambda N: 2.0 * hypotheses * np.exp(-2 * N * epsilon**2) - delta, 0, 1e6)) == N
    assert (
        numeric.hoeffding_bound(N, epsilon, hypotheses) <= delta < numeric.hoeffding_bound(N - 1, epsilon, hypotheses)
    )


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("loss", ([1], [1], "hinge"), "kind must be"),
        ("loss", ([1, 2], [1]), "predictions has shape"),
        ("loss", ([1], [1.5], "log"), "predictions must hold probabilities"),
        ("loss", ([1], [0], "log"), "infinite"),
        ("loss", ([2], [0.5], "log"), "y must lie between 0 and 1"),
        ("structural_risk", ([1], [1], 1, -1), "lambda_"),
        ("logit", (1,), "p"),
        ("least_squares_fit", ([[1, 2], [2, 4], [3, 6]], [1, 2, 4]), "singular"),
        ("lda_projection", ([[0, 1], [1, 0], [3, 3], [5, 4]], [0, 0, 1, 1], 2), "r"),
        ("pca_projection", ([[0, 1], [1, 0]], 3), "r"),
        ("pac_sample_size", (0.1, 1, 5), "delta"),
    ],
)
def test_bad_input_is_named(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(numeric, name)(*arguments)
