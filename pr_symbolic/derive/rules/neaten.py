"""Bring a derivative into the form that a textbook gives it."""

from __future__ import annotations

from ...tree import nodes as n
from .factor import factored
from .facts import Facts
from .matching import same, transposed
from .simplify import length, simplify
from .terms import Term, terms_in, total


def neaten(node: n.Node, facts: Facts) -> n.Node:
    """A x + Aᵀx as (A + Aᵀ) x, and otherwise as it is, unless simplifying makes it clearly shorter."""
    node = _paired(node, facts)
    divisors = [part.denominator for part in node.walk() if isinstance(part, n.Div)]
    divides = any(isinstance(part, n.Add | n.Call) for divisor in divisors for part in divisor.walk())
    if not divides and not any(isinstance(part, n.Apply) for part in node.walk()):
        return node
    shortest = simplify(node, facts)
    return shortest if 4 * length(shortest) <= 3 * length(node) else node


def _paired(node: n.Node, facts: Facts) -> n.Node:
    kept: list[Term] = []
    for term in (terms := terms_in(node)):
        twins = []
        if term.chain[1:] and term.chain[0].shape.is_square:
            turned = term.scale * Term(chain=(transposed(term.chain[0], facts), *term.chain[1:]))
            twins = [k for k, other in enumerate(kept) if same(other.node, turned.node, facts)]
        if twins:
            kept[twins[0]] = factored([kept[twins[0]], term], facts)
        else:
            kept.append(term)
    return node if len(kept) == len(terms) else total(kept)
