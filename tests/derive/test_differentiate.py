"""Derivatives in matrix notation. The kernel, which has its own calculus, must prove each."""

import pytest

from pr_symbolic import Unsupported, Verdict
from pr_symbolic.derive.rules.differentiate import differentiate
from pr_symbolic.notation.latex import to_latex

DERIVATIVES = [
    ("a^3 + b a", "a", "3 a^2 + b"),
    (r"\frac{a}{1 + a^2}", "a", r"\frac{1}{1 + a^2} - \frac{2 a^2}{(1 + a^2)^2}"),
    (r"\sin(a^2) + \tanh b a", "a", r"2 a \cos a^2 + b (1 - \tanh^2(b a))"),
    (r"\lambda^a", "a", r"\lambda^a \ln \lambda"),
    (r"\sum_{i=1}^N (y_i - a x_i)^2", "a", r"-2 \sum_{i=1}^N x_i (y_i - a x_i)"),
    (r"\sum_{i=1}^N x_i^2 y_i", "x_k", "2 x_k y_k"),
    (r"\bar x^2", "x_k", r"\frac{2 \bar{x}}{N}"),
    ("w^T S w", "w_1", "2 (S w)_1"),
    (r"\ln\sigma^2 + \frac{a}{\sigma^2}", r"\sigma^2", r"\frac{1}{\sigma^2} - \frac{a}{\sigma^4}"),
    ("u^T w", "w", "u"),
    ("w^T A w", "w", "A w + A^T w"),
    ("w^T S w", "w", "2 S w"),
    (r"\|t - X w\|^2 + \lambda \|w\|^2", "w", r"-2 X^T (t - X w) + 2 \lambda w"),
    (r"\|w - u\|", "w", r"\frac{1}{\|w - u\|} (w - u)"),
    (r"\frac{u^T w}{w^T S w}", "w", r"\frac{1}{w^T S w} u - \frac{2 u^T w}{(w^T S w)^2} S w"),
    (r"\sum_{i=1}^N \ln(1 + \exp(w^T z_i))", "w", r"\sum_{i=1}^N \frac{\exp(w^T z_i)}{1 + \exp(w^T z_i)} z_i"),
    (r"\sum_{i=1}^N \ln\mathcal{N}(z_i \mid u, S)", "u", r"\sum_{i=1}^N S^{-1} (z_i - u)"),
    (r"\sum_{i=1}^N \|z_i\|^2", "z_k", "2 z_k"),
    (r"\sum_{j=1}^D w_j^4", "w", "[4 w_j^3]_j"),
    ("u^T v", "w", "0"),
    ("tr(A W B)", "W", "A^T B^T"),
    ("tr(W^T S W)", "W", "2 S W"),
    ("u^T S v", "S", "u v^T"),
    ("(S u)^T v", "S", "v u^T"),
    (r"\ln|S|", "S", "S^{-1}"),
    (r"\det W", "W", r"\det(W) (W^T)^{-1}"),
    ("u^T W^{-1} v", "W", "-(W^T)^{-1} u v^T (W^T)^{-1}"),
    ("tr(W^3)", "W", "3 (W^T)^2"),
    (r"\|A - W B\|_F^2", "W", "-2 (A - W B) B^T"),
    (r"u^T (S + \lambda I)^{-1} u", r"\lambda", r"-u^T (S + \lambda I)^{-2} u"),
    ("A w", "w", "A"),
    (r"X^T (X w - t) + \lambda w", "w", r"X^T X + \lambda I"),
    ("a^2 u", "a", "2 a u"),
]


@pytest.mark.parametrize(("function", "variable", "derivative"), DERIVATIVES)
def test_derivative(d, function, variable, derivative):
    assert to_latex(d.start(function).differentiate(variable).right) == derivative
    assert [step.verdict for step in d.steps] == [Verdict.PROVED]


@pytest.mark.parametrize(
    ("function", "variable", "laws"),
    [
        ("a b", "a", set()),
        (r"\frac{\sin a}{a}", "a", {"quotient"}),
        (r"\|t - X w\|^2 + u^T w", "w", {"sum", "norm", "chain", "linear"}),
        (r"\ln|S| + tr(S^{-1} A)", "S", {"sum", "determinant", "trace", "inverse"}),
    ],
)
def test_it_reports_the_laws_that_it_used(d, function, variable, laws):
    assert set(differentiate(d.read(function), d.facts, d.read(variable)).laws) == laws


@pytest.mark.parametrize(("function", "variable"), [("A W", "W"), (r"\gcd(a, b)", "a"), ("tr(S^{1/2})", "S")])
def test_a_derivative_with_no_rule_is_refused(d, function, variable):
    with pytest.raises(Unsupported):
        d.start(function).differentiate(variable)
