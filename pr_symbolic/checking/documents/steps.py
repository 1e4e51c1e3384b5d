"""One link of a chain as a text of its own, and the way back from that text to the user's line."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from ... import tree as t
from ...kernel import Judgement, Verdict
from ...notation import ReadError
from ..report import Diagnosis, Link
from .chains import Chain, Side
from .trials import Trial

_UNBALANCED = "never closed|closes nothing|never ended"


class Judged(NamedTuple):
    side: Side
    link: Link
    inferred: tuple[str, ...] = ()


class Step(NamedTuple):
    """`right` is side number `at` of the chain. `left` may be from further back than the side before it."""

    chain: Chain
    left: Side
    at: int

    @property
    def right(self) -> Side:
        return self.chain.sides[self.at]

    @property
    def opens(self) -> bool:
        return self.at == 1

    @property
    def prefix(self) -> str:
        """What is put before the part of the line that is quoted."""
        return "" if self.opens and self.left.line is self.right.line else f"{self.left.text} "

    @property
    def start(self) -> int:
        return self.right.start if self.prefix else self.left.span[0]

    @property
    def text(self) -> str:
        return self.prefix + self.right.line.text[self.start : self.right.span[1]]

    @property
    def right_start(self) -> int:
        """Where the right side starts in the `text`."""
        return len(self.text) - len(self.right.text)

    def passed(self, trial: Trial, message: str = "") -> Judged:
        lines = sorted({fact.line for fact in trial.facts if fact.line})
        using = f"using line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}" if lines else trial.judgement.reason
        link = Link(trial.reading.claim, trial.judgement, self.right.span, trial.claim, message or using)
        return Judged(self.right, link, trial.inferred)

    def wrong(self, trial: Trial, diagnosis: Diagnosis, message: str = "") -> Judged:
        right, moved = self.right, self._moved(diagnosis)
        other = f"line {self.left.number}" if self.left.number != right.number else "the side before it"
        unequal = "the two sides are not equal" if not self.prefix else f"this does not equal {other}"
        usual = unequal if right.sign == "=" else "this does not always hold"
        said = str(trial.judgement.clash or message or usual)
        link = Link(trial.reading.claim, trial.judgement, right.span, trial.claim, said, None, lambda: moved)
        return Judged(right, link, trial.inferred)

    def _moved(self, diagnosis: Diagnosis) -> Diagnosis:
        skipped, line = len(self.prefix), self.right.line.text
        span = diagnosis.span if diagnosis.span and diagnosis.span[0] >= skipped else None
        mended = diagnosis.suggestion
        if mended and mended.startswith(self.prefix):
            mended = line[: self.start] + mended[skipped:] + line[self.right.span[1] :]
        shift = self.start - skipped
        return replace(diagnosis, suggestion=mended, span=span and (span[0] + shift, span[1] + shift))


def assumed(side: Side, statement: t.Node | None, role: str) -> Judged:
    return Judged(side, Link(statement, Judgement(Verdict.ASSUMED), side.span, message=role))


def undecided(side: Side, statement: t.Node | None, reason: str) -> Judged:
    return Judged(side, Link(statement, Judgement(Verdict.UNDECIDED, reason=reason), side.span, message=reason))


def unread(side: Side, error: t.PrSymbolicError) -> Judged:
    """Only brackets that do not pair up are `unreadable`. Anything else may be notation that we do not know."""
    if isinstance(error, ReadError) and side.error and re.search(_UNBALANCED, error.message):
        judgement = Judgement(Verdict.UNREADABLE, reason=error.message)
        return Judged(side, Link(None, judgement, (error.position, error.position + 1), message=error.message))
    return undecided(side, None, str(error))
