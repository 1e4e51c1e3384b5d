"""Hold-out, K-fold and leave-one-out validation of a ridge fit."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation(
    "cross-validation",
    title="Hold-out, K-fold and leave-one-out validation",
    chinese_title="留出法、K折交叉验证与留一验证",
    number=(1, 3),
)
def cross_validation(d: pr.Derivation) -> None:
    d.note(
        r"A fit must be tested on samples that it has not seen. We test the fit $\phi^T w$ of [[polynomial-ridge]],"
        r" where $\phi_n^T$ is row $n$ of $\Phi$."
    )
    d.given(r"\phi_n, w, w_k, b \in \mathbb{R}^D", r"A \in \mathbb{R}^{D \times D}", r"\lambda \ge 0")
    error = d.define(r"E(w) := \frac1N \sum_{n=1}^N (t_n - \phi_n^T w)^2", "The error of a fit is its mean square.")
    score = d.define(
        r"CV := \frac1K \sum_{k=1}^K \frac{1}{N_k} \sum_{n \in T_k} (t_n - \phi_n^T w_k)^2",
        "The fit $w_k$ leaves out a test set $T_k$ of $N_k$ samples. We average its error there over $K$ such sets.",
    )
    d.note("Hold-out draws each $T_k$ at random. K-fold splits the samples into $K$ parts, and tests each part once.")

    d.heading("Leaving out one sample")
    d.note("With $K = N$, each test set is one sample. The one fit $A w = b$ to all the samples gives all $N$ errors.")
    d.define(r"\hat t_n := \phi_n^T A^{-1} b", "For sample $n$, that fit predicts")
    leverage = d.define(
        r"h_n := \phi_n^T A^{-1} \phi_n",
        r"So $\hat t = H t$ with $H = \Phi A^{-1} \Phi^T$, whose diagonal entry $H_{nn}$ is",
    )
    miss = d.assume(r"e_n = t_n - \phi_n^T w_n", "The fit without sample $n$ misses it by", every=["n"])
    fit = d.assume(
        r"(A - \phi_n \phi_n^T) w_n = b - t_n \phi_n",
        "Its equation is $A w = b$ with term $n$ taken out of $A$ and of $b$.",
        every=["n"],
    )
    fit = fit.expand().separate("A").substitute(miss.backwards, reason=f"The error {miss} appears.")
    fit = fit.multiply(r"\phi_n^T A^{-1}").recognise(r"\hat t_n", "h_n")
    miss = miss.substitute(fit, reason=f"Put that into {miss}.")
    d.hold(r"\hat t_n", "h_n")
    miss = miss.solve("e_n")
    left_out = d.define(
        r"\mathrm{CV}_{\mathrm{LOO}} := \frac1N \sum_{n=1}^N e_n^2", f"With $K = N$, {score} is"
    ).substitute(miss)
    left_out = left_out.rewrite(
        r"\frac1N \sum_{n=1}^N \left(\frac{t_n - \hat t_n}{1 - h_n}\right)^2", "Write it as one square."
    )
    # The steps hold for any A and b, and are quicker to judge so. Only the reader and the functions need their values.
    d.given(r"A := \sum_{n=1}^N \phi_n \phi_n^T + \lambda I", r"b := \sum_{n=1}^N t_n \phi_n")

    d.result(score, label="Hold-out and K-fold")
    d.result(left_out, label="Leave-one-out from a single fit, where $h_n = H_{nn}$")
    data = {"Phi": r"\phi_n", "t": "t_n"}
    d.export("prediction_error", error, summary="The mean squared error of a fit.", arguments={**data, "w": "w"})
    d.export(
        "leverages", leverage,
        summary="How much each target weighs in its own fitted value.",
        arguments={"Phi": r"\phi_n", "lambda_": r"\lambda"}, axes="n",
    )  # fmt: skip
    d.export(
        "loo_residuals", miss,
        summary="By how much the fit without each sample misses it.",
        arguments={"t": "t_n", "fitted": r"\hat t_n", "leverages": "h_n"}, axes="n",
    )  # fmt: skip
