"""An exercise once it has been read and checked."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ... import tree as t
from ...kernel import Kernel, Verdict
from ...notation import Line, Reader, ReadError
from ...notation.reading.knowledge import nodes_of
from ...tree.build import parts_of
from ...tree.unfold import Unfolder
from ..premises import is_range
from .exercise import Exercise, ExerciseError
from .forms import sketch
from .goals import Goal, goals_in

if TYPE_CHECKING:
    from ..workers import Workers


class ClaimReader(Reader):
    """Reads `:=` as `=`, so that no line of working defines anything by itself, and each of `meanings` as its value."""

    def __init__(self) -> None:
        super().__init__()
        self.meanings: dict[t.Node, t.Node] = {}

    def line(self, text: str, previous: t.Node | None = None) -> Line:
        clauses = super().line(text, previous).clauses
        return Line(tuple(clause._replace(statement=self._as_claim(clause.statement)) for clause in clauses))

    def _as_claim(self, statement: t.Node) -> t.Node:
        statement = self._meant(statement) if self.meanings else statement
        return statement.replace(style="assert") if statement.style == "define" else statement

    def _meant(self, node: t.Node) -> t.Node:
        return self.meanings[node].replace(span=node.span) if node in self.meanings else node.map(self._meant)


class Problem:
    """Raises `ExerciseError`. It keeps no kernel, so that no submission's mark can depend on another."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        reader, answers, milestones = self._read()
        self.givens = reader.givens
        if objection := Kernel(self.givens).objection():
            raise ExerciseError(objection)
        self.symbols = _symbols(self.givens, [*answers, *milestones])
        unfold = Unfolder(self.givens)
        self.stated = {sketch(unfold(part)) for each in self.givens.premises for part in parts_of(each.statement)}
        parts = [goal for written in answers for goal in self._goals(written, "the answer")]
        self.answer = tuple(goal for goal in parts if sketch(unfold(goal.statement)) not in self.stated)
        if not self.answer:
            raise ExerciseError("the answer is one of the givens")
        self.milestones = tuple(self._goals(written, "a milestone") for written in milestones)

    @property
    def is_pure(self) -> bool:
        """Where the answer is itself a plain identity, so is all its working."""
        return all(goal.identity for goal in self.answer)

    def reader(self) -> ClaimReader:
        """A reader for one submission. The exercise is read before it, so nothing in it changes what that means."""
        return self._read()[0]

    def _read(self) -> tuple[ClaimReader, list[t.Node], list[t.Node]]:
        exercise, reader = self.exercise, ClaimReader()
        milestones = [milestone.line for milestone in exercise.milestones]
        reader.survey(*exercise.given, *exercise.answer, *milestones)
        for text in exercise.given:
            with _reading("the given", text):
                reader.given(text)
        read: dict[str, t.Node] = {}
        for text in (*exercise.answer, *milestones):
            with _reading("the answer" if text in exercise.answer else "the milestone", text):
                read[text] = reader.read(text)
                _ = read[text].shape
        return reader, [read[text] for text in exercise.answer], [read[text] for text in milestones]

    def _goals(self, written: t.Node, name: str) -> tuple[Goal, ...]:
        for claim in parts_of(written) if isinstance(written, t.Statement) else ():
            if isinstance(claim, t.Relation) and claim.left == claim.right:
                raise ExerciseError(f"{name} has the same thing on both sides")
            judgement = Kernel(self.givens).judge(claim)
            if judgement.verdict is Verdict.WRONG:
                hint = "" if not all(map(is_range, self.givens.premises)) else ". Is the equation to solve a given?"
                raise ExerciseError(f"{name} does not follow from the givens: {judgement.counterexample}{hint}")
            if not judgement.verdict.passed:
                raise ExerciseError(f"{name} could not be checked against the givens: {judgement.reason}")
        return tuple(goals_in(written, self.givens))


def _symbols(givens: t.Givens, results: list[t.Node]) -> dict[t.Key, t.Symbol]:
    """The exercise's own symbols. A letter that only runs over a family, as the `i` of `x_i` does, is not one."""
    found = {key: symbol for node in results for key, symbol in node.free.items()}
    for given in givens:
        running = given.every if isinstance(given, t.Premise) else given.symbol.indices
        dummies = {key for index in running for key in index.free}
        nodes = (*nodes_of(given), *(given.parameters if isinstance(given, t.Definition) else ()))
        found |= {key: symbol for node in nodes for key, symbol in node.free.items() if key not in dummies}
    return found


@contextmanager
def _reading(name: str, text: str) -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        raise ExerciseError(f"{name} {text} cannot be read, at character {error.position + 1}: {error}") from error
    except (t.Unsupported, t.ShapeError) as error:
        raise ExerciseError(f"{name} {text} cannot be used: {error}") from error


@lru_cache(maxsize=32)
def problem_of(exercise: Exercise) -> Problem:
    """A worker reads each exercise once."""
    return Problem(exercise)


def verify(exercise: Exercise, file: Path, workers: Workers) -> None:
    """Raises `ExerciseError` unless the answer and the milestones follow from the givens, within a worker's caps."""
    try:
        workers.outcome(workers.submit(_verify, exercise))
    except t.PrSymbolicError as error:
        raise ExerciseError(f"{file}: {error}") from error


def _verify(exercise: Exercise) -> None:
    problem_of(exercise)
