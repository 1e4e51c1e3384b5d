"""Takes out of a line what is not its mathematics: punctuation, numbering, remarks and "for all i"."""

import re
from typing import NamedTuple

from ...tree import Unsupported
from .atoms import AWAITING, SEPARATORS, THIN, WIDE, Atom, Atoms, has, lone, spell, split, walk
from .binders import is_word, letter_of, range_of
from .vocabulary import INDEX_LETTERS

_UNUSUAL = frozenset({"prose", "keyword", "row", "comma"})
_STARTS = frozenset({"letter", "number", "group", "frac", "big", "function", "derivative", "nabla", "comma", "prose"})
_NEGATION = r"(?i)\b(not|no|false|true|unless)\b"
_CONSTANT = r"const|independent|not depend|free of|without|无关|常数"
_LONGEST_QUANTIFIER = 40
_REASON = r"(?i)[(\[（]|by\b|since|because|using|from\b|as\b|note|recall|see\b|因为|由于|根据"
_CONCLUSION = r"(?i)(and )?(so|thus|hence|therefore|then|i\.e\.?|that is|which gives|gives)\b|所以|因此|即|则|故|可得"


class Quantifier(NamedTuple):
    r"""`\forall i`, or `i = 1, \dots, N` with its ends."""

    letter: str
    ends: tuple[Atoms, Atoms] | None = None

    @property
    def is_index(self) -> bool:
        return self.ends is not None or self.letter in INDEX_LETTERS | {"s", "t"}


class Cleaned(NamedTuple):
    atoms: Atoms
    quantifiers: list[Quantifier]


def clean(atoms: Atoms) -> Cleaned:
    if not any(atom.kind in _UNUSUAL or atom.gap == WIDE for atom in atoms):
        return Cleaned(atoms, [])
    quantifiers: list[Quantifier] = []
    joined: list[Atom] = []
    for row in split(atoms, ("row",))[0]:
        row = _without_remarks(without_quantifiers(row, quantifiers))
        if joined and row and joined[-1].kind not in AWAITING and row[0].kind not in ("sign", "times", *SEPARATORS):
            row = [row[0].but(gap=WIDE), *row[1:]]
        joined += row
    return Cleaned(_with_commas(joined), quantifiers)


def trimmed(atoms: Atoms) -> Atoms:
    start, stop = 0, len(atoms)
    while stop and atoms[stop - 1].kind == "comma":
        stop -= 1
    while start < stop and atoms[start].kind == "comma":
        start += 1
    return atoms[start:stop]


def without_quantifiers(atoms: Atoms, found: list[Quantifier]) -> Atoms:
    atoms = trimmed(atoms)
    if not has(atoms, "keyword", "dots") and not any(atom.is_group(r"\{", "(", "[") for atom in atoms[-1:]):
        return atoms
    atoms = _without_dotted_list(atoms, found)
    first_relation = next((at for at, atom in enumerate(atoms) if atom.kind == "relation"), len(atoms))
    for at, atom in enumerate(atoms):
        if 0 < at < len(atoms) - _LONGEST_QUANTIFIER:
            continue
        stated = atom.text == "for" and atom.kind == "keyword"
        apart = at > first_relation and (atom.gap >= THIN or atoms[at - 1].kind == "comma")
        if not stated and not (apart and atom.kind in ("letter", "group")):
            continue
        if at == 0:
            comma = next((k for k in range(2, len(atoms)) if atoms[k].kind == "comma" or atoms[k].gap >= THIN), 0)
            if 0 < comma < _LONGEST_QUANTIFIER > len(found) and (leading := _quantifiers(atoms[1:comma], stated)):
                found += leading
                return without_quantifiers(atoms[comma:], found)
        rest = atoms[at + stated :]
        if trailing := _quantifiers(rest[0].inside if len(rest) == 1 and rest[0].is_group("(") else rest, stated):
            found += trailing
            return trimmed(atoms[:at])
    return atoms


def _without_dotted_list(atoms: Atoms, found: list[Quantifier]) -> Atoms:
    r"""`x_1, \dots, x_n > 0` says `x_i > 0` for `i = 1, \dots, n`."""
    listed = split(atoms, ("relation",))[0][0]
    members = [atom for atom in listed if atom.kind not in ("comma", "dots")]
    if not (has(listed, "dots") and has(listed, "comma") and len(listed) < len(atoms) and len(members) > 1):
        return atoms
    first, last = members[0], members[-1]
    if not all(atom.kind == "letter" and atom.text == first.text and atom.sub for atom in members):
        return atoms
    letter = "j" if spell(last.sub) == "i" else "i"
    found.append(Quantifier(letter, (first.sub, last.sub)))
    return [first.but(sub=[Atom("letter", letter, first.start, first.end)], end=last.end), *atoms[len(listed) :]]


def _quantifiers(atoms: Atoms, stated: bool) -> list[Quantifier]:
    if len(atoms) > _LONGEST_QUANTIFIER:
        return []
    if atoms and atoms[0].text == "for":
        return _quantifiers(atoms[1:], True)
    sides, relations = split(atoms, ("relation",))
    letters = [letter_of(piece) for piece in split(sides[0], ("comma",))[0]]
    if not all(letters):
        return []
    if not relations:
        return [Quantifier(letter) for letter in letters] if stated else []
    if relations[0].text not in ("=", r"\in"):
        return []
    if len(relations) > 1:
        second = len(sides[0]) + len(sides[1])
        first, others = _quantifiers(trimmed(atoms[:second]), stated), _quantifiers(atoms[second:], stated)
        return first + others if first and others else []
    if ends := range_of(sides[1]):
        return [Quantifier(letter, ends) for letter in letters]
    reals = stated and len(sides[1]) == 1 and sides[1][0].text == "R" and sides[1][0].is_plain
    return [Quantifier(letter) for letter in letters] if reals else []


