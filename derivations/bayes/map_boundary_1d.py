"""The thresholds of the MAP classifier between two Gaussian classes on a line."""

from __future__ import annotations

from functools import partial

import pr_symbolic as pr
from pr_symbolic.tree import ZERO, Relation, build


@pr.derivation(
    "map-boundary-1d",
    title="The MAP boundary in one dimension",
    chinese_title="单维高斯观测概率的MAP决策边界",
    number=(3, 2),
)
def map_boundary_1d(d: pr.Derivation) -> None:
    from pr_symbolic.derive.rules.replace import unfold
    from pr_symbolic.derive.rules.roots import factor_coefficients, square_roots
    from pr_symbolic.derive.rules.tidy import tidy

    d.note("The MAP classifier picks the class with the larger prior times likelihood. On the boundary they are equal.")
    d.given(r"\sigma, \sigma_1, \sigma_2 > 0", "P_1, P_2 > 0")
    gap = d.define(
        r"g(x) := \ln(P_1 \mathcal{N}(x \mid \mu_1, \sigma_1^2)) - \ln(P_2 \mathcal{N}(x \mid \mu_2, \sigma_2^2))",
        "The logarithm keeps the order, so $C_1$ wins where this difference is positive.",
    )
    gap = gap.write_densities("Write out the Gaussian densities.").expand_logs()
    gap = gap.collect(r"The terms in $\ln(2 \pi)$ cancel.").combine_logs()
    boundary = d.assume(Relation("=", gap.right, ZERO), "On the boundary it is zero.")

    d.heading("Equal variances")
    first = d.suppose(r"\sigma_1 = \sigma", r"Let the first class have the variance $\sigma^2$,")
    second = d.suppose(r"\sigma_2 = \sigma", "and the second too.")
    point = boundary.substitute(first, second, reason=f"Then {boundary} is").multiply(r"2 \sigma^2")
    point = point.expand().collect("The terms in $x^2$ cancel.").solve("x")
    shift = d.start(r"x - \frac{\mu_1 + \mu_2}{2}").substitute(point, reason="Measure it from the midpoint.")
    shift = shift.one_fraction().combine_logs()
    delta = d.define(r"\delta", "The priors shift the boundary towards the mean of the rarer class.", source=shift)
    point = shift.recognise(r"\delta").equation.separate("x", "So the boundary is")

    d.heading("Unequal variances")
    ratio = d.define(r"L := \ln \frac{P_1 \sigma_2}{P_2 \sigma_1}", f"Give the logarithm in {boundary} a name.")
    cleared = boundary.recognise("L", reason="Then the boundary is").multiply(r"-2 \sigma_1^2 \sigma_2^2")
    form = cleared.backwards.quadratic("x")
    d.define("a", "This is a quadratic equation. The coefficient of $x^2$ is", value=form.curvature)
    d.define("b", "that of $-2 x$ is", value=tidy(build.mul(form.vertex, form.curvature), d.facts))
    d.define("c", "and the constant term is", value=form.constant)
    cleared = cleared.follows("a x^2 - 2 b x + c = 0", f"Then {cleared} is")
    size = d.start(r"\frac{b^2 - a c}{\sigma_1^2 \sigma_2^2}").unfold("a", "b", "c", reason="Find its discriminant.")
    size = size.apply(partial(factor_coefficients, unknown=ratio.left), "Multiply out, collect in $L$, and factorise.")
    size = d.define(r"\Delta", "Its sign is what matters, so give it a name.", source=size)
    square = cleared.follows("(a x - b)^2 = b^2 - a c", f"Multiply {cleared} by $a$ and complete the square.")
    square = square.rewrite(
        r"\sigma_1^2 \sigma_2^2 \Delta", r"A square is not negative, so there is no boundary if $\Delta < 0$."
    )
    solutions = square_roots(square.relation, d.facts, d.read("x"))
    written = unfold(solutions, d.facts, [d.symbol(name).key for name in "ab"])
    roots = square.follows(written, "Otherwise take the square root of each side, solve, and put back $a$ and $b$.")
    low, high = (solution.children[1] for solution in solutions.parts)
    steady = d.start(low).rewrite(
        tidy(build.div(d.read(r"\frac{c}{a}"), high), d.facts),
        "The product of the roots is $c/a$. For $b > 0$, this form of the first keeps its digits as $a$ nears 0.",
    )
    d.mistake(
        r"Unequal variances are often said to give two boundaries. They give two, one or none, by the sign of $\Delta$."
        r" With $\mathcal{N}(0, 1)$ at prior 0.2 and $\mathcal{N}(1, 4)$ at 0.8, the second class wins everywhere."
        r" Put those values into $\Delta \ge 0$.",
        r"(0 - 1)^2 + 2 (4 - 1) \ln\frac{0.2 \cdot 2}{0.8 \cdot 1} \ge 0",
    )
    d.mistake(r"The density $\mathcal{N}(x \mid \mu, \sigma^2)$ is often miscalled a distribution function.")

    d.result(point, delta, label="Equal variances")
    d.result(roots, size, ratio, label=r"Unequal variances. There is no boundary if $\Delta < 0$")
    means, priors = {"mu_1": r"\mu_1", "mu_2": r"\mu_2"}, {"P_1": "P_1", "P_2": "P_2"}
    shared = means | {"sigma": r"\sigma"} | priors
    own = means | {"sigma_1": r"\sigma_1", "sigma_2": r"\sigma_2"} | priors
    d.export("map_shared_threshold", point, summary="The boundary when both classes have one sigma.", arguments=shared)
    d.export("map_threshold_discriminant", size, summary="Negative where one class always wins.", arguments=own)
    pair = ("x_1", steady.right), ("x_2", high)
    d.export("map_threshold_pair", *pair, summary="The boundaries when the sigmas differ.", arguments=own)
