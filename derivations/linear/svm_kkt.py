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
    objective = d.define(
        "W", f"The dual maximises this over $\\alpha$, subject to {signs} and {balance}.", value=dual.right
    )

    d.heading("The offset and the margin")
    d.given(r"s \in \{1, \dots, N\}")
    support = d.suppose(r"\alpha_s > 0", "Take any support vector $x_s$.", every=())
    offset = slack.at(n="s").divide(r"\alpha_s", f"Divide {slack} by its multiplier.", using=[support])
    offset = offset.multiply("t_s", "Multiply by $t_s$, whose square is 1.").solve("w_0")
    length = (
        slack.sum_over("n", "N", f"Add up {slack} over all the samples.").split_sums().substitute(balance, w.backwards)
    )
    length = length.separate("w").rewrite(r"\|w\|^2", "So the multipliers give the margin, $2/\\|w\\|$.", on="left")

    d.result(w, balance, feasible, signs, slack, objective, length, offset)
