"""Seeded properties: what is printed reads back as the same tree, and no input raises anything but our errors."""

import random
import re
from fractions import Fraction

import pytest

from pr_symbolic.notation import Reader, ReadError
from pr_symbolic.notation.latex import to_latex
from pr_symbolic.notation.reading.vocabulary import TOKENS, WORDS
from pr_symbolic.tree import ONE, TWO, Shape, ShapeError, Unsupported
from pr_symbolic.tree import nodes as n

D, N = n.Symbol("D"), n.Symbol("N")
VECTOR, SQUARE = Shape(D, ONE), Shape(D, D)
GIVENS = [
    r"u, w, v_n \in \mathbb{R}^D",
    r"A, \Sigma, S_w \in \mathbb{R}^{D \times D}",
    r"a, b, x, \lambda, \sigma_0, \bar{x}, y_n \in \mathbb{R}",
    r"z \sim \mathcal{N}(0, 1)",
    r"f(x) := x^2",
]
SCALARS = [n.Symbol(name) for name in ("a", "b", "x", r"\lambda", r"\sigma_0", r"\bar{x}")]


class Trees:
    """Random well-shaped trees. `bound` holds the indices in scope."""

    def __init__(self, seed):
        self.pick = random.Random(seed).choice

    def scalar(self, depth, bound=()):
        if not depth:
            numbers = [n.Number(Fraction(value)) for value in (1, 2, 10, "0.5")]
            members = [n.Symbol("y", (index,)) for index in bound] * 3
            return self.pick([*SCALARS, *numbers, n.Constant("pi"), *members])

        def s():
            return self.scalar(self.pick(range(depth)), bound)

        def v():
            return self.vector(depth - 1, bound)

        def fold(operator):
            index = n.Symbol("ijklm"[len(bound)])
            return n.Fold(operator, index, ONE, N, self.scalar(depth - 1, (*bound, index)))

        x = n.Symbol("x")
        return self.pick(
            [
                lambda: n.Add((s(), s(), n.Neg(s()))),
                lambda: n.Add((n.Neg(s()), s())),
                lambda: n.Mul((s(), s())),
                lambda: n.Mul((s(), s(), s())),
                lambda: n.Div(s(), s(), style=self.pick(["", "slash"])),
                lambda: n.Pow(s(), s()),
                lambda: n.Pow(s(), n.Div(ONE, TWO), style="root"),
                lambda: n.Call(self.pick(["exp", "log", "sin", "tanh", "abs", "floor", "factorial", "gamma"]), (s(),)),
                lambda: n.Call("exp", (s(),), style="power"),
                lambda: n.Call(self.pick(["max", "binom", "logbase", "mod"]), (s(), s())),
                lambda: n.Call(
                    self.pick(["tr", "det"]), (self.matrix(depth - 1, bound),), style=self.pick(["", "bars"])
                ),
                lambda: n.Call(self.pick(["norm", "norm1"]), (v(),)),
                lambda: n.Call("dot", (v(), v())),
                lambda: n.Mul((n.Transpose(v()), v())),
                lambda: n.Entry(v(), (self.pick([ONE, *bound]),)),
                lambda: n.Apply(n.Symbol("f"), (s(),)),
                lambda: fold(self.pick(["sum", "sum", "prod", "max"])),
                lambda: n.Derivative(n.Mul((x, s())), x, style=self.pick(["partial", "d", "partial-operator"])),
                lambda: n.Integral(s(), x, s(), s()),
                lambda: n.Limit(s(), x, self.pick([ONE, n.Constant("infinity")])),
                lambda: n.Expectation(n.Mul((s(), n.Symbol("z")))),
                lambda: n.Indicator(n.Relation("<", s(), s())),
                lambda: n.Cases((s(), s()), (n.Relation(">=", s(), s()),)),
            ]
        )()

    def vector(self, depth, bound):
        if not depth:
            members = [n.Symbol("v", (index,), VECTOR) for index in bound]
            return self.pick([n.Symbol("u", (), VECTOR), n.Symbol("w", (), VECTOR), *members])
        v = self.vector(depth - 1, bound)
        return self.pick(
            [
                lambda: n.Add((v, n.Neg(self.vector(0, bound)))),
                lambda: n.Mul((self.scalar(depth - 1, bound), v)),
                lambda: n.Mul((self.matrix(depth - 1, bound), v)),
                lambda: n.Call("hadamard", (v, self.vector(0, bound))),
                lambda: n.Derivative(n.Call("norm", (v,)), n.Symbol("w", (), VECTOR), style="nabla"),
            ]
        )()

    def matrix(self, depth, bound):
        if not depth:
            return n.Symbol(self.pick(["A", r"\Sigma", "S_w"]), (), SQUARE)
        m = self.matrix(depth - 1, bound)
        outer = n.Mul((self.vector(0, bound), n.Transpose(self.vector(0, bound))))
        return self.pick([n.Transpose(m), n.Pow(m, n.Neg(ONE)), n.Add((m, n.Identity(D))), n.Mul((m, m)), outer])


