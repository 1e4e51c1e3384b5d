"""Places worth steering a point to: the edge of a claim or a premise, the far side of it, and every kink."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ... import tree as t
from ...tree import Node
from ...tree.build import is_equation, parts_of
from .estimates import infinite
from .features import parts, switches
from .plan import Condition
from .truth import alternatives

Goal = tuple[Node, ...]
_OPPOSITE: dict[str, t.nodes.Comparison] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "!=": "=", "=": "!="}
_SIDES: tuple[t.nodes.Comparison, ...] = ("=", "<", ">")
_MOST = 12
_BESIDE = t.Number(Fraction(1, 1000))


def relations_in(claim: Node) -> list[t.Relation]:
    match claim:
        case t.And(inner) | t.Or(inner):
            return [relation for part in inner for relation in relations_in(part)]
        case t.OneOf():
            return list(alternatives(claim))
    return [claim] if isinstance(claim, t.Relation) else []


def domain_of(claim: Node) -> Goal:
    """Asks only that the sides be defined: the solver takes no step for the sake of a "!="."""
    return tuple(relation.replace(operator="!=") for relation in relations_in(claim))


def goals(claim: Node, conditions: Sequence[Condition]) -> list[Goal]:
    found: list[Goal] = []
    for part in parts_of(claim):
        orders = [r for r in relations_in(part) if r.operator in _OPPOSITE and r.operator != "=" and r.free]
        if orders:
            against = tuple(r.replace(operator=_OPPOSITE[r.operator]) for r in orders)
            found += [against] * 3
        found += [(r.replace(operator="="),) for r in orders if r.operator in ("<", ">") for _ in range(2)]
    edges = [goal for c in conditions if c.role == "checked" and not c.every for goal in _edges(c.statement)]
    kinks = [
        (t.Relation(operator, switch, t.ZERO), *domain_of(claim))
        for switch in (*(switch for switch, _ in switches(claim)), *_kinks_at_ends(claim))
        if switch.free and switch.free.keys() <= claim.free.keys() and not isinstance(switch, t.Symbol)
        for operator in _SIDES
    ]
    away = [away_from_zero(array) for array in solved_arrays(claim, conditions)]
    return found[:_MOST] + away[:_MOST] * 2 + edges[:_MOST] + kinks[:_MOST]


def _kinks_at_ends(claim: Node) -> Iterator[Node]:
    """An integral changes form where a kink of its body passes one of its ends."""
    for part in parts(claim):
        if isinstance(part, t.Integral):
            ends = [end for end in (part.lower, part.upper) if end is not None and not infinite(end)]
            yield from (t.substitute(kink, {part.variable: end}) for kink, _ in switches(part.body) for end in ends)


def solved_arrays(claim: Node, conditions: Sequence[Condition]) -> list[t.Symbol]:
    """The claim's vectors and matrices that stand in an equation. Zero solves many a one, and hides what else does."""
    solved = {key for c in conditions if c.role != "built" and is_equation(c.statement) for key in c.statement.free}
    return [each for key, each in claim.free.items() if key in solved and not each.is_scalar and not each.indices]


def away_from_zero(array: t.Symbol) -> Goal:
    first = (t.ONE,) if array.shape.is_vector else (t.ONE, t.ONE)
    return (t.Relation("=", t.Entry(array, first), t.ONE),)


def _edges(statement: Node) -> Iterator[Goal]:
    for relation in relations_in(statement):
        if relation.operator in ("<", "<=", ">", ">=") and relation.left.is_scalar and relation.right.is_scalar:
            inside = t.Add((relation.right, _BESIDE if ">" in relation.operator else t.Neg(_BESIDE)))
            edge = t.Relation("=", relation.left, relation.right if "=" in relation.operator else inside)
            yield from ((edge,), (edge,))
