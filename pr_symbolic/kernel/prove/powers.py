"""Powers, exponentials, logarithms, absolute values and indicators.

Each identity used here holds wherever its left side is defined. A logarithm is kept as log|x| for that reason.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import comb

from flint import fmpq, fmpz

from . import algebra as a
from . import signs, sums
from .factoring import base_atom, factor, reciprocal, unwrapped
from .ring import UNIT, Atom, Exponent, Kind, Poly, Ring, Undefined, as_exponent, as_fmpq

MOST_EXPANDED, MOST_TERMS = 24, 1500  # a higher or wider power of a sum is not multiplied out
LARGEST_FACTORED = 64  # bits


def _primes(number: fmpq) -> list[tuple[fmpz, int]]:
    found = []
    for whole, direction in ((abs(number.p), 1), (number.q, -1)):
        parts = whole.factor() if whole.bit_length() <= LARGEST_FACTORED else [(whole, 1)]
        found += [(prime, direction * int(times)) for prime, times in parts]
    return found


def _constant_power(ring: Ring, number: fmpq, exponent: Exponent) -> Poly:
    """For a positive number, or an exponent with an odd denominator."""
    ring.spend(abs(int(exponent)) * (number.height_bits() - 1) // 64)
    if isinstance(exponent, int):
        return ring.constant(number**exponent)
    roots = [(base_atom(ring.constant(fmpq(p))), as_exponent(k * exponent)) for p, k in _primes(number)]
    return ring.monomial(roots, -UNIT if number < 0 and exponent.numerator % 2 else UNIT)


def rational_power(algebra: a.Algebra, base: Poly, exponent: Exponent) -> Poly:
    ring = algebra.ring
    if isinstance(exponent, int) and exponent >= 0 and _expandable(base, exponent):
        return base**exponent
    if exponent == -1:
        return reciprocal(base)
    constant, factors = factor(base)
    if not constant:
        if exponent < 0:
            raise Undefined("a division by zero")
        return ring.zero
    if exponent.denominator % 2 == 0:
        return _even_root(algebra, constant, factors, exponent)
    raised = [(_unexpanded(ring, atom, e * exponent), as_exponent(e * exponent)) for atom, e in factors]
    return _constant_power(ring, constant, exponent) * ring.monomial(raised)


def _expandable(base: Poly, exponent: int) -> bool:
    return exponent <= 2 or (exponent <= MOST_EXPANDED and comb(len(base) + exponent - 1, exponent) <= MOST_TERMS)


def _unexpanded(ring: Ring, atom: Atom, exponent: Exponent) -> Atom:
    reduces = ring.heads[atom[0]].order and ring.kind(atom) is not Kind.ENTRY
    if reduces and not _expandable(value := unwrapped(ring, atom), abs(int(exponent))):
        return ring.atom(Kind.ALIAS, None, [value])
    return atom


def _even_root(
    algebra: a.Algebra, constant: fmpq, factors: tuple[tuple[Atom, Exponent], ...], exponent: Exponent
) -> Poly:
    """Takes out each factor whose sign is known or is squared away. The others stay under one root."""
    ring, direction = algebra.ring, 1 if constant > 0 else -1
    taken, doubtful = [_constant_power(ring, abs(constant), exponent)], []
    for atom, e in factors:
        sign = signs.sign(algebra, unwrapped(ring, atom))
        if e.denominator % 2 == 0 or sign in a.Sign.NONNEGATIVE:
            taken.append(ring.monomial([(atom, as_exponent(e * exponent))]))
        elif e.numerator % 2 == 0 or sign in a.Sign.NONPOSITIVE:
            taken.append(_absolute_power(algebra, atom, as_exponent(e * exponent)))
            direction *= -1 if e.numerator % 2 else 1
        else:
            doubtful.append((atom, e))
    if doubtful or direction < 0:
        # Where a factor that was taken out is zero, the rest may be negative.
        known = all(signs.sign(algebra, part) in a.Sign.NONZERO for part in taken)
        rest = ring.monomial(doubtful, fmpq(direction))
        if known or signs.sign(algebra, rest) in a.Sign.NONNEGATIVE:
            taken.append(ring.monomial([(rest.atom or base_atom(rest), exponent)]))
        else:
            taken += [_absolute_power(algebra, atom, as_exponent(e * exponent)) for atom, e in doubtful]
    return ring.multiply(taken)


def _absolute_power(algebra: a.Algebra, atom: Atom, exponent: Exponent) -> Poly:
    ring, value = algebra.ring, unwrapped(algebra.ring, atom)
    sign = signs.sign(algebra, value)
    if sign in a.Sign.NONNEGATIVE or exponent.numerator % 2 == 0:
        return ring.monomial([(atom, exponent)])
    if sign in a.Sign.NONPOSITIVE:
        odd = exponent.denominator % 2
        return -ring.monomial([(atom, exponent)]) if odd else ring.monomial([(base_atom(-value), exponent)])
    return ring.monomial([(ring.reduces(ring.atom(Kind.ABS, None, [value]), 2, value * value), exponent)])


def absolute(algebra: a.Algebra, value: Poly) -> Poly:
    constant, factors = factor(value)
    parts = [
        _absolute_power(algebra, atom, e) if e.denominator % 2 else algebra.ring.monomial([(atom, e)])
        for atom, e in factors
    ]
    return algebra.ring.multiply(parts) * abs(constant)


def power(algebra: a.Algebra, base: Poly, exponent: Poly) -> Poly:
    ring = algebra.ring
    if exponent.is_constant:
        return rational_power(algebra, base, as_exponent(exponent.offset))
    if base == ring.one:
        return base
    if signs.sign(algebra, base) == a.Sign.POSITIVE:
        return exp(algebra, exponent * log(algebra, base))
    if not base or not algebra.is_integer(exponent):
        return ring.of(ring.atom(Kind.POWER, "real", [base, exponent]))
    constant, factors = factor(base)
    parts = [rational_power(algebra, base, int(exponent.offset.p))]
    exponent -= ring.constant(exponent.offset)
    parts.append(power(algebra, ring.constant(abs(constant)), exponent))
    for atom, e in factors:
        value = unwrapped(ring, atom)
        if isinstance(e, int) and signs.sign(algebra, value) == a.Sign.NEGATIVE:
            value, constant = -value, constant * (-1) ** (e % 2)
        if signs.sign(algebra, value) == a.Sign.POSITIVE:
            parts.append(power(algebra, value, exponent * as_fmpq(e)))
        else:
            root = ring.monomial([(atom, sums.as_root(e))])
            parts.append(_integer_power(ring, root, exponent * e.numerator))
    if constant < 0:
        parts.append(_integer_power(ring, -ring.one, exponent))
    return ring.multiply(parts)


def _integer_power(ring: Ring, base: Poly, exponent: Poly) -> Poly:
    factors = [(ring.atom(Kind.POWER, None, [base, Poly(ring, {term: UNIT})]), int(c.p)) for term, c in exponent]
    if base.is_constant:
        factors = [(ring.reduces(atom, 2, ring.one), times) for atom, times in factors]
    return ring.monomial(factors)


def exp(algebra: a.Algebra, exponent: Poly) -> Poly:
    ring, parts = algebra.ring, []
    for term, c in exponent:
        unit = Poly(ring, {term: UNIT})
        if (atom := unit.atom) and ring.kind(atom) is Kind.LOG:
            parts.append(rational_power(algebra, absolute(algebra, ring.argument(atom)), as_exponent(c)))
        else:
            parts.append(ring.monomial([(ring.atom(Kind.EXP, None, [unit]), as_exponent(c))]))
    return ring.multiply(parts)


def log(algebra: a.Algebra, value: Poly) -> Poly:
    """The logarithm of the absolute value."""
    ring = algebra.ring
    constant, factors = factor(value)
    if not constant:
        raise Undefined("the logarithm of zero")
    numbers = [ring.of(ring.atom(Kind.LOG, None, [ring.constant(fmpq(p))])) * k for p, k in _primes(constant)]
    return ring.add([*numbers, *(_log_atom(algebra, atom) * as_fmpq(e) for atom, e in factors)])


def _log_atom(algebra: a.Algebra, atom: Atom) -> Poly:
    ring = algebra.ring
    arguments, own = ring.open(atom)
    match ring.kind(atom):
        case Kind.EXP:
            return arguments[0]
        case Kind.POWER:
            return arguments[1] * log(algebra, arguments[0])
        case Kind.PRODUCT:
            return sums.total(algebra, log(algebra, arguments[0]), own)
        case Kind.ABS | Kind.ALIAS:
            return log(algebra, arguments[0])
        case Kind.BASE if factor(arguments[0]) != (UNIT, ((atom, 1),)):
            return log(algebra, arguments[0])
    return ring.of(ring.atom(Kind.LOG, None, [unwrapped(ring, atom)]))


def _indicator(algebra: a.Algebra, kind: Kind, value: Poly, wanted: a.Sign) -> Poly:
    ring, sign = algebra.ring, signs.sign(algebra, value)
    if sign in wanted or not sign & wanted:
        return ring.constant(sign in wanted)
    reduced, direction = signs.essential(algebra, value)
    atom = ring.atom(kind, None, [reduced * direction if kind is Kind.STEP else reduced])
    return ring.of(ring.reduces(atom, 2, ring.of(atom)))


def step(algebra: a.Algebra, value: Poly) -> Poly:
    """1 where `value` is positive."""
    ring = algebra.ring
    if value.offset == 1 and {ring.kind(atom) for atom in value.atoms} == {Kind.INDEX} and algebra.is_integer(value):
        return step(algebra, value - 1) + null(algebra, value - 1)
    return _indicator(algebra, Kind.STEP, value, a.Sign.POSITIVE)


def null(algebra: a.Algebra, value: Poly) -> Poly:
    """1 where `value` is zero."""
    ring = algebra.ring
    for index in (*ring.variables(value), *ring.ranges):
        number = algebra.number(index)
        for other in (number - value, number + value):
            apart = len(other) < len(value) and index not in other.indices
            if apart and algebra.is_integer(other) and (same := algebra.index(other)) is not None:
                return sums.delta(algebra, index, same)
    return _indicator(algebra, Kind.NULL, value, a.Sign.ZERO)


HALF = Fraction(1, 2)

CONSTRUCTORS: dict[Kind, Callable[..., Poly]] = {
    Kind.ABS: absolute,
    Kind.EXP: exp,
    Kind.LOG: log,
    Kind.POWER: power,
    Kind.STEP: step,
    Kind.NULL: null,
}
