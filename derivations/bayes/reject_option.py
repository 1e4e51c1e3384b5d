"""When it is cheaper not to decide."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation("reject-option", title="The reject option", chinese_title="拒绝选项", number=(3, 6))
def reject_option(d: pr.Derivation) -> None:
    from pr_symbolic.derive.rows import export_rows

    d.note(
        r"A right decision costs 0, a wrong one $\lambda_s$, and rejecting the sample $\lambda_r$."
        r" Write $q_k$ for the posterior $p(C_k \mid x)$ of each of the $K$ classes."
    )
    d.given(r"k \in \{1, \dots, K\}", r"\lambda_s > 0", r"\lambda_r \ge 0")
    whole = d.assume(r"\sum_{j=1}^K q_j = 1", "The sample is in exactly one class.")
    risk = d.define(r"R_k := \lambda_s \sum_{j \ne k} q_j", "Choosing $C_k$ is wrong if another class is true.")
    risk = risk.rewrite(r"\lambda_s \left(\sum_{j=1}^K q_j - q_k\right)", "Add and subtract the missing term.")
    risk.substitute(whole)
    d.define(r"q^* := \max_{j=1}^K q_j", "So the best class is the one with the largest posterior.")
    reject = d.assume(r"\lambda_r < \lambda_s (1 - q^*)", "Reject when that costs less than even the best class.")
    reject = reject.divide(r"\lambda_s").separate("q^*", "Solve for $q^*$.")
    threshold = d.define(r"\tau", "The right side is the threshold.", source=reject)
    reject = reject.recognise(r"\tau", reason="So we reject exactly when")
    decision = d.define(
        r"c := \begin{cases} 0 & q^* < \tau \\ \arg\max_{j=1}^K q_j & \text{otherwise} \end{cases}",
        "With 0 for a rejection, the decision is",
    )

    d.heading("When nothing is rejected")
    largest = d.deduce(r"q_k \le q^*", "No posterior exceeds the largest.")
    floor = largest.sum_over("k", "K").split_sums("The right side has $K$ equal terms.").substitute(whole).divide("K")
    low = d.suppose(r"\tau \le \frac1K", "So if the threshold is low enough,")
    never = d.deduce(r"q^* \ge \tau", "no sample falls below it.", using=[floor, low])

    d.result(reject, threshold, label="Reject exactly when the largest posterior $q^*$ is below the threshold")
    d.result(never, label="Nothing is rejected")
    d.given(*whole.premises, r"q_k \ge 0, \forall k")
    costs = {"posteriors": "q_k", "lambda_r": r"\lambda_r", "lambda_s": r"\lambda_s"}
    summary = "The class of each row, or -1 to reject it. Rejecting costs lambda_r, and an error lambda_s."
    export_rows(d, "decide_or_reject", decision, summary=summary, arguments=costs)
