"""Formulas that print back as they were typed, and how each looks as text."""

from fractions import Fraction

import pytest

from pr_symbolic.notation import Reader
from pr_symbolic.notation.latex import condition_latex, to_latex
from pr_symbolic.notation.text import condition_text, latex_to_text, to_text
from pr_symbolic.notation.values import value_latex, value_text, values_latex, values_text
from pr_symbolic.tree import ONE, TWO, Derivative, Div, Mul, Neg, Number, Pow, Symbol

GIVENS = [
    r"x_i, u, v, w, \mu \in \mathbb{R}^D",
    r"A, S_w, \Sigma \in \mathbb{R}^{D \times D}",
    r"\sigma(z) := \frac{1}{1 + e^{-z}}",
    r"f(z) := z^3",
]


@pytest.fixture
def reader():
    reader = Reader()
    for given in GIVENS:
        reader.given(given)
    return reader


FORMULAS = [
    ("b + a - c", "b + a - c"),
    (r"\sum_{n : a_n \le 0} a_n", "∑_(n: aₙ≤0) aₙ"),
    ("a - (b - c)", "a - (b - c)"),
    ("-(-a)", "-(-a)"),
    (r"a \cdot (b c)", "a · (b c)"),
    ("A (A u)", "A (A u)"),
    ("(-a) b", "(-a) b"),
    ("-2 a b", "-2a b"),
    (r"2 \cdot 3^a", "2 · 3ᵃ"),
    (r"2 \cdot \frac{1}{3}", "2 · (1/3)"),
    ("0.50 a", "0.50a"),
    (r"\frac{a + b}{2 c}", "(a + b)/(2c)"),
    (r"\frac{\frac{a}{b}}{c}", "(a/b)/c"),
    (r"\left( \frac{a}{b} \right)^2", "(a/b)²"),
    ("(A_{jk})^{-1} A_{jk}^2", "(Aⱼₖ)⁻¹ Aⱼₖ²"),
    ("(a^b)^c", "(aᵇ)ᶜ"),
    (r"(2 \pi)^{-D/2}", "(2π)^(-D/2)"),
    (r"\sqrt{a + b} + \sqrt[3]{c}", "√(a + b) + ∛c"),
    (r"\frac{1}{2} \|w\|^2", "(1/2) ‖w‖²"),
    (r"\|w\|_1 + \|w\|_\infty", "‖w‖₁ + ‖w‖_∞"),
    (r"\left| |a| - b \right|", "||a| - b|"),
    (r"(x_i - \mu)^T \Sigma^{-1} (x_i - \mu)", "(xᵢ - μ)ᵀ Σ⁻¹ (xᵢ - μ)"),
    ("(A^{-1})^T S_w^{-1}", "(A⁻¹)ᵀ S_w⁻¹"),
    (r"\langle u, v\rangle", "⟨u, v⟩"),
    (r"\operatorname{tr}(A) + \ln |\Sigma| + \ln(\det(A))", "tr(A) + ln |Σ| + ln(det(A))"),
    (r"\ln(a) b + b \ln a", "ln(a) b + b ln a"),
    (r"(\ln a)^2 + \sin^2 a + \log_2 a", "(ln a)² + sin² a + log₂ a"),
    (r"e^{-a} + \exp(a)", "e⁻ᵃ + exp(a)"),
    (r"\binom{n}{k} (n - k)!", "C(n, k) (n - k)!"),
    (r"\sigma(a) (1 - \sigma(a))", "σ(a) (1 - σ(a))"),
    (r"\frac{1}{N} \sum_{i=1}^N x_i x_i^T", "(1/N) ∑ᵢ₌₁ᴺ xᵢ xᵢᵀ"),
    (r"\sum_{i=1}^N (y_i - a)", "∑ᵢ₌₁ᴺ (yᵢ - a)"),
    (r"\sum_{i=1}^N y_i - a", "∑ᵢ₌₁ᴺ yᵢ - a"),
    (r"\left( \sum_{i=1}^N y_i \right) - y_i", "(∑ᵢ₌₁ᴺ yᵢ) - yᵢ"),
    (r"\left( \sum_{i=1}^N y_i \right) a", "(∑ᵢ₌₁ᴺ yᵢ) a"),
    (r"\sum_{n \in C_1} y_n", "∑_(n∈C₁) yₙ"),
    (r"\frac{\partial L}{\partial w}", "∂L/∂w"),
    (r"\frac{\partial^2 L}{\partial a \, \partial b}", "∂²L/(∂a ∂b)"),
    (r"\frac{\partial}{\partial w} (w^T A w)", "(∂/∂w) (wᵀ A w)"),
    (r"\nabla_w L", "∇_w L"),
    ("f'(a)", "f′(a)"),
    (r"\int_0^1 a^2 \, da", "∫₀¹ a² da"),
    (r"2 \, \mathrm{precision} \cdot \mathrm{recall}", "2 precision · recall"),
    (r"\ln \frac{a}{b}", "ln(a/b)"),
    (r"\lim_{a \to \infty} \frac{1}{a}", "lim[a → ∞] (1/a)"),
    (r"\mathbb{E}[a]^2", "E[a]²"),
    (r"\mathcal{N}(u \mid \mu, \Sigma)", "N(u | μ, Σ)"),
    (r"\begin{bmatrix} a & b \\ c & 1 \end{bmatrix}", "[a, b; c, 1]"),
    (r"\begin{cases} a & \text{if }a > 0 \\ 0 & \text{otherwise} \end{cases}", "{a if a > 0; 0 otherwise}"),
    (r"\hat{\boldsymbol{\theta}}_{\mathrm{MLE}}", "θ̂_MLE"),
    (r"0 < a \le 1", "0 < a ≤ 1"),
    (r"a = 1 \quad \text{or} \quad a \ne 2", "a = 1  or  a ≠ 2"),
]


