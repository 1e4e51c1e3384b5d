"""Slips of transpose, order and inverse, and the identity left out."""

from __future__ import annotations

from itertools import combinations

from .... import tree as t
from ....notation.reading.knowledge import shape_or_none
from ....tree.build import div, inverse, mul
from ...report import Mistake
from ..places import Edit, Place
from ..stock import Stock
from .making import (
    LONGEST,
    SHOULD_BE,
    Edits,
    is_matrix,
    is_square,
    is_term,
    replaced,
    transposed,
)


def wrong_transposes(place: Place, _: Stock) -> Edits:
    node = place.node
    if (
        is_matrix(node)
        and not isinstance(place.parent, t.Transpose | t.Entry)
        and not isinstance(node, t.Neg | t.Identity)
    ):
        hint = "{0} should not be transposed" if isinstance(node, t.Transpose) else "{0} should be transposed"
        cost = 1 if isinstance(node, t.Symbol | t.Transpose) else 1.48 if isinstance(node, t.Mul) else 1.2
        yield Edit(place, transposed(node), Mistake.TRANSPOSE, cost, hint, (getattr(node, "operand", node),))
    if isinstance(node, t.Mul) and len(node.factors) <= LONGEST:
        if is_matrix(node):
            scalars = [factor for factor in node.factors if factor.is_scalar]
            new = t.Mul((*scalars, *(transposed(f) for f in reversed(node.factors) if not f.is_scalar)))
            yield Edit(
                place,
                new,
                Mistake.TRANSPOSE,
                1.25,
                "this is the transpose of what is wanted: " + SHOULD_BE,
                (node, new),
            )
        for a, b in combinations((k for k, factor in enumerate(node.factors) if is_matrix(factor)), 2):
            new = t.Mul(tuple(transposed(f) if k in (a, b) else f for k, f in enumerate(node.factors)))
            vectors = node.factors[a].shape.is_vector and b == a + 1
            hint = "an inner product is a number, and an outer product a matrix: " if vectors else ""
            yield Edit(place, new, Mistake.TRANSPOSE, 1.05 if vectors else 1.3, hint + SHOULD_BE, (node, new))


def wrong_orders(place: Place, stock: Stock) -> Edits:
    node = place.node
    if not isinstance(node, t.Mul) or len(node.factors) > LONGEST:
        return
    factors = node.factors
    for a, b in combinations((k for k, factor in enumerate(factors) if is_matrix(factor)), 2):
        run = factors[a : b + 1]
        for moved in dict.fromkeys([run[::-1], (*run[1:], run[0]), (run[-1], *run[:-1])]):
            new = t.Mul((*factors[:a], *moved, *factors[b + 1 :]))
            cost = 1.1 if len(run) == 2 else 1.4
            yield Edit(place, new, Mistake.ORDER, cost, f"{_why_order(stock)}: {SHOULD_BE}", (t.Mul(run), t.Mul(moved)))


def _why_order(stock: Stock) -> str:
    for node in stock.previous.walk():
        match node:
            case t.Transpose(t.Mul()):
                return "the transpose of a product reverses its factors"
            case t.Pow(t.Mul() as base, t.Neg(t.ONE)) if is_matrix(base):
                return "the inverse of a product reverses its factors"
    return "matrices do not commute"


def wrong_inverses(place: Place, _: Stock) -> Edits:
    node = place.node
    match node:
        case t.Pow(base, t.Neg(t.ONE)):
            yield Edit(place, base, Mistake.INVERSE, 0.9, "{0} should not be inverted", (base,))
        case t.Div(numerator, denominator) if shape_or_none(numerator) == t.SCALAR:
            new = div(denominator, numerator)
            yield Edit(place, new, Mistake.INVERSE, 1.45, "the fraction is upside down: " + SHOULD_BE, (node, new))
        case _ if is_square(node) and not isinstance(node, t.Neg | t.Identity) and not isinstance(place.parent, t.Pow):
            yield Edit(place, inverse(node), Mistake.INVERSE, 1.1, "{0} should be inverted", (node,))
        case t.Mul() if isinstance(place.parent, t.Mul) and shape_or_none(node) == t.SCALAR:
            yield Edit(place, inverse(node), Mistake.INVERSE, 1.45, "{0} should be inverted", (node,))
        case t.Symbol() | t.Add() | t.Call() if shape_or_none(node) == t.SCALAR and place.role == "value":
            yield replaced(place, div(t.ONE, node), Mistake.INVERSE, 2.05)


def lost_identities(place: Place, _: Stock) -> Edits:
    """A scalar that is added to a matrix, or set equal to one, stands for a multiple of the identity."""
    if is_term(place) and shape_or_none(place.node) == t.SCALAR and place.above:
        around = place.above[-1 - (isinstance(place.parent, t.Neg) and len(place.above) > 1)]
        for other in filter(is_square, around.children if isinstance(around, t.Add | t.Relation) else ()):
            yield replaced(place, mul(place.node, t.Identity(other.shape.rows)), Mistake.SHAPE, 1.1)
