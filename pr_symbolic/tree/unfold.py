"""Replaces definitions, and notation that only abbreviates, by what they mean.

What comes out is the core language that both halves of the kernel read:

- No defined symbol or function, and no `Ones`.
- A `Call` is `tr`, `det`, or a function of scalars that `_MEANINGS` does not list.
- A `Derivative` is by a symbol or by an entry of one, and its body shows every dependence on it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from . import nodes as n
from .build import add, call, inverse, mul, neg, power, rational, sqrt, sub, transpose
from .errors import ShapeError, Unsupported
from .functions import SIGNATURES
from .givens import Declaration, Definition, Given, Givens, Law, Premise
from .scope import all_keys, binders, differentiated, fresh, pattern_of, rebind, substitute, substitute_family
from .shapes import block_rows, length, partition, total_size

_DEPENDENT = tuple("fghuvyz")  # the letters that usually name a function of the variable


class _Stated(NamedTuple):
    """A premise `symbol = value`. A `general` one is about every member of the symbol's family."""

    symbol: n.Symbol
    value: n.Node
    general: bool


class Unfolder:
    """Unfolds formulas against one set of givens. Symbols in `held` keep their names."""

    def __init__(self, givens: Givens, held: frozenset[n.Key] = frozenset()) -> None:
        self._givens, self._held = givens, held
        self._definitions = {key: value for key, value in givens.definitions.items() if key not in held}
        self._done: dict[n.Node, n.Node] = {}
        # Styles take no part in equality, so what a derivative's style decided is worked out afresh each time.
        self._styled: set[n.Node] = set()
        self._choices = 0
        self._bodies: dict[n.Key, n.Node | None] = {}
        self._mentioned = set(self._definitions)
        for definition in self._definitions.values():
            own = all_keys(definition.symbol, *definition.parameters)
            self._mentioned |= definition.body.free.keys() - own

    def givens(self) -> Givens:
        """The givens in the core language, without the definitions."""
        return Givens(tuple(self._given(item) for item in self._givens if not isinstance(item, Definition)))

    def _given(self, item: Given) -> Given:
        match item:
            case Premise(statement):
                return replace(item, statement=self(statement))
            case Law(_, _, parameters):
                return replace(item, parameters=tuple(map(self, parameters)))
            case Declaration(_, _, upper) if upper is not None:
                return replace(item, upper=self(upper))
        return item

    def __call__(self, node: n.Node) -> n.Node:
        if (done := self._done.get(node)) is None or (self._styled and node in self._styled):
            before = self._choices
            done = self._unfold(node)
            if self._choices > before:
                self._styled.add(node)
            _ = done.shape  # nothing ill-shaped reaches either half of the kernel
            self._done[node] = done
        return done

    def refold(self, node: n.Node) -> n.Node:
        """`node` with each part that was unfolded here written as it was before."""
        written = {done: original for original, done in self._done.items() if done != original}

        def restore(part: n.Node) -> n.Node:
            return written.get(part) or part.map(restore)

        return restore(node) if written else node

    def _unfold(self, node: n.Node) -> n.Node:
        match node:
            case n.Number() | n.Constant():
                return node
            case n.Symbol() if node.key in self._definitions:
                return self._instance(node, None)
            case n.Apply(function, arguments) if function.key in self._definitions:
                return self._instance(function, tuple(map(self, arguments)))
            case n.Member(_, collection) if collection.key in self._definitions:
                raise Unsupported(f"{collection.name} is used as a set, but is defined as a value")
            case n.Derivative():
                return self._derivative(node)
            case n.Pow(n.Call("norm", (operand,)), n.TWO):
                return _inner(self(operand), self(operand))
            case n.Pow(n.Constant("e"), exponent):
                return call("exp", self(exponent))
            case n.Ones():
                return _entrywise(lambda _: n.ONE, node)
            case n.Call(name, arguments):
                return _expand(name, tuple(map(self, arguments)))
            case n.Fold() | n.Table():
                # An index is local, so it must not capture a namesake inside a definition.
                for binder, _ in binders(node):
                    if (index := getattr(node, binder)).key in self._mentioned:
                        node = rebind(node, binder, fresh(index, all_keys(node) | self._mentioned))
            case n.Integral() | n.Limit() | n.At() if node.variable.key in self._definitions:
                inner = self._holding(node.variable)(node.body)
                return node.map(self).replace(body=inner, variable=node.variable)
        return node.map(self)

    def _holding(self, symbol: n.Symbol) -> Unfolder:
        return Unfolder(self._givens, self._held | {symbol.key})

    def _body(self, definition: Definition) -> n.Node:
        key = definition.symbol.key
        if key not in self._bodies:
            self._bodies[key] = None
            shadowed = all_keys(*definition.symbol.indices, *definition.parameters) & self._definitions.keys()
            inner = Unfolder(self._givens, self._held | shadowed) if shadowed else self
            inner._bodies[key] = None
            try:
                self._bodies[key] = inner(definition.body)
            except ShapeError as clash:
                raise Unsupported(f"the shapes in the definition of {key[0]} do not fit ({clash})") from clash
            finally:
                if self._bodies[key] is None:
                    del self._bodies[key]
        if (body := self._bodies[key]) is None:
            raise Unsupported(f"{definition.symbol.name} is defined in terms of itself")
        return body

    def _instance(self, symbol: n.Symbol, arguments: tuple[n.Node, ...] | None) -> n.Node:
        definition = self._definitions[symbol.key]
        body, parameters = self._body(definition), definition.parameters
        slots = [index for index in definition.symbol.indices if isinstance(index, n.Symbol)]
        values = dict(zip(slots, map(self, symbol.indices), strict=True))
        if arguments is None:
            arguments = tuple(map(self, parameters))
        if len(arguments) != len(parameters):
            raise Unsupported(f"{symbol.name} takes {len(parameters)} arguments, not {len(arguments)}")

        def apply(*actual: n.Node) -> n.Node:
            pairs = [*values.items(), *zip(parameters, actual, strict=True)]
            return substitute(body, {old: new for old, new in pairs if old != new})

        if len(parameters) == 1 and parameters[0].is_scalar and not arguments[0].is_scalar:
            return _entrywise(apply, *arguments, taken=all_keys(body, symbol))
        for parameter, argument in zip(parameters, arguments, strict=True):
            if argument.shape != parameter.shape and argument != n.ZERO:
                raise ShapeError(f"this does not fit the argument of {symbol.name}", symbol, argument, parameter)
        return apply(*(_zeros(p) if a == n.ZERO else a for p, a in zip(parameters, arguments, strict=True)))

    def _derivative(self, node: n.Derivative) -> n.Node:
        variable = node.variable
        if not variable.free:
            raise Unsupported("a derivative needs a variable")
        moved = differentiated(variable)
        if moved.key in self._definitions:
            general = pattern_of(moved, all_keys(node) | self._mentioned)
            inner = self._holding(moved)(node)
            return n.At(inner, general, self(general))
        body = self(node.body)
        self._choices += isinstance(body, n.Symbol) or self.spelled_out(body, moved, _DEPENDENT) is not body
        if moved.key not in body.free and isinstance(body, n.Symbol) and _may_depend(body, node.style):
            # dy/dx says that y depends on x, which a premise y = ... may spell out.
            stated = self._stated_value(body)
            if moved.key not in stated.free:
                stated = self.spelled_out(body, moved)
            if moved.key not in stated.free:
                return n.Opaque(r"\frac{\partial #0}{\partial #1}", (body, self(variable)), node.shape)
            body = stated
        if node.style in ("d", "d-operator"):
            body = self.spelled_out(body, moved, _DEPENDENT)
        match variable := self(variable):
            case n.Symbol() | n.Entry(n.Symbol()):
                return n.Derivative(body, variable)
            case n.Transpose(n.Symbol() as column):
                plain = n.Derivative(body, column)
                return transpose(plain) if body.is_scalar else plain
            case n.Pow(n.Symbol() as matrix, exponent) if not matrix.is_scalar and rational(exponent) == -1:
                general = pattern_of(matrix, all_keys(body, matrix))
                precision = fresh(general, all_keys(body, general))
                body = substitute_family(body, general, inverse(precision))
                return n.At(n.Derivative(body, precision.replace(indices=matrix.indices)), precision, inverse(general))
        if not (variable.is_scalar and moved.is_scalar and variable.free.keys() == moved.free.keys()):
            raise Unsupported("a derivative by an expression in several symbols has no single meaning")
        return n.Div(n.Derivative(body, moved), n.Derivative(variable, moved))

    def _stated_value(self, symbol: n.Symbol) -> n.Node:
        for premise in self._givens.premises:
            match premise.statement:
                case n.Relation("=", left, right) if left == symbol and symbol.key not in right.free:
                    return self(right)
        return symbol

    @cached_property
    def _stated(self) -> list[_Stated]:
        # A value may hold a derivative, which must not ask for the values in turn.
        unfold, found = Unfolder(self._givens.with_premises(), self._held), []
        for premise in self._givens.premises:
            match premise.statement:
                case n.Relation("=", n.Symbol() as left, right) if left.key not in right.free:
                    with suppress(ShapeError, Unsupported):
                        found.append(_Stated(left, unfold(right), set(left.indices) <= set(premise.every)))
        return found

    def spelled_out(self, body: n.Node, variable: n.Symbol, names: Collection[str] = ()) -> n.Node:
        """An unfolded body, with each symbol that premises make a function of `variable` written as that function.

        With `names`, only symbols of those names are taken for functions.
        """
        stated = [each for each in self._stated if not names or each.symbol.name in names]
        moving, order = {variable.key}, list[_Stated]()
        while ready := [each for each in stated if each.symbol.key not in moving and moving & each.value.free.keys()]:
            moving |= {each.symbol.key for each in ready}
            order += ready
        # A value may use a symbol that was found after its own, so there are two rounds.
        for symbol, value, general in 2 * order[::-1]:
            body = substitute_family(body, symbol, value) if general else substitute(body, {symbol: value})
        return body


