"""What `minimize`, `maximize` and `gradient` say, and what they refuse to say."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import pr_symbolic as pr
from pr_symbolic.cli import main
from pr_symbolic.derive.records import Remark
from pr_symbolic.derive.rules import solve
from pr_symbolic.notation.latex import to_latex
from pr_symbolic.tree import build

FIT = [r"X \in R^{N \times D}", r"y \in R^N", r"w \in R^D"]
FORM = [r"A \in R^{D \times D}", r"x, b \in R^D"]


def results(derivation):
    return [result.to_latex() for result in derivation.results]


def remarks(derivation):
    return " ".join(item.text for item in derivation.items if isinstance(item, Remark))


@pytest.mark.parametrize(
    ("objective", "wrt", "given", "subject_to", "label", "answers", "conditions"),
    [
        (r"\|y - Xw\|^2", "w", FIT[:2], [], "The minimum", ["w = (X^T X)^{-1} X^T y"], [r"\det(X^T X) \ne 0"]),
        (r"J(w) := \|y - Xw\|", "w", FIT, [], "The minimum", ["w = (X^T X)^{-1} X^T y"], [r"\det(X^T X) \ne 0"]),
        (r"E(w) = \|w - a\|^2", "w", [r"w, a \in R^D"], [], "The minimum", ["w = a"], []),
        (
            r"\sum_k c_k p_k^2",
            "p_k",
            [],
            r"\sum_k p_k = 0",
            "The minimum",
            ["p_k = 0"],
            [r"\sum_k \frac{1}{c_k} \ne 0", "c_k > 0"],
        ),
        ("a x^2 + b x", "x", [], [], "The minimum", [r"x = -\frac{b}{2 a}"], ["a > 0"]),
        ("(x - 1)^2 + (y - x)^2", "y, x", [], [], "The minimum", ["y = 1", "x = 1"], []),
        ("x + 1/x", "x", ["x > 0"], [], "The minimum", ["x = 1"], []),
        ("x + 1/x", "x", [], [], "A local minimum", ["x = 1"], []),
        ("x^3 - 3x", "x", [], [], "A local minimum", ["x = 1"], []),
        ("x^4 - x^5", "x", [], [], "A local minimum", ["x = 0"], []),
        ("-x y", ["x", "y"], [], "x + y = 10", "The minimum", ["x = 5", "y = 5"], []),
        (r"-a \ln\pi - b \ln(1 - \pi)", r"\pi", ["a, b > 0"], [], "The minimum", [r"\pi = \frac{a}{a + b}"], []),
        (r"\sum_k \pi_k \ln\pi_k", r"\pi", [r"\sum_k \pi_k = 1"], [], "The minimum", [r"\pi_k = \frac{1}{K}"], []),
    ],
)
def test_a_minimum(objective, wrt, given, subject_to, label, answers, conditions):
    d = pr.minimize(objective, wrt=wrt, given=given, subject_to=subject_to)
    assert (d.results[0].label, results(d), d.verdict) == (label, answers, "proved")
    assert [to_latex(each) for each in d.results[0].conditions] == conditions


@pytest.mark.parametrize(
    ("objective", "wrt", "given", "subject_to", "words"),
    [
        (r"-\|y - Xw\|^2", "w", FIT, [], "is a maximum, not a minimum"),
        (r"\ln x - x", "x", [], [], "is a maximum, not a minimum"),
        ("x y", ["x", "y"], [], "x + y = 10", "is a maximum, not a minimum"),
        (r"x e^{-x}", "x", [], [], "is a local maximum, not a minimum"),
        ("x^2 - y^2", ["x", "y"], [], [], "saddle point"),
        ("x^2 + 3 x y + y^2", ["x", "y"], [], [], "saddle point"),
        ("x^T A b", ["x", "b"], FORM, [], "saddle point"),
        (r"\prod_n N(x_n | m, S)", ["m", "S"], [r"x_n, m \in R^D", r"S \in R^{D \times D}"], [], "is a maximum, not"),
        ("x^3", "x", [], [], "point of inflection"),
        ("(x + 1)^2", "x", ["x > 0"], [], "No stationary point lies in the domain"),
        ("e^x", "x", [], [], "no stationary point"),
        (r"-b \sqrt{x} - \ln x", "x", ["b > 0"], [], "no stationary point"),
        ("e^x + x", "x", [], [], "no stationary point"),
    ],
)
def test_what_is_no_minimum_is_not_handed_over(objective, wrt, given, subject_to, words):
    d = pr.minimize(objective, wrt=wrt, given=given, subject_to=subject_to)
    assert words in remarks(d)
    assert d.results == []
    with pytest.raises(pr.PrSymbolicError, match="no result to compile"):
        pr.to_numpy(d)


def test_code_refuses_data_for_which_the_point_is_no_minimum():
    f = pr.to_numpy(pr.minimize(r"\frac12 x^T A x - b^T x", wrt="x", given=[*FORM, "A = A^T"]))
    np.testing.assert_allclose(f(A=np.diag([1.0, 2.0]), b=[1, 1]), [1, 0.5])
    with pytest.raises(ValueError, match="A"):
        f(A=np.diag([1.0, -2.0]), b=[1, 1])


def test_code_accepts_an_answer_on_the_edge_of_the_domain_but_not_beyond():
    f = pr.to_numpy(pr.minimize("(x - a)^2", wrt="x", given="x > 0"))
    assert (f(a=2), f(a=0)) == (2, 0)
    with pytest.raises(ValueError, match="a"):
        f(a=-1)


@pytest.mark.parametrize(
    ("objective", "answer"), [(r"b \sqrt{x} - \ln x", 4), (r"x - 2 b \sqrt{x}", 1), (r"\frac25 x^{5/2} - b x", 1)]
)
def test_a_root_that_only_squaring_made_is_refused(objective, answer):
    f = pr.to_numpy(pr.minimize(objective, wrt="x", given="x > 0"))
    assert f(b=1) == pytest.approx(answer)
    with pytest.raises(ValueError, match="b"):
        f(b=-1)


def test_an_equation_from_which_the_unknown_cancels_has_no_closed_form():
    d = pr.minimize(r"3 \ln y - 3 \frac{x^2}{y} - x^2 y", wrt="x, y", given="x, y > 0")
    assert not any(result.label == "The minimum" for result in d.results)


def test_a_bound_is_solved_by_cases():
    f = pr.to_numpy(pr.minimize("(x - a)^2", wrt="x", subject_to=r"0 \le x \le 1"))
    assert [f(a=a) for a in (-3, 0.25, 7)] == [0, 0.25, 1]


def test_a_point_that_is_not_shown_to_be_an_optimum_says_so():
    d = pr.minimize("x^T A x", wrt="x", given=[*FORM, "A = A^T"], subject_to="b^T x = 1")
    assert d.results[0].label.startswith("Only stationary")
    assert d.exports[0].name == "stationary_point"


def test_an_eigenvector_is_not_offered_where_the_range_may_exclude_it():
    d = pr.maximize("x^T A x", wrt="x", given=[*FORM, "x > 0"], subject_to="x^T x = 1")
    assert d.results[0].label.startswith("No closed form")


def test_no_closed_form_gives_the_equation_and_the_gradient():
    d = pr.minimize(r"\sum_{n=1}^N \ln(1 + e^{-y_n w^T x_n})", wrt="w", given=r"w, x_n \in R^D")
    equation, slope = d.results
    assert equation.label.startswith("No closed form")
    assert equation.statement.left == slope.statement.right
    f = pr.to_numpy(d)
    assert (f.__name__, "not the minimum" in f.__doc__) == ("objective_gradient", True)
    np.testing.assert_allclose(f(w=[0, 0], x=[[2, 4]], y=[1]), [-1, -2])


def test_a_quadratic_programme_has_kkt_conditions_and_a_dual():
    given = [r"Q \in R^{n \times n}", r"Q \succ 0", r"c, x \in R^n", r"A \in R^{m \times n}", r"b \in R^m"]
    d = pr.minimize(r"\frac12 x^T Q x + c^T x", wrt="x", given=given, subject_to=r"A x \le b")
    assert results(d) == [
        r"x = -Q^{-1} (c + A^T \alpha)",
        r"A x \le b",
        r"\alpha \ge 0",
        r"\alpha \odot (b - A x) = 0",
        r"g(\alpha) = -\alpha^T b - \frac{1}{2} (c + A^T \alpha)^T Q^{-1} (c + A^T \alpha)",
    ]
    # The least x²/2 with x ≤ -2 is 2, and so is the dual at its multiplier.
    assert pr.to_numpy(d)(Q=[[1]], c=[0], A=[[1]], b=[-2], alpha=[2]) == pytest.approx(2)


def test_a_constraint_on_every_sample_has_a_family_of_multipliers():
    given = [r"w, x_n \in R^D", r"t_n \in \{-1, 1\}"]
    d = pr.minimize(r"\frac12 \|w\|^2", wrt=["w", "b"], given=given, subject_to=r"t_n (w^T x_n + b) \ge 1")
    assert results(d)[:2] == [r"w = \sum_{n=1}^N \alpha_n t_n x_n", r"\sum_{n=1}^N \alpha_n t_n = 0"]
    assert pr.to_numpy(d)(x=[[1], [-1]], t=[1, -1], alpha=[0.5, 0.5]) == pytest.approx(0.5)


def test_a_step_that_the_kernel_refutes_withholds_the_result(monkeypatch):
    undo = solve._undo

    def slipping(*arguments):
        move = undo(*arguments)
        return move._replace(statement=move.statement.replace(right=build.neg(move.statement.right)))

    monkeypatch.setattr(solve, "_undo", slipping)
    d = pr.minimize(r"\|y - Xw\|^2", wrt="w", given=FIT)
    assert (d.verdict, d.results, d.exports) == ("wrong", [], [])


@pytest.mark.parametrize(
    ("function", "formula", "wrt", "given", "message"),
    [
        (pr.minimize, "y - X w", "w", FIT, "only a scalar"),
        (pr.minimize, r"\|y - Xw\|^2", "v", FIT, "does not contain v"),
        (pr.minimize, "x^2", [], [], "at least one unknown"),
        (pr.minimize, "x^2", ["x", "x"], [], "named twice"),
        (pr.minimize, "x^2", "x + 1", [], "a symbol or a power"),
        (pr.minimize, "x^2 = x", "x", [], "must be an expression"),
        (pr.minimize, "x^2 = 4", "x", [], "must be an expression"),
        (pr.minimize, "x^2", "x", ["x^2 = -1"], "no point meets"),
        (pr.gradient, r"\lfloor x \rfloor", "x", [], "no rule for the derivative of floor"),
        (pr.minimize, "(k - a)^2", "k", [r"k \in \mathbb{Z}"], "whole number"),
        (pr.minimize, "x^2", "x", ["x > 1", "x < 0"], "contradict"),
        (pr.gradient, r"\phi(b^T x)", "x", [*FORM, r"\phi: R \to R"], "no definition"),
        (pr.hessian, "x^T A x", "A", FORM, "not a matrix"),
    ],
)
def test_a_bad_problem_is_refused(function, formula, wrt, given, message):
    with pytest.raises(pr.PrSymbolicError, match=message):
        function(formula, wrt=wrt, given=given)


@pytest.mark.parametrize(
    ("formula", "wrt", "answer"),
    [
        ("x^T A x", "x", "(A + A^T) x"),
        (r"\ln|\det A|", "A", "(A^T)^{-1}"),
        (r"\ln\det A", "A^{-1}", "-A^T"),
        ("(I + s A)^{-1}", "s", "-(I + s A)^{-1} A (I + s A)^{-1}"),
        ("b^T b", "x", "0"),
    ],
)
def test_a_gradient_in_textbook_form(formula, wrt, answer):
    d = pr.gradient(formula, wrt=wrt, given=FORM)
    assert (to_latex(d.results[0].statement.right), d.verdict) == (answer, "proved")


PAGE = (Path(__file__).parents[2] / "docs/own-problems.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("language", "code"), re.findall(r"```(sh|python)\n(.*?)```", PAGE, re.DOTALL), ids=lambda _: ""
)
def test_an_example_in_the_docs_runs(language, code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if language == "python":
        exec(code, {"np": np, "pr": pr})
        return
    for line in code.replace("\\\n", "").splitlines():
        assert CliRunner().invoke(main, shlex.split(line)[1:], catch_exceptions=False).exit_code == 0
