"""Decoupling and whitening the features."""

from __future__ import annotations

import pr_symbolic as pr

from .figures import whitened_samples


@pr.derivation("whitening", title="Decoupling and whitening", chinese_title="特征解耦与白化", number=(2, 5))
def whitening(d: pr.Derivation) -> None:
    from pr_symbolic.derive.conventions import eigenvalues, eigenvectors
    from pr_symbolic.tree import build, substitute

    d.note("Correlated features on different scales mislead the Euclidean distance. A map $y = W x$ can cure both.")
    d.given(r"x, \mu \in \mathbb{R}^p", r"A, \Phi, \Lambda, \Sigma_x \in \mathbb{R}^{p \times p}")
    d.given(r"\Sigma_x \succ 0", r"x \sim (\mu, \Sigma_x)")
    spread = d.start(r"\operatorname{Cov}[A x]").write_covariances("First see what any map $A$ does to the covariance.")
    spread.linearity().moments().expand().collect("The terms in the mean cancel.")

    d.heading("Decoupling")
    spectral = "the spectral theorem"
    eigen = d.cite(
        spectral,
        r"\Sigma_x \Phi = \Phi \Lambda",
        r"As $\Sigma_x$ is symmetric, it has eigenvectors, the columns of $\Phi$, for a diagonal $\Lambda$.",
    )
    unit = d.cite(spectral, r"\Phi^T \Phi = I", "They can be chosen orthonormal.")
    turn = d.define(r"W_1 := \Phi^T", "Take them as the new axes.")
    decoupled = d.start(r"W_1 \Sigma_x W_1^T").unfold("W_1", reason="Then the covariance of $W_1 x$ is")
    decoupled = decoupled.substitute(eigen).substitute(unit, reason=f"By {unit}, no two features correlate.")
    unit = unit.follows(r"\Phi \Phi^T = I", f"In {unit}, a left inverse of a square matrix is a right inverse too.")
    length = d.start(r"\|W_1 x\|^2").inner_products().unfold("W_1").substitute(unit)
    length = length.follows(r"\|W_1 x\| = \|x\|", "Take roots. So decoupling alone changes no distance.")
    d.mistake(
        r"$W_1$ may reflect as well as rotate. And the eigenvectors are its rows, but are often put in as columns."
        r" Here they are $(2, 1)$ and $(-1, 2)$, over $\sqrt5$, for the eigenvalues 6 and 1.",
        r"\frac15 \begin{pmatrix} 2 & -1 \\ 1 & 2 \end{pmatrix} \begin{pmatrix} 5 & 2 \\ 2 & 2 \end{pmatrix}"
        r" \begin{pmatrix} 2 & 1 \\ -1 & 2 \end{pmatrix} = \begin{pmatrix} 6 & 0 \\ 0 & 1 \end{pmatrix}",
    )

    d.heading("Whitening")
    d.given(*d.cite(spectral, r"\Lambda \succ 0", r"As $\Sigma_x \succ 0$, its eigenvalues are positive.").premises)
    scale = d.define(r"W := \Lambda^{-1/2} W_1", "Divide each new feature by its standard deviation.")
    white = d.start(r"W \Sigma_x W^T").unfold("W", reason="Then the covariance of $W x$ is")
    white = white.substitute(decoupled, reason=f"By {decoupled}, every variance is 1.")
    scale = scale.unfold("W_1", reason="In all, the map is")
    d.figure("Decoupling turns the samples on to the axes, and whitening makes them round.", whitened_samples)

    d.result(turn, decoupled, length, label="Decoupling")
    d.result(scale, white, label="Whitening")
    covariance = d.symbol(r"\Sigma_x")
    eigenpairs = {
        d.symbol(r"\Phi"): eigenvectors(covariance),
        d.symbol(r"\Lambda"): build.call("diag", eigenvalues(covariance)),
    }
    for name, line, summary in (
        ("decoupling_matrix", turn, "The eigenvectors of a covariance as rows, with the largest variance first."),
        ("whitening_matrix", scale, "A matrix W that makes the covariance of W x the identity."),
    ):
        d.export(name, ("W", substitute(line.right, eigenpairs)), summary=summary, arguments={"Sigma": covariance})
