"""Searches for values that satisfy the givens and break a claim."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from flint import ctx

from ... import tree as t
from ...tree import Givens, Node, OverBudget, PrSymbolicError
from ..verdicts import Counterexample, Value
from . import variants
from .evaluator import Evaluator
from .evidence import Shrinker, shown
from .examples import Example, examples
from .features import parts
from .goals import Goal, constants_in, domain_of, goals
from .outcomes import WORKING, Meter, NoValue
from .plan import Plan
from .points import Point
from .trial import Outcome, Pool, Trial
from .variants import Variant

NO_POINTS = "no values satisfy the givens"
_SEARCH, _POINT = 500_000, 200_000
_FRUITLESS = 120_000  # the work after which a search that has found no use for any point gives up
_QUICK_POINTS, _THOROUGH_POINTS = 3, 8
_QUICK_WORK, _THOROUGH_WORK = 30_000, 25_000  # past this, a search stops as soon as it has the fewest points allowed


@dataclass(frozen=True)
class Finding:
    """The point at which a claim fails, or else how many points it held at, was undefined at, or could not be told at.

    `reason` says why nothing could be said. A failure is not `rigorous` if it rests on a limit, an infinite series or
    an improper integral.
    """

    point: Point | None = None
    held: int = 0
    undefined: int = 0
    unknown: int = 0
    reason: str = ""
    no_points: bool = False
    rigorous: bool = True
    outcome: Outcome = field(default=Outcome("held"), repr=False)


class Refuter:
    """The numeric half of the kernel. It reads the core language of `tree.unfold`."""

    def __init__(self, givens: Givens) -> None:
        self._givens = givens

    @cached_property
    def _pool(self) -> Pool:
        return Pool(Plan(self._givens))

    def search(self, claim: Node, thorough: bool = False, where: tuple[Node, ...] = ()) -> Finding:
        """Tries the claim at points that satisfy `where` and the premises that bear on it. Never raises."""
        try:
            return _Search(Trial(self._pool, claim, where)).run(thorough)
        except PrSymbolicError as error:
            return Finding(reason=str(error))
        except RecursionError:
            return Finding(reason="this is nested too deeply to evaluate")

    def counterexample(self, claim: Node, finding: Finding, where: tuple[Node, ...] = ()) -> Counterexample:
        """The failure that `search` found, in the smallest sizes and plainest numbers that still show it."""
        if finding.point is None:
            raise ValueError("the finding has no failing point")
        trial = Trial(self._pool, claim, where)
        if finding.outcome.tested != claim:
            trial.reduce()
        return Shrinker(trial, finding.point, finding.outcome).counterexample()

    def holds_at(self, claim: Node, point: Point) -> bool | None:
        """None if it is undefined there, cannot be told, or needs premises that the point was not made to meet."""
        try:
            trial = Trial(self._pool, claim)
            if any(c.role != "built" and c not in point.conditions for c in trial.conditions):
                return None
            return {"held": True, "failed": False}.get(trial.at(point, Meter(_POINT)).result)
        except (PrSymbolicError, RecursionError):
            return None

    def value(self, node: Node, point: Point) -> Value | None:
        """None if there is none to be had."""
        try:
            with ctx.workprec(WORKING):
                return shown(Evaluator(point, Meter(_POINT)).value(node), digits=15)
        except (NoValue, PrSymbolicError):
            return None

    def points(self, count: int) -> list[Point]:
        """Up to `count` points that satisfy all the premises that can be evaluated."""
        conditions, meter, found = tuple(self._pool.plan.conditions), Meter(_SEARCH), list[Point]()
        statements = tuple(c.statement for c in conditions if c.role == "built" and not c.every)
        constants = constants_in(*(c.statement for c in conditions))
        try:
            for variant in (*variants.ordinary(), *variants.unusual(constants, any_size=False)):
                if len(found) == count or (not found and meter.used > _FRUITLESS):
                    break
                point = self._pool.point(variant, conditions, statements, (), meter)
                if point and self._pool.is_drawable(point, conditions, meter):
                    found.append(point)
        except OverBudget:
            pass
        return found

    def examples(self, nodes: Sequence[Node], count: int) -> Iterator[Example]:
        """Generic values that satisfy the givens, with the value of each node there."""
        return islice(examples(self._pool, tuple(nodes)), count)


class _Search:
    def __init__(self, trial: Trial) -> None:
        self._trial, self._meter = trial, Meter(_SEARCH)
        self._tally = Counter[str]()
        self._failure: tuple[Point, Outcome] | None = None
        self._reason = ""

    def run(self, thorough: bool) -> Finding:
        try:
            for variant, goal in self._schedule(thorough):
                self._visit(variant, goal)
                if self._failure:
                    break
        except OverBudget as error:
            self._reason = str(error)
        held, undefined, unknown = (self._tally[result] for result in ("held", "undefined", "unknown"))
        if self._failure:
            if self._trial.doubt:
                return Finding(unknown=1, reason=self._trial.doubt)
            point, outcome = self._failure
            return Finding(point, held, undefined, unknown, rigorous=outcome.rigorous, outcome=outcome)
        if held:
            return Finding(None, held, undefined, unknown)
        no_points = not (undefined or unknown or self._tally["skipped"]) and self._tally["rejected"] > 2
        if no_points:
            return Finding(reason=NO_POINTS, no_points=True)
        reason = "the numbers were not precise enough to tell" if unknown else "it is undefined at every point tried"
        if not (undefined or unknown):
            reason = "no point tried meets the conditions"
        return Finding(None, 0, undefined, unknown, self._reason or reason)

    def _visit(self, variant: Variant, goal: Goal) -> None:
        point = self._trial.point(variant, goal, self._meter)
        if point is None:
            self._tally["rejected"] += not goal
            return
        meter = Meter(min(_POINT, self._meter.left))
        try:
            outcome = self._trial.at(point, meter)
        except OverBudget as error:
            self._reason, outcome = str(error), Outcome("unknown")
            meter.left += meter.limit // 2 if self._trial.reduce() else 0
        self._tally[outcome.result] += 1
        if outcome.result == "failed":
            self._failure = point, outcome
        else:
            self._meter.spend(meter.used + 10)

    def _schedule(self, thorough: bool) -> Iterator[tuple[Variant, Goal]]:
        trial, tally, meter = self._trial, self._tally, self._meter
        closed = not trial.claim.free and all(part.is_scalar for part in parts(trial.claim))
        for k, variant in enumerate(variants.ordinary()):
            steered = k > 3 and k % 2 and tally["undefined"] + tally["skipped"] > tally["held"]
            yield variant, (*domain_of(trial.claim), *trial.where) if steered else ()
            if closed and not tally["rejected"]:
                return
            if tally["held"] >= _QUICK_POINTS or (tally["held"] and (k > 15 or meter.used > _QUICK_WORK * 2)):
                break
            if meter.used > _FRUITLESS or tally["unknown"] > 5:
                break
        if thorough or not tally["held"]:
            yield from self._unusual(thorough)

    def _unusual(self, thorough: bool) -> Iterator[tuple[Variant, Goal]]:
        trial, tally, meter = self._trial, self._tally, self._meter
        statements = [*trial.nodes, *(condition.statement for condition in trial.conditions)]
        everything = list(parts(*statements))
        any_size = not any(isinstance(part, t.Fold | t.Expectation) or not part.is_scalar for part in everything)
        # Quadrature could miss a peak that extreme values make narrow.
        gentle = any(isinstance(part, t.Integral | t.Expectation) for part in everything)
        start = meter.used
        for k, variant in enumerate(variants.unusual(constants_in(*statements), any_size)):
            if not (gentle and (variant.is_extreme or variant.palette == "tiny")):
                yield variant, ()
            spent = meter.used - start
            if not thorough and tally["held"]:
                return
            if spent > _THOROUGH_WORK * (1 if k >= _THOROUGH_POINTS and tally["held"] else 4):
                break
        start = meter.used
        for k, goal in enumerate(goals(trial.claim, trial.conditions) if thorough else ()):
            palette = ("mixed", "medium", "small")[k % 3]
            yield Variant(200 + k, palette, ((2, 3), (1, 2), (2,))[k % 3], shuffled=True), (*goal, *trial.where)
            if meter.used - start > 2 * _THOROUGH_WORK:
                return
