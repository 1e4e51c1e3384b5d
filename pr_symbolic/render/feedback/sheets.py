"""The marks as files for a spreadsheet, Moodle, Canvas and Gradescope."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from html import escape

from ...checking.grading.exercise import Exercise
from ...tree import PrSymbolicError
from .rows import Row, number

_WORKSHEET = ("Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)", "Feedback comments")


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if re.match(r"\s*[-=+@＝＋－＠]|[\t\r]", cell) else cell


def _csv(rows: Iterable[Sequence[str]], delimiter: str = ",") -> str:
    """Excel takes a file for UTF-8 only if it starts with a byte order mark."""
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return "\ufeff" + out.getvalue()


def _points(row: Row) -> str:
    return "" if row.points is None else number(row.points)


def marks_csv(rows: Sequence[Row]) -> str:
    """A platform's download adds the column `id`, since two students may share a name."""
    width = 4 + any(row.identifier for row in rows)
    cells = (
        (as_text(row.student), _points(row), str(row.first_wrong or ""), as_text(row.feedback), row.identifier)
        for row in rows
    )
    return _csv(each[:width] for each in (("student", "points", "first_wrong", "feedback", "id"), *cells))


def canvas_csv(exercise: Exercise, rows: Sequence[Row]) -> str:
    """Canvas finds the assignment by its title. A flagged student is left out, so that no mark of theirs is erased."""
    head = [
        ("Student", "ID", "Section", as_text(exercise.title)),
        ("Points Possible", "", "", number(exercise.points)),
    ]
    marked = (row for row in rows if row.platform == "canvas" and row.points is not None)
    return _csv([*head, *((as_text(row.student), row.identifier, "", _points(row)) for row in marked)])


class Worksheet:
    """Moodle's grading worksheet. Its columns vary from site to site, so the teacher's own is filled in."""

    def __init__(self, text: str, name: str) -> None:
        self._delimiter = max(",;\t", key=text.partition("\n")[0].count)
        try:
            table = [*filter(None, csv.reader(io.StringIO(text), delimiter=self._delimiter))]
        except csv.Error as error:
            raise PrSymbolicError(f"{name}: this is not a CSV file ({error})") from error
        self._header, *self._rows = table or [[]]
        if "Identifier" not in self._header or "Grade" not in self._header:
            raise PrSymbolicError(
                f"{name}: a Moodle worksheet has the columns Identifier and Grade. Download it with Moodle in English."
            )

    @classmethod
    def listing(cls, exercise: Exercise, rows: Sequence[Row]) -> Worksheet:
        """The least that Moodle imports, for a teacher who has not downloaded one."""
        known = (row for row in rows if row.platform == "moodle")
        cells = ((f"Participant {row.identifier}", row.student, "", number(exercise.points), "-", "") for row in known)
        return cls(_csv([_WORKSHEET, *cells]).removeprefix("\ufeff"), "")

    def absent(self, rows: Sequence[Row]) -> list[Row]:
        """The students who have no row in it."""
        listed = set(map(self._participant, self._rows))
        return [row for row in rows if row.identifier not in listed or row.platform != "moodle"]

    def _participant(self, cells: Sequence[str]) -> str | None:
        found = re.search(r"\d+$", dict(zip(self._header, cells, strict=False)).get("Identifier", "").strip())
        return found[0] if found else None

    def filled(self, exercise: Exercise, rows: Sequence[Row]) -> str:
        """Points are scaled to the worksheet's maximum. A flagged student's row stays as it was."""
        marked = {row.identifier: row for row in rows if row.platform == "moodle"}
        table = [self._header]
        for cells in self._rows:
            old, new = dict(zip(self._header, cells, strict=False)), {}
            if (row := marked.get(self._participant(cells) or "")) and row.points is not None:
                most = next((text for key, text in old.items() if key.lower() == "maximum grade"), "")
                scale = float(most.replace(",", ".")) / exercise.points if re.fullmatch(r"\d+([.,]\d+)?", most) else 1
                grade = number(round(row.points * scale, 2))
                # Moodle shows a comment as HTML.
                new = {
                    "Grade": grade.replace(".", ",") if "," in most else grade,
                    "Feedback comments": escape(row.feedback),
                }
            padded = [*cells, *[""] * (len(self._header) - len(cells))]
            keys = [*self._header, *[""] * (len(cells) - len(self._header))]
            filled = (new.get(key, cell) for key, cell in zip(keys, padded, strict=True))
            # A lone dash is Moodle's word for "no date", and no formula.
            table.append([cell if cell == "-" else as_text(cell) for cell in filled])
        return _csv(table, self._delimiter)


def gradescope_json(exercise: Exercise, row: Row) -> str:
    """Gradescope insists on a score, so a flagged submission has 0 with a note that it is not yet marked."""
    flagged = row.points is None
    test = {
        "name": exercise.title + " (not yet marked: your teacher will mark it by hand)" * flagged,
        "score": row.points or 0,
        "max_score": exercise.points,
        "output": row.feedback,
        "output_format": "text",
        "tags": ["flagged"] * flagged,
    }
    results = {
        "score": row.points or 0,
        "tests": [test],
        "extra_data": {"flagged": flagged, "first_wrong": row.first_wrong},
    }
    return json.dumps(results, indent=2) + "\n"
