"""From named axes to positions. The result is a SymPy expression over uninterpreted functions, which never reorders."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from string import ascii_lowercase
from typing import Any, NamedTuple, TypeAlias

import sympy

from ..tree import Unsupported
from . import ir
from .ir import Axis, Value

Code: TypeAlias = Any

_REDUCTIONS = ("np.sum", "np.prod", "np.max", "np.min", "np.any", "np.all")
_LETTERS = ascii_lowercase[8:] + ascii_lowercase[:8]


def call(op: str, *operands: Code) -> Code:
    return sympy.Function(op)(*operands)


def word(code: str) -> Code:
    """A name, a number or a keyword argument."""
    return sympy.Symbol(code)


def suffixed(code: Code, suffix: str) -> Code:
    return call("suffix", code, word(suffix))


class Laid(NamedTuple):
    """Code, and what its axes are, in order."""

    code: Code
    axes: tuple[Axis, ...]


@dataclass
class Unit:
    """What the code of one function refers to: its messages, names for its values, and the bodies of its loops."""

    name: str
    texts: dict[str, Code] = field(default_factory=dict)
    hints: dict[Code, str] = field(default_factory=dict)
    blocks: dict[tuple[tuple[Code, ...], Code], Code] = field(default_factory=dict)


class Emitter:
    """With no unit, the code is only for comparing. Inside a block, nothing is cut into blocks again."""

    def __init__(self, unit: Unit | None, inside: bool = False) -> None:
        self._unit, self._cuts = unit or Unit(""), unit is not None and not inside
        self._laid: dict[Value, Laid] = {}

    def aligned(self, value: Value, axes: Sequence[Axis], keep: int = 0) -> Code:
        """Code that broadcasts along these axes. Leading ones are left to NumPy, except among the last `keep`."""
        code, own = self.emit(value)
        order = [own.index(axis) for axis in axes if axis in own]
        if order == [1, 0]:
            code = _transposed(code)
        elif order != sorted(order):
            code = call("np.transpose", code, word(str(tuple(order))))
        slots = [":" if axis in own else "None" for axis in axes]
        while len(slots) > keep and slots[0] == "None":
            del slots[0]
        while slots and slots[-1] == ":":
            del slots[-1]
        if slots and not own:
            code = call("np.asarray", code)
        return suffixed(code, f"[{', '.join(slots)}]") if slots else code

    def emit(self, value: Value) -> Laid:
        if value not in self._laid:
            laid = self._laid[value] = (self._cuts and self._in_blocks(value)) or _distinct(self._emit(value))
            if value.name:
                self._unit.hints.setdefault(laid.code, value.name)
        return self._laid[value]

    def _scalar(self, value: Value) -> Code:
        return self.emit(value).code

    def _emit(self, value: Value) -> Laid:
        match value.op:
            case "constant":
                return Laid(_number(value.data), ())
            case "literal" | "argument":
                return Laid(word(value.data), value.made)
            case "text":
                return Laid(self._unit.texts.setdefault(value.data, word(f"_text{len(self._unit.texts)}_")), ())
            case "counting":
                numbers = call("np.arange", self._scalar(value.made[0].size), word("dtype=float"))
                return Laid(_plus(numbers, value.data), value.made)
            case "ones":
                return Laid(call("np.ones", self._scalar(value.made[0].size)), value.made)
            case "shifted":
                code, axes = self.emit(value.operands[0])
                return Laid(_plus(code, value.data), axes)
            case "positions":
                code, axes = self.emit(value.operands[0])
                return Laid(suffixed(code, ".astype(int)"), axes)
            case "indicator" | "reciprocal":
                return self._times(value, (value,))
            case "times":
                return self._times(value, value.operands)
            case "pair":
                return self._pair(value)
            case "take":
                return self._take(value)
            case op if op in _REDUCTIONS:
                code, axes = self.emit(value.operands[0])
                places = tuple(k for k, axis in enumerate(axes) if axis in value.cores[0])
                rest = tuple(axis for axis in axes if axis not in value.cores[0])
                which = [word(f"axis={places[0] if len(places) == 1 else places}")] if rest else []
                return Laid(call(op, code, *which), rest)
        pairs = zip(value.operands, value.cores, strict=True)
        code = call(value.op, *(self.aligned(operand, value.batch + core, len(core)) for operand, core in pairs))
        return Laid(
            suffixed(code, f"[{value.data}]") if isinstance(value.data, int) else code, value.batch + value.made
        )

    def _times(self, value: Value, factors: Sequence[Value]) -> Laid:
        """Small factors are multiplied first, so that a large one is gone over once."""
        if len(factors) == 1 and (square := _identity_size(factors[0])):
            return Laid(call("np.eye", self._scalar(square)), value.axes)
        scale = reduce(Fraction.__mul__, (each.data for each in factors if each.op == "constant"), Fraction(1))
        ordered = sorted((each for each in factors if each.op != "constant"), key=lambda each: ir.entries(each.axes))
        above, below = list[Code](), list[Code]()
        for each in ordered:
            if each.op == "reciprocal":
                below.append(self.aligned(each.operands[0], value.axes))
            elif each.op == "indicator" and (above or len(factors) == 1) and not _identity_size(each):
                above += [] if above else [word("1.0")]
                above.append(self.aligned(each.operands[0], value.axes))
            else:
                above.append(self.aligned(each, value.axes))
        size = abs(scale)
        if 10**6 % size.denominator and size.denominator < 2**53:
            below.insert(0, _number(Fraction(size.denominator)))
            size = Fraction(size.numerator)
        if size != 1 or not above:
            above.insert(0, _number(size))
        if scale < 0:
            above[0] = call("negative", above[0])
        return Laid(call("/", _multiplied(above), _multiplied(below)) if below else _multiplied(above), value.axes)

    def _pair(self, value: Value) -> Laid:
        summed, (a, b) = value.cores[0], value.operands
        shared = tuple(axis for axis in value.axes if axis in a.axes and axis in b.axes)
        left, right = (tuple(axis for axis in x.axes if axis not in summed + shared) for x in (a, b))
        if len(summed) == 1 and len(left) <= 1 and len(right) <= 1 and (not shared or (left and right)):
            # The operands change places if that spares transposes, of theirs or of the result.
            ends = [(left, self.emit(a).axes[-1] is summed[0]), (right, self.emit(b).axes[0] is summed[0])]
            balance = sum(1 if fits else -1 for free, fits in ends if free)
            if balance < 0 or (balance == 0 and shared + right + left == value.axes and left):
                a, b, left, right = b, a, right, left
            code = call("@", self.aligned(a, shared + left + summed), self.aligned(b, shared + summed + right))
            return Laid(code, shared + left + right)
        (one, first), (other, second) = self.emit(a), self.emit(b)
        letters = _lettering(first + second)
        spec = "{},{}->{}".format(*("".join(map(letters.__getitem__, x)) for x in (first, second, value.axes)))
        by_blas = [word("optimize=True")] if left and right else []
        return Laid(call("np.einsum", word(f'"{spec}"'), one, other, *by_blas), value.axes)

    def _take(self, value: Value) -> Laid:
        (array, positions), axis = value.operands, value.cores[0][0]
        if any(each in array.axes for each in positions.axes):
            axes = (*value.axes, axis)
            code, places = (
                self.aligned(array, axes, len(axes)),
                self.aligned(positions, (*value.axes, ir.unit_axis()), len(axes)),
            )
            return Laid(suffixed(call("np.take_along_axis", code, places, word("axis=-1")), "[..., 0]"), value.axes)
        (code, own), (places, new) = self.emit(array), self.emit(positions)
        k = own.index(axis)
        if positions.op == "constant":
            return Laid(suffixed(code, f"[{':, ' * k}{positions.data}]"), own[:k] + own[k + 1 :])
        return Laid(call("np.take", code, places, word(f"axis={k}")), own[:k] + new + own[k + 1 :])

    def _in_blocks(self, value: Value) -> Laid | None:
        """The value computed a few rows at a time, if it is reached through an array as large as the data."""
        if value.op == "require":  # It gives no rows to join, so only its condition is cut.
            return None
        summed = value.cores[0] if value.op in ("pair", "np.sum") else ()
        for axis in (each for each in value.axes + summed if each.guess >= ir.MANY):
            known: dict[Value, bool] = {}
            for operand in value.operands:
                _is_inside(operand, axis, known)
            inside = [each for each in known if known[each]]
            larger = [each for each in inside if ir.entries(each.axes) > max(ir.entries(value.axes), ir.MANY * ir.FEW)]
            if larger:
                return self._block(value, axis, [value, *inside], max(larger, key=lambda each: ir.entries(each.axes)))
        return None

    def _block(self, value: Value, axis: Axis, inside: list[Value], widest: Value) -> Laid:
        inner = Emitter(self._unit, inside=True)
        parameters: dict[tuple[bool, Code], Code] = {}
        for operand in dict.fromkeys(operand for each in inside for operand in _used(each, inside)):
            if operand not in inside and operand.op not in ("constant", "literal", "text"):
                cut, axes = axis in operand.axes, self.emit(operand).axes
                axes = (axis, *(each for each in axes if each is not axis)) if cut else axes
                code = self.aligned(operand, axes)
                if (cut, code) not in parameters:
                    name = code.name if code.is_Symbol else operand.name or "u"
                    parameters[cut, code] = word(f"_{len(parameters)}_{name}{'_rows' * cut}")
                inner._laid[operand] = Laid(parameters[cut, code], axes)
        axes = tuple(sorted(inner.emit(value).axes, key=lambda each: each is not axis))
        body = inner.aligned(value, axes)
        order = sorted((each for each in parameters if body.has(parameters[each])), key=lambda each: not each[0])
        signature = (tuple(parameters[each] for each in order), body)
        name = self._unit.blocks.setdefault(signature, word(f"_{self._unit.name}_block{len(self._unit.blocks) + 1}"))
        width = self._scalar(ir.apply("times", *(each.size for each in widest.axes if each is not axis)))
        loop = "in_blocks" if axis in axes else "sum_in_blocks"
        return Laid(
            call(loop, name, width, word(str(sum(cut for cut, _ in order))), *(code for _, code in order)), axes
        )


def _multiplied(factors: Sequence[Code]) -> Code:
    if len(factors) > ir.LONGEST_RUN:
        return call("*", _multiplied(factors[: len(factors) // 2]), _multiplied(factors[len(factors) // 2 :]))
    return reduce(lambda a, b: call("*", a, b), factors)


def _used(value: Value, inside: list[Value]) -> list[Value]:
    """The operands, and those that the code for a product reaches past its factors for."""
    found = list(value.operands)
    if value.op == "times":
        found = [part for each in found for part in (each.operands if each.op == "reciprocal" else (each,))]
        found += [each.operands[0] for each in found if each.op == "indicator" and each not in inside]
    return found


def _is_inside(value: Value, axis: Axis, known: dict[Value, bool]) -> bool:
    """Whether the value is made from rows along this axis, and is as large as the data or comes after one that is."""
    if value not in known:
        rows = [operand for operand in value.operands if axis in operand.axes] if axis in value.axes else []
        below = [_is_inside(operand, axis, known) for operand in rows]
        known[value] = any(below) or (bool(rows) and ir.entries(value.axes) >= ir.MANY * ir.SOME)
    return known[value]


def _identity_size(factor: Value) -> Value | None:
    if factor.op == "indicator" and not ir.is_wide(factor) and (axes := ir.delta_axes(factor)):
        return axes[0].size
    return None


def _lettering(axes: Sequence[Axis]) -> dict[Axis, str]:
    return dict(zip(dict.fromkeys(axes), _LETTERS, strict=False))


def _distinct(laid: Laid) -> Laid:
    """Takes the diagonal where an axis is there twice."""
    letters = _lettering(laid.axes)
    if len(letters) == len(laid.axes):
        return laid
    spec = f'"{"".join(map(letters.__getitem__, laid.axes))}->{"".join(letters.values())}"'
    return Laid(call("np.einsum", word(spec), laid.code), tuple(letters))


def _transposed(code: Code) -> Code:
    return code.args[0] if code == suffixed(code.args[0] if code.args else code, ".T") else suffixed(code, ".T")


def _plus(code: Code, step: int) -> Code:
    return call("+" if step > 0 else "-", code, word(str(abs(step)))) if step else code


def _number(value: Fraction) -> Code:
    if value < 0:
        return call("negative", _number(-value))
    if value > 1.7e308:
        raise Unsupported("a number in the formula is too large for float64")
    return word(str(value) if value.denominator == 1 and value < 2**53 else repr(float(value)).replace("e+", "e"))
