"""A given: shapes and ranges, structure in symbols or in words, laws and premises."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from ...tree import ONE, SCALAR, ZERO, Declaration, Given, Law, Premise, PrSymbolicError, Shape, Unsupported
from ...tree import nodes as n
from ...tree.build import parts_of
from ...tree.givens import Distribution
from ...tree.scope import all_keys, fresh, substitute
from . import definitions, statements
from .atoms import Atom, Atoms, has, is_transposed, items, lone, spell, split, walk
from .binders import consecutive, is_word, range_of
from .building import unplaced
from .expressions import Reading
from .heads import head
from .knowledge import Knowledge, shape_or_none
from .ranges import last_index, linked, slots_of
from .remarks import Quantifier, clean, trimmed, without_quantifiers
from .vocabulary import INDEX_LETTERS

Domain = Literal["real", "integer", "natural"]

_LAWS: dict[Distribution, tuple[str, int]] = {
    "normal": ("n normal gaussian", 2),
    "moments": ("", 2),
    "bernoulli": ("bernoulli bern ber b", 1),
    "binomial": ("binomial binom bin b", 2),
    "poisson": ("poisson pois poi po", 1),
    "exponential": ("exponential exp", 1),
    "uniform": ("uniform unif u", 2),
}
_STRUCTURES = {
    "semidefinite": r"semi-? ?definite|\bpsd\b|半正定",
    "definite": r"positive[- ]?definite|\bs?pd\b|正定",
    "symmetric": r"symmetric|对称",
    "orthogonal": r"orthogonal|orthonormal|正交",
    "invertible": r"invertible|non-?singular|可逆",
    "diagonal": r"diagonal|对角",
    "idempotent": r"idempotent|幂等",
    "nonnegative": r"non-?negative|非负",
    "positive": r"positive",
}
_FILLER = r"\b(is|are|an?|and|both|real|square|matrix|matrices|iid|let|be|where|with)\b|i\.i\.d\.?|[是为 ,.()]|矩?阵"


class Space(NamedTuple):
    r"""`\mathbb{R}^{N \times D}` and its kin. `bound` is how its members compare with zero."""

    shape: Shape
    domain: Domain = "real"
    bound: n.Comparison | None = None
    symmetric: bool = False


def read_given(knowledge: Knowledge, atoms: Atoms) -> list[Given]:
    """Adds each record to `knowledge` as it is read, because the next may depend on it."""
    quantifiers: list[Quantifier] = []
    atoms, words = _words(without_quantifiers(atoms, quantifiers))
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
            keep(_structure(knowledge, subject, word))
    return found


def _lists_roots(piece: Atoms, first: Atoms) -> bool:
    return len(piece) > 2 and piece[1].text == "=" and spell(piece[:1]) == spell(first[:1])


def _is_signature(atoms: Atoms) -> bool:
    return len(atoms) > 2 and atoms[1].text == ":" and any(atom.text == r"\to" for atom in atoms)


def _is_index_range(atoms: Atoms) -> bool:
    return len(atoms) > 2 and atoms[1].text == "=" and has(atoms, "comma") and range_of(atoms[2:]) is not None


def _words(atoms: Atoms) -> tuple[Atoms, list[str]]:
    """Takes out words such as "symmetric", and returns the structures that they name."""
    spoken = [
        atom
        for atom in atoms
        if atom.kind == "prose" or (is_word([atom]) and re.search("|".join(_STRUCTURES.values()), atom.text.lower()))
    ]
    text = " ".join(atom.text for atom in spoken).lower()
    words = []
    for word, pattern in _STRUCTURES.items():
        text, count = re.subn(f"(positive[- ]?)?({pattern})" if word == "semidefinite" else pattern, "", text)
        words += [word] * bool(count)
    if re.sub(_FILLER, "", text):
        if words or not has(atoms, "relation"):
            raise Unsupported(f'the words "{" ".join(atom.text for atom in spoken)}" are not understood')
        return atoms, []
    kept = [atom for atom in atoms if atom not in spoken]
    while kept and kept[-1].kind in ("logic", "comma"):
        kept.pop()
    return trimmed(kept), words


def _statement(knowledge: Knowledge, atoms: Atoms) -> n.Node:
    r = Reading(knowledge)
    node = r.sizes.fit(r.statement(atoms), knowledge)
    if not isinstance(node, n.Statement):
        raise Unsupported("a given must say something: declare a symbol, define it, or state a relation")
    return node


def _one(knowledge: Knowledge, atoms: Atoms, quantifiers: list[Quantifier]) -> list[Given]:
    sides, relations = split(atoms, ("relation",))
    signs = [relation.text for relation in relations]
    r = Reading(knowledge)
    found: list[Given] | None = None
    if _is_signature(atoms):
        found = _function(r, atoms[0], sides[-1])
    elif signs[:1] == [":="] or signs[-1:] == ["=:"]:
        left, right = (sides[0], sides[1]) if signs[0] == ":=" else (sides[-1], sides[-2])
        if len(sides) > 2 and signs[-1] == r"\in":
            shapes = _membership(r, left, sides[-1]) or []
            return [*shapes, *_one(knowledge, atoms[: -len(sides[-1]) - 1], quantifiers)]
        found = [*definitions.define(knowledge, left, right)] or None
        if found and len(sides) > 2:
            rest = atoms[len(left) + 1 :] if signs[0] == ":=" else atoms[: -len(left) - 1]
            found.append(premise(knowledge, _statement(knowledge, rest), quantifiers))
    elif signs == ["="] and (definition := definitions.function_by_equation(knowledge, *sides)):
        found = [definition]
    elif signs == [r"\in"] or _is_index_range(atoms):
        found = _membership(r, sides[0], sides[1])
    elif signs == [r"\sim"]:
        found = _law(r, sides[0], sides[1])
    elif signs in (["succ"], ["succeq"]) or (signs == ["="] and _is_symmetry(*sides)):
        _make_square(knowledge, sides[0])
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


def space_of(r: Reading, atoms: Atoms) -> Space | None:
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
        space = space_of(r, piece[2:]) if len(piece) == 3 and piece[1].text == r"\in" else None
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


def _membership(r: Reading, left: Atoms, right: Atoms) -> list[Given] | None:
    knowledge, space = r.knowledge, space_of(r, right)
    if space and _declares_unit(knowledge, left, space.shape):
        return []
    if space and len(left) == 2 and left[1].is_group("("):
        return _function(r, left[0], right)
    if space and len(left) == 1 and lone(left[0].sup, "number") == "2" and space.shape == SCALAR:
        return [Premise(n.Relation(space.bound, r.expression(left), ZERO))] if space.bound else []
    if len(left) != 1 or left[0].kind != "letter":
        return None
    if space:
        symbol = head(r, left[0], space.shape)
        found: list[Given] = [Declaration(symbol, space.domain)]
        facts = [n.Relation(space.bound, symbol, ZERO)] if space.bound else []
        facts += [n.Relation("=", symbol, n.Transpose(symbol))] * space.symmetric
        return found + [Premise(fact, _letters(symbol)) for fact in facts]
    ends = range_of(right) or (consecutive(right) if lone(left) in knowledge.usage.loose | INDEX_LETTERS else None)
    if ends is None or not (has(ends[1], "letter") or (lone(ends[0], "number") == "1" and not left[0].sub)):
        return None
    symbol, lower, upper = head(r, left[0], SCALAR), r.expression(ends[0]), r.expression(ends[1])
    knowledge.count(upper)
    if lower == ONE:
        return [Declaration(symbol, "index", upper)]
    within = n.And((n.Relation("<=", lower, symbol), n.Relation("<=", symbol, upper)), style="chain")
    return [Declaration(symbol, "integer"), Premise(within, _letters(symbol))]


def _letters(symbol: n.Symbol) -> tuple[n.Symbol, ...]:
    return tuple(index for index in symbol.indices if isinstance(index, n.Symbol))


def _function(r: Reading, name: Atom, values: Atoms) -> list[Given]:
    space = space_of(r, values)
    if name.kind != "letter":
        raise Unsupported(f"{spell([name])} cannot name a function")
    symbol = head(r, name, space.shape if space else SCALAR)
    r.knowledge.functions[symbol.key] = symbol
    return [Declaration(symbol)]


def _law(r: Reading, left: Atoms, right: Atoms) -> list[Given]:
    knowledge = r.knowledge
    if len(left) != 1 or left[0].kind != "letter" or not right or not right[-1].is_group("(", "["):
        raise Unsupported("a law needs one symbol and a distribution with its parameters")
    name = "".join(atom.text for atom in right[:-1]).lower()
    pieces = items(split(right[-1].inside, ("mid",))[0][-1])
    laws = [law for law, (names, arity) in _LAWS.items() if name in names.split(" ") and arity == len(pieces)]
    if not laws:
        raise Unsupported(f"the distribution {spell(right)} is not known")
    symbol = head(r, left[0], None)
    with r.binding(list(_letters(symbol))):
        parameters = [r.expression(piece, right[-1].end - 1) for piece in pieces]
    if laws[0] in ("normal", "moments"):
        sizes = [r.shape(node).rows for node in (symbol, *parameters) if not _has_identity(node)]
        sizes += [part.size for part in parameters[1].walk() if isinstance(part, n.Identity) and part.style]
        size = next((size for size in sizes if size != ONE), None)
        if size is None and _has_identity(parameters[1]):
            size = next(iter(knowledge.sizes()), None) or knowledge.new_size("rows")
        if size is not None:
            symbol = symbol.replace(declared=Shape(size, ONE))
            for at, shape in enumerate((Shape(size, ONE), Shape(size, size))):
                if isinstance(node := parameters[at], n.Symbol) and node.key not in knowledge.symbols:
                    parameters[at] = shaped = node.replace(declared=shape)
                    knowledge.add(Declaration(shaped))
                r.sizes.agree(r.shape(parameters[at]), shape)
    return [Law(symbol, laws[0], tuple(r.sizes.fit(parameter, knowledge) for parameter in parameters))]


def _has_identity(node: n.Node) -> bool:
    return any(isinstance(part, n.Identity | n.Ones) for part in node.walk())


def _make_square(knowledge: Knowledge, atoms: Atoms) -> None:
    """A symbol that has a matrix's structure and no shape gets the size that fits best where it is used."""
    if len(atoms) != 1 or atoms[0].kind != "letter":
        return
    symbol = head(Reading(knowledge), atoms[0].but(sup=()), None)
    if symbol.key in knowledge.symbols:
        return
    uses = [text for text in knowledge.texts.values() if any(atom.text == atoms[0].text for atom in walk(text))][:12]

    def misfits(size: n.Node) -> int:
        trial = knowledge.copy()
        trial.shape(symbol.replace(declared=Shape(size, size)))
        return sum(not _fits(trial, text[text[0].kind in ("relation", "arrow") :]) for text in uses)

    sizes = knowledge.sizes()[:8]
    size = min(sizes, key=misfits) if len(sizes) > 1 else sizes[0] if sizes else knowledge.new_size("rows")
    knowledge.add(Declaration(symbol.replace(declared=Shape(size, size))))
    knowledge.note(f"{symbol.name} is taken to be {Shape(size, size)}.")


