"""Scalars as quotients of polynomials. Whatever is not a sum, a product or a power counts as a letter."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from operator import mul

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from ...tree import Unsupported
from ...tree import nodes as n
from .expand import require_few_terms
from .facts import Facts
from .matching import signature
from .terms import Term, positive_first, product, terms_in, total
from .tidy import reduced

Quotient = tuple[fmpq_mpoly, fmpq_mpoly]


def lowest_terms(node: n.Node, facts: Facts) -> Term:
    """A scalar as one fraction, cancelled and factorised."""
    return _Fractions(node, facts).factorised(node)


class _Fractions:
    def __init__(self, node: n.Node, facts: Facts) -> None:
        self.facts = facts
        self.letters: dict[tuple[str, int], Term] = {}
        self.brackets: list[Quotient] = []
        self._survey(node)
        self.ring = fmpq_mpoly_ctx.get(("a", len(self.letters) or 1))
        self.generators = dict(zip(self.letters, self.ring.gens(), strict=False))

    def _survey(self, node: n.Node) -> None:
        for base, exponent in (power for term in terms_in(node) for power in term.scalars):
            if isinstance(base, n.Add) and exponent.denominator == 1:
                self._survey(base)
            else:
                root = Term(scalars=((base, Fraction(1, exponent.denominator)),))
                self.letters.setdefault((signature(base, self.facts), exponent.denominator), root)

    def _read(self, node: n.Node) -> Quotient:
        top, bottom = self.ring.constant(0), self.ring.constant(1)
        for term in terms_in(node):
            above = self.ring.constant(fmpq(term.coefficient.numerator, term.coefficient.denominator))
            below = self.ring.constant(1)
            for base, exponent in term.scalars:
                if isinstance(base, n.Add) and exponent.denominator == 1:
                    self.brackets.append(pair := self._read(base))
                else:
                    pair = self.generators[signature(base, self.facts), exponent.denominator], self.ring.constant(1)
                up, down = pair if exponent > 0 else pair[::-1]
                for _ in range(abs(exponent.numerator)):
                    above, below = _bounded(above * up), _bounded(below * down)
            if below.is_zero():
                raise Unsupported("this divides by zero")
            top, bottom = _bounded(top * below + above * bottom), bottom * below
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
        return top, bottom

    def factorised(self, node: n.Node) -> Term:
        top, bottom = self._read(node)
        if top.is_zero():
            return Term(Fraction(0))
        (above, upper), (below, lower) = top.factor(), bottom.factor()
        number = _fraction(above / below)
        factors = [*upper, *((factor, -times) for factor, times in lower)]
        written = [bracket for bracket, _ in self.brackets]
        # A difference keeps the order in which it was written, and otherwise takes in a minus sign. 1 - p stays.
        for place, (factor, times) in enumerate(factors):
            if -factor in written and factor not in written:
                factors[place], number = (-factor, times), number * (-1) ** abs(times)
        for place, (factor, times) in sorted(enumerate(factors), key=lambda pair: pair[1][0] in written):
            is_complement = times < 0 and factor in written and factor(*[0] * self.ring.nvars()) > 0
            if number < 0 and times % 2 and not is_complement and any(each < 0 for each in factor.coeffs()):
                factors[place], number = (-factor, times), -number
        powers = (Term.of(self._written(factor)) ** int(times) for factor, times in factors)
        return reduced(product(powers, Term(number)), self.facts)

    def _written(self, polynomial: fmpq_mpoly) -> n.Node:
        terms = []
        for exponents, coefficient in polynomial.terms():
            powers = (letter ** int(times) for letter, times in zip(self.letters.values(), exponents, strict=False))
            terms.append(reduced(reduce(mul, powers, Term(_fraction(coefficient))), self.facts))
        return total(positive_first(terms))


def _bounded(polynomial: fmpq_mpoly) -> fmpq_mpoly:
    require_few_terms(len(polynomial))
    return polynomial


def _fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))
