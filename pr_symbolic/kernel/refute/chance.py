"""Expectations. A random symbol is a polynomial in independent base variables, whose moments are known exactly.

A base variable that goes into anything but a sum or a product is summed or integrated over instead.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache, partial, reduce
from typing import TYPE_CHECKING, NamedTuple

from flint import arb, fmpq

from ... import tree as t
from ...tree import Key, Unsupported
from ...tree.build import add, sub
from . import limits, quadrature
from .estimates import Function
from .features import switches
from .grids import as_grid, entries_of, like, pivots, plus, scaled
from .lifted import Monomial, NotPolynomial, Polynomial
from .outcomes import Quantity, Undefined
from .scalars import HALF, apply, plain, power, reciprocal, sign, whole

if TYPE_CHECKING:
    from .evaluator import Evaluator, Indices, Scope

OUTCOMES = (fmpq(1, 10), fmpq(1, 5), fmpq(3, 10), fmpq(3, 20), fmpq(1, 4))
"""The probability space that the symbols of unknown law share."""

Name = tuple[Key, tuple[int, ...], int]
"""A base variable: the member of a family that it belongs to, and which entry."""


class Base(NamedTuple):
    """The law of a base variable. `weight` is its mass function or its density, between `lower` and `upper`."""

    moment: Callable[[int], Quantity]
    atoms: Callable[[], list[tuple[Quantity, Quantity]]] | None = None
    weight: Function | None = None
    ends: tuple[Quantity, Quantity] | None = None
    place: Function = lambda x: x


def _normal(variance: Quantity) -> Base:
    return Base(
        lambda k: 0 if k % 2 else power(variance, k // 2) * math.prod(range(1, k, 2)),
        weight=lambda z: (-z * z / arb(2)).exp() / (2 * arb.pi()).sqrt(),
        ends=(arb.neg_inf(), arb.pos_inf()),
        place=lambda z: z * power(variance, HALF),
    )


def _skewed(variance: Quantity, high: Quantity) -> Base:
    """The law on two points with mean zero, this variance, and `high` as one of them."""
    low = -variance * reciprocal(high)

    def moment(k: int) -> Quantity:
        before, now = 1, 0
        for _ in range(k):
            before, now = now, (high + low) * now + variance * before
        return before

    def atoms() -> list[tuple[Quantity, Quantity]]:
        share = high * reciprocal(high - low)
        return [(low, share), (high, 1 - share)]

    return Base(moment, atoms)


def _from_falling(falling: Callable[[int], Quantity], k: int) -> Quantity:
    """A moment from the factorial moments, by Stirling's numbers of the second kind."""
    row = [1]
    for _ in range(k):
        row = [j * a + b for j, (a, b) in enumerate(zip([*row, 0], [0, *row], strict=True))]
    return sum(count * falling(j) for j, count in enumerate(row) if count)


def _binomial(n: Quantity, p: Quantity) -> Base:
    def atoms() -> list[tuple[Quantity, Quantity]]:
        trials = whole(n)
        if trials > 200:
            raise Unsupported("a binomial law has too many outcomes to add up")
        return [(k, math.comb(trials, k) * power(p, k) * power(1 - p, trials - k)) for k in range(trials + 1)]

    return Base(partial(_from_falling, lambda j: math.prod(n - i for i in range(j)) * power(p, j)), atoms)


def _poisson(rate: Quantity) -> Base:
    return Base(
        partial(_from_falling, partial(power, rate)),
        weight=lambda k: apply("exp", -rate) * power(rate, k) * fmpq(1, math.factorial(k)),
    )


def _exponential(rate: Quantity) -> Base:
    return Base(
        lambda k: math.factorial(k) * power(rate, -k),
        weight=lambda z: arb(-z).exp(),
        ends=(0, arb.pos_inf()),
        place=lambda z: z * reciprocal(rate),
    )


