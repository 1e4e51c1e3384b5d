"""Derivations as JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..derive.records import Remark
from ..notation.latex import to_latex
from .outline import LINK

if TYPE_CHECKING:
    from ..derive.derivation import Derivation


def json_records(derivations: Iterable[Derivation]) -> str:
    return json.dumps([_record(derivation) for derivation in derivations], indent=2, ensure_ascii=False) + "\n"


def _without_links(text: str) -> str:
    return re.sub(LINK, lambda link: f"({link[1]})" if link[1].isdigit() else f"“{link[1]}”", text)


def _record(derivation: Derivation) -> dict[str, object]:
    steps = [
        {
            "latex": to_latex(step.statement),
            "reason": _without_links(step.reason),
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
        "labels": [_without_links(result.label) for result in derivation.results],
        "conditions": [[to_latex(condition) for condition in result.conditions] for result in derivation.results],
        "notes": [
            _without_links(item.text) for item in derivation.items if isinstance(item, Remark) and item.kind == "note"
        ],
    }
