"""Checked working as HTML that needs no script: each line typeset as it was read, with its mark."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from ... import tree as t
from ...checking import LineReport, Link, Report
from ...checking.documents import CheckedFile, count_verdicts
from ...checking.documents.rows import RELATION
from ...kernel import Verdict
from ...notation.latex import write_latex
from ...notation.typeset.breaking import break_lines
from ...notation.typeset.statements import lay_out
from ...notation.typeset.width import ems
from ...tree.build import parts_of
from ..display import Display
from ..mathml import mathml, printed_mathml
from ..page import stylesheet, whole_page
from .wording import evidence, summary, tally

_MARKS = {
    Verdict.PROVED: "✓", Verdict.TESTED: "(✓)", Verdict.WRONG: "✗", Verdict.ASSUMED: "·", Verdict.UNDECIDED: "?",
    Verdict.UNREADABLE: "!",
}  # fmt: skip
_PIECE = 17.5
"""The ems of a phone's line. MathML does not break by itself, so a formula is set in pieces that the page can wrap."""

STYLESHEET = "reports/working.css"
"""Every rule is for something inside a `.pr-working`."""

_PAGE_STYLE = """:root { color-scheme: light dark; }
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.5 system-ui, sans-serif; }
h2 { overflow-wrap: anywhere; }
"""


def report_html(report: Report) -> str:
    """A fragment that brings its own style, as Jupyter needs."""
    notes = [*report.problems, *(f"Inferred: {guess}" for guess in report.inferred)]
    return f"<style>{stylesheet(STYLESHEET)}</style>{working_html(report.lines, notes)}"


def working_html(lines: Iterable[LineReport], notes: Iterable[str] = ()) -> str:
    """A fragment for a page that has the `STYLESHEET`."""
    return _working((line_html(line) for line in lines), notes)


def line_html(line: LineReport, label: str = "", notes: Iterable[str] = ()) -> str:
    """One `<li>`. The mended line is folded away until it is asked for."""
    verdict = line.verdict
    said = [part for link in line.links for part in _remarks(link, line)]
    said += (f'<p class="pr-note">{escape(note)}</p>' for note in notes)
    return (
        f'<li class="pr-{verdict}" data-line="{line.number}">'
        f'<span class="pr-number">{escape(label) or line.number}</span>'
        f'<div class="pr-formula">{_formula(line)}</div>'
        f'<span class="pr-verdict"><span aria-hidden="true">{_MARKS[verdict]}</span> {verdict}</span>'
        f'<div class="pr-remarks">{"".join(dict.fromkeys(said))}</div></li>'
    )


def report_page(files: Sequence[CheckedFile]) -> str:
    """A whole page."""
    parts = [f"<h1>Checked working</h1>\n<p>{tally(count_verdicts(files))}</p>"]
    for file in files:
        notes = [*file.problems, *(f"Inferred: {guess}" for guess in file.inferred)]
        parts += [f"<h2>{escape(file.name)}</h2>", _working(_items(file), notes)]
    return whole_page("Checked working", _PAGE_STYLE + stylesheet(STYLESHEET), parts)


def _items(file: CheckedFile) -> Iterator[str]:
    name = file.name
    for line in file.lines:
        place = line.excerpt.place()
        if place.file != name:
            name = place.file
            yield f"<li><h3>{escape(name)}</h3></li>"
        guesses = [f"Inferred: {'; '.join(line.inferred)}"] if line.inferred else []
        yield line_html(line.report, f"{place.cell}:{place.line}" if place.cell else "", guesses)


def _working(items: Iterable[str], notes: Iterable[str]) -> str:
    listed = "\n".join(items)
    said = "".join(f'<p class="pr-note">{escape(note)}</p>' for note in notes)
    return f'<div class="pr-working"><ol>\n{listed}\n</ol>{said}</div>'


def _formula(line: LineReport) -> str:
    if line.verdict is Verdict.ASSUMED and not line.reading:
        return mathml(line.latex.replace("&", " "))
    if line.verdict is Verdict.UNREADABLE or not line.reading:
        start, end = line.worst.span if line.verdict is Verdict.UNREADABLE else (0, 0)
        marked = f"<mark>{escape(line.latex[start:end]) or ' '}</mark>" if end else ""
        return f"<code>{escape(line.latex[:start])}{marked}{escape(line.latex[end:])}</code>"
    pieces: list[str] = []
    previous: t.Node | None = None
    for statement in line.reading:
        first = parts_of(statement)[0]
        # A left side that comes from the line or the link before is not repeated.
        carried = isinstance(first, t.Relation) and (
            first.left == previous if pieces else bool(re.match(RELATION, line.latex.lstrip("& ")))
        )
        box = Display.opening(statement).box if carried else lay_out(statement)
        pieces += ['<span class="pr-gap"></span>'] * bool(pieces and not carried)
        pieces += (printed_mathml(rf"\displaystyle {write_latex(piece)}") for piece in break_lines(box, _PIECE, ems))
        previous = statement.right if isinstance(statement, t.Relation) else statement
    return " ".join(pieces)


def _remarks(link: Link, line: LineReport) -> Iterator[str]:
    if said := summary(link):
        yield f"<p>{escape(said[0].upper() + said[1:] if re.match(r'[a-z]{2}|a [a-z]{3}', said) else said)}.</p>"
    if (diagnosis := link.diagnosis) is None:
        return
    if diagnosis.span and diagnosis.span[1] - diagnosis.span[0] > 1:
        start, end = diagnosis.span
        yield f"<p>Look at <code>{escape(line.latex[start:end])}</code>.</p>"
    if diagnosis.counterexample:
        example = evidence(diagnosis.counterexample)
        yield f'<p class="pr-evidence">{escape(example[0].upper() + example[1:])}.</p>'
    if diagnosis.hint:
        yield f"<p>Hint: {escape(diagnosis.hint)}.</p>"
    if diagnosis.suggestion:
        mended = mathml(diagnosis.suggestion.replace("&", " "))
        source = f"<code>{escape(diagnosis.suggestion)}</code>"
        yield f"<details><summary>Show the mended line</summary><p>{mended}</p><p>{source}</p></details>"
