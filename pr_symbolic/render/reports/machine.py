"""Verdicts for programs: JSON, and the annotations of GitHub Actions."""

import json
from collections.abc import Collection, Sequence

from ...checking.documents import CheckedFile, CheckedLine, Finding, count_verdicts
from ...kernel import Counterexample, Verdict
from ...notation.latex import to_latex
from ...notation.values import value_text
from .wording import details, evidence, summary, tally


def report_json(files: Sequence[CheckedFile]) -> str:
    records = [_record(finding, line, file) for file in files for line in file.lines for finding in line.findings]
    return json.dumps(records, indent=2, ensure_ascii=False) + "\n"


def _record(finding: Finding, line: CheckedLine, file: CheckedFile) -> dict[str, object]:
    place, link = finding.place, finding.link
    return {
        "file": place.file,
        **({"cell": place.cell} if place.cell else {}),
        "line": place.line,
        "column": place.column,
        "latex": finding.excerpt.text,
        "verdict": link.verdict,
        "mistake": link.mistake,
        "counterexample": link.counterexample and _counterexample(link.counterexample),
        "suggestion": link.suggestion,
        "message": link.message,
        "hint": (link.diagnosis and link.diagnosis.hint) or None,
        "reading": link.statement and to_latex(link.statement),
        "conditions": [to_latex(condition) for condition in link.judgement.conditions],
        "inferred": [*file.inferred, *line.inferred],
    }


def _counterexample(example: Counterexample) -> dict[str, object]:
    return {
        "values": {to_latex(symbol): value_text(value) for symbol, value in example.values},
        "left": value_text(example.left),
        "right": value_text(example.right),
        "text": evidence(example),
    }


def report_github(files: Sequence[CheckedFile], failing: Collection[Verdict]) -> str:
    """A job shows only a few annotations, so only the verdicts that fail the run get one."""
    lines = [f"::warning::{_escaped(problem)}" for file in files for problem in file.problems]
    lines += [_annotation(each) for file in files for each in file.findings if each.link.verdict in failing]
    return "\n".join([*lines, tally(count_verdicts(files)), ""])


def _annotation(finding: Finding) -> str:
    place, link = finding.excerpt.place(finding.fault[0]), finding.link
    # The lines of a cell are not those of the notebook's file.
    where = {} if place.cell else {"line": place.line, "col": place.column}
    title = f"{link.verdict} in cell {place.cell}, line {place.line}" if place.cell else link.verdict
    properties = {"file": place.file, **where, "title": title}
    listed = (f"{k}={_escaped(str(v)).replace(':', '%3A').replace(',', '%2C')}" for k, v in properties.items())
    message = "\n".join([summary(link), *details(link)])
    return f"::error {','.join(listed)}::{_escaped(message)}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
