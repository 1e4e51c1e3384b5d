"""The face of the numeric half: search, explain, and evaluate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from flint import ctx

from ...tree import Givens, Node, PrSymbolicError
from ..verdicts import Counterexample, Value
from . import variants
from .evaluator import Evaluator
from .evidence import describe, shown
from .examples import Example, examples
from .features import constants_in
from .outcomes import WORKING, Meter, NoValue
from .plan import Plan
from .points import Point
from .pool import Pool
from .search import FRUITLESS, POINT_WORK, SEARCH_WORK, Finding, Search
from .shrink import shrink
from .trial import Trial


class Refuter:
    """The numeric half of the kernel. It reads the core language of `tree.unfold`."""

    def __init__(self, givens: Givens) -> None:
        self._givens = givens
        self._paused: Search | None = None

    @cached_property
    def _pool(self) -> Pool:
        return Pool(Plan(self._givens))

    def search(self, claim: Node, thorough: bool = False) -> Finding:
        """Tries the claim at points that satisfy the premises that bear on it. Never raises."""
        try:
            # A thorough search goes on from the quick one just before it.
            search, self._paused = self._paused, None
            if not (thorough and search and search.claim == claim):
                search = Search(Trial(self._pool, claim))
                found = search.begin()
                if not thorough:
                    self._paused = search
                    return found
            return search.finish()
        except PrSymbolicError as error:
            return Finding(reason=str(error))
        except RecursionError:
            return Finding(reason="this is nested too deeply to evaluate")

    def counterexample(self, claim: Node, finding: Finding) -> Counterexample:
        """The failure that `search` found, in the smallest sizes and plainest numbers that still show it."""
        if finding.point is None:
            raise ValueError("the finding has no failing point")
        trial = Trial(self._pool, claim)
        if finding.outcome.tested != claim:
            trial.reduce()
        return describe(trial, *shrink(trial, finding.point, finding.outcome))

    def holds_at(self, claim: Node, point: Point) -> bool | None:
        """None if it is undefined there, cannot be told, or needs premises that the point was not made to meet."""
        try:
            trial = Trial(self._pool, claim)
            if any(c.role != "built" and c not in point.conditions for c in trial.conditions):
                return None
            return {"held": True, "failed": False}.get(trial.at(point, Meter(POINT_WORK)).result)
        except (PrSymbolicError, RecursionError):
            return None

    def value(self, node: Node, point: Point, meter: Meter | None = None) -> Value | None:
        """None if there is none to be had within the work that the meter allows."""
        try:
            with ctx.workprec(WORKING):
                return shown(Evaluator(point, meter or Meter(POINT_WORK)).value(node), digits=15)
        except (NoValue, PrSymbolicError):
            return None

    def points(self, count: int) -> list[Point]:
        """Up to `count` points that satisfy all the premises that can be evaluated."""
        conditions, meter, found = tuple(self._pool.plan.conditions), Meter(SEARCH_WORK), list[Point]()
        statements = tuple(c.statement for c in conditions if c.role == "built" and not c.every)
        constants = constants_in(*(c.statement for c in conditions))
        try:
            for variant in (*variants.ordinary(), *variants.unusual(constants, any_size=False)):
                if len(found) == count or (not found and meter.used > FRUITLESS):
                    break
                point = self._pool.point(variant, conditions, statements, (), meter)
                if point and self._pool.is_drawable(point, conditions, meter):
                    found.append(point)
        except (PrSymbolicError, RecursionError):
            pass
        return found

    def examples(self, nodes: Sequence[Node], count: int) -> Iterator[Example]:
        """Generic values that satisfy the givens, with the value of each node there."""
        return islice(examples(self._pool, tuple(nodes)), count)
