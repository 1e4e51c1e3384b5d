"""Bayes' rule, and the error of the classifier that follows it."""

from __future__ import annotations

import pr_symbolic as pr

from .tables import tabulated


@pr.derivation(
    "bayes-rule-error",
    title="Bayes' rule and the error of the MAP decision",
    chinese_title="贝叶斯规则与MAP决策误差",
    number=(3, 1),
)
def bayes_rule_error(d: pr.Derivation) -> None:
    from pr_symbolic.derive.rows import export_rows

    d.note(
        r"Class $C_k$ has the prior $P_k$, and gives a sample $x$ the likelihood $p(x \mid C_k)$. We seek its posterior"
        r" $p(C_k \mid x)$. The maximum a posteriori (MAP) rule picks the class for which that is largest."
    )
    d.given(r"k, c \in \{1, \dots, K\}", r"P_k \ge 0, \forall k", "p(x) > 0")
    joint = d.assume(
        r"p(x) p(C_j \mid x) = P_j p(x \mid C_j)", "The product rule gives each $p(x, C_j)$ in two ways.", every="j"
    )
    whole = d.assume(r"\sum_{j=1}^K p(C_j \mid x) = 1", "The sample is in exactly one class.")
    evidence = joint.sum_over("j", "K", f"Sum {joint} over the classes.").split_sums("Take the evidence $p(x)$ out.")
    evidence = evidence.substitute(whole)
    posterior = joint.at(j="k").divide("p(x)", f"Divide {joint} by $p(x)$.")
    posterior = posterior.substitute(evidence, reason=f"With {evidence}, this is Bayes' rule.", on="right")

    d.heading("The error")
    error = d.define(r"\epsilon_c := \sum_{j \ne c} p(C_j \mid x)", "Picking $C_c$ is wrong if another class is true.")
    error = error.rewrite(r"\sum_{j=1}^K p(C_j \mid x) - p(C_c \mid x)", "Add and subtract the missing term.")
    error = error.substitute(whole)
    rest = d.read(r"1 - \max_{j=1}^K p(C_j \mid x)")
    least = d.define(r"p(\text{error} \mid x)", "So the error of the MAP rule is", value=rest)
    bound = least.follows(r"p(\text{error} \mid x) \le \epsilon_c", "No posterior exceeds the largest.", using=[error])
    mean = d.cite(
        "monotonicity of the integral",
        r"\int_{-\infty}^\infty p(\text{error} \mid x) p(x) \, dx \le \int_{-\infty}^\infty \epsilon_c \, p(x) \, dx",
        f"Any rule picks some $c$ at each $x$, where {bound} holds. So none has a smaller mean error.",
    )
    d.mistake(
        "The error is often taken for the posterior of the class not chosen, which holds only for two classes."
        " Take the posteriors 0.5, 0.3 and 0.2.",
        r"1 - \max(0.5, 0.3, 0.2) = 0.3",
    )

    d.result(posterior, label="Bayes' rule")
    d.result(least, bound, mean, label="The error of the MAP rule is the least possible")
    d.given(r"f_k \ge 0, \forall k", r"q_k \ge 0, \forall k", r"\sum_{j=1}^K q_j = 1")
    export_rows(
        d, "posterior", ("q", tabulated(posterior.right)),
        summary="The posteriors, from one row of likelihoods for each sample.",
        arguments={"likelihoods": "f_k", "priors": "P_k"}, axes="k",
    )  # fmt: skip
    export_rows(
        d, "map_error", ("error", tabulated(least.right)),
        summary="For each row of posteriors, the chance that the MAP decision is wrong.",
        arguments={"posteriors": "q_k"},
    )  # fmt: skip
