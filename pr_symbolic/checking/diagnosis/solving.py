"""Edits whose number is solved for, rather than guessed: a wrong number, a lost factor, a lost term."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property, partial
from itertools import combinations_with_replacement
from math import isclose, isfinite

from ... import tree as t
from ...notation.reading.knowledge import shape_or_none
from ...tree.build import add, call, div, factors_of, mul, number, power, rational, sqrt, transpose
from ..report import Mistake
from .edits.making import Edits, in_a_fraction, is_term, multiplied, replaced, scaled
from .places import Edit, Place, size
from .sieve import TOLERANCE, Entries, Sieve
from .stock import Stock

_STEPS = 9
_PAIRED = 8  # how many symbols are multiplied together in search of a lost term


class Solver:
    """Works at the first point at which the claim fails."""

    def __init__(self, sieve: Sieve, stock: Stock) -> None:
        self._sieve, self._stock, self._point = sieve, stock, sieve.points[0]

    def numbers(self, places: Iterable[Place]) -> Edits:
        for place in places:
            if isinstance(place.node, t.Neg) or place.role == "index" or (old := rational(place.node)) is None:
                continue
            decimal = "." in place.node.style
            root = self._root(place, lambda c: c, float(old))
            if root is None or (new := _plain(root, decimal)) is None or new == old:
                continue
            if (new or _stands_alone(place)) and (new.denominator == 1 or not isinstance(place.parent, t.Div)):
                multiple = old * new > 0 and 1 in (new / old).as_integer_ratio()
                cost = 1.5 + 0.1 * (not multiple) + 0.2 * (new.denominator > old.denominator) + 0.15 * (new < 0)
                mistake = Mistake.FACTOR if multiple or not _stands_alone(place) else _miscounted(place)
                yield replaced(place, _written(new, decimal), mistake, cost)

    def factors(self, places: Iterable[Place]) -> Edits:
        """Finds what a term must be multiplied by, and looks for that number, or the new term, among the pieces."""
        for place in places:
            node = place.node
            if not is_term(place) or place.role == "index" or node == t.ZERO or in_a_fraction(place):
                continue
            if not (root := self._root(place, partial(_joined, t.Mul, node), 1)):
                continue
            for ratio, piece in _multiples((root,), self._scalars):
                if piece not in factors_of(node) or piece == t.ONE:
                    yield multiplied(place, scaled(piece, number(ratio)), 1.7 + _bulk(ratio, piece))
            value = self._sieve.value(node, self._point) if size(node) <= 2 and not place.bound else None
            for ratio, piece in _multiples(tuple(root * entry for entry in value), self._scalars) if value else ():
                yield replaced(place, scaled(piece, number(ratio)), Mistake.FACTOR, 2 + _bulk(ratio, piece))

    def terms(self, places: Iterable[Place]) -> Edits:
        for place in places:
            node, parent = place.node, place.parent
            if isinstance(parent, t.Relation) and place.path[-1] == 1 and self._sieve.probe(parent) == parent:
                lost = self._sieve.gap(parent, self._point)
            elif isinstance(node, t.Add) and shape_or_none(node) == t.SCALAR and place.role != "index":
                root = self._root(place, partial(_joined, t.Add, node), 0)
                lost = (root,) if root else None
            else:
                continue
            for ratio, piece in _multiples(lost, self._monomials) if lost else ():
                term = scaled(piece, number(ratio))
                edit = replaced(place, add(node, term), Mistake.TERM, 2 + _bulk(ratio, piece))
                yield edit._replace(hint="the term {0} is missing", shown=(term,))

    def _valued(self, nodes: Iterable[t.Node]) -> list[tuple[t.Node, Entries]]:
        values = ((node, self._sieve.value(node, self._point)) for node in dict.fromkeys(nodes))
        return [(node, value) for node, value in values if value and any(value)]

    @cached_property
    def _scalars(self) -> list[tuple[t.Node, Entries]]:
        pieces = [piece for piece in self._stock.pieces if piece.is_scalar and piece != self._stock.previous]
        for node in self._stock.previous.walk():
            match node:
                case t.Call("logbase", (_, base)) | t.Pow(t.Number() as base) if base != t.ONE:
                    pieces.append(call("log", base))
                case t.Fold("sum", index, body=t.Mul(factors)):
                    weights = (factor for factor in factors if factor.is_scalar and index.key in factor.free)
                    pieces += [node.replace(body=weight) for weight in weights]
        pieces += [t.Constant("pi"), sqrt(t.TWO), sqrt(t.Constant("pi")), sqrt(mul(t.TWO, t.Constant("pi")))]
        for count in self._stock.sizes:
            pieces += [div(add(count, step), under) for step in (number(-1), t.ONE) for under in (t.ONE, count)]
        direct = self._valued([t.ONE, *pieces])
        return [*direct, *((_reciprocal(node), (1 / value,)) for node, (value,) in direct[1:])]

    @cached_property
    def _monomials(self) -> list[tuple[t.Node, Entries]]:
        stock = self._stock
        atoms = list(dict.fromkeys([*stock.symbols, *stock.terms]))
        pairs = list(combinations_with_replacement([a for a in atoms if rational(a) is None][:_PAIRED], 2))
        products = [
            power(a, 2) if a == b and a.is_scalar else mul(b, a) if b.is_scalar > a.is_scalar else mul(a, b)
            for a, b in pairs
        ]
        products += [mul(transpose(a), b) for a, b in pairs if a.shape.is_vector]
        products += [mul(b, a) for a, b in pairs if not a.is_scalar]
        return self._valued(node for node in (t.ONE, *stock.pieces, *products) if node != stock.previous)

    def _root(self, place: Place, filled: Callable[[t.Node], t.Node], start: float) -> float | None:
        """The number that makes the relation around `place` hold, when `filled(number)` stands there."""
        depth = max((k for k, node in enumerate(place.above) if isinstance(node, t.Relation)), default=None)
        if depth is None:
            return None
        local = place._replace(path=place.path[depth:], above=place.above[depth:])
        entry: int | None = None

        def gap(c: float) -> float | None:
            nonlocal entry
            digits = t.Number(abs(Fraction(c)))
            edit = Edit(local, filled(t.Neg(digits) if c < 0 else digits), Mistake.OTHER, 0, "")
            relation = self._sieve.probe(edit.applied())
            if not isinstance(relation, t.Relation) or relation.operator != "=":
                return None
            if not (gaps := self._sieve.gap(relation, self._point)):
                return None
            entry = max(range(len(gaps)), key=lambda k: abs(gaps[k])) if entry is None else entry
            return gaps[entry % len(gaps)]

        return _zero_of(gap, start)


def _reciprocal(node: t.Node) -> t.Node:
    return div(node.denominator, node.numerator) if isinstance(node, t.Div) else div(t.ONE, node)


def _joined(kind: type[t.Add] | type[t.Mul], node: t.Node, unknown: t.Node) -> t.Node:
    return kind((unknown, node))


def _stands_alone(place: Place) -> bool:
    return isinstance(place.above[-1 - isinstance(place.parent, t.Neg)], t.Add | t.Relation)


def _miscounted(place: Place) -> Mistake:
    """A number that is no multiple of the right one is a wrong term, or, as a whole side, plain arithmetic."""
    if any(isinstance(node, t.Add) for node in place.above):
        return Mistake.TERM
    return Mistake.FACTOR if place.node == t.ONE else Mistake.OTHER


def _zero_of(function: Callable[[float], float | None], start: float) -> float | None:
    """Fits (x - r)/(ax + b) through the last three values, so that a coefficient or a divisor is found in one step."""
    seen: list[tuple[float, float]] = []
    x = start
    for _ in range(_STEPS):
        if not isfinite(x) or abs(x) > 1e15 or (y := function(x)) is None:
            return None
        if not y:
            return x
        seen.append((x, y))
        if len(seen) < 3:
            x = (start or 1) * (len(seen) + 1)
            continue
        (x0, y0), (x1, y1), (x2, y2) = seen[-3:]
        divisor = y0 * (y1 - y2) * (x2 - x0) - y1 * (y0 - y2) * (x2 - x1)
        if not divisor:
            return None
        x = x2 - (x2 - x0) * (x2 - x1) * y2 * (y1 - y0) / divisor
        if isclose(x, x2, rel_tol=TOLERANCE / 100, abs_tol=1e-14 * abs(start)):
            return x
    return None


def _plain(x: float, decimal: bool = False, largest: int = 1000) -> Fraction | None:
    """The short decimal, or the fraction with a small denominator, that `x` is."""
    options = [Fraction(f"{x:.6g}")] * decimal + [Fraction(x).limit_denominator(largest)]
    return next((value for value in options if isclose(value, x, rel_tol=TOLERANCE, abs_tol=1e-13)), None)


def _written(value: Fraction, decimal: bool) -> t.Node:
    digits = f"{float(abs(value)):.15f}".rstrip("0")
    if not decimal or value.denominator == 1 or Fraction(digits) != abs(value):
        return number(value)
    return mul(number(1 if value > 0 else -1), t.Number(abs(value), style=digits))


def _multiples(target: Entries, pieces: list[tuple[t.Node, Entries]]) -> Iterator[tuple[Fraction, t.Node]]:
    """The pieces of which `target` is a plain multiple."""
    k = max(range(len(target)), key=lambda k: abs(target[k]))
    for piece, value in pieces:
        if len(value) == len(target) and value[k] and abs(x := target[k] / value[k]) < 1e4:
            ratio = _plain(x, largest=100 if piece == t.ONE else 12)
            if ratio and all(isclose(a, x * b, rel_tol=1e-6, abs_tol=1e-9) for a, b in zip(target, value, strict=True)):
                yield ratio, piece


def _bulk(ratio: Fraction, piece: t.Node) -> float:
    """A piece times an odd number is more often a coincidence of the point than the slip."""
    odd = piece != t.ONE and abs(ratio) not in (Fraction(1, 2), 1, 2)
    return (
        size(piece) * (piece != t.ONE) + (abs(ratio) != 1) + (ratio.denominator > 1) + 2 * (ratio < 0) + 3 * odd
    ) / 10
