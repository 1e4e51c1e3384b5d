"""The nearest-neighbour classifier has a piecewise linear boundary."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation("nearest-neighbour", title="The nearest neighbour", chinese_title="最近邻原型", number=(2, 3))
def nearest_neighbour(d: pr.Derivation) -> None:
    from pr_symbolic.derive.rows import export_rows

    d.note("A mean stands badly for a class that is not round. Instead, we let every sample be a prototype.")
    d.given(r"y, x_n \in \mathbb{R}^p", r"n \in \{1, \dots, N\}", r"k \in \{1, \dots, K\}")
    d.define(r"d_k(y) := \min_{n \in C_k} \|y - x_n\|", "The distance to a class is that to its nearest sample.")
    d.mistake(
        "The rule is sometimes misprinted with the same class on both sides."
        r" It chooses $C_i$ if $d_i(y) \le d_j(y)$ for every other class $C_j$."
    )

    d.heading("The nearest sample")
    d.define(r"g_n(y) := x_n^T y - \frac12 x_n^T x_n", "Give each sample a score that is linear in $y$.")
    square = d.start(r"\|y - x_n\|^2").inner_products().expand().recognise("g_n(y)", reason="The score appears.")
    nearest = d.start(r"\arg\min_{n=1}^N \|y - x_n\|")
    squared = nearest.rewrite(r"\arg\min_{n=1}^N \|y - x_n\|^2", "Squaring keeps the order of distances.")
    nearest = squared.substitute(square).rewrite(
        r"\arg\max_{n=1}^N g_n(y)", "The term $y^T y$ is the same for all, and the minus sign turns the order round."
    )
    nearest = nearest.unfold("g_n(y)")

    d.heading("The boundary")
    tie = d.assume("g_n(y) = g_m(y)", "The decision can change only where two samples tie.", every=())
    tie = tie.unfold("g_n(y)").separate("y").factor_out("y", "Factor out $y$. This is a hyperplane.")
    d.note("So the boundary is piecewise linear. Each piece bisects two samples, as in [[med-boundary]].")

    d.result(nearest, label="The nearest sample has the highest linear score")
    d.result(tie, label="Each piece of the boundary lies in a hyperplane")
    export_rows(
        d, "nearest_sample", ("nearest", squared.right),
        summary="For each row of X, the position of the first sample that is nearest.",
        arguments={"X": "y", "samples": "x_n"},
    )  # fmt: skip
