"""The heads of the symbols in use, with the structure that the givens declare for them."""

from collections.abc import Hashable

from flint import fmpq

from ... import tree as t
from ...tree.build import parts_of, rational
from ..randomness import entangled
from .ring import Index, Kind, Ring, as_fmpq


class Vocabulary:
    def __init__(self, givens: t.Givens) -> None:
        self.givens, self.ring = givens, Ring()
        self.symmetric: set[t.Key] = set()
        self.options: dict[t.Key, tuple[t.Node, ...]] = {}  # of the symbols that take finitely many numbers
        self.integers = {key for key, declared in givens.declarations.items() if declared.domain != "real"}
        self.entangled = entangled(givens)
        self._axes: dict[tuple[Index, str], Index] = {}
        self._heads: dict[Hashable, int] = {}
        for premise in givens.premises:
            for part in parts_of(premise.statement):
                self._note(part, premise.every)

    def _note(self, statement: t.Node, every: tuple[t.Symbol, ...]) -> None:
        match statement:
            case t.Relation("succ" | "succeq", t.Symbol() as matrix, t.ZERO) if is_general(matrix, every):
                self.symmetric.add(matrix.key)
            case t.Relation("=", t.Symbol() as one, t.Transpose(other)) | t.Relation(
                "=", t.Transpose(other), t.Symbol() as one
            ) if one == other and is_general(one, every):
                self.symmetric.add(one.key)
            case t.OneOf(t.Symbol() as symbol, options) if is_general(symbol, every):
                numbers = [value for option in options if (value := rational(option)) is not None]
                if len(set(numbers)) == len(options):
                    self.options[symbol.key] = options
                    if all(number.denominator == 1 for number in numbers):
                        self.integers.add(symbol.key)

    def numbers(self, key: t.Key) -> list[fmpq]:
        return [as_fmpq(rational(option) or 0) for option in self.options[key]]

    def axis(self, size: Index, role: str) -> Index:
        """The variable that numbers the rows, or the columns, of every matrix with that many."""
        if (size, role) not in self._axes:
            self._axes[size, role] = self.ring.variable(size)
        return self._axes[size, role]

    def head(self, symbol: t.Symbol) -> int:
        key, name = symbol.key, (symbol.key, symbol.declared)
        if name not in self._heads:
            count = slots(symbol)
            swap = [(*range(count - 2), count - 1, count - 2)] if count - key[1] == 2 and key in self.symmetric else []
            head = self._heads[name] = self.ring.head(Kind.ENTRY, name, count, symmetry=swap)
            if key in self.integers:
                self.ring.integers.add(head)
            if key in self.options:
                self._restrict(head, count, self.numbers(key))
        return self._heads[name]

    def membership(self, collection: t.Symbol) -> int:
        """The head that is 1 for the samples in a set, and 0 for the rest."""
        name, count = ("member", collection.key), len(collection.indices) + 1
        if name not in self._heads:
            self._heads[name] = self.ring.head(Kind.ENTRY, name, count)
            self._restrict(self._heads[name], count, [fmpq(0), fmpq(1)])
            self.ring.integers.add(self._heads[name])
        return self._heads[name]

    def stand_in(self, symbol: t.Symbol) -> int:
        """A new head for the symbol, about which nothing is known."""
        return self.ring.head(Kind.ENTRY, ("held", len(self.ring.heads)), slots(symbol))

    def _restrict(self, head: int, count: int, numbers: list[fmpq]) -> None:
        ring = self.ring
        atom = (head, tuple(ring.variable(None) for _ in range(count)))
        x = ring.of(atom)
        ring.reduces(atom, len(numbers), x ** len(numbers) - ring.multiply(x - ring.constant(c) for c in numbers))


def slots(symbol: t.Symbol) -> int:
    return len(symbol.indices) + sum(size != t.ONE for size in symbol.declared)


def is_general(symbol: t.Symbol, every: tuple[t.Symbol, ...]) -> bool:
    """Whether a premise about this symbol is about its whole family."""
    return len(set(symbol.indices)) == len(symbol.indices) and all(index in every for index in symbol.indices)
