"""The functions of the basic concepts, against SciPy, NumPy and scikit-learn."""

import numpy as np
import pytest
from scipy.spatial import distance
from sklearn import metrics
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, LeaveOneOut, ShuffleSplit, cross_val_score

import numeric


def regression(rows, columns):
    random = np.random.default_rng(rows)
    Phi = random.normal(size=(rows, columns))
    return Phi, Phi @ random.normal(size=columns) + random.normal(size=rows)


def validated(Phi, t, penalty, splits):
    model = Ridge(alpha=penalty, fit_intercept=False, solver="svd")
    return -cross_val_score(model, Phi, t, cv=splits, scoring="neg_mean_squared_error").mean()


def scored(rows, levels):
    """Labels, and scores with many ties if there are few levels."""
    random = np.random.default_rng(rows)
    y = np.append([0, 1], random.random(rows - 2) < 0.3).astype(int)
    return y, np.round(random.normal(y) * levels)


@pytest.mark.parametrize("size", [1, 2, 17])
def test_vector_geometry(size):
    x, y = np.random.default_rng(size).normal(size=(2, size))
    along = y * np.linalg.lstsq(y[:, None], x)[0]
    assert numeric.cosine(x, y) == pytest.approx(1 - distance.cosine(x, y))
    assert numeric.project(x, y) == pytest.approx(along)
    assert numeric.residual(x, y) == pytest.approx(x - along)
    assert not numeric.project(0 * x, y).any()


@pytest.mark.parametrize(("rows", "degree"), [(3, 0), (2, 1), (10, 3), (200, 9)])
def test_a_polynomial_fit(rows, degree):
    x = np.linspace(0, 1, rows)
    t, Phi = np.sin(6 * x), numeric.polynomial_design(x, degree)
    assert Phi == pytest.approx(np.polynomial.polynomial.polyvander(x, degree))
    assert numeric.ridge_fit(Phi, t, 0) == pytest.approx(np.polynomial.polynomial.polyfit(x, t, degree), abs=1e-7)
    assert numeric.ridge_fit(Phi, t, 0.3) == pytest.approx(Ridge(alpha=0.3, fit_intercept=False).fit(Phi, t).coef_)


@pytest.mark.parametrize(("rows", "columns", "penalty"), [(7, 1, 0), (23, 4, 0.5), (6, 9, 2.0)])
def test_validation(rows, columns, penalty):
    data = *regression(rows, columns), penalty
    drawn = ShuffleSplit(3, test_size=0.3, random_state=4)
    assert numeric.holdout_error(*data, test_size=0.3, repeats=3, seed=4) == pytest.approx(validated(*data, drawn))
    assert numeric.kfold_error(*data) == pytest.approx(validated(*data, KFold()))
    shuffled = KFold(3, shuffle=True, random_state=1)
    assert numeric.kfold_error(*data, K=3, seed=1) == pytest.approx(validated(*data, shuffled))
    assert numeric.loo_error(*data) == pytest.approx(validated(*data, LeaveOneOut()))


@pytest.mark.parametrize(("rows", "degree", "penalty"), [(30, 11, 0), (12, 9, 0), (6, 7, 1e-12)])
def test_leave_one_out_keeps_its_digits_on_a_polynomial(rows, degree, penalty):
    x = np.linspace(0, 1, rows)
    data = np.vander(x, degree + 1), np.random.default_rng(0).normal(np.sin(6 * x), 0.1), penalty
    assert numeric.loo_error(*data) == pytest.approx(validated(*data, LeaveOneOut()), rel=1e-5)


@pytest.mark.parametrize(("rows", "classes"), [(12, 2), (300, 2), (300, 4)])
def test_classification_metrics(rows, classes):
    pair = np.random.default_rng(rows).integers(classes, size=(2, rows))
    assert np.array_equal(numeric.confusion_matrix(*pair), metrics.confusion_matrix(*pair))
    assert numeric.accuracy(*pair) == pytest.approx(metrics.accuracy_score(*pair))
    for k in (0, classes - 1):
        precision, recall, f, _ = metrics.precision_recall_fscore_support(*pair, beta=2, labels=[k], average="macro")
        assert numeric.precision(*pair, positive=k) == pytest.approx(precision)
        assert numeric.recall(*pair, positive=k) == pytest.approx(recall)
        assert numeric.f_score(*pair, a=2, positive=k) == pytest.approx(f)


