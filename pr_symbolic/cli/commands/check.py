"""`pr-symbolic check`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..output import INPUT, chosen_format, emit, output_option

if TYPE_CHECKING:
    from ...checking.documents import CheckedFile, Document
    from ...kernel import Verdict

_COLOURS = {"proved": "green", "tested": "green", "wrong": "red", "unreadable": "red", "undecided": "yellow"}
_SUFFIXES = {".txt": "text", ".log": "text", ".json": "json", ".html": "html", ".htm": "html"}
_LONG_RUN = 60
"""The formulas from which a run gets a progress bar."""


@click.command("check")
@click.argument(
    "paths", nargs=-1, required=True, metavar="FILE...", type=click.Path(exists=True, allow_dash=True, path_type=Path)
)
@click.option("--given", multiple=True, metavar="LATEX", help="A shape, range, definition or premise.")
@click.option("--preamble", multiple=True, type=INPUT, help="A file of macros.")
@click.option("--format", "form", type=click.Choice(["text", "json", "html", "github"]), help="The default is text.")
@output_option
@click.option("--strict", is_flag=True, help="Fail on an undecided line too.")
@click.option("--allow-empty", is_flag=True, help="Do not fail because there was nothing to check.")
@click.option("-v", "--verbose", is_flag=True, help="Show every statement, and how it was read.")
@click.option("-q", "--quiet", is_flag=True, help="Show only what fails.")
def command(
    paths: tuple[Path, ...],
    given: tuple[str, ...],
    preamble: tuple[Path, ...],
    form: str | None,
    output: Path | None,
    strict: bool,
    allow_empty: bool,
    verbose: bool,
    quiet: bool,
) -> None:
    """Check the mathematics in LaTeX, Markdown, notebooks, text or folders of them.

    A file without maths delimiters holds one line of working a line, and - is standard input. The exit status is 0 if
    something was checked and nothing is wrong or unreadable, 1 otherwise, and 2 if the check could not run.

    \b
    Examples:
      pr-symbolic check homework.tex notes.md lecture.ipynb
      pr-symbolic check working.txt --given 'x \\in R^D' --given '\\Sigma \\succ 0'
    """
    from ...checking.documents import count_verdicts
    from ...kernel import Verdict

    refusals: list[str] = []
    documents = _outermost(list(_read(paths, preamble, refusals)))
    inputs = {*map(Path.resolve, (*paths, *preamble)), *(file for each in documents for file in _files_of(each))}
    if output and output.exists() and output.resolve() in inputs:
        raise click.UsageError(f"{output} is being checked, so the report cannot be written to it.")
    form = chosen_format(form, output, _SUFFIXES)
    files = _check(documents, given)
    failing = {Verdict.WRONG, Verdict.UNREADABLE, *[Verdict.UNDECIDED] * strict}
    if files or not refusals:
        if form == "text":
            from ...render.reports.text import report_text

            def paint(text: str, verdict: str) -> str:
                return text if output else click.style(text, fg=_COLOURS.get(verdict), bold=verdict in failing)

            emit(report_text(files, verbose, failing if quiet else set(Verdict), paint), output)
        else:
            emit(_render(files, form, failing), output)
    for refusal in refusals:
        click.echo(f"Error: {refusal}", err=True)
    verdicts = count_verdicts(files)
    checked = allow_empty or any(verdict.passed for verdict in verdicts)
    raise click.exceptions.Exit(2 if refusals else 0 if checked and failing.isdisjoint(verdicts) else 1)


def _read(paths: Sequence[Path], preambles: Sequence[Path], refusals: list[str]) -> Iterator[Document]:
    """One file that cannot be read does not stop the others."""
    from ...checking.documents import MAX_BYTES, DocumentError, documents_in, read_bytes, read_file

    for path in dict.fromkeys(paths):
        for file in documents_in(path) if path.is_dir() else [path]:
            try:
                if str(file) == "-":
                    yield read_bytes(sys.stdin.buffer.read(MAX_BYTES + 1), "<stdin>", None, preambles)
                elif not (document := read_file(file, preambles)).plain or file is path or _has_relations(document):
                    yield document
            except DocumentError as error:
                refusals.append(str(error))
            except OSError as error:
                refusals.append(f"{error.filename}: {error.strerror}")


def _has_relations(document: Document) -> bool:
    """A folder also holds lists and data, which nobody meant as working."""
    lines = [formula.lines[0].text for formula in document.formulas]
    return 2 * sum("=" in line and "==" not in line for line in lines) >= len(lines)


def _files_of(document: Document) -> tuple[Path, ...]:
    return (Path(document.name).resolve(), *document.files)


def _outermost(documents: list[Document]) -> list[Document]:
    """A file that another includes is checked there, with that one's macros, and only there."""
    seen: set[Path] = set()
    kept: set[int] = set()
    for document in sorted(documents, key=lambda document: -len(document.files)):
        if _files_of(document)[0] not in seen:
            kept.add(id(document))
            seen.update(_files_of(document))
    return [document for document in documents if id(document) in kept]


def _check(documents: Sequence[Document], givens: Sequence[str]) -> list[CheckedFile]:
    from ...checking.documents import check_document

    total = sum(len(document.formulas) for document in documents)
    hidden = total < _LONG_RUN or not sys.stderr.isatty()
    with click.progressbar(length=total, label="Checking", file=sys.stderr, hidden=hidden) as bar:
        return [check_document(document, givens, lambda: bar.update(1)) for document in documents]


def _render(files: Sequence[CheckedFile], form: str, failing: set[Verdict]) -> str:
    from ...render.reports.machine import report_github, report_json

    if form == "html":
        from ...render.reports.html import report_page

        return report_page(files)
    return report_json(files) if form == "json" else report_github(files, failing)
