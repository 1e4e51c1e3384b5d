"""The degree of a polynomial as it is written, without multiplying anything out."""

from __future__ import annotations

from math import inf

from ...tree import build
from ...tree import nodes as n
from .expand import Choice


def degree(node: n.Node, moves: Choice) -> float:
    """In the symbols that `moves` accepts. It is never too low, and is infinite for what is no polynomial."""
    if not moves(node):
        return 0
    match node:
        case n.Symbol():
            return 1
        case n.Mul(parts) | n.Call("dot" | "hadamard", parts):
            return sum(degree(part, moves) for part in parts)
        case n.Div(above, below) if not moves(below):
            return degree(above, moves)
        case n.Pow(n.Call("norm", (base,)), n.TWO) | n.Pow(base, n.TWO):
            return 2 * degree(base, moves)
        case n.Add() | n.Neg() | n.Transpose() | n.Entry() | n.Expectation() | n.Relation():
            return max(degree(child, moves) for child in node.children)
        case n.Call("tr" | "diag", (body,)) | n.Fold("sum", body=body):
            return degree(body, moves)
    return inf


def leading_part(node: n.Node, moves: Choice) -> n.Node:
    """The terms of the highest degree: ‖y - X w‖² + bᵀw gives ‖-X w‖²."""
    if not moves(node):
        return node
    if isinstance(node, n.Add):
        highest = degree(node, moves)
        return build.add(*(leading_part(term, moves) for term in node.terms if degree(term, moves) == highest))
    return node.map(lambda child: leading_part(child, moves))
