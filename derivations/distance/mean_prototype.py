"""The mean is the prototype with the least squared error."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation("mean-prototype", title="The mean as a prototype", chinese_title="均值是误差最小的原型", number=(2, 1))
def mean_prototype(d: pr.Derivation) -> None:
    d.note("A prototype $z$ is one point that stands for a whole class $C_k$. We seek the one with the least error.")
    d.given(r"x_n, z \in \mathbb{R}^p", r"n \in \{1, \dots, N\}", r"k \in \{1, \dots, K\}")
    d.given(r"N_k := \sum_{n \in C_k} 1", r"\mu_k := \frac{1}{N_k} \sum_{n \in C_k} x_n")
    error = d.define(r"J(z) := \sum_{n \in C_k} \|x_n - z\|^2", "The error adds up the squared distances.")
    best = d.stationary(error, "z", "At the minimum the gradient is zero.").split_sums()
    best = best.recognise("N_k").solve("z").recognise(r"\mu_k", reason="That is the mean of the class.")

    d.heading("Every other point does worse")
    balance = d.start(r"\sum_{n \in C_k} (x_n - \mu_k)").split_sums("The offsets from the mean cancel out.")
    balance = balance.recognise("N_k").unfold(r"\mu_k").collect()
    split = error.rewrite(
        r"\sum_{n \in C_k} \left(\|x_n - \mu_k\|^2 - 2 (z - \mu_k)^T (x_n - \mu_k) + \|z - \mu_k\|^2\right)",
        r"Write $x_n - z$ as $(x_n - \mu_k) - (z - \mu_k)$, and expand the square.",
    ).rewrite(r"J(\mu_k) - 2 (z - \mu_k)^T \sum_{n \in C_k} (x_n - \mu_k) + N_k \|z - \mu_k\|^2", "Sum term by term.")
    split = split.substitute(balance, reason=f"By {balance} the middle term is zero.")
    d.mistake(
        "The mean is often said to have the least error, but the error must be squared. Otherwise the mean 1 of the"
        " points 0, 0 and 3 would have to do as well as their median 0.",
        r"|0 - 1| + |0 - 1| + |3 - 1| \le |0 - 0| + |0 - 0| + |3 - 0|",
    )

    d.result(split, best, label="The error grows with the distance from the mean, so the mean is the best prototype")
    d.export(
        "class_means", d.definition(r"\mu_k"),
        summary="The mean of each class, as a row.", arguments={"X": "x_n", "labels": "C_k"}, axes="k",
    )  # fmt: skip
    d.export(
        "prototype_error", ("J", error.right.replace(where=None)),
        summary="The sum of the squared distances from z to the samples of one class.",
        arguments={"X": "x_n", "z": "z"},
    )  # fmt: skip
