"""The margin of a separating plane, and the problem that makes it widest."""

from __future__ import annotations

import pr_symbolic as pr

from .figures import widest_margin


@pr.derivation("svm-margin", title="The margin of the SVM", chinese_title="支持向量机的间隔", number=(4, 5))
def svm_margin(d: pr.Derivation) -> None:
    d.note("Of all the planes that separate two classes, the support vector machine takes the one with the most room.")
    d.given(r"w, x, x_n, u, v \in \mathbb{R}^p", r"w_0 \in \mathbb{R}", r"t_n \in \{-1, 1\}", r"n \in \{1, \dots, N\}")
    d.define(
        r"r(x) := \frac{w^T x + w_0}{\|w\|}", "By [[linear-discriminant]], this is the signed distance from the plane."
    )

    d.heading("The width of the margin")
    d.note("Put the plane midway between the classes. Scaling $w$ and $w_0$ does not move it, so we choose a scale.")
    first = d.assume("w^T u + w_0 = 1", "Let $u$ be the nearest sample with the label 1,")
    second = d.assume("w^T v + w_0 = -1", "and $v$ the nearest with the label $-1$. They are support vectors.")
    feasible = d.assume(r"t_n (w^T x_n + w_0) - 1 \ge 0", "No sample is nearer, or on the wrong side.", every="n")
    margin = d.define(r"\rho := r(u) - r(v)", "The margin is the gap between the classes, across the plane.")
    margin = margin.unfold("r").substitute(first, second).collect("Each side gives half of it.")

    d.heading("The widest margin")
    cost = d.start(r"\frac{2}{\rho^2}").substitute(margin, reason=r"The margin $\rho$ is widest where this is least.")
    objective = d.define("P", f"So we minimise this over $w$ and $w_0$, subject to {feasible}.", value=cost.right)
    d.note("The objective is quadratic and the constraints are linear. The problem is solved in [[svm-kkt]].")
    d.figure("The widest margin. Only the ringed samples, the support vectors, hold it in place.", widest_margin)

    d.result(margin, label="The margin")
    d.result(objective, feasible, label="The primal problem: minimise $P$ under these constraints")
    d.export("margin", margin, summary="The full width of the margin.", arguments={"w": "w"})
    d.export(
        "svm_primal",
        objective,
        ("room", feasible.left),
        summary="The objective, and each sample's constraint, which must not be negative.",
        arguments={"w": "w", "w_0": "w_0", "X": "x_n", "t": "t_n"},
        axes="n",
    )