def _without_remarks(atoms: Atoms) -> Atoms:
    kept: list[Atom] = []
    for at, atom in enumerate(atoms):
        if atom.kind not in ("prose", "keyword") and atom.gap < WIDE and at + 1 < len(atoms):
            kept.append(atom)
            continue
        rest = atoms[at + 1 :]
        after_operand = bool(kept) and (kept[-1].kind not in AWAITING or kept[-1].kind == "comma")
        if atom.kind == "prose" or (atom.gap == WIDE and after_operand and _is_word(atom, rest)):
            aside = re.match(_REASON, atom.text) or re.match(_CONCLUSION, atom.text)
            if re.search(_NEGATION, atom.text) and not (aside or re.search(_CONSTANT, atom.text)):
                raise Unsupported(f'the words "{atom.text}" change what the line says')
            if (not kept or kept[-1].kind in ("arrow", "logic")) and (aside or not rest or rest[0].kind in _STARTS):
                continue
            if kept and kept[-1].kind == "sign" and re.search(_CONSTANT, atom.text) and not has(rest, "sign"):
                return [*kept, atom.but(kind="constant", text="const")]
            if has(rest, "relation") and re.match(_CONCLUSION, atom.text):
                kept = [*trimmed(kept), atom.but(kind="arrow", text="implies")]
                continue
            if not after_operand:
                if aside and kept[-1].kind == "relation":
                    continue
                raise Unsupported(f'the words "{atom.text}" stand where a formula is needed')
            if has(rest, "relation") and not re.match(_REASON, atom.text):
                raise Unsupported(f'the words "{atom.text}" may change what the line says')
            break
        if atom.kind == "keyword":
            if not _is_side_condition(rest):
                raise Unsupported("a condition after a line is not supported: state it as a given")
            break
        if after_operand and not trimmed(rest) and atom.is_group("(", "[") and _is_aside(atom):
            break
        kept.append(atom)
    return trimmed(kept)


def _is_word(atom: Atom, rest: Atoms) -> bool:
    return atom.kind == "letter" and atom.font == r"\mathrm" and is_word([atom]) and atom.is_plain and not rest


def _is_side_condition(atoms: Atoms) -> bool:
    r"""`x \ne 0` only says that a divisor exists, which the kernel assumes and lists anyway."""
    relations = [atom.text for atom in atoms if atom.kind == "relation"]
    return bool(relations) and all(text == "!=" for text in relations)


def _is_aside(bracket: Atom) -> bool:
    inside = bracket.inside
    if has(inside, "prose") or (bracket.gap >= THIN and len(inside) == 1 and _is_word(inside[0], ())):
        return True
    if bracket.gap < WIDE or not bracket.is_plain:
        return False
    if has(inside, "relation") and not _is_side_condition(inside):
        raise Unsupported(f"the condition {spell(inside)} is not supported after a line: state it as a given")
    numbering = all(atom.kind == "number" or atom.text in (".", "-", "*") for atom in inside)
    return numbering or has(inside, "relation") or lone(inside) == r"\star"


def _with_commas(atoms: list[Atom]) -> Atoms:
    """A wide space between two relations separates two statements."""
    done: list[Atom] = []
    related = False
    for at, atom in enumerate(atoms):
        starts = atom.gap == WIDE and atom.kind not in ("sign", "times", *SEPARATORS)
        if related and starts and done[-1].kind not in AWAITING and has(atoms[at:], "relation"):
            done.append(Atom("comma", ",", atom.start, atom.start))
        if atom.kind in ("arrow", "relation") and done and done[-1].kind == "comma":
            done.pop()
        related = related or atom.kind == "relation"
        done.append(atom)
    return done


def with_arrows(atoms: Atoms) -> Atoms:
    r"""`\to` means "implies" before a relation, where it starts the line or follows another."""
    if not any(atom.text == r"\to" for atom in atoms):
        return atoms
    done = list(atoms)
    marks = [at for at, atom in enumerate(atoms) if atom.kind in SEPARATORS and atom.kind != "mid"]
    for before, at, after in zip([0, *marks], marks, marks[1:], strict=False):
        between = _is_comparison(atoms[after]) and (at == 0 or _is_comparison(atoms[before]))
        if atoms[at].text == r"\to" and between and any(atom.kind == "letter" for atom in walk(atoms[at:after])):
            done[at] = atoms[at].but(kind="arrow", text="implies")
    return done


def _is_comparison(atom: Atom) -> bool:
    return atom.kind == "relation" and atom.text[0] != "\\"


def without_elisions(atoms: Atoms) -> Atoms:
    r"""`a = \dots = b` says `a = b`, and `a < \dots < b` says `a < b`."""
    left_out = set[int]()
    for at, (before, dots, after) in enumerate(zip(atoms, atoms[1:], atoms[2:], strict=False)):
        if dots.kind == "dots" and _is_comparison(after) and before.text in ("=", after.text):
            left_out |= {at, at + 1}
    return [atom for at, atom in enumerate(atoms) if at not in left_out] if left_out else atoms
