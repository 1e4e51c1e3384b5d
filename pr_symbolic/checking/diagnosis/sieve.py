"""Tries many candidates cheaply at a few points, so that the kernel is asked about very few."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import chain
from math import isfinite

from ... import tree as t
from ...kernel import Kernel, Verdict
from ...kernel.refute import Meter, Point
from ...notation.reading.knowledge import shape_or_none
from ...tree.build import is_equation

Entries = tuple[float, ...]

TOLERANCE = 1e-9
_NOISE = 1e-12
_POINTS = 3
_WORK = 100_000  # nodes evaluated, as `_weight` counts them
_VERDICTS = 12
_FAILURE = 150  # what a formula with no value is charged
_FORESEEN = 20  # work beyond this many times a formula's weight, as in quadrature, is charged as it is done


class Sieve:
    """Candidates to replace the wrong `claim`. Once its `work` is spent, nothing more gets through.

    The numbers are those of `probe(candidate)`, at points that satisfy the givens of `sampler`.
    If the claim holds at all of those, a `hard` sieve searches on for a point at which it fails.
    """

    def __init__(
        self,
        kernel: Kernel,
        claim: t.Node,
        probe: Callable[[t.Node], t.Node] = lambda claim: claim,
        sampler: Kernel | None = None,
        hard: bool = True,
    ) -> None:
        self.kernel, self.claim, self.probe, self.sampler = kernel, claim, probe, sampler or kernel
        self.work, self._verdicts, self._hard = _WORK, _VERDICTS, hard
        self._subtle = False  # the claim fails in a way that floats do not show
        self._spare: list[Point] | None = None
        self._values: dict[tuple[t.Node, Point], Entries | None] = {}
        self._passed: dict[t.Node, bool] = {}

    @property
    def spent(self) -> bool:
        return self.work <= 0 or self._verdicts <= 0

    @cached_property
    def points(self) -> list[Point]:
        """Those at which the claim fails come first."""
        try:
            refuter = self.sampler.refuter
            if not shape_or_none(self.claim):
                return refuter.points(2 * _POINTS)
            claim = self.probe(self.claim)
            # Under premises a point is costly, and an equation that is wrong is seldom right at the first.
            for count in (1, _POINTS) if self.sampler.givens.premises and is_equation(claim) else (_POINTS,):
                points = refuter.points(count)
                if failing := [point for point in points if self._holds(claim, point, exactly=False) is False]:
                    break
            self._subtle = not failing
            if not failing and self._hard and (point := refuter.search(self.sampler.unfold(claim), True).point):
                failing = [point]
        except t.PrSymbolicError:
            return []
        return [*failing, *(point for point in points if point not in failing)]

    @property
    def misses_the_boundary(self) -> bool:
        """For a sieve with a sampler of its own: whether the claim fails even there."""
        return self.sampler is not self.kernel and bool(self.points) and not self._subtle

    def value(self, node: t.Node, point: Point) -> Entries | None:
        if (node, point) not in self._values:
            self._values[node, point] = None if self.spent else self._evaluated(node, point)
        return self._values[node, point]

    def _evaluated(self, node: t.Node, point: Point) -> Entries | None:
        try:
            core = self._core(node)
        except t.PrSymbolicError:
            return None
        value = self.sampler.refuter.value(core, point, meter := Meter(_WORK))
        self.work -= max(0, meter.used - _FORESEEN * _weight(core))
        if value is None:
            self.work -= _FAILURE
            return None
        digits = [entry for row in value for entry in row] if isinstance(value, tuple) else [value]
        if any(isinstance(entry, str) and "±" in entry for entry in digits):
            return None
        entries = tuple(float(entry.replace("∞", "inf") if isinstance(entry, str) else entry) for entry in digits)
        return entries if all(map(isfinite, entries)) else None

    def _core(self, node: t.Node) -> t.Node:
        self.work -= 2
        _ = node.shape
        core = self.sampler.unfold(node)
        _ = core.shape
        self.work -= _weight(core)
        return core

    def gap(self, relation: t.Relation, point: Point) -> Entries | None:
        """Left minus right, entry by entry, with what is no more than rounding as zero."""
        left = self.value(relation.left, point)
        right = left and self.value(relation.right, point)
        if not left or not right:
            return None
        count = max(len(left), len(right))  # a bare zero fits any shape
        pairs = list(zip(left * (count // len(left)), right * (count // len(right)), strict=False))
        noise = _NOISE * max(abs(entry) for pair in pairs for entry in pair)
        return tuple(a - b if abs(a - b) > noise else 0 for a, b in pairs)

    def _holds(self, statement: t.Node, point: Point, exactly: bool) -> bool | None:
        if is_equation(statement):
            # One side is the same in all candidates, and its value is kept.
            gap, scale = self.gap(statement, point), self.value(statement.left, point) or (0,)
            if gap and max(map(abs, gap)) > TOLERANCE * max(map(abs, scale)) + _NOISE:
                return False
            if not exactly:
                return True if gap else None
        try:
            return None if self.spent else self.sampler.refuter.holds_at(self._core(statement), point)
        except t.PrSymbolicError:
            return None

    def lets_through(self, candidate: t.Node) -> bool:
        """It holds where the claim failed, it fails at no point, and then the kernel passes it."""
        self.work -= 1
        try:
            _ = candidate.shape
            probe = self.probe(candidate)
        except t.PrSymbolicError:
            return False
        # Sizes that suit the claim may leave a matrix that the candidate inverts singular.
        inverts = any(map(_is_inverse, probe.walk()))
        seen = False
        for point in chain(self.points, self._spare_points() if inverts else ()):
            held = self._holds(probe, point, exactly=self._subtle)
            if held is False or not (held or seen or inverts or not shape_or_none(self.claim)):
                return False
            seen = seen or bool(held)
            if seen and point not in self.points[:-1]:
                break
        return seen and self.passes(candidate)

    def _spare_points(self) -> Iterator[Point]:
        if self._spare is None:
            self._spare = self.sampler.refuter.points(_POINTS + 1)
        yield from self._spare

    def passes(self, candidate: t.Node) -> bool:
        if candidate not in self._passed and self._verdicts > 0:
            verdict = self.kernel.judge(candidate, explain=False).verdict
            # Any other verdict comes after a whole search for a proof.
            self._verdicts -= 1 if verdict in (Verdict.PROVED, Verdict.WRONG) else _VERDICTS // 3
            self._passed[candidate] = verdict.passed
        return self._passed.get(candidate, False)


def _is_inverse(node: t.Node) -> bool:
    return isinstance(node, t.Pow) and isinstance(node.exponent, t.Neg) and not node.is_scalar


@lru_cache(maxsize=4096)
def _weight(node: t.Node) -> int:
    """Roughly what it costs to evaluate, in units of one scalar node."""
    inside = sum(map(_weight, node.children))
    return 1 + inside * _REPEATS.get(type(node), 1)


_REPEATS: dict[type[t.Node], int] = {
    t.Fold: 2,
    t.Table: 4,
    t.Derivative: 4,
    t.Expectation: 8,
    t.Limit: 30,
    t.Integral: 100,
}
