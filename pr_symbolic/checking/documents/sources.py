"""Text that remembers where in the user's file each of its characters came from."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import NamedTuple

from ...tree import PrSymbolicError

MAX_BYTES = 50_000_000
"""A notebook's pictures count towards this."""

MAX_CHARACTERS = 5_000_000

_COMMAND = re.compile(r"\\[A-Za-z]+")


class DocumentError(PrSymbolicError):
    """A file that cannot be checked at all: it is not text, or it is past a limit."""


class Place(NamedTuple):
    """Counted from 1, in characters. In a notebook, `line` is within the `cell`."""

    file: str
    line: int
    column: int
    cell: int | None = None

    def __str__(self) -> str:
        cell = f"cell {self.cell}:" if self.cell else ""
        return f"{self.file}:{cell}{self.line}:{self.column}"


@dataclass(frozen=True, eq=False)
class Source:
    """The text of a file, or of one cell of a notebook."""

    file: str
    text: str = field(repr=False)
    cell: int | None = None

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self._starts, offset)
        return Place(self.file, line, offset - self._starts[line - 1] + 1, self.cell)

    def line(self, number: int) -> str:
        start = self._starts[number - 1]
        return self.text[start : self._starts[number] - 1] if number < len(self._starts) else self.text[start:]

    def excerpt(self, masked: str | None = None) -> Excerpt:
        """The whole text, or a copy of the same length in which parts are blanked out."""
        return Excerpt(self.text if masked is None else masked, array("i", range(len(self.text))), self)


@dataclass(frozen=True, eq=False)
class Excerpt:
    """`origins` has each character's offset in the source. What a macro wrote comes from the macro's backslash."""

    text: str
    origins: array[int] = field(repr=False)
    source: Source = field(repr=False)

    def __getitem__(self, part: slice) -> Excerpt:
        return Excerpt(self.text[part], self.origins[part], self.source)

    def stripped(self) -> Excerpt:
        return self[len(self.text) - len(self.text.lstrip()) : len(self.text.rstrip())]

    def written(self, text: str, at: int) -> Excerpt:
        """New text that stands for the character at `at`."""
        return Excerpt(text, self.origins[at : at + 1] * len(text), self.source)

    def joined(self, parts: Iterable[Excerpt]) -> Excerpt:
        """Parts of the same source, end to end."""
        texts, origins = [], array("i")
        for part in parts:
            texts.append(part.text)
            origins += part.origins
        return Excerpt("".join(texts), origins, self.source)

    def place(self, offset: int = 0) -> Place:
        return self.source.place(self.extent((offset, offset + 1))[0])

    def extent(self, span: tuple[int, int]) -> tuple[int, int]:
        """The part of the source that a span of this text came from."""
        origins = self.origins[span[0] : max(span[1], span[0] + 1)] or array("i", [self.origins[-1] + 1])
        last = max(origins)
        macro = _COMMAND.match(self.source.text, last)
        return min(origins), macro.end() if macro else last + 1


def blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Spaces in place of the spans, which may overlap. Line ends stay."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            start = max(start, done)
            pieces += [text[done:start], re.sub(r"[^\n]", " ", text[start:end])]
            done = end
    return "".join([*pieces, text[done:]])


def decode(data: bytes, file: str) -> str:
    """The text of a file in any encoding that notes are saved in, with plain line ends."""
    from charset_normalizer import from_bytes

    if len(data) > MAX_BYTES:
        raise DocumentError(f"{file}: the file is larger than {MAX_BYTES // 10**6} MB")
    matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "gb18030", "cp1252"], threshold=inf)
    # The library ranks mathematical signs as noise, so valid UTF-8 must come first.
    best = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    # Input methods leave a stray backspace or the like in a text.
    text, controls = re.subn("[\1-\b]", " ", str(best))
    if best is None or "\0" in text or controls > len(text) // 100:
        raise DocumentError(f"{file}: this is not a text file")
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
