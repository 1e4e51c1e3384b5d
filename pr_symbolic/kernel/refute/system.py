"""Constraints as a system of scalar equations and inequalities in the numbers of a point."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ... import tree as t
from . import truth
from .clearing import cleared
from .evaluator import Evaluator
from .grids import as_grid, asymmetry, entries_of, like, pivots
from .instances import Constraint
from .lifted import Dual, Lifted, split
from .outcomes import Meter, Quantity, Undefined
from .plan import SYMMETRIC
from .points import Point
from .scalars import is_exact, is_nonzero, plain
from .steps import Row
from .variants import Cell, Stream

Values = list[Quantity]
LEVEL = 0
"""Of the solver's own dual numbers and polynomials: below any that evaluation makes."""


class Demand(NamedTuple):
    relation: t.Relation
    constraint: Constraint


class Variable(NamedTuple):
    """One number in a cell. In a symmetric matrix it has two places."""

    cell: Cell
    places: tuple[int, ...]


def demands(statement: t.Node, constraint: Constraint, stream: Stream) -> Iterator[Demand]:
    """Relations that together are enough for a statement. Of an "or", or a product that is zero, one part is chosen."""
    options: Sequence[t.Node] = ()
    match statement:
        case t.And(parts):
            for part in parts:
                yield from demands(part, constraint, stream)
        case t.Or(parts):
            options = parts
        case t.OneOf(element) if not isinstance(element, t.Symbol | t.Entry) or constraint.role == "goal":
            options = truth.alternatives(statement)
        case t.Relation():
            options = [option for option in truth.alternatives(statement) if option.free]
            if not options:
                yield Demand(statement if constraint.role == "goal" else cleared(statement), constraint)
    if options:
        yield from demands(stream.choice(options), constraint, stream)


class System:
    """`estimated` is set once a row rests on quadrature or extrapolation.

    `count` is the number of scalar equations, or 0 if something is undefined at the start.
    `flat` is set once an equation is a ball with no slope to speak of: an identity, or else tanh(1000x) = 1.
    """

    def __init__(self, point: Point, wanted: list[Demand], meter: Meter, held: Collection[Cell]) -> None:
        self.point, self.meter = point.changed({}), meter
        self.demands, self._held = wanted, held
        self.equations = [demand for demand in wanted if _is_equation(demand)]
        self.variables: list[Variable] = []
        self.estimated = self.flat = False
        # Reading the constraints once shows which cells they use, and how many scalar equations they make.
        rows = self._rows(self.point, wanted, weight=1, partial=True)
        defined = all(row.kind != "domain" for row in rows)
        self.count = sum(row.kind == "=" for row in rows) if defined and self.equations else 0

    def movable(self) -> list[Cell]:
        return [cell for cell in self.point.cells if cell not in self.point.derived and cell not in self._held]

    def groups(self, stream: Stream) -> list[list[Variable]]:
        """The real numbers of each symbol, in the order in which the symbols are to move."""
        point, groups, reluctance = self.point, dict[t.Key, list[Variable]](), dict[t.Key, int]()
        for cell in self.movable():
            value = point.cells[cell]
            if cell[0] in point.plan.integers or not all(map(is_exact, entries_of(value))):
                continue
            kinds = {recipe.kind for recipe, _ in point.recipes(cell, self.meter)}
            if "options" in kinds:
                continue
            reluctance[cell[0]] = 2 if kinds & {"columns", "rows"} else bool(kinds) and not point.variant.shuffled
            grid = as_grid(value)
            places: Iterable[tuple[int, ...]] = ((k,) for k in range(len(grid.entries)))
            if kinds & SYMMETRIC:
                places = ((r * grid.width + c, c * grid.width + r) for r in range(grid.width) for c in range(r + 1))
            groups.setdefault(cell[0], []).extend(Variable(cell, place) for place in places)
        order = sorted(stream.shuffled(list(groups)), key=reluctance.__getitem__)
        return [stream.shuffled(groups[key]) for key in order]

    def choose(self, groups: list[list[Variable]]) -> Values:
        """Makes these the variables, and gives their values at the start."""
        self.variables = [variable for group in groups for variable in group]
        return [entries_of(self.point.cells[cell])[places[0]] for cell, places in self.variables]

    def moved(self, values: Values) -> Point:
        cells: dict[Cell, Values] = {}
        for (cell, places), value in zip(self.variables, values, strict=True):
            if cell not in cells:
                cells[cell] = list(entries_of(self.point.cells[cell]))
            for place in places:
                cells[cell][place] = value
        self.meter.spend(10 + len(values))
        return self.point.changed({cell: like(self.point.cells[cell], entries) for cell, entries in cells.items()})

    def residuals(self, values: Values) -> Values:
        return [row.value for row in self._rows(self.moved(values), self.equations, weight=1)]

    def linearised(
        self, values: Values, wanted: list[Demand], moving: Iterable[int], partial: bool = False
    ) -> list[Row]:
        """With `partial`, a relation that is undefined gives a row that leads into its domain."""
        duals = list(values)
        for k in moving:
            duals[k] = Dual(LEVEL, values[k], {k: 1})
        return self._rows(self.moved(duals), wanted, weight=4, partial=partial)

    def _rows(self, point: Point, wanted: list[Demand], weight: int, partial: bool = False) -> list[Row]:
        shared = Evaluator(point, self.meter)
        shared.weight = weight
        rows = []
        for demand in wanted:
            try:
                scalars = list(_scalars(demand.constraint.evaluator(shared), demand))
            except Undefined as error:
                margin = error.margin
                while type(margin) is Dual and margin.level > LEVEL:
                    margin = margin.value
                if not partial or margin is None or (isinstance(margin, Lifted) and margin.level > LEVEL):
                    raise
                scalars = [("domain", margin)]
            rows += [Row(kind, *split(value, LEVEL)) for kind, value in scalars]
        self.meter.spend(sum(4 + len(row.slopes) for row in rows))
        self.estimated |= shared.estimates > 0
        self.flat |= weight > 1 and any(map(_is_flat, rows))
        return rows


def _is_flat(row: Row) -> bool:
    return row.kind == "=" and not is_exact(row.value) and not any(map(is_nonzero, (row.value, *row.slopes.values())))


def _is_equation(demand: Demand) -> bool:
    """One that has to be solved: the others hold by the way in which values are drawn."""
    return demand.relation.operator == "=" and demand.constraint.role in ("checked", "goal")


def _scalars(evaluator: Evaluator, demand: Demand) -> Iterator[tuple[str, Quantity]]:
    gap, operator = truth.difference(evaluator, demand.relation)[0], demand.relation.operator
    if operator in ("succ", "succeq"):
        yield from (("=", x) for x in asymmetry(as_grid(gap)))
        for pivot, _ in pivots(as_grid(gap)):
            yield ">" if operator == "succ" else ">=", pivot
            if not plain(pivot) > 0:
                return
    elif operator not in ("=", "!=") or _is_equation(demand):
        for entry in entries_of(gap):
            yield operator.replace("<", ">"), -entry if "<" in operator else entry
