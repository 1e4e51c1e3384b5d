"""The function that stands in for one with no definition."""

from __future__ import annotations

from .grids import entries_of, like
from .outcomes import Quantity
from .scalars import HALF, apply
from .variants import Cell, Stream

_WEIGHTS = (1, -1, 2, -2, 3, -3)


class StandIn:
    """Each entry is c + exp(sin(p/2)) + exp(atan(q/2)), for affine p and q: smooth, and with no law worth the name.

    The constant c is the value of the function's symbol, so it can be drawn and solved for like any other.
    """

    def __init__(self, seed: int, cell: Cell, arity: int) -> None:
        self._name, self._arity = (seed, cell), arity

    def _forms(self, entry: int) -> list[list[int]]:
        stream = Stream(*self._name, entry)
        return [[stream.choice(_WEIGHTS) for _ in range(self._arity + 1)] for _ in range(2)]

    def value(self, offset: Quantity, arguments: list[Quantity]) -> Quantity:
        entries = []
        for k, constant in enumerate(entries_of(offset)):
            p, q = (sum(w * x for w, x in zip(form, (*arguments, 1), strict=True)) * HALF for form in self._forms(k))
            entries.append(constant + apply("exp", apply("sin", p)) + apply("exp", apply("atan", q)))
        return like(offset, entries)

    def describe(self, name: str, offsets: list[str]) -> str:
        letters = ["u"] if self._arity == 1 else [f"u{k + 1}" for k in range(self._arity)]

        def affine(form: list[int]) -> str:
            terms = [f"{w:+}{letter}" for w, letter in zip(form, (*letters, ""), strict=True)]
            return "".join(terms).replace("1u", "u").removeprefix("+")

        entries = [
            "{} + exp(sin(({})/2)) + exp(atan(({})/2))".format(offset, *map(affine, self._forms(k)))
            for k, offset in enumerate(offsets)
        ]
        return f"{name}({', '.join(letters)}) = {entries[0] if len(entries) == 1 else '(' + ', '.join(entries) + ')'}"
