"""Bayesian learning of a Gaussian mean, one sample at a time."""

from __future__ import annotations

import pr_symbolic as pr
from pr_symbolic.tree import Relation, build, substitute


@pr.derivation(
    "bayes-sequential", title="Sequential Bayesian learning", chinese_title="贝叶斯估计的串行学习", number=(3, 11)
)
def bayes_sequential(d: pr.Derivation) -> None:
    d.note(
        r"The samples of [[bayes-gaussian-mean]] arrive one at a time. After $n - 1$ of them, $\theta$ is Gaussian"
        r" with mean $\mu_{n-1}$ and variance $\sigma_{n-1}^2$."
    )
    d.given(r"n \in \mathbb{N}", r"\sigma, \sigma_0, \sigma_{n-1}, \sigma_n > 0", r"m := \frac1n \sum_{i=1}^n x_i")
    joint = d.define(
        r"\ell(\theta) := \ln\left(\mathcal{N}(x_n \mid \theta, \sigma^2)"
        r" \mathcal{N}(\theta \mid \mu_{n-1}, \sigma_{n-1}^2)\right)",
        "That posterior is the new prior. Multiply it by the likelihood of $x_n$, and take the logarithm.",
    )
    joint = joint.write_densities("Write out the Gaussian densities.").expand_logs().drop_constants(r"\theta")
    joint = joint.collect_powers(r"\theta").complete_square(r"\theta")
    form = joint.quadratic(r"\theta")
    precision = d.define(r"\frac{1}{\sigma_n^2}", "That is a Gaussian exponent. Its precision is", value=form.curvature)
    mean = d.assume(Relation("=", d.read(r"\mu_n"), form.vertex), "and its mean is the centre of the square.")
    step = d.start(r"\mu_n - \mu_{n-1}").substitute(mean, reason="See how far the mean has moved.").one_fraction()
    moved = Relation("=", mean.left, build.add(d.read(r"\mu_{n-1}"), step.right))
    update = step.follows(moved, "It moves part of the way towards the new sample.")

    d.heading("The end result is the batch posterior")
    weighted = d.start(r"\frac{\mu_n}{\sigma_n^2}").substitute(
        mean, precision, reason="Weight the mean by its precision."
    )
    first = d.assume(
        r"\frac{1}{\sigma_{n-1}^2} = \frac{1}{\sigma_0^2} + \frac{n - 1}{\sigma^2}",
        "We use induction on two claims. The first is about the precision.",
    )
    second = d.assume(
        r"\frac{\mu_{n-1}}{\sigma_{n-1}^2} = \frac{\mu_0}{\sigma_0^2} + \frac{1}{\sigma^2} \sum_{i=1}^{n-1} x_i",
        "The second is about the mean. Both are true at $n = 1$. Suppose that they are true at this $n$.",
    )
    batch = precision.substitute(first, reason=f"Put {first} into {precision}.").rewrite(
        r"\frac{1}{\sigma_0^2} + \frac{n}{\sigma^2}", "So the first claim holds for one more sample."
    )
    total = weighted.substitute(second, reason=f"Put {second} into {weighted}.").rewrite(
        r"\frac{\mu_0}{\sigma_0^2} + \frac{1}{\sigma^2} \sum_{i=1}^n x_i", "So does the second."
    )
    total = total.recognise("m", reason="Write it with the mean $m$ of the samples.")
    quotient = Relation("=", mean.left, build.div(total.right, batch.right))
    whole = d.deduce(quotient, f"Divide {total} by {batch}.", using=[total, batch])
    whole = whole.one_fraction("This is the mean of [[bayes-gaussian-mean]], in any order of the samples.", on="right")

    d.result(update, precision, label="The update")
    d.result(whole, batch, label="After $n$ samples")
    renamed = {r"\mu_{n-1}": r"\mu_0", r"\sigma_{n-1}": r"\sigma_0", "x_n": "x"}
    start = {d.symbol(old): d.read(new) for old, new in renamed.items()}
    d.export(
        "posterior_update",
        ("mu_1", substitute(update.right, start)), ("sigma_1", substitute(build.sqrt(form.variance), start)),
        summary="The next mu_0 and sigma_0, after one sample x. The sigmas are standard deviations.",
        arguments={"x": "x", "sigma": r"\sigma", "mu_0": r"\mu_0", "sigma_0": r"\sigma_0"},
    )  # fmt: skip
