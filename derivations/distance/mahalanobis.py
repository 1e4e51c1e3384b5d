"""The Mahalanobis distance."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation("mahalanobis", title="The Mahalanobis distance", chinese_title="马氏距离", number=(2, 6))
def mahalanobis(d: pr.Derivation) -> None:
    from pr_symbolic.derive.rules.inverses import invert_products
    from pr_symbolic.tree import build

    d.note("The Mahalanobis distance is the Euclidean distance after the whitening of [[whitening]].")
    d.given(r"x_1, x_2 \in \mathbb{R}^p", r"W, A, \Sigma_x \in \mathbb{R}^{p \times p}", r"\Sigma_x \succ 0")
    d.given(r"W \text{ invertible}", r"A \text{ invertible}")
    white = d.assume(r"W \Sigma_x W^T = I", "Let $W$ be any whitening.")
    gram = white.multiply("W^{-1}").multiply("(W^T)^{-1}", side="right").both_sides(build.inverse, "Invert both sides.")
    gram = gram.equation.apply(invert_products, "The inverse of a product reverses its order.").backwards
    square = d.start(r"\|W x_1 - W x_2\|^2").factor("Now measure between two whitened samples.", on="W x_1 - W x_2")
    square = square.inner_products().substitute(gram)
    distance = d.define("d_M", "The distance is the root.", value=build.sqrt(square.right))
    d.mistake(
        "The square is often called the Mahalanobis distance. It picks the same class, but it is not the distance.",
        r"d_M = (x_1 - x_2)^T \Sigma_x^{-1} (x_1 - x_2)",
    )

    d.heading("A change of features")
    d.note(r"An invertible $A$ takes each sample to $A x$, and the covariance to $A \Sigma_x A^T$.")
    moved = d.start(r"(A x_1 - A x_2)^T (A \Sigma_x A^T)^{-1} (A x_1 - A x_2)")
    moved = moved.factor("In the new features, the squared distance is", on="A x_1 - A x_2")
    moved = moved.apply(invert_products, "Invert the product in reverse order. Each $A$ meets its inverse.")
    moved = moved.rewrite("d_M^2", "So the units and the axes of the features do not matter.")

    d.result(gram, square, distance, label="For any whitening $W$")
    d.result(moved, label="A linear change of features leaves the distance unchanged")
    pair = {"x_1": "x_1", "x_2": "x_2", "Sigma": r"\Sigma_x"}
    d.export("mahalanobis", distance, summary="The distance, for a covariance (not its inverse).", arguments=pair)
    d.export("mahalanobis_squared", square, summary="The square of the Mahalanobis distance.", arguments=pair)