def _may_depend(symbol: n.Symbol, style: str) -> bool:
    """After d/dx, a lone `c` is a constant and a lone `y` is not. In dc/dx any symbol is a function."""
    return style != "partial-operator" and (style != "d-operator" or symbol.name in _DEPENDENT)


def _indices(taken: set[n.Key]) -> tuple[n.Symbol, n.Symbol]:
    row = fresh(n.Symbol("s"), taken)
    return row, fresh(row, taken | {row.key})


def _entry(matrix: n.Node, row: n.Node, column: n.Node) -> n.Node:
    indices = tuple(index for index, size in zip((row, column), matrix.shape, strict=True) if size != n.ONE)
    return n.Entry(matrix, indices) if indices else matrix


def _entrywise(function: Callable[..., n.Node], *operands: n.Node, taken: set[n.Key] | None = None) -> n.Node:
    if operands[0].is_scalar:
        return function(*operands)
    row, column = _indices(all_keys(*operands) | (taken or set()))
    return n.Table(row, column, operands[0].shape, function(*(_entry(each, row, column) for each in operands)))


def _zeros(like: n.Node) -> n.Node:
    return _entrywise(lambda _: n.ZERO, like)


def _over_entries(operator: n.Operator, function: str, matrix: n.Node) -> n.Node:
    indices = _indices(all_keys(matrix))
    body = call(function, _entry(matrix, *indices))
    for index, size in zip(indices, matrix.shape, strict=True):
        if size != n.ONE:
            body = n.Fold(operator, index, n.ONE, size, body)
    return body


