"""Linear discriminant analysis for any number of classes."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation(
    "multiclass-lda",
    title="Linear discriminant analysis for several classes",
    chinese_title="多分类线性区别分析",
    number=(5, 7),
)
def multiclass_lda(d: pr.Derivation) -> None:
    from pr_symbolic.derive.conventions import eigenvectors, leading_columns

    d.note("We extend [[fisher]] to $K$ classes, and project onto $r$ directions at once: the columns of $W$.")
    d.given(
        r"x_n \in \mathbb{R}^D",
        r"m := \frac1N \sum_{n=1}^N x_n",
        r"N_k := \sum_{n \in C_k} 1",
        r"m_k := \frac{1}{N_k} \sum_{n \in C_k} x_n",
        r"S_w := \sum_{k=1}^K \sum_{n \in C_k} (x_n - m_k)(x_n - m_k)^T",
        r"S_b := \sum_{k=1}^K N_k (m_k - m)(m_k - m)^T",
    )

    d.heading("The total scatter")
    centred = (
        d.start(r"\sum_{n \in C_k} (x_n - m_k)")
        .split_sums("First add up the deviations within one class.")
        .recognise("N_k")
    )
    centred = centred.unfold("m_k").collect("The deviations from a class mean add up to zero.")
    total = d.start(r"\sum_{n=1}^N (x_n - m)(x_n - m)^T").rewrite(
        r"\sum_{k=1}^K \sum_{n \in C_k} ((x_n - m_k) + (m_k - m))((x_n - m_k) + (m_k - m))^T",
        "Group the samples by class, and add and subtract the class mean.",
    )
    total = total.rewrite(
        r"\sum_{k=1}^K \sum_{n \in C_k} ((x_n - m_k)(x_n - m_k)^T + (m_k - m)(m_k - m)^T)",
        f"Multiply out. By {centred} the cross terms add up to zero.",
    )
    total = total.rewrite("S_w + S_b", "The second term is the same for all $N_k$ samples of a class.")

    d.heading("How many directions there are")
    tied = d.start(r"\sum_{k=1}^K N_k (m_k - m)").rewrite(
        r"\sum_{n=1}^N x_n - N m", "Each $N_k m_k$ adds up one class."
    )
    tied = tied.recognise("m").collect("So the $K$ vectors $m_k - m$ are linearly dependent.")
    rank = d.cite(
        "the rank theorem",
        r"\operatorname{rank}(S_b) \le K - 1",
        f"The columns of $S_b$ lie in the span of those vectors, which by {tied} has at most $K - 1$ dimensions.",
    )

    d.heading("The eigenproblem")
    d.given(r"r \le D", r"W \in \mathbb{R}^{D \times r}", r"\Lambda \in \mathbb{R}^{r \times r}")
    definite = d.suppose(r"S_w \succ 0", "We need samples that spread in every direction.")
    d.given(*definite.premises, "S_b = S_b^T", r"\Lambda = \Lambda^T")
    d.hold("S_w", "S_b")
    unit = d.assume("W^T S_w W = I", r"We fix the scale, and maximise $\operatorname{tr}(W^T S_b W)$.")
    lagrangian = d.define(
        r"L(W) := \operatorname{tr}(W^T S_b W) - \operatorname{tr}(\Lambda (W^T S_w W - I))",
        r"The constraint is symmetric, and so is its matrix $\Lambda$ of multipliers.",
    )
    flat = d.stationary(lagrangian, "W", "At the maximum it is zero.").separate("S_b")
    eigen = flat.multiply("S_w^{-1}")
    value = d.start("W^T S_b W").substitute(flat, reason=f"To find the value of the criterion, use {flat}.")
    value.substitute(unit, reason=rf"By {unit}, the criterion is the trace of $\Lambda$.")

    d.heading("The columns are eigenvectors")
    d.given(r"Q \in \mathbb{R}^{r \times r}")
    turn = d.cite(
        "the spectral theorem",
        "Q Q^T = I",
        r"As $\Lambda$ is symmetric, an orthogonal $Q$ makes $Q^T \Lambda Q$ diagonal.",
    )
    d.start(r"W \Lambda Q").rewrite(
        r"(W Q) (Q^T \Lambda Q)",
        f"Multiply {eigen} on the right by $Q$. Its right side can then be written with $W Q$.",
        using=[turn],
    )
    d.note(
        rf"So $W Q$ solves {eigen} with a diagonal $\Lambda$, under the same constraint and with the same trace."
        " Its columns are eigenvectors, and the criterion is the sum of their eigenvalues. Take the $r$ largest."
    )
    d.mistake(
        r"The eigenproblem is often written with one number, such as the first eigenvalue, in place of $\Lambda$."
        " But each column has its own. Take $W = I$, with the eigenvalues 2 and 1.",
        r"\begin{pmatrix} 2 & 0 \\ 0 & 1 \end{pmatrix} = 2 \begin{pmatrix} 1 & 0 \\ 0 & 1 \end{pmatrix}",
    )
    d.mistake(
        "Some notes call the two parts of Fisher's ratio binomials. They are quadratic forms, which is why the"
        " length of $w$ cancels."
    )

    d.result(total, label="The total scatter")
    d.result(eigen, label=r"For $S_w \succ 0$, take the eigenvectors with the $r$ largest eigenvalues")
    d.result(rank, label="At most $K - 1$ eigenvalues are non-zero")
    d.given(r"r \le K - 1")
    d.export(
        "lda_projection",
        ("W", leading_columns(eigenvectors(d.read("S_b"), d.read("S_w")), d.read("r"))),
        summary="The r most discriminating directions, as columns. X @ W projects onto them.",
        arguments={"X": "x_n", "labels": "C_k", "r": "r"},
    )
