"""How many samples make a finite class of hypotheses probably approximately correct."""

from __future__ import annotations

from functools import partial

import pr_symbolic as pr
from pr_symbolic.tree import Relation
from pr_symbolic.tree.build import call


@pr.derivation(
    "hoeffding-pac",
    title="Hoeffding's inequality and PAC learning",
    chinese_title="霍夫丁不等式与概率近似正确",
    number=(5, 9),
)
def hoeffding_pac(d: pr.Derivation) -> None:
    d.note(
        r"A learner picks one of $M = |H|$ hypotheses by its empirical risk on $N$ samples. Let $P_j$ be the"
        r" probability that this risk misses the expected risk of hypothesis $j$ by $\epsilon$ or more, and $P$ the"
        " probability that this happens for any hypothesis at all."
    )
    d.given(r"\epsilon > 0", r"0 < \delta < 1", r"N, M \in \mathbb{N}", r"j \in \{1, \dots, M\}")

    d.heading("The bound")
    one = d.cite(
        "Hoeffding's inequality",
        r"P_j \le 2 e^{-2 N \epsilon^2}",
        "The samples are independent, the hypothesis is fixed, and the loss lies between 0 and 1.",
        every="j",
    )
    total = one.sum_over("j", "M", "Add up over the hypotheses.").split_sums("There are $M$ equal terms.")
    union = d.cite("the union bound", r"P \le \sum_{j=1}^M P_j", "The class is finite, and the events may overlap.")
    bound = union.rewrite(total.right, f"With {total}, this covers whichever one is picked.", on="right", using=[total])

    d.heading("The number of samples")
    wanted = d.suppose(Relation("<=", bound.right, d.read(r"\delta")), r"We allow a probability $\delta$ of failure.")
    size = wanted.divide("2 M").both_sides(partial(call, "log"), "The logarithm is increasing, so it keeps the order.")
    size = size.expand_logs("The logarithm undoes the exponential.", on="left")
    size = size.divide(r"-2 \epsilon^2", r"Divide by $-2 \epsilon^2$. It is negative, so the inequality turns round.")
    size = size.rewrite(r"\frac{1}{2 \epsilon^2} \ln\frac{2 M}{\delta}", "Turn the fraction over.", on="right")
    enough = d.suppose(size.statement, "Conversely, take that many samples.")
    enough = enough.follows(wanted.statement, "Each step can be reversed, so the two conditions are equivalent.")
    d.note(r"The learner is then probably ($1 - \delta$) approximately ($\epsilon$) correct. Only $\ln M$ enters $N$.")

    d.result(bound, label="The probability that any hypothesis is misjudged")
    d.result(size, enough, label=r"This bound is at most $\delta$ exactly when there are enough samples")
    d.export(
        "hoeffding_bound",
        ("bound", bound.right),
        summary="Bounds the probability that the empirical risk of any hypothesis is off by epsilon. It may exceed 1.",
        arguments={"N": "N", "epsilon": r"\epsilon", "hypotheses": "M"},
    )
    d.export(
        "pac_sample_size",
        ("samples", call("ceil", size.right)),
        summary="The fewest samples that bring Hoeffding's bound down to delta.",
        arguments={"epsilon": r"\epsilon", "delta": r"\delta", "hypotheses": "M"},
    )
