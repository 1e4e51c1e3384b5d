"""Proves a polynomial positive by writing it as a sum of positive multiples of known facts."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from . import algebra as a
from . import matching, signs, sums
from .linear import in_cone
from .ring import UNIT, Kind, Poly, Term

MOST_FACTS = 15  # for each step of depth


def narrow(algebra: a.Algebra, poly: Poly, known: a.Sign, depth: int = 2) -> a.Sign:
    """The signs of `poly`, which are among `known`."""
    ring = algebra.ring
    # The sign of a plain entry is known to every term already.
    usable = [
        fact
        for fact in algebra.facts
        if fact.sign == a.Sign.ZERO
        or not (fact.sign == a.Sign.NONZERO or ((atom := fact.poly.atom) and ring.kind(atom) is Kind.ENTRY))
    ]
    if not usable or _has_loose_term(algebra, poly, usable) or not (facts := _relevant(algebra, poly, usable, depth)):
        return known
    columns: list[dict[Term | None, fmpq]] = []
    for fact, sign in facts.items():
        for side, its in ((fact, sign), (-fact, signs.flipped(sign))):
            if its in a.Sign.NONNEGATIVE:
                # The extra row adds up the weights of the strict facts.
                columns.append(dict([*side, (None, UNIT)] if its == a.Sign.POSITIVE else side))
    for side, weak, strict in (
        (poly, a.Sign.NONNEGATIVE, a.Sign.POSITIVE),
        (-poly, a.Sign.NONPOSITIVE, a.Sign.NEGATIVE),
    ):
        if known.bit_count() > 1 and (known in weak or in_cone(ring, dict(side), [*columns, {None: -UNIT}])):
            known &= weak
            if known.bit_count() > 1 and in_cone(ring, {None: UNIT}, [*columns, dict(-side)]):
                known &= strict
    return known or a.Sign.ANY


def _has_loose_term(algebra: a.Algebra, poly: Poly, facts: list[a.Fact]) -> bool:
    """Whether a term takes either sign through an atom that no fact could cancel."""
    ring = algebra.ring
    if any(fact.sign == a.Sign.ZERO for fact in facts):
        return False
    mentioned = frozenset().union(*(fact.poly.mentions for fact in facts))
    odd = (atom for term in poly.terms for atom, exponent in term if exponent == 1 and ring.kind(atom) is Kind.ENTRY)
    return any(atom[0] not in mentioned and a.Sign.NONZERO in signs.atom_sign(algebra, atom) for atom in odd)


def _relevant(algebra: a.Algebra, poly: Poly, usable: list[a.Fact], depth: int) -> dict[Poly, a.Sign]:
    """Multiples of the facts that reach `poly` within `depth` steps, and the signs of all their terms."""
    ring = algebra.ring
    found: dict[Poly, a.Sign] = {}
    terms = dict.fromkeys(poly.terms)
    frontier = list(terms)
    for _ in range(depth):
        reached = Poly(ring, dict.fromkeys(frontier, UNIT))
        near = [fact for fact in (*usable, *_index_ranges(algebra, reached)) if fact.poly.mentions & reached.mentions]
        for target in (matching.opened(algebra, term) for term in frontier if near):
            for fact in near:
                if len(found) >= MOST_FACTS * depth:
                    break
                for multiplier, instance, bound in matching.pattern(algebra, fact.poly).multipliers(algebra, target):
                    sign = signs.times(signs.termwise(algebra, multiplier), fact.sign)
                    if sign & a.Sign.NONZERO != a.Sign.NONZERO:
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
