"""Moves a point until it meets its constraints. Whatever is found is verified again from the written premises."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from flint import arb, ctx, fmpq

from ...tree import Node
from . import truth
from .evaluator import Evaluator
from .features import constants_in
from .grids import Grid
from .instances import Constraint
from .lifted import NotPolynomial, Polynomial
from .outcomes import PRECISE, WORKING, Meter, NoValue, Quantity
from .points import Point
from .scalars import exact, is_exact, is_nonzero, nearby
from .steps import ARRIVED, Row, least_norm, newton_step, real_roots, violations
from .system import LEVEL, System, Values, demands
from .variants import Cell, Stream

_AGREEMENT = 200  # bits
_CONVERGED, _ROOT_RADIUS = 2.0**-300, 2.0**-280
_DESCENT_STEPS, _NEWTON_STEPS, _PATIENCE = 40, 14, 5
_SCANNING = 100  # the first seed of a thorough search
_DEPENDENT = 1e-6
_HIGHEST_DEGREE, _HIGHEST_INTEGER = 12, 120

Candidate = tuple[Point, bool]
"""A point, and whether it was solved for the equations, so that a tight ball around zero means equality."""


def satisfies(point: Point, constraints: Iterable[Constraint], meter: Meter, trusted: bool = False) -> bool:
    """Whether every constraint is defined and true. Only a `trusted` or moderate point may rely on tight balls."""
    shared = Evaluator(point, meter)
    bits = _AGREEMENT if trusted or not point.variant.is_extreme else 0
    with suppress(NoValue), ctx.workprec(PRECISE):
        return all(
            truth.holds(c.evaluator(shared), c.statement, _AGREEMENT if c.role == "derived" else bits)
            for c in constraints
        )
    return False


def solutions(
    point: Point, constraints: Sequence[Constraint], goals: Sequence[Node], meter: Meter, held: Collection[Cell] = ()
) -> Iterator[Point]:
    """Points near this one that meet the constraints, steered to meet the goals too. Cells in `held` do not move.

    The seed decides which symbols move and which branch or root is taken, so that all solutions get their turn.
    """
    stream = Stream(point.variant.seed, point.variant.palette, "solve")
    everything = [*constraints, *(Constraint(goal, role="goal") for goal in goals)]
    wanted = [demand for constraint in everything for demand in demands(constraint.statement, constraint, stream)]
    with suppress(NoValue):
        system = System(point, wanted, meter, held)
        for candidate, solved in _candidates(system, stream):
            if satisfies(candidate, constraints, meter, trusted=solved):
                sure = solved and not system.flat
                met = (relation for relation, constraint in system.equations if sure and not constraint.scope)
                candidate.boundaries = frozenset((relation.left, relation.right) for relation in met)
                yield candidate


def _candidates(system: System, stream: Stream) -> Iterator[Candidate]:
    """By the exact methods first, and then by descent."""
    variant, groups = system.point.variant, system.groups(stream)
    if not groups:
        if variant.seed % 4 == 1:
            yield from _whole_numbers(system, stream)
        return
    for turn in range(1 if variant.shuffled else min(len(groups), 3)) if system.count else ():
        start = system.choose(groups[turn:] + groups[:turn])
        if system.count > 1:
            # Where the equations are affine in the first variables, one step lands on them.
            if (found := _newton(system, start, steps=2)) is not None:
                yield system.moved(found), True
        elif (roots := _polynomial_roots(system, start)) is not None:
            yield from ((system.moved([root, *start[1:]]), True) for root in stream.shuffled(roots))
            if len(start) == 1:
                return
        elif len(start) == 1 and variant.seed >= _SCANNING and variant.seed % 3 == 0:
            yield from _scanned(system, variant.seed // 3)
    # A symmetric matrix often stands in an inverse, which draws descent off to infinity.
    steady = [group for group in groups if len(group[0].places) == 1]
    few = groups[:1] if variant.shuffled and stream.below(2) else steady
    few = [group[:1] for group in few] if system.count == 1 else few
    for chosen in (few, groups) if few and few != groups else (groups,):
        start = system.choose(chosen)
        if (near := _descend(system, start)) is not None:
            yield from _polished(system, start, near)


def _scanned(system: System, turn: int) -> Iterator[Candidate]:
    """The roots that a grid brackets, from a different one each turn. Descent alone may never find a root's basin."""
    samples = []
    for x in _grid(constants_in(*(demand[0] for demand in system.equations))):
        with suppress(NoValue), ctx.workprec(WORKING):
            samples.append((x, system.residuals([x])[0]))
    # Far along an asymptote every value looks like zero, so a root must stand between two that do not.
    clear = [k for k, (_, y) in enumerate(samples) if is_nonzero(y)] or [0]
    roots: list[tuple[Quantity, ...]] = [(x,) for x, y in samples[clear[0] : clear[-1]] if not is_nonzero(y)]
    roots += [(a, b) for (a, ya), (b, yb) in pairwise(samples) if ya < 0 < yb or yb < 0 < ya]
    for bracket in roots[turn % len(roots) :] + roots if roots else ():
        if (found := _newton(system, [_bisected(system, *bracket)], _NEWTON_STEPS, [0])) is not None:
            yield system.moved(found), True


