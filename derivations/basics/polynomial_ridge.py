"""Fitting a polynomial, with a penalty on its coefficients."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation(
    "polynomial-ridge", title="Polynomial fitting with a penalty", chinese_title="多项式拟合与正则化", number=(1, 2)
)
def polynomial_ridge(d: pr.Derivation) -> None:
    d.note(r"We fit the polynomial $y(x, w) = \sum_{m=0}^M w_m x^m$ to $N$ points $(x_n, t_n)$.")
    d.given(r"\Phi \in \mathbb{R}^{N \times (M + 1)}", r"t \in \mathbb{R}^N", r"w, v \in \mathbb{R}^{M + 1}")
    d.given(r"M \in \mathbb{N}_0", r"\lambda \ge 0", r"n \in \{1, \dots, N\}", r"j \in \{1, \dots, M + 1\}")
    design = d.assume(
        r"\Phi_{nj} = x_n^{j - 1}",
        r"Row $n$ of the design matrix holds $1, x_n, \dots, x_n^M$, so $y(x_n, w)$ is entry $n$ of $\Phi w$.",
    )
    loss = d.define(
        r"\tilde E(w) := \frac12 \sum_{n=1}^N ((\Phi w)_n - t_n)^2 + \frac{\lambda}{2} \|w\|^2",
        "To the squared error we add a penalty. It keeps the coefficients small, which guards against overfitting.",
    ).rewrite(r"\frac12 \|\Phi w - t\|^2 + \frac{\lambda}{2} \|w\|^2", "A sum of squares is a squared length.")
    flat = d.stationary(loss, "w", "At the minimum the gradient is zero.")
    w = flat.solve("w")

    d.heading("It is the minimum")
    rise = d.start(r"\tilde E(w + v) - \tilde E(w)").rewrite(
        r"v^T (\Phi^T (\Phi w - t) + \lambda w) + \frac12 \|\Phi v\|^2 + \frac{\lambda}{2} \|v\|^2",
        "Take any step $v$ away from $w$. Expand the squares, and group the terms by their degree in $v$.",
    )
    rise.substitute(flat, reason=f"By {flat} the first term is zero, and the others are never negative.")
    d.note(r"So every step raises the error, if $\lambda > 0$ or if $\Phi$ has full column rank.")
    d.mistake(
        "The sum is often started at $m = 1$, which loses the constant term.",
        r"a_0 + a_1 x + a_2 x^2 = \sum_{m=1}^2 a_m x^m",
    )
    d.mistake(r"The penalty is often written with $x$ for $w$. That one is a constant, and changes nothing.")
    d.mistake(
        r"The hyperparameters are $M$ and $\lambda$. The number $N$ of samples belongs to the data, and is not the"
        r" number $M + 1$ of parameters. If the two are equal, an exact fit still needs a $\Phi$ of full rank; and"
        " data that lies on a polynomial of degree $M$ has an exact fit however large $N$ is."
    )

    d.result(w, label=r"The minimum, which is unique if $\lambda > 0$ or $\Phi$ has full column rank")
    d.export(
        "polynomial_design", ("Phi", design.right),
        summary="The powers 0 to M of each x, as a row.", arguments={"x": "x_n", "M": "M"}, axes="nj",
    )  # fmt: skip
    d.export(
        "ridge_fit", w,
        summary="The coefficients with the least penalised error.",
        arguments={"Phi": r"\Phi", "t": "t", "lambda_": r"\lambda"},
    )  # fmt: skip
