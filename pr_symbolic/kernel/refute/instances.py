"""A premise "for every index" becomes one constraint for each value at which its families are used."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from ... import tree as t
from ...tree import Key, Node
from .evaluator import Evaluator, Scope
from .outcomes import Meter, Undefined, Unknown
from .plan import Condition
from .points import Point

Span = tuple[int, int]
Slot = tuple[Key, int]
"""One of the index positions of a family."""


class Constraint(NamedTuple):
    statement: Node
    scope: tuple[tuple[Key, int], ...] = ()
    role: str = "checked"

    def evaluator(self, shared: Evaluator) -> Evaluator:
        """The same evaluator, turned to this constraint's indices."""
        shared.scope = Scope(self.scope)
        return shared


def free_indices(
    point: Point, nodes: Iterable[Node], conditions: Iterable[Condition], meter: Meter
) -> dict[Key, list[int]]:
    """The values of each free index of a claim. One that a premise uses as a label keeps the point's own value."""
    found: dict[Key, list[int]] = {}
    for node in nodes:
        for key, symbol in node.free.items():
            if point.plan.domains.get(key) == "index" and not key[1] and not any(key in c.keys for c in conditions):
                if (upper := point.plan.givens.declarations[key].upper) is None:
                    found[key] = sorted({1, 2, point.read(symbol, (), meter)})
                else:
                    last = Evaluator(point, meter).integer(upper)
                    meter.spend(max(last, 0))
                    found[key] = list(range(1, last + 1))
    return found


def instantiate(
    point: Point, conditions: tuple[Condition, ...], nodes: tuple[Node, ...], meter: Meter
) -> tuple[Constraint, ...]:
    """The constraints that a point must meet before `nodes` are evaluated at it."""
    usable = [condition for condition in conditions if condition.role != "opaque"]
    general = [condition for condition in usable if condition.every]
    ranges = _Usage(point, meter).ranges(general, usable, nodes) if general else {}
    found = []
    for condition in usable:
        keys = [index.key for index in condition.every]
        spans = [ranges[condition, key] for key in keys]
        for values in product(*(range(first, last + 1) for first, last in spans)):
            meter.spend(1)
            found.append(Constraint(condition.statement, tuple(zip(keys, values, strict=True)), condition.role))
    return tuple(found)


def _using(node: Node, key: Key) -> Iterator[Node]:
    """The parts in which an index is free. A sum or a table inside may bind a namesake."""
    if key in node.free:
        yield node
        for child in node.children:
            yield from _using(child, key)


def _union(*spans: Span) -> Span:
    return min(span[0] for span in spans), max(span[1] for span in spans)


class _Usage:
    """The span of values that each slot takes."""

    def __init__(self, point: Point, meter: Meter) -> None:
        self._point, self._meter = point, meter
        self._spans: dict[Slot, Span] = {}

    def ranges(
        self, general: list[Condition], conditions: list[Condition], nodes: tuple[Node, ...]
    ) -> dict[tuple[Condition, Key], Span]:
        free = free_indices(self._point, nodes, conditions, self._meter)
        for node in nodes:
            self._visit(node, {key: (values[0], values[-1]) for key, values in free.items() if values})
        for condition in conditions:
            self._visit(condition.statement, {index.key: None for index in condition.every})
        uses = {(c, index.key): self._uses(c, index.key) for c in general for index in c.every}
        ranges: dict[tuple[Condition, Key], Span] = {}
        # Premises that share a family share its span.
        for _ in range(len(uses) + 1):
            before = dict(ranges)
            for name, (slots, known, limit) in uses.items():
                spans = known + [self._spans[slot] for slot in slots if slot in self._spans]
                if limit or spans:
                    ranges[name] = limit or _union(*spans)
                    for slot in slots:
                        self._note(slot, ranges[name])
            if ranges == before:
                break
        return {name: ranges.get(name, (1, 2)) for name in uses}

    def _uses(self, condition: Condition, key: Key) -> tuple[list[Slot], list[Span], Span | None]:
        """The slots that an index fills, its declared span, and the span of a vector's entries if it picks those."""
        slots, limit = [], None
        for part in _using(condition.statement, key):
            if isinstance(part, t.Symbol):
                slots += [(part.key, k) for k, index in enumerate(part.indices) if key in index.free]
            elif isinstance(part, t.Entry):
                sizes = (size for size in part.base.shape if size != t.ONE)
                for index, size in zip(part.indices, sizes, strict=True):
                    if key in index.free and (span := self._span(size, {})):
                        limit = 1, span[1] - (not isinstance(index, t.Symbol))
        declaration = self._point.plan.givens.declarations.get(key)
        upper = self._span(declaration.upper, {}) if declaration and declaration.upper is not None else None
        return slots, [(1, upper[1])] if upper else [], limit

    def _note(self, slot: Slot, span: Span) -> None:
        self._spans[slot] = _union(span, self._spans.get(slot, span))

    def _span(self, node: Node, scope: dict[Key, Span | None]) -> Span | None:
        """From the corners of the indices that it uses."""
        used = {key: scope[key] for key in node.free if key in scope}
        corners = [span for span in used.values() if span]
        if len(corners) < len(used):
            return None
        try:
            values = [
                Evaluator(self._point, self._meter, dict(zip(used, corner, strict=True))).integer(node)
                for corner in product(*corners)
            ]
        except (Undefined, Unknown):
            return None
        return min(values), max(values)

    def _visit(self, node: Node, scope: dict[Key, Span | None]) -> None:
        self._meter.spend(1)
        match node:
            case t.Symbol(_, indices):
                for k, index in enumerate(indices):
                    if span := self._span(index, scope):
                        self._note((node.key, k), span)
            case t.Fold(_, index, lower, upper):
                first, last = self._span(lower, scope), self._span(upper, scope)
                scope = {**scope, index.key: (first[0], max(first[0], last[1])) if first and last else None}
            case t.Table(row, column, shape):
                sizes = [self._span(size, scope) for size in shape]
                scope = scope | {i.key: size and (1, size[1]) for i, size in zip((row, column), sizes, strict=True)}
        for child in node.children:
            if child.free:
                self._visit(child, scope)
