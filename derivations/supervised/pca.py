"""Principal component analysis."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation("pca", title="Principal component analysis", chinese_title="主成分分析", number=(5, 8))
def pca(d: pr.Derivation) -> None:
    from pr_symbolic.derive.conventions import eigenvectors, leading_columns

    d.note("We seek the directions along which the samples vary most. Projecting onto them loses the least.")
    d.given(
        r"x_i, w \in \mathbb{R}^D",
        r"\bar x := \frac1n \sum_{i=1}^n x_i",
        r"z_i := x_i - \bar x",
        r"\Sigma := \frac1n \sum_{i=1}^n z_i z_i^T",
    )
    d.hold("z_i")

    d.heading("The first component")
    unit = d.assume("w^T w = 1", "Take a direction of unit length.")
    variance = d.define(r"V := \frac1n \sum_{i=1}^n (w^T z_i)^2", "This is the variance of the projections onto it.")
    variance = variance.rewrite(r"\frac1n \sum_{i=1}^n w^T z_i z_i^T w", "The number $w^T z_i$ equals $z_i^T w$.")
    variance = variance.rewrite(r"w^T \Sigma w", "Take $w$ out of the sum on both sides.")
    lagrangian = d.define(r"L(w, \lambda) := w^T \Sigma w - \lambda (w^T w - 1)", f"We maximise it subject to {unit}.")
    eigen = d.stationary(lagrangian, "w", "At the maximum it is zero.").separate(r"\Sigma", "So $w$ is an eigenvector.")
    variance = variance.substitute(eigen).substitute(
        unit, reason="The variance is the eigenvalue, so take the largest."
    )

    d.heading("The error of keeping $r$ components")
    d.note(r"Let the eigenvalues be $\lambda_1 \ge \dots \ge \lambda_D$, and the $r$ directions the columns of $W$.")
    d.given(r"W \in \mathbb{R}^{D \times r}", r"r \le D")
    basis = d.assume("W^T W = I", "The directions are orthonormal.")
    whole = d.cite(
        "the spectral theorem",
        r"\operatorname{tr}(\Sigma) = \sum_{j=1}^D \lambda_j",
        r"As $\Sigma$ is symmetric, the total variance is the sum of its eigenvalues.",
    )
    kept = d.cite(
        "Ky Fan's maximum principle",
        r"\operatorname{tr}(W^T \Sigma W) = \sum_{j=1}^r \lambda_j",
        f"Under {basis}, the first $r$ eigenvectors keep the most variance. Take them.",
    )
    error = d.define(
        r"\varepsilon := \frac1n \sum_{i=1}^n \|z_i - W W^T z_i\|^2",
        "Projecting $z_i$ gives $W W^T z_i$, with the mean squared error",
    )
    lost = error.inner_products().expand().substitute(basis).collect()
    lost = lost.rewrite(
        r"\operatorname{tr}(\Sigma) - \operatorname{tr}(W^T \Sigma W)",
        r"Write each $u^T u$ as $\operatorname{tr}(u u^T)$, and take the mean inside the trace.",
    )
    lost = lost.substitute(whole, kept).rewrite(r"\sum_{j=r+1}^D \lambda_j", "Only the discarded eigenvalues are left.")

    d.result(eigen, variance, label="A principal component, and the variance along it")
    d.result(lost, label="The mean squared error of keeping the first $r$")
    components = leading_columns(eigenvectors(d.read(r"\Sigma")), d.read("r"))
    d.export(
        "pca_projection",
        ("W", components),
        summary="The first r principal components, as columns. (X - X.mean(0)) @ W projects onto them.",
        arguments={"X": "x_i", "r": "r"},
    )
    d.export(
        "reconstruction_error",
        error,
        summary="The mean squared distance of the centred rows from their projections onto the columns of W.",
        arguments={"X": "x_i", "W": "W"},
    )