def _uniform(lower: Quantity, upper: Quantity) -> Base:
    return Base(
        lambda k: sum(power(lower, j) * power(upper, k - j) for j in range(k + 1)) * fmpq(1, k + 1),
        weight=lambda _: 1,
        ends=(0, 1),
        place=lambda z: lower + (upper - lower) * z,
    )


_SCALAR_LAWS: dict[str, Callable[..., Base]] = {
    "bernoulli": partial(_binomial, 1),
    "binomial": _binomial,
    "poisson": _poisson,
    "exponential": _exponential,
    "uniform": _uniform,
}


def expectation(evaluator: Evaluator, node: t.Expectation) -> Quantity:
    plan = evaluator.point.plan
    laws, body = plan.laws_behind(node.body), _log_densities(plan.spelled_out(node.body))
    if all(law.distribution != "unknown" for law in laws):
        return _average(evaluator, body, laws, 0, {})
    shares = (scaled(_average(evaluator, body, laws, k, {}), p) for k, p in enumerate(OUTCOMES))
    return reduce(plus, shares)


@lru_cache(maxsize=1024)
def _log_densities(node: t.Node) -> t.Node:
    """Writes log(c·exp(u)) as log(c) + u, which has the same domain, and is a polynomial where u is."""
    node = node.map(_log_densities)
    if isinstance(node, t.Call) and node.name == "log":
        factor, exponent = _without_exponentials(node.arguments[0])
        return node if exponent == t.ZERO else add(t.Call("log", (factor,)), exponent)
    return node


def _without_exponentials(node: t.Node) -> tuple[t.Node, t.Node]:
    """The c and the u of c·exp(u)."""
    match node:
        case t.Call("exp", (exponent,)):
            return t.ONE, exponent
        case t.Mul(factors):
            rest, exponents = zip(*map(_without_exponentials, factors), strict=True)
            return t.Mul(rest), add(*exponents)
        case t.Div(numerator, denominator):
            (top, above), (bottom, below) = _without_exponentials(numerator), _without_exponentials(denominator)
            return t.Div(top, bottom), sub(above, below)
        case t.Fold("prod"):
            factor, exponent = _without_exponentials(node.body)
            return node.replace(body=factor), exponent if exponent == t.ZERO else node.replace(
                operator="sum", body=exponent
            )
    return node, t.ZERO


def _average(
    evaluator: Evaluator, body: t.Node, laws: list[t.Law], outcome: int, known: dict[Name, Quantity]
) -> Quantity:
    """The mean of the body, given the outcome of the shared space and the values of some base variables."""
    trial = _Trial(evaluator, laws, outcome, known)
    try:
        value = trial.value(body)
        return like(value, [trial.mean(entry) for entry in entries_of(value)])
    except NotPolynomial as error:
        if error.level != trial.level:
            raise
        name, base = trial.variables[error.variable]

    def given(x: Quantity) -> Quantity:
        return _average(evaluator, body, laws, outcome, {**known, name: base.place(x)})

    if base.atoms:
        return reduce(plus, (scaled(given(x), p) for x, p in base.atoms()))
    weight = base.weight
    assert weight is not None
    if base.ends is None:
        return limits.add_up(evaluator, lambda k: scaled(given(k), weight(k)))
    kinks = [(part, steps) for part, steps in switches(body) if part.free.keys() <= body.free.keys()]

    def branch(x: Quantity) -> object:
        there = _Trial(evaluator, laws, outcome, {**known, name: base.place(x)})
        found = []
        for part, steps in kinks:
            try:
                found.append(quadrature.branches([(there.value(part), steps)]))
            except NotPolynomial as error:
                if error.level != there.level:
                    raise
        return found

    return quadrature.integrate(evaluator, lambda x: scaled(given(x), weight(x)), *base.ends, branch if kinks else None)


