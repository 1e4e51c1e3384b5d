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
from . import truth
from .evaluator import Evaluator, Scope
from .features import parts
from .goals import Goal
from .instances import Constraint, free_indices, instantiate
from .outcomes import FINEST, WORKING, Meter, NoValue, Rejected, Tie, Undefined, Unknown
from .plan import Condition, Plan
from .points import Point
from .solver import satisfies, solutions
from .variants import Variant

AGREEMENT = 64  # bits
_SOLVING = 60_000  # the work that one point may take to solve


class Outcome(NamedTuple):
    """For a failure: the values of the free indices, the claim as it was tested, and whether the numbers are sure."""

    result: Literal["held", "failed", "undefined", "unknown", "tie", "skipped", "rejected"]
    indices: tuple[tuple[Key, int], ...] = ()
    tested: Node | None = None
    rigorous: bool = True


class Pool:
    """Finds points that satisfy premises, and keeps them with what they cost, so that a second claim fares the same."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._drawn: dict[Variant, Point] = {}
        self._solved: dict[tuple[Variant, tuple[Constraint, ...], Goal], tuple[Point | None, int]] = {}

    def point(
        self, variant: Variant, conditions: tuple[Condition, ...], nodes: tuple[Node, ...], goal: Goal, meter: Meter
    ) -> Point | None:
        if (drawn := self._drawn.get(variant)) is None:
            drawn = self._drawn[variant] = Point(self.plan, variant)
        if not goal and all(condition.role in ("built", "opaque") for condition in conditions):
            return drawn
        own = Meter(_SOLVING)
        try:
            name = variant, instantiate(drawn, conditions, nodes, own), goal
            if name not in self._solved:
                work = Meter(_SOLVING)
                try:
                    self._solved[name] = self._settle(Point(self.plan, variant), name[1], goal, work), work.used
                except OverBudget:
                    self._solved[name] = None, work.used
        except (NoValue, OverBudget):
            meter.spend(own.used)
            return None
        point, cost = self._solved[name]
        meter.spend(own.used + cost)
        if point:
            point.conditions = conditions
        return point

    @staticmethod
    def is_drawable(point: Point, conditions: tuple[Condition, ...], meter: Meter) -> bool:
        """Bounds that contradict each other show only when their symbol is read."""
        try:
            return satisfies(point, (c for c in instantiate(point, conditions, (), meter) if c.role == "built"), meter)
        except NoValue:
            return False

    @staticmethod
    def _settle(point: Point, constraints: tuple[Constraint, ...], goal: Goal, meter: Meter) -> Point | None:
        if not goal and satisfies(point, (c for c in constraints if c.role != "built"), meter):
            return point
        return next(solutions(point, constraints, goal, meter), None)


class Trial:
    def __init__(self, pool: Pool, claim: Node, where: tuple[Node, ...] = ()) -> None:
        self.pool, self.claim, self.where = pool, claim, where
        self.nodes = (claim, *where)
        self.conditions = pool.plan.relevant(*self.nodes)

    def point(self, variant: Variant, goal: Goal, meter: Meter) -> Point | None:
        return self.pool.point(variant, self.conditions, self.nodes, goal, meter)

    def at(self, point: Point, meter: Meter) -> Outcome:
        """The claim at every value of its free indices."""
        try:
            free = free_indices(point, self.nodes, self.conditions, meter)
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
        if self.where:
            wanted = [Constraint(statement, indices) for statement in self.where]
            if not satisfies(point, wanted, meter):
                return Outcome("skipped")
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
            for key in _outside_expectations(condition.statement)
        )


def _signed_terms(node: Node) -> list[Node]:
    if isinstance(node, t.Neg):
        return [neg(term) for term in _signed_terms(node.operand)]
    return [leaf for term in terms_of(node) for leaf in _signed_terms(term)] if isinstance(node, t.Add) else [node]


def _outside_expectations(node: Node) -> set[Key]:
    if isinstance(node, t.Expectation):
        return set()
    own = {node.key} if isinstance(node, t.Symbol) else set()
    return own.union(*map(_outside_expectations, node.children))
