"""Multiples of a known polynomial that share a term with a given one.

Matching only chooses which multiples to try. Each is built afresh as a sum of multiplier times polynomial, so a poor
match can lose a proof but cannot make a false one.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from . import algebra as a
from . import signs, sums
from .ring import Atom, Exponent, Index, Kind, Poly, Term

Binding = dict[Index, Index]


class Opened(NamedTuple):
    """A term with its sums opened."""

    factors: dict[Atom, Exponent]
    bound: list[Index]


def opened(algebra: a.Algebra, term: Term) -> Opened:
    factors, bound = sums.flatten(algebra.ring, term)
    merged: dict[Atom, Exponent] = {}
    for atom, exponent in factors:
        merged[atom] = merged.get(atom, 0) + exponent
    return Opened(merged, bound)


def bindings(algebra: a.Algebra, pattern: Atom, atom: Atom, start: Mapping[Index, Index]) -> Iterator[Binding]:
    """The ways to extend `start` so that the pattern's variables become the indices of an atom with the same head."""
    ring = algebra.ring
    orders = (tuple(atom[1][slot] for slot in order) for order in ring.heads[atom[0]].symmetry)
    for indices in dict.fromkeys((atom[1], *orders)):
        binding = dict(start)
        for variable, index in zip(pattern[1], indices, strict=True):
            if variable in ring.values or variable in binding:
                if binding.get(variable, variable) != index:
                    break
            elif algebra.within(index, ring.sizes[variable]):
                binding[variable] = index
            else:
                break
        else:
            yield binding


class Pattern:
    """A polynomial about which something is known for all values of its variables."""

    def __init__(self, algebra: a.Algebra, poly: Poly) -> None:
        ring = algebra.ring
        self.poly = poly.rename({index: ring.variable(ring.sizes[index]) for index in ring.variables(poly)})
        self.variables = ring.variables(self.poly)
        # The factors with most indices are matched first, since they narrow the search most.
        terms = (opened(algebra, term) for term in self.poly.terms if term)
        self.terms = [(sorted(factors.items(), key=lambda item: -len(item[0][1])), bound) for factors, bound in terms]

    def multipliers(self, algebra: a.Algebra, target: Opened) -> Iterator[tuple[Poly, Poly, list[Index]]]:
        """Each multiplier, the polynomial at the matching indices, and the indices to sum their product over."""
        ring = algebra.ring
        heads = {atom[0] for atom in target.factors}
        for order, summed in self.terms:
            if not any(atom[0] in heads for atom, _ in order):
                continue
            ring.spend(1)
            for binding, rest in self._match(algebra, order, {}, target.factors):
                private = [binding.get(index) for index in summed]
                if not self._fits(binding, private, rest, target):
                    continue
                instance = algebra.reindex(self.poly, {index: binding[index] for index in self.variables})
                yield ring.monomial(rest.items()), instance, [index for index in target.bound if index not in private]

    def _fits(self, binding: Binding, private: list[Index | None], rest: dict[Atom, Exponent], target: Opened) -> bool:
        """Whether the indices that the pattern sums over are summed in the target, and used nowhere else."""
        if any(index not in binding for index in self.variables) or len(set(private)) < len(private):
            return False
        elsewhere = {index for atom in rest for index in atom[1]} | {binding[index] for index in self.variables}
        return all(index in target.bound and index not in elsewhere for index in private)

    def _match(
        self, algebra: a.Algebra, wanted: list[tuple[Atom, Exponent]], binding: Binding, rest: dict[Atom, Exponent]
    ) -> Iterator[tuple[Binding, dict[Atom, Exponent]]]:
        if not wanted:
            yield binding, rest
            return
        ring = algebra.ring
        (sought, exponent), *later = wanted
        if all(index in binding or index in ring.values for index in sought[1]):
            options = [(ring.apply(sought[0], tuple(binding.get(index, index) for index in sought[1])), binding)]
        else:
            alike = [atom for atom in rest if atom[0] == sought[0]]
            options = [(atom, extended) for atom in alike for extended in bindings(algebra, sought, atom, binding)]
        for atom, extended in options:
            ring.spend(1)
            if atom not in rest and ring.kind(atom) is Kind.INDEX:
                continue  # at a fixed index it is a number, not an atom
            had = rest.get(atom, 0)
            left = had - exponent
            # A multiplier may divide only by what is not zero, and take even roots only of what is not negative.
            if left < 0 <= had and signs.atom_sign(algebra, atom) not in a.Sign.NONZERO:
                continue
            if left.denominator % 2 == 0 and signs.atom_sign(algebra, atom) not in a.Sign.NONNEGATIVE:
                continue
            if left < 0 <= had and ring.kind(atom) is Kind.BASE:
                continue
            remaining = {other: e for other, e in rest.items() if other != atom}
            yield from self._match(algebra, later, extended, remaining | {atom: left} if left else remaining)


def pattern(algebra: a.Algebra, poly: Poly) -> Pattern:
    if poly not in algebra.patterns:
        algebra.patterns[poly] = Pattern(algebra, poly)
    return algebra.patterns[poly]
