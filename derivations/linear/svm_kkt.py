"""The KKT conditions and the dual of the linear support vector machine."""

from __future__ import annotations

import pr_symbolic as pr

from .svm_soft_margin import export_residuals, soft_margin


@pr.derivation(
    "svm-kkt",
    title="The KKT conditions and the dual of the SVM",
    chinese_title="支持向量机的KKT条件与对偶问题",
    number=(4, 7),
)
def svm_kkt(d: pr.Derivation) -> None:
    d.note(r"The widest margin minimises $\frac12 \|w\|^2$ subject to $t_n (w^T x_n + w_0) \ge 1$ for every sample.")
    d.given(r"w, x_n \in \mathbb{R}^p", r"w_0 \in \mathbb{R}", r"t_n \in \{-1, 1\}")
    lagrangian = d.define(
        r"L(w, w_0) := \frac12 \|w\|^2 - \sum_{n=1}^N \alpha_n [t_n (w^T x_n + w_0) - 1]",
        r"Each constraint gets a multiplier $\alpha_n$ in the Lagrangian.",
    )

    d.heading("The four Karush–Kuhn–Tucker (KKT) conditions")
    d.note("The objective is convex and the constraints are linear, so four conditions pick out exactly the minimum.")
    feasible = d.assume(r"t_n (w^T x_n + w_0) - 1 \ge 0", "First, the constraints hold.")
    signs = d.cite("KKT dual feasibility", r"\alpha_n \ge 0", "Second, no multiplier is negative.")
    slack = d.cite(
        "KKT complementary slackness",
        r"\alpha_n [t_n (w^T x_n + w_0) - 1] = 0",
        "Third, only a sample on the margin, a support vector, can have a positive multiplier.",
    )
    w = d.stationary(lagrangian, "w", "Fourth, $L$ is stationary in $w$.").solve("w")
    balance = d.stationary(lagrangian, "w_0", "It is stationary in $w_0$ too.")
    d.mistake(
        r"The Lagrangian is often written $f + \alpha g$ with $\alpha \ge 0$. That needs the constraint $g \le 0$."
        r" Here it is $g \ge 0$, so the sign is minus. Also, a sample on the margin can still have $\alpha_n = 0$."
    )

    d.heading("The dual")
    dual = (
        lagrangian.inner_products().split_sums().substitute(balance, reason=f"By {balance} the term in $w_0$ is zero.")
    )
    dual = dual.substitute(w.backwards, reason=f"By {w} the middle sum is $w$.").collect()
    dual = dual.substitute(w, reason="Now remove $w$ as well.").multiply_sums()
    objective = d.define("W", f"The dual maximises this over $\\alpha$, subject to {signs} and {balance}.", source=dual)

    d.heading("The offset and the margin")
    d.given(r"s \in \{1, \dots, N\}")
    support = d.suppose(r"\alpha_s > 0", "Take any support vector $x_s$.", every=())
    offset = slack.at(n="s").divide(r"\alpha_s", f"Divide {slack} by its multiplier.", using=[support])
    offset = offset.multiply("t_s", "Multiply by $t_s$, whose square is 1.").solve("w_0")
    length = slack.sum_over("n", "N", f"Add up {slack} over all the samples.").split_sums()
    length = length.substitute(balance, w.backwards).separate("w")
    length = length.rewrite(r"\|w\|^2", r"So the multipliers give the margin, which is $2 / \|w\|$.", on="left")
    average = slack.multiply("t_n", f"An average is safer against rounding. Multiply {slack} by $t_n$.", side="right")
    average = average.sum_over("n", "N", "Add up over the samples.").solve("w_0")

    d.result(w, balance, feasible, signs, slack, label="The KKT conditions")
    d.result(objective, label=r"The dual: maximise this, subject to $\alpha_n \ge 0$ and $\sum_n \alpha_n t_n = 0$")
    d.result(length, offset, label="The margin and the offset")
    data = {"alpha": r"\alpha_n", "X": "x_n", "t": "t_n"}
    d.export("svm_dual_objective", objective, summary="The dual objective, to be maximised.", arguments=data)
    d.export("svm_from_multipliers", w, average, summary="The hard-margin plane from its multipliers.", arguments=data)
    conditions = {"stationarity": w, "balance": balance, "feasibility": feasible, "sign": signs, "slackness": slack}
    export_residuals(d, "svm_kkt_residuals", conditions, data)
    soft_margin(d, {"stationarity": w, "balance": balance, "sign": signs}, data)
