"""The histogram as an estimate of a density."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation("histogram-density", title="The histogram", chinese_title="直方图估计", number=(3, 15))
def histogram_density(d: pr.Derivation) -> None:
    from pr_symbolic.derive.rules.integrals import integrate

    d.note("Cut the line into $M$ bins of width $h$, starting at $a$. Bin $b_m$ holds $k_m$ of the $N$ samples.")
    d.given(r"m \in \{1, \dots, M\}", r"N \in \mathbb{N}", "h > 0", r"k_m \ge 0, \forall m")
    height = d.define(
        r"\hat p_m := \frac{k_m}{N h}", "For $x$ in $b_m$, use the estimate of [[density-basics]] with $V = h$."
    )
    counts = d.assume(r"\sum_{m=1}^M k_m = N", "Each sample is in exactly one bin.")
    mass = d.define(
        r"A := \sum_{m=1}^M \int_{a + (m - 1) h}^{a + m h} \hat p_m \, dx",
        r"The estimate is zero outside the bins, so $\int \hat p(x) \, dx$ is the sum of their areas.",
    )
    mass = mass.apply(integrate, "It is constant in each bin.").unfold().split_sums().substitute(counts)
    d.mistake(
        "The count $k_m$ is often replaced by the frequency $k_m / N$. That divides by $N$ twice, and loses area.",
        r"\sum_{m=1}^M \frac{k_m / N}{N h} h = 1",
        using=[counts],
    )
    d.note("In $p$ dimensions a bin is a cube, and $h^p$ takes the place of $h$.")

    d.result(height, label=r"The estimate $\hat p(x)$ for $x$ in $b_m$")
    d.result(mass, label=r"Its integral $\int \hat p(x) \, dx$")
    bins = {"counts": "k_m", "N": "N", "h": "h"}
    d.export("bin_heights", height, summary="The density in each bin of width h.", arguments=bins, axes="m")
