"""Exact linear algebra on sparse vectors: is a goal in the span, or in the cone, of some others?"""

from collections.abc import Hashable, Mapping, Sequence

from flint import fmpq

from .ring import Poly, Ring, Term

Row = dict[Hashable, fmpq]


def _subtract(row: Row, other: Row, times: fmpq) -> None:
    for key, c in other.items():
        if value := row.get(key, 0) - times * c:
            row[key] = value
        else:
            del row[key]


class Span:
    """Gaussian elimination, one vector at a time. `rest` is the part of the goal that is still outside the span."""

    def __init__(self, goal: Poly) -> None:
        self.ring = goal.ring
        self.rest: Row = dict(goal)
        self._rows: list[tuple[Hashable, Row]] = []

    def add(self, poly: Poly) -> None:
        row: Row = dict(poly)
        for pivot, other in self._rows:
            if pivot in row:
                self.ring.spend(1 + len(other) // 8)
                _subtract(row, other, row[pivot] / other[pivot])
        if row:
            pivot = next(reversed(row))
            self._rows.append((pivot, row))
            if pivot in self.rest:
                _subtract(self.rest, row, self.rest[pivot] / row[pivot])


def in_cone(ring: Ring, goal: Mapping[Term | None, fmpq], columns: Sequence[Mapping[Term | None, fmpq]]) -> bool:
    """Whether the goal is a sum of columns with weights that are not negative: phase one of the simplex method."""
    rows: dict[Term | None, Row] = {key: {"goal": c} for key, c in goal.items()}
    for k, column in enumerate(columns):
        for key, c in column.items():
            rows.setdefault(key, {})[k] = c
    table = [{k: -c for k, c in row.items()} if row.get("goal", 0) < 0 else row for row in rows.values()]
    basis = list(range(len(columns), len(columns) + len(table)))
    shortfall: Row = {}
    for row in table:
        _subtract(shortfall, row, fmpq(-1))
    while "goal" in shortfall:
        # Bland's rule, which cannot cycle.
        entering = min((k for k, c in shortfall.items() if isinstance(k, int) and c > 0), default=None)
        if entering is None:
            return False
        limits = [
            (row.get("goal", 0) / row[entering], basis[r], r) for r, row in enumerate(table) if row.get(entering, 0) > 0
        ]
        leaving = min(limits)[2]
        basis[leaving], pivot = entering, table[leaving]
        for row in (*table, shortfall):
            if row is not pivot and entering in row:
                ring.spend(1 + len(pivot) // 8)
                _subtract(row, pivot, row[entering] / pivot[entering])
    return True
