"""What students commonly write, and a teacher reads as it was meant: the words before a formula, and a direction."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ... import tree as t
from ...kernel import Judgement, Verdict
from ...notation import Reader
from ...tree.build import factors_of, mul, parts_of
from ..premises import is_range
from ..report import LineReport, Link
from .forms import mentions
from .goals import Goal

DEFINING = ("define", "define-right", "assert")
"""The styles of a relation that is written as a definition."""

_ASSUMING = r"(?i)(?:\b(?:assume|suppose)(?: that)?|假设)\W*$"
_NAMING = r"(?i)(?:\b(?:let|define)|[令设记]|定义)\W*$"
_SUPPOSING = r"(?i)(?:\b(?:if|when|whenever|unless|case \w*|provided|assuming|for)(?: that)?|如果|对于|[若当])\W*$"
_INSTANCING = r"(?i)(?:\b(?:with|at|take|taking|e\.g)|代入|取)\W*$"
LIST = r"(?i)\s*(?:[,，、]|,? ?and|和)\s*"
"""What stands between the formulas of a list."""

_DOUBTING = r"(?i)\b(?:not|try)(?: that)?\W*$|(?:\bfor (?:example|instance)|\be\.g\.|例如|比如)[^.。]*$"
_EXPLAINING = r"(?i)(?:\b(?:where|with)|其中)\W*$"
_SENTENCE_END = r"[.!?;。！？；]"


class Written(NamedTuple):
    """A line of working, and the words before it."""

    text: str
    number: int
    lead: str = ""

    def _follows(self, cue: str) -> bool:
        opening = re.match(r"\s*(?:\\(?:text[a-z]*|mbox)\s*\{[^{}]*\}|[\u4e00-\u9fff]+)", self.text)
        return bool(re.search(cue, self.lead + (opening[0] if opening else "")))

    @property
    def supposes(self) -> bool:
        """It stands after a word such as "if" or "with", and may be a case."""
        return self._follows(_SUPPOSING) or self._follows(_INSTANCING)

    @property
    def is_unclaimed(self) -> bool:
        """It stands after "if", "not" or "for example"."""
        return self._follows(_SUPPOSING) or self._follows(_DOUBTING)

    @property
    def explains(self) -> bool:
        """It stands after "where", and so may name something that was used before it."""
        return self._follows(_EXPLAINING)

    @property
    def continues_sentence(self) -> bool:
        return bool(self.lead.strip()) and not re.search(_SENTENCE_END, self.lead)

    def unjudged(self, verdict: Verdict, message: str) -> LineReport:
        """The report on it, if it is not put to the kernel."""
        link = Link(None, Judgement(verdict, reason=message), (0, len(self.text)), message=message)
        return LineReport(self.number, self.text, (link,))

    def asserts(self, statement: t.Node, answer: Sequence[Goal]) -> bool:
        """It is put forward as a definition or an assumption.

        "Let" before a whole equation only sets it up, unless that is the answer with its symbols moved about.
        """
        if statement.style in DEFINING or self._follows(_ASSUMING):
            return True
        if not self._follows(_NAMING):
            return False
        names = any(isinstance(side, t.Symbol | t.Apply) for side in statement.children)
        return names or any(mentions(statement) == mentions(goal.statement) for goal in answer)

    def sets_case(self, statement: t.Node, after_case: bool) -> bool:
        """As in "when i = j", or a range anywhere in a sentence, as in "take data with n > 1"."""
        if self.supposes or (after_case and re.fullmatch(LIST, self.lead)):
            return all(any(isinstance(side, t.Symbol) for side in part.children) for part in parts_of(statement))
        in_sentence = re.search(r"\w[^.。:：\n]*$", self.lead) or self._follows(_ASSUMING)
        return bool(in_sentence) and is_range(t.Premise(statement))


def statements_in(line: Written, reader: Reader) -> list[t.Node]:
    """None if it cannot be read. The reader learns nothing from it."""
    try:
        return [clause.statement for clause in reader.copy().line(line.text, t.ZERO).clauses]
    except t.PrSymbolicError:
        return []


def as_direction(statement: t.Node, answer: Sequence[Goal], known: Collection[t.Key]) -> t.Relation | None:
    r"""Where only a direction is asked for, `w = c v` with some new number `c` says `w \propto v`.

    An equation with the unknown on one side only says no more, since it merely chooses a length.
    """
    unknowns = [goal.unknown for goal in answer if goal.unknown and goal.is_direction]
    if not (unknowns and isinstance(statement, t.Relation) and statement.operator == "="):
        return None
    if statement.left.is_scalar:
        return None
    sides = [mul(*(f for f in factors_of(side) if not _is_new_number(f, known))) for side in statement.children]
    if (
        sides == list(statement.children)
        and sum(any(each.key in side.free for each in unknowns) for side in sides) != 1
    ):
        return None
    return statement.replace(operator="propto", left=sides[0], right=sides[1])


def _is_new_number(factor: t.Node, known: Collection[t.Key]) -> bool:
    return factor.is_scalar and any(key not in known for key in factor.free)
