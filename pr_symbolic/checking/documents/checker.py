"""Checks a document from its first formula to its last."""

from collections.abc import Callable, Sequence

from ...notation import ReadError
from ..working import Working
from .loading import Document
from .results import CheckedFile, CheckedLine
from .sources import DocumentError


def check_document(
    document: Document, givens: Sequence[str] = (), advance: Callable[[], object] = lambda: None
) -> CheckedFile:
    """Calls `advance` after each formula. A malformed given raises `DocumentError`."""
    working, lines = Working(), list[CheckedLine]()
    stated = [text for formula in document.formulas for text in formula.givens]
    working.reader.survey(*givens, *stated, *(line.text for formula in document.formulas for line in formula.lines))
    _give(working, givens)
    for formula in document.formulas:
        _give(working, formula.givens)
        lines += [CheckedLine(line, working.check(line.text, line.place().line)) for line in formula.lines]
        advance()
    problems = (*document.problems, *(f"{document.name}: {problem}" for problem in working.problems()))
    return CheckedFile(document.name, tuple(lines), problems, tuple(working.reader.inferred))


def _give(working: Working, givens: Sequence[str]) -> None:
    for text in givens:
        try:
            working.give(text)
        except ReadError as error:
            raise DocumentError(f"the given {text} cannot be read: {error}") from error
