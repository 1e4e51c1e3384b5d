"""The maximum likelihood covariance is too small on average."""

from pr_symbolic import Derivation, derivation
from pr_symbolic.derive.rules.expectation import without_expectations


@derivation(
    "mle-covariance-bias",
    title="The bias of the maximum likelihood covariance",
    chinese_title="最大似然的估计偏差",
    number=(3, 9),
)
def mle_covariance_bias(d: Derivation) -> None:
    d.note(r"The $N$ samples are independent, with mean $\mu$ and covariance $\Sigma$. They need not be Gaussian.")
    d.given(r"x_n, \mu \in \mathbb{R}^p", r"\Sigma \in \mathbb{R}^{p \times p}", r"x_n \sim (\mu, \Sigma)")
    d.define(r"\hat\mu := \frac1N \sum_{n=1}^N x_n", "The maximum likelihood estimates are the sample mean")
    estimate = d.define(r"\hat\Sigma := \frac1N \sum_{n=1}^N (x_n - \hat\mu)(x_n - \hat\mu)^T", "and covariance.")
    shorter = estimate.expand().split_sums().recognise(r"\hat\mu", reason=r"The samples add up to $N \hat\mu$.")
    shorter = shorter.collect()

    d.heading("The mean")
    mean = d.start(r"E[\hat\mu]").unfold().linearity().moments(r"Each sample has mean $\mu$.")
    mean = mean.split_sums("There are $N$ equal terms, so the sample mean is unbiased.")
    square = d.start(r"E[\hat\mu \hat\mu^T]").unfold().multiply_sums().linearity()
    square = square.moments(r"Different samples are independent, so $\Sigma$ appears only where $n = m$.")
    square = square.split_sums("Of the $N^2$ pairs, $N$ have $n = m$.")
    spread = d.start(r"\operatorname{Cov}[\hat\mu]").write_covariances().substitute(square, mean).collect()

    d.heading("The covariance")
    expected = d.start(r"E[\hat\Sigma]").substitute(shorter).linearity().substitute(square)
    expected = expected.moments(r"Each $E[x_n x_n^T]$ is $\Sigma + \mu \mu^T$.").split_sums("Count the equal terms.")
    expected = expected.remove_brackets(r"The terms in $\mu \mu^T$ cancel.").factor().one_fraction()
    bias = d.start(r"E[\hat\Sigma] - \Sigma").substitute(expected, reason="So the bias is").factor().one_fraction()
    d.mistake(r"The bias is not a small number but a matrix, and at $N = 2$ it is half of $\Sigma$.")

    d.heading("The correction")
    undone = expected.backwards.solve(r"\Sigma", f"Solve {expected} for $\\Sigma$.")
    scaled = d.define(
        r"\tilde\Sigma", "This suggests a new estimate.", value=without_expectations(undone.right), source=undone
    )
    unbiased = d.start(r"E[\tilde\Sigma]").unfold(r"\tilde\Sigma").linearity().substitute(expected)
    d.mistake(
        "Unbiased means right on average at every $N$. Being right in the limit is consistency."
        r" The estimate $\hat\Sigma$ is consistent, but it is biased.",
        r"E[\hat\Sigma] = \Sigma",
    )

    d.result(mean, spread, expected, bias, scaled, unbiased)
    samples, truth = {"X": "x_n"}, {"Sigma": r"\Sigma", "N": "N"}
    d.export("mle_covariance", estimate, summary="The maximum likelihood covariance of the rows.", arguments=samples)
    d.export("unbiased_covariance", scaled, summary="The unbiased covariance of the rows.", arguments=samples)
    d.export("expected_mle_covariance", expected, summary="The average estimate from N samples.", arguments=truth)
