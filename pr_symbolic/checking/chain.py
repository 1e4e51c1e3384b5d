"""A chain of relations, as far as it has got."""

from dataclasses import dataclass, field
from typing import NamedTuple

from .. import tree as t
from ..tree.nodes import Comparison


class Side(NamedTuple):
    node: t.Node
    line: int


class Break(NamedTuple):
    """A wrong link: the side before it, and the line that it is on."""

    before: Side
    line: int


@dataclass(eq=False)
class Chain:
    """`operator` relates the start to the last side, if the links agree on one. Conditions make it `narrowed`."""

    start: Side
    last: Side
    operator: Comparison | None = "="
    narrowed: bool = False
    breaks: list[Break] = field(default_factory=list)

    @classmethod
    def opening(cls, node: t.Node, line: int) -> "Chain":
        return cls(Side(node, line), Side(node, line))

    def through(self, relation: t.Relation) -> t.Relation | None:
        """What the whole chain says once `relation` is added to it."""
        operator = _composed(self.operator, relation.operator)
        return operator and t.Relation(operator, self.start.node, relation.right)


def _composed(first: Comparison | None, second: Comparison) -> Comparison | None:
    if first == "=":
        return second
    if first is None or second == "=":
        return first
    if first[0] == second[0] and first[0] in "<>":
        return min(first, second, key=len)
    return first if first == second == "propto" else None
