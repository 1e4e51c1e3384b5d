"""Whether a statement holds at a point. A difference counts only when its ball excludes zero."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import TYPE_CHECKING

from flint import arb, ctx

from ...tree import ZERO, And, Member, Mul, Node, Number, OneOf, Or, Pow, Relation, Unsupported
from ...tree.build import terms_of
from .grids import Grid, as_grid, asymmetry, entries_of, pivots, plus
from .lifted import Lifted
from .outcomes import PRECISE, NoValue, Quantity, Tie, Undefined, Unknown
from .scalars import is_nonzero, sign

if TYPE_CHECKING:
    from .evaluator import Evaluator

_SIGNS = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}
_ESTIMATED_BITS = 30


def holds(evaluator: Evaluator, statement: Node, bits: int = 0) -> bool:
    """Raises `NoValue` if it cannot be told.

    With `bits`, sides that agree to that many bits of their smallest term are taken as equal. That can make a statement
    true, but never false: 1/(1 + e^-1000) < 1 is left unknown.
    """
    match statement:
        case Relation():
            try:
                return _relation(evaluator, statement, bits)
            except Unknown:
                # A huge factor widens the ball of a product whose other factor is zero.
                if factors := alternatives(statement):
                    list(map(evaluator.value, statement.left.children))
                    return _combine(evaluator, factors, bits, decisive=True)
                raise
        case And(parts):
            return _combine(evaluator, parts, bits, decisive=False)
        case Or(parts):
            return _combine(evaluator, parts, bits, decisive=True)
        case OneOf():
            return _combine(evaluator, alternatives(statement), bits, decisive=True)
        case Member(element, collection):
            label = evaluator.point.label(collection, evaluator.integer(element), evaluator.meter)
            return label == (evaluator.integer(collection.indices[-1]) if collection.indices else 1)
    raise Unsupported("this is not a statement")


def alternatives(statement: Node) -> tuple[Relation, ...]:
    """The equations that a statement offers a choice of, if it is a list of options or says that a product is zero."""
    match statement:
        case OneOf(element, options):
            return tuple(Relation("=", element, option) for option in options)
        case Relation("=", Pow(base, Number(exponent)), Number(0)) if exponent and base.is_scalar:
            return (Relation("=", base, ZERO),)
        case Relation("=", Mul(factors), Number(0)) if all(factor.is_scalar for factor in factors):
            return tuple(
                Relation("=", factor, ZERO) for factor in factors if not isinstance(factor, Number) or factor == ZERO
            )
    return ()


def _combine(evaluator: Evaluator, parts: Iterable[Node], bits: int, decisive: bool) -> bool:
    gap: NoValue | None = None
    for part in parts:
        try:
            if holds(evaluator, part, bits) == decisive:
                return decisive
        except (Undefined, Unknown) as error:
            gap = error
    if gap:
        raise gap
    return not decisive


def difference(evaluator: Evaluator, relation: Relation) -> tuple[Quantity, list[Quantity]]:
    """Left minus right, and the terms that make it up."""
    if relation.operator in ("propto", "approx"):
        raise Unsupported(f"\\{relation.operator} cannot be tested at a single point")
    left = list(map(evaluator.value, terms_of(relation.left)))
    right = list(map(evaluator.value, terms_of(relation.right)))
    first, second = reduce(plus, left), reduce(plus, right)
    # Two equal infinities have no difference.
    return 0 if type(first) is arb is type(second) and first == second else plus(first, -second), left + right


def _relation(evaluator: Evaluator, relation: Relation, bits: int) -> bool:
    gap, terms = difference(evaluator, relation)
    operator = relation.operator
    if operator in ("succ", "succeq"):
        return _definite(evaluator, as_grid(gap), operator == "succ", bits)
    # Matrices differ if any entry does. Every other relation must hold in all entries.
    decisive, allowed = operator == "!=", _SIGNS[operator]
    open_question: Unknown | None = None
    for position, entry in enumerate(entries_of(gap)):
        if type(entry) is arb and not is_nonzero(entry) and not entry.is_zero():
            beside = [term.entries[position] if type(term) is Grid else term for term in terms]
            # What is known of a boundary holds for the point's own indices, not for all.
            known = not evaluator.scope and (relation.left, relation.right) in evaluator.point.boundaries
            equal = 0 in allowed or known
            if not (tight := _negligible(evaluator, entry, beside, bits)) or not equal:
                open_question = Tie() if tight else open_question or Unknown()
                continue
            entry = 0
        if (sign(entry) in allowed) == decisive:
            return decisive
    if open_question:
        raise open_question
    return not decisive


def _negligible(evaluator: Evaluator, ball: arb, terms: list[Quantity], bits: int) -> bool:
    if not bits or not ball.is_finite():
        return False
    sizes = [abs(arb(term)).mid() for term in terms if not isinstance(term, Lifted) and is_nonzero(term)]
    scale = min(sizes, default=arb(1))
    if evaluator.estimates:
        bits = _ESTIMATED_BITS
    elif ctx.prec < PRECISE:
        # Large terms may hide a small one inside, which more precision would show.
        scale = min(scale, arb(1))
    return bool(abs(ball) * (1 << bits) < scale)


def _definite(evaluator: Evaluator, matrix: Grid, strictly: bool, bits: int) -> bool:
    def vanishes(x: Quantity) -> bool:
        return (type(x) is arb and not is_nonzero(x) and _negligible(evaluator, x, [], bits)) or not sign(x)

    evaluator.meter.spend(matrix.height**3)
    if not all(map(vanishes, asymmetry(matrix))):
        return False
    return all(
        sign(pivot) > 0 or (not strictly and pivot == 0 and all(map(vanishes, below)))
        for pivot, below in pivots(matrix)
    )
