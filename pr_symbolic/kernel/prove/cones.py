"""Proves a polynomial positive by writing it as a sum of positive multiples of known facts."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from . import algebra as a
from . import matching, signs, sums
from .linear import in_cone
from .ring import UNIT, Kind, Poly, Term

MOST_FACTS = 60


def narrow(algebra: a.Algebra, poly: Poly, known: a.Sign, depth: int = 2) -> a.Sign:
    """The signs of `poly`, which are among `known`."""
    facts = _relevant(algebra, poly, algebra.facts, depth)
    if not facts:
        return known
    columns: list[dict[Term | None, fmpq]] = []
    for fact, sign in facts.items():
        for side, its in ((fact, sign), (-fact, signs.flipped(sign))):
            if its in a.Sign.NONNEGATIVE:
                # The extra row adds up the weights of the strict facts.
                columns.append({**side.terms, None: UNIT} if its == a.Sign.POSITIVE else dict(side))
    for side, weak, strict in (
        (poly, a.Sign.NONNEGATIVE, a.Sign.POSITIVE),
        (-poly, a.Sign.NONPOSITIVE, a.Sign.NEGATIVE),
    ):
        if known.bit_count() > 1 and (known in weak or in_cone(algebra.ring, dict(side), [*columns, {None: -UNIT}])):
            known &= weak
            if known.bit_count() > 1 and in_cone(algebra.ring, {None: UNIT}, [*columns, dict(-side)]):
                known &= strict
    return known or a.Sign.ANY


def _relevant(algebra: a.Algebra, poly: Poly, facts: list[a.Fact], depth: int) -> dict[Poly, a.Sign]:
    """Multiples of the facts that reach `poly` within `depth` steps, and the signs of all their terms."""
    ring = algebra.ring
    # The sign of a plain entry is known to every term already.
    plain = [fact for fact in facts if (atom := fact.poly.atom) and ring.kind(atom) is Kind.ENTRY]
    usable = [fact for fact in facts if fact.sign != a.Sign.NONZERO and (fact not in plain or fact.sign == a.Sign.ZERO)]
    patterns: dict[a.Fact, matching.Pattern] = {}
    found: dict[Poly, a.Sign] = {}
    terms = dict.fromkeys(poly.terms)
    frontier = list(terms)
    for _ in range(depth):
        reached = Poly(ring, dict.fromkeys(frontier, UNIT))
        near = [fact for fact in (*usable, *_index_ranges(algebra, reached)) if fact.poly.mentions & reached.mentions]
        for target in (matching.opened(algebra, term) for term in frontier if near):
            for fact in near:
                if fact not in patterns:
                    patterns[fact] = matching.Pattern(algebra, fact.poly)
                for multiplier, instance, bound in patterns[fact].multipliers(target):
                    sign = signs.times(signs.termwise(algebra, multiplier), fact.sign)
                    if sign & a.Sign.NONZERO != a.Sign.NONZERO and len(found) < MOST_FACTS:
                        sign = signs.of_sum(algebra, sign, (ring.sizes[index] for index in bound))
                        multiple = sums.total(algebra, multiplier * instance, bound)
                        found[multiple] = found.get(multiple, a.Sign.ANY) & sign
        frontier = [term for term in dict.fromkeys(t for each in found for t in each.terms) if term not in terms]
        terms |= dict.fromkeys(frontier)
    if found:
        for term in (*terms, ()):
            unit = Poly(ring, {term: UNIT})
            found[unit] = found.get(unit, a.Sign.ANY) & signs.termwise(algebra, unit)
    return found


def _index_ranges(algebra: a.Algebra, poly: Poly) -> Iterator[a.Fact]:
    ring = algebra.ring
    for atom in poly.atoms:
        if ring.kind(atom) is Kind.INDEX and (size := ring.sizes[atom[1][0]]):
            yield a.Fact(ring.of(atom) - 1, a.Sign.NONNEGATIVE)
            yield a.Fact(ring.values[size] - ring.of(atom), a.Sign.NONNEGATIVE)
