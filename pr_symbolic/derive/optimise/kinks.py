"""Where a function of one scalar has a kink or an edge, and what it is between them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cmp_to_key
from typing import NamedTuple

from ... import tree as t
from ...tree import build
from ..rules.differentiate import differentiate
from ..rules.simplify import simplify
from ..rules.tidy import collect
from .domain import is_affine
from .problem import Problem, zero


class Crossing(NamedTuple):
    """A linear function of the unknown is zero at this `place`, and `rises` through it or falls."""

    place: t.Node
    rises: bool


class Edge(NamedTuple):
    place: t.Node
    closed: bool


def switch_of(node: t.Node) -> t.Node | None:
    """The scalar whose sign chooses the branch, if this is an absolute value, a maximum or the slope of one."""
    match node:
        case t.Call("abs" | "sign", (operand,)) if operand.is_scalar:
            return operand
        case t.Call("max" | "min", (a, b)) | t.Indicator(t.Relation(">" | "<", a, b)) if a.is_scalar and b.is_scalar:
            return build.sub(a, b)
    return None


def has_kinks(problem: Problem, node: t.Node) -> bool:
    names = ("abs", "max", "min", "norm1", "norminf")
    parts = problem.written_out(node).walk()
    return any(isinstance(part, t.Call) and part.name in names and problem.moves(part) for part in parts)


def _branch(node: t.Node, positive: bool) -> t.Node:
    match node:
        case t.Call("abs", (operand,)):
            return operand if positive else t.Neg(operand)
        case t.Call("max" | "min" as name, (a, b)):
            return a if positive == (name == "max") else b
        case t.Indicator(t.Relation(operator)):
            return t.ONE if positive == (operator == ">") else t.ZERO
    return t.ONE if positive else t.Neg(t.ONE)


class NumberLine:
    """The values of the one unknown. Each method raises `Unsupported` where the kernel cannot settle a sign."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.d, self.unknown = problem, problem.notebook, problem.unknowns[0]

    def at(self, node: t.Node, place: t.Node) -> t.Node:
        facts = self.problem.facts
        return simplify(self.unknown.put(node, place, facts), facts)

    def rate(self, node: t.Node) -> t.Node:
        return simplify(differentiate(node, self.problem.facts, self.unknown.node).value, self.problem.facts)

    def crossing(self, switch: t.Node) -> Crossing:
        if is_affine(self.problem, switch):
            rate = self.rate(switch)
            for operator in (">", "<"):
                if self.d.proves(zero(rate, operator)):
                    place = t.Div(t.Neg(self.at(switch, t.ZERO)), rate)
                    return Crossing(simplify(place, self.problem.facts), operator == ">")
        raise t.Unsupported("it is not known where this changes its sign")

    def places(self, node: t.Node) -> list[t.Node]:
        """Of its kinks and jumps, each once."""
        switches = (switch for part in node.walk() if (switch := switch_of(part)) and self.problem.moves(switch))
        return list(dict.fromkeys(self.crossing(switch).place for switch in switches))

    def piece(self, node: t.Node, is_past: Callable[[t.Node], bool]) -> t.Node:
        """The node where the unknown lies above just those places that it `is_past`."""

        def chosen(part: t.Node) -> t.Node:
            if (switch := switch_of(part)) and self.problem.moves(switch):
                place, rises = self.crossing(switch)
                return chosen(_branch(part, is_past(place) == rises))
            return part.map(chosen)

        return collect(chosen(node), self.problem.facts)

    def outer_pieces(self, node: t.Node) -> tuple[t.Node, t.Node]:
        """Before all its kinks, and past them all."""
        return self.piece(node, lambda _: False), self.piece(node, lambda _: True)

    def in_order(self, places: Iterable[t.Node]) -> list[t.Node]:
        def compare(a: t.Node, b: t.Node) -> int:
            return -1 if self.precedes(a, b) else 1

        return sorted(places, key=cmp_to_key(compare))

    def precedes(self, a: t.Node, b: t.Node) -> bool:
        """Whether a ≤ b, where the only other answer is a ≥ b."""
        for operator in ("<=", ">="):
            if self.d.proves(t.Relation(operator, a, b)):
                return operator == "<="
        raise t.Unsupported("it is not known which comes first")

    def edges(self, bounds: Iterable[t.Node]) -> tuple[Edge | None, Edge | None]:
        """The tightest from below and from above."""
        tightest: dict[bool, Edge] = {}
        # Of two in one place, the one that leaves the place out is met first, and stays.
        for lower, edge in sorted(self._bounds(bounds), key=lambda each: each[1].closed):
            known = tightest.setdefault(lower, edge)
            if not self.precedes(*((edge.place, known.place) if lower else (known.place, edge.place))):
                strictly = t.Relation(">" if lower else "<", edge.place, known.place)
                tightest[lower] = Edge(edge.place, edge.closed and (known.closed or self.d.proves(strictly)))
        return tightest.get(True), tightest.get(False)

    def _bounds(self, bounds: Iterable[t.Node]) -> Iterator[tuple[bool, Edge]]:
        for bound in bounds:
            if not (isinstance(bound, t.Relation) and bound.operator in ("<", "<=", ">", ">=")):
                raise t.Unsupported("the domain is not an interval")
            place, rises = self.crossing(self.problem.written_out(build.sub(bound.left, bound.right)))
            lower = rises == (">" in bound.operator)
            # A bound for every sample is one bound, at the furthest of them.
            for index in (each for each in self.problem.general(place) if each not in self.unknown.indices):
                place = t.Fold("max" if lower else "min", index, t.ONE, self.problem.range_of(index), place)
            yield lower, Edge(place, "=" in bound.operator)
