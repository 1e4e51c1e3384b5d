"""A user's own formula stays accurate, and small in memory, on data where its literal reading does not."""

import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from scipy import special, stats

import pr_symbolic as pr
from pr_symbolic.codegen import rewrites

rng = np.random.default_rng(1)
# Multiples of 1/64 survive the offset exactly, so the answers with and without it must be the same.
x, y = rng.integers(-200, 200, (2, 50)) / 64
X, w = rng.integers(-200, 200, (50, 3)) / 64, rng.integers(1, 9, 50)
ROWS, MEANS = r"x_i \in R^D", [r"\bar x := \frac1n \sum_{i=1}^n x_i", r"\bar y := \frac1n \sum_{i=1}^n y_i"]

SHIFT_FREE = [
    (r"\frac{\sum_i x_i y_i - n \bar x \bar y}{\sum_i x_i^2 - n \bar x^2}", MEANS, {"x": x, "y": y}),
    (r"n \sum_{i=1}^n x_i y_i - (\sum_{i=1}^n x_i)(\sum_{i=1}^n y_i)", [], {"x": x, "y": y}),
    (r"\frac1n \sum_{i=1}^n x_i^2 - (\frac1n \sum_{i=1}^n x_i)^2", [], {"x": x}),
    (r"\sum_i x_i y_i - \bar x \sum_i y_i", MEANS, {"x": x, "y": y}),
    (r"\sum_i x_i (y_i - \bar y)", MEANS, {"x": x, "y": y}),
    (r"\frac1n \sum_i x_i x_i^T - \bar x \bar x^T", [ROWS, MEANS[0]], {"x": X}),
    (r"\sum_i \|x_i\|^2 - n \|\bar x\|^2", [ROWS, MEANS[0]], {"x": X}),
    (r"\sum_i w_i x_i^2 - \frac{(\sum_i w_i x_i)^2}{\sum_i w_i}", ["w_i > 0"], {"x": x, "w": w}),
    (r"X^T X - \frac1N X^T \mathbf{1} \mathbf{1}^T X", [r"X \in R^{N \times D}"], {"X": X}),
    (r"a^T a - 2 a^T b + b^T b", [r"a, b \in R^D"], {"a": x, "b": y}),
    (r"\|x_i - z_k\|^2", [ROWS, r"z_k \in R^D"], {"x": X, "z": X[:7]}),
]


@pytest.mark.parametrize(("latex", "given", "arguments"), SHIFT_FREE, ids=[case[0] for case in SHIFT_FREE])
def test_an_offset_costs_no_digits(latex, given, arguments):
    function = pr.to_numpy(latex, given=given)
    shifted = {name: value + 1e8 * (name != "w") for name, value in arguments.items()}
    np.testing.assert_allclose(function(**shifted), function(**arguments), rtol=1e-11)


