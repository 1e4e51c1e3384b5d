"""The symbol that a declaration, a definition or a law is about."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...tree import SCALAR, Shape, Symbol, Unsupported
from .atoms import Atom, lone, spell
from .binders import letter_of
from .names import full_name, labelled
from .spelling import spelling_of
from .vocabulary import INDEX_LETTERS

if TYPE_CHECKING:
    from .expressions import Reading


def head(r: Reading, atom: Atom, shape: Shape | None, letters: list[str] | None = None) -> Symbol:
    """With no `shape` the symbol keeps the one that it has. `letters` are its indices, where those are known."""
    knowledge = r.knowledge
    if (atom.font, atom.text) in knowledge.fonts:
        atom = atom.but(text=f"{atom.font}{{{atom.text}}}", font="")
    spelling = spelling_of(atom)
    if lone(spelling.rest, "number") == "2":
        if letters is None:
            raise Unsupported(f"{spell([atom])} is a power, and only a symbol can be declared")
        spelling = spelling._replace(mark="^2", rest=())
    if letters is None and letter_of(spelling.rest) in INDEX_LETTERS:
        spelling = spelling._replace(raised=[spelling.rest], rest=())
    pieces, high = spelling.pieces, len(spelling.raised)
    written = [letter_of(piece) for piece in pieces]
    if letters is None:
        summed = (spelling.stem, len(pieces)) in knowledge.usage.families
        indices = INDEX_LETTERS | knowledge.usage.indices if summed else INDEX_LETTERS
        shifted = [letter for letter in written if (spelling.stem, letter) in knowledge.usage.shifted]
        letters = [
            letter for letter in written if letter in indices or letter in shifted or (letter and summed and high)
        ]
        numbered = all(lone(piece, "number").isdigit() and lone(piece, "number") != "0" for piece in pieces)
        if pieces and summed and numbered and shape and knowledge.shape_of((spelling.stem, 0)) == SCALAR:
            letters = written = list("ijklmn"[: len(pieces)])  # Declaring mu_1 beside a sum over mu_k declares all.
    if spelling.rest:
        name, letters = spell([atom]), []
    elif letters:
        raised = [piece for piece, letter in zip(spelling.raised, written, strict=False) if letter not in letters]
        lowered = [
            piece for piece, letter in zip(spelling.lowered, written[high:], strict=True) if letter not in letters
        ]
        name, high = labelled(spelling, raised, lowered) + "'" * atom.primes, high - len(raised)
    else:
        name = full_name(atom, spelling) + "'" * atom.primes
    key = name, len(letters)
    font = "" if atom.font == r"\mathrm" else atom.font
    known = knowledge.symbols.get(key)
    if known and shape and known.declared != shape and known.style != font:
        if not font:
            return _displace(r, known, atom, shape, letters)
        knowledge.fonts.add((font, atom.text))
        return head(r, atom, shape, letters)
    indices_ = tuple(map(Symbol, letters))
    place = atom.start, atom.end
    return Symbol(name, indices_, shape or knowledge.shape_of(key), raised=high * bool(letters), span=place, style=font)


def _displace(r: Reading, known: Symbol, atom: Atom, shape: Shape, letters: list[str]) -> Symbol:
    """A plain letter takes the name, and the earlier symbol in a font moves to a name that includes the font."""
    knowledge = r.knowledge
    knowledge.fonts.add((known.style, atom.text))
    knowledge.rename(known, known.name.replace(atom.text, f"{known.style}{{{atom.text}}}", 1))
    return head(r, atom, shape, letters)
