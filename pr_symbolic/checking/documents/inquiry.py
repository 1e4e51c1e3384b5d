"""Rules on a step that may be a claim: it holds, it follows from the line before, it is a slip, or it is a premise."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ... import tree as t
from ...kernel import Verdict
from ...notation.reading.outline import named_by, names_in
from . import cues
from .blame import blame, diagnosed
from .chains import Chain, Side
from .hearing import Hearing
from .near_misses import is_rearranged, repeats
from .rereading import detour, misindexed, mistransposed, out_of_pattern
from .roles import role_of, sets_to_zero
from .scope import Fact
from .steps import Judged, assumed, undecided, unread
from .trials import Trial

_LOOSELY_SHAPED = (t.Derivative, t.Opaque, t.Ones, t.Identity, t.Matrix, t.Table)


class Ruling(NamedTuple):
    """What a step adds to the scope: it is `supposed`, or it teaches a `fact`.

    If it `carries_on`, it is worked out from the equation before it.
    """

    judged: Judged
    supposed: bool = False
    fact: Fact | None = None
    carries_on: bool = False


class Inquiry:
    """`ahead` are the next chains. `anchor` is the last side before a step that failed."""

    def __init__(self, hearing: Hearing, ahead: Sequence[Chain], anchor: Side | None) -> None:
        self.hearing, self.ahead, self.anchor = hearing, ahead, anchor
        self.step, self.chain, self.scope = hearing.step, hearing.step.chain, hearing.scope

    def rule(self) -> Ruling:
        hearing, step = self.hearing, self.step
        try:
            alone = hearing.as_identity(step)
        except t.PrSymbolicError as error:
            judged = self._returned() or out_of_pattern(hearing) or unread(step.right, error)
            if step.opens:
                self.scope.forget(named_by(step.left.text))
            return Ruling(judged)
        if alone[-1].verdict.passed:
            return Ruling(slip) if (slip := mistransposed(hearing, alone)) else self._held(alone[-1])
        if returned := self._returned():
            return Ruling(returned)
        source, following = self._following()
        follows = source is not None and following[-1].verdict.passed
        if slip := mistransposed(hearing, following if follows else alone):
            return Ruling(slip)
        if source and follows:
            return self._followed(source, following[-1])
        ruling = (source and self._not_followed(source, following)) or self._failed(alone)
        if ruling.judged.link.verdict is Verdict.WRONG:
            return ruling
        slip = misindexed(hearing) or out_of_pattern(hearing) or detour(hearing)
        return Ruling(slip) if slip else ruling

    def _held(self, trial: Trial) -> Ruling:
        """To repeat a definition, or to give the one that we would have guessed, is no step."""
        step, claim = self.step, trial.reading.claim
        if not step.opens or step.right.sign != "=":
            return Ruling(step.passed(trial))
        if stated := [each for each in trial.facts if each.line]:
            afresh = named_by(step.left.text) and (
                cues.supposes(self.chain) or self.hearing.accused().is_superseded(trial)
            )
            again = afresh or repeats(claim, trial.reading.reader.givens)
            judged = assumed(step.right, claim, f"as in line {stated[-1].line}") if again else step.passed(trial)
            return Ruling(judged, fact=self.hearing.fact._replace(follows=True))
        if self.hearing.fact.name and trial.kernel.givens.definitions and not any(each.firm for each in trial.facts):
            return Ruling(assumed(step.right, claim, "a definition"), supposed=True)
        return Ruling(step.passed(trial))

    def _returned(self) -> Judged | None:
        """After a slip, a side that has the chain's value again is no second one."""
        if self.anchor is None or self.anchor is self.step.left:
            return None
        back = self.step._replace(left=self.anchor)
        with suppress(t.PrSymbolicError):
            if (trial := self.hearing.as_identity(back)[-1]).verdict.passed:
                return back.passed(trial, f"this has the value of line {self.anchor.number}")
        return None

    def _following(self) -> tuple[Fact | None, list[Trial]]:
        """The trials under the equation before the step, or under that equation as it was before a slip."""
        first: tuple[Fact | None, list[Trial]] = None, []
        for source in (self.scope.equation, self.scope.intended):
            with suppress(t.PrSymbolicError):
                contexts = self.hearing.solving(source, self.step.text)
                tried = self.hearing.trials(self.step.text, contexts) if contexts else []
                if tried and tried[-1].verdict.passed:
                    return source, tried
                first = (source, tried) if tried and source is self.scope.equation else first
        return first

    def _followed(self, source: Fact, trial: Trial) -> Ruling:
        if repeats(trial.reading.claim, trial.reading.reader.givens):
            judged = assumed(self.step.right, trial.reading.claim, f"as in line {source.line}")
        else:
            judged = self.step.passed(trial, f"this follows from line {source.line}")
        return Ruling(judged, fact=self.hearing.fact, carries_on=True)

    def _not_followed(self, source: Fact, tried: list[Trial]) -> Ruling | None:
        """A statement that was meant to follow from the equation before it."""
        step, chain = self.step, self.chain
        if chain.conditional or cues.doubts(chain):
            return None
        again = source.text.startswith(f"{step.left.text} =") and named_by(step.left.text) and not chain.arrow
        announced = cues.concludes(chain) and not again
        joined = chain.arrow or not re.search(r"\w", chain.lead)
        wary = not announced or cues.relies(chain)
        accused = self.hearing.accused()._replace(source=source, wary=wary, may_be_new=not chain.arrow, arrow=joined)
        found = blame(accused, tried)
        if found.diagnosis:
            judged = step.wrong(found.trial, found.diagnosis, f"this does not follow from line {source.line}")
            return Ruling(judged, carries_on=True)
        if announced and not found.may_be_new and found.trial.verdict is Verdict.WRONG:
            return Ruling(undecided(step.right, found.trial.reading.claim, found.doubt), supposed=True)
        return None

    def _failed(self, tried: list[Trial]) -> Ruling:
        """A step that does not hold as it stands is a slip, a premise, or beyond us."""
        step, first, denied = self.step, tried[0], cues.doubts(self.chain, self.step.opens)
        claim = first.reading.claim
        if self.anchor and first.judgement.clash and not sets_to_zero(step):
            return Ruling(undecided(step.right, claim, "the shapes of the side before it do not fit"))
        general_rule = step.opens and names_in(step.left.text) == names_in(step.right.text)
        if not (denied or self.anchor or general_rule) and self._clashes_as_declared(first):
            return Ruling(step.wrong(first, diagnosed(self.hearing.accused(), first)))
        role = role_of(step, claim, self.scope, self.ahead) or "set to zero" * sets_to_zero(step)
        if not (role and (denied or step.right.sign != "=" or not names_in(step.right.text))):
            found = blame(self.hearing.accused(role), tried)
            if found.diagnosis and not denied:
                return Ruling(step.wrong(found.trial, found.diagnosis))
            may_be_new = step.opens and step.right.sign not in ("approx", "propto") and found.may_be_new
            if not (role or (may_be_new and not found.diagnosis)):
                return Ruling(
                    undecided(step.right, claim, found.doubt or "it is false, as the words around it may say")
                )
        role = role or ("a definition" if self.hearing.fact.name else "a premise")
        return Ruling(assumed(step.right, claim, role), supposed=True)

    def _clashes_as_declared(self, trial: Trial) -> bool:
        """Shapes that do not fit are wrong even in a definition, if this part of the document declared them."""
        clash = trial.judgement.clash
        if clash is None or not trial.reading.as_declared or not isinstance(clash.node, t.Mul | t.Add):
            return False
        parts = [part for operand in clash.operands for part in operand.walk()]
        if any(isinstance(part, _LOOSELY_SHAPED) for part in parts) or any(each.is_scalar for each in clash.operands):
            return False
        current = (part.is_scalar or self.scope.is_current(part.key) for part in parts if isinstance(part, t.Symbol))
        return all(current) and is_rearranged(clash.node)
