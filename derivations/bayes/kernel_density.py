"""The kernel density estimate."""

from __future__ import annotations

import pr_symbolic as pr

from .figures import density_estimates


@pr.derivation("kernel-density", title="Kernel density estimation", chinese_title="核密度估计", number=(3, 16))
def kernel_density(d: pr.Derivation) -> None:
    from pr_symbolic.derive.rows import export_rows

    d.note(
        "Put a window of width $h$ around $x$. A kernel $K$, which is never negative, says how much a sample counts."
    )
    d.given(r"x, x_n, u \in \mathbb{R}^p", "h > 0", r"K: \mathbb{R}^p \to \mathbb{R}")
    d.define(r"k := \sum_{n=1}^N K\left(\frac{x - x_n}{h}\right)", "The weighted count of the samples in the window is")
    d.define("V := h^p", "and its volume is")
    estimate = d.define(r"\hat p := \frac{k}{N V}", "Use the estimate of [[density-basics]].")
    estimate = estimate.rewrite(r"\frac{1}{N h^p} \sum_{n=1}^N K\left(\frac{x - x_n}{h}\right)", "Put in $k$ and $V$.")

    d.heading("It is a density")
    unit = d.suppose(r"\int_{\mathbb{R}^p} K(u) \, du = 1", "The kernel has integral 1.")
    bump = d.cite(
        "change of variables",
        r"\int_{\mathbb{R}^p} K\left(\frac{x - x_n}{h}\right) dx = h^p \int_{\mathbb{R}^p} K(u) \, du",
        "The map $x = x_n + h u$ is invertible, and its Jacobian determinant is $h^p$.",
        every="n",
    )
    mass = d.cite(
        "linearity of the integral",
        r"\int_{\mathbb{R}^p} \hat p \, dx"
        r" = \frac{1}{N h^p} \sum_{n=1}^N \int_{\mathbb{R}^p} K\left(\frac{x - x_n}{h}\right) dx",
        f"The sum in {estimate} is finite, so integrate it term by term.",
    )
    mass = mass.substitute(bump, on="right").substitute(unit, on="right")
    mass = mass.split_sums("There are $N$ equal terms.", on="right")

    d.heading("The Gaussian kernel")
    d.define(r"G(u) := (2 \pi)^{-p/2} \exp\left(-\frac12 u^T u\right)", "The usual kernel is the standard Gaussian.")
    smooth = d.define(
        r"\hat p_G := \frac{1}{N h^p} \sum_{n=1}^N G\left(\frac{x - x_n}{h}\right)", "With it, the estimate is smooth."
    )
    d.figure("Three estimates from the same 200 samples. The dashed curve is the true density.", density_estimates)

    d.result(estimate, label=r"The estimate of $p(x)$")
    d.result(mass, label="It is a density")
    data = {"X": "x", "samples": "x_n", "h": "h"}
    export_rows(d, "kernel_density", smooth, summary="The Gaussian-kernel density at each row of X.", arguments=data)
