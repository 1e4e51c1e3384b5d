"""Take the inverse of a product apart."""

from __future__ import annotations

from ...tree import build
from ...tree import nodes as n
from .facts import Facts
from .terms import Term, product
from .tidy import tidy


def invert_products(node: n.Node, facts: Facts) -> n.Node:
    """(c A B)⁻¹ = c⁻¹ B⁻¹ A⁻¹, where every matrix in the product is square."""

    def visit(part: n.Node) -> n.Node:
        match part := part.map(visit):
            case n.Pow(base, n.Neg(n.ONE)) if not base.is_scalar:
                term = Term.of(base)
                if all(matrix.shape.is_square for matrix in term.chain):
                    return product((Term.of(build.inverse(each)) for each in term.chain[::-1]), term.scale**-1).node
        return part

    return tidy(visit(node), facts)
