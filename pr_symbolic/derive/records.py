"""A derivation as plain records, which the printers and the code generator read."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from ..notation.latex import to_latex
from ..tree import Givens, Node, Symbol

if TYPE_CHECKING:
    from ..kernel.verdicts import Counterexample, Verdict
    from .grounds import Grounds

Link = Literal["opens", "continues", "follows"]
"""How a step meets the one before. One that `continues` a chain is shown from its relation sign on."""


@dataclass(frozen=True)
class Step:
    """One displayed line. `statement` is whole, even where it continues a chain.

    `reason` is a plain sentence, with its mathematics between dollar signs. `rule` is the stable name of the move.
    A definition is a `Relation` with the style `define`. `grounds` are what the kernel judged it under, if it did.
    """

    statement: Node
    reason: str
    rule: str
    verdict: Verdict
    link: Link = "opens"
    conditions: tuple[Node, ...] = ()
    grounds: Grounds | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class Remark:
    """Prose between steps: a heading, a note, or a common mistake with the kernel's counterexample to it."""

    text: str
    kind: Literal["heading", "note", "mistake"] = "note"
    statement: Node | None = None
    counterexample: Counterexample | None = None


@dataclass(frozen=True)
class Result:
    """A boxed statement, with the conditions of every step that led to it. `label` is prose to go above it."""

    statement: Node
    conditions: tuple[Node, ...] = ()
    name: str = ""
    label: str = ""

    def to_latex(self) -> str:
        return to_latex(self.statement)

    def to_sympy(self) -> Any:
        """An equation is an `Eq`, with the closed form as its `rhs`. Defined symbols keep their names."""
        from ..tree.sympy_bridge import to_sympy

        return to_sympy(self.statement)


@dataclass(frozen=True)
class Figure:
    """`draw` is given an empty Matplotlib figure."""

    caption: str
    draw: Callable[[Any], None]


@dataclass(frozen=True)
class Export:
    """A function for the code generator to write.

    `arguments` pairs each Python name with its symbol, in order; a family is one array whose first axes are its
    indices, and classes `C_k` are one array of labels from 0. The function returns one array for each of `outputs`.
    Those of `axes` that are free in an output are its leading axes, in that order.
    `givens` hold the definitions that the outputs use, and the ranges that the arguments must lie in.
    With `data`, the generator works out the arguments, and also accepts these symbols where it has no use for them.
    """

    name: str
    summary: str
    arguments: tuple[tuple[str, Symbol], ...]
    outputs: tuple[tuple[Symbol, Node], ...]
    givens: Givens
    axes: tuple[Symbol, ...] = ()
    conditions: tuple[Node, ...] = ()
    data: tuple[Symbol, ...] | None = None
