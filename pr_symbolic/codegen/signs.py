"""What is certainly positive. That decides which guards can be left out, and which logarithms can be taken apart."""

from enum import IntEnum
from fractions import Fraction
from functools import partial

from .. import tree as t
from ..derive.rules.facts import Facts
from ..tree.build import parts_of, rational, sub
from .interface import Interface
from .symbols import is_member


class Sign(IntEnum):
    UNKNOWN = 0
    NONNEGATIVE = 1
    POSITIVE = 2


_OF_FUNCTIONS = {
    **dict.fromkeys(("exp", "cosh", "sech", "normal"), Sign.POSITIVE),
    **dict.fromkeys(("abs", "norm", "norm1", "norminf"), Sign.NONNEGATIVE),
}


class Signs:
    """Trusts only the premises that the generated function checks."""

    def __init__(self, interface: Interface) -> None:
        self.givens, self.facts = interface.givens, Facts(interface.givens)
        self._known: dict[t.Node, Sign] = {}
        self._least: dict[object, tuple[Fraction, bool]] = {}
        self._most: dict[object, tuple[Fraction, bool]] = {}
        for premise in interface.premises:
            self._learn(premise.statement.map(partial(_whole, every=premise.every)))
        statements = [part for premise in self.givens.premises for part in parts_of(premise.statement)]
        self._definite = {
            statement.left.key if isinstance(statement.left, t.Symbol) else statement.left
            for statement in statements
            if isinstance(statement, t.Relation) and statement.operator == "succ" and statement.right == t.ZERO
        }
        for symbol in (
            *interface.sizes,
            *(each.symbol for each in interface.parameters if each.kind == "count" and each.least),
        ):
            least = Fraction(interface.sizes.get(symbol, symbol) == symbol), False
            self._least[_identity(symbol)] = max(self._least.get(_identity(symbol), least), least)

    def _learn(self, statement: t.Node) -> None:
        match statement:
            case t.Relation("<" | "<=" | ">" | ">=" as operator, left, right):
                small, large = (left, right) if "<" in operator else (right, left)
                if (bound := rational(small)) is not None and self._is_plain(large):
                    self._least[_identity(large)] = bound, "=" not in operator
                elif (bound := rational(large)) is not None and self._is_plain(small):
                    self._most[_identity(small)] = bound, "=" not in operator
            case t.OneOf(element, options) if self._is_plain(element):
                values = [value for option in options if (value := rational(option)) is not None]
                if len(values) == len(options):
                    self._least[_identity(element)] = min(values), False
                    self._most[_identity(element)] = max(values), False

    def _is_plain(self, node: t.Node) -> bool:
        return isinstance(node, t.Symbol) and node.key not in self.givens.definitions

    def positive(self, node: t.Node) -> bool:
        return self.of(node) is Sign.POSITIVE

    def nonnegative(self, node: t.Node) -> bool:
        return self.of(node) >= Sign.NONNEGATIVE

    def definite(self, matrix: t.Node) -> bool:
        """Meant to be positive definite. The Cholesky factorisation that this selects checks it again."""
        if (matrix.key if isinstance(matrix, t.Symbol) else matrix) in self._definite:
            return True
        match matrix:
            case t.Add(terms):
                return all(map(self.definite, terms))
            case t.Mul(factors):
                matrices = [factor for factor in factors if not factor.is_scalar]
                scalars = [factor for factor in factors if factor.is_scalar]
                return len(matrices) == 1 and self.definite(matrices[0]) and all(map(self.positive, scalars))
            case t.Div(top, bottom):
                return self.definite(top) and self.positive(bottom)
            case t.Symbol() if (meaning := self.facts.meaning(matrix)) is not None:
                return self.definite(meaning)
        return isinstance(matrix, t.Identity)

    def of(self, node: t.Node) -> Sign:
        """Of every entry."""
        if node not in self._known:
            self._known[node] = self._sign(node)
        return self._known[node]

    def _sign(self, node: t.Node) -> Sign:
        match node:
            case t.Number(value):
                return Sign.POSITIVE if value else Sign.NONNEGATIVE
            case t.Constant("pi" | "e"):
                return Sign.POSITIVE
            case t.Symbol() if (meaning := self.facts.meaning(node)) is not None:
                return self.of(meaning)
            case t.Symbol():
                return _beyond(self._least.get(_identity(node)), Fraction(0))
            case t.Add((first, t.Neg(t.Symbol() as symbol))) if (limit := rational(first)) is not None:
                most = self._most.get(_identity(symbol))
                return _beyond(most and (-most[0], most[1]), -limit)
            case t.Add((t.Symbol() as symbol, second)) if (step := rational(second)) is not None and step < 0:
                return _beyond(self._least.get(_identity(symbol)), -step)
            case t.Add(terms):
                signs = list(map(self.of, terms))
                return max(signs) if min(signs) else Sign.UNKNOWN
            case t.Mul((t.Transpose(left), *middle, right)) if left == right and all(map(self._definite_form, middle)):
                return Sign.NONNEGATIVE if len(middle) <= 1 and node.is_scalar else Sign.UNKNOWN
            case t.Mul(parts) | t.Cases(parts) | t.Call("min", parts):
                return min(map(self.of, parts))
            case t.Call("max", parts):
                return max(map(self.of, parts))
            case t.Div(top, bottom):
                return self.of(top) if self.nonnegative(bottom) else Sign.UNKNOWN
            case t.Pow(base, exponent) if base.is_scalar:
                power = rational(exponent)
                even = power is not None and (power.numerator % 2 == 0 or power.denominator % 2 == 0)
                return max(self.of(base), Sign.NONNEGATIVE if even else Sign.UNKNOWN)
            case t.Call("det", (matrix,)) if self.definite(matrix):
                return Sign.POSITIVE
            case t.Call("gamma", (operand,)) if self.positive(operand):
                return Sign.POSITIVE
            case t.Call("factorial", (operand,)) if self.nonnegative(operand):
                return Sign.POSITIVE
            case t.Call("binom", (top, bottom)) if self.nonnegative(bottom) and self.nonnegative(sub(top, bottom)):
                return Sign.POSITIVE
            case t.Call("log", (operand,)) if (rational(operand) or 0) > 1:
                return Sign.POSITIVE
            case t.Call(name):
                return _OF_FUNCTIONS.get(name, Sign.UNKNOWN)
            case t.Fold("sum", lower=lower, body=body, where=where) if where is not None or lower != t.ONE:
                return min(self.of(body), Sign.NONNEGATIVE)
            case t.Fold("sum" | "prod" | "max" | "min", body=inner) | t.Entry(inner) | t.Transpose(inner):
                return self.of(inner)
            case t.Indicator():
                return Sign.NONNEGATIVE
        return Sign.UNKNOWN

    def _definite_form(self, matrix: t.Node) -> bool:
        return self.definite(matrix.base if isinstance(matrix, t.Pow) else matrix)


def _whole(node: t.Node, every: tuple[t.Symbol, ...]) -> t.Node:
    """What holds of every entry of a vector holds of the vector."""
    return node.base if isinstance(node, t.Entry) and node.indices == every else node


def _identity(symbol: t.Node) -> object:
    return symbol.key if isinstance(symbol, t.Symbol) and not is_member(symbol) else symbol


def _beyond(least: tuple[Fraction, bool] | None, limit: Fraction) -> Sign:
    """The sign of x − limit, from a lower bound on x and whether that is strict."""
    if least is None or least[0] < limit:
        return Sign.UNKNOWN
    return Sign.POSITIVE if least[0] > limit or least[1] else Sign.NONNEGATIVE
