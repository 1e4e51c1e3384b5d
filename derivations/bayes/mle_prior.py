"""The maximum likelihood estimate of a prior probability."""

from __future__ import annotations

import pr_symbolic as pr
from pr_symbolic.tree import ZERO, Relation


@pr.derivation(
    "mle-prior",
    title="The maximum likelihood estimate of a prior",
    chinese_title="先验概率的最大似然估计",
    number=(3, 7),
)
def mle_prior(d: pr.Derivation) -> None:
    d.note("Each of $N$ independent samples is in class $C_1$ with probability $P$, and $N_1$ of them turn out to be.")
    d.given(r"N \in \mathbb{N}", r"N_1 \in \mathbb{N}_0", r"N_1 \le N", "0 < P < 1")
    likelihood = d.define(
        r"\ell(P) := \ln\left(\binom{N}{N_1} P^{N_1} (1 - P)^{N - N_1}\right)",
        "The count is binomial. The logarithm of its probability is",
    )
    likelihood = likelihood.expand_logs()
    slope = likelihood.differentiate("P")
    flat = d.assume(Relation("=", slope.right, ZERO), "At the maximum it is zero.")
    estimate = d.define(r"\hat P", "So the estimate is the share of the class.", source=flat.solve("P"))
    curvature = slope.differentiate("P", "Differentiate again.")
    curvature.follows(
        Relation("<=", curvature.right, ZERO),
        r"Neither term is positive. So $\ell$ is concave, and $\hat P$ is its maximum.",
    )
    d.note(r"If $N_1$ is 0 or $N$, the likelihood is largest at $P = 0$ or $P = 1$, which is again $N_1 / N$.")
    d.mistake(
        "The count $N_1$ is often called Bernoulli. Each sample is Bernoulli, and their count is binomial."
        " Both of its powers hold the same $P$, which is a probability and not a density $p$."
    )

    d.result(flat, estimate, label="The likelihood is flat at the share of the class")
    summary = "The prior of a class that has N_1 of the N samples."
    d.export("mle_prior", estimate, summary=summary, arguments={"N_1": "N_1", "N": "N"})
