"""What the rules read from the givens: symmetry, signs, definitions, and what depends on what."""

from __future__ import annotations

from collections.abc import Iterable

from ...tree import build
from ...tree import nodes as n
from ...tree.givens import Givens
from ...tree.scope import differentiated, substitute


class Facts:
    """What is given of one member of a family is taken for all. The kernel catches a rule that this misleads."""

    def __init__(self, givens: Givens) -> None:
        self.givens = givens
        self.signatures: dict[tuple[n.Node, int], str] = {}
        self.tidied: dict[tuple[n.Node, frozenset[n.Key], bool], n.Node] = {}
        self._reach: dict[n.Key, frozenset[n.Key]] = {}
        self._symmetric: set[n.Key] = set()
        self._signs: set[n.Key] = set()
        self._positive = {key for key in givens.declarations if givens.domain(key) in ("natural", "size")}
        for premise in givens.premises:
            for statement in build.parts_of(premise.statement):
                self._learn(statement)
        for law in givens.laws.values():
            if law.distribution in ("normal", "moments") and isinstance(covariance := law.parameters[1], n.Symbol):
                self._symmetric.add(covariance.key)

    def _learn(self, statement: n.Node) -> None:
        match statement:
            case n.Relation("succ" | "succeq", n.Symbol() as matrix, n.ZERO):
                self._symmetric.add(matrix.key)
            case n.Relation("=", n.Symbol() as matrix, other) | n.Relation("=", other, n.Symbol() as matrix) if (
                other == n.Transpose(matrix)
            ):
                self._symmetric.add(matrix.key)
            case n.Relation(">", n.Symbol() as symbol, n.Number()) | n.Relation("<", n.Number(), n.Symbol() as symbol):
                self._positive.add(symbol.key)
            case n.OneOf(n.Symbol() as symbol, options) if set(map(build.rational, options)) <= {-1, 1}:
                self._signs.add(symbol.key)

    def without_symmetry(self, symbol: n.Symbol) -> Facts:
        """The same facts, but with no reason to take this matrix for its transpose."""
        if not self.is_symmetric(symbol):
            return self
        other = Facts(self.givens)
        other._symmetric.remove(symbol.key)
        return other

    def is_symmetric(self, symbol: n.Symbol) -> bool:
        return symbol.key in self._symmetric

    def is_positive(self, node: n.Node) -> bool:
        match node:
            case n.Symbol():
                return node.key in self._positive
            case n.Number(value):
                return value > 0
            case n.Add() | n.Mul() | n.Div():
                return all(map(self.is_positive, node.children))
            case n.Pow(base) | n.Fold("sum", _, n.ONE, n.Symbol(), base, None):
                return self.is_positive(base)
        return node == n.Constant("pi") or (isinstance(node, n.Call) and node.name == "exp" and node.is_scalar)

    def is_sign(self, node: n.Node) -> bool:
        """Its only values are -1 and 1."""
        return isinstance(node, n.Symbol) and node.key in self._signs

    def is_entrywise(self, call: n.Apply) -> bool:
        """A function that is defined for one scalar, and is here given a vector or a matrix."""
        definition = self.givens.definitions.get(call.function.key)
        scalar = definition is not None and [each.is_scalar for each in definition.parameters] == [True]
        return scalar and not call.arguments[0].is_scalar

    def place(self, scalar: n.Node) -> tuple[int, int]:
        """Where a factor stands among letters: sizes, parameters, defined symbols in their order, and then data."""
        if not isinstance(scalar, n.Symbol) or any(index.free for index in scalar.indices):
            return 3, 0
        if scalar.key in self.givens.definitions:
            return 2, list(self.givens.definitions).index(scalar.key)
        return int(self.givens.domain(scalar.key) != "size"), 0

    def is_random(self, node: n.Node) -> bool:
        if isinstance(node, n.Expectation):
            return False
        if isinstance(node, n.Symbol):
            meaning = self.meaning(node)
            return node.key in self.givens.laws or (meaning is not None and self.is_random(meaning))
        return any(map(self.is_random, node.children))

    def depends(self, node: n.Node, variable: n.Node) -> bool:
        """Whether `node` moves with `variable`, or with any member of its family, directly or through definitions."""
        return differentiated(variable).key in self.reach(node.free)

    def reach(self, keys: Iterable[n.Key]) -> frozenset[n.Key]:
        """These symbols, and all that their definitions use."""
        return frozenset().union(*map(self._reach_of, keys))

    def _reach_of(self, key: n.Key) -> frozenset[n.Key]:
        if key not in self._reach:
            self._reach[key] = frozenset([key])
            if definition := self.givens.definitions.get(key):
                slots = {slot for index in definition.symbol.indices for slot in index.free}
                self._reach[key] |= self.reach(definition.body.free.keys() - slots)
        return self._reach[key]

    def meaning(self, node: n.Node) -> n.Node | None:
        """What a defined symbol, or a call of a defined function, stands for. It unfolds one level only."""
        symbol, arguments = (node.function, node.arguments) if isinstance(node, n.Apply) else (node, ())
        if not isinstance(symbol, n.Symbol) or (definition := self.givens.definitions.get(symbol.key)) is None:
            return None
        if isinstance(node, n.Apply) and self.is_entrywise(node):
            return None
        pairs = [
            *zip(definition.symbol.indices, symbol.indices, strict=True),
            *zip(definition.parameters, arguments, strict=False),
        ]
        return substitute(definition.body, {old: new for old, new in pairs if isinstance(old, n.Symbol) and old != new})
