"""Tells which kind of given a text is, and hands it to the module for that kind."""

from __future__ import annotations

from ...tree import SCALAR, Given, Unsupported
from ...tree import nodes as n
from . import definitions, statements
from .atoms import Atoms, has, is_transposed, spell, split
from .binders import range_of
from .expressions import Reading
from .knowledge import Knowledge
from .laws import read_law
from .premises import premise
from .properties import make_square, state_property, without_properties
from .remarks import Quantifier, clean, without_quantifiers
from .sizes import refuse_doubtful_clash
from .spaces import declare_function, declare_member


def read_given(knowledge: Knowledge, atoms: Atoms) -> list[Given]:
    """Adds each record to `knowledge` as it is read, because the next may depend on it."""
    quantifiers: list[Quantifier] = []
    atoms, words = without_properties(without_quantifiers(atoms, quantifiers))
    atoms, more = clean(atoms)
    quantifiers += more
    found: list[Given] = []

    def keep(givens: list[Given]) -> None:
        for given in givens:
            knowledge.add(given)
            found.append(given)

    if not has(atoms, "relation") and words:
        subjects = [piece for piece in split(atoms, ("comma", "logic"))[0] if piece]
    elif any(atom.text == "or" for atom in atoms) or not atoms:
        subjects = []
        keep([premise(knowledge, _statement(knowledge, atoms), quantifiers)])
    else:
        whole = _is_signature(atoms) or _is_index_range(atoms)
        pieces = [atoms] if whole else statements.clauses(atoms)
        subjects = [split(piece, ("relation",))[0][0] for piece in pieces]
        if not whole and len(pieces) > 1 and all(_lists_roots(piece, pieces[0]) for piece in pieces):
            pieces = [atoms]
        for piece in pieces:
            keep(_one(knowledge, piece, quantifiers))
    for subject in subjects:
        for word in words:
            keep(state_property(knowledge, subject, word))
    return found


def _lists_roots(piece: Atoms, first: Atoms) -> bool:
    return len(piece) > 2 and piece[1].text == "=" and spell(piece[:1]) == spell(first[:1])


def _is_signature(atoms: Atoms) -> bool:
    return len(atoms) > 2 and atoms[1].text == ":" and any(atom.text == r"\to" for atom in atoms)


def _is_index_range(atoms: Atoms) -> bool:
    return len(atoms) > 2 and atoms[1].text == "=" and has(atoms, "comma") and range_of(atoms[2:]) is not None


def _statement(knowledge: Knowledge, atoms: Atoms) -> n.Node:
    r = Reading(knowledge)
    node = r.sizes.fit(r.statement(atoms), knowledge)
    refuse_doubtful_clash(node)
    if not isinstance(node, n.Statement):
        raise Unsupported("a given must say something: declare a symbol, define it, or state a relation")
    return node


def _one(knowledge: Knowledge, atoms: Atoms, quantifiers: list[Quantifier]) -> list[Given]:
    sides, relations = split(atoms, ("relation",))
    signs = [relation.text for relation in relations]
    r = Reading(knowledge)
    found: list[Given] | None = None
    if _is_signature(atoms):
        found = declare_function(r, atoms[0], sides[-1])
    elif signs[:1] == [":="] or signs[-1:] == ["=:"]:
        left, right = (sides[0], sides[1]) if signs[0] == ":=" else (sides[-1], sides[-2])
        if len(sides) > 2 and signs[-1] == r"\in":
            shapes = declare_member(r, left, sides[-1]) or []
            return [*shapes, *_one(knowledge, atoms[: -len(sides[-1]) - 1], quantifiers)]
        found = [*definitions.define(knowledge, left, right)] or None
        if found and len(sides) > 2:
            rest = atoms[len(left) + 1 :] if signs[0] == ":=" else atoms[: -len(left) - 1]
            found.append(premise(knowledge, _statement(knowledge, rest), quantifiers))
    elif signs == ["="] and (definition := definitions.function_by_equation(knowledge, *sides)):
        found = [definition]
    elif signs == [r"\in"] or _is_index_range(atoms):
        found = declare_member(r, sides[0], sides[1])
    elif signs == [r"\sim"]:
        found = read_law(r, sides[0], sides[1])
    elif signs in (["succ"], ["succeq"]) or (signs == ["="] and _is_symmetry(*sides)):
        make_square(knowledge, sides[0])
    if found is None and signs in (["="], [":="]):
        _take_shape(r, *sides)
    return [premise(knowledge, _statement(knowledge, atoms), quantifiers)] if found is None else found


def _take_shape(r: Reading, left: Atoms, right: Atoms) -> None:
    """An undeclared symbol that is said to equal a matrix, or whose inverse is, has that shape."""
    if len(left) != 1 or left[0].kind != "letter" or spell(left[0].sup) not in ("", "-1") or not r.knowledge.sizes():
        return
    node = r.expression([left[0].but(sup=())])
    if isinstance(node, n.Symbol) and node.is_scalar and not r.is_declared(node.key) and right:
        value = r.expression(right)
        shape = r.shape(value)
        if node.key not in value.free and shape != SCALAR and all(map(r.sizes.is_known, shape)):
            r.knowledge.shape(node.replace(declared=shape))


def _is_symmetry(left: Atoms, right: Atoms) -> bool:
    if len(left) != 1 or len(right) != 1 or not (is_transposed(left[0]) or is_transposed(right[0])):
        return False
    return spell([left[0].but(sup=())]) == spell([right[0].but(sup=())])
