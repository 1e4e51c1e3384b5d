"""Planes, perceptrons, margins and the KKT conditions, against SciPy and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime, minimize
from sklearn.linear_model import Perceptron
from sklearn.svm import SVC

import numeric

sizes = pytest.mark.parametrize(("N", "D"), [(6, 1), (40, 3), (700, 6)])
XOR = [[0, 0], [1, 1], [0, 1], [1, 0]], [1, 1, -1, -1]


def separable(N, D):
    """Samples, labels, and augmented weights of unit length that separate them."""
    random = np.random.default_rng(N)
    X, t, w = random.normal(size=(N, D)), np.resize([1, -1], N), random.normal(size=D)
    w /= np.linalg.norm(w)
    X += np.outer(t * random.uniform(0.3, 2, N) - X @ w - 0.5, w)
    return X, t, np.append(0.5, w) / np.hypot(0.5, 1)


def nearest(point, kind, constraint):
    found = minimize(
        lambda x: (x - point) @ (x - point) / 2,
        np.zeros_like(point),
        constraints={"type": kind, "fun": constraint},
        method="SLSQP",
        tol=1e-14,
    )
    return found.x


@pytest.mark.parametrize("D", [1, 2, 5])
def test_the_foot_point_is_the_nearest_of_the_plane(D):
    *X, w = np.random.default_rng(D).normal(size=(4, D))
    feet = np.array([nearest(x, "eq", lambda p: w @ p + 0.7) for x in X])
    assert_allclose(numeric.foot_point(X, w, 0.7), feet, atol=1e-6)
    distances = np.linalg.norm(X - feet, axis=1) * np.sign(X @ w + 0.7)
    assert_allclose(numeric.signed_distance(X, w, 0.7), distances, atol=1e-6)


def test_augment_puts_a_one_in_front_and_applies_the_label():
    assert numeric.augment([[2, 3], [4, 5]], [1, -1]).tolist() == [[1, 2, 3], [-1, -4, -5]]


@sizes
def test_a_batch_step_goes_down_the_gradient_of_the_loss(N, D):
    X, t, u = separable(N, D)
    Y, a = numeric.augment(X, t), np.roll(-u, 1) - u
    assert numeric.perceptron_loss(Y, a) == pytest.approx(sum(max(0, -a @ y) for y in Y))
    assert numeric.perceptron_loss(Y, u) == 0
    gradient = approx_fprime(a, lambda a: numeric.perceptron_loss(Y, a))
    assert_allclose(numeric.perceptron_batch_step(Y, a, 0.3), a - 0.3 * gradient, atol=1e-4)


@sizes
def test_the_batch_perceptron_leaves_no_mistake(N, D):
    X, t, _ = separable(N, D)
    w, w_0, _ = numeric.perceptron_batch(X, t)
    assert (t * (X @ w + w_0) > 0).all()


@sizes
def test_the_serial_perceptron_is_scikit_learns(N, D):
    X, t, _ = separable(N, D)
    oracle = Perceptron(fit_intercept=False, shuffle=False, tol=None, eta0=0.5, max_iter=100)
    oracle.fit(np.column_stack([np.ones(N), X]), t)
    w, w_0, _ = numeric.perceptron_serial(X, t, eta=0.5)
    assert_allclose(np.append(w_0, w), oracle.coef_[0], atol=1e-12)


@sizes
@pytest.mark.parametrize("b", [0, 3])
def test_the_serial_perceptron_clears_its_margin_within_the_bound(N, D, b):
    X, t, u = separable(N, D)
    Y = numeric.augment(X, t)
    a, counted = np.zeros(D + 1), 0
    while (Y @ a <= b).any():
        for y in Y:
            if a @ y <= b:
                a, counted = a + 0.5 * y, counted + 1
    w, w_0, updates = numeric.perceptron_serial(X, t, eta=0.5, b=b)
    assert_allclose(np.append(w_0, w), a)
    assert updates == counted <= numeric.mistake_bound(np.linalg.norm(Y, axis=1).max(), (Y @ u).min(), b, 0.5)


def test_the_mistake_bound_by_hand():
    assert numeric.mistake_bound(3, 0.5, 2, 4) == (9 + 1) / 0.25


@sizes
def test_the_margin_is_the_gap_between_the_projected_classes(N, D):
    X, t, _ = separable(N, D)
    oracle = SVC(kernel="linear", C=1e8, tol=1e-7).fit(X, t)
    w, w_0 = oracle.coef_[0], oracle.intercept_[0]
    along = X @ w / np.linalg.norm(w)
    assert numeric.margin(w) == pytest.approx(along[t == 1].min() - along[t == -1].max(), rel=1e-4)
    objective, room = numeric.svm_primal(w, w_0, X, t)
    assert objective == pytest.approx(np.abs(oracle.dual_coef_).sum() / 2, rel=1e-4)
    assert_allclose(room, t * oracle.decision_function(X) - 1, atol=1e-9)


@pytest.mark.parametrize("D", [1, 2, 5])
@pytest.mark.parametrize("excess", [-1.5, 0, 2])
def test_the_projection_onto_a_half_space_meets_the_kkt_conditions(D, excess):
    c, a = np.random.default_rng(D).normal(size=(2, D))
    b = a @ c - excess
    x, price = numeric.project_to_halfspace(c, a, b)
    assert_allclose(x, nearest(c, "ineq", lambda x: b - a @ x), atol=1e-6)
    assert_allclose(np.hstack(numeric.kkt_residuals(x, price, c, a, b)), 0, atol=1e-12)


def test_each_kkt_residual_measures_its_own_condition():
    assert np.hstack(numeric.kkt_residuals([3, 0], -2, [1, 1], [1, 0], 0)).tolist() == [0, -1, 3, 2, -6]


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("perceptron_batch", (*XOR, 1, 50), "did not converge in 50 epochs"),
        ("perceptron_serial", (*XOR, 1, 0, 50), "did not converge in 50 epochs"),
        ("perceptron_serial", (*XOR, 1, -1), "b must be at least 0"),
        ("perceptron_batch", (*XOR, 0), "eta"),
        ("augment", ([[1], [2]], [0, 1]), "t must hold only -1 and 1"),
        ("augment", ([[1], [np.nan]], [1, -1]), "X contains NaN"),
        ("signed_distance", ([[1, 2]], [0, 0], 1), "w"),
        ("margin", ([0, 0],), "w"),
    ],
)
def test_bad_input_is_named(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(numeric, name)(*arguments)
