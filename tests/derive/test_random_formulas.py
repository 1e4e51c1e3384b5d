"""On seeded random formulas, no move fails or changes the value."""

import random
import re

import pytest

from pr_symbolic import Verdict

FORMS = {
    "s": ["a", "b", "2", r"\lambda", "(s + s)", "(s - s)", "(s s)", r"\frac{s}{\lambda}", r"\frac{s}{3}", "(s)^2",
          "((c)^T c)", "((c)^T m c)", r"\operatorname{tr}(m)", r"\|c\|^2", r"(\sum_{i=1}^N (x_i s + (z_i)^T c))"],
    "c": ["u", "w", "(c + c)", "(c - c)", "(s c)", "(m c)", r"(\sum_{i=1}^N y_i (z_i - c))"],
    "m": ["A", "S", "W", "S^{-1}", "(m + m)", "(m m)", "(m)^T", "(c (c)^T)", "(s m)"],
}  # fmt: skip
LEAVES = {"s": 4, "c": 2, "m": 4}
MOVES = ["collect", "expand", "remove_brackets", "split_sums", "merge_sums", "multiply_sums", "factor", "absorb_signs"]


def formula(kind, depth, chooser):
    form = chooser.choice(FORMS[kind][LEAVES[kind] :] if depth else FORMS[kind][: LEAVES[kind]])
    return re.sub(r"(?<![\\a-z])[scm](?![a-z])", lambda hole: formula(hole[0], depth - 1, chooser), form)


@pytest.mark.parametrize("seed", range(24))
def test_moves_keep_the_value(d, seed):
    chooser = random.Random(seed)
    line = d.start(formula("scm"[seed % 3], 2, chooser))
    for move in chooser.sample(MOVES, len(MOVES)):
        line = getattr(line, move)()
    line.factor_out("w")
    assert d.verdict == Verdict.PROVED


@pytest.mark.parametrize("seed", range(24))
def test_derivatives_are_right(d, seed):
    d.start(formula("s", 2, random.Random(seed))).differentiate(["a", "w", "W", "z_k"][seed % 4])
    assert d.verdict == Verdict.PROVED