@pytest.mark.parametrize(("latex", "text"), FORMULAS)
def test_a_formula_prints_as_it_was_typed(reader, latex, text):
    tree = reader.read(latex)
    assert (to_latex(tree), to_text(tree)) == (latex, text)


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"X \in \mathbb{R}^{N \times (D + 1)}", "X ∈ ℝᴺˣ⁽ᴰ⁺¹⁾"),
        (r"j \in \{1, \dots, K\}", "j ∈ {1, …, K}"),
        (r"t_n \in \{-1, 1\} \quad \text{for all } n", "tₙ ∈ {-1, 1}  for all n"),
        (r"g(a, b) := a b", "g(a, b) := a b"),
        (r"y \sim \mathcal{N}(m, s^2)", "y ∼ N(m, s²)"),
    ],
)
def test_a_given_prints_as_it_was_typed(latex, text):
    assert (latex, text) in [(to_latex(given), to_text(given)) for given in Reader().given(latex)]


@pytest.mark.parametrize(
    ("condition", "latex", "text"),
    [
        (r"\det(A^T A) \ne 0", r"A^T A\text{ is invertible}", "Aᵀ A is invertible"),
        (r"A \succ 0", r"A\text{ is positive definite}", "A is positive definite"),
        (r"\det(A) \ne 1", r"\det(A) \ne 1", "det(A) ≠ 1"),
    ],
)
def test_a_property_of_a_matrix_is_put_in_words(reader, condition, latex, text):
    tree = reader.read(condition)
    assert (condition_latex(tree), condition_text(tree)) == (latex, text)


def test_a_function_name_before_a_bracket_gets_a_dot(reader):
    applied, name = reader.read("f(a)"), Symbol("f")
    assert to_latex(Mul((applied, name, reader.read("a + 1")))) == r"f(a) f \cdot (a + 1)"


def test_trees_that_rules_build_get_a_textbook_form(reader):
    a, w = Symbol("a"), reader.read("w")
    assert to_latex(Pow(a, Neg(Div(ONE, TWO)))) == "a^{-1/2}"
    assert to_latex(Number(Fraction(1, 8))) == "0.125"
    assert to_latex(Derivative(Derivative(Symbol("L"), a), a)) == r"\frac{\partial^2 L}{\partial a^2}"
    assert to_latex(Derivative(Derivative(Symbol("L"), w), w)) == r"\frac{\partial^2 L}{\partial w \, \partial w^T}"
    assert to_latex(Derivative(reader.read("a + 1"), a)) == r"\frac{\partial}{\partial a} (a + 1)"


def test_an_ill_shaped_tree_is_printed_too(reader):
    assert to_text(reader.read("w A + 1")) == "w A + 1"


@pytest.mark.parametrize(("latex", "text"), FORMULAS)
def test_maths_in_a_sentence_shows_the_same_characters(latex, text):
    assert latex_to_text(latex).replace(" ", "") == text.replace(" ", "")


def member(name, *indices):
    return Symbol(name, tuple(Number(Fraction(index)) for index in indices))


def test_values_group_a_family_of_scalars():
    one, two, three = map(Fraction, (1, 2, 3))
    pairs = [(Symbol("N"), two), (member("x", 1), one), (member("x", 2), three), (Symbol(r"\mu"), -one / 2)]
    assert values_text(pairs) == "N = 2, x = (1, 3), μ = -1/2"
    assert values_latex(pairs) == r"N = 2,\; x = (1, 3),\; \mu = -1/2"


def test_values_name_each_member_where_a_list_could_be_misread():
    one, two = Fraction(1), Fraction(2)
    assert values_text([(member("x", 2), one), (member("x", 3), two)]) == "x₂ = 1, x₃ = 2"
    assert values_text([(member("x", 1), ((one,), (two,)))]) == "x₁ = (1, 2)ᵀ"
    assert values_text([(Symbol("x"), one), (member("x", 1), one), (member("x", 2), two)]) == "x = 1, x₁ = 1, x₂ = 2"


def test_a_value_may_be_rounded_or_a_matrix():
    assert (value_text("1.5e-7"), value_latex("1.5e-7")) == ("1.5e-7", r"1.5 \times 10^{-7}")
    assert value_text(((Fraction(1), "2.72"), (Fraction(0), Fraction(-1)))) == "[1, 2.72; 0, -1]"
