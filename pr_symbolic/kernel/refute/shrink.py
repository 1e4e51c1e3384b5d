"""Moves a failure to the smallest sizes and plainest numbers at which the givens still hold."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from flint import arb, fmpq

from ...tree import OverBudget
from .grids import entries_of, like
from .instances import instantiate
from .outcomes import Meter, NoValue, Quantity
from .plan import SYMMETRIC
from .points import Point
from .scalars import HALF, floor, is_exact, nearby, sign
from .solver import satisfies, solutions
from .trial import Outcome, Trial
from .variants import Cell, Variant

_PLAINEST = (1, 0, 2, -1, 3, -2, HALF, -HALF)
_WORK, _ATTEMPTS, _LARGEST_TRIED, _TIED = 60_000, 50, 16, 4


def shrink(trial: Trial, point: Point, outcome: Outcome) -> tuple[Point, Outcome]:
    if not trial.claim.free and not trial.conditions and not point.plan.integers:
        return point, outcome
    shrinker = _Shrinker(trial, point, outcome)
    with suppress(OverBudget):
        shrinker.adopt(point)
        shrinker.redraw()
        shrinker.simplify()
        shrinker.solve_again()
    return shrinker.point, shrinker.outcome


def _sizes(point: Point) -> dict[Cell, int]:
    return {cell: value for cell, value in point.cells.items() if point.plan.is_size(cell[0]) and type(value) is int}


def _clutter(point: Point) -> tuple[int, float]:
    """Sizes count first, and then how long the numbers are."""
    lengths = [fmpq(x).height_bits() if is_exact(x) else 6 for v in point.cells.values() for x in entries_of(v)]
    return sum(_sizes(point).values()), sum(lengths) / (len(lengths) or 1)


class _Shrinker:
    def __init__(self, trial: Trial, point: Point, outcome: Outcome) -> None:
        self.point, self.outcome = point, outcome
        self._trial, self._meter = trial, Meter(_WORK)
        self._is_fresh, self._tried = False, set[Variant]()

    def adopt(self, found: Point) -> bool:
        """Takes a point if it is an improvement, afresh so that its cells are just the ones that matter."""
        fresh = found.changed({})
        fresh.boundaries = found.boundaries
        outcome = self._failure(fresh, trusted=True)
        if outcome is None or (self._is_fresh and _clutter(fresh) >= _clutter(self.point)):
            return False
        self.point, self.outcome, self._is_fresh = fresh, outcome, True
        return True

    def _failure(self, point: Point, trusted: bool = False) -> Outcome | None:
        trial, meter = self._trial, self._meter
        try:
            if not satisfies(point, instantiate(point, trial.conditions, (trial.whole,), meter), meter, trusted):
                return None
            outcome = trial.at(point, meter)
            point.read_sizes(meter)
        except NoValue:
            return None
        return outcome if outcome.result == "failed" else None

    def _try(self, variant: Variant) -> bool:
        if variant in self._tried:
            return False
        self._tried.add(variant)
        point = self._trial.point(variant, (), self._meter)
        return point is not None and self.adopt(point)

    def _try_sizes(self, base: Variant) -> bool:
        """Generic values show quickly whether these sizes can fail at all. Whole numbers are then worth a search."""
        failed = self._try(base._replace(palette="ones")) or self._try(base._replace(palette="plain"))
        if not failed and not self._try(base) and base != self.point.variant:
            return False
        for k in range(1, 9):
            if _clutter(self.point)[1] < 3:
                break
            self._try(base._replace(seed=base.seed + k, palette="plain" if k % 2 else "ones"))
        return True

    def redraw(self) -> None:
        """Looks for a failure at equal small sizes, then lowers each size in turn."""
        own, sizes = self.point.variant, _sizes(self.point)
        if not sizes and all(c.role == "built" for c in self._trial.conditions) and len(self.point.cells) < 3:
            return
        smaller = [
            own._replace(sizes=(size,), pins=()) for size in range(1, min(max(sizes.values(), default=1), 3) + 1)
        ]
        if any(map(self._try_sizes, [*smaller, own])) and len(sizes) < 2 and sum(_sizes(self.point).values()) < 4:
            return
        for cell in [*sizes, *sizes]:
            now = _sizes(self.point)
            for size in range(1, min(now.get(cell, 1), _LARGEST_TRIED)):
                if self._try_sizes(own._replace(pins=tuple({**now, cell: size}.items()))):
                    break

    def simplify(self) -> None:
        """Replaces one number at a time by a plainer one, the least plain first."""
        attempts = _ATTEMPTS
        for _, cell, places in sorted(self._numbers(), key=lambda found: -found[0]):
            if (value := self.point.cells.get(cell)) is None:
                continue
            for plain in _plainer(entries_of(value)[places[0]]):
                if type(plain) is not int and cell[0] in self.point.plan.integers:
                    continue
                if (attempts := attempts - 1) < 0:
                    return
                entries = [plain if k in places else x for k, x in enumerate(entries_of(value))]
                candidate = self.point.changed({cell: like(value, entries)})
                if outcome := self._failure(candidate):
                    self.point, self.outcome = candidate, outcome
                    break

    def solve_again(self) -> None:
        """A number that an equation ties to others can only be made plain by moving those, along the same branch."""
        trial, held = self._trial, set[Cell]()
        if all(condition.role != "checked" for condition in trial.conditions):
            return
        for _, cell, _ in sorted(self._numbers(), key=lambda found: -found[0])[:_TIED]:
            x = self.point.cells.get(cell, 0)
            if not is_exact(x) or x in _PLAINEST[:5] or cell[0] in self.point.plan.integers:
                continue
            cells = self.point.cells.items()
            start = {c: nearby(v, 100) for c, v in cells if type(v) is arb and c not in self.point.derived}
            for plain in (sign(x), 2 * sign(x), *([HALF] if 0 < x < 1 else [])):
                moved = self.point.changed({**start, cell: plain})
                with suppress(NoValue):
                    constraints = instantiate(moved, trial.conditions, (trial.whole,), self._meter)
                    if any(map(self.adopt, islice(solutions(moved, constraints, (), self._meter, {*held, cell}), 3))):
                        held.add(cell)
                        break

    def _numbers(self) -> Iterator[tuple[int, Cell, tuple[int, ...]]]:
        point, plan = self.point, self.point.plan
        for cell, value in list(point.cells.items()):
            if cell in point.derived or plan.domains.get(cell[0], "real") not in ("real", "integer"):
                continue
            symmetric = any(recipe.kind in SYMMETRIC for recipe in plan.recipes.get(cell[0], ()))
            for k, x in enumerate(entries_of(value)):
                mirror = k % value.width * value.width + k // value.width if symmetric else k
                if mirror >= k and is_exact(x):
                    yield _PLAINEST.index(x) if x in _PLAINEST else len(_PLAINEST), cell, (k, mirror)


def _plainer(x: Quantity) -> Iterator[Quantity]:
    """The plainest numbers, then roundings of this one, for as long as they differ from it."""
    below = floor(x)
    powers = (10**k if x > 0 else -(10**k) for k in (1, 2, 3) if 10**k < abs(x))
    roundings = [*powers, below, below + 1, *(nearby(x, denominator) for denominator in (2, 4, 10, 100))]
    tried: list[Quantity] = []
    for plain in (*_PLAINEST, *roundings):
        if plain == x:
            return
        if plain not in tried:
            tried.append(plain)
            yield plain
