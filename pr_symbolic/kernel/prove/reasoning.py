"""Proves a claim about signs: directly, by contradiction, or case by case."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import product

from flint import fmpq

from . import cones, powers, signs, sums
from .algebra import Algebra, Fact, Sign
from .equations import Cases, Equations, Hypotheses
from .equivalents import equivalents
from .factoring import unwrapped
from .ring import Atom, Kind, Poly, Term

MOST_SPLITS = 3


class Reasoner:
    def __init__(self, algebra: Algebra, hypotheses: Callable[[], Hypotheses], splits: int = 0) -> None:
        self.algebra, self.ring, self.splits = algebra, algebra.ring, splits
        self.equations = Equations(algebra, hypotheses)

    def proves(self, claim: Cases) -> bool:
        if any(all(map(self._holds, case)) for case in claim):
            return True
        equations = all(len(case) == 1 and case[0].sign == Sign.ZERO for case in claim)
        if equations and len(claim) > 1 and self._closed(claim):
            roots = self.ring.multiply(case[0].poly for case in claim)
            if self.equations.is_zero(roots):
                return True
        if self.splits < MOST_SPLITS and (self._by_terms(claim) or self._by_cases(claim)):
            return True
        return not equations and self._closed(claim) and all(self._assuming(d).contradictory() for d in _denials(claim))

    def contradictory(self) -> bool:
        """Whether some fact is ruled out by the others."""
        if any(zero.is_constant for zero in self.equations.zeros):
            return True
        stated = list(dict.fromkeys([*self.algebra.stated, *(Fact(zero, Sign.ZERO) for zero in self.equations.zeros)]))
        facts = list(dict.fromkeys([*stated, *self._consequences]))
        for fact in reversed(stated):
            others = self.algebra.blank().assuming(*(other for other in facts if other != fact))
            if not signs.sign(others, fact.poly) & fact.sign:
                return True
        return False

    def _holds(self, fact: Fact) -> bool:
        if fact.sign & Sign.NONZERO and self._sign(fact.poly, fact.sign) in fact.sign:
            return True
        if Sign.ZERO not in fact.sign:
            return False
        # Inequalities may pinch a value to zero from either side.
        return self.equations.is_zero(fact.poly) or signs.sign(self.algebra, fact.poly) == Sign.ZERO

    def _closed(self, cases: Cases) -> bool:
        """Free of variable indices, so that it is one statement that can be denied or split on."""
        return not any(self.ring.variables(fact.poly) for case in cases for fact in case)

    @cached_property
    def _consequences(self) -> list[Fact]:
        algebra = self.algebra
        facts = [Fact(zero, Sign.ZERO) for zero in self.equations.zeros]
        facts += [Fact(other, sign) for poly, sign in algebra.stated for other in equivalents(algebra, poly)]
        facts += algebra.all_lemmas()
        return [fact for fact in dict.fromkeys(facts) if fact.poly]

    def _sign(self, poly: Poly, wanted: Sign) -> Sign:
        """Stops as soon as the signs are among those wanted."""
        known = signs.sign(self.algebra, poly)
        if known in wanted:
            return known
        poly = self.equations.simplified(poly)
        algebra = self.algebra.assuming(*self._consequences, *_log_bounds(self.algebra, poly))
        for form in self._forms(poly):
            known &= signs.sign(algebra, form)
            if known not in wanted and known.bit_count() > 1:
                known = cones.narrow(algebra, form, known, depth=3)
            if known in wanted:
                return known
        return known

    def _forms(self, poly: Poly) -> Iterator[Poly]:
        yield poly
        yield from equivalents(self.algebra, poly)
        if solved := self.equations.eliminated(poly):
            yield solved[0]

    def _assuming(self, facts: list[Fact], without: object = None) -> Reasoner:
        """`without` is the hypothesis that `facts` are one case of."""
        known, stated = self.equations.known, self.algebra.stated
        algebra = self.algebra.assuming(*(fact for fact in facts if fact.sign != Sign.ZERO))
        algebra = algebra.assuming(*(fact for fact in _renormalised(algebra, stated) if fact not in stated))
        equations = [algebra.renormalise(zero) for zero in known.equations if zero is not without]
        equations += [fact.poly for fact in facts if fact.sign == Sign.ZERO]
        alternatives = [cases for cases in known.alternatives if cases is not without]
        return Reasoner(
            algebra, lambda: known._replace(equations=equations, alternatives=alternatives), self.splits + 1
        )

    def _by_terms(self, claim: Cases) -> bool:
        """An inequality for every index, or for a sum, holds if it does at one index about which nothing is known."""
        match claim:
            case [[Fact(poly, sign)]] if sign != Sign.NONZERO:
                indices = self.ring.variables(poly)
                if not indices and (summed := sums.summand(self.algebra, poly)):
                    if signs.of_sum(self.algebra, sign, [self.ring.sizes[summed[1]]]) != sign:
                        return False
                    poly, indices = summed[0], [summed[1]]
                arbitrary = {index: self.ring.arbitrary(self.ring.sizes[index]) for index in indices}
                return bool(indices) and self.proves([[Fact(self.algebra.reindex(poly, arbitrary), sign)]])
        return False

    def _by_cases(self, claim: Cases) -> bool:
        if (split := next(self._splits(claim), None)) is None:
            return False
        branches = (self._assuming(case, split[1]) for case in split[0])
        return all(
            branch.proves([_renormalised(branch.algebra, case) for case in claim]) or branch.contradictory()
            for branch in branches
        )

    def _splits(self, claim: Cases) -> Iterator[tuple[Cases, object]]:
        ring, known = self.ring, self.equations.known
        yield from ((cases, cases) for cases in known.alternatives if self._closed(cases))
        facts = (*(fact for case in claim for fact in case), *self.algebra.stated)
        for poly in (*(fact.poly for fact in facts), *known.equations):
            for atom in (atom for atom in poly.atoms if not ring.variables(ring.of(atom))):
                match ring.kind(atom):
                    case Kind.ABS | Kind.STEP:
                        yield _either(ring.argument(atom), Sign.POSITIVE), None
                    case Kind.NULL:
                        yield _either(ring.argument(atom), Sign.NONZERO), None
                    case Kind.DELTA:
                        yield _either(ring.values[atom[1][0]] - ring.values[atom[1][1]], Sign.NONZERO), None
        for equation in known.equations:
            if not ring.variables(equation) and len(atoms := self.equations.vanishing(equation)) > 1:
                yield [[Fact(unwrapped(ring, atom), Sign.ZERO)] for atom in atoms], equation


def _log_bounds(algebra: Algebra, poly: Poly) -> Iterator[Fact]:
    """log u ≤ u − 1, where log u is all the logarithms that have one multiplier in `poly`."""
    ring, groups = algebra.ring, dict[Term, list[tuple[Atom, fmpq]]]()
    for term, c in poly:
        for atom in (atom for atom, exponent in term if exponent == 1 and ring.kind(atom) is Kind.LOG):
            groups.setdefault(tuple(item for item in term if item[0] != atom), []).append((atom, c))
    for logs in groups.values():
        logarithm = ring.add(ring.of(atom) * (c / logs[0][1]) for atom, c in logs)
        for each in (logarithm, -logarithm):
            yield Fact(powers.exp(algebra, each) - 1 - each, Sign.NONNEGATIVE)


def _either(poly: Poly, sign: Sign) -> Cases:
    return [[Fact(poly, sign)], [Fact(poly, Sign.ANY ^ sign)]]


def _denials(claim: Cases) -> Iterator[list[Fact]]:
    return ([Fact(poly, Sign.ANY ^ sign) for poly, sign in facts] for facts in product(*claim))


def _renormalised(algebra: Algebra, facts: list[Fact]) -> list[Fact]:
    return [Fact(algebra.renormalise(poly), sign) for poly, sign in facts]
