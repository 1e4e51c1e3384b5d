"""Vectors and matrices with dots in them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from ...tree import ONE, SCALAR, ZERO, Unsupported
from ...tree import nodes as n
from ...tree.build import mul
from . import abstract
from .atoms import Atom, Atoms, is_dots, lone, spell, walk
from .binders import letter_of
from .building import GUESSED, Span
from .spelling import digits_apart

if TYPE_CHECKING:
    from .expressions import Reading


class _NoPattern(Exception):
    """No one general entry gives all those that are written."""


def dotted(r: Reading, rows: list[list[Atoms]], atom: Atom) -> n.Node:
    """With no general entry it is kept as written, unless its entries contradict one another."""
    if any(map(_is_broken, (*rows, *zip_longest(*rows, fillvalue=())))):
        raise Unsupported("the entries around these dots follow no pattern that is known")
    place = atom.start, atom.end
    try:
        return _constant(r, rows, place) or _diagonal(r, rows, atom) or _table(r, rows, atom)
    except _NoPattern:
        pass
    # An entry that is a column makes even a single row as tall as itself.
    node = abstract.grid(r, "bmatrix", rows, SCALAR, place)
    inner = [r.shape(entry) for entry in node.children]
    several = len(rows) > 1, max(map(len, rows)) > 1
    sizes = (
        r.sizes.unknown() if many or any(s[axis] != ONE for s in inner) else ONE for axis, many in enumerate(several)
    )
    return node.replace(declared=n.Shape(*sizes))


def _is_broken(line: Sequence[Atoms]) -> bool:
    r"""`u_1, \dots, v_n` changes its letter, and `u_1, u_3, \dots` skips a number."""
    cells = [cell for cell in line if cell]
    for at in range(1, len(cells) - 1):
        if is_dots(cells[at]):
            before, after = _letters(cells[at - 1]), _letters(cells[at + 1])
            if not (before <= after or after <= before) or (before and at > 1 and _skips(*cells[at - 2 : at])):
                return True
    return False


def _letters(cell: Atoms) -> set[str]:
    """Those outside the scripts."""
    inner = {letter for atom in cell for part in atom.parts for letter in _letters(part)}
    return inner | {atom.text for atom in cell if atom.kind == "letter"}


def _skips(first: Atoms, second: Atoms) -> bool:
    one, other = spell(first), spell(second)
    if re.sub(r"\d", "0", one) != re.sub(r"\d", "0", other):
        return False
    return any(abs(ord(a) - ord(b)) > 1 for a, b in zip(one, other, strict=True))


def _constant(r: Reading, rows: list[list[Atoms]], place: Span) -> n.Node | None:
    r"""`(1, \dots, 1)`, as long as its use calls for."""
    written = [cell for row in rows for cell in row if not is_dots(cell)]
    if len(written) < 2 or len(set(map(spell, written))) > 1 or not written[0]:
        return None
    if (value := r.expression(written[0])) == ZERO:
        return value.replace(span=place)
    if r.shape(value) != SCALAR:
        return None
    down = [n.Ones(r.sizes.unknown())] if len(rows) > 1 else []
    across = [n.Transpose(n.Ones(r.sizes.unknown()))] if len(rows[0]) > 1 else []
    return mul(value, *down, *across).replace(span=place)


def _diagonal(r: Reading, rows: list[list[Atoms]], atom: Atom) -> n.Node | None:
    if len(rows) < 2 or any(len(row) != len(rows) for row in rows):
        return None
    others = (cell for at, row in enumerate(rows) for cell in (*row[:at], *row[at + 1 :]))
    if not all(is_dots(cell) or spell(cell) in ("", "0") for cell in others):
        return None
    column, place = [[row[at]] for at, row in enumerate(rows)], (atom.start, atom.end)
    values = {spell(cell): cell for (cell,) in column if not is_dots(cell)}
    if len(values) == 1 and (cell := next(iter(values.values()))) and r.shape(value := r.expression(cell)) == SCALAR:
        return mul(value, n.Identity(r.sizes.unknown())).replace(span=place)
    return n.Call("diag", (_table(r, column, atom),), span=place)


def _table(r: Reading, rows: list[list[Atoms]], atom: Atom) -> n.Node:
    """The general entry is what the corners have in common. It may itself be a column or a row."""
    used = {inner.text for inner in walk([atom])} | r.bound.keys()
    free = [letter for letter in "ijklrsuv" if letter not in used and not r.is_declared((letter, 0))]
    if len(free) < 2:
        raise _NoPattern
    down, across = (Atom("letter", letter, atom.start, atom.start) for letter in free[:2])
    lines = [_general(row, across) if any(cell and not is_dots(cell) for cell in row) else None for row in rows]
    widths = {spell(line[1]) for line in lines if line}
    if len(widths) != 1:
        raise _NoPattern
    gap = [Atom("dots", r"\dots", atom.start, atom.start)]
    entry, height = _general([line[0] if line else gap for line in lines], down)
    width = next(line[1] for line in lines if line)
    indices = n.Symbol(down.text), n.Symbol(across.text)
    sizes = [r.expression(size) if size else ONE for size in (height, width)]
    with r.binding(list(indices)):
        body = r.expression(_without_rules(entry))
    shape, style = r.shape(body), ""
    if shape.is_vector and sizes[axis := int(shape.rows == ONE)] == ONE:
        body, sizes[axis] = n.Entry(body, (indices[axis],)), shape[axis]
    elif shape.is_vector:
        style = GUESSED  # Columns on top of one another, unless they were meant as numbers.
    elif shape != SCALAR:
        raise Unsupported("a matrix of blocks with dots is not supported")
    for size in sizes:
        r.knowledge.count(size, r.bound)
    return n.Table(*indices, n.Shape(*sizes), body, span=(atom.start, atom.end), style=style)


def _without_rules(cell: Atoms) -> Atoms:
    """`- x^T -` draws a row."""
    return cell[1:-1] if len(cell) > 2 and cell[0].text == cell[-1].text == "-" else cell


def _general(cells: list[Atoms], index: Atom) -> tuple[Atoms, Atoms]:
    """The cell at `index`, and the last value of the index, which is empty for a lone cell."""
    if len(cells) == 1:
        return cells[0], ()
    if not all(cells) or not any(map(is_dots, cells)) or is_dots(cells[0]) or is_dots(cells[-1]):
        raise _NoPattern
    general, last = _compared(cells[0], cells[-1], index)
    gap = next(at for at, cell in enumerate(cells) if is_dots(cell))
    for at, cell in enumerate(cells[1:-1], 2):
        if not is_dots(cell):
            pattern, value = _compared(cells[0], cell, index)
            fits = spell(value) == str(at) if at <= gap else not lone(value, "number")
            if spell(pattern) != spell(general) or not fits:
                raise _NoPattern
    return general, last


def _digits(script: Atoms) -> Atoms:
    return [atom for piece in digits_apart([script]) for atom in piece]


def _compared(first: Atoms, other: Atoms, index: Atom) -> tuple[Atoms, Atoms]:
    """`first` with the index for each 1 that `other` has changed, and what it was changed to."""
    values: dict[str, Atoms] = {}

    def merged(ones: Atoms, others: Atoms) -> Atoms:
        if lone(ones, "number") == "1" and spell(others) != "1" and others:
            values[spell(others)] = others
            return [index.but(start=ones[0].start, end=ones[0].end, gap=ones[0].gap)]
        if len(ones) != len(others):
            raise _NoPattern
        return [one_atom(a, b) for a, b in zip(ones, others, strict=True)]

    def one_atom(a: Atom, b: Atom) -> Atom:
        if lone([a], "number") == "1" and (letter_of([b]) or lone([b], "number") not in ("", "1")):
            return merged([a], [b])[0]
        if (a.kind, a.text, a.primes, len(a.parts)) != (b.kind, b.text, b.primes, len(b.parts)):
            raise _NoPattern
        parts = [merged(*pair) for pair in zip(a.parts, b.parts, strict=True)]
        return a.but(parts=parts, sub=merged(_digits(a.sub), _digits(b.sub)), sup=merged(a.sup, b.sup))

    general = merged(first, other)
    if len(values) != 1:
        raise _NoPattern
    return general, next(iter(values.values()))
