"""The k-nearest-neighbour density estimate."""

from __future__ import annotations

import pr_symbolic as pr
from pr_symbolic.tree import Integral, Limit, Symbol, build, substitute


@pr.derivation("knn-density", title="The nearest-neighbour density estimate", chinese_title="K近邻估计", number=(3, 14))
def knn_density(d: pr.Derivation) -> None:
    from pr_symbolic.derive.conventions import kth_smallest
    from pr_symbolic.derive.rows import export_rows
    from pr_symbolic.derive.rules.integrals import integrate
    from pr_symbolic.derive.rules.logarithms import expand_logs

    d.note("Fix the count $k$, and grow a ball around $x$ until its radius $r$ reaches the $k$-th nearest sample.")
    d.given(r"n \in \{1, \dots, N\}", r"k, p \in \mathbb{N}", r"k \le N", "r > 0", "V > 0")
    estimate = d.define(r"\hat p := \frac{k}{N V}", "Use the estimate of [[density-basics]].")
    ball = d.cite(
        "the volume of a ball",
        r"V = \frac{\pi^{p/2} r^p}{\Gamma(p/2 + 1)}",
        r"In $p$ dimensions, $V$ involves the gamma function $\Gamma$.",
    )
    estimate = estimate.substitute(ball)
    d.mistake(
        "This estimate is often said to be discontinuous. But $r$ moves continuously with $x$, so the estimate does"
        " too wherever $r > 0$. Only its slope jumps."
    )

    d.heading("Its integral diverges")
    line = d.suppose("p = 1", "Take one dimension.")
    narrow = estimate.substitute(line).one_fraction(r"Since $\Gamma(3/2) = \sqrt{\pi} / 2$, the ball has length $2 r$.")
    far = d.assume(
        "r = t - a", "At a point $t$ beyond all the samples, the $k$-th nearest is always the same one, $a$."
    )
    tail, t = narrow.substitute(far).right, d.symbol("t")
    limit = d.start(Limit(build.mul(t, tail), t, d.read(r"\infty")))
    limit = limit.take_limits("So the tail falls like $k / (2 N |t|)$. The left tail is the same.")
    d.given("0 < b < c")
    mass = d.start(Integral(tail, t, d.read("a + b"), d.read("a + c")))
    mass = mass.apply(integrate, "The area out to a distance $c$ grows without bound, so the estimate is no density.")

    d.result(estimate, label=r"The estimate of $p(x)$, where $r = r_k(x)$")
    d.result(limit, mass, label="In one dimension, the tail has infinite area")
    d.given(r"x, x_n \in \mathbb{R}^p")
    reach = build.sqrt(kth_smallest(d.read("k"), Symbol("n"), d.read("N"), d.read(r"\|x - x_n\|^2")))
    # In many dimensions the factors overflow, though their quotient does not.
    logarithm = expand_logs(build.call("log", estimate.right), d.facts)
    density = ("density", build.call("exp", substitute(logarithm, {d.symbol("r"): reach})))
    summary = "The density at each row of X, from its k nearest samples. A row equal to all k is a ValueError."
    export_rows(d, "knn_density", density, summary=summary, arguments={"X": "x", "samples": "x_n", "k": "k"})
