"""A wrong line gets the kind of its slip, a hint, and a mended line that passes."""

import re
from random import Random

import pytest

import pr_symbolic as pr
from pr_symbolic import tree as t
from pr_symbolic.checking.diagnosis.places import Place

SQUARE = (r"A, B \in \mathbb{R}^{n \times n}", r"x, y \in \mathbb{R}^n")
DESIGN = (r"X \in \mathbb{R}^{N \times d}", r"y \in \mathbb{R}^N", r"w \in \mathbb{R}^d", r"\lambda > 0")
NORMAL = (r"x_n \sim \mathcal{N}(\mu, \sigma^2)", r"m := \frac1N \sum_{n=1}^N x_n")
PRIOR = r"\exp(-\frac{(x-\mu)^2}{2})"

# (givens, the line before, the wrong line, its kind, the line mended)
REPAIRS = [
    ((), "(2x - 3)(x - 5)", "= 2x^2 - 13x - 15", "sign", "= 2x^2 - 13x + 15"),
    ((), "(x - 1)^2", "= x^2 + 2x + 1", "sign", "= x^2 - 2x + 1"),
    ((), "a - (b - c + d)", "= a - b - c + d", "sign", "= a - b + c - d"),
    ((), r"\frac{d}{dx} \cos 3x", r"= 3\sin 3x", "sign", r"= -3\sin 3x"),
    ((), "2*x - (3*x - 4)", "= -x - 4", "sign", "= -x + 4"),
    ((), PRIOR, r"\propto \exp(-\frac{\mu^2 + 2x\mu}{2})", "sign", r"\propto \exp(-\frac{\mu^2 - 2x\mu}{2})"),
    ((), "4(2y + 3)", r"= \boxed{8y + 3}.", "factor", r"= \boxed{8y + 12}."),
    ((), r"\frac{d}{dt}(3t+1)^4", "= 4(3t+1)^3", "factor", "= 12(3t+1)^3"),
    ((), r"\frac{d}{dx} \ln(1+x^2)", r"= \frac{1}{1+x^2}", "factor", r"= \frac{2 x}{1+x^2}"),
    ((), r"\sum_{k=1}^n k", "= n(n+1)", "factor", r"= \frac{1}{2}n(n+1)"),
    ((), r"\sum_{i=1}^N (x_i - \mu)", r"= \sum_{i=1}^N x_i - \mu", "factor", r"= \sum_{i=1}^N x_i - N\mu"),
    ((), r"\int \cos 2x \, dx", r"= \sin 2x + C", "factor", r"= \frac{1}{2}\sin 2x + C"),
    ((), "-(w - a)^2", r"= -w^2 + aw + \text{const}", "factor", r"= -w^2 + 2aw + \text{const}"),
    ((), "(m - 2t)^{4000}", "= (3t - m)^{4000}", "factor", "= (2t - m)^{4000}"),
    (NORMAL, r"E[\frac1N \sum_{n=1}^N (x_n - m)^2]", r"= \sigma^2", "factor", r"= \frac{N - 1}{N}\sigma^2"),
    ((), "x^2 + 8x", "= (x+4)^2", "term", "= (x+4)^2 - 16"),
    ((), r"\frac{d}{dx} (x \ln x)", r"= \ln x", "term", r"= \ln x + 1"),
    (DESIGN, r"\|Xw - y\|^2", "= w^T X^T X w - 2 y^T X w", "term", "= w^T X^T X w - 2 y^T X w + y^T y"),
    ((), "(2*x**2)**3", "= 8*x**5", "exponent", "= 8*x**6"),
    ((), r"x^3 \cdot x^4", "= x^{12}", "exponent", "= x^{7}"),
    ((), "q(c^2 + 6c + 9)", "= q(c+3)", "exponent", "= q(c+3)^2"),
    (SQUARE, r"\det(cA)", r"= c \det A", "exponent", r"= c^n \det A"),
    ((), "(a+b)(c+d)", "= ac + ad + bc + bc", "symbol", "= ac + ad + bd + bc"),
    ((), r"\sum_{i=1}^{n} a_{i+1}", r"= \sum_{j=2}^{n} a_j", "index", r"= \sum_{j=2}^{n + 1} a_j"),
    (SQUARE, r"\nabla_x (y^\top A x)", "= Ay", "transpose", "= A^Ty"),
    (SQUARE, r"(Ax)^\top y", r"= x^\top A y", "transpose", r"= x^\top A^\top y"),
    (SQUARE, "(AB)^{-1}", "= A^{-1}B^{-1}", "order", "= B^{-1}A^{-1}"),
    (DESIGN, r"\nabla_w \|Xw - y\|^2", "= 2X(Xw - y)", "shape", "= 2X^T(Xw - y)"),
    (DESIGN, r"X^TXw + \lambda w", r"= (X^TX + \lambda)w", "shape", r"= (X^TX + \lambda I)w"),
    ((), "e^x", r"\leq 1 + x", "direction", r"\ge 1 + x"),
    ((), r"\sqrt{(x-3)^2}", "= x - 3", "domain", "= |x - 3|"),
    ((), "(x + y)^2", "= x^2 + y^2", "rule", "= x^2 + y^2 + 2 x y"),
    (SQUARE, r"\|x + y\|", r"= \|x\| + \|y\|", "rule", r"\le \|x\| + \|y\|"),
    ((), r"\sqrt{2}", "= 1.414", "other", r"\approx 1.414"),
    # One token miscopied: the only repair is the side before.
    ((), "7 − 3μ", "= 7 + 3μ", "sign", "= 7 - 3μ"),
    # The rest of a line stays if it is right, and goes if it only carried the slip on.
    ((), "2(x + 1)", "= 2x + 1 = 2 + 2x", "factor", "= 2x + 2 = 2 + 2x"),
    ((), "2(x + 1)", "= 2x + 1 = 1 + 2x", "factor", "= 2x + 2"),
]

