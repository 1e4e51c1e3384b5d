"""The figures of the basic concepts."""

from __future__ import annotations

from typing import Any


def roc_and_pr_curves(figure: Any) -> None:
    import numpy as np

    import numeric

    roc, pr = figure.subplots(1, 2)
    random = np.random.default_rng(0)
    for share, style in ((0.5, {"color": "tab:blue"}), (0.1, {"color": "tab:orange", "linestyle": "--"})):
        y = np.arange(5000) < 5000 * share
        scores = random.normal(1.5 * y)
        false_alarms, hits, _ = numeric.roc_curve(y, scores)
        precision, recall, _ = numeric.pr_curve(y, scores)
        roc.plot(false_alarms, hits, label=f"$P_+$ = {share}, AUC = {numeric.auc(y, scores):.2f}", **style)
        pr.plot(recall, precision, **style)
        pr.axhline(share, color="grey", linestyle=":", linewidth=1)
        pr.text(0.02, share - 0.06, "chance", color="dimgrey", fontsize="small")
    roc.plot([0, 1], [0, 1], color="grey", linestyle=":", linewidth=1, label="chance")
    roc.set(title="ROC curve", xlabel="false positive rate", ylabel="true positive rate")
    pr.set(title="PR curve", xlabel="recall (true positive rate)", ylabel="precision")
    roc.legend(loc="lower right", fontsize="small")
    for axes in (roc, pr):
        axes.set(xlim=(0, 1), ylim=(0, 1.02), aspect="equal")
