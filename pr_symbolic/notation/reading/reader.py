"""The reader: text in, trees out, under what has been given so far."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal, NamedTuple, cast

from ...tree import Given, Givens, Node, Premise, PrSymbolicError, ShapeError, Unsupported
from . import abstract, declarations, premises, spaces, statements
from .atoms import Atoms, split
from .errors import MAX_LENGTH, ReadError
from .expressions import Reading
from .knowledge import Knowledge
from .outline import is_abstract_statement
from .remarks import clean, trimmed, with_arrows, without_elisions
from .runs import whole_names
from .sizes import refuse_doubtful_clash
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
        """One expression or statement. Relations that the kernel does not know, such as `\\perp`, stay as written."""
        with _errors_in(text):
            if is_abstract_statement(atoms := self._atoms(text)):
                r = Reading(self._knowledge)
                return r.sizes.fit(abstract.value(r, atoms, 0), self._knowledge)
            clauses = self._clauses(without_elisions(atoms), None)
            if not clauses:
                raise ReadError("there is no mathematics here", 0)
        if len(clauses) > 1:
            raise Unsupported("arrows join several statements, and one was expected")
        return clauses[0].statement

    def line(self, text: str, previous: Node | None = None) -> Line:
        """One line of working. `previous` is the last right-hand side."""
        with _errors_in(text):
            clauses = self._clauses(self._atoms(text), previous)
        for clause in clauses:
            refuse_doubtful_clash(clause.statement)
        return Line(clauses)

    def _clauses(self, atoms: Atoms, previous: Node | None) -> tuple[Clause, ...]:
        pieces, arrows = split(with_arrows(clean(atoms).atoms), ("arrow",))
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
    except ShapeError as clash:
        raise Unsupported(f"what it means depends on shapes that do not fit ({clash})") from clash
