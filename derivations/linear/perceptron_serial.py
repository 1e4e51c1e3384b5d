"""The serial perceptron with a margin, and the bound on its number of updates."""

from __future__ import annotations

import pr_symbolic as pr


@pr.derivation(
    "perceptron-serial",
    title="The serial perceptron and its convergence",
    chinese_title="串行感知机、Margin约束与收敛性",
    number=(4, 3),
)
def perceptron_serial(d: pr.Derivation) -> None:
    d.note(
        "The serial perceptron starts at $a = 0$, and takes the samples $y$ of [[perceptron-batch]] one at a time."
        " It updates $a$ whenever a sample fails to clear the margin $b$. The plain perceptron has $b = 0$."
    )
    d.given(r"a, y, u \in \mathbb{R}^q", r"\eta, \gamma, R > 0", r"b \ge 0", r"k \in \mathbb{N}_0")

    d.heading("The update")
    short = d.assume(r"a^T y \le b", "Take a sample that falls short.")
    gradient = d.define("J(a) := b - a^T y", "Its loss is the shortfall.").differentiate("a")
    step = d.define(r"a^+ := a - \eta \nabla_a J", "Step downhill.").substitute(gradient)

    d.heading("Convergence")
    unit = d.suppose(r"\|u\| = 1", "Suppose that some unit vector $u$")
    gap = d.suppose(r"u^T y \ge \gamma", r"separates all the samples by $\gamma$,")
    radius = d.suppose(r"\|y\| \le R", "and that none is longer than $R$.")
    d.note("We show by induction that after $k$ updates $a$ has moved far along $u$, and has not grown long.")
    along = d.assume(r"u^T a \ge k \eta \gamma", "The first claim is")
    length = d.assume(r"\|a\|^2 \le k (\eta^2 R^2 + 2 \eta b)", "and the second is")
    d.assume("a = 0", "We start from").follows(r"u^T a = 0, \|a\|^2 = 0", "so both hold at $k = 0$.")
    moved = (
        d.start("u^T a^+").substitute(step, reason=f"Let both hold at $k$, and make one more update {step}.").expand()
    )
    moved.follows(
        r"u^T a^+ \ge (k + 1) \eta \gamma",
        f"By {gap} and {along}, the first claim holds for $k + 1$.",
        using=[gap, along],
    )
    grown = d.start(r"\|a^+\|^2").substitute(step, reason="Now take the length.").inner_products().expand()
    grown = grown.follows(
        r"\|a^+\|^2 \le \|a\|^2 + 2 \eta b + \eta^2 R^2", f"Use {short} and {radius}.", using=[short, radius]
    )
    grown.follows(
        r"\|a^+\|^2 \le (k + 1) (\eta^2 R^2 + 2 \eta b)", f"By {length}, the second holds too.", using=[length]
    )
    d.note(f"So {along} and {length} hold for every $k$.")
    shadow = d.cite("the Cauchy–Schwarz inequality", r"u^T a \le \|u\| \|a\|", "An inner product has a bound.")
    shadow = shadow.substitute(unit)
    squeezed = d.deduce(
        r"k \eta \gamma \le \|a\| \le \sqrt{k (\eta^2 R^2 + 2 \eta b)}",
        f"Put {along}, {shadow} and {length} together. The left side grows faster than the right.",
        using=[along, shadow, length, gap, radius],
    )
    bound = squeezed.follows(r"k^2 \eta^2 \gamma^2 \le k (\eta^2 R^2 + 2 \eta b)", "Square the outer terms.")
    bound = bound.divide(r"k \eta^2 \gamma^2").rewrite(
        r"\frac{R^2 + 2 b / \eta}{\gamma^2}", r"Cancel $\eta^2$. So the updates must stop.", on="right"
    )
    plain = bound.substitute(d.suppose("b = 0", "Without a margin,"), reason=r"the rate $\eta$ makes no difference.")
    d.mistake(
        "The perceptron is sometimes said to stop at a local optimum. It stops with a loss of zero, which is a"
        " global minimum. What it may miss is the widest margin."
    )

    d.heading("What the margin does")
    face = d.assume("a^T y = b", "Each sample bounds the region of solutions by one face.")
    face = face.divide(
        r"\|y\|", "By [[linear-discriminant]], this is how far it has moved in from the plane $a^T y = 0$."
    )

    d.result(step, label="The update")
    d.result(squeezed, bound, plain, label="After $k$ updates")
    d.result(face, label="The margin moves each face in by")
    d.export(
        "perceptron_step",
        ("a_next", step.right),
        summary="The update for one sample.",
        arguments={"y": "y", "a": "a", "eta": r"\eta"},
    )
    sizes = {"R": "R", "gamma": r"\gamma", "b": "b", "eta": r"\eta"}
    d.export("mistake_bound", ("updates", bound.right), summary="The most updates that can be needed.", arguments=sizes)
