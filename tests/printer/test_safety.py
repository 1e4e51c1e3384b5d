"""A name, a template or a sentence from a user never becomes a command of its own."""

import random
import re

import pytest

from pr_symbolic.notation.latex import safe_latex, to_latex
from pr_symbolic.notation.text import latex_to_text, to_text
from pr_symbolic.tree import TWO, Call, Div, Neg, Number, Opaque, Pow, Symbol
from pr_symbolic.tree.build import number

HOSTILE = [
    r"\input{secret}",
    r"\immediate\write18{date}",
    r"\text{\input{secret}}",
    r"\operatorname{a}\input b}",
    r"\csname input\endcsname",
    "^^5cinput",
    r"\begin{filecontents}{a}b\end{filecontents}",
    r"\left\input x \right\input",
    "a}$%\n\\input b",
    r"\href{javascript:x}{y}",
    "\x1b[2Ja",
]
COMMANDS = {"operatorname", "text", "textbackslash", "textasciicircum", "begin", "end", "left", "right"}


@pytest.mark.parametrize("latex", HOSTILE)
def test_only_known_commands_come_out(latex):
    trees = [Symbol(latex), Opaque(latex + "#0", (Symbol("x"),)), Symbol("x", style=latex), Number(1, style=latex)]
    for printed in [safe_latex(latex), *map(to_latex, trees)]:
        assert set(re.findall(r"\\([A-Za-z]+)", printed)) <= COMMANDS
        assert set(re.findall(r"\\begin\{(\w+)", printed)) <= {"bmatrix"}
        assert not re.search(r"\^\^|(?<!\\)[$%#]", printed)
    assert all(text.isprintable() for text in [latex_to_text(latex), *map(to_text, trees)])


def test_a_template_is_filled_with_its_arguments():
    tree = Opaque(r"p(#0 \mid #1)", (Symbol("x"), number(-2)))
    assert (to_latex(tree), to_text(tree)) == (r"p(x \mid -2)", "p(x | -2)")


def test_any_scrap_comes_out_with_its_braces_balanced():
    rng = random.Random(0)
    pieces = [
        *"{}^_'&$#%\\ x1-(,",
        r"\frac",
        r"\left",
        r"\right",
        r"\sqrt",
        r"\text",
        r"\begin",
        r"\end",
        r"\\",
        r"\bar",
    ]
    for _ in range(2000):
        scrap = "".join(rng.choices(pieces, k=rng.randint(1, 12)))
        bare = re.sub(r"\\.", "", safe_latex(scrap))
        assert bare.count("{") == bare.count("}"), scrap
        assert latex_to_text(scrap).isprintable()


def test_deep_nesting_is_cut_short():
    assert latex_to_text("{" * 5000 + "x").endswith("…")


def test_the_work_does_not_double_with_each_level():
    tower = bars = Symbol("x")
    for _ in range(40):
        tower, bars = Pow(Symbol("x"), Div(tower, TWO)), Call("abs", (Neg(bars),))
    assert (to_latex(tower).count("x"), to_latex(bars).count(r"\left|")) == (41, 40)
    assert (to_text(tower).count("2"), to_text(bars).count("|")) == (40, 80)
