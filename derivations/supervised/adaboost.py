"""AdaBoost: the vote of each weak learner, the new weights, and the bound on the training error."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pr_symbolic as pr
from pr_symbolic.tree import ONE, Relation, substitute
from pr_symbolic.tree.build import call

if TYPE_CHECKING:
    from pr_symbolic.derive.line import Line


@pr.derivation("adaboost", title="AdaBoost", chinese_title="Ada Boosting自适应提升", number=(5, 10))
def adaboost(d: pr.Derivation) -> None:
    d.note(
        r"In each round a weak learner predicts $G_i$ for the label $y_i$, and gets a vote $\alpha$. The samples carry"
        " weights $w_i$, which start at $1/N$ and then move towards the mistakes."
    )
    d.given(r"y_i, G_i \in \{-1, 1\}", r"0 < \epsilon < 1")

    d.heading("One round")
    unit = d.assume(r"\sum_{i=1}^N w_i = 1", "The weights add up to 1,")
    error = d.assume(
        r"\epsilon = \sum_{i=1}^N w_i \mathbb{I}(G_i \ne y_i)", "and the learner's error is the weight of its mistakes."
    )
    loss = d.define(
        r"Z := \sum_{i=1}^N w_i e^{-\alpha y_i G_i}", "The vote is chosen to minimise the exponential loss."
    )
    loss = loss.rewrite(
        r"\sum_{i=1}^N w_i \left(e^{-\alpha} + (e^\alpha - e^{-\alpha}) \mathbb{I}(G_i \ne y_i)\right)",
        r"The exponential is $e^{-\alpha}$ where the learner is right, and $e^\alpha$ where it is wrong.",
    )
    loss = loss.split_sums().substitute(unit, error.backwards).expand().factor_out(r"e^{-\alpha}")
    vote = d.stationary(
        d.start(loss.right), r"\alpha", "A positive sum of exponentials is convex, so it is least where it is flat."
    )
    vote = vote.solve(r"\alpha", "A better learner gets a larger vote.")
    least = d.start(loss.right).substitute(vote, reason=f"With this vote, the loss {loss} is")
    least = least.rewrite(r"2 \sqrt{\epsilon (1 - \epsilon)}", r"Each term is $\sqrt{\epsilon (1 - \epsilon)}$.")
    weights = d.define(
        r"w^+_i := \frac{w_i}{Z} e^{-\alpha y_i G_i}",
        "The terms of $Z$ are the next weights. Dividing by $Z$ makes them add up to 1.",
    )

    d.result(vote, weights, label="One round")
    round_ = {"weights": "w_i", "y": "y_i", "predictions": "G_i"}
    d.export("weighted_error", error, summary="The weight of a learner's mistakes.", arguments=round_)
    d.export("adaboost_weight", ("alpha", vote.right), summary="A learner's vote.", arguments={"error": r"\epsilon"})
    d.export(
        "adaboost_reweight", weights, summary="The next weights.", arguments={**round_, "alpha": r"\alpha"}, axes="i"
    )
    training_error(d, least)


def training_error(d: pr.Derivation, least: Line) -> None:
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
    final = d.define(
        r"v_i := \frac1N \prod_{m=1}^M \frac{e^{-\alpha_m y_i G_{mi}}}{Z_m}",
        "Each round multiplies each weight by one factor, so the last weights are",
    )
    final = final.rewrite(r"\frac{e^{-y_i f_i}}{N \prod_{m=1}^M Z_m}", "The exponents add up.")
    d.hold("f_i")
    total = d.start(r"\sum_{i=1}^N v_i").substitute(final, reason="Add them up.").split_sums()
    loss = d.assume(Relation("=", total.right, ONE), "Each round has made the weights add up to 1.").multiply(product)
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
