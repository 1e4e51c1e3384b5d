"""Accuracy, precision, recall and the F-score."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation(
    "classification-metrics",
    title="Accuracy, precision, recall and the F-score",
    chinese_title="准确度、精度、召回率与F-Score",
    number=(1, 4),
)
def classification_metrics(d: pr.Derivation) -> None:
    from pr_symbolic.derive.rules.replace import unfold
    from pr_symbolic.derive.rules.scalars import one_fraction
    from pr_symbolic.derive.rules.tidy import collect
    from pr_symbolic.tree import ONE, substitute

    d.note(
        "A decision is positive (P) or negative (N), and true (T) or false (F)."
        " The confusion matrix counts the samples of each of the four kinds."
    )
    d.given(r"TP \ge 0", r"FP \ge 0", r"TN \ge 0", r"FN \ge 0", "a > 0")
    accuracy = d.define(r"\text{accuracy} := \frac{TP + TN}{TP + TN + FP + FN}", "The share of true decisions is")
    precision = d.define(r"\text{precision} := \frac{TP}{TP + FP}", "Among the positive decisions alone, it is")
    recall = d.define(r"\text{recall} := \frac{TP}{TP + FN}", "Among the positive samples alone, it is")

    d.heading("The F-score")
    found = d.suppose("TP > 0", "Suppose that some positive is found.")
    score = d.define(
        r"F(a) := \frac{(a^2 + 1) \cdot \text{precision} \cdot \text{recall}}"
        r"{a^2 \cdot \text{precision} + \text{recall}}",
        "One number weighs the two. A larger $a$ gives more weight to recall.",
    )
    score = score.apply(
        unfold, f"Put in {precision} and {recall}, and move the upper denominators down.", using=[found]
    )
    score = score.apply(one_fraction, "Clear the inner fractions, and cancel $\\mathrm{TP}$.", using=[found])
    score = score.rewrite(
        r"\frac{(a^2 + 1) TP}{(a^2 + 1) TP + a^2 FN + FP}", "Gather the terms in $\\mathrm{TP}$.", using=[found]
    )
    balanced = d.define("F_1 := F(1)", "The $F_1$ score weighs precision and recall equally.")
    at_one = collect(substitute(score.right, {d.symbol("a"): ONE}), d.facts)
    balanced = balanced.rewrite(at_one, f"Put $a = 1$ into {score}.", using=[found])
    d.mistake(
        "The F-score is a weighted harmonic mean, but is often taken for a weighted average.",
        r"F(a) = \frac{\text{precision} + a^2 \cdot \text{recall}}{1 + a^2}",
    )

    d.result(accuracy, precision, recall, label="Three shares of true decisions")
    d.result(score, label="The F-score")
    d.result(balanced, label="The $F_1$ score")
    # The form in counts holds at TP = 0 too, so it is exported without that condition.
    for name, output, summary, counts in (
        ("accuracy", accuracy, "The share of decisions that are true.", "TP FP TN FN"),
        ("precision", precision, "The share of positive decisions that are true.", "TP FP"),
        ("recall", recall, "The share of positive samples that are found.", "TP FN"),
        ("f_score", ("F", score.right), "The weighted harmonic mean of precision and recall.", "TP FP FN a"),
    ):
        d.export(f"{name}_from_counts", output, summary=summary, arguments={each: each for each in counts.split()})
