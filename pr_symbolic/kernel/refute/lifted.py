"""Scalars that carry more than a value: dual numbers for derivatives, and polynomials for expectations.

Each derivative or expectation takes a new, higher `level`. A scalar of a lower level is a constant to it, so they nest.
"""

from __future__ import annotations

from abc import abstractmethod

from .outcomes import Meter, Quantity

Monomial = tuple[int, ...]
"""The numbers of some variables in rising order, each as often as its power."""


class Lifted:
    """Not an `ABC`, whose `isinstance` is several times slower, for every operation asks."""

    __slots__ = ("level",)
    level: int

    @abstractmethod
    def shifted(self, constant: Quantity) -> Quantity: ...

    @abstractmethod
    def scaled(self, constant: Quantity) -> Quantity: ...

    @abstractmethod
    def plus(self, peer: Quantity) -> Quantity: ...

    @abstractmethod
    def times(self, peer: Quantity) -> Quantity: ...

    def __add__(self, other: Quantity) -> Quantity:
        if not isinstance(other, Lifted) or other.level < self.level:
            return self.shifted(other)
        return self.plus(other) if other.level == self.level else other.shifted(self)

    def __mul__(self, other: Quantity) -> Quantity:
        if not isinstance(other, Lifted) or other.level < self.level:
            return self.scaled(other)
        return self.times(other) if other.level == self.level else other.scaled(self)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Quantity:
        return self.scaled(-1)

    def __sub__(self, other: Quantity) -> Quantity:
        return self + -other

    def __rsub__(self, other: Quantity) -> Quantity:
        return -self + other


class Dual(Lifted):
    """A value with its partial derivatives. Those that are left out are zero."""

    __slots__ = ("partials", "value")

    def __init__(self, level: int, value: Quantity, partials: dict[int, Quantity]) -> None:
        self.level, self.value, self.partials = level, value, partials

    def chained(self, value: Quantity, slope: Quantity) -> Dual:
        """A function of this number, from its value and its slope here."""
        return Dual(self.level, value, {k: partial * slope for k, partial in self.partials.items()})

    def shifted(self, constant: Quantity) -> Dual:
        return Dual(self.level, self.value + constant, self.partials)

    def scaled(self, constant: Quantity) -> Dual:
        return self.chained(self.value * constant, constant)

    def plus(self, peer: Dual) -> Dual:
        partials = self.partials.copy()
        for k, partial in peer.partials.items():
            partials[k] = partials[k] + partial if k in partials else partial
        return Dual(self.level, self.value + peer.value, partials)

    def times(self, peer: Dual) -> Dual:
        mine, theirs = self.value, peer.value
        partials = {k: partial * theirs for k, partial in self.partials.items()}
        for k, partial in peer.partials.items():
            partials[k] = partials[k] + partial * mine if k in partials else partial * mine
        return Dual(self.level, mine * theirs, partials)


def split(number: Quantity, level: int) -> tuple[Quantity, dict[int, Quantity]]:
    """The value and the partial derivatives at one level."""
    return (number.value, number.partials) if type(number) is Dual and number.level == level else (number, {})


class NotPolynomial(Exception):
    """A random variable went into something other than a sum or a product."""

    def __init__(self, polynomial: Polynomial) -> None:
        self.level = polynomial.level
        self.variable = min(monomial[0] for monomial in polynomial.terms if monomial)


class Polynomial(Lifted):
    """A polynomial in independent random variables. It is never a bare constant."""

    __slots__ = ("meter", "terms")

    def __init__(self, level: int, terms: dict[Monomial, Quantity], meter: Meter) -> None:
        self.level, self.terms, self.meter = level, terms, meter

    def shifted(self, constant: Quantity) -> Polynomial:
        return Polynomial(self.level, {**self.terms, (): self.terms.get((), 0) + constant}, self.meter)

    def scaled(self, constant: Quantity) -> Quantity:
        if constant == 0:
            return 0
        self.meter.spend(len(self.terms) // 2)
        return Polynomial(self.level, {m: c * constant for m, c in self.terms.items()}, self.meter)

    def plus(self, peer: Polynomial) -> Polynomial:
        self.meter.spend(len(peer.terms) // 2 + len(self.terms) // 64)
        terms = self.terms.copy()
        for monomial, coefficient in peer.terms.items():
            terms[monomial] = terms[monomial] + coefficient if monomial in terms else coefficient
        return Polynomial(self.level, terms, self.meter)

    def times(self, peer: Polynomial) -> Polynomial:
        degree = max(map(len, self.terms)) + max(map(len, peer.terms))
        self.meter.spend(len(self.terms) * len(peer.terms) * (1 + degree // 8))
        terms: dict[Monomial, Quantity] = {}
        for first, a in self.terms.items():
            for second, b in peer.terms.items():
                monomial = tuple(sorted(first + second))
                terms[monomial] = terms[monomial] + a * b if monomial in terms else a * b
        return Polynomial(self.level, terms, self.meter)
