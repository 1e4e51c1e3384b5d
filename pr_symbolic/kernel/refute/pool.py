"""Points that satisfy the premises, each found once."""

from ...tree import Node, OverBudget
from .goals import Goal
from .instances import Constraint, instantiate
from .outcomes import Meter, NoValue
from .plan import Condition, Plan
from .points import Point
from .solver import satisfies, solutions
from .variants import Variant

_SOLVING = 60_000  # the work that one point may take to solve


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
