"""Before and after, for the rules that the sigmoid and logistic regression use."""

from functools import partial

import pytest

from pr_symbolic.derive.rules.chain_rule import chain_rule
from pr_symbolic.derive.rules.denominators import common_denominator
from pr_symbolic.derive.rules.summands import simplify_summands
from pr_symbolic.kernel import Verdict
from pr_symbolic.tree import Unsupported


@pytest.mark.parametrize(
    ("rule", "before", "after"),
    [
        (common_denominator, r"1 - \frac{1}{1 + e^{-a}}", r"\frac{e^{-a}}{1 + e^{-a}}"),
        (common_denominator, r"\frac{1}{a} + \frac{b}{a^2}", r"\frac{a + b}{a^2}"),
        (common_denominator, r"\frac{1}{a} - \frac{1}{b}", r"\frac{b - a}{a b}"),
        (simplify_summands, r"-\sum_i (y_i (1 - x_i) z_i - x_i (1 - y_i) z_i)", r"\sum_{i=1}^N (x_i - y_i) z_i"),
        (simplify_summands, r"a + \sum_i (x_i (y_i + 1) - x_i)", r"a + \sum_{i=1}^N x_i y_i"),
    ],
)
def test_a_rule_gives_the_next_line(d, rule, before, after):
    line = d.start(before).apply(rule, "Apply it.")
    assert line.right == d.read(after)
    assert line.step.verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (r"\nabla_w \sum_i (h_i - y_i)^2", r"\sum_{i=1}^N 2 (h_i - y_i) \nabla_w h_i"),
        (r"\frac{\partial}{\partial w} \sum_i h_i z_i", r"\sum_{i=1}^N z_i (\nabla_w h_i)^T"),
    ],
)
def test_the_chain_rule_keeps_the_inner_symbol(d, before, after):
    d.given(r"h_i := e^{w^T z_i}")
    line = d.start(before).apply(partial(chain_rule, through=d.symbol("h_i")), "Apply it.")
    assert line.right == d.read(after)
    assert line.step.verdict is Verdict.PROVED


@pytest.mark.parametrize("formula", [r"\nabla_w \sum_i h_i w^T u", r"\nabla_w \sum_i h_i h_k"])
def test_the_chain_rule_refuses_a_second_path_to_the_variable(d, formula):
    d.given(r"h_i := e^{w^T z_i}")
    with pytest.raises(Unsupported):
        chain_rule(d.read(formula), d.facts, d.symbol("h_i"))
