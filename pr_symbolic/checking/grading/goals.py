"""What an answer or a milestone asks for: an unknown solved for, a value worked out, or another statement."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ... import tree as t
from ...kernel import Kernel
from ...tree.build import parts_of
from ...tree.nodes import Comparison
from ..premises import ranges_only

FLIPPED: dict[Comparison, Comparison] = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "=": "=", "propto": "propto"}


@dataclass(frozen=True)
class Goal:
    """One part of an answer, or a milestone. It is a statement with its subject on the left, or a bare expression.

    `unknown` is the symbol that it is solved for, if any. An `identity` holds without the exercise's equations.
    """

    statement: t.Node
    unknown: t.Symbol | None
    identity: bool

    @property
    def is_direction(self) -> bool:
        """It gives a vector up to its length."""
        loose = isinstance(self.statement, t.Relation) and self.statement.operator == "propto"
        return loose and self.unknown is not None and not self.unknown.is_scalar

    def quantity(self, unfold: Callable[[t.Node], t.Node]) -> t.Symbol | None:
        r"""The unknown, or the `\sigma` of `\sigma^2 = ...`."""
        if self.unknown or self.identity or not isinstance(self.statement, t.Relation):
            return self.unknown
        left, right = map(unfold, self.statement.children)
        symbols = list(left.free.values())
        return symbols[0] if len(symbols) == 1 and right != t.ZERO and not involves(right, symbols[0]) else None


def goals_in(written: t.Node, givens: t.Givens) -> Iterator[Goal]:
    """A list has a goal for each statement, and a chain one for its two ends."""
    base = Kernel(ranges_only(givens))
    for statement in _statements(written):
        if isinstance(statement, t.Relation) and _reads_backwards(statement, givens):
            statement = flipped(statement)
        unknown = _unknown_of(statement, givens)
        identity = not isinstance(statement, t.Statement) or base.judge(statement, explain=False).verdict.passed
        yield Goal(statement, None if identity else unknown, identity)


def _statements(written: t.Node) -> Iterator[t.Node]:
    if not isinstance(written, t.And):
        yield written
    elif (whole := _ends_of(written)) is not written:
        yield whole
    else:
        for part in written.parts:
            yield from _statements(part)


def _ends_of(statement: t.Node) -> t.Node:
    """`a = b = c` as `a = c`."""
    links = [part for part in parts_of(statement) if isinstance(part, t.Relation) and part.operator == "="]
    if statement.style == "chain" and len(links) == len(parts_of(statement)):
        return t.Relation("=", links[0].left, links[-1].right)
    return statement


def _reads_backwards(relation: t.Relation, givens: t.Givens) -> bool:
    """`2 = x`, or `0 < x`."""
    left, right = relation.children
    lone = isinstance(right, t.Symbol) and relation.operator in FLIPPED
    return lone and not left.free and right.free.keys().isdisjoint(givens.definitions)


def flipped(relation: t.Relation) -> t.Relation:
    return t.Relation(FLIPPED[relation.operator], relation.right, relation.left)


def _unknown_of(statement: t.Node, givens: t.Givens) -> t.Symbol | None:
    first = next(relations_in(statement), None)
    for side in first.children[: 1 + (first is not statement)] if first else ():
        if isinstance(side, t.Symbol) and side.key not in givens.definitions:
            values = values_of(statement, side)
            return side if values and not any(involves(value, side) for value in values) else None
    return None


def relations_in(statement: t.Node) -> Iterator[t.Relation]:
    match _ends_of(statement):
        case t.Relation() as relation:
            yield relation
        case t.OneOf(element, options):
            yield from (t.Relation("=", element, option) for option in options)
        case t.And(parts) | t.Or(parts):
            for part in parts:
                yield from relations_in(part)


def values_of(statement: t.Node, unknown: t.Symbol) -> list[t.Node]:
    """What the unknown is compared with, if it stands alone on one side of every relation."""
    relations = list(relations_in(statement))
    if not all(unknown in relation.children for relation in relations):
        return []
    return [relation.right if relation.left == unknown else relation.left for relation in relations]


def involves(node: t.Node, symbol: t.Symbol) -> bool:
    """`m_1` is not `m_2`, but it is among the `m_k`."""
    members = (part for part in node.walk() if isinstance(part, t.Symbol) and part.key == symbol.key)
    return symbol.key in node.free and any(
        member == symbol or any(index.free for index in (*member.indices, *symbol.indices)) for member in members
    )
