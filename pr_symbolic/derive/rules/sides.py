"""Do the same to both sides of an equation or an inequality."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from ...tree import Unsupported, build
from ...tree import nodes as n
from ..wording import listed
from .factor import common_number, factored
from .facts import Facts
from .matching import same
from .powers import as_exponential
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
    factors = [base for base in factors if not as_exponential(base)]
    factors += [] if not term.chain or isinstance(term.chain[0], n.Pow) else [build.mul(*term.chain)]
    return [
        n.Relation("!=", factor if factor.is_scalar else build.call("det", factor), n.ZERO)
        for factor in factors
        if not any(same(factor, other, facts) for other in shown)
    ]


def cancel(
    equation: n.Relation, facts: Facts, moves: Callable[[n.Node], bool]
) -> tuple[n.Relation, str, tuple[n.Node, ...]] | None:
    """The equation without the letters and square matrices that all its terms share, their names, and what that needs.

    Of the factors that `moves` accepts, only those that cannot be zero are cancelled.
    """
    left, right = ([_unraised(term) for term in terms_in(side)] for side in equation.children)
    whole = factored([*left, *(-term for term in right)], facts)
    if len(left + right) < 2 or not whole.coefficient:
        return None
    brackets = [base for base, _ in whole.scalars if isinstance(base, n.Add)][-1:] if not whole.chain else []
    scale = Term(
        common_number(left + right),
        tuple(
            (base, exponent)
            for base, exponent in whole.scalars
            if base not in brackets
            and not isinstance(base, n.Mul)
            and (exponent < 0 or not moves(base) or facts.is_positive(base) or as_exponential(base))
        ),
    )

    def is_shared(end: int) -> bool:
        ends = [term.chain[end] if len(term.chain) > 1 else n.ONE for term in left + right]
        square = not ends[0].is_scalar and ends[0].shape.is_square and not moves(ends[0])
        return square and all(same(ends[0], other, facts) for other in ends)

    first = (left + right)[0].chain
    head = first[:1] if is_shared(0) else ()
    tail = first[-1:] if not head and is_shared(-1) else ()
    if not (scale.scalars or head or tail) and abs(scale.coefficient) == 1:
        return None

    def without(terms: list[Term]) -> n.Node:
        kept = (Term(t.coefficient, t.scalars, t.chain[len(head) : len(t.chain) - len(tail)]) for t in terms)
        return tidy(total(term * scale**-1 for term in kept), facts)

    result = n.Relation("=", without(left), without(right))
    common = [*([scale.node] if scale != Term() else []), *head, *tail]
    return result, listed(common), tuple(each for part in common for each in lost_conditions(part, n.ONE, facts))


def _unraised(term: Term) -> Term:
    """A² as A A, so that one A can be cancelled."""
    squares = (
        (each.base,) * 2 if isinstance(each, n.Pow) and each.exponent == n.TWO else (each,) for each in term.chain
    )
    return Term(term.coefficient, term.scalars, tuple(factor for square in squares for factor in square))


def numeric_factor(relation: n.Relation) -> n.Node:
    """The number that can be taken out of all the terms of both sides."""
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
