"""Searches for a proof of a claim about signs from facts about signs. Cheap moves come first."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from . import cones, ideals, matching, matrices, signs, sums
from .algebra import Algebra, Fact, Sign
from .equivalents import equivalents
from .factoring import coefficients, factor, numerator, reciprocal, unwrapped
from .ring import Atom, Index, Kind, Poly, Undefined

Cases = list[list[Fact]]
"""All the facts of at least one case hold."""

MOST_SPLITS = 3


class Hypotheses(NamedTuple):
    """What the algebra's facts leave out, since most proofs do without."""

    equations: list[Poly]
    alternatives: list[Cases]
    invertible: list[matrices.Square]


class Reasoner:
    """`fixed` are the heads that may not be solved for."""

    def __init__(
        self, algebra: Algebra, hypotheses: Callable[[], Hypotheses], fixed: set[int], splits: int = 0
    ) -> None:
        self.algebra, self.ring, self.fixed, self.splits = algebra, algebra.ring, fixed, splits
        self._hypotheses = hypotheses

    @cached_property
    def known(self) -> Hypotheses:
        return self._hypotheses()

    @cached_property
    def zeros(self) -> list[Poly]:
        """The equations without their factors that cannot vanish, and what follows from each in one step."""
        algebra, found = self.algebra, list[Poly]()
        for equation in self.known.equations:
            simple = self.simplified(equation)
            found += [simple, *equivalents(algebra, simple, is_zero=True), *self._uninverted(simple)]
        return [
            zero
            for zero in dict.fromkeys(self.ring.monomial((atom, 1) for atom in self._vanishing(z)) for z in found if z)
        ]

    def _vanishing(self, zero: Poly) -> list[Atom]:
        atoms = (atom for atom, exponent in factor(zero)[1] if exponent > 0)
        return [atom for atom in atoms if signs.sign(self.algebra, unwrapped(self.ring, atom)) & Sign.ZERO]

    def simplified(self, poly: Poly) -> Poly:
        return sums.gather(self.algebra, sums.settle_deltas(self.algebra, poly))

    def proves(self, claim: Cases) -> bool:
        if any(all(map(self.holds, case)) for case in claim):
            return True
        if all(len(case) == 1 and case[0].sign == Sign.ZERO for case in claim) and len(claim) > 1:
            if self._closed(claim) and self.is_zero(self.ring.multiply(case[0].poly for case in claim)):
                return True
        if self._closed(claim) and any(fact.sign != Sign.ZERO for case in claim for fact in case):
            denials = ([Fact(poly, Sign.ANY ^ sign) for poly, sign in facts] for facts in product(*claim))
            if all(self._assuming(denial).contradictory() for denial in denials):
                return True
        return self.splits < MOST_SPLITS and self._by_cases(claim)

    def holds(self, fact: Fact) -> bool:
        if fact.sign == Sign.ZERO:
            return self.is_zero(fact.poly)
        return self.sign(fact.poly, fact.sign) in fact.sign or (Sign.ZERO in fact.sign and self.is_zero(fact.poly))

    def _closed(self, cases: Cases) -> bool:
        """Free of variable indices, so that it is one statement that can be denied or split on."""
        return not any(self.ring.variables(fact.poly) for case in cases for fact in case)

    # Equations

    def is_zero(self, poly: Poly) -> bool:
        if not poly or not numerator(poly) or not (poly := self.simplified(poly)) or not (top := numerator(poly)):
            return True
        algebra = self.algebra
        if self._in_ideal(top, self.zeros):
            return True
        goals = [top]
        if solved := self._eliminated(poly, self.zeros):
            goals.append(numerator(self.simplified(solved[0])))
            if self._in_ideal(goals[-1], solved[1]):
                return True
        others = [other for goal in (poly, *goals[1:]) for other in equivalents(algebra, goal)]
        others += [
            *self._uninverted(top),
            *(each for matrix in self.known.invertible for each in self._times(matrix, top)),
        ]
        if any(self._in_ideal(numerator(self.simplified(other)), self.zeros) for other in others):
            return True
        return self._in_ideal(top, self.zeros, inserting=True)

    def _in_ideal(self, goal: Poly, zeros: Sequence[Poly], inserting: bool = False) -> bool:
        if not goal:
            return True
        laws = ideals.matrix_laws(self.algebra, [goal, *zeros])
        identities = [law for law in laws if len(self.ring.variables(law.entry)) == 2] if inserting else []
        if inserting and not identities:
            return False
        known = [*zeros, *(law.entry for law in laws), *ideals.order_laws(self.algebra, [goal])]
        known += ideals.determinant_laws(self.algebra, [goal])
        return bool(known) and ideals.in_ideal(self.algebra, goal, known, identities)

    def _uninverted(self, poly: Poly) -> Iterator[Poly]:
        """`poly` times each matrix whose inverse stands at one of its ends, and then at both."""
        ring, variables = self.ring, self.ring.variables(poly)
        if not variables:
            return
        both = poly
        for atom in ideals.atoms_within(self.algebra, [poly], Kind.INVERSE):
            matrix = matrices.inside(self.algebra, atom)
            if len(ring.variables(matrix.entry)) == 2:
                yield from self._times(matrix, poly)
                for index in variables:
                    both = self._times_at(matrix, both, index, 0) or both
                yield both
                both = poly

    def _times(self, matrix: matrices.Square, poly: Poly) -> Iterator[Poly]:
        sides = [self._times_at(matrix, poly, index, side) for index in self.ring.variables(poly) for side in (0, 1)]
        yield from dict.fromkeys(each for each in sides if each is not None)

    def _times_at(self, matrix: matrices.Square, poly: Poly, index: Index, side: int) -> Poly | None:
        if self.ring.sizes[index] != self.ring.sizes[matrix.row]:
            return None
        link = self.ring.variable(self.ring.sizes[index])
        entry = matrix.at(self.algebra, *((index, link) if side == 0 else (link, index)))
        return sums.total(self.algebra, entry * poly.rename({index: link}), [link])

    def _eliminated(self, goal: Poly, zeros: list[Poly]) -> tuple[Poly, list[Poly]] | None:
        """Solves each equation that is linear in some symbol, and substitutes, also inside functions."""
        waiting, kept, changed = list(zeros), list[Poly](), False
        while waiting:
            zero = waiting.pop(0)
            if (solution := self._solution(zero, goal)) is None:
                kept.append(zero)
                continue
            try:
                goal, *rest = (self._substituted(poly, *solution) for poly in (goal, *kept, *waiting))
            except Undefined:
                return None
            kept, waiting, changed = rest[: len(kept)], [numerator(poly) for poly in rest[len(kept) :] if poly], True
        return (goal, [numerator(poly) for poly in kept]) if changed else None

    def _solution(self, zero: Poly, goal: Poly) -> tuple[Atom, Poly] | None:
        ring, options = self.ring, []
        for atom in zero.atoms:
            if ring.kind(atom) is not Kind.ENTRY or atom[0] in self.fixed or ring.heads[atom[0]].value is not None:
                continue
            parts = coefficients(zero, atom)
            if not parts.keys() <= {0, 1} or not set(ring.variables(zero)) <= set(atom[1]):
                continue
            nested = any(atom[0] in ring.heads[other[0]].mentions - {other[0]} for other in zero.atoms)
            if not nested and signs.sign(self.algebra, parts[1]) in Sign.NONZERO:
                rank = (atom[0] in ring.integers, atom[0] not in goal.mentions, len(parts[1]), len(options))
                options.append((rank, atom, parts))
        if not options:
            return None
        _, atom, parts = min(options)
        return atom, -parts.get(0, ring.zero) * reciprocal(parts[1])

    def _substituted(self, poly: Poly, atom: Atom, value: Poly) -> Poly:
        def entry(indices: tuple[Index, ...]) -> Poly | None:
            binding = next(matching.bindings(self.algebra, atom, (atom[0], indices), {}), None)
            return None if binding is None else self.algebra.reindex(value, binding)

        return self.algebra.substitute(poly, atom[0], entry)

    # Inequalities

    @cached_property
    def _consequences(self) -> list[Fact]:
        algebra = self.algebra
        facts = [Fact(zero, Sign.ZERO) for zero in self.zeros]
        found = [Fact(other, sign) for poly, sign in algebra.stated for other in equivalents(algebra, poly)]
        found += [fact for lemma in list(algebra.lemmas) for fact in lemma() if fact.sign != Sign.ANY]
        return [fact for fact in dict.fromkeys([*facts, *found]) if fact.poly]

    def sign(self, poly: Poly, wanted: Sign) -> Sign:
        """Stops as soon as the signs are among those wanted."""
        known = signs.sign(self.algebra, poly)
        if known in wanted:
            return known
        algebra = self.algebra.assuming(*self._consequences)
        poly = self.simplified(poly)
        for form in self._forms(poly):
            known &= signs.sign(algebra, form)
            if known not in wanted and known.bit_count() > 1:
                known = cones.narrow(algebra, form, known, depth=3)
            if known in wanted:
                return known
        if (summand := sums.summand(algebra, poly)) is not None:
            each = Reasoner(algebra, self._hypotheses, self.fixed, self.splits).sign(summand, wanted)
            known &= signs.plus(each, each) | (
                0 if signs.nonempty(algebra, map(self.ring.sizes.get, self.ring.variables(summand))) else Sign.ZERO
            )
        return known

    def _forms(self, poly: Poly) -> Iterator[Poly]:
        yield poly
        yield from equivalents(self.algebra, poly)
        if solved := self._eliminated(poly, self.zeros):
            yield solved[0]

    def contradictory(self) -> bool:
        """Whether some fact is ruled out by the others."""
        if any(zero.is_constant for zero in self.zeros):
            return True
        facts = list(dict.fromkeys([*self.algebra.stated, *self._consequences]))
        for fact in reversed(facts):
            others = self.algebra.blank().assuming(*(other for other in facts if other != fact))
            if not signs.sign(others, fact.poly) & fact.sign:
                return True
        return False

    # Cases

    def _assuming(self, facts: list[Fact], without: object = None) -> Reasoner:
        algebra = self.algebra.assuming(*(fact for fact in facts if fact.sign != Sign.ZERO))
        restated = [Fact(algebra.renormalise(poly), sign) for poly, sign in self.algebra.stated]
        algebra = algebra.assuming(*(fact for fact in restated if fact not in self.algebra.stated))
        equations = [algebra.renormalise(zero) for zero in self.known.equations if zero is not without]
        equations += [fact.poly for fact in facts if fact.sign == Sign.ZERO]
        alternatives = [cases for cases in self.known.alternatives if cases is not without]
        known = Hypotheses(equations, alternatives, self.known.invertible)
        return Reasoner(algebra, lambda: known, self.fixed, self.splits + 1)

    def _by_cases(self, claim: Cases) -> bool:
        if (split := next(self._splits(claim), None)) is None:
            return False
        cases, source = split
        for case in cases:
            branch = self._assuming(case, source)
            simpler = [[Fact(branch.algebra.renormalise(poly), sign) for poly, sign in facts] for facts in claim]
            if not (branch.proves(simpler) or branch.contradictory()):
                return False
        return True

    def _splits(self, claim: Cases) -> Iterator[tuple[Cases, object]]:
        ring = self.ring
        goals = [fact.poly for case in claim for fact in case]
        yield from ((cases, cases) for cases in self.known.alternatives if self._closed(cases))
        for poly in (*goals, *self.known.equations, *(fact.poly for fact in self.algebra.stated)):
            for atom in poly.atoms:
                if ring.kind(atom) in (Kind.ABS, Kind.STEP) and not ring.variables(ring.of(atom)):
                    x = ring.argument(atom)
                    yield [[Fact(x, Sign.POSITIVE)], [Fact(x, Sign.NONPOSITIVE)]], None
                if ring.kind(atom) in (Kind.NULL, Kind.DELTA) and not ring.variables(ring.of(atom)):
                    x = (
                        ring.argument(atom)
                        if ring.kind(atom) is Kind.NULL
                        else ring.values[atom[1][0]] - ring.values[atom[1][1]]
                    )
                    yield [[Fact(x, Sign.NONZERO)], [Fact(x, Sign.ZERO)]], None
        for equation in self.known.equations:
            if not ring.variables(equation) and len(atoms := self._vanishing(equation)) > 1:
                yield [[Fact(unwrapped(ring, atom), Sign.ZERO)] for atom in atoms], equation
