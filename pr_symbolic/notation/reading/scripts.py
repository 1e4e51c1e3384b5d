"""What follows an operand: a subscript, a power, a transpose, a prime or a factorial."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from ...tree import ONE, SCALAR, Unsupported
from ...tree import nodes as n
from . import abstract
from .atoms import SEPARATORS, Atom, Atoms, Row, has, lone, spell
from .binders import letter_of, pieces_of
from .building import Span
from .errors import ReadError
from .names import entry_of
from .vocabulary import INDEX_LETTERS

if TYPE_CHECKING:
    from .expressions import Reading


_ARRAYS = (n.Symbol, n.Ones, n.Identity, n.Matrix, n.Table, n.Opaque)
_OF_THE_MATRIX = ("T", r"\top", "-1", "-T", r"-\top")


def scripted(r: Reading, node: n.Node, atom: Atom, sup: Atoms, primes: int, row: Row, start: int = -1) -> n.Node:
    """`node` under the primes and the superscript that `atom` carries."""
    place = atom.start if start < 0 else start, atom.end
    if node.span == place and place[0] < atom.base_end < atom.end and sup is atom.sup and primes == atom.primes:
        node = node.replace(span=(place[0], atom.base_end))
    if node == n.ZERO and (primes or lone(sup) in ("T", r"\top")):
        return node  # Zero has every shape.
    for _ in range(primes):
        r.descend()
        matrices = any(isinstance(part, _ARRAYS) and r.shape(part) != SCALAR for part in node.walk())
        node = (
            n.Transpose(node, span=place)
            if matrices or r.knowledge.usage.primes_transpose
            else _derivative(r, node, place)
        )
    if not sup:
        return node
    if isinstance(node, n.Entry) and len(node.indices) == 2 and atom.sub and spell(sup) in _OF_THE_MATRIX:
        if spell(sup) == "-1" and atom.sub[0].start < sup[0].start:
            raise Unsupported("this may be an entry of the inverse, or the reciprocal of an entry: add brackets")
        return node.replace(base=scripted(r, node.base, atom.but(sub=()), sup, 0, row))
    if _is_transpose(r, node, sup[-1], row) and (len(sup) == 1 or lone(sup[:-1], "sign") == "-"):
        return n.Transpose(node if len(sup) == 1 else n.Pow(node, n.Neg(ONE), span=place), span=place)
    if lone(sup, "times") == r"\circ":
        return _degrees(node, place)
    if len(sup) == 1 and (sup[0].kind in ("sign", "times", "relation") or sup[0].text in (r"\dagger", r"\star")):
        shape = r.shape(node).transposed if sup[0].text in ("+", r"\dagger") else r.shape(node)
        return n.Opaque(f"(#0)^{{{spell(sup)}}}", (node,), shape, span=place)
    if has(sup, *SEPARATORS):
        return abstract.guessed(*abstract.with_scripts(r, ("(#0)", (node,)), (), sup), place, r.shape(node))
    exponent = r.expression(sup)
    if node == n.Constant("e"):
        return n.Call("exp", (exponent,), span=place, style="power")
    return n.Pow(node, exponent, span=place)


def subscripted(r: Reading, node: n.Node, atom: Atom) -> n.Node:
    """`node` under the subscript that `atom` carries: an entry, a positive part, its own shape, or a label."""
    place, pieces = (atom.start if node.span is None else node.span[0], atom.end), pieces_of(atom.sub)
    if lone(atom.sub, "sign") == "+":
        return n.Call("max", (node, n.ZERO), span=place)
    if any(inner.text == "times" for inner in atom.sub) and r.shape(node) != SCALAR:
        return node
    if entry := entry_of(r, node, pieces, atom):
        return entry.replace(span=place)
    numbered = all(letter_of(piece) in INDEX_LETTERS or lone(piece, "number") for piece in pieces)
    if numbered and not any(isinstance(part, n.Apply | n.Opaque) for part in node.walk()):
        raise Unsupported(f"the subscript {spell(atom.sub)} is not an entry of what it follows")
    return abstract.guessed(*abstract.with_scripts(r, ("(#0)", (node,)), atom.sub), place)


def _is_transpose(r: Reading, node: n.Node, mark: Atom, row: Row) -> bool:
    if mark.kind != "letter" or mark.text not in ("T", r"\top", r"\tau", "t") or not mark.is_plain:
        return False
    if mark.text == r"\top" or (mark.font == r"\mathrm" and mark.text == "T"):
        return True
    shape, usage = r.shape(node), r.knowledge.usage
    counted = mark.text in usage.values or mark.text in usage.limits or r.is_declared((mark.text, 0))
    if shape != SCALAR:
        return mark.text == "T" or not (counted and shape.is_square)
    if any(isinstance(part, n.Symbol) and not part.is_scalar for part in node.free.values()):
        return mark.text == "T" or not counted
    if mark.text != "T" or not node.free:
        return False
    after = row.peek()
    latin = not any(name[0] == "\\" and name[-1] != "}" for name, _ in node.free)
    return not counted or (latin and after is not None and after.kind == "letter")


def postfix(r: Reading, node: n.Node, row: Row, first: Atom) -> n.Node:
    mark = row.take()
    place = first.start, mark.end
    if mark.text == "!":
        if (after := row.peek()) and after.text == "!" and mark.is_plain:
            raise Unsupported("!! may be a double factorial or the factorial of a factorial")
        node = n.Call("factorial", (node,), span=place)
    elif mark.text == "%":
        node = n.Div(node, n.Number(Fraction(100)), span=place)
    else:
        node = _degrees(node, place)
    if mark.sub:
        raise ReadError("this takes no subscript", mark.start)
    return scripted(r, node, mark, mark.sup, mark.primes, row, first.start)


def _degrees(node: n.Node, place: tuple[int, int]) -> n.Node:
    return n.Div(n.Mul((node, n.Constant("pi"))), n.Number(Fraction(180)), span=place)


def _derivative(r: Reading, node: n.Node, place: Span) -> n.Node:
    return n.Derivative(node, sole_variable(r, node, "the prime"), span=place, style="prime")


def sole_variable(r: Reading, node: n.Node, notation: str) -> n.Symbol:
    """The variable that a prime, a bare gradient or an evaluation bar leaves unsaid."""
    knowledge = r.knowledge
    symbols: dict[n.Key, n.Symbol] = {}
    for key, symbol in node.free.items():
        if definition := knowledge.definitions.get(key):
            applied = any(isinstance(part, n.Apply) and part.function.key == key for part in node.walk())
            inner = definition.parameters * (not applied) if definition.parameters else definition.body.free.values()
            symbols.update({each.key: each for each in inner})
        elif not r.is_function(symbol) and symbol.name not in r.bound and knowledge.domains.get(key) != "size":
            symbols[key] = symbol
    named = [symbol for symbol in symbols.values() if symbol.name in knowledge.usage.variables]
    vectors = [symbol for symbol in symbols.values() if symbol.declared.is_vector]
    usual = [symbol for symbol in symbols.values() if symbol.key == ("x", 0) and not vectors]
    for candidates in (list(symbols.values()), named, vectors, usual):
        if len(candidates) == 1:
            return candidates[0].replace(span=None)
    choices = " or ".join(symbol.name for symbol in symbols.values())
    raise Unsupported(f"{notation} does not say its variable" + f", which may be {choices}" * bool(choices))


def read_variable(r: Reading, atoms: Atoms) -> n.Symbol:
    node = r.expression(atoms) if atoms else None
    if not isinstance(node, n.Symbol):
        raise Unsupported(f"{spell(atoms) or 'nothing'} cannot be a variable here")
    return node
