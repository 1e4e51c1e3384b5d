"""The maximum likelihood covariance is too small on average."""

from __future__ import annotations

import pr_symbolic as pr

from .figures import bias_against_size


@pr.derivation(
    "mle-covariance-bias",
    title="The bias of the maximum likelihood covariance",
    chinese_title="最大似然的估计偏差",
    number=(3, 9),
)
def mle_covariance_bias(d: pr.Derivation) -> None:
    d.note(r"The $N$ samples are independent, with mean $\mu$ and covariance $\Sigma$. They need not be Gaussian.")
    d.given(r"x_n, \mu \in \mathbb{R}^p", r"\Sigma \in \mathbb{R}^{p \times p}", r"x_n \sim (\mu, \Sigma)")
    d.define(r"\hat\mu := \frac1N \sum_{n=1}^N x_n", "The maximum likelihood estimates are the sample mean")
    estimate = d.define(r"\hat\Sigma := \frac1N \sum_{n=1}^N (x_n - \hat\mu)(x_n - \hat\mu)^T", "and covariance.")
    shorter = estimate.expand().split_sums().recognise(r"\hat\mu", reason=r"The samples add up to $N \hat\mu$.")
    shorter = shorter.collect()

    d.heading("The mean")
    mean = d.start(r"E[\hat\mu]").unfold(reason="Average the estimate over all possible samples.").linearity()
    mean = mean.moments(r"Each sample has mean $\mu$.").split_sums(
        "There are $N$ equal terms, so the sample mean is unbiased."
    )
    square = d.start(r"E[\hat\mu \hat\mu^T]").unfold(reason="For its spread we need its second moment.")
    square = square.multiply_sums().linearity()
    square = square.moments(r"By independence $\Sigma$ appears only where $n = m$, that is where $\delta_{nm} = 1$.")
    square = square.split_sums("Of the $N^2$ pairs, $N$ have $n = m$.")
    spread = d.start(r"\operatorname{Cov}[\hat\mu]").write_covariances().substitute(square, mean).collect()

    d.heading("The covariance")
    expected = d.start(r"E[\hat\Sigma]").substitute(shorter).linearity().substitute(square)
    expected = expected.moments(r"Each $\mathbb{E}[x_n x_n^T]$ is $\Sigma + \mu \mu^T$.")
    expected = expected.split_sums("Count the equal terms.")
    expected = expected.remove_brackets(r"The terms in $\mu \mu^T$ cancel.").factor().one_fraction()
    bias = d.start(r"E[\hat\Sigma] - \Sigma").substitute(expected, reason="So the bias is").factor().one_fraction()
    d.mistake(r"The bias is often dismissed as a small number. It is a matrix, and half of $\Sigma$ at $N = 2$.")

    d.heading("The correction")
    undone = expected.backwards.solve(r"\Sigma", f"Solve {expected} for $\\Sigma$.")
    scaled = d.define(r"\tilde\Sigma", "This suggests a new estimate.", value=undone.statistic, source=undone)
    unbiased = d.start(r"E[\tilde\Sigma]").unfold(r"\tilde\Sigma").linearity().substitute(expected)
    d.mistake(
        "Unbiased is often confused with consistent. Unbiased means right on average at every $N$."
        r" The estimate $\hat\Sigma$ is only right in the limit.",
        r"E[\hat\Sigma] = \Sigma",
    )
    d.figure(
        "The average of 8,000 estimates of a variance of 1 (marks), and its expectation (lines).", bias_against_size
    )

    d.result(mean, spread, label="The sample mean is unbiased")
    d.result(expected, bias, label="The covariance is too small on average")
    d.result(scaled, unbiased, label="The unbiased estimate")
    samples, truth = {"X": "x_n"}, {"Sigma": r"\Sigma", "N": "N"}
    d.export("unbiased_covariance", scaled, summary="The unbiased covariance of the rows.", arguments=samples)
    d.export("expected_mle_covariance", expected, summary="The average estimate from N samples.", arguments=truth)
