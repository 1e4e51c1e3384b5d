"""What checking a file gives back."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...kernel import Verdict
from ..report import LineReport, Link, Span
from .sources import Excerpt, Place


class Finding(NamedTuple):
    """The verdict on one statement of a line."""

    excerpt: Excerpt
    link: Link

    @property
    def place(self) -> Place:
        """Where the right-hand side starts."""
        return self.excerpt.place(self.link.span[0])

    @property
    def fault(self) -> Span:
        """The part to point at."""
        return (self.link.diagnosis and self.link.diagnosis.span) or self.link.span


class CheckedLine(NamedTuple):
    """`inferred` says what was guessed in order to read it."""

    excerpt: Excerpt
    report: LineReport
    inferred: tuple[str, ...] = ()

    @property
    def findings(self) -> list[Finding]:
        return [Finding(self.excerpt, link) for link in self.report.links]


@dataclass(frozen=True)
class CheckedFile:
    """`problems` are with the givens or the includes."""

    name: str
    lines: tuple[CheckedLine, ...]
    problems: tuple[str, ...] = ()
    inferred: tuple[str, ...] = ()

    @property
    def findings(self) -> Iterator[Finding]:
        return (finding for line in self.lines for finding in line.findings)


def count_verdicts(files: Iterable[CheckedFile]) -> Counter[Verdict]:
    return Counter(finding.link.verdict for file in files for finding in file.findings)
