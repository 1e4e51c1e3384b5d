"""The kinds of values that a point is drawn from, and the order in which they are tried."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from hashlib import blake2b
from typing import NamedTuple, TypeVar

from flint import fmpq

from ...tree import Key
from .outcomes import Quantity
from .scalars import exact

T = TypeVar("T")
Cell = tuple[Key, tuple[int, ...]]
"""A symbol, or one member of a family."""


class Stream:
    """Random choices that depend on the name alone. Seeding `random.Random` costs more than a whole evaluation."""

    __slots__ = ("_state",)

    def __init__(self, *name: object) -> None:
        self._state = int.from_bytes(blake2b(repr(name).encode(), digest_size=8).digest())

    def below(self, bound: int) -> int:
        self._state = (self._state * 6364136223846793005 + 1442695040888963407) & 0xFFFFFFFFFFFFFFFF
        return (self._state >> 33) % bound

    def choice(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def sign(self) -> int:
        return 1 - 2 * self.below(2)

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self.below(1 << 30))


class Variant(NamedTuple):
    """Everything that decides the values of a point.

    Sizes are dealt out in turn, so that they differ, or drawn at random if `shuffled`. `pins` overrule both.
    With `edges`, values often sit on a closed bound, and a semidefinite matrix is often singular.
    """

    seed: int
    palette: str
    sizes: tuple[int, ...]
    shuffled: bool = False
    edges: bool = False
    constants: tuple[Fraction, ...] = ()
    pins: tuple[tuple[Cell, int], ...] = ()

    @property
    def is_extreme(self) -> bool:
        """Values may be so large that unequal things agree to any precision, as tanh(1000) and 1 do."""
        return self.palette in ("wide", "large", "constants", "far")

    def number(self, stream: Stream) -> Quantity:
        return _PALETTES[self.palette](stream, self)


def _generic(stream: Stream, start: int = 7, count: int = 90) -> Quantity:
    # In lowest terms the denominator is even, so a power of a negative number is not an odd root by accident.
    numerator = 2 * (start + stream.below(count)) + 1
    return fmpq(numerator + 2 * (numerator % 37 == 0), 74)


def _near_constant(stream: Stream, variant: Variant) -> Quantity:
    c = exact(stream.choice(variant.constants))
    step = stream.choice((fmpq(1, 1000), fmpq(1, 2), 1))
    value = stream.choice((c, c, c + step, c - step, c + step, c - step, 2 * c, c * c + step, 1 / fmpq(c)))
    return value if stream.below(3) else -value


_PALETTES: dict[str, Callable[[Stream, Variant], Quantity]] = {
    "positive": lambda s, _: _generic(s),
    "negative": lambda s, _: -_generic(s),
    "mixed": lambda s, _: _generic(s) * s.sign(),
    "opposite": lambda s, _: -_generic(s) * s.sign(),
    "fraction": lambda s, _: _generic(s, 1, 35),
    "small": lambda s, _: _generic(s, 1, 35) * s.sign(),
    "medium": lambda s, _: _generic(s, 7, 450) * s.sign(),
    "counting": lambda s, _: 1 + s.below(7),
    "whole": lambda s, _: s.below(9) - 4,
    "ternary": lambda s, _: s.below(3) - 1,
    "halves": lambda s, _: fmpq(s.below(13) - 6, 2),
    "sparse": lambda s, _: _generic(s) * s.sign() * s.below(2),
    "equal": lambda _, variant: _generic(Stream(variant.seed)) * (1 if variant.seed % 2 else -1),
    "tiny": lambda s, _: _generic(s) * s.sign() / s.choice((100, 10**4)),
    "large": lambda s, _: _generic(s) * s.sign() * s.choice((11, 101, 1001)),
    "wide": lambda s, _: _generic(s) * s.sign() * s.choice((fmpq(1, 1000), fmpq(1, 10), 1, 1, 11, 301)),
    "constants": _near_constant,
    "far": lambda s, variant: _generic(s, 40) * exact(max(variant.constants)) * (1 if variant.seed % 2 else -1),
    "ones": lambda s, _: 1 + s.below(2),
    "plain": lambda s, _: s.choice((1, 1, 2, 0, -1, 3)),
}

_FIRST = (Variant(0, "positive", (3, 2, 4)), Variant(1, "mixed", (2, 3, 3, 4)), Variant(1, "opposite", (2, 3, 2)))
_RETRIES = ("counting", "fraction", "mixed", "positive", "small", "medium", "whole", "negative")
_RETRY_SIZES = ((3, 2, 2), (2, 4, 3), (4, 2, 3), (2, 2, 3), (3, 3, 2), (1, 2, 3), (5, 2, 4))
_THOROUGH = (
    "mixed", "whole", "negative", "ternary", "wide", "constants", "medium", "small", "sparse", "large",
    "equal", "halves", "constants", "tiny", "counting", "far", "far", "fraction", "constants", "ternary",
)  # fmt: skip
_THOROUGH_SIZES = ((1,), (4, 3, 5), (1, 2, 3), (2, 1), (3, 4, 1), (2,), (1, 2, 3), (3,), (1, 2, 2, 5), (1, 2), (2, 3))


def ordinary() -> Iterator[Variant]:
    """Three generic points, which give each symbol both signs; then others, for where those are of no use."""
    yield from _FIRST
    for k in range(45):
        yield Variant(2 + k, _RETRIES[k % len(_RETRIES)], _RETRY_SIZES[k % len(_RETRY_SIZES)], shuffled=k > 13)


def unusual(constants: tuple[Fraction, ...], any_size: bool) -> Iterator[Variant]:
    """Where a claim that holds for ordinary values may still fail. `any_size` says that sizes cost nothing."""
    near = tuple(
        sorted({int(c) * k + step for c in constants if c < 1e6 for k, step in ((1, 0), (1, 1), (2, 2))} - {0})
    )
    for k in range(2 * len(_THOROUGH)):
        palette = _THOROUGH[k % len(_THOROUGH)]
        sizes: tuple[int, ...] = _THOROUGH_SIZES[k % len(_THOROUGH_SIZES)]
        if any_size and k % 2:
            sizes = near if palette == "constants" and near else (1, 2, 3, 4, 5, 6, 7, 9, 12, 20, 41, 100)
        own = (constants or (Fraction(1),)) if palette in ("constants", "far") else ()
        yield Variant(100 + k, palette, sizes, shuffled=k > 4, edges=k % 3 != 2, constants=own)
