"""What the field takes for granted about a letter, and what an author may have had in mind without saying so."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ... import tree as t
from ...notation.text import to_text
from ...tree.build import call, mul, neg, transpose
from ..report import Mistake

_REARRANGING = (Mistake.TRANSPOSE, Mistake.ORDER)
_POWERS = (Mistake.EXPONENT, Mistake.INVERSE)
_OFTEN_ORTHONORMAL = r"[QUVWPROZ]|\\Phi"
_OFTEN_PROJECTIONS = r"[HPMCJ]|\\Pi"
_NEVER_SYMMETRIC = r"[XYZUV]|\\Phi"
_SYMMETRIC = r"(?:\\(?:hat|tilde)\{)?(?:S_.+|\\Lambda.*)"
_SOMETIMES_SYMMETRIC = r"(?:\\(?:hat|tilde)\{)?(?:[SCDKHPQMLV]|\\Omega).*"


class Supposition(NamedTuple):
    """A step that uses it can look like one of the slips that it `mimics`."""

    givens: tuple[t.Given, ...]
    words: str
    mimics: tuple[Mistake, ...] = ()


def is_index(key: t.Key) -> bool:
    return key[0] in tuple("ijkl")


def general(symbol: t.Symbol) -> t.Symbol:
    """Any member of the symbol's family."""
    letters = tuple(map(t.Symbol, "ijkl"[: len(symbol.indices)]))
    return symbol.replace(indices=letters, span=None)


def _every(symbol: t.Symbol, *statements: t.Node) -> tuple[t.Given, ...]:
    every = tuple(index for index in symbol.indices if isinstance(index, t.Symbol))
    return tuple(t.Premise(statement, every) for statement in statements)


def variables(nodes: list[t.Node], givens: t.Givens) -> list[t.Symbol]:
    """The free variables, without functions, sizes and whatever is defined."""
    parts = [part for node in nodes for part in node.walk()]
    functions = {part.function.key for part in parts if isinstance(part, t.Apply)}
    own = {each.key for definition in givens.definitions.values() for each in definition.parameters}
    free = {key: symbol for node in nodes for key, symbol in node.free.items()}
    kept = (
        key for key in free if key not in functions and key not in givens.definitions and givens.domain(key) == "real"
    )
    return [general(free[key]) for key in kept if key not in own or key in nodes[0].free]


def conventions(claim: t.Node, givens: t.Givens) -> Iterator[Supposition]:
    """Σ is a covariance, σ is positive, a scatter matrix is symmetric, and a bar is a mean."""
    nodes = [claim, *(d.body for d in givens.definitions.values()), *(p.statement for p in givens.premises)]
    symbols = variables(nodes, givens)
    for symbol in symbols:
        name = to_text(symbol)
        if r"\Sigma" in symbol.name and symbol.shape.is_square:
            order = t.Relation(">" if symbol.is_scalar else "succ", symbol, t.ZERO)
            yield Supposition(_every(symbol, order), f"{name} is a covariance")
        elif r"\sigma" in symbol.name and symbol.is_scalar and len(symbol.indices) < 2:
            yield Supposition(_every(symbol, t.Relation(">", symbol, t.ZERO)), f"{name} > 0")
        elif re.fullmatch(_SYMMETRIC, symbol.name) and _is_square(symbol):
            yield _symmetric(symbol)
        elif mean := _mean(symbol, nodes):
            yield Supposition((mean,), f"{name} is the mean")


def _is_square(symbol: t.Symbol) -> bool:
    return symbol.shape.is_square and not symbol.is_scalar


def _symmetric(matrix: t.Symbol) -> Supposition:
    return Supposition(_every(matrix, t.Relation("=", matrix, t.Transpose(matrix))), f"{to_text(matrix)} is symmetric")


def _sums_over(key: t.Key, nodes: list[t.Node]) -> Iterator[tuple[t.Fold, t.Symbol]]:
    for fold in (part for node in nodes for part in node.walk() if isinstance(part, t.Fold)):
        member = fold.body.free.get(key)
        if member and member.indices == (fold.index,) and fold.lower == t.ONE and fold.where is None:
            yield fold.replace(operator="sum", body=member), member


def _mean(symbol: t.Symbol, nodes: list[t.Node]) -> t.Definition | None:
    barred = re.fullmatch(r"\\bar\{(.*)\}", symbol.name)
    for total, member in _sums_over((barred[1], 1), nodes) if barred and not symbol.indices else ():
        if member.shape == symbol.shape:
            return t.Definition(symbol, t.Div(total, total.upper))
    return None


