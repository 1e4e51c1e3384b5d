"""What the page shows, worked out by the functions that the command line calls. All users' text is escaped."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from itertools import groupby

from ..checking import LineReport
from ..checking.documents import check_document, count_verdicts, read_bytes
from ..checking.grading.exercise import Exercise
from ..checking.grading.marks import mark
from ..checking.grading.problem import problem_of
from ..checking.grading.script import read_script
from ..checking.grading.submissions import Upload
from ..derive import catalogue
from ..kernel import Verdict
from ..notation import Reader, ReadError
from ..notation.latex import to_latex
from ..render.feedback.pages import marked_lines
from ..render.feedback.rows import score, sentences
from ..render.mathml import mathml, printed_mathml
from ..render.reports.html import working_html
from ..tree import PrSymbolicError, Unsupported

View = dict[str, object]

OPERATIONS = ("minimize", "maximize", "gradient", "hessian")
_FILE = "working.txt"
_QUOTED = 60
_DISPLAY = r"\displaystyle "


def warm_up() -> None:
    """Pays for the imports before the first keystroke does."""
    checked(r"x \in \mathbb{R}^D", "(2 x)^T x\n= 2 \\|x\\|^2\n= x^T x", explain=True)


def checked(given: str, working: str, explain: bool) -> View:
    """Without `explain` the verdicts come at once, and `more` says whether there is a slip to explain."""
    givens = _lines(given)
    shown, readable = _givens_html(givens)
    if not readable:
        return {"givens": shown, "html": "", "status": "A given cannot be read, so nothing was checked."}
    file = check_document(read_bytes(_saved(working), _FILE), givens)
    counts = count_verdicts([file])
    reports = [line.report if explain else _unexplained(line.report) for line in file.lines]
    guesses = dict.fromkeys([*file.inferred, *(guess for line in file.lines for guess in line.inferred)])
    notes = [*(each.removeprefix(f"{_FILE}: ") for each in file.problems), *(f"Inferred: {each}" for each in guesses)]
    first = next((report.number for report in reports if report.verdict is Verdict.WRONG), None)
    more = not explain and first is not None
    return {"givens": shown, "html": working_html(reports, notes), "status": _status(counts, first), "more": more}


def _unexplained(report: LineReport) -> LineReport:
    return replace(report, links=tuple(replace(link, diagnose=None) for link in report.links))


def _status(counts: Counter[Verdict], first_wrong: int | None) -> str:
    said = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    if first_wrong:
        return f"The first slip is on line {first_wrong}. {said}."
    return f"{said}." if said else ""


def _lines(text: str) -> list[str]:
    return [line.strip().strip("$") for line in text.split("\n") if line.strip(" \t\r$")]


def _saved(text: str) -> bytes:
    """The mark at its start leaves no doubt about the encoding."""
    return text.encode("utf-8-sig", errors="replace")


def _givens_html(givens: Sequence[str]) -> tuple[str, bool]:
    """Each as it was read, and whether all of them could be."""
    reader, items, readable = Reader(), [], True
    reader.survey(*givens)
    for text in givens:
        try:
            items += [f"<li>{printed_mathml(_DISPLAY + to_latex(each))}</li>" for each in reader.given(text)]
        except ReadError as error:
            items.append(f'<li class="problem">{problem_html(error)}</li>')
            readable = False
        except Unsupported as error:
            items.append(f'<li class="problem"><code>{escape(text)}</code> {problem_html(error)}</li>')
    return "".join(items), readable


def problem_html(error: PrSymbolicError) -> str:
    """LaTeX that cannot be read is quoted, with the place marked."""
    message = f"{escape(str(error)[:1].upper() + str(error)[1:]).rstrip('.')}."
    if not (isinstance(error, ReadError) and error.text):
        return message
    before, after = error.text[: error.position][-_QUOTED:], error.text[error.position :][:_QUOTED]
    return f"<code>{escape(before)}<mark>{escape(after[:1]) or ' '}</mark>{escape(after[1:])}</code> {message}"


def exercise_view(exercise: Exercise) -> View:
    """The answer and the milestones stay on the server."""
    pieces = re.split(r"(?<!\\)\$", exercise.question)
    question = "".join(mathml(piece) if k % 2 else escape(piece) for k, piece in enumerate(pieces))
    return {
        "title": exercise.title,
        "question": question,
        "givens": _givens_html(exercise.given)[0],
        "source": "\n".join(exercise.given),
    }


def practised(exercise: Exercise, working: str) -> View:
    script = read_script([Upload(_FILE, _saved(working))])
    if not (script.lines or script.unread):
        return {"html": "", "status": ""}
    marked = mark(problem_of(exercise), script.lines, script.unread)
    shown = "No mark yet" if marked.points is None else score(marked.points, exercise)
    return {
        "html": marked_lines(marked, script),
        "status": " ".join([f"{shown}.", *sentences(marked, script)[-2:]]),
        "done": marked.points == exercise.points,
    }


def topics() -> View:
    chapters = groupby(catalogue.entries(), key=lambda entry: entry.chapter)
    return {
        "chapters": [
            {"title": title, "topics": [{"name": e.name, "title": e.title, "chinese": e.chinese_title} for e in own]}
            for title, own in chapters
        ]
    }


def derived(name: str) -> View:
    from ..render.html import html_fragment

    return {"html": html_fragment(catalogue.derive(name))}


def solved(operation: str, latex: str, wrt: str, given: str, constraints: str) -> View:
    from ..codegen import to_numpy
    from ..derive import optimise
    from ..render.html import html_fragment

    formula, unknowns = " ".join(_lines(latex)), list(_unknowns(wrt))
    if not (formula and unknowns):
        raise Unsupported("give a formula, and the symbol that varies")
    solve = getattr(optimise, operation)
    if operation in ("minimize", "maximize"):
        derivation = solve(formula, wrt=unknowns, given=_lines(given), subject_to=_lines(constraints))
    elif len(unknowns) == 1:
        derivation = solve(formula, wrt=unknowns[0], given=_lines(given))
    else:
        raise Unsupported("a derivative is by one symbol")
    view: View = {"html": html_fragment(derivation)}
    try:
        return view | {"code": to_numpy(derivation).source}
    except PrSymbolicError as error:
        return view | {"note": f"There is no code for this: {error}"}


def _unknowns(text: str) -> Iterator[str]:
    """A comma inside braces belongs to a subscript."""
    return filter(None, (piece.strip(" $") for piece in re.split(r"[,，](?![^{]*\})", text)))
