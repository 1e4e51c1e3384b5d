"""Optima at kinks and on edges, against a search of a fine grid."""

import numpy as np
import pytest

import pr_symbolic as pr
from pr_symbolic.notation.latex import to_latex

GRID = np.arange(-1200, 1201) / 100
SAMPLES, WEIGHTS = np.array([3, -1, 0.5, 8, 3, 2]), np.array([1, 4, 2, 0.5, 1, 3])
LEVELS = [(a, b) for a in (-3, -1, -0.5, 0, 1, 2.5) for b in (0.25, 1, 2)]


@pytest.mark.parametrize(
    ("objective", "given", "subject_to", "oracle"),
    [
        (r"\frac12 (x - a)^2 + b |x|", [], [], lambda x, a, b: (x - a) ** 2 / 2 + b * abs(x)),
        (r"\max(0, 1 - x) + b (x - a)^2", [], [], lambda x, a, b: np.maximum(0, 1 - x) + b * (x - a) ** 2),
        ("|x + 1| + b |2 - x| + (x - a)^2", [], [], lambda x, a, b: abs(x + 1) + b * abs(2 - x) + (x - a) ** 2),
        (
            r"b \max(0, a - x)^2 + (x - a + 1)^2",
            [],
            [],
            lambda x, a, b: b * np.maximum(0, a - x) ** 2 + (x - a + 1) ** 2,
        ),
        ("b |x| + (x - a)^2", [], [r"x \ge -1"], lambda x, a, b: np.where(x < -1, np.inf, b * abs(x) + (x - a) ** 2)),
        (r"e^{x - a} + b |x - a - 1|", [], [], lambda x, a, b: np.exp(x - a) + b * abs(x - a - 1)),
        ("b x + a", [r"x \ge a"], [], lambda x, a, b: np.where(x < a, np.inf, b * x + a)),
    ],
)
@pytest.mark.parametrize("goal", [pr.minimize, pr.maximize])
def test_no_point_of_a_grid_is_better(goal, objective, given, subject_to, oracle):
    d = goal(objective if goal is pr.minimize else f"-({objective})", "x", [*given, "b > 0"], subject_to)
    assert (d.results[0].label[:5], d.verdict) == ("The m", "proved")
    best = pr.to_numpy(d)
    for a, b in LEVELS:
        assert oracle(best(a=a, b=b), a, b) <= oracle(GRID, a, b).min() + 1e-12


@pytest.mark.parametrize(
    ("objective", "given", "data", "oracle"),
    [
        (r"\sum_i |x_i - m|", [], {}, lambda r: abs(r)),
        (r"\frac1N \sum_{i=1}^N w_i |m - x_i|", [], {"w": WEIGHTS}, lambda r: WEIGHTS * abs(r)),
        (r"\sum_i \max(s (x_i - m), (s - 1)(x_i - m))", ["0 < s < 1"], {"s": 0.9}, lambda r: r * (0.9 - (r < 0))),
        (
            r"a \sum_i \max(x_i - m, 0) + \sum_j \max(m - x_j, 0)",
            ["a > 0"],
            {"a": 0.3},
            lambda r: r * (0.3 - 1.3 * (r < 0)),
        ),
        (r"-\prod_i e^{-|x_i - m|}", [], {}, lambda r: abs(r)),
    ],
)
def test_a_kink_at_each_sample_gives_a_quantile(objective, given, data, oracle):
    d = pr.minimize(objective, "m", given)
    assert (d.results[0].label, d.verdict) == ("The minimum", "proved")
    found = pr.to_numpy(d)(x=SAMPLES, **data)
    assert oracle(SAMPLES - found).sum() <= oracle(SAMPLES - GRID[:, None]).sum(axis=1).min() + 1e-12


def test_the_median_of_many_samples_is_found_by_sorting():
    x = np.random.default_rng(0).normal(size=200_001)
    assert pr.to_numpy(pr.minimize(r"\sum_i |x_i - m|", "m"))(x) == np.median(x)


def test_a_one_norm_thresholds_each_entry():
    d = pr.minimize(r"\frac12 \|x - a\|^2 + \lambda \|x\|_1", "x", [r"x, a \in R^D", r"\lambda > 0"])
    assert pr.to_numpy(d)(a=[-3, 0.5, 2], lambda_=1).tolist() == [-2, 0, 1]


@pytest.mark.parametrize("where", ["given", "subject_to"])
def test_a_bound_for_each_sample_is_met_by_the_furthest(where):
    stated = {"given": ["x_i > 0", r"\theta > 0"], "subject_to": []}
    stated[where].append(r"\theta \ge x_i")
    assert pr.to_numpy(pr.maximize(r"\prod_{i=1}^N \frac{1}{\theta}", r"\theta", **stated))(x=[2, 7, 1]) == 7


@pytest.mark.parametrize(
    ("objective", "conditions", "good", "bad"),
    [("|x| + a x", [r"a \le 1", r"1 + a \ge 0"], 0.5, 2), ("a |x|", [r"a \ge 0"], 1, -1), ("a x^2", ["a > 0"], 1, -1)],
)
def test_data_that_the_answer_does_not_use_are_still_checked(objective, conditions, good, bad):
    d = pr.minimize(objective, "x")
    assert [to_latex(each) for each in d.results[0].conditions] == conditions
    assert pr.to_numpy(d)(a=good) == 0
    with pytest.raises(ValueError, match="a"):
        pr.to_numpy(d)(a=bad)


@pytest.mark.parametrize(
    ("objective", "given"),
    [
        ("x^2 - |x|", []),
        ("-|x|", []),
        ("|x| + x^3", []),
        ("|x| + 2x", []),
        ("|x|", ["x > 0"]),
        ("(x - 5)^2", ["0 < x < 1"]),
        (r"\frac1x", [r"x \ge -1"]),
        (r"|x| + \operatorname{sgn}(x)", []),
        ("|x - a| + 2 |x - b|", []),
        (r"\sum_i |y_i - x| - x^2", []),
        (r"-\sum_i |y_i - x|", []),
        (r"\max(x, x) + 2x", []),
    ],
)
def test_no_minimum_is_claimed_without_grounds(objective, given):
    assert not any(result.label == "The minimum" for result in pr.minimize(objective, "x", given).results)


def test_an_equation_for_the_gradient_warns_of_the_kinks():
    given = [r"X \in R^{N \times D}", r"y \in R^N"]
    assert "Unless it is at a kink" in pr.minimize(r"\|y - X w\|^2 + \|w\|_1", "w", given).results[0].label
