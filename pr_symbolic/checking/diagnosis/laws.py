"""The table of false laws. Each rewrites one node the way that someone who believed it would.

A rewriting that happens to be valid does no harm: it changes no value, and so explains no wrong line.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from ... import tree as t
from ...notation.reading.knowledge import shape_or_none
from ...tree.build import add, call, div, factors_of, inverse, mul, neg, rational, sqrt, sub, terms_of
from ..report import Mistake
from .edits.making import Edits
from .places import Edit, Place, unsigned

Rewritings = Iterator[tuple[t.Node, str]]


class _Function(NamedTuple):
    """A node seen as a function of one operand."""

    name: str
    operand: t.Node
    of: Callable[[t.Node], t.Node]


_NAMES = {
    "log": "a logarithm",
    "logbase": "a logarithm",
    "exp": "an exponential",
    "abs": "an absolute value",
    "factorial": "a factorial",
    "det": "a determinant",
    "tr": "a trace",
    "norm": "a norm",
    "var": "a variance",
}
_OPERATORS: dict[type[t.Node], str] = {
    t.Expectation: "an expectation",
    t.Derivative: "a derivative",
    t.Integral: "an integral",
}


def misapplied(places: Iterable[Place], solving: bool) -> Edits:
    """Only someone who is `solving` an equation does something to both its sides."""
    for place in places:
        if solving and isinstance(place.node, t.Relation):
            yield from _undone_termwise(place)
        if place.role != "index" and shape_or_none(place.node):
            for law, mistake in _LAWS:
                for new, hint in law(place.node):
                    inverts = isinstance(place.node, t.Pow) and rational(place.node.exponent) == -1
                    kind = Mistake.INVERSE if inverts and not place.node.is_scalar else mistake
                    yield Edit(place, new, kind, 1, hint)


def _undone_termwise(place: Place) -> Edits:
    """a² + b² = c gives a + b = √c, and 1/a + 1/b = 1/c gives a + b = c."""
    sides = place.node.children
    if not any(isinstance(side, t.Add) for side in sides) or shape_or_none(sides[0]) != t.SCALAR:
        return
    laws: dict[str, Callable[[t.Node], t.Node]] = {
        "root": sqrt,
        "reciprocal": inverse,
        "logarithm": partial(call, "log"),
    }
    if any(unsigned(term) == t.ONE for side in sides for term in terms_of(side)):
        del laws["logarithm"]  # It would erase the 1, and so explain any 1 too many.
    for name, undo in laws.items():
        hint = f"the {name} of a sum cannot be taken term by term"
        yield Edit(place, place.node.map(partial(_termwise, undo)), Mistake.RULE, 1, hint)


def _termwise(function: Callable[[t.Node], t.Node], side: t.Node) -> t.Node:
    def of(term: t.Node) -> t.Node:
        return term.base if function is sqrt and isinstance(term, t.Pow) and term.exponent == t.TWO else function(term)

    return add(*(_signed(of, term) for term in terms_of(side)))


def _functions(node: t.Node) -> Iterator[_Function]:
    match node:
        case t.Call(name, (first, *rest)) if not rest or name == "logbase":
            yield _Function(_NAMES.get(name, name), first, lambda x: node.replace(arguments=(x, *rest)))
        case t.Pow(t.Call("norm", (inner,)) as norm, exponent):
            yield _Function("a squared norm", inner, lambda x: t.Pow(norm.replace(arguments=(x,)), exponent))
        case t.Pow(base, exponent):
            name = "a root" if node.style == "root" else "an inverse" if rational(exponent) == -1 else "a power"
            yield _Function(name, base, lambda x: node.replace(base=x))
            yield _Function("an exponential", exponent, lambda x: node.replace(exponent=x))
        case t.Div(_, denominator):
            yield _Function("a denominator", denominator, lambda x: node.replace(denominator=x))
        case t.Fold("sum" | "prod" | "max" | "min" as operator):
            name = {"sum": "a sum", "prod": "a product"}.get(operator, operator)
            yield _Function(name, node.body, lambda x: node.replace(body=x))
        case t.Expectation(body) | t.Derivative(body) | t.Integral(body):
            yield _Function(_OPERATORS[type(node)], body, lambda x: node.replace(body=x))


def _signed(function: Callable[[t.Node], t.Node], term: t.Node) -> t.Node:
    return neg(function(term.operand)) if isinstance(term, t.Neg) else function(term)


def _distributed(node: t.Node) -> Rewritings:
    """f(a + b) = f(a) + f(b), and likewise over a product, a quotient and a power."""
    for name, operand, of in _functions(node):
        match operand:
            case t.Add(terms):
                hint = f"{name} does not split over a sum or a difference"
                yield add(*(_signed(of, term) for term in terms)), hint
                yield add(*(of(unsigned(term)) for term in terms)), hint
                yield add(*map(of, terms)), hint
                if name == "a logarithm":
                    parts = (div(t.ONE, of(x.operand)) if isinstance(x, t.Neg) else of(x) for x in terms)
                    yield mul(*parts), "it is the logarithm of a product that is a sum, and not the reverse"
            case t.Mul(factors):
                for k in range(1, len(factors)):
                    first, second = mul(*factors[:k]), mul(*factors[k:])
                    if isinstance(node, t.Fold) and node.index.key not in first.free.keys() & second.free.keys():
                        continue
                    yield t.Mul((of(first), of(second))), f"{name} does not split over a product"
                    if name == "an exponential":
                        yield t.Add((of(first), of(second))), f"{name} does not split over a product"
                if isinstance(node, t.Call) and node.name not in ("det", "var", "norm"):
                    yield mul(factors[0], of(mul(*factors[1:]))), f"a factor does not come out of {name}"
            case t.Div(top, bottom):
                yield t.Div(of(top), of(bottom)), f"{name} does not split over a quotient"
            case t.Pow(base) if not isinstance(node, t.Div):
                yield operand.replace(base=of(base)), f"a power cannot be moved out of {name}"


def _exchanged(node: t.Node) -> Rewritings:
    """f(Σ q x) = Σ q f(x), and f(E x) = E f(x)."""
    for name, operand, of in _functions(node):
        if isinstance(operand, t.Fold | t.Expectation | t.Integral):
            inner = next(_functions(operand), None)
            hint = f"{name} cannot be moved inside {inner.name if inner else 'this'}"
            factors = factors_of(operand.body)
            for k in range(len(factors)):
                yield operand.replace(body=mul(*factors[:k], of(mul(*factors[k:])))), hint


def _cancelled(node: t.Node) -> Rewritings:
    """(a + c)/(b + c) = a/b, and f(a)/f(b) = a/b."""
    if not isinstance(node, t.Div):
        return
    top, bottom = terms_of(node.numerator), terms_of(node.denominator)
    hint = "only a factor of the whole numerator and the whole denominator cancels"
    for shared in (term for term in top if term in bottom and len(top) + len(bottom) > 2):
        for left in (t.ZERO, t.ONE):
            above, below = (add(*(left if term == shared else term for term in side)) for side in (top, bottom))
            yield div(*(t.ONE if side == t.ZERO else side for side in (above, below))), hint
    match node.numerator, node.denominator:
        case t.Call(name, (a,)), t.Call(other, (b,)) if name == other:
            yield t.Div(a, b), "a function is not a factor, and does not cancel"
            if name == "log":
                yield sub(call("log", a), call("log", b)), "a ratio of logarithms is not the logarithm of a ratio"
        case t.Fold("sum") as a, t.Fold("sum") as b if a.index == b.index:
            common = [factor for factor in factors_of(a.body) if factor in factors_of(b.body)]
            a, b = (x.replace(body=mul(*(f for f in factors_of(x.body) if f not in common))) for x in (a, b))
            yield t.Div(a, b), "a factor that changes from term to term does not cancel between two sums"


def _fractions_added(node: t.Node) -> Rewritings:
    """a/b + c/d = (a + c)/(b + d)."""
    parts = [unsigned(term) for term in terms_of(node)]
    if len(parts) > 1 and all(isinstance(part, t.Div) for part in parts):
        top, bottom = (
            add(*(_signed(attrgetter(half), x) for x in terms_of(node))) for half in ("numerator", "denominator")
        )
        hint = "fractions are added over a common denominator"
        yield t.Div(top, bottom), hint
        yield t.Div(top, mul(*(part.children[1] for part in parts))), hint
        yield t.Div(parts[0].children[0], bottom), hint


def _powers(node: t.Node) -> Rewritings:
    match node:
        case t.Pow(t.Pow(base, a), b) if node.base.style != "root":
            yield t.Pow(base, t.Add((a, b))), "in a power of a power, the exponents multiply"
            yield t.Pow(base, t.Pow(a, b)), "in a power of a power, the exponents multiply"
        case t.Pow(t.Call("log" | "logbase") as logarithm, exponent):
            yield t.Mul((exponent, logarithm)), "only a power inside a logarithm comes out as a factor"
        case t.Pow(t.Number() as base, t.Pow(a, b)):
            yield t.Pow(t.Pow(base, a), b), "a tower of powers is worked out from the top"
        case t.Pow(t.Call("exp", (a,)), b):
            yield call("exp", t.Pow(a, b)), "in a power of a power, the exponents multiply"
        case t.Mul((t.Pow(base, a), t.Pow(other, b))) if base == other:
            yield t.Pow(base, t.Mul((a, b))), "in a product of powers, the exponents add"
        case t.Mul((t.Call("exp", (a,)), t.Call("exp", (b,)))):
            yield call("exp", t.Mul((a, b))), "in a product of powers, the exponents add"
        case t.Div(t.Pow(base, a), t.Pow(other, b)) if base == other:
            yield t.Pow(base, t.Div(a, b)), "in a quotient of powers, the exponents subtract"
        case t.Derivative(t.Pow(base, exponent), variable) if variable in exponent.free.values():
            yield mul(exponent, t.Pow(base, sub(exponent, t.ONE))), "the power rule needs a constant exponent"
        case t.Derivative(t.Call("exp", (exponent,))):
            yield mul(exponent, call("exp", sub(exponent, t.ONE))), "the power rule needs a constant exponent"
        case t.Limit(t.Pow(base)):
            yield node.replace(body=base), "the base and the exponent move together"
        case t.Expectation(body):
            yield body, "an expectation is an average over samples, and not the value in any one"


def _one_factor_differentiated(node: t.Node) -> Rewritings:
    """(uv)' = u'v."""
    if isinstance(node, t.Derivative) and isinstance(product := node.body, t.Mul):
        moving = [factor for factor in product.factors if not factor.free.keys().isdisjoint(node.variable.free)]
        for factor in moving if len(moving) > 1 and node.is_scalar else ():
            factors = (node.replace(body=f) if f is factor else f for f in product.factors)
            yield t.Mul(tuple(factors)), "the product rule gives one term for each factor"


def _diagonal(node: t.Node) -> Rewritings:
    """(Σ a_i)(Σ b_i) = Σ a_i b_i."""
    sums = [child for child in node.children if isinstance(child, t.Fold) and child.operator == "sum"]
    hint = "a product of two sums needs two indices: with one, the cross terms are lost"
    if isinstance(node, t.Mul | t.Call) and len(sums) == 2:
        index = sums[0].index
        body = node.map(lambda x: t.substitute(x.body, {x.index: index}) if isinstance(x, t.Fold) and x in sums else x)
        yield sums[0].replace(body=body), hint
    if isinstance(node, t.Fold) and sums == [node.body]:
        yield node.replace(body=t.substitute(sums[0].body, {sums[0].index: node.index})), hint


_LAWS: tuple[tuple[Callable[[t.Node], Rewritings], Mistake], ...] = (
    (_powers, Mistake.RULE),
    (_distributed, Mistake.RULE),
    (_exchanged, Mistake.RULE),
    (_cancelled, Mistake.RULE),
    (_fractions_added, Mistake.RULE),
    (_one_factor_differentiated, Mistake.TERM),
    (_diagonal, Mistake.INDEX),
)
