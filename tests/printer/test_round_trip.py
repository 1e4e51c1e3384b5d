"""Printing a random tree and reading it back gives the same tree."""

import random
from fractions import Fraction

import pytest

from pr_symbolic import tree as t
from pr_symbolic.notation import Reader
from pr_symbolic.notation.latex import to_latex

GIVENS = [r"u, v, x_i \in \mathbb{R}^D", r"A, \Sigma \in \mathbb{R}^{D \times D}", r"f(z) := z^3"]
D, N, INDEX = t.Symbol("D"), t.Symbol("N"), t.Symbol("i")
VECTOR, MATRIX = t.Shape(D, t.ONE), t.Shape(D, D)
LEAVES = {
    t.SCALAR: [
        *(t.Symbol(name) for name in ("a", "b", r"\lambda", r"\bar{c}", r"\sigma_0")),
        *(t.Number(Fraction(value)) for value in (2, 3, 10, "0.5")),
        t.Constant("pi"),
        t.Symbol("y", (INDEX,)),
    ],
    VECTOR: [t.Symbol("u", (), VECTOR), t.Symbol("v", (), VECTOR), t.Symbol("x", (INDEX,), VECTOR)],
    MATRIX: [t.Symbol("A", (), MATRIX), t.Symbol(r"\Sigma", (), MATRIX)],
}


def random_tree(rng, shape, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(LEAVES[shape])

    def part(of=t.SCALAR):
        return random_tree(rng, of, depth - 1)

    def style(*names):
        return rng.choice(["", *names])

    anywhere = [
        lambda: t.Add(tuple(rng.choice([t.Neg, lambda term: term])(part(shape)) for _ in range(rng.randint(2, 3)))),
        lambda: t.Neg(part(shape)),
        lambda: t.Mul((part(), part(shape))),
        lambda: t.Mul((part(), part(shape), part())),
        lambda: t.Div(part(shape), part(), style=style("slash")),
        lambda: t.Fold("sum", INDEX, t.ONE, N, part(shape)),
        lambda: t.Expectation(part(shape)),
        lambda: t.Derivative(part(), rng.choice(LEAVES[shape][:2]), style=style("partial-operator", "nabla")),
    ]
    only = {
        t.SCALAR: [
            lambda: t.Pow(part(), part()),
            lambda: t.Pow(part(), t.Div(t.ONE, t.TWO), style=style("root")),
            lambda: t.Call(rng.choice(["log", "sin", "abs", "gamma", "floor", "factorial"]), (part(),)),
            lambda: t.Call("exp", (part(),), style=style("power")),
            lambda: t.Call(rng.choice(["max", "binom", "logbase", "mod"]), (part(), part())),
            lambda: t.Call(rng.choice(["norm", "norm1"]), (part(VECTOR),)),
            lambda: t.Call(rng.choice(["tr", "det"]), (part(MATRIX),), style=style("bars")),
            lambda: t.Call("dot", (part(VECTOR), part(VECTOR))),
            lambda: t.Mul((t.Transpose(part(VECTOR)), part(MATRIX), part(VECTOR))),
            lambda: t.Apply(t.Symbol("f"), (part(),)),
            lambda: t.Fold("prod", INDEX, t.ONE, N, part()),
            lambda: t.Integral(part(), t.Symbol("a"), t.ZERO, t.ONE),
            lambda: t.Limit(part(), t.Symbol("a"), t.ZERO, rng.choice(["", "+"])),
        ],
        VECTOR: [
            lambda: t.Mul((part(MATRIX), part(VECTOR))),
            lambda: t.Call("hadamard", (part(VECTOR), part(VECTOR))),
        ],
        MATRIX: [
            lambda: t.Transpose(part(MATRIX)),
            lambda: t.Pow(part(MATRIX), t.Neg(t.ONE)),
            lambda: t.Mul((part(VECTOR), t.Transpose(part(VECTOR)))),
            lambda: t.Call("diag", (part(VECTOR),)),
        ],
    }
    return rng.choice(anywhere + only[shape])()


def read(latex):
    reader = Reader()
    reader.survey(*GIVENS, r"\sum_{i=1}^N y_i x_i")
    for given in GIVENS:
        reader.given(given)
    return reader.read(latex)


@pytest.mark.parametrize("seed", range(10))
def test_print_then_read_is_the_identity(seed):
    rng = random.Random(seed)
    for _ in range(60):
        tree = random_tree(rng, rng.choice(list(LEAVES)), 3)
        assert read(to_latex(tree)) == tree, to_latex(tree)
