"""The KKT conditions and the dual of the linear support vector machine."""

from pr_symbolic import Derivation, derivation
from pr_symbolic.derive.line import Line

KKT = "The Karush–Kuhn–Tucker theorem"


@derivation(
    "svm-kkt",
    title="The KKT conditions and the dual of the SVM",
    chinese_title="支持向量机的KKT条件与对偶问题",
    number=(4, 7),
)
def svm_kkt(d: Derivation) -> None:
    d.note(r"The widest margin minimises $\frac12 \|w\|^2$ subject to $t_n (w^T x_n + w_0) \ge 1$ for every sample.")
    d.given(r"w, x_n \in \mathbb{R}^p", r"w_0 \in \mathbb{R}", r"t_n \in \{-1, 1\}")
    lagrangian = d.define(
        r"L(w, w_0) := \frac12 \|w\|^2 - \sum_{n=1}^N \alpha_n [t_n (w^T x_n + w_0) - 1]",
        r"Each constraint gets a multiplier $\alpha_n$ in the Lagrangian.",
    )

    d.heading("The four conditions")
    convex = "the objective is convex and the constraints are linear, so four conditions hold exactly at the minimum."
    feasible = d.cite(KKT, r"t_n (w^T x_n + w_0) - 1 \ge 0", f"{convex} First, the constraints hold.")
    signs = d.cite("Dual feasibility", r"\alpha_n \ge 0", "second, no multiplier is negative.")
    slack = d.cite(
        "Complementary slackness",
        r"\alpha_n [t_n (w^T x_n + w_0) - 1] = 0",
        "third, only a sample on the margin can have a positive multiplier. It is a support vector.",
    )
    w = d.stationary(lagrangian, "w", "Fourth, $L$ is stationary in $w$.").solve("w")
    balance = d.stationary(lagrangian, "w_0", "It is stationary in $w_0$ too.")
    d.mistake(r"The constraint is written $g \ge 0$, so the Lagrangian is $f - \alpha g$. A plus sign needs $g \le 0$.")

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

    d.result(w, balance, feasible, signs, slack, objective, length, offset)
    data = {"alpha": r"\alpha_n", "X": "x_n", "t": "t_n"}
    d.export("svm_dual_objective", objective, summary="The dual objective, to be maximised.", arguments=data)
    d.export("svm_from_multipliers", w, average, summary="The hard-margin plane from its multipliers.", arguments=data)
    conditions = {"stationarity": w, "balance": balance, "feasibility": feasible, "sign": signs, "slackness": slack}
    export_residuals(d, "svm_kkt_residuals", conditions, data)
    soft_margin(d, {"stationarity": w, "balance": balance, "sign": signs}, data)


def soft_margin(d: Derivation, unchanged: dict[str, Line], data: dict[str, str]) -> None:
    d.heading("The soft margin")
    d.given("C > 0")
    lagrangian = d.define(
        r"M(w, w_0) := L(w, w_0) + C \sum_{n=1}^N \xi_n - \sum_{n=1}^N \alpha_n \xi_n - \sum_{n=1}^N \beta_n \xi_n",
        r"Let each sample fall short of the margin by $\xi_n \ge 0$, at a price of $C \xi_n$. This adds $\xi_n$ to its"
        r" constraint, and $\xi_n \ge 0$ gets a multiplier $\beta_n$. The Lagrangian becomes",
    )
    beta = d.stationary(lagrangian, r"\xi_n", r"Stationarity in each $\xi_n$ is new.").solve(r"\beta_n")
    box = d.cite(
        "Dual feasibility", r"\beta_n \ge 0", "the problem is still convex, so the new multipliers are not negative."
    ).substitute(beta)
    box = box.separate(r"\alpha_n", "No multiplier can exceed $C$.")
    margin = d.cite(
        "Complementary slackness",
        r"\alpha_n [t_n (w^T x_n + w_0) - 1 + \xi_n] = 0",
        "it holds for the margin constraint, which now has the shortfall in it.",
    )
    short = d.cite("Complementary slackness", r"\beta_n \xi_n = 0", "it holds for the shortfall too.")
    short = short.substitute(beta, reason=r"So a sample with $0 < \alpha_n < C$ lies on the margin, and gives $w_0$.")
    same = lagrangian.merge_sums("Write the new terms of the Lagrangian as one sum.").substitute(beta).expand()
    same.collect(r"They cancel, so the dual is the same as before, but for the bound $\alpha_n \le C$.")

    d.result(box, short)
    conditions = {**unchanged, "bound": box, "slackness": margin, "shortfall": short}
    export_residuals(d, "svm_soft_kkt_residuals", conditions, {**data, "xi": r"\xi_n", "C": "C"})


def export_residuals(d: Derivation, name: str, conditions: dict[str, Line], data: dict[str, str]) -> None:
    residuals = [(label, line.residual) for label, line in conditions.items()]
    summary = "By how much each condition fails. All are zero at the optimum."
    d.export(name, *residuals, summary=summary, arguments={"w": "w", "w_0": "w_0", **data}, axes="n")
