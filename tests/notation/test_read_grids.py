"""Vectors and matrices with dots, and other notation of real notes, judged against what it means."""

import pytest

import pr_symbolic as pr
from pr_symbolic.notation import Reader
from pr_symbolic.notation.reading.outline import named_by, names_in, outline
from pr_symbolic.tree import Unsupported

GIVEN = [r"u, v \in R^n", r"A \in R^{m \times n}", r"x_i \in R^n"]
ROWS = r"A_{11} & A_{12} & \cdots & A_{1n} \\ \vdots & \vdots & \ddots & \vdots \\ A_{m1} & A_{m2} & \cdots & A_{mn}"
DIAGONAL = r"%s & \cdots & 0 \\ \vdots & \ddots & \vdots \\ 0 & \cdots & %s"
COLUMNS = r"\begin{bmatrix} x_1 & \cdots & x_m \end{bmatrix}"


@pytest.mark.parametrize(
    ("left", "right", "neighbour"),
    [
        (r"(u_1, u_2, \dots, u_n)^T", "u", "v"),
        (r"\begin{pmatrix} u_1 + v_1 \\ \vdots \\ u_n + v_n \end{pmatrix}", "u + v", "u - v"),
        (rf"\begin{{bmatrix}} {ROWS} \end{{bmatrix}}_{{m \times n}}", "A", "2A"),
        (f"{COLUMNS} {COLUMNS}^T", r"\sum_{i=1}^m x_i x_i^T", r"\sum_{i=2}^m x_i x_i^T"),
        (r"\det \begin{bmatrix} a & \\ & b \end{bmatrix}", "ab", "a + b"),
        (r"a_1 + a_2 \cdots + a_k", r"\sum_{i=1}^k a_i", r"\sum_{i=2}^k a_i"),
        (r"(1, 1, \dots, 1) u", r"\sum_{i=1}^n u_i", "u_1"),
        (r"u + (0, \dots, 0)^T", "u", "-u"),
        (rf"\begin{{bmatrix}} {DIAGONAL % ('u_1', 'u_n')} \end{{bmatrix}} v", r"u \odot v", "v"),
        (rf"\begin{{bmatrix}} {DIAGONAL % ('2', '2')} \end{{bmatrix}} v", "2v", "v"),
        (r"\operatorname{diag}(u_1, \dots u_n) v", r"u \odot v", "u"),
        (r"\operatorname{tr} [u_i v_j]_{n \times n}", "u^T v", "u^T u"),
        (r"a_{k+1} + \dots + a_p", r"\sum_{i=k+1}^p a_i", r"\sum_{i=k}^p a_i"),
        (r"a_1 b_k + \dots + a_k b_k", r"b_k \sum_{i=1}^k a_i", r"\sum_{i=1}^k a_i b_i"),
        (r"c_{11} + c_{22} + \dots + c_{kk}", r"\sum_{i=1}^k c_{ii}", r"\sum_{i=1}^k c_{i1}"),
        (r"(u - u')^T (u - u')", r"u^T u - 2 u^T u' + u'^T u'", r"u^T u - u'^T u'"),
        ("I(u)", "u", "v"),
        (r"[\underbrace{1, ...1}_n] u", r"\sum_{i=1}^n u_i", "u_1"),
        ("C_5^2", "10", "25"),
        (r"\log \frac{1}{c} \exp(t)", r"t - \log c", r"-e^t \log c"),
        (r"2 RSS", r"RSS + RSS", "2 R S^2"),
        (r"\mathbf{z}^i + \mathbf{z}^i", r"2 \mathbf{z}^{(i)}", r"\mathbf{z}^{(i)}"),
    ],
)
def test_meaning(left, right, neighbour):
    true, false = (pr.check([f"{left} = {side}"], GIVEN).lines[0].verdict for side in (right, neighbour))
    assert true.passed and false == "wrong"


@pytest.mark.parametrize(
    "text",
    [
        r"(u_1, u_3, \dots, u_n)^T",
        r"(u_1, \dots, v_n)^T",
        r"u_1 + u_2 - \dots + u_n",
        r"a_k + \dots + a_p",
        r"a_{k+2} + a_{k+1} + \dots + a_p",
    ],
)
def test_dots_without_one_pattern_are_not_guessed(text):
    with pytest.raises(Unsupported, match="no pattern"):
        Reader().read(text)


def test_the_cone_order_on_a_vector_is_entrywise():
    assert pr.check([r"u_1 \ge 0"], [*GIVEN, r"u \succeq 0"]).lines[0].verdict.passed


@pytest.mark.parametrize(
    ("text", "statements"),
    [
        (r"a = b \le c, \quad d > 0.", [["a", "b", "c"], ["d", "0"]]),
        (r"a = 0 \Rightarrow b = 1, \quad i = 1, \dots, n", [["a", "0"], ["b", "1"]]),
        (r"x = 1 \text{ or } x = 2", [["x", r"1 \text{ or } x = 2"]]),
        (r"a, b \in R", [["a, b", "R"]]),
        (r"Define \, a = b \text{ if $c > 0$}", [["a", "b"], ["c", "0"]]),
        (r"a = \dots = b", [["a", "b"]]),
        (r"\to a = b", [["a", "b"]]),
        (r"X \perp Y \mid Z = 1", [[r"X \perp Y \mid Z = 1"]]),
        (r"x | y = 0 \sim N(0, 1)", [["x | y = 0", "N(0, 1)"]]),
        (r"a = b \hspace{1cm} c = d \ \ \ e = f \hspace{1pt} g", [["a", "b"], ["c", "d"], ["e", r"f \hspace{1pt} g"]]),
        (
            r"f = \left\{ \begin{matrix} 1 & x > 0 \end{matrix} \right.",
            [["f", r"\left\{ \begin{matrix} 1 & x > 0 \end{matrix} \right."]],
        ),
        (r"&= \underset{w}{\arg\min} f & (3)", [[r"\underset{w}{\arg\min} f"]]),
    ],
)
def test_outline(text, statements):
    assert [[text[slice(*part.span)] for part in piece.parts] for piece in outline(text) if piece.parts] == statements


def test_names():
    assert names_in(r"S_w x^{(i)} + f'(\bar y) e^T") == {"S_w", "x_", "f", r"\bar{y}"}
    assert list(map(named_by, ["f(x, y)", r"\sigma^2", "x^2", "f(2)", "E[X]"])) == ["f", r"\sigma", "", "", ""]
