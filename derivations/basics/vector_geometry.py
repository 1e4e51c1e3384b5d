"""The dot product, the projection of one vector on another, and what is left over."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation(
    "vector-geometry", title="Dot product, projection and residual", chinese_title="点积、投影与残差向量", number=(1, 1)
)
def vector_geometry(d: pr.Derivation) -> None:
    d.note(r"A sample is a vector $x$, of length $\|x\| = \sqrt{x^T x}$. We split it into parts along and across $y$.")
    d.given(r"x, y, x_0 \in \mathbb{R}^p", r"y \ne 0")
    angle = d.assume(r"x^T y = \|x\| \|y\| \cos\theta", r"The dot product defines the angle $\theta$ between them.")
    cosine = angle.backwards.divide(r"\|x\| \|y\|", "So the cosine compares directions, and ignores lengths.")

    d.heading("The projection")
    reach = angle.backwards.divide(r"\|y\|", f"By {angle}, the signed length of $x$ along $y$ is")
    shadow = d.assume(
        r"x_0 = \|x\| \cos\theta \frac{y}{\|y\|}", "The projection goes that far along the unit vector of $y$."
    )
    shadow = shadow.substitute(reach, on="right").inner_products()

    d.heading("The residual")
    rest = d.define("r_x := x - x_0", "The residual is what the projection leaves.").substitute(shadow)
    across = d.start("y^T r_x").substitute(rest, reason="Take its dot product with $y$.")
    across = across.expand().collect("So the residual is at right angles to $y$.")
    length = d.start(r"\|r_x\|^2").inner_products("Now find its length.").substitute(rest)
    length = length.expand("Multiply out. The last term cancels half of the cross term, leaving Pythagoras' theorem.")
    d.mistake(
        "The projection $x_0$ is often confused with its length, which has lost the sign.",
        r"x^T y = \|x_0\| \|y\|", using=[shadow],
    )  # fmt: skip
    d.mistake(
        "The dot product is linear in each vector alone, but is often called linear in the pair.",
        "(2 x)^T (2 y) = 2 x^T y",
    )

    d.result(cosine, label="The angle")
    d.result(shadow, label="The projection")
    d.result(across, length, label="The residual")
    pair = {"x": "x", "y": "y"}
    d.export("cosine", cosine, summary="The cosine of the angle between two vectors.", arguments=pair)
    d.export("project", shadow, summary="The projection of x on the line through y.", arguments=pair)
    d.export("residual", rest, summary="The part of x at right angles to y.", arguments=pair)
