"""Sorts the givens into what can be built into a symbol's values, and what has to be checked or solved."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from ... import tree as t
from ...tree import Key, Node
from ...tree.build import parts_of, rational
from ...tree.scope import outside_expectations
from .features import parts, symbols

Kind = Literal["equals", "options", "<", "<=", ">", ">=", "symmetric", "succ", "succeq", "columns", "rows"]
SYMMETRIC = frozenset({"symmetric", "succ", "succeq"})
BOUNDS = frozenset({"<", "<=", ">", ">="})
_MIRROR: dict[str, Kind] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Recipe(NamedTuple):
    """A premise as a way to draw the members that match `pattern`: "columns" and "rows" are orthonormal."""

    pattern: t.Symbol
    every: frozenset[Key]
    kind: Kind
    operands: tuple[Node, ...] = ()


@dataclass(eq=False)
class Condition:
    """One premise, or one thing that a law implies.

    A `built` one holds for whatever is drawn. A `derived` one gives a symbol its value, and holds if that is defined.
    An `opaque` one cannot be evaluated.
    """

    statement: Node
    every: tuple[t.Symbol, ...]
    role: Literal["built", "derived", "checked", "opaque"] = "checked"
    stated: bool = True
    recipe: Recipe | None = None

    @cached_property
    def keys(self) -> frozenset[Key]:
        return frozenset(symbols(self.statement).keys() - {index.key for index in self.every})


class Plan:
    def __init__(self, givens: t.Givens) -> None:
        self.givens = givens
        self.domains = {key: declaration.domain for key, declaration in givens.declarations.items()}
        self.recipes: dict[Key, list[Recipe]] = {}
        self.conditions = [
            Condition(part, tuple(index for index in premise.every if index.key in part.free))
            for premise in givens.premises
            for part in parts_of(premise.statement)
        ]
        self._links: dict[Key, set[Key]] = {}
        self._needs: dict[Key, set[Key]] = {}
        self.parameters: set[Key] = set()
        for key, declaration in givens.declarations.items():
            if declaration.upper is not None:
                self._links[key], self._needs[key] = set(declaration.upper.free), set(declaration.upper.free)
        for law in givens.laws.values():
            self._add_law(law)
        self.integers = {key for key, domain in self.domains.items() if domain != "real"}
        for condition in self.conditions:
            self._classify(condition)
        for condition in self.conditions:
            if condition.recipe and condition.role == "checked" and self._is_certain(condition.recipe):
                condition.role = "built"

    def _add_law(self, law: t.Law) -> None:
        every = tuple(index for index in law.symbol.indices if isinstance(index, t.Symbol))
        behind = symbols(*law.parameters).keys() - {index.key for index in every}
        self._links.setdefault(law.symbol.key, set()).update(behind)
        self.parameters |= behind
        if law.distribution in ("binomial", "poisson"):
            self.domains[law.symbol.key] = "integer"
        for statement in _implied(law):
            own = tuple(index for index in every if index.key in statement.free)
            self.conditions.append(Condition(statement, own, stated=False))

    def _classify(self, condition: Condition) -> None:
        if any(map(_is_opaque, parts(condition.statement))):
            condition.role = "opaque"
            return
        every = frozenset(index.key for index in condition.every)
        for target, kind, operands in _readings(condition.statement):
            if (symbol := _whole_symbol(target, every, operands)) is None:
                continue
            needs = self._behind(symbols(*operands).keys() - every, self._needs)
            slots = [index.key for index in symbol.indices if isinstance(index, t.Symbol) and index.key in every]
            if symbol.key in needs or set(slots) != every - _entry_keys(target) or len(set(slots)) < len(slots):
                continue
            if any(not every.isdisjoint(i.free) and not isinstance(i, t.Symbol) for i in symbol.indices):
                continue
            if kind == "equals" and (symbol is not target or self._has(symbol, "equals")):
                continue
            # A whole number cannot be worked out from real ones: those have to be solved for.
            if (
                kind == "equals"
                and symbol.key in self.integers
                and not self.integers >= operands[0].free.keys() - every
            ):
                continue
            condition.recipe = Recipe(symbol, every, kind, operands)
            condition.role = "derived" if kind == "equals" else "checked"
            self.recipes.setdefault(symbol.key, []).append(condition.recipe)
            self._needs.setdefault(symbol.key, set()).update(needs)
            return

    def _has(self, symbol: t.Symbol, kind: Kind) -> bool:
        """Whether a recipe of this kind may cover the same member."""
        return any(
            recipe.kind == kind
            and not any(
                isinstance(a, t.Number) and isinstance(b, t.Number) and a != b
                for a, b in zip(recipe.pattern.indices, symbol.indices, strict=True)
            )
            for recipe in self.recipes.get(symbol.key, ())
        )

    def _is_certain(self, recipe: Recipe) -> bool:
        """Drawing meets this recipe whatever else is asked of the symbol, or else rejects the point."""
        kinds = {other.kind for other in self.recipes[recipe.pattern.key]}
        constant = all(rational(operand) is not None for operand in recipe.operands)
        named = all(
            isinstance(index, t.Number) or index.free.keys() <= recipe.every for index in recipe.pattern.indices
        )
        alone = named or len(self.recipes[recipe.pattern.key]) == 1
        return constant and alone and (kinds <= SYMMETRIC or kinds <= BOUNDS | {"options"})

    @staticmethod
    def _behind(keys: Iterable[Key], links: dict[Key, set[Key]]) -> set[Key]:
        found, stack = set[Key](), list(keys)
        while stack:
            if (key := stack.pop()) not in found:
                found.add(key)
                stack += links.get(key, ())
        return found

    @cached_property
    def followers(self) -> dict[Key, Recipe]:
        """The symbols that a premise makes a function of random ones, as in y = f + ε."""
        laws = self.givens.laws
        return {
            key: recipe
            for key, recipes in self.recipes.items()
            for recipe in recipes
            if recipe.kind == "equals"
            and len(recipe.every) == key[1]
            and not self._behind(outside_expectations(recipe.operands[0]), self._needs).isdisjoint(laws)
            and (key not in laws or laws[key].distribution == "unknown")
        }

    def spelled_out(self, node: Node) -> Node:
        """With each follower replaced by what it follows, so that it varies with that."""
        while key := next((key for key in node.free if key in self.followers), None):
            node = t.substitute_family(node, self.followers[key].pattern, self.followers[key].operands[0])
        return node

    def laws_behind(self, node: Node) -> list[t.Law]:
        """The laws of the random symbols in a node, and of those in their parameters."""
        keys = self._behind(self.spelled_out(node).free, self._links)
        return [law for key, law in self.givens.laws.items() if key in keys]

    def relevant(self, *nodes: Node) -> tuple[Condition, ...]:
        """The conditions that share a symbol with these nodes, directly or through one another."""
        if not self.conditions:
            return ()
        keys = self._behind(symbols(*nodes), self._links)
        chosen = {condition for condition in self.conditions if all(map(self.is_size, condition.keys))}
        while True:
            keys = self._behind(keys.union(*(condition.keys for condition in chosen)), self._links)
            more = {c for c in self.conditions if c not in chosen and not keys.isdisjoint(c.keys)}
            if not more:
                return tuple(condition for condition in self.conditions if condition in chosen)
            chosen |= more

    def is_size(self, key: Key) -> bool:
        return self.domains.get(key) in ("size", "natural")

    @cached_property
    def ranks(self) -> dict[Key, int]:
        """Each size's place among the sizes, and each index's among the indices, so that they can be made to differ."""
        sizes = sorted(filter(self.is_size, self.domains))
        indices = sorted(key for key, domain in self.domains.items() if domain == "index")
        return {key: rank for group in (sizes, indices) for rank, key in enumerate(group)}


def _is_opaque(node: Node) -> bool:
    match node:
        case t.Opaque() | t.Constant("const") | t.Relation("propto" | "approx") | t.Integral(lower=None):
            return True
    return False


def _implied(law: t.Law) -> Iterator[Node]:
    """What makes the parameters valid, and where the symbol can lie."""
    x, zero, one = law.symbol, t.ZERO, t.ONE
    match law.distribution, law.parameters:
        case "normal" | "moments", (_, spread):
            yield t.Relation(">" if spread.is_scalar else "succ", spread, zero)
        case "bernoulli", (p,):
            yield from (t.Relation(">=", p, zero), t.Relation("<=", p, one), t.OneOf(x, (zero, one)))
        case "binomial", (n, p):
            yield from (t.Relation(">=", p, zero), t.Relation("<=", p, one))
            yield from (t.Relation(">=", x, zero), t.Relation("<=", x, n))
            yield t.Relation("=", t.Call("floor", (n,)), t.Call("abs", (n,)))
        case "poisson" | "exponential", (rate,):
            yield from (t.Relation(">", rate, zero), t.Relation(">=", x, zero))
        case "uniform", (lower, upper):
            yield from (t.Relation("<", lower, upper), t.Relation("<=", x, upper), t.Relation(">=", x, lower))


def _readings(statement: Node) -> Iterator[tuple[Node, Kind, tuple[Node, ...]]]:
    """Each way to read a statement as a recipe for some part of it."""
    match statement:
        case t.OneOf(element, options):
            yield element, "options", options
        case t.Relation("succ" | "succeq" as kind, matrix, t.ZERO):
            yield (matrix, kind, ()) if not matrix.is_scalar else (matrix, ">" if kind == "succ" else ">=", (t.ZERO,))
        case t.Relation("<" | "<=" | ">" | ">=" as kind, left, right):
            sides = [(left, kind, (right,)), (right, _MIRROR[kind], (left,))]
            # A lower bound can always be met, even by a size.
            for target, order, bound in sides if kind in (">", ">=") else reversed(sides):
                if bound[0].is_scalar:
                    yield target, order, bound
        case t.Relation("=", left, right):
            for one, other in ((left, right), (right, left)):
                if other == t.Transpose(one):
                    yield one, "symmetric", ()
                if other == t.ONE or isinstance(other, t.Identity):
                    match one.base if isinstance(one, t.Pow) and rational(one.exponent) == 0.5 else one:
                        case t.Mul((t.Transpose(a), b)) if a == b:
                            yield a, "columns", ()
                        case t.Mul((a, t.Transpose(b))) if a == b:
                            yield a, "rows", ()
                if one.shape == other.shape:
                    yield one, "equals", (other,)


def _entry_keys(target: Node) -> set[Key]:
    return {key for index in target.indices for key in index.free} if isinstance(target, t.Entry) else set()


def _whole_symbol(target: Node, every: frozenset[Key], operands: tuple[Node, ...]) -> t.Symbol | None:
    """The symbol itself, or the one of whose entries, all alike, the statement speaks."""
    match target:
        case t.Symbol():
            return target
        case t.Entry(t.Symbol() as symbol, indices):
            keys = {index.key for index in indices if isinstance(index, t.Symbol)} & every
            elsewhere = symbols(*operands, *symbol.indices)
            return symbol if len(keys) == len(indices) and keys.isdisjoint(elsewhere) else None
    return None
