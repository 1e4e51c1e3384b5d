"""Refute, then prove, then try harder to refute."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from .. import tree as t
from ..tree.build import parts_of
from ..tree.unfold import Unfolder
from .closed_forms import closed_form, is_analytic, proves_closed_form
from .conditions import Condition, forward_ranges, may_diverge
from .conventions import other_readings, positive_deviations
from .loose import is_loose, judge_loosely
from .prove import Prover
from .refute import Finding, Refuter
from .verdicts import Judgement, Verdict

ENOUGH_POINTS = 3


class Kernel:
    """Judges statements against one set of givens. It works lazily and keeps its work, so reuse it."""

    def __init__(self, givens: t.Givens) -> None:
        self.givens = givens
        self.unfold = Unfolder(givens)

    @cached_property
    def _core(self) -> t.Givens:
        try:
            for premise in self.givens.premises:
                _ = premise.statement.shape
            return self.unfold.givens()
        except t.ShapeError as clash:
            raise t.Unsupported(f"the shapes in a given do not fit ({clash})") from clash

    @cached_property
    def refuter(self) -> Refuter:
        return Refuter(self._core)

    @cached_property
    def prover(self) -> Prover:
        return Prover(self._core)

    @cached_property
    def _bare(self) -> Kernel:
        return Kernel(self.givens.with_premises())

    def assuming(self, *premises: t.Premise) -> Kernel:
        return Kernel(self.givens.plus(*premises))

    def implies(self, premise: t.Premise, claim: t.Node) -> tuple[Judgement, Kernel]:
        """Judges `claim` under one more premise, and gives the kernel that did. An impossible one implies anything."""
        under = self.assuming(premise)
        judgement = under.judge(claim, explain=False)
        if judgement.reason == _CONTRADICTION and not self.objection():
            return Judgement(Verdict.PROVED), under
        return judgement, under

    def objection(self) -> str:
        """Why the givens cannot be worked from, or nothing."""
        try:
            if not self._core.premises or self.refuter.points(1):
                return ""
        except t.Unsupported as error:
            return str(error)
        return self._unsatisfied

    @cached_property
    def _unsatisfied(self) -> str:
        return _CONTRADICTION if self.prover.contradictory() else "no values were found that satisfy the givens"

    def judge(self, claim: t.Node, explain: bool = True) -> Judgement:
        """Whether `claim` holds for all sizes and values that satisfy the givens, wherever it is defined.

        Without `explain`, `wrong` comes without its counterexample, which is quicker.
        """
        judgement = self._guarded(claim, explain)
        if judgement.verdict is not Verdict.WRONG:
            return judgement
        with suppress(t.ShapeError, t.Unsupported, RecursionError):
            if positive := positive_deviations(claim, self.givens):
                narrower = self.assuming(*positive)._guarded(claim, explain=False)
                if narrower.verdict is not Verdict.WRONG:
                    return combined([narrower, Judgement(Verdict.PROVED, tuple(each.statement for each in positive))])
            for reading, note in other_readings(claim, self):
                if self._guarded(reading, explain=False).verdict.passed:
                    return Judgement(Verdict.UNDECIDED, reason=note)
        return judgement

    def _guarded(self, claim: t.Node, explain: bool) -> Judgement:
        try:
            _ = claim.shape
            if not is_loose(claim):
                return self._in_ranges(self.unfold(claim), explain)
            if len(parts := parts_of(claim)) == 1:
                return judge_loosely(self, claim)
            return combined([self.judge(part, explain) for part in parts])
        except t.ShapeError as clash:
            return Judgement(Verdict.WRONG, clash=clash)
        except t.Unsupported as error:
            return Judgement(Verdict.UNDECIDED, reason=str(error))
        except RecursionError:
            return Judgement(Verdict.UNDECIDED, reason="with its definitions written out, it nests too deeply")

    def _in_ranges(self, claim: t.Node, explain: bool) -> Judgement:
        ranges = tuple(each for each in forward_ranges(claim) if not self.prover.implied(Condition(each)))
        judgement = (self.assuming(*map(t.Premise, ranges)) if ranges else self)._judge(claim, explain)
        if judgement.verdict.passed and any(part.free and may_diverge(part) for part in claim.walk()):
            judgement = replace(judgement, reason="wherever it converges")
        return combined([judgement, Judgement(Verdict.PROVED, ranges)])

    def _judge(self, claim: t.Node, explain: bool) -> Judgement:
        found = self.refuter.search(claim)
        if found.point is not None:
            return self._refuted(claim, found, explain)
        if found.no_points:
            return self._without_points(claim, explain)
        prover, needed = self.prover, self._needed(claim)
        # Anything can be proved under conditions that leave no room.
        cramped = [condition for condition in needed if prover.leaves_no_room(claim, condition)]
        proved = not cramped and (prover.proves(claim) or (found.held > 0 and proves_closed_form(claim, prover)))
        # A proof vouches only for where the claim is defined, so some such place must have been seen.
        doubtful = found.undefined or any(may_diverge(part) and not part.free for part in claim.walk())
        if proved and (found.held or not doubtful) and not any(condition.narrows for condition in needed):
            return self._passed(Verdict.PROVED, needed)
        found = self.refuter.search(claim, thorough=True)
        if found.point is not None:
            return self._refuted(claim, found, explain)
        if proved and found.held:
            return self._passed(Verdict.PROVED, needed)
        if found.held and not all(condition.narrows for condition in cramped):
            return Judgement(Verdict.UNDECIDED, reason=_CRAMPED)
        if found.held >= ENOUGH_POINTS or (found.held and not found.unknown):
            return self._passed(Verdict.TESTED, [condition for condition in needed if not condition.narrows])
        if found.undefined and not (found.unknown or found.held):
            return Judgement(Verdict.UNDECIDED, reason="it is not defined at any point that was tried")
        return Judgement(Verdict.UNDECIDED, reason=found.reason or "it could be neither proved nor evaluated")

    def _needed(self, claim: t.Node) -> list[Condition]:
        return [condition for condition in self.prover.conditions(claim) if not self.prover.implied(condition)]

    def _refuted(self, claim: t.Node, found: Finding, explain: bool) -> Judgement:
        """The value of a limit or an improper integral is an estimate, so a closed form must fail at the same point."""
        assert found.point is not None
        if self.objection() == _CONTRADICTION:
            return Judgement(Verdict.UNDECIDED, reason=_CONTRADICTION)
        if not found.rigorous:
            exact = closed_form(claim, self.prover)
            if any(map(is_analytic, exact.walk())) or self.refuter.holds_at(exact, found.point) is not False:
                return Judgement(Verdict.UNDECIDED, reason="the numbers disagree, but no closed form confirms it")
        return Judgement(Verdict.WRONG, counterexample=self.refuter.counterexample(claim, found) if explain else None)

    def _without_points(self, claim: t.Node, explain: bool) -> Judgement:
        """No values were found for the givens. What holds without them still holds, but not everything does."""
        if not self.givens.premises:
            return Judgement(Verdict.UNDECIDED, reason=self._unsatisfied)
        alone = self._bare._judge(claim, explain=False)
        if alone.verdict.passed:
            return alone
        if self._unsatisfied != _CONTRADICTION and alone.verdict is Verdict.WRONG and self.prover.proves(claim):
            return self._passed(Verdict.PROVED, self._needed(claim))
        return Judgement(Verdict.UNDECIDED, reason=self._unsatisfied)

    def _passed(self, verdict: Verdict, needed: list[Condition]) -> Judgement:
        written = (condition.statement.map(self.unfold.refold) for condition in needed)
        return Judgement(verdict, tuple(dict.fromkeys(written)))


_CONTRADICTION = "the givens contradict each other"
_CRAMPED = "it is defined in fewer cases than it seems: only where a root in it is zero"
_SEVERITY = (Verdict.WRONG, Verdict.UNREADABLE, Verdict.UNDECIDED, Verdict.TESTED, Verdict.PROVED, Verdict.ASSUMED)


def combined(judgements: list[Judgement]) -> Judgement:
    """The verdict on several statements together: the first of the worst, with everyone's conditions."""
    worst = min(judgements, key=lambda judgement: _SEVERITY.index(judgement.verdict))
    conditions = tuple(dict.fromkeys(condition for judgement in judgements for condition in judgement.conditions))
    return replace(worst, conditions=conditions) if worst.verdict.passed else worst
