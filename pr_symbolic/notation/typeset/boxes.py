"""A formula as it stands on the page. Every bracket has been decided; only the spelling is left."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from .precedence import Level


class Glyph(NamedTuple):
    """A letter, a number or a word. A `large` one, such as a summation sign, takes its limits above and below."""

    latex: str
    text: str
    large: bool = False


class Sign(NamedTuple):
    """What stands between two operands, with its spaces. A line may break before it."""

    latex: str
    text: str
    level: Level


class Row(NamedTuple):
    items: tuple[Box, ...]


class Fence(NamedTuple):
    opening: Glyph
    inner: Box
    closing: Glyph


class Ratio(NamedTuple):
    top: Box
    bottom: Box


class Script(NamedTuple):
    base: Box
    below: Box | None = None
    above: Box | None = None
    primes: int = 0


class Root(NamedTuple):
    inner: Box
    degree: Box | None = None


class Marked(NamedTuple):
    """Under a font or an accent from `glyphs.MARKS`."""

    command: str
    inner: Box


class Grid(NamedTuple):
    environment: str
    rows: tuple[tuple[Box, ...], ...]


Box = Glyph | Sign | Row | Fence | Ratio | Script | Root | Marked | Grid

SPACE = Sign(" ", " ", Level.PRODUCT)
TIGHT = Sign(" ", "", Level.PRODUCT)
THIN = Sign(r" \, ", " ", Level.PRODUCT)
DOT = Sign(r" \cdot ", " · ", Level.PRODUCT)
SLASH = Sign("/", "/", Level.QUOTIENT)
PLUS = Sign(" + ", " + ", Level.SUM)
MINUS = Sign(" - ", " - ", Level.SUM)
COMMA = Sign(", ", ", ", Level.LIST)
SUCH_THAT = Sign(" : ", ": ", Level.LIST)
AND = Sign(r", \quad ", ",  ", Level.LIST)
LATEX_SPACE = Glyph(" ", "")
EMPTY = Row(())
NOTHING = Glyph(".", "")
"""The missing half of a one-sided fence."""

_FENCES = {
    "()": (Glyph("(", "("), Glyph(")", ")")),
    "[]": (Glyph("[", "["), Glyph("]", "]")),
    "{}": (Glyph(r"\{", "{"), Glyph(r"\}", "}")),
    "||": (Glyph("|", "|"), Glyph("|", "|")),
    "‖‖": (Glyph(r"\|", "‖"), Glyph(r"\|", "‖")),
    "⟨⟩": (Glyph(r"\langle", "⟨"), Glyph(r"\rangle", "⟩")),
    "⌊⌋": (Glyph(r"\lfloor", "⌊"), Glyph(r"\rfloor", "⌋")),
    "⌈⌉": (Glyph(r"\lceil", "⌈"), Glyph(r"\rceil", "⌉")),
    " |": (NOTHING, Glyph("|", "|")),
}


def plain(characters: str) -> Glyph:
    """Characters that are the same in LaTeX and in text. Never for a user's characters."""
    return Glyph(characters, characters)


def row(*items: Box) -> Box:
    flat = tuple(part for item in items for part in items_of(item))
    return flat[0] if len(flat) == 1 else Row(flat)


def items_of(box: Box) -> tuple[Box, ...]:
    return box.items if isinstance(box, Row) else (box,)


def joined(separator: Box, items: Iterable[Box]) -> Box:
    return row(*[part for item in items for part in (separator, item)][1:])


def fenced(inner: Box, pair: str = "()") -> Fence:
    opening, closing = _FENCES[pair]
    return Fence(opening, inner, closing)


def raised(base: Box, above: Box) -> Script:
    """`base` with a superscript, in brackets if it has one already."""
    if not isinstance(base, Script):
        return Script(base, above=above)
    return base._replace(above=above) if base.above is None else Script(fenced(base), above=above)


def is_tall(box: Box) -> bool:
    """Brackets of ordinary size would not cover it."""
    match box:
        case Glyph():
            return box.large
        case Row(items):
            return any(map(is_tall, items))
        case Fence(inner=inner) | Root(inner=inner) | Marked(inner=inner) | Script(base=inner):
            return is_tall(inner)
    return isinstance(box, Ratio | Grid)


def multiplies(box: Box) -> bool:
    return isinstance(box, Sign) and box.level >= Level.QUOTIENT


def first(box: Box) -> Box:
    """What a reader's eye meets first."""
    match box:
        case Row((head, *_)) | Script(base=head):
            return first(head)
    return box
