"""Do the same to both sides of an equation or an inequality."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from ...tree import Unsupported, build
from ...tree import nodes as n
from .factor import common_number
from .facts import Facts
from .matching import same
from .terms import Term, positive_first, terms_in, total
from .tidy import collect, tidy

_MIRRORED: dict[n.Comparison, n.Comparison] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def both_sides(relation: n.Relation, facts: Facts, change: Callable[[n.Node], n.Node]) -> n.Relation:
    """`change` must keep the order, if the relation is an inequality."""
    return n.Relation(relation.operator, tidy(change(relation.left), facts), tidy(change(relation.right), facts))


def swap_sides(relation: n.Relation) -> n.Relation:
    return n.Relation(_MIRRORED.get(relation.operator, relation.operator), relation.right, relation.left)


def multiply(relation: n.Relation, facts: Facts, by: n.Node, side: Literal["left", "right"] = "left") -> n.Relation:
    """Multiplies every term. A factor written with a minus sign turns an inequality round."""
    factor = Term.of(by)
    scaled = both_sides(
        relation, facts, lambda each: total(factor * t if side == "left" else t * factor for t in terms_in(each))
    )
    turned = _MIRRORED.get(relation.operator) if factor.coefficient < 0 else None
    return scaled.replace(operator=turned) if turned else scaled


def lost_conditions(divisor: n.Node, result: n.Node, facts: Facts) -> list[n.Node]:
    """What dividing by a scalar or a matrix needs, where it has cancelled so that the result no longer shows it."""
    shown = [part.base for part in result.walk() if isinstance(part, n.Pow) and isinstance(part.exponent, n.Neg)]
    shown += [b for part in result.walk() if isinstance(part, n.Div) for b, _ in Term.of(part.denominator).scalars]
    term = Term.of(divisor)
    factors = [base for base, exponent in term.scalars if exponent > 0 and base.free and not facts.is_positive(base)]
    factors += [] if not term.chain or isinstance(term.chain[0], n.Pow) else [build.mul(*term.chain)]
    return [
        n.Relation("!=", factor if factor.is_scalar else build.call("det", factor), n.ZERO)
        for factor in factors
        if not any(same(factor, other, facts) for other in shown)
    ]


def numeric_factor(relation: n.Relation) -> n.Node:
    """The number that every term has."""
    terms = terms_in(relation.left) + terms_in(relation.right)
    return build.number(common_number(terms)) if terms else n.ONE


def separate(relation: n.Relation, facts: Facts, goes_left: Callable[[n.Node], bool]) -> n.Relation:
    """Moves the terms that `goes_left` accepts to the left, and the others to the right."""
    left, right = terms_in(relation.left), terms_in(relation.right)
    chosen = [t for t in left if goes_left(t.node)] + [-t for t in right if goes_left(t.node)]
    others = [t for t in right if not goes_left(t.node)] + [-t for t in left if not goes_left(t.node)]
    operator = relation.operator
    if chosen and chosen[0].coefficient < 0:
        chosen, others, operator = [-t for t in chosen], [-t for t in others], _MIRRORED.get(operator, operator)
    return n.Relation(operator, collect(total(chosen), facts), collect(total(positive_first(others)), facts))


def residual(relation: n.Relation) -> n.Node:
    """By how much the relation fails: zero exactly where an equation or a weak inequality holds."""
    if relation.operator == "=":
        return build.sub(relation.left, relation.right)
    if relation.operator not in ("<=", ">="):
        raise Unsupported("only an equation or a weak inequality has a residual")
    small, large = relation.children[:: 1 if relation.operator == "<=" else -1]
    return build.call("max", n.ZERO, total(positive_first(terms_in(small) + [-term for term in terms_in(large)])))


def up_to_scale(relation: n.Relation) -> n.Relation:
    """From `w = c v` to `w ∝ v`."""
    left, right = Term.of(relation.left), Term.of(relation.right)
    if relation.operator != "=" or not (left.chain and right.chain):
        raise Unsupported("only an equation between vectors has a scale to drop")
    return n.Relation("propto", build.mul(*left.chain), build.mul(*right.chain))
