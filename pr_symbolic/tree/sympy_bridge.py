"""Written trees as SymPy expressions, and scalar SymPy expressions as written trees. Importing this imports SymPy."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from . import build
from . import nodes as n
from .errors import Unsupported
from .functions import SIGNATURES
from .givens import Givens
from .scope import binders, differentiated
from .shapes import group_factors
from .unfold import Unfolder

Expr = Any
"""A SymPy object. SymPy has no type annotations to check against."""

_RENAMED = {"abs": "Abs", "ceil": "ceiling", "binom": "binomial", "mod": "Mod", "max": "Max", "min": "Min"}
_FUNCTIONS = {
    **{name: name for name, signature in SIGNATURES.items() if signature.rule == "entrywise"},
    **_RENAMED,
}
"""SymPy's name for each scalar function that means the same there. Its `gcd` and `lcm` are those of polynomials."""

_CONSTANTS = {"pi": "pi", "e": "E", "infinity": "oo"}
_RELATIONS = {"=": "Eq", "!=": "Ne", "<": "Lt", "<=": "Le", ">": "Gt", ">=": "Ge"}


def plain_name(symbol: n.Symbol) -> str:
    r"""The name without backslash or braces. An accent follows its letter, as SymPy prints it: `\bar{x}` is `xbar`."""
    name = re.sub(r"\\(bar|hat|tilde|dot|ddot|check|breve|vec)\{([^{}]*)\}", r"\2\1", symbol.name)
    name = re.sub(r"\\(?:text|math)[a-z]*", "", name)
    return re.sub(r"[\\{} ]", "", name.replace("^*", "_star").replace("'", "prime")).replace("^", "_")


def to_sympy(node: n.Node) -> Expr:
    """The same formula in SymPy. Substitute the sizes, call `doit`, and substitute the data to get its value.

    A vector or a matrix is a `MatrixSymbol`. A family that is summed over is an `IndexedBase` counted from 1, with the
    components of a vector as its last index. Any other subscript is part of the name, as in `mu_0`.
    Sample `n` is in the class `C_k` where `C[n]` is `k`.
    """
    return _Translation(node)(node)


class _Entries(sympy.FunctionMatrix):  # type: ignore[misc]
    """A matrix given entry by entry, which becomes explicit once its size is known and so can be inverted."""

    def doit(self, **hints: bool) -> Expr:
        known = all(size.is_Integer for size in self.shape)
        return self.as_explicit().applyfunc(lambda entry: entry.doit(**hints)) if known else self


class _WithSizes:
    """SymPy substitutes into a sum or a product only for its free symbols, among which it does not count sizes."""

    @property
    def free_symbols(self: Expr) -> set[Expr]:
        sizes = {size for matrix in self.atoms(sympy.MatrixSymbol) for size in sympy.Tuple(*matrix.shape).free_symbols}
        return sizes.union(sympy.Sum(*self.args).free_symbols)


class _Sum(_WithSizes, sympy.Sum):  # type: ignore[misc]
    pass


class _Product(_WithSizes, sympy.Product):  # type: ignore[misc]
    pass


