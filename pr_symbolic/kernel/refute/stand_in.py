"""The function that stands in for one with no definition."""

from __future__ import annotations

from functools import lru_cache, partial
from operator import mul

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
        self._arity, self._forms = arity, partial(_forms, seed, cell, arity)

    def value(self, offset: Quantity, arguments: list[Quantity]) -> Quantity:
        entries = []
        for k, constant in enumerate(entries_of(offset)):
            p, q = (sum(map(mul, form, arguments), form[-1]) * HALF for form in self._forms(k))
            entries.append(constant + apply("exp", apply("sin", p)) + apply("exp", apply("atan", q)))
        return like(offset, entries)

    def describe(self, name: str, offsets: list[str]) -> str:
        letters = ["u"] if self._arity == 1 else [f"u{k + 1}" for k in range(self._arity)]

        def affine(form: tuple[int, ...]) -> str:
            terms = [f"{w:+}{letter}" for w, letter in zip(form, (*letters, ""), strict=True)]
            return "".join(terms).replace("1u", "u").removeprefix("+")

        forms = (map(affine, self._forms(k)) for k in range(len(offsets)))
        entries = [f"{c} + exp(sin(({p})/2)) + exp(atan(({q})/2))" for c, (p, q) in zip(offsets, forms, strict=True)]
        return f"{name}({', '.join(letters)}) = {entries[0] if len(entries) == 1 else '(' + ', '.join(entries) + ')'}"


@lru_cache(maxsize=1024)
def _forms(seed: int, cell: Cell, arity: int, entry: int) -> tuple[tuple[int, ...], ...]:
    """The weights of p and of q, each with its constant last."""
    stream = Stream(seed, cell, entry)
    return tuple(tuple(stream.choice(_WEIGHTS) for _ in range(arity + 1)) for _ in range(2))
