"""Recognises a line that is nearly right: a rounded decimal, or an approximation written with an equals sign."""

from __future__ import annotations

from fractions import Fraction

from ... import tree as t
from ...notation.text import to_text
from ...tree.build import rational
from ..report import Mistake
from .places import Edit, Place
from .repairs import Search
from .slip import Explanation

_CLOSE = 1e-5
_FEWEST_DIGITS = 2


def rounded(search: Search) -> Explanation | None:
    statement, sieve = search.slip.statement, search.sieve
    if not (isinstance(statement, t.Relation) and statement.operator == "=" and sieve.points):
        return None
    for place in search.places:
        if isinstance(decimal := place.node, t.Number) and (found := _exact(search, place, decimal)):
            return found
    gaps = [(sieve.gap(statement, point), sieve.value(statement.right, point)) for point in sieve.points]
    close = all(gap and value and max(map(abs, gap)) < _CLOSE * max(map(abs, value)) for gap, value in gaps)
    if close and not (search.repair or search.restating):
        return Explanation(Mistake.OTHER, "the two sides are very close, but they are not equal: write ≈")
    return None


def _exact(search: Search, place: Place, decimal: t.Number) -> Explanation | None:
    """The decimal is rounded, or cut short, if the claim holds somewhere within one unit of its last digit."""
    sieve, statement = search.sieve, search.slip.statement
    places = len(decimal.style.partition(".")[2])
    unit = t.Number(Fraction(1, 10**places))
    if not places or len(decimal.style.replace(".", "").lstrip("0")) < _FEWEST_DIGITS or place.role == "index":
        return None
    ends = [Edit(place, t.Add((decimal, step)), Mistake.OTHER, 1, "").applied() for step in (unit, t.Neg(unit))]
    for point in sieve.points:
        above, below = (sieve.gap(end, point) if isinstance(end, t.Relation) else None for end in ends)
        if not (above and below and above[0] * below[0] < 0):
            return None
    hint = f"{to_text(decimal)} is a rounded value"
    constants = (piece for piece in search.slip.previous.walk() if not piece.free and piece.is_scalar)
    for constant in (piece for piece in constants if not isinstance(piece, t.Number | t.Statement)):
        if sieve.lets_through(Edit(place, constant, Mistake.OTHER, 1, "").applied()):
            hint += f" of {to_text(constant)}"
            break
    edit = Edit(Place(statement), statement.replace(operator="approx"), Mistake.OTHER, 1, "")
    passed = rational(statement.children[1]) is not None and sieve.passes(edit.new)
    return Explanation(Mistake.OTHER, hint + ": write ≈", edit if passed else None)
