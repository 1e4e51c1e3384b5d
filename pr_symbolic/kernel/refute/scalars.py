"""Real arithmetic with its domains: exact where it can be, and in balls elsewhere."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from flint import arb, fmpq, fmpz

from ...tree import Unsupported
from .lifted import Dual, Lifted, NotPolynomial, Polynomial
from .outcomes import PRECISE, Quantity, Undefined, Unknown

HALF = fmpq(1, 2)
_EXACT_BITS = 6000  # a longer power or factorial becomes a ball
_EXACT_FACTORIAL = 600


def is_exact(x: Quantity) -> bool:
    return type(x) is fmpq or type(x) is int


def exact(value: Fraction) -> Quantity:
    numerator, denominator = value.as_integer_ratio()
    return numerator if denominator == 1 else fmpq(numerator, denominator)


def fraction(x: Quantity) -> Fraction:
    """An exact number, or the middle of a ball."""
    if type(x) is arb:
        if not abs(x) < 1 << _EXACT_BITS:
            raise Unknown
        x = 0 if abs(x.mid()) < fmpq(1, 1 << _EXACT_BITS) else x.mid().fmpq()
    return Fraction(int(x.numerator), int(x.denominator))


def nearby(x: Quantity, denominator: int) -> Quantity:
    """The closest fraction whose denominator is no larger than this."""
    return exact(fraction(x).limit_denominator(denominator))


def bounded(x: Quantity) -> Quantity:
    """The same value, as a ball if it is an exact number that has grown too long to be quick."""
    return arb(x) if _length(x) > _EXACT_BITS else x


def _length(x: Quantity) -> int:
    return x.bit_length() if type(x) is int else x.height_bits() if type(x) is fmpq else 0


def plain(x: Quantity) -> Quantity:
    """The value without its derivatives."""
    while type(x) is Dual:
        x = x.value
    if type(x) is Polynomial:
        raise NotPolynomial(x)
    return x


def sign(x: Quantity) -> int:
    """The side of zero. Every branch is taken here, so a derivative at a kink is undefined."""
    if isinstance(x, Lifted):
        if side := sign(plain(x)):
            return side
        raise Undefined
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise Unknown


def is_nonzero(x: Quantity) -> bool:
    """False for a ball that holds zero."""
    return bool(x > 0 or x < 0)


def whole(x: Quantity) -> int:
    """The value as an integer, where nothing else has a meaning."""
    if type(x) is int:
        return x
    if type(x) is Dual:
        raise Undefined
    x = _tidy(plain(x))
    if type(x) is arb:
        raise Unknown if x.contains_integer() else Undefined
    if x.denominator != 1:
        raise Undefined
    return int(x.numerator)


def _tidy(x: Quantity) -> Quantity:
    if type(x) is arb:
        if not x.is_finite():
            raise Unknown
        if x.is_exact() and x.is_integer() and abs(x) < 1 << 64:
            return int(x.fmpq())
    return x


def reciprocal(x: Quantity) -> Quantity:
    if type(x) is Dual:
        value = reciprocal(x.value)
        return x.chained(value, -value * value)
    if not sign(x):
        raise Undefined
    return fmpq(1, x) if type(x) is int else 1 / x


def power(base: Quantity, exponent: Quantity) -> Quantity:
    """Odd roots are real, and 0^0 is 1."""
    if type(exponent) is not int:
        if isinstance(exponent, Lifted):
            return apply("exp", exponent * apply("log", base))
        if type(exponent := _tidy(exponent)) is fmpq and exponent.denominator == 1:
            exponent = int(exponent.numerator)
    if type(exponent) is int:
        return _whole_power(base, exponent)
    side = sign(base)
    if side < 0 and type(exponent) is arb and exponent.contains_integer():
        raise Unknown
    if side < 0 and (type(exponent) is arb or exponent.denominator % 2 == 0):
        raise Undefined(base)
    if type(base) is Dual:
        value = power(base.value, exponent)
        return base.chained(value, exponent * value * reciprocal(base.value))
    if side == 0:
        if sign(exponent) <= 0:
            raise Undefined
        return 0
    if side < 0:
        return power(-base, exponent) * (-1 if exponent.numerator % 2 else 1)
    if is_exact(base) and type(exponent) is fmpq and (root := _exact_root(fmpq(base), exponent.denominator)):
        return _whole_power(root, int(exponent.numerator))
    return _tidy(arb(base).sqrt() if exponent == HALF else arb(base) ** arb(exponent))


def _exact_root(x: fmpq, degree: fmpz) -> Quantity:
    if degree > x.height_bits():
        return 1 if x == 1 else None
    root = fmpq(x.numerator.root(int(degree)), x.denominator.root(int(degree)))
    return root if root ** int(degree) == x else None


def _whole_power(base: Quantity, n: int) -> Quantity:
    if n <= 0:
        return _whole_power(reciprocal(base), -n) if n else 1
    kind = type(base)
    if kind is fmpq or kind is int:
        if _length(base) * n <= _EXACT_BITS:
            return base**n
        if base in (-1, 0, 1):
            return base if n % 2 else base * base
        base = arb(base)
    if kind is Dual:
        lower = _whole_power(base.value, n - 1)
        return base.chained(lower * base.value, lower * n)
    if n.bit_length() > PRECISE:
        raise Unknown
    if kind is not Polynomial and is_nonzero(base):
        return _tidy(base**n)
    # FLINT's power of a ball around zero is NaN.
    return repeated(lambda a, b: a * b, base, n)


def repeated(times: Callable[[Quantity, Quantity], Quantity], base: Quantity, n: int) -> Quantity:
    """The product of n ≥ 1 equal factors, by squaring."""
    result = base
    for bit in bin(n)[3:]:
        result = times(result, result)
        if bit == "1":
            result = times(result, base)
    return result


class _Smooth(NamedTuple):
    """`slope` takes the argument and the value. `margin` is positive in the domain, or zero on a `closed` edge."""

    value: Callable[[arb], arb]
    slope: Callable[[Quantity, Quantity], Quantity]
    margin: Callable[[Quantity], Quantity] | None = None
    closed: bool = False


_SMOOTH = {
    "exp": _Smooth(arb.exp, lambda _, y: y),
    "log": _Smooth(arb.log, lambda x, _: reciprocal(x), lambda x: x),
    "sin": _Smooth(arb.sin, lambda x, _: apply("cos", x)),
    "cos": _Smooth(arb.cos, lambda x, _: -apply("sin", x)),
    "asin": _Smooth(arb.asin, lambda x, _: power(1 - x * x, -HALF), lambda x: 1 - x * x, closed=True),
    "acos": _Smooth(arb.acos, lambda x, _: -power(1 - x * x, -HALF), lambda x: 1 - x * x, closed=True),
    "atan": _Smooth(arb.atan, lambda x, _: reciprocal(1 + x * x)),
    "erf": _Smooth(arb.erf, lambda x, _: apply("exp", -x * x) * (2 / arb.const_sqrt_pi())),
    "gamma": _Smooth(arb.gamma, lambda x, y: y * apply("digamma", x)),
    "digamma": _Smooth(arb.digamma, lambda x, _: _hurwitz(2, x)),
}


def _hurwitz(order: int, x: Quantity) -> Quantity:
    """The sum of (x + k)^-order over k ≥ 0, which gives every derivative of the digamma function."""
    if type(x) is Dual:
        return x.chained(_hurwitz(order, x.value), _hurwitz(order + 1, x.value) * -order)
    return _tidy(arb(order).zeta(arb(plain(x))))


def apply(name: str, *arguments: Quantity) -> Quantity:
    """A function of the core language, by its name."""
    if (smooth := _SMOOTH.get(name)) is None:
        if name not in _PIECEWISE:
            raise Unsupported(f"{name} cannot be evaluated")
        return _PIECEWISE[name](*arguments)
    (x,) = arguments
    if smooth.margin and sign(plain(margin := smooth.margin(x))) < (0 if smooth.closed else 1):
        raise Undefined(margin)
    if type(x) is Dual:
        value = apply(name, x.value)
        return x.chained(value, smooth.slope(x.value, value))
    if name in ("gamma", "digamma") and is_exact(x) and x.denominator == 1:
        if x <= 0:
            raise Undefined
        if name == "gamma":
            return _factorial(x - 1)
    return _tidy(smooth.value(arb(plain(x))))


def _factorial(x: Quantity) -> Quantity:
    if (n := whole(x)) < 0:
        raise Undefined
    return math.factorial(n) if n <= _EXACT_FACTORIAL else _tidy(arb(n + 1).gamma())


def _binomial(top: Quantity, bottom: Quantity) -> Quantity:
    k = whole(bottom)
    if is_exact(top) and top.denominator == 1 and top >= 0:
        k = min(k, whole(top) - k)
    if k > _EXACT_FACTORIAL:
        return _factorial(top) * reciprocal(_factorial(k) * _factorial(top - k))
    product: Quantity = int(k >= 0)
    for j in range(k):
        product = bounded(product * (top - j) * fmpq(1, j + 1))
    return product


def floor(x: Quantity) -> int:
    value = plain(x)
    if type(value) is not arb:
        below = value.numerator // value.denominator
    elif not abs(value) < 1 << PRECISE or (below := value.floor().unique_fmpz()) is None:
        raise Unknown
    sign(x - below)  # a derivative is undefined at the step
    return int(below)


def _ceiling(x: Quantity) -> int:
    return -floor(-x)


def _remainder(a: Quantity, b: Quantity) -> Quantity:
    return a - b * floor(a * reciprocal(b))


def _absolute(x: Quantity) -> Quantity:
    return x * sign(x) if isinstance(x, Lifted) else abs(x)


def _larger(a: Quantity, b: Quantity) -> Quantity:
    if arb in (type(a), type(b)) and not isinstance(a, Lifted) and not isinstance(b, Lifted) and not is_nonzero(a - b):
        return arb(a).max(arb(b))
    return a if sign(a - b) >= 0 else b


def _largest(*xs: Quantity) -> Quantity:
    return reduce(_larger, xs)


_PIECEWISE: dict[str, Callable[..., Quantity]] = {
    "abs": _absolute,
    "sign": sign,
    "floor": floor,
    "ceil": _ceiling,
    "max": _largest,
    "min": lambda *xs: -_largest(*(-x for x in xs)),
    "mod": _remainder,
    "gcd": lambda *xs: math.gcd(*map(whole, xs)),
    "lcm": lambda *xs: math.lcm(*map(whole, xs)),
    "factorial": _factorial,
    "binom": _binomial,
}
