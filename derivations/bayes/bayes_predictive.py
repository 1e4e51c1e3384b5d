"""The density of a new sample, averaged over the posterior of the mean."""

from __future__ import annotations

import pr_symbolic as pr
from pr_symbolic.tree import Integral, build


@pr.derivation(
    "bayes-predictive",
    title="The predictive density",
    chinese_title="观测似然概率的贝叶斯估计",
    number=(3, 12),
)
def bayes_predictive(d: pr.Derivation) -> None:
    d.note(
        r"By [[bayes-gaussian-mean]], the mean $\theta$ has the posterior $\mathcal{N}(\mu_\theta, \sigma_\theta^2)$."
        r" The density $p(x \mid D)$ of a new sample averages $p(x \mid \theta)$ over it."
    )
    d.given(r"\sigma > 0", r"\sigma_\theta > 0")
    exponent = d.define(
        r"Q := -\frac{(x - \theta)^2}{2 \sigma^2} - \frac{(\theta - \mu_\theta)^2}{2 \sigma_\theta^2}",
        "The product of the two densities has the exponent",
    )
    form = exponent.collect_powers(r"\theta").quadratic(r"\theta")
    v = d.define("v", r"In $\theta$ that is a Gaussian. Its variance is", value=form.variance).one_fraction()
    m = d.define("m", "Its mean is the centre of the square.", value=form.vertex).one_fraction()
    rest = d.start(r"Q + \frac{(\theta - m)^2}{2 v}").unfold("Q", reason="Take that square out of the exponent.")
    rest = rest.substitute(v, m).one_fraction(
        r"Multiply out. The terms in $\theta$ cancel, and leave a Gaussian exponent in $x$."
    )
    form = rest.quadratic("x")
    outer = build.call("normal", d.read("x"), form.vertex, form.variance)
    product = d.start(r"\mathcal{N}(x \mid \theta, \sigma^2) \mathcal{N}(\theta \mid \mu_\theta, \sigma_\theta^2)")
    product = product.rewrite(
        build.mul(outer, d.read(r"\mathcal{N}(\theta \mid m, v)")),
        f"By {rest} these two products have the same exponent. By {v} they have the same factor in front.",
    )

    d.heading("The integral")
    everywhere = d.symbol(r"\theta"), d.read(r"-\infty"), d.read(r"\infty")
    density = d.define(r"p(x \mid D)", "The predictive density is", value=Integral(product.left, *everywhere))
    density = density.rewrite(Integral(product.right, *everywhere), f"Substitute {product}.")
    density = density.rewrite(outer, r"The first factor is free of $\theta$, and the second has integral 1.")
    d.mistake(
        "It is the variances that add, not the standard deviations.",
        r"\mathcal{N}(x \mid \mu_\theta, \sigma^2 + \sigma_\theta^2)"
        r" = \mathcal{N}(x \mid \mu_\theta, (\sigma + \sigma_\theta)^2)",
    )

    d.result(density, label="The predictive density")
    summary = "The density of a new sample x. The sigmas are standard deviations."
    known = {"x": "x", "sigma": r"\sigma", "mu_theta": r"\mu_\theta", "sigma_theta": r"\sigma_\theta"}
    d.export("predictive_density", ("density", density.right), summary=summary, arguments=known)
