"""The criteria by which a decision tree chooses a split."""

from __future__ import annotations

import pr_symbolic as pr

from .entropy_bounds import bounds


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
    entropy = d.define(r"H := -\sum_{k=1}^K p_k \log_2 p_k", "The entropy is the mean surprise, in bits.")
    gini = d.define(r"\text{Gini} := \sum_{k=1}^K p_k (1 - p_k)", "This is the chance that two draws differ in class.")
    short = gini.split_sums().substitute(unit)
    d.mistake(
        "The Gini index is sometimes called the chance that two draws share a class.",
        r"\text{Gini} = \sum_{k=1}^K p_k^2",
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
        "A tree scores each split $s$ by the fall from either impurity $U$ to the impurities $U_{sv}$ of the parts.",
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
