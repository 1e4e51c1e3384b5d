"""Write sums over the entries of a vector as products with it."""

from __future__ import annotations

from collections.abc import Callable

from ...tree import Unsupported, build
from ...tree import nodes as n
from .expand import expanded_terms
from .facts import Facts
from .terms import Term, total
from .tidy import tidy


def in_products(node: n.Node, facts: Facts, vector: n.Symbol, column: Callable[[n.Symbol, n.Node], n.Node]) -> n.Node:
    """Σⱼ cⱼwⱼ = cᵀw and Σⱼ cⱼwⱼ² = wᵀ diag(c) w. `column` names the vector whose entry at an index is given."""

    def has_entry(part: n.Node) -> bool:
        return any(isinstance(each, n.Entry) and each.base == vector for each in part.walk())

    def product(fold: n.Fold, term: Term) -> Term:
        entry = n.Entry(vector, (fold.index,))
        degree = dict(term.scalars).get(entry, 0)
        varying = tuple(p for p in term.scalars if p[0] != entry and fold.index.key in p[0].free)
        weights = Term(scalars=varying).node
        if not degree and not has_entry(weights):
            return Term.of(fold.replace(body=term.node))
        if degree not in (1, 2) or vector.key in weights.free:
            raise Unsupported("this sum is not a product with the vector")
        outside = Term(term.coefficient, tuple(p for p in term.scalars if p[0] != entry and p not in varying))
        named = column(fold.index, weights) if varying else n.Ones(fold.upper)
        if degree == 1:
            return outside * Term.of(n.Mul((n.Transpose(named), vector)))
        return outside * Term.of(n.Mul((n.Transpose(vector), *[build.call("diag", named)] * bool(varying), vector)))

    def visit(part: n.Node) -> n.Node:
        part = part.map(visit)
        if not isinstance(part, n.Fold) or n.Entry(vector, (part.index,)) not in part.walk():
            return part
        if (part.operator, part.lower, part.upper, part.where) != ("sum", n.ONE, vector.shape.rows, None):
            raise Unsupported("this is not a sum over all the entries")
        return total(product(part, term) for term in expanded_terms(part.body, facts, has_entry))

    if has_entry(written := tidy(visit(node), facts)):
        raise Unsupported("an entry stands outside every sum")
    return written
