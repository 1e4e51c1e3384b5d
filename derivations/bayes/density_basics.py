"""Estimating a density by counting the samples in a small region."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation(
    "density-basics", title="Estimating a density by counting", chinese_title="概率密度估计基本理论", number=(3, 13)
)
def density_basics(d: pr.Derivation) -> None:
    d.note(
        "A sample falls in a region $R$ with probability $P$, the integral of the density over $R$."
        " Let $b_n$ be 1 if sample $n$ does, and 0 if not. The $N$ samples are independent."
    )
    d.given(r"0 \le P \le 1", r"b_n \sim \operatorname{Bernoulli}(P)", "V > 0")
    d.define(r"k := \sum_{n=1}^N b_n", r"The count is binomial: $p(k) = \binom{N}{k} P^k (1 - P)^{N - k}$.")
    mean = d.start("E[k]").unfold("k", reason="First find its mean.").linearity().moments("Each $b_n$ has mean $P$.")
    mean = mean.split_sums("Count the terms.")
    square = (
        d.start("E[k^2]").unfold("k", reason="For its variance we need its mean square.").multiply_sums().linearity()
    )
    square = square.moments(
        r"By independence the variance $P (1 - P)$ appears only where $n = m$, or $\delta_{nm} = 1$."
    )
    square = square.split_sums("Of the $N^2$ pairs, $N$ have $n = m$.")
    spread = d.start(r"\operatorname{Var}[k]").write_covariances("Write the variance in moments.")
    spread = spread.substitute(square, mean).collect()
    share = d.start(r"\operatorname{Var}\left[\frac{k}{N}\right]")
    share = share.rewrite(r"\frac{\operatorname{Var}[k]}{N^2}", "Scaling by $1 / N$ scales the variance by $1 / N^2$.")
    share = share.substitute(
        spread, reason=f"By {spread} the share $k / N$ settles at $P$, though the spread of $k$ grows."
    )
    d.mistake(
        "It is the count $k$ that has mean $N P$, not its probability $p(k)$, which is a mass and not a density.",
        r"E\left[\binom{N}{k} P^k (1 - P)^{N - k}\right] = N P",
    )

    d.heading("The estimate")
    flat = d.assume(
        r"\hat p V = \frac{k}{N}",
        r"If $R$ is so small that the density hardly varies in it, $P \approx p(x) V$ for its volume $V$."
        " Put $k / N$ for $P$.",
    )
    estimate = flat.solve(r"\hat p")

    d.result(mean, spread, share, label="The count")
    d.result(estimate, label=r"The estimate of $p(x)$")
    moments = ("mean", mean.right), ("variance", spread.right)
    d.export("count_moments", *moments, summary="The mean and variance of the count.", arguments={"N": "N", "P": "P"})
    d.given(r"0 \le k \le N")
    summary = "The density in a region of volume V that holds k of the N samples."
    d.export("density_from_count", estimate, summary=summary, arguments={"k": "k", "N": "N", "V": "V"})
