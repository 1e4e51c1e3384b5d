"""Vectors and matrices with dots, and other notation of real notes, judged against what it means."""

import pytest

import pr_symbolic as pr
from pr_symbolic.notation.reading.outline import named_by, names_in, outline

GIVEN = [r"u, v \in R^n", r"A \in R^{m \times n}", r"x_i \in R^n"]
ROWS = r"A_{11} & A_{12} & \cdots & A_{1n} \\ \vdots & \vdots & \ddots & \vdots \\ A_{m1} & A_{m2} & \cdots & A_{mn}"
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
        ("C_5^2", "10", "25"),
        (r"\log \frac{1}{c} \exp(t)", r"t - \log c", r"-e^t \log c"),
        (r"2 RSS", r"RSS + RSS", "2 R S^2"),
        (r"\mathbf{z}^i + \mathbf{z}^i", r"2 \mathbf{z}^{(i)}", r"\mathbf{z}^{(i)}"),
    ],
)
def test_meaning(left, right, neighbour):
    true, false = (pr.check([f"{left} = {side}"], GIVEN).lines[0].verdict for side in (right, neighbour))
    assert true.passed and false == "wrong"


@pytest.mark.parametrize("left", [r"(u_1, u_3, \dots, u_n)^T", r"(u_1, \dots, v_n)^T", r"u_1 + u_2 - \dots + u_n"])
def test_dots_without_one_pattern_are_not_guessed(left):
    assert pr.check([f"{left} = u"], GIVEN).lines[0].verdict == "undecided"


def test_the_cone_order_on_a_vector_is_entrywise():
    assert pr.check([r"u_1 \ge 0"], [*GIVEN, r"u \succeq 0"]).lines[0].verdict.passed


@pytest.mark.parametrize(
    ("text", "statements"),
    [
        (r"a = b \le c, \quad d > 0.", [["a", "b", "c"], ["d", "0"]]),
        (r"a = 0 \Rightarrow b = 1, \quad i = 1, \dots, n", [["a", "0"], ["b", "1"]]),
        (r"x = 1 \text{ or } x = 2", [["x", r"1 \text{ or } x = 2"]]),
        (r"a, b \in R", [["a, b", "R"]]),
        (r"&= \underset{w}{\arg\min} f & (3)", [[r"\underset{w}{\arg\min} f"]]),
    ],
)
def test_outline(text, statements):
    assert [[text[slice(*part.span)] for part in piece.parts] for piece in outline(text) if piece.parts] == statements


def test_names():
    assert names_in(r"S_w x^{(i)} + f'(\bar y) e^T") == {"S_w", "x_", "f", r"\bar{y}"}
    assert list(map(named_by, ["f(x, y)", r"\sigma^2", "x^2", "f(2)", "E[X]"])) == ["f", r"\sigma", "", "", ""]
