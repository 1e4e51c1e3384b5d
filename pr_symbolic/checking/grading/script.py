"""Turns the files that one student handed in into one run of lines."""

from __future__ import annotations

import io
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from html.parser import HTMLParser
from pathlib import Path, PurePosixPath

from ..documents import MAX_BYTES, Document, DocumentError, Excerpt, Formula, Place, read_bytes
from ..documents.rows import RELATION
from ..documents.sources import decode
from .habits import LIST, Written
from .prose import formulas_in, is_words, without_sentences
from .submissions import SubmissionsError, Upload, read_entries, zip_entries

MAX_LINES = 1000

_LONGEST_LEAD = 300
"""Only the last sentence before a formula says anything about it."""

_EQUALLING = r"(?i)\W*(?:(?:and |which |this |that )*(?:equals|is equal to|(?:simplifies|reduces) to)|即?等于)\W*"
_ALTERNATIVE = r"(?i)[\s,，]*(or|或者?)\s*"
_BLOCKS = ("p", "div", "br", "li", "tr", "h1", "h2", "h3", "h4", "pre", "blockquote")


@dataclass
class Script:
    """`excerpts` say where each of `lines` stands. `unread` says what could not be read at all.

    `folder` is where the files were read from, which no message shows.
    """

    lines: list[Written] = field(default_factory=list)
    excerpts: list[Excerpt] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    folder: str = ""

    @property
    def has_several_files(self) -> bool:
        return len({excerpt.source.file for excerpt in self.excerpts}) > 1

    def place(self, line: int, offset: int = 0) -> Place:
        place = self.excerpts[line].place(offset)
        return place._replace(file=place.file.removeprefix(self.folder))

    def add(self, document: Document) -> None:
        self.unread += (problem.replace(self.folder, "") for problem in document.problems)
        prose = [text for formula in document.formulas for text in (formula.before, formula.after)]
        if not document.name.lower().endswith(".tex") and any(" = " in text for text in prose):
            self.unread.append(f"{document.name}: it has a formula among words, without dollar signs")
        for lead, excerpt in _lines(document):
            self.lines.append(Written(excerpt.text, excerpt.place().line, lead[-_LONGEST_LEAD:]))
            self.excerpts.append(excerpt)


def read_script(uploads: Sequence[Upload]) -> Script:
    """Files follow each other in the order of their names. Raises `DocumentError` if there are too many lines."""
    files = list(_unzipped(uploads))
    texts = [file for file in files if not file.problem]
    script = Script()
    stems = {PurePosixPath(file.name).with_suffix("") for file in texts}
    for file in files:
        # A PDF beside a file of the same name was made from it.
        if file.problem and not (file.name.lower().endswith(".pdf") and PurePosixPath(file.name[:-4]) in stems):
            script.unread.append(f"{file.name}: {file.problem}")
    if len(texts) > 1 and any(re.search(rb"\\(?:input|include|usepackage|subfile)", file.data) for file in texts):
        _read_project(texts, script)
    else:
        for document in _documents(texts, None, script):
            script.add(document)
    if len(script.lines) > MAX_LINES:
        raise DocumentError(f"it has more than {MAX_LINES:,} lines of working")
    return script


def _unzipped(uploads: Sequence[Upload]) -> Iterator[Upload]:
    """A student's own zip is opened, but not a zip inside that."""
    room = MAX_BYTES
    for upload in uploads:
        if upload.problem or not upload.name.lower().endswith(".zip"):
            yield upload
            continue
        try:
            inside = list(read_entries(zip_entries(io.BytesIO(upload.data)), room))
        except SubmissionsError as error:
            inside = [Upload(upload.name, problem=str(error))]
        room -= sum(len(file.data) for file in inside)
        yield from inside


