"""The last sections of `decision-tree`: the bounds on the entropy and on the gain."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pr_symbolic.derive.derivation import Derivation
    from pr_symbolic.derive.line import Line


def bounds(d: Derivation, unit: Line, gain: Line) -> None:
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