class _Translation:
    def __init__(self, root: n.Node) -> None:
        parts = list(root.walk())
        bound = {getattr(part, name).key for part in parts for name, _ in binders(part)}
        self._families = {
            part.key
            for part in parts
            if isinstance(part, n.Symbol)
            and any(not isinstance(i, n.Symbol | n.Number) or bound & i.free.keys() for i in part.indices)
        }

    def __call__(self, node: n.Node) -> Expr:
        match node:
            case n.Symbol():
                return self._symbol(node)
            case n.Entry(base, indices):
                remaining = iter(indices)
                row, column = (0 if size == n.ONE else self(next(remaining)) - 1 for size in base.shape)
                return self(base)[row, column]
            case n.Add(terms) if not node.is_scalar:
                return sympy.MatAdd(*(self(term) for term in terms if term != n.ZERO))
            case n.Mul():
                scalars, chain = group_factors(node)
                scale = sympy.Mul(*(self(run[0]) if len(run) == 1 else self._run(run) for run in scalars))
                return scale * sympy.MatMul(*map(self, chain)) if chain else scale
            case n.Transpose(operand):
                return self(operand) if operand.is_scalar else sympy.Transpose(self(operand))
            case n.Identity(size):
                return sympy.Identity(self(size))
            case n.Matrix(entries, width):
                return sympy.ImmutableMatrix(len(entries) // width, width, [self(entry) for entry in entries])
            case n.Table(row, column, shape, body):
                at = (self(row), self(column))
                return self._entries(shape, lambda r, c: self(body).subs({at[0]: r + 1, at[1]: c + 1}))
            case n.Call("tr" | "det" as name, (operand,)) if not operand.is_scalar:
                return (sympy.Trace if name == "tr" else sympy.Determinant)(self(operand))
            case n.Call("var" | "cov" as name, arguments):
                return self._unknown(name, node, arguments)
            case n.Call(name) if name not in ("gcd", "lcm") and not (name in _FUNCTIONS and node.is_scalar):
                return self(Unfolder(Givens())(node))
            case n.Ones(size):
                return sympy.OneMatrix(self(size), 1)
            case n.Call("gcd" | "lcm" as name, arguments):
                return self._unknown(name, node, arguments)
            case n.Apply(function, arguments):
                return self._unknown(self._label(function), node, arguments)
            case n.Opaque(template, arguments):
                return self._unknown(template, node, arguments)
            case n.Expectation(body):
                return self._unknown("E", node, (body,))
            case n.Constant("const"):
                return sympy.Symbol("const")
            case n.Fold():
                return self._fold(node)
            case n.Cases(values, conditions):
                return sympy.Piecewise(*zip(map(self, values), [*map(self, conditions), True], strict=False))
            case n.Indicator(condition):
                return sympy.Piecewise((1, self(condition)), (0, True))
            case n.Derivative(body, variable):
                return self._derivative(node, body, variable)
            case n.At(body, variable, value):
                return sympy.Subs(self(body), self(variable), self(value))
            case n.Integral(body, variable, lower, upper):
                limits = [self(part) for part in (variable, lower, upper) if part is not None]
                return sympy.Integral(self(body), tuple(limits))
            case n.Limit(body, variable, point, side):
                return sympy.Limit(self(body), self(variable), self(point), side or "+-")
            case n.Relation() | n.OneOf() | n.Member() | n.And() | n.Or():
                return self._statement(node)
        return _arithmetic(node, self)

    def _label(self, symbol: n.Symbol) -> str:
        return "_".join([plain_name(symbol), *(str(self(index)) for index in symbol.indices)])

    def _symbol(self, symbol: n.Symbol) -> Expr:
        if symbol.key not in self._families:
            name = self._label(symbol)
            return sympy.Symbol(name) if symbol.is_scalar else sympy.MatrixSymbol(name, *map(self, symbol.shape))
        family, indices = sympy.IndexedBase(plain_name(symbol)), tuple(map(self, symbol.indices))

        def entry(*place: Expr) -> Expr:
            return family[(*indices, *(p + 1 for p, size in zip(place, symbol.shape, strict=True) if size != n.ONE))]

        return self._entries(symbol.shape, entry)

    def _entries(self, shape: n.Shape, entry: Callable[[Expr, Expr], Expr]) -> Expr:
        if shape == n.SCALAR:
            return entry(0, 0)
        place = sympy.symbols("r c", cls=sympy.Dummy, integer=True)
        return _Entries(*map(self, shape), sympy.Lambda(place, entry(*place)))

    def _run(self, run: tuple[n.Node, ...]) -> Expr:
        return MatrixElement(sympy.MatMul(*map(self, run)), 0, 0)

    def _unknown(self, name: str, node: n.Node, arguments: tuple[n.Node, ...]) -> Expr:
        """An undefined function. SymPy's have scalar values, so a matrix value takes its row and column as well."""
        function, operands = sympy.Function(name), [self(argument) for argument in arguments]
        if node.is_scalar:
            return function(*operands)
        return self._entries(node.shape, lambda row, column: function(*operands, row + 1, column + 1))

    def _derivative(self, node: n.Node, body: n.Node, variable: n.Node) -> Expr:
        # SymPy's matrix derivatives are silently wrong, and it takes a dependent symbol for a constant.
        plain = isinstance(variable, n.Symbol) and not variable.indices and node.is_scalar
        if plain and differentiated(variable).key in body.free and all(part.is_scalar for part in body.walk()):
            return sympy.Derivative(self(body), self(variable))
        return self._unknown("D", node, (body, variable))

    def _fold(self, fold: n.Fold) -> Expr:
        limits = (self(fold.index), self(fold.lower), self(fold.upper))
        where = sympy.true if fold.where is None else self(fold.where)
        body = self(fold.body)
        add, multiply = (_Sum, _Product) if body.has(sympy.MatrixSymbol) else (sympy.Sum, sympy.Product)
        if fold.operator == "prod":
            return multiply(sympy.Piecewise((body, where), (1, True)), limits)
        if fold.operator != "sum":
            return sympy.Function(fold.operator)(sympy.Lambda(limits[0], sympy.Piecewise((body, where))), *limits[1:])

        def entry(row: Expr, column: Expr) -> Expr:
            value = body if fold.is_scalar else MatrixElement(body, row, column)
            return add(sympy.Piecewise((value, where), (0, True)), limits)

        return self._entries(fold.shape, entry)

    def _statement(self, node: n.Node) -> Expr:
        match node:
            case n.Relation(operator, left, right):
                shape = (right if left == n.ZERO else left).shape
                sides = [
                    sympy.ZeroMatrix(*map(self, shape)) if side == n.ZERO and shape != n.SCALAR else self(side)
                    for side in (left, right)
                ]
                if operator in _RELATIONS:
                    return getattr(sympy, _RELATIONS[operator])(*sides, evaluate=False)
                return sympy.Function(operator)(*sides)
            case n.OneOf(element, options):
                return sympy.Or(*(sympy.Eq(self(element), self(option)) for option in options))
            case n.Member(element, collection):
                label = sympy.IndexedBase(plain_name(collection))[self(element)]
                return sympy.Eq(label, self(collection.indices[0]) if collection.indices else 1)
        return (sympy.And if isinstance(node, n.And) else sympy.Or)(*map(self, node.children))


def _arithmetic(node: n.Node, convert: Callable[[n.Node], Expr]) -> Expr:
    match node:
        case n.Number(value):
            return sympy.Rational(value.numerator, value.denominator)
        case n.Constant(name):
            return getattr(sympy, _CONSTANTS[name])
        case n.Add(terms):
            return sympy.Add(*map(convert, terms))
        case n.Neg(operand):
            return -convert(operand)
        case n.Div(numerator, denominator):
            return convert(numerator) * (1 / convert(denominator))
        case n.Pow(base, exponent):
            value, raised = convert(base), convert(exponent)
            if base.is_scalar and raised.is_Rational and raised.q > 1 and raised.q % 2 and not value.is_nonnegative:
                # Odd roots are real here, and complex in SymPy.
                return sympy.sign(value) ** abs(raised.p) * sympy.Abs(value) ** raised
            return value**raised
        case n.Call(name, arguments):
            return getattr(sympy, _FUNCTIONS[name])(*map(convert, arguments))
    raise TypeError(f"no SymPy form for {type(node).__name__}")


class ScalarBridge:
    """Lends a scalar tree to SymPy and takes the answer back.

    Each symbol, and each part that SymPy must not look into (a sum, a matrix product, a derivative), becomes a real
    `Dummy`. `positive` says which of those parts are known to be positive. `atoms` holds them in the order met.
    """

    def __init__(self, positive: Callable[[n.Node], bool] = lambda _: False) -> None:
        self._positive = positive
        self.atoms: dict[n.Node, Expr] = {}
        self._parts: dict[Expr, tuple[int, n.Node]] = {}

    def to_sympy(self, node: n.Node) -> Expr:
        match node:
            case n.Mul():
                scalars, _ = group_factors(node)
                return sympy.Mul(*(self.to_sympy(r[0]) if len(r) == 1 else self._atom(n.Mul(r)) for r in scalars))
            case n.Number() | n.Add() | n.Neg() | n.Div() | n.Pow():
                return _arithmetic(node, self.to_sympy)
            case n.Constant(name) | n.Call(name) if name in _CONSTANTS or name in _FUNCTIONS:
                return _arithmetic(node, self.to_sympy)
        return self._atom(node)

    def _atom(self, node: n.Node) -> Expr:
        if node not in self.atoms:
            assumption = "positive" if self._positive(node) else "real"
            # SymPy orders symbols by name, so these names keep its choices the same in every run.
            atom = self.atoms[node] = sympy.Dummy(f"a{len(self.atoms):04}", **{assumption: True})
            self._parts[atom] = len(self._parts), node
        return self.atoms[node]

    def from_sympy(self, expression: Expr) -> n.Node:
        """In textbook order: symbols as first met, a positive term first, and negative powers under a fraction bar."""
        if expression in self._parts:
            return self._parts[expression][1]
        if expression.is_Rational:
            return build.number(Fraction(expression.p, expression.q))
        for name, theirs in _CONSTANTS.items():
            if expression == getattr(sympy, theirs):
                return n.Constant(name)  # type: ignore[arg-type]
        if expression == -sympy.oo:
            return n.Neg(n.Constant("infinity"))
        if expression.is_Add:
            terms = [self.from_sympy(term) for term in sorted(expression.args, key=self._place)]
            first = next((k for k, term in enumerate(terms) if not isinstance(term, n.Neg)), 0)
            return build.add(terms.pop(first), *terms)
        if expression.is_Mul or expression.is_Pow:
            return self._product(expression)
        for name, theirs in _FUNCTIONS.items():
            if expression.func == getattr(sympy, theirs):
                return build.call(name, *map(self.from_sympy, expression.args))
        raise Unsupported(f"there is no notation for SymPy's {expression.func.__name__}")

    def _place(self, expression: Expr) -> tuple[bool, list[int], Any]:
        places = sorted(self._parts[atom][0] for atom in expression.free_symbols if atom in self._parts)
        return not places, places, sympy.default_sort_key(expression)

    def _product(self, expression: Expr) -> n.Node:
        coefficient, factors = expression.as_coeff_mul()
        above, below = [build.number(abs(coefficient.p))], [build.number(coefficient.q)]
        for factor in sorted(factors, key=lambda f: (bool(f.free_symbols), f.as_base_exp()[0].is_Add, self._place(f))):
            base, exponent = factor.args if factor.is_Pow else (factor, sympy.S.One)
            side, exponent = (below, -exponent) if exponent.could_extract_minus_sign() else (above, exponent)
            written = self.from_sympy(base)
            side.append(build.sqrt(written) if 2 * exponent == 1 else build.power(written, self.from_sympy(exponent)))
        product = build.div(build.mul(*above), build.mul(*below))
        return build.neg(product) if coefficient < 0 else product
