"""Slips in an index, in a limit, or in what is summed."""

from __future__ import annotations

from fractions import Fraction

from .... import tree as t
from ....tree.build import add, neg, number, rational, terms_of
from ...report import Mistake
from ..places import Edit, Place
from ..stock import Stock
from .making import (
    Edits,
    is_term,
    replaced,
)


def wrong_sums(place: Place, stock: Stock) -> Edits:
    node = place.node
    if isinstance(node, t.Fold):
        for index in stock.indices:
            if isinstance(index, t.Symbol) and index not in (*stock.sizes, node.index):
                term = t.substitute(node.body, {node.index: index})
                yield Edit(place, term, Mistake.INDEX, 1.6, "only the term with {0} = {1} is left", (node.index, index))
        if node.where is not None:
            yield Edit(place, node.replace(where=None), Mistake.INDEX, 1.6, "no term should be left out")
    elif is_term(place):
        for fold in dict.fromkeys(part for part in stock.previous.walk() if isinstance(part, t.Fold)):
            if fold.index.key in node.free and fold.index not in place.bound:
                hint = "the sum over {0} is missing"
                yield Edit(place, fold.replace(body=node), Mistake.INDEX, 1.8, hint, (fold.index,))


def wrong_indices(place: Place, stock: Stock) -> Edits:
    node = place.node
    if not node.children:
        labelled = isinstance(place.parent, t.Symbol) and isinstance(node, t.Number)
        for other in dict.fromkeys([*place.bound, *stock.indices]):
            lower_limit = isinstance(place.parent, t.Fold) and place.path[-1] == 1
            if other != node and not (lower_limit and other in stock.sizes):
                yield replaced(place, other, Mistake.INDEX, 1.32 if labelled else 1.1)
    for step in (Fraction(1), Fraction(-1)):
        *rest, last = terms_of(node)
        value = rational(last)
        new = add(node, number(step)) if value is None else add(*rest, number(value + step))
        yield replaced(place, new, Mistake.INDEX, 1.33)
    if isinstance(node, t.Add):
        yield replaced(place, add(*node.terms[:-1], neg(node.terms[-1])), Mistake.INDEX, 1.34)


def swapped_indices(place: Place, _: Stock) -> Edits:
    if isinstance(node := place.node, t.Symbol | t.Entry) and len(node.indices) == 2:
        yield replaced(place, node.replace(indices=node.indices[::-1]), Mistake.INDEX, 1.05)
