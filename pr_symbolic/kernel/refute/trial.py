"""One claim, tried at points that satisfy the givens."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple

from flint import ctx

from ... import tree as t
from ...tree import Key, Node, OverBudget, Unsupported
from ...tree.build import add, neg, terms_of
from ...tree.scope import outside_expectations
from . import truth
from .evaluator import Evaluator, Scope
from .features import parts
from .goals import Goal
from .instances import free_indices
from .outcomes import FINEST, WORKING, Meter, NoValue, Rejected, Tie, Undefined, Unknown
from .plan import Condition
from .points import Point
from .pool import Pool
from .variants import Variant

AGREEMENT = 64  # bits


class Outcome(NamedTuple):
    """For a failure: the values of the free indices, the claim as it was tested, and whether the numbers are sure."""

    result: Literal["held", "failed", "undefined", "unknown", "tie", "skipped", "rejected"]
    indices: tuple[tuple[Key, int], ...] = ()
    tested: Node | None = None
    rigorous: bool = True


class Trial:
    def __init__(self, pool: Pool, claim: Node) -> None:
        self.pool, self.whole = pool, claim
        self.claim = claim  # what is tested, which `reduce` may make less than the whole
        self.conditions = pool.plan.relevant(claim)

    def point(self, variant: Variant, goal: Goal, meter: Meter) -> Point | None:
        return self.pool.point(variant, self.conditions, (self.whole,), goal, meter)

    def at(self, point: Point, meter: Meter) -> Outcome:
        """The claim at every value of its free indices."""
        try:
            free = free_indices(point, (self.whole,), self.conditions, meter)
        except NoValue:
            return Outcome("rejected")
        if not free:
            return self._instance(point, (), meter)
        seen = set()
        for values in product(*free.values()):
            outcome = self._instance(point, tuple(zip(free, values, strict=True)), meter)
            if outcome.result in ("failed", "rejected"):
                return outcome
            seen.add(outcome.result)
        return Outcome(next((r for r in ("tie", "unknown", "held", "undefined") if r in seen), "skipped"))

    def _instance(self, point: Point, indices: tuple[tuple[Key, int], ...], meter: Meter) -> Outcome:
        try:
            outcome = self._test(self.claim, point, indices, meter)
        except Unsupported as error:
            if self._cancelled is None or isinstance(error, OverBudget):
                raise
            outcome = Outcome("unknown")
        if outcome.result in ("unknown", "tie") and self._cancelled is not None:
            return self._test(self._cancelled, point, indices, meter)
        return outcome

    def reduce(self) -> bool:
        """From now on tests only what is left when common terms are cancelled. False if there are none."""
        if self._cancelled is None:
            return False
        self.claim = self._cancelled
        del self._cancelled
        return True

    @staticmethod
    def _test(claim: Node, point: Point, indices: tuple[tuple[Key, int], ...], meter: Meter) -> Outcome:
        for precision in (WORKING, FINEST):
            evaluator = Evaluator(point, meter, Scope(indices))
            if precision > WORKING:
                evaluator.weight = 4
            try:
                with ctx.workprec(precision):
                    if truth.holds(evaluator, claim, AGREEMENT):
                        return Outcome("held")
                return Outcome("failed", indices, claim, evaluator.rigorous)
            except Undefined:
                return Outcome("undefined")
            except Rejected:
                return Outcome("rejected")
            except Unknown as error:
                if evaluator.estimates or precision == FINEST:
                    return Outcome("tie" if isinstance(error, Tie) and not point.variant.is_extreme else "unknown")
        return Outcome("unknown")

    @cached_property
    def _cancelled(self) -> Node | None:
        """The relation without the terms that both sides share, or None if they share none."""
        if not isinstance(self.claim, t.Relation):
            return None
        left, right = Counter(_signed_terms(self.claim.left)), Counter(_signed_terms(self.claim.right))
        if not left & right:
            return None
        return self.claim.replace(left=add(*(left - right).elements()), right=add(*(right - left).elements()))

    @cached_property
    def doubt(self) -> str:
        """Why a failure would not be a true counterexample, if there is a reason."""
        stated = [condition for condition in self.conditions if condition.stated]
        if any(condition.role == "opaque" for condition in self.conditions):
            return "a premise that bears on this cannot be evaluated"
        if not stated:
            return ""
        own = list(parts(self.claim))
        theirs = list(parts(*(condition.statement for condition in stated)))
        constrained = {part.function.key for part in theirs if isinstance(part, t.Apply)}
        for part in own:
            calculus = isinstance(part, t.Apply | t.Derivative | t.Integral | t.Limit | t.At)
            if calculus and not constrained.isdisjoint(part.free) and part not in theirs:
                return "a premise restricts a function that has no definition"
        averages = any(isinstance(part, t.Expectation) for part in (*own, *theirs))
        if averages and any(map(self._restricts_chance, stated)):
            return "a premise restricts a random symbol beyond its law"
        return ""

    def _restricts_chance(self, condition: Condition) -> bool:
        """It holds for the value that a random symbol has at the point, but not in every outcome."""
        laws, followers = self.pool.plan.givens.laws, self.pool.plan.followers
        if condition.recipe in followers.values():
            return False
        return any(
            key in followers or (key in laws and (laws[key].distribution != "unknown" or condition.role != "built"))
            for key in outside_expectations(condition.statement)
        )


def _signed_terms(node: Node) -> list[Node]:
    if isinstance(node, t.Neg):
        return [neg(term) for term in _signed_terms(node.operand)]
    return [leaf for term in terms_of(node) for leaf in _signed_terms(term)] if isinstance(node, t.Add) else [node]
