"""Each move, before and after. The kernel must also prove the step."""

import pytest

from pr_symbolic import Unsupported, Verdict
from pr_symbolic.derive.rules.sums import swap_sums
from pr_symbolic.notation.latex import to_latex

MOVES = [
    ("collect", [], "2a + b - a", "a + b"),
    ("collect", [], "u^T v + v^T u", "2 u^T v"),
    ("collect", [], "u^T S v - v^T S u", "0"),
    ("collect", [], "u^T A v + v^T A u + a - a", "u^T A v + v^T A u"),
    ("collect", [], "(A S)^T + (u v^T)^T", "S A^T + v u^T"),
    ("collect", [], "A^{-1} A u + I u", "2 u"),
    ("collect", [], "(X^T X)^{-1} X^T X w", "w"),
    ("collect", [], r"\frac{2 a^3 b}{4 a b^2}", r"\frac{a^2}{2 b}"),
    ("collect", [], "s_k^3 x_k", "s_k x_k"),
    ("collect", [], r"\sum_{i=1}^N x_i + \sum_{j=1}^N x_j", r"2 \sum_{i=1}^N x_i"),
    ("collect", [], "tr(A B) + tr(B A)", r"2 \operatorname{tr}(A B)"),
    ("collect", [], r"\sqrt{\lambda} \sqrt{\lambda}", r"\lambda"),
    ("expand", [], "(a + b)^2", "a^2 + 2 a b + b^2"),
    ("expand", [], "(u - v)^T S (u - v)", "u^T S u - 2 u^T S v + v^T S v"),
    ("expand", [], "(u - v)^T A (u - v)", "u^T A u - u^T A v - v^T A u + v^T A v"),
    ("expand", [], r"\|t - X w\|^2", "t^T t - 2 t^T X w + w^T X^T X w"),
    ("expand", [], "(A + B)^2", "A^2 + A B + B A + B^2"),
    ("expand", [], "tr((A + u v^T) B)", r"\operatorname{tr}(A B) + v^T B u"),
    ("expand", [], r"\frac{a + b}{c + 1}", r"\frac{a}{c + 1} + \frac{b}{c + 1}"),
    ("remove_brackets", [], "a - 2 (b - a) + c (a + b)", "3 a - 2 b + c (a + b)"),
    ("inner_products", [], r"\|A\|_F^2 + \langle u, v \rangle", r"\operatorname{tr}(A^T A) + u^T v"),
    ("split_sums", [], r"\sum_{i=1}^N (a x_i + b)", r"a \sum_{i=1}^N x_i + N b"),
    (
        "split_sums",
        [],
        r"\frac1N \sum_{i=1}^N x_i (y_i - a)",
        r"\frac{1}{N} \sum_{i=1}^N x_i y_i - \frac{a}{N} \sum_{i=1}^N x_i",
    ),
    ("split_sums", [], r"\sum_{i=1}^N (w^T z_i) z_i", r"\left( \sum_{i=1}^N z_i z_i^T \right) w"),
    ("split_sums", [], r"\sum_{i=1}^N A (z_i - u)", r"A \sum_{i=1}^N z_i - N A u"),
    ("split_sums", [], r"\sum_{i=1}^N \delta_{ik} x_i y_i", "x_k y_k"),
    ("split_sums", [], r"\sum_{j=0}^N a", "a (N + 1)"),
    ("split_sums", [], r"\sum_{i=1}^N (x_i - a)^2 b", r"b \sum_{i=1}^N (x_i - a)^2"),
    ("merge_sums", [], r"a \sum_{i=1}^N x_i - \sum_{j=1}^N y_j", r"\sum_{i=1}^N (a x_i - y_i)"),
    ("multiply_sums", [], r"\left(\sum_{i=1}^N x_i\right)^2", r"\sum_{i=1}^N \sum_{j=1}^N x_i x_j"),
    (
        "multiply_sums",
        [],
        r"\frac1N \left(\sum_{i=1}^N z_i\right)^T A \sum_{i=1}^N y_i z_i",
        r"\frac{1}{N} \sum_{i=1}^N \sum_{j=1}^N y_j z_i^T A z_j",
    ),
    ("factor", [], "2 A B - 2 A W", "2 A (B - W)"),
    ("factor", [], r"A w + \lambda w", r"(A + \lambda I) w"),
    ("factor", [], "u^T A - v^T A", "(u - v)^T A"),
    ("factor", [], "-a^2 b - a b c", "-a b (a + c)"),
    ("factor_out", ["w"], "u^T w + a + w^T v", "(u + v)^T w + a"),
    ("factor_out", ["a"], "c + a b - 2 a", "a (b - 2) + c"),
    ("factor_out", ["w^T"], "w^T u - w^T v", "w^T (u - v)"),
    ("absorb_signs", [], "-(u - v)^T w", "(v - u)^T w"),
    ("one_fraction", [], r"\frac1a - \frac1b", r"\frac{b - a}{a b}"),
    ("one_fraction", [], r"\left(1 - \frac1N\right) S", r"\frac{N - 1}{N} S"),
    ("one_fraction", [], r"\frac{(u^T v)^2 - 1}{u^T v + 1}", "u^T v - 1"),
    ("recognise", [r"\bar x"], r"a \sum_{j=1}^N x_j", r"N a \bar{x}"),
    ("unfold", [], r"\sum_{i=1}^N (x_i - \bar x)", r"\sum_{i=1}^N \left( x_i - \frac{1}{N} \sum_{j=1}^N x_j \right)"),
    ("expand_logs", [], r"\ln\frac{\lambda e^a}{\sigma^3}", r"\ln \lambda + a - 3 \ln \sigma"),
    ("expand_logs", [], r"\ln \prod_{i=1}^N \lambda e^{-\lambda x_i}", r"\sum_{i=1}^N (\ln \lambda - \lambda x_i)"),
    ("expand_logs", [], r"\ln(\lambda a^2)", r"\ln \lambda + \ln a^2"),
    ("expand_logs", [], r"\ln |S^{-1}|", r"-\ln |S|"),
    ("combine_logs", [], r"2 \ln\lambda + a - 2 \ln\sigma", r"2 \ln \frac{\lambda}{\sigma} + a"),
    (
        "write_densities",
        [],
        r"\mathcal{N}(a \mid b, \sigma^2)",
        r"\frac{1}{\sqrt{2 \pi \sigma^2}} \exp\left( -\frac{(a - b)^2}{2 \sigma^2} \right)",
    ),
    ("collect_powers", ["a"], "(a - b)^2 + c a", "a^2 + a (c - 2 b) + b^2"),
    ("complete_square", ["a"], "a^2 + 6 a + c", "(a + 3)^2 - 9 + c"),
    ("complete_square", ["w"], "w^T S w - 2 u^T w", "(w - S^{-1} u)^T S (w - S^{-1} u) - u^T S^{-1} u"),
    (
        "complete_square",
        ["w"],
        "w^T w + u^T w",
        r"\left( w + \frac{1}{2} u \right)^T \left( w + \frac{1}{2} u \right) - \frac{1}{4} u^T u",
    ),
    (
        "complete_square",
        ["w"],
        "w^T A w - u^T w",
        r"\frac{1}{2} (w - (A + A^T)^{-1} u)^T (A + A^T) (w - (A + A^T)^{-1} u) - \frac{1}{2} u^T (A + A^T)^{-1} u",
    ),
    ("as_combination", ["a", "b"], r"\frac{c a + b}{\lambda}", r"\frac{c}{\lambda} a + \frac{1}{\lambda} b"),
    ("drop_constants", ["a"], r"b + a^2 + \sum_{i=1}^N (a x_i + y_i)", r"a^2 + a \sum_{i=1}^N x_i + \text{const}"),
    ("take_limits", [], r"\lim_{a \to \infty} \frac{\lambda a}{a + 1}", r"\lambda"),
]


