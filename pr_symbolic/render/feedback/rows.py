"""A mark in words and numbers: one student's row, and what the rows of a class come to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import mean, median
from typing import NamedTuple

from ...checking.grading.evidence import Remark
from ...checking.grading.exercise import Exercise
from ...checking.grading.marks import Mark
from ...checking.grading.script import Script
from ...checking.grading.submissions import Platform
from ...kernel import Verdict
from ...notation.text import latex_to_text

_REMARKS_IN_A_CELL = 6
_SLIPS_SHOWN = 10
FLAGGED = "Flagged for the teacher."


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

    def filled(self, marked: Mark, script: Script) -> Row:
        links = ((at, link) for at, report in enumerate(marked.reports) for link in report.links)
        wrong = [(at, link) for at, link in links if link.verdict is Verdict.WRONG]
        slips = [
            Slip(link.mistake or "", link.diagnosis.hint, script.lines[at].text) for at, link in wrong if link.diagnosis
        ]
        first = next((script.place(at, link.span[0]).line for at, link in wrong), None)
        feedback = _cell(sentences(marked, script), flagged=marked.points is None)
        return replace(self, points=marked.points, first_wrong=first, feedback=feedback, slips=tuple(slips))

    def flagged(self, reason: str) -> Row:
        return replace(self, feedback=_cell([as_sentence(reason)], flagged=True))


def number(points: float) -> str:
    return f"{points:.10g}"


def sentences(marked: Mark, script: Script) -> list[str]:
    return [as_sentence(_placed(remark, script)) for remark in marked.flags or marked.remarks]


def _placed(remark: Remark, script: Script) -> str:
    if remark.line is None:
        return remark.text
    place = script.place(remark.line)
    file = f" of {place.file}" if script.has_several_files else ""
    return f"line {place.line}{f' of cell {place.cell}' if place.cell else ''}{file}: {remark.text}"


def as_sentence(text: str) -> str:
    """A file's name keeps its case."""
    return (text if "." in text.partition(" ")[0] else text[:1].upper() + text[1:]) + "."


def _cell(said: Sequence[str], flagged: bool) -> str:
    more = len(said) - _REMARKS_IN_A_CELL
    return " ".join([FLAGGED] * flagged + [*said[:_REMARKS_IN_A_CELL], *[f"And {more} more."] * (more > 0)])


def score(points: float | None, exercise: Exercise) -> str:
    return "For the teacher to mark" if points is None else f"{number(points)} out of {number(exercise.points)}"


def common_slips(rows: Sequence[Row]) -> list[tuple[int, Slip]]:
    """Each kind of slip with the number of students who made it and its commonest instance, the commonest first."""
    kinds: dict[str, Counter[Slip]] = {}
    for row in rows:
        for slip in {slip.mistake: slip for slip in reversed(row.slips)}.values():
            kinds.setdefault(slip.mistake, Counter())[slip] += 1
    counted = ((slips.total(), slips.most_common(1)[0][0]) for slips in kinds.values())
    return sorted(counted, key=lambda each: (-each[0], each[1].mistake))[:_SLIPS_SHOWN]


def class_result(exercise: Exercise, rows: Sequence[Row]) -> str:
    marks = [row.points for row in rows if row.points is not None]
    counts = f"{len(rows)} submission{'s' * (len(rows) != 1)}: {marks.count(exercise.points)} with full marks"
    counts += f", {len(rows) - len(marks)} flagged for the teacher."
    if not marks:
        return counts
    return f"{counts} The mean is {mean(marks):.3g} and the median {median(marks):g}, out of {exercise.points:g}."


def summary_text(exercise: Exercise, rows: Sequence[Row]) -> str:
    lines = [class_result(exercise, rows)]
    if slips := common_slips(rows)[:3]:
        lines.append("The commonest slips:")
        lines += (f"{count:5}  {slip.mistake}, as in {latex_to_text(slip.latex)[:90]}" for count, slip in slips)
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines)
