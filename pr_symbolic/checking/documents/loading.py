"""A file becomes a list of formulas, each with the prose around it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from .delimiters import Maths, find_bare_lines, find_maths, is_prose
from .formats import Directive, Masked, mask_latex, mask_markdown, mask_text, notebook_cells
from .macros import Include, Macros
from .rows import lines_of
from .sources import MAX_BYTES, MAX_CHARACTERS, DocumentError, Excerpt, Source, decode
from .undefined import with_guesses

Mask = Callable[[str], Masked]

_MASKS: dict[str, Mask] = {
    **dict.fromkeys((".tex", ".ltx", ".latex"), mask_latex),
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd", ".ipynb"), mask_markdown),
    ".txt": mask_text,
}
SUFFIXES = tuple(_MASKS)
MAX_INCLUDE_DEPTH = 20

_HEADING = r"(?m)^ {0,3}#{1,6}\s|\\(?:chapter|(?:sub)?section)\b|\\begin\{(?:exer|prob|question)|^\d+\.\d+\s*\S"
_PROSE_KEPT = 400


@dataclass(frozen=True)
class Formula:
    """`lines` are its lines of working, with macros written out. `before` and `after` reach to the next formulas.

    `givens` come from comments before it. `opens_section` says that a heading stands between it and the last formula.
    """

    lines: tuple[Excerpt, ...]
    display: bool = True
    before: str = ""
    after: str = ""
    givens: tuple[str, ...] = ()
    opens_section: bool = False


@dataclass(frozen=True)
class Document:
    """A file that is `plain` has no maths delimiters, and each of its lines is a formula of one line.

    `files` are those that it includes. `problems` say what could not be included or expanded, and what was guessed.
    """

    name: str
    formulas: tuple[Formula, ...]
    plain: bool = False
    files: tuple[Path, ...] = ()
    problems: tuple[str, ...] = ()


def read_file(path: Path, preambles: Iterable[Path] = ()) -> Document:
    r"""Follows `\input` and its kin, but never out of the file's folder. Raises `DocumentError` or `OSError`."""
    return read_bytes(_contents(path), str(path), path.parent, preambles)


def read_bytes(
    data: bytes, name: str, folder: Path | None = None, preambles: Iterable[Path] = (), directives: bool = True
) -> Document:
    """The suffix of `name` says what the format is. With no `folder`, nothing is included.

    Without `directives`, no comment skips a formula or gives anything.
    """
    loader = _Loader(folder, obeys=directives)
    loader.open = {(folder / PurePath(name).name).resolve()} if folder else set()
    for preamble in preambles:
        _Loader(preamble.parent, loader.macros).load(_source(preamble), mask_latex)
    text, suffix = decode(data, name), PurePath(name).suffix.lower()
    if suffix == ".ipynb" or (suffix not in _MASKS and re.match(r'\s*\{\s*"(?:cells|metadata|nbformat)"', text)):
        for cell in notebook_cells(text, name):
            loader.load(cell, mask_markdown)
        return loader.document(name)
    source = Source(name, text)
    loader.load(source, _MASKS.get(suffix, mask_text) if suffix in _MASKS else _likely_mask(text))
    if not (loader.delimited or loader.files) and _is_working(text):
        return _plain(source, loader.macros, directives)
    return loader.document(name)


def documents_in(folder: Path) -> list[Path]:
    """Hidden files and folders are left out, and so are links that lead elsewhere."""
    found = (path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES and _is_within(path, folder))
    hidden = re.compile(r"\.|node_modules$|__MACOSX$").match
    return sorted(path for path in found if not any(map(hidden, path.relative_to(folder).parts)))


def _is_within(path: Path, folder: Path) -> bool:
    try:
        return path.is_file() and path.resolve().is_relative_to(folder.resolve())
    except OSError:
        return False


