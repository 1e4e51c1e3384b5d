"""The boundary of the minimum intra-class distance classifier."""

from __future__ import annotations

import pr_symbolic as pr
from pr_symbolic.tree import ZERO, Relation


@pr.derivation(
    "micd-boundary", title="The boundary of the MICD classifier", chinese_title="MICD分类器的决策边界", number=(2, 7)
)
def micd_boundary(d: pr.Derivation) -> None:
    d.note("The minimum intra-class distance (MICD) classifier uses the distance of [[mahalanobis]] to each mean.")
    d.given(r"k \in \{1, \dots, K\}", r"x, x_n, \mu_k \in \mathbb{R}^p", r"\Sigma_k \in \mathbb{R}^{p \times p}")
    d.given(r"\Sigma_k \succ 0, \forall k")
    nearest = d.define(r"y_n := \arg\min_{k=1}^K (x_n - \mu_k)^T \Sigma_k^{-1} (x_n - \mu_k)", "The class of $x_n$ is")
    gap = d.define(
        r"g(x) := (x - \mu_1)^T \Sigma_1^{-1} (x - \mu_1) - (x - \mu_2)^T \Sigma_2^{-1} (x - \mu_2)",
        "Of two classes, $C_1$ wins where this is negative. The boundary is $g(x) = 0$.",
    )
    quadric = gap.expand().collect_powers("x", "Collect the powers of $x$. The boundary is a quadric.")
    d.mistake(
        r"The quadric is often called a paraboloid or a hyperboloid. But it is an ellipsoid if the eigenvalues of"
        r" $\Sigma_1^{-1} - \Sigma_2^{-1}$ have one sign, and hyperbolic if they have both."
        " A paraboloid needs a zero eigenvalue."
    )

    d.heading("A shared covariance")
    d.given(r"\Sigma \in \mathbb{R}^{p \times p}", r"\Sigma \succ 0")
    first = d.suppose(r"\Sigma_1 = \Sigma", r"Let the first class have the covariance $\Sigma$,")
    second = d.suppose(r"\Sigma_2 = \Sigma", "and the second too.")
    squares = d.start(r"(\mu_2 - \mu_1)^T \Sigma^{-1} (\mu_1 + \mu_2)").expand("We need a difference of squares.")
    plane = quadric.substitute(first, second, reason=f"Put {first} and {second} into {quadric}.")
    plane = plane.collect("The quadratic term cancels.").factor(on=r"\Sigma^{-1} \mu_2 - \Sigma^{-1} \mu_1")
    plane = plane.substitute(squares.backwards).factor_out(r"2 (\mu_2 - \mu_1)^T \Sigma^{-1}")
    boundary = d.assume("g(x) = 0", "On the boundary the two distances are equal.")
    plane = boundary.substitute(plane).divide(reason="So it is a hyperplane through the midpoint of the means.")

    d.heading("Proportional covariances")
    d.given("c_1, c_2 > 0")
    first = d.suppose(r"\Sigma_1 = c_1 \Sigma", "Now let the covariances have one shape,")
    second = d.suppose(r"\Sigma_2 = c_2 \Sigma", "and differ only in size.")
    scaled = d.define(
        r"h(x) := c_2 (x - \mu_1)^T \Sigma^{-1} (x - \mu_1) - c_1 (x - \mu_2)^T \Sigma^{-1} (x - \mu_2)",
        r"The inverse of $c_k \Sigma$ is $\Sigma^{-1} / c_k$. To clear those fractions, define",
    )
    alike = d.deduce("h(x) = c_1 c_2 g(x)", "It has the same sign as $g$.", using=[first, second])
    flat = d.assume(Relation("=", scaled.differentiate("x").right, ZERO), "At the centre of the quadric this is zero.")
    centre = flat.multiply(r"\frac12 \Sigma").solve("x")
    centre = d.define("m", "Call that point $m$.", source=centre)
    near = d.start(r"m - \mu_1").rewrite(r"\frac{c_1}{c_2 - c_1} (\mu_1 - \mu_2)", "Its offset from the first mean is")
    far = d.start(r"m - \mu_2").rewrite(r"\frac{c_2}{c_2 - c_1} (\mu_1 - \mu_2)", "and that from the second is")
    depth = d.start("h(m)").unfold("h").substitute(near, far).factor()
    depth = depth.rewrite(
        r"-\frac{c_1 c_2}{c_2 - c_1} (\mu_1 - \mu_2)^T \Sigma^{-1} (\mu_1 - \mu_2)", "Cancel $c_2 - c_1$."
    )
    ball = boundary.follows(
        r"(c_2 - c_1) (x - m)^T \Sigma^{-1} (x - m) = -h(m)",
        "About its centre, $h$ is its quadratic term plus $h(m)$. So the boundary is", using=[alike],
    ).substitute(depth).divide("c_2 - c_1")  # fmt: skip
    d.mistake(
        r"This is an ellipsoid, and a sphere if $\Sigma = I$. But two cases are often forgotten:"
        r" the boundary is a hyperplane if $c_1 = c_2$, and a single point if $\mu_1 = \mu_2$."
    )

    d.heading("Equal means")
    shared = d.suppose(r"\mu_2 = \mu_1", "Suppose that the means are equal as well.")
    nested = alike.backwards.substitute(scaled, reason=f"Start from {alike}.", on="right").substitute(shared).factor()
    d.note("The quadratic form is zero only at the mean, so the class with the larger $c_k$ wins everywhere else.")

    d.result(quadric, label="The boundary is the quadric $g(x) = 0$, with $C_1$ on the negative side")
    d.result(plane, label="A shared covariance gives a hyperplane")
    d.result(ball, centre, label="Proportional covariances give an ellipsoid")
    d.result(nested, label="With equal means, the wider class wins")
    form, means = quadric.quadratic("x"), {"mu_1": r"\mu_1", "mu_2": r"\mu_2"}
    d.export(
        "micd_quadric", ("A", form.curvature), ("b", form.slope), ("c", form.constant),
        summary="The boundary x @ A @ x + b @ x + c = 0, negative on the first class's side.",
        arguments={**means, "Sigma_1": r"\Sigma_1", "Sigma_2": r"\Sigma_2"},
    )  # fmt: skip
    d.export(
        "micd_ellipsoid", centre, ("r", ball.right),
        summary="The centre and the squared Mahalanobis radius of the boundary, for covariances c_k Sigma.",
        arguments={**means, "Sigma": r"\Sigma", "c_1": "c_1", "c_2": "c_2"},
    )  # fmt: skip
    d.export(
        "micd_predict", nearest,
        summary="For each row of X, the class at the least Mahalanobis distance.",
        arguments={"X": "x_n", "means": r"\mu_k", "covariances": r"\Sigma_k"}, axes="n",
    )  # fmt: skip
