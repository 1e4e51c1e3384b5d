"""Impurities, splits, trees and AdaBoost, against SciPy, scikit-learn and brute force."""

from itertools import pairwise, product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.ensemble import AdaBoostClassifier
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

import numeric
from numeric.primitives import blocks

sizes = pytest.mark.parametrize(("N", "D", "K"), [(12, 1, 2), (90, 4, 3), (20_000, 3, 2)])
criteria = pytest.mark.parametrize("criterion", ["gain", "gain_ratio", "gini"])
XOR = [[0, 0], [1, 1], [0, 1], [1, 0]]


def classes(N, D, K):
    random = np.random.default_rng(N)
    labels = np.arange(N) % K
    return (random.normal(size=(N, D)) + random.normal(size=(K, D))[labels]).round(3), labels


@pytest.mark.parametrize("counts", [[5], [3, 3], [1, 0, 4, 2]])
def test_the_impurities(counts):
    labels = np.repeat(np.arange(len(counts)), counts)
    assert numeric.entropy(counts) == pytest.approx(stats.entropy(counts, base=2))
    assert numeric.gini(np.divide(counts, sum(counts))) == pytest.approx((labels[:, None] != labels).mean())


@sizes
def test_the_gain_is_the_mutual_information(N, D, K):
    X, labels = classes(N, D, K)
    attribute = X[:, 0].round().astype(int)
    bits = mutual_info_score(attribute, labels) / np.log(2)
    assert numeric.information_gain(attribute, labels) == pytest.approx(bits)
    own = stats.entropy(np.unique(attribute, return_counts=True)[1], base=2)
    assert numeric.gain_ratio(attribute, labels) == pytest.approx(bits / own)


@sizes
@pytest.mark.parametrize(("criterion", "oracle_criterion"), [("gain", "entropy"), ("gini", "gini")])
def test_the_best_split_is_scikit_learns(N, D, K, criterion, oracle_criterion):
    X, labels = classes(N, D, K)
    oracle = DecisionTreeClassifier(criterion=oracle_criterion, max_depth=1, random_state=0).fit(X, labels).tree_
    fall = oracle.impurity[0] - oracle.impurity[1:] @ oracle.n_node_samples[1:] / N
    expected = oracle.feature[0], oracle.threshold[0], fall
    assert numeric.best_split(X, labels, criterion) == pytest.approx(expected, abs=1e-6)


def test_the_best_gain_ratio_by_brute_force():
    X, labels = classes(30, 3, 3)
    scored = [
        (numeric.gain_ratio(X[:, j] > low, labels), j, (low + high) / 2)
        for j in range(3)
        for low, high in pairwise(np.unique(X[:, j]))
    ]
    score, feature, threshold = max(scored)
    assert numeric.best_split(X, labels, "gain_ratio") == pytest.approx((feature, threshold, score))


def test_the_gain_favours_an_identifier_and_the_ratio_does_not():
    X, labels = np.column_stack([np.arange(8), [0, 0, 0, 0, 0, 1, 1, 1]]), np.arange(8) // 4
    assert numeric.best_split(X, labels, "gain", categorical=[0, 1]) == (0, None, 1)
    assert numeric.best_split(X, labels, "gain_ratio", categorical=[0, 1]).feature == 1


@pytest.mark.parametrize(("criterion", "oracle_criterion"), [("gain", "entropy"), ("gini", "gini")])
def test_a_shallow_tree_is_scikit_learns(criterion, oracle_criterion):
    X, labels = classes(600, 4, 3)
    oracle = DecisionTreeClassifier(criterion=oracle_criterion, max_depth=3, random_state=0).fit(X, labels)
    tree = numeric.decision_tree_fit(X, labels, criterion, max_depth=3)
    assert_array_equal(numeric.decision_tree_predict(X, tree), oracle.predict(X))


@criteria
@pytest.mark.parametrize(
    ("X", "labels"),
    [classes(90, 4, 3), (XOR, [0, 0, 1, 1]), ([[1 + 2**-52], [1 + 2**-51]], [0, 1]), ([[1e308], [1.7e308]], [1, 0])],
)
def test_a_full_tree_fits_its_samples(criterion, X, labels):
    assert_array_equal(numeric.decision_tree_predict(X, numeric.decision_tree_fit(X, labels, criterion)), labels)


def brute_force_split(X, labels, criterion, categorical):
    def impurity(part):
        shares = np.bincount(part) / len(part)
        return 1 - shares @ shares if criterion == "gini" else stats.entropy(shares, base=2)

    def score(branches):
        values, sizes = np.unique(branches, return_counts=True)
        fall = impurity(labels) - np.average([impurity(labels[branches == each]) for each in values], weights=sizes)
        return fall / stats.entropy(sizes, base=2) if criterion == "gain_ratio" else fall

    found = []
    for j, column in enumerate(X.T):
        cuts = [(low + high) / 2 for low, high in pairwise(np.unique(column))]
        found += (
            [(j, None, score(column)) for _ in cuts[:1]]
            if j in categorical
            else [(j, c, score(column > c)) for c in cuts]
        )
    return next((each for each in found if each[2] > max(other[2] for other in found) - 1e-9), None)


