"""The forms in which a statement with abstract or ambiguous notation can be put to the kernel."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise, product, takewhile
from typing import NamedTuple

from ... import tree as t
from ...tree.build import add, is_equation, mul
from ..diagnosis.places import unsigned
from .abstraction import Abstraction, Rewriting, hides_dependence, is_abstract, rewritten
from .probability import by_joints, in_question, is_positive
from .stated import stated_values

_EXTREMUM = r"\\(?:arg\\)?(?:max|min|sup|inf)"


class Form(NamedTuple):
    """`write` gives the `claim` from the statement, or from a mended one. If the claim holds, so does the statement.

    Unless the form is `exact`, the statement may hold though the claim fails.
    """

    claim: t.Node
    givens: t.Givens
    write: Rewriting
    exact: bool


def forms(statement: t.Node, givens: t.Givens) -> Iterator[Form]:
    """The cheapest first. The last that is exact is the fairest."""
    stated_in, givens = stated_values(statement, givens)
    at_zero = _taken_at_zero(statement)

    def values(node: t.Node) -> t.Node:
        return _applied(stated_in(node), at_zero) if at_zero else stated_in(node)

    def form(*steps: Rewriting, exact: bool = False, joints: Rewriting | None = None, **options: bool) -> Form:
        def prepared(node: t.Node) -> t.Node:
            for step in (values, *([joints] if joints else ()), *steps):
                node = step(node)
            return node

        abstraction = Abstraction(prepared(statement), rewritten(givens, joints) if joints else givens, **options)
        return Form(abstraction.claim, abstraction.givens, lambda node: abstraction(prepared(node)), exact)

    stated = values(statement)
    parts = list(stated.walk())
    integrals = is_equation(stated) and any(isinstance(part, t.Integral) for part in parts)
    alike = integrals and all(any(isinstance(part, t.Integral) for part in side.walk()) for side in stated.children)
    if alike:
        yield form(peeled, integrals=True)
    yield form(peeled, exact=True)
    # As a ratio of joint ones, a probability would hide which of its arguments a derivative moves.
    plain = not any(isinstance(part, t.Derivative) for part in parts)
    laws = list(by_joints(stated)) if plain and not any(name in ("p", "P") for name, _ in givens.definitions) else []
    for at, law in enumerate(laws):
        yield form(peeled, exact=not at, joints=law, integrals=bool(at and integrals) or alike)
    joints = laws[0] if laws else None
    if integrals and not alike and any(is_abstract(part, givens) for part in parts):
        yield form(peeled, integrals=True)
    if isinstance(stated, t.Relation) and stated.operator == "propto" and _is_logarithmic(stated):
        yield form(_up_to_a_term, joints=joints)
    if isinstance(stated, t.Relation) and stated.operator == "propto" and (variable := in_question(stated.left)):
        yield from (form(partial(_proportional_in, variable), joints=law) for law in laws)
    if _may_drop_constants(stated, givens):
        yield form(peeled, constants=True)
    if isinstance(stated, t.Relation):
        for reach in (_narrowed, _widened):
            choices = ((False, True)[: 1 + (reach(side) != side)] for side in peeled(stated).children)
            for sides in list(product(*choices))[1:]:
                yield form(peeled, partial(_on_sides, reach, sides), joints=joints)
    for chosen in dict.fromkeys([None, joints]):
        for at in range(len(_same_optimum(chosen(stated) if chosen else stated))):
            yield form(partial(_by_slopes, at), joints=chosen)


def peeled(claim: t.Node) -> t.Node:
    """Two extrema over the same variable are equal if what they optimise is."""
    match claim:
        case t.Relation("=", t.Opaque(a, (left, *over)), t.Opaque(b, (right, *other))):
            if a == b and over == other and re.match(_EXTREMUM, a):
                return peeled(claim.replace(left=left, right=right))
    return claim


def _taken_at_zero(claim: t.Node) -> set[t.Node]:
    """The `u` of a `u(0)` that stands on both sides is a function. As a product, it would make any step hold."""

    def before_zero(side: t.Node) -> set[t.Node]:
        pairs = (pair for part in side.walk() if isinstance(part, t.Mul) for pair in pairwise(part.factors))
        return {letter for letter, after in pairs if isinstance(letter, t.Symbol) and after == t.ZERO}

    return before_zero(claim.left) & before_zero(claim.right) if isinstance(claim, t.Relation) else set()


def _applied(node: t.Node, functions: set[t.Node]) -> t.Node:
    node = node.map(lambda child: _applied(child, functions))
    if not isinstance(node, t.Mul):
        return node
    factors: list[t.Node] = []
    for factor in node.factors:
        if factor == t.ZERO and factors and isinstance(letter := factors[-1], t.Symbol) and letter in functions:
            factors[-1] = t.Opaque("#0(#1)", (letter, factor), letter.declared)
        else:
            factors.append(factor)
    return node.replace(factors=tuple(factors)) if len(factors) > 1 else factors[0]


def _may_drop_constants(claim: t.Node, givens: t.Givens) -> bool:
    """A derivative that does not show its variable is zero if it is said to be, or is one term among others that do."""
    hidden = [hides_dependence(part, givens) for part in claim.walk() if isinstance(part, t.Derivative)]
    terms = (unsigned(term) for part in claim.walk() if isinstance(part, t.Add) for term in part.terms)
    one_term = not all(hidden) and any(hides_dependence(term, givens) for term in terms)
    return any(hidden) and (t.ZERO in claim.children or one_term)


def _is_logarithmic(claim: t.Relation) -> bool:
    return any(isinstance(part, t.Call) and part.name == "log" for part in claim.left.walk())


def _up_to_a_term(claim: t.Node) -> t.Node:
    """Between logarithms, people write ∝ for leaving out a constant term."""
    return t.Relation("=", claim.children[0], add(claim.children[1], t.Constant("const")))


def _proportional_in(variable: t.Node, claim: t.Node) -> t.Node:
    return _same_slope(variable, *(t.Call("log", (t.Pow(side, t.TWO),)) for side in claim.children))


def _same_slope(variable: t.Node, *sides: t.Node) -> t.Node:
    return t.Relation("=", *(t.Derivative(side, variable, style="partial-operator") for side in sides))


def _narrowed(node: t.Node) -> t.Node:
    r"""In `\prod_i a_i b`, the author may not have meant `b` to be under the product."""
    node = node.map(_narrowed)
    if not (isinstance(node, t.Fold) and node.operator == "prod" and isinstance(node.body, t.Mul)):
        return node
    factors = node.body.factors
    last = max((at for at, factor in enumerate(factors) if node.index.key in factor.free), default=0)
    return mul(node.replace(body=mul(*factors[: last + 1])), *factors[last + 1 :]) if factors[last + 1 :] else node


def _widened(node: t.Node) -> t.Node:
    r"""A sum that runs on without brackets, as in `\sum_i a_i + b_i + c`, may take `c` too. So may a derivative."""
    node = node.map(_widened)
    if not isinstance(node, t.Add):
        return node
    for at, term in enumerate(node.terms[:-1]):
        rest = node.terms[at + 1 :]
        match term:
            case t.Fold("sum", body=t.Add((first, *_), span=(start, _))) if first.span and first.span[0] == start:
                return add(*node.terms[:at], term.replace(body=add(term.body, *rest)))
            case t.Derivative() if term.style.endswith("operator"):
                own = list(takewhile(lambda each: not isinstance(unsigned(each), t.Derivative), rest))
                return add(*node.terms[:at], term.replace(body=add(term.body, *own)), *rest[len(own) :])
    return node


def _on_sides(change: Rewriting, sides: tuple[bool, ...], claim: t.Node) -> t.Node:
    chosen = iter(sides)
    return claim.map(lambda side: change(side) if next(chosen) else side)


def _same_optimum(claim: t.Node) -> list[t.Node]:
    """Each of these makes two arg-extrema equal: the objectives differ by a constant, a sign or a logarithm."""
    match claim:
        case t.Relation("=", t.Opaque(a, (left, t.Symbol() as variable)), t.Opaque(b, (right, other))):
            if variable == other and a.startswith(r"\arg") and b.startswith(r"\arg"):
                right = right if a == b else t.Neg(right)
                pairs = [(left, right), (t.Call("log", (left,)), right)]
                if is_positive(left) and is_positive(right):
                    pairs.append((t.Call("log", (left,)), t.Call("log", (right,))))
                return [_same_slope(variable, *pair) for pair in pairs]
    return []


def _by_slopes(at: int, claim: t.Node) -> t.Node:
    return (_same_optimum(claim)[at:] or [claim])[0]
