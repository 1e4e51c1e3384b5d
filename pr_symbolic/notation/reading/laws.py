"""The law of a random symbol, and the shapes that pass between it and its parameters."""

from __future__ import annotations

from ...tree import ONE, Declaration, Given, Law, Shape, Unsupported
from ...tree import nodes as n
from ...tree.givens import Distribution
from .atoms import Atoms, items, spell, split
from .expressions import Reading
from .heads import head
from .spaces import index_letters

_LAWS: dict[Distribution, tuple[str, int]] = {
    "normal": ("n normal gaussian", 2),
    "moments": ("", 2),
    "bernoulli": ("bernoulli bern ber b", 1),
    "binomial": ("binomial binom bin b", 2),
    "poisson": ("poisson pois poi po", 1),
    "exponential": ("exponential exp", 1),
    "uniform": ("uniform unif u", 2),
}


def read_law(r: Reading, left: Atoms, right: Atoms) -> list[Given]:
    knowledge = r.knowledge
    if len(left) != 1 or left[0].kind != "letter" or not right or not right[-1].is_group("(", "["):
        raise Unsupported("a law needs one symbol and a distribution with its parameters")
    name = "".join(atom.text for atom in right[:-1]).lower()
    pieces = items(split(right[-1].inside, ("mid",))[0][-1])
    laws = [law for law, (names, arity) in _LAWS.items() if name in names.split(" ") and arity == len(pieces)]
    if not laws:
        raise Unsupported(f"the distribution {spell(right)} is not known")
    symbol = head(r, left[0], None)
    with r.binding(list(index_letters(symbol))):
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
