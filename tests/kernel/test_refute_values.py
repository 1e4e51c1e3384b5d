"""The numbers that the refuter gives, against NumPy and SciPy and against sums done by hand."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import integrate, special, stats

from pr_symbolic.notation.text import to_text
from tests.kernel.test_refute import prepare

MATRICES = r"X \in R^{N \times D}; y \in R^N; w \in R^D; S \in R^{D \times D}; S \succ 0"
inv = np.linalg.inv


def symmetric_root(S):
    values, vectors = np.linalg.eigh(S)
    return vectors * np.sqrt(values) @ vectors.T


@pytest.mark.parametrize(
    ("given", "formula", "oracle"),
    [
        (MATRICES, r"(X^T X)^{-1} X^T y", lambda X, y, **_: np.linalg.lstsq(X, y)[0]),
        (MATRICES, r"X w^T w w", lambda X, w, **_: (w @ w) * X @ w),
        (MATRICES, r"S^{1/2}", lambda S, **_: symmetric_root(S)),
        (MATRICES, r"\nabla_w \|y - X w\|", lambda X, y, w, **_: X.T @ (X @ w - y) / np.linalg.norm(y - X @ w)),
        (MATRICES, r"\nabla_X \ln \det(X^T X)", lambda X, **_: 2 * X @ inv(X.T @ X)),
        (MATRICES, r"\mathcal{N}(w \mid 2w, S)", lambda w, S, **_: stats.multivariate_normal(2 * w, S).pdf(w)),
        (r"x_n \in R^D", r"\sum_{n=1}^N x_n x_n^T", lambda x, **_: x.T @ x),
        ("", r"e^{a_k} / \sum_{j=1}^K e^{a_j}", lambda a, **_: special.softmax(a)),
        ("", r"\max_{i=1}^N |x_i|", lambda x, **_: abs(x).max()),
        ("", r"\sqrt[3]{a} + \mathrm{erf}(a)", lambda a: np.cbrt(a) + special.erf(a)),
        ("a > 0", r"\frac{d^2}{da^2} \ln \Gamma(a)", lambda a: special.polygamma(1, a)),
        ("", r"\int_0^a |\cos 3t| dt", lambda a: integrate.quad(lambda t: abs(np.cos(3 * t)), 0, a, epsabs=1e-11)[0]),
        (r"s > 0; x \sim \mathcal{N}(m, s^2)", "E[x^6]", lambda m, s: stats.norm(m, s).moment(6)),
        (r"k \sim \mathrm{Poisson}(r)", "E[k^4]", lambda r: stats.poisson(r).moment(4)),
    ],
)
def test_values_agree_with_an_oracle(given, formula, oracle):
    refuter, core = prepare(given, formula)
    examples = list(refuter.examples([core], 3))
    assert len(examples) == 3
    for values, (result,) in examples:
        arrays = {name: np.array(value, dtype=float)[()] for (name, _), value in values.items()}
        np.testing.assert_allclose(result, oracle(**arrays), rtol=1e-7)


def test_examples_have_more_samples_than_dimensions_and_no_empty_class():
    refuter, core = prepare(r"x_n \in R^D", r"\sum_{k=1}^K k \sum_{n \in C_k} x_n + \sum_{n=1}^N x_n")
    examples = list(refuter.examples([core], 3))
    assert len(examples) == 3
    for values, (result,) in examples:
        x, labels = np.array(values["x", 1], dtype=float), np.array(values["C", 1], dtype=float)
        assert x.shape == (values["N", 0], values["D", 0])
        assert values["N", 0] > 2 * values["D", 0]
        assert set(labels) == set(range(1, int(values["K", 0]) + 1))
        np.testing.assert_allclose(result, (labels + 1) @ x)


def test_solved_points_satisfy_the_premises():
    refuter, core = prepare(MATRICES + r"; X^T X w = X^T y; w^T w \ge 4", "X w + y")
    examples = list(refuter.examples([core], 3))
    assert len(examples) == 3
    for values, _ in examples:
        X, y, w = (np.array(values[name, 0], dtype=float) for name in "Xyw")
        assert w @ w >= 4
        np.testing.assert_allclose(X.T @ X @ w, X.T @ y, atol=1e-10)


def plain(value):
    if isinstance(value, tuple):
        return "; ".join(" ".join(map(str, row)) for row in value).join("[]")
    return str(value)


@pytest.mark.parametrize(
    ("given", "claim", "values", "left", "right"),
    [
        ("", "(3a + 5b)^2 = 9a^2 + 15ab + 25b^2", "a=1 b=1", "64", "49"),
        ("", r"\sqrt{25 w^2} = 5w", "w=-1", "5", "-5"),
        ("", r"\sum_{i=1}^N (y_i + b) = b + \sum_{i=1}^N y_i", "N=2 y₁=1 y₂=1 b=1", "4", "3"),
        ("", r"\sum_{j \ne i} x_j = \sum_{j=1}^N x_j", "N=1 x₁=1 i=1", "0", "1"),
        ("", r"\sin(0.001 v) = 0.001 v", "v=1", "0.0009999998", "1/1000"),
        ("", r"e^{\pi \sqrt{67}} = 147197952744", "", "147197952743.9999987", "147197952744"),
        ("3x^2 = 21x", "x = 7", "x=0", "0", "7"),
        ("a^2 = b^2", "a = b", "a=1 b=-1", "1", "-1"),
        (r"4x - 9 \le 41", r"x \le 12", "x=25/2", "25/2", "12"),
        (r"n \in \mathbb{N}", "n! < 5^n", "n=12", "479001600", "244140625"),
        (r"X \in R^{n \times d}", r"X^T X \succ 0", "n=1 d=2 X=[1 1]", "[1 1; 1 1]", "[0 0; 0 0]"),
    ],
)
def test_a_counterexample_is_small_and_plain(given, claim, values, left, right):
    refuter, core = prepare(given, claim)
    found = refuter.counterexample(core, refuter.search(core, thorough=True))
    assert " ".join(f"{to_text(symbol)}={plain(value)}" for symbol, value in found.values) == values
    assert (plain(found.left), plain(found.right)) == (left, right)


def test_a_counterexample_satisfies_its_premises():
    given = r"A \in R^{n \times n}; u, v \in R^n; A u = a u; A v = b v; a \ne b"
    refuter, core = prepare(given, "u^T v = 0")
    found = refuter.counterexample(core, refuter.search(core, thorough=True))
    A, u, v, a, b = (np.array({s.name: x for s, x in found.values}[name], dtype=object) for name in "Auvab")
    assert (A @ u == a * u).all()
    assert (A @ v == b * v).all()
    assert a != b
    assert (u.T @ v).item() == found.left != Fraction(0)


@pytest.mark.parametrize(
    ("given", "claim", "note"),
    [
        ("", "f'(x) = f(x)", "f(u) = 1 + exp(sin("),
        ("", "E[XY] = E[X] E[Y]", "X takes the values"),
        (r"x \sim (0, 1)", "E[x^3] = 0", "x takes two values"),
        ("", r"\sum_{n \in C_1} x_n = 2 \sum_{n=1}^N x_n", "C_1 = {1}"),
        ("", r"3^{3^{3^{3^3}}} = 3^{3^{3^{3^3}}} + 1", "left out"),
    ],
)
def test_notes_describe_what_is_not_a_number(given, claim, note):
    refuter, core = prepare(given, claim)
    assert note in " ".join(refuter.counterexample(core, refuter.search(core)).notes)
