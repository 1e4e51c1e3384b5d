"""The sigmoid, and its inverse the log-odds."""

from __future__ import annotations

from functools import partial

import pr_symbolic as pr
from pr_symbolic.tree.build import call


@pr.derivation(
    "sigmoid-logit", title="The sigmoid and the log-odds", chinese_title="sigmoid函数与对数几率", number=(5, 4)
)
def sigmoid_logit(d: pr.Derivation) -> None:
    from pr_symbolic.derive.rules.denominators import common_denominator
    from pr_symbolic.derive.rules.powers import merge_powers

    d.note("Logistic regression turns a score $z$, which may be any number, into the probability $y$ of the label 1.")
    d.given(r"w, x \in \mathbb{R}^D", "0 < p < 1")
    sigmoid = d.define(r"y(z) := \frac{1}{1 + e^{-z}}", "The sigmoid rises from 0 to 1.")
    rest = d.start("1 - y(z)").unfold("y", reason="The other label has the rest of the probability.")
    rest = rest.apply(common_denominator, "Use the common denominator.").recognise(
        "y", reason="One factor is the sigmoid."
    )

    d.heading("Its slope and its symmetry")
    slope = sigmoid.differentiate("z").recognise("y", reason="The fraction holds the sigmoid twice.")
    slope = slope.substitute(rest.backwards, reason=f"By {rest}, the slope is the product of the two probabilities.")
    mirror = (
        d.start("y(-z)")
        .unfold("y")
        .rewrite(rest.right, "Multiply above and below by $e^{-z}$, which leaves the sigmoid.")
    )
    mirror = mirror.substitute(rest.backwards, reason=f"This is {rest}, so the two labels are treated alike.")

    d.heading("The log-odds")
    odds = d.start(r"\frac{y(z)}{1 - y(z)}").substitute(rest, reason=f"The odds compare the two labels. Use {rest}.")
    odds = odds.apply(merge_powers, "Turn the fraction over.")
    logit = odds.equation.both_sides(partial(call, "log"), "Take logarithms.")
    logit = logit.expand_logs("So the score is the logarithm of the odds.", on="right")
    inverse = logit.backwards.substitute(
        d.assume("y(z) = p", "Given a probability $p$,"), reason="we recover the score."
    )
    d.mistake("Logistic regression is sometimes called a linear regression, but only its log-odds are linear.")

    d.heading("The boundary")
    likelier = d.suppose(r"y(w^T x + b) > \frac12", "The score is $z = w^T x + b$. Where label 1 is the likelier,")
    side = likelier.follows("e^{w^T x + b} > 1", f"the odds {odds} exceed 1.")
    side = side.both_sides(partial(call, "log"), "Take logarithms.").expand_logs("So the score is positive.")
    converse = d.suppose(side.statement, "Conversely, where the score is positive,")
    converse = converse.follows(likelier.statement, "the denominator of $y$ is below 2. So the boundary is a plane.")

    d.result(slope, mirror, logit, label="The slope, the symmetry and the log-odds")
    d.result(side, converse, label="Label 1 is the likelier exactly where the score is positive")
    d.export("sigmoid", sigmoid, summary="The probability that each score stands for.", arguments={"z": "z"})
    d.export("logit", inverse, summary="The log-odds of each probability.", arguments={"p": "p"})
