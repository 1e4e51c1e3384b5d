"""Cuts formulas into chains of sides without reading them, so that one side that cannot be read costs only itself."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ...notation.reading.outline import Piece, names_in, outline
from ...tree import PrSymbolicError, Unsupported
from ..report import Span
from .loading import Formula
from .rows import RELATION
from .sources import Excerpt

_AND = r"\s*(?:[,，、]|,?\s*and|，?(?:且|和|以及))\s*"
_LONGEST_GAP = 60
"""The characters of prose over which a formula that starts with a relation still continues the one before."""


class Side(NamedTuple):
    """`sign` is the relation before it, which starts at `start`. If its line could not be cut up, `error` says why."""

    line: Excerpt
    span: Span
    sign: str = ""
    start: int = 0
    error: PrSymbolicError | None = None

    @property
    def text(self) -> str:
        return self.line.text[self.span[0] : self.span[1]]

    @property
    def number(self) -> int:
        return self.line.place(self.span[0]).line


@dataclass(eq=False)
class Chain:
    """`lead` is the words before it, and `arrow` says that one joins it to the last. `tail` is the words after it.

    It is `conditional` if a condition follows it in the same formula.
    """

    formula: Formula
    sides: list[Side] = field(default_factory=list)
    lead: str = ""
    arrow: bool = False
    tail: str = ""
    conditional: bool = False


def chains_of(formulas: Iterable[Formula]) -> Iterator[tuple[Formula, list[Chain]]]:
    """A chain belongs to the formula that it starts in, and may have grown by the time that the last is given."""
    last: Chain | None = None
    for formula in formulas:
        if formula.opens_section or len(formula.before.strip()) > _LONGEST_GAP:
            last = None
        found: list[Chain] = []
        # In "suppose that A and B", the words before A speak of B too.
        listed = last and not formula.display and re.fullmatch(_AND, formula.before)
        lead, arrow = last.lead if last and listed else formula.before, False
        for line in formula.lines:
            for piece, sides in _pieces(line, formula.display):
                lead, arrow = f"{lead} {piece.words}", arrow or piece.arrow
                if piece.is_condition and found:
                    found[-1].conditional = True
                if not sides:
                    continue
                if sides[0].sign and last and not arrow:
                    last.sides += sides
                elif not sides[0].sign or len(sides) > 1:
                    last = Chain(formula, [sides[0]._replace(sign=""), *sides[1:]], lead, arrow)
                    found.append(last)
                lead, arrow = "", False
            last = next((chain for chain in reversed(found) if not _is_aside(chain)), last)
        if found:
            found[-1].tail = formula.after
        yield formula, found


def _is_aside(chain: Chain) -> bool:
    """`i = 1, ..., N` or `(y = 0)` at the end of a row is not what the next row continues."""
    first = chain.sides[0]
    return (
        first.line is chain.sides[-1].line
        and bool(re.search(RELATION, first.line.text[: first.span[0]]))
        and not chain.arrow
    )


def _pieces(line: Excerpt, display: bool) -> Iterator[tuple[Piece, list[Side]]]:
    try:
        pieces = outline(line.text)
    except PrSymbolicError as error:
        if display or re.search(RELATION, line.text):
            sign = re.match(RELATION, line.text)
            whole = Side(line, (0, len(line.text)), ("=" if sign[0] == "=" else "?") if sign else "", 0, error)
            yield Piece((), "", False, False), [whole]
        return
    for piece in pieces:
        yield piece, [_checked(Side(line, part.span, part.sign, part.start)) for part in piece.parts]


def _checked(side: Side) -> Side:
    r"""Braces may run across a relation, as in `\sum_i {p_i = 1}`, and leave a side that cannot stand alone."""
    try:
        names_in(side.text)
    except PrSymbolicError:
        return side._replace(error=Unsupported("its braces run across a relation"))
    return side
