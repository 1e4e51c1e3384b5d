"""Closed forms of small integrals, limits and series, from SymPy. The kernel uses one only if the numbers agree."""

import sys
from collections.abc import Callable
from functools import lru_cache
from inspect import CO_GENERATOR
from types import FrameType
from typing import Any

from .. import tree as t
from ..tree.build import terms_of
from .conditions import INFINITY, Condition
from .prove import Prover

LARGEST = 200  # nodes in the body
MOST_CALLS = 800_000  # SymPy has no budget of its own, so its function calls are counted


class _Exhausted(BaseException):
    """Not an `Exception`, which SymPy would catch and carry on from."""


def is_analytic(node: t.Node) -> bool:
    return isinstance(node, t.Integral | t.Limit) or (isinstance(node, t.Fold) and node.upper == INFINITY)


def proves_closed_form(claim: t.Node, prover: Prover) -> bool:
    """Whether the claim is proved once its integrals, limits and series are replaced by their values."""
    if not any(map(is_analytic, claim.walk())) or (exact := closed_form(claim, prover)) == claim:
        return False
    own = prover.conditions(claim)
    plain = (t.Premise(each.statement) for each in own if each.usable and not each.ranges)
    defined = Prover(prover.givens.plus(*plain))
    # The closed form may be defined in fewer places than the claim.
    if not all(each in own or defined.implied(each) for each in prover.conditions(exact)):
        return False
    limits = (part for part in claim.walk() if isinstance(part, t.Limit))
    return all(_is_regular(limit, defined) for limit in limits) and prover.proves(exact)


def _is_regular(limit: t.Limit, prover: Prover) -> bool:
    """SymPy takes a limit at general values of the other symbols, so a divisor must keep its order at all of them."""

    def keeps_order(condition: Condition) -> bool:
        if INFINITY not in limit.point.walk():
            return prover.implied(Condition(t.substitute(condition.statement, {limit.variable: limit.point})))
        # Terms of one sign cannot cancel.
        terms = [term for term in terms_of(condition.statement.children[0]) if limit.variable.key in term.free]
        weights = [t.substitute(term, {limit.variable: t.ONE}) for term in terms]
        return any(all(prover.implied(Condition(t.Relation(way, w, t.ZERO))) for w in weights) for way in ("<", ">"))

    divisors = (each for each in prover.conditions(limit.body) if not (each.narrows or each.guards))
    return all(keeps_order(each) for each in divisors if each.mentions(limit.variable) and len(each.statement.free) > 1)


def closed_form(node: t.Node, prover: Prover) -> t.Node:
    """`node` with each integral, limit and series that SymPy can do replaced by its value."""
    node = node.map(lambda child: closed_form(child, prover))
    if not is_analytic(node) or not node.is_scalar or sum(1 for _ in node.walk()) > LARGEST:
        return node
    numbers = [part.value for part in node.walk() if isinstance(part, t.Number)]
    if any(number > 10**6 for number in numbers) or any(map(_is_tower, node.walk())):
        return node
    from ..tree.sympy_bridge import ScalarBridge

    bridge = ScalarBridge(lambda part: prover.implied(Condition(t.Relation(">", part, t.ZERO))))
    try:
        for child in node.children:
            bridge.to_sympy(child)
    except (t.Unsupported, ArithmeticError, ValueError, TypeError):
        return node
    return _remembered(node, frozenset(part for part, atom in bridge.atoms.items() if atom.is_positive))


@lru_cache(maxsize=256)
def _remembered(node: t.Node, positive: frozenset[t.Node]) -> t.Node:
    """A document asks about one integral under many sets of facts, and a diagnosis with many edits beside it."""
    try:
        return _by_sympy(node, positive)
    except (_Exhausted, t.Unsupported, ArithmeticError, NotImplementedError, ValueError, TypeError):
        return node


def _is_tower(node: t.Node) -> bool:
    return isinstance(node, t.Pow) and any(isinstance(part, t.Pow) and not part.free for part in node.exponent.walk())


