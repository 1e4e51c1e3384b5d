"""Which points a claim is tried at, and when to stop."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product, takewhile

from ... import tree as t
from ...tree import OverBudget
from ..randomness import entangled
from . import variants
from .features import constants_in, parts, symbols
from .goals import Goal, away_from_zero, domain_of, goals, relations_in, solved_arrays
from .grids import entries_of
from .outcomes import Meter, Quantity
from .plan import BOUNDS
from .points import Point
from .scalars import is_nonzero
from .trial import Outcome, Trial
from .variants import Variant

SEARCH_WORK, POINT_WORK = 450_000, 200_000
FRUITLESS = 100_000
"""The work after which a search that has found no use for any point gives up."""
_QUICK_WORK = (FRUITLESS, 12_000, 1_500, -1)
_ORDINARY_WORK = (FRUITLESS, 60_000, 60_000, -1)
"""The work after which ordinary points are given up, if the claim has held at 0, 1, 2 or 3 of them."""
_THOROUGH_POINTS, _THOROUGH_WORK = 8, 20_000
_CONVINCING, _SECOND_LOOK = 3, 2_000
_RETRIES = 4
_LARGE_SIZES, _LARGE_WORK = (7, 12, 25, 60, 150, 400, 1000, 3000), 4_000

Schedule = Iterator[tuple[Variant, Goal]]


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


class Search:
    """Each schedule looks at the tally as it goes, and ends when there is no more to learn for the work."""

    def __init__(self, trial: Trial) -> None:
        self.claim = trial.whole
        self._trial, self._meter, self._allowance = trial, Meter(SEARCH_WORK), POINT_WORK
        self._tally = Counter[str]()
        self._failure: tuple[Point, Outcome] | None = None
        self._reason = ""
        self._held: list[Point] = []
        self._arrays = solved_arrays(trial.claim, trial.conditions)
        self._gap = ""
        self._ordinary = enumerate(variants.ordinary())
        self._rest = self._thorough()

    def begin(self) -> Finding:
        """A few points. If they say little, a few more: that is far cheaper than a proof that fails."""
        self._follow(self._quick())
        found = self._finding()
        if 0 < found.held < _CONVINCING:
            self._follow(self._rest, until=self._meter.used + _SECOND_LOOK)
        # What else the second look saw counts only once the search is finished and reviewed.
        return self._finding() if self._failure and not self._trial.doubt else found

    def finish(self) -> Finding:
        self._follow(self._rest)
        self._review()
        return self._finding()

    def _follow(self, schedule: Schedule, until: int = SEARCH_WORK) -> None:
        try:
            while not self._failure and self._meter.used <= until and (stop := next(schedule, None)):
                self._visit(*stop)
        except OverBudget as error:
            self._reason = str(error)

    def _finding(self) -> Finding:
        tally = self._tally
        held, undefined, unknown = tally["held"], tally["undefined"], tally["unknown"] + tally["tie"]
        if self._failure:
            if self._trial.doubt:
                return Finding(unknown=1, reason=self._trial.doubt)
            point, outcome = self._failure
            return Finding(point, held, undefined, unknown, rigorous=outcome.rigorous, outcome=outcome)
        if tally["tie"]:
            return Finding(unknown=unknown, reason="at some values the two sides seem to be equal")
        if self._gap:
            return Finding(unknown=held + unknown, reason=self._gap)
        if held:
            return Finding(None, held, undefined, unknown)
        if unknown or undefined:
            reason = (
                "the numbers were not precise enough to tell" if unknown else "it is undefined at every point tried"
            )
            return Finding(None, 0, undefined, unknown, self._reason or reason)
        if tally["skipped"]:
            return Finding(reason="no point tried meets the conditions")
        return Finding(reason="no values satisfy the givens", no_points=True)

    def _visit(self, variant: Variant, goal: Goal) -> None:
        point = self._trial.point(variant, goal, self._meter)
        if point is None:
            return
        meter = Meter(min(self._allowance, self._meter.left))
        try:
            outcome = self._trial.at(point, meter)
        except OverBudget as error:
            # Smaller sizes may be within reach, or the claim without its common terms.
            self._reason, self._allowance, outcome = str(error), POINT_WORK // 8, Outcome("unknown")
            meter.left = max(meter.left, 0) if not self._trial.reduce() else meter.limit
        self._tally[outcome.result] += 1
        if outcome.result == "failed":
            self._failure = point, outcome
        else:
            self._held += [point] if outcome.result == "held" else []
            self._meter.spend(meter.used + 10)

    def _review(self) -> None:
        """After a thorough search: a few lucky points are no test."""
        if self._failure or not self._held:
            return
        if self._tally["unknown"] > 3 * len(self._held):
            self._gap = self._reason or "at most points the numbers were not precise enough to tell"
        for size, value in self._unvaried().items():
            self._gap = f"it could only be tested with {size[0]} = {value}"
        if tied := self._tied_to_chance():
            self._gap = f"a premise ties {min(tied)[0]} to a random symbol, and does not say what its law is"
        if zero := self._always_zero():
            self._gap = f"it could only be tested with {zero[0].name} = 0"

    def _tied_to_chance(self) -> set[t.Key]:
        """The symbols that were held constant under an expectation, though they may not be."""
        plan = self._trial.pool.plan
        means = (part for part in parts(self.claim) if isinstance(part, t.Expectation))
        return {key for mean in means for key in plan.spelled_out(mean.body).free} & entangled(plan.givens)

    def _always_zero(self) -> list[t.Symbol]:
        """The arrays that were zero wherever the claim held, or else had one entry only."""
        return [
            array
            for array in self._arrays
            if any(_is_zero(point, array) for point in self._held)
            and all(_is_zero(point, array) or len(_entries(point, array)) == 1 for point in self._held)
        ]

    def _unvaried(self) -> dict[t.Key, int]:
        """The sizes that had one and the same value wherever the claim held, though no premise says that they must."""
        plan, found = self._trial.pool.plan, {}
        fixed = {
            key
            for condition in self._trial.conditions
            if not (condition.recipe and ">" in condition.recipe.kind and condition.role == "built")
            for key in condition.keys
            if condition.keys <= plan.integers or key in condition.statement.free.keys() - _limits(condition.statement)
        }
        for key in symbols(self._trial.claim).keys() - fixed:
            values = (
                {point.cells.get((key, ()), point.fixed.get((key, ()))) for point in self._held}
                if plan.is_size(key)
                else set()
            )
            if len(values) == 1 and (value := values.pop()) is not None:
                found[key] = value
        return dict(sorted(found.items()))

    def _is_closed(self) -> bool:
        """The claim has the same value at every point, and it has been tried at one."""
        claim, tried = self._trial.claim, self._tally.total() > (self._trial.claim is not self.claim)
        return tried and not claim.free and all(part.is_scalar for part in parts(claim))

    def _quick(self) -> Schedule:
        yield from self._generic(_QUICK_WORK)
        if not self._tally["held"] and not self._is_closed():
            yield from takewhile(lambda _: not self._tally["held"], self._unusual())

    def _generic(self, patience: tuple[int, ...]) -> Schedule:
        trial, tally = self._trial, self._tally
        while self._meter.used <= patience[min(tally["held"], 3)] and tally["unknown"] + tally["tie"] < 6:
            if self._is_closed() or (stop := next(self._ordinary, None)) is None:
                return
            k, variant = stop
            steered = k > 3 and k % 2 and tally["undefined"] > tally["held"]
            yield variant, domain_of(trial.claim) if steered else ()
            if tally["held"] and k > 15:
                return

    def _thorough(self) -> Schedule:
        trial, meter = self._trial, self._meter
        if self._is_closed() or not self._tally.total():
            return
        yield from self._generic(_ORDINARY_WORK)
        for seed, array in enumerate(self._always_zero() * _RETRIES):
            if array in self._always_zero():
                yield Variant(270 + seed, "counting", (2,)), away_from_zero(array)
        yield from self._unusual()
        for size, value in self._unvaried().items():
            for seed, (own, others) in enumerate(product((value + 1, max(value - 1, 1)), (1, value + 2, 1))):
                if size in self._unvaried():
                    yield Variant(250 + seed, "positive", (others,), pins=(((size, ()), own),)), ()
        start = meter.used
        for k, goal in enumerate(goals(trial.claim, trial.conditions)):
            palette, sizes = (("mixed", (2, 3)), ("medium", (1, 2)), ("small", (2,)))[k % 3]
            yield Variant(200 + k, palette, sizes, shuffled=True), goal
            if meter.used - start > _THOROUGH_WORK:
                break
        yield from self._large_sizes()

    def _large_sizes(self) -> Schedule:
        """An inequality may first fail at any size, as may an equation between sums."""
        trial, meter = self._trial, self._meter
        ordered = any(relation.operator in BOUNDS for relation in relations_in(trial.claim))
        counted = any(isinstance(part, t.Fold) for part in parts(trial.claim))
        drawn = all(condition.role == "built" for condition in trial.conditions)
        estimated = any(isinstance(part, t.Integral | t.Limit | t.Expectation) for part in parts(trial.claim))
        if (ordered or counted) and drawn and not estimated and any(map(trial.pool.plan.is_size, symbols(trial.claim))):
            for k, size in enumerate(_LARGE_SIZES):
                start = meter.used
                for palette, sizes in (("equal", (size,)), ("mixed", (size, 2)), ("positive", (2, size))):
                    yield Variant(280 + k, palette, sizes), ()
                if meter.used - start > _LARGE_WORK or meter.left < POINT_WORK:
                    return

    def _unusual(self) -> Schedule:
        trial, meter = self._trial, self._meter
        statements = [trial.whole, *(condition.statement for condition in trial.conditions)]
        everything = list(parts(*statements))
        any_size = not any(isinstance(part, t.Fold | t.Expectation) or not part.is_scalar for part in everything)
        # Quadrature could miss a peak that extreme values make narrow.
        gentle = any(isinstance(part, t.Integral | t.Expectation) for part in everything)
        start = meter.used
        for k, variant in enumerate(variants.unusual(constants_in(*statements), any_size)):
            if not (gentle and (variant.is_extreme or variant.palette == "tiny")):
                yield variant, ()
            if meter.used - start > _THOROUGH_WORK * (1 if k >= _THOROUGH_POINTS and self._tally["held"] else 3):
                return


def _entries(point: Point, array: t.Symbol) -> Sequence[Quantity]:
    return entries_of(point.cells.get((array.key, ()), 1))


def _is_zero(point: Point, array: t.Symbol) -> bool:
    return not any(map(is_nonzero, _entries(point, array)))


def _limits(statement: t.Node) -> set[t.Key]:
    """The symbols that count the terms of a sum."""
    return {key for part in parts(statement) if isinstance(part, t.Fold) for key in part.upper.free}
