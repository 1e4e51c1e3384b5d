"""A letter as an operand: a symbol, or a function applied to what follows it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...tree import Definition, Unsupported
from ...tree import nodes as n
from . import abstract, classes, derivatives, reserved
from .atoms import SEPARATORS, THIN, Atom, Atoms, Row, has, lone, spell, split
from .binders import is_word
from .building import GUESSED
from .names import resolve
from .scripts import scripted, subscripted
from .spelling import is_lone_argument
from .vocabulary import FUNCTION_LETTERS, SHAPE_KEEPING

if TYPE_CHECKING:
    from .expressions import Reading


def letter(r: Reading, atom: Atom, row: Row) -> n.Node:
    special = reserved.MEANINGS.get(atom.text)
    if special and (node := special(r, atom, row)):
        return node
    after = row.peek()
    if after and after.kind == "number" and _is_numbered(atom, after):
        row.take()
        return letter(r, atom.but(sub=[after.but(sup=())], sup=after.sup, end=after.end), row)
    bracket = after if after and after.kind == "group" and after.text == "(" and after.gap <= THIN else None
    r.bracket_follows = bracket is not None
    node, sup, primes = resolve(r, atom)
    if bracket and isinstance(node, n.Symbol):
        if is_word([atom]) and atom.text not in r.knowledge.usage.values and not r.is_declared(node.key):
            return _named(r, node, atom.but(sup=(), primes=0), sup, row)
        multiplies = _holds_bare(bracket, atom) or _is_a_chance(r, node, sup, bracket)
        if has(bracket.inside, "mid", "relation") or (r.is_function(node) and not multiplies):
            return _applied(r, node, atom, sup, primes, row)
    if after and after.kind == "group" and isinstance(node, n.Symbol) and _may_be_applied(r, node, atom, after):
        return _named(r, node, atom.but(sup=sup, primes=primes), (), row, GUESSED)
    if isinstance(node, n.Symbol) and r.knowledge.usage.classes:
        classes.define_class_size(r, node)
    return scripted(r, node, atom, sup, primes, row) if sup or primes else node


def _is_numbered(atom: Atom, number: Atom) -> bool:
    """In plain text `x1` and `x2^2` have a subscript, but `n2^n` is a product."""
    plain = atom.is_plain and len(atom.text) == 1 and atom.end - atom.start == 1 and atom.end == number.start
    return plain and number.text.isdigit() and not (number.sub or number.font or has(number.sup, "letter"))


def _is_a_chance(r: Reading, letter: n.Symbol, sup: Atoms, bracket: Atom) -> bool:
    """Beside `P(k | n)`, the same letter is still a number in `P^k (1 - P)`."""
    if letter.name not in ("p", "P") or r.is_declared(letter.key) or has(bracket.inside, *SEPARATORS):
        return False
    return spell(bracket.inside[:2]) == "1-" or has(sup, "letter")


def _may_be_applied(r: Reading, symbol: n.Symbol, atom: Atom, bracket: Atom) -> bool:
    """A letter that also stands alone, as in `KL(p || q) = E[log p(x)]`, has no one value that could be tried."""
    if r.is_declared(symbol.key) or symbol.key in r.knowledge.domains or bracket.gap > THIN:
        return False
    compared = (side for premise in r.knowledge.givens.premises for side in premise.statement.children)
    if any(isinstance(side, n.Symbol) and side.key == symbol.key for side in compared):
        return False  # `P_k > 0` speaks of a number.
    if bracket.text == "[" and (is_word([atom]) or has(bracket.inside, "mid")):
        return True
    if not bracket.is_group("(", "[") or any(each.text == atom.text and each.is_plain for each in bracket.inside):
        return False
    if atom.text in FUNCTION_LETTERS and bracket.text == "(" and symbol.name in r.knowledge.usage.applied:
        return not (atom.sup or _is_a_chance(r, symbol, (), bracket)) or is_lone_argument(bracket)
    if not is_lone_argument(bracket):
        return False
    return atom.text in FUNCTION_LETTERS or atom.font == r"\mathrm" or bracket.text == "[" or atom.text in ("I", r"\pi")


def _holds_bare(bracket: Atom, function: Atom) -> bool:
    r"""`\sigma(1 - \sigma)` is a product, because the function inside has been left without its argument."""
    inside = bracket.inside
    return any(
        atom.text == function.text and atom.is_plain and not has(inside[at + 1 : at + 2], "group")
        for at, atom in enumerate(inside)
        if function.is_plain and len(inside) > 1
    )


def _named(r: Reading, function: n.Symbol, atom: Atom, sup: Atoms, row: Row, style: str = "") -> n.Node:
    """A word such as `softmax` means some one function, which we do not know. So it is not just any function."""
    bracket = row.take()
    name = abstract.template(r, [atom], [], function)
    node = abstract.as_written(r, bracket.but(sup=(), primes=0), *name)
    node = node.replace(span=(atom.start, bracket.end), style=style)
    if atom.text.lower() in SHAPE_KEEPING and len(node.children) > 1:
        node = node.replace(declared=r.shape(node.children[1]))
    node = scripted(r, node, bracket, sup, 0, row, atom.start)
    return scripted(r, node, bracket, bracket.sup, bracket.primes, row, atom.start)


def _applied(r: Reading, function: n.Symbol, atom: Atom, sup: Atoms, primes: int, row: Row) -> n.Node:
    bracket = row.take()
    place = atom.start, bracket.end
    definition = r.knowledge.definitions.get(function.key)
    pieces, separators = split(bracket.inside, SEPARATORS)
    listed = all(each.text in (",", ";") or (each.kind == "mid" and definition) for each in separators)
    node: n.Node
    if not listed or any(map(abstract.is_placeholder, pieces)) or spell(sup) == "-1":
        name = abstract.template(r, [atom.but(sup=sup, primes=primes)], [], function)
        node = abstract.as_written(r, bracket.but(sub=(), sup=(), primes=0), *name).replace(span=place)
    else:
        arguments = tuple(r.expression(piece, bracket.end - 1) for piece in pieces)
        if definition and len(definition.parameters) == len(arguments):
            function = _fitted(r, function, definition, arguments)
        elif (
            atom.text in r.knowledge.usage.vector_functions and not r.is_declared(function.key) and r.knowledge.sizes()
        ):
            function = function.replace(declared=n.Shape(r.sizes.of_function(function.key), n.ONE))
        node = n.Apply(function, arguments, span=place)
        if len(sup) == 1 and sup[0].is_group("(") and lone(sup[0].inside, "number").isdigit():
            primes, sup = int(sup[0].inside[0].text), ()
        if primes and function.is_scalar:
            node, primes = derivatives.primed(r, node, primes), 0
        node = scripted(r, node, bracket, sup, primes, row, atom.start)
    if bracket.sub:
        node = subscripted(r, node, bracket)
    return scripted(r, node, bracket, bracket.sup, bracket.primes, row, atom.start)


def _fitted(r: Reading, function: n.Symbol, definition: Definition, arguments: tuple[n.Node, ...]) -> n.Symbol:
    """A function of one scalar acts on each entry of a vector."""
    parameters = definition.parameters
    for parameter, argument in zip(parameters, arguments, strict=True):
        if not parameter.is_scalar:
            r.sizes.agree(parameter.declared, r.shape(argument))
        elif argument != parameter:
            # In H(p) := sum of p_i, the family p is not the parameter, so H(q) would silently be H(p).
            inside = r.knowledge.symbols_inside(definition.body)
            if parameter.key not in inside and any(name == parameter.name for name, _ in inside):
                raise Unsupported(f"{parameter.name} has components in {function.name}, so declare it as a vector")
    if len(parameters) == 1 and parameters[0].is_scalar and function.is_scalar:
        return function.replace(declared=r.shape(arguments[0]))
    return function
