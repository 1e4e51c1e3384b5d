"""What TeX calls an atom: a token or a bracketed list, with its scripts. A formula is a list of them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

TOUCHING, SPACED, THIN, WIDE = range(4)

SEPARATORS = frozenset({"relation", "arrow", "comma", "mid", "logic", "keyword", "prose", "row", "cell"})
"""The kinds that end an expression."""

AWAITING = SEPARATORS | {"sign", "times", "function", "big", "partial", "nabla", "left bar"}
"""The kinds after which an operand is due."""


class Atom:
    """`gap` is the space before it. Atoms are shared between readings, so only `structure` may change one."""

    font = ""
    parts: Sequence[Atoms] = ()
    sub: Atoms = ()
    sup: Atoms = ()
    primes = 0
    close = ""  # A group's closing bracket, named by the opening one that it matches.
    width = 0  # A grid's number of columns.
    base_end = 0  # Where it ends without its superscript and primes, if those come last.
    stretched = False  # A bar after \left or \right.
    summation = False  # A Σ that was written with the summation sign.

    def __init__(self, kind: str, text: str, start: int, end: int, gap: int = TOUCHING) -> None:
        self.kind = kind
        self.text = text
        self.start = start
        self.end = end
        self.gap = gap

    @property
    def is_plain(self) -> bool:
        return not (self.sub or self.sup or self.primes)

    @property
    def inside(self) -> Atoms:
        return self.parts[0]

    def is_group(self, *brackets: str) -> bool:
        return self.kind == "group" and self.text in brackets

    def but(self, **changes: object) -> Atom:
        copy = object.__new__(Atom)
        copy.__dict__.update(self.__dict__, **changes)
        return copy


Atoms = Sequence[Atom]


class Row:
    """A cursor over a list of atoms."""

    def __init__(self, atoms: Atoms) -> None:
        self.atoms = atoms
        self.at = 0

    def peek(self) -> Atom | None:
        return self.atoms[self.at] if self.at < len(self.atoms) else None

    def take(self) -> Atom:
        self.at += 1
        return self.atoms[self.at - 1]

    def take_until(self, stop: int) -> Atoms:
        taken, self.at = self.atoms[self.at : stop], stop
        return taken

    def span_from(self, first: Atom) -> tuple[int, int]:
        """From `first` to the last atom taken."""
        return first.start, self.atoms[self.at - 1].end


def group(bracket: str, inside: Atoms, start: int, end: int, gap: int = TOUCHING) -> Atom:
    atom = Atom("group", bracket, start, end, gap)
    atom.parts, atom.close = (inside,), bracket
    return atom


def span(atoms: Atoms) -> tuple[int, int]:
    return atoms[0].start, atoms[-1].end


def split(atoms: Atoms, kinds: Collection[str], texts: Collection[str] = ()) -> tuple[list[Atoms], list[Atom]]:
    """The pieces between separators of these kinds (and texts, if any are named), and the separators."""
    pieces, separators, start = list[Atoms](), list[Atom](), 0
    for at, atom in enumerate(atoms):
        if atom.kind in kinds and (not texts or atom.text in texts):
            pieces.append(atoms[start:at])
            separators.append(atom)
            start = at + 1
    pieces.append(atoms[start:])
    return pieces, separators


def items(atoms: Atoms) -> list[Atoms]:
    return split(atoms, ("comma",), (",",))[0]


def has(atoms: Atoms, *kinds: str) -> bool:
    return any(atom.kind in kinds for atom in atoms)


def is_dots(atoms: Atoms) -> bool:
    return bool(atoms) and all(atom.kind == "dots" for atom in atoms)


def is_sum(atoms: Atoms) -> bool:
    return has(atoms[1:], "sign")


def lone(atoms: Atoms, kind: str = "letter") -> str:
    """The text of the only atom, if it is of this kind and has no scripts. Otherwise the empty string."""
    return atoms[0].text if len(atoms) == 1 and atoms[0].kind == kind and atoms[0].is_plain else ""


def is_transposed(atom: Atom) -> bool:
    return lone(atom.sup) in ("T", r"\top")


def walk(atoms: Atoms) -> Iterator[Atom]:
    for atom in atoms:
        yield atom
        for inner in (*atom.parts, atom.sub, atom.sup):
            if inner:
                yield from walk(inner)


def term_end(atoms: Atoms, start: int) -> int:
    """Where the term that starts at `start` ends."""
    for at in range(start, len(atoms)):
        kind = atoms[at].kind
        if kind in SEPARATORS or (kind == "sign" and at > start and atoms[at - 1].kind not in AWAITING):
            return at
    return len(atoms)


BRACKETS = {
    "(": "()",
    "[": "[]",
    "{": "{}",
    r"\{": (r"\{", r"\}"),
    "<": (r"\langle ", r"\rangle "),
    "|": "||",
    "||": (r"\|", r"\|"),
    "floor": (r"\lfloor ", r"\rfloor "),
    "ceil": (r"\lceil ", r"\rceil "),
}
_LATEX = {"<=": "le", ">=": "ge", "!=": "ne", "|": "mid", "||": "parallel", "infinity": "infty", "for": "forall"}
_LATEX |= {"count": "#", "mod": "bmod"}


def spell(atoms: Atoms) -> str:
    """Canonical LaTeX without fonts, for a label or for notation that is kept as written."""
    text, after_command = "", False
    for atom in atoms:
        piece = _nucleus(atom) + script("_", atom.sub) + script("^", atom.sup) + "'" * atom.primes
        text += " " + piece if after_command and piece[:1].isalpha() else piece
        after_command = "\\" in piece and piece.rpartition("\\")[2].isalpha()
    return text


def script(mark: str, atoms: Atoms) -> str:
    if not atoms:
        return ""
    text = spell(atoms)
    return mark + (text if len(text) == 1 or (text[:1] == "\\" and text[1:].isalpha()) else "{" + text + "}")


def _nucleus(atom: Atom) -> str:
    kind, text = atom.kind, atom.text
    if kind in ("letter", "number"):
        return text
    if kind == "group":
        return BRACKETS[text][0] + spell(atom.inside) + BRACKETS[atom.close][1]
    if atom.parts:
        command = text if kind == "accent" else r"\sqrt" if kind == "root" else "\\" + text
        return command + "".join("{" + spell(part) + "}" for part in atom.parts if part)
    if text in _LATEX:
        return "\\" + _LATEX[text]
    if kind in ("prose", "keyword", "logic") or text == "const":
        return r"\text{" + "".join(c for c in text if c.isalnum() or c in " .-+<=>") + "}"
    return "\\" + text if text.isalpha() and text != "d" else text
