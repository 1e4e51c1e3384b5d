"""The boundary of the minimum Euclidean distance classifier."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation(
    "med-boundary", title="The boundary of the MED classifier", chinese_title="MED分类器的决策边界", number=(2, 4)
)
def med_boundary(d: pr.Derivation) -> None:
    d.note("The minimum Euclidean distance (MED) classifier gives each sample to the class whose mean is nearest.")
    d.given(r"x, x_n, \mu_k \in \mathbb{R}^p")
    nearest = d.define(
        r"c_n := \arg\min_{k=1}^K \|x_n - \mu_k\|^2", "Squaring keeps the order of distances, so the class of $x_n$ is"
    )

    d.heading("Two classes")
    gap = d.define(
        r"g(x) := \|x - \mu_1\|^2 - \|x - \mu_2\|^2", "Class $C_1$ wins where this difference is negative."
    ).inner_products()
    gap = gap.expand().collect("The terms in $x^T x$ cancel, so $g$ is linear in $x$.").factor_out("x")
    squares = d.start(r"(\mu_2 - \mu_1)^T (\mu_1 + \mu_2)").expand("The other two terms are a difference of squares.")
    gap = gap.substitute(squares.backwards, reason=f"Put that into {gap}.").factor_out(r"2 (\mu_2 - \mu_1)^T")
    boundary = d.assume("g(x) = 0", "On the boundary the two distances are equal.").substitute(gap).divide()
    d.note(
        r"This hyperplane is perpendicular to $\mu_2 - \mu_1$ and passes through the midpoint of the means:"
        " it is their perpendicular bisector, with $C_1$ on the negative side."
    )

    d.heading("As a linear discriminant")
    score = d.start(r"-\frac12 g(x)").substitute(gap, reason="Change the sign, so that $C_1$ is on the positive side.")
    score = score.absorb_signs()
    w = d.define("w", "This is $w^T x + w_0$, where $w$ is the coefficient of $x$", value=score.quadratic("x").slope)
    w_0 = d.define("w_0", "and $w_0$ is the rest.", value=score.quadratic("x").constant).recognise("w")
    d.mistake(
        "The square is often called the Euclidean distance. It picks the same class, but it is not the distance.",
        r"\|x - \mu_1\| = (x - \mu_1)^T (x - \mu_1)",
    )

    d.result(gap, boundary, label="The boundary is the perpendicular bisector")
    d.result(w, w_0, label="As $w^T x + w_0 = 0$, positive on the side of $C_1$")
    d.export(
        "med_hyperplane", w, w_0,
        summary="The perpendicular bisector of two means, positive on the side of the first.",
        arguments={"mu_1": r"\mu_1", "mu_2": r"\mu_2"},
    )  # fmt: skip
    d.export(
        "med_predict", nearest,
        summary="For each row of X, the class whose mean is nearest.",
        arguments={"X": "x_n", "means": r"\mu_k"}, axes=["n"],
    )  # fmt: skip
