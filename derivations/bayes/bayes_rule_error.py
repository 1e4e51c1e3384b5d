"""Bayes' rule, and the error of the classifier that follows it."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation(
    "bayes-rule-error",
    title="Bayes' rule and the error of the MAP decision",
    chinese_title="贝叶斯规则与MAP决策误差",
    number=(3, 1),
)
def bayes_rule_error(d: pr.Derivation) -> None:
    from pr_symbolic.derive.rows import export_rows

    d.note(
        r"Class $C_k$ has the prior $P_k$. At a sample $x$, write $f_k$ for the likelihood $p(x \mid C_k)$,"
        r" $q_k$ for the posterior $p(C_k \mid x)$, and $Z$ for the evidence $p(x)$."
    )
    d.given(
        r"k, c \in \{1, \dots, K\}", r"P_k \ge 0, \forall k", r"f_k \ge 0, \forall k", r"q_k \ge 0, \forall k", "Z > 0"
    )
    joint = d.assume("Z q_j = f_j P_j", "For each class, the product rule gives $p(x, C_j)$ in two ways.", every="j")
    whole = d.assume(r"\sum_{j=1}^K q_j = 1", "The sample is in exactly one class.")
    evidence = joint.sum_over("j", "K", f"Sum {joint} over the classes.").split_sums("Take $Z$ out.").substitute(whole)
    posterior = joint.at(j="k").solve("q_k", f"Divide {joint} by $Z$.")
    posterior = posterior.substitute(evidence, reason=f"With {evidence}, this is Bayes' rule.")

    d.heading("The error")
    error = d.define(r"\epsilon_c := \sum_{j \ne c} q_j", "A rule that picks $C_c$ errs if another class is true.")
    error = error.rewrite(r"\sum_{j=1}^K q_j - q_c", "Add and subtract the missing term.").substitute(whole)
    least = d.define(r"\epsilon^* := 1 - \max_{j=1}^K q_j", "The MAP rule picks the largest posterior, so its error is")
    bound = d.deduce(r"\epsilon^* \le \epsilon_c", "No posterior exceeds the largest.", using=[error])
    mean = d.cite(
        "monotonicity of the integral",
        r"\int_{-\infty}^\infty \epsilon^* \, p(x) \, dx \le \int_{-\infty}^\infty \epsilon_c \, p(x) \, dx",
        f"Any rule picks some $c$ at each $x$, where {bound} holds. So none has a smaller mean error.",
    )
    many = d.assume("K > 2", "Now take more than two classes.")
    d.mistake(
        "The error is often taken for the posterior of the one class not chosen. That holds only for two classes.",
        r"\epsilon^* = \min_{j=1}^K q_j",
        using=[whole, many],
    )

    d.result(posterior, label=r"Bayes' rule for $p(C_k \mid x)$")
    d.result(least, bound, mean, label=r"The error $p(\text{error} \mid x)$ of the MAP rule is the least possible")
    d.given(*whole.premises)
    summary, model = (
        "The posteriors, from one row of likelihoods for each sample.",
        {"likelihoods": "f_k", "priors": "P_k"},
    )
    export_rows(d, "posterior", posterior, summary=summary, arguments=model, axes="k")
    summary = "For each row of posteriors, the chance that the MAP decision is wrong."
    export_rows(d, "map_error", least, summary=summary, arguments={"posteriors": "q_k"})
