"""Checks a person's working line by line."""

from collections.abc import Iterable

from .report import Diagnosis, LineReport, Link, Mistake, Report
from .working import Working

__all__ = ["Diagnosis", "LineReport", "Link", "Mistake", "Report", "Working", "check"]


def check(lines: Iterable[str] | str, given: Iterable[str] | str = ()) -> Report:
    """Judges each line of LaTeX against the givens and the lines before it.

    A mistake in the working is a result, not an error. A malformed given raises `ReadError`.
    """
    texts, givens = (each.splitlines() if isinstance(each, str) else list(each) for each in (lines, given or ()))
    if not all(isinstance(text, str) for text in (*texts, *givens)):
        raise TypeError("the lines and the givens must be strings of LaTeX")
    working = Working()
    working.reader.survey(*givens, *texts)
    for text in givens:
        working.give(text)
    reports = tuple(working.check(text, number) for number, text in enumerate(texts, 1))
    return Report(reports, tuple(working.problems()), tuple(working.reader.inferred))
