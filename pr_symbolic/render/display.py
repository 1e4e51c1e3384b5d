"""A displayed formula, and how it is set in lines so that the signs of a chain stand under one another."""

from __future__ import annotations

from typing import NamedTuple

from ..notation.latex import write_latex
from ..notation.typeset import boxes as b
from ..notation.typeset.breaking import QUAD, Measure, break_lines
from ..notation.typeset.precedence import Level
from ..notation.typeset.statements import lay_out
from ..tree import Node

_COLON = b.Glyph("{:}", ":")
_ALIGNED = 0.3
"""A left side wider than this share of the line would leave too little room to its right."""


class SetLine(NamedTuple):
    """`box`, after as much blank space as `indent` would take."""

    indent: b.Box
    box: b.Box

    def latex(self) -> str:
        blank = "" if self.indent == b.EMPTY else rf"\hphantom{{{write_latex(self.indent)}}}"
        return blank + write_latex(self.box)


class Display(NamedTuple):
    """`box` stands to the right of `left`. A line that continues a chain leaves the place of `left` blank."""

    box: b.Box
    left: b.Box | None = None
    continues: bool = False
    under_definition: bool = False

    @classmethod
    def opening(cls, statement: Node) -> Display:
        left, rest = _split(lay_out(statement))
        return cls(rest, left)

    @classmethod
    def continuing(cls, statement: Node, opening: Node) -> Display:
        left, rest = _split(lay_out(statement))
        margin, above = _split(lay_out(opening))
        defined = isinstance(sign := b.first(above), b.Sign) and ":=" in sign.text
        return cls(rest) if left is None else cls(rest, margin, continues=True, under_definition=defined)

    def lines(self, width: float, measure: Measure) -> list[SetLine]:
        shown = b.EMPTY if self.continues or self.left is None else self.left
        if self.left is not None and measure(self.left) <= _ALIGNED * width:
            margin = b.row(self.left, _COLON) if self.under_definition else self.left
        elif self.continues:
            margin = QUAD
        else:
            first, *rest = break_lines(b.row(shown, self.box), width, measure)
            return [SetLine(b.EMPTY, first), *(SetLine(QUAD, line) for line in rest)]
        first, *rest = break_lines(self.box, width - measure(margin), measure)
        head = SetLine(margin, first) if self.continues else SetLine(b.EMPTY, b.row(shown, first))
        return [head, *(SetLine(margin if _is_relation(b.first(line)) else b.row(margin, QUAD), line) for line in rest)]


def _split(box: b.Box) -> tuple[b.Box | None, b.Box]:
    """What stands before the first relation sign, and the rest. A list of statements has no one left side."""
    items = b.items_of(box)
    listed = any(isinstance(item, b.Sign) and item.level < Level.RELATION for item in items)
    at = next((at for at, item in enumerate(items) if _is_relation(item)), None)
    return (None, box) if listed or at is None else (b.row(*items[:at]), b.row(*items[at:]))


def _is_relation(box: b.Box) -> bool:
    return isinstance(box, b.Sign) and box.level == Level.RELATION
