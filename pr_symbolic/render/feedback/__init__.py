"""What a mark looks like: `rows` for the teacher, `pages` to read, and `sheets` for other programs."""

from __future__ import annotations

from collections.abc import Sequence

from ...checking.grading.exercise import Exercise
from ...checking.grading.marks import mark
from ...checking.grading.problem import problem_of
from ...checking.grading.script import read_script
from ...checking.grading.submissions import Upload
from .pages import marked_lines, student_page
from .rows import Row, as_sentence, sentences

__all__ = ["Row", "assess", "unmarked"]


def assess(exercise: Exercise, job: tuple[Row, Sequence[Upload]]) -> tuple[Row, str]:
    """Marks one submission, and gives its row filled in and its page. This is what a worker runs."""
    blank, uploads = job
    script = read_script(uploads)
    marked = mark(problem_of(exercise), script.lines, script.unread)
    row = blank.filled(marked, script)
    return row, student_page(exercise, row, sentences(marked, script), marked_lines(marked, script))


def unmarked(exercise: Exercise, blank: Row, reason: str) -> tuple[Row, str]:
    """The same for a submission that could not be marked."""
    row = blank.flagged(reason)
    return row, student_page(exercise, row, [as_sentence(reason)], "")
