"""The parts of a written symbol: its name, its scripts that may be indices, and what is left to be a power."""

from typing import NamedTuple

from .atoms import SPACED, Atom, Atoms, items, lone, script
from .binders import is_word, letter_of, pieces_of
from .vocabulary import BOLD, INDEX_LETTERS

_LABELS = ("new", "old", "ML", "MLE", "MAP", "LS", "OLS", "opt", "out", "unc", "best", "test", "next", "prev", "pred")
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

    def with_digits_apart(self) -> "Spelling":
        return self._replace(lowered=digits_apart(self.lowered))


def digits_apart(pieces: list[Atoms]) -> list[Atoms]:
    """The subscript `12` as two indices."""
    if len(pieces) == 1 and len(digits := lone(pieces[0], "number")) == 2 and digits.isdigit():
        return [[pieces[0][0].but(text=digit)] for digit in digits]
    return pieces


def spelling_of(atom: Atom) -> Spelling:
    mark, raised, rest = "", list[Atoms](), atom.sup
    if rest:
        first = rest[0]
        if first.text in _STARS:
            mark, rest = "^*", first.sup or rest[1:]
        elif first.is_group("(", "[") and first.is_plain and not _is_constant(atom) and _is_position(rest):
            raised, rest = pieces_of(first.inside), rest[1:]
        elif atom.font in BOLD and atom.text.islower() and letter_of(rest) in INDEX_LETTERS:
            raised, rest = [rest], ()  # A vector has no powers.
        elif (
            _is_mark(rest)
            or _is_block(atom)
            or (atom.font in BOLD and letter_of(rest) in (r"\phi", r"\Phi", r"\varphi"))
        ):
            mark, rest = script("^", rest), ()
    return Spelling(atom.text, mark, raised, pieces_of(atom.sub), rest)


def _is_constant(atom: Atom) -> bool:
    return atom.text in ("e", r"\pi") and not (atom.sub or atom.font in BOLD)


def _is_position(sup: Atoms) -> bool:
    """`(i)`, `(t+1)`, `(i,j)` or `(old)`, with at most a transpose or a square after it."""
    if len(sup) > 2 or (len(sup) == 2 and sup[1].text not in ("T", r"\top", "2")):
        return False
    inside = sup[0].inside
    if len(inside) > 1 and all(letter_of([atom]) for atom in inside):
        return True
    return all(letter_of(piece) or lone(piece, "number").isdigit() or is_shift(piece) for piece in items(inside))


def _is_block(atom: Atom) -> bool:
    r"""`\Sigma^{12}` is a block of an inverse."""
    return atom.text in (r"\Sigma", r"\Lambda", r"\Omega") and lone(atom.sup, "number") in ("11", "12", "21", "22")


def is_lone_argument(bracket: Atom) -> bool:
    """Brackets that no product would need: they hold one symbol, as in `(x_i)`, or one call, as in `(g(x))`."""
    if not (bracket.is_group("(", "[") and bracket.is_plain and bracket.gap <= SPACED and bracket.inside):
        return False
    first, *rest = bracket.inside
    power = spelling_of(first).rest
    if first.kind != "letter" or (power and not (letter_of(power) in ("t", "k") or is_shift(power))):
        return False
    return not rest or (len(rest) == 1 and is_lone_argument(rest[0]))


def is_shift(piece: Atoms) -> bool:
    return len(piece) == 3 and bool(letter_of(piece[:1]) and piece[1].kind == "sign" and lone(piece[2:], "number"))


def _is_mark(sup: Atoms) -> bool:
    if len(sup) == 1:
        return sup[0].kind == "sign" or (sup[0].kind == "letter" and is_word(sup))
    return "".join(atom.text for atom in sup) in _LABELS


def is_expression(piece: Atoms) -> bool:
    """Whether a script such as `n-1` or `y_i` computes an index."""
    if len(piece) == 1:
        return piece[0].kind == "group" and is_expression(piece[0].inside)
    kinds = {atom.kind for atom in piece}
    return "sign" in kinds and "letter" in kinds and kinds <= {"sign", "letter", "number"} and piece[0].kind != "sign"
