"""What a symbol is declared to lie in: a space of numbers, a range, or the values of a function."""

from __future__ import annotations

from typing import Literal, NamedTuple

from ...tree import ONE, SCALAR, ZERO, Declaration, Given, Premise, Shape, Unsupported
from ...tree import nodes as n
from . import statements
from .atoms import Atom, Atoms, has, lone, spell, split
from .binders import consecutive, range_of
from .building import unplaced
from .expressions import Reading
from .heads import head
from .knowledge import Knowledge
from .remarks import trimmed, without_quantifiers
from .vocabulary import INDEX_LETTERS

Domain = Literal["real", "integer", "natural"]


class Space(NamedTuple):
    r"""`\mathbb{R}^{N \times D}` and its kin. `bound` is how its members compare with zero."""

    shape: Shape
    domain: Domain = "real"
    bound: n.Comparison | None = None
    symmetric: bool = False


def _space_of(r: Reading, atoms: Atoms) -> Space | None:
    if len(atoms) != 1:
        return None
    atom = atoms[0]
    if atom.is_group("{") and len(atom.inside) == 1:
        atom = atom.inside[0].but(sub=atom.sub or atom.inside[0].sub, sup=atom.sup or atom.inside[0].sup)
    if atom.kind != "letter" or atom.text not in ("R", "N", "Z", "S", "Q"):
        return None
    marks = [spell(script) for script in (atom.sub, atom.sup)]
    signs = {"+": ">", "++": ">", ">0": ">", r"\ge0": ">=", "-": "<", "<0": "<", r"\le0": "<=", "*": "!=", "0": ""}
    sign = signs.get(marks[0]) or signs.get(marks[1])
    if (atom.sub and marks[0] not in signs) or (atom.text in "SQ" and not (atom.sup or atom.font == r"\mathbb")):
        return None
    sizes: list[n.Node] = [ONE, ONE]
    if atom.sup and marks[1] not in signs:
        pieces = split(atom.sup, ("times", "comma"))[0]
        if len(pieces) == 1 and len(atom.sup) == 3 and atom.sup[1].text == "x":
            pieces = [atom.sup[:1], atom.sup[2:]]
        if len(pieces) > 2:
            raise Unsupported("an array with more than two axes is not supported")
        sizes[: len(pieces)] = [unplaced(r.expression(piece, atom.end)) for piece in pieces]
    if not all(r.shape(size) == SCALAR for size in sizes):
        raise Unsupported(f"the sizes in {spell(atoms)} are not numbers")
    if atom.text == "S":
        order: n.Comparison | None = {"++": "succ", "+": "succeq"}.get(marks[0])  # type: ignore[assignment]
        return Space(Shape(sizes[0], sizes[0]), "real", order, symmetric=order is None)
    if atom.text == "N":
        return Space(Shape(*sizes), "integer", ">=") if "0" in marks else Space(Shape(*sizes), "natural")
    if atom.text == "Z" and sign == ">":
        return Space(Shape(*sizes), "natural")
    if marks[0] == "+" and atom.text == "R":
        sign = ">="
    return Space(Shape(*sizes), "integer" if atom.text == "Z" else "real", sign or None)  # type: ignore[arg-type]


def foresee(knowledge: Knowledge, atoms: Atoms) -> None:
    """Notes the shapes that a text will declare, so that the order of the givens does not matter."""
    atoms = [atom for atom in without_quantifiers(atoms, []) if atom.kind != "prose"]
    for piece in statements.clauses(trimmed(atoms)):
        r = Reading(knowledge)
        space = _space_of(r, piece[2:]) if len(piece) == 3 and piece[1].text == r"\in" else None
        if not space or _declares_unit(knowledge, piece[:1], space.shape) or piece[0].kind != "letter":
            continue
        if (symbol := head(r, piece[0], space.shape)).key not in knowledge.symbols:
            knowledge.shape(symbol)


def _declares_unit(knowledge: Knowledge, left: Atoms, shape: Shape) -> bool:
    """Whether this gives the size of the vector of ones or of the identity, which stay what they are."""
    name = left[0].text if len(left) == 1 else ""
    if shape == SCALAR or not ((name == "1" and shape.is_vector) or (name == "I" and shape.is_square)):
        return False
    knowledge.units[name] = shape.rows
    knowledge.count(shape.rows)
    return True


def declare_member(r: Reading, left: Atoms, right: Atoms) -> list[Given] | None:
    knowledge, space = r.knowledge, _space_of(r, right)
    if space and _declares_unit(knowledge, left, space.shape):
        return []
    if space and len(left) == 2 and left[1].is_group("("):
        return declare_function(r, left[0], right)
    if space and len(left) == 1 and lone(left[0].sup, "number") == "2" and space.shape == SCALAR:
        return [Premise(n.Relation(space.bound, r.expression(left), ZERO))] if space.bound else []
    if len(left) != 1 or left[0].kind != "letter":
        return None
    if space:
        symbol = head(r, left[0], space.shape)
        found: list[Given] = [Declaration(symbol, space.domain)]
        facts = [n.Relation(space.bound, symbol, ZERO)] if space.bound else []
        facts += [n.Relation("=", symbol, n.Transpose(symbol))] * space.symmetric
        return found + [Premise(fact, index_letters(symbol)) for fact in facts]
    ends = range_of(right) or (consecutive(right) if lone(left) in knowledge.usage.loose | INDEX_LETTERS else None)
    if ends is None or not (has(ends[1], "letter") or (lone(ends[0], "number") == "1" and not left[0].sub)):
        return None
    symbol, lower, upper = head(r, left[0], SCALAR), r.expression(ends[0]), r.expression(ends[1])
    knowledge.count(upper)
    if lower == ONE:
        return [Declaration(symbol, "index", upper)]
    within = n.And((n.Relation("<=", lower, symbol), n.Relation("<=", symbol, upper)), style="chain")
    return [Declaration(symbol, "integer"), Premise(within, index_letters(symbol))]


def index_letters(symbol: n.Symbol) -> tuple[n.Symbol, ...]:
    return tuple(index for index in symbol.indices if isinstance(index, n.Symbol))


def declare_function(r: Reading, name: Atom, values: Atoms) -> list[Given]:
    space = _space_of(r, values)
    if name.kind != "letter":
        raise Unsupported(f"{spell([name])} cannot name a function")
    symbol = head(r, name, space.shape if space else SCALAR)
    r.knowledge.functions[symbol.key] = symbol
    return [Declaration(symbol)]
