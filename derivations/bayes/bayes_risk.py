"""The decision of least risk."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation(
    "bayes-risk", title="Risk and the Bayes classifier", chinese_title="决策风险与贝叶斯分类器", number=(3, 4)
)
def bayes_risk(d: pr.Derivation) -> None:
    from pr_symbolic.derive.rows import export_rows
    from pr_symbolic.derive.rules.sides import separate

    d.note(
        r"Action $\alpha_i$ costs $\lambda_{ij}$ when the true class is $C_j$. As in [[bayes-rule-error]], $q_j$ is"
        r" the posterior $p(C_j \mid x)$, $f_j$ the likelihood $p(x \mid C_j)$, $P_j$ the prior and $Z$ the evidence."
    )
    d.given(r"i \in \{1, \dots, A\}", r"f_j > 0, \forall j", r"P_j > 0, \forall j", "Z > 0")
    risk = d.define(r"R_i := \sum_{j=1}^K \lambda_{ij} q_j", r"The risk $R(\alpha_i \mid x)$ is the expected loss.")
    best = d.define(r"c := \arg\min_{i=1}^A R_i", "Of the $A$ actions, the Bayes classifier takes the least risky.")
    average = d.define(
        r"\bar R := \frac1N \sum_{n=1}^N \min_{i=1}^A \sum_{j=1}^K \lambda_{ij} q_{nj}",
        "That also minimises the mean risk of $N$ samples, where sample $n$ has the posteriors $q_{nj}$.",
    )
    d.mistake("The expected loss is often written as the sum of the samples' risks. That is the total: divide by $N$.")

    d.heading("Two classes")
    choice = d.assume(
        r"\lambda_{21} q_1 + \lambda_{22} q_2 > \lambda_{11} q_1 + \lambda_{12} q_2", "Choose $C_1$ when $R_2 > R_1$."
    )
    first = d.read("q_1")
    moved = separate(choice.relation, d.facts, lambda term: first in term.walk())
    ratio = choice.follows(moved, "Gather the terms in $q_1$ on the left.").factor()
    bayes = d.assume(r"q_j = \frac{f_j P_j}{Z}", "Bayes' rule gives each posterior.", every="j")
    ratio = ratio.substitute(bayes).multiply("Z")
    costly = d.suppose(r"\lambda_{21} > \lambda_{11}", "For a sample of $C_1$, the wrong action costs more.")
    ratio = ratio.divide(r"(\lambda_{21} - \lambda_{11}) P_1 f_2", using=[costly])
    d.note("Each move can be undone, since each factor is positive. So $C_1$ is chosen exactly when this holds.")

    d.heading("The 0-1 loss")
    d.given(r"k \in \{1, \dots, K\}")
    plain = d.suppose(
        r"\lambda_{ij} = 1 - \delta_{ij}", "Let each action name a class, and each error cost 1.", every="ij"
    )
    whole = d.assume(r"\sum_{j=1}^K q_j = 1", "The posteriors add up to 1.")
    simple = risk.at(i="k").substitute(plain).split_sums(r"The terms with $\delta_{kj}$ leave only $j = k$.")
    simple = simple.substitute(
        whole, reason="So the least risk goes with the largest posterior, which is the MAP rule."
    )

    d.result(ratio, label="Choose $C_1$ exactly when the likelihood ratio passes a threshold")
    d.result(simple, label="The 0-1 loss")
    d.given(*whole.premises, r"q_j \ge 0, \forall j")
    d.given(r"\sum_{j=1}^K q_{nj} = 1, \forall n", r"q_{nj} \ge 0, \forall n, j")
    table = {"posteriors": "q_j", "losses": r"\lambda_{ij}"}
    summary = "The risk of each action for each row. Action i costs losses[i, j] in class j."
    export_rows(d, "conditional_risk", risk, summary=summary, arguments=table, axes="i")
    export_rows(d, "bayes_decide", best, summary="For each row of posteriors, the least risky action.", arguments=table)
    summary = "The mean risk of the least risky actions."
    d.export("mean_risk", average, summary=summary, arguments=table | {"posteriors": "q_{nj}"})
