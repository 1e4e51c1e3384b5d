"""How tightly each kind of node holds together. An operand that is looser than its place allows gets brackets."""

from enum import IntEnum

from ...tree import nodes as n
from ...tree.build import rational


class Level(IntEnum):
    OR = 0
    LIST = 1
    RELATION = 2
    SUM = 3
    NEGATION = 4
    QUOTIENT = 5  # a/b on one line, and the entrywise product
    PRODUCT = 6
    PREFIX = 7  # reaches over the rest of its product, as a summation sign does
    FACTOR = 8  # stands anywhere in a product, but takes no superscript
    POWER = 9
    ATOM = 10


_LEVELS: dict[type[n.Node], Level] = {
    n.Or: Level.OR,
    n.And: Level.LIST,
    n.Relation: Level.RELATION,
    n.OneOf: Level.RELATION,
    n.Member: Level.RELATION,
    n.Add: Level.SUM,
    n.Neg: Level.NEGATION,
    n.At: Level.QUOTIENT,
    n.Mul: Level.PRODUCT,
    n.Fold: Level.PREFIX,
    n.Limit: Level.PREFIX,
    n.Integral: Level.PREFIX,
    n.Cases: Level.PREFIX,
    n.Div: Level.FACTOR,
    n.Derivative: Level.FACTOR,
    n.Call: Level.FACTOR,
    n.Pow: Level.POWER,
    n.Transpose: Level.POWER,
}

_FENCED_CALLS = frozenset({"abs", "norm", "norm1", "norminf", "floor", "ceil", "binom", "normal"})
_INFIX_CALLS = frozenset({"mod", "hadamard"})


def level(node: n.Node) -> Level:
    match node:
        case n.And(style="chain"):
            return Level.RELATION
        case n.Div(style="slash"):
            return Level.QUOTIENT
        case n.Call(name) if name in _INFIX_CALLS:
            return Level.QUOTIENT
        case n.Call(name) if name in _FENCED_CALLS or name == "dot" or node.style == "bars":
            return Level.ATOM
        case n.Derivative() | n.At() if primed(node):
            return Level.ATOM
        case n.Derivative() if is_operator(node):
            return Level.PREFIX
        case n.Opaque(template) if template.startswith(r"\frac"):
            return Level.FACTOR
    return _LEVELS.get(type(node), Level.ATOM)


def differentiations(node: n.Derivative) -> tuple[n.Node, list[n.Node]]:
    """The body under a run of derivatives that share one sign, and their variables in the order that they act."""
    body, variables = node.body, [node.variable]
    while isinstance(body, n.Derivative) and body.style == node.style:
        if node.style in ("nabla", "prime") and body.variable != node.variable:
            break
        variables.append(body.variable)
        body = body.body
    return body, variables[::-1]


def primed(node: n.Derivative | n.At) -> tuple[n.Symbol, int, n.Node] | None:
    """The function, the number of primes and the argument, if the node can be written as f'(x)."""
    if isinstance(node, n.At):
        inner = primed(node.body) if isinstance(node.body, n.Derivative) else None
        return (*inner[:2], node.value) if inner and inner[2] == node.variable else None
    body, variables = differentiations(node)
    if node.style == "prime" and isinstance(body, n.Apply) and body.arguments == (node.variable,):
        return body.function, len(variables), node.variable
    return None


def is_operator(node: n.Derivative) -> bool:
    """The body stands after the sign. Where no style is asked for, only a short body goes on top of the fraction."""
    if node.style.endswith("operator") or node.style == "nabla":
        return True
    body = differentiations(node)[0]
    if node.style:
        return False
    while isinstance(body, n.Call) and body.name in ("log", "det"):
        body = body.arguments[0]
    return not isinstance(body, n.Symbol | n.Entry | n.Apply | n.Opaque)


def open_indices(node: n.Node) -> set[n.Key]:
    """The variables of the sums and limits that end this term. They would reach over a later term that used them."""
    match node:
        case n.Fold():
            return {node.index.key} | open_indices(node.body)
        case n.Limit(body, variable):
            return {variable.key} | open_indices(body)
        case n.Mul((*_, last)) | n.Neg(last) | n.Derivative(last):
            return open_indices(last)
    return set()


def root_degree(node: n.Pow) -> int | None:
    """The degree of a power that is written with a radical sign."""
    value = rational(node.exponent) if node.style == "root" and isinstance(node.exponent, n.Div) else None
    return value.denominator if value and value.numerator == 1 else None
