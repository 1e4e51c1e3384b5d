"""The parts of a written symbol: its name, its scripts that may be indices, and what is left to be a power."""

from typing import NamedTuple

from .atoms import Atom, Atoms, items, lone, script
from .binders import is_word, letter_of, pieces_of
from .vocabulary import BOLD, INDEX_LETTERS

_STARS = ("*", r"\star")


class Spelling(NamedTuple):
    r"""`\alpha_i^{*T}` has the letter `\alpha`, the mark `^*`, one lowered piece, and `T` as the rest."""

    letter: str
    mark: str
    raised: list[Atoms]
    lowered: list[Atoms]
    rest: Atoms

    @property
    def stem(self) -> str:
        return self.letter + self.mark

    @property
    def pieces(self) -> list[Atoms]:
        return self.raised + self.lowered


def spelling_of(atom: Atom) -> Spelling:
    mark, raised, rest = "", list[Atoms](), atom.sup
    if rest:
        first = rest[0]
        if first.text in _STARS:
            mark, rest = "^*", first.sup or rest[1:]
        elif first.is_group("(", "[") and first.is_plain and atom.text not in ("e", r"\pi") and _is_position(rest):
            raised, rest = items(first.inside), rest[1:]
        elif atom.font in BOLD and atom.text.islower() and letter_of(rest) in INDEX_LETTERS:
            raised, rest = [rest], ()  # A vector has no powers.
        elif (
            _is_mark(rest)
            or _is_block(atom)
            or (atom.font in BOLD and letter_of(rest) in (r"\phi", r"\Phi", r"\varphi"))
        ):
            mark, rest = script("^", rest), ()
    return Spelling(atom.text, mark, raised, pieces_of(atom.sub), rest)


def _is_position(sup: Atoms) -> bool:
    """`(i)`, `(t+1)` or `(i,j)`, with at most a transpose or a square after it."""
    if len(sup) > 2 or (len(sup) == 2 and sup[1].text not in ("T", r"\top", "2")):
        return False
    return all(letter_of(piece) or lone(piece, "number").isdigit() or is_shift(piece) for piece in items(sup[0].inside))


def _is_block(atom: Atom) -> bool:
    r"""`\Sigma^{12}` is a block of an inverse."""
    return atom.text in (r"\Sigma", r"\Lambda", r"\Omega") and lone(atom.sup, "number") in ("11", "12", "21", "22")


def is_shift(piece: Atoms) -> bool:
    return len(piece) == 3 and bool(letter_of(piece[:1]) and piece[1].kind == "sign" and lone(piece[2:], "number"))


def _is_mark(sup: Atoms) -> bool:
    if len(sup) == 1:
        return sup[0].kind == "sign" or (sup[0].kind == "letter" and is_word(sup))
    return "".join(atom.text for atom in sup) in ("new", "old", "ML", "MLE", "MAP", "opt")


def is_expression(piece: Atoms) -> bool:
    """Whether a script such as `n-1` or `y_i` computes an index."""
    if len(piece) == 1:
        return piece[0].kind == "group" and is_expression(piece[0].inside)
    kinds = {atom.kind for atom in piece}
    return "sign" in kinds and "letter" in kinds and kinds <= {"sign", "letter", "number"} and piece[0].kind != "sign"
