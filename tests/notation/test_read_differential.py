"""latex2sympy2 as a second reader of scalar formulas, and as the source of rare function names."""

import random

import pytest
import sympy
from latex2sympy2 import latex2sympy

from pr_symbolic.notation import Reader
from pr_symbolic.tree import Call, Opaque, Symbol
from pr_symbolic.tree.sympy_bridge import to_sympy

FORMS = [
    "{} + {}",
    "{} - ({})",
    r"2({}) \cdot ({})",
    r"x \cdot \left({}\right) \times 3",
    r"\frac{{{}}}{{7 + ({})^2}}",
    "-({})^2",
    r"\sqrt{{1 + ({})^2}}",
    r"\sin({})",
    r"\cos^2({})",
    r"\arctan({})",
    r"\tanh({})",
    r"\ln(2 + ({})^2)",
    r"\exp(\sin({}))",
    r"\left|{}\right|",
    r"2^{{\cos({})}}",
]
LEAVES = ["x", "y", "3", "0.25", "2xy", "x^3", r"\pi", r"\frac{1}{2}y", r"\binom{5}{2}", "4!"]


def formula(rng, depth):
    return rng.choice(FORMS).format(formula(rng, depth - 1), formula(rng, depth - 1)) if depth else rng.choice(LEAVES)


def value(expression):
    point = {"x": sympy.Rational(3, 7), "y": sympy.Rational(-5, 4)}
    return float(expression.subs({symbol: point[symbol.name] for symbol in expression.free_symbols}).evalf())


@pytest.mark.parametrize("seed", range(40))
def test_both_readers_find_the_same_value(seed):
    text = formula(random.Random(seed), 2)
    assert value(to_sympy(Reader().read(text))) == pytest.approx(value(latex2sympy(text))), text


@pytest.mark.parametrize(("word", "name"), [("arccot", "acot"), ("arsinh", "asinh"), ("arctanh", "atanh")])
def test_rare_functions(word, name):
    assert Reader().read(rf"\operatorname{{{word}}} x") == Call(name, (Symbol("x"),))


def test_an_answer_that_is_not_a_function_of_the_placeholder_is_not_taken():
    assert isinstance(Reader().read(r"\arccoth(x)"), Opaque)  # latex2sympy2 reads acot(h(x)).