def _read_project(files: Sequence[Upload], script: Script) -> None:
    """Files that include each other are read from a folder of their own, where they can include nothing else."""
    with tempfile.TemporaryDirectory(prefix="pr-symbolic-") as name:
        folder = Path(name).resolve()
        script.folder = str(folder / "_")[:-1]
        for file in files:
            (folder / file.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / file.name).write_bytes(file.data)
        documents = list(_documents(files, folder, script))
        included = {path for document in documents for path in document.files}
        outermost = [each for each in documents if folder / each.name not in included]
        for document in outermost or documents[:1]:
            script.add(document)


def _documents(files: Sequence[Upload], folder: Path | None, script: Script) -> Iterator[Document]:
    for name, data, _ in files:
        try:
            if not name.lower().endswith(".ipynb"):
                text = decode(data, name)
                text = _Page.text(text) if name.lower().endswith((".html", ".htm")) else text
                data = without_sentences(text).encode("utf-8-sig")
            if not name.lower().endswith((".sty", ".cls")):
                document = read_bytes(data, name, folder and (folder / name).parent, directives=False)
                if not (document.formulas or document.plain or folder) and re.search(rb"(?m)^[^%\n]* = ", data):
                    script.unread.append(f"{name}: no formula was found in it, although it has an equals sign")
                yield document
        except DocumentError as error:
            script.unread.append(str(error))


def _lines(document: Document) -> Iterator[tuple[str, Excerpt]]:
    """Each line of working with the words before it. A symbol that a sentence only mentions is not working."""
    formulas = list(_with_roots_joined(document.formulas))
    for formula, following in zip(formulas, [*formulas[1:], None], strict=False):
        opens = following is not None and re.match(RELATION, following.lines[0].text) and not following.before.strip()
        for k, line in enumerate(formula.lines):
            before = "" if k else formula.before
            for lead, part in formulas_in(line, document.plain):
                if re.search(RELATION, part.text):
                    yield lead or before, part
                elif re.fullmatch(_EQUALLING, before):
                    yield "", part.joined([part.written("= ", 0), part])
                elif (opens or formula.display) and not is_words(part.text):
                    yield lead or before, part


def _with_roots_joined(formulas: Sequence[Formula]) -> Iterator[Formula]:
    """`$x = 2$ or $x = 3$` is one statement, and neither half of it follows alone."""
    held: Formula | None = None
    for formula in formulas:
        if held and (word := _joining(held.lines[-1], formula)):
            last = held.lines[-1]
            line = last.joined([last, last.written(word, len(last.text) - 1), formula.lines[0]])
            held = replace(held, lines=(*held.lines[:-1], line, *formula.lines[1:]))
            continue
        yield from filter(None, [held])
        held = formula
    yield from filter(None, [held])


def _joining(last: Excerpt, formula: Formula) -> str:
    first = formula.lines[0]
    if first.source is not last.source or not all(re.search(RELATION, each.text) for each in (last, first)):
        return ""
    if re.fullmatch(_ALTERNATIVE, formula.before):
        return r" \text{ or } "
    subjects = {"".join(each.text.partition("=")[0].split()) for each in (last, first)}
    return ", " if re.fullmatch(LIST, formula.before) and len(subjects) == 1 else ""


class _Page(HTMLParser):
    """What a student typed into a platform's editor, with a line for each paragraph."""

    def __init__(self) -> None:
        super().__init__()
        self._pieces: list[str] = []
        self._hidden = False

    @classmethod
    def text(cls, html: str) -> str:
        page = cls()
        page.feed(html)
        page.close()
        return re.sub(r"\s*\n\s*", "\n", "".join(page._pieces).replace("\xa0", " ")).strip()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._hidden = tag in ("script", "style", "title")
        if latex := dict(attrs).get("data-equation-content"):  # Canvas shows an equation as a picture.
            self._pieces.append(rf"\({latex}\)")
        self._pieces += "\n" * (tag in _BLOCKS)

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        self._pieces += "\n" * (tag in _BLOCKS)

    def handle_data(self, data: str) -> None:
        self._pieces.append("" if self._hidden else data)
