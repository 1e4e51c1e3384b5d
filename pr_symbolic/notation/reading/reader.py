"""The reader: text in, trees out, under what has been given so far."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal, NamedTuple, cast

from ...tree import Given, Givens, Node, Premise, PrSymbolicError, Unsupported
from . import declarations, statements
from .atoms import Atoms, has, split
from .errors import MAX_LENGTH, ReadError
from .expressions import Reading
from .knowledge import Knowledge
from .remarks import clean, trimmed
from .structure import layout
from .vocabulary import EMBEDDED, SHORT_GREEK, WORDS

Arrow = Literal["", "implies", "iff", "implied"]

_WORD = r"(?<![\\A-Za-z])[A-Za-z]{2,}(?![A-Za-z])"
_CALLED = r"(?<![\\A-Za-z_^])([A-Za-z]{3,})\("
_DECLARED = r"\s*((?:[A-Za-z]+\s*,\s*)*[A-Za-z]+)\s*(?:\([^()]*\)\s*)?(?::=|≔|\\triangleq|\\coloneqq|\\in\b|∈|\\sim\b)"
_BOUNDED = (
    r"\s*(?:[\d.]+\s*(?:<=?|\\leq?\b|≤)\s*)?((?:[A-Za-z]+\s*,\s*)*[A-Za-z]+)\s*"
    r"(?:(?:[<>]=?|\\[lg]eq?(?![a-z])|[≤≥])\s*[\d.]+\s*)?$"
)


class Clause(NamedTuple):
    """If it `continues`, its text starts with a relation, and the left side came from the line before."""

    arrow: Arrow
    statement: Node
    continues: bool


class Line(NamedTuple):
    """A line of working, split at its arrows. It has no clauses if it holds no mathematics."""

    clauses: tuple[Clause, ...]


class Reader:
    """Reads the whole of a text, or raises `ReadError` (malformed) or `Unsupported` (well formed, but not read)."""

    def __init__(self) -> None:
        self._knowledge = Knowledge()

    def copy(self) -> Reader:
        """An independent reader that knows what this one does."""
        other = object.__new__(Reader)
        other._knowledge = self._knowledge.copy()
        return other

    @property
    def givens(self) -> Givens:
        """All so far, with the declarations and laws that reading has implied."""
        return self._knowledge.givens

    @property
    def inferred(self) -> list[str]:
        """What was guessed, in plain sentences."""
        return self._knowledge.inferred

    def survey(self, *texts: str) -> None:
        """Looks ahead, to learn which subscripts are indices, their ranges, and the shapes to come. Never raises."""
        knowledge = self._knowledge
        new = [text for text in dict.fromkeys(texts) if text not in knowledge.texts and len(text) <= MAX_LENGTH]
        self._learn_names(new)
        for text in new:
            with suppress(PrSymbolicError):
                atoms = layout(text, knowledge.names)
                knowledge.usage.scan(atoms)
                knowledge.texts[text] = atoms
        knowledge.usage.settle()
        for text in new:
            if (r"\in" in text or "∈" in text) and text in knowledge.texts:
                with suppress(PrSymbolicError):
                    declarations.foresee(knowledge, knowledge.texts[text])

    def _learn_names(self, texts: list[str]) -> None:
        """A run of letters is one name if it is declared or defined, or bounded alone and looks like a name."""
        names: set[str] = set()
        for text in texts:
            if not re.search(_WORD, text):
                continue
            if found := re.match(_DECLARED, text):
                names.update(re.findall(_WORD, found[1]))
            elif (found := re.match(_BOUNDED, text)) and re.search(r"\d", text):
                names.update(word for word in re.findall(_WORD, found[1]) if not self._is_product(word, texts))
            names.update(word for word in re.findall(_CALLED, text) if self._is_function_name(word, texts))
            names.update(word for word in SHORT_GREEK if word in text and self._is_greek(word, texts))
            names.update(re.findall(r"\\(?:text|mathrm|mathit)\{([A-Z]{2,})\}", text))
        if names := {name for name in names if name not in WORDS} - self._knowledge.names:
            self._knowledge.names |= names

    def _is_product(self, word: str, texts: list[str]) -> bool:
        """`ab > 0` bounds a product if `a` or `b` is used apart."""
        known = self._knowledge
        everything = re.sub(r"\\[A-Za-z]+", " ", " ".join(texts))
        apart = {*re.findall(r"(?<![A-Za-z])[A-Za-z](?![A-Za-z])", everything), *known.usage.values}
        apart.update(name for name, _ in known.symbols)
        return all(letter in apart for letter in word) or (
            len(word) == 2 and word.islower() and word not in SHORT_GREEK
        )

    def _is_function_name(self, word: str, texts: list[str]) -> bool:
        """`solve(x)` is no product, though `abc(x + 1)` and `xlog(x)` are."""
        return bool(re.search("[eiou]", word)) and not re.search(EMBEDDED, word) and not self._is_product(word, texts)

    def _is_greek(self, word: str, texts: list[str]) -> bool:
        return any(word in re.findall(_WORD, text) for text in texts) and not self._is_product(word, texts)

    def _atoms(self, text: str) -> Atoms:
        if text not in self._knowledge.texts:
            self.survey(text)
        return layout(text, self._knowledge.names)

    def given(self, text: str) -> tuple[Given, ...]:
        """Reads one given, or several joined by commas, and adds them to what is known."""
        with _errors_in(text):
            atoms = self._atoms(text)
            if not atoms:
                raise ReadError("there is no mathematics here", 0)
            return tuple(declarations.read_given(self._knowledge, atoms))

    def adopt(self, *givens: Given) -> None:
        """Adds records that were built in Python."""
        for given in givens:
            self._knowledge.adopt(given)

    def read(self, text: str) -> Node:
        """One expression or statement."""
        with _errors_in(text):
            clauses = self._clauses(text, None)
            if not clauses:
                raise ReadError("there is no mathematics here", 0)
        if len(clauses) > 1:
            raise Unsupported("arrows join several statements, and one was expected")
        return clauses[0].statement

    def line(self, text: str, previous: Node | None = None) -> Line:
        """One line of working. `previous` is the last right-hand side."""
        with _errors_in(text):
            return Line(self._clauses(text, previous))

    def _clauses(self, text: str, previous: Node | None) -> tuple[Clause, ...]:
        atoms = clean(self._atoms(text)).atoms
        pieces, arrows = split(_with_arrows(atoms), ("arrow",))
        clauses: list[Clause] = []
        for arrow, piece in zip(("", *(arrow.text for arrow in arrows)), pieces, strict=True):
            if piece := trimmed(piece):
                r = Reading(self._knowledge)
                continues = piece[0].kind == "relation"
                node = statements.statement(r, piece, previous if continues and not clauses else None)
                clauses.append(Clause(cast("Arrow", arrow), r.sizes.fit(node, self._knowledge), continues))
        return tuple(clauses)

    def premise(self, statement: Node) -> Premise:
        """The statement as a premise, with the free indices that mean "for every index"."""
        return declarations.premise(self._knowledge, statement)


@contextmanager
def _errors_in(text: str) -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        error.text = text
        raise


def _with_arrows(atoms: Atoms) -> Atoms:
    r"""`\to` means "implies" where it starts a line or stands between two relations."""
    if not any(atom.text == r"\to" for atom in atoms):
        return atoms
    pieces = split(atoms, ("relation",), (r"\to",))[0]
    if all(has(piece, "relation") for piece in pieces[not pieces[0] :]):
        return [atom.but(kind="arrow", text="implies") if atom.text == r"\to" else atom for atom in atoms]
    return atoms
