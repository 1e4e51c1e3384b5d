"""Moves a point until it meets its constraints. Whatever is found is verified again from the written premises."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from flint import arb, arb_mat, ctx, fmpq

from ... import tree as t
from ...tree.build import factors_of
from . import truth
from .evaluator import Evaluator
from .grids import Grid, as_grid, asymmetry, entries_of, like, pivots
from .instances import Constraint
from .lifted import Dual, split
from .outcomes import PRECISE, WORKING, Meter, NoValue, Quantity, Undefined
from .plan import SYMMETRIC
from .points import Point
from .scalars import is_exact, is_nonzero, nearby, plain, reciprocal
from .variants import Cell, Stream

_AGREEMENT = 200  # bits
_CONVERGED, _ROOT_RADIUS = 2.0**-300, 2.0**-280
_DESCENT_STEPS, _NEWTON_STEPS, _PATIENCE = 40, 14, 5

Values = list[Quantity]


class _Unknown(NamedTuple):
    """One number in a cell. In a symmetric matrix it has two places."""

    cell: Cell
    places: tuple[int, ...]


class _Row(NamedTuple):
    """`value` has to be zero, positive or not negative, as `kind` is "=", ">" or ">="."""

    kind: str
    value: Quantity
    slopes: dict[int, Quantity]


def satisfies(point: Point, constraints: Iterable[Constraint], meter: Meter, trusted: bool = False) -> bool:
    """Whether every constraint is defined and true. Only a `trusted` or moderate point may rely on tight balls."""
    shared = Evaluator(point, meter)
    bits = _AGREEMENT if trusted or not point.variant.is_extreme else 0
    with ctx.workprec(PRECISE):
        try:
            for constraint in constraints:
                needed = _AGREEMENT if constraint.role == "derived" else bits
                if not truth.holds(constraint.evaluator(shared), constraint.statement, needed):
                    return False
        except NoValue:
            return False
    return True


def solve(point: Point, constraints: Sequence[Constraint], goals: Sequence[t.Node], meter: Meter) -> Point | None:
    """A point near this one that meets the constraints, steered to meet the goals too.

    The seed decides which symbols move and which branch of an "or" is taken, so that all solutions get their turn.
    """
    stream = Stream(point.variant.seed, point.variant.palette, "solve")
    wanted = [*constraints, *map(Constraint, goals)]
    relations = [chosen for constraint in wanted for chosen in _relations(constraint, stream)]
    try:
        for candidate, solved in _Problem(point, relations, meter).candidates(stream):
            if satisfies(candidate, constraints, meter, trusted=solved):
                sides = ((c.statement.left, c.statement.right) for c in relations if _is_equation(c) and not c.scope)  # type: ignore[attr-defined]
                candidate.boundaries = frozenset(sides) if solved else frozenset()
                return candidate
    except NoValue:
        pass
    return None


def _is_equation(constraint: Constraint) -> bool:
    return isinstance(constraint.statement, t.Relation) and constraint.statement.operator == "="


def _relations(constraint: Constraint, stream: Stream) -> Iterator[Constraint]:
    """Relations that together are enough for the constraint."""
    options: Sequence[t.Node]
    match constraint.statement:
        case t.And(parts):
            for part in parts:
                yield from _relations(constraint._replace(statement=part), stream)
            return
        case t.Or(parts):
            options = parts
        case t.OneOf(element) as statement if not isinstance(element, t.Symbol | t.Entry):
            options = truth.alternatives(statement)
        case t.Relation("=", t.Mul() | t.Pow(_, t.Number()) as zero, t.ZERO) if all(
            factor.is_scalar for factor in factors_of(zero)
        ):
            factors = (zero.base,) if isinstance(zero, t.Pow) else factors_of(zero)
            options = [t.Relation("=", factor, t.ZERO) for factor in factors if factor.free]
        case t.Relation():
            yield constraint
            return
        case _:
            return
    if options:
        yield from _relations(constraint._replace(statement=stream.choice(options)), stream)


class _Problem:
    def __init__(self, point: Point, relations: list[Constraint], meter: Meter) -> None:
        self._relations, self._meter = relations, meter
        self._equations = [c for c in relations if _is_equation(c) and c.role == "checked"]
        self._point = point.changed({})
        self._unknowns: list[_Unknown] = []
        self._estimated = False
        self._rows([], relations, partial=True, point=self._point)

    def candidates(self, stream: Stream) -> Iterator[tuple[Point, bool]]:
        """Points that may do, each with whether it was solved for the equations."""
        groups = self._groups(stream)
        if not groups:
            return
        if self._equations:
            # Where the equations are affine in the first unknowns, one exact step lands on them.
            for turn in range(1 if self._point.variant.shuffled else min(len(groups), 3)):
                start = self._choose(groups[turn:] + groups[:turn])
                if (found := self._newton(start, self._equations, steps=2)) is not None:
                    yield self._moved(found), True
        few = len(groups) > 1 and self._point.variant.shuffled and stream.below(2)
        for chosen in (groups[:1], groups) if few else (groups,):
            start = self._choose([group for group in chosen if self._is_real(group[0].cell)])
            if start and (near := self._descend(start)) is not None:
                yield from self._polished(start, near)

    def _is_real(self, cell: Cell) -> bool:
        return self._point.plan.domains.get(cell[0], "real") == "real"

    def _groups(self, stream: Stream) -> list[list[_Unknown]]:
        """The unknowns of each symbol in the constraints, in the order in which they are to move."""
        point, groups = self._point, dict[t.Key, list[_Unknown]]()
        penalty: dict[t.Key, int] = {}
        for cell, value in list(point.cells.items()):
            if cell in point.derived or cell[0][1] < 0 or not all(map(is_exact, entries_of(value))):
                continue
            kinds = {recipe.kind for recipe, _ in point.recipes(cell, self._meter)}
            if "options" in kinds or not self._is_real(cell):
                continue
            penalty[cell[0]] = 2 if kinds & {"columns", "rows"} else int(bool(kinds) and not point.variant.shuffled)
            grid = as_grid(value)
            places: Iterable[tuple[int, ...]] = ((k,) for k in range(len(grid.entries)))
            if kinds & SYMMETRIC:
                size = grid.width
                places = ((r * size + c, c * size + r) for r in range(size) for c in range(r + 1))
            groups.setdefault(cell[0], []).extend(_Unknown(cell, place) for place in places)
        order = sorted(stream.shuffled(list(groups)), key=penalty.__getitem__)
        return [stream.shuffled(groups[key]) for key in order]

    def _choose(self, groups: list[list[_Unknown]]) -> Values:
        self._unknowns = [unknown for group in groups for unknown in group]
        return [entries_of(self._point.cells[cell])[places[0]] for cell, places in self._unknowns]

    def _moved(self, values: Values) -> Point:
        cells: dict[Cell, Values] = {}
        for (cell, places), value in zip(self._unknowns, values, strict=True):
            if cell not in cells:
                cells[cell] = list(entries_of(self._point.cells[cell]))
            for place in places:
                cells[cell][place] = value
        self._meter.spend(10 + len(values))
        return self._point.changed({cell: like(self._point.cells[cell], entries) for cell, entries in cells.items()})

    def _rows(
        self, values: Values, relations: list[Constraint], partial: bool = False, point: Point | None = None
    ) -> list[_Row]:
        """With `partial`, a relation that is undefined gives a row of kind "domain" that leads into its domain."""
        shared = Evaluator(point or self._moved(values), self._meter)
        if any(type(value) is Dual for value in values):
            shared.weight = 3
        rows = []
        for constraint in relations:
            try:
                demands = list(_demands(constraint.evaluator(shared), constraint))
            except Undefined as error:
                if not partial or error.margin is None:
                    raise
                demands = [("domain", plain_above(error.margin))]
            rows += [_Row(kind, *split(value, 0)) for kind, value in demands]
        self._meter.spend(sum(2 + len(row.slopes) for row in rows))
        self._estimated |= shared.estimated
        return rows

    def _linearised(
        self, values: Values, relations: list[Constraint], moving: Iterable[int], partial: bool = False
    ) -> list[_Row]:
        duals = list(values)
        for k in moving:
            duals[k] = Dual(0, values[k], {k: 1})
        return self._rows(duals, relations, partial)

    def _newton(
        self, values: Values, equations: list[Constraint], steps: int, moving: Sequence[int] = ()
    ) -> Values | None:
        """Moves as few unknowns as will do. Only a step that is certainly tiny counts as convergence."""
        values, threshold, rank, previous = list(values), 1e-6 if moving else 0.0, 0, 0.0
        with ctx.workprec(PRECISE):
            for turn in range(steps):
                try:
                    if turn and all(map(is_exact, values)):
                        if all(row.value == 0 for row in self._rows(values, equations)):
                            return values
                        if turn == steps - 1 and steps == 2:
                            return None
                    rows = self._linearised(values, equations, moving or range(len(values)))
                except NoValue:
                    return None
                step = _eliminate(rows, threshold, self._meter)
                flat = any(type(row.value) is arb and not any(map(is_nonzero, row.slopes.values())) for row in rows)
                if len(step) < rank or (flat and self._point.variant.is_extreme):
                    return None
                rank, moving = len(step), list(step)
                size = max((arb(abs(x)).abs_upper() for x in step.values()), default=arb(0))
                if size < (2.0**-36 if self._estimated else _CONVERGED):
                    return self._enclosed(values, rows, step, size, equations)
                if not size < 1e100:
                    return None
                # At a root of multiplicity m, each step is (m − 1)/m of the one before.
                ratio = float(size) / previous if previous else 0.0
                boost = next((m for m in (2, 3, 4) if abs(ratio - (m - 1) / m) < 0.01), 0)
                previous = float(size) if not boost else 0.0
                for k, x in step.items():
                    moved = values[k] + x * (boost or 1)
                    values[k] = moved if is_exact(moved) and turn == 0 else arb(moved).mid()
        return None

    def _enclosed(
        self, values: Values, rows: list[_Row], step: dict[int, Quantity], size: arb, equations: list[Constraint]
    ) -> Values | None:
        """The root as simple fractions if it is exactly that, and as tight balls if not."""
        if any(is_nonzero(row.value) and not abs(row.value) < size * 1e20 for row in rows):
            return None
        if all(row.value == 0 for row in rows) and all(map(is_exact, values)):
            return values
        radius = max(arb(_ROOT_RADIUS), size * 8)
        balls = [arb(x) + arb(0, radius) if k in step else x for k, x in enumerate(values)]
        simple = [nearby(x, 10**5) if k in step else x for k, x in enumerate(values)]
        if all(balls[k].contains(arb(simple[k])) for k in step):
            try:
                if not any(is_nonzero(row.value) for row in self._rows(simple, equations)):
                    return simple
            except NoValue:
                return None
        return balls

    def _descend(self, start: Values) -> Values | None:
        """Least-norm Gauss–Newton steps on the equations and on the inequalities that fail."""
        values, safe = [arb(x).mid() for x in start], None
        best, stalled = float("inf"), 0
        with ctx.workprec(WORKING):
            for _ in range(_DESCENT_STEPS):
                try:
                    rows = self._linearised(values, self._relations, range(len(values)), partial=safe is None)
                    system = _violations(rows)
                except NoValue:
                    stalled += 1
                    if safe is None or stalled > 2 * _PATIENCE:
                        return None
                    values = [((a + b) / 2).mid() for a, b in zip(values, safe, strict=True)]
                    continue
                if system is None:
                    return None
                if all(row.kind != "domain" for row in rows):
                    safe = values
                distance = max((abs(gap) for gap, _ in system), default=0.0)
                if distance < 1e-11 or (distance < 1e-5 and distance > best / 4):
                    return values
                best, stalled = (distance, 0) if distance < 0.9 * best else (best, stalled + 1)
                if stalled > _PATIENCE:
                    return None
                self._meter.spend(20 + len(system) * len(values) + len(system) ** 3 // 30)
                step = _least_norm(system, len(values))
                reach = 2 + 2 * max(abs(float(x)) for x in values)
                shrink = min(1.0, reach / (max(map(abs, step)) or 1.0))
                if shrink < 1:
                    best = float("inf")
                values = [(x + dx * shrink).mid() for x, dx in zip(values, step, strict=True)]
        return None

    def _polished(self, start: Values, near: Values) -> Iterator[tuple[Point, bool]]:
        """Rounds what is free to be rounded, and solves for the rest."""
        with ctx.workprec(WORKING):
            rows = self._linearised(near, self._equations, range(len(near))) if self._equations else []
            moving = list(_eliminate(rows, 1e-6, self._meter))
        for denominator in (20, 10**4, 10**10):
            rounded = [a if abs(a - b) < 1e-14 else nearby(b, denominator) for a, b in zip(start, near, strict=True)]
            try:
                exact = all(row.value == 0 for row in self._rows(rounded, self._equations))
            except NoValue:
                exact = False
            if exact:
                yield self._moved(rounded), bool(self._equations)
                continue
            for k in moving:
                rounded[k] = near[k]
            if moving and (found := self._newton(rounded, self._equations, _NEWTON_STEPS, moving)) is not None:
                yield self._moved(found), True


def plain_above(x: Quantity) -> Quantity:
    """The value with the solver's own derivatives only."""
    while type(x) is Dual and x.level:
        x = x.value
    return x if type(x) is Dual else plain(x)