def _inner(a: n.Node, b: n.Node) -> n.Node:
    product = n.Mul((transpose(a), b))
    return product if a.shape.columns == n.ONE else call("tr", product)


def _diag(operand: n.Node) -> n.Node:
    if operand.is_scalar:
        return operand
    row, column = _indices(all_keys(operand))
    if not operand.shape.is_vector:
        return n.Table(row, column, n.Shape(operand.shape.rows, n.ONE), n.Entry(operand, (row, row)))
    size = length(operand.shape)
    entry = mul(n.Indicator(n.Relation("=", row, column)), n.Entry(operand, (row,)))
    return n.Table(row, column, n.Shape(size, size), entry)


def _blocks(*arguments: n.Node) -> n.Node:
    """Each block is put in its place by a matrix of ones and zeros on either side."""
    whole = n.Call("blocks", arguments)
    row, column = _indices(all_keys(whole))

    def placers(sizes: list[n.Node]) -> list[n.Node]:
        shifted = (n.Relation("=", row, add(column, total_size(sizes[:k]))) for k in range(len(sizes)))
        shapes = (n.Shape(total_size(sizes), size) for size in sizes)
        return [n.Table(row, column, shape, n.Indicator(at)) for shape, at in zip(shapes, shifted, strict=True)]

    left, right = map(placers, partition(whole))
    placed = [
        n.Mul((n.Mul((left[i], block)), transpose(right[j])))
        for i, blocks in enumerate(block_rows(whole))
        for j, block in enumerate(blocks)
        if block != n.ZERO
    ]
    return add(*placed)