def _fits(knowledge: Knowledge, atoms: Atoms) -> bool:
    r = Reading(knowledge)
    try:
        sides = [side for side in split(clean(atoms).atoms, ("relation",))[0] if side]
        return all(shape_or_none(r.sizes.fit(r.expression(side), knowledge)) for side in sides)
    except PrSymbolicError:
        return False


def _structure(knowledge: Knowledge, subject: Atoms, word: str) -> list[Given]:
    if word not in ("positive", "nonnegative"):
        _make_square(knowledge, subject)
    node = Reading(knowledge).expression(subject)
    shape, row, column = shape_or_none(node) or SCALAR, n.Symbol("r"), n.Symbol("s")
    on_diagonal = n.Mul((n.Indicator(n.Relation("=", row, column), style="delta"), n.Entry(node, (row, column))))
    facts = {
        "semidefinite": n.Relation("succeq", node, ZERO),
        "definite": n.Relation("succ", node, ZERO),
        "symmetric": n.Relation("=", node, n.Transpose(node)),
        "orthogonal": n.Relation("=", n.Mul((n.Transpose(node), node)), n.Identity(shape.columns)),
        "invertible": n.Relation("!=", n.Call("det", (node,)), ZERO),
        "diagonal": n.Relation("=", node, n.Table(row, column, shape, on_diagonal)),
        "idempotent": n.Relation("=", n.Mul((node, node)), node),
        "nonnegative": n.Relation(">=", node, ZERO),
        "positive": n.Relation(">", node, ZERO),
    }
    return [Premise(facts[word], _letters(node) if isinstance(node, n.Symbol) else ())]


