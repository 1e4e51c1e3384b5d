"""A page for each student, and one that sums up the class for the teacher."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from urllib.parse import quote

from ...checking.grading.exercise import Exercise
from ...checking.grading.marks import Mark
from ...checking.grading.script import Script
from ...checking.grading.submissions import Submission
from ..mathml import mathml
from ..page import stylesheet, whole_page
from ..reports.html import STYLESHEET, line_html
from .rows import FLAGGED, Row, class_result, common_slips, number, score

_LONGEST_NAME = 60


def page_names(submissions: Sequence[Submission]) -> Iterator[str]:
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


def marked_lines(marked: Mark, script: Script) -> str:
    """A fragment for a page that has the reports' stylesheet."""
    items, file, several = [], "", script.has_several_files
    for at, report in enumerate(marked.reports):
        place = script.place(at)
        if several and place.file != file:
            file = place.file
            items.append(f"<li><h3>{escape(file)}</h3></li>")
        items.append(line_html(report, f"{place.cell}:{place.line}" if place.cell else ""))
    return f'<div class="pr-working"><ol>{"".join(items)}</ol></div>' if items else ""


def student_page(exercise: Exercise, row: Row, said: Sequence[str], working: str) -> str:
    body = [
        f'<p class="over">{escape(exercise.title)}</p><h1>{escape(row.student)}</h1>',
        f'<section class="mark"><p class="score">{score(row.points, exercise)}</p>',
        *(f"<p>{escape(sentence)}</p>" for sentence in said),
        "</section>",
        *["<h2>Your working, as it was read</h2>", working] * bool(working),
    ]
    return _page(f"{row.student}: {exercise.title}", body)


def _page(title: str, body: Iterable[str]) -> str:
    return whole_page(title, stylesheet("feedback/feedback.css") + stylesheet(STYLESHEET), body)


def summary_page(exercise: Exercise, rows: Sequence[Row], folder: str) -> str:
    """For the teacher only, since it holds everyone's marks. `folder` is the way from it to the students' pages."""
    body = [f'<p class="over">The class</p><h1>{escape(exercise.title)}</h1><p>{class_result(exercise, rows)}</p>']
    if flagged := [row for row in rows if row.points is None]:
        body += ["<h2>To mark by hand</h2>", *_students(flagged, folder)]
    if slips := common_slips(rows):
        body.append("<h2>The commonest slips</h2><table><tr><th>Students<th>Kind<th>For example</tr>")
        body += (
            f"<tr><td>{count}<td>{escape(slip.mistake)}<td>{mathml(slip.latex.replace('&', ' '))}"
            f"<br><small>{escape(slip.hint)}</small></tr>"
            for count, slip in slips
        )
        body.append("</table>")
    if marked := [row for row in rows if row.points is not None]:
        body += ["<h2>Marks</h2>", *_students(marked, folder)]
    return _page(exercise.title, body)


def _students(rows: Sequence[Row], folder: str) -> Iterator[str]:
    yield "<table>"
    for row in rows:
        link = f'<a href="./{quote(f"{folder}/{row.page}")}">{escape(row.student)}</a>'
        points = "" if row.points is None else f"<td>{number(row.points)}"
        yield f"<tr><th>{link}{points}<td>{escape(row.feedback.removeprefix(FLAGGED))}</tr>"
    yield "</table>"
