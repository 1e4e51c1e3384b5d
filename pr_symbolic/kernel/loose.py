"""Relations that hold up to something: a factor, a constant, rounding, or the constant of an antiderivative."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from .. import tree as t
from ..tree.build import add, call, factors_of, mul, neg, number, sub, terms_of, transpose
from ..tree.scope import all_keys, pattern_of, primed
from .verdicts import Judgement, Verdict

if TYPE_CHECKING:
    from .kernel import Kernel

CONST = t.Constant("const")

# Where the form of a line does not single out its variable, these are the letters that a course solves for.
_USUAL_VARIABLES = (r"\theta", "w", r"\mu", r"\beta", "z", "p", r"\lambda", r"\pi", "x", "t", "y")


def is_loose(claim: t.Node) -> bool:
    return any(
        (isinstance(part, t.Relation) and part.operator in ("propto", "approx"))
        or (isinstance(part, t.Constant) and part.name == "const")
        or _is_antiderivative(part)
        for part in claim.walk()
    )


def _is_antiderivative(node: t.Node) -> bool:
    return isinstance(node, t.Integral) and node.lower is None


def judge_loosely(kernel: Kernel, claim: t.Node) -> Judgement:
    if not isinstance(claim, t.Relation) or claim.operator not in ("=", "propto", "approx"):
        raise t.Unsupported("only an equation can hold up to a constant")
    if claim.operator == "approx":
        return _rounded(kernel, claim)
    left, right = (
        add(*(term for term in terms_of(side) if term not in (CONST, neg(CONST)))) for side in claim.children
    )
    if integrals := [part for part in claim.walk() if isinstance(part, t.Integral) and part.lower is None]:
        variable = integrals[0].variable
        return kernel.judge(t.Relation("=", _slope(left, variable), _slope(right, variable)))
    if is_loose(left) or is_loose(right):
        if claim.operator == "propto":
            raise t.Unsupported("a constant is understood only as a term of its own")
        return _exponent_constant(kernel, left, right)
    if claim.operator == "propto" and not left.is_scalar:
        return _parallel(kernel, left, right)
    return _free_of_variable(kernel, left, right, claim.operator == "propto")


def _exponent_constant(kernel: Kernel, left: t.Node, right: t.Node) -> Judgement:
    """`const` as a factor, or added in an exponent, makes the equation a proportion."""

    def without(node: t.Node) -> t.Node:
        match node:
            case t.Mul(factors):
                return mul(*(without(factor) for factor in factors if factor != CONST))
            case t.Call("exp", (exponent,)):
                return call("exp", add(*(term for term in terms_of(exponent) if term != CONST)))
        return node

    left, right = without(left), without(right)
    if is_loose(left) or is_loose(right):
        raise t.Unsupported("a constant is understood only as a term or a factor of its own")
    return _free_of_variable(kernel, left, right, ratio=True)


def _slope(node: t.Node, variable: t.Symbol) -> t.Node:
    """The derivative of a sum of constant multiples of antiderivatives and other terms."""
    if not any(map(_is_antiderivative, node.walk())):
        return t.Derivative(node, variable, style="partial-operator")
    match node:
        case t.Integral(body, inner, None) if inner == variable and not is_loose(body):
            return body
        case t.Add() | t.Neg():
            return node.map(lambda term: _slope(term, variable))
        case t.Mul(factors) if sum(variable.key in factor.free for factor in factors) == 1:
            return node.map(lambda factor: _slope(factor, variable) if variable.key in factor.free else factor)
    raise t.Unsupported("an antiderivative is understood only as a term of its own")


def _rounded(kernel: Kernel, claim: t.Relation) -> Judgement:
    """A decimal rounds a number if it is within half a unit of its last digit."""
    exact, rounded = claim.left, claim.right
    decimal = rounded.operand if isinstance(rounded, t.Neg) else rounded
    if not isinstance(decimal, t.Number) or is_loose(exact) or kernel.unfold(exact).free:
        raise t.Unsupported("≈ is judged only where it rounds a number")
    places = len(decimal.style.partition(".")[2])
    while (decimal.value * 10**places).denominator > 1:
        places += 1
    error = call("abs", sub(exact, rounded))
    close = kernel.judge(t.Relation("<=", error, number(Fraction(1, 2 * 10**places))), explain=False)
    if close.verdict is not Verdict.WRONG:
        return close
    near = t.Relation("<=", error, call("max", number(Fraction(1, 10**places)), t.Div(decimal, number(20))))
    if kernel.judge(near, explain=False).verdict is not Verdict.WRONG:
        return Judgement(Verdict.UNDECIDED, reason="it is close, but it is not the rounded value")
    return kernel.judge(t.Relation("=", exact, rounded))


def _vanishes(kernel: Kernel, side: t.Node) -> bool:
    """Only zero is proportional to zero."""
    return kernel.judge(t.Relation("=", side, t.ZERO), explain=False).verdict.passed


def _parallel(kernel: Kernel, left: t.Node, right: t.Node) -> Judgement:
    if _vanishes(kernel, left) or _vanishes(kernel, right):
        return kernel.judge(t.Relation("=", left, right))
    if left.shape.columns != t.ONE:
        inner = [call("dot", *pair) for pair in ((left, right), (left, left), (right, right))]
        return kernel.judge(t.Relation("=", t.Pow(inner[0], t.TWO), t.Mul((inner[1], inner[2]))))
    return kernel.judge(t.Relation("=", t.Mul((left, transpose(right))), t.Mul((right, transpose(left)))))


def _free_of_variable(kernel: Kernel, left: t.Node, right: t.Node, ratio: bool) -> Judgement:
    """Where the form leaves several variables equally likely, the line need hold for only one."""
    sides = kernel.unfold(left), kernel.unfold(right)
    if ratio and _vanishes(kernel, left):
        return kernel.judge(t.Relation("=", left, right))
    judgements = []
    for variable in _variables(kernel, left, right, ratio):
        judgements.append(_compare(kernel, sides, variable, ratio))
        if judgements[-1].verdict.passed:
            return judgements[-1]
    return (
        judgements[0]
        if judgements
        else kernel.judge(t.Relation("!=", right, t.ZERO) if ratio else t.Relation("=", right, right))
    )


def _compare(kernel: Kernel, sides: tuple[t.Node, t.Node], variable: t.Symbol, ratio: bool) -> Judgement:
    """Holds the ratio or the difference at one value of the variable against that at another, with all else equal."""
    core = kernel.unfold.givens()
    taken = all_keys(*sides, *(premise.statement for premise in core.premises))
    general = pattern_of(variable, taken)
    other = primed(general, taken)

    def moved(node: t.Node) -> t.Node:
        return t.substitute_family(node, general, other)

    doubled = core.plus(
        *(
            replace(each, statement=moved(each.statement))
            for each in core.premises
            if variable.key in each.statement.free
        ),
        *(replace(each, symbol=other) for key, each in core.declarations.items() if key == variable.key),
    )
    constant = t.Div(*sides) if ratio else t.Add((sides[0], neg(sides[1])))
    judgement = type(kernel)(doubled).judge(t.Relation("=", constant, moved(constant)))
    conditions = tuple(condition for condition in judgement.conditions if other.key not in condition.free)
    return replace(judgement, conditions=conditions, variable=variable)


def _variables(kernel: Kernel, left: t.Node, right: t.Node, ratio: bool) -> list[t.Symbol]:
    """A named function's argument, or else the symbols that the most parts of the simpler side keep."""
    free = kernel.unfold(right).free | kernel.unfold(left).free
    candidates = [symbol for key, symbol in free.items() if kernel.givens.domain(key) not in ("size", "index")]
    for side in (left, right):
        while isinstance(side, t.Call | t.Neg):
            side = side.children[0]
        if isinstance(side, t.Apply | t.Opaque) and (named := [s for s in candidates if s in side.arguments[:1]]):
            return named
    simpler = min(right, left, key=lambda side: sum(1 for _ in kernel.unfold(side).walk()))
    pieces = [kernel.unfold(piece) for piece in _pieces(simpler, ratio)]
    counts = {symbol: sum(symbol.key in piece.free for piece in pieces) for symbol in candidates}
    kept = [symbol for symbol in candidates if counts[symbol] == max(counts.values())]
    usual = [symbol for name in _USUAL_VARIABLES for symbol in kept if symbol.name == name]
    return [symbol for symbol in usual if not symbol.indices] or usual[:1] or kept


def _pieces(node: t.Node, ratio: bool) -> list[t.Node]:
    """The factors or the terms, each of which would have been dropped if it were constant."""
    match node:
        case t.Neg(inner):
            return _pieces(inner, ratio)
        case t.Fold(operator, _, _, _, body) if operator == ("prod" if ratio else "sum"):
            return _pieces(body, ratio)
        case t.Add(terms) if not ratio:
            return [piece for term in terms for piece in _pieces(term, ratio)]
        case t.Call("exp", (exponent,)) if ratio:
            return _pieces(exponent, False)
        case t.Mul() | t.Div() if ratio and all(factor.is_scalar for factor in node.children):
            return [piece for factor in node.children for piece in _pieces(factor, ratio)]
        case t.Mul() if not ratio and isinstance(last := factors_of(node)[-1], t.Add) and last.is_scalar:
            return [t.Mul((*node.factors[:-1], piece)) for piece in _pieces(last, ratio)]
    return [node]
