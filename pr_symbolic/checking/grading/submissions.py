"""Finds each student's files in a folder or a zip, as saved by hand or downloaded from Moodle or Canvas.

A zip is never unpacked: its members are read into memory, one submission at a time, and only up to a limit.
"""

from __future__ import annotations

import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Literal, NamedTuple

from ...tree import PrSymbolicError
from ..documents import MAX_BYTES, DocumentError
from ..documents.sources import decode

MAX_FILES = 200_000
MAX_EXPANDED = 10**10
"""The bytes that a zip may say that it holds."""

Platform = Literal["", "moodle", "canvas"]

_MOODLE = r"(?P<name>[^/]*)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext|comments)_?/?(?P<file>.*)"
_CANVAS = (
    r"(?P<name>[^_/A-Z]*)_(?:LATE_)?(?P<id>\d+)_(?:\d+_|(?=(?:text|link)\.html$))(?P<file>[^/]+)"
    r"|(?:LATE_)?anon_(?P<alias>[A-Za-z0-9]+)_(?:\d+_)?(?P<upload>[^/]+)"
)
_LITTER = r"(?i)(?:^|/)(?:\.|__MACOSX|~\$|(?:Thumbs\.db|desktop\.ini)$)"
_OPAQUE = r"(?i)\.(?:pdf|png|jpe?g|gif|heic|webp|bmp|tiff?|svg|eps|docx?|odt|rtf|pptx?|xlsx?|pages|rar|7z|gz|tar)$"
_BY_PRODUCT = r"(?i)\.(?:aux|log|out|toc|bbl|blg|bib|bst|fls|fdb_latexmk|synctex(?:\.gz)?|dvi|xdv|bak)$"
_BROKEN = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


class SubmissionsError(PrSymbolicError):
    """A folder or a zip that cannot be marked at all."""


class Entry(NamedTuple):
    """A file, or a folder if its path ends in a slash."""

    path: str
    open: Callable[[], IO[bytes]]


class Upload(NamedTuple):
    """A file's contents, or the `problem` that kept it from being read."""

    name: str
    data: bytes = b""
    problem: str = ""


@dataclass(slots=True)
class Submission:
    """`identifier` is the student's number on the platform, if the files came from one."""

    student: str
    identifier: str = ""
    platform: Platform = ""
    entries: list[Entry] = field(default_factory=list)

    def uploads(self) -> tuple[Upload, ...]:
        return tuple(read_entries(self.entries))


@contextmanager
def submissions_in(source: Path, ignored: Collection[Path], as_one: bool) -> Iterator[list[Submission]]:
    """Those in a folder, a zip or a single file. `as_one` takes all the files for one student's."""
    with ExitStack() as stack:
        try:
            if source.is_dir():
                entries = folder_entries(source, ignored)
            elif source.suffix.lower() == ".zip":
                entries = zip_entries(stack.enter_context(source.open("rb")))
            else:
                entries = [Entry(_printable(source.name), lambda: source.open("rb"))]
            if not (entries or as_one):
                raise SubmissionsError("there are no submissions in it")
        except SubmissionsError as error:
            raise SubmissionsError(f"{source}: {error}") from error
        yield [Submission(source.resolve().stem, entries=entries)] if as_one else by_student(entries)


def read_entries(entries: Iterable[Entry], room: int = MAX_BYTES) -> Iterator[Upload]:
    """`room` is for all of them together."""
    for name, opener in sorted(entries, key=lambda entry: natural(entry.path)):
        if not name or name.endswith("/") or re.search(_BY_PRODUCT, name):
            continue
        if re.search(_OPAQUE, name):
            yield Upload(name, problem="only LaTeX, Markdown, notebooks and text can be checked")
            continue
        try:
            with opener() as file:
                data = file.read(room + 1) if room >= 0 else b"?"
        except _BROKEN as error:
            yield Upload(name, problem=f"it could not be opened ({getattr(error, 'strerror', None) or error})")
            continue
        room -= len(data)
        yield Upload(name, data) if room >= 0 else Upload(name, problem=f"the limit is {MAX_BYTES // 10**6} MB")


def natural(name: str) -> tuple[list[str | int], str]:
    """`part2` sorts before `part10`."""
    pieces = re.split(r"([0-9]{1,30})", name.casefold())
    return [int(piece) if k % 2 else piece for k, piece in enumerate(pieces)], name


