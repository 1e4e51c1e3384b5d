"""Vectors and matrices written out, with numbers or blocks as entries."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...tree import SCALAR, ZERO, Unsupported
from ...tree import nodes as n
from ...tree.build import number
from . import abstract
from .atoms import SEPARATORS, Atom, Atoms, has, is_dots, is_transposed, items
from .building import GUESSED
from .cases import cases
from .errors import ReadError
from .remarks import trimmed
from .tables import dotted

if TYPE_CHECKING:
    from .expressions import Reading


def grid(r: Reading, atom: Atom) -> tuple[n.Node, Atoms]:
    rows = [list(atom.parts[at : at + atom.width]) for at in range(0, len(atom.parts), atom.width or 1)]
    place = atom.start, atom.end
    if atom.text == "cases":
        return cases(r, rows, place), atom.sub
    rows = [items(rows[0][0])] if len(rows) == 1 and not any(rows[0][1:]) else [[*map(trimmed, row)] for row in rows]
    node = matrix(r, rows, atom)
    return (n.Call("det", (node,), span=place, style="bars") if atom.text == "vmatrix" else node), atom.sub


def matrix(r: Reading, rows: list[list[Atoms]], atom: Atom) -> n.Node:
    """A blank entry is zero."""
    if any(is_dots(cell) for row in rows for cell in row):
        return dotted(r, rows, atom)
    place = atom.start, atom.end
    if any(_is_no_entry(cell, len(rows)) for row in rows for cell in row):
        return _as_written(r, rows, atom)
    cells = [[r.expression(cell) if cell else ZERO for cell in row] for row in rows]
    entries = [entry for row in cells for entry in row]
    if len(rows) == 1 and all(isinstance(e, n.Matrix) and e.width == len(e.entries) for e in entries):
        cells = [list(entry.children) for entry in entries]  # [[a, b], [c, d]]
        entries = [entry for row in cells for entry in row]
    if any(len(row) != len(cells[0]) for row in cells):
        raise ReadError("the rows of this matrix differ in length", atom.start)
    if len(entries) == 1:
        return entries[0]
    scalars = [r.shape(entry) == SCALAR for entry in entries if entry != ZERO]
    if all(scalars):
        return n.Matrix(tuple(entries), len(cells[0]), span=place)
    if r.sizes.line_up(blocks := n.Call("blocks", (number(len(cells[0])), *entries), span=place)):
        return blocks
    arrays = {key for entry in entries for key, symbol in entry.free.items() if symbol.declared != SCALAR}
    if len(arrays) == 1 and scalars.count(True) > scalars.count(False) and not _is_tuple(atom):
        raise Unsupported("these entries are not all numbers, and do not line up as blocks")
    return _as_written(r, rows, atom)


def _is_no_entry(cell: Atoms, height: int) -> bool:
    return abstract.is_placeholder(cell) or has(cell, *SEPARATORS) or not (cell or height > 1)


def _is_tuple(atom: Atom) -> bool:
    return atom.is_group("(") and not (is_transposed(atom) or atom.primes)


def _as_written(r: Reading, rows: list[list[Atoms]], atom: Atom) -> n.Node:
    if _is_tuple(atom):
        return abstract.as_written(r, atom.but(sub=())).replace(style=GUESSED)
    return abstract.grid(r, "bmatrix", rows, n.Shape(r.sizes.unknown(), r.sizes.unknown()), (atom.start, atom.end))