z = np.array([-800.0, -40, 0, 40, 800])
SIGMOID, DEFINITE = r"s := \frac{1}{1 + e^{-z}}", [r"x, \mu \in R^D", r"S \in R^{D \times D}", r"S \succ 0"]
tiny = {"x": np.full(300, 0.01), "mu": np.zeros(300), "S": 1e-4 * np.eye(300)}
EXTREMES = [
    (r"\ln(1 + e^z)", [], {"z": z}, np.logaddexp(0, z)),
    (r"\frac{e^z}{1 + e^z}", [], {"z": z}, special.expit(z)),
    (r"1 - s", [SIGMOID], {"z": z}, special.expit(-z)),
    (r"\ln s + 2 \ln(1 - s)", [SIGMOID], {"z": z}, special.log_expit(z) + 2 * special.log_expit(-z)),
    (r"\frac{d}{dz} \frac{1}{1 + e^{-z}}", [], {"z": z}, special.expit(z) * special.expit(-z)),
    (r"\ln(e^a + e^b)", [], {"a": z, "b": 799}, np.logaddexp(z, 799)),
    (r"\ln(1 + a) + e^a - 1", [], {"a": 1e-4}, np.log1p(1e-4) + np.expm1(1e-4)),
    (r"\ln \sum_k e^{z_k}", [], {"z": z - 5000}, special.logsumexp(z - 5000)),
    (r"\frac{e^{z_k}}{\sum_j e^{z_j}}", [], {"z": [1e9, 1e9 + 1]}, special.softmax([0, 1])),
    (r"\ln \prod_i p_i", [], {"p": np.full(5000, 0.1)}, 5000 * np.log(0.1)),
    (r"(\prod_{i=1}^n p_i)^{1/n}", ["p_i > 0"], {"p": np.full(5000, 0.1)}, 0.1),
    (r"\ln \det A", [r"A \in R^{D \times D}"], {"A": tiny["S"]}, 300 * np.log(1e-4)),
    (r"\frac{\det A}{\det B}", [r"A, B \in R^{D \times D}"], {"A": 2 * tiny["S"], "B": tiny["S"]}, 2.0**300),
    (r"\ln \mathcal{N}(x \mid \mu, S)", DEFINITE, tiny, stats.norm(0, 0.01).logpdf(tiny["x"]).sum()),
    (r"\frac{a^k e^{-a}}{k!}", ["a > 0", r"k \in \mathbb{N}"], {"a": 900, "k": 1000}, stats.poisson(900).pmf(1000)),
    (
        r"\binom{n}{k} p^k (1 - p)^{n - k}",
        ["0 < p < 1", r"n, k \in \mathbb{N}"],
        {"n": 3000, "k": 1400, "p": 0.5},
        stats.binom(3000, 0.5).pmf(1400),
    ),
    (
        r"\arg\max_k P_k \mathcal{N}(x \mid \mu_k, 1)",
        ["P_k > 0"],
        {"x": 500, "mu": [0, 1, -1], "P": [0.4, 0.1, 0.5]},
        1,
    ),
]


@pytest.mark.parametrize(("latex", "given", "arguments", "expected"), EXTREMES, ids=[case[0] for case in EXTREMES])
def test_nothing_overflows_on_the_way(latex, given, arguments, expected):
    np.testing.assert_allclose(pr.to_numpy(latex, given=given)(**arguments), expected, rtol=1e-10)


def test_a_form_that_only_looks_centred_is_left_alone():
    function = pr.to_numpy(r"\sum_i x_i^2 - (n - 1) \bar x^2", given=MEANS[:1])
    assert function(x) == pytest.approx(x @ x - 49 * x.mean() ** 2)


def test_a_false_rewrite_is_stopped_by_the_kernel(monkeypatch):
    def drop_last_term(node, facts):
        return [node.terms[0]] if isinstance(node, pr.tree.Add) else []

    monkeypatch.setattr(rewrites, "quotients", drop_last_term)
    assert pr.to_numpy("a + b")(a=1, b=2) == 3


def test_leverages_do_not_square_the_condition_number():
    design = np.vander(np.linspace(0, 1, 40), 10)
    function = pr.to_numpy(r"x_n^T (\sum_m x_m x_m^T)^{-1} x_n", given=[r"x_n \in R^D"])
    np.testing.assert_allclose(function(design), (np.linalg.qr(design)[0] ** 2).sum(axis=1), rtol=1e-7)


def test_the_normal_equations_recover_an_exact_polynomial():
    design, weights = np.vander(np.arange(21.0), 9), np.arange(1.0, 10)
    assert all(Fraction(value).denominator == 1 and value < 2**53 for value in design @ weights)
    function = pr.to_numpy("(X^T X)^{-1} X^T y", given=[r"X \in R^{N \times D}", r"y \in R^N"])
    np.testing.assert_allclose(function(design, design @ weights), weights, rtol=1e-12)


@pytest.mark.parametrize(
    "latex",
    [
        r"\sum_n \sum_m y_n y_m x_n^T x_m",
        r"\sum_n \sum_m |y_n - y_m|",
        r"\sum_n \sum_m [y_n < y_m]",
        r"\sum_n \ln \sum_m e^{-\|x_n - x_m\|^2}",
        r"\sum_n \max_m (x_n^T x_m + 1)^2",
    ],
)
def test_no_array_of_all_pairs_is_made(latex):
    function = pr.to_numpy(latex, given=[r"x_n \in R^D", r"y_n \in R"])
    data = {"x": rng.normal(size=(1500, 2)), "y": rng.normal(size=1500)}
    tracemalloc.start()
    function(**{name: value for name, value in data.items() if f"{name}_" in latex})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1500**2 * 8 / 4
