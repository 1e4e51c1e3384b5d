"""The derivatives of functions of one scalar, and the same applied to each entry of a vector or a matrix."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from ...tree import Unsupported, build, substitute
from ...tree import nodes as n
from ...tree.functions import SIGNATURES
from ...tree.scope import all_keys, fresh
from .facts import Facts
from .powers import split_powers
from .rational import lowest_terms
from .scalars import through_sympy
from .terms import Term, terms_in, total

LETTER = n.Symbol("#x")
"""The argument that slopes are written in."""

_SLOPES: dict[str, Callable[[n.Call], n.Node]] = {
    "exp": lambda f: f,
    "log": lambda _: n.Div(n.ONE, LETTER),
    "abs": lambda _: build.call("sign", LETTER),
    "sign": lambda _: n.ZERO,
    "sin": lambda _: build.call("cos", LETTER),
    "cos": lambda _: n.Neg(build.call("sin", LETTER)),
    "sinh": lambda _: build.call("cosh", LETTER),
    "cosh": lambda _: build.call("sinh", LETTER),
    "tanh": lambda f: build.sub(n.ONE, n.Pow(f, n.TWO)),
    "gamma": lambda f: n.Mul((f, build.call("digamma", LETTER))),
}
"""The commonest derivatives, each from the call f at `LETTER`. They spare most problems the import of SymPy."""

_IN_ITSELF: tuple[Callable[[n.Node], n.Node], ...] = (
    lambda f: n.Mul((f, build.sub(n.ONE, f))),
    lambda f: build.sub(n.ONE, n.Pow(f, n.TWO)),
)


def known_slope(call: n.Call, facts: Facts) -> n.Node:
    general = call.replace(arguments=(LETTER,))
    if call.name in _SLOPES:
        return _SLOPES[call.name](general)
    try:
        return through_sympy(general, facts, lambda f: f.diff(*f.free_symbols))
    except Unsupported as error:
        raise Unsupported(f"there is no rule for the derivative of {call.name}") from error


def in_terms_of_itself(slope: n.Node, function: n.Node, body: n.Node, facts: Facts) -> n.Node | None:
    """σ' = σ(1 - σ), or the like, where the `function` stands for `body`."""
    if not any(isinstance(part, n.Div | n.Neg) for part in body.walk()):
        return None
    for form in _IN_ITSELF:
        if not lowest_terms(split_powers(build.sub(slope, form(body)), facts), facts).coefficient:
            return form(function)
    return None


def at(slope: n.Node, operand: n.Node) -> n.Node:
    """The slope at a scalar, or at each entry: with entrywise products if it can be, and otherwise as a table."""
    if operand.is_scalar:
        return substitute(slope, {LETTER: operand})
    if (lifted := _lifted(slope, operand)) is not None:
        return lifted
    row = fresh(n.Symbol("i"), all_keys(operand, slope))
    column = fresh(row, all_keys(operand, slope, row))
    indices = tuple(index for index, size in zip((row, column), operand.shape, strict=True) if size != n.ONE)
    return n.Table(row, column, operand.shape, substitute(slope, {LETTER: n.Entry(operand, indices)}))


def _lifted(node: n.Node, operand: n.Node) -> n.Node | None:
    match node:
        case _ if node == LETTER:
            return operand
        case n.Call(name, (argument,)) if SIGNATURES[name].rule == "entrywise":
            inside = _lifted(argument, operand)
            return inside and node.replace(arguments=(inside,))
        case n.Apply(function, (argument,)):
            inside = _lifted(argument, operand)
            return inside and n.Apply(function.replace(declared=operand.shape), (inside,))
        case n.Add() | n.Mul() | n.Neg() | n.Div() | n.Pow() | n.Number() if node != n.ZERO:
            terms = [_lifted_term(term, operand) for term in terms_in(node)]
            return None if None in terms else total(term for term in terms if term)
    return None


def _lifted_term(term: Term, operand: n.Node) -> Term | None:
    varying = [(base, exponent) for base, exponent in term.scalars if LETTER.key in base.free]
    scale = Term(term.coefficient, tuple(power for power in term.scalars if power not in varying))
    if not varying:
        rows, columns = operand.shape
        return scale * Term.of(
            build.mul(*(n.Ones(rows),) * (rows != n.ONE), *(n.Transpose(n.Ones(columns)),) * (columns != n.ONE))
        )
    if any(exponent < 0 or exponent.denominator != 1 or isinstance(base, n.Pow) for base, exponent in varying):
        return None
    factors = [_lifted(base, operand) for base, exponent in varying for _ in range(int(exponent))]
    if None in factors:
        return None
    return scale * Term.of(reduce(lambda a, b: build.call("hadamard", a, b), filter(None, factors)))
