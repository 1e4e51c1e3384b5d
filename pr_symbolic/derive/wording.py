"""Formulas inside a sentence."""

from __future__ import annotations

from collections.abc import Iterable

from ..notation.latex import to_latex
from ..tree import Node


def maths(node: Node) -> str:
    return f"${to_latex(node)}$"


def listed(items: Iterable[object]) -> str:
    """`a, b and c`. A tree is set as mathematics."""
    *leading, last = (maths(item) if isinstance(item, Node) else str(item) for item in items)
    return f"{', '.join(leading)} and {last}" if leading else last
