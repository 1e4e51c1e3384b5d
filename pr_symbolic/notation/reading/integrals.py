"""Integrals and limits."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from ...tree import ONE, Unsupported
from ...tree import nodes as n
from . import abstract
from .atoms import SEPARATORS, Atom, Atoms, Row, has, is_dots, lone, spell, split, term_end
from .binders import mentions
from .building import extent
from .scripts import read_variable
from .spelling import is_lone_argument
from .vocabulary import INTEGRALS

if TYPE_CHECKING:
    from .expressions import Reading

_MEASURES = ("F", "G", "P", "Q", "p", "q", r"\mu", r"\nu", r"\pi", r"\lambda", r"\rho")


def integral(r: Reading, atom: Atom, row: Row) -> n.Node:
    """Any but an integral by one scalar, with both its limits or neither, is kept as written."""
    inside, names = _integrand(row)
    place = row.span_from(atom)
    variables = [n.Opaque(r"\cdots") if is_dots(name) else r.expression(name) for name in names]
    symbols = [variable for variable in variables if isinstance(variable, n.Symbol)]
    with r.binding(variables=symbols):
        body = r.expression(inside) if inside else ONE
    single = atom.text == "int" and len(variables) == len(symbols) == 1 and symbols[0].is_scalar
    if single and bool(atom.sub) == bool(atom.sup):
        lower, upper = (
            r.expression(split(end, ("relation",))[0][-1], atom.end) if end else None for end in (atom.sub, atom.sup)
        )
        return n.Integral(body, symbols[0], lower, upper, span=place)
    sign = r"\oint" if atom.text == "oint" else r"\int" * (len(atom.text) - 2)
    sign, arguments = abstract.with_scripts(r, (sign, (body, *variables)), atom.sub, atom.sup)
    integrand = r"\left(#0\right)" if isinstance(body, n.Add | n.Neg) or not variables else "#0"
    holes = (f"#{at}" if isinstance(each, n.Symbol | n.Pow) else f"(#{at})" for at, each in enumerate(variables, 1))
    text = f"{sign} {integrand}" + "".join(rf" \, d{hole}" for hole in holes)
    return n.Opaque(text, arguments, r.shape(body), span=place)


def _integrand(row: Row) -> tuple[Atoms, list[Atoms]]:
    """Takes the integrand, and what follows each `d`."""
    atoms, start = row.atoms, row.at
    at = _own_differential(atoms, start)
    if at is None:
        return _differential_above(row.take_until(term_end(atoms, start)))
    inside, names = row.take_until(at), list[Atoms]()
    while _is_differential(atoms, row.at):
        row.take()
        name = [row.take()]
        if (after := row.peek()) and name[0].text in _MEASURES and is_lone_argument(after) and inside:
            name.append(row.take())
        names.append(name)
        if has(atoms[row.at : row.at + 1], "dots") and _is_differential(atoms, row.at + 1):
            names.append([row.take()])
    if not inside and (after := row.peek()) and after.kind not in ("sign", "times", *SEPARATORS):
        inside = row.take_until(term_end(atoms, row.at))
    return inside[:-1] if has(inside[-1:], "times") else inside, names


def _is_differential(atoms: Atoms, at: int) -> bool:
    if at + 1 >= len(atoms) or atoms[at].text != "d" or not atoms[at].is_plain:
        return False
    after, upright = atoms[at + 1], atoms[at].kind == "partial" or atoms[at].font == r"\mathrm"
    return (
        after.kind == "letter"
        or after.is_group("{")
        or (upright and after.is_group("(") and not has(after.inside, "comma"))
    )


def _own_differential(atoms: Atoms, start: int) -> int | None:
    """Where this integral's `dx` is, past those of the integrals inside it."""
    inner = 0
    for at in range(start, len(atoms)):
        if atoms[at].kind in SEPARATORS:
            break
        if atoms[at].text in INTEGRALS and atoms[at].kind == "big":
            inner += 1
        elif _is_differential(atoms, at) and not _is_differential(atoms, at + 1):
            if not inner:
                return at
            inner -= 1
    return None


def _differential_above(term: Atoms) -> tuple[Atoms, list[Atoms]]:
    r"""The integrand and the variable of `\frac{dx}{x}`, or of a term in braces. It may have no variable."""
    for position, atom in enumerate(term):
        if atom.kind == "frac" or atom.is_group("{"):
            top = atom.inside
            if (at := _own_differential(top, 0)) is not None:
                rest = [*top[:at], *top[at + 2 :]] or [Atom("number", "1", atom.start, atom.start)]
                integrand = [*term[:position], atom.but(parts=(rest, *atom.parts[1:])), *term[position + 1 :]]
                return integrand, [top[at + 1 : at + 2]]
    return term, []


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
