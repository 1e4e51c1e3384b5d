"""Slips that change how a step is read, so that the text has to be mended and read afresh.

A transpose changes the shapes that are inferred, an index letter changes the ranges, and any slip among the terms
around dots leaves no pattern to read.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ... import tree as t
from ...notation.reading.atoms import Atom, walk
from ...notation.reading.structure import layout
from ...notation.text import latex_to_text, to_text
from ..report import Diagnosis, Mistake, Span
from .readings import Declared, eased_by_a_transpose

_MOST_TRANSPOSES = 4
_INDICES = ("i", "j", "k", "n")
_TRANSPOSE = r"\^\s*(?:\{\s*(?:\\[a-z]+\s*\{?\s*T\s*\}?|T|\\top|\\intercal)\s*\}|\\[a-z]+\s*\{?\s*T\}?|T|\\top)\s*$"
_BRACKETED = r"(?:\\left)?\((?:[^()]|\([^()]*\))*\)"
_DOTS = r"(?:\\[clvd]?dots[bc]?(?![a-z])|\.\.\.+|[…⋯⋮⋱])"


class Retyping(NamedTuple):
    """Puts `new` in a `span` of the text."""

    span: Span
    new: str
    mistake: Mistake
    hint: str

    def into(self, text: str) -> str:
        return text[: self.span[0]] + self.new + text[self.span[1] :]

    def diagnosis(self, text: str) -> Diagnosis:
        return Diagnosis(self.mistake, None, self.into(text), self.hint, self.span)


def transposes(text: str, around: Sequence[str], declared: Mapping[t.Key, Declared]) -> Iterator[Retyping]:
    for node in eased_by_a_transpose(text, around, declared)[:_MOST_TRANSPOSES]:
        span = node.span or (0, 0)
        own = text[span[0] : span[1]]
        if isinstance(node, t.Transpose):
            hint = f"{to_text(node.operand)} should not be transposed"
            yield Retyping(span, re.sub(_TRANSPOSE, " ", own), Mistake.TRANSPOSE, hint)
        else:
            closed = re.fullmatch(_BRACKETED, own) or (isinstance(node, t.Symbol) and "^" not in own)
            new = f"{own}^T " if closed else f"({own})^T "
            yield Retyping(span, new, Mistake.TRANSPOSE, f"{to_text(node)} should be transposed")


def stray_indices(text: str, start: int) -> Iterator[Retyping]:
    """An index letter from `start` on that stands nowhere else, or only for the sums before it, becomes another."""
    atoms = list(walk(layout(text)))
    scripts = [inner for atom in atoms for inner in walk((*atom.sub, *atom.sup)) if inner.text in _INDICES]
    letters = list({atom.start: atom for atom in scripts if atom.kind == "letter"}.values())
    own = [atom for atom in letters if atom.start >= start]
    everywhere = {atom.start: atom.text for atom in atoms if atom.kind == "letter"}
    uses = Counter(letter for at, letter in everywhere.items() if at >= start)
    bound = {inner.text for atom in atoms if atom.kind == "big" for inner in atom.sub[:1]}
    shared = {letter for at, letter in everywhere.items() if at < start} - bound
    for atom in (each for each in own if uses[each.text] == 1 and each.text not in ("n", *shared)):
        for other in dict.fromkeys(each.text for each in (*own, *letters) if each.text != atom.text):
            yield _replacing(text, atom, other, Mistake.INDEX)


def around_dots(text: str, start: int) -> Iterator[Retyping]:
    """Each sign, digit and index letter from `start` on is changed in the ways that it is often mistyped."""
    if not re.search(_DOTS, text[start:]):
        return
    atoms = [atom for atom in walk(layout(text)) if atom.start >= start]
    letters = dict.fromkeys(atom.text for atom in atoms if atom.kind == "letter" and atom.text in _INDICES)
    for atom in atoms:
        if atom.kind == "sign":
            yield _replacing(text, atom, "+" if atom.text == "-" else "-", Mistake.SIGN)
        elif atom.kind == "number" and atom.text.isdigit():
            for at in range(atom.start, atom.start + len(atom.text)):
                near = (int(text[at]) + step for step in (-1, 1)) if text[at].isdigit() else ()
                digit = atom.but(start=at, text=text[at])
                yield from (_replacing(text, digit, str(each), Mistake.INDEX) for each in near if 0 < each < 10)
        elif atom.text in letters:
            yield from (_replacing(text, atom, other, Mistake.INDEX) for other in letters if other != atom.text)


def without_dots(text: str, filler: str) -> str:
    """Only the terms or the entries that are written out, with a number for those that are not."""
    return re.sub(_DOTS, " ", re.sub(rf"((?:[-+,;&]|\\\\)\s*){_DOTS}", rf"\g<1>{filler}", text))


def _replacing(text: str, atom: Atom, new: str, mistake: Mistake) -> Retyping:
    span = atom.start, atom.start + 1
    return Retyping(span, new, mistake, f"{latex_to_text(text[span[0]])} should be {new}")