@pytest.mark.parametrize("first", range(0, 1500, 300))
def test_print_then_read_returns_the_same_tree(first):
    base = Reader()
    for given in GIVENS:
        base.given(given)
    changed = []
    for seed in range(first, first + 300):
        tree = Trees(seed).scalar(4)
        try:
            if (back := base.copy().read(to_latex(tree))) != tree:
                changed.append((seed, to_latex(tree), to_latex(back)))
        except (ReadError, Unsupported) as error:
            changed.append((seed, to_latex(tree), str(error)))
    assert not changed


SEEDS = [
    *GIVENS,
    r"1 + x + \frac{x^2}{2!} + \dots + \frac{x^n}{n!}",
    r"|x| = \begin{cases} x & \text{if } x \ge 0 \\ -x, & \text{otherwise} \end{cases}",
    r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}^{-1} \Rightarrow x = 1 \text{ or } x = \pm 2 \quad \text{(by 3)}",
    r"\sum_{n: t_n = 1} x_n + \sum_{1 \le i < j \le n} \delta_{ij} + \sum_{x \in C_k} x + |C_1|",
    r"f'(2x) + \left. \frac{df}{dx} \right|_{x=0} + dy/dx + \int_1^2 \frac{dx}{x} + \lim_{x \to 0^+} x",
    r"\arg\max_w g(w) + E[X \mid Y] + \mathbb{E}_{x \sim p}[x] + N(x; 0, 1) + 1\{y = k\}",
    r"\alpha_i \ge 0, \quad i = 1, \dots, N",
    r"B \in R^{D \times D} \text{ symmetric}",
    r"\hat\sigma^2 := \frac1N \sum_i (x_i - \mu)^2",
    r"\nabla_w \|\mathbf{1}^T (I - A) w\|_2^2",
]


@pytest.mark.parametrize("seed", range(4))
def test_any_input_is_read_or_refused_with_our_own_error(seed):
    rng = random.Random(seed)
    texts = [re.findall(r"\\[A-Za-z]+|.", text) for text in SEEDS]
    pool = [*TOKENS, *WORDS, *(token for text in texts for token in text), "²", "٣", "\0", "\\", "中"]
    outcomes = set()
    for _ in range(400):
        tokens = list(rng.choice(texts))
        for _ in range(rng.randint(1, 3)):
            at = rng.randint(0, len(tokens))
            tokens[at : at + rng.randint(0, 2)] = [rng.choice(pool) + " "] * rng.randint(0, 1)
        text, reader = "".join(tokens), Reader()
        reader.survey(*GIVENS[:2], text)
        for method in (reader.read, reader.given):
            try:
                result = method(text)
                for node in result.walk() if isinstance(result, n.Node) else ():
                    assert node.span is None or 0 <= node.span[0] <= node.span[1] <= len(text), text
                    _ = node.shape
                outcomes.add("read")
            except ReadError as error:
                assert error.text == text
                assert 0 <= error.position <= len(text), text
                outcomes.add("malformed")
            except (Unsupported, ShapeError):
                outcomes.add("refused")
    assert outcomes == {"read", "malformed", "refused"}
