"""Notation that is kept as written because its laws are unknown, and the guesses that expectations need."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...tree import ONE, SCALAR, Law
from ...tree import nodes as n
from .atoms import BRACKETS, SEPARATORS, Atom, Atoms, script, spell, split, walk
from .building import Span

if TYPE_CHECKING:
    from .expressions import Reading

Template = tuple[str, tuple[n.Node, ...]]
_RANDOM_LETTERS = ("X", "x", "y", "z", r"\epsilon", r"\varepsilon")


def is_placeholder(piece: Atoms) -> bool:
    r"""The dot of `f(\cdot)`, the sign of `P(+)`, or the dots in a list."""
    return len(piece) == 1 and piece[0].kind in ("times", "sign", "dots")


def template(r: Reading, atoms: Atoms, before: Sequence[n.Node], head: n.Node | None = None) -> Template:
    """`atoms` as LaTeX with a numbered hole for each expression. `head` is what a lone atom has been read as."""
    arguments = list(before)
    if head is not None:
        return f"#{len(arguments)}" + script("^", atoms[0].sup) + "'" * atoms[0].primes, (*arguments, head)
    pieces, separators = split(atoms, SEPARATORS)
    text = ""
    for piece, separator in zip(pieces, (*separators, None), strict=True):
        if is_placeholder(piece):
            text += spell(piece)
        elif piece:
            text += f"#{len(arguments)}"
            arguments.append(r.expression(piece))
        if separator:
            text += separator.text + " " if separator.kind == "comma" else f" {spell([separator])} "
    return text.strip(), tuple(arguments)


def as_written(r: Reading, bracket: Atom, head: str = "", before: Sequence[n.Node] = ()) -> n.Node:
    inside, arguments = template(r, bracket.inside, before)
    text = head + BRACKETS[bracket.text][0] + inside + BRACKETS[bracket.close][1]
    if bracket.sub:
        below, arguments = template(r, bracket.sub, arguments)
        text += "_{" + below + "}"
    return n.Opaque(text, arguments, span=(bracket.start, bracket.end))


def applied(r: Reading, head: str, atom: Atom, bracket: Atom, moment: bool) -> n.Node:
    """A probability, a conditional moment, or a function of a list with dots."""
    below, arguments = template(r, atom.sub, ())
    bracket = bracket.but(text="(", close="(", sub=())
    node = as_written(r, bracket, head + ("_{" + below + "}" if below else ""), arguments)
    shape = SCALAR
    if moment and len(node.children) > len(arguments):
        shape = r.shape(node.children[len(arguments)])
        shape = shape if atom.text == "E" else n.Shape(shape.rows, shape.rows)
    return node.replace(span=(atom.start, bracket.end), declared=shape)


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
    random = [key for key in symbols_inside(r, node) if key in r.knowledge.laws]
    return any(name in named for name, _ in random) and not all(name in named for name, _ in random)


def symbols_inside(r: Reading, node: n.Node) -> dict[n.Key, n.Symbol]:
    """The free symbols, looking through definitions."""
    found, waiting, opened = dict[n.Key, n.Symbol](), list(node.free.items()), set[n.Key]()
    for key, symbol in waiting:
        definition = r.knowledge.definitions.get(key)
        if definition is None:
            found.setdefault(key, symbol)
        elif key not in opened:
            opened.add(key)
            own = {each.key for each in definition.parameters} | definition.symbol.free.keys()
            waiting += [item for item in definition.body.free.items() if item[0] not in own]
    return found


def _infer_laws(r: Reading, node: n.Node, named: set[str]) -> None:
    knowledge, inside = r.knowledge, symbols_inside(r, node)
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
