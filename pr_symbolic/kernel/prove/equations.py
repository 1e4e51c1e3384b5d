"""Proves a polynomial zero from the equations in force."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from . import ideals, matching, matrices, signs, sums
from .algebra import Algebra, Fact, Sign
from .equivalents import equivalents
from .factoring import coefficients, factor, numerator, reciprocal, unwrapped
from .ring import Atom, Index, Kind, Poly, Undefined

GLANCE, SEARCH = 12, 300  # multiples tried in a first look at each form of a goal, and in a full search

Cases = list[list[Fact]]
"""All the facts of at least one case hold."""


class Hypotheses(NamedTuple):
    """What the algebra's facts leave out, since most proofs do without. `random` heads may not be solved for."""

    equations: list[Poly]
    alternatives: list[Cases]
    invertible: list[matrices.Square]
    random: set[int]


class Equations:
    def __init__(self, algebra: Algebra, hypotheses: Callable[[], Hypotheses]) -> None:
        self.algebra, self.ring, self._hypotheses = algebra, algebra.ring, hypotheses

    @cached_property
    def known(self) -> Hypotheses:
        return self._hypotheses()

    @cached_property
    def zeros(self) -> list[Poly]:
        """The equations, and what follows from each in one step, without their factors that cannot vanish."""
        found: list[Poly] = []
        for equation in map(self.simplified, self.known.equations):
            found += [equation, *equivalents(self.algebra, equation, is_zero=True), *self._uninverted(equation)]
        return list(dict.fromkeys(self.ring.monomial((atom, 1) for atom in self.vanishing(z)) for z in found if z))

    def vanishing(self, zero: Poly) -> list[Atom]:
        atoms = (atom for atom, exponent in factor(zero)[1] if exponent > 0)
        return [atom for atom in atoms if signs.sign(self.algebra, unwrapped(self.ring, atom)) & Sign.ZERO]

    def simplified(self, poly: Poly) -> Poly:
        return sums.gather(self.algebra, sums.settle_deltas(self.algebra, poly))

    def is_zero(self, poly: Poly) -> bool:
        """Cheap moves come first."""
        if not numerator(poly) or not (top := numerator(poly := self.simplified(poly))):
            return True
        tried = []
        for problem in self._forms(poly, top):
            if self._in_ideal(*problem, GLANCE):
                return True
            tried.append(problem)
        return any(self._in_ideal(*problem) for problem in tried) or self._in_ideal(top, self.zeros, inserting=True)

    def _forms(self, poly: Poly, top: Poly) -> Iterator[tuple[Poly, list[Poly]]]:
        """Polynomials that vanish only if `poly` does, each with the equations to show it from."""
        yield top, self.zeros
        forms = [poly]
        if solved := self.eliminated(poly):
            forms.append(self.simplified(solved[0]))
            yield numerator(forms[-1]), solved[1]
        nonzero = (each for each, sign in self.algebra.stated if sign in Sign.NONZERO and len(each) > 1)
        others = chain(
            (other for form in forms for other in equivalents(self.algebra, form)),
            self._uninverted(top),
            (each for matrix in self.known.invertible for each in self._products(matrix, top)),
            (top * each for each in nonzero if self.zeros and not self.ring.variables(each)),
        )
        yield from ((numerator(self.simplified(other)), self.zeros) for other in others)

    def _in_ideal(self, goal: Poly, zeros: Sequence[Poly], most: int = SEARCH, inserting: bool = False) -> bool:
        if not goal:
            return True
        laws = ideals.matrix_laws(self.algebra, [goal, *zeros])
        identities = [law for law in laws if len(self.ring.variables(law.entry)) == 2] if inserting else []
        if inserting and not identities:
            return False
        known = [*zeros, *(law.entry for law in laws)]
        for more in (ideals.order_laws, ideals.alias_laws, ideals.determinant_laws):
            known += more(self.algebra, [goal])
        return bool(known) and ideals.in_ideal(self.algebra, goal, known, most, identities)

    def _uninverted(self, poly: Poly) -> Iterator[Poly]:
        """`poly` times each matrix whose inverse it holds: on either side, and then on both."""
        variables = self.ring.variables(poly)
        for atom in ideals.atoms_within(self.algebra, [poly], Kind.INVERSE) if variables else ():
            matrix = matrices.inside(self.algebra, atom)
            if set(self.ring.variables(matrix.entry)) <= {matrix.row, matrix.column, *variables}:
                yield from self._products(matrix, poly)
                both = poly
                for index in variables:
                    both = self._product(matrix, both, index) or both
                yield both

    def _products(self, matrix: matrices.Square, poly: Poly) -> Iterator[Poly]:
        transposed = matrices.Square(matrix.entry, matrix.column, matrix.row)
        sides = (self._product(m, poly, index) for index in self.ring.variables(poly) for m in (matrix, transposed))
        yield from dict.fromkeys(each for each in sides if each is not None)

    def _product(self, matrix: matrices.Square, poly: Poly, index: Index) -> Poly | None:
        if self.ring.sizes[index] != self.ring.sizes[matrix.row] or (
            index in matrix.entry.indices and index not in matrix[1:]
        ):
            return None
        link = self.ring.variable(self.ring.sizes[index])
        return sums.total(self.algebra, matrix.at(self.algebra, index, link) * poly.rename({index: link}), [link])

    def eliminated(self, goal: Poly) -> tuple[Poly, list[Poly]] | None:
        """The goal and the other equations, after solving each that is linear in a symbol and substituting."""
        waiting, kept, changed = list(self.zeros), list[Poly](), False
        while waiting:
            zero = waiting.pop(0)
            if (solution := self._solution(zero, goal)) is None:
                kept.append(zero)
                continue
            try:
                goal = self._substituted(goal, *solution)
                kept, waiting = ([numerator(self._substituted(z, *solution)) for z in zs] for zs in (kept, waiting))
            except Undefined:
                return None
            changed = True
        return (goal, kept) if changed else None

    def _solution(self, zero: Poly, goal: Poly) -> tuple[Atom, Poly] | None:
        ring, options = self.ring, list[tuple[tuple[int, ...], Atom, Poly, Poly]]()
        for atom in zero.atoms:
            if ring.kind(atom) is not Kind.ENTRY or atom[0] in self.known.random or ring.heads[atom[0]].order:
                continue
            parts = coefficients(zero, atom)
            if not parts.keys() <= {0, 1} or not set(ring.variables(zero)) <= set(atom[1]):
                continue
            nested = any(atom[0] in ring.heads[other[0]].mentions - {other[0]} for other in zero.atoms)
            if not nested and signs.sign(self.algebra, parts[1]) in Sign.NONZERO:
                rank = (atom[0] in ring.integers, atom[0] not in goal.mentions, len(parts[1]), len(options))
                options.append((rank, atom, parts[1], parts.get(0, ring.zero)))
        if not options:
            return None
        _, atom, slope, rest = min(options)
        return atom, -rest * reciprocal(slope)

    def _substituted(self, poly: Poly, atom: Atom, value: Poly) -> Poly:
        def entry(indices: tuple[Index, ...]) -> Poly | None:
            binding = next(matching.bindings(self.algebra, atom, (atom[0], indices), {}), None)
            return None if binding is None else self.algebra.reindex(value, binding)

        return self.algebra.substitute(poly, atom[0], entry)