def _contents(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


def _source(path: Path) -> Source:
    return Source(str(path), decode(_contents(path), str(path)))


def _likely_mask(text: str) -> Mask:
    if re.search(r"\\(?:documentclass|begin\{document|section)\b", text):
        return mask_latex
    return mask_markdown if re.search(r"(?m)^(?:```|#+ )|<!--", text) else mask_text


def _is_working(text: str) -> bool:
    """A page of prose without mathematics is not a list of unreadable formulas."""
    lines = [line for line in mask_latex(text).text.split("\n") if line.strip()]
    wordy = sum(is_prose(line) or line.startswith(("#", "```")) for line in lines if not re.search(r"[\\^=]", line))
    return 2 * wordy < len(lines) and not re.search(r"\\(?:documentclass|chapter|section)\b", text)


def _plain(source: Source, macros: Macros, obeys: bool) -> Document:
    masked = mask_text(source.text)
    comments = re.sub(r"(?<=\s)%.*", lambda comment: " " * len(comment[0]), masked.text)
    formulas: list[Formula] = []
    for part in macros.expand(source.excerpt(comments)):
        if isinstance(part, Excerpt):
            lines = (part[line.start() : line.end()].stripped() for line in re.finditer(r"\S.*", part.text))
            formulas += (Formula((line,)) for line in lines)
    directed = _directed(formulas, mask_latex(source.text).directives * obeys)
    return Document(source.file, tuple(directed), plain=True, problems=tuple(dict.fromkeys(macros.problems)))


class _Loader:
    def __init__(self, folder: Path | None, macros: Macros | None = None, obeys: bool = True) -> None:
        self.folder, self.macros, self._obeys = folder, macros or Macros(), obeys
        self.formulas: list[Formula] = []
        self.files: list[Path] = []
        self.open: set[Path] = set()  # no file is read twice
        self.delimited = False
        self._prose, self._heading = "", False
        self._givens: tuple[str, ...] = ()
        self._size = 0

    def document(self, name: str) -> Document:
        self._close_prose()
        return Document(
            name, tuple(self.formulas), False, tuple(self.files), tuple(dict.fromkeys(self.macros.problems))
        )

    def load(self, source: Source, mask: Mask, depth: int = 0) -> None:
        self._size += len(source.text)
        if self._size > MAX_CHARACTERS:
            raise DocumentError(f"{source.file}: the document is longer than {MAX_CHARACTERS:,} characters")
        text, directives = mask(source.text)
        first, directives = len(self.formulas), directives * self._obeys
        for part in self.macros.expand(source.excerpt(text)):
            if isinstance(part, Include):
                self._include(part, depth)
            elif not source.file.endswith((".sty", ".cls")):
                self._scan(part, mask)
        own = self.formulas[first:]
        if own and self._givens:
            own[0], self._givens = replace(own[0], givens=self._givens + own[0].givens), ()
        self.formulas[first:] = _directed(own, directives, source)
        last = max((f.lines[-1].origins[-1] for f in own if f.lines[-1].source is source), default=-1)
        self._givens += tuple(each.latex for each in directives if each.word == "given" and each.offset > last)
        self._prose += "\n\n"

    def _include(self, include: Include, depth: int) -> None:
        names = (include.name + include.suffix, include.name)[: 1 + (include.suffix == ".tex")]
        folder = self.folder
        path = folder and next((folder / name for name in names if _is_within(folder / name, folder)), None)
        if path and depth < MAX_INCLUDE_DEPTH:
            if path.resolve() not in self.open:
                self.open.add(path.resolve())
                self.files.append(path.resolve())
                self.load(_source(path), mask_latex, depth + 1)
        elif include.suffix == ".tex":
            why = "it is nested too deeply" if path else "it is not in the document's folder"
            self.macros.problems.append(f"{include.command.place()}: {include.name} was not read, as {why}")

    def _scan(self, excerpt: Excerpt, mask: Mask) -> None:
        done = 0
        for maths in self._maths(excerpt.text, mask):
            self._add_prose(excerpt.text[done : maths.outer[0]])
            done = maths.outer[1]
            inner = excerpt[maths.inner[0] : maths.inner[1]]
            if not maths.closed:
                self.macros.problems.append(f"{inner.place()}: this {inner.text} is never closed")
                continue
            inner, guesses = with_guesses(inner)
            self.macros.problems += guesses
            if lines := lines_of(inner):
                self._close_prose()
                self.formulas.append(Formula(lines, maths.display, self._prose, opens_section=self._heading))
                self._prose, self._heading = "", False
        self._add_prose(excerpt.text[done:])

    def _maths(self, text: str, mask: Mask) -> Iterator[Maths]:
        done = 0
        for maths in find_maths(text, prices=mask is not mask_latex):
            self.delimited = True
            if mask is mask_text:
                yield from find_bare_lines(text, done, maths.outer[0])
            yield maths
            done = maths.outer[1]
        if mask is mask_text:
            yield from find_bare_lines(text, done, len(text))

    def _add_prose(self, text: str) -> None:
        self._heading = self._heading or bool(re.search(_HEADING, "$" * bool(self.formulas and not self._prose) + text))
        prose = self._prose + text.translate(_TYPOGRAPHY)
        self._prose = prose if len(prose) <= 2 * _PROSE_KEPT else f"{prose[:_PROSE_KEPT]}\n\n{prose[-_PROSE_KEPT:]}"

    def _close_prose(self) -> None:
        if self.formulas:
            self.formulas[-1] = replace(self.formulas[-1], after=self._prose)


_TYPOGRAPHY = str.maketrans("\u00a0\u202f\u2009\u3000~‘’“”", "     ''\"\"")


def _directed(formulas: list[Formula], directives: list[Directive], source: Source | None = None) -> Iterator[Formula]:
    """A comment speaks of the formula that it stands in, or ends the line of, or else of the next one."""
    waiting, off = directives[::-1], False
    givens: list[str] = []
    for formula in formulas:
        last, skip = formula.lines[-1], False
        while waiting and source in (None, last.source):
            same_line = last.source.place(waiting[-1].offset).line == last.place(len(last.text) - 1).line
            if waiting[-1].offset > last.origins[-1] and not (same_line and waiting[-1].word == "skip"):
                break
            _, word, latex = waiting.pop()
            skip, off = skip or word == "skip", word == "off" or (off and word != "on")
            givens += [latex] * (word == "given")
        if not (skip or off):
            yield replace(formula, givens=(*formula.givens, *givens)) if givens else formula
            givens = []
