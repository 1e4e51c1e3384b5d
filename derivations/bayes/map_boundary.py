"""The boundary of the maximum a posteriori classifier between Gaussian classes."""

from __future__ import annotations

import pr_symbolic as pr

from .figures import three_boundaries


@pr.derivation(
    "map-boundary",
    title="The MAP boundary between Gaussian classes",
    chinese_title="高维高斯观测概率的MAP决策边界",
    number=(3, 3),
)
def map_boundary(d: pr.Derivation) -> None:
    d.note("The maximum a posteriori (MAP) classifier picks the class $C_k$ with the largest prior times likelihood.")
    d.given(
        r"k \in \{1, \dots, K\}", r"x, x_n, \mu_k \in \mathbb{R}^p", r"\Sigma, \Sigma_k \in \mathbb{R}^{p \times p}"
    )
    d.given(r"\Sigma \succ 0", r"\Sigma_k \succ 0, \forall k", r"P_k > 0, \forall k")
    score = d.define(
        r"g_k(x) := \ln\left(P_k \mathcal{N}(x \mid \mu_k, \Sigma_k)\right)",
        "The logarithm is increasing, so we may compare logarithms. They are the discriminant functions.",
    )
    score = score.write_densities().expand_logs()
    scores = d.define(r"s_{nk} := g_k(x_n)", "Each sample gets a score for each class,")
    best = d.define(r"c_n := \arg\max_{k=1}^K s_{nk}", "and goes to the class with the highest.")

    d.heading("The boundary between two classes")
    gap = d.start("g_1(x) - g_2(x)").substitute(score, reason=f"Class $C_1$ wins where this is positive. Use {score}.")
    gap = gap.remove_brackets(r"Remove the brackets. The terms in $\ln(2\pi)$ cancel.").combine_logs()
    boundary = d.assume("g_1(x) - g_2(x) = 0", "On the boundary it is zero.")
    quadric = boundary.substitute(gap).multiply("-2").separate("x")
    d.note("The boundary is a quadric, with $C_1$ where the left side is the smaller.")

    d.heading("A shared covariance")
    first = d.suppose(r"\Sigma_1 = \Sigma", r"Let the first class have the covariance $\Sigma$,")
    second = d.suppose(r"\Sigma_2 = \Sigma", "and the second too.")
    gap = gap.substitute(first, second, reason=f"Then the ratio of the determinants in {gap} is 1.").expand()
    gap = gap.collect("The terms that are quadratic in $x$ cancel.").factor_out("x")
    w = d.define("w", "So the boundary is a hyperplane, and its normal is", value=gap.quadratic("x").slope, source=gap)
    squares = d.start(r"w^T (\mu_1 + \mu_2)").unfold("w", reason="The terms in the means are a difference of squares.")
    gap = gap.substitute(squares.expand().backwards, reason=f"Put that into {gap}.").recognise("w")
    w_0 = d.define("w_0", "The terms without $x$ are the offset.", value=gap.quadratic("x").constant, source=gap)
    gap = gap.recognise("w_0", reason="Class $C_1$ is on the positive side,")
    plane = boundary.substitute(gap, reason=f"and the boundary {boundary} is")
    d.mistake(
        "The MAP boundary is often said to be the MICD boundary moved by a fixed distance. But the priors add a"
        " constant to a difference of squared Mahalanobis distances. Only with a shared covariance is that a parallel"
        " shift. Nor need the boundary curve in many dimensions: with a shared covariance it is flat in any."
    )
    d.figure(
        "Three boundaries between the same classes. MED sees only the means, MICD the covariances too, and MAP also"
        " the priors, here 0.35 and 0.65.",
        three_boundaries,
    )

    d.result(quadric, label="The boundary, with $C_1$ where the left side is the smaller")
    d.result(plane, w, w_0, label="With a shared covariance")
    classes = {"X": "x_n", "means": r"\mu_k", "covariances": r"\Sigma_k", "priors": "P_k"}
    pair = {"mu_1": r"\mu_1", "mu_2": r"\mu_2", "Sigma": r"\Sigma", "P_1": "P_1", "P_2": "P_2"}
    d.export("map_discriminant", scores, summary="The log of prior times likelihood.", arguments=classes, axes="nk")
    d.export("map_predict", best, summary="For each row of X, the most probable class.", arguments=classes, axes="n")
    d.export("map_hyperplane", w, w_0, summary="The boundary, positive on the first class's side.", arguments=pair)