def folder_entries(folder: Path, ignored: Collection[Path] = ()) -> list[Entry]:
    """`ignored` are files and folders that are the teacher's own."""
    root, own = folder.resolve(), {path.resolve() for path in ignored}
    paths = (path for path in root.rglob("*") if own.isdisjoint((path, *path.parents)))
    names = (path.relative_to(root).as_posix() + "/" * path.is_dir() for path in paths)
    return [
        Entry(_printable(name), partial(_open_within, root, name)) for name in names if not re.search(_LITTER, name)
    ]


def _printable(name: str) -> str:
    """A file's name need not be valid Unicode, and a report must be."""
    return name.encode(errors="replace").decode()


def _open_within(root: Path, name: str) -> IO[bytes]:
    if not (root / name).is_file() or not (root / name).resolve().is_relative_to(root):
        raise ValueError("it is not a plain file in this folder")
    return (root / name).open("rb")


def zip_entries(file: IO[bytes]) -> list[Entry]:
    """The entries can be opened for as long as `file` is. A folder that holds everything else is left out."""
    try:
        archive = zipfile.ZipFile(file)
    except _BROKEN as error:
        raise SubmissionsError("this is not a zip, or it is damaged") from error
    members = archive.infolist()
    if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_EXPANDED:
        raise SubmissionsError(f"a zip may hold at most {MAX_FILES:,} files and {MAX_EXPANDED // 10**9} GB")
    named = zip(map(_contained, _names(members)), members, strict=True)
    entries = [
        Entry(name, partial(_open_member, archive, each)) for name, each in named if not re.search(_LITTER, name)
    ]
    while len(tops := {"".join(path.partition("/")[:2]) for path, _ in entries if path}) == 1:
        if not (top := tops.pop()).endswith("/") or re.match(_MOODLE, top):
            break
        entries = [entry._replace(path=entry.path.removeprefix(top)) for entry in entries]
    return [entry for entry in entries if entry.path]


def _names(members: list[zipfile.ZipInfo]) -> list[str]:
    """Windows and macOS do not say which encoding their names are in, and `zipfile` then takes it for CP437."""
    unmarked = [each.filename for each in members if not each.flag_bits & 0x800 and not each.filename.isascii()]
    try:
        decoded = decode("\n".join(unmarked).encode("cp437"), "").split("\n")
    except (DocumentError, UnicodeError):
        decoded = unmarked
    names = dict(zip(unmarked, decoded, strict=False))
    return [names.get(each.filename, each.filename) for each in members]


def _contained(name: str) -> str:
    """The name as a path that cannot lead out of a folder."""
    parts = re.split(r"[/\\]", name)
    kept = (part for part in parts if part not in ("", ".", "..") and not re.fullmatch(r"[A-Za-z]:", part))
    return "/".join(kept) + "/" * (not parts[-1])


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # For the other methods, zipfile expands each block whole, however large it is.
        raise ValueError("it is compressed by a method other than Deflate")
    if member.flag_bits & 1:
        raise ValueError("it has a password")
    return archive.open(member)


def by_student(entries: list[Entry]) -> list[Submission]:
    """Sorted by name. Without a platform's names, a student is a file's stem or a folder."""
    # An ordinary name can look like one of Canvas's, but most of a class's do not.
    canvas = 2 * sum(bool(re.fullmatch(_CANVAS, entry.path)) for entry in entries) > len(entries)
    found: dict[tuple[str, str], Submission] = {}
    for entry in entries:
        owner, name = _owner(entry.path, canvas)
        key = (owner.platform, owner.identifier or owner.student)
        found.setdefault(key, owner).entries.append(entry._replace(path=name))
    return sorted(found.values(), key=lambda each: (natural(each.student), natural(each.identifier)))


def _owner(path: str, canvas: bool) -> tuple[Submission, str]:
    if named := re.fullmatch(_MOODLE, path):
        return Submission(named["name"], named["id"], "moodle"), named["file"]
    if canvas and (named := re.fullmatch(_CANVAS, path)):
        if named["alias"]:
            return Submission(f"anon_{named['alias']}"), named["upload"]
        return Submission(named["name"] or named["id"], named["id"], "canvas"), named["file"]
    folder, inside, name = path.partition("/")
    return (Submission(folder), name) if inside else (Submission(PurePosixPath(path).stem), path)
