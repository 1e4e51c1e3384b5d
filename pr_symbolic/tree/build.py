"""Constructors that leave out what nobody writes: a zero term, a factor of one, a double minus, a first power."""

from fractions import Fraction
from typing import TypeGuard

from .nodes import ONE, TWO, ZERO, Add, And, Call, Div, Identity, Mul, Neg, Node, Number, Pow, Relation, Transpose


def number(value: int | Fraction) -> Node:
    value = Fraction(value)
    if value < 0:
        return Neg(number(-value))
    whole = Number(Fraction(value.numerator))
    return whole if value.denominator == 1 else Div(whole, Number(Fraction(value.denominator)))


def rational(node: Node) -> Fraction | None:
    """The value of a signed number or of a fraction of two."""
    match node:
        case Number(value):
            return value
        case Neg(operand) if (inner := rational(operand)) is not None:
            return -inner
        case Div(top, bottom) if (p := rational(top)) is not None and (q := rational(bottom)):
            return p / q
    return None


def terms_of(node: Node) -> tuple[Node, ...]:
    return node.terms if isinstance(node, Add) else (node,)


def factors_of(node: Node) -> tuple[Node, ...]:
    return node.factors if isinstance(node, Mul) else (node,)


def is_equation(statement: Node) -> TypeGuard[Relation]:
    return isinstance(statement, Relation) and statement.operator == "="


def parts_of(statement: Node) -> tuple[Node, ...]:
    """The statements that a conjunction holds, however it nests."""
    if isinstance(statement, And):
        return tuple(leaf for part in statement.parts for leaf in parts_of(part))
    return (statement,)


def neg(node: Node) -> Node:
    return node.operand if isinstance(node, Neg) else node if node == ZERO else Neg(node)


def add(*nodes: Node) -> Node:
    terms = tuple(term for node in nodes for term in terms_of(node) if term != ZERO)
    return Add(terms) if len(terms) > 1 else terms[0] if terms else ZERO


def sub(left: Node, right: Node) -> Node:
    return add(left, neg(right))


def mul(*nodes: Node) -> Node:
    """Keeps the order, and moves signs to the front. A zero factor gives the bare `0`, which has lost its shape."""
    negative, factors = False, list[Node]()
    for node in nodes:
        while isinstance(node, Neg):
            negative, node = not negative, node.operand
        factors += (factor for factor in factors_of(node) if factor != ONE)
    if ZERO in factors:
        return ZERO
    product = Mul(tuple(factors)) if len(factors) > 1 else factors[0] if factors else ONE
    return neg(product) if negative else product


def div(numerator: Node, denominator: Node) -> Node:
    if isinstance(numerator, Neg):
        return neg(div(numerator.operand, denominator))
    return numerator if denominator == ONE else Div(numerator, denominator)


def power(base: Node, exponent: Node | int | Fraction) -> Node:
    exponent = exponent if isinstance(exponent, Node) else number(exponent)
    return base if exponent == ONE else Pow(base, exponent)


def sqrt(node: Node) -> Node:
    return Pow(node, Div(ONE, TWO), style="root")


def inverse(node: Node) -> Node:
    return Pow(node, Neg(ONE))


def transpose(node: Node) -> Node:
    if isinstance(node, Transpose):
        return node.operand
    return node if node.is_scalar or isinstance(node, Identity) else Transpose(node)


def call(name: str, *arguments: Node) -> Node:
    return Call(name, arguments)


def conjunction(*statements: Node) -> Node:
    return statements[0] if len(statements) == 1 else And(statements)