# (givens, an equation that is given, the wrong line, its kind, the line mended)
SOLVING = [
    ((), "5x - 7 = 2x + 8", "3x = 1", "sign", "3x = 15"),
    ((), "3(x + 2) = 18", "3x + 2 = 18", "factor", "3x + 6 = 18"),
    ((), "2x^2 + 3x - 2 = 0", r"x = \frac{3 \pm 5}{4}", "sign", r"x = \frac{-3 \pm 5}{4}"),
    ((), "-4x > 12", r"\iff x < 3", "sign", r"\iff x < -3"),
    ((), r"-3x \geq 12", r"x \geq -4", "direction", r"x \le -4"),
    ((), "x < 3", r"\iff 2x \le 6", "direction", r"\iff 2x < 6"),
    ((), "(x - 1)^2 = 9", r"\Rightarrow x - 1 = 3", "lost-root", r"\Rightarrow x - 1 = \pm 3"),
    ((), "x^3 = 4x", "x^2 = 4", "lost-root", r"x^2 = 4 \text{ or } x = 0"),
    ((), "z^2 + z = 12", "z = 3", "lost-root", r"z = 3 \text{ or } z = -4"),
    ((), "|w| > 2", "w > 2", "lost-root", r"w > 2 \text{ or } w < -2"),
    (DESIGN, "X^T X w = X^T y", "w = (X^T X) X^T y", "inverse", "w = (X^T X)^{-1} X^T y"),
]

# (givens, the line before, the wrong line, its kind, the hint); no small edit mends these
UNMENDED = [
    ((), "|a + b|", "= |a| + |b|", "domain", "true if a b ≥ 0"),
    ((), r"\max(1, z)", "= z", "domain", "true if z ≥ 1"),
    ((), r"\arcsin(\sin x)", "= x", "domain", "true if -π/2 ≤ x ≤ π/2"),
    ((), r"\lfloor x \rfloor + 1", "= x + 1", "domain", "true if x is an integer"),
    (SQUARE, r"\nabla_x (x^T A x)", "= 2Ax", "domain", "true if A is symmetric"),
    (SQUARE, "(A + B)^2", "= A^2 + 2AB + B^2", "domain", "true if A and B commute"),
    (SQUARE, r"\|Ax\|^2", r"= \|x\|^2", "domain", "true if A is orthogonal"),
    (("ax = ay",), "ax = ay", "x = y", "domain", "true if a ≠ 0: a factor that may be zero does not cancel"),
    (("a < b",), "a < b", "ac < bc", "domain", "true if c > 0"),
    ((*SQUARE, "Ax = Ay"), "Ax = Ay", "x = y", "domain", "true if A is invertible"),
    ((), r"\sin(a + b)", r"= \sin a + \sin b", "rule", "sin does not split over a sum or a difference"),
    ((), "e^a + e^b", "= e^{a+b}", "rule", "an exponential does not split over a sum or a difference"),
    ((), r"\frac{a}{b} + \frac{c}{d}", r"= \frac{a+c}{b+d}", "rule", "fractions are added over a common denominator"),
    ((), r"\frac{d}{dx} \frac{\sin x}{x}", r"= \cos x", "rule", "a derivative does not split over a quotient"),
    ((), r"(\sum_{i=1}^n x_i)^2", r"= \sum_{i=1}^n x_i^2", "rule", "a power cannot be moved inside a sum"),
    (("x^2 + y^2 = 25",), "x^2 + y^2 = 25", "x + y = 5", "rule", "the root of a sum cannot be taken term by term"),
    (SQUARE, "(A + B)^{-1}", "= A^{-1} + B^{-1}", "inverse", "an inverse does not split over a sum or a difference"),
    ((), r"2\pi r", "= 2 \\cdot 3.14 r", "other", "3.14 is a rounded value of π: write ≈"),
    ((), "x^2 e^{-x}", r"\propto x + \sin x", "term", "the ratio of the two sides still depends on x"),
    ((), "3^{3^{3^{3^3}}} x", "= 3^{3^{3^{3^3}}} x + 2x + 7", "other", ""),
]