def _grid(constants: Iterable[Fraction]) -> list[Quantity]:
    small = (fmpq(1, k) for k in (10**9, 10**4, 100, 10, 4))
    steps = (*small, *(fmpq(k, 2) for k in range(1, 12)), *range(6, 31), 40, 60, 100, 1000, 10**6)
    positive = sorted([*steps, *(exact(c) for c in constants if c > 30)])
    return [*(-x for x in reversed(positive)), 0, *positive]


def _bisected(system: System, low: Quantity, high: Quantity | None = None) -> Quantity:
    with suppress(NoValue), ctx.workprec(WORKING):
        below = system.residuals([low])[0] < 0
        for _ in range(0 if high is None else 16):
            middle = fmpq(1, 2) * (low + high)
            low, high = (middle, high) if (system.residuals([middle])[0] < 0) == below else (low, middle)
    return low


def _whole_numbers(system: System, stream: Stream) -> Iterator[Candidate]:
    """Each small value of one integer, unless that could change a shape or which constraints there are."""
    point, plan = system.point, system.point.plan
    cells = [c for c in system.movable() if plan.is_size(c[0]) or plan.domains.get(c[0]) == "integer"]
    if cells and not any(c.scope for _, c in system.demands) and Grid not in map(type, point.cells.values()):
        cell, goals = stream.choice(cells), [each for _, each in system.demands if each.role == "goal"]
        values = range(1 if plan.is_size(cell[0]) else -_HIGHEST_INTEGER, _HIGHEST_INTEGER)
        for value in sorted(values, key=lambda v: abs(v) * stream.choice((1, 100))):
            system.meter.spend(10)
            moved = point.changed({cell: value})
            if satisfies(moved, goals, system.meter):
                yield moved, False


def _polynomial_roots(system: System, start: Values) -> Values | None:
    """The real roots of the one equation, if it is a polynomial in the first variable and they can all be found."""
    with suppress(NotPolynomial, NoValue), ctx.workprec(PRECISE):
        residual, *others = system.residuals([Polynomial(LEVEL, {(0,): 1}, system.meter), *start[1:]])
        if not others and type(residual) is Polynomial and (degree := max(map(len, residual.terms))) <= _HIGHEST_DEGREE:
            system.meter.spend(20 * degree**2)
            return real_roots([residual.terms.get((0,) * k, 0) for k in range(degree + 1)])
    return None


def _newton(system: System, start: Values, steps: int, moving: Sequence[int] = ()) -> Values | None:
    """Moves as few variables as will do. Only a step that is certainly tiny is convergence: an asymptote gives none."""
    values, threshold, rank, previous = list(start), _DEPENDENT if moving else 0.0, 0, 0.0
    with suppress(NoValue), ctx.workprec(PRECISE):
        for turn in range(steps):
            if turn and all(map(is_exact, values)):
                residuals = system.residuals(values)
                if all(x == 0 for x in residuals):
                    return values
                if turn == steps - 1 and any(map(is_nonzero, residuals)):
                    return None
            rows = system.linearised(values, system.equations, moving or range(len(values)))
            step = newton_step(rows, threshold, system.meter)
            if len(step) < rank or (system.flat and system.point.variant.is_extreme):
                return None
            rank, moving = len(step), list(step)
            size = max((arb(x).abs_upper() for x in step.values()), default=arb(0))
            if size < (2.0**-36 if system.estimated else _CONVERGED):
                return _enclosed(system, values, rows, moving, size)
            if not size < 1e100:
                return None
            # At a root of multiplicity m, each step is (m − 1)/m of the one before.
            ratio = float(size) / previous if previous else 0.0
            multiplicity = next((m for m in (2, 3, 4) if abs(ratio - (m - 1) / m) < 0.01), 1)
            previous = float(size) if multiplicity == 1 else 0.0
            for k, x in step.items():
                moved = values[k] + x * multiplicity
                values[k] = moved if is_exact(moved) and turn == 0 else arb(moved).mid()
    return None


