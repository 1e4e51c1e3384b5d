"""The criteria by which a decision tree chooses a split."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pr_symbolic as pr

if TYPE_CHECKING:
    from pr_symbolic.derive.line import Line


@pr.derivation(
    "decision-tree",
    title="The criteria of a decision tree",
    chinese_title="信息熵、信息增益、增益率与Gini",
    number=(5, 6),
)
def decision_tree(d: pr.Derivation) -> None:
    d.note(
        "The $K$ classes have the shares $p_k$ in a set of samples. An attribute splits the set into $V$ parts with the"
        r" shares $q_v$, and within part $v$ the classes have the shares $r_{vk}$. We take $0 \log_2 0$ as 0."
    )
    d.given(r"k \in \{1, \dots, K\}", r"v \in \{1, \dots, V\}", r"s \in \{1, \dots, M\}")

    d.heading("Two measures of impurity")
    unit = d.assume(r"\sum_{k=1}^K p_k = 1", "The shares add up to 1.")
    entropy = d.define(
        r"H := -\sum_{k=1}^K p_k \log_2 p_k", "The entropy is the mean surprise at a sample's class, in bits."
    )
    gini = d.define(r"G := \sum_{k=1}^K p_k (1 - p_k)", "The Gini index is the chance that two draws differ in class.")
    short = gini.split_sums().substitute(unit)
    d.mistake(
        "The Gini index is sometimes called the chance that two draws share a class.",
        r"G = \sum_{k=1}^K p_k^2",
        using=[unit],
    )

    d.heading("Scoring a split")
    entropies = d.define(r"H_v := -\sum_{k=1}^K r_{vk} \log_2 r_{vk}", "Each part has its own entropy,")
    ginis = d.define(r"G_v := \sum_{k=1}^K r_{vk} (1 - r_{vk})", "and its own Gini index.")
    gain = d.define(r"\text{Gain} := H - \sum_{v=1}^V q_v H_v", "The information gain is the fall in entropy.")
    spread = d.define(
        r"S := -\sum_{v=1}^V q_v \log_2 q_v", "It favours many small parts, whose own shares have a large entropy."
    )
    ratio = d.define(r"\text{GainRatio} := \frac{\text{Gain}}{S}", "The gain ratio corrects for that.")
    fall = d.define(
        r"F_s := U - \sum_{v=1}^V q_{sv} U_{sv}",
        "With either impurity as $U$, a tree scores each candidate split $s$ by the fall, and takes the largest.",
    )
    d.mistake(
        "Some notes pick the split with the smallest criterion. That is right for the parts' weighted entropy or"
        " Gini index, but the gain and the gain ratio are maximised."
    )
    d.mistake(
        "Splitting until each part holds one class may never end, since equal samples can have different labels."
        " Stop as well when no attribute splits the part."
    )

    d.result(entropy, short, gain, spread, ratio, label="The criteria")
    parts, splits = {"shares": "r_{vk}"}, {"impurity": "U", "shares": "q_{sv}", "impurities": "U_{sv}"}
    d.export("entropy_by_row", entropies, summary="The entropy of each row, in bits.", arguments=parts, axes="v")
    d.export("gini_by_row", ginis, summary="The Gini index of each row.", arguments=parts, axes="v")
    d.export(
        "impurity_fall", fall, summary="The fall in impurity, with a row for each split.", arguments=splits, axes="s"
    )
    d.export(
        "relative_gain", ratio, summary="The gain ratio.", arguments={"gain": r"\text{Gain}", "split_entropy": "S"}
    )
    bounds(d, unit, gain)


def bounds(d: pr.Derivation, unit: Line, gain: Line) -> None:
    d.heading("The entropy is largest for equal shares")
    present = d.suppose(r"p_k > 0", "A share of zero adds nothing to any sum, so we may leave it out.")
    d.given(*present.premises)
    most = d.deduce(
        r"\ln\frac{1}{K p_k} \le \frac{1}{K p_k} - 1",
        r"Use $\ln t \le t - 1$, with equality only at $t = 1$.",
        using=[present],
    )
    most = most.multiply("p_k").expand_logs().sum_over("k", "K").split_sums().substitute(unit)
    most = most.follows(r"H \le \log_2 K", r"Add $\ln K$, and divide by $\ln 2$ to count in bits.")

    d.heading("A split never loses information")
    d.given(r"q_v > 0, \forall v", r"r_{vk} > 0, \forall v, k")
    rows = d.assume(r"\sum_{k=1}^K r_{vk} = 1", "The shares within a part add up to 1,", every="v")
    mixed = d.assume(r"p_k = \sum_{v=1}^V q_v r_{vk}", "and the parts make up the whole.")
    gain = gain.rewrite(
        r"\sum_{v=1}^V q_v \sum_{k=1}^K r_{vk} \log_2\frac{r_{vk}}{p_k}",
        f"Put {mixed} for the first $p_k$ in $H$, and join the two sums.",
        using=[mixed],
    )
    least = d.deduce(
        r"r_{vk} \log_2\frac{r_{vk}}{p_k} \ge \frac{r_{vk} - p_k}{\ln 2}",
        r"Use $\ln t \le t - 1$ again, with $t = p_k / r_{vk}$.",
    )
    least = least.sum_over("k", "K").rewrite(
        "0", f"By {unit} and {rows}, the right side is zero.", on="right", using=[unit, rows]
    )
    least = least.multiply("q_v").sum_over("v", "V").substitute(gain.backwards, reason=f"The left side is {gain}.")
    d.result(least, most, label="Their bounds")
