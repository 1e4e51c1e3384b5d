"""The scalar algebra that SymPy is right at. It is imported on first use, and sees matrices and sums as letters."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...tree import Unsupported
from ...tree import nodes as n
from .factor import absorb_signs
from .facts import Facts
from .replace import unfold
from .terms import Term
from .tidy import tidy


def one_fraction(node: n.Node, facts: Facts) -> n.Node:
    """Brings a scalar, or the scalar in front of a matrix, over one denominator, and cancels and factorises it."""
    import sympy

    term = Term.of(node)
    scale = absorb_signs(through_sympy(term.scale.node, facts, sympy.factor), facts)
    return (Term.of(scale) * Term(chain=term.chain)).node


def take_limits(node: n.Node, facts: Facts) -> n.Node:
    """Evaluates each limit of a scalar in which the variable is written out, and is under no sum."""
    import sympy

    from ...tree.sympy_bridge import ScalarBridge

    if not isinstance(node, n.Limit):
        return node.map(lambda child: take_limits(child, facts))
    bridge = ScalarBridge(facts.is_positive)
    defined = [key for key, symbol in node.body.free.items() if facts.depends(symbol, node.variable)]
    written = unfold(node.body, facts, defined) if defined else node.body
    body, variable, point = map(bridge.to_sympy, (written, node.variable, node.point))
    if not node.is_scalar or any(atom != node.variable and facts.depends(atom, node.variable) for atom in bridge.atoms):
        raise Unsupported("a limit is taken only of a scalar that shows how it depends on the variable")
    try:
        value = sympy.limit(body, variable, point, node.side or "+-")
    except (ValueError, NotImplementedError) as error:
        raise Unsupported("this limit could not be found") from error
    return tidy(bridge.from_sympy(value), facts)


def through_sympy(node: n.Node, facts: Facts, operation: Callable[[Any], Any]) -> n.Node:
    from ...tree.sympy_bridge import ScalarBridge

    bridge = ScalarBridge(facts.is_positive)
    return tidy(bridge.from_sympy(operation(bridge.to_sympy(node))), facts)
