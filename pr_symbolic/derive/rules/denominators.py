"""Add fractions, keeping their parts as they were written."""

from __future__ import annotations

from ...tree import nodes as n
from .expand import expand
from .facts import Facts
from .terms import Term, terms_in, total
from .tidy import collect, tidy


def common_denominator(node: n.Node, facts: Facts) -> n.Node:
    """a + b/c = (a c + b)/c, with the numerator multiplied out and collected."""
    terms = terms_in(tidy(node, facts))
    below = [(base, -exponent) for term in terms for base, exponent in term.scalars if exponent < 0]
    deepest = {base: max(depth for other, depth in below if other == base) for base, _ in below}
    denominator = Term(scalars=tuple(deepest.items()))
    numerator = collect(expand(total(term * denominator for term in terms), facts), facts)
    return (Term.of(numerator) * denominator**-1).node
