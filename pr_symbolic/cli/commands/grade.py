"""`pr-symbolic grade`."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from ...files import write_atomically
from ...tree import PrSymbolicError
from ..output import INPUT, require_writable

if TYPE_CHECKING:
    from ...checking.grading.exercise import Exercise
    from ...checking.grading.submissions import Submission
    from ...checking.workers import Workers
    from ...render.feedback import Row

_OUTPUT = click.Path(dir_okay=False, path_type=Path)
_BESIDE = ("feedback", "summary.html", "moodle.csv", "canvas.csv")
_DAY = 86_400


@click.command("grade")
@click.argument("exercise_file", metavar="EXERCISE.toml", type=INPUT)
@click.argument("source", metavar="SUBMISSIONS", type=click.Path(exists=True, path_type=Path))
@click.option("-o", "--output", type=_OUTPUT, default="marks.csv", show_default=True, help="The sheet of marks.")
@click.option("--moodle", type=INPUT, help="Moodle's grading worksheet, of which a copy is filled in.")
@click.option("--gradescope", type=_OUTPUT, help="Mark all the files as one student's, and write results.json here.")
@click.option("-j", "--workers", "count", type=click.IntRange(1), help="The default is one for each core.")
@click.option("--seconds", type=click.IntRange(1, _DAY), default=60, show_default=True, help="For one submission.")
@click.option("--megabytes", type=click.IntRange(256), default=2048, show_default=True, help="Memory for one worker.")
def command(
    exercise_file: Path,
    source: Path,
    output: Path,
    moodle: Path | None,
    gradescope: Path | None,
    count: int | None,
    seconds: int,
    megabytes: int,
) -> None:
    """Mark a class's working against an exercise.

    SUBMISSIONS is a folder or a zip with a file or a folder for each student, or a download from Moodle or Canvas.
    Beside marks.csv it writes marks-summary.html, a page for each student in marks-feedback/, and marks-moodle.csv or
    marks-canvas.csv for a download. Points are left blank where the teacher must decide.

    \b
    Examples:
      pr-symbolic grade exercise.toml submissions.zip -o marks.csv
      pr-symbolic grade exercise.toml download.zip --moodle worksheet.csv
    """
    from ...checking.documents.sources import decode
    from ...checking.grading.exercise import load_exercise
    from ...checking.grading.problem import verify
    from ...checking.grading.submissions import submissions_in
    from ...checking.workers import Caps, Workers, cores
    from ...render.feedback import sheets
    from ...render.feedback.pages import summary_page
    from ...render.feedback.rows import summary_text

    if output.suffix.lower() != ".csv":
        raise click.UsageError("The marks are CSV, which any spreadsheet opens. Give -o a name that ends in .csv.")
    pages, summary, for_moodle, for_canvas = (output.with_name(f"{output.stem}-{end}") for end in _BESIDE)
    inputs, outputs = [exercise_file, source, moodle], [output, summary, for_moodle, for_canvas, gradescope]
    _check_outputs([*filter(None, outputs)], [*filter(None, inputs)])
    exercise = load_exercise(exercise_file)
    worksheet = moodle and sheets.Worksheet(decode(moodle.read_bytes(), str(moodle)), str(moodle))
    own = [pages, exercise_file, *filter(None, [moodle, *outputs])]
    with (
        submissions_in(source, own, as_one=gradescope is not None) as submissions,
        Workers(min(count or cores(), len(submissions)), Caps(seconds, megabytes)) as workers,
        TemporaryDirectory(dir=output.parent, prefix=".pr-symbolic-") as drafts,
    ):
        verify(exercise, exercise_file, workers)
        rows = list(_mark(exercise, submissions, workers, Path(drafts)))
        # Only now, so that a run that is cut short leaves the old pages beside the old marks.
        pages.mkdir(exist_ok=True)
        for row in rows:
            shutil.move(Path(drafts, row.page), pages / row.page)

    written = {output: sheets.marks_csv(rows), summary: summary_page(exercise, rows, pages.name)}
    platforms = {row.platform for row in rows}
    if worksheet or "moodle" in platforms:
        worksheet = worksheet or sheets.Worksheet.listing(exercise, rows)
        written[for_moodle] = worksheet.filled(exercise, rows)
        for row in worksheet.absent(rows):
            click.echo(f"Warning: {row.student!r} has no row in {for_moodle}.", err=True)
    if "canvas" in platforms:
        written[for_canvas] = sheets.canvas_csv(exercise, rows)
    if gradescope:
        written[gradescope] = sheets.gradescope_json(exercise, rows[0])
    for path, content in written.items():
        write_atomically(path, content)
    click.echo(summary_text(exercise, rows))
    click.echo(f"Wrote {', '.join(map(str, written))} and {pages}{os.sep}")


def _check_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Before the work is done, so that a slip in the options costs neither time nor a file."""
    for path in outputs:
        if path.resolve() in map(Path.resolve, inputs):
            raise click.UsageError(f"{path} would be both read and written. Choose another name with -o.")
        require_writable(path)


def _mark(exercise: Exercise, submissions: Sequence[Submission], workers: Workers, folder: Path) -> Iterator[Row]:
    """Writes each student's page as it arrives, so that only the rows stay in memory."""
    from ...render.feedback import Row, assess, unmarked
    from ...render.feedback.pages import page_names

    names = page_names(submissions)
    blanks = [
        Row(each.student, each.identifier, each.platform, name) for each, name in zip(submissions, names, strict=True)
    ]
    jobs = ((row, each.uploads()) for row, each in zip(blanks, submissions, strict=True))
    outcomes = workers.map(partial(assess, exercise), jobs)
    with click.progressbar(
        blanks, label="Marking", file=sys.stderr, hidden=not sys.stderr.isatty(), show_pos=True
    ) as bar:
        for blank, outcome in zip(bar, outcomes, strict=True):
            row, page = unmarked(exercise, blank, str(outcome)) if isinstance(outcome, PrSymbolicError) else outcome
            (folder / row.page).write_bytes(page.encode())
            yield row
