"""What a mark looks like: a row for the teacher's sheet, a page for the student, and a summary of the class."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from statistics import mean, median
from typing import NamedTuple
from urllib.parse import quote

from ..checking.grading.evidence import Remark
from ..checking.grading.exercise import Exercise
from ..checking.grading.marks import Mark, mark
from ..checking.grading.problem import problem_of
from ..checking.grading.script import Script, read_script
from ..checking.grading.submissions import Platform, Upload
from ..kernel import Verdict
from ..notation.text import latex_to_text
from .mathml import mathml
from .reports.html import line_html, stylesheet

_REMARKS_IN_A_CELL = 6
_SLIPS_SHOWN = 10
_FLAGGED = "Flagged for the teacher."


class Slip(NamedTuple):
    mistake: str
    hint: str
    latex: str


@dataclass(frozen=True, slots=True)
class Row:
    """One student's result. `points` is None if it is flagged. `page` is the name of the student's page."""

    student: str
    identifier: str = ""
    platform: Platform = ""
    page: str = ""
    points: float | None = None
    first_wrong: int | None = None
    feedback: str = ""
    slips: tuple[Slip, ...] = ()


def assess(exercise: Exercise, job: tuple[Row, Sequence[Upload]]) -> tuple[Row, str]:
    """Marks one submission, and gives its row filled in and its page. This is what a worker runs."""
    row, uploads = job
    script = read_script(uploads)
    marked = mark(problem_of(exercise), script.lines, script.unread)
    wrong = [
        (at, link) for at, report in enumerate(marked.reports) for link in report.links if link.verdict is Verdict.WRONG
    ]
    slips = (
        Slip(link.mistake or "", link.diagnosis.hint, script.lines[at].text) for at, link in wrong if link.diagnosis
    )
    said = sentences(marked, script)
    row = Row(
        row.student, row.identifier, row.platform, row.page, marked.points,
        next((script.place(at, link.span[0]).line for at, link in wrong), None),
        _cell(said, marked.points is None), tuple(slips),
    )  # fmt: skip
    return row, _student_page(exercise, row, said, marked_lines(marked, script))


def unmarked(exercise: Exercise, row: Row, reason: str) -> tuple[Row, str]:
    """The same for a submission that could not be marked."""
    said = [_sentence(reason)]
    row = Row(row.student, row.identifier, row.platform, row.page, feedback=_cell(said, flagged=True))
    return row, _student_page(exercise, row, said, "")


def number(points: float) -> str:
    return f"{points:.10g}"


def sentences(marked: Mark, script: Script) -> list[str]:
    return [_sentence(_placed(remark, script)) for remark in marked.flags or marked.remarks]


def _placed(remark: Remark, script: Script) -> str:
    if remark.line is None:
        return remark.text
    place = script.place(remark.line)
    file = f" of {place.file}" if _has_several_files(script) else ""
    return f"line {place.line}{f' of cell {place.cell}' if place.cell else ''}{file}: {remark.text}"


def _has_several_files(script: Script) -> bool:
    return len({excerpt.source.file for excerpt in script.excerpts}) > 1


def _sentence(text: str) -> str:
    """A file's name keeps its case."""
    return (text if "." in text.partition(" ")[0] else text[:1].upper() + text[1:]) + "."


def _cell(said: Sequence[str], flagged: bool) -> str:
    more = len(said) - _REMARKS_IN_A_CELL
    return " ".join([_FLAGGED] * flagged + [*said[:_REMARKS_IN_A_CELL], *[f"And {more} more."] * (more > 0)])


def marked_lines(marked: Mark, script: Script) -> str:
    """A fragment for a page that has the reports' stylesheet."""
    items, file, several = [], "", _has_several_files(script)
    for at, report in enumerate(marked.reports):
        place = script.place(at)
        if several and place.file != file:
            file = place.file
            items.append(f"<li><h3>{escape(file)}</h3></li>")
        items.append(line_html(report, f"{place.cell}:{place.line}" if place.cell else ""))
    return f'<div class="pr-working"><ol>{"".join(items)}</ol></div>' if items else ""


def score(points: float | None, exercise: Exercise) -> str:
    return "For the teacher to mark" if points is None else f"{number(points)} out of {number(exercise.points)}"


def _student_page(exercise: Exercise, row: Row, said: Sequence[str], working: str) -> str:
    body = [
        f'<p class="over">{escape(exercise.title)}</p><h1>{escape(row.student)}</h1>',
        f'<section class="mark"><p class="score">{score(row.points, exercise)}</p>',
        *(f"<p>{escape(sentence)}</p>" for sentence in said),
        "</section>",
        *["<h2>Your working, as it was read</h2>", working] * bool(working),
    ]
    return _page(f"{row.student}: {exercise.title}", body)


def _page(title: str, body: Iterable[str]) -> str:
    style = files(__package__).joinpath("feedback.css").read_text(encoding="utf-8") + stylesheet()
    head = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        f"<title>{escape(title)}</title>\n<style>\n{style}</style>\n</head>\n<body>",
    ]
    return "\n".join([*head, *body, "</body>\n</html>\n"])


def common_slips(rows: Sequence[Row]) -> list[tuple[int, Slip]]:
    """Each kind of slip with the number of students who made it and its commonest instance, the commonest first."""
    kinds: dict[str, Counter[Slip]] = {}
    for row in rows:
        for slip in {slip.mistake: slip for slip in reversed(row.slips)}.values():
            kinds.setdefault(slip.mistake, Counter())[slip] += 1
    counted = ((slips.total(), slips.most_common(1)[0][0]) for slips in kinds.values())
    return sorted(counted, key=lambda each: (-each[0], each[1].mistake))[:_SLIPS_SHOWN]


def tally(exercise: Exercise, rows: Sequence[Row]) -> str:
    marks = [row.points for row in rows if row.points is not None]
    counts = f"{len(rows)} submission{'s' * (len(rows) != 1)}: {marks.count(exercise.points)} with full marks"
    counts += f", {len(rows) - len(marks)} flagged for the teacher."
    if not marks:
        return counts
    return f"{counts} The mean is {mean(marks):.3g} and the median {median(marks):g}, out of {exercise.points:g}."


def summary_text(exercise: Exercise, rows: Sequence[Row]) -> str:
    lines = [tally(exercise, rows)]
    if slips := common_slips(rows)[:3]:
        lines.append("The commonest slips:")
        lines += (f"{count:5}  {slip.mistake}, as in {latex_to_text(slip.latex)[:90]}" for count, slip in slips)
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines)


def summary_page(exercise: Exercise, rows: Sequence[Row], folder: str) -> str:
    """For the teacher only, since it holds everyone's marks. `folder` is the way from it to the students' pages."""
    body = [f'<p class="over">The class</p><h1>{escape(exercise.title)}</h1><p>{tally(exercise, rows)}</p>']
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
        yield f"<tr><th>{link}{points}<td>{escape(row.feedback.removeprefix(_FLAGGED))}</tr>"
    yield "</table>"