def _covariance(a: n.Node, b: n.Node) -> n.Node:
    return sub(n.Expectation(n.Mul((a, transpose(b)))), n.Mul((n.Expectation(a), transpose(n.Expectation(b)))))


def _normal(x: n.Node, mean: n.Node, covariance: n.Node) -> n.Node:
    offset = sub(x, mean)
    distance = n.Mul((transpose(offset), inverse(covariance), offset))
    volume = mul(power(mul(n.TWO, n.Constant("pi")), x.shape.rows), _expand("det", (covariance,)))
    return n.Div(call("exp", neg(n.Div(distance, n.TWO))), sqrt(volume))


def _hyperbolic(x: n.Node, sign: Callable[[n.Node, n.Node], n.Node]) -> n.Node:
    return n.Div(sign(call("exp", x), call("exp", neg(x))), n.TWO)


_MEANINGS: dict[str, Callable[..., n.Node]] = {
    "tan": lambda x: n.Div(call("sin", x), call("cos", x)),
    "cot": lambda x: n.Div(call("cos", x), call("sin", x)),
    "sec": lambda x: n.Div(n.ONE, call("cos", x)),
    "csc": lambda x: n.Div(n.ONE, call("sin", x)),
    "acot": lambda x: call("atan", n.Div(n.ONE, x)),
    "asec": lambda x: call("acos", n.Div(n.ONE, x)),
    "acsc": lambda x: call("asin", n.Div(n.ONE, x)),
    "sinh": lambda x: _hyperbolic(x, sub),
    "cosh": lambda x: _hyperbolic(x, add),
    "tanh": lambda x: n.Div(_hyperbolic(x, sub), _hyperbolic(x, add)),
    "coth": lambda x: n.Div(_hyperbolic(x, add), _hyperbolic(x, sub)),
    "sech": lambda x: n.Div(n.ONE, _hyperbolic(x, add)),
    "csch": lambda x: n.Div(n.ONE, _hyperbolic(x, sub)),
    "asinh": lambda x: call("log", add(x, sqrt(add(power(x, 2), n.ONE)))),
    "acosh": lambda x: call("log", add(x, sqrt(sub(power(x, 2), n.ONE)))),
    "atanh": lambda x: n.Div(call("log", n.Div(add(n.ONE, x), sub(n.ONE, x))), n.TWO),
    "logbase": lambda x, base: n.Div(call("log", x), call("log", base)),
    "tr": lambda a: a if a.is_scalar else call("tr", a),
    "det": lambda a: a if a.is_scalar else call("det", a),
    "norm": lambda x: call("abs", x) if x.is_scalar else sqrt(_inner(x, x)),
    "norm1": lambda x: _over_entries("sum", "abs", x),
    "norminf": lambda x: _over_entries("max", "abs", x),
    "dot": _inner,
    "hadamard": lambda a, b: _entrywise(mul, a, b),
    "diag": _diag,
    "var": lambda x: _covariance(x, x),
    "cov": _covariance,
    "normal": _normal,
    "blocks": _blocks,
}


def _expand(name: str, arguments: tuple[n.Node, ...]) -> n.Node:
    meaning: Callable[..., n.Node] = _MEANINGS.get(name, lambda *operands: n.Call(name, operands))
    if SIGNATURES[name].rule != "entrywise":
        return meaning(*arguments)
    if name in ("exp", "log") and not arguments[0].is_scalar and arguments[0].shape.is_square:
        raise Unsupported(f"{name} of a square matrix may be entrywise or the matrix function")
    return _entrywise(meaning, *arguments)
