"""The decision rules and estimates of Bayesian learning, each against an oracle that shares no code with it."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate, optimize, stats
from sklearn.covariance import EmpiricalCovariance
from sklearn.naive_bayes import GaussianNB

import numeric

SIZES = [(1, 2), (7, 3), (40, 5)]


def posteriors(N, K):
    return np.random.default_rng(N).dirichlet(np.ones(K), N)


@pytest.mark.parametrize(("N", "K"), [(1, 1), (3, 2), (5, 3)])
def test_no_rule_errs_less_than_map(N, K):
    joint = np.random.default_rng(N).dirichlet(np.ones(N * K)).reshape(N, K)
    found = numeric.posterior(joint / joint.sum(axis=0), joint.sum(axis=0))
    assert_allclose(found, joint / joint.sum(axis=1, keepdims=True))
    least = min(1 - joint[range(N), rule].sum() for rule in product(range(K), repeat=N))
    assert numeric.map_error(found) @ joint.sum(axis=1) == pytest.approx(least, abs=1e-14)


@pytest.mark.parametrize(
    ("model", "count"),
    [
        ((0, 3, 1, 2, 0.5, 0.5), 2),
        ((3, 0, 2, 1, 0.3, 0.7), 2),
        ((1, 1, 1, 2, 0.5, 0.5), 2),
        ((0, 2, 1.5, 1.5, 0.2, 0.8), 1),
        ((2, 0, 1.5, 1.5, 0.2, 0.8), 1),
        ((0, 1, 1, 2, 0.2, 0.8), 0),
        ((1, 1, 2, 2, 0.4, 0.6), 0),
    ],
)
def test_thresholds_are_where_the_winner_changes(model, count):
    mu_1, mu_2, sigma_1, sigma_2, P_1, P_2 = model

    def gap(x):
        return stats.norm.logpdf(x, mu_1, sigma_1) - stats.norm.logpdf(x, mu_2, sigma_2) + np.log(P_1 / P_2)

    grid = np.linspace(-30, 30, 600)
    roots = [optimize.brentq(gap, *grid[k : k + 2]) for k in np.flatnonzero(np.diff(np.sign(gap(grid))))]
    assert len(roots) == count
    assert_allclose(numeric.map_thresholds(*model), roots, atol=1e-10)


def test_classes_that_only_touch_have_one_threshold():
    assert_array_equal(numeric.map_thresholds(5, 5, 1, 2, 0.25, 0.5), [5])


@pytest.mark.parametrize("mu_2", [2, -2])
def test_thresholds_keep_their_digits(mu_2):
    shared = numeric.map_thresholds(0, mu_2, 1, 1, 0.3, 0.7)[0]
    assert min(numeric.map_thresholds(0, mu_2, 1, 1 + 1e-14, 0.3, 0.7), key=abs) == pytest.approx(shared, abs=1e-12)
    moved = numeric.map_thresholds(1e9, 1e9 + mu_2, 1, 2, 0.5, 0.5) - 1e9
    assert_allclose(moved, numeric.map_thresholds(0, mu_2, 1, 2, 0.5, 0.5), atol=1e-6)


@pytest.mark.parametrize(("N", "K"), SIZES)
def test_the_bayes_decision_has_the_least_risk(N, K):
    q, losses = posteriors(N, K), np.random.default_rng(K).uniform(size=(K + 1, K))
    risks = np.array([[sum(cost * p for cost, p in zip(action, row, strict=True)) for action in losses] for row in q])
    assert_allclose(numeric.conditional_risk(q, losses), risks)
    assert_array_equal(numeric.bayes_decide(q, losses), risks.argmin(axis=1))
    assert numeric.mean_risk(q, losses) == pytest.approx(risks.min(axis=1).mean())
    assert_array_equal(numeric.bayes_decide(q, 1 - np.eye(K)), q.argmax(axis=1))


@pytest.mark.parametrize(("N", "K"), SIZES)
@pytest.mark.parametrize("lambda_r", [0, 0.9, 2])
def test_rejecting_is_one_more_action(N, K, lambda_r):
    q = posteriors(N, K)
    risks = np.column_stack([np.full(N, lambda_r), q @ (2 * (1 - np.eye(K)))])
    assert_array_equal(numeric.decide_or_reject(q, lambda_r, 2), risks.argmin(axis=1) - 1)


@pytest.mark.parametrize(("N", "p", "K"), [(6, 1, 2), (40, 3, 4), (300, 7, 3)])
@pytest.mark.parametrize("offset", [0, 1e6])
def test_naive_bayes(N, p, K, offset):
    X, labels = np.random.default_rng(N).normal(offset, size=(N, p)), np.arange(N) % K
    oracle = GaussianNB(var_smoothing=0).fit(X, labels)
    model = oracle.theta_, oracle.var_, oracle.class_prior_
    for found, wanted in zip(numeric.naive_bayes_fit(X, labels), model, strict=True):
        assert_allclose(found, wanted)
    assert_allclose(numeric.naive_bayes_log_joint(X[:5], *model), oracle.predict_joint_log_proba(X[:5]))


@pytest.mark.parametrize(("N_1", "N"), [(0, 4), (3, 10), (71, 90), (5, 5)])
def test_the_prior_is_the_most_likely(N_1, N):
    best = optimize.minimize_scalar(lambda P: -stats.binom.logpmf(N_1, N, P), bounds=(0, 1))
    assert numeric.mle_prior(N_1, N) == pytest.approx(best.x, abs=1e-4)


@pytest.mark.parametrize(("N", "p"), [(3, 1), (12, 2), (50, 4)])
def test_the_gaussian_is_the_most_likely(N, p):
    random = np.random.default_rng(N)
    X = random.normal(size=(N, p))
    mean, covariance, oracle = numeric.mle_mean(X), numeric.mle_covariance(X), EmpiricalCovariance().fit(X)
    assert_allclose(mean, oracle.location_)
    assert_allclose(covariance, oracle.covariance_)
    u, A = random.normal(size=p), random.normal(size=(p, p))
    ends = [stats.multivariate_normal.logpdf(X, mean + t * u, covariance + t * (A + A.T)).sum() for t in (-1e-6, 1e-6)]
    assert (ends[1] - ends[0]) / 2e-6 == pytest.approx(0, abs=1e-5)


@pytest.mark.parametrize("N", [1, 4, 30])
def test_updates_end_at_the_batch_posterior(N):
    x, theta = np.random.default_rng(N).normal(1, 1.5, N), np.linspace(-15, 15, 3001)
    weights = stats.norm.pdf(theta, -1, 2) * stats.norm.pdf(x[:, None], theta, 1.5).prod(axis=0)
    mean = np.average(theta, weights=weights)
    belief = -1, 2
    for sample in x:
        belief = numeric.posterior_update(sample, 1.5, *belief)
    assert_allclose(belief, [mean, np.average((theta - mean) ** 2, weights=weights) ** 0.5])


@pytest.mark.parametrize(("x", "sigma", "mu", "spread"), [(0, 1, 0, 1), (2, 0.5, -1, 2), (-3, 2, 1, 0.3)])
def test_the_predictive_density_averages_over_the_mean(x, sigma, mu, spread):
    theta = np.linspace(-20, 20, 4001)
    wanted = integrate.trapezoid(stats.norm.pdf(x, theta, sigma) * stats.norm.pdf(theta, mu, spread), theta)
    assert numeric.predictive_density(x, sigma, mu, spread) == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("posterior", ([[0, 0]], [0.5, 0.5]), "likelihoods.*zero"),
        ("posterior", ([[1, np.nan]], [0.5, 0.5]), "likelihoods"),
        ("map_error", ([[0.5, 0.9]],), "posteriors"),
        ("mean_risk", ([[2, -1]], np.eye(2)), "posteriors"),
        ("bayes_decide", ([[0.5, 0.5]], np.eye(3)), "losses has shape"),
        ("decide_or_reject", ([[0.5, 0.5]], 1, 0), "lambda_s"),
        ("map_thresholds", (0, 1, -1, -1, 0.5, 0.5), "sigma_1"),
        ("map_thresholds", (0, 0, 1, 1, 0.5, 0.5), "the classes are the same"),
        ("naive_bayes_fit", ([[1], [2]], [0, 2]), "a class is empty"),
        ("naive_bayes_log_joint", ([[1]], [[1]], [[0]], [1]), "variances"),
        ("mle_prior", (5, 4), "N_1"),
        ("posterior_update", (0, 0, 0, 1), "sigma"),
    ],
)
def test_bad_input_is_named(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(numeric, name)(*arguments)
