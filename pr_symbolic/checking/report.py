"""What checking gives back. Evidence and diagnosis are worked out when they are first asked for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from ..kernel import Counterexample, Judgement, Verdict, combined
from ..notation.latex import to_latex
from ..tree import Node

Span = tuple[int, int]


class Mistake(StrEnum):
    SIGN = "sign"
    FACTOR = "factor"
    TERM = "term"
    TRANSPOSE = "transpose"
    ORDER = "order"
    INVERSE = "inverse"
    EXPONENT = "exponent"
    INDEX = "index"
    SYMBOL = "symbol"
    SHAPE = "shape"
    DOMAIN = "domain"
    LOST_ROOT = "lost-root"
    DIRECTION = "direction"
    RULE = "rule"
    OTHER = "other"


@dataclass(frozen=True)
class Diagnosis:
    """`suggestion` is the whole line mended, which the kernel has passed. `span` is the part of the line at fault."""

    mistake: Mistake
    counterexample: Counterexample | None = None
    suggestion: str | None = None
    hint: str = ""
    span: Span | None = None


@dataclass(frozen=True)
class Link:
    """One statement of a line: a relation of a chain, a whole equation, a definition or an opening expression.

    `span` is its right-hand side in the line's text. `claim` is what the kernel judged, which may differ from the
    statement: the line before, after an `\\iff`, or the start of the chain against this side.
    `message` says what was found, and `follows_from` names the wrong line that this one carries on from.
    """

    statement: Node | None
    judgement: Judgement
    span: Span
    claim: Node | None = None
    message: str = ""
    follows_from: int | None = None
    diagnose: Callable[[], Diagnosis] | None = field(default=None, repr=False, compare=False)

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @cached_property
    def diagnosis(self) -> Diagnosis | None:
        return self.diagnose() if self.diagnose else None

    @property
    def mistake(self) -> Mistake | None:
        return self.diagnosis.mistake if self.diagnosis else None

    @property
    def counterexample(self) -> Counterexample | None:
        return self.diagnosis.counterexample if self.diagnosis else None

    @property
    def suggestion(self) -> str | None:
        return self.diagnosis.suggestion if self.diagnosis else None

    def __getstate__(self) -> dict[str, object]:
        return {**self.__dict__, "diagnosis": self.diagnosis, "diagnose": None}


@dataclass(frozen=True)
class LineReport:
    """A line stands or falls with its worst link, and `reading` shows how it was read."""

    number: int
    latex: str
    links: tuple[Link, ...]
    reading: tuple[Node, ...] = ()

    @cached_property
    def _judgement(self) -> Judgement:
        return combined([link.judgement for link in self.links])

    @property
    def verdict(self) -> Verdict:
        return self._judgement.verdict

    @property
    def worst(self) -> Link:
        return next(link for link in self.links if link.verdict is self.verdict)

    @property
    def mistake(self) -> Mistake | None:
        return self.worst.mistake

    @property
    def counterexample(self) -> Counterexample | None:
        return self.worst.counterexample

    @property
    def suggestion(self) -> str | None:
        return self.worst.suggestion

    @property
    def hint(self) -> str:
        return self.worst.diagnosis.hint if self.worst.diagnosis else ""

    @property
    def message(self) -> str:
        return self.worst.message

    @property
    def conditions(self) -> tuple[str, ...]:
        """What a pass takes for granted, in LaTeX."""
        return tuple(map(to_latex, self._judgement.conditions))

    @property
    def follows_from(self) -> int | None:
        return (
            next((link.follows_from for link in self.links if link.follows_from), None) if self.verdict.passed else None
        )

    def __repr__(self) -> str:
        return f"LineReport({self.number}, {self.latex!r}, {self.verdict.value})"


@dataclass(frozen=True)
class Report:
    """`problems` are with the givens. `inferred` says what the reader had to guess."""

    lines: tuple[LineReport, ...]
    problems: tuple[str, ...] = ()
    inferred: tuple[str, ...] = ()

    @property
    def first_wrong(self) -> int | None:
        return next((line.number for line in self.lines if line.verdict is Verdict.WRONG), None)

    def _repr_html_(self) -> str:
        from .. import report_html

        return report_html(self)
