"""What the weights and the value of a linear discriminant mean."""

from __future__ import annotations

import pr_symbolic as pr
from pr_symbolic.tree import substitute


@pr.derivation(
    "linear-discriminant",
    title="The geometry of a linear discriminant",
    chinese_title="线性判据的几何意义",
    number=(4, 1),
)
def linear_discriminant(d: pr.Derivation) -> None:
    d.note(
        "A linear discriminant picks $C_1$ where it is positive. Its decision boundary is the plane where it is zero."
    )
    d.given(r"w, x, x_p, u, v \in \mathbb{R}^D", r"w_0 \in \mathbb{R}", r"w \ne 0")
    d.define("f(x) := w^T x + w_0", "It has the weights $w$ and the offset $w_0$.")

    d.heading("The direction of the boundary")
    normal = d.assume("f(u) - f(v) = 0", "Take any two points $u$ and $v$ of the boundary. Both give zero.")
    normal = normal.unfold("f").remove_brackets("The offsets cancel.")
    normal = normal.factor_out("w^T", "So $w$ is perpendicular to every direction within the boundary.")

    d.heading("The distance from the boundary")
    foot = d.assume("f(x_p) = 0", "Let $x_p$ be the point of the boundary nearest to $x$.").unfold("f")
    path = d.assume(r"x = x_p + r \frac{w}{\|w\|}", "From there, $x$ lies at a signed distance $r$ along the normal.")
    value = d.start("f(x)").unfold("f").substitute(path).expand()
    value = value.substitute(foot, reason=f"By {foot}, the first and last terms add up to zero.")
    value = value.rewrite(r"r \|w\|", "The inner product $w^T w$ is the squared length of $w$.")
    distance = value.backwards.solve(
        "r", r"Divide by $\|w\|$. The distance is positive on the side that $w$ points to."
    )
    nearest = path.separate("x_p", f"Solve {path} for the nearest point.")
    origin = d.define("r_0", "Put $x = 0$ for the distance of the origin.", value=d.read(r"\frac{f(0)}{\|w\|}"))
    origin = origin.unfold("f")
    d.mistake(
        "Some notes call $r_0$ the distance of a sample from the origin. It is that of the origin from the boundary.",
        r"r_0 = \|x\|",
    )

    d.result(normal, label="For $u$ and $v$ on the boundary")
    d.result(distance, origin, nearest, label="The signed distances of $x$ and of the origin, and the nearest point")
    d.given(r"x_n \in \mathbb{R}^D", r"n \in \{1, \dots, N\}")
    rows = {d.symbol("x"): d.read("x_n")}
    r = substitute(distance.right, rows)
    point = substitute(nearest.right, {**rows, d.symbol("r"): r})
    plane = {"X": "x_n", "w": "w", "w_0": "w_0"}
    d.export(
        "signed_distance",
        ("r", r),
        summary="The signed distance of each row from the plane.",
        arguments=plane,
        axes="n",
    )
    d.export(
        "foot_point", ("foot", point), summary="The point of the plane nearest to each row.", arguments=plane, axes="n"
    )
