"""Simplify under the sign of a sum."""

from __future__ import annotations

from ...tree import nodes as n
from .expand import expand
from .factor import factored
from .facts import Facts
from .terms import terms_in
from .tidy import tidy


def simplify_summands(node: n.Node, facts: Facts) -> n.Node:
    """Multiplies out the body of each sum, collects it and factors it. A minus sign in front goes inside."""

    def visit(part: n.Node) -> n.Node:
        match part:
            case n.Neg(n.Fold("sum") as fold):
                return visit(fold.replace(body=n.Neg(fold.body)))
            case n.Fold("sum", body=body) if not isinstance(body, n.Fold):
                return part.replace(body=factored(terms_in(expand(body, facts)), facts).node)
        return part.map(visit)

    return tidy(visit(node), facts)
