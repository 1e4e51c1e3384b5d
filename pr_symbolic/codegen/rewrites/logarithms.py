"""Proposes forms in which exponentials, determinants, long products and factorials meet as logarithms.

Each such value is split into m·eˣ. Products add the exponents, and a sum takes its largest exponent out. The laws of
logarithms, log-sum-exp, softmax and the log-density all follow from that.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ... import tree as t
from ...tree.build import add, call, div, mul, neg, rational, sub
from ...tree.scope import all_keys, fresh, rebind
from ..signs import Signs

# The style of an exponential whose exponent is already as small as it can be made.
_SETTLED = "settled"
_FACTORIALS = ("gamma", "factorial", "binom")


class Split(NamedTuple):
    mantissa: t.Node
    exponent: t.Node = t.ZERO

    def joined(self, shift: t.Node = t.ZERO) -> t.Node:
        """The value, divided by the exponential of `shift`."""
        if self.exponent == shift:
            return self.mantissa
        return mul(t.Call("exp", (sub(self.exponent, shift),), style=_SETTLED), self.mantissa)


class Logarithms:
    def __init__(self, signs: Signs) -> None:
        self._signs = signs
        self._under_log = False

    def propose(self, node: t.Node) -> t.Node | None:
        match node:
            case t.Call("log", (operand,)) if operand.is_scalar:
                return self._log(operand)
            case t.Call("logbase", (operand, base)) if logarithm := self._log(operand):
                return t.Div(logarithm, call("log", base))
            case t.Fold("argmax" | "argmin", body=body) if self._signs.positive(body) and (score := self._log(body)):
                return node.replace(body=score)
            case t.Indicator(condition):
                return node.replace(condition=self._compared(condition))
            case t.Cases(_, conditions):
                return node.replace(conditions=tuple(map(self._compared, conditions)))
            case t.Mul() | t.Div():
                return self._quotient(node)
            case t.Pow(base, exponent) if base.is_scalar and rational(exponent) is None:
                # A root of a long product, such as a geometric mean, is in range though the product is not.
                return self._split(node).joined() if self._split(base).exponent != t.ZERO else None
        return None

    def _log(self, operand: t.Node) -> t.Node | None:
        self._under_log = True
        mantissa, exponent = self._split(operand)
        if exponent == t.ZERO or _is_primitive(operand):
            return None
        return exponent if mantissa == t.ONE else add(exponent, call("log", mantissa))

    def _compared(self, condition: t.Node) -> t.Node:
        if isinstance(condition, t.Relation) and condition.left.is_scalar:
            sides = (condition.left, condition.right)
            if all(map(self._signs.positive, sides)) and all(logs := [self._log(side) for side in sides]):
                return condition.replace(left=logs[0], right=logs[1])
        return condition

    def _quotient(self, node: t.Node) -> t.Node | None:
        """Needed where one factor may overflow while another underflows."""
        factors = list(self._factors(node, above=True))
        scaled = [factor for factor, _ in factors if self._split(factor).exponent != t.ZERO]
        if len(scaled) < 2 or all(self._is_power(factor) for factor in scaled):
            return None
        if all(self._is_share(factor, above) for factor, above in factors if factor in scaled):
            return None
        sums = [factor for factor, above in factors if above and factor in scaled and _is_sum(factor)]
        if len(sums) != 1 or not isinstance(fold := sums[0], t.Fold):
            return self._split(node).joined()
        # The other exponents go inside the one sum, which then needs no pass to find its largest term.
        mantissa, exponent = self._split(node, kept=fold)
        inner = fold
        if fold.index.key in exponent.free:
            inner = rebind(fold, "index", fresh(fold.index, all_keys(node)))
        body = self._split(inner.body)
        return _replaced(
            mantissa, fold, inner.replace(body=Split(body.mantissa, add(body.exponent, exponent)).joined())
        )

    def _factors(self, node: t.Node, above: bool) -> Iterator[tuple[t.Node, bool]]:
        match node:
            case t.Mul(factors):
                for factor in factors:
                    yield from self._factors(factor, above)
            case t.Div(top, bottom):
                yield from self._factors(top, above)
                yield from self._factors(bottom, not above)
            case t.Neg(operand):
                yield from self._factors(operand, above)
            case _:
                yield node, above

    def _is_share(self, factor: t.Node, above: bool) -> bool:
        """It puts only 1 + eᶻ below the line, so it lies between 0 and 1, and is 0 where that overflows."""
        meaning = self._signs.facts.meaning(factor)
        if meaning is None:
            return not above and isinstance(factor, t.Add) and _is_primitive(factor)
        return all(part == t.ONE or self._is_share(part, side) for part, side in self._factors(meaning, above))

    def _is_power(self, node: t.Node) -> bool:
        """Its exponent comes from powers alone, which stay in range for any data that is likely."""
        meaning = self._signs.facts.meaning(node)
        if meaning is not None:
            return self._is_power(meaning)
        if isinstance(node, t.Call):
            return node.name not in ("exp", "det", "normal", *_FACTORIALS)
        return not (isinstance(node, t.Fold) and node.operator == "prod") and all(map(self._is_power, node.children))

    def _split(self, node: t.Node, kept: t.Node | None = None) -> Split:
        found = Split(node) if node is kept else self._parts(node, kept)
        return Split(node) if found.exponent == t.ZERO else found

    def _parts(self, node: t.Node, kept: t.Node | None) -> Split:
        signs = self._signs
        match node:
            case t.Symbol() if (meaning := signs.facts.meaning(node)) is not None:
                return self._split(meaning)
            case t.Call("exp", (exponent,)) if node.is_scalar and node.style != _SETTLED:
                return Split(t.ONE, exponent)
            case t.Call("det", (matrix,)) if not matrix.is_scalar:
                if signs.definite(matrix):
                    return Split(t.ONE, call("log", node))
                return Split(call("sign", node), call("log", call("abs", node)))
            case t.Call(name, (first, *_)) if name in _FACTORIALS and node.is_scalar:
                if name != "gamma" or signs.positive(first) or self._under_log:
                    return Split(t.ONE, call("log", node))
            case t.Neg(operand):
                mantissa, exponent = self._split(operand, kept)
                return Split(neg(mantissa), exponent)
            case t.Mul(factors):
                parts = [self._split(factor, kept) for factor in factors]
                mantissas = tuple(part.mantissa for part in parts if part.mantissa != t.ONE)
                whole = t.Mul(mantissas) if len(mantissas) > 1 else mul(*mantissas)
                return Split(whole, add(*(part.exponent for part in parts)))
            case t.Div(top, bottom):
                above, below = self._split(top, kept), self._split(bottom, kept)
                return Split(div(above.mantissa, below.mantissa), sub(above.exponent, below.exponent))
            case t.Pow(base, power) if base.is_scalar:
                return self._power(base, power)
            case t.Add() if _is_primitive(node):
                return Split(t.ONE, call("log", node))
            case t.Add(terms) if not any(isinstance(term, t.Neg) for term in terms) and not self._is_power(node):
                parts = [self._split(term) for term in terms]
                exponents = tuple(dict.fromkeys(part.exponent for part in parts))
                largest = call("max", *exponents) if len(exponents) > 1 else exponents[0]
                return Split(add(*(part.joined(largest) for part in parts)), largest)
            case t.Fold("sum", index, body=body) if not self._is_power(node):
                part = self._split(body)
                largest = node.replace(operator="max", body=part.exponent)
                shift = largest if index.key in part.exponent.free else part.exponent
                return Split(node.replace(body=part.joined(shift)), shift)
            case t.Fold("prod", body=body):
                mantissa, exponent = self._split(body)
                if mantissa != t.ONE and signs.positive(mantissa):
                    mantissa, exponent = t.ONE, add(exponent, call("log", mantissa))
                rest = mantissa if mantissa == t.ONE else node.replace(body=mantissa)
                return Split(rest, exponent if exponent == t.ZERO else node.replace(operator="sum", body=exponent))
        return Split(node)

    def _power(self, base: t.Node, power: t.Node) -> Split:
        mantissa, exponent = self._split(base)
        # Under a logarithm the whole is positive, and 0 log 0 stands for the 0⁰ that is all a zero base can be.
        safe = self._signs.positive(mantissa) or (self._under_log and self._signs.nonnegative(mantissa))
        if mantissa != t.ONE and safe and rational(power) is None:
            mantissa, exponent = t.ONE, add(exponent, call("log", mantissa))
        scaled = exponent if exponent == t.ZERO else mul(power, exponent)
        return Split(mantissa if mantissa == t.ONE else t.Pow(mantissa, power), scaled)


def _is_sum(node: t.Node) -> bool:
    return isinstance(node, t.Fold) and node.operator == "sum"


def _is_primitive(operand: t.Node) -> bool:
    """The logarithm of this is computed by one routine, without the value itself."""
    match operand:
        case t.Add((t.ONE, t.Call("exp"))) | t.Add((t.Call("exp"), t.ONE)):
            return True
    return isinstance(operand, t.Call) and operand.name in ("det", *_FACTORIALS)


def _replaced(node: t.Node, old: t.Node, new: t.Node) -> t.Node:
    return new if node is old else node.map(lambda child: _replaced(child, old, new))
