"""A sum of products, laid flat so that its factors can be matched and ordered."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from . import ir
from .ir import Axis, Value


@dataclass(frozen=True)
class Product:
    factors: tuple[Value, ...]
    summed: tuple[Axis, ...]

    @staticmethod
    def of(value: Value, through_names: bool = False) -> Product:
        """Opens inner products. A named one stays whole, unless it is far larger than what it is made of."""
        factors: list[Value] = []
        summed: list[Axis] = []

        def gather(part: Value, sums: bool) -> None:
            own = part.cores[0] if part.op == "product" else ()
            shut = part is not value and part.name and not (through_names or ir.is_wide(part) or _is_thin(part))
            if part.op == "product" and not shut and (not own or (sums and not any(a in summed for a in own))):
                summed.extend(own)
                for operand in part.operands:
                    gather(operand, sums)
            elif part.op == "**" and part.operands[1].data == 2 and any(axis in summed for axis in part.axes):
                for _ in range(2):
                    gather(part.operands[0], sums=False)
            elif not (part.op == "constant" and part.data == 1):
                factors.append(ir.apply("held", part) if own and not shut else part)

        gather(value, sums=True)
        return Product(tuple(factors), tuple(summed))

    def over(self, axis: Axis) -> list[Value]:
        return [factor for factor in self.factors if axis in factor.axes]

    def replacing(self, old: Iterable[Value], done: Iterable[Axis], *new: Value) -> Product:
        """With `new` in place of the factors `old`, whose sums over `done` it holds."""
        factors, finished = list(self.factors), tuple(done)
        for factor in old:
            factors.remove(factor)
        return Product((*factors, *new), tuple(axis for axis in self.summed if axis not in finished))

    @property
    def value(self) -> Value:
        return ir.product(self.factors, self.summed)


def _is_thin(value: Value) -> bool:
    """A diagonal matrix or an outer product."""
    if value.op != "product" or value.cores[0]:
        return False
    return all(len(each.axes) < len(value.axes) or ir.delta_axes(each) or _is_thin(each) for each in value.operands)


def without(factors: Iterable[Value], *taken: Value) -> list[Value]:
    """A factor that is there twice is taken out once for each time that it is named."""
    rest = list(factors)
    for factor in taken:
        rest.remove(factor)
    return rest


def has_axes(value: Value, *axes: Axis) -> bool:
    return set(value.axes) == set(axes)


def other_axes(value: Value, *axes: Axis) -> list[Axis]:
    return [axis for axis in value.axes if axis not in axes]