def excuses(claim: t.Node, givens: t.Givens, written: Sequence[t.Node]) -> Iterator[Supposition]:
    """Conditions that are too common to be stated every time. `claim` is unfolded, and what was `written` is not."""
    symbols = variables([claim], givens)
    transposed = {
        part.operand.key
        for node in written
        for part in node.walk()
        if isinstance(part, t.Transpose) and isinstance(part.operand, t.Symbol)
    }
    # A V that is inverted is a covariance, and not the factor of a decomposition.
    inverted = {part.base for part in claim.walk() if isinstance(part, t.Pow) and part.exponent == neg(t.ONE)}
    square = [
        each
        for each in filter(_is_square, symbols)
        if not re.match(_NEVER_SYMMETRIC, each.name) or (each.name == "V" and each in inverted)
    ]
    likely = [each for each in square if each.key not in transposed or re.fullmatch(_SOMETIMES_SYMMETRIC, each.name)]
    doubled = {one for node in written for part in node.walk() for one in _doubled(part)}
    if likely := [each for each in likely if each not in doubled]:
        yield _all(map(_symmetric, likely))._replace(mimics=_REARRANGING)
    for symbol in symbols:
        name = to_text(symbol)
        if symbol.is_scalar and re.fullmatch(r"y|[ytzr](?:_.*|\^.*)", symbol.name + "_" * bool(symbol.indices)):
            for values in ((neg(t.ONE), t.ONE), (t.ZERO, t.ONE))[symbol.name[0] in "zr" :]:
                yield Supposition(
                    _every(symbol, t.OneOf(symbol, values)), f"{name} is {' or '.join(map(to_text, values))}", _POWERS
                )
        for total, _ in list(_sums_over(symbol.key, [claim]))[:1]:
            for value in (t.ONE, t.ZERO)[not symbol.is_scalar :]:
                yield Supposition((t.Premise(t.Relation("=", total, value)),), f"the {name} sum to {to_text(value)}")
        if t.ONE not in symbol.shape and symbol.key in transposed and re.match(_OFTEN_ORTHONORMAL, symbol.name):
            gram = t.Relation("=", mul(transpose(symbol), symbol), t.Identity(symbol.shape.columns))
            yield Supposition(_every(symbol, gram), f"{name} has orthonormal columns", (*_REARRANGING, Mistake.INVERSE))
        if _is_square(symbol) and re.match(_OFTEN_PROJECTIONS, symbol.name):
            idempotent = _every(symbol, t.Relation("=", mul(symbol, symbol), symbol))
            yield Supposition((*_symmetric(symbol).givens, *idempotent), f"{name} is a projection", _POWERS)
        if symbol.shape.is_vector and not symbol.indices:
            yield Supposition(
                _every(symbol, t.Relation("=", call("dot", symbol, symbol), t.ONE)), f"{name} is a unit vector"
            )
    letters = [symbol for key, symbol in claim.free.items() if is_index(key) and not symbol.indices]
    if len(letters) == 2:
        for case in (t.Relation("=", *letters), t.Relation("!=", *letters)):
            yield Supposition((t.Premise(case),), to_text(case))
    yield from _totals([each for each in symbols if each.is_scalar and not each.indices], claim)
    if scalars := [each for each in symbols if each.is_scalar]:
        names = ", ".join(map(to_text, scalars))
        positive = [given for each in scalars for given in _every(each, t.Relation(">", each, t.ZERO))]
        yield Supposition(tuple(positive), f"{names} > 0", tuple(Mistake))
        small = [given for each in scalars for given in _every(each, t.Relation("<", each, t.ONE))]
        yield Supposition((*positive, *small), f"0 < {names} < 1")


def _doubled(node: t.Node) -> Iterator[t.Node]:
    """`A + A` and `A S A` have lost a transpose, unless the letter is one that is often symmetric."""
    operands = node.children if isinstance(node, t.Add | t.Mul) else ()
    plain = (each for each in operands if isinstance(each, t.Symbol) and each.name in tuple("ABCFLQR"))
    return (each for each in plain if operands.count(each) > 1)


def _totals(scalars: list[t.Symbol], claim: t.Node) -> Iterator[Supposition]:
    """`N = N_1 + N_2`, or two probabilities that add up to one."""
    groups: dict[str, list[t.Node]] = {"p": [each for each in scalars if each.name in ("p", "q")]}
    for symbol in scalars:
        if part := re.fullmatch(r"(.+)_[0-3+-]", symbol.name):
            groups.setdefault(part[1] + "_", []).append(symbol)
    for name, parts in groups.items():
        whole = claim.free.get((name[:-1], 0)) or (t.ONE if re.fullmatch(r"[pP]_?|\\pi_|w_|\\alpha_", name) else None)
        if whole and len(parts) > 1:
            total = t.Relation("=", t.Add(tuple(parts)), whole)
            yield Supposition((t.Premise(total),), to_text(total), (Mistake.FACTOR,))


def _all(suppositions: Iterator[Supposition]) -> Supposition:
    listed = list(suppositions)
    return Supposition(tuple(g for each in listed for g in each.givens), " and ".join(each.words for each in listed))
