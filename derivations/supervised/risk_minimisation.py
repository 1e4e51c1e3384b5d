"""Losses, the empirical and the structural risk, and the constants that minimise them."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation(
    "risk-minimisation", title="Losses and risks", chinese_title="损失函数、经验风险与结构风险", number=(5, 1)
)
def risk_minimisation(d: pr.Derivation) -> None:
    d.note("A loss is the price of predicting $f$ where the truth is $y$.")
    wrong = d.define(r"L_{01} := \mathbb{I}(y \ne f)", r"The 0–1 loss counts a mistake, by the indicator $\mathbb{I}$.")
    squared = d.define(r"L_{\text{sq}} := (y - f)^2", "The squared loss grows quickly with the error,")
    absolute = d.define(r"L_{\text{abs}} := |y - f|", "and the absolute loss in proportion to it.")
    surprise = d.define(
        r"L_{\text{log}} := -\ln P", "The log loss takes the probability $P$ that was given to the truth."
    )

    d.heading("Three risks")
    d.note(
        r"Fix the predictor. Its losses $\ell_i$ on $n$ independent samples then share a variance $v$ and a mean $R$."
        r" That mean is the expected risk, $\int L(y, f(x)) P(x, y) \, dx \, dy$."
    )
    d.given(r"\ell_i \sim (R, v)", r"\lambda \ge 0", r"\bar y := \frac1n \sum_{i=1}^n y_i")
    empirical = d.define(r"R_{\text{emp}} := \frac1n \sum_{i=1}^n \ell_i", "The empirical risk is the mean loss.")
    mean = d.start(r"E[R_{\text{emp}}]").unfold(reason="Average it over all the possible samples.").linearity()
    mean = mean.moments("Each loss has mean $R$.")
    mean = mean.split_sums("There are $n$ equal terms, so the empirical risk is unbiased.")
    structural = d.define(
        r"R_{\text{str}} := R_{\text{emp}} + \lambda J", "The structural risk adds a price for the complexity $J$."
    )
    d.mistake(
        "The empirical risk is often said to tend to the expected risk, with no condition. That holds for a fixed"
        " predictor. One that is fitted to the samples must come from a limited class, as in [[hoeffding-pac]]."
    )

    d.heading("The best constant under the squared loss")
    risk = d.define(
        r"S(c) := \frac1n \sum_{i=1}^n (y_i - c)^2 + \lambda c^2", "Predict $c$ everywhere, with $J = c^2$."
    )
    shrunk = d.stationary(risk, "c", "This parabola opens upwards, so it is least where it is flat.").split_sums()
    shrunk = shrunk.recognise(r"\bar y").solve("c", "The penalty shrinks the mean towards zero.")
    plain = shrunk.substitute(d.suppose(r"\lambda = 0", "With no penalty,"), reason="the best constant is the mean.")

    d.heading("The best constant under the absolute loss")
    d.given(r"-1 \le t \le 1")
    d.define(
        r"s_i := [y_i > m] - [y_i < m] + t [y_i = m]", "Give each target its side of $m$, and a tie the value $t$."
    )
    balance = d.assume(r"\sum_{i=1}^n s_i = 0", "To call $m$ a median is to say that some $t$ balances the two sides.")
    signs = d.deduce("s_i (y_i - m) = |y_i - m|", "Each $s_i$ is the sign of the error, wherever there is one.")
    small = d.deduce(r"|s_i| \le 1", "None is larger than 1 in size.")
    median = small.follows(r"|y_i - c| \ge s_i (y_i - c)", f"For any other constant $c$, {small} gives")
    median = median.sum_over("i", "n")
    floor = d.start(median.right).rewrite(
        r"\sum_{i=1}^n s_i (y_i - m) + (m - c) \sum_{i=1}^n s_i", "Add and subtract $m$."
    )
    floor = floor.substitute(balance).substitute(signs)
    median = median.substitute(floor, reason=f"Put that into {median}. Nothing beats the median.", on="right")

    d.result(mean, label="For a fixed predictor")
    d.result(shrunk, label="The best constant under the squared loss, with $J = c^2$")
    d.result(plain, label="With no penalty it is the mean")
    d.result(median, label="Under the absolute loss it is the median $m$")
    for kind, loss in {"zero_one": wrong, "squared": squared, "absolute": absolute}.items():
        d.export(f"{kind}_loss", loss, summary="The loss of each prediction.", arguments={"y": "y", "predictions": "f"})
    d.export("log_loss", surprise, summary="The loss of each probability given to the truth.", arguments={"P": "P"})
    d.export("mean_loss", empirical, summary="The empirical risk, from the losses.", arguments={"losses": r"\ell_i"})
    priced = {"risk": r"R_{\text{emp}}", "complexity": "J", "lambda_": r"\lambda"}
    d.export("penalised_risk", structural, summary="The structural risk, from the empirical.", arguments=priced)
