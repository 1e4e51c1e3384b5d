"""Derivations as JSON."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..derive.records import Remark
from ..notation.latex import to_latex

if TYPE_CHECKING:
    from ..derive.derivation import Derivation


def json_records(derivations: Iterable[Derivation]) -> str:
    return json.dumps([_record(derivation) for derivation in derivations], indent=2, ensure_ascii=False) + "\n"


def _record(derivation: Derivation) -> dict[str, object]:
    steps = [
        {
            "latex": to_latex(step.statement),
            "reason": step.reason,
            "verdict": step.verdict,
            "rule": step.rule,
            "link": step.link,
            "conditions": [to_latex(condition) for condition in step.conditions],
        }
        for step in derivation.steps
    ]
    return {
        "name": derivation.name,
        "title": derivation.title,
        "verdict": derivation.verdict,
        "givens": [to_latex(given) for given in derivation.givens],
        "steps": steps,
        "results": [to_latex(result.statement) for result in derivation.results],
        "conditions": [[to_latex(condition) for condition in result.conditions] for result in derivation.results],
        "notes": [item.text for item in derivation.items if isinstance(item, Remark) and item.kind == "note"],
    }
