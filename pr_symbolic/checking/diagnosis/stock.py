"""The symbols and pieces of formula that are at hand, from which a repair may borrow."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from ... import tree as t
from ...notation.reading.knowledge import shape_or_none
from ...tree.build import rational
from .places import Place, size, unsigned
from .slip import Slip

_MOST = 40
_LARGEST_PIECE = 14


class Stock:
    """Each list has first what the author saw last."""

    def __init__(self, slip: Slip) -> None:
        self.givens = givens = slip.kernel.givens
        self.previous = slip.previous
        self._near = (slip.previous, slip.statement)
        definitions = givens.definitions.values()
        self._far = (
            *(definition.body for definition in definitions),
            *(definition.symbol for definition in definitions if not definition.parameters),
            *(premise.statement for premise in givens.premises),
            *(parameter for law in givens.laws.values() for parameter in law.parameters),
        )

    @cached_property
    def _places(self) -> list[Place]:
        return [place for node in (*self._near, *self._far) for place in Place(node).below()]

    @cached_property
    def symbols(self) -> list[t.Symbol]:
        found = (place.node for place in self._places if place.role != "index")
        return list(dict.fromkeys([*(node for node in found if isinstance(node, t.Symbol)), *self.sizes]))[:_MOST]

    @cached_property
    def sizes(self) -> list[t.Symbol]:
        declared = self.givens.declarations.values()
        return [each.symbol for each in declared if each.domain in ("size", "natural") and not each.symbol.indices]

    @cached_property
    def indices(self) -> list[t.Node]:
        return _distinct(place.node for place in self._places if place.role == "index" and not place.node.children)

    @cached_property
    def pieces(self) -> list[t.Node]:
        """Small formulas of any shape, other than plain numbers."""
        nodes = (place.node for place in self._places if place.role != "index")
        return _distinct(
            node
            for node in (*self.sizes, *nodes)
            if not isinstance(node, t.Statement | t.Neg | t.Derivative | t.Limit | t.Integral)
            if rational(node) is None and shape_or_none(node) and size(node) <= _LARGEST_PIECE
        )

    @cached_property
    def terms(self) -> list[t.Node]:
        """The terms of the previous line's sums, without their signs."""
        terms = (term for node in self.previous.walk() if isinstance(node, t.Add) for term in node.terms)
        return _distinct(unsigned(term) for term in terms if shape_or_none(term))

    @cached_property
    def _seen(self) -> frozenset[t.Node]:
        return frozenset(self.previous.walk())

    def copied(self, place: Place) -> bool:
        """Whether this place, with what is next to it, came over unchanged, and so is less likely to be the fault."""
        if isinstance(place.parent, t.Relation) and isinstance(self.previous, t.Relation):
            return place.node in self.previous.children
        return (place.node if size(place.node) > 1 else place.parent) in self._seen


def _distinct(nodes: Iterable[t.Node]) -> list[t.Node]:
    return list(dict.fromkeys(nodes))[:_MOST]
