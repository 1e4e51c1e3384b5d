"""Vectors and matrices written out, with or without dots, and lists of cases."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...tree import ONE, SCALAR, ZERO, Unsupported
from ...tree import nodes as n
from ...tree.build import number
from . import abstract
from .atoms import Atom, Atoms, has, items, lone, span, spell, walk
from .binders import letter_of
from .errors import ReadError

if TYPE_CHECKING:
    from .expressions import Reading

_NO_PATTERN = "the entries around these dots follow no pattern that is known"


def grid(r: Reading, atom: Atom) -> tuple[n.Node, Atoms]:
    rows = [list(atom.parts[at : at + atom.width]) for at in range(0, len(atom.parts), atom.width or 1)]
    place = atom.start, atom.end
    if atom.text == "cases":
        return _cases(r, rows, place), atom.sub
    node = matrix(r, [items(row[0]) if len(rows) == 1 and not any(row[1:]) else row for row in rows], atom)
    return (n.Call("det", (node,), span=place, style="bars") if atom.text == "vmatrix" else node), atom.sub


def matrix(r: Reading, rows: list[list[Atoms]], atom: Atom) -> n.Node:
    """A blank entry is zero."""
    if any(_is_dots(cell) for row in rows for cell in row):
        return _dotted(r, rows, atom)
    if any(abstract.is_placeholder(cell) or not (cell or len(rows) > 1) for row in rows for cell in row):
        raise Unsupported("a vector or a matrix with blank entries is not supported")
    cells = [[r.expression(cell) if cell else ZERO for cell in row] for row in rows]
    entries = [entry for row in cells for entry in row]
    if len(rows) == 1 and all(isinstance(e, n.Matrix) and e.width == len(e.entries) for e in entries):
        cells = [list(entry.children) for entry in entries]  # [[a, b], [c, d]]
        entries = [entry for row in cells for entry in row]
    if any(len(row) != len(cells[0]) for row in cells):
        raise ReadError("the rows of this matrix differ in length", atom.start)
    if any(r.shape(entry) != SCALAR for entry in entries):
        blocks = n.Call("blocks", (number(len(cells[0])), *entries), span=(atom.start, atom.end))
        if len(entries) > 1 and not r.sizes.line_up(blocks):
            raise Unsupported("these blocks do not line up, so this may be a list and not a matrix")
        return blocks if len(entries) > 1 else entries[0]
    return n.Matrix(tuple(entries), len(cells[0]), span=(atom.start, atom.end)) if len(entries) > 1 else entries[0]


def _is_dots(cell: Atoms) -> bool:
    return bool(cell) and all(atom.kind == "dots" for atom in cell)


def _dotted(r: Reading, rows: list[list[Atoms]], atom: Atom) -> n.Node:
    """The general entry is what the corners have in common. It may itself be a column or a row."""
    used = {inner.text for inner in walk([atom])} | r.bound.keys()
    free = [letter for letter in "ijklrsuv" if letter not in used and not r.is_declared((letter, 0))]
    if len(free) < 2:
        raise Unsupported(_NO_PATTERN)
    down, across = (Atom("letter", letter, atom.start, atom.start) for letter in free[:2])
    lines = [_general(row, across) if any(cell and not _is_dots(cell) for cell in row) else None for row in rows]
    widths = {spell(line[1]) for line in lines if line}
    if len(widths) != 1:
        raise Unsupported(_NO_PATTERN)
    gap = [Atom("dots", r"\dots", atom.start, atom.start)]
    entry, height = _general([line[0] if line else gap for line in lines], down)
    width = next(line[1] for line in lines if line)
    indices = n.Symbol(down.text), n.Symbol(across.text)
    sizes = [r.expression(size) if size else ONE for size in (height, width)]
    with r.binding(list(indices)):
        body = r.expression(_without_rules(entry))
    for axis, size in enumerate(r.shape(body)):
        if size != ONE:
            if sizes[axis] != ONE or not r.shape(body).is_vector:
                raise Unsupported("a matrix of blocks is not supported")
            body, sizes[axis] = n.Entry(body, (indices[axis],)), size
            break
    for size in sizes:
        r.knowledge.count(size, r.bound)
    return n.Table(*indices, n.Shape(*sizes), body, span=(atom.start, atom.end))


def _without_rules(cell: Atoms) -> Atoms:
    """`- x^T -` draws a row."""
    return cell[1:-1] if len(cell) > 2 and cell[0].text == cell[-1].text == "-" else cell


def _general(cells: list[Atoms], index: Atom) -> tuple[Atoms, Atoms]:
    """The cell at `index`, and the last value of the index, which is empty for a lone cell."""
    if len(cells) == 1:
        return cells[0], ()
    if not all(cells) or not any(map(_is_dots, cells)) or _is_dots(cells[0]) or _is_dots(cells[-1]):
        raise Unsupported(_NO_PATTERN)
    general, last = _compared(cells[0], cells[-1], index)
    gap = next(at for at, cell in enumerate(cells) if _is_dots(cell))
    for at, cell in enumerate(cells[1:-1], 2):
        if not _is_dots(cell):
            pattern, value = _compared(cells[0], cell, index)
            fits = spell(value) == str(at) if at <= gap else not lone(value, "number")
            if spell(pattern) != spell(general) or not fits:
                raise Unsupported(_NO_PATTERN)
    return general, last


def _compared(first: Atoms, other: Atoms, index: Atom) -> tuple[Atoms, Atoms]:
    """`first` with the index for each 1 that `other` has changed, and what it was changed to."""
    values: dict[str, Atoms] = {}

    def merged(ones: Atoms, others: Atoms) -> Atoms:
        if lone(ones, "number") == "1" and spell(others) != "1" and others:
            values[spell(others)] = others
            return [index.but(start=ones[0].start, end=ones[0].end, gap=ones[0].gap)]
        if len(ones) != len(others):
            raise Unsupported(_NO_PATTERN)
        return [one_atom(a, b) for a, b in zip(ones, others, strict=True)]

    def one_atom(a: Atom, b: Atom) -> Atom:
        if lone([a], "number") == "1" and (letter_of([b]) or lone([b], "number") not in ("", "1")):
            return merged([a], [b])[0]
        if (a.kind, a.text, a.primes, len(a.parts)) != (b.kind, b.text, b.primes, len(b.parts)):
            raise Unsupported(_NO_PATTERN)
        parts = [merged(*pair) for pair in zip(a.parts, b.parts, strict=True)]
        return a.but(parts=parts, sub=merged(_digits(a.sub), _digits(b.sub)), sup=merged(a.sup, b.sup))

    general = merged(first, other)
    if len(values) != 1:
        raise Unsupported(_NO_PATTERN)
    return general, next(iter(values.values()))


def _digits(script: Atoms) -> Atoms:
    """The subscript `12` is two indices."""
    if len(text := lone(script, "number")) == 2:
        return [script[0].but(text=digit) for digit in text]
    return script


def _cases(r: Reading, rows: list[list[Atoms]], place: tuple[int, int]) -> n.Node:
    values, conditions = list[n.Node](), list[n.Node]()
    for cells in rows:
        atoms = [atom for cell in cells for atom in cell]
        stops = [at for at, atom in enumerate(atoms) if atom.kind in ("comma", "keyword")]
        cut = min([len(cells[0]) or len(atoms), *stops])
        condition = [_joining(atom) for atom in atoms[cut:] if atom.kind != "keyword"]
        while condition and condition[0].kind == "comma":
            del condition[0]
        while condition and condition[-1].kind == "comma":
            del condition[-1]
        if len(values) > len(conditions) or has(condition, "prose") or (condition and not has(condition, "relation")):
            raise Unsupported("each case needs a condition in symbols, and only the last may have none")
        values.append(r.expression(atoms[:cut], place[0]))
        if condition:
            conditions.append(r.statement(condition).replace(span=span(condition)))
    if not conditions:
        raise Unsupported("each case needs a condition")
    return n.Cases(tuple(values), tuple(conditions), span=place)


def _joining(atom: Atom) -> Atom:
    return atom.but(kind="logic", text="and") if atom.text == "with" else atom