def _enclosed(system: System, values: Values, rows: list[Row], moving: Sequence[int], error: arb) -> Values | None:
    """The root as simple fractions if it is just that, and as tight balls if not."""
    if any(is_nonzero(row.value) and not abs(row.value) < error * 1e20 for row in rows):
        return None
    if all(row.value == 0 for row in rows) and all(map(is_exact, values)):
        return values
    radius = max(arb(_ROOT_RADIUS), error * 8)
    balls = [arb(x) + arb(0, radius) if k in moving else x for k, x in enumerate(values)]
    simple = [nearby(x, 10**5) if k in moving else x for k, x in enumerate(values)]
    if all(balls[k].contains(arb(simple[k])) for k in moving) and not any(map(is_nonzero, system.residuals(simple))):
        return simple
    return balls


def _descend(system: System, start: Values) -> Values | None:
    """Least-norm Gauss–Newton steps on the equations and on the inequalities that fail."""
    values: Values = [arb(x).mid() for x in start]
    safe: Values | None = None
    best, stalled = float("inf"), 0
    with ctx.workprec(WORKING):
        for turn in range(_DESCENT_STEPS):
            try:
                rows = system.linearised(values, system.demands, range(len(values)), partial=safe is None)
            except NoValue:
                stalled += 1
                if safe is None or stalled > 2 * _PATIENCE:
                    return None
                values = [((a + b) / 2).mid() for a, b in zip(values, safe, strict=True)]
                continue
            if (unmet := violations(rows, inside=0.25 * 0.3**turn)) is None:
                return None
            if all(row.kind != "domain" for row in rows):
                safe = values
            distance = max((abs(gap) for gap, _ in unmet), default=0.0)
            # Near a multiple root progress is slow, and Newton's method does better.
            if distance < ARRIVED or best / 4 < distance < 1e-5:
                return values
            best, stalled = (distance, 0) if distance < 0.9 * best else (best, stalled + 1)
            if stalled > _PATIENCE:
                return None
            system.meter.spend(40 + len(unmet) * len(values) + len(unmet) ** 3 // 30)
            try:
                step = least_norm(unmet, len(values))
            except ZeroDivisionError:  # The rows are dependent, and so long that the damping is lost beside them.
                return None
            share = (2 + 2 * max(abs(float(x)) for x in values)) / (max(map(abs, step)) or 1.0)
            values = [(x + dx * min(share, 1.0)).mid() for x, dx in zip(values, step, strict=True)]
    return None


def _polished(system: System, start: Values, near: Values) -> Iterator[Candidate]:
    """Rounds what is free to be rounded, and solves for the rest."""
    with ctx.workprec(WORKING):
        rows = system.linearised(near, system.equations, range(len(near))) if system.equations else []
        moving = list(newton_step(rows, _DEPENDENT, system.meter))
    for denominator in (20, 10**4, 10**10):
        rounded = [a if abs(a - b) < 1e-14 else nearby(b, denominator) for a, b in zip(start, near, strict=True)]
        if _is_root(system, rounded):
            yield system.moved(rounded), bool(system.equations)
        elif moving:
            guess = [near[k] if k in moving else x for k, x in enumerate(rounded)]
            if (found := _newton(system, guess, _NEWTON_STEPS, moving)) is not None:
                yield system.moved(found), True


def _is_root(system: System, values: list[Quantity]) -> bool:
    with suppress(NoValue):
        return all(x == 0 for x in system.residuals(values))
    return False
