"""Notation that is kept as written because its laws are unknown.

Every expression in it is an argument of the node, so that no index or variable is hidden from a sum or a derivative.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...tree import ONE, SCALAR, OverBudget, Unsupported
from ...tree import nodes as n
from ...tree.build import factors_of, mul
from .atoms import BRACKETS, SEPARATORS, Atom, Atoms, has, is_dots, script, span, spell, split
from .building import GUESSED, Span

if TYPE_CHECKING:
    from .expressions import Reading

Template = tuple[str, tuple[n.Node, ...]]


def is_placeholder(piece: Atoms) -> bool:
    r"""The dot of `f(\cdot)`, the sign of `P(+)`, or the dots in a list."""
    return is_dots(piece) or (len(piece) == 1 and piece[0].kind in ("times", "sign"))


def _is_infinite(piece: Atoms) -> bool:
    """No argument can be, since it has no value."""
    return bool(piece) and piece[-1].text == "infinity" and all(atom.kind == "sign" for atom in piece[:-1])


def template(r: Reading, atoms: Atoms, before: Sequence[n.Node], head: n.Node | None = None) -> Template:
    """`atoms` as LaTeX with a numbered hole for each expression. `head` is what a lone atom has been read as."""
    arguments = list(before)
    if head is not None:
        return f"#{len(arguments)}" + script("^", atoms[0].sup) + "'" * atoms[0].primes, (*arguments, head)
    pieces, separators = split(atoms, SEPARATORS)
    text = ""
    for piece, separator in zip(pieces, (*separators, None), strict=True):
        if is_placeholder(piece) or _is_infinite(piece):
            text += spell(piece)
        elif piece:
            text += f"#{len(arguments)}"
            arguments.append(r.expression(piece))
        if separator:
            text += separator.text + " " if separator.kind == "comma" else f" {spell([separator])} "
    if has(atoms, "prose"):
        arguments += (*r.bound.values(), *r.parameters.values())  # Words may speak of any of them.
    return text.strip(), tuple(arguments)


def as_written(r: Reading, bracket: Atom, head: str = "", before: Sequence[n.Node] = ()) -> n.Node:
    inside, arguments = template(r, bracket.inside, before)
    text = head + BRACKETS[bracket.text][0] + inside + BRACKETS[bracket.close][1]
    return n.Opaque(*with_scripts(r, (text, arguments), bracket.sub), span=(bracket.start, bracket.end))


def applied(r: Reading, head: str, atom: Atom, bracket: Atom, moment: bool) -> n.Node:
    """A probability, a conditional moment, or a function of a list with dots."""
    head, arguments = with_scripts(r, (head, ()), atom.sub)
    bracket = bracket.but(text="(", close="(", sub=())
    node = as_written(r, bracket, head, arguments)
    shape = SCALAR
    if moment and len(node.children) > len(arguments):
        shape = r.shape(node.children[len(arguments)])
        shape = shape if atom.text == "E" else n.Shape(shape.rows, shape.rows)
    return node.replace(span=(atom.start, bracket.end), declared=shape)


def guessed(text: str, arguments: Sequence[n.Node], place: Span | None, shape: n.Shape = SCALAR) -> n.Node:
    """Notation whose shape is only a guess."""
    return n.Opaque(text, tuple(arguments), shape, span=place, style=GUESSED)


def with_scripts(r: Reading, body: Template, sub: Atoms, sup: Atoms = ()) -> Template:
    text, arguments = body
    for mark, atoms in (("_", sub), ("^", sup)):
        if atoms:
            written, arguments = template(r, atoms, arguments)
            text += f"{mark}{{{written}}}"
    return text, arguments


def value(r: Reading, atoms: Atoms, position: int) -> n.Node:
    """An expression, or words and relations that stand for one."""
    return guessed(*template(r, atoms, ()), span(atoms)) if has(atoms, *SEPARATORS) else r.expression(atoms, position)


def condition(r: Reading, atoms: Atoms) -> n.Node:
    """A statement. One that is in words, or that the tree has no node for, is an unknown that is 1 where it holds."""
    if has(atoms, "relation") and not has(atoms, "prose", "dots"):
        try:
            return r.statement(atoms).replace(span=span(atoms))
        except OverBudget:
            raise
        except Unsupported:
            pass
    text, arguments = template(r, atoms, ())
    if len(atoms) == 1 and atoms[0].kind == "letter":
        arguments += (*r.bound.values(), *r.parameters.values())
    return n.Relation("=", n.Opaque(text, arguments, span=span(atoms)), ONE, span=span(atoms), style="holds")


def grid(r: Reading, environment: str, rows: list[list[Atoms]], shape: n.Shape, place: Span) -> n.Node:
    lines, arguments = [], tuple[n.Node, ...]()
    for row in rows:
        cells = []
        for cell in row:
            text, arguments = template(r, cell, arguments)
            cells.append(text)
        lines.append(" & ".join(cells))
    text = rf"\begin{{{environment}}} " + r" \\ ".join(lines) + rf" \end{{{environment}}}"
    return guessed(text, arguments, place, shape)


def kronecker(r: Reading, left: n.Node, right: n.Node, place: Span) -> n.Node:
    sizes = map(_times, r.shape(left), r.shape(right))
    return guessed(r"(#0 \otimes #1)", (left, right), place, n.Shape(*sizes))


def stacked_columns(r: Reading, matrix: n.Node, place: Span) -> n.Node:
    return guessed(r"\operatorname{vec}(#0)", (matrix,), place, n.Shape(_times(*r.shape(matrix)), ONE))


def _times(one: n.Node, other: n.Node) -> n.Node:
    """Sizes are compared as they are written, so the factors have one order."""
    if isinstance(one, n.Number) and isinstance(other, n.Number):
        return n.Number(one.value * other.value)
    return mul(*sorted((*factors_of(one), *factors_of(other)), key=repr))
