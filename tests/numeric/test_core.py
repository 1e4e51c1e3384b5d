"""The functions of the seven core derivations, against oracles that share no code with them."""

from itertools import product

import numpy as np
import pytest
from scipy import integrate, linalg, optimize, stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import pairwise_distances_argmin
from sklearn.svm import SVC

import numeric

# The largest takes the paths that work in blocks.
sizes = pytest.mark.parametrize(("rows", "columns"), [(9, 1), (60, 5), (7001, 19)])


def close(found, expected, tolerance=1e-10):
    np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance * np.abs(expected).max())


def classes(rows, columns, count=2, apart=1.0):
    rng = np.random.default_rng(rows)
    labels = np.minimum(np.arange(rows) % (count + 1), count - 1)
    mixing = np.eye(columns) + rng.normal(size=(columns, columns)) / columns
    return rng.normal(size=(rows, columns)) @ mixing + apart * rng.normal(size=(count, columns))[labels], labels


def gaussians(columns, count):
    rng = np.random.default_rng(columns)
    roots = rng.normal(size=(count, columns, 2 * columns))
    return rng.normal(size=(count, columns)), roots @ roots.mT / columns, rng.dirichlet(np.ones(count))


@pytest.mark.parametrize("rows", [2, 50, 70_001])
def test_fit_line(rows):
    x, y = classes(rows, 2)[0].T
    close(numeric.fit_line(x, y), stats.linregress(x, y)[:2])


@sizes
def test_covariances(rows, columns):
    X, _ = classes(rows, columns)
    close(numeric.mle_covariance(X), np.atleast_2d(np.cov(X.T, bias=True)))
    close(numeric.unbiased_covariance(X), np.atleast_2d(np.cov(X.T)))


@pytest.mark.parametrize("size", [2, 3, 4])
def test_expected_covariance_is_the_average_over_all_samples(size):
    population = np.array([[0.0, 1], [2, -1], [5, 3]])
    average = np.mean([np.cov(np.transpose(sample), bias=True) for sample in product(population, repeat=size)], axis=0)
    close(numeric.expected_mle_covariance(np.cov(population.T, bias=True), size), average)


@sizes
def test_med(rows, columns):
    X, means = classes(rows, columns)[0], gaussians(columns, 5)[0]
    np.testing.assert_array_equal(numeric.med_predict(X, means), pairwise_distances_argmin(X, means))
    w, w_0 = numeric.med_hyperplane(means[0], means[1])
    np.testing.assert_array_equal(X @ w + w_0 < 0, pairwise_distances_argmin(X, means[:2]))


@sizes
def test_map(rows, columns):
    X, (means, covariances, priors) = classes(rows, columns)[0], gaussians(columns, 3)

    def scores(spreads):
        logs = [stats.multivariate_normal(mean, spread).logpdf(X) for mean, spread in zip(means, spreads, strict=True)]
        return np.transpose(logs) + np.log(priors)

    close(numeric.map_discriminant(X, means, covariances, priors), scores(covariances))
    np.testing.assert_array_equal(numeric.map_predict(X, means, covariances, priors), scores(covariances).argmax(1))
    w, w_0 = numeric.map_hyperplane(means[0], means[1], covariances[0], priors[0], priors[1])
    close(X @ w + w_0, scores([covariances[0]] * 3) @ [1, -1, 0])


@pytest.mark.parametrize("rows", [1, 4, 30])
def test_posterior(rows):
    x, grid = np.random.default_rng(rows).normal(1, 2, rows), np.linspace(-15, 15, 6001)
    density = stats.norm(-0.5, 1.5).pdf(grid) * stats.norm(grid[:, None], 2).pdf(x).prod(axis=1)
    total, first, second = (integrate.trapezoid(density * grid**k, grid) for k in range(3))
    close(numeric.posterior_mean(x, 2, -0.5, 1.5), first / total)
    close(numeric.posterior_variance(x, 2, -0.5, 1.5), second / total - (first / total) ** 2)


@sizes
def test_fisher(rows, columns):
    X, labels = classes(rows, columns)
    within, between = numeric.scatter_matrices(X, labels)
    counts, w = np.bincount(labels), numeric.fisher_direction(X, labels)
    close(within + between * counts.prod() / rows, rows * np.cov(X.T, bias=True))
    close(w, -LinearDiscriminantAnalysis(solver="lsqr").fit(X, labels).coef_[0] / rows)
    best = linalg.eigh(between, within)[1][:, -1]
    close(abs(best @ w), linalg.norm(best) * linalg.norm(w))
    regression = LinearRegression().fit(X, np.where(labels == 0, rows / counts[0], -rows / counts[1]))
    plane = np.append(*numeric.fisher_discriminant(X, labels))
    close(plane, np.append(regression.coef_, regression.intercept_) * w[0] / regression.coef_[0])


