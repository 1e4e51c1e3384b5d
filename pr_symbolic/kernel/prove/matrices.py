"""Inverses, determinants and roots of a square matrix that is given by its general entry."""

from __future__ import annotations

from typing import NamedTuple

from . import algebra as a
from . import powers, sums
from .factoring import factor, reciprocal
from .ring import Atom, Index, Kind, Poly, Undefined


class Square(NamedTuple):
    entry: Poly
    row: Index
    column: Index

    def at(self, algebra: a.Algebra, row: Index, column: Index) -> Poly:
        return algebra.reindex(self.entry, {self.row: row, self.column: column})


def inside(algebra: a.Algebra, atom: Atom) -> Square:
    """The matrix of which `atom` is the determinant, or an entry of the inverse or root."""
    (entry,), (row, column) = algebra.ring.open(atom)
    return Square(entry, row, column)


def times(algebra: a.Algebra, left: Square, right: Square) -> Square:
    middle = algebra.ring.variable(algebra.ring.sizes[left.column])
    body = left.at(algebra, left.row, middle) * right.at(algebra, middle, left.column)
    return left._replace(entry=sums.total(algebra, body, [middle]))


def _scaled(algebra: a.Algebra, matrix: Square) -> tuple[Poly, Square]:
    """A scalar, and the matrix that it multiplies."""
    constant, factors = factor(matrix.entry)
    if not constant:
        raise Undefined("the zero matrix")
    varying = [item for item in factors if matrix.row in item[0][1] or matrix.column in item[0][1]]
    scale = algebra.ring.monomial([item for item in factors if item not in varying], constant)
    return scale, matrix._replace(entry=algebra.ring.monomial(varying))


def _diagonal(algebra: a.Algebra, matrix: Square) -> Poly | None:
    """The general diagonal entry, if all the others are zero."""
    delta = sums.delta(algebra, matrix.row, matrix.column).atom
    if all((delta, 1) in term for term in matrix.entry.terms):
        return matrix.at(algebra, matrix.row, matrix.row)
    return None


def _undone(algebra: a.Algebra, matrix: Square, kind: Kind) -> Square | None:
    """The matrix of which this is the inverse, or the root."""
    atom = matrix.entry.atom
    if atom is None or algebra.ring.kind(atom) is not kind:
        return None
    *others, row, column = atom[1]
    if {row, column} != {matrix.row, matrix.column} or row in others or column in others:
        return None
    return matrix._replace(entry=inside(algebra, atom).at(algebra, row, column))


def _written_out(algebra: a.Algebra, matrix: Square) -> tuple[list[Index], list[list[Poly]]] | None:
    ring = algebra.ring
    size = ring.literal(ring.sizes[matrix.row])
    if size is None or size > sums.WRITTEN_OUT:
        return None
    positions = [ring.fixed(ring.constant(k + 1)) for k in range(size)]
    return positions, [[matrix.at(algebra, i, j) for j in positions] for i in positions]


def _cofactor(algebra: a.Algebra, rows: list[list[Poly]], i: int, j: int) -> Poly:
    minor = [row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]]
    return _laplace(algebra, minor) * (-1 if (i + j) % 2 else 1)


def _laplace(algebra: a.Algebra, rows: list[list[Poly]]) -> Poly:
    if not rows:
        return algebra.ring.one
    return algebra.ring.add(entry * _cofactor(algebra, rows, 0, j) for j, entry in enumerate(rows[0]) if entry)


def _atom(algebra: a.Algebra, kind: Kind, matrix: Square) -> Poly:
    return algebra.ring.of(algebra.ring.atom(kind, None, [matrix.entry], [matrix.row, matrix.column]))


def inverse(algebra: a.Algebra, matrix: Square) -> Poly:
    """The general entry of the inverse, in the same two indices."""
    if explicit := _written_out(algebra, matrix):
        positions, rows = explicit
        adjugate = algebra.ring.add(
            sums.delta(algebra, matrix.row, r) * sums.delta(algebra, matrix.column, c) * _cofactor(algebra, rows, j, i)
            for i, r in enumerate(positions)
            for j, c in enumerate(positions)
        )
        return adjugate * reciprocal(_laplace(algebra, rows))
    if (diagonal := _diagonal(algebra, matrix)) is not None:
        return sums.delta(algebra, matrix.row, matrix.column) * reciprocal(diagonal)
    scale, matrix = _scaled(algebra, matrix)
    original = _undone(algebra, matrix, Kind.INVERSE)
    return reciprocal(scale) * (original.entry if original else _atom(algebra, Kind.INVERSE, matrix))


def determinant(algebra: a.Algebra, matrix: Square) -> Poly:
    ring = algebra.ring
    if explicit := _written_out(algebra, matrix):
        return _laplace(algebra, explicit[1])
    if (diagonal := _diagonal(algebra, matrix)) is not None:
        return sums.product(algebra, diagonal, matrix.row)
    scale, matrix = _scaled(algebra, matrix)
    if original := _undone(algebra, matrix, Kind.INVERSE):
        value = reciprocal(determinant(algebra, original))
    elif original := _undone(algebra, matrix, Kind.ROOT):
        value = powers.rational_power(algebra, determinant(algebra, original), powers.HALF)
    else:
        value = _atom(algebra, Kind.DET, matrix)
    return powers.power(algebra, scale, ring.values[ring.sizes[matrix.row] or 0]) * value


def root(algebra: a.Algebra, matrix: Square) -> Poly:
    """The general entry of the symmetric square root."""
    if (diagonal := _diagonal(algebra, matrix)) is not None:
        return sums.delta(algebra, matrix.row, matrix.column) * powers.rational_power(algebra, diagonal, powers.HALF)
    return _atom(algebra, Kind.ROOT, matrix)


def laws(algebra: a.Algebra, atom: Atom) -> list[Square]:
    """The matrices that are zero because of what an inverse or a root is."""
    ring, matrix = algebra.ring, inside(algebra, atom)
    own = matrix._replace(entry=ring.of(ring.apply(atom[0], (*atom[1][:-2], matrix.row, matrix.column))))
    if ring.kind(atom) is Kind.INVERSE:
        identity = sums.delta(algebra, matrix.row, matrix.column)
        zeros = [times(algebra, *pair).entry - identity for pair in ((matrix, own), (own, matrix))]
        if squared := _undone(algebra, matrix, Kind.ROOT):
            zeros.append(times(algebra, own, own).entry - inverse(algebra, squared))
            zeros += [times(algebra, *pair).entry - matrix.entry for pair in ((squared, own), (own, squared))]
    else:
        zeros = [times(algebra, own, matrix).entry - times(algebra, matrix, own).entry]
    return [matrix._replace(entry=zero) for zero in zeros if zero]
