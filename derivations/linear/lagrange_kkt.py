"""The KKT conditions, worked on the nearest point of a half-space."""

from __future__ import annotations

import pr_symbolic as pr
from pr_symbolic.tree import ZERO, Relation
from pr_symbolic.tree.build import call


@pr.derivation(
    "lagrange-kkt",
    title="Lagrange multipliers and the KKT conditions",
    chinese_title="拉格朗日乘数法与KKT条件",
    number=(4, 6),
)
def lagrange_kkt(d: pr.Derivation) -> None:
    d.note(
        r"To minimise $f(x)$ subject to $g(x) \le 0$, put a price $\lambda$ on the constraint. The Lagrangian is"
        r" $L(x, \lambda) = f(x) + \lambda g(x)$. Our example finds the point of a half-space that is nearest to $c$."
    )
    d.given(r"x, a, c \in \mathbb{R}^p", r"a \ne 0")
    f = d.define(r"f(x) := \frac12 \|x - c\|^2", "The objective is half the squared distance,")
    g = d.define("g(x) := a^T x - b", "and the constraint is linear.")

    d.heading("The four conditions")
    flat = d.cite(
        "KKT stationarity",
        r"\nabla_x f + \lambda \nabla_x g = 0",
        "For a convex $f$ and a linear $g$, four conditions hold exactly at the minimum. First, $L$ is flat in $x$.",
    )
    feasible = d.assume(r"g(x) \le 0", "Second, the constraint holds.")
    sign = d.cite("KKT dual feasibility", r"\lambda \ge 0", "Third, the constraint can only push $x$ inwards.")
    slack = d.cite("KKT complementary slackness", r"\lambda g(x) = 0", "Fourth, it pushes only on its boundary.")
    d.note(r"An equality constraint $g(x) = 0$ can push either way, so its $\lambda$ may have either sign.")
    d.mistake(
        r"The form $L = f + \lambda g$ is often kept for a constraint $g \ge 0$, which needs $L = f - \lambda g$."
        r" Nor must $\lambda$ be positive on the boundary: here it is zero when $a^T c = b$."
    )

    d.heading("Solving them")
    gradients = f.differentiate("x"), g.differentiate("x")
    balance = flat.substitute(*gradients, reason=f"Put both gradients into {flat}.")
    x = balance.solve("x", "So $x$ lies straight across the boundary from $c$.")
    value = g.substitute(x, reason="Put this into the constraint.").expand()
    inside = feasible.substitute(value, reason=f"So {feasible} becomes")
    tight = slack.substitute(value, reason=f"and {slack} becomes")
    pushed = tight.divide(
        r"\lambda", "Then we may divide by it.", using=[d.assume(r"\lambda > 0", "Either the multiplier is positive.")]
    )
    pushed = pushed.solve(r"\lambda", "Divide by $a^T a$. This is positive only if $c$ is outside the half-space.")
    idle = inside.substitute(
        d.assume(r"\lambda = 0", "Or the multiplier is zero."), reason=f"Then {inside} says that $c$ is inside."
    )
    both = Relation("=", pushed.left, call("max", ZERO, pushed.right))
    price = d.deduce(both, f"One formula covers the cases {pushed} and {idle}.", using=[inside, tight, sign])

    d.result(flat, feasible, sign, slack, label="The KKT conditions")
    d.result(price, x, label="The nearest point of the half-space")
    problem = {"c": "c", "a": "a", "b": "b"}
    d.export(
        "project_to_halfspace",
        x,
        price,
        summary="The x with a @ x <= b nearest to c, and its multiplier.",
        arguments=problem,
    )
    conditions = {"stationarity": balance, "feasibility": feasible, "sign": sign, "slackness": slack}
    d.export(
        "kkt_residuals",
        *((label, line.residual) for label, line in conditions.items()),
        summary="By how much each condition fails for the half-space. All are zero at the optimum.",
        arguments={"x": "x", "lambda_": r"\lambda", **problem},
    )
