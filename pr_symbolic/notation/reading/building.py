"""Small helpers for putting nodes together with their spans."""

from collections.abc import Sequence

from ...tree import Mul, Node, Number

Span = tuple[int, int]

GUESSED = "guessed"
"""The style of a node whose shape is a guess, so that a clash with it proves nothing."""


def join(factors: Sequence[Node]) -> Node:
    return Mul(tuple(factors), span=extent(factors)) if len(factors) > 1 else factors[0]


def extent(nodes: Sequence[Node]) -> Span | None:
    first, last = nodes[0].span, nodes[-1].span
    return (first[0], last[1]) if first and last else None


def is_number(node: Node) -> bool:
    return isinstance(node, Number)


def unplaced(node: Node) -> Node:
    """For use in other texts than the one that its spans point into."""
    return node.map(unplaced).replace(span=None)
