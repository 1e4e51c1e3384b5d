"""What the kernel can say about a statement."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from ..tree import Node, ShapeError, Symbol


class Verdict(StrEnum):
    PROVED = "proved"
    TESTED = "tested"
    WRONG = "wrong"
    ASSUMED = "assumed"
    CITED = "cited"
    UNDECIDED = "undecided"
    UNREADABLE = "unreadable"

    @property
    def passed(self) -> bool:
        """The statement was checked, and it held."""
        return self in (Verdict.PROVED, Verdict.TESTED)


Scalar = Fraction | str
"""An exact number, or the digits of a rounded one: enough of them to tell the two sides apart."""

Value = Scalar | tuple[tuple[Scalar, ...], ...]
"""A scalar, or the rows of a matrix."""


@dataclass(frozen=True)
class Counterexample:
    """Values that satisfy the givens, sizes first, and the two sides of a relation that fails there.

    A member of a family is listed on its own, with numbers for its indices.
    `notes` describe what is not a number, such as the function that stood in for an unknown one.
    """

    values: tuple[tuple[Symbol, Value], ...]
    left: Value
    right: Value
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        from ..notation.values import value_text, values_text  # only a report that is shown needs the printer

        setting = ", ".join(filter(None, [values_text(self.values), *self.notes]))
        sides = f"the left side is {value_text(self.left)}, and the right side is {value_text(self.right)}"
        return f"with {setting}: {sides}" if setting else sides


@dataclass(frozen=True)
class Judgement:
    """A verdict with its grounds: the conditions of a pass, the evidence for `wrong`, the reason for `undecided`.

    `variable` is the one that a proportion or an added constant was taken to be free of.
    """

    verdict: Verdict
    conditions: tuple[Node, ...] = ()
    counterexample: Counterexample | None = None
    clash: ShapeError | None = None
    reason: str = ""
    variable: Symbol | None = None
