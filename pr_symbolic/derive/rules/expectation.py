"""Expectations: linearity, and the first two moments of independent, identically distributed families."""

from __future__ import annotations

from collections.abc import Callable

from ...tree import build, substitute
from ...tree import nodes as n
from .expand import expanded_terms
from .facts import Facts
from .matching import openings
from .sums import multiply_sums
from .terms import Term, delta, run_of, total
from .tidy import tidy

_MOMENTS: dict[str, Callable[..., tuple[n.Node, n.Node]]] = {
    "normal": lambda mean, variance: (mean, variance),
    "moments": lambda mean, variance: (mean, variance),
    "bernoulli": lambda p: (p, build.mul(p, build.sub(n.ONE, p))),
    "binomial": lambda count, p: (build.mul(count, p), build.mul(count, p, build.sub(n.ONE, p))),
    "poisson": lambda rate: (rate, rate),
    "exponential": lambda rate: (n.Div(n.ONE, rate), n.Div(n.ONE, n.Pow(rate, n.TWO))),
    "uniform": lambda a, b: (n.Div(build.add(a, b), n.TWO), n.Div(n.Pow(build.sub(b, a), n.TWO), build.number(12))),
}
"""The mean and the variance of each law, from its parameters."""


def write_covariances(node: n.Node, facts: Facts) -> n.Node:
    """Cov[a, b] = E[a bᵀ] - E[a] E[b]ᵀ."""
    match node := node.map(lambda child: write_covariances(child, facts)):
        case n.Call("var" | "cov", arguments):
            a, b = arguments[0], arguments[-1]
            means = n.Mul((n.Expectation(a), build.transpose(n.Expectation(b))))
            return tidy(build.sub(n.Expectation(n.Mul((a, build.transpose(b)))), means), facts)
    return node


def without_expectations(node: n.Node) -> n.Node:
    """The statistic that a formula suggests: each expectation is replaced by what it is the mean of."""
    return (node.body if isinstance(node, n.Expectation) else node).map(without_expectations)


def linearity(node: n.Node, facts: Facts) -> n.Node:
    """Takes each expectation through sums and constant factors, as far as the random symbols."""

    def visit(part: n.Node) -> n.Node:
        part = part.map(visit)
        return _expected(part.body, part, facts) if isinstance(part, n.Expectation) else part

    return tidy(visit(tidy(node, facts)), facts)


def _expected(body: n.Node, like: n.Expectation, facts: Facts) -> n.Node:
    found = []
    for term in expanded_terms(multiply_sums(body, facts), facts, facts.is_random):
        if not facts.is_random(term.node):
            found.append(term)
            continue
        best = min(openings(term, facts), key=lambda opened: _random_width(opened, facts))
        start, stop = _random_span(best.chain, facts)
        fixed = tuple(power for power in best.scalars if not facts.is_random(power[0]))
        core = Term(scalars=tuple(p for p in best.scalars if p not in fixed), chain=best.chain[start:stop]).node
        if isinstance(core, n.Fold) and core.operator == "sum":
            mean: n.Node = core.replace(body=_expected(core.body, like, facts))
        elif isinstance(core, n.Transpose):
            mean = n.Transpose(like.replace(body=core.operand))
        else:
            mean = like.replace(body=core)
        found.append(Term(best.coefficient, fixed, best.chain[:start]) * Term.of(mean) * Term(chain=best.chain[stop:]))
    return total(found)


def _random_span(chain: tuple[n.Node, ...], facts: Facts) -> tuple[int, int]:
    places = [k for k, factor in enumerate(chain) if facts.is_random(factor)]
    return (places[0], places[-1] + 1) if places else (0, 0)


def _random_width(term: Term, facts: Facts) -> int:
    start, stop = _random_span(term.chain, facts)
    return stop - start + sum(len(run_of(p)) * int(p[1]) for p in term.scalars if facts.is_random(p[0]))


def moments(node: n.Node, facts: Facts) -> n.Node:
    """E[xᵢ] = μ and E[xᵢ xⱼᵀ] = μμᵀ + δᵢⱼ Σ: different members are independent, and so are different symbols."""

    def visit(part: n.Node) -> n.Node:
        part = part.map(visit)
        return (_moment(part.body, facts) or part) if isinstance(part, n.Expectation) else part

    return tidy(visit(node), facts)


def _moment(body: n.Node, facts: Facts) -> n.Node | None:
    match body:
        case n.Symbol() if known := _mean_and_variance(body, facts):
            return known[0]
        case n.Pow(n.Symbol() as a, n.TWO) if a.is_scalar:
            return _second_moment(a, a, facts, build.mul, lambda covariance: covariance)
        case n.Mul((n.Symbol() as a, (n.Symbol() as b) | n.Transpose(n.Symbol() as b))):
            return _second_moment(
                a, b, facts, lambda x, y: n.Mul((x, build.transpose(y))), lambda covariance: covariance
            )
        case n.Mul((n.Transpose(n.Symbol() as a), *middle, n.Symbol() as b)) if not any(map(facts.is_random, middle)):
            return _second_moment(
                a,
                b,
                facts,
                lambda x, y: n.Mul((build.transpose(x), *middle, y)),
                lambda covariance: build.call("tr", build.mul(*middle, covariance)),
            )
    return None


def _second_moment(
    a: n.Symbol,
    b: n.Symbol,
    facts: Facts,
    of_means: Callable[[n.Node, n.Node], n.Node],
    of_covariance: Callable[[n.Node], n.Node],
) -> n.Node | None:
    first, second = _mean_and_variance(a, facts), _mean_and_variance(b, facts)
    if first is None or second is None:
        return None
    pairs = zip(a.indices, b.indices, strict=False)
    deltas = [delta(i, j) for i, j in pairs if i != j]
    shared = build.mul(*deltas, of_covariance(first[1])) if a.key == b.key else n.ZERO
    return build.add(shared, of_means(first[0], second[0]))


def _mean_and_variance(symbol: n.Symbol, facts: Facts) -> tuple[n.Node, n.Node] | None:
    law = facts.givens.laws.get(symbol.key)
    if law is None or law.distribution not in _MOMENTS or any(map(facts.is_random, law.parameters)):
        return None
    slots = {old: new for old, new in zip(law.symbol.indices, symbol.indices, strict=True) if isinstance(old, n.Symbol)}
    return _MOMENTS[law.distribution](*(substitute(parameter, slots) for parameter in law.parameters))