class _Trial:
    """One evaluation with the random symbols as polynomials."""

    def __init__(self, evaluator: Evaluator, laws: list[t.Law], outcome: int, known: dict[Name, Quantity]) -> None:
        self._evaluator, self._outcome, self._known = evaluator, outcome, known
        self._bindings: Scope = {law.symbol.key: partial(self._member, law) for law in laws}
        self._outside = dict(evaluator.scope)
        self._members: dict[tuple[Key, Indices], Quantity] = {}
        self.level = evaluator.new_level()
        self.variables: list[tuple[Name, Base]] = []
        evaluator.meter.spend(10)

    def value(self, node: t.Node) -> Quantity:
        with self._evaluator.binding(self._bindings):
            return self._evaluator.value(node)

    def mean(self, x: Quantity) -> Quantity:
        if type(x) is not Polynomial or x.level != self.level:
            return x
        self._evaluator.meter.spend(len(x.terms))
        return sum(self._moment(monomial, coefficient) for monomial, coefficient in x.terms.items())

    def _moment(self, monomial: Monomial, coefficient: Quantity) -> Quantity:
        # The parameters of a variable can only involve earlier ones, so the latest goes first.
        while monomial and coefficient != 0:
            first = monomial.index(monomial[-1])
            order = len(monomial) - first
            self._evaluator.meter.spend(order * order // 2)
            moment = self.variables[monomial[-1]][1].moment(order)
            monomial = monomial[:first]
            if type(moment) is Polynomial and moment.level == self.level:
                return self.mean(moment * Polynomial(self.level, {monomial: coefficient}, self._evaluator.meter))
            if type(moment) is int and moment == 0:
                return 0
            coefficient = coefficient * moment
        return coefficient

    def _member(self, law: t.Law, indices: Indices) -> Quantity:
        place = law.symbol.key, indices
        if place not in self._members:
            self._members[place] = self._random(law, indices)
        return self._members[place]

    def _variable(self, name: Name, base: Base) -> Quantity:
        if name in self._known:
            return self._known[name]
        self.variables.append((name, base))
        return Polynomial(self.level, {(len(self.variables) - 1,): 1}, self._evaluator.meter)

    def _random(self, law: t.Law, indices: Indices) -> Quantity:
        evaluator, symbol = self._evaluator, law.symbol
        if law.distribution == "unknown":
            return evaluator.point.read(
                symbol, (*indices, self._outcome) if self._outcome else indices, evaluator.meter
            )
        slots = {slot.key: k for slot, k in zip(symbol.indices, indices, strict=True) if isinstance(slot, t.Symbol)}
        if len(slots) < len(indices):
            raise Unsupported(f"the law of {symbol.name} is given for one member of its family only")
        # A derivative inside the expectation moves a parameter in the body, and not in the law.
        with evaluator.binding({**self._bindings, **slots}, over=self._outside):
            parameters = list(map(evaluator.value, law.parameters))
        if law.distribution in _SCALAR_LAWS:
            if not symbol.is_scalar:
                raise Unsupported(f"a {law.distribution} law is for scalars")
            return self._variable((symbol.key, indices, 0), _SCALAR_LAWS[law.distribution](*parameters))
        mean, covariance = parameters[0], as_grid(parameters[1])
        model = evaluator.zeros(symbol)
        entries = [0] * len(entries_of(model)) if law.parameters[0] == t.ZERO else list(entries_of(mean))
        if covariance.height != len(entries):
            raise Unsupported(f"the covariance of {symbol.name} does not fit it")
        for k, (variance, below) in enumerate(pivots(covariance)):
            if type(variance) is not Polynomial and sign(plain(variance)) < 0:
                raise Undefined
            base = (
                _normal(variance) if law.distribution == "normal" else _skewed(variance, evaluator.point.skew(symbol))
            )
            z = self._variable((symbol.key, indices, k), base)
            entries[k] += z
            for r, x in enumerate(below, k + 1):
                entries[r] += z * (x * reciprocal(variance))
        return like(model, entries)
