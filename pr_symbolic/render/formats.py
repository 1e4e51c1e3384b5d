"""The formats that derivations can be written in. Each is imported only when it is asked for."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..derive.derivation import Derivation

_WRITERS = {
    "text": (".terminal", "plain_text"),
    "latex": (".latex", "latex_document"),
    "pdf": (".pdf", "pdf_document"),
    "markdown": (".markdown", "markdown"),
    "html": (".html", "html_document"),
    "json": (".json", "json_records"),
}


def render(derivations: Sequence[Derivation], form: str) -> str | bytes:
    """A PDF is bytes, and the rest are text."""
    module, function = _WRITERS[form]
    page: str | bytes = getattr(import_module(module, __package__), function)(derivations)
    return page
