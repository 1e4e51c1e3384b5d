"""Sums and products over an index."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from flint import fmpq, fmpq_poly

from . import algebra as a
from . import powers, signs
from .factoring import cancel, factor, unwrapped
from .labelling import sum_atom
from .ring import Atom, Exponent, Index, Kind, Poly, Ring, Term

Factors = list[tuple[Atom, Exponent]]

WRITTEN_OUT = 4  # a literal size up to this is summed term by term


def delta(algebra: a.Algebra, i: Index, j: Index) -> Poly:
    ring = algebra.ring
    if i == j:
        return ring.one
    if i in ring.values and j in ring.values:
        gap = signs.sign(algebra, ring.values[i] - ring.values[j])
        if gap in a.Sign.NONZERO or gap == a.Sign.ZERO:
            return ring.constant(gap == a.Sign.ZERO)
    atom = ring.apply(ring.head(Kind.DELTA, free=2, symmetry=[(1, 0)]), (i, j))
    return ring.of(ring.reduces(atom, 2, ring.of(atom)))


def flatten(ring: Ring, term: Term, wanted: Callable[[Atom], bool] = lambda _: True) -> tuple[Factors, list[Index]]:
    """Opens the wanted sums in a product. Gives the factors, and the indices that are now summed outside them all."""
    factors: Factors = []
    bound: list[Index] = []
    for atom, exponent in term:
        if ring.kind(atom) is Kind.SUM and isinstance(exponent, int) and exponent > 0 and wanted(atom):
            ring.spend(exponent)
            for _ in range(exponent):
                (body,), own = ring.open(atom)
                factors += next(iter(body.terms))
                bound += own
        else:
            factors.append((atom, exponent))
    return factors, bound


def total(algebra: a.Algebra, body: Poly, bound: Sequence[Index]) -> Poly:
    """The sum of `body` over each index in `bound`, from 1 to its size."""
    ring = algebra.ring
    for index in bound:
        if (size := ring.literal(ring.sizes[index])) is not None and size <= WRITTEN_OUT:
            body = ring.add(algebra.reindex(body, {index: ring.fixed(ring.constant(k + 1))}) for k in range(size))
            return total(algebra, body, [other for other in bound if other != index])
    if not bound:
        return body
    ring.spend(4 * len(body))
    return ring.add(_total_term(algebra, term, c, list(bound)) for term, c in body)


def _total_term(algebra: a.Algebra, term: Term, c: fmpq, bound: list[Index]) -> Poly:
    ring = algebra.ring
    factors, inner = flatten(ring, term, lambda atom: any(index in bound for index in atom[1]))
    if inner:
        return total(algebra, ring.monomial(factors, c), bound + inner)
    for atom, exponent in term:
        if (contract := _CONTRACTIONS.get(ring.kind(atom))) and exponent > 0 and exponent.denominator == 1:
            rest = ring.monomial((*term, (atom, -1)), c)
            if found := contract(algebra, atom, rest, bound):
                return total(algebra, found[0], [index for index in bound if index != found[1]])
    outside, components = _components(term, bound)
    used = {index for (_, indices), _ in term for index in indices}
    counts = [_size(ring, index) for index in bound if index not in used]
    closed = [_close(algebra, component, own) for component, own in components]
    return ring.multiply([Poly(ring, {outside: c}), *counts, *closed])


def _size(ring: Ring, index: Index) -> Poly:
    return ring.values[ring.sizes[index] or 0]


def _contract_delta(algebra: a.Algebra, atom: Atom, rest: Poly, bound: list[Index]) -> tuple[Poly, Index] | None:
    for gone, kept in (atom[1], atom[1][::-1]):
        if gone in bound and algebra.within(kept, algebra.ring.sizes[gone]):
            return algebra.reindex(rest, {gone: kept}), gone
    return None


def _contract_inverse(algebra: a.Algebra, atom: Atom, rest: Poly, bound: list[Index]) -> tuple[Poly, Index] | None:
    """A plain matrix beside its own inverse leaves a delta."""
    ring = algebra.ring
    if ring.heads[atom[0]].arguments[0].atom is None:
        return None
    (body,), own = ring.open(atom)
    ((term, c),) = rest
    for side in (0, 1):
        joint, outer = atom[1][-2:][side], atom[1][-2:][1 - side]
        if joint not in bound or atom[1].count(joint) > 1 or ring.sizes[joint] != ring.sizes[own[0]]:
            continue
        match [item for item in term if joint in item[0][1]]:
            case [(other, 1)] if other[1].count(joint) == 1:
                for far in other[1]:
                    if far != joint and body.rename({own[1 - side]: joint, own[side]: far}).atom == other:
                        others = Poly(ring, {tuple(item for item in term if item[0] != other): c})
                        return others * delta(algebra, outer, far), joint
    return None


def _contract_root(algebra: a.Algebra, atom: Atom, rest: Poly, bound: list[Index]) -> tuple[Poly, Index] | None:
    """A symmetric root times itself leaves its square."""
    ring, ((term, c),) = algebra.ring, rest
    for joint, outer in (atom[1][-2:], atom[1][:-3:-1]) if ring.heads[atom[0]].symmetry else ():
        match [item for item in term if joint in item[0][1]]:
            case [(other, 1)] if joint in bound and atom[1].count(joint) == other[1].count(joint) == 1:
                far = other[1][-1] if other[1][-2:-1] == (joint,) else other[1][-2:][0]
                (body,), own = ring.open(atom)
                if (
                    other == ring.apply(atom[0], (*atom[1][:-2], joint, far))
                    and ring.sizes[joint] == ring.sizes[own[0]]
                ):
                    square = algebra.reindex(body, dict(zip(own, (outer, far), strict=True)))
                    return ring.monomial((*term, (other, -1)), c) * square, joint
    return None


_CONTRACTIONS = {Kind.DELTA: _contract_delta, Kind.INVERSE: _contract_inverse, Kind.ROOT: _contract_root}


def _components(term: Term, bound: list[Index]) -> tuple[Term, list[tuple[Term, set[Index]]]]:
    """The factors free of the bound indices, and the groups of factors that those indices join."""
    outside: Factors = []
    groups: list[tuple[Factors, set[Index]]] = []
    for item in term:
        own = {index for index in item[0][1] if index in bound}
        if not own:
            outside.append(item)
            continue
        joined = [group for group in groups if not own.isdisjoint(group[1])]
        groups = [group for group in groups if own.isdisjoint(group[1])]
        groups.append(([item, *(other for group in joined for other in group[0])], own.union(*(g[1] for g in joined))))
    return tuple(outside), [(tuple(sorted(factors)), own) for factors, own in groups]


def unbounded(ring: Ring) -> Index:
    """A size above every count, for a sum whose own limit varies."""
    return ring.fixed(ring.of((ring.head(Kind.ENTRY, "unbounded"), ())))


def _close(algebra: a.Algebra, term: Term, bound: set[Index]) -> Poly:
    ring = algebra.ring
    match term:
        case ((atom, 1),) if ring.kind(atom) is Kind.STEP and len(bound) == 1:
            # The indices below a limit number one less than it.
            (index,) = bound
            limit, size = ring.argument(atom) + algebra.number(index), ring.sizes[index]
            if index not in limit.indices and algebra.is_integer(limit):
                if size == unbounded(ring) and signs.sign(algebra, limit) == a.Sign.POSITIVE:
                    return limit - 1
                if (named := algebra.index(limit)) is not None and algebra.within(named, size):
                    return limit - 1
        case ((atom, int(degree)),) if ring.kind(atom) is Kind.INDEX and 0 < degree < 30:
            # Faulhaber's formula.
            bernoulli, upper = fmpq_poly.bernoulli_poly(degree + 1), _size(ring, atom[1][0]) + 1
            value = ring.add(upper**k * c for k, c in enumerate(bernoulli.coeffs()))
            return (value - ring.constant(bernoulli(1))) * fmpq(1, degree + 1)
    return ring.of(sum_atom(ring, term, bound))


def product(algebra: a.Algebra, body: Poly, index: Index) -> Poly:
    """The product of `body` over `index`, from 1 to its size."""
    ring = algebra.ring
    constant, factors = factor(body)
    results = []
    for atom, exponent in factors:
        base, times = unwrapped(ring, atom), ring.constant(fmpq(exponent.numerator, exponent.denominator))
        if ring.kind(atom) is Kind.POWER:
            base, inner = ring.open(atom)[0]
            times *= inner
        elif isinstance(exponent, int) and signs.sign(algebra, base) == a.Sign.NEGATIVE:
            base, constant = -base, constant * (-1) ** (exponent % 2)
        if index not in base.indices:
            results.append(powers.power(algebra, base, total(algebra, times, [index])))
        elif signs.sign(algebra, base) == a.Sign.POSITIVE:
            results.append(powers.exp(algebra, total(algebra, times * powers.log(algebra, base), [index])))
        else:
            # A root is taken before the product, which might hide a negative factor.
            inside, outside = ring.monomial([(atom, as_root(exponent))]), exponent.numerator
            results.append(ring.monomial([(ring.atom(Kind.PRODUCT, None, [inside], [index]), outside)]))
    return ring.multiply([powers.power(algebra, ring.constant(constant), _size(ring, index)), *results])


def as_root(exponent: Exponent) -> Exponent:
    return 1 if isinstance(exponent, int) else exponent / exponent.numerator


def gather(algebra: a.Algebra, poly: Poly) -> Poly:
    """Puts the fractions under sums of one size over a common denominator, so that they can cancel."""
    ring = algebra.ring
    kept: dict[Term, fmpq] = {}
    groups: dict[tuple[Index | None, ...], tuple[list[Index], list[Poly]]] = {}
    for term, c in poly:
        factors, bound = flatten(ring, term, lambda atom: any(_denominators(ring, ring.heads[atom[0]].arguments[0])))
        below = {index for atom in _denominators(ring, [(factors, c)]) for index in atom[1]}
        pivots = sorted(below.intersection(bound), key=lambda index: (ring.sizes[index], index))
        if not pivots:
            kept[term] = c
            continue
        sizes = tuple(ring.sizes[index] for index in pivots)
        shared, summands = groups.setdefault(sizes, ([ring.variable(size) for size in sizes], []))
        summand = total(algebra, ring.monomial(factors, c), [index for index in bound if index not in pivots])
        summands.append(summand.rename(dict(zip(pivots, shared, strict=True))))
    gathered = [total(algebra, cancel(ring.add(summands)), shared) for shared, summands in groups.values()]
    return ring.add([Poly(ring, kept), *gathered])


def summand(algebra: a.Algebra, poly: Poly) -> tuple[Poly, Index] | None:
    """What sums to `poly`, and over which new variable, if each term has one sum of some common size, or that size."""
    ring = algebra.ring
    sizes = dict.fromkeys(
        size for atom in poly.atoms if ring.kind(atom) is Kind.SUM for size in ring.heads[atom[0]].own
    )
    for index in map(ring.variable, sizes):
        parts = [_summand(algebra, term, c, index) for term, c in poly]
        if all(parts):
            return ring.add(parts), index
    return None


def _summand(algebra: a.Algebra, term: Term, c: fmpq, index: Index) -> Poly:
    """Zero if the term is not such a sum."""
    ring, size = algebra.ring, algebra.ring.sizes[index]
    factors, bound = flatten(ring, term, lambda atom: size in ring.heads[atom[0]].own)
    match [each for each in bound if ring.sizes[each] == size]:
        case [pivot]:
            others = [each for each in bound if each != pivot]
            return total(algebra, ring.monomial(factors, c), others).rename({pivot: index})
        case [] if (count := _size(ring, index).atom) and (count, 1) in term:
            return ring.monomial((*term, (count, -1)), c)
    return ring.zero


def _denominators(ring: Ring, terms: Iterable[tuple[Iterable[tuple[Atom, Exponent]], fmpq]]) -> list[Atom]:
    reducible = (Kind.BASE, Kind.SUM, Kind.ABS)
    return [atom for term, _ in terms for atom, exponent in term if exponent < 0 and ring.kind(atom) in reducible]


def settle_deltas(algebra: a.Algebra, poly: Poly) -> Poly:
    """Beside δ(i, j), writes i for j."""
    ring, settled = algebra.ring, []
    if not any(ring.kind(atom) is Kind.DELTA for atom in poly.atoms):
        return poly
    for term, c in poly:
        deltas = [atom for atom, exponent in term if ring.kind(atom) is Kind.DELTA and exponent == 1]
        rest = Poly(ring, {tuple(item for item in term if item[0] not in deltas): c})
        classes: dict[Index, Index] = {}
        for atom in deltas:
            ends = (classes.get(index, index) for index in atom[1])
            low, high = sorted(ends, key=lambda index: (index in ring.sizes, index))
            classes = {index: low if to == high else to for index, to in classes.items()} | {high: low}
        links = [delta(algebra, *pair) for pair in classes.items()]
        settled.append(ring.multiply([algebra.reindex(rest, classes), *links]))
    return ring.add(settled)
