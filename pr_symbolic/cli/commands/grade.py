"""`pr-symbolic grade`."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...files import write_atomically
from ...tree import PrSymbolicError
from ..output import require_folder

if TYPE_CHECKING:
    from ...checking.grading.exercise import Exercise
    from ...checking.grading.submissions import Submission
    from ...checking.workers import Workers
    from ...render.feedback import Row

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_OUTPUT = click.Path(dir_okay=False, path_type=Path)
_BESIDE = ("feedback", "summary.html", "moodle.csv", "canvas.csv")
_LONGEST_NAME = 60


@click.command("grade")
@click.argument("exercise_file", metavar="EXERCISE.toml", type=_FILE)
@click.argument("source", metavar="SUBMISSIONS", type=click.Path(exists=True, path_type=Path))
@click.option("-o", "--output", type=_OUTPUT, default="marks.csv", show_default=True, help="The sheet of marks.")
@click.option("--moodle", type=_FILE, help="Moodle's grading worksheet, of which a copy is filled in.")
@click.option("--gradescope", type=_OUTPUT, help="Mark all the files as one student's, and write results.json here.")
@click.option("-j", "--workers", "count", type=click.IntRange(1), help="The default is one for each core.")
@click.option("--seconds", type=click.FloatRange(0.1), default=60, show_default=True, help="Time for one submission.")
@click.option("--megabytes", type=click.IntRange(256), default=2048, show_default=True, help="Memory for one worker.")
def command(
    exercise_file: Path,
    source: Path,
    output: Path,
    moodle: Path | None,
    gradescope: Path | None,
    count: int | None,
    seconds: float,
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
    from ...checking.workers import Caps, Workers, cores
    from ...render import feedback, feedback_sheets

    pages, summary, for_moodle, for_canvas = (output.with_name(f"{output.stem}-{end}") for end in _BESIDE)
    inputs, outputs = [exercise_file, source, moodle], [output, summary, for_moodle, for_canvas, gradescope]
    _check_outputs([*filter(None, outputs)], [*filter(None, inputs)])
    exercise = load_exercise(exercise_file)
    worksheet = moodle and feedback_sheets.Worksheet(decode(moodle.read_bytes(), str(moodle)), str(moodle))
    with ExitStack() as stack:
        own = [pages, exercise_file, *filter(None, [moodle, *outputs])]
        submissions = _submissions(source, own, stack, as_one=gradescope is not None)
        workers = stack.enter_context(Workers(min(count or cores(), len(submissions)), Caps(seconds, megabytes)))
        verify_in(workers, exercise, exercise_file)
        rows = list(_mark(exercise, submissions, workers, pages))

    written = {output: feedback_sheets.marks_csv(rows), summary: feedback.summary_page(exercise, rows, pages.name)}
    platforms = {row.platform for row in rows}
    if worksheet or "moodle" in platforms:
        worksheet = worksheet or feedback_sheets.Worksheet.listing(exercise, rows)
        written[for_moodle] = worksheet.filled(exercise, rows)
        for row in worksheet.absent(rows):
            click.echo(f"Warning: {row.student!r} has no row in {for_moodle}.", err=True)
    if "canvas" in platforms:
        written[for_canvas] = feedback_sheets.canvas_csv(exercise, rows)
    if gradescope:
        written[gradescope] = feedback_sheets.gradescope_json(exercise, rows[0])
    for path, content in written.items():
        write_atomically(path, content)
    click.echo(feedback.summary_text(exercise, rows))
    click.echo(f"Wrote {', '.join(map(str, written))} and {pages}{os.sep}")


def _check_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Before the work is done, so that a slip in the options costs neither time nor a file."""
    for path in outputs:
        if path.resolve() in map(Path.resolve, inputs):
            raise click.UsageError(f"{path} would be both read and written. Choose another name with -o.")
        if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise click.UsageError(f"The marks are CSV, which any spreadsheet opens. Use {path.with_suffix('.csv')}.")
        require_folder(path)


def _submissions(source: Path, own: Sequence[Path], stack: ExitStack, as_one: bool) -> list[Submission]:
    from ...checking.grading import submissions as s

    try:
        if source.is_dir():
            entries = s.folder_entries(source, own)
        elif source.suffix.lower() == ".zip":
            entries = s.zip_entries(stack.enter_context(source.open("rb")))
        else:
            entries = [s.Entry(source.name, lambda: source.open("rb"))]
        if not (entries or as_one):
            raise s.SubmissionsError("there are no submissions in it")
    except s.SubmissionsError as error:
        raise s.SubmissionsError(f"{source}: {error}") from error
    return [s.Submission(source.resolve().stem, entries=entries)] if as_one else s.by_student(entries)


def verify_in(workers: Workers, exercise: Exercise, file: Path) -> None:
    """An exercise is checked under the same caps as a submission."""
    from ...checking.grading.exercise import ExerciseError
    from ...checking.grading.problem import verify

    try:
        workers.outcome(workers.submit(verify, exercise))
    except PrSymbolicError as error:
        raise ExerciseError(f"{file}: {error}") from error


def _mark(exercise: Exercise, submissions: Sequence[Submission], workers: Workers, pages: Path) -> Iterator[Row]:
    """Writes each student's page as it arrives, so that only the rows stay in memory."""
    from ...render.feedback import Row, assess, unmarked

    pages.mkdir(exist_ok=True)
    names = _page_names(submissions)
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
            write_atomically(pages / row.page, page)
            yield row


def _page_names(submissions: Sequence[Submission]) -> Iterator[str]:
    """Names that are safe and distinct on any file system."""
    taken = {"con", "prn", "aux", "nul"}
    for submission in submissions:
        stem = re.sub(r"[^\w-]+", "_", submission.student[:_LONGEST_NAME]).strip("-_") or "student"
        name = stem = "-".join(filter(None, [stem, submission.identifier[:20]]))
        copies = 1
        while name.casefold() in taken:
            copies += 1
            name = f"{stem}-{copies}"
        taken.add(name.casefold())
        yield f"{name}.html"
