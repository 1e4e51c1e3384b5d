"""Slips in solving: a root lost, an inequality turned the wrong way, a product split that is not zero."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ... import tree as t
from ...notation.text import to_text
from ...tree.build import factors_of, neg, number, rational
from ...tree.nodes import Comparison
from ..report import Mistake
from .places import Edit, Place
from .probes import is_inequality
from .sieve import Sieve
from .slip import Explanation, Slip

TURNED: dict[Comparison, Comparison] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
STRICTNESS: dict[Comparison, Comparison] = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}


def turnings(slip: Slip) -> Iterator[Edit]:
    """Each inequality sign with equality allowed or refused, or turned round; and then all of them turned."""
    why = (
        ": multiplying or dividing by a negative number turns it" if slip.source and is_inequality(slip.source) else ""
    )
    places = [place for place in Place(slip.statement).below() if is_inequality(place.node) and len(place.path) < 2]
    for place in places:
        relation = place.node
        assert isinstance(relation, t.Relation)
        strict = relation.operator in ("<", ">")
        hint = "the two sides can be equal" if strict else "the two sides cannot be equal"
        yield Edit(place, relation.replace(operator=STRICTNESS[relation.operator]), Mistake.DIRECTION, 1, hint)
        for operator in (TURNED[relation.operator], *[STRICTNESS[TURNED[relation.operator]]] * strict):
            hint = "the inequality points the wrong way" + why
            yield Edit(place, relation.replace(operator=operator), Mistake.DIRECTION, 1, hint)
    if len(places) > 1:
        turned = slip.statement.map(_turned)
        yield Edit(Place(slip.statement), turned, Mistake.DIRECTION, 1, "the inequalities point the wrong way" + why)


def _turned(node: t.Node) -> t.Node:
    return node.replace(operator=TURNED.get(node.operator, node.operator)) if isinstance(node, t.Relation) else node


def bounds(slip: Slip) -> Iterator[Edit]:
    """An equation that is false may still hold as an inequality, as Jensen's does."""
    if isinstance(relation := slip.statement, t.Relation) and relation.operator == "=" and relation.left.is_scalar:
        for operator in (">=", "<="):
            yield Edit(Place(relation), relation.replace(operator=operator), Mistake.RULE, 1, "")


def lost_root(slip: Slip, sieve: Sieve, roots: Sieve) -> Explanation | None:
    """For a statement that implies its source: the alternative that makes it complete.

    The first point of `roots` is a solution, or an end of an interval of them, that the statement misses.
    """
    statement = slip.statement
    parts = statement.parts if isinstance(statement, t.Or) else (statement,)
    for other in dict.fromkeys(_alternatives(slip, parts[0], roots)):
        mended = t.Or((*parts, other))
        if sieve.lets_through(mended) and slip.supposing(other).judge(slip.previous, explain=False).verdict.passed:
            edit = Edit(Place(statement), mended, Mistake.LOST_ROOT, 1, "")
            return Explanation(Mistake.LOST_ROOT, f"{to_text(other)} is a solution too", edit)
    return None


def _alternatives(slip: Slip, first: t.Node, sieve: Sieve) -> Iterator[t.Node]:
    if not isinstance(first, t.Relation):
        return
    yield _turned(first).replace(right=neg(first.right))
    if isinstance(right := first.right, t.Add):
        yield _turned(first).replace(right=t.Add((*right.terms[:-1], neg(right.terms[-1]))))
    if isinstance(right, t.Div) and isinstance(top := right.numerator, t.Add):
        yield first.replace(right=right.replace(numerator=t.Add((*top.terms[:-1], neg(top.terms[-1])))))
    unknowns = [symbol for symbol in slip.statement.free.values() if symbol.is_scalar][:2]
    values: list[tuple[t.Node, t.Node]] = [(symbol, t.ZERO) for symbol in unknowns]
    for symbol in unknowns if sieve.points else ():
        if value := sieve.value(symbol, sieve.points[0]):
            values.append((symbol, number(Fraction(value[0]).limit_denominator(100))))
    yield from (t.Relation(TURNED.get(first.operator, "="), *pair) for pair in values)
    if isinstance(source := slip.source, t.Relation):
        for factor in (factor for side in source.children for factor in factors_of(side)):
            if factor.free and factor not in source.children:
                yield t.Relation("=", factor, t.ZERO)


def split_product(slip: Slip) -> Explanation | None:
    match slip.source, slip.statement:
        case t.Relation("=", t.Mul(factors), right), t.Or(parts) if rational(right) != 0:
            if any(t.Relation("=", factor, right) in parts for factor in factors):
                return Explanation(Mistake.RULE, "only a product that is zero says what one of its factors must be")
    return None