@pytest.mark.parametrize(("move", "arguments", "before", "after"), MOVES)
def test_a_move_gives_the_textbook_form(d, move, arguments, before, after):
    line = getattr(d.start(before), move)(*arguments)
    assert to_latex(line.statement.right) == after
    assert [step.verdict for step in d.steps] == [Verdict.PROVED]


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        ("a", "2 a", "a + a^2", "2 a + 4 a^2"),
        ("a b", "c", r"3 a^2 b \lambda", r"3 a \lambda c"),
        ("a - b", "c", r"2 b + \lambda - 2 a", r"-2 c + \lambda"),
        ("A u", "v", "w^T A u + u^T A^T w + w^T A^T u", "w^T v + v^T w + w^T A^T u"),
        ("a", "0", "a u^T v + b", "b"),
        ("a", "x_i", r"\sum_{i=1}^N a y_i", r"\sum_{j=1}^N x_i y_j"),
    ],
)
def test_substitution(d, old, new, before, after):
    equation = d.assume(f"{old} = {new}", "Given.", every=())
    assert to_latex(d.start(before).substitute(equation).right) == after
    assert d.verdict == Verdict.PROVED


@pytest.mark.parametrize(
    ("every", "after"), [(["k"], r"\sum_{i=1}^N y_i^2 + y_k^2"), ([], r"\sum_{i=1}^N x_i + y_k^2")]
)
def test_an_equation_reaches_into_a_sum_only_if_it_holds_for_every_index(d, every, after):
    equation = d.assume("x_k = y_k^2", "Given.", every=every)
    assert to_latex(d.start(r"\sum_{i=1}^N x_i + x_k").substitute(equation).right) == after
    assert d.verdict == Verdict.PROVED