def last_line(given, *lines):
    return pr.check(lines, given=given).lines[-1]


@pytest.mark.parametrize(
    ("given", "before", "line", "kind", "mended"),
    [*REPAIRS, *(((*given, before), before, *rest) for given, before, *rest in SOLVING)],
)
def test_a_small_slip_is_named_and_mended(given, before, line, kind, mended):
    report = last_line(given, before, line)
    assert (report.verdict, report.mistake, report.suggestion) == ("wrong", kind, mended)
    assert last_line(given, before, mended).verdict.passed


@pytest.mark.parametrize(("given", "before", "line", "kind", "hint"), UNMENDED)
def test_a_larger_fault_is_named_and_explained(given, before, line, kind, hint):
    report = last_line(given, before, line)
    assert (report.verdict, report.mistake, report.hint, report.suggestion) == ("wrong", kind, hint, None)


@pytest.mark.parametrize(
    ("given", "before", "line", "fault", "hint"),
    [
        ((), r"\sum_{i=1}^N (x_i - \mu)", r"= \sum_i x_i - \mu", r"\mu", "a constant summed over i is counted N times"),
        ((), "(3a + b)^2", "= 9a^2 + 3ab + b^2", "3", "3a b should be 6a b"),
        ((), "(x^2)^3 y", "= y x^8", "8", "in a power of a power, the exponents multiply"),
        (DESIGN, "X^T(Xw)", "= XXw", "X", "X is N×d, and X is N×d; X should be transposed"),
    ],
)
def test_the_fault_is_pointed_at(given, before, line, fault, hint):
    diagnosis = last_line(given, before, line).worst.diagnosis
    assert (line[slice(*diagnosis.span)], diagnosis.hint) == (fault, hint)


def test_the_counterexample_can_be_redone_by_hand():
    found = last_line((), "(a + b)^2", "= a^2 + b^2").counterexample
    values = {symbol.name: value for symbol, value in found.values}
    assert found.left == (values["a"] + values["b"]) ** 2 != values["a"] ** 2 + values["b"] ** 2 == found.right


@pytest.mark.parametrize(
    ("given", "line", "hint"),
    [
        ([], "x = x + 1", "the term 1 does not belong"),
        (["x = 2 y"], "x = 2 y + 1", "the term 1 does not belong"),
        (["x + y = 5"], r"\ln x + \ln y = \ln 5", "the logarithm of a sum cannot be taken term by term"),
        ([], "2 x + 3 = 7", "if this is an equation to solve, make it a given"),
    ],
)
def test_the_hint_for_a_whole_equation(given, line, hint):
    assert pr.check([line], given).lines[0].hint == hint


def test_a_second_slip_is_measured_from_the_first():
    report = pr.check(["2x + 1 = 7", "2x = 8", "x = 16"], given=["2x + 1 = 7"])
    assert [line.suggestion for line in report.lines] == [None, "2x = 6", "x = 4"]


def test_an_ill_shaped_opening_is_mended_only_where_one_edit_fits():
    assert last_line(SQUARE, "xy + b").suggestion == "x^Ty + b"
    assert last_line(SQUARE, "xy").suggestion is None


def test_every_slip_of_one_token_in_a_right_line_gets_a_repair_that_passes():
    random, mended = Random(0), 0
    slips = [(r"\+", "-"), (r"(?<= )-", "+"), (r"\^2", ""), (r"\^T", ""), (r"\^\{-1\}", ""), (r"(?<![\^{\d])\d", "7")]
    for given, before, _, _, right in REPAIRS:
        places = [(found, new) for pattern, new in slips for found in re.finditer(pattern, right)]
        if right.startswith("=") and right.count("=") == 1 and places:
            found, new = random.choice(places)
            report = last_line(given, before, right[: found.start()] + new + right[found.end() :])
            if report.verdict == "wrong":
                assert report.suggestion, report.latex
                assert last_line(given, before, report.suggestion).verdict.passed, report.latex
                mended += 1
    assert mended >= 20


def test_the_indices_that_a_table_binds_are_no_places_to_edit():
    i, j, n, a = map(t.Symbol, "ijna")
    table = t.Table(i, j, t.Shape(n, n), a)
    assert [place.node for place in Place(table).below()] == [table, a]
