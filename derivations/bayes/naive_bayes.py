"""The naive Bayes classifier with Gaussian features."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation("naive-bayes", title="The naive Bayes classifier", chinese_title="朴素贝叶斯分类器", number=(3, 5))
def naive_bayes(d: pr.Derivation) -> None:
    from pr_symbolic.derive.rows import export_rows
    from pr_symbolic.derive.rules.replace import replace

    d.note(
        r"Naive Bayes takes the $p$ features to be independent within a class. In class $C_k$, feature $x_j$ is"
        r" Gaussian with mean $\mu_{kj}$ and variance $\sigma_{kj}^2$."
    )
    d.given(r"k \in \{1, \dots, K\}", r"j \in \{1, \dots, p\}", r"P_k > 0, \forall k")
    d.given(r"\sigma_{kj} > 0, \forall k, j")
    score = d.define(
        r"g_k := \ln\left(P_k \prod_{j=1}^p \mathcal{N}(x_j \mid \mu_{kj}, \sigma_{kj}^2)\right)",
        r"By independence the likelihood is a product, so $\ln p(x, C_k)$ is",
    )
    score = score.write_densities("Write out the Gaussian densities.").expand_logs()
    score = score.rewrite(
        r"\ln P_k - \frac12 \sum_{j=1}^p"
        r" \left(\ln(2 \pi \sigma_{kj}^2) + \frac{(x_j - \mu_{kj})^2}{\sigma_{kj}^2}\right)",
        "Gather the terms of each feature. The class with the highest score wins.",
    )

    d.heading("Training")
    d.note(r"Each feature of each class is fitted alone, as in [[mle-gaussian]], and each prior as in [[mle-prior]].")
    d.given(r"n \in \{1, \dots, N\}", r"N_k := \sum_{n \in C_k} 1")
    means = d.define(r"\hat\mu_{kj} := \frac{1}{N_k} \sum_{n \in C_k} x_{nj}", "The $N_k$ samples give the means,")
    spread = d.read(r"\frac{1}{N_k} \sum_{n \in C_k} (x_{nj} - \hat\mu_{kj})^2")
    variances = d.define(r"\hat\sigma_{kj}^2", "the variances", value=spread)
    priors = d.define(r"\hat P_k := \frac{N_k}{N}", "and the priors.")

    d.result(score, label=r"The score $\ln p(x, C_k)$")
    d.result(means, variances, priors, label="The estimates")
    d.given(r"v_{kj} > 0, \forall k, j")
    by_variance = replace(score.right, d.facts, d.read(r"\sigma_{kj}^2"), d.read("v_{kj}"), (d.symbol("j"),))
    model = {"X": "x_j", "means": r"\mu_{kj}", "variances": "v_{kj}", "priors": "P_k"}
    data = {"X": "x_{nj}", "labels": "C_k"}
    summary = "The means and variances of each class and feature, and the priors."
    d.export("naive_bayes_fit", means, (r"\hat{v}", spread), priors, summary=summary, arguments=data, axes="kj")
    summary = "For each row of X and each class, the log of prior times likelihood."
    export_rows(d, "naive_bayes_log_joint", ("g", by_variance), summary=summary, arguments=model, axes="k")