@pytest.mark.parametrize(
    ("law", "before", "after"),
    [
        (
            r"y_i \sim \mathcal{N}(a, \sigma^2)",
            r"E\left[\left(\sum_{i=1}^N y_i\right)^2\right]",
            r"N \sigma^2 + N^2 a^2",
        ),
        (r"y_i \sim \mathrm{Poisson}(\lambda)", "E[2 y_k^2 + b]", r"2 \lambda + 2 \lambda^2 + b"),
        (r"z_i \sim (u, S)", "E[z_k^T A z_k]", r"\operatorname{tr}(A S) + u^T A u"),
        (r"z_i \sim (u, S)", "E[z_k^T v]", "u^T v"),
    ],
)
def test_expectations(d, law, before, after):
    d.given(law)
    assert to_latex(d.start(before).linearity().moments().split_sums().expand().right) == after
    assert d.verdict == Verdict.PROVED


def test_sums_swap_only_where_the_ranges_are_independent(d):
    square = d.start(r"\sum_{i=1}^N \sum_{j=1}^M x_i c_j").apply(swap_sums, "Swap.")
    assert to_latex(square.right) == r"\sum_{j=1}^M \sum_{i=1}^N x_i c_j"
    triangle = d.start(r"\sum_{i=1}^N \sum_{j=1}^i x_i c_j")
    assert triangle.apply(swap_sums, "Swap.") is triangle


@pytest.mark.parametrize(
    ("move", "arguments", "formula", "message"),
    [
        ("complete_square", ["a"], "a^3 + a^2", "degree two"),
        ("complete_square", ["a"], "a + b", "no square"),
        ("expand", [], "(a + b + c + f + g + h)^{12}", "more than 400 terms"),
        ("take_limits", [], r"\lim_{N \to \infty} \bar x", "shows how it depends"),
    ],
)
def test_a_move_that_cannot_be_made_says_why(d, move, arguments, formula, message):
    with pytest.raises(Unsupported, match=message):
        getattr(d.start(formula), move)(*arguments)


def test_a_pattern_whose_divisor_holds_its_numerator_is_replaced_once(d):
    share = d.assume(r"\frac{e^a}{1 + e^a} = p", "Given.")
    assert to_latex(d.start(r"\frac{e^a}{(1 + e^a)^2}").substitute(share).right) == r"\frac{p}{1 + e^a}"
    assert d.verdict == "proved"


def test_a_lone_sum_is_recognised_as_a_multiple_of_its_mean(d):
    d.given(r"N_j := \sum_{i \in C_j} 1", r"m_j := \frac{1}{N_j} \sum_{i \in C_j} z_i")
    assert to_latex(d.start(r"\sum_{i \in C_j} z_i").recognise("m_j").right) == "N_j m_j"
    assert d.verdict == "proved"
