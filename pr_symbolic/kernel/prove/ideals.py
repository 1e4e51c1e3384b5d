"""Proves a polynomial zero by writing it as a sum of multiples of polynomials that are known to be."""

from collections.abc import Iterator, Sequence

from . import matrices, powers, sums
from .algebra import Algebra
from .linear import Span
from .matching import Opened, Pattern, opened, pattern
from .ring import UNIT, Atom, Kind, Poly, Ring, Term, Undefined

DEPTH = 5


def atoms_within(algebra: Algebra, polys: Sequence[Poly], *kinds: Kind) -> list[Atom]:
    """The atoms of these kinds, also those under sums. Each is given once, up to the names of its variables."""
    ring, found = algebra.ring, dict[object, Atom]()
    for poly in polys:
        if any(ring.heads[head].kind in kinds for head in poly.mentions):
            for atom in poly.atoms:
                inner = atoms_within(algebra, [ring.argument(atom)], *kinds) if ring.kind(atom) is Kind.SUM else []
                for each in [atom] if ring.kind(atom) in kinds else inner:
                    free = each[1][: ring.heads[each[0]].free]
                    found.setdefault((each[0], *(ring.sizes.get(index, -index) for index in free)), each)
    return list(found.values())


def matrix_laws(algebra: Algebra, polys: Sequence[Poly]) -> list[matrices.Square]:
    atoms = atoms_within(algebra, polys, Kind.INVERSE, Kind.ROOT)
    inner = [matrices.inside(algebra, atom).entry for atom in atoms]
    return [law for atom in atoms for law in matrices.laws(algebra, atom)] + (
        matrix_laws(algebra, inner) if inner else []
    )


def determinant_laws(algebra: Algebra, polys: Sequence[Poly]) -> Iterator[Poly]:
    """det(M + R) = det M (1 + tr M⁻¹R), where R has rank one and M is the identity or has an inverse in use."""
    ring = algebra.ring
    for atom in atoms_within(algebra, polys, Kind.DET):
        whole, row, column = matrix = matrices.inside(algebra, atom)
        inverted = (matrices.inside(algebra, other) for other in atoms_within(algebra, polys, Kind.INVERSE))
        alike = [other.at(algebra, row, column) for other in inverted if ring.sizes[other.row] == ring.sizes[row]]
        for entry in (sums.delta(algebra, row, column), *alike):
            base, rest = matrix._replace(entry=entry), matrix._replace(entry=whole - entry)
            i, j = ring.variable(ring.sizes[row]), ring.variable(ring.sizes[row])
            if rest.entry * rest.at(algebra, i, j) == rest.at(algebra, row, j) * rest.at(algebra, i, column):
                body = matrices.inverse(algebra, base) * rest.at(algebra, column, row)
                yield ring.of(atom) - matrices.determinant(algebra, base) * (
                    sums.total(algebra, body, [row, column]) + 1
                )


def alias_laws(algebra: Algebra, polys: Sequence[Poly]) -> list[Poly]:
    return [algebra.ring.of(atom) - algebra.ring.argument(atom) for atom in atoms_within(algebra, polys, Kind.ALIAS)]


def order_laws(algebra: Algebra, polys: Sequence[Poly]) -> list[Poly]:
    """A number is positive, negative or zero."""
    values = [algebra.ring.argument(atom) for atom in atoms_within(algebra, polys, Kind.STEP)]
    return [powers.step(algebra, x) + powers.step(algebra, -x) + powers.null(algebra, x) - 1 for x in values]


def in_ideal(
    algebra: Algebra, goal: Poly, zeros: Sequence[Poly], most: int, identities: Sequence[matrices.Square] = ()
) -> bool:
    """Searches outward from the goal's terms. `identities`, each a zero M − I, are also put between factors."""
    ring, span = algebra.ring, Span(goal)
    patterns = [pattern(algebra, zero) for zero in dict.fromkeys(zeros) if zero]
    seen_terms, seen = set(goal.terms), set[object]()
    frontier = list(goal.terms)
    for depth in range(DEPTH):
        reached: list[Term] = []
        for term in frontier:
            for multiple in _multiples(algebra, opened(algebra, term), patterns, () if depth else identities):
                if not multiple or (key := (multiple * (UNIT / multiple.terms[min(multiple.terms)])).key) in seen:
                    continue
                seen.add(key)
                span.add(multiple)
                if not span.rest:
                    return True
                if len(seen) > most:
                    return False
                reached += [new for new in multiple.terms if new not in seen_terms]
                seen_terms.update(multiple.terms)
        # Short terms first, since a proof seldom has to pass through long ones.
        frontier = sorted(reached, key=lambda term: _length(ring, term))
    return False


def _length(ring: Ring, term: Term) -> float:
    return sum(abs(float(exponent)) * (1 + len(ring.heads[atom[0]].own)) for atom, exponent in term)


def _multiples(
    algebra: Algebra, target: Opened, patterns: list[Pattern], identities: Sequence[matrices.Square]
) -> Iterator[Poly]:
    ring = algebra.ring
    for each in patterns:
        try:
            for multiplier, instance, bound in each.multipliers(algebra, target):
                yield sums.total(algebra, multiplier * instance, bound)
        except Undefined:
            continue
    for identity in identities:
        size = ring.sizes[identity.row]
        for atom in target.factors:
            if target.factors[atom] != 1:
                continue
            rest = ring.monomial(item for item in target.factors.items() if item[0] != atom)
            for index in (index for index in atom[1] if ring.sizes.get(index) == size):
                link = ring.variable(size)
                apart = rest * ring.of(atom).rename({index: link})
                for entry in (identity.at(algebra, index, link), identity.at(algebra, link, index)):
                    yield sums.total(algebra, apart * entry, [*target.bound, link])
