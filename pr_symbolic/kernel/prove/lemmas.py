"""Inequalities that the written form shows and the normal form hides: a square is not negative, log u ≤ u − 1."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from ... import tree as t
from ...tree.build import parts_of, rational, transpose
from . import folds, powers, signs
from .algebra import Fact, Sign
from .ring import Poly
from .vocabulary import is_general

if TYPE_CHECKING:
    from .lowering import Lowering


def record(lower: Lowering, node: t.Node, value: Poly) -> None:
    """The work is put off until an inequality needs it."""
    if isinstance(node, t.Pow | t.Mul | t.Call | t.Fold) and not lower.held:
        lower.algebra.lemmas.append(cache(lambda: _lemmas(lower, node, value)))


def _lemmas(lower: Lowering, node: t.Node, value: Poly) -> list[Fact]:
    positive: list[Poly] = []
    match node:
        case t.Pow(base, exponent) if base.is_scalar and (power := rational(exponent)) and power.numerator % 2 == 0:
            positive = [value]
        case t.Mul():
            runs = [run for run in t.group_factors(node)[0] if len(run) > 1]
            return [Fact(lower.chain(run), _chain(lower, run)) for run in runs]
        case t.Call("tr" | "det", (matrix,)) if (eigenvalues := definiteness(lower, matrix)) in Sign.NONNEGATIVE:
            return [Fact(value, eigenvalues)]
        case t.Fold("max" | "min" as operator) if over := folds.over_plain_range(lower, node):
            positive = [value - over[0] if operator == "max" else over[0] - value]
        case t.Call("log", (x,)):
            size = powers.absolute(lower.algebra, lower(x))
            positive = [size - 1 - value, value * size - size + 1]
        case t.Call("exp", (x,)):
            positive = [value - 1 - lower(x)]
        case t.Call("abs", (x,)):
            positive = [value - lower(x), value + lower(x)]
        case t.Call("sin" | "cos" | "erf"):
            positive = [value + 1, -value + 1]
        case t.Call("floor" | "ceil" as name, (x,)):
            gap = lower(x) - value if name == "floor" else value - lower(x)
            return [Fact(gap, Sign.NONNEGATIVE), Fact(-gap + 1, Sign.POSITIVE)]
    return [Fact(poly, Sign.NONNEGATIVE) for poly in positive]


def definiteness(lower: Lowering, node: t.Node) -> Sign:
    """The signs of the eigenvalues of a matrix that is sure to be symmetric, and `ANY` for every other."""
    written = _written(lower, node)
    return written & signs.sign(lower.algebra, lower(node)) if written.bit_count() > 1 and node.is_scalar else written


def _written(lower: Lowering, node: t.Node) -> Sign:
    if node == t.ZERO:
        return Sign.ZERO
    if (given := _given(lower, node)) != Sign.ANY:
        return given
    match node:
        case t.Identity():
            return Sign.POSITIVE
        case t.Transpose(operand) | t.Expectation(operand):
            return definiteness(lower, operand)
        case t.Neg(operand):
            return signs.flipped(definiteness(lower, operand))
        case t.Add(terms):
            total = Sign.ZERO
            for term in terms:
                total = signs.plus(total, definiteness(lower, term))
            return total
        case t.Mul() if not node.is_scalar or any(not factor.is_scalar for factor in node.factors):
            scalars, chain = t.group_factors(node)
            product = _chain(lower, chain)
            for run in scalars:
                product = signs.times(product, definiteness(lower, run[0]) if len(run) == 1 else _chain(lower, run))
            return Sign.ANY if product & Sign.NONZERO == Sign.NONZERO else product
        case t.Div(numerator, denominator) if not node.is_scalar:
            product = signs.times(definiteness(lower, numerator), definiteness(lower, denominator) & Sign.NONZERO)
            return Sign.ANY if product & Sign.NONZERO == Sign.NONZERO else product
        case t.Pow(base, exponent) if not base.is_scalar and (power := rational(exponent)):
            inner = definiteness(lower, base)
            if inner in Sign.NONNEGATIVE:
                return Sign.POSITIVE if power < 0 else inner
        case t.Fold("sum", index, t.ONE, upper, body, where) if not node.is_scalar and not lower.ring.variables(
            lower(upper)
        ):
            variable = lower.ring.variable(lower.ring.fixed(lower(upper)))
            each = definiteness(lower.binding(index, lower.algebra.number(variable)), body)
            return (
                each if where is None and signs.sign(lower.algebra, lower(upper)) == Sign.POSITIVE else each | Sign.ZERO
            )
        case t.Table(row, column, _, t.Mul((t.Indicator(t.Relation("=", i, j)), _))) if (i, j) == (row, column):
            matrix = lower.square(node)
            diagonal = signs.sign(lower.algebra, matrix.at(lower.algebra, matrix.row, matrix.row))
            return Sign.ANY if diagonal == Sign.NONZERO else diagonal
    return Sign.ANY


def _chain(lower: Lowering, chain: tuple[t.Node, ...]) -> Sign:
    """Bᵀ M B is semidefinite where M is."""
    if len(chain) <= 1:
        return definiteness(lower, chain[0]) if chain else Sign.POSITIVE
    first, *middle, last = chain
    if first.shape != last.shape.transposed or lower(transpose(first)) != lower(last):
        return Sign.ANY
    inner = _chain(lower, tuple(middle))
    return inner if _injective(lower, last) else inner | Sign.ZERO


def _premises(lower: Lowering, node: t.Node) -> list[tuple[str, bool]]:
    """The operators of the premises that compare `node`, or its determinant, with zero."""
    found = []
    for premise in lower.vocabulary.givens.premises:
        for part in parts_of(premise.statement):
            match part:
                case t.Relation(operator, left, t.ZERO):
                    inside = left.arguments[0] if isinstance(left, t.Call) and left.name == "det" else None
                    if _is_instance(lower, node, inside or left, premise.every):
                        found.append((str(operator), inside is not None))
    return found


def _is_instance(lower: Lowering, node: t.Node, pattern: t.Node, every: tuple[t.Symbol, ...]) -> bool:
    if isinstance(node, t.Symbol) and isinstance(pattern, t.Symbol) and is_general(pattern, every):
        return node.key == pattern.key and node.key not in lower.held
    return node == pattern and not lower.shadows(node)


def _given(lower: Lowering, node: t.Node) -> Sign:
    known = _premises(lower, node)
    if ("succ", False) in known or (("succeq", False) in known and ("!=", True) in known):
        return Sign.POSITIVE
    return Sign.NONNEGATIVE if ("succeq", False) in known else Sign.ANY


def _injective(lower: Lowering, node: t.Node) -> bool:
    return ("!=", node.shape.columns != t.ONE) in _premises(lower, node)
