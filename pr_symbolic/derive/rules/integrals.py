"""Definite integrals of scalars."""

from __future__ import annotations

from ...tree import Unsupported, build, substitute
from ...tree import nodes as n
from .facts import Facts
from .scalars import through_sympy
from .squares import quadratic
from .terms import Term
from .tidy import collect, tidy


def integrate(node: n.Node, facts: Facts) -> n.Node:
    """Evaluates each definite integral of a constant times 1, or times a whole power of something linear."""
    node = node.map(lambda child: integrate(child, facts))
    if not isinstance(node, n.Integral):
        return node
    if node.lower is None or node.upper is None or not node.is_scalar:
        raise Unsupported("only a definite integral of a scalar is evaluated")
    outside, inside = _split(node, facts)
    (base, exponent), *others = inside.scalars or ((node.variable, 0),)
    form = quadratic(base, facts, node.variable)
    if others or exponent % 1 or form.curvature != n.ZERO:
        raise Unsupported("only a whole power of something linear is integrated")
    low, high = (substitute(base, {node.variable: end}) for end in (node.lower, node.upper))
    if exponent == -1:
        ratio = n.Div(collect(high, facts), collect(low, facts))
        rise: n.Node = build.call("log", tidy(ratio, facts))
    else:
        powers = build.sub(*(build.power(end, exponent + 1) for end in (high, low)))
        rise = through_sympy(build.div(powers, build.number(exponent + 1)), facts, lambda value: value.factor())
    return tidy((outside * Term.of(form.slope) ** -1 * Term.of(rise)).node, facts)


def _split(integral: n.Integral, facts: Facts) -> tuple[Term, Term]:
    """The factors that are constant, and the others."""
    term = Term.of(integral.body)
    moving = tuple(power for power in term.scalars if facts.depends(power[0], integral.variable))
    return Term(term.coefficient, tuple(p for p in term.scalars if p not in moving)), Term(scalars=moving)
