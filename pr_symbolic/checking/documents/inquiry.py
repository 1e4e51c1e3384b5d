"""Rules on a step that may be a claim: it holds, it follows from the line before, it is a slip, or it is a premise."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from ... import tree as t
from ...kernel import Verdict
from ...notation.reading.outline import named_by, names_in
from . import cues
from .accused import Accused
from .blame import blame, convicted, diagnosed
from .chains import Chain, Side
from .near_misses import repeats
from .readings import STRAINED
from .roles import CALCULUS, role_of, sets_to_zero
from .scope import Context, Fact, Scope
from .steps import Judged, Step, assumed, undecided, unread
from .transposes import lost_transpose
from .trials import Trial, trials
from .usual import usual_facts

_LOOSELY_SHAPED = (t.Derivative, t.Opaque, t.Ones, t.Identity, t.Matrix, t.Table)
_AROUND = 2
"""How many sides on either hand of a step help to read it."""


class Ruling(NamedTuple):
    """What a step adds to the scope: it is `supposed`, or it teaches a `fact`.

    If it `carries_on`, it is worked out from the equation before it.
    """

    judged: Judged
    supposed: bool = False
    fact: Fact | None = None
    carries_on: bool = False


class Inquiry:
    """`later` are facts from the words after the step. `anchor` is the last side before a step that failed."""

    def __init__(
        self, step: Step, scope: Scope, ahead: Sequence[Chain], later: Sequence[Fact], anchor: Side | None
    ) -> None:
        self.step, self.chain, self.scope = step, step.chain, scope
        self.ahead, self.later, self.anchor = ahead, later, anchor

    def rule(self) -> Ruling:
        step = self.step
        try:
            alone = self._trials(step.text, self._contexts)
        except t.PrSymbolicError as error:
            if step.opens:
                self.scope.forget(named_by(step.left.text))
            return self._returned() or Ruling(unread(step.right, error))
        if alone[-1].verdict.passed:
            return self._mistransposed(alone) or self._held(alone[-1])
        if returned := self._returned():
            return returned
        source, following = self._following()
        if source and following[-1].verdict.passed:
            return self._mistransposed(following) or self._followed(source, following[-1])
        return self._mistransposed(alone) or (source and self._not_followed(source, following)) or self._failed(alone)

    @cached_property
    def _fact(self) -> Fact:
        return self.scope.fact(self.step.left, self.step.right)

    @cached_property
    def _contexts(self) -> list[Context]:
        return self._contexts_of(self.step)

    def _contexts_of(self, step: Step) -> list[Context]:
        return self.scope.contexts(step.left.text, step.right.text, self.later, list(usual_facts(step.text)))

    @cached_property
    def _around(self) -> list[str]:
        near = self.chain.sides[max(0, self.step.at - 1 - _AROUND) : self.step.at + 1 + _AROUND]
        return [*(side.text for side in near if not side.error), *self.scope.sums_for(self.step.text)]

    def _trials(self, text: str, contexts: Iterable[Context]) -> list[Trial]:
        """Up to the first that passes."""
        done: list[Trial] = []
        for trial in trials(text, contexts, self._around, self.scope.declared):
            done.append(trial)
            if trial.verdict.passed:
                break
        return done

    def _held(self, trial: Trial) -> Ruling:
        """To repeat a definition, or to give the one that we would have guessed, is no step."""
        step, claim = self.step, trial.reading.claim
        if not step.opens or step.right.sign != "=":
            return Ruling(step.passed(trial))
        if stated := [each for each in trial.facts if each.line]:
            afresh = named_by(step.left.text) and (cues.supposes(self.chain) or self._accused().is_superseded(trial))
            again = afresh or repeats(claim, trial.reading.reader.givens)
            judged = assumed(step.right, claim, f"as in line {stated[-1].line}") if again else step.passed(trial)
            return Ruling(judged, fact=self._fact._replace(follows=True))
        if self._fact.name and trial.kernel.givens.definitions and not any(each.firm for each in trial.facts):
            return Ruling(assumed(step.right, claim, "a definition"), supposed=True)
        return Ruling(step.passed(trial))

    def _returned(self) -> Ruling | None:
        """After a slip, a side that has the chain's value again is no second one."""
        if self.anchor is None or self.anchor is self.step.left:
            return None
        back = self.step._replace(left=self.anchor)
        with suppress(t.PrSymbolicError):
            if (trial := self._trials(back.text, self._contexts_of(back))[-1]).verdict.passed:
                return Ruling(back.passed(trial, f"this has the value of line {self.anchor.number}"))
        return None

    def _solving(self, source: Fact | None) -> list[Context]:
        step = self.step
        if not (source and step.opens) or step.right.sign in ("approx", "!=") or cues.supposes(self.chain):
            return []
        return self.scope.solving(source, names_in(step.text))

    def _following(self) -> tuple[Fact | None, list[Trial]]:
        """The trials under the equation before the step, or under that equation as it was before a slip."""
        first: tuple[Fact | None, list[Trial]] = None, []
        for source in (self.scope.equation, self.scope.intended):
            with suppress(t.PrSymbolicError):
                tried = self._trials(self.step.text, contexts) if (contexts := self._solving(source)) else []
                if tried and tried[-1].verdict.passed:
                    return source, tried
                first = (source, tried) if tried and source is self.scope.equation else first
        return first

    def _followed(self, source: Fact, trial: Trial) -> Ruling:
        if repeats(trial.reading.claim, trial.reading.reader.givens):
            judged = assumed(self.step.right, trial.reading.claim, f"as in line {source.line}")
        else:
            judged = self.step.passed(trial, f"this follows from line {source.line}")
        return Ruling(judged, fact=self._fact, carries_on=True)

    def _not_followed(self, source: Fact, tried: list[Trial]) -> Ruling | None:
        """A statement that was meant to follow from the equation before it."""
        step, chain = self.step, self.chain
        if chain.conditional or cues.doubts(chain):
            return None
        again = source.text.startswith(f"{step.left.text} =") and named_by(step.left.text) and not chain.arrow
        announced = cues.concludes(chain) and not again
        joined = chain.arrow or not re.search(r"\w", chain.lead)
        accused = self._accused()._replace(
            source=source, wary=not announced or cues.relies(chain), may_be_new=not chain.arrow, arrow=joined
        )
        found = blame(accused, tried)
        if found.diagnosis:
            judged = step.wrong(found.trial, found.diagnosis, f"this does not follow from line {source.line}")
            return Ruling(judged, carries_on=True)
        if announced and not found.may_be_new and found.trial.verdict is Verdict.WRONG:
            return Ruling(undecided(step.right, found.trial.reading.claim, found.doubt), supposed=True)
        return None

    def _mistransposed(self, tried: list[Trial]) -> Ruling | None:
        """Shapes that fit badly or not at all, where one transpose makes them fit and the step hold."""
        step, trial = self.step, tried[-1] if tried[-1].verdict.passed else tried[0]
        if step.right.sign != "=" or not (trial.judgement.clash or trial.reading.strain >= STRAINED):
            return None
        contexts = [*self._contexts, *self._solving(self.scope.equation)]
        if cues.doubts(self.chain) or (self._fact.name and not any(contexts)):
            return None
        accused = self._accused("a premise" * step.opens)
        miss = lost_transpose(accused, trial, self._around, self.scope, lambda text: self._trials(text, contexts))
        found = miss and convicted(accused, miss.trial, miss)
        return Ruling(step.wrong(found.trial, found.diagnosis)) if found and found.diagnosis else None

    def _accused(self, role: str = "") -> Accused:
        step = self.step
        sides = (step.left.text, step.right.text)[: 2 - bool(re.search(CALCULUS, step.left.text))]
        named = step.opens and any(named_by(side) and "(" not in side for side in sides)
        wary = self.chain.conditional or bool(role) or named or cues.relies(self.chain)
        name = self._fact.name if step.opens else ""
        return Accused(step.text, self.scope.position, bool(step.prefix), wary, step.opens, bool(role), name)

    def _failed(self, tried: list[Trial]) -> Ruling:
        """A step that does not hold as it stands is a slip, a premise, or beyond us."""
        step, first, denied = self.step, tried[0], cues.doubts(self.chain)
        claim = first.reading.claim
        if self.anchor and first.judgement.clash and not sets_to_zero(step):
            return Ruling(undecided(step.right, claim, "the shapes of the side before it do not fit"))
        if not denied and not self.anchor and self._clashes_as_declared(first):
            return Ruling(step.wrong(first, diagnosed(self._accused(), first)))
        role = role_of(step, claim, self.scope, self.ahead) or "set to zero" * sets_to_zero(step)
        if not (role and (denied or step.right.sign != "=" or not names_in(step.right.text))):
            found = blame(self._accused(role), tried)
            if found.diagnosis and not denied:
                return Ruling(step.wrong(found.trial, found.diagnosis))
            may_be_new = step.opens and step.right.sign not in ("approx", "propto") and found.may_be_new
            if not (role or (may_be_new and not found.diagnosis)):
                return Ruling(
                    undecided(step.right, claim, found.doubt or "it is false, as the words around it may say")
                )
        role = role or ("a definition" if self._fact.name else "a premise")
        return Ruling(assumed(step.right, claim, role), supposed=True)

    def _clashes_as_declared(self, trial: Trial) -> bool:
        """Shapes that do not fit are wrong even in a definition, if this part of the document declared them."""
        clash = trial.judgement.clash
        if clash is None or not trial.reading.as_declared or not isinstance(clash.node, t.Mul | t.Add):
            return False
        parts = [part for operand in clash.operands for part in operand.walk()]
        if any(isinstance(part, _LOOSELY_SHAPED) for part in parts) or any(each.is_scalar for each in clash.operands):
            return False
        return all(part.is_scalar or self.scope.is_current(part.key) for part in parts if isinstance(part, t.Symbol))
