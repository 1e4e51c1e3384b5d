"""Slips of sign, factor, term, exponent and symbol."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations

from .... import tree as t
from ....notation.reading.knowledge import shape_or_none
from ....tree.build import add, call, div, factors_of, mul, neg, number, power, rational, sqrt, sub, terms_of
from ...report import Mistake
from ..places import Edit, Place, size, unsigned
from ..stock import Stock
from .making import (
    LONGEST,
    SHOULD_BE,
    Edits,
    in_a_fraction,
    is_matrix,
    is_square,
    is_term,
    multiplied,
    replaced,
    said,
    transposed,
)

_HIGHEST_POWER = 13
_PARTNERS = (("sin", "cos"), ("sinh", "cosh"), ("tan", "cot"), ("sec", "csc"), ("max", "min"), ("floor", "ceil"))


def wrong_signs(place: Place, _: Stock) -> Edits:
    node, parent = place.node, place.parent
    if not isinstance(parent, t.Mul | t.Neg | t.Transpose) and node != t.ZERO:
        inverts = isinstance(parent, t.Pow) and place.role == "exponent" and is_matrix(parent.base)
        mistake = Mistake.INVERSE if inverts else Mistake.SIGN
        if isinstance(node, t.Add):
            flipped = t.Add(tuple(map(neg, node.terms)))
            if len(flipped.terms) == 2 and isinstance(flipped.terms[0], t.Neg):
                flipped = t.Add(flipped.terms[::-1])
            yield Edit(place, flipped, mistake, 1.1, "the signs are reversed: " + SHOULD_BE, (node, flipped))
        else:
            cost = 0.95 if isinstance(node, t.Neg) or isinstance(parent, t.Add | t.Relation) else 1
            yield Edit(place, neg(node), mistake, cost, _sign_hint(node, mistake), (unsigned(node),))
    if isinstance(node, t.Add) and len(node.terms) <= LONGEST:
        count = len(node.terms)
        runs = [range(a, b + 1) for a, b in combinations(range(count), 2)]
        for run in runs:
            new = t.Add(tuple(neg(term) if k in run else term for k, term in enumerate(node.terms)))
            hint = "a minus before a bracket changes the sign of every term in it: " + SHOULD_BE
            yield Edit(
                place, new, Mistake.SIGN, 1.6, hint, tuple(add(*sum_.terms[run[0] : run.stop]) for sum_ in (node, new))
            )


def reversed_roots(place: Place) -> Edits:
    new = place.node.map(lambda part: part.replace(right=neg(part.right)) if isinstance(part, t.Relation) else part)
    yield Edit(place, new, Mistake.SIGN, 1.3, "the signs of the roots are reversed: x - a is zero at a, not at -a")


def _sign_hint(node: t.Node, mistake: Mistake) -> str:
    if mistake is Mistake.INVERSE:
        return "the power {0} has the wrong sign, so the matrix and its inverse have changed places"
    return "there should be no minus sign before {0}" if isinstance(node, t.Neg) else "{0} needs a minus sign"


def wrong_numbers(place: Place, stock: Stock) -> Edits:
    """The commonest wrong numbers. Any other is solved for."""
    node = place.node
    if not isinstance(node, t.Number):
        return
    if place.role == "exponent":
        counted = isinstance(parent := place.parent, t.Pow) and _divides_by_a_count(place, parent.base, stock)
        near = (node.value + 1, node.value - 1, node.value * 2, node.value / 2)
        for value in (*near, *range(1, _HIGHEST_POWER)):
            edit = replaced(place, number(value), Mistake.EXPONENT, 1.15 if value in near else 1.55)
            yield from [edit._replace(mistake=Mistake.FACTOR) if counted else edit] if value else []
    elif any(isinstance(outer, t.Call | t.Pow) for outer in place.above):
        # Under a sine or a high power, solving may not find the number.
        yield from (replaced(place, number(k), Mistake.FACTOR, 1.65) for k in range(1, 10) if k != node.value)
    for symbol in stock.sizes:
        yield replaced(place, symbol, Mistake.FACTOR, 1.5)


def _divides_by_a_count(place: Place, base: t.Node, stock: Stock) -> bool:
    """1/N for 1/N² is a lost factor 1/N, rather than a slip in a power."""
    below = any(isinstance(node, t.Div) and step == 1 for node, step in zip(place.above, place.path, strict=True))
    return below and base in stock.sizes


def wrong_factors(place: Place, stock: Stock) -> Edits:
    node = place.node
    if isinstance(node, t.Mul):
        for k, factor in enumerate(node.factors):
            rest = mul(*node.factors[:k], *node.factors[k + 1 :])
            mistake = Mistake.TERM if is_matrix(factor) else Mistake.FACTOR
            yield said(
                replaced(place, rest, mistake, 1.2 + size(factor) / 10), "the factor {0} does not belong", factor
            )
    if isinstance(node, t.Div):
        edit = replaced(place, node.numerator, Mistake.FACTOR, 1.3 + size(node.denominator) / 10)
        yield said(edit, "there should be no division by {0}", node.denominator)
    if not is_term(place) or node == t.ZERO or in_a_fraction(place):
        return
    for factor in (t.TWO, *stock.sizes):
        if factor != t.TWO and _is_summed_constant(place, factor, stock):
            yield said(
                multiplied(place, factor, 1.2),
                "a constant summed over {0} is counted {1} times",
                *_range(factor, stock),
            )
        else:
            yield multiplied(place, factor, 1.35)
        yield multiplied(place, div(t.ONE, factor), 1.4)


def _range(count: t.Node, stock: Stock, operator: str = "sum") -> tuple[t.Node, ...]:
    """The index and the length of a sum or a product of the previous line that has this many terms."""
    folds = (node for node in stock.previous.walk() if isinstance(node, t.Fold) and node.operator == operator)
    return next(((fold.index, count) for fold in folds if (fold.lower, fold.upper) == (t.ONE, count)), ())


def _is_summed_constant(place: Place, count: t.Node, stock: Stock) -> bool:
    summed = any(isinstance(node, t.Fold) for node in place.node.walk())
    return (
        bool(_range(count, stock))
        and not (place.bound or summed)
        and isinstance(place.parent, t.Add | t.Neg | t.Relation)
    )


def wrong_terms(place: Place, stock: Stock) -> Edits:
    node = place.node
    if isinstance(node, t.Add):
        for k, term in enumerate(node.terms):
            edit = replaced(
                place, add(*node.terms[:k], *node.terms[k + 1 :]), Mistake.TERM, 1.4 + min(size(term), 4) / 10
            )
            yield said(edit, "the term {0} does not belong", term)
    if isinstance(place.parent, t.Add | t.Neg) and not isinstance(node, t.Add):
        return
    if isinstance(node, t.Add) or is_term(place):
        ridges = [mul(s, t.Identity(node.shape.rows)) for s in stock.symbols if s.is_scalar and is_square(node)]
        for term in dict.fromkeys((t.ONE, *stock.terms, *ridges)):
            if shape_or_none(term) == shape_or_none(node) and rational(node) is None and term not in terms_of(node):
                cost = 1.8 if term == t.ONE and place.role == "exponent" else 2.2 + size(term) / 20
                for signed in (term, neg(term)):
                    yield said(
                        replaced(place, add(node, signed), Mistake.TERM, cost), "the term {0} is missing", signed
                    )
        if shape_or_none(node) == t.SCALAR and isinstance(place.parent, t.Relation):
            yield replaced(place, sub(t.ONE, node), Mistake.TERM, 2.1)
    if isinstance(node, t.Mul) and isinstance(node.factors[0], t.Number) and len(node.factors) > 2:
        head = t.Mul(node.factors[:2])
        for new in (add(head, t.ONE), sub(head, t.ONE)):
            yield Edit(place, t.Mul((new, *node.factors[2:])), Mistake.TERM, 2.3, SHOULD_BE, (head, new))


def wrong_exponents(place: Place, stock: Stock) -> Edits:
    node = place.node
    if isinstance(node, t.Pow) and node.exponent != neg(t.ONE):
        yield replaced(
            place, node.base, Mistake.FACTOR if _divides_by_a_count(place, node.base, stock) else Mistake.EXPONENT, 1.15
        )
    if isinstance(node, t.Pow | t.Neg) or node in (t.ZERO, t.ONE) or not (shape_or_none(node) and node.shape.is_square):
        return
    if (isinstance(place.parent, t.Pow) and place.path[-1] == 0) or isinstance(node, t.Div):
        return
    number_like = _divides_by_a_count(place, node, stock) or rational(node) is not None
    mistake, extra = (Mistake.FACTOR, 0.5) if number_like else (Mistake.EXPONENT, 0.1 * isinstance(node, t.Mul))
    yield replaced(place, t.Pow(node, t.TWO), mistake, 1.25 + extra)
    yield replaced(place, sqrt(node), mistake, 1.6 + extra)
    yield replaced(place, power(node, 3), mistake, 1.7 + extra)
    for count in stock.sizes:
        edit = replaced(place, t.Pow(node, count), Mistake.EXPONENT, 1.5)
        over = _range(count, stock, "prod")
        yield said(edit, "a constant in a product over {0} comes out to the power {1}", *over) if over else edit


def wrong_symbols(place: Place, stock: Stock) -> Edits:
    node = place.node
    if isinstance(node, t.Symbol):
        for other in stock.symbols:
            if other.indices and len(other.indices) == len(node.indices) and other.name != node.name:
                other = other.replace(indices=node.indices)
            if other != node:
                labels = not any(index.free for index in (*node.indices, *other.indices))
                mistake = Mistake.INDEX if other.key == node.key and not labels else Mistake.SYMBOL
                cost = 1.28 if other.declared == node.declared else 2.6
                yield replaced(place, other, Mistake.FACTOR if {node, other} <= {*stock.sizes} else mistake, cost)
    if isinstance(node, t.Call):
        for pair in _PARTNERS:
            if node.name in pair:
                yield replaced(place, node.replace(name=pair[pair[0] == node.name]), Mistake.SYMBOL, 1.5)
    if isinstance(place.parent, t.Relation):
        own = [symbol for symbol in stock.symbols if symbol.key in node.free][:LONGEST]
        for a, b in combinations(own, 2):
            if a.declared == b.declared:
                new = t.substitute(node, {a: b, b: a})
                yield Edit(place, new, Mistake.SYMBOL, 2, "{0} and {1} have changed places", (a, b))


def lost_factors(place: Place, stock: Stock) -> Edits:
    """A factor that the previous line, or a definition, has and this one lacks."""
    node = place.node
    if not is_term(place) or place.role != "value":
        return
    factors = factors_of(node)
    for piece in stock.pieces:
        if is_matrix(piece) and size(piece) <= 3 and (is_matrix(node) or any(map(is_matrix, factors))):
            for new in dict.fromkeys([piece, transposed(piece)]):
                for k in range(len(factors) + 1):
                    product = mul(*factors[:k], new, *factors[k:])
                    yield Edit(
                        place, product, Mistake.TERM, 1.7 + size(piece) / 10, "the factor {0} is missing", (new,)
                    )
        elif not is_matrix(piece) and any(index.key in piece.free for index in place.bound):
            yield multiplied(place, piece, 2.3 + size(piece) / 10)


def absolute_values(places: Iterable[Place]) -> Edits:
    for place in places:
        if place.role == "value" and not isinstance(place.node, t.Statement | t.Neg) and place.node.free:
            yield replaced(place, call("abs", place.node), Mistake.DOMAIN, 1 + size(place.node) / 10)
