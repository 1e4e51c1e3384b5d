"""The Euclidean, Manhattan and weighted Euclidean distances are metrics."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation("distances", title="Distance measures", chinese_title="距离度量", number=(2, 2))
def distances(d: pr.Derivation) -> None:
    d.note(
        "A metric is never negative, is zero only between equal points, is symmetric, and obeys the triangle"
        " inequality: no detour is shorter. For the distances below, only the last axiom needs a proof."
    )
    d.given(r"x, y, z, u, v \in \mathbb{R}^p")
    square = d.start(r"\|u + v\|^2").inner_products("Take two steps $u$ and $v$, one after the other.").expand()
    bound = d.cite(
        "the Cauchy–Schwarz inequality", r"u^T v \le \|u\| \|v\|", "The middle term has a bound, for any two vectors."
    )
    bound = bound.follows(r"\|u + v\|^2 \le (\|u\| + \|v\|)^2", f"Put that into {square}, which becomes a square.")
    bound = bound.follows(r"\|u + v\| \le \|u\| + \|v\|", "Lengths are not negative, so we may take roots.")

    d.heading("The Euclidean distance")
    euclidean = d.define(r"d_E(x, z) := \sqrt{(x - z)^T (x - z)}", "This is the length of the straight line.")
    steps = d.assume("u = x - y, v = y - z", "Let the two steps be those of a detour through $y$.")
    straight = steps.follows(r"d_E(x, z) \le d_E(x, y) + d_E(y, z)", f"Then {bound} says", using=[bound])
    d.mistake(
        "The root is often left out. But the square fails the triangle inequality, at the points 0, 1 and 2 on a line.",
        r"(2 - 0)^2 \le (2 - 1)^2 + (1 - 0)^2",
    )

    d.heading("The Manhattan distance")
    manhattan = d.define(r"d_1(x, z) := \sum_{j=1}^p |x_j - z_j|", "This is the length of a path along the axes.")
    blocks = d.deduce(r"|x_j - z_j| \le |x_j - y_j| + |y_j - z_j|", "On one axis, a detour is never shorter.")
    blocks = blocks.follows(r"d_1(x, z) \le d_1(x, y) + d_1(y, z)", "Sum over the axes.")

    d.heading("The weighted Euclidean distance")
    d.given(r"w \in \mathbb{R}^p", r"w_j > 0, \forall j", r"I_w := \operatorname{diag}(w)")
    weighted = d.define(r"d_w(x, z) := \sqrt{(x - z)^T I_w (x - z)}", "Each feature gets a weight $w_j$.")
    steps = d.assume("u = I_w^{1/2} (x - y), v = I_w^{1/2} (y - z)", r"Stretch axis $j$ of the detour by $\sqrt{w_j}$.")
    stretched = steps.follows(r"d_w(x, z) \le d_w(x, y) + d_w(y, z)", f"Then {bound} says", using=[bound])

    d.result(straight, blocks, stretched, label="All three are metrics")
    pair = {"x": "x", "z": "z"}
    d.export("euclidean", euclidean, summary="The Euclidean distance between two vectors.", arguments=pair)
    d.export("manhattan", manhattan, summary="The Manhattan distance between two vectors.", arguments=pair)
    d.export("weighted_euclidean", weighted, summary="The distance with weights w.", arguments={**pair, "w": "w"})
