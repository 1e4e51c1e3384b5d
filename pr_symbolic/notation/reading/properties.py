"""Properties that are given in words, such as "symmetric", and the shape that they imply."""

from __future__ import annotations

import re

from ...tree import SCALAR, ZERO, Declaration, Given, Premise, PrSymbolicError, Shape, Unsupported
from ...tree import nodes as n
from .atoms import Atoms, has, split, walk
from .binders import is_word
from .expressions import Reading
from .heads import head
from .knowledge import Knowledge, shape_or_none
from .remarks import clean, trimmed
from .spaces import index_letters

_PROPERTIES = {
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


def without_properties(atoms: Atoms) -> tuple[Atoms, list[str]]:
    """Takes out words such as "symmetric", and returns the properties that they name."""
    spoken = [
        atom
        for atom in atoms
        if atom.kind == "prose" or (is_word([atom]) and re.search("|".join(_PROPERTIES.values()), atom.text.lower()))
    ]
    text = " ".join(atom.text for atom in spoken).lower()
    words = []
    for word, pattern in _PROPERTIES.items():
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


def make_square(knowledge: Knowledge, atoms: Atoms) -> None:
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


def state_property(knowledge: Knowledge, subject: Atoms, word: str) -> list[Given]:
    if word not in ("positive", "nonnegative"):
        make_square(knowledge, subject)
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
    return [Premise(facts[word], index_letters(node) if isinstance(node, n.Symbol) else ())]
