"""Lowers functions and powers of scalars, each with a guard on its domain unless the signs make that needless."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from .. import tree as t
from ..tree.build import rational
from . import ir
from .ir import Value
from .messages import Messages
from .signs import Signs

_TOTAL = {
    **{name: f"np.{name}" for name in ("exp", "sign", "floor", "ceil", "sin", "cos", "tan", "sinh", "cosh")},
    "abs": "abs",  # Unlike `np.abs`, it reuses the memory of a temporary.
    "tanh": "np.tanh",
    "atan": "np.arctan",
    "asinh": "np.arcsinh",
    "erf": "error_function",
    "max": "np.maximum",
    "min": "np.minimum",
}
# A function that is defined only in places, and a point that is one of them.
_PARTIAL = {
    "asin": ("np.arcsin", 0),
    "acos": ("np.arccos", 0),
    "acosh": ("np.arccosh", 1),
    "atanh": ("np.arctanh", 0),
    "gamma": ("gamma_function", 1),
    "digamma": ("digamma_function", 1),
    "binom": ("binomial_coefficient", 1),
    "mod": ("np.mod", 1),
    "gcd": ("common_divisor", 1),
    "lcm": ("common_multiple", 1),
}


def _over(node: t.Node) -> t.Node:
    return t.Div(t.ONE, node)


_MEANINGS: dict[str, Callable[..., t.Node]] = {
    "cot": lambda x: t.Div(t.Call("cos", (x,)), t.Call("sin", (x,))),
    "sec": lambda x: _over(t.Call("cos", (x,))),
    "csc": lambda x: _over(t.Call("sin", (x,))),
    "coth": lambda x: _over(t.Call("tanh", (x,))),
    "sech": lambda x: _over(t.Call("cosh", (x,))),
    "csch": lambda x: _over(t.Call("sinh", (x,))),
    "acot": lambda x: t.Call("atan", (_over(x),)),
    "asec": lambda x: t.Call("acos", (_over(x),)),
    "acsc": lambda x: t.Call("asin", (_over(x),)),
    "factorial": lambda x: t.Call("gamma", (t.Add((x, t.ONE)),)),
    "logbase": lambda x, base: t.Div(t.Call("log", (x,)), t.Call("log", (base,))),
}


@dataclass(frozen=True)
class Scalars:
    """`lower` gives the value of an operand. `masked` puts a harmless number where a value will not be used."""

    lower: Callable[[t.Node], Value]
    masked: Callable[[Value, int], Value]
    signs: Signs
    messages: Messages

    def call(self, node: t.Call) -> Value:
        name, operands = node.name, node.arguments
        if name == "log":
            return self.log(operands[0])
        if name in _MEANINGS:
            return self._meaning(_MEANINGS[name](*operands))
        if name in _TOTAL:
            return _folded(_TOTAL[name], [self.lower(operand) for operand in operands])
        if name in _PARTIAL:
            function, harmless = _PARTIAL[name]
            return self._defined(node, _folded(function, [self.masked(self.lower(x), harmless) for x in operands]))
        raise t.Unsupported(f"there is no NumPy code for {name}")

    def _meaning(self, node: t.Node) -> Value:
        """Lowers a meaning entry by entry, though as a tree it divides by what may be a vector."""
        match node:
            case t.Div(top, bottom):
                divisor = self._meaning(bottom)
                if self.signs.positive(bottom):
                    return ir.product([self._meaning(top), ir.reciprocal(divisor)])
                problem = self.messages.zero(bottom)
                return ir.product([self._meaning(top), ir.reciprocal(self._guard("nonzero", divisor, problem))])
            case t.Call(name, (t.Div() | t.Add() as operand,)) if name in _PARTIAL or name in _TOTAL:
                function = _TOTAL.get(name) or _PARTIAL[name][0]
                return self._defined(node, ir.apply(function, self.masked(self._meaning(operand), 1)))
            case t.Add((operand, t.ONE)):
                return ir.shifted(self.lower(operand), 1)
        return self.lower(node)

    def _guard(self, guard: str, value: Value, problem: str) -> Value:
        return ir.apply(guard, self.masked(value, 1), ir.text(problem))

    def _defined(self, node: t.Node, value: Value) -> Value:
        return ir.apply("defined", value, ir.text(self.messages.about(node, "a function", "is undefined or too large")))

    def log(self, operand: t.Node) -> Value:
        problem = self.messages.about(operand, "a value", "must be positive, for its logarithm")
        match operand:
            case t.Add((t.ONE, t.Call("exp", (z,)))) | t.Add((t.Call("exp", (z,)), t.ONE)):
                excess = ir.apply("softplus_excess", self.lower(z.operand if isinstance(z, t.Neg) else z))
                return ir.apply("+", ir.apply("np.maximum", self.lower(z), ir.constant(0)), excess)
            case t.Call("gamma", (x,)):
                return self._defined(operand, ir.apply("log_gamma", self.masked(self.lower(x), 1)))
            case t.Call("factorial", (x,)):
                return self._defined(operand, ir.apply("log_gamma", ir.shifted(self.masked(self.lower(x), 1), 1)))
            case t.Call("binom", pair):
                return ir.apply("log_binomial", *(self.masked(self.lower(x), 1) for x in pair), ir.text(problem))
        value = self.lower(operand)
        if self.signs.positive(operand):
            return _logarithm(value)
        return ir.apply("guarded_log", self.masked(value, 1), ir.text(problem))

    def reciprocal(self, divisor: t.Node) -> Value:
        value = self.lower(divisor)
        if self.signs.positive(divisor) or rational(divisor):
            return ir.reciprocal(value)
        return ir.reciprocal(self._guard("nonzero", value, self.messages.zero(divisor)))

    def power(self, node: t.Pow) -> Value:
        base, exponent = node.base, rational(node.exponent)
        if exponent is None:
            if self.signs.positive(base):
                return ir.apply("np.float_power", self.lower(base), self.lower(node.exponent))
            value = ir.apply("np.float_power", self.masked(self.lower(base), 1), self.lower(node.exponent))
            return self._defined(node, value)
        if exponent < 0:
            inverse = self.reciprocal(base)
            return ir.reciprocal(self._real_power(base, ir.reciprocal(inverse), -exponent))
        return self._real_power(base, self.lower(base), exponent)

    def _real_power(self, base: t.Node, value: Value, exponent: Fraction) -> Value:
        if exponent in (0, 1):
            return value if exponent else ir.constant(1)
        if exponent in (2, 3, 4):
            return ir.apply("**", value, ir.constant(exponent))
        if exponent.denominator == 1 or self.signs.nonnegative(base):
            pass
        elif exponent.denominator % 2:
            size = ir.apply("np.float_power", ir.apply("abs", value), ir.constant(exponent))
            return ir.apply("np.copysign", size, value) if exponent.numerator % 2 else size
        else:
            problem = self.messages.about(base, "a value", "must not be negative, for its root")
            value = self._guard("nonnegative", value, problem)
        if 2 * exponent == 1:
            return ir.apply("np.sqrt", value)
        return ir.apply("np.float_power", value, ir.constant(exponent))


def _folded(function: str, values: list[Value]) -> Value:
    if len(values) == 1:
        return ir.apply(function, *values)
    return reduce(lambda left, right: ir.apply(function, left, right), values)


def _logarithm(value: Value) -> Value:
    if (rest := beside_one(value)) is not None:
        return ir.apply("np.log1p", rest)
    return ir.apply("np.log", value)


def beside_one(value: Value) -> Value | None:
    """The x of 1 + x, however that is written. Its logarithm keeps the digits of a small x."""
    if value.op in ("+", "-"):
        ones = [operand.op == "constant" and operand.data == 1 for operand in value.operands]
        if ones[0]:
            return value.operands[1] if value.op == "+" else ir.negative(value.operands[1])
        if ones[1] and value.op == "+":
            return value.operands[0]
    return None
