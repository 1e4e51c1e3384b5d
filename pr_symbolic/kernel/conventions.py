"""Readings of a derivative that other books use. A line that is right only under one of them is not called wrong."""

from collections.abc import Callable, Collection, Iterator

from .. import tree as t
from ..tree.build import add, call, neg, transpose


def other_readings(claim: t.Node, symmetric: Collection[t.Key]) -> Iterator[tuple[t.Node, str]]:
    """The claim under each other convention that changes it, with a note that names the convention."""

    def tied(node: t.Derivative) -> t.Node:
        if node.body.is_scalar and isinstance(node.variable, t.Symbol) and node.variable.key in symmetric:
            return add(node, transpose(node), neg(call("diag", call("diag", node))))
        return node

    def by_denominator(node: t.Derivative) -> t.Node:
        return node if node.body.is_scalar or node.variable.is_scalar else transpose(node)

    conventions = [
        (tied, "it holds only if the mirror entries of a symmetric matrix move together, which gives 2G − diag(G)"),
        (by_denominator, "it holds only if the derivative of a vector by a vector is the transpose of the Jacobian"),
    ]
    for convention, note in conventions:
        if (other := _everywhere(claim, convention)) != claim:
            yield other, note


def _everywhere(node: t.Node, convention: Callable[[t.Derivative], t.Node]) -> t.Node:
    node = node.map(lambda child: _everywhere(child, convention))
    return convention(node) if isinstance(node, t.Derivative) else node
