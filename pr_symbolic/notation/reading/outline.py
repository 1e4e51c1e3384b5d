"""The statements of a line and their sides, found without reading them. It needs no declarations."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from .atoms import AWAITING, THIN, WIDE, Atom, Atoms, has, is_dots, lone, span, spell, split, walk
from .binders import is_word, letter_of
from .remarks import with_arrows
from .spelling import spelling_of
from .structure import layout

_BREAKS = ("arrow", "comma", "logic", "keyword", "prose")
_ABSTRACT = frozenset(
    {r"\to", r"\mapsto", r"\perp", r"\subset", r"\subseteq", r"\supset", r"\supseteq", r"\ll", r"\gg"}
)
_INDICES = frozenset("ijklmnt")
_NOT_NAMES = frozenset({"e", r"\pi", "I", r"\top", "T"})


class Part(NamedTuple):
    """A side, and the relation before it, which starts at `start`."""

    span: tuple[int, int]
    sign: str
    start: int


class Piece(NamedTuple):
    """A chain of relations, or a bare expression. `words` and an `arrow` may come before it."""

    parts: tuple[Part, ...]
    words: str
    arrow: bool
    is_condition: bool


def outline(text: str) -> list[Piece]:
    """Raises `ReadError` or `Unsupported` if the line cannot be cut up."""
    pieces: list[Piece] = []
    related = False
    for before, atoms in _segments(with_arrows(_unwrapped(layout(text)))):
        words = " ".join(atom.text for atom in before if atom.kind in ("keyword", "prose", "logic"))
        arrow = has(before, "arrow")
        if len(atoms) == 1 and atoms[0].is_group("(", "[") and related:
            aside, atoms = has(atoms[0].inside, "relation"), ()
        else:
            aside = has(before, "keyword") and has(atoms, "relation") and not _is_counting(atoms)
        if _is_counting(atoms) or (related and not has(atoms, "relation")):
            atoms = ()
        pieces.append(Piece(tuple(_parts(atoms)), words, arrow, aside and related))
        related = related or has(atoms, "relation")
    return pieces


def _unwrapped(atoms: Atoms) -> list[Atom]:
    """Without the braces round a cell, and with the rows of a system side by side."""
    done: list[Atom] = []
    for atom in atoms:
        system = (
            atom.kind == "grid"
            and not has(done, "relation")
            and all(has(c, "relation") for c in atom.parts[:: atom.width])
        )
        if atom.is_group("{") and atom.is_plain and has(atom.inside, "relation"):
            done += _unwrapped([atom.inside[0].but(gap=atom.gap), *atom.inside[1:]])
        elif system and atom.is_plain:
            for k, cell in enumerate(atom.parts):
                kind, text = ("keyword", "if") if k % atom.width else ("comma", ";")
                done += [Atom(kind, text, atom.start, atom.start), *_unwrapped(cell)]
        elif atom.kind != "row":
            done.append(atom)
    return done


def _segments(atoms: Atoms) -> Iterator[tuple[Atoms, Atoms]]:
    """Each run of mathematics, and the punctuation before it. A list such as `a, b > 0` or `x = 1 or 2` is one run."""
    before, run = list[Atom](), list[Atom]()
    for at, atom in enumerate(atoms):
        ahead = atoms[at + 1 :] if atom.kind in _BREAKS or atom.gap == WIDE else ()
        if _is_break(atom, run, ahead):
            if run:
                yield before, run
                before, run = [], []
            before.append(atom)
            continue
        if atom.gap == WIDE and _stands_apart(atom, run, ahead):
            yield before, run
            before, run = [], []
        run.append(atom)
    yield before, run


def _is_break(atom: Atom, run: Atoms, ahead: Atoms) -> bool:
    if atom.kind == "letter":
        spoken = atom.font == r"\mathrm" and atom.is_plain and is_word([atom])
        return spoken and atom.gap >= THIN and has(run, "relation") and run[-1].kind not in AWAITING
    if atom.kind not in _BREAKS or not run or not ahead:
        return atom.kind in _BREAKS
    if atom.text == "or" or (atom.text == "," and _lists_roots(run, ahead)):
        return False
    if atom.text == ",":
        listing = (
            not has(run, "relation")
            and has(ahead, "relation")
            and all(atom.kind in ("letter", "comma", "dots") for atom in run)
        )
        return not (listing or (_is_counting([*run, *ahead[:4]]) and not has(ahead[:2], "relation")))
    return True


def _lists_roots(run: Atoms, ahead: Atoms) -> bool:
    """`x = 2, 3` or `x = 2, x = 3`."""
    if len(run) < 3 or run[1].text != "=" or has(run[2:], "letter") or has(ahead, "dots"):
        return False
    return spell(ahead[:2]) == spell(run[:2]) or not has(ahead, "letter", "relation", "prose", "group")


def _is_counting(atoms: Atoms) -> bool:
    """`i = 1, 2, ..., N`."""
    return len(atoms) > 2 and atoms[1].text == "=" and atoms[2].kind == "number" and has(atoms[3:9], "dots")


def _stands_apart(atom: Atom, run: Atoms, ahead: Atoms) -> bool:
    """After a wide space comes a remark or another statement, unless an operator joins it on."""
    if not has(run, "relation") or run[-1].kind in AWAITING or atom.kind in ("sign", "times", "relation"):
        return False
    if atom.is_group("(", "[") and not has(ahead[:1], "sign", "times", "letter", "group"):
        return (
            has(atom.inside, "prose", "relation", "keyword") or not has(atom.inside, "letter") or is_word(atom.inside)
        )
    return has(split(ahead, _BREAKS)[0][0], "relation")


def _parts(atoms: Atoms) -> Iterator[Part]:
    alternative = next(
        (at for at, atom in enumerate(atoms) if atom.text in ("or", ",") and has(atoms[:at], "relation")), None
    )
    if is_abstract_statement(atoms):
        yield Part(span(atoms), "", atoms[0].start)
        return
    sides, relations = split(atoms[:alternative], ("relation",))
    law = next((at for at, relation in enumerate(relations) if relation.text == r"\sim"), 0)
    if law and has(sides[0], "mid"):  # x | y = 0 ~ N(0, 1)
        sides, relations = [atoms[: atoms.index(relations[law])], *sides[law + 1 :]], relations[law:]
    sides[-1] = [*sides[-1], *atoms[alternative:]] if alternative else sides[-1]
    skipped = ""  # The relation before sides that were left out, as in a < ... = b.
    for side, relation in zip(sides, (None, *relations), strict=True):
        sign = relation.text if relation else ""
        if is_dots(side):
            skipped = skipped if sign == "=" else sign
        elif side:
            yield Part(span(side), sign if skipped in ("", sign) else skipped + sign, (relation or side[0]).start)
            skipped = ""


def is_abstract_statement(atoms: Atoms) -> bool:
    r"""Whether it opens with a relation that claims nothing of values, such as `X \perp Y` or `x \mapsto x^2`."""
    signs = [atom.text for atom in atoms if atom.kind == "relation"]
    whole = bool(signs) and "relation" not in (atoms[0].kind, atoms[-1].kind)
    return whole and (_ABSTRACT.issuperset(signs) or signs[0] == r"\perp")


@lru_cache(maxsize=1024)
def names_in(text: str) -> frozenset[str]:
    """A rough list of the symbols in a text, in which `x_i` and `x^{(j)}` are both `x_`."""
    unprimed = re.sub(r"(?:['’′]+|\^\{(?:\\prime\s*)+\}|\^\\prime)(?=\s*(?:\\left)?\()", "", text)
    letters = [atom for atom in walk(layout(unprimed)) if atom.kind == "letter"]
    labels = {id(label) for atom in letters for label in atom.sub if label.is_plain}
    letters = [atom for atom in letters if id(atom) not in labels]
    return frozenset(map(_name, letters)) - _NOT_NAMES - set("ijkl")


def _name(atom: Atom) -> str:
    spelling = spelling_of(atom)
    if any(letter_of(piece) in _INDICES for piece in spelling.pieces):
        return spelling.stem + "_"
    return spelling.stem + "_" * bool(atom.sub) + spell(atom.sub) + "'" * atom.primes


def named_by(text: str) -> str:
    r"""The symbol or function that a side such as `\sigma^2` or `f(x, y)` could define, or nothing."""
    if not (atoms := layout(text)):
        return ""
    head, *rest = atoms
    if head.kind != "letter" or _name(head) in _NOT_NAMES - {"T"} or len(rest) > 1:
        return ""
    if head.text == "E" and (head.font or (rest and not head.sub and spell(rest).isupper())):
        return ""
    power = spelling_of(head).rest
    if power and not (lone(power, "number") == "2" and re.search(r"\\sigma|^s$", head.text)):
        return ""
    if rest and not (rest[0].is_group("(") and rest[0].is_plain and not head.primes and _are_variables(rest[0].inside)):
        return ""
    return _name(head)


def _are_variables(atoms: Atoms) -> bool:
    pieces = split(atoms, ("comma", "mid"))[0]
    return all(len(piece) == 1 and piece[0].kind == "letter" and not spelling_of(piece[0]).rest for piece in pieces)


def letters_in(text: str) -> list[str]:
    """Each letter of the text with its scripts, as it was written."""
    return [text[atom.start : atom.end] for atom in walk(layout(text)) if atom.kind == "letter"]
