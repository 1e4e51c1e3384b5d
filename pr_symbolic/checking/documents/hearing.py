"""A step in its surroundings, which say how to read it and what it may rest on."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from ...notation.reading.outline import named_by, names_in
from . import cues
from .accused import Accused
from .roles import CALCULUS, ZERO
from .scope import Context, Fact, Scope
from .steps import Step
from .trials import Trial, trials
from .usual import usual_facts

_AROUND = 2
"""How many sides on either hand of a step help to read it."""


class Hearing:
    """`later` are facts from the words after the step."""

    def __init__(self, step: Step, scope: Scope, later: Sequence[Fact], left_is_sound: bool) -> None:
        self.step, self.scope, self._later, self._left_is_sound = step, scope, later, left_is_sound

    @cached_property
    def fact(self) -> Fact:
        """What the step says, if it is taken for granted."""
        return self.scope.fact(self.step.left, self.step.right)

    @cached_property
    def around(self) -> list[str]:
        step = self.step
        near = step.chain.sides[max(0, step.at - 1 - _AROUND) : step.at + 1 + _AROUND]
        return [*(side.text for side in near if not side.error), *self.scope.sums_for(step.text)]

    @cached_property
    def is_new_name(self) -> bool:
        """Whether one side is a name that nothing has been said of."""
        if not self.fact.name:
            return False
        step = self.step
        return not any([*self.contexts(step.left.text, step.right.text), *self.solving(self.scope.equation, step.text)])

    def contexts(self, left: str, right: str) -> list[Context]:
        """The sets of facts under which two sides may be equal."""
        return self.scope.contexts(left, right, self._later, list(usual_facts(f"{left} = {right}")))

    def solving(self, source: Fact | None, text: str) -> list[Context]:
        """The sets of facts under which a statement may follow from the `source`."""
        step = self.step
        if not (source and step.opens) or step.right.sign in ("approx", "!=") or cues.supposes(step.chain):
            return []
        return self.scope.solving(source, names_in(text))

    def trials(self, text: str, contexts: Iterable[Context]) -> list[Trial]:
        """Up to the first that passes. Raises if the text cannot be read."""
        done: list[Trial] = []
        for trial in trials(text, contexts, self.around, self.scope.declared):
            done.append(trial)
            if trial.verdict.passed:
                break
        return done

    def as_identity(self, step: Step) -> list[Trial]:
        return self.trials(step.text, self.contexts(step.left.text, step.right.text))

    def accused(self, role: str = "") -> Accused:
        """`role` is what the step is if it is no claim."""
        step = self.step
        sides = (step.left.text, step.right.text)[: 2 - bool(re.search(CALCULUS, step.left.text))]
        named = step.opens and any(named_by(side) and "(" not in side for side in sides)
        wary = step.chain.conditional or bool(role) or named or (len(sides) == 2 and cues.relies(step.chain))
        accused = Accused(step.text, self.scope.position, bool(step.prefix), wary, step.opens, bool(role))
        zero = any(re.fullmatch(ZERO, side.text) for side in step.chain.sides[: step.at - 1])
        name = self.fact.name if step.opens else ""
        return accused._replace(name=name, left_is_sound=self._left_is_sound, equals_zero=zero)
