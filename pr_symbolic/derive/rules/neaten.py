"""Bring a derivative into the form that a textbook gives it."""

from __future__ import annotations

from ...tree import nodes as n
from .facts import Facts
from .simplify import length, simplify


def neaten(node: n.Node, facts: Facts) -> n.Node:
    """The node as it is, unless simplifying makes it clearly shorter."""
    divisors = [part.denominator for part in node.walk() if isinstance(part, n.Div)]
    divides = any(isinstance(part, n.Add | n.Call) for divisor in divisors for part in divisor.walk())
    if not divides and not any(isinstance(part, n.Apply) for part in node.walk()):
        return node
    shortest = simplify(node, facts)
    return shortest if 4 * length(shortest) <= 3 * length(node) else node
