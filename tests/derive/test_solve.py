"""Equations, their solutions, and the conditions that those need."""

import pytest

from pr_symbolic import Unsupported, Verdict
from pr_symbolic.notation.latex import to_latex

EQUATIONS = [
    ("2 a + b = c - a", "a", r"\frac{c - b}{3}", []),
    (r"\frac{b}{a} = \frac{c}{1 - a}", "a", r"\frac{b}{b + c}", [r"b + c \ne 0"]),
    (r"\sum_{i=1}^N (x_i - a) = 0", "a", r"\frac{1}{N} \sum_{i=1}^N x_i", []),
    (r"\frac{N}{\sigma^2} = \frac{a^2}{\sigma^4}", r"\sigma^2", r"\frac{a^2}{N}", []),
    (r"X^T (t - X w) = \lambda w", "w", r"(X^T X + \lambda I)^{-1} X^T t", []),
    (
        r"\sum_{i=1}^N (y_i - w^T z_i) z_i = 0",
        "w",
        r"\left( \sum_{i=1}^N z_i z_i^T \right)^{-1} \sum_{i=1}^N y_i z_i",
        [r"\det\left( \sum_{i=1}^N z_i z_i^T \right) \ne 0"],
    ),
    ("S^{-1} (u - w) = 0", "w", "u", []),
    ("A W B = S", "W", "A^{-1} S B^{-1}", [r"\det(A) \ne 0", r"\det(B) \ne 0"]),
    ("W^{-1} - W^{-1} A W^{-1} = 0", "W", "A", []),
    (r"\sigma^2 + 2 \sigma = 3", r"\sigma", "1", []),
    (r"4 \sigma^2 = \lambda", r"\sigma", r"\frac{\sqrt{\lambda}}{2}", []),
    (r"e^{a} = \lambda e^{-a}", "a", r"\frac{1}{2} \ln \lambda", []),
    (r"\ln \sigma + 1 = b", r"\sigma", "e^{b - 1}", []),
    ("a b = 0", "a", "0", [r"b \ne 0"]),
    ("A w = A u", "w", "u", [r"\det(A) \ne 0"]),
]


@pytest.mark.parametrize(("equation", "unknown", "solution", "conditions"), EQUATIONS)
def test_solution(d, equation, unknown, solution, conditions):
    line = d.assume(equation, "Given.").solve(unknown)
    assert (line.left, to_latex(line.right)) == (d.read(unknown), solution)
    assert [to_latex(condition) for condition in line.conditions] == conditions
    assert d.verdict == Verdict.PROVED


@pytest.mark.parametrize(
    ("equation", "unknown", "message"),
    [
        (r"a + \sin a = 1", "a", "not linear"),
        ("A W + W B = S", "W", "not linear"),
        ("X w = t", "w", "not square"),
        ("b = c", "a", "not an equation in"),
        ("a < b", "a", "not an equation in"),
    ],
)
def test_an_equation_that_cannot_be_solved_leaves_no_steps(d, equation, unknown, message):
    line = d.assume(equation, "Given.")
    with pytest.raises(Unsupported, match=message):
        line.solve(unknown)
    assert len(d.steps) == 1


def test_two_roots_are_both_kept(d):
    assert to_latex(d.assume("a^2 = 9", "Given.").solve("a").statement) == r"a = 3 \quad \text{or} \quad a = -3"


def test_a_negative_factor_turns_an_inequality_round(d):
    assert to_latex(d.assume("-2 a < 4 b", "Given.").divide("-2").statement) == "a > -2 b"
    assert d.verdict == Verdict.PROVED


def test_dividing_by_what_may_be_zero_is_wrong(d):
    d.assume("a^2 = 7 a", "Given.").divide("a")
    assert d.verdict == Verdict.WRONG