def test_the_f_score_is_zero_when_no_positive_is_found():
    assert numeric.f_score([1, 0, 1], [0, 0, 0]) == 0
    assert numeric.f_score([True, False, True], [True, True, False]) == 0.5


@pytest.mark.parametrize(("rows", "levels"), [(2, 1), (40, 0), (40, 2), (500, 1e6)])
def test_the_curves_and_their_area(rows, levels):
    y, scores = scored(rows, levels)
    assert np.allclose(numeric.roc_curve(y, scores), metrics.roc_curve(y, scores, drop_intermediate=False))
    assert numeric.auc(y, scores) == pytest.approx(metrics.roc_auc_score(y, scores))
    precision, recall, thresholds = metrics.precision_recall_curve(y, scores)
    assert np.allclose(numeric.pr_curve(y, scores), [precision[-2::-1], recall[-2::-1], thresholds[::-1]])
    false_alarms, hits, _ = numeric.roc_curve(y, scores)
    assert numeric.precision_from_rates(hits[1:], false_alarms[1:], y.mean()) == pytest.approx(precision[-2::-1])


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("cosine", ([0, 0], [1, 2]), "x"),
        ("project", ([1, 2], [0, 0]), "y"),
        ("ridge_fit", ([[1, 1], [2, 2]], [1, 2], 0), "singular"),
        ("holdout_error", (*regression(5, 1), 0, 1.5), "test_size must be below 1"),
        ("holdout_error", (*regression(5, 1), 0, 0.9), "no row to fit"),
        ("kfold_error", (*regression(4, 1), 0, 5), "K must be at most"),
        ("kfold_error", (*regression(4, 1), 0, 1), "K must be a whole number, at least 2"),
        ("kfold_error", (*regression(4, 1), -1, 2), "lambda_"),
        ("loo_error", regression(3, 3), "singular, once a test set is left out"),
        ("loo_error", ([[1.0], [np.nan]], [1, 2]), "Phi contains NaN"),
        ("accuracy", ([0, 1], [0, 1, 1]), "y_pred has shape"),
        ("confusion_matrix", ([0, -1], [0, 1]), "y_true must lie between"),
        ("confusion_matrix", ([0, 60_000], [0, 1]), "at most"),
        ("precision", ([0, 1], [0, 0]), "y_pred never gives class 1"),
        ("recall", ([0, 0], [0, 1]), "y_true has no sample"),
        ("f_score", ([0, 0], [0, 0]), "undefined"),
        ("f_score", ([0, 1], [0.2, 0.9]), "y_pred must hold whole numbers"),
        ("roc_curve", ([1, 1], [0.2, 0.9]), "no negative"),
        ("pr_curve", ([0, 0], [0.2, 0.9]), "no positive"),
        ("pr_curve", ([0, 1], [0.2, np.nan]), "scores contains NaN"),
        ("auc", ([0, 2], [0.2, 0.9]), "y"),
    ],
)
def test_bad_input_is_refused(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(numeric, name)(*arguments)


@pytest.mark.parametrize("offset", [0, 1e3])
def test_folds_that_are_condensed_give_the_error_of_the_rows_themselves(offset):
    random = np.random.default_rng(0)
    Phi, t = random.normal(size=(1800, 3)) + offset, random.normal(size=1800)
    errors = []
    for test in np.split(np.arange(1800), 3):
        w = np.linalg.lstsq(np.delete(Phi, test, axis=0), np.delete(t, test))[0]
        errors.append(np.mean((Phi[test] @ w - t[test]) ** 2))
    assert numeric.kfold_error(Phi, t, K=3) == pytest.approx(np.mean(errors), rel=1e-11)
