"""The chain rule through a defined symbol, which keeps its name instead of being written out."""

from __future__ import annotations

from ...tree import Unsupported, build
from ...tree import nodes as n
from ...tree.givens import Definition, Givens
from .differentiate import differentiate
from .facts import Facts


def chain_rule(node: n.Node, facts: Facts, through: n.Symbol) -> n.Node:
    """∇ Σᵢ f(hᵢ) = Σᵢ f′(hᵢ) ∇hᵢ, where the variable enters only through the scalar hᵢ. A column f gives a Jacobian."""
    if not isinstance(node, n.Derivative):
        return node.map(lambda child: chain_rule(child, facts, through))
    kept = (given for given in facts.givens if not (isinstance(given, Definition) and given.symbol.key == through.key))
    frozen = Facts(Givens(tuple(kept)))
    if frozen.depends(node.body, node.variable):
        raise Unsupported(f"the variable must enter only through {through.name}")

    def pulled(body: n.Node) -> n.Node:
        match body:
            case n.Neg() | n.Add():
                return body.map(pulled)
            case n.Fold("sum"):
                return body.replace(body=pulled(body.body))
        if (meaning := frozen.meaning(body)) is not None:
            return pulled(meaning)
        members = {part for part in body.walk() if isinstance(part, n.Symbol) and part.key == through.key}
        if len(members) != 1:
            raise Unsupported(f"each term must hold one {through.name}")
        (member,) = members
        inner = n.Derivative(member, node.variable, style="" if node.variable.is_scalar else "nabla")
        return build.mul(differentiate(body, frozen, member).value, inner if body.is_scalar else build.transpose(inner))

    return pulled(node.body)
