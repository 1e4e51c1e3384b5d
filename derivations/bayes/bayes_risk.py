"""The decision of least risk."""

from __future__ import annotations

import pr_symbolic as pr

from .tables import tabulated


@pr.derivation(
    "bayes-risk", title="Risk and the Bayes classifier", chinese_title="决策风险与贝叶斯分类器", number=(3, 4)
)
def bayes_risk(d: pr.Derivation) -> None:
    from pr_symbolic.derive.rows import export_rows
    from pr_symbolic.derive.rules.replace import unfold
    from pr_symbolic.derive.rules.sides import separate

    d.note(r"Action $\alpha_i$ costs $\lambda_{ij}$ when the true class is $C_j$, which has the prior $P_j$.")
    d.given(r"i \in \{1, \dots, A\}", r"P_j > 0, \forall j", "p(x) > 0", r"p(x \mid C_j) > 0, \forall j")
    risk = d.define(
        r"R_i := \sum_{j=1}^K \lambda_{ij} p(C_j \mid x)", r"The risk $R(\alpha_i \mid x)$ is the expected loss."
    )
    best = d.define(r"c := \arg\min_{i=1}^A R_i", "Of the $A$ actions, the Bayes classifier takes the least risky.")
    average = d.define(
        r"\bar R := \frac1N \sum_{n=1}^N \min_{i=1}^A \sum_{j=1}^K \lambda_{ij} p(C_j \mid x_n)",
        "That also minimises the mean risk of $N$ samples.",
    )
    d.mistake("The expected loss is often written as the sum of the samples' risks. That is the total: divide by $N$.")

    d.heading("Two classes")
    choice = d.assume(
        r"\lambda_{21} p(C_1 \mid x) + \lambda_{22} p(C_2 \mid x)"
        r" > \lambda_{11} p(C_1 \mid x) + \lambda_{12} p(C_2 \mid x)",
        "Choose $C_1$ when $R_2 > R_1$.",
    )
    first = d.read(r"p(C_1 \mid x)")
    moved = separate(choice.relation, d.facts, lambda term: first in term.walk())
    ratio = choice.follows(moved, "Gather the terms of each class on one side.").factor()
    bayes = d.assume(r"p(C_j \mid x) = \frac{P_j p(x \mid C_j)}{p(x)}", "Bayes' rule gives", every="j")
    ratio = ratio.substitute(bayes).multiply("p(x)")
    costly = d.suppose(r"\lambda_{21} > \lambda_{11}", "For a sample of $C_1$, the wrong action costs more.")
    ratio = ratio.divide(r"(\lambda_{21} - \lambda_{11}) P_1 p(x \mid C_2)", using=[costly])
    d.note("Each move can be undone, since each factor is positive. So $C_1$ is chosen exactly when this holds.")

    d.heading("The 0-1 loss")
    d.given(r"k \in \{1, \dots, K\}")
    plain = d.suppose(
        r"\lambda_{ij} = 1 - \delta_{ij}",
        "Let each action name a class, and each error cost 1. Here $\\delta_{ij}$ is 1 if $i = j$, and 0 if not.",
        every="ij",
    )
    whole = d.assume(r"\sum_{j=1}^K p(C_j \mid x) = 1", "The posteriors add up to 1.")
    simple = risk.at(i="k").substitute(plain, reason=f"Put {plain} into {risk}.")
    simple = simple.split_sums(r"The terms with $\delta_{kj}$ leave only $j = k$.")
    simple = simple.substitute(whole, reason="So the least risk goes with the largest posterior: the MAP rule.")

    d.result(ratio, label="Choose $C_1$ exactly when the likelihood ratio passes a threshold")
    d.result(simple, label=r"The risk $R(\alpha_k \mid x)$ under the 0-1 loss")
    d.given(r"\sum_{j=1}^K q_j = 1", r"q_j \ge 0, \forall j")
    d.given(r"\sum_{j=1}^K q_{nj} = 1, \forall n", r"q_{nj} \ge 0, \forall n, j")
    table = {"posteriors": "q_j", "losses": r"\lambda_{ij}"}
    summary = "The risk of each action for each row. Action i costs losses[i, j] in class j."
    export_rows(d, "conditional_risk", ("R", tabulated(risk.right)), summary=summary, arguments=table, axes="i")
    action = "c", tabulated(unfold(best.right, d.facts))
    export_rows(
        d, "bayes_decide", action, summary="For each row of posteriors, the least risky action.", arguments=table
    )
    summary = "The mean risk of the least risky actions."
    table |= {"posteriors": "q_{nj}"}
    d.export("mean_risk", (r"\bar{R}", tabulated(average.right)), summary=summary, arguments=table)
