"""Given which symbols are vectors and matrices, finds the most general sizes that make a formula fit."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import count

from ... import tree as t
from ...tree.functions import SIGNATURES
from ...tree.shapes import block_rows

Oddity = tuple[float, t.Node]


class Misfit(Exception):
    """No sizes will do. A symbol in `node` is of the wrong kind, or the formula is wrong."""

    def __init__(self, node: t.Node) -> None:
        self.node = node


class Fitting:
    """Sizes are unified. The size `unknown` stands for a new one wherever it occurs.

    `shapes` stand before those that the symbols were read with, so that a guess can be tried without reading again.

    `oddities` are the parts that fit but that nobody would write, such as the transpose of a scalar.
    """

    def __init__(
        self, unknown: t.Symbol, definitions: Mapping[t.Key, t.Definition], shapes: Mapping[t.Key, t.Shape]
    ) -> None:
        self.oddities: list[Oddity] = []
        self._unknown, self._definitions, self._shapes = unknown, definitions, shapes
        self._symbols: dict[t.Key, t.Shape] = {}
        self._values: dict[t.Node, t.Node | None] = {}
        self._numbers = count()
        self._open: set[t.Key] = set()
        self._limits: dict[t.Node, t.Node] = {}

    def shape(self, key: t.Key) -> t.Shape | None:
        shape = self._symbols.get(key)
        return shape and t.Shape(*map(self._find, shape))

    def is_open(self, size: t.Node) -> bool:
        return size in self._values

    def fit(self, node: t.Node) -> t.Shape:
        shape = self._shape(node)
        return t.Shape(*map(self._find, shape))

    def _fresh(self, shape: Iterable[t.Node]) -> t.Shape:
        sizes = [t.Symbol(f"?{next(self._numbers)}") if size == self._unknown else size for size in shape]
        self._values.update({size: None for size in sizes if isinstance(size, t.Symbol) and size.name[0] == "?"})
        return t.Shape(*sizes)

    def _find(self, size: t.Node) -> t.Node:
        while (value := self._values.get(size)) is not None:
            size = value
        return size

    def _unify(self, node: t.Node, one: t.Node, other: t.Node) -> None:
        one, other = sorted(map(self._find, (one, other)), key=self.is_open)
        if one != other:
            if not self.is_open(other) or one == t.ONE:
                raise Misfit(node)
            self._values[other] = one

    def _common(self, node: t.Node, operands: Iterable[t.Node]) -> t.Shape:
        first, *others = [self.fit(operand) for operand in operands if operand != t.ZERO] or [t.SCALAR]
        for other in others:
            for sizes in zip(first, other, strict=True):
                self._unify(node, *sizes)
        return first

    def _square(self, node: t.Node, operand: t.Node) -> t.Shape:
        shape = self.fit(operand)
        self._unify(node, *shape)
        return shape

    def _scalars(self, *operands: t.Node) -> t.Shape:
        for operand in operands:
            if self.fit(operand) != t.SCALAR:
                raise Misfit(operand)
        return t.SCALAR

    def _array(self, operand: t.Node, cost: float) -> t.Shape:
        """The operand of a transpose, a trace or a norm. `(x^T y)^T` is not odd, and `y^T` with a scalar `y` is."""
        shape = self.fit(operand)
        if shape == t.SCALAR and operand.free and not self._holds_array(operand):
            self.oddities.append((cost, operand))
        return shape

    def _holds_array(self, node: t.Node) -> bool:
        if isinstance(node, t.Symbol):
            return self.shape(node.key) not in (None, t.SCALAR)
        parts = node.children[:1] if isinstance(node, t.Apply) else node.children
        return isinstance(node, t.Matrix | t.Table | t.Ones | t.Opaque) or any(map(self._holds_array, parts))

    def _shape(self, node: t.Node) -> t.Shape:
        match node:
            case t.Symbol(_, indices):
                self._scalars(*indices)
                return self._symbol(node)
            case t.Relation(operator, left, right):
                rows, columns = self._common(node, (left, right))
                if rows == t.ONE != columns or (operator[0] in "<>" and rows != t.ONE):
                    self.oddities.append((0.4, node))
                if operator.startswith("succ"):
                    self._unify(node, rows, columns)
            case t.Add(operands) | t.Cases(operands):
                return self._common(node, operands)
            case t.Mul():
                return self._product(node)
            case t.Transpose(operand):
                return self._array(operand, 2.5).transposed
            case t.Div(numerator, denominator):
                self._scalars(denominator)
                return self.fit(numerator)
            case t.Pow(base, exponent):
                self._scalars(exponent)
                return self._square(node, base)
            case t.Call():
                return self._call(node)
            case t.Entry(base, indices):
                self._scalars(*indices)
                for index, size in zip(indices, (size for size in self.fit(base) if size != t.ONE), strict=False):
                    if index in self._limits and any(self.is_open(self._find(s)) for s in (size, self._limits[index])):
                        self._unify(node, size, self._limits[index])
            case t.Fold(operator, index, lower, upper, body):
                outer = self._limits
                whole = lower == t.ONE != upper and outer.keys().isdisjoint(upper.walk())
                self._limits = outer | {index: self._fresh((upper, t.ONE)).rows} if whole else outer
                shape = self.fit(body) if operator == "sum" else self._scalars(body)
                self._limits = outer
                return shape
            case t.Derivative():
                return self._derivative(node)
            case t.Apply(function, arguments):
                definition = self._definitions.get(function.key)
                for argument, parameter in zip(arguments, definition.parameters if definition else (), strict=False):
                    self._common(node, (argument, parameter))
                for argument in arguments:
                    self.fit(argument)
                return self.fit(function)
            case t.Neg(body) | t.At(body) | t.Integral(body) | t.Limit(body) | t.Expectation(body):
                return self.fit(body)
            case t.Identity(size):
                size = self._fresh((size if node.style else self._unknown, t.ONE)).rows
                return t.Shape(size, size)
            case t.Ones(size):
                return self._fresh((size if node.style else self._unknown, t.ONE))
            case t.Table(row, column, declared, body):
                outer, shape = self._limits, self._fresh(declared)
                self._limits = outer | {
                    index: size for index, size in zip((row, column), shape, strict=True) if size != t.ONE
                }
                self._scalars(body)
                self._limits = outer
                return shape
            case t.Opaque() | t.Matrix():
                for child in node.children:
                    self.fit(child)
                if isinstance(node, t.Opaque) and (carried := self._carried(node)):
                    return carried
                return self._fresh(node.declared if not isinstance(node, t.Matrix) else self._explicit(node))
            case _:
                for child in node.children:
                    self.fit(child)
        return t.SCALAR

    def _carried(self, node: t.Opaque) -> t.Shape | None:
        """A sum, an extremum or a mean has the shape of its body, and an arg-extremum that of its variable."""
        if node.template.startswith(r"\arg") and len(node.arguments) > 1:
            return self.fit(node.arguments[1])
        if node.template.startswith((r"\max", r"\min", r"\inf", r"\sup")):
            return self._scalars(node.arguments[0])
        return self.fit(node.arguments[0]) if node.template.startswith((r"\sum", r"\int")) else None

    def _explicit(self, matrix: t.Matrix) -> t.Shape:
        self._scalars(*matrix.entries)
        return matrix.replace(entries=(t.ONE,) * len(matrix.entries)).shape

    def _blocks(self, node: t.Call, shapes: list[t.Shape]) -> t.Shape:
        """Blocks in a row have one height, and blocks in a column one width."""
        width = len(block_rows(node)[0])
        sized = [(*divmod(at, width), shape) for at, shape in enumerate(shapes) if node.arguments[at + 1] != t.ZERO]
        lengths: tuple[dict[int, t.Node], dict[int, t.Node]] = {}, {}
        for row, column, shape in sized:
            for own, at, size in zip(lengths, (row, column), shape, strict=True):
                self._unify(node, own.setdefault(at, size), size)
        return self._fresh(own[0] if own.keys() == {0} else self._unknown for own in lengths)

    def _symbol(self, symbol: t.Symbol) -> t.Shape:
        """The body of a definition is fitted again wherever a sum runs through its indices."""
        key, outer = symbol.key, self._limits
        definition, is_new = self._definitions.get(key), key not in self._symbols
        if is_new:
            self._symbols[key] = self._fresh(self._shapes.get(key, symbol.declared))
        if definition and definition.body != t.ZERO and key not in self._open:
            pairs = zip(definition.symbol.indices, symbol.indices, strict=True)
            self._limits = {own: outer[index] for own, index in pairs if index in outer}
            if is_new or self._limits:
                self._open.add(key)
                self._symbols[key] = self.fit(definition.body)
                self._open.remove(key)
            self._limits = outer
        return self._symbols[symbol.key]

    def _product(self, node: t.Mul) -> t.Shape:
        """As `group_factors` does it: a run from a row to a column is a scalar, and drops out."""
        chain: list[t.Shape] = []
        rows: list[int] = []
        for factor in node.factors:
            shape = self.fit(factor)
            if shape == t.SCALAR:
                if chain and chain[-1].columns != t.ONE and factor is node.factors[-1] and factor.free:
                    self.oddities.append((1.2, factor))
                continue
            if shape.rows == t.ONE:
                rows.append(len(chain))
            elif chain:
                self._unify(node, chain[-1].columns, shape.rows)
            chain.append(shape)
            if shape.columns == t.ONE and rows:
                del chain[rows.pop() :]
        if any(start and chain[start - 1].columns != t.ONE for start in rows):
            raise Misfit(node)
        return t.Shape(chain[0].rows, chain[-1].columns) if chain else t.SCALAR

    def _derivative(self, node: t.Derivative) -> t.Shape:
        body, variable = self.fit(node.body), self.fit(node.variable)
        if node.style == "nabla" and variable == t.SCALAR:
            self.oddities.append((0.5, node.variable))
        try:
            return t.Derivative(t.Symbol("", (), body), t.Symbol("", (), variable)).shape
        except t.ShapeError as clash:
            raise Misfit(node) from clash

    def _call(self, node: t.Call) -> t.Shape:
        first, rule = node.arguments[0], SIGNATURES[node.name].rule
        if node.style == "bars":
            if not (shape := self.fit(first)).is_vector:
                self._unify(node, *shape)
        elif rule == "square":
            self._unify(node, *self._array(first, 2.5))
        elif rule == "any":
            self._array(first, 2)
        elif rule in ("pair", "inner"):
            self._array(first, 2)
            shape = self._common(node, node.arguments)
            return shape if rule == "pair" else t.SCALAR
        elif rule == "density":
            size = self._common(node, node.arguments[:2]).rows
            self._unify(node, self._square(node, node.arguments[2]).rows, size)
        else:
            shapes = [self.fit(argument) for argument in node.arguments]
            if rule == "entrywise" and shapes[0] != t.SCALAR:
                self.oddities.append((1.5, first))
            if rule == "blocks":
                return self._blocks(node, shapes[1:])
            try:
                return t.Call(node.name, tuple(t.Symbol("", (), shape) for shape in shapes)).shape
            except t.ShapeError as clash:
                raise Misfit(node) from clash
        return t.SCALAR
