"""The last section of `adaboost`: the training error falls exponentially."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pr_symbolic.tree import ONE, Relation, substitute
from pr_symbolic.tree.build import call

if TYPE_CHECKING:
    from pr_symbolic.derive.derivation import Derivation
    from pr_symbolic.derive.line import Line


def training_error(d: Derivation, least: Line, weights: Line, whole: Line) -> None:
    from pr_symbolic.derive.rules.sums import pull_constants

    d.heading("The training error")
    d.given(r"m \in \{1, \dots, M\}", r"\epsilon_m \in \mathbb{R}")
    in_round = substitute(least.right, {d.symbol(r"\epsilon"): d.read(r"\epsilon_m")})
    least = d.define("Z_m", f"By {least}, a round $m$ with the error $\\epsilon_m$ has the loss", value=in_round)
    score = d.define(
        r"f_i := \sum_{m=1}^M \alpha_m G_{mi}", "After $M$ rounds, the strong learner predicts the sign of"
    )
    product, rounds = d.read(r"\prod_{m=1}^M Z_m"), {"alphas": r"\alpha_m", "predictions": "G_{mi}"}
    d.export("adaboost_vote", score, summary="The weighted vote on each sample.", arguments=rounds, axes="i")
    d.export(
        "adaboost_bound", ("bound", product), summary="Bounds the training error.", arguments={"errors": r"\epsilon_m"}
    )

    d.given(r"0 < \epsilon_m < 1, \forall m", r"Z_m > 0, \forall m")
    d.hold("Z_m")
    d.start(
        r"\left(\frac1N \prod_{l=1}^{m-1} \frac{e^{-\alpha_l y_i G_{li}}}{Z_l}\right)"
        r" \frac{e^{-\alpha_m y_i G_{mi}}}{Z_m}"
    ).rewrite(
        r"\frac1N \prod_{l=1}^m \frac{e^{-\alpha_l y_i G_{li}}}{Z_l}",
        f"A weight starts at $1/N$, and by {weights} round $m$ gives it one more factor.",
    )
    final = d.define(r"v_i := \frac1N \prod_{m=1}^M \frac{e^{-\alpha_m y_i G_{mi}}}{Z_m}", "So the last weights are")
    final = final.rewrite(r"\frac{e^{-y_i f_i}}{N \prod_{m=1}^M Z_m}", f"The exponents add up to {score}.")
    d.hold("f_i")
    total = d.start(r"\sum_{i=1}^N v_i").substitute(final, reason="Add them up.").split_sums()
    loss = d.assume(Relation("=", total.right, ONE), f"In the last round, {whole} says").multiply(product)
    errors = d.deduce(r"\mathbb{I}(y_i f_i \le 0) \le e^{-y_i f_i}", "On a mistake the exponential is at least 1.")
    errors = errors.sum_over("i", "N").divide("N", "Divide by $N$. The left side is the training error.")
    errors = errors.substitute(loss)

    decay = d.start(r"\ln Z_m").rewrite(
        r"\frac12 \ln\left(1 - 4 \left(\frac12 - \epsilon_m\right)^2\right)",
        f"Take the logarithm of {least}, and complete the square.",
    )
    gap = d.deduce(
        Relation("<=", decay.right, d.read(r"-2 \left(\frac12 - \epsilon_m\right)^2")), r"Use $\ln(1 - t) \le -t$."
    )
    decay = gap.substitute(decay.backwards).sum_over("m", "M").apply(pull_constants, "Take out the factor.", on="right")
    decay = decay.follows(Relation("<=", product, call("exp", decay.right)), "Take the exponential of both sides.")
    d.note(r"So learners that all beat chance by a fixed amount drive the training error down exponentially in $M$.")
    d.result(least, errors, decay, label="The loss of a round, and the training error")
