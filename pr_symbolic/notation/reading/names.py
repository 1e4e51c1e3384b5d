"""What a letter with its scripts names: a symbol with a label, a member of a family, or an entry."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...tree import SCALAR, Declaration, Entry, Fold, Node, Shape, Symbol, Unsupported
from .atoms import Atom, Atoms, has, lone, script, spell
from .binders import is_word, letter_of
from .ranges import axes, declare_index
from .spelling import Spelling, digits_apart, is_expression, is_shift, spelling_of
from .vocabulary import INDEX_LETTERS

if TYPE_CHECKING:
    from .expressions import Reading

LABEL, POSSIBLE, CERTAIN = range(3)
"""How surely a script is an index."""


def resolve(r: Reading, atom: Atom) -> tuple[Node, Atoms, int]:
    """The symbol or entry, the superscript that is left, and the primes that are left."""
    knowledge = r.knowledge
    if knowledge.fonts and (atom.font, atom.text) in knowledge.fonts:
        atom = atom.but(text=f"{atom.font}{{{atom.text}}}", font="")
    if atom.is_plain:
        return symbol(r, atom, atom.text), (), 0
    if atom.sup and atom.text in knowledge.marked:
        whole = spell([atom])
        if (whole, 0) in knowledge.symbols:
            return symbol(r, atom, whole), (), 0
    spelling = _spelling(r, atom)
    node = _scripted(r, atom, spelling)
    if atom.primes and isinstance(node, Symbol):
        primed = node.name + "'" * atom.primes, len(node.indices)
        second = symbol(r, atom, primed[0], node.indices, node.raised)
        if r.is_declared(primed):
            return second, spelling.rest, 0
        unshaped = node.declared == SCALAR and not knowledge.usage.primes_transpose
        if (unshaped or atom.text in knowledge.usage.primed) and not _has_derivative(r, node):
            return second.replace(declared=node.declared), spelling.rest, 0
    return node, spelling.rest, atom.primes


def _has_derivative(r: Reading, node: Symbol) -> bool:
    """A prime differentiates a function, or a symbol that is defined in terms of `x` or `t` alone."""
    if definition := r.knowledge.definitions.get(node.key):
        return bool(definition.parameters) or list(definition.body.free) in ([("x", 0)], [("t", 0)])
    return r.bracket_follows and r.is_function(node)


def symbol(r: Reading, atom: Atom, name: str, indices: tuple[Node, ...] = (), raised: int = 0) -> Symbol:
    key = name, len(indices)
    known = r.parameters.get(key) or r.knowledge.symbols.get(key)
    shape = SCALAR if known is None or (not indices and name in r.bound) else known.declared
    font = "" if atom.font == r"\mathrm" else atom.font
    return Symbol(name, indices, shape, raised=raised, span=(atom.start, atom.end), style=font)


def _spelling(r: Reading, atom: Atom) -> Spelling:
    spelling = spelling_of(atom)
    knowledge, stem = r.knowledge, spelling.stem
    if stem in knowledge.marked and lone(spelling.rest, "number") == "2" and not spelling.mark:
        squared = spelling._replace(mark="^2", rest=())
        if r.is_declared((full_name(atom, squared), 0)) or r.is_declared((squared.stem, len(squared.pieces))):
            return squared
    families = knowledge.usage.families
    if (stem, 2) in families and (stem, 1) not in families:
        spelling = spelling.with_digits_apart()
    if spelling.raised:
        scalar = stem in knowledge.usage.values and knowledge.shape_of((stem, 0)) == SCALAR
        product = len(spelling.raised) > 1 and not has(atom.sup[0].inside, "comma")
        if scalar and (product or stem not in knowledge.usage.raised) and not atom.sub:
            return spelling._replace(raised=[], rest=atom.sup)  # x^{(n-1)} or x^{(ab)} is a power of a plain x.
    elif spelling.rest and (family := knowledge.symbols.get((stem, 1))) and family.raised:
        head = letter_of(spelling.rest[:1])
        if (head in r.bound or head in INDEX_LETTERS) and (stem not in knowledge.usage.raised or not family.is_scalar):
            return spelling._replace(raised=[spelling.rest[:1]], rest=spelling.rest[1:])  # Declared as x^i.
    elif spelling.rest and not atom.sub and r.shape_of((stem, 0)).is_vector:
        # A vector has no powers, so w^k and w^{t+1} number its iterates.
        letter = letter_of(spelling.rest)
        if letter in r.bound:
            raise Unsupported(f"{spell([atom])} may be a component or a member of a family: declare which")
        if letter in INDEX_LETTERS or (letter == "t" and "t" in knowledge.usage.values) or is_shift(spelling.rest):
            return spelling._replace(raised=[spelling.rest], rest=())
    return spelling


def labelled(spelling: Spelling, raised: list[Atoms], lowered: list[Atoms]) -> str:
    """The name that has these pieces as its label."""
    below = spell([atom for piece in lowered for atom in piece])
    if len(below) > 1 and not (below[0] == "\\" and below[1:].isalpha()):
        below = "{" + below + "}"
    above = "^{(" + ",".join(map(spell, raised)) + ")}" if raised else ""
    return spelling.letter + ("_" + below if below else "") + above + spelling.mark


def full_name(atom: Atom, spelling: Spelling) -> str:
    above = "^{(" + ",".join(map(spell, spelling.raised)) + ")}" if spelling.raised else ""
    return spelling.letter + script("_", atom.sub) + above + spelling.mark


def _scripted(r: Reading, atom: Atom, spelling: Spelling) -> Node:
    pieces, stem, knowledge = spelling.pieces, spelling.stem, r.knowledge
    if not pieces:
        return _starred(r, symbol(r, atom, stem), spelling)
    kinds = [certainty(r, piece) for piece in pieces]
    whole = full_name(atom, spelling)
    if r.is_declared((whole, 0)) and not any(letter_of(piece) in r.bound for piece in pieces):
        return symbol(r, atom, whole)
    if len(pieces) == 2 and lone(pieces[0], "number") and kinds[1] and _is_multiple(r, atom, spelling):
        pieces, kinds, spelling = [atom.sub], [CERTAIN], spelling._replace(lowered=[atom.sub])
    if LABEL not in kinds:
        if entry := _entry(r, atom, spelling):
            return entry
        if (CERTAIN in kinds or (stem, len(pieces)) in knowledge.usage.families) and not _is_bias(r, spelling):
            return member(r, atom, stem, pieces, len(spelling.raised))
    # Some of the scripts are a label, as in S_{w,k}, w_{k0} or W^{(1)}_{ij}.
    high = len(spelling.raised)
    family = (stem, len(pieces)) in knowledge.usage.families
    is_index = [
        kind == CERTAIN or (kind == POSSIBLE and family and letter_of(piece) in INDEX_LETTERS)
        for kind, piece in zip(kinds, pieces, strict=True)
    ]
    if high and spelling.lowered and LABEL not in kinds[high:]:
        outer = symbol(r, atom, labelled(spelling, spelling.raised, []))
        if found := entry_of(r, outer, spelling.lowered, atom):
            return found
    if not any(is_index) and not (len(pieces) > 1 and (stem, len(pieces)) in knowledge.usage.families):
        return _starred(r, symbol(r, atom, whole), spelling)
    if not any(is_index):
        is_index = [kind != LABEL and (at == len(kinds) - 1 or at < high) for at, kind in enumerate(kinds)]
    raised = [piece for piece, index in zip(spelling.raised, is_index, strict=False) if not index]
    lowered = [piece for piece, index in zip(spelling.lowered, is_index[high:], strict=True) if not index]
    indices = [piece for piece, index in zip(pieces, is_index, strict=True) if index]
    if not indices:
        return symbol(r, atom, whole)
    return member(r, atom, labelled(spelling, raised, lowered), indices, high - len(raised))


def _starred(r: Reading, node: Symbol, spelling: Spelling) -> Symbol:
    r"""An undeclared `w^*` or `w^{(t)}` is a value of `w`, and has its shape."""
    if (spelling.mark or spelling.raised) and not r.is_declared(node.key):
        return node.replace(declared=r.knowledge.shape_of((node.name.partition("^")[0], 0)))
    return node


def _is_multiple(r: Reading, atom: Atom, spelling: Spelling) -> bool:
    """`a_{2k}` beside `a_k`."""
    key = spelling.stem, 1
    plain = len(atom.sub) == 2 and atom.sub[0].text not in ("0", "1") and not r.is_declared((spelling.stem, 2))
    return plain and key in r.knowledge.usage.families and r.knowledge.shape_of(key) == SCALAR


def _is_bias(r: Reading, spelling: Spelling) -> bool:
    """`w_0` beside a vector `w` is a scalar of its own, and so is `w_{k0}` beside vectors `w_k`."""
    pieces = spelling.pieces
    whole, vector = (spelling.stem, len(pieces)), (spelling.stem, len(pieces) - 1)
    return lone(pieces[-1], "number") == "0" and not r.is_declared(whole) and r.shape_of(vector) != SCALAR


def certainty(r: Reading, piece: Atoms) -> int:
    knowledge, letter = r.knowledge, letter_of(piece)
    if letter:
        if letter in r.bound or knowledge.is_stated_index(letter):
            return CERTAIN
        key, usage = (letter, 0), knowledge.usage
        defined = knowledge.definitions[key].body if key in knowledge.definitions else None
        if isinstance(defined, Fold) and defined.operator in ("argmax", "argmin"):
            return CERTAIN
        if is_word(piece) or piece[0].font == r"\mathrm" or r.shape_of(key) != SCALAR:
            return LABEL
        whole = letter in usage.limits or knowledge.domains.get(key, "real") != "real"
        if (
            whole
            or letter in INDEX_LETTERS
            or letter in usage.indices
            or any(letter == each for _, each in usage.shifted)
        ):
            return POSSIBLE
        return LABEL if letter in usage.values or r.is_declared(key) or not letter.islower() else POSSIBLE
    if lone(piece, "number").isdigit():
        return POSSIBLE
    if is_expression(piece):
        return CERTAIN
    if len(piece) == 1 and piece[0].kind == "letter" and piece[0].sub and not is_word(piece):
        return POSSIBLE  # The class y_i in p_{y_i}.
    return LABEL


def _entry(r: Reading, atom: Atom, spelling: Spelling) -> Node | None:
    pieces, stem, high = spelling.pieces, spelling.stem, len(spelling.raised)
    declared = r.knowledge.symbols.get((stem, len(pieces)))
    if declared and not (declared.raised and not high and r.shape_of((stem, 0)) != SCALAR):
        return None
    for own in range(len(pieces) - 1, high - 1, -1):
        key = (stem if r.is_declared((stem, own)) else spelling.letter), own
        if (shape := r.shape_of(key)) != SCALAR and _components(shape, pieces[own:]):
            base = member(r, atom, stem, pieces[:own], high).replace(declared=shape)
            return entry_of(r, base, pieces[own:], atom)
    return None


def _components(shape: Shape, pieces: list[Atoms]) -> list[Atoms]:
    """The pieces as one index for each axis, or nothing if they are not that."""
    if len(axes(shape)) == 2:
        pieces = digits_apart(pieces)
    fits = len(pieces) == len(axes(shape)) and not any(lone(piece, "number") == "0" for piece in pieces)
    return pieces if fits else []


def entry_of(r: Reading, base: Node, pieces: list[Atoms], atom: Atom) -> Node | None:
    shape = r.shape(base)
    pieces = _components(shape, pieces)
    if not pieces:
        return None
    indices = tuple(map(r.expression, pieces))
    for index, size in zip(indices, axes(shape), strict=True):
        for free in _free_indices(r, index):
            r.knowledge.imply(Declaration(Symbol(free.name), "index", size if free is index else None))
    return Entry(base, indices, span=(atom.start, atom.end))


def member(r: Reading, atom: Atom, name: str, pieces: list[Atoms], raised: int) -> Symbol:
    indices = tuple(map(r.expression, pieces))
    node = symbol(r, atom, name, indices, raised)
    knowledge, letter = r.knowledge, name.partition("^")[0]
    if not r.is_declared(node.key):
        if letter != name:
            node = node.replace(declared=knowledge.shape_of((letter, len(indices))))
        elif raised and raised == len(indices) and (shape := r.shape_of((name, 0))) != SCALAR:
            node = node.replace(declared=shape)  # The iterate w^{(t)} is a value of w.
        elif len(axes(r.shape_of((name, 0)))) == 2 and len(indices) == 1:
            raise Unsupported(f"{spell([atom])} may be a row of {name}, a column or another matrix: declare it")
    for position, index in enumerate(indices):
        for free in _free_indices(r, index):
            declare_index(r, free, [(*node.key, position)] * (free is index))
    return node


def _free_indices(r: Reading, index: Node) -> list[Symbol]:
    """The letters in an index that nothing binds and that still lack a range."""
    if isinstance(index, Symbol) and index.name in r.bound:
        return []
    found = []
    for key, free in index.free.items():
        if free.name in r.knowledge.usage.limits:
            r.knowledge.count(free, r.bound)
        elif not free.indices and free.name not in r.bound and key not in r.parameters:
            found += [free] * r.knowledge.needs_range(key)
    return found