@criteria
@pytest.mark.parametrize("categorical", [[], [1], [0, 1, 2]])
def test_each_node_takes_the_first_best_split_of_its_own_samples(criterion, categorical, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_ENTRIES", 300)
    random = np.random.default_rng(3)
    X, labels = random.integers(-2, 3, (60, 3)) / 2, 2 * random.integers(0, 4, 60)
    nodes, rows = numeric.decision_tree_fit(X, labels, criterion, categorical=categorical).nodes, {0: np.arange(60)}
    for place, node in enumerate(nodes):
        own = rows.pop(place)
        assert node.label == np.bincount(labels[own]).argmax()
        expected = brute_force_split(X[own], labels[own], criterion, categorical) if np.ptp(labels[own]) else None
        assert node.split == pytest.approx(expected, abs=1e-9)
        if expected:
            branches = X[own, expected[0]] if expected[1] is None else X[own, expected[0]] > expected[1]
            assert sorted(node.children) == np.unique(branches).tolist()
            rows |= {child: own[branches == branch] for branch, child in node.children.items()}
    assert not rows


def test_equal_samples_with_different_labels_make_a_leaf():
    assert numeric.best_split([[1, 2]] * 3, [0, 1, 1]) is None
    assert numeric.decision_tree_predict([[0, 0]], numeric.decision_tree_fit([[1, 2]] * 3, [0, 1, 1])) == [1]


def test_an_unseen_category_gets_the_commonest_class():
    tree = numeric.decision_tree_fit([[1], [2], [2], [3]], [0, 2, 2, 1], categorical=[0])
    assert numeric.decision_tree_predict([[3], [1], [7]], tree).tolist() == [1, 0, 2]


@pytest.mark.parametrize(("N", "D"), [(40, 2), (200, 5)])
def test_the_boosting_formulas_follow_scikit_learns_rounds(N, D):
    X, labels = classes(N, D, 2)
    y, weights = 2 * labels - 1, np.full(N, 1 / N)
    oracle = AdaBoostClassifier(n_estimators=8, random_state=0).fit(X, y)
    guesses, alphas = [stump.predict(X) for stump in oracle.estimators_], []
    for guess, error in zip(guesses, oracle.estimator_errors_, strict=True):
        assert numeric.weighted_error(weights, y, guess) == pytest.approx(error)
        alphas.append(numeric.adaboost_weight(error))
        weights = numeric.adaboost_reweight(weights, y, guess, alphas[-1])
    assert_allclose(alphas, oracle.estimator_weights_ / 2)
    vote = numeric.adaboost_vote(alphas, guesses)
    assert_array_equal(np.sign(vote), oracle.predict(X))
    assert numeric.adaboost_bound(oracle.estimator_errors_) == pytest.approx(np.exp(-y * vote).mean())


def test_each_round_takes_the_stump_with_the_least_error():
    X, labels = classes(30, 2, 2)
    X, y = X.round(1), 2 * labels - 1
    ensemble, vote = numeric.adaboost_fit(X, y, rounds=12), np.zeros(30)
    every = [np.where(x > cut, s, -s) for x in X.T for cut, s in product([-np.inf, *x], [-1, 1])]
    for stump, alpha, error in zip(ensemble.stumps, ensemble.alphas, ensemble.errors, strict=True):
        weights = np.exp(-y * vote) / np.exp(-y * vote).sum()
        assert error == pytest.approx(((every != y) @ weights).min())
        vote += alpha * stump.predict(X)
    assert_array_equal(numeric.adaboost_predict(X, ensemble), np.sign(vote))
    assert (np.sign(vote) != y).mean() <= numeric.adaboost_bound(ensemble.errors)


@pytest.mark.parametrize("y", [[-1, -1, 1, 1], [1, 1, 1, 1], [-1, 1, 1, -1]])
def test_boosting_learns_a_step_a_constant_and_an_interval(y):
    X = [[0], [1], [2], [3]]
    assert numeric.adaboost_predict(X, numeric.adaboost_fit(X, y)).tolist() == y


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("entropy", ([0.5, -0.5],), "p must hold shares or counts"),
        ("gini", ([0, 0],), "p must hold shares or counts"),
        ("gain_ratio", ([1, 1], [0, 1]), "attribute is constant"),
        ("best_split", (XOR, [0, 0, 1, 1], "entropy"), "criterion must be"),
        ("best_split", (XOR, [0, 0, 1, 1], "gain", [2]), "categorical must list"),
        ("best_split", (XOR, [0, 0, 1, 1], "gain", [True, False]), "categorical must list"),
        ("decision_tree_fit", (XOR, [0, 1]), "labels has shape"),
        ("adaboost_fit", (XOR, [1, 1, -1, -1]), "no stump does better than chance"),
        ("adaboost_fit", (XOR, [0, 0, 1, 1]), "y must hold only -1 and 1"),
        ("adaboost_weight", (0,), "error"),
    ],
)
def test_bad_input_is_named(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(numeric, name)(*arguments)