def premise(knowledge: Knowledge, statement: n.Node, quantifiers: list[Quantifier] | None = None) -> Premise:
    """A free index means "for every index" if a slot that it stands in is summed over anywhere."""
    stated = {quantifier.letter: quantifier.ends for quantifier in quantifiers or ()}
    structural = all(map(_is_structure, parts_of(statement)))
    every = []
    for key, symbol in list(statement.free.items()):
        if key[1] or (knowledge.domains.get(key) == "size" and symbol.name not in stated):
            continue
        index = n.Symbol(symbol.name)
        slots = slots_of(statement, index)
        if not slots or not (
            structural or symbol.name in stated or any(run.summed for run in linked(knowledge, slots))
        ):
            continue
        r = Reading(knowledge)
        upper = last_index(r, index, slots)
        if ends := stated.get(symbol.name):
            if r.expression(ends[0]) not in (ZERO, ONE):
                raise Unsupported(f"a premise that skips the first values of {symbol.name} is not supported")
            upper = unplaced(r.expression(ends[1]))
        declared = knowledge.givens.declarations.get(key)
        if upper and declared and declared.upper not in (None, upper):
            if knowledge.is_stated_index(index.name):
                continue
            # The letter has another range elsewhere, and a declaration can hold only one.
            index = fresh(index, all_keys(statement) | knowledge.domains.keys() | knowledge.usage.letters())
            statement = substitute(statement, {n.Symbol(symbol.name): index})
        if upper and not knowledge.is_stated_index(index.name) and knowledge.domains.get(index.key) != "integer":
            knowledge.count(upper)
            knowledge.imply(Declaration(index, "index", upper))
        every.append(index)
    return Premise(statement, tuple(every))


def _is_structure(statement: n.Node) -> bool:
    match statement:
        case n.OneOf(n.Symbol()) | n.Relation("succ" | "succeq", n.Symbol(), n.ZERO):
            return True
        case n.Relation("=", n.Symbol() as one, n.Transpose(other)) | n.Relation("=", n.Transpose(other), one):
            return one == other
    return False
