"""Least squares with several features: the normal equations, and their centred form."""

from __future__ import annotations

import pr_symbolic as pr
from pr_symbolic.tree import ZERO, Relation


@pr.derivation(
    "least-squares-multiple", title="Least squares with several features", chinese_title="多元线性回归", number=(5, 3)
)
def least_squares_multiple(d: pr.Derivation) -> None:
    d.note(
        "Each of the $m$ samples is a column of $X$: a 1, and then its $D$ features. So $X$ has $p = D + 1$ rows,"
        " the first entry of $a$ is the intercept, and the predictions are $X^T a$."
    )
    d.given(r"X \in \mathbb{R}^{p \times m}", r"y \in \mathbb{R}^m", r"a, v \in \mathbb{R}^p")
    loss = d.define(r"J(a) := \frac1m \|y - X^T a\|^2", "The loss is the mean squared error.")

    d.heading("The normal equations")
    gradient = loss.differentiate("a")
    flat = d.assume(Relation("=", gradient.right, ZERO), "At the minimum the gradient is zero.")
    normal = flat.multiply(r"-\frac{m}{2}").expand().separate("a", "These are the normal equations.")
    a = normal.solve("a", "For $X$ of full row rank, there is one solution.")
    moved = d.start("J(a + v)").rewrite(
        r"J(a) + \frac2m v^T (X X^T a - X y) + \frac1m \|X^T v\|^2", "To see that this is a minimum, take any step $v$."
    )
    moved.substitute(normal).collect("The middle term is zero, so no step can lower the loss.")
    d.given(r"A \in \mathbb{R}^{m \times p}")
    by_rows = gradient.substitute(d.assume("X = A^T", "Programs keep one sample in each row, of a matrix $A$."))
    d.mistake(
        "Dropping the factor $1/m$ leaves the solution alone, but makes each gradient step $m$ times too long.",
        r"\nabla_a J = -2 X (y - X^T a)",
    )
    d.mistake("The row of ones is easily left out of $X$. The same formula then fits a model with no intercept.")

    d.heading("The centred form")
    d.note(r"Let $x_i$ be the features of a sample, and split $a$ into the intercept $a_0$ and the coefficients $w$.")
    d.given(r"w, x_i \in \mathbb{R}^D", r"a_0, y_i \in \mathbb{R}")
    d.given(r"\bar x := \frac1m \sum_{i=1}^m x_i", r"\bar y := \frac1m \sum_{i=1}^m y_i")
    d.given(r"u_i := x_i - \bar x", r"t_i := y_i - \bar y")
    total = d.define(r"L(w, a_0) := \sum_{i=1}^m (y_i - w^T x_i - a_0)^2", "This is $m$ times the loss.")
    intercept = d.stationary(total, "a_0", "It is flat in the intercept.").split_sums()
    intercept = intercept.recognise(r"\bar x", r"\bar y", reason="A sum is $m$ times its mean.").solve("a_0")
    rest = total.substitute(intercept).rewrite(r"\sum_{i=1}^m (t_i - w^T u_i)^2", "Only the centred data are left.")
    d.hold("u_i", "t_i")
    w = d.stationary(d.start(rest.right), "w", "This must be flat in $w$.").solve("w")
    w = w.unfold("u_i", "t_i", reason="Unlike $X X^T$, these sums stay accurate far from the origin.")

    d.result(gradient, normal, label="The gradient and the normal equations")
    d.result(a, label="Their solution")
    d.result(intercept, w, label="The same solution, from centred data")
    d.export(
        "least_squares_gradient",
        ("gradient", by_rows.right),
        summary="The gradient of the mean squared error. For an intercept, give X a column of ones.",
        arguments={"X": "A", "y": "y", "a": "a"},
    )
    samples = {"X": "x_i", "y": "y_i"}
    d.export("least_squares_fit", w, intercept, summary="The coefficients and the intercept.", arguments=samples)
