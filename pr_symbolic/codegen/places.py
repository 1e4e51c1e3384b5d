"""The context in which a node is lowered."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from .. import tree as t
from . import ir
from .ir import Axis, Value


@dataclass(frozen=True)
class Place:
    """Where a node is wanted: the values of the indices, the axes of its rows and columns, and what selects it.

    Each of `masks` is a condition outside which the value is unused, with the axes of the values it bears on.
    """

    indices: Mapping[t.Symbol, Value]
    row: Axis | None = None
    column: Axis | None = None
    masks: tuple[tuple[Value, tuple[Axis, ...]], ...] = ()

    def at(self, row: Axis | None = None, column: Axis | None = None) -> Place:
        return replace(self, row=row, column=column)

    def binding(self, index: t.Symbol, value: Value) -> Place:
        return replace(self, indices={**self.indices, index: value})

    def where(self, condition: Value, *axes: Axis) -> Place:
        return replace(self, masks=(*self.masks, (condition, axes)))

    def masked(self, value: Value, harmless: int) -> Value:
        for condition, axes in self.masks:
            if all(axis in value.axes for axis in axes):
                others = [each for each in condition.axes if each not in value.axes]
                needed = ir.routine("np.any", (condition, others)) if others else condition
                value = ir.apply("np.where", needed, value, ir.constant(harmless))
        return value
