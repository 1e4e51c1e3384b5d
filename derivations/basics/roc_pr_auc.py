"""The ROC curve, the area under it, and the precision-recall curve."""

from __future__ import annotations

import pr_symbolic as pr

from .figures import roc_and_pr_curves


@pr.derivation("roc-pr-auc", title="ROC curves, PR curves and AUC", chinese_title="ROC曲线、PR曲线与AUC", number=(1, 5))
def roc_pr_auc(d: pr.Derivation) -> None:
    d.note(
        "A classifier calls a sample positive if its score reaches a threshold. Each threshold gives the four counts of"
        " [[classification-metrics]], and so one point of each curve."
    )
    d.given(r"TP \ge 0", r"FP \ge 0", r"TN \ge 0", r"FN \ge 0", "TP + FN > 0", "FP + TN > 0")
    hits = d.define(r"TPR := \frac{TP}{TP + FN}", "The ROC curve plots the share of the positives that are found")
    alarms = d.define(r"FPR := \frac{FP}{FP + TN}", "against the share of the negatives that raise a false alarm.")

    d.heading("The area under the ROC curve")
    d.note(
        "Sample $i$ has the score $s_i$, and $y_i$ is 1 if it is positive. We lower the threshold past each score."
        r" The indicator $\mathbb{I}$ is 1 where its condition holds, and 0 elsewhere."
    )
    d.given(r"y_i \in \{0, 1\}", r"N_+ := \sum_{i=1}^N y_i", r"N_- := \sum_{j=1}^N (1 - y_j)")
    d.define(r"a_j := \frac{1}{N_+} \sum_{i=1}^N y_i [s_i > s_j]", "Just above $s_j$, the height of the curve is")
    d.define(r"b_j := \frac{1}{N_+} \sum_{i=1}^N y_i [s_i = s_j]", "At $s_j$, the tied positives raise it by")
    area = d.define(
        r"AUC := \frac{1}{N_-} \sum_{j=1}^N (1 - y_j) \left(a_j + \frac12 b_j\right)",
        "Meanwhile each negative with that score moves the curve $1 / N_-$ to the right. Add up the trapezoids.",
    )
    area = area.unfold("a_j", "b_j").merge_sums().rewrite(
        r"\frac{1}{N_+ N_-} \sum_{i=1}^N \sum_{j=1}^N y_i (1 - y_j) \left([s_i > s_j] + \frac12 [s_i = s_j]\right)",
        "Take out the common factors. Only the pairs of a positive $i$ and a negative $j$ count.",
    )  # fmt: skip

    d.heading("The PR curve")
    d.given("0 < P_+ < 1")
    positives = d.assume("TP + FN = N P_+", "Let a share $P_+$ of the $N$ samples be positive.")
    negatives = d.assume("FP + TN = N (1 - P_+)", "The rest are negative.")
    true = hits.substitute(positives, reason=f"Put {positives} into {hits}.").multiply("N P_+").backwards
    false = alarms.substitute(negatives, reason=f"Put {negatives} into {alarms}.").multiply("N (1 - P_+)").backwards
    precision = d.define(r"\text{precision} := \frac{TP}{TP + FP}", "The PR curve plots the precision against recall.")
    precision = precision.rewrite(
        r"\frac{P_+ TPR}{P_+ TPR + (1 - P_+) FPR}", f"Put in {true} and {false}, and cancel $N$.", using=[true, false]
    )
    d.note("Each rate is taken within one class, so the ROC curve does not depend on $P_+$. The PR curve does.")
    d.mistake(
        "An area of 0.5 is often taken to mean chance. For the PR curve, chance is $P_+$. And a score that ranks all"
        " the positives in the middle has a ROC area of 0.5, yet separates the classes."
    )
    d.figure("The same scores on balanced classes and on rare positives. Only the PR curve moves.", roc_and_pr_curves)

    d.result(area, label="The chance that a positive outscores a negative, with a tie counted as half")
    d.result(precision, label="The PR curve depends on the balance of the classes")
    d.export("auc", area, summary="The area under the ROC curve.", arguments={"y": "y_i", "scores": "s_i"})
    counts = {name: name for name in ("TP", "FP", "TN", "FN")}
    d.export("roc_point", alarms, hits, summary="The false and the true positive rate.", arguments=counts)
    rates = {"TPR": "TPR", "FPR": "FPR", "share": "P_+"}
    d.export("precision_from_rates", precision, summary="The precision at a share of positives.", arguments=rates)
