"""Derivations as Unicode text, in colour on a terminal."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from rich.box import ROUNDED
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from ..kernel.verdicts import Verdict
from ..notation.text import write_text
from ..notation.typeset.boxes import Box, Ratio
from . import outline as o
from .display import Display

if TYPE_CHECKING:
    from ..derive.derivation import Derivation

_WIDEST, _NARROWEST = 100, 40
_MARGIN = 5
_VERDICT = 10
_COLOURS = {Verdict.PROVED: "green", Verdict.WRONG: "bold red", Verdict.TESTED: "yellow", Verdict.UNDECIDED: "yellow"}


def show(derivations: Derivation | Iterable[Derivation]) -> None:
    """Prints to standard output. A pipe gets no colour, and a width that does not depend on the window."""
    console = Console()
    if console.is_terminal:
        console.width = max(min(console.width, _WIDEST), _NARROWEST)
        _print(console, derivations)
    else:
        print(plain_text(derivations), end="", flush=True)


def plain_text(derivations: Derivation | Iterable[Derivation], width: int = _WIDEST) -> str:
    page = io.StringIO()
    _print(Console(file=page, width=width, color_system=None, force_jupyter=False), derivations)
    return "".join(line.rstrip() + "\n" for line in page.getvalue().rstrip().split("\n"))


def _print(console: Console, derivations: Derivation | Iterable[Derivation]) -> None:
    book = o.outline(derivations)
    for chapter in book.chapters:
        if book.is_handbook:
            console.rule(_text((f"{chapter.number}  {chapter.title}",), "bold"), align="left", characters="═")
            console.print()
        for section in chapter.sections:
            title = _text((f"{section.number}  " if section.number else "", *section.title), "bold")
            console.print(title)
            console.print(Text("─" * min(title.cell_len, console.width), "dim"), end="\n\n")
            for block in section.blocks:
                for part in _block(block, console.width):
                    console.print(part)
                console.print()
            console.print(Text(section.tally, "dim"), end="\n\n")


def _block(block: o.Block, width: int) -> Iterator[RenderableType]:
    room = width - _MARGIN - 2
    match block:
        case o.Heading(text):
            yield _text(text, "bold")
        case o.Note(text, display):
            if text:
                yield _text(text)
            if display:
                yield _indented(_formula(display, room), 2)
        case o.Line(number, _, reason, verdict, display):
            grid = Table.grid()
            grid.add_column(width=_MARGIN, style="dim")
            grid.add_column(width=width - _MARGIN - _VERDICT)
            grid.add_column(width=_VERDICT, justify="right", style=_COLOURS.get(verdict, "dim"))
            grid.add_row(Text(f"({number})"), _text(reason), Text(verdict))
            yield grid
            yield _indented(_formula(display, room), 2)
        case o.Mistake(text, display, evidence):
            yield _indented(Text("Common mistake. ", "bold red") + _text(text))
            if display:
                yield _indented(_formula(display, room, "red"), 2)
            if evidence:
                yield _indented(_text(evidence))
        case o.Results(label, outcomes):
            box = Table(Column(overflow="fold"), box=ROUNDED, show_header=False, border_style="green")
            for at, (displays, provided) in enumerate(outcomes):
                formulas = (_formula(display, room - 2, "bold") for display in displays)
                lines = filter(None, [_text(() if at else label), *formulas, _text(provided)])
                box.add_row(Text("\n").join(lines), end_section=True)
            yield _indented(box)


def _indented(part: RenderableType, more: int = 0) -> Padding:
    return Padding(part, (0, 0, 0, _MARGIN + more), expand=False)


def _formula(display: Display, width: int, style: str = "cyan") -> Text:
    lines = display.lines(width, _columns)
    return Text("\n".join(" " * _columns(indent) + write_text(box) for indent, box in lines), style, overflow="fold")


def _columns(box: Box) -> int:
    """A fraction may get brackets from the row that it stands in."""
    return cell_len(write_text(box)) + 2 * isinstance(box, Ratio)


def _text(prose: o.Prose, style: str = "") -> Text:
    return Text(o.as_text(prose), style)
