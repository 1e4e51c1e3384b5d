import pytest

from pr_symbolic.notation import Reader
from pr_symbolic.notation.latex import write_latex
from pr_symbolic.notation.text import write_text
from pr_symbolic.notation.typeset.breaking import break_lines
from pr_symbolic.notation.typeset.statements import lay_out
from pr_symbolic.notation.typeset.width import ems


def broken(latex, columns):
    lines = break_lines(lay_out(Reader().read(latex)), columns, lambda box: len(write_text(box)))
    return [write_text(line).strip() for line in lines]


@pytest.mark.parametrize(
    ("latex", "columns", "lines"),
    [
        ("a + b", 20, ["a + b"]),
        ("a + b + c = p + q + r", 18, ["a + b + c", "= p + q + r"]),
        ("a (b + c) - p (q + r)", 18, ["a (b + c)", "- p (q + r)"]),
        ("(a + b + c) (p + q + r)", 20, ["(a + b + c)", "× (p + q + r)"]),
        ("2 (a + b + c + p + q + r)^2", 19, ["2(a + b + c", "+ p + q + r)²"]),
        (r"\frac{a + b + c + h}{p + q + r + s}", 23, ["(a + b + c + h)", "/(p + q + r + s)"]),
        (r"e^{a+b+c+d+f+g+h+p+q+r+s+u}", 26, ["exp(a + b + c + d", "+ f + g + h + p", "+ q + r + s + u)"]),
    ],
)
def test_a_line_breaks_at_the_loosest_sign_that_makes_it_fit(latex, columns, lines):
    assert broken(latex, columns) == lines


def test_a_fraction_that_is_unstacked_beside_a_factor_keeps_its_meaning():
    latex = r"\frac{a + b + c + h}{p + q + r + s} y"
    assert broken(latex, 26) == ["[(a + b + c + h)", "/(p + q + r + s)] y"]


def test_brackets_across_lines_get_one_fixed_size():
    terms = " + ".join(rf"\frac{{a_{k}}}{{b}}" for k in range(1, 9))
    lines = break_lines(lay_out(Reader().read(f"c ({terms})")), 15, ems)
    first, last = map(write_latex, lines)
    assert first.startswith(r"c \biggl(")
    assert last.endswith(r"\biggr)")
    assert max(map(ems, lines)) <= 15
