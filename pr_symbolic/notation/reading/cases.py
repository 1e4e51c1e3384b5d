"""A value that is given case by case."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...tree import Unsupported
from ...tree import nodes as n
from . import abstract
from .atoms import Atom, Atoms, is_dots
from .building import Span
from .remarks import trimmed

if TYPE_CHECKING:
    from .expressions import Reading


def cases(r: Reading, rows: list[list[Atoms]], place: Span) -> n.Node:
    if any(is_dots(trimmed(cells[0])) for cells in rows):
        return abstract.grid(r, "cases", rows, n.SCALAR, place)
    values, conditions = list[n.Node](), list[n.Node]()
    for cells in rows:
        if len(values) > len(conditions):
            raise Unsupported("each case needs a condition, and only the last may have none")
        value, condition = _parted(cells)
        values.append(abstract.value(r, value, place[0]))
        if condition:
            conditions.append(abstract.condition(r, condition))
    if not conditions:
        raise Unsupported("each case needs a condition")
    return n.Cases(tuple(values), tuple(conditions), span=place)


def _parted(cells: list[Atoms]) -> tuple[Atoms, Atoms]:
    """The value and the condition of one row. The condition of "otherwise" is empty."""
    atoms = [atom for cell in cells for atom in cell]
    stops = [at for at, atom in enumerate(atoms) if at and atom.kind in ("comma", "keyword", "prose")]
    cut = min([len(cells[0]) or len(atoms), *stops])
    return atoms[:cut], trimmed([_joining(atom) for atom in atoms[cut:] if atom.kind != "keyword"])


def _joining(atom: Atom) -> Atom:
    return atom.but(kind="logic", text="and") if atom.text == "with" else atom
