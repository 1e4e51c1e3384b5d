"""A derivation as plain records, which the printers and the code generator read."""

from dataclasses import dataclass
from typing import Literal

from ..kernel.verdicts import Counterexample, Verdict
from ..tree import Givens, Node, Symbol

Link = Literal["opens", "continues", "follows"]
"""How a step meets the one before. One that `continues` a chain is shown from its relation sign on."""


@dataclass(frozen=True)
class Step:
    """One displayed line. `statement` is whole, even where it continues a chain.

    `reason` is a plain sentence, with its mathematics between dollar signs. `rule` is the stable name of the move.
    A definition is a `Relation` with the style `define`.
    """

    statement: Node
    reason: str
    rule: str
    verdict: Verdict
    link: Link = "opens"
    conditions: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Remark:
    """Prose between steps: a heading, a note, or a common mistake with the kernel's counterexample to it."""

    text: str
    kind: Literal["heading", "note", "mistake"] = "note"
    statement: Node | None = None
    counterexample: Counterexample | None = None


@dataclass(frozen=True)
class Export:
    """A function for the code generator to write.

    `arguments` pairs each Python name with its symbol, in order; a family is one array whose first axes are its
    indices, and classes `C_k` are one array of labels from 0. The function returns one array for each of `outputs`.
    Those of `axes` that are free in an output are its leading axes, in that order.
    `givens` hold the definitions that the outputs use, and the ranges that the arguments must lie in.
    """

    name: str
    summary: str
    arguments: tuple[tuple[str, Symbol], ...]
    outputs: tuple[tuple[Symbol, Node], ...]
    givens: Givens
    axes: tuple[Symbol, ...] = ()
    conditions: tuple[Node, ...] = ()
