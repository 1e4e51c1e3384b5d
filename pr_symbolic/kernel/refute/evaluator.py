"""The value of a node of the core language at a point."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, reduce
from typing import TYPE_CHECKING, Any

from flint import arb

from ... import tree as t
from ...tree import Key, Node, Unsupported
from ...tree.scope import differentiated
from . import chance, grids, limits, quadrature, scalars, truth
from .estimates import infinite
from .grids import Grid, entries_of, like, plus, scaled
from .lifted import Dual, split
from .outcomes import Meter, Quantity, Undefined

if TYPE_CHECKING:
    from .points import Point

Indices = tuple[int, ...]
Binding = int | Callable[[Indices], Quantity]
"""The value of an index, or what gives each member of a bound family."""


Scope = dict[Key, Binding]


class Evaluator:
    """Evaluates at one point and one precision.

    `estimates` counts the values whose error is only estimated. `rigorous` is cleared if one was for a limit,
    an infinite series or an improper integral.
    """

    def __init__(self, point: Point, meter: Meter, scope: Scope | None = None) -> None:
        self.point, self.meter = point, meter
        self.scope: Scope = scope or {}
        self.estimates, self.rigorous = 0, True
        self.weight = 1  # what one operation costs, which grows with the derivatives that it carries
        self._level = 0
        self._memo: dict[object, Quantity] = {}

    def value(self, node: Node) -> Quantity:
        meter = self.meter
        meter.left -= self.weight
        if meter.left < 0:
            meter.spend(0)
        return _RULES[type(node)](self, node)

    def integer(self, node: Node) -> int:
        if type(node) is t.Symbol and type(index := self.scope.get(node.key)) is int:
            return index
        if isinstance(value := self.value(node), Grid):
            raise Unsupported("a vector or a matrix stands for a whole number")
        return scalars.whole(value)

    def dimensions(self, shape: t.Shape) -> tuple[int, int]:
        height, width = self.integer(shape.rows), self.integer(shape.columns)
        if height < 1 or width < 1:
            raise Undefined
        self.meter.spend(height * width)
        return height, width

    def new_level(self) -> int:
        self._level += 1
        return self._level

    @contextmanager
    def binding(self, bindings: Scope, weight: int = 1, over: Scope | None = None) -> Iterator[None]:
        """Adds to the present scope, or goes back to the scope `over` and adds to that."""
        outer = self.scope, self._memo, self.weight
        self.scope, self.weight = {**(self.scope if over is None else over), **bindings}, self.weight * weight
        if not self.point.plan.parameters.isdisjoint(bindings):
            # An expectation depends on the parameters of a law without showing them.
            self._memo = {}
        try:
            yield
        finally:
            self.scope, self._memo, self.weight = outer

    def member(self, symbol: t.Symbol, indices: Indices) -> Quantity:
        if (bound := self.scope.get(symbol.key)) is None:
            return self.point.read(symbol, indices, self.meter)
        return bound if isinstance(bound, int) else bound(indices)

    def at(self, body: Node, variable: t.Symbol, value: Quantity) -> Quantity:
        """The body with one symbol, or one member of a family, set to this value."""
        with self.binding(self._moved(variable, value)):
            return self.value(body)

    def _moved(self, symbol: t.Symbol, value: Quantity) -> Scope:
        own, outer = tuple(map(self.integer, symbol.indices)), self.scope.get(symbol.key)

        def member(indices: Indices) -> Quantity:
            if indices == own:
                return value
            return outer(indices) if callable(outer) else self.point.read(symbol, indices, self.meter)

        return {symbol.key: member}

    def remembered(self, node: Node, rule: Callable[[Evaluator, Any], Quantity]) -> Quantity:
        scope = self.scope
        key = (node, *map(scope.get, node.free)) if scope else node
        if (found := self._memo.get(key)) is None:
            found = self._memo[key] = rule(self, node)
        return found

    def zeros(self, node: Node) -> Quantity:
        return 0 if node.is_scalar else Grid.of(*self.dimensions(node.shape), lambda _r, _c: 0)

    def _symbol(self, node: t.Symbol) -> Quantity:
        return self.member(node, tuple(map(self.integer, node.indices)) if node.indices else ())

    def _constant(self, node: t.Constant) -> Quantity:
        if node.name == "const":
            raise Unsupported("an unnamed constant has no value")
        return {"pi": arb.pi, "e": arb.const_e, "infinity": arb.pos_inf}[node.name]()

    def _add(self, node: t.Add) -> Quantity:
        total = reduce(plus, map(self.value, node.terms))
        if type(total) is Grid:
            self.meter.spend(len(total.entries) * self.weight)
        return total

    def _mul(self, node: t.Mul) -> Quantity:
        matrices: list[Grid] = []
        product: Quantity = None
        for factor in node.factors:
            if type(value := self.value(factor)) is Grid:
                matrices.append(value)
            else:
                product = value if product is None else product * value
        if not matrices:
            return product
        runs, chain = _grouping(node)
        for run in runs:
            value = self._chain([matrices[k] for k in run]).entries[0]
            product = value if product is None else product * value
        if not chain:
            return product
        result = self._chain([matrices[k] for k in chain])
        return result if product is None else scaled(result, product)

    def _chain(self, matrices: list[Grid]) -> Grid:
        backwards = matrices[-1].width < matrices[0].height
        result = matrices.pop(-1 if backwards else 0)
        for matrix in reversed(matrices) if backwards else matrices:
            left, right = (matrix, result) if backwards else (result, matrix)
            self.meter.spend((4 + len(left.entries) * right.width // 2) * self.weight)
            result = left @ right
        return result

    def _div(self, node: t.Div) -> Quantity:
        return scaled(self.value(node.numerator), scalars.reciprocal(self.value(node.denominator)))

    def _pow(self, node: t.Pow) -> Quantity:
        base, exponent = self.value(node.base), self.value(node.exponent)
        if type(base) is not Grid:
            self.meter.left -= 2
            return scalars.power(base, exponent)
        return self.remembered(node, lambda *_: grids.matrix_power(base, exponent, self.meter))

    def _transpose(self, node: t.Transpose) -> Quantity:
        value = self.value(node.operand)
        return value.transposed if type(value) is Grid else value

    def _call(self, node: t.Call) -> Quantity:
        if node.name == "det":
            return self.remembered(node, Evaluator._determinant)
        arguments = list(map(self.value, node.arguments))
        if node.name == "tr":
            return sum(arguments[0].entries[:: arguments[0].width + 1])
        self.meter.left -= 100 if node.name in ("gamma", "digamma", "erf", "binom") else 3
        return scalars.apply(node.name, *arguments)

    def _determinant(self, node: t.Call) -> Quantity:
        matrix = self.value(node.arguments[0])
        self.meter.spend(matrix.height**3 * self.weight)
        return grids.determinant(matrix, self.meter)

    def _position(self, matrix: Grid, indices: tuple[Node, ...]) -> int:
        position = 0
        sizes = (matrix.height, matrix.width) if len(indices) == 2 else (len(matrix.entries),)
        for index, size in zip(map(self.integer, indices), sizes, strict=True):
            if not 1 <= index <= size:
                raise Undefined
            position = position * size + index - 1
        return position

    def _entry(self, node: t.Entry) -> Quantity:
        base = node.base
        matrix = self.value(base) if type(base) is t.Symbol else self.remembered(base, _RULES[type(base)])
        return matrix.entries[self._position(matrix, node.indices)] if node.indices else matrix

    def _matrix(self, node: t.Matrix) -> Quantity:
        entries = list(map(self.value, node.entries))
        return Grid(len(entries) // node.width, node.width, entries) if len(entries) > 1 else entries[0]

    def _table(self, node: t.Table) -> Quantity:
        def entry(r: int, c: int) -> Quantity:
            self.scope[node.row.key], self.scope[node.column.key] = r + 1, c + 1
            return self.value(node.body)

        height, width = self.dimensions(node.declared)
        with self.binding({node.row.key: 1, node.column.key: 1}):
            return entry(0, 0) if node.is_scalar else Grid.of(height, width, entry)

    def _cases(self, node: t.Cases) -> Quantity:
        chosen = next((k for k, c in enumerate(node.conditions) if truth.holds(self, c)), len(node.conditions))
        if chosen == len(node.values):
            raise Undefined
        return self.zeros(node) if node.values[chosen] == t.ZERO else self.value(node.values[chosen])

    def _fold(self, node: t.Fold) -> Quantity:
        if infinite(node.lower) or infinite(node.upper):
            return limits.series(self, node)
        lower, upper = self.integer(node.lower), self.integer(node.upper)
        self.meter.spend(max(upper - lower, 0))
        terms: dict[int, Quantity] = {}
        with self.binding({node.index.key: lower}):
            for index in range(lower, upper + 1):
                self.scope[node.index.key] = index
                if node.where is None or truth.holds(self, node.where):
                    terms[index] = self.value(node.body)
        return self.zeros(node) if not terms and node.operator == "sum" else _folded(node.operator, terms)

    def _derivative(self, node: t.Derivative) -> Quantity:
        symbol, level = differentiated(node.variable), self.new_level()
        current = self.value(symbol)
        entries = list(entries_of(current))
        moved = [self._position(current, node.variable.indices)] if type(node.variable) is t.Entry else None
        for k, position in enumerate(moved or range(len(entries))):
            entries[position] = Dual(level, entries[position], {k: 1})
        count = len(moved or entries)
        with self.binding(self._moved(symbol, like(current, entries)), weight=3 + count // 2):
            body = self.value(node.body)
        slopes = [split(entry, level)[1] for entry in entries_of(body)]
        if node.variable.is_scalar:
            return like(body, [slope.get(0, 0) for slope in slopes])
        if type(body) is not Grid:
            return like(current, [slopes[0].get(k, 0) for k in range(count)])
        jacobian = Grid.of(len(slopes), count, lambda r, c: slopes[r].get(c, 0))
        return jacobian.transposed if node.body.shape.rows == t.ONE else jacobian

    def _at(self, node: t.At) -> Quantity:
        outer, members = dict(self.scope), dict[Indices, Quantity]()
        slots = [index.key for index in node.variable.indices if isinstance(index, t.Symbol)]

        def member(indices: Indices) -> Quantity:
            if indices not in members:
                with self.binding(dict(zip(slots, indices, strict=False)), over=outer):
                    members[indices] = self.zeros(node.variable) if node.value == t.ZERO else self.value(node.value)
            return members[indices]

        if len(slots) < len(node.variable.indices):
            return self.at(node.body, node.variable, self.value(node.value))
        with self.binding({node.variable.key: member}):
            return self.value(node.body)

    def _apply(self, node: t.Apply) -> Quantity:
        arguments = [x for argument in node.arguments for x in entries_of(self.value(argument))]
        indices = tuple(map(self.integer, node.function.indices))
        offset = self.member(node.function, indices)
        self.meter.spend((20 + 4 * len(arguments)) * len(entries_of(offset)) * self.weight)
        return self.point.stand_in(node.function, indices, len(arguments)).value(offset, arguments)

    def _refuse(self, node: Node) -> Quantity:
        what = re.sub(r"#\d+", "·", node.template) if isinstance(node, t.Opaque) else "a statement"
        raise Unsupported(f"{what} has no value to test")


def _folded(operator: str, terms: dict[int, Quantity]) -> Quantity:
    if operator in ("sum", "prod"):
        total: Quantity = int(operator == "prod")
        for term in terms.values():
            total = scalars.bounded(plus(total, term) if operator == "sum" else total * term)
        return total
    if not terms:
        raise Undefined
    best = scalars.apply(operator.removeprefix("arg"), *terms.values())
    if operator in ("max", "min"):
        return best
    winner, *tied = (index for index, term in terms.items() if term is best or not scalars.sign(term - best))
    if tied:
        raise Undefined
    return winner


@lru_cache(maxsize=4096)
def _grouping(product: t.Mul) -> tuple[list[list[int]], list[int]]:
    """`group_factors`, as positions among the factors that are matrices."""
    matrices = [factor for factor in product.factors if not factor.is_scalar]
    marked = tuple(t.Symbol(str(k), declared=factor.shape) for k, factor in enumerate(matrices))
    runs, chain = t.group_factors(t.Mul(marked))
    return [[marked.index(factor) for factor in run] for run in runs], [marked.index(factor) for factor in chain]


def _once(rule: Callable[[Evaluator, Any], Quantity]) -> Callable[[Evaluator, Any], Quantity]:
    return lambda evaluator, node: evaluator.remembered(node, rule)


_RULES: dict[type[Node], Callable[[Evaluator, Any], Quantity]] = {
    t.Number: lambda _, node: scalars.exact(node.value),
    t.Constant: Evaluator._constant,
    t.Symbol: Evaluator._symbol,
    t.Entry: Evaluator._entry,
    t.Add: Evaluator._add,
    t.Neg: lambda evaluator, node: -evaluator.value(node.operand),
    t.Mul: Evaluator._mul,
    t.Div: Evaluator._div,
    t.Pow: Evaluator._pow,
    t.Transpose: Evaluator._transpose,
    t.Call: Evaluator._call,
    t.Apply: Evaluator._apply,
    t.Identity: lambda evaluator, node: 1 if node.is_scalar else Grid.identity(evaluator.dimensions(node.shape)[0]),
    t.Matrix: Evaluator._matrix,
    t.Table: _once(Evaluator._table),
    t.Cases: Evaluator._cases,
    t.Indicator: lambda evaluator, node: int(truth.holds(evaluator, node.condition)),
    t.Fold: _once(Evaluator._fold),
    t.Derivative: _once(Evaluator._derivative),
    t.At: _once(Evaluator._at),
    t.Integral: _once(quadrature.integral),
    t.Limit: _once(limits.limit),
    t.Expectation: _once(chance.expectation),
    **dict.fromkeys((t.Opaque, t.Ones, t.Relation, t.OneOf, t.Member, t.And, t.Or), Evaluator._refuse),
}
