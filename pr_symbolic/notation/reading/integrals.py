"""Integrals and limits."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from ...tree import ONE, Unsupported
from ...tree import nodes as n
from . import abstract
from .atoms import SEPARATORS, Atom, Atoms, Row, lone, spell, split, term_end
from .binders import mentions
from .building import extent
from .scripts import read_variable

if TYPE_CHECKING:
    from .expressions import Reading


def integral(r: Reading, atom: Atom, row: Row) -> n.Node:
    atoms = row.atoms
    at = _differential(atoms, row.at)
    if at == row.at and at + 2 < len(atoms) and atoms[at + 2].kind not in ("sign", "times", *SEPARATORS):
        name, row.at = atoms[at + 1], at + 2
        inside = row.take_until(term_end(atoms, row.at))
    elif at is not None:
        name, inside = atoms[at + 1], row.take_until(at)
        inside = inside[:-1] if inside and inside[-1].kind == "times" else inside
        row.at += 2
    else:
        name, inside = _differential_above(row.take_until(term_end(atoms, row.at)))
    place = row.span_from(atom)
    variable = read_variable(r, [name])
    with r.binding(variables=[variable]):
        body = r.expression(inside) if inside else ONE
    if bool(atom.sub) != bool(atom.sup) or not variable.is_scalar:
        below, arguments = abstract.template(r, atom.sub, (body, variable))
        integrand = r"\left(#0\right)" if isinstance(body, n.Add | n.Neg) else r"#0 \,"
        return n.Opaque(rf"\int_{{{below}}} {integrand} d#1", arguments, r.shape(body), span=place)
    lower, upper = (
        r.expression(split(end, ("relation",))[0][-1], atom.end) if end else None for end in (atom.sub, atom.sup)
    )
    return n.Integral(body, variable, lower, upper, span=place)


def _is_differential(atoms: Atoms, at: int) -> bool:
    return atoms[at].text == "d" and atoms[at].is_plain and at + 1 < len(atoms) and atoms[at + 1].kind == "letter"


def _differential(atoms: Atoms, start: int) -> int | None:
    """Where this integral's `dx` is, past those of the integrals inside it."""
    inner = 0
    for at in range(start, len(atoms)):
        if atoms[at].kind in SEPARATORS:
            break
        if atoms[at].text == "int" and atoms[at].kind == "big":
            inner += 1
        elif _is_differential(atoms, at) and not _is_differential(atoms, at + 1):
            if not inner:
                return at
            inner -= 1
    return None


def _differential_above(term: Atoms) -> tuple[Atom, Atoms]:
    r"""The variable and the integrand of `\frac{dx}{x}`, or of a term in braces."""
    for position, atom in enumerate(term):
        if atom.kind == "frac" or atom.is_group("{"):
            top = atom.inside
            if (at := _differential(top, 0)) is not None:
                rest = [*top[:at], *top[at + 2 :]] or [Atom("number", "1", atom.start, atom.start)]
                return top[at + 1], [*term[:position], atom.but(parts=(rest, *atom.parts[1:])), *term[position + 1 :]]
    raise Unsupported("this integral does not say its variable")


def limit(r: Reading, atom: Atom, row: Row) -> n.Node:
    sides, arrows = split(atom.sub, ("relation",))
    if len(sides) != 2 or not sides[1]:
        raise Unsupported(f"the limit {spell(atom.sub)} is not understood")
    target = list(sides[1])
    mark = {r"\downarrow": "+", r"\uparrow": "-"}.get(arrows[0].text, "")
    if lone(target[-1].sup, "sign"):
        mark, target[-1] = target[-1].sup[0].text, target[-1].but(sup=())
    elif len(target) > 1 and target[-1].kind == "sign":
        mark = target.pop().text
    side: Literal["", "+", "-"] = "+" if mark == "+" else "-" if mark else ""
    variable, point = read_variable(r, sides[0]), r.expression(target)
    with r.binding(variables=[variable]):
        terms = [r.signed(row)]
        while (after := row.peek()) and after.kind == "sign":
            later = row.atoms[row.at : term_end(row.atoms, row.at + 1)]
            if any(inner.text in ("lim", "int") for inner in later) or not mentions(later, sides[0][0].text):
                break
            terms.append(r.signed(row))
    body = n.Add(tuple(terms), span=extent(terms)) if len(terms) > 1 else terms[0]
    return n.Limit(body, variable, point, side, span=row.span_from(atom))
