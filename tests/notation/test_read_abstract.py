"""Notation that is kept as written equals itself, and gives no verdict that its meaning would not."""

import pytest

import pr_symbolic as pr
from pr_symbolic.notation import Reader
from pr_symbolic.notation.text import to_text

GIVEN = [r"u \in R^n", r"A \in R^{m \times n}", r"B, C \in R^{n \times n}"]


def verdict(line):
    return pr.check([line], GIVEN).lines[0].verdict


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (r"B \otimes C", r"C \otimes B"),
        (r"\operatorname{vec}(B)", r"\operatorname{vec}(B^T)"),
        (r"\int_0^1 f(x)", r"\int_0^2 f(x)"),
        (r"\int_0^1 f(x, y) \, dx \, dy", r"\int_0^1 f(x, y) \, dx \, dz"),
        (r"\int_0^\infty f(\sigma^2) \, d\sigma^2", r"\int_0^\infty f(\sigma^2) \, d\sigma"),
        (r"\int x \, dF(x)", r"\int x \, dG(x)"),
        (r"\mathrm{d}(xy)", r"\mathrm{d}x \, \mathrm{d}y"),
        (r"\frac{d^k f}{dx^k}", r"\frac{d^j f}{dx^j}"),
        (r"\nabla_{a,b} f(a, b)", r"\nabla_{b,a} f(a, b)"),
        (r"(1, a_1, \dots, a_k)", r"(2, a_1, \dots, a_k)"),
        (r"\begin{pmatrix} A \\ A^T \end{pmatrix}", r"\begin{pmatrix} A^T \\ A \end{pmatrix}"),
        (r"x + \frac{x^2}{3} + \cdots", r"x + \frac{x^2}{5} + \cdots"),
        (r"B \cdots B", r"C \cdots C"),
        (r"L(\{x_k\}_{k=1}^K)", r"L(\{x_k\}_{k=2}^K)"),
        (r"\phi(x)_k", r"\phi(x)_j"),
        (r"1_S(x)", r"1_S(y)"),
        (r"\#\{k : y_k = 1\}", r"\#\{k : y_k = 0\}"),
        (r"P(\neg S \cap U)", r"P(S \cap U)"),
        (r"\mathbb{I}[x \in S]", r"\mathbb{I}[x \notin S]"),
        (
            r"\begin{cases} 1 & x \text{ is odd} \\ 0 \end{cases}",
            r"\begin{cases} 1 & x \text{ is even} \\ 0 \end{cases}",
        ),
        (r"\int \cdots \int f(x_1) \, dx_1 \dots dx_k", r"\int \cdots \int f(x_1) \, dx_2 \dots dx_k"),
        (r"P(\cup_k S_k)", r"P(\cap_k S_k)"),
        (r"\nabla \cdot u", r"\nabla \cdot (2u)"),
        ("O(h^2)", "O(h)"),
    ],
)
def test_it_equals_only_itself(one, other):
    assert verdict(rf"\left({one}\right) + \left({one}\right) = 2 \left({one}\right)") == "proved"
    assert verdict(f"{one} = {other}") == "undecided"


@pytest.mark.parametrize(
    "line",
    [
        r"(B \otimes C)(C \otimes C) = (C \otimes C)(B \otimes C)",
        r"\sum_{k=1}^K \begin{cases} 1 & \text{the sample is $k$} \\ 0 \end{cases}"
        r" = K \begin{cases} 1 & \text{the sample is $k$} \\ 0 \end{cases}",
        r"O(h) + u = u",
        r"G(u) = G u",
        r"\int p(x) \, dx + p = p \int x \, dx + p",
        r"\mathrm{d}(xy) = y \, \mathrm{d}x + x \, \mathrm{d}y",
        r"X \perp Y",
    ],
)
def test_what_is_unknown_about_it_decides_nothing(line):
    assert verdict(line) == "undecided"


@pytest.mark.parametrize(
    ("text", "shape"),
    [(r"A \otimes B", "mn×nn"), (r"(B^T \otimes A) \operatorname{vec}(C)", "mn×1"), (r"\mathrm{d}A", "m×n")],
)
def test_shape(text, shape):
    reader = Reader()
    for given in GIVEN:
        reader.given(given)
    assert str(reader.read(text).shape) == shape


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        (r"X \perp\!\!\!\perp Y \mid Z", "X ⊥ Y | Z"),
        (r"KL(p \| q) - p(x) \ln q(x + 1) - q(x)", "KL(p ∥ q) - p(x) ln q(x + 1) - q(x)"),
        (r"x^T I(\theta) x + \pi(s)", "xᵀ I(θ) x + π(s)"),
        (r"\prod_i p(x_i \mid w) \ln p(y \mid w)", "∏ᵢ p(xᵢ | w) ln p(y | w)"),
        (r"(x_z)_y^2", "(x_z)_y²"),
    ],
)
def test_it_is_printed_as_written(text, printed):
    assert to_text(Reader().read(text)) == printed