@pytest.mark.parametrize(("rows", "columns"), [(6, 2), (80, 3), (12, 40)])
def test_hard_margin(rows, columns):
    X, labels = classes(rows, columns, apart=8)
    t = 2 * labels - 1
    w, w_0, alpha = numeric.svm_fit(X, t)
    model = SVC(kernel="linear", C=1e8, tol=1e-9).fit(X, t)
    close(np.append(w, w_0), np.append(model.coef_, model.intercept_), 1e-4)
    np.testing.assert_array_equal(np.flatnonzero(alpha), np.sort(model.support_))
    close(numeric.svm_dual_objective(alpha, X, t), w @ w / 2)
    close(np.append(*numeric.svm_from_multipliers(alpha, X, t)), np.append(w, w_0))
    assert max(np.abs(each).max() for each in numeric.svm_kkt_residuals(w, w_0, alpha, X, t)) < 1e-9
    assert numeric.svm_kkt_residuals(w, w_0 + 0.1, alpha, X, t)[2].max() == pytest.approx(0.1)


@pytest.mark.parametrize("C", [0.001, 1, 50])
@pytest.mark.parametrize("ties", [False, True])
def test_soft_margin_closes_the_duality_gap(C, ties):
    X, labels = classes(120, 3)
    X, t = np.round(X) if ties else X, 2 * labels - 1
    w, w_0, alpha = numeric.svm_fit(X, t, C)
    assert alpha.min() >= 0 and alpha.max() <= C and abs(alpha @ t) < 1e-9 * C
    close(w @ w / 2 + C * np.maximum(0, 1 - t * (X @ w + w_0)).sum(), alpha.sum() - linalg.norm(alpha * t @ X) ** 2 / 2)
    np.testing.assert_allclose(w, SVC(kernel="linear", C=C, tol=1e-7).fit(X, t).coef_[0], atol=1e-3)


@pytest.mark.parametrize(("C", "apart"), [(0.01, 1), (30, 1), (np.inf, 8)])
def test_the_careful_steps_alone_reach_the_same_plane(C, apart, monkeypatch):
    X, labels = classes(150, 4, apart=apart)
    w, _, alpha = numeric.svm_fit(X, 2 * labels - 1, C)
    monkeypatch.setattr("numeric.svm.MOST_BOLD_STEPS", 0)
    careful = numeric.svm_fit(X, 2 * labels - 1, C)
    close(np.append(careful[0], careful[2]), np.append(w, alpha))


@pytest.mark.parametrize("seed", range(20))
def test_the_hard_margin_refuses_just_what_no_plane_separates(seed):
    rng = np.random.default_rng(seed)
    X, t = rng.integers(-3, 4, (8, 3)), np.resize([1, -1], 8)
    rows = t[:, None] * np.c_[X, np.ones(8)]
    if optimize.linprog(np.zeros(4), -rows, -np.ones(8), bounds=(None, None)).success:
        assert (rows @ np.append(*numeric.svm_fit(X, t)[:2])).min() == pytest.approx(1)
    else:
        with pytest.raises(ValueError, match="no plane separates the classes"):
            numeric.svm_fit(X, t)


@pytest.mark.parametrize(("rows", "columns"), [(40, 1), (300, 6), (9000, 4)])
@pytest.mark.parametrize("sigma_0", [0.3, np.inf])
def test_logistic_fit(rows, columns, sigma_0):
    X, y = classes(rows, columns, apart=0.5)
    y[::7] = 1 - y[::7]
    model = LogisticRegression(C=sigma_0**2, fit_intercept=False, solver="newton-cholesky", tol=1e-12).fit(X, y)
    close(numeric.logistic_fit(X, y, sigma_0), model.coef_[0], 1e-8)


@pytest.mark.parametrize(("rows", "columns", "count"), [(3000, 1, 70), (900, 40, 40), (700, 130, 2), (3, 50, 400)])
@pytest.mark.parametrize("order", "CF")
def test_shapes_that_take_other_paths(rows, columns, count, order):
    rng = np.random.default_rng(rows)
    X, means = (np.asarray(rng.integers(-9, 9, (size, columns)), float, order) for size in (rows, count))
    squares, priors = ((X[:, None] - means) ** 2).sum(axis=2), np.full(count, 1 / count)
    np.testing.assert_array_equal(numeric.med_predict(X, means), squares.argmin(axis=1))
    joint = np.log(priors) - squares / 8 - columns / 2 * np.log(8 * np.pi)
    close(numeric.map_discriminant(X, means, [4 * np.eye(columns)] * count, priors), joint)
    close(numeric.naive_bayes_log_joint(X, means, np.full(means.shape, 4), priors), joint)
    np.testing.assert_allclose(numeric.kernel_density(X, means, 2), np.exp(joint).sum(axis=1), 1e-10, 1e-300)
    close(numeric.mle_covariance(X), np.atleast_2d(np.cov(X.T, bias=True)))
    labels = np.arange(rows) % count
    close(numeric.class_means(X, labels), [X[labels == k].mean(axis=0) for k in np.unique(labels)])
