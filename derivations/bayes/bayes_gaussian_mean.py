"""The posterior of a Gaussian mean under a Gaussian prior."""

from __future__ import annotations

import pr_symbolic as pr

from .figures import narrowing_posterior


@pr.derivation(
    "bayes-gaussian-mean",
    title="The Bayesian estimate of a Gaussian mean",
    chinese_title="高斯均值的贝叶斯估计",
    number=(3, 10),
)
def bayes_gaussian_mean(d: pr.Derivation) -> None:
    d.note(
        r"The $N$ samples $D$ of one class are Gaussian, with an unknown mean $\theta$ and a known variance $\sigma^2$."
        r" Before we see them, $\theta$ is Gaussian with mean $\mu_0$ and variance $\sigma_0^2$."
    )
    d.given(r"\sigma > 0", r"\sigma_0 > 0", r"m := \frac1N \sum_{n=1}^N x_n")
    joint = d.define(
        r"\ell(\theta) := \ln\left(\mathcal{N}(\theta \mid \mu_0, \sigma_0^2)"
        r" \prod_{n=1}^N \mathcal{N}(x_n \mid \theta, \sigma^2)\right)",
        r"By Bayes' rule, $p(\theta \mid D)$ is proportional to the prior times the likelihood. Take the logarithm.",
    )
    joint = joint.write_densities("Write out the Gaussian densities.").expand_logs().drop_constants(r"\theta")
    joint = joint.expand("Multiply out the squares. More terms join the constant.").split_sums()
    joint = joint.recognise("m", reason="The samples add up to $N m$.").collect_powers(r"\theta")
    joint = joint.complete_square(r"\theta")

    d.heading("The posterior")
    form = joint.quadratic(r"\theta")
    variance = d.define(r"\sigma_\theta^2", "That is the exponent of a Gaussian. Its variance is", value=form.variance)
    variance = variance.one_fraction()
    mean = d.define(r"\mu_\theta", "Its mean is the centre of the square.", value=form.vertex).one_fraction()
    mean = mean.as_combination("m", r"\mu_0", reason="It is a weighted average of the sample mean and the prior mean.")
    posterior = d.cite(
        "normalisation of a density",
        r"p(\theta \mid D) = \mathcal{N}(\theta \mid \mu_\theta, \sigma_\theta^2)",
        f"By {joint} these two are proportional. Each has integral 1, so they are equal.",
    )

    d.heading("Much data, or a vague prior")
    pull = d.start(r"\mu_\theta - m").substitute(mean, reason="The prior pulls the estimate away from $m$.")
    pull = pull.one_fraction()
    weight = d.define("q", "The weight of the prior is", value=mean.quadratic(r"\mu_0").slope)
    pull = pull.recognise("q")
    many = d.start(r"\lim_{N \to \infty} q").take_limits("The weight vanishes as the samples grow in number.")
    vague = d.start(r"\lim_{\sigma_0 \to \infty} q").take_limits("It also vanishes as the prior widens.")
    d.mistake(
        "The sample mean $m$ is often said to be unbiased once $N$ is large. It is unbiased at every $N$."
        r" What needs a large $N$ is for $\mu_\theta$ to be near $m$."
    )
    d.figure("As the samples grow in number, the posterior narrows around the true mean.", narrowing_posterior)

    d.result(posterior, mean, variance, label="The posterior")
    d.result(pull, weight, many, vague, label="The pull of the prior")
    data = {"x": "x_n", "sigma": r"\sigma", "mu_0": r"\mu_0", "sigma_0": r"\sigma_0"}
    d.export("posterior_mean", mean, summary="The posterior mean. The sigmas are standard deviations.", arguments=data)
    d.export("posterior_variance", variance, summary="The posterior variance of the mean.", arguments=data)