def _demands(evaluator: Evaluator, constraint: Constraint) -> Iterator[tuple[str, Quantity]]:
    relation = constraint.statement
    assert isinstance(relation, t.Relation)
    gap, operator = truth.difference(evaluator, relation)[0], relation.operator
    if operator == "!=" or (operator == "=" and constraint.role != "checked"):
        return
    if operator in ("succ", "succeq"):
        yield from (("=", x) for x in asymmetry(as_grid(gap)))
        for pivot, _ in pivots(gap if type(gap) is Grid else as_grid(gap)):
            yield ">" if operator == "succ" else ">=", pivot
            if not plain(pivot) > 0:
                return
        return
    for entry in entries_of(gap):
        yield operator.replace("<", ">"), -entry if "<" in operator else entry


def _violations(rows: list[_Row]) -> list[tuple[float, dict[int, float]]] | None:
    """For each row that is not met, how far to move along its unit gradient. None if one cannot be moved."""
    system = []
    for kind, value, slopes in rows:
        if (kind != "=" and value > 0) or (kind == ">=" and value == 0):
            continue
        length = sum((arb(slope).mid() ** 2 for slope in slopes.values() if is_nonzero(slope)), arb(0)).sqrt()
        if not length > 0:
            if is_nonzero(value) or kind in (">", "domain"):
                return None
            continue
        gap = max(-1e30, min(1e30, float(-arb(value).mid() / length)))
        if kind == ">=" and gap < 1e-11:
            continue
        if kind != "=":
            # Aim a little way inside.
            gap += min(gap, 1.0) / 2 + (1e-4 if kind != ">=" else 0.0)
        system.append((gap, {k: float(slope / length) for k, slope in slopes.items()}))
    return system


