"""Other polynomials with the same sign: both sides under a logarithm, an exponential or a square."""

from collections.abc import Callable, Iterator
from math import lcm

from flint import fmpq

from . import powers, signs
from .algebra import Algebra, Sign
from .factoring import numerator, reciprocal
from .ring import Kind, Poly, Term


def equivalents(algebra: Algebra, poly: Poly, is_zero: bool = False, depth: int = 2) -> Iterator[Poly]:
    """If `poly` is known to be zero, these are zero too, which asks less of the sides."""
    for other in _one_step(algebra, poly, is_zero):
        yield other
        if depth > 1:
            yield from _one_step(algebra, other, is_zero, undo=False)


def _one_step(algebra: Algebra, poly: Poly, is_zero: bool, undo: bool = True) -> Iterator[Poly]:
    ring = algebra.ring
    kinds = {ring.kind(atom) for atom in poly.atoms}
    top, direction = (numerator(poly), 1) if is_zero else signs.essential(algebra, poly)
    top *= direction
    if undo and (logs := [(term, c) for term, c in top if any(ring.kind(atom) is Kind.LOG for atom, _ in term)]):
        scale = ring.monomial([item for item in logs[0][0] if ring.kind(item[0]) is not Kind.LOG])
        scale = scale if signs.termwise(algebra, scale) == Sign.POSITIVE else ring.one
        yield powers.exp(algebra, top * reciprocal(scale) * lcm(*(int(c.q) for _, c in logs))) - 1
    if Kind.EXP in kinds:
        groups = _grouped(top, lambda term: tuple(item for item in term if ring.kind(item[0]) is Kind.EXP))
        if len(groups) == 2:
            first, second = (signs.sign(algebra, group) for group in groups)
            opposed = {first, second} == {Sign.POSITIVE, Sign.NEGATIVE}
            if opposed or (is_zero and (first in Sign.NONZERO or second in Sign.NONZERO)):
                gap = powers.log(algebra, groups[0]) - powers.log(algebra, groups[1])
                yield gap if first == Sign.POSITIVE else -gap
    radicals = [atom for term, _ in top for atom, e in term if e.denominator > 1 or ring.kind(atom) is Kind.ABS]
    if radicals and len(groups := _grouped(top, lambda term: radicals[0] in dict(term))) == 2:
        degree = max(2, *(e.denominator for term, _ in top for atom, e in term if atom == radicals[0]))
        for plus, minus in (groups, groups[::-1]) if degree <= 4 else ():
            if (
                is_zero
                or degree == 3
                or (signs.sign(algebra, plus) in Sign.NONNEGATIVE and signs.sign(algebra, minus) in Sign.NONPOSITIVE)
            ):
                yield plus**degree - (-minus) ** degree
                break


def _grouped(poly: Poly, label: Callable[[Term], object]) -> list[Poly]:
    groups: dict[object, dict[Term, fmpq]] = {}
    for term, c in poly:
        groups.setdefault(label(term), {})[term] = c
    return [Poly(poly.ring, terms) for terms in groups.values()]
