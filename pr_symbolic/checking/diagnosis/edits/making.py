"""What the proposers share: where an edit may go, and how its result is written and put into words."""

from __future__ import annotations

from collections.abc import Iterator

from .... import tree as t
from ....notation.reading.knowledge import shape_or_none
from ....tree.build import factors_of, mul, neg, number, power, rational
from ...report import Mistake
from ..places import Edit, Place

Edits = Iterator[Edit]
SHOULD_BE = "{0} should be {1}"
LONGEST = 8  # past this many terms or factors, pairs of them are not tried


def replaced(place: Place, new: t.Node, mistake: Mistake, cost: float) -> Edit:
    """In an exponent or an index, any change but one of sign is a slip in that exponent or index."""
    if place.role == "value" or mistake is Mistake.INVERSE:
        return Edit(place, new, mistake, cost, SHOULD_BE, (place.node, new))
    return Edit(place, new, Mistake(place.role), cost, f"in the {_part(place)}, {SHOULD_BE}", (place.node, new))


def _part(place: Place) -> str:
    owner = next((node for node in reversed(place.above) if isinstance(node, t.Fold | t.Symbol | t.Entry)), None)
    return "limit" if place.role == "index" and isinstance(owner, t.Fold) else place.role


def said(edit: Edit, hint: str, *shown: t.Node) -> Edit:
    """In words of its own, unless it is in an exponent or an index, which is the thing to say."""
    return edit._replace(hint=hint, shown=shown) if edit.place.role == "value" else edit


def is_term(place: Place) -> bool:
    """Whether a whole product stands here, without its sign."""
    return not isinstance(place.parent, t.Mul | t.Transpose) and not isinstance(place.node, t.Neg | t.Statement)


def in_a_fraction(place: Place) -> bool:
    """Whether this is one half of a plain fraction, which is a single number."""
    return isinstance(place.parent, t.Div) and rational(place.parent) is not None


def is_matrix(node: t.Node) -> bool:
    return shape_or_none(node) not in (None, t.SCALAR)


def is_square(node: t.Node) -> bool:
    return is_matrix(node) and node.shape.is_square


def multiplied(place: Place, factor: t.Node, cost: float) -> Edit:
    edit = replaced(place, scaled(place.node, factor), Mistake.FACTOR, cost + 0.08 * isinstance(place.node, t.Add))
    renumbered = isinstance(factors_of(place.node)[0], t.Number) and rational(factor) is not None
    return edit if renumbered else said(edit, "a factor of {0} is missing", factor)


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


def transposed(node: t.Node) -> t.Node:
    return node.operand if isinstance(node, t.Transpose) else t.Transpose(node)