def _least_norm(system: list[tuple[float, dict[int, float]]], count: int) -> list[float]:
    if len(system) == 1:
        gap, slopes = system[0]
        return [gap * slopes.get(k, 0.0) for k in range(count)]
    jacobian = arb_mat([[slopes.get(k, 0.0) for k in range(count)] for _, slopes in system])
    gaps = arb_mat([[gap] for gap, _ in system])
    normal = jacobian * jacobian.transpose()
    # The damping keeps dependent rows harmless, and fades as the root nears.
    damping = 1e-14 + 1e-3 * min(1.0, max(abs(gap) for gap, _ in system)) ** 2
    for k in range(len(system)):
        normal[k, k] += damping
    return [float(x) for x in (jacobian.transpose() * normal.solve(gaps, algorithm="approx")).entries()]


def _eliminate(rows: list[_Row], threshold: float, meter: Meter) -> dict[int, Quantity]:
    """Newton's step in the first unknowns that can serve. A row that shrinks below `threshold` depends on the others."""
    reduced: list[tuple[int, Quantity, dict[int, Quantity]]] = []
    for _, value, original in rows:
        slopes = dict(original)
        for column, pivot_value, pivot_slopes in reduced:
            if (factor := slopes.pop(column, 0)) != 0 or type(factor) is arb:
                meter.spend(1 + len(pivot_slopes) // 2)
                value = value - factor * pivot_value
                for k, x in pivot_slopes.items():
                    slopes[k] = slopes.get(k, 0) - factor * x
        usable = [k for k, x in slopes.items() if is_nonzero(x)]
        if usable and threshold:
            largest = max(abs(float(slopes[k])) for k in usable)
            dependent = largest < threshold * max(abs(float(x)) for x in original.values())
            usable = [] if dependent else [k for k in usable if abs(float(slopes[k])) >= largest / 8]
        if usable:
            column = min(usable)
            factor = reciprocal(slopes.pop(column))
            reduced.append((column, value * factor, {k: x * factor for k, x in slopes.items()}))
    step: dict[int, Quantity] = {}
    for column, value, slopes in reversed(reduced):
        step[column] = -value - sum((x * step[k] for k, x in slopes.items() if k in step), fmpq(0))
    return step
