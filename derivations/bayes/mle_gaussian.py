"""The maximum likelihood mean and covariance of a Gaussian."""

from __future__ import annotations

import pr_symbolic as pr
from pr_symbolic.tree import TWO, ZERO, Relation, build, substitute


@pr.derivation(
    "mle-gaussian",
    title="The maximum likelihood estimate of a Gaussian",
    chinese_title="高斯分布参数的最大似然估计",
    number=(3, 8),
)
def mle_gaussian(d: pr.Derivation) -> None:
    from pr_symbolic.derive.rules.squares import expose

    d.note(r"We look for the mean $\mu$ and covariance $\Sigma$ under which $N$ independent samples are most likely.")
    d.given(r"x_n, \mu \in \mathbb{R}^p", r"\Sigma \in \mathbb{R}^{p \times p}", r"\Sigma \succ 0")
    likelihood = d.define(
        r"\ell(\mu, \Sigma) := \sum_{n=1}^N \ln \mathcal{N}(x_n \mid \mu, \Sigma)",
        "The likelihood is a product over the samples, so its logarithm is a sum.",
    )
    likelihood = likelihood.write_densities().expand_logs()

    d.heading("The mean")
    mean = d.stationary(likelihood, r"\mu", r"At the maximum the gradient in $\mu$ is zero.")
    mean = mean.split_sums().multiply(r"\Sigma").solve(r"\mu")
    mean = d.define(r"\hat\mu", r"Whatever $\Sigma$ is, the estimate is the sample mean.", source=mean)

    d.heading("The covariance")
    slope, covariance = likelihood.differentiate(r"\Sigma"), d.read(r"\Sigma")
    cleared = d.start(build.mul(TWO, covariance, slope.left, covariance)).apply(
        lambda _, facts: expose(build.mul(TWO, covariance, slope.right, covariance), facts, covariance),
        r"Multiply by $2 \Sigma$ on the left and $\Sigma$ on the right. The inverses cancel.", name="expose",
    )  # fmt: skip
    spread = d.assume(Relation("=", cleared.right, ZERO), "At the maximum this is zero as well.").solve(r"\Sigma")
    centred = substitute(spread.right, {d.symbol(r"\mu"): mean.left})
    spread = d.define(r"\hat\Sigma", r"Both must hold, so put in $\hat\mu$ for $\mu$.", value=centred, source=spread)
    d.cite(
        "concavity in an exponential family",
        r"\ell(\mu, \Sigma) \le \ell(\hat\mu, \hat\Sigma)",
        r"The log-likelihood is concave in $\Sigma^{-1} \mu$ and $\Sigma^{-1}$. So if $\hat\Sigma \succ 0$,"
        " this stationary point is the maximum.",
    )
    d.note("This covariance is too small on average: see [[mle-covariance-bias]].")

    d.result(mean, spread, label="The estimates are the mean and the covariance of the samples")
    samples = {"X": "x_n"}
    d.export("mle_mean", mean, summary="The maximum likelihood mean of the rows.", arguments=samples)
    d.export("mle_covariance", spread, summary="The maximum likelihood covariance of the rows.", arguments=samples)