def _by_sympy(node: t.Node, positive: frozenset[t.Node]) -> t.Node:
    import sympy

    from ..tree.sympy_bridge import ScalarBridge

    assert isinstance(node, t.Integral | t.Limit | t.Fold)
    variable = node.index if isinstance(node, t.Fold) else node.variable
    bridge = ScalarBridge(lambda part: part != variable and part in positive)
    x, body = bridge.to_sympy(variable), bridge.to_sympy(node.body)
    if not variable.is_scalar or any(part != variable and variable.key in part.free for part in bridge.atoms):
        return node
    match node:
        case t.Integral(_, _, lower, upper) if lower is not None and upper is not None:
            limits = bridge.to_sympy(lower), bridge.to_sympy(upper)
            value = _counted(lambda: _integral(body, x, *limits))
        case t.Limit(_, _, point, side):
            target = bridge.to_sympy(point)
            value = _counted(lambda: sympy.limit(body, x, target, side or ("+-" if target.is_finite else "+")))
        case t.Fold("sum", _, lower, _, _, None):
            k, first = sympy.Dummy(integer=True, nonnegative=True), bridge.to_sympy(lower)
            value = _counted(lambda: sympy.summation(body.subs(x, k + first), (k, 0, sympy.oo)))
        case _:
            return node
    # SymPy puts the general case, where a series or an integral converges, first. Kinks give cases of another kind.
    if not body.has(sympy.Abs, sympy.Max, sympy.Min, sympy.sign):
        value = value.replace(sympy.Piecewise, lambda general, *_: general[0])
    return bridge.from_sympy(value)


def _integral(body: Any, x: Any, lower: Any, upper: Any) -> Any:
    """A polynomial times an exponential is most of what a course integrates, and SymPy is slow at it."""
    import sympy

    factors = sympy.Mul.make_args(body)
    exponent = sympy.Add(*(f.args[0] for f in factors if isinstance(f, sympy.exp))).as_poly(x)
    weight = sympy.Mul(*(f for f in factors if not isinstance(f, sympy.exp))).as_poly(x)
    if exponent is not None and weight is not None and exponent.degree() <= 2:
        a, b, c = (exponent.nth(k) for k in (2, 1, 0))
        if (lower, upper) == (-sympy.oo, sympy.oo) and sympy.factor(a).is_negative:
            return _gaussian(weight, -b / (2 * a), -1 / (2 * a)) * sympy.exp(c - b**2 / (4 * a))
        ends = [end for end in (lower, upper) if end.is_infinite]
        if a == 0 and all((b * end).is_extended_negative for end in ends):
            primitive = (weight.integrate().as_expr() if b == 0 else _by_parts(weight, b)) * sympy.exp(b * x + c)
            return sympy.Add(
                *(way * primitive.subs(x, end) for way, end in ((1, upper), (-1, lower)) if end not in ends)
            )
    if body.has(sympy.Abs, sympy.Max, sympy.Min):
        body = body.rewrite(sympy.Piecewise)
    return sympy.integrate(body, (x, lower, upper))


def _by_parts(weight: Any, rate: Any) -> Any:
    """The polynomial q with (q e^{rate x})' = weight e^{rate x}."""
    return 0 if weight.is_zero else (weight.as_expr() - _by_parts(weight.diff(), rate)) / rate


def _gaussian(weight: Any, mean: Any, variance: Any) -> Any:
    """The integral of weight(x) exp(−(x − mean)² / 2 variance) over the line."""
    import sympy

    moments = [sympy.S.One, mean]
    for k in range(1, weight.degree()):
        moments.append(mean * moments[k] + k * variance * moments[k - 1])
    return sympy.sqrt(2 * sympy.pi * variance) * sympy.Add(*(c * moments[k] for (k,), c in weight.terms()))


def _counted(work: Callable[[], Any]) -> Any:
    calls, previous = 0, sys.gettrace()

    def count(frame: FrameType, *_: object) -> None:
        nonlocal calls
        calls += 1
        # A generator that is being finalised would swallow the exception.
        if calls > MOST_CALLS and not frame.f_code.co_flags & CO_GENERATOR:
            raise _Exhausted

    sys.settrace(count)
    try:
        return work()
    finally:
        sys.settrace(previous)
