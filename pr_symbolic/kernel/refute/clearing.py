"""An equation between fractions as one between polynomials, all of whose roots can be found."""

from ... import tree as t
from ...tree.build import add, mul, neg, power, rational

_LARGEST = 60  # nodes


def cleared(equation: t.Relation) -> t.Relation:
    """It has every root of `equation`, and perhaps some where a denominator vanishes. For one scalar unknown only."""
    parts = list(equation.walk())
    plain = equation.operator == "=" and len(equation.free) == 1 and len(parts) <= _LARGEST
    if not plain or not all(part.is_scalar for part in parts):
        return equation
    top, bottom = _fraction(t.Add((equation.left, neg(equation.right))))
    return t.Relation("=", top, t.ZERO) if bottom.free else equation


def _fraction(node: t.Node) -> tuple[t.Node, t.Node]:
    match node:
        case t.Add(terms):
            tops, bottoms = zip(*map(_fraction, terms), strict=True)
            return add(*(mul(top, *bottoms[:k], *bottoms[k + 1 :]) for k, top in enumerate(tops))), mul(*bottoms)
        case t.Mul(factors):
            tops, bottoms = zip(*map(_fraction, factors), strict=True)
            return mul(*tops), mul(*bottoms)
        case t.Neg(operand):
            top, bottom = _fraction(operand)
            return neg(top), bottom
        case t.Div(above, below):
            (a, b), (c, d) = _fraction(above), _fraction(below)
            return mul(a, d), mul(b, c)
        case t.Pow(base, exponent) if (times := rational(exponent)) and times.denominator == 1:
            top, bottom = _fraction(base)[:: 1 if times > 0 else -1]
            return power(top, abs(times)), power(bottom, abs(times))
    return node, t.ONE
