"""The last section of `svm-kkt`, for classes that overlap."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pr_symbolic.derive.derivation import Derivation
    from pr_symbolic.derive.line import Line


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
        "KKT dual feasibility", r"\beta_n \ge 0", "The problem is still convex, so the same conditions hold."
    ).substitute(beta)
    box = box.separate(r"\alpha_n", "No multiplier can exceed $C$.")
    margin = d.cite(
        "KKT complementary slackness",
        r"\alpha_n [t_n (w^T x_n + w_0) - 1 + \xi_n] = 0",
        "The margin constraint now has the shortfall in it.",
    )
    short = d.cite("KKT complementary slackness", r"\beta_n \xi_n = 0", "The shortfall or its multiplier is zero.")
    short = short.substitute(beta, reason=r"So a sample with $0 < \alpha_n < C$ lies on the margin, and gives $w_0$.")
    same = lagrangian.merge_sums("Write the new terms of the Lagrangian as one sum.").substitute(beta).expand()
    same.collect(r"They cancel, so the dual is the same as before, but for the bound $\alpha_n \le C$.")

    d.result(box, short, label="With a soft margin, the same dual has an upper bound")
    conditions = {**unchanged, "bound": box, "slackness": margin, "shortfall": short}
    export_residuals(d, "svm_soft_kkt_residuals", conditions, {**data, "xi": r"\xi_n", "C": "C"})


def export_residuals(d: Derivation, name: str, conditions: dict[str, Line], data: dict[str, str]) -> None:
    residuals = [(label, line.residual) for label, line in conditions.items()]
    summary = "By how much each condition fails. All are zero at the optimum."
    d.export(name, *residuals, summary=summary, arguments={"w": "w", "w_0": "w_0", **data}, axes="n")
