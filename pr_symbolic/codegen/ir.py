"""Array expressions whose axes have names instead of positions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Any

# Sizes are unknown until the call, so the planner orders its work by these guesses.
MANY, SOME, FEW = 10_000, 30, 8
WIDE = 500_000
"""An array of this many guessed entries, such as N×N or N×K×D, is never made whole on the way to a smaller one."""
LONGEST_RUN = 16
"""A longer sum or product is taken in halves, so that its code is not as deep as it is long."""


@dataclass(frozen=True, eq=False)
class Axis:
    """Equal only to itself. Two axes with one `extent` have the same size."""

    size: Value
    extent: object
    guess: int


@dataclass(frozen=True, eq=False)
class Value:
    """`op` is an operator, the name of a function to call, or one of the forms that the constructors below make.

    As in a generalised ufunc, the operation takes up the `cores` of each operand and gives the axes in `made`.
    It is mapped over all other axes. A value need not have an axis along which it is constant.
    """

    op: str
    operands: tuple[Value, ...] = ()
    cores: tuple[tuple[Axis, ...], ...] = ()
    made: tuple[Axis, ...] = ()
    data: Any = None
    name: str = field(default="", kw_only=True)

    @cached_property
    def batch(self) -> tuple[Axis, ...]:
        pairs = sorted(zip(self.operands, self.cores, strict=True), key=lambda pair: -len(pair[0].axes))
        found: list[Axis] = []
        for operand, core in pairs:
            own = [axis for axis in operand.axes if axis not in core]
            for k, axis in enumerate(own):
                if axis not in found:
                    found.insert(next((found.index(later) for later in own[k:] if later in found), len(found)), axis)
        # Samples come first, as they do in the arguments.
        return tuple(sorted(found, key=lambda axis: axis.guess < MANY))

    @cached_property
    def axes(self) -> tuple[Axis, ...]:
        return tuple(dict.fromkeys(self.batch + self.made))

    def map(self, change: Callable[[Value], Value]) -> Value:
        return replace(self, operands=tuple(map(change, self.operands))) if self.operands else self

    def named(self, name: str) -> Value:
        return replace(self, name=name)


def entries(axes: Iterable[Axis]) -> int:
    return prod(axis.guess for axis in axes)


def is_wide(value: Value) -> bool:
    return entries(value.axes) >= WIDE


def constant(number: Fraction | int) -> Value:
    return Value("constant", data=Fraction(number))


def literal(code: str) -> Value:
    """A scrap of Python that the generator wrote, such as `np.pi`."""
    return Value("literal", data=code)


def text(message: str) -> Value:
    return Value("text", data=message)


def argument(name: str, *axes: Axis) -> Value:
    return Value("argument", made=axes, data=name)


def counting(axis: Axis, first: int) -> Value:
    """first, first + 1, ... along the axis."""
    return Value("counting", made=(axis,), data=first)


def unit_axis() -> Axis:
    return Axis(constant(1), 1, 1)


def apply(op: str, *operands: Value, data: Any = None) -> Value:
    """Entry by entry."""
    return Value(op, operands, ((),) * len(operands), data=data)


def routine(
    op: str, *operands: Value | tuple[Value, Sequence[Axis]], made: Sequence[Axis] = (), item: int | None = None
) -> Value:
    """A call. An operand comes with the axes that it must have, and `item` picks one of several results."""
    pairs = [(operand, ()) if isinstance(operand, Value) else operand for operand in operands]
    values = tuple(spread(value, core) for value, core in pairs)
    return Value(op, values, tuple(tuple(core) for _, core in pairs), tuple(made), item)


def spread(value: Value, axes: Sequence[Axis]) -> Value:
    """The value, repeated along those of the axes that it lacks. One of size 1 is left to the emitter."""
    missing = [axis for axis in axes if axis not in value.axes and axis.extent != 1]
    return apply("times", value, *(Value("ones", made=(axis,)) for axis in missing)) if missing else value


def product(factors: Iterable[Value], summed: Iterable[Axis] = ()) -> Value:
    """A product summed over some axes. The planner turns it into `times`, `pair`, `np.sum` and routines."""
    operands, axes = tuple(factors) or (constant(1),), tuple(summed)
    return operands[0] if len(operands) == 1 and not axes else Value("product", operands, (axes,) * len(operands))


def negative(value: Value) -> Value:
    return constant(-value.data) if value.op == "constant" else product([constant(-1), value])


def reciprocal(value: Value) -> Value:
    if value.op == "constant" and value.data:
        return constant(1 / value.data)
    return value.operands[0] if value.op == "reciprocal" else apply("reciprocal", value)


def shifted(value: Value, step: int) -> Value:
    """`value + step`. A position from 0 that is made a number from 1, and then a position again, is left as it was."""
    if value.op in ("constant", "counting"):
        return replace(value, data=value.data + step)
    if value.op == "shifted":
        value, step = value.operands[0], step + value.data
    return apply("shifted", value, data=step) if step else value


def take(value: Value, axis: Axis, positions: Value) -> Value:
    if axis not in value.axes and axis not in positions.axes:
        return value
    return Value("take", (value, positions), ((axis,), ()))


def renamed(value: Value, old: Axis, new: Axis) -> Value:
    if old not in value.axes:
        return value

    def swap(axes: tuple[Axis, ...]) -> tuple[Axis, ...]:
        return tuple(new if axis is old else axis for axis in axes)

    if any(old in core or new in core for core in value.cores):
        # The operation treats one of the two axes as its own, so the entries are picked from its result.
        return take(value, old, apply("positions", counting(new, 0)))
    return replace(value.map(lambda operand: renamed(operand, old, new)), made=swap(value.made))


def delta_axes(factor: Value) -> tuple[Axis, Axis] | None:
    """The two axes of an identity matrix."""
    if factor.op == "indicator" and factor.operands[0].op == "==":
        a, b = factor.operands[0].operands
        if (
            a.op == b.op == "counting"
            and a.data == b.data
            and a.made != b.made
            and a.made[0].extent == b.made[0].extent
        ):
            return a.made[0], b.made[0]
    return None
