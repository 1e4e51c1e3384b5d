"""A point gives every symbol a value, drawn when it is first read, from the variant and the symbol's name alone."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from flint import ctx, fmpq

from ...tree import SCALAR, Key, Node, Symbol, Unsupported
from .evaluator import Evaluator, Indices, Scope
from .grids import Grid, entries_of, like
from .outcomes import PRECISE, Meter, Quantity, Rejected, Undefined
from .plan import BOUNDS, SYMMETRIC, Condition, Plan, Recipe
from .scalars import HALF, floor, is_exact, nearby, plain, whole
from .stand_in import StandIn
from .variants import Cell, Stream, Variant

_UNBOUNDED = 3  # how many classes, or values of an index, there are where no number is given


class _Bound(NamedTuple):
    """`value` is a lower bound if `side` is 1, and an upper bound if it is −1."""

    side: int
    value: Quantity
    strict: bool
    constant: bool = True

    def admits(self, x: Quantity) -> bool:
        return bool((x - self.value) * self.side > 0 or (not self.strict and x == self.value))


class Point:
    """`fixed` overrules drawing, and `cells` holds whatever has been read.

    Once settled, the point meets `conditions`, and the two sides of each pair in `boundaries` are known to be equal.
    """

    def __init__(self, plan: Plan, variant: Variant, fixed: Mapping[Cell, Quantity] | None = None) -> None:
        self.plan, self.variant, self.fixed = plan, variant, fixed or {}
        self.cells: dict[Cell, Quantity] = {}
        self.symbols: dict[Key, Symbol] = {}
        self.derived: set[Cell] = set()
        self.labels: dict[tuple[Key, int], int] = {}
        self.stand_ins: dict[Cell, StandIn] = {}
        self.conditions: tuple[Condition, ...] = ()
        self.boundaries: frozenset[tuple[Node, Node]] = frozenset()

    def changed(self, values: Mapping[Cell, Quantity]) -> Point:
        """The same point but for these values, with nothing read yet."""
        kept = {cell: value for cell, value in self.cells.items() if cell not in self.derived}
        return Point(self.plan, self.variant, {**self.fixed, **kept, **values})

    def read(self, symbol: Symbol, indices: Indices, meter: Meter) -> Quantity:
        cell = symbol.key, indices
        if (value := self.cells.get(cell)) is None:
            if (value := self.fixed.get(cell)) is None:
                value = self._draw(symbol, cell, meter)
            self.cells[cell] = value
        if self.symbols.setdefault(symbol.key, symbol).declared != symbol.declared:
            raise Unsupported(f"{symbol.name} is used with two shapes")
        return value

    def label(self, collection: Symbol, element: int, meter: Meter) -> int:
        """The number of the class that a sample is in. For a plain set, 1 if it is in and 2 if not."""
        declaration = self.plan.givens.declarations.get(collection.key)
        count = _UNBOUNDED if collection.indices else 2
        if collection.indices and declaration and declaration.upper is not None:
            count = Evaluator(self, meter).integer(declaration.upper)
        place = collection.key, element
        if place not in self.labels:
            in_turn = not self.variant.shuffled and 0 < element <= count
            self.labels[place] = element if in_turn else 1 + Stream(self.variant.seed, place).below(count)
            self.symbols[collection.key] = collection
        return self.labels[place]

    def read_sizes(self, meter: Meter) -> None:
        """A matrix that was fixed is read without its sizes."""
        for cell, value in list(self.cells.items()):
            if type(value) is Grid:
                self._dimensions(self.symbols[cell[0]], cell[1], meter)

    def _dimensions(self, symbol: Symbol, indices: Indices, meter: Meter) -> tuple[int, int]:
        slots = zip(symbol.indices, indices, strict=False)
        scope: Scope = {s.key: k for s, k in slots if isinstance(s, Symbol) and not self.plan.is_size(s.key)}
        return Evaluator(self, meter, scope).dimensions(symbol.declared)

    def stand_in(self, function: Symbol, indices: Indices, arity: int) -> StandIn:
        self.stand_ins[function.key, indices] = found = StandIn(self.variant.seed, (function.key, indices), arity)
        return found

    def skew(self, symbol: Symbol) -> Quantity:
        """The value above its mean that a symbol takes, if only its mean and variance are given."""
        return Stream(self.variant.seed, symbol.key, "skew").choice((2, 3, HALF, fmpq(5, 3)))

    def recipes(self, cell: Cell, meter: Meter) -> list[tuple[Recipe, Evaluator]]:
        """The recipes that cover a cell, each with the scope in which its operands are meant."""
        found = []
        for recipe in self.plan.recipes.get(cell[0], ()):
            scope: Scope = {}
            for slot, index in zip(recipe.pattern.indices, cell[1], strict=False):
                if isinstance(slot, Symbol) and slot.key in recipe.every:
                    scope[slot.key] = index
                elif Evaluator(self, meter).integer(slot) != index:
                    break
            else:
                found.append((recipe, Evaluator(self, meter, scope)))
        return found

    def _draw(self, symbol: Symbol, cell: Cell, meter: Meter) -> Quantity:
        meter.spend(4)
        stream, domain = Stream(self.variant.seed, cell), self.plan.domains.get(cell[0], "real")
        recipes = self.recipes(cell, meter) if cell[0] in self.plan.recipes else []
        if not recipes and domain == "real" and symbol.declared is SCALAR:
            return self.variant.number(stream)
        bounds = self._natural_bounds(cell[0], domain, meter)
        options: list[Quantity] | None = None
        for recipe, evaluator in recipes:
            if recipe.kind == "equals":
                return self._derive(cell, recipe, evaluator, domain, bounds)
        for recipe, evaluator in recipes:
            if recipe.kind in BOUNDS:
                value = plain(evaluator.value(recipe.operands[0]))
                side, constant = 1 if ">" in recipe.kind else -1, not recipe.operands[0].free
                if is_exact(value):
                    bounds.append(_Bound(side, value, "=" not in recipe.kind, constant))
                elif value.is_finite():
                    bounds.append(_Bound(side, nearby(value, 10**6) + fmpq(side, 10**6), True, False))
            elif recipe.kind == "options":
                with ctx.workprec(PRECISE):
                    offered = list(map(evaluator.value, recipe.operands))
                options = offered if options is None else [x for x in options if x in offered]

        def scalar() -> Quantity:
            if options is not None:
                allowed = [x for x in options if type(x) is Grid or all(b.admits(x) for b in bounds if b.constant)]
                allowed = [x for x in allowed if domain == "real" or (is_exact(x) and x.denominator == 1)]
                if not allowed:
                    raise Rejected
                return stream.choice(allowed)
            if domain == "real":
                return self._real(stream, bounds)
            return self._integer(stream, cell, domain, bounds)

        if symbol.is_scalar or (options and type(options[0]) is Grid):
            return scalar()
        height, width = self._dimensions(symbol, cell[1], meter)
        meter.spend(2 * height * width)
        return self._structured(Grid.of(height, width, lambda _r, _c: scalar()), {r.kind for r, _ in recipes}, stream)

    def _natural_bounds(self, key: Key, domain: str, meter: Meter) -> list[_Bound]:
        if domain in ("real", "integer"):
            return []
        upper = self.plan.givens.declarations[key].upper
        if upper is None:
            return [_Bound(1, 1, False)]
        return [_Bound(1, 1, False), _Bound(-1, Evaluator(self, meter).integer(upper), False)]

    def _derive(self, cell: Cell, recipe: Recipe, evaluator: Evaluator, domain: str, bounds: list[_Bound]) -> Quantity:
        with ctx.workprec(PRECISE):
            value = evaluator.value(recipe.operands[0])
        if domain != "real":
            try:
                value = like(value, list(map(whole, entries_of(value))))
            except Undefined:
                raise Rejected from None
            if not all(bound.admits(x) for bound in bounds for x in entries_of(value)):
                raise Rejected
        self.derived.add(cell)
        return value

    def _real(self, stream: Stream, bounds: list[_Bound]) -> Quantity:
        x = self.variant.number(stream)
        lower, upper = _tightest(bounds)
        closed = [bound.value for bound in (lower, upper) if bound and not bound.strict]
        if closed and self.variant.edges and not stream.below(3):
            return stream.choice(closed)
        if lower and upper:
            if all(bound.admits(x) for bound in (lower, upper)):
                return x
            share = abs(x) / (fmpq(1) + abs(x)) if x else HALF
            return lower.value + (upper.value - lower.value) * (share if x > 0 else 1 - share)
        bound = lower or upper
        return x if bound is None or bound.admits(x) else bound.value + bound.side * (abs(x) or 1)

    def _integer(self, stream: Stream, cell: Cell, domain: str, bounds: list[_Bound]) -> int:
        variant, rank = self.variant, self.plan.ranks.get(cell[0], 0) + sum(cell[1])
        if domain == "integer":
            x = floor(variant.number(stream) * (1 if variant.edges else 2))
        elif domain == "index":
            x = 1 + (stream.below(_UNBOUNDED + 2) if variant.shuffled else (rank + variant.seed) % _UNBOUNDED)
        else:
            x = stream.choice(variant.sizes) if variant.shuffled else variant.sizes[rank % len(variant.sizes)]
        x = dict(variant.pins).get(cell, x)
        whole_bounds = [
            _Bound(
                b.side,
                b.side * (floor(b.value * b.side) + 1 if b.strict else -floor(-b.value * b.side)),
                False,
                b.constant,
            )
            for b in bounds
        ]
        lower, upper = _tightest(whole_bounds)
        if lower and upper:
            return int(lower.value + (x - lower.value) % (upper.value - lower.value + 1))
        bound = lower or upper
        return x if bound is None or bound.admits(x) else int(bound.value + bound.side * max(abs(x) - 1, 0))

    def _structured(self, raw: Grid, kinds: set[str], stream: Stream) -> Grid:
        height, width = raw.height, raw.width
        if kinds & {"columns", "rows"}:
            if (width > height and "columns" in kinds) or (height > width and "rows" in kinds):
                raise Rejected
            square = self._orthogonal(max(height, width), kinds, stream)
            return Grid.of(height, width, lambda r, c: square[r, c])
        if not kinds & SYMMETRIC:
            return raw
        if height != width:
            raise Rejected
        if kinds <= {"symmetric", *BOUNDS, "options"}:
            return Grid.of(height, width, lambda r, c: raw[min(r, c), max(r, c)])
        diagonal = [abs(raw[k, k]) or int("succ" in kinds) for k in range(height)]
        if "succ" not in kinds and self.variant.edges:
            diagonal = [x * stream.below(2) for x in diagonal]
        damping = 1 if all(type(x) is int for x in raw.entries) else HALF
        lower = Grid.of(height, width, lambda r, c: raw[r, c] * damping if c < r else int(r == c))
        return lower @ Grid.of(height, width, lambda r, c: lower[c, r] * diagonal[r])

    def _orthogonal(self, size: int, kinds: set[str], stream: Stream) -> Grid:
        if kinds & {"succ", "succeq"}:
            return Grid.identity(size)
        signs = Grid.of(size, size, lambda r, c: stream.sign() * (r == c))
        first = self._reflection(size, stream)
        if "symmetric" in kinds:
            return first @ signs @ first
        return first @ signs if size < 3 else first @ signs @ self._reflection(size, stream)

    def _reflection(self, size: int, stream: Stream) -> Grid:
        """Householder's, which is orthogonal and rational."""
        is_plain = type(self.variant.number(stream)) is int
        v = [stream.choice((0, 1, -1, 2)) if is_plain else stream.sign() * (1 + stream.below(7)) for _ in range(size)]
        length = sum(x * x for x in v) or 1
        return Grid.of(size, size, lambda r, c: int(r == c) - fmpq(2 * v[r] * v[c], length))


def _tightest(bounds: list[_Bound]) -> tuple[_Bound | None, _Bound | None]:
    """The bounds that bind. Those in other symbols give way if they leave no room: the solver can move those."""
    lower, upper = (
        max((b for b in bounds if b.side == side), key=lambda b: (b.value * b.side, b.strict), default=None)
        for side in (1, -1)
    )
    if lower and upper and not (lower.admits(upper.value) and upper.admits(lower.value)):
        if all(bound.constant for bound in bounds):
            raise Rejected
        return _tightest([bound for bound in bounds if bound.constant])
    return lower, upper
