"""The rules for quadratic equations and integrals, before and after, and the export of a formula by rows."""

from functools import partial

import pytest

import pr_symbolic as pr
from pr_symbolic.derive.rows import export_rows
from pr_symbolic.derive.rules.integrals import integrate
from pr_symbolic.derive.rules.roots import factor_coefficients, square_roots
from pr_symbolic.notation.latex import to_latex
from pr_symbolic.tree import Symbol

IN_A = partial(factor_coefficients, unknown=Symbol("a"))


@pytest.mark.parametrize(
    ("rule", "before", "after"),
    [
        (IN_A, "b^2 + 2 b + 1 + a b c + a c", "(b + 1)^2 + c (b + 1) a"),
        (integrate, r"\int_b^{b + \sigma} c \, da", r"c \sigma"),
        (integrate, r"\int_0^b (2 a)^2 \, da", r"\frac{4 b^3}{3}"),
        (integrate, r"\int_0^\sigma \frac{c}{2 a + 1} \, da", r"\frac{c}{2} \ln(2 \sigma + 1)"),
    ],
)
def test_a_rule(d, rule, before, after):
    assert to_latex(d.start(before).apply(rule, "Move.").right) == after
    assert d.verdict == pr.Verdict.PROVED


@pytest.mark.parametrize(
    ("rule", "formula"),
    [
        (IN_A, "a^2"),
        (integrate, r"\int a \, da"),
        (integrate, r"\int_0^1 a (a + 1) \, da"),
        (integrate, r"\int_0^1 e^a \, da"),
    ],
)
def test_a_rule_refuses_what_it_cannot_do(d, rule, formula):
    with pytest.raises(pr.Unsupported):
        d.start(formula).apply(rule, "Move.")


@pytest.mark.parametrize(
    ("equation", "roots"),
    [
        (r"(2 a - b)^2 = \sigma^2 c", r"a = \frac{b - \sigma \sqrt{c}}{2} or a = \frac{b + \sigma \sqrt{c}}{2}"),
        ("a^2 = b^2 c", r"a = -\sqrt{b^2 c} or a = \sqrt{b^2 c}"),
    ],
)
def test_a_square_has_two_roots(d, equation, roots):
    line = d.assume(equation, "Suppose.")
    assert line.follows(square_roots(line.relation, d.facts, Symbol("a")), "Take roots.").statement == d.read(roots)
    assert d.verdict == pr.Verdict.PROVED


@pytest.mark.parametrize("equation", ["a^2 = a + 1", "a^3 = 1", "(a^2 + 1)^2 = b"])
def test_other_equations_have_no_roots_to_take(d, equation):
    with pytest.raises(pr.Unsupported):
        square_roots(d.read(equation), d.facts, Symbol("a"))


def test_a_formula_of_one_point_is_exported_for_many():
    d = pr.Derivation("spread")
    d.given(r"x, x_n \in \mathbb{R}^p", r"x^T x > 0", r"s := \sum_{n=1}^N x^T x_n")
    export_rows(d, "spread", d.define("y := 2 s"), summary="Spread.", arguments={"X": "x", "samples": "x_n"})
    function = pr.to_numpy(d)
    assert function(X=[[1, 0], [0, 1], [1, 1]], samples=[[1, 2], [3, 4]]).tolist() == [8, 12, 20]
    with pytest.raises(ValueError, match="X"):
        function(X=[[1, 0], [0, 0]], samples=[[1, 2]])
