"""Puts a symbol's name, font and indices together."""

import re
from collections.abc import Sequence

from ...tree import Symbol
from . import glyphs
from .boxes import Box, Glyph, Marked, Script, fenced, joined, plain, row
from .markup import name_box

_COMMA = plain(",")
# Words are upright. In a subscript, two letters or a run such as ijk are separate labels.
_WORDS = re.compile(r"^[^\W\d_]{2,}(?=$|_)|(?<=_\{)(?![i-n]+\})[A-Za-z]{3,}(?=\})")


def symbol_box(symbol: Symbol, indices: Sequence[Box]) -> Box:
    name = name_box(_WORDS.sub(r"\\mathrm{\g<0>}", symbol.name))
    if (font := glyphs.SYNONYMS.get(symbol.style, symbol.style)) in glyphs.MARKS:
        name = _in_font(name, font)
    if not indices:
        return name
    script = name if isinstance(name, Script) else Script(name)
    if above := indices[: symbol.raised]:
        script = script._replace(above=_after(script.above, fenced(joined(_COMMA, above))))
    if below := indices[symbol.raised :]:
        script = script._replace(below=_after(script.below, index_list(below)))
    return script


def index_list(indices: Sequence[Box]) -> Box:
    """Single letters stand side by side, as in x_{ij}. Anything else needs commas."""
    letters = all(isinstance(index, Glyph) and len(index.text) == 1 and index.text.isalpha() for index in indices)
    return row(*indices) if letters else joined(_COMMA, indices)


def _after(label: Box | None, indices: Box) -> Box:
    return indices if label is None else row(label, _COMMA, indices)


def _in_font(name: Box, font: str) -> Box:
    """The font goes on the letter alone, under its accents."""
    match name:
        case Script(base):
            return name._replace(base=_in_font(base, font))
        case Marked(command, inner) if command in glyphs.ACCENTS:
            return Marked(command, _in_font(inner, font))
        case Glyph(latex) if font == r"\mathbf" and latex in glyphs.GREEK:
            # \mathbf has no effect on a small Greek letter.
            return Marked(r"\boldsymbol", name)
    return Marked(font, name)
