"""A ring together with what is known in it, and substitution that lands in normal form again."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from enum import IntFlag
from typing import NamedTuple

from ...tree import Unsupported
from .ring import Atom, Index, Kind, Poly, Ring


class Sign(IntFlag):
    """The signs that a value may have."""

    NEGATIVE = 1
    ZERO = 2
    POSITIVE = 4
    NONPOSITIVE = 3
    NONZERO = 5
    NONNEGATIVE = 6
    ANY = 7


class Fact(NamedTuple):
    """The signs of a polynomial, for all values of its variable indices."""

    poly: Poly
    sign: Sign


class Algebra:
    """Facts are loaded by `source` when first needed, since most proofs need none."""

    def __init__(self, ring: Ring, source: Callable[[Algebra], None], parent: Algebra | None = None) -> None:
        self.ring = ring
        self.lemmas: list[Callable[[], list[Fact]]] = []
        self.atom_signs: dict[Atom, Sign] = {}
        self.poly_signs: dict[Poly, Sign] = {}
        self.patterns: dict[Poly, matching.Pattern] = parent.patterns if parent else {}
        self._parent = parent
        self._source: Callable[[Algebra], None] | None = source
        self._stated: list[Fact] = []
        self._facts: list[Fact] = []
        self._bounded: dict[int, list[tuple[Atom, Sign]]] = {}
        self._reindexed: dict[tuple[Atom, tuple[Index, ...]], Poly] = {}

    def _load(self) -> None:
        if source := self._source:
            self._source = None
            if self._parent:
                self._stated, self._facts = list(self._parent.stated), list(self._parent.facts)
                self._bounded = {head: list(known) for head, known in self._parent.bounded.items()}
            source(self)

    @property
    def stated(self) -> list[Fact]:
        self._load()
        return self._stated

    @property
    def facts(self) -> list[Fact]:
        """Those stated, and their simpler forms."""
        self._load()
        return self._facts

    @property
    def bounded(self) -> dict[int, list[tuple[Atom, Sign]]]:
        """The facts about single atoms, by head."""
        self._load()
        return self._bounded

    def all_lemmas(self) -> list[Fact]:
        """What holds of everything that has been lowered, here or under fewer assumptions."""
        self._load()
        inherited = self._parent.all_lemmas() if self._parent else []
        return inherited + [fact for lemma in list(self.lemmas) for fact in lemma() if fact.sign != Sign.ANY]

    def blank(self) -> Algebra:
        return Algebra(self.ring, lambda _: None)

    def assuming(self, *facts: Fact) -> Algebra:
        def learn(child: Algebra) -> None:
            for fact in facts:
                signs.learn(child, fact)

        return Algebra(self.ring, learn, self)

    def number(self, index: Index) -> Poly:
        ring = self.ring
        return ring.values[index] if index in ring.values else ring.of((ring.head(Kind.INDEX, free=1), (index,)))

    def index(self, value: Poly) -> Index | None:
        """The index with this value, unless it is an expression in a variable."""
        if (atom := value.atom) and self.ring.kind(atom) is Kind.INDEX:
            return atom[1][0]
        return None if self.ring.variables(value) else self.ring.fixed(value)

    def within(self, index: Index, size: Index | None) -> bool:
        """Whether `index` is sure to lie between 1 and `size`. A free index of unknown range is taken to."""
        ring = self.ring
        if size is None or index == size:
            return True
        if index in ring.sizes:
            return ring.sizes[index] == size
        if index in ring.ranges:
            return ring.ranges[index] in (size, None)
        value = ring.values[index]
        room = (value - 1, ring.values[size] - value)
        return self.is_integer(value) and all(signs.sign(self, gap) in Sign.NONNEGATIVE for gap in room)

    def is_integer(self, poly: Poly) -> bool:
        whole = (Kind.INDEX, Kind.DELTA, Kind.STEP, Kind.NULL)

        def integral(atom: Atom) -> bool:
            head = self.ring.heads[atom[0]]
            if head.kind is Kind.SUM:
                return self.is_integer(head.arguments[0])
            return atom[0] in self.ring.integers or head.kind in whole or head.name in ("floor", "ceil", "gcd", "lcm")

        powers = (item for term in poly.terms for item in term)
        return all(c.q == 1 for _, c in poly) and all(isinstance(e, int) and e > 0 and integral(a) for a, e in powers)

    def transform(self, poly: Poly, change: Callable[[Atom], Poly | None]) -> Poly:
        """Replaces each atom for which `change` gives a value."""
        ring = self.ring
        values = {atom: value for atom in poly.atoms if (value := change(atom)) is not None}
        if not values:
            return poly
        products = []
        for term, c in poly:
            kept = Poly(ring, {tuple(item for item in term if item[0] not in values): c})
            new = [powers.rational_power(self, values[atom], e) for atom, e in term if atom in values]
            products.append(ring.multiply([kept, *new]))
        return ring.add(products)

    def reindex(self, poly: Poly, mapping: Mapping[Index, Index]) -> Poly:
        """Substitutes indices, which may become equal or fixed."""
        targets = {mapping.get(index, index) for index in poly.indices}
        if len(targets) == len(poly.indices) and all(index in self.ring.sizes for index in mapping.values()):
            return poly.rename(mapping)

        def change(atom: Atom) -> Poly | None:
            indices = tuple(mapping.get(index, index) for index in atom[1])
            if indices == atom[1]:
                return None
            head = self.ring.heads[atom[0]]
            if head.arguments and indices[: head.free] == atom[1][: head.free]:
                return self.ring.of(self.ring.apply(atom[0], indices))  # another entry of the same inverse
            if (atom, indices) not in self._reindexed:
                self._reindexed[atom, indices] = self.rebuild(atom, lambda part: self.reindex(part, mapping), indices)
            return self._reindexed[atom, indices]

        return self.transform(poly, change)

    def substitute(self, poly: Poly, head: int, value: Callable[[tuple[Index, ...]], Poly | None]) -> Poly:
        """Replaces the entries of a symbol, however deep they lie."""
        done: dict[Atom, Poly | None] = {}

        def change(atom: Atom) -> Poly | None:
            found = self.ring.heads[atom[0]]
            if head not in found.mentions:
                return None
            if atom[0] == head:
                return value(atom[1])
            if found.kind is Kind.MEMBER and found.name == head:
                raise Unsupported("an index that is an expression")
            if atom not in done:
                done[atom] = self.rebuild(atom, lambda part: self.transform(part, change))
            return done[atom]

        return self.transform(poly, change)

    def renormalise(self, poly: Poly) -> Poly:
        """The same value, simplified by what is known here."""

        def change(atom: Atom) -> Poly | None:
            head = self.ring.heads[atom[0]]
            return self.rebuild(atom, self.renormalise) if head.arguments or head.kind is Kind.DELTA else None

        return self.transform(poly, change)

    def rebuild(self, atom: Atom, change: Callable[[Poly], Poly], indices: tuple[Index, ...] | None = None) -> Poly:
        """The atom made afresh from its changed arguments, at `indices` if they are given."""
        ring, head = self.ring, self.ring.heads[atom[0]]
        indices = atom[1] if indices is None else indices
        opened, own = ring.open(atom)
        arguments = [change(argument) for argument in opened]
        match head.kind:
            case Kind.ENTRY:
                return ring.of(ring.apply(atom[0], indices))
            case Kind.MEMBER if isinstance(head.name, int):
                return self.entry(head.name, arguments)
            case Kind.INDEX:
                return self.number(indices[0])
            case Kind.DELTA:
                return sums.delta(self, *indices)
            case Kind.SUM:
                return sums.total(self, arguments[0], own)
            case Kind.PRODUCT:
                return sums.product(self, arguments[0], own[0])
            case Kind.BASE | Kind.ALIAS:
                return arguments[0]
            case Kind.ABS | Kind.EXP | Kind.LOG | Kind.POWER | Kind.STEP | Kind.NULL:
                return powers.CONSTRUCTORS[head.kind](self, *arguments)
            case Kind.FUNCTION:
                return special.function(self, str(head.name), arguments)
            case Kind.DET:
                return matrices.determinant(self, matrices.Square(arguments[0], *own))
            case Kind.INVERSE | Kind.ROOT:
                operation = matrices.inverse if head.kind is Kind.INVERSE else matrices.root
                entries = operation(self, matrices.Square(arguments[0], *own))
                return self.reindex(entries, dict(zip(own, indices[-2:], strict=True)))
        return ring.of(ring.atom(head.kind, head.name, arguments, own))

    def entry(self, head: int, positions: list[Poly]) -> Poly:
        ring = self.ring
        indices = tuple(index for position in positions if (index := self.index(position)) is not None)
        plain = len(indices) == len(positions)
        return ring.of(ring.apply(head, indices) if plain else ring.atom(Kind.MEMBER, head, positions))


# Rebuilding an atom needs its constructor, and the constructors need an algebra.
from . import matching, matrices, powers, signs, special, sums  # noqa: E402
