"""Which signs a polynomial can have. An answer may allow too many, never too few."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from flint import arb, fmpq

from . import algebra as a
from . import cones, matching, powers
from .factoring import coefficients, factor, unwrapped
from .ring import UNIT, Atom, Exponent, Index, Kind, Poly, Term, as_fmpq

MOST_SQUARED = 20  # terms


@cache
def flipped(sign: a.Sign) -> a.Sign:
    return a.Sign(sign & 2 | (sign & 1) << 2 | sign >> 2)


@cache
def times(left: a.Sign, right: a.Sign) -> a.Sign:
    result = (left | right) & a.Sign.ZERO
    if left & a.Sign.POSITIVE:
        result |= right
    return result | flipped(right) if left & a.Sign.NEGATIVE else result


@cache
def plus(left: a.Sign, right: a.Sign) -> a.Sign:
    nonzero = (left | right) & a.Sign.NONZERO
    return a.Sign.ANY if nonzero == a.Sign.NONZERO else nonzero | left & right & a.Sign.ZERO


@cache
def _raised(sign: a.Sign, exponent: Exponent) -> a.Sign:
    if exponent < 0:
        sign &= a.Sign.NONZERO
    if exponent.numerator % 2 and exponent.denominator % 2:
        return sign
    return sign & a.Sign.ZERO | (a.Sign.POSITIVE if sign & a.Sign.NONZERO else 0)


def _of_number(c: fmpq) -> a.Sign:
    return a.Sign.POSITIVE if c > 0 else a.Sign.NEGATIVE if c else a.Sign.ZERO


def termwise(algebra: a.Algebra, terms: Iterable[tuple[Term, fmpq]]) -> a.Sign:
    """The quick answer, from the signs of the atoms alone."""
    total = a.Sign.ZERO
    for term, c in terms:
        product = _of_number(c)
        for atom, exponent in term:
            product = times(product, _raised(atom_sign(algebra, atom), exponent))
        if (total := plus(total, product)) == a.Sign.ANY:
            break
    return total


def atom_sign(algebra: a.Algebra, atom: Atom) -> a.Sign:
    if (known := algebra.atom_signs.get(atom)) is None:
        known = _intrinsic(algebra, atom)
        if known != a.Sign.POSITIVE:
            for pattern, bound in algebra.bounded.get(atom[0], ()):
                if any(True for _ in matching.bindings(algebra, pattern, atom, {})):
                    known &= bound
        # Facts that leave no sign contradict each other, which `Prover.contradictory` reports.
        known = algebra.atom_signs[atom] = known or a.Sign.ANY
    return known


def _intrinsic(algebra: a.Algebra, atom: Atom) -> a.Sign:
    ring, head = algebra.ring, algebra.ring.heads[atom[0]]
    if head.kind is Kind.EXP or head.name == "pi":
        return a.Sign.POSITIVE
    if head.kind in (Kind.DELTA, Kind.STEP, Kind.NULL):
        return a.Sign.NONNEGATIVE
    if head.kind is Kind.INDEX:
        return a.Sign.POSITIVE if ring.sizes[atom[1][0]] else a.Sign.ANY
    if not head.arguments or head.kind in (Kind.INVERSE, Kind.ROOT, Kind.DET, Kind.APPLY, Kind.OPAQUE, Kind.MEMBER):
        return a.Sign.ANY
    argument = ring.argument(atom)
    inner = termwise(algebra, argument)
    match head.kind:
        case Kind.BASE | Kind.ALIAS:
            return inner if inner != a.Sign.ANY else _of_constant(argument)
        case Kind.SUM | Kind.MEAN:
            return of_sum(algebra, inner, head.own)
        case Kind.PRODUCT | Kind.POWER:
            return inner | flipped(inner) if inner & a.Sign.NEGATIVE else inner | a.Sign.POSITIVE
        case Kind.ABS:
            return _raised(inner, 2)
        case Kind.LOG if inner in a.Sign.NONNEGATIVE:
            return termwise(algebra, argument - 1)
        case Kind.FUNCTION if head.name in ("atan", "asin", "erf"):
            return inner
        case Kind.FUNCTION if head.name == "gamma":
            return a.Sign.POSITIVE if inner == a.Sign.POSITIVE else a.Sign.NONZERO
    return a.Sign.ANY


def of_sum(algebra: a.Algebra, each: a.Sign, sizes: Iterable[Index | None]) -> a.Sign:
    nonempty = all(size and termwise(algebra, algebra.ring.values[size]) == a.Sign.POSITIVE for size in sizes)
    return plus(each, each) if nonempty else plus(each, each) | a.Sign.ZERO


def _of_constant(poly: Poly) -> a.Sign:
    ball = _enclose(poly)
    return a.Sign.POSITIVE if ball > 0 else a.Sign.NEGATIVE if ball < 0 else a.Sign.ANY


def _enclose(poly: Poly) -> arb:
    """A ball round a number such as π − ln 20. It is NaN if there is an unknown."""
    total = arb(0)
    for term, c in poly:
        product = arb(c)
        for atom, exponent in term:
            head = poly.ring.heads[atom[0]]
            if head.name == "pi":
                value = arb.pi()
            elif head.kind in (Kind.BASE, Kind.EXP, Kind.LOG):
                value = _enclose(head.arguments[0])
                value = value.exp() if head.kind is Kind.EXP else abs(value).log() if head.kind is Kind.LOG else value
            else:
                return arb("nan")
            product *= value ** as_fmpq(exponent)
        total += product
    return total


def sign(algebra: a.Algebra, poly: Poly) -> a.Sign:
    """The best answer, from the factors and the facts."""
    if poly.is_constant:
        return _of_number(poly.offset)
    if poly not in algebra.poly_signs:
        known = algebra.poly_signs[poly] = termwise(algebra, poly)
        if known.bit_count() > 1:
            constant, factors = factor(poly)
            product = _of_number(constant)
            for atom, exponent in factors:
                product = times(product, _raised(_factor_sign(algebra, atom), exponent))
            known &= product
            if known.bit_count() > 1 and len(factors) > 1:
                known = cones.narrow(algebra, poly, known)
            algebra.poly_signs[poly] = known or a.Sign.ANY
    return algebra.poly_signs[poly]


def _factor_sign(algebra: a.Algebra, atom: Atom) -> a.Sign:
    ring, known = algebra.ring, atom_sign(algebra, atom)
    if known.bit_count() == 1:
        return known
    value = unwrapped(ring, atom)
    if ring.kind(atom) is Kind.LOG:
        known &= sign(algebra, powers.absolute(algebra, ring.argument(atom)) - 1)
    elif ring.heads[atom[0]].name == "gamma" and sign(algebra, ring.argument(atom)) == a.Sign.POSITIVE:
        return a.Sign.POSITIVE
    elif ring.kind(atom) is Kind.BASE:
        known &= _quadratic(algebra, value)
    return cones.narrow(algebra, value, known) if known.bit_count() > 1 else known or a.Sign.ANY


def _quadratic(algebra: a.Algebra, poly: Poly) -> a.Sign:
    """By completing the square: 4a(ax² + bx + c) = (2ax + b)² + 4ac − b²."""
    for atom in poly.atoms if len(poly) <= MOST_SQUARED else ():
        parts = coefficients(poly, atom)
        if parts.keys() in ({0, 1, 2}, {1, 2}) and (lead := termwise(algebra, parts[2])).bit_count() == 1:
            excess = parts[2] * parts.get(0, algebra.ring.zero) * 4 - parts[1] * parts[1]
            # Squaring a root may bring in new atoms, and then this would not end.
            if set(excess.atoms) < set(poly.atoms):
                return times(lead, plus(a.Sign.NONNEGATIVE, sign(algebra, excess)))
    return a.Sign.ANY


def essential(algebra: a.Algebra, poly: Poly) -> tuple[Poly, int]:
    """What is left of a polynomial without its factors of fixed sign, and the sign of those."""
    constant, factors = factor(poly)
    direction, kept = (1 if constant > 0 else -1), list[tuple[Atom, Exponent]]()
    for atom, exponent in factors:
        known = _raised(atom_sign(algebra, atom), exponent)
        if known in (a.Sign.POSITIVE, a.Sign.NEGATIVE):
            direction *= 1 if known == a.Sign.POSITIVE else -1
        else:
            kept.append((atom, 1 if exponent.numerator % 2 and exponent.denominator % 2 else 2))
    return algebra.ring.monomial(kept, UNIT) if constant else algebra.ring.zero, direction


def learn(algebra: a.Algebra, fact: a.Fact) -> None:
    """Adds a fact, and what it says about single atoms."""
    ring, (poly, known) = algebra.ring, fact
    found: list[tuple[Atom, a.Sign]] = []
    if known in a.Sign.NONZERO:
        found += [(atom, a.Sign.NONZERO) for atom, _ in factor(poly)[1]]
    reduced, direction = essential(algebra, poly)
    facts = dict.fromkeys([fact, a.Fact(reduced, known if direction > 0 else flipped(known))])
    for each, its in facts:
        constant, factors = factor(each)
        if len(factors) == 1 and factors[0][1] == 1:
            found.append((factors[0][0], times(its, _of_number(constant))))
        for term, c in each if len(each) > 1 else ():
            if len(term) == 1 and term[0][1] == 1:
                others = flipped(termwise(algebra, (item for item in each if item[0] != term)))
                found.append((term[0][0], times(plus(its, others), _of_number(c))))
    algebra.stated.append(fact)
    algebra.facts.extend(facts)
    if known in (a.Sign.POSITIVE, a.Sign.NEGATIVE) and algebra.is_integer(poly):
        algebra.facts.append(a.Fact((poly if known == a.Sign.POSITIVE else -poly) - 1, a.Sign.NONNEGATIVE))
    for atom, bound in found:
        if bound != a.Sign.ANY:
            fresh = {index: ring.variable(ring.sizes[index]) for index in atom[1] if index in ring.sizes}
            algebra.bounded.setdefault(atom[0], []).append((ring.rename_term(((atom, 1),), fresh)[0][0], bound))
    algebra.atom_signs.clear()
    algebra.poly_signs.clear()
