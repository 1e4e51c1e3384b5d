"""Say each condition of a result once, and in the terms of the result itself."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from ..tree import ZERO, Div, Node, Relation, build
from .rules.facts import Facts
from .rules.matching import signature


def restated(conditions: Sequence[Node], statement: Node, equal: Callable[[Node, Node], bool]) -> tuple[Node, ...]:
    """Each `d != 0` takes the form of an equal divisor in the statement, or else of the last equal condition."""
    divisors = [part.denominator for part in statement.walk() if isinstance(part, Div) and part.denominator.free]
    forms = divisors + [divisor for each in reversed(conditions) if (divisor := _divisor(each)) is not None]

    def plainest(condition: Node) -> Node:
        if (divisor := _divisor(condition)) is None:
            return condition
        return Relation("!=", next(form for form in forms if form == divisor or equal(form, divisor)), ZERO)

    return tuple(dict.fromkeys(map(plainest, conditions)))


def distinct(conditions: Iterable[Node], facts: Facts) -> list[Node]:
    """Each once, and nothing is said to be other than zero if its sign is given too."""
    kinds = {signature(each, facts): each for each in conditions}
    signed = [each.left for each in kinds.values() if isinstance(each, Relation) and each.operator in (">", "succ")]
    sizes = (each if each.is_scalar else build.call("det", each) for each in signed)
    implied = {signature(Relation("!=", size, ZERO), facts) for size in sizes}
    return [each for kind, each in kinds.items() if kind not in implied]


def is_inequation(condition: Node) -> bool:
    return isinstance(condition, Relation) and condition.operator == "!="


def _divisor(condition: Node) -> Node | None:
    match condition:
        case Relation("!=", left, right) if right == ZERO and left.is_scalar:
            return left
    return None
