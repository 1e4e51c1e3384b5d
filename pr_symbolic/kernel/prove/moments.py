"""Expectations of polynomials in i.i.d. families.

The mean of a product is the sum, over the partitions of its factors, of the product of each block's cumulant.
A block's cumulant is zero unless all its factors are one member of the family.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import comb, factorial

from flint import fmpq

from . import sums
from .algebra import Algebra
from .factoring import reciprocal
from .ring import Atom, Index, Kind, Poly

MOST_FACTORS = 8


@dataclass(frozen=True)
class Family:
    """The first `members` indices of an entry say which member it is, and the rest which component.

    `parameters` gives the law's parameters for one member, each as a function of the components that it takes.
    """

    head: int
    members: int
    distribution: str
    parameters: Callable[[tuple[Index, ...]], list[Callable[..., Poly]]]


def expectation(algebra: Algebra, poly: Poly, families: Sequence[Family]) -> Poly:
    """`families` come before those that their parameters mention."""
    ring, random = algebra.ring, {family.head for family in families}

    def varies(atom: Atom) -> bool:
        head = ring.heads[atom[0]]
        if head.kind in (Kind.MEAN, Kind.OPAQUE):
            return head.kind is Kind.OPAQUE
        return atom[0] in random or head.name in random or any(varies(a) for x in head.arguments for a in x.atoms)

    def mean(poly: Poly, remaining: Sequence[Family]) -> Poly:
        results = []
        for term, c in poly:
            factors, bound = sums.flatten(ring, term, varies)
            steady = ring.monomial([item for item in factors if not varies(item[0])], c)
            varying = [item for item in factors if varies(item[0])]
            value = _by_laws(algebra, varying, remaining) if varying else ring.one
            if value is None:
                value = ring.of(ring.atom(Kind.MEAN, None, [ring.monomial(varying)]))
            elif varying:
                value = mean(value, remaining[1:])
            results.append(sums.total(algebra, steady * value, bound))
        return ring.add(results)

    return mean(poly, families)


def _by_laws(algebra: Algebra, factors: sums.Factors, families: Sequence[Family]) -> Poly | None:
    """The mean over the first family, if the product is a polynomial in it whose moments are known."""
    if not families:
        return None
    ring, family = algebra.ring, families[0]
    own = [item for item in factors if family.head in ring.heads[item[0][0]].mentions]
    others = [item for item in factors if item not in own]
    if not all(atom[0] == family.head and isinstance(e, int) and 0 < e <= MOST_FACTORS for atom, e in own):
        return None
    draws = [atom[1] for atom, e in own for _ in range(int(e))]
    most = {"unknown": 0, "moments": 2}.get(family.distribution, MOST_FACTORS)
    if len(draws) > most or any(ring.kind(atom) is Kind.OPAQUE for atom, _ in others):
        return None
    largest = 2 if family.distribution == "normal" else len(draws)
    products = (
        ring.multiply(_joint_cumulant(algebra, family, block) for block in blocks)
        for blocks in _partitions(draws, largest)
    )
    return ring.add(products) * ring.monomial(others)


def _partitions(items: list[tuple[Index, ...]], largest: int) -> Iterator[list[list[tuple[Index, ...]]]]:
    if not items:
        yield []
        return
    for blocks in _partitions(items[1:], largest):
        yield [[items[0]], *blocks]
        for k, block in enumerate(blocks):
            if len(block) < largest:
                yield [*blocks[:k], [items[0], *block], *blocks[k + 1 :]]


def _joint_cumulant(algebra: Algebra, family: Family, block: list[tuple[Index, ...]]) -> Poly:
    ring, member = algebra.ring, block[0][: family.members]
    ring.spend(len(block))
    same = [sums.delta(algebra, *pair) for draw in block[1:] for pair in zip(member, draw, strict=False)]
    parameters = family.parameters(member)
    if family.distribution in ("normal", "moments"):
        value = parameters[len(block) - 1](*(index for draw in block for index in draw[family.members :]))
    else:
        value = _cumulant(family.distribution, len(block), *(parameter() for parameter in parameters))
    return ring.multiply([*same, value])


def _cumulant(distribution: str, order: int, *parameters: Poly) -> Poly:
    first, last = parameters[0], parameters[-1]
    match distribution:
        case "poisson":
            return first
        case "exponential":
            return reciprocal(first) ** order * factorial(order - 1)
        case "binomial":
            return first * _cumulant("bernoulli", order, last)

    def moment(k: int) -> Poly:
        if distribution == "bernoulli":
            return first
        return first.ring.add(first**j * last ** (k - j) for j in range(k + 1)) * fmpq(1, k + 1)

    lower = (
        _cumulant(distribution, j, *parameters) * moment(order - j) * comb(order - 1, j - 1) for j in range(1, order)
    )
    return moment(order) - first.ring.add(lower)
