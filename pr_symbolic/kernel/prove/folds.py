"""Lowers what binds a variable: sums and products over any range, integrals and limits."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ... import tree as t
from . import powers, signs, sums
from .algebra import Sign
from .factoring import factor, reciprocal
from .ring import Index, Kind, Poly, Undefined

if TYPE_CHECKING:
    from .lowering import Lowering

MOST_TERMS = 60  # written out one by one


def fold(lower: Lowering, node: t.Fold) -> Poly:
    """A range becomes a difference of two that start at 1 and end at a plain size, and a few single terms."""
    ring, algebra = lower.ring, lower.algebra
    if node.operator not in ("sum", "prod") and (over := over_plain_range(lower, node)):
        return (_extreme if node.operator in ("max", "min") else _position)(lower, *over, "min" in node.operator)
    if node.operator not in ("sum", "prod") or node.upper == t.Constant("infinity"):
        index = ring.variable(None)
        inner = lower.binding(node.index, algebra.number(index))
        where = inner.truth(node.where) if node.where else ring.one
        limits = [_limit(lower, node.lower), _limit(lower, node.upper)]
        return ring.of(ring.atom(Kind.OPAQUE, node.operator, [*limits, where, inner(node.body)], [index]))
    first, last = lower(node.lower), lower(node.upper)
    count = last - first + 1
    if count.is_constant and count.offset <= MOST_TERMS:
        return _join(lower, node, [_term(lower, node, first + k) for k in range(int(count.offset.floor()))], [])
    if not (algebra.is_integer(first) and algebra.is_integer(last)) or not _counts(lower, count):
        raise t.Unsupported("a range that may run backwards")
    try:
        (added, removed), (before, restored) = (_up_to(lower, node, end, ring.zero) for end in (last, first - 1))
    except Undefined:
        # A term outside the range does not exist, so the index is shifted instead.
        try:
            return _join(lower, node, *_up_to(lower, node, count, first - 1))
        except Undefined:
            return _plain(lower, node, count, first - 1)
    return _join(lower, node, added + restored, removed + before)


def over_plain_range(lower: Lowering, node: t.Fold) -> tuple[Poly, Index] | None:
    """The body at a new variable, if the index takes every value from 1 to a fixed size."""
    ring = lower.ring
    if node.lower != t.ONE or node.where or node.upper == t.Constant("infinity") or ring.variables(lower(node.upper)):
        return None
    index = ring.variable(ring.fixed(lower(node.upper)))
    return lower.binding(node.index, lower.algebra.number(index))(node.body), index


def _varying(lower: Lowering, body: Poly, index: Index) -> tuple[Poly, Poly, Poly]:
    """The body as an offset, plus a positive scale times a part that varies."""
    ring = lower.ring
    offset = Poly(ring, {term: c for term, c in body if not any(index in atom[1] for atom, _ in term)})
    constant, factors = factor(body - offset)
    fixed = [item for item in factors if index not in item[0][1]]
    sign = signs.sign(lower.algebra, scale := ring.monomial(fixed, constant)) if constant else Sign.ZERO
    if sign not in (Sign.POSITIVE, Sign.NEGATIVE):
        return offset, ring.one, body - offset
    direction = 1 if sign == Sign.POSITIVE else -1
    return offset, scale * direction, ring.monomial(item for item in factors if item not in fixed) * direction


def _extreme(lower: Lowering, body: Poly, index: Index, least: bool) -> Poly:
    offset, scale, part = _varying(lower, -body if least else body, index)
    greatest = offset + scale * lower.ring.of(lower.ring.atom(Kind.OPAQUE, "max", [part], [index])) if part else offset
    return -greatest if least else greatest


def _position(lower: Lowering, body: Poly, index: Index, least: bool) -> Poly:
    """Where the body is greatest, which no increasing function of it changes."""
    ring, part = lower.ring, _varying(lower, -body if least else body, index)[2]
    if len(part) == 1:
        ((term, c),) = part
        size = Poly(ring, {term: abs(c)})
        if any(exponent.denominator == 2 for _, exponent in term) and _counts(lower, size):
            return _position(lower, size * part, index, least=False)
        if any(ring.kind(atom) is Kind.EXP for atom, _ in term) and signs.sign(lower.algebra, size) == Sign.POSITIVE:
            return _position(lower, powers.log(lower.algebra, size), index, least=c < 0)
    return ring.of(ring.atom(Kind.OPAQUE, "argmax", [part], [index]))


def _counts(lower: Lowering, value: Poly) -> bool:
    return signs.sign(lower.algebra, value) in Sign.NONNEGATIVE


def _join(lower: Lowering, node: t.Fold, included: list[Poly], excluded: list[Poly]) -> Poly:
    if node.operator == "sum":
        return lower.ring.add([*included, *(-part for part in excluded)])
    if any(signs.sign(lower.algebra, part) not in Sign.NONZERO for part in excluded):
        raise t.Unsupported("a product with a factor left out that may be zero")
    return lower.ring.multiply([*included, *map(reciprocal, excluded)])


def _up_to(lower: Lowering, node: t.Fold, count: Poly, shift: Poly) -> tuple[list[Poly], list[Poly]]:
    """The parts to include and to exclude for the range from `shift + 1` to `shift + count`."""
    extra = int(count.offset.p)
    size = count - extra
    if abs(extra) > MOST_TERMS or not _counts(lower, size):
        if not _counts(lower, count):
            raise Undefined("a range that may run backwards")
        return [_plain(lower, node, count, shift)], []
    whole = [_plain(lower, node, size, shift)] if size else []
    more = [_term(lower, node, shift + size + k + 1) for k in range(extra)]
    return whole + more, [_term(lower, node, shift + size - k) for k in range(-extra)]


def _term(lower: Lowering, node: t.Fold, position: Poly, chosen: Poly | None = None) -> Poly:
    inner, one = lower.binding(node.index, position), lower.ring.one
    chosen = (one if chosen is None else chosen) * (inner.truth(node.where) if node.where else one)
    if node.operator == "sum":
        return chosen * inner(node.body) if chosen else chosen
    return powers.power(lower.algebra, inner(node.body), chosen) if chosen else one


def _plain(lower: Lowering, node: t.Fold, count: Poly, shift: Poly) -> Poly:
    """Over `shift + 1` to `shift + count`. A count that varies with another index becomes an indicator."""
    ring, algebra = lower.ring, lower.algebra
    size, varies = algebra.index(count), bool(ring.variables(count))
    if varies:
        size = (size and ring.sizes[size]) or sums.unbounded(ring)
    index = ring.variable(size)
    chosen = powers.step(algebra, count - algebra.number(index) + 1) if varies else None
    body = _term(lower, node, algebra.number(index) + shift, chosen)
    return sums.total(algebra, body, [index]) if node.operator == "sum" else sums.product(algebra, body, index)


def _limit(lower: Lowering, node: t.Node) -> Poly:
    match node:
        case t.Constant("infinity"):
            return lower.ring.of(lower.ring.atom(Kind.OPAQUE, "infinity", []))
        case t.Neg(operand):
            return -_limit(lower, operand)
    return lower(node)


def analytic(lower: Lowering, node: t.Integral | t.Limit) -> Poly:
    """A limit is an atom. An integral is linear, and otherwise an atom."""
    ring = lower.ring
    index = ring.variable(None)
    head = ring.head(Kind.ENTRY, ("bound", node.variable.declared), 1 + len(lower.axes(node.variable.shape)))
    body = lower.holding(node.variable, head, index)(node.body)
    if isinstance(node, t.Limit):
        return ring.of(ring.atom(Kind.OPAQUE, ("limit", node.side), [_limit(lower, node.point), body], [index]))
    if node.lower is None or node.upper is None:
        raise t.Unsupported("an antiderivative is fixed only up to a constant")
    limits = [_limit(lower, node.lower), _limit(lower, node.upper)]
    return ring.add(_integral(lower, limits, Poly(ring, {term: c}), index) for term, c in body)


def _integral(lower: Lowering, limits: list[Poly], monomial: Poly, index: Index) -> Poly:
    ring, ((term, c),) = lower.ring, monomial
    inside = ring.monomial(item for item in term if index in item[0][1])
    outside = ring.monomial((item for item in term if index not in item[0][1]), c)
    return outside * ring.of(ring.atom(Kind.OPAQUE, "integral", [*limits, inside], [index]))
