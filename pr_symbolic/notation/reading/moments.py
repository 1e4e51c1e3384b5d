"""Expectations and variances, and which of their symbols are random."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...tree import ONE, Law
from ...tree import nodes as n
from .atoms import Atom, Atoms, split, walk
from .building import Span

if TYPE_CHECKING:
    from .expressions import Reading
from .abstract import template

_RANDOM_LETTERS = ("X", "x", "y", "z", r"\epsilon", r"\varepsilon")


def expectation(r: Reading, body: n.Node, atom: Atom, place: Span) -> n.Node:
    return moment(r, n.Expectation(body, span=place), atom, r"\mathbb{E}")


def moment(r: Reading, node: n.Node, atom: Atom, head: str) -> n.Node:
    """An expectation, a variance or a covariance. Under one of several measures it is only notation."""
    if atom.sub and (len(r.knowledge.usage.measures - {""}) > 1 or _leaves_some_fixed(r, node, atom.sub)):
        below, arguments = template(r, atom.sub, node.children)
        holes = ", ".join(f"#{at}" for at in range(len(node.children)))
        return n.Opaque(f"{head}_{{{below}}}[{holes}]", arguments, r.shape(node), span=node.span)
    _infer_laws(r, node, {inner.text for inner in walk(split(atom.sub, ("relation", "mid"))[0][0])})
    return node


def _leaves_some_fixed(r: Reading, node: n.Node, sub: Atoms) -> bool:
    """`E_x[xy]`, where `y` is random too."""
    named = {atom.text for atom in walk(sub)}
    random = [key for key in r.knowledge.symbols_inside(node) if key in r.knowledge.laws]
    return any(name in named for name, _ in random) and not all(name in named for name, _ in random)


def _infer_laws(r: Reading, node: n.Node, named: set[str]) -> None:
    knowledge, inside = r.knowledge, r.knowledge.symbols_inside(node)
    if any(key in knowledge.laws and knowledge.laws[key].distribution != "unknown" for key in inside):
        return
    symbols = [
        symbol
        for key, symbol in inside.items()
        if symbol.name not in r.bound
        and knowledge.domains.get(key) not in ("size", "index", "classes")
        and not r.is_function(symbol)
    ]
    hidden = [symbol for symbol in symbols if _letter(symbol) not in knowledge.usage.certain]
    known = any(symbol.key in knowledge.laws for symbol in symbols)
    choices = (
        [symbol for symbol in symbols if symbol.name in named],
        [symbol for symbol in hidden if _looks_random(symbol)],
        [] if known else [symbol for symbol in hidden if _letter(symbol) not in ("a", "b", "c")],
        [] if known else [symbol for symbol in symbols if _looks_random(symbol)],
        [] if known else hidden,
    )
    for symbol in next(filter(None, choices), []):
        if symbol.key not in knowledge.laws:
            letters = tuple(n.Symbol("ijklmn"[at % 6]) for at in range(len(symbol.indices)))
            knowledge.add(Law(symbol.replace(indices=letters, span=None), "unknown"))
            knowledge.note(f"{symbol.name} is taken to be random, with no law known.")


def _letter(symbol: n.Symbol) -> str:
    return symbol.name.partition("_")[0].partition("^")[0].rstrip("'")


def _looks_random(symbol: n.Symbol) -> bool:
    letter = _letter(symbol)
    if letter in _RANDOM_LETTERS or letter.startswith(r"\hat"):
        return True
    return letter.isupper() and letter not in ("A", "B", "C", "N") and symbol.declared.columns == ONE
