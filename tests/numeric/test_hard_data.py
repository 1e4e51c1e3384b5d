"""Data on which the textbook formulas lose their digits, and every kind of input that a caller may pass."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import numeric

rng = np.random.default_rng(2)
# The larger takes the paths that work in blocks.
rows = pytest.mark.parametrize("rows", [60, 140_001])


def close(found, expected, tolerance=1e-11):
    np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance * np.abs(expected).max())


def data(rows, columns=3):
    """Multiples of 1/64, which an offset of 1e8 leaves exact."""
    random, labels = np.random.default_rng(rows), np.arange(rows) % 2
    return random.integers(-200, 200, (rows, columns)) / 64 + labels[:, None], labels


@rows
def test_an_offset_changes_nothing(rows):
    X, labels = data(rows)
    y, far, means = X @ [1, 2, 3] + labels, X + 1e8, X[:4]
    close(numeric.fit_line(far[:, 0], y + 1e8)[0], stats.linregress(X[:, 0], y).slope)
    close(numeric.least_squares_fit(far, y + 1e8)[0], numeric.least_squares_fit(X, y)[0])
    close(numeric.mle_covariance(far), np.cov(X.T, bias=True))
    # The class means themselves are rounded to the spacing of floats near 1e8.
    close(numeric.fisher_direction(far, labels), numeric.fisher_direction(X, labels), 1e-7)
    close(numeric.kernel_density(far[:9], far, 0.5), numeric.kernel_density(X[:9], X, 0.5))
    np.testing.assert_array_equal(numeric.med_predict(far, means + 1e8), ((X[:, None] - means) ** 2).sum(2).argmin(1))
    for function, spreads in (
        (numeric.map_discriminant, [np.eye(3) + 1] * 4),
        (numeric.naive_bayes_log_joint, means**2 + 1),
    ):
        close(function(far, means + 1e8, spreads, [0.25] * 4), function(X, means, spreads, [0.25] * 4))


@pytest.mark.parametrize("apart", [0, 5, 1e7])
@pytest.mark.parametrize("misleading", [False, True])
def test_the_scatter_within_classes_keeps_its_digits(apart, misleading):
    X, labels = data(61_000)
    if misleading:  # Only the rows that a regular sample meets are spread out.
        X /= 2**20
        X[::1000] = data(61)[0]
    X += apart * labels[:, None]
    parts = [X[labels == k] - X[k] for k in range(2)]
    expected = sum(np.cov(part.T) * (len(part) - 1) for part in parts)
    close(numeric.scatter_matrices(X, labels)[0], expected, 1e-12)


@pytest.mark.parametrize("far", [0, 1e8])
@pytest.mark.parametrize("k", [1, 7, 400])
def test_the_kth_neighbour_is_found_beside_a_far_cluster(far, k):
    samples = rng.normal(size=(400, 2)) + far * (np.arange(400) % 2)[:, None]
    X = samples[:300] + 1e-3
    squares = np.sort(((X[:, None] - samples) ** 2).sum(axis=2))[:, k - 1]
    np.testing.assert_allclose(numeric.knn_density(X, samples, k), k / (400 * np.pi * squares), 1e-11)


def test_one_mahalanobis_distance_bears_any_units_but_no_singular_matrix():
    Sigma, units, x = np.eye(3) + 1, np.array([1e-9, 1, 1e9]), np.array([1.0, 2, 5])
    close(numeric.mahalanobis_squared(x * units, 0 * x, Sigma * np.outer(units, units)), 14)
    # Every pivot is 1, and yet the condition number is about 4³⁰.
    factor = 2 * np.eye(30) - np.tri(30)
    with pytest.raises(ValueError, match="Sigma is singular"):
        numeric.mahalanobis(np.ones(30), np.zeros(30), factor @ factor.T)


def test_the_training_loops_bear_an_offset():
    X, labels = data(200)
    close(numeric.svm_fit(X + 1e8, 2 * labels - 1, 1)[0], numeric.svm_fit(X, 2 * labels - 1, 1)[0], 1e-7)
    near, far = (numeric.logistic_fit(np.c_[X + offset, np.ones(200)], labels)[:3] for offset in (0, 1e8))
    close(far, near, 1e-6)


@rows
def test_the_units_of_a_column_do_not_matter(rows):
    (X, labels), units = data(rows), np.array([1e-9, 1, 1e9])
    y = X @ [1, 2, 3] + labels
    close(numeric.least_squares_fit(X * units, y)[0] * units, numeric.least_squares_fit(X, y)[0])
    close(numeric.fisher_direction(X * units, labels) * units, numeric.fisher_direction(X, labels))
    close(numeric.logistic_fit(X * units, labels) * units, numeric.logistic_fit(X, labels), 1e-7)
    spreads, scaled = [np.eye(3) + 1] * 2, [(np.eye(3) + 1) * np.outer(units, units)] * 2
    close(
        numeric.map_discriminant(X * units, X[:2] * units, scaled, [0.5] * 2),
        numeric.map_discriminant(X, X[:2], spreads, [0.5] * 2),
    )


@rows
def test_one_far_class_does_not_blur_the_others(rows):
    X, means = rng.normal(size=(rows, 3)), np.array([[0.1, 0, 0], [0, 0.2, 0], [1e8, 1e8, -1e8]])
    np.testing.assert_array_equal(numeric.med_predict(X, means), ((X[:, None] - means) ** 2).sum(axis=2).argmin(axis=1))
    exact = stats.norm(means).logpdf(X[:, None]).sum(axis=2) + np.log(1 / 3)
    np.testing.assert_allclose(numeric.naive_bayes_log_joint(X, means, np.ones((3, 3)), [1 / 3] * 3), exact, rtol=1e-12)
    np.testing.assert_allclose(numeric.map_discriminant(X, means, [np.eye(3)] * 3, [1 / 3] * 3), exact, rtol=1e-12)


def test_a_tiny_bandwidth():
    samples = rng.normal(size=(400, 2))
    X = samples[:50] + 1e-7 * rng.normal(size=(50, 2))
    exact = stats.norm(samples, 1e-7).pdf(X[:, None]).prod(axis=2).mean(axis=1)
    np.testing.assert_allclose(numeric.kernel_density(X, samples, 1e-7), exact, rtol=1e-11)


def test_logits_of_800():
    X, y = np.array([[800.0], [-800], [800], [-800]]), np.array([1, 0, 0, 1])
    assert numeric.cross_entropy(X, y, [1]) == 1600
    assert numeric.logistic_gradient(X, y, [1]).tolist() == [1600]
    close(numeric.logistic_hessian(X / 8, [1]), [[4e4 * special.expit(-100)]])


def test_a_determinant_that_underflows():
    X, spreads = np.full((2, 200), [[0.0], [0.1]]), [1e-4 * np.eye(200), 4e-4 * np.eye(200)]
    assert np.linalg.det(spreads[0]) == 0
    assert numeric.map_predict(X, np.zeros((2, 200)), spreads, [0.5, 0.5]).tolist() == [0, 1]


def exact_fit(X, y):
    """Gauss–Jordan elimination on the normal equations, in fractions. The intercept is last."""
    A = np.vectorize(Fraction)(np.c_[X, np.ones(len(X)), y])
    system = A[:, :-1].T @ A
    for k in range(len(system)):
        row = system[k] / system[k, k]
        system = system - np.outer(system[:, k], row)
        system[k] = row
    return system[:, -1].astype(float)


@pytest.mark.parametrize(("degree", "start", "noise"), [(1, 1e6, 1), (5, 0, 0), (5, 0, 1e7), (9, -9, 0.01)])
def test_least_squares_reaches_the_exact_solution(degree, start, noise):
    X = (start + np.linspace(0, 6, 40))[:, None] ** np.arange(1, degree + 1)
    y = X.sum(axis=1) + 1 + noise * np.cos(np.arange(40) ** 2)
    np.testing.assert_allclose(np.append(*numeric.least_squares_fit(X, y)), exact_fit(X, y), rtol=1e-9)


@pytest.mark.parametrize("closeness", [2.0**-8, 2.0**-14, 2.0**-26])
def test_large_least_squares_with_nearly_equal_columns(closeness):
    X = data(30_000)[0]
    X[:, 1] = X[:, 0] + closeness * X[:, 1]
    close(np.append(*numeric.least_squares_fit(X, X @ [1, 2, 3] + 4)), [1, 2, 3, 4], 1e-14 / closeness)


X, LABELS = data(24)
X, SPREADS = np.round(4 * X), np.array([np.eye(3), 2 * np.eye(3) + 1])
CALLS = {
    "fit_line": {"x": X[:, 0], "y": X[:, 1]},
    "least_squares_fit": {"X": X[:, :2], "y": X[:, 2]},
    "mle_covariance": {"X": X},
    "med_predict": {"X": X, "means": X[:2]},
    "map_predict": {"X": X, "means": X[:2], "covariances": SPREADS, "priors": np.array([0.5, 0.5])},
    "fisher_direction": {"X": X, "labels": LABELS},
    "naive_bayes_log_joint": {"X": X, "means": X[:2], "variances": X[:2] ** 2 + 1, "priors": np.array([0.5, 0.5])},
    "kernel_density": {"X": X[:5], "samples": X, "h": np.array(4.0)},
    "logistic_fit": {"X": X, "y": LABELS, "sigma_0": np.array(2.0)},
    "auc": {"y": LABELS, "scores": X[:, 0]},
    "svm_fit": {"X": X, "t": 2 * LABELS - 1, "C": np.array(1.0)},
}
KINDS = {
    "list": lambda a: a.tolist(),
    "int8": lambda a: a.astype(np.int8) if (a % 1 == 0).all() and abs(a).max() < 128 else a,
    "float32": lambda a: a.astype(np.float32),
    "by columns": lambda a: a.copy(order="F"),
    "pandas": lambda a: {1: pd.Series, 2: pd.DataFrame}.get(a.ndim, np.array)(a),
    "read-only": lambda a: np.broadcast_to(a, a.shape),
}


def flat(result):
    return np.concatenate([np.ravel(part) for part in (result if isinstance(result, tuple) else [result])])


@pytest.mark.parametrize("name", CALLS)
def test_every_kind_of_input_gives_the_same_answer(name):
    function = getattr(numeric, name)
    expected = flat(function(**CALLS[name]))
    for convert in KINDS.values():
        close(flat(function(**{key: convert(value) for key, value in CALLS[name].items()})), expected)


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("copies", [1, 500])
def test_a_bad_argument_is_named(name, copies):
    arguments = {key: np.concatenate([a] * copies) if a.shape[:1] == (24,) else a for key, a in CALLS[name].items()}
    for key, value in arguments.items():
        spoilt = {
            "NaN": value.astype(float),
            "shape": np.stack([value] * 2),
            "empty": value[:0] if value.ndim else None,
        }
        spoilt["NaN"].flat[-1] = np.nan
        spoilt["infinity"] = np.nan_to_num(spoilt["NaN"], nan=-np.inf)
        for cause, bad in spoilt.items():
            with pytest.raises(ValueError, match=rf"^{key} .*{cause if value.ndim else ''}"):
                getattr(numeric, name)(**arguments | {key: bad})


DEPENDENT = np.c_[X[:, :2], X[:, 0] / 3 + X[:, 1] / 7]
SEPARATED = np.array([[-2.0], [-1], [1], [2]])


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("fit_line", ([0.1] * 7, range(7)), "x is constant"),
        ("fit_line", (np.full(50_001, 0.1), np.arange(50_001)), "x is constant"),
        ("least_squares_fit", (DEPENDENT, X[:, 2]), "X: .* is singular"),
        ("least_squares_fit", (DEPENDENT + 1e6, X[:, 2]), "X: .* is singular"),
        ("least_squares_fit", (np.c_[X, np.full(24, 0.1)], X[:, 2]), "X: .* is singular"),
        ("least_squares_fit", (X[:3], X[:3, 2]), "X: .* is singular"),
        ("unbiased_covariance", (X[:1],), "X: N - 1 is zero"),
        ("fisher_direction", (DEPENDENT, LABELS), "S_w is singular"),
        ("fisher_direction", (np.c_[X, np.full(24, 0.1)], LABELS), "S_w is singular"),
        ("fisher_direction", (X, 0 * LABELS), "labels: a class is empty"),
        ("fisher_direction", (X, LABELS + 1), "labels must lie between 0 and 1"),
        ("fisher_direction", (X, LABELS / 2), "labels must hold whole numbers"),
        ("map_predict", (X, X[:2], [np.cov(DEPENDENT.T)] * 2, [0.5, 0.5]), "covariances is singular"),
        ("map_predict", (X, X[:2], SPREADS, [1.5, -0.5]), "priors"),
        ("kernel_density", (X, X, 0), "h"),
        ("polynomial_design", ([1, 1e200], 2), "x: .* too large"),
        ("prototype_error", ([[1, np.nan]], [0, 0]), "X contains NaN"),
        ("prototype_error", ([[1, 2]], [0, np.inf]), "z contains infinity"),
        ("mahalanobis", ([1, np.inf], [0, 0], np.eye(2)), "x_1 contains infinity"),
        ("cosine", ([1, 2], [0, 0]), "y ≠ 0"),
        ("auc", (0 * LABELS, X[:, 0]), "y: "),
        ("svm_fit", (X, LABELS), "t must hold only -1 and 1"),
        ("svm_fit", (X, np.ones(24)), "a class is empty"),
        ("logistic_fit", (SEPARATED, [0, 0, 1, 1]), "a plane separates the classes"),
        ("logistic_fit", ([[1, 0], [1, 0], [1, 1]], [0, 1, 1]), "a plane separates the classes"),
        ("logistic_fit", (DEPENDENT, LABELS), "X has dependent columns"),
    ],
)
def test_data_with_no_answer_says_why(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(numeric, name)(*arguments)
