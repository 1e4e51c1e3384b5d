"""The gradient and the Hessian of logistic regression, with and without a Gaussian prior."""

from __future__ import annotations

from functools import partial

import pr_symbolic as pr
from pr_symbolic.tree import ZERO, Derivative, Relation


@pr.derivation(
    "logistic-gradient",
    title="The gradient of logistic regression",
    chinese_title="逻辑斯蒂回归的梯度、MLE和MAP",
    number=(5, 5),
)
def logistic_gradient(d: pr.Derivation) -> None:
    from pr_symbolic.derive.rules.chain_rule import chain_rule
    from pr_symbolic.derive.rules.summands import simplify_summands

    d.note(r"The model gives the label $y_i = 1$ the probability $h_i$, the sigmoid of $\theta^T x_i$.")
    d.given(r"\theta, x_i \in \mathbb{R}^D", r"y_i \in \{0, 1\}", r"\eta, \sigma_0 > 0")
    d.given(r"h_i := \frac{1}{1 + e^{-\theta^T x_i}}")
    through_h = partial(chain_rule, through=d.symbol("h_i"))
    d.define(r"L := \prod_{i=1}^n h_i^{y_i} (1 - h_i)^{1 - y_i}", "The samples are independent, so the likelihood is")
    cost = d.start(r"-\ln L").unfold("L", reason="To maximise it, minimise its negative logarithm.").expand_logs()
    cost = d.define("J", "This is the cross-entropy.", source=cost)

    d.heading("The gradient")
    slope = d.definition("h_i").differentiate(r"\theta")
    slope = slope.rewrite("h_i (1 - h_i) x_i", "As in [[sigmoid-logit]], the fraction is $h_i (1 - h_i)$.")
    gradient = d.start(r"\nabla_\theta J").apply(through_h, r"The cost depends on $\theta$ through each $h_i$.")
    gradient = gradient.substitute(slope, reason=f"Put in {slope}. The denominators cancel.")
    gradient = gradient.apply(simplify_summands, "Multiply out. The terms in $y_i h_i$ cancel.")
    d.mistake(
        r"The sigmoid's slope $h_i (1 - h_i)$ is often taken for the derivative by $\theta$, which also has the"
        " factor $x_i$.",
        r"\frac{\partial h_i}{\partial \theta_1} = h_i (1 - h_i)",
    )

    d.heading("The minimum")
    again = Derivative(gradient.right, d.read(r"\theta"))
    hessian = d.start(r"\nabla_\theta^2 J").rewrite(again, "The Hessian is the derivative of the gradient.")
    hessian = hessian.apply(through_h, r"Again $\theta$ enters through each $h_i$.").substitute(slope)
    d.deduce(Relation("succeq", hessian.right, ZERO), "As $0 < h_i < 1$, each term is semidefinite. So $J$ is convex.")
    step = d.define(
        r"\theta^+ := \theta - \eta \nabla_\theta J",
        r"No formula gives its minimum. Gradient descent replaces $\theta$ again and again by",
    )
    step = step.substitute(gradient)

    d.heading("A Gaussian prior")
    prior = d.define(
        r"Q := -\ln \mathcal{N}(\theta \mid 0, \sigma_0^2 I)",
        "The posterior is the likelihood times the prior, so the MAP estimate minimises $J + Q$, where",
    )
    pull = prior.write_densities().expand_logs().differentiate(r"\theta")
    pull = pull.rewrite(r"\frac{\theta}{\sigma_0^2}", "The prior pulls the weights towards zero.")
    both = d.start(r"\nabla_\theta J + \nabla_\theta Q").substitute(gradient, pull)

    d.result(cost, gradient, hessian, label="The cross-entropy and its derivatives")
    d.result(step, label="A step of gradient descent")
    d.result(both, label="The gradient for the MAP estimate")
    data, unlabelled = {"X": "x_i", "y": "y_i", "theta": r"\theta"}, {"X": "x_i", "theta": r"\theta"}
    d.export("cross_entropy", cost, summary="The negative log-likelihood of logistic regression.", arguments=data)
    d.export("logistic_gradient", ("g", gradient.right), summary="The cross-entropy's gradient.", arguments=data)
    d.export("logistic_hessian", ("H", hessian.right), summary="The cross-entropy's Hessian.", arguments=unlabelled)
