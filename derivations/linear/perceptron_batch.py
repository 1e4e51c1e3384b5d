"""The batch perceptron: gradient descent on the depth of the mistakes."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation("perceptron-batch", title="The batch perceptron", chinese_title="并行感知机算法", number=(4, 2))
def perceptron_batch(d: pr.Derivation) -> None:
    from pr_symbolic.derive.rules.differentiate import differentiate

    d.note(
        "Put the offset in front of the weights, $a = (w_0, w^T)^T$. Put a 1 before each sample and multiply by its"
        r" label $t_n = \pm 1$, so $y_n = t_n (1, x_n^T)^T$. Both have $q = p + 1$ entries."
        " Then $a^T y_n = t_n (w^T x_n + w_0)$, which is positive exactly where the sample is classified correctly."
    )
    d.given(r"a, y_n \in \mathbb{R}^q", r"\eta > 0")
    loss = d.define(r"J(a) := -\sum_{n : a^T y_n \le 0} a^T y_n", "The criterion adds up the depth of the mistakes.")
    d.deduce(r"J(a) \ge 0", "No depth is negative, so weights that make no mistake reach the minimum.")

    d.heading("Gradient descent")
    smooth = d.suppose(r"a^T y_n \ne 0", "Suppose that no sample lies exactly on the boundary.")
    gradient = d.start(r"\nabla_a J").rewrite(
        differentiate(loss.right, d.facts, d.read("a")).value,
        "Then a small change in $a$ keeps the same mistakes, and each term is linear.",
        using=[smooth],
    )
    step = d.define(
        r"a^+ := a - \eta \nabla_a J", r"Each step goes downhill from $a$ to $a^+$, at a rate $\eta$ that may vary."
    )
    step = step.substitute(
        gradient, reason="So it adds all the misclassified samples at once. Stop when there are none."
    )
    d.note("The algorithm makes the same update when a sample lies on the boundary, so it can start from $a = 0$.")
    d.mistake(
        "The criterion is often said to count the mistakes, and to be linear. It adds up their depths, so it is"
        " zero at the useless $a = 0$ too. And the mistakes change with $a$, so it is only piecewise linear.",
        "J(-a) = -J(a)",
    )

    d.result(gradient, label="The gradient")
    d.result(step, label="The batch update")
    data = {"Y": "y_n", "a": "a"}
    d.export("perceptron_loss", loss, summary="The perceptron criterion, for rows from `augment`.", arguments=data)
    d.export(
        "perceptron_batch_step", ("a_next", step.right), summary="One batch update.", arguments={**data, "eta": r"\eta"}
    )
