"""A step that did not pass, with the circumstances that decide how much it takes to call it wrong."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from ..diagnosis import Slip
from .scope import MOMENT, Fact, Position
from .trials import Trial


class Accused(NamedTuple):
    """The `text` of a step. If it `continues`, only its right side is its own. If `wary`, only a near miss convicts.

    It may be the one that `opens` its chain. If it `may_be_new`, it may be a definition or a premise, which can differ
    from an earlier one by a token. It may be worked out from a `source`, and an `arrow` or a bare line break may join
    the two. `name` is the symbol that it would define. Its left side is sound if the step that led to it passed.
    In a chain that `equals_zero`, a factor may be divided out.
    """

    text: str
    position: Position
    continues: bool
    wary: bool
    opens: bool
    may_be_new: bool
    name: str = ""
    left_is_sound: bool = False
    equals_zero: bool = False
    source: Fact | None = None
    arrow: bool = False

    def slip(self, trial: Trial) -> Slip:
        before, claim = trial.last_premise if self.source else None, trial.claim
        return Slip(
            self.text, claim, claim, trial.kernel, trial.judgement, trial.reading.reader, before, self.continues
        )

    def written_slip(self, trial: Trial) -> Slip:
        """For what looks at the text, and asks nothing of the kernel."""
        return replace(self.slip(trial), statement=trial.reading.claim)

    def is_premise(self, fact: Fact) -> bool:
        return bool(fact.line) and not fact.name and fact is not self.source

    def is_stale(self, trial: Trial) -> bool:
        """Another section may have been about another example."""
        return any(fact.line and fact.position.section != self.position.section for fact in trial.facts)

    def is_borrowed(self, trial: Trial) -> bool:
        """Whether it rests on what may have held in one example only.

        That is a number or a passing name from an earlier part, or a passing name for a mean or a variance.
        """

        def is_doubtful(fact: Fact) -> bool:
            if fact.passing and re.match(MOMENT, fact.text.partition(":=")[2]):
                return True
            numeric = bool(fact.name) and not fact.names and "(" not in fact.text
            return fact.position != self.position and (fact.passing or numeric)

        return any(is_doubtful(fact) for fact in trial.facts if fact.line)

    def is_superseded(self, trial: Trial) -> bool:
        """Whether it rests on what an earlier exercise or example supposed, or said of the symbol that it defines."""
        earlier = (fact for fact in trial.facts if fact.line and fact.position != self.position)
        return any(fact.name in (self.name, "") for fact in earlier)
