"""AdaBoost: the vote of each weak learner, the new weights, and the bound on the training error."""

from __future__ import annotations

import pr_symbolic as pr

from .adaboost_bound import training_error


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
        "The terms of $Z$, divided by $Z$, are the next weights.",
    )
    whole = d.start(r"\sum_{i=1}^N w^+_i").unfold("w^+_i", reason="Add them up.").split_sums("Take $1 / Z$ out.")
    whole = whole.recognise("Z", reason=f"The sum is $Z$, so {unit} holds in every round.")

    d.result(vote, weights, label=r"The vote of a learner with the error $\epsilon$, and the next weights")
    round_ = {"weights": "w_i", "y": "y_i", "predictions": "G_i"}
    d.export("weighted_error", error, summary="The weight of a learner's mistakes.", arguments=round_)
    d.export("adaboost_weight", ("alpha", vote.right), summary="A learner's vote.", arguments={"error": r"\epsilon"})
    d.export(
        "adaboost_reweight", weights, summary="The next weights.", arguments={**round_, "alpha": r"\alpha"}, axes="i"
    )
    training_error(d, least, weights, whole)
