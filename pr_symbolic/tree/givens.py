"""What may be taken for granted: declarations, definitions, laws of random symbols, and premises."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from .nodes import Key, Node, Symbol


@dataclass(frozen=True)
class Declaration:
    """The numbers that a symbol, or its whole family, ranges over. Its shape is on the symbol.

    `natural` and `size` both mean an integer from 1 up; a size also counts rows or terms.
    A free `index` is an integer from 1 to `upper`, and so are the numbers of the `classes` `C_k`.
    """

    symbol: Symbol
    domain: Literal["real", "integer", "natural", "size", "index", "classes"] = "real"
    upper: Node | None = None


@dataclass(frozen=True)
class Definition:
    """`symbol(parameters) := body`. The symbol's indices are letters, and the definition holds for all their values.

    A function written without its arguments, as in dL/da, is taken at its parameters.
    """

    symbol: Symbol
    body: Node
    parameters: tuple[Symbol, ...] = ()


Distribution = Literal[
    "normal",  # (mean, variance or covariance)
    "moments",  # (mean, variance or covariance), and nothing more is known
    "bernoulli",  # (p,)
    "binomial",  # (n, p)
    "poisson",  # (rate,)
    "exponential",  # (rate,)
    "uniform",  # (lower, upper)
    "unknown",  # (); all such symbols share one arbitrary joint law
]


@dataclass(frozen=True)
class Law:
    """A random symbol. Given the parameters, a family is i.i.d. and symbols with known laws are independent."""

    symbol: Symbol
    distribution: Distribution
    parameters: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Premise:
    """A statement that holds for all values of the indices in `every`. Its other free indices are fixed labels."""

    statement: Node
    every: tuple[Symbol, ...] = ()


Given = Declaration | Definition | Law | Premise


@dataclass(frozen=True)
class Givens:
    """Where a symbol is declared or defined twice, the later one stands."""

    items: tuple[Given, ...] = ()

    def __iter__(self) -> Iterator[Given]:
        return iter(self.items)

    def plus(self, *items: Given) -> Givens:
        return Givens(self.items + items)

    def with_premises(self, *premises: Premise) -> Givens:
        """The same declarations, definitions and laws, with these premises alone."""
        return Givens((*(item for item in self.items if not isinstance(item, Premise)), *premises))

    @cached_property
    def declarations(self) -> dict[Key, Declaration]:
        return {item.symbol.key: item for item in self.items if isinstance(item, Declaration)}

    @cached_property
    def definitions(self) -> dict[Key, Definition]:
        return {item.symbol.key: item for item in self.items if isinstance(item, Definition)}

    @cached_property
    def laws(self) -> dict[Key, Law]:
        return {item.symbol.key: item for item in self.items if isinstance(item, Law)}

    @cached_property
    def premises(self) -> tuple[Premise, ...]:
        return tuple(item for item in self.items if isinstance(item, Premise))

    def domain(self, key: Key) -> str:
        declaration = self.declarations.get(key)
        return declaration.domain if declaration else "real"
