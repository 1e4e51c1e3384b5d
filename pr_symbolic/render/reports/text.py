"""Verdicts as a compiler prints them: the place, the claim, the evidence."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence

from ...checking.documents import CheckedFile, CheckedLine, Finding, count_verdicts
from ...kernel import Verdict
from ...notation.text import to_text
from .wording import details, summary, tally

Paint = Callable[[str, Verdict], str]

_WIDTH = 160
_INDENT = "    "
_FAULTS = (Verdict.WRONG, Verdict.UNREADABLE)


def report_text(files: Sequence[CheckedFile], verbose: bool, shown: Collection[Verdict], paint: Paint) -> str:
    """A pass with nothing to add is only counted, unless `verbose`. `paint` may colour a verdict and its caret."""
    lines: list[str] = []
    for file in files:
        lines += (f"warning: {_printable(problem)}" for problem in file.problems)
        if Verdict.ASSUMED in shown or any(line.report.verdict in shown for line in file.lines):
            lines += (_printable(f"{file.name}: inferred: {guess}") for guess in file.inferred)
        told: set[str] = set()
        for line in file.lines:
            if findings := [finding for finding in line.findings if finding.link.verdict in shown]:
                lines += _guesses(line, told)
                lines += (text for finding in findings for text in _finding(finding, verbose, paint))
    counts = count_verdicts(files)
    nothing = "" if any(verdict.passed or verdict in _FAULTS for verdict in counts) else "Nothing was checked: "
    return "\n".join([*lines, nothing + tally(counts), ""])


def _guesses(line: CheckedLine, told: set[str]) -> Iterator[str]:
    """A guess is told where it is first made, and again under a fault that rests on it."""
    faulty = line.report.verdict in _FAULTS
    if guesses := [guess for guess in line.inferred if guess not in told or faulty]:
        told.update(guesses)
        yield _printable(f"{line.excerpt.place()}: inferred: {'; '.join(guesses)}")


def _finding(finding: Finding, verbose: bool, paint: Paint) -> Iterator[str]:
    link, said = finding.link, summary(finding.link)
    if link.verdict is Verdict.ASSUMED and link.statement is not None and not verbose:
        said = f"{said}: {_shortened(to_text(link.statement))}"
    if said or verbose or not link.verdict.passed:
        place = finding.excerpt.place(finding.fault[0])
        head = f"{_printable(str(place))}: {paint(link.verdict, link.verdict)}"
        yield f"{head}: {_printable(said)}" if said else head
    if link.verdict in _FAULTS:
        shown, caret = _pointed(finding)
        yield from (_INDENT + shown, _INDENT + paint(caret, link.verdict))
        yield from (_INDENT + _printable(detail) for detail in details(link))
    if verbose and link.statement is not None:
        yield f"{_INDENT}read as: {_printable(to_text(link.statement))}"


def _pointed(finding: Finding) -> tuple[str, str]:
    """The user's own line, cut down to the fault if it is long, and the caret to go under it."""
    source = finding.excerpt.source
    start, end = finding.excerpt.extent(finding.fault)
    place = source.place(start)
    line, column = source.line(place.line), place.column - 1
    before, marked, after = line[:column], line[column : column + end - start], line[column + end - start :]
    if len(line) > _WIDTH:
        before = "…" + before[-_WIDTH // 3 :] if len(before) > _WIDTH // 3 else before
        marked, after = _shortened(marked), "" if len(marked) > _WIDTH else _shortened(after, _WIDTH // 4)
    before, marked, after = (_printable(part) for part in (before.lstrip(), marked, after))
    return (before + marked + after).rstrip(), " " * _columns(before) + "^" * max(1, _columns(marked.rstrip()))


def _shortened(text: str, width: int = _WIDTH) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def _columns(text: str) -> int:
    narrow = (character for character in text if unicodedata.category(character) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in narrow)


def _printable(text: str) -> str:
    """A control character in a file must not reach the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]", " ", text)
