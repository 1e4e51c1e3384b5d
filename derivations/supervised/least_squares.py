"""The straight line that is nearest to the data."""

from __future__ import annotations

import pr_symbolic as pr

from .figures import fitted_line


@pr.derivation("least-squares", title="Least squares for a straight line", chinese_title="一元线性回归", number=(5, 2))
def least_squares(d: pr.Derivation) -> None:
    d.note("We fit the line $y = a x + b$ to $n$ points, by making the sum of the squared errors least.")
    d.given(r"\bar x := \frac1n \sum_{i=1}^n x_i", r"\bar y := \frac1n \sum_{i=1}^n y_i")
    loss = d.define(r"L(a, b) := \sum_{i=1}^n (y_i - a x_i - b)^2", "The loss adds up the squared errors.")

    d.heading("The intercept")
    b = d.stationary(loss, "b", "At the minimum the loss is flat in $b$.").split_sums()
    b = b.recognise(r"\bar x", r"\bar y", reason="A sum is $n$ times its mean.").solve("b")

    d.heading("The slope")
    a = d.stationary(loss, "a", "It is flat in $a$ as well.").split_sums()
    a = a.recognise(r"\bar x").substitute(b, reason=f"Put in the intercept from {b}.").solve("a")
    d.cite(
        "the first-order condition for a convex function",
        r"L(a, b) \le L(a', b')",
        "$L$ is a sum of squares of linear functions, so it is convex. Hence no line $y = a' x + b'$ does better.",
    )

    d.heading("The centred form")
    d.note("Far from the origin, the slope subtracts nearly equal numbers. Centring the data avoids that.")
    products = d.start(r"\sum_{i=1}^n (x_i - \bar x)(y_i - \bar y)").split_sums("Multiply out, and sum term by term.")
    products = products.recognise(r"\bar x", r"\bar y").collect()
    squares = d.start(r"\sum_{i=1}^n (x_i - \bar x)^2").expand("Do the same for the squares.").split_sums()
    squares = squares.recognise(r"\bar x").collect()
    centred = a.substitute(products.backwards, squares.backwards, reason=f"Put {products} and {squares} into {a}.")

    d.heading("The pull of an outlier")
    d.given(r"k \in \{1, \dots, n\}")
    pull = a.differentiate("y_k", f"In {a} only the numerator holds $y_k$, once in the sum and once in $\\bar y$.")
    pull = pull.factor("Use the common denominator.").substitute(squares.backwards)
    d.note("So a point tilts the line in proportion to its distance from the centre.")
    d.figure("The fitted line and its errors. One outlier far from the centre tilts it.", fitted_line)

    d.result(a, centred, label="The slope")
    d.result(b, label="The intercept")
    d.result(pull, label="The pull of one point")
    d.export("fit_line", centred, b, summary="The slope and the intercept of the least-squares line.")
