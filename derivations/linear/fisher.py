"""Fisher's linear discriminant."""

from __future__ import annotations

import pr_symbolic as pr
from pr_symbolic.tree import Relation

from .figures import fisher_projection


@pr.derivation("fisher", title="Fisher's linear discriminant", chinese_title="Fisher线性判据", number=(4, 4))
def fisher(d: pr.Derivation) -> None:
    d.note(
        "We seek the direction $w$ along which two classes lie furthest apart, compared with their spread."
        " The scatter $S_b$ between the classes measures the distance, and the scatter $S_w$ within them the spread."
    )
    d.given(
        r"x, x_n, w \in \mathbb{R}^p",
        r"\mu := \frac1N \sum_{n=1}^N x_n",
        r"N_k := \sum_{n \in C_k} 1",
        r"\mu_k := \frac{1}{N_k} \sum_{n \in C_k} x_n",
        r"S_w := \sum_{k=1}^2 \sum_{n \in C_k} (x_n - \mu_k)(x_n - \mu_k)^T",
        r"S_b := (\mu_1 - \mu_2)(\mu_1 - \mu_2)^T",
    )
    definite = d.suppose(r"S_w \succ 0", "We need samples that spread in every direction.")
    d.given(*definite.premises)
    d.hold("S_w", "N_k", r"\mu_k", r"\mu")
    ratio = d.define(r"J(w) := \frac{w^T S_b w}{w^T S_w w}", "We maximise the ratio of the scatters along $w$.")

    d.heading("The eigenproblem")
    lagrangian = d.define(
        r"L(w, \lambda) := w^T S_b w - \lambda (w^T S_w w - 1)",
        "The length of $w$ cancels in $J$, so we may fix $w^T S_w w = 1$ and maximise the numerator. The Lagrangian is",
    )
    eigen = d.stationary(lagrangian, "w", "At the maximum it is zero.").separate("S_b", "This is an eigenproblem.")
    value = eigen.multiply("w^T")
    ratio.substitute(value, reason="So the eigenvalue is the criterion itself.")

    d.heading("The direction")
    nonzero = d.suppose(r"\lambda \ne 0", "An eigenvalue of zero is the minimum of $J$, so take another.")
    direction = eigen.backwards.unfold("S_b", reason=f"In {eigen}, $S_b w$ is a multiple of $\\mu_1 - \\mu_2$.")
    direction = direction.multiply("S_w^{-1}").divide(r"\lambda", using=[definite, nonzero]).up_to_scale()
    best = d.define("w^*", "Choose the scale that is simplest.", value=direction.right)
    peak = d.start("J(w^*)").unfold("J").unfold("w^*", reason="Put in $w^*$, and cancel $S_w$ against its inverse.")
    peak = peak.unfold("S_b", reason="The numerator is the square of the denominator.")
    d.cite(
        "the Cauchy–Schwarz inequality",
        r"((\mu_1 - \mu_2)^T w)^2 \le (w^T S_w w) (\mu_1 - \mu_2)^T S_w^{-1} (\mu_1 - \mu_2)",
        r"As $S_w \succ 0$, we can bound the inner product of $S_w^{1/2} w$ and $S_w^{-1/2} (\mu_1 - \mu_2)$.",
    ).follows(
        Relation("<=", ratio.left, peak.right), f"Divide by $w^T S_w w$. So {peak} is the maximum.", using=[definite]
    )

    d.heading("The discriminant")
    offset = d.define(
        r"w_0 := -{w^*}^T \mu", "The criterion leaves the threshold open. One choice is the overall mean."
    )
    score = d.define(r"f(x) := {w^*}^T x + w_0", "Class $C_1$ wins where this is positive.").unfold("w_0")
    score = score.factor_out("{w^*}^T").unfold("w^*")
    d.mistake(
        "This threshold is often taken for part of Fisher's optimum, but $J$ does not contain it."
        " It moves towards the larger class, the opposite way to the MAP threshold."
    )
    d.mistake(
        r"Some notes add the class covariances to get $S_w$. If $N_1 \ne N_2$, that can give another direction."
        r" Others use $\mu_2 - \mu_1$, which makes $C_2$ the positive class."
    )
    d.figure(
        "Projected onto the line between the means, the classes overlap. Fisher's direction parts them.",
        fisher_projection,
    )

    d.result(eigen, direction, label="Fisher's direction")
    d.result(peak, label="The largest value of the criterion")
    d.result(score, label="The discriminant, with its threshold at the overall mean")
    data, within, between = {"X": "x_n", "labels": "C_k"}, d.definition("S_w"), d.definition("S_b")
    d.export("scatter_matrices", within, between, summary="The scatter within and between two classes.", arguments=data)
    d.export("fisher_direction", best, summary="Fisher's direction, pointing towards class 0.", arguments=data)
    d.export("fisher_discriminant", best, offset, summary="Fisher's w and w_0, positive for class 0.", arguments=data)
