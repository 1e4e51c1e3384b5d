"""When it is cheaper not to decide."""

from __future__ import annotations

import pr_symbolic as pr

from .tables import tabulated


@pr.derivation("reject-option", title="The reject option", chinese_title="拒绝选项", number=(3, 6))
def reject_option(d: pr.Derivation) -> None:
    from pr_symbolic.derive.rows import export_rows
    from pr_symbolic.derive.rules.replace import unfold

    d.note(
        r"A right decision costs 0, a wrong one $\lambda_s$, and rejecting the sample $\lambda_r$."
        " There are $K$ classes."
    )
    d.given(r"k \in \{1, \dots, K\}", r"\lambda_s > 0", r"\lambda_r \ge 0")
    whole = d.assume(r"\sum_{j=1}^K p(C_j \mid x) = 1", "The sample is in exactly one class.")
    risk = d.define(r"R_k := \lambda_s \sum_{j \ne k} p(C_j \mid x)", "The risk of choosing $C_k$ is")
    risk.rewrite(
        r"\lambda_s \left(\sum_{j=1}^K p(C_j \mid x) - p(C_k \mid x)\right)", "Add and subtract the missing term."
    ).substitute(whole)
    most = d.define(r"q^* := \max_{j=1}^K p(C_j \mid x)", "So the best class is the one with the largest posterior.")
    reject = d.assume(r"\lambda_r < \lambda_s (1 - q^*)", "Reject when that costs less than even the best class.")
    reject = reject.divide(r"\lambda_s").separate("q^*", "Solve for $q^*$.")
    threshold = d.define(r"\tau", "The right side is the threshold.", source=reject)
    reject = reject.recognise(r"\tau", reason="So we reject exactly when")
    decision = d.define(
        r"c := \begin{cases} 0 & q^* < \tau \\ \arg\max_{j=1}^K p(C_j \mid x) & \text{otherwise} \end{cases}",
        "With 0 for a rejection, the decision is",
    )

    d.heading("When nothing is rejected")
    largest = d.deduce(r"p(C_k \mid x) \le q^*", "No posterior exceeds the largest.")
    floor = largest.sum_over("k", "K").split_sums("The right side has $K$ equal terms.").substitute(whole).divide("K")
    low = d.suppose(r"\tau \le \frac1K", "So if the threshold is low enough,")
    never = d.deduce(r"q^* \ge \tau", "no sample falls below it.", using=[floor, low])

    d.result(reject, most, threshold, label="Reject exactly when the largest posterior is below the threshold")
    d.result(never, label="Nothing is rejected")
    d.given(r"\sum_{j=1}^K q_j = 1", r"q_k \ge 0, \forall k")
    costs = {"posteriors": "q_k", "lambda_r": r"\lambda_r", "lambda_s": r"\lambda_s"}
    summary = "The class of each row, or -1 to reject it. Rejecting costs lambda_r, and an error lambda_s."
    choice = "c", tabulated(unfold(decision.right, d.facts, [d.symbol("q^*").key]))
    export_rows(d, "decide_or_reject", choice, summary=summary, arguments=costs)
