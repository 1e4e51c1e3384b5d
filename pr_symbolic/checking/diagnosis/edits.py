"""The table of small edits. Each undoes one kind of slip at one place. Nothing here knows whether an edit helps."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import combinations

from ... import tree as t
from ...tree.build import add, call, div, factors_of, inverse, mul, neg, number, power, rational, sqrt, sub, terms_of
from ..report import Mistake
from .places import Edit, Place, shape, size, unsigned
from .stock import Stock

Edits = Iterator[Edit]
SHOULD_BE = "{0} should be {1}"
ONE_TOKEN = 1.9
"""The greatest cost of an edit that mends a slip of the pen."""

_LONGEST = 8  # past this many terms or factors, pairs of them are not tried
_HIGHEST_POWER = 13
_PARTNERS = (("sin", "cos"), ("sinh", "cosh"), ("tan", "cot"), ("sec", "csc"), ("max", "min"), ("floor", "ceil"))


def edits(places: Iterable[Place], stock: Stock) -> Edits:
    for place in places:
        if isinstance(place.node, t.Or):
            yield from _root_signs(place)
        elif not isinstance(place.node, t.Statement):
            for propose in _IN_AN_INDEX if place.role == "index" else _IN_A_VALUE:
                yield from propose(place, stock)


def replaced(place: Place, new: t.Node, mistake: Mistake, cost: float) -> Edit:
    """In an exponent or an index, any change but one of sign is a slip in that exponent or index."""
    if place.role == "value" or mistake is Mistake.INVERSE:
        return Edit(place, new, mistake, cost, SHOULD_BE, (place.node, new))
    return Edit(place, new, Mistake(place.role), cost, f"in the {_part(place)}, {SHOULD_BE}", (place.node, new))


def _part(place: Place) -> str:
    owner = next((node for node in reversed(place.above) if isinstance(node, t.Fold | t.Symbol | t.Entry)), None)
    return "limit" if place.role == "index" and isinstance(owner, t.Fold) else place.role


def is_term(place: Place) -> bool:
    """Whether a whole product stands here, without its sign."""
    return not isinstance(place.parent, t.Mul | t.Transpose) and not isinstance(place.node, t.Neg | t.Statement)


def in_a_fraction(place: Place) -> bool:
    """Whether this is one half of a plain fraction, which is a single number."""
    return isinstance(place.parent, t.Div) and rational(place.parent) is not None


def _is_matrix(node: t.Node) -> bool:
    return shape(node) not in (None, t.SCALAR)


def _is_square(node: t.Node) -> bool:
    return _is_matrix(node) and node.shape.is_square


def _signs(place: Place, _: Stock) -> Edits:
    node, parent = place.node, place.parent
    if not isinstance(parent, t.Mul | t.Neg | t.Transpose) and node != t.ZERO:
        inverts = isinstance(parent, t.Pow) and place.role == "exponent" and _is_matrix(parent.base)
        mistake = Mistake.INVERSE if inverts else Mistake.SIGN
        if isinstance(node, t.Add):
            flipped = t.Add(tuple(map(neg, node.terms)))
            if len(flipped.terms) == 2 and isinstance(flipped.terms[0], t.Neg):
                flipped = t.Add(flipped.terms[::-1])
            yield Edit(place, flipped, mistake, 1.1, "the signs are reversed: " + SHOULD_BE, (node, flipped))
        else:
            cost = 0.95 if isinstance(node, t.Neg) or isinstance(parent, t.Add | t.Relation) else 1
            yield Edit(place, neg(node), mistake, cost, _sign_hint(node, mistake), (unsigned(node),))
    if isinstance(node, t.Add) and len(node.terms) <= _LONGEST:
        count = len(node.terms)
        runs = [range(a, b + 1) for a, b in combinations(range(count), 2)]
        for run in runs:
            new = t.Add(tuple(neg(term) if k in run else term for k, term in enumerate(node.terms)))
            hint = "a minus before a bracket changes the sign of every term in it: " + SHOULD_BE
            yield Edit(
                place, new, Mistake.SIGN, 1.6, hint, tuple(add(*sum_.terms[run[0] : run.stop]) for sum_ in (node, new))
            )


def _root_signs(place: Place) -> Edits:
    new = place.node.map(lambda part: part.replace(right=neg(part.right)) if isinstance(part, t.Relation) else part)
    yield Edit(place, new, Mistake.SIGN, 1.3, "the signs of the roots are reversed: x - a is zero at a, not at -a")


def _sign_hint(node: t.Node, mistake: Mistake) -> str:
    if mistake is Mistake.INVERSE:
        return "the power {0} is of the matrix where it should be of its inverse, or the other way round"
    return "there should be no minus sign before {0}" if isinstance(node, t.Neg) else "{0} needs a minus sign"


def _numbers(place: Place, stock: Stock) -> Edits:
    """The commonest wrong numbers. Any other is solved for."""
    node = place.node
    if not isinstance(node, t.Number):
        return
    if place.role == "exponent":
        counted = isinstance(parent := place.parent, t.Pow) and parent.base in stock.sizes
        near = (node.value + 1, node.value - 1, node.value * 2, node.value / 2)
        for value in (*near, *range(1, _HIGHEST_POWER)):
            edit = replaced(place, number(value), Mistake.EXPONENT, 1.15 if value in near else 1.55)
            yield from [edit._replace(mistake=Mistake.FACTOR) if counted else edit] if value else []
    for symbol in stock.sizes:
        yield replaced(place, symbol, Mistake.FACTOR, 1.5)


def _factors(place: Place, stock: Stock) -> Edits:
    node = place.node
    if isinstance(node, t.Mul):
        for k, factor in enumerate(node.factors):
            rest = mul(*node.factors[:k], *node.factors[k + 1 :])
            mistake = Mistake.TERM if _is_matrix(factor) else Mistake.FACTOR
            yield _said(
                replaced(place, rest, mistake, 1.2 + size(factor) / 10), "the factor {0} does not belong", factor
            )
    if isinstance(node, t.Div):
        edit = replaced(place, node.numerator, Mistake.FACTOR, 1.3 + size(node.denominator) / 10)
        yield _said(edit, "there should be no division by {0}", node.denominator)
    if not is_term(place) or node == t.ZERO or in_a_fraction(place):
        return
    for factor in (t.TWO, *stock.sizes):
        if factor != t.TWO and _is_summed_constant(place, factor, stock):
            yield _said(
                multiplied(place, factor, 1.2),
                "a constant summed over {0} is counted {1} times",
                *_range(factor, stock),
            )
        else:
            yield multiplied(place, factor, 1.35)
        yield multiplied(place, div(t.ONE, factor), 1.4)


def multiplied(place: Place, factor: t.Node, cost: float) -> Edit:
    edit = replaced(place, scaled(place.node, factor), Mistake.FACTOR, cost + 0.08 * isinstance(place.node, t.Add))
    renumbered = isinstance(factors_of(place.node)[0], t.Number) and rational(factor) is not None
    return edit if renumbered else _said(edit, "a factor of {0} is missing", factor)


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


def scaled(node: t.Node, factor: t.Node) -> t.Node:
    """The product as a person would write it, with one number in front and one fraction."""
    if isinstance(factor, t.Neg):
        return neg(scaled(node, factor.operand))
    first, *rest = factors_of(node)
    if (a := rational(first)) is not None and (b := rational(factor)) is not None:
        return mul(number(a * b), *rest)
    if a is not None and isinstance(factor, t.Mul) and (b := rational(factor.factors[0])) is not None:
        return mul(number(a * b), *factor.factors[1:], *rest)
    if isinstance(first, t.Div):
        top, bottom = (factor.numerator, factor.denominator) if isinstance(factor, t.Div) else (factor, t.ONE)
        return mul(
            first.replace(numerator=_times(first.numerator, top), denominator=_times(first.denominator, bottom)), *rest
        )
    if isinstance(first, t.Number):
        return mul(scaled(factor, first), *rest) if isinstance(factor, t.Div) else mul(first, factor, *rest)
    if first == factor and first.is_scalar:
        return mul(power(first, 2), *rest)
    return mul(node, factor) if isinstance(factor, t.Call) else mul(factor, node)


def _times(node: t.Node, factor: t.Node) -> t.Node:
    return node if factor == t.ONE else scaled(node, factor)


def _terms(place: Place, stock: Stock) -> Edits:
    node = place.node
    if isinstance(node, t.Add):
        for k, term in enumerate(node.terms):
            edit = replaced(
                place, add(*node.terms[:k], *node.terms[k + 1 :]), Mistake.TERM, 1.4 + min(size(term), 4) / 10
            )
            yield _said(edit, "the term {0} does not belong", term)
    if isinstance(place.parent, t.Add | t.Neg) and not isinstance(node, t.Add):
        return
    if isinstance(node, t.Add) or is_term(place):
        for term in dict.fromkeys((t.ONE, *stock.terms)):
            if shape(term) == shape(node) and rational(node) is None and term not in terms_of(node):
                cost = 1.8 if term == t.ONE and place.role == "exponent" else 2.2 + size(term) / 20
                for signed in (term, neg(term)):
                    yield _said(
                        replaced(place, add(node, signed), Mistake.TERM, cost), "the term {0} is missing", signed
                    )
        if shape(node) == t.SCALAR and isinstance(place.parent, t.Relation):
            yield replaced(place, sub(t.ONE, node), Mistake.TERM, 2.1)
    if isinstance(node, t.Mul) and isinstance(node.factors[0], t.Number) and len(node.factors) > 2:
        head = t.Mul(node.factors[:2])
        for new in (add(head, t.ONE), sub(head, t.ONE)):
            yield Edit(place, t.Mul((new, *node.factors[2:])), Mistake.TERM, 2.3, SHOULD_BE, (head, new))


def _transposed(node: t.Node) -> t.Node:
    return node.operand if isinstance(node, t.Transpose) else t.Transpose(node)


def _transposes(place: Place, _: Stock) -> Edits:
    node = place.node
    if _is_matrix(node) and not isinstance(place.parent, t.Transpose) and not isinstance(node, t.Neg | t.Identity):
        hint = "{0} should not be transposed" if isinstance(node, t.Transpose) else "{0} should be transposed"
        cost = 1 if isinstance(node, t.Symbol | t.Transpose) else 1.48 if isinstance(node, t.Mul) else 1.2
        yield Edit(place, _transposed(node), Mistake.TRANSPOSE, cost, hint, (getattr(node, "operand", node),))
    if isinstance(node, t.Mul) and len(node.factors) <= _LONGEST:
        if _is_matrix(node):
            scalars = [factor for factor in node.factors if factor.is_scalar]
            new = t.Mul((*scalars, *(_transposed(f) for f in reversed(node.factors) if not f.is_scalar)))
            yield Edit(
                place,
                new,
                Mistake.TRANSPOSE,
                1.25,
                "this is the transpose of what is wanted: " + SHOULD_BE,
                (node, new),
            )
        for a, b in combinations((k for k, factor in enumerate(node.factors) if _is_matrix(factor)), 2):
            new = t.Mul(tuple(_transposed(f) if k in (a, b) else f for k, f in enumerate(node.factors)))
            vectors = node.factors[a].shape.is_vector and b == a + 1
            hint = "an inner product is a number, and an outer product a matrix: " if vectors else ""
            yield Edit(place, new, Mistake.TRANSPOSE, 1.05 if vectors else 1.3, hint + SHOULD_BE, (node, new))


def _orders(place: Place, stock: Stock) -> Edits:
    node = place.node
    if not isinstance(node, t.Mul) or len(node.factors) > _LONGEST:
        return
    factors = node.factors
    for a, b in combinations((k for k, factor in enumerate(factors) if _is_matrix(factor)), 2):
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
            case t.Pow(t.Mul() as base, t.Neg(t.ONE)) if _is_matrix(base):
                return "the inverse of a product reverses its factors"
    return "matrices do not commute"


def _inverses(place: Place, _: Stock) -> Edits:
    node = place.node
    match node:
        case t.Pow(base, t.Neg(t.ONE)):
            yield Edit(place, base, Mistake.INVERSE, 0.9, "{0} should not be inverted", (base,))
        case t.Div(numerator, denominator) if shape(numerator) == t.SCALAR:
            new = div(denominator, numerator)
            yield Edit(place, new, Mistake.INVERSE, 1.45, "the fraction is upside down: " + SHOULD_BE, (node, new))
        case _ if _is_square(node) and not isinstance(node, t.Neg | t.Identity) and not isinstance(place.parent, t.Pow):
            yield Edit(place, inverse(node), Mistake.INVERSE, 1.1, "{0} should be inverted", (node,))
        case t.Symbol() | t.Add() | t.Call() if shape(node) == t.SCALAR and place.role == "value":
            yield replaced(place, div(t.ONE, node), Mistake.INVERSE, 2.05)


def _exponents(place: Place, stock: Stock) -> Edits:
    node = place.node
    if isinstance(node, t.Pow) and node.exponent != neg(t.ONE):
        yield replaced(place, node.base, Mistake.FACTOR if node.base in stock.sizes else Mistake.EXPONENT, 1.15)
    if isinstance(node, t.Pow | t.Neg) or node in (t.ZERO, t.ONE) or not (shape(node) and node.shape.is_square):
        return
    if (isinstance(place.parent, t.Pow) and place.path[-1] == 0) or isinstance(node, t.Div):
        return
    number_like = node in stock.sizes or rational(node) is not None
    mistake, extra = (Mistake.FACTOR, 0.5) if number_like else (Mistake.EXPONENT, 0.1 * isinstance(node, t.Mul))
    yield replaced(place, t.Pow(node, t.TWO), mistake, 1.25 + extra)
    yield replaced(place, sqrt(node), mistake, 1.6 + extra)
    yield replaced(place, power(node, 3), mistake, 1.7 + extra)
    for count in stock.sizes:
        edit = replaced(place, t.Pow(node, count), Mistake.EXPONENT, 1.5)
        over = _range(count, stock, "prod")
        yield _said(edit, "a constant in a product over {0} comes out to the power {1}", *over) if over else edit


def _symbols(place: Place, stock: Stock) -> Edits:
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
        own = [symbol for symbol in stock.symbols if symbol.key in node.free][:_LONGEST]
        for a, b in combinations(own, 2):
            if a.declared == b.declared:
                new = t.substitute(node, {a: b, b: a})
                yield Edit(place, new, Mistake.SYMBOL, 2, "{0} and {1} have changed places", (a, b))


def _borrowed(place: Place, stock: Stock) -> Edits:
    """A factor that the previous line, or a definition, has and this one lacks."""
    node = place.node
    if not is_term(place) or place.role != "value":
        return
    factors = factors_of(node)
    for piece in stock.pieces:
        if _is_matrix(piece) and size(piece) <= 3 and (_is_matrix(node) or any(map(_is_matrix, factors))):
            for new in dict.fromkeys([piece, _transposed(piece)]):
                for k in range(len(factors) + 1):
                    product = mul(*factors[:k], new, *factors[k:])
                    yield Edit(
                        place, product, Mistake.TERM, 1.7 + size(piece) / 10, "the factor {0} is missing", (new,)
                    )
        elif not _is_matrix(piece) and any(index.key in piece.free for index in place.bound):
            yield multiplied(place, piece, 2.3 + size(piece) / 10)


def _identities(place: Place, _: Stock) -> Edits:
    """A scalar that is added to a matrix, or set equal to one, stands for a multiple of the identity."""
    if is_term(place) and shape(place.node) == t.SCALAR and place.above:
        around = place.above[-1 - (isinstance(place.parent, t.Neg) and len(place.above) > 1)]
        for other in filter(_is_square, around.children if isinstance(around, t.Add | t.Relation) else ()):
            yield replaced(place, mul(place.node, t.Identity(other.shape.rows)), Mistake.SHAPE, 1.1)


def _sums(place: Place, stock: Stock) -> Edits:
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


def _indices(place: Place, stock: Stock) -> Edits:
    node = place.node
    if not node.children:
        labelled = isinstance(place.parent, t.Symbol) and isinstance(node, t.Number)
        for other in dict.fromkeys([*place.bound, *stock.indices]):
            if other != node:
                yield replaced(place, other, Mistake.INDEX, 1.32 if labelled else 1.1)
    for step in (Fraction(1), Fraction(-1)):
        *rest, last = terms_of(node)
        value = rational(last)
        new = add(node, number(step)) if value is None else add(*rest, number(value + step))
        yield replaced(place, new, Mistake.INDEX, 1.33)


def _swapped_indices(place: Place, _: Stock) -> Edits:
    if isinstance(node := place.node, t.Symbol | t.Entry) and len(node.indices) == 2:
        yield replaced(place, node.replace(indices=node.indices[::-1]), Mistake.INDEX, 1.05)


def absolute_values(places: Iterable[Place]) -> Edits:
    for place in places:
        if place.role == "value" and not isinstance(place.node, t.Statement | t.Neg) and place.node.free:
            yield replaced(place, call("abs", place.node), Mistake.DOMAIN, 1 + size(place.node) / 10)


def _said(edit: Edit, hint: str, *shown: t.Node) -> Edit:
    """In words of its own, unless it is in an exponent or an index, which is the thing to say."""
    return edit._replace(hint=hint, shown=shown) if edit.place.role == "value" else edit


_Proposer = Callable[[Place, Stock], Edits]
_IN_AN_INDEX: tuple[_Proposer, ...] = (_indices,)
_IN_A_VALUE: tuple[_Proposer, ...] = (
    _signs,
    _transposes,
    _orders,
    _inverses,
    _exponents,
    _numbers,
    _symbols,
    _swapped_indices,
    _factors,
    _terms,
    _identities,
    _sums,
    _borrowed,
)
