"""Entrywise functions that NumPy lacks, or that overflow or cancel when they are written out."""

import math
from collections.abc import Callable

import numpy as np

from .checks import Array, Numbers, defined, require


def softplus_excess(z: Numbers) -> Numbers:
    """log(1 + eᶻ) − max(z, 0), which is the same for z and −z."""
    return np.log1p(np.exp(-np.abs(z)))


def times_log(x: Numbers, y: Numbers, problem: str) -> Numbers:
    """x log y, which is 0 where both are."""
    vanishes = (x == 0) & (y == 0)
    require(vanishes | np.logical_not(y <= 0), problem)
    return x * np.log(y + vanishes)


def log_product(values: Array, problem: str) -> Numbers:
    """The logarithm of the product along the last axis."""
    require(np.sign(values).prod(axis=-1) > 0, problem)
    return np.log(np.abs(values)).sum(axis=-1)


def powers_from_zero(x: Numbers, count: int, problem: str) -> Array:
    """x⁰ to the power count − 1, along a new last axis. If any is too large, the last is."""
    powers = np.empty((count, *np.shape(x)))
    powers[:1] = 1
    for k in range(1, count):
        np.multiply(powers[k - 1], x, out=powers[k, ...])
    defined(powers[-1:], problem)
    return powers.transpose(*range(1, powers.ndim), 0)


def _entrywise(function: Callable[..., float], *arguments: Numbers) -> Numbers:
    def total(*numbers: float) -> float:
        try:
            return function(*numbers)
        except ValueError:
            return math.nan

    return np.asarray(np.frompyfunc(total, len(arguments), 1)(*arguments), dtype=np.float64)[()]


def error_function(x: Numbers) -> Numbers:
    return _entrywise(math.erf, x)


def gamma_function(x: Numbers) -> Numbers:
    return _entrywise(math.gamma, x)


def log_gamma(x: Numbers) -> Numbers:
    """NaN where Γ is not positive."""
    return np.where((x > 0) | (np.floor(x) % 2 == 0), _entrywise(math.lgamma, x), np.nan)[()]


def digamma_function(x: Numbers) -> Numbers:
    """The recurrence carries x past 12, where the asymptotic series is exact to rounding. Below 0 it reflects."""
    x = np.asarray(x, dtype=np.float64)
    start = np.where(x > 0, x, 1 - x)
    z = start + 12
    series = np.polyval([1 / 12, -691 / 32760, 1 / 132, -1 / 240, 1 / 252, -1 / 120, 1 / 12, 0], z**-2)
    value = np.log(z) - 0.5 / z - series - sum(1 / (start + k) for k in range(12))
    return np.where(x > 0, value, value - np.pi / np.tan(np.pi * (x % 1)))[()]


def _binomial(n: float, k: float) -> float:
    if k % 1:
        return math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1)
    if n >= 0 and n % 1 == 0:
        k = min(k, n - k)
        if k > 1030:
            raise OverflowError
        return float(math.comb(int(n), int(k))) if k >= 0 else 0.0
    return math.prod((n - i) / (i + 1) for i in range(int(k))) if k >= 0 else 0.0


def binomial_coefficient(n: Numbers, k: Numbers) -> Numbers:
    return _entrywise(_binomial, n, k)


def log_binomial(n: Numbers, k: Numbers, problem: str) -> Numbers:
    """−∞ where the coefficient is 0."""
    inside = (k >= 0) & (k <= n)
    require(inside | ((n >= 0) & (n % 1 == 0) & (k % 1 == 0)), problem)
    return np.where(inside, log_gamma(n + 1) - log_gamma(k + 1) - log_gamma(n - k + 1), -np.inf)[()]


def common_divisor(a: Numbers, b: Numbers) -> Numbers:
    return _entrywise(lambda p, q: math.nan if p % 1 or q % 1 else math.gcd(int(p), int(q)), a, b)


def common_multiple(a: Numbers, b: Numbers) -> Numbers:
    return _entrywise(lambda p, q: math.nan if p % 1 or q % 1 else math.lcm(int(p), int(q)), a, b)
