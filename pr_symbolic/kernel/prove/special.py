"""Trigonometric, gamma and rounding functions."""

from __future__ import annotations

from math import factorial

from flint import fmpq

from . import algebra as a
from . import powers
from .factoring import cancel, reciprocal
from .ring import UNIT, Kind, Poly, Ring, Term, Undefined

LONGEST_SHIFT = 40  # the most factors taken out of a factorial, and the highest multiple of an angle expanded

# The square of the sine at each multiple of π in the first quadrant that has a plain root.
_SQUARED_SINES = {(0, 1): (0, 1), (1, 6): (1, 4), (1, 4): (1, 2), (1, 3): (3, 4), (1, 2): (1, 1)}


def pi(ring: Ring) -> Poly:
    return _plain(ring, "pi")


def _plain(ring: Ring, name: str, *arguments: Poly) -> Poly:
    return ring.of(ring.atom(Kind.FUNCTION, name, arguments))


def function(algebra: a.Algebra, name: str, arguments: list[Poly]) -> Poly:
    ring = algebra.ring
    match name, arguments:
        case "sin" | "cos", [angle]:
            return _sine_and_cosine(algebra, angle)[name == "cos"]
        case "asin" | "atan" | "erf", [x]:
            return _odd(algebra, name, cancel(x))
        case "acos", [x]:
            return pi(ring) * fmpq(1, 2) - function(algebra, "asin", [x])
        case "gamma", [x]:
            return _gamma(algebra, x)
        case "factorial", [x]:
            return _gamma(algebra, x + 1)
        case "binom", [n, k]:
            return _binomial(algebra, n, k)
        case "sign", [x]:
            return powers.step(algebra, x) - powers.step(algebra, -x)
        case "max" | "min", [x, *others]:
            y = others[0] if len(others) == 1 else function(algebra, name, others)
            return (x + y + powers.absolute(algebra, x - y) * (1 if name == "max" else -1)) * fmpq(1, 2)
        case "floor", [x]:
            whole = Poly(ring, {term: c for term, c in x if algebra.is_integer(Poly(ring, {term: c}))})
            rest = x - whole
            return whole + (ring.constant(fmpq(rest.offset.floor())) if rest.is_constant else _plain(ring, name, rest))
        case "ceil", [x]:
            return -function(algebra, "floor", [-x])
    return _plain(ring, name, *arguments)


def _odd(algebra: a.Algebra, name: str, x: Poly) -> Poly:
    ring = algebra.ring
    if not x:
        return x
    if x.terms[max(x.terms)] < 0:
        return -_odd(algebra, name, -x)
    if name != "erf" and (square := x * x).is_constant:
        sine = square.offset if name == "asin" else square.offset / (1 + square.offset)
        for turn, value in _SQUARED_SINES.items():
            if fmpq(*value) == sine and x == powers.rational_power(algebra, square, powers.HALF):
                return pi(ring) * fmpq(*turn)
    return _plain(ring, name, x)


def _sine_and_cosine(algebra: a.Algebra, angle: Poly) -> tuple[Poly, Poly]:
    """By the addition formulas, down to single terms."""
    sine, cosine = algebra.ring.zero, algebra.ring.one
    for term, c in angle:
        times, (s, k) = _single_angle(algebra, term, abs(c))
        s = s if c > 0 else -s
        for _ in range(times):
            sine, cosine = sine * k + cosine * s, cosine * k - sine * s
    return sine, cosine


def _single_angle(algebra: a.Algebra, term: Term, c: fmpq) -> tuple[int, tuple[Poly, Poly]]:
    """An angle's sine and cosine, and how many times it goes into `c` times `term`."""
    ring = algebra.ring
    turns = Poly(ring, {term: UNIT}) * reciprocal(pi(ring))
    if turns == ring.one and c.q in (1, 2, 3, 4, 6):
        square = fmpq(*_SQUARED_SINES.get((1, int(c.q)), (0, 1)))
        sine, cosine = (powers.rational_power(algebra, ring.constant(x), powers.HALF) for x in (square, 1 - square))
        return int(c.p % (2 * c.q)), (sine, -cosine if c.q == 1 else cosine)
    if algebra.is_integer(turns * c):
        return 1, (ring.zero, powers.power(algebra, -ring.one, turns * c))
    inverted = len(term) == 1 and ring.heads[term[0][0][0]].name in ("asin", "atan")
    coarse = ring.angle_steps.get(term, UNIT if inverted else c)
    step = ring.angle_steps[term] = c.gcd(coarse)
    ring.refined |= step != coarse
    times = int(c / step) if c / step <= LONGEST_SHIFT else 1
    unit = Poly(ring, {term: c / times})
    if (atom := unit.atom) and (name := ring.heads[atom[0]].name) in ("asin", "atan"):
        x = ring.argument(atom)
        if name == "asin":
            return times, (x, powers.rational_power(algebra, ring.one - x * x, powers.HALF))
        cosine = powers.rational_power(algebra, x * x + 1, -powers.HALF)
        return times, (x * cosine, cosine)
    sine = _plain(ring, "sin", unit)
    return times, (sine, ring.of(ring.reduces(ring.atom(Kind.FUNCTION, "cos", [unit]), 2, ring.one - sine * sine)))


def _gamma(algebra: a.Algebra, x: Poly) -> Poly:
    """Moves the argument until its constant term is above 0 and at most 1."""
    ring, shift = algebra.ring, int(x.offset.ceil()) - 1
    if x.is_constant and x.offset.q == 1:
        if shift < 0:
            raise Undefined("the factorial of a negative integer")
        ring.spend(2 * shift)
        return ring.constant(fmpq(factorial(shift)))
    if abs(shift) > LONGEST_SHIFT:
        return _plain(ring, "gamma", x)
    start = x - shift
    half = start == ring.constant(fmpq(1, 2))
    value = powers.rational_power(algebra, pi(ring), powers.HALF) if half else _plain(ring, "gamma", start)
    return ring.multiply([value, *(start + k for k in range(shift)), *(reciprocal(x + k) for k in range(-shift))])


def _binomial(algebra: a.Algebra, n: Poly, k: Poly) -> Poly:
    ring = algebra.ring
    if k.is_constant and k.offset.q == 1 and 0 <= k.offset <= LONGEST_SHIFT:
        return ring.multiply((n - j) * fmpq(1, j + 1) for j in range(int(k.offset.p)))
    return _gamma(algebra, n + 1) * reciprocal(_gamma(algebra, k + 1) * _gamma(algebra, n - k + 1))
