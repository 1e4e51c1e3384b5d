"""Checks a document from its first formula to its last."""

from collections.abc import Callable, Sequence
from itertools import groupby

from ...notation import ReadError
from ..report import LineReport
from ..working import Working
from . import cues
from .chains import chains_of
from .descriptions import hear
from .loading import Document
from .passages import Passage
from .results import CheckedFile, CheckedLine
from .scope import Scope
from .sources import DocumentError
from .steps import Judged

_AHEAD = 12


def check_document(
    document: Document, givens: Sequence[str] = (), advance: Callable[[], object] = lambda: None
) -> CheckedFile:
    """Calls `advance` after each formula. A malformed given raises `DocumentError`."""
    return (_check_lines if document.plain else _check_prose)(document, givens, advance)


def _check_prose(document: Document, givens: Sequence[str], advance: Callable[[], object]) -> CheckedFile:
    scope, lines = Scope(), list[CheckedLine]()
    _give(scope.give, givens)
    cut = list(chains_of(document.formulas))
    formulas, chains = [None, *document.formulas, None], [chain for _, own in cut for chain in own]
    done = 0
    for at, (formula, own) in enumerate(cut):
        if formula.opens_section:
            scope.open_section()
        elif cues.opens_part(formula.before):
            scope.open_part()
        _give(scope.give, formula.givens)
        if own and not formula.display:
            hear(own[0].sides[0], (formulas[at], formula, formulas[at + 2]), scope)
        judged: list[Judged] = []
        for chain in own:
            done += 1
            judged += Passage(chain, chains[done : done + _AHEAD], scope).follow()
        lines += (_checked(list(group)) for _, group in groupby(judged, key=lambda each: each.side.line))
        advance()
    return CheckedFile(document.name, tuple(lines), document.problems)


def _checked(judged: list[Judged]) -> CheckedLine:
    line, links = judged[0].side.line, tuple(each.link for each in judged)
    reading = tuple(link.statement for link in links if link.statement is not None)
    inferred = tuple(dict.fromkeys(guess for each in judged for guess in each.inferred))
    return CheckedLine(line, LineReport(line.place().line, line.text, links, reading), inferred)


def _check_lines(document: Document, givens: Sequence[str], advance: Callable[[], object]) -> CheckedFile:
    working, lines = Working(), list[CheckedLine]()
    stated = [text for formula in document.formulas for text in formula.givens]
    working.reader.survey(*givens, *stated, *(line.text for formula in document.formulas for line in formula.lines))
    _give(working.give, givens)
    for formula in document.formulas:
        _give(working.give, formula.givens)
        lines += [CheckedLine(line, working.check(line.text, line.place().line)) for line in formula.lines]
        advance()
    problems = (*document.problems, *(f"{document.name}: {problem}" for problem in working.problems()))
    return CheckedFile(document.name, tuple(lines), problems, tuple(working.reader.inferred))


def _give(give: Callable[[str], None], givens: Sequence[str]) -> None:
    for text in givens:
        try:
            give(text)
        except ReadError as error:
            raise DocumentError(f"the given {text} cannot be read: {error}") from error
