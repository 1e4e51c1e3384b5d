"""The reader: text in, trees out, under what has been given so far."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal, NamedTuple, cast

from ...tree import Given, Givens, Node, Premise, PrSymbolicError, Unsupported
from . import declarations, premises, spaces, statements
from .atoms import Atoms, has, split
from .errors import MAX_LENGTH, ReadError
from .expressions import Reading
from .knowledge import Knowledge
from .remarks import clean, trimmed
from .runs import whole_names
from .structure import layout

Arrow = Literal["", "implies", "iff", "implied"]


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
        knowledge.names |= whole_names(new, knowledge.usage.values)
        for text in new:
            with suppress(PrSymbolicError):
                atoms = layout(text, knowledge.names)
                knowledge.usage.scan(atoms)
                knowledge.texts[text] = atoms
        knowledge.usage.settle()
        for text in new:
            if (r"\in" in text or "∈" in text) and text in knowledge.texts:
                with suppress(PrSymbolicError):
                    spaces.foresee(knowledge, knowledge.texts[text])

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
        return premises.premise(self._knowledge, statement)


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
