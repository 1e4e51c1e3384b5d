"""Small matrices over any kind of scalar."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce
from operator import add, mul

from flint import acb_mat, arb, arb_mat, fmpq_mat

from ...tree import Unsupported
from .lifted import Lifted
from .outcomes import Meter, Quantity, Undefined, Unknown
from .scalars import is_exact, is_nonzero, plain, power, reciprocal, repeated, sign, whole


class Grid:
    """The value of a node that is not a scalar, even where its sizes happen to be 1. Entries go row by row."""

    __slots__ = ("entries", "height", "width")

    def __init__(self, height: int, width: int, entries: list[Quantity]) -> None:
        self.height, self.width, self.entries = height, width, entries

    @staticmethod
    def of(height: int, width: int, entry: Callable[[int, int], Quantity]) -> Grid:
        return Grid(height, width, [entry(r, c) for r in range(height) for c in range(width)])

    @staticmethod
    def identity(size: int) -> Grid:
        return Grid.of(size, size, lambda r, c: int(r == c))

    def __getitem__(self, place: tuple[int, int]) -> Quantity:
        return self.entries[place[0] * self.width + place[1]]

    @property
    def rows(self) -> list[list[Quantity]]:
        return [self.entries[r * self.width : (r + 1) * self.width] for r in range(self.height)]

    @property
    def transposed(self) -> Grid:
        if self.width == 1 or self.height == 1:
            return Grid(self.width, self.height, self.entries)
        return Grid(self.width, self.height, [x for c in range(self.width) for x in self.entries[c :: self.width]])

    def __neg__(self) -> Grid:
        return Grid(self.height, self.width, [-x for x in self.entries])

    def __matmul__(self, other: Grid) -> Grid:
        if self.width != other.height:
            raise Undefined
        if self.height == other.width == 1:
            return Grid(1, 1, [reduce(add, map(mul, self.entries, other.entries))])
        columns = [other.entries[c :: other.width] for c in range(other.width)]
        entries = [reduce(add, map(mul, row, column)) for row in self.rows for column in columns]
        return Grid(self.height, other.width, entries)


def entries_of(value: Quantity) -> list[Quantity]:
    return value.entries if type(value) is Grid else [value]


def like(model: Quantity, entries: list[Quantity]) -> Quantity:
    """These entries in the shape of `model`."""
    return Grid(model.height, model.width, entries) if type(model) is Grid else entries[0]


def as_grid(value: Quantity) -> Grid:
    return value if type(value) is Grid else Grid(1, 1, [value])


def plus(a: Quantity, b: Quantity) -> Quantity:
    """Beside a matrix, a scalar is the bare 0."""
    if type(a) is not Grid:
        return b if type(b) is Grid else a + b
    if type(b) is not Grid:
        return a
    if (a.height, a.width) != (b.height, b.width):
        raise Undefined
    return Grid(a.height, a.width, list(map(add, a.entries, b.entries)))


def scaled(value: Quantity, factor: Quantity) -> Quantity:
    if type(value) is Grid:
        return Grid(value.height, value.width, [x * factor for x in value.entries])
    return value * factor


def determinant(a: Grid, meter: Meter) -> Quantity:
    if all(map(is_exact, a.entries)):
        return fmpq_mat(a.rows).det()
    if not any(isinstance(x, Lifted) for x in a.entries):
        return arb_mat(a.rows).det()
    # Expansion by minors never divides, so it serves polynomials, and derivatives at a singular matrix.
    meter.spend(a.height << a.height + 2)
    minors: dict[int, Quantity] = {0: 1}
    for row in a.rows:
        larger: dict[int, Quantity] = {}
        for used, minor in minors.items():
            for c, x in enumerate(row):
                if not used >> c & 1:
                    term = -x * minor if (used >> c).bit_count() % 2 else x * minor
                    larger[used | 1 << c] = larger.get(used | 1 << c, 0) + term
        minors = larger
    return minors.popitem()[1]


def inverse(a: Grid) -> Grid:
    size = a.height
    if all(map(is_exact, a.entries)):
        try:
            return Grid(size, size, list(fmpq_mat(a.rows).inv().entries()))
        except ZeroDivisionError:
            raise Undefined from None
    rows = [row + unit for row, unit in zip(a.rows, Grid.identity(size).rows, strict=True)]
    for c in range(size):
        best = max(range(c, size), key=lambda r: arb(plain(rows[r][c])).abs_lower())
        if not is_nonzero(plain(rows[best][c])):
            raise Undefined if all(plain(row[c]) == 0 for row in rows[c:]) else Unknown
        rows[c], rows[best] = rows[best], rows[c]
        factor = reciprocal(rows[c][c])
        pivot = [x * factor for x in rows[c]]
        rows = [
            pivot if r == c else [x - row[c] * y for x, y in zip(row, pivot, strict=True)] for r, row in enumerate(rows)
        ]
    return Grid(size, size, [x for row in rows for x in row[size:]])


def matrix_power(a: Grid, exponent: Quantity, meter: Meter) -> Grid:
    """A power that is not whole is that of a symmetric matrix, through its eigenvalues."""
    if not (is_exact(exponent) and exponent.denominator == 1):
        return _symmetric_power(a, exponent, meter)
    n = whole(exponent)
    meter.spend(a.height**3 * (1 + abs(n) // 4))
    return repeated(Grid.__matmul__, a if n > 0 else inverse(a), abs(n)) if n else Grid.identity(a.height)


def _symmetric_power(a: Grid, exponent: Quantity, meter: Meter) -> Grid:
    size = a.height
    if all(a[r, c] == 0 for r in range(size) for c in range(size) if r != c):
        return Grid.of(size, size, lambda r, c: power(a[r, r], exponent) if r == c else 0)
    if any(isinstance(x, Lifted) for x in a.entries):
        raise Unsupported("a root of a matrix cannot be differentiated or averaged")
    if any(map(is_nonzero, asymmetry(a))):
        raise Undefined
    meter.spend(20 * size**3)
    try:
        eigenvalues, left, right = acb_mat(arb_mat(a.rows)).eig(left=True, right=True)
    except ValueError:
        raise Unknown from None
    powers = [power(eigenvalue.real, exponent) for eigenvalue in eigenvalues]
    return Grid.of(size, size, lambda r, c: sum((right[r, k] * left[k, c]).real * x for k, x in enumerate(powers)))


def asymmetry(a: Grid) -> list[Quantity]:
    if a.height != a.width:
        raise Undefined
    return [a[r, c] - a[c, r] for r in range(a.height) for c in range(r)]


def pivots(a: Grid) -> Iterator[tuple[Quantity, list[Quantity]]]:
    """Symmetric elimination: each pivot, with the entries below it. Those below a zero pivot are left alone."""
    rows = a.rows
    while rows:
        pivot, below = rows[0][0], [row[0] for row in rows[1:]]
        yield pivot, below
        factor = reciprocal(pivot) if below and sign(pivot) else 0
        rows = [[x - row[0] * factor * y for x, y in zip(row[1:], below, strict=True)] for row in rows[1:]]
