"""The normal form: polynomials with rational coefficients in indexed atoms.

An atom is a head applied to indices: the entry `A[i, j]`, but also a whole sum, logarithm or inverse. A head is closed
and interned, with numbered slots for its indices, so atoms that differ only in their bound indices are the same atom.
Polynomials that are equal here are equal for all sizes. Polynomials that differ may still be equal.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from itertools import permutations
from math import factorial

from flint import fmpq

from ...tree import OverBudget, Unsupported
from ...tree.caching import cached

Index = int
Atom = tuple[int, tuple[Index, ...]]
Exponent = int | Fraction
Term = tuple[tuple[Atom, Exponent], ...]

FIRST_INDEX = 1000  # smaller numbers are the slots of a head
UNIT = fmpq(1)


class Undefined(Unsupported):
    """A division by zero, or the like, turned up while normalising."""


class Kind(Enum):
    ENTRY = auto()  # of a symbol: the family's indices, then the component's
    MEMBER = auto()  # an entry whose indices are expressions, as in x_{i+1}
    INDEX = auto()  # an index used as a number
    DELTA = auto()
    SUM = auto()  # a product of atoms that its bound indices connect
    PRODUCT = auto()
    BASE = auto()  # a polynomial or a prime, under a negative or fractional power
    ALIAS = auto()  # a polynomial under a power too large to expand
    ABS = auto()
    EXP = auto()
    LOG = auto()  # of the absolute value
    POWER = auto()  # a base of unknown sign to an integer power
    STEP = auto()  # 1 where its argument is positive
    NULL = auto()  # 1 where its argument is zero
    FUNCTION = auto()  # sin, gamma and the rest, by name
    INVERSE = auto()
    ROOT = auto()
    DET = auto()
    APPLY = auto()  # an unknown smooth function, or one of its partial derivatives
    MEAN = auto()  # an expectation that the laws do not settle
    OPAQUE = auto()


MATRIX_KINDS = (Kind.INVERSE, Kind.ROOT, Kind.DET)
EVEN_KINDS = (Kind.ABS, Kind.LOG, Kind.NULL)


@dataclass(eq=False)
class Head:
    """The first `free` slots of `arguments` are the atom's indices. The rest are bound, and run up to `own`.

    An atom of an inverse or a root has two more indices, which say which entry it is.
    `symmetry` lists the reorderings of the indices that keep the value. A power from `order` up is rewritten by
    `atom ** order = value`. `mentions` holds this head and every head inside it.
    """

    kind: Kind
    name: Hashable
    arguments: tuple[Poly, ...]
    free: int
    own: tuple[Index, ...]
    symmetry: tuple[tuple[int, ...], ...]
    mentions: frozenset[int]
    order: int = 0
    value: Poly | None = None


class Poly:
    def __init__(self, ring: Ring, terms: dict[Term, fmpq]) -> None:
        self.ring, self.terms = ring, terms

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __len__(self) -> int:
        return len(self.terms)

    def __iter__(self) -> Iterator[tuple[Term, fmpq]]:
        return iter(self.terms.items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms))

    def __add__(self, other: Poly | int) -> Poly:
        return self.ring.add((self, self.ring.constant(other) if isinstance(other, int) else other))

    def __neg__(self) -> Poly:
        return Poly(self.ring, {term: -c for term, c in self})

    def __sub__(self, other: Poly | int) -> Poly:
        return self + -other

    def __mul__(self, other: Poly | fmpq | int) -> Poly:
        ring = self.ring
        if not isinstance(other, Poly):
            return Poly(ring, {term: c * other for term, c in self} if other else {})
        ring.spend(len(self) * len(other))
        terms: dict[Term, fmpq] = {}
        for left, a in self.terms.items():
            for right, b in other.terms.items():
                if left and right:
                    ring.accumulate(terms, left + right, a * b)
                else:
                    _add_term(terms, left or right, a * b)
        return Poly(ring, terms)

    def __pow__(self, exponent: int) -> Poly:
        result = self if exponent else self.ring.one
        for _ in range(exponent - 1):
            result *= self
        return result

    @cached
    def key(self) -> tuple[tuple[Term, int, int], ...]:
        return tuple(sorted((term, int(c.p), int(c.q)) for term, c in self))

    @cached
    def atoms(self) -> tuple[Atom, ...]:
        return tuple(dict.fromkeys(atom for term in self.terms for atom, _ in term))

    @cached
    def indices(self) -> frozenset[Index]:
        return frozenset(index for _, indices in self.atoms for index in indices)

    @cached
    def mentions(self) -> frozenset[int]:
        return frozenset().union(*(self.ring.heads[head].mentions for head, _ in self.atoms))

    @property
    def offset(self) -> fmpq:
        """The constant term."""
        return self.terms.get((), fmpq(0))

    @property
    def is_constant(self) -> bool:
        return not any(self.terms)

    @property
    def atom(self) -> Atom | None:
        """The atom that this polynomial is, if it is just one."""
        match list(self):
            case [(((atom, 1),), c)] if c == 1:
                return atom
        return None

    def rename(self, mapping: Mapping[Index, Index]) -> Poly:
        """For a mapping that merges no indices. `Algebra.reindex` takes any."""
        if self.indices.isdisjoint(mapping):
            return self
        self.ring.spend(len(self))
        return Poly(self.ring, {self.ring.rename_term(term, mapping): c for term, c in self})


def _add_term(terms: dict[Term, fmpq], term: Term, coefficient: fmpq) -> None:
    if term not in terms:
        terms[term] = coefficient
    elif total := terms[term] + coefficient:
        terms[term] = total
    else:
        del terms[term]


def as_fmpq(value: Exponent) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def as_exponent(value: fmpq | Exponent) -> Exponent:
    top, bottom = int(value.numerator), int(value.denominator)
    return top if bottom == 1 else Fraction(top, bottom)


class Ring:
    """The heads and indices in use, and the work left. Nothing here depends on what is assumed."""

    def __init__(self) -> None:
        self.heads: list[Head] = []
        self.sizes: dict[Index, Index | None] = {}  # a variable runs from 1 to a fixed index, or over every integer
        self.values: dict[Index, Poly] = {}  # a fixed index, such as 1, N or the k of w_k
        self.ranges: dict[Index, Index | None] = {}  # the size that a free index is declared to be within
        self.integers: set[int] = set()  # the heads with whole values
        self.angle_steps: dict[Term, fmpq] = {}  # what divides every multiple of each angle met so far
        self.refined = False  # whether an angle was read in a step that later proved too coarse
        self.labelled: dict[Hashable, tuple[int, tuple[int, ...]]] = {}
        self.factored: dict[Poly, tuple[fmpq, Term]] = {}
        self.work = 0
        self.zero, self.one = Poly(self, {}), Poly(self, {(): UNIT})
        self._interned: dict[Hashable, int] = {}
        self._fixed: dict[Poly, Index] = {}

    def spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise OverBudget("the proof takes too much work")

    @contextmanager
    def attempt(self, work: int) -> Iterator[None]:
        """Runs a block on its own budget. It ends quietly if that runs out, or at what has no normal form."""
        left, self.work = self.work, work
        with suppress(Unsupported):
            yield
        self.work = left

    def variable(self, size: Index | None) -> Index:
        index = FIRST_INDEX + len(self.sizes) + len(self.values)
        self.sizes[index] = size
        return index

    def fixed(self, value: Poly) -> Index:
        if value not in self._fixed:
            self._fixed[value] = FIRST_INDEX + len(self.sizes) + len(self.values)
            self.values[self._fixed[value]] = value
        return self._fixed[value]

    def arbitrary(self, size: Index | None) -> Index:
        """A new fixed index, of which nothing is known but that it is within `size`."""
        head = self.head(Kind.ENTRY, ("arbitrary", len(self.heads)))
        self.integers.add(head)
        index = self.fixed(self.of((head, ())))
        self.ranges[index] = size or index
        return index

    def literal(self, index: Index | None) -> int | None:
        value = None if index is None else self.values.get(index)
        return int(value.offset.p) if value is not None and value.is_constant and value.offset.q == 1 else None

    def variables(self, poly: Poly) -> list[Index]:
        return sorted(index for index in poly.indices if index in self.sizes)

    def constant(self, value: fmpq | int) -> Poly:
        return Poly(self, {(): fmpq(value)} if value else {})

    def add(self, polys: Iterable[Poly]) -> Poly:
        terms: dict[Term, fmpq] = {}
        for poly in polys:
            for term, c in poly.terms.items():
                _add_term(terms, term, c)
        return Poly(self, terms)

    def multiply(self, polys: Iterable[Poly]) -> Poly:
        result = None
        for poly in polys:
            result = poly if result is None else result * poly
        return self.one if result is None else result

    def of(self, atom: Atom) -> Poly:
        return Poly(self, {((atom, 1),): UNIT})

    def monomial(self, factors: Iterable[tuple[Atom, Exponent]], coefficient: fmpq = UNIT) -> Poly:
        terms: dict[Term, fmpq] = {}
        self.accumulate(terms, factors, coefficient)
        return Poly(self, terms)

    def accumulate(self, terms: dict[Term, fmpq], factors: Iterable[tuple[Atom, Exponent]], coefficient: fmpq) -> None:
        """Adds a product to `terms`, merging equal atoms and reducing their powers."""
        powers: dict[Atom, Exponent] = {}
        for atom, exponent in factors:
            powers[atom] = as_exponent(powers[atom] + exponent) if atom in powers else exponent
        for atom, exponent in powers.items():
            head = self.heads[atom[0]]
            if head.value is None or 0 <= exponent < head.order:
                continue
            if head.value.is_constant:
                times = exponent // head.order
                self.spend(abs(times) if abs(head.value.offset) != 1 else 0)
                powers[atom] = exponent - times * head.order
                coefficient *= head.value.offset**times
            elif exponent > 0:
                powers[atom] = exponent - head.order
                self.spend(len(head.value))
                for term, c in head.value:
                    renamed = self.rename_term(term, dict(enumerate(atom[1])))
                    self.accumulate(terms, (*powers.items(), *renamed), coefficient * c)
                return
        _add_term(terms, tuple(sorted(item for item in powers.items() if item[1])), coefficient)

    def apply(self, head: int, indices: tuple[Index, ...]) -> Atom:
        least = indices
        for order in self.heads[head].symmetry:
            least = min(least, tuple([indices[slot] for slot in order]))
        return head, least

    def rename_term(self, term: Term, mapping: Mapping[Index, Index]) -> Term:
        get, apply = mapping.get, self.apply
        return tuple(sorted([(apply(head, tuple([get(i, i) for i in indices])), e) for (head, indices), e in term]))

    def kind(self, atom: Atom) -> Kind:
        return self.heads[atom[0]].kind

    def head(
        self,
        kind: Kind,
        name: Hashable = None,
        free: int = 0,
        arguments: tuple[Poly, ...] = (),
        own: tuple[Index, ...] = (),
        symmetry: Iterable[tuple[int, ...]] = (),
    ) -> int:
        key = (kind, name, free, own, *(argument.key for argument in arguments))
        if key not in self._interned:
            number = self._interned[key] = len(self.heads)
            inner = [name] if kind is Kind.MEMBER and isinstance(name, int) else []
            mentions = frozenset([number, *inner]).union(*(argument.mentions for argument in arguments))
            orders = tuple(sorted({order for order in symmetry if order != tuple(sorted(order))}))
            self.heads.append(Head(kind, name, arguments, free, own, orders, mentions))
        return self._interned[key]

    def reduces(self, atom: Atom, order: int, value: Poly) -> Atom:
        """Records that `atom ** order` is `value`, for all indices. Those of `atom` must be distinct."""
        head = self.heads[atom[0]]
        if head.value is None:
            head.order, head.value = order, value.rename({index: slot for slot, index in enumerate(atom[1])})
        return atom

    def atom(self, kind: Kind, name: Hashable, arguments: Sequence[Poly], own: Sequence[Index] = ()) -> Atom:
        """The atom with these arguments and bound indices, under the least numbering of its slots."""
        free = sorted(frozenset().union(*(argument.indices for argument in arguments)).difference(own))
        self.spend(factorial(len(free)))
        # The transpose of a matrix has the same determinant, and the transposed inverse and root.
        bound = list(permutations(own)) if kind in MATRIX_KINDS else [tuple(own)]
        numbered = []
        for order in (first + last for first in permutations(free) for last in bound):
            slots = {index: slot for slot, index in enumerate(order)}
            body = tuple(argument.rename(slots) for argument in arguments)
            if kind in EVEN_KINDS and body[0].terms[max(body[0].terms)] < 0:
                body = (-body[0],)
            numbered.append((body, order))
        best, chosen = min(numbered, key=lambda pair: [argument.key for argument in pair[0]])
        shown = len(chosen) if kind in (Kind.INVERSE, Kind.ROOT) else len(free)
        symmetry = [tuple(map(chosen.index, order[:shown])) for body, order in numbered if body == best]
        sizes = tuple(self.sizes[index] or 0 for index in own)
        return self.apply(self.head(kind, name, len(free), best, sizes, symmetry), chosen[:shown])

    def open(self, atom: Atom) -> tuple[list[Poly], list[Index]]:
        """An atom's arguments at its indices, and the fresh variables that stand for its bound ones."""
        head = self.heads[atom[0]]
        own = [self.variable(size or None) for size in head.own]
        slots = dict(enumerate((*atom[1][: head.free], *own)))
        return [argument.rename(slots) for argument in head.arguments], own

    def argument(self, atom: Atom) -> Poly:
        return self.open(atom)[0][0]
