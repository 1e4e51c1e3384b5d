"""All that a reader knows: what was given, what reading has implied, and how the letters are used."""

from __future__ import annotations

from copy import copy
from dataclasses import replace
from typing import Any, Literal

from ...tree import (
    ONE,
    SCALAR,
    Declaration,
    Definition,
    Fold,
    Given,
    Givens,
    Key,
    Law,
    Node,
    Premise,
    Shape,
    ShapeError,
    Symbol,
)
from .atoms import Atoms
from .survey import Run, Slot, Usage

_SIZE_LETTERS = {"samples": ("N", "M", "K", "L", "P", "Q"), "rows": ("D", "M", "K", "L", "P", "Q")}


class Knowledge:
    def __init__(self) -> None:
        self.usage = Usage()
        self.texts: dict[str, Atoms] = {}  # Those surveyed.
        self.names: frozenset[str] = frozenset()  # Runs of letters that are one symbol.
        self.symbols: dict[Key, Symbol] = {}  # Declared or defined, with their shapes.
        self.fonts: set[tuple[str, str]] = set()  # Fonts that make a letter a symbol of its own.
        self.marked: set[str] = set()  # Letters that have a declared name with a superscript.
        self.domains: dict[Key, str] = {}
        self.definitions: dict[Key, Definition] = {}
        self.functions: dict[Key, Symbol] = {}  # Declared as in f: R^n -> R, without a definition.
        self.laws: dict[Key, Law] = {}
        self.invented: dict[Slot | str, Node] = {}  # The sizes that sums without limits run to.
        self.units: dict[str, Node] = {}  # The declared sizes of 1 and of I.
        self.last_unit: Node | None = None  # The size that either last had.
        self.inferred: list[str] = []
        self._implied: dict[Key, Declaration] = {}
        self._items: list[Given] = []
        self._givens: Givens | None = None

    def copy(self) -> Knowledge:
        other = copy(self)
        other.__dict__.update({name: copy(value) for name, value in vars(self).items() if name[:2] != "_g"})
        other.usage = self.usage.copy()
        return other

    @property
    def givens(self) -> Givens:
        """The same object for as long as nothing is added."""
        if self._givens is None:
            stated = [
                item for item in self._items if not (isinstance(item, Declaration) and item.symbol.key in self._implied)
            ]
            self._givens = Givens((*self._implied.values(), *stated))
        return self._givens

    def add(self, given: Given) -> None:
        self._givens = None
        if not isinstance(given, Premise):
            self._know(given)
        self._items.append(given)

    def _know(self, given: Declaration | Definition | Law) -> None:
        symbol, key = given.symbol, given.symbol.key
        if key in self.symbols and self.symbols[key].declared != symbol.declared:
            self._forget(key)
        self.shape(symbol)
        if isinstance(given, Law):
            self.laws[key] = given
        elif isinstance(given, Definition):
            self.definitions[key] = given
            self._implied.pop(key, None)
        elif not (self.domains.get(key) == "size" and given.domain in ("natural", "integer", "real")):
            self.domains[key] = given.domain
            self._implied.pop(key, None)

    def _forget(self, key: Key) -> None:
        """One key has one shape, so whatever was said of the old symbol goes."""
        stale = [item for item in self._items if any(key in node.free for node in nodes_of(item))]
        self._items = [item for item in self._items if item not in stale]
        for item in stale:
            if isinstance(item, Definition):
                self.definitions.pop(item.symbol.key, None)
            elif isinstance(item, Law):
                self.laws.pop(item.symbol.key, None)

    def rename(self, symbol: Symbol, name: str) -> None:
        def renamed(node: Node) -> Node:
            node = node.map(renamed)
            return node.replace(name=name, style="") if isinstance(node, Symbol) and node.key == symbol.key else node

        items, self._items = self._items, []
        for table in (self.symbols, self.domains, self.definitions, self.laws):
            table.pop(symbol.key, None)
        self.shape(symbol.replace(name=name, style=""))
        for item in items:
            changes: dict[str, Any] = {
                field: tuple(map(renamed, value)) if isinstance(value, tuple) else renamed(value)
                for field, value in vars(item).items()
                if isinstance(value, tuple | Node)
            }
            self.add(replace(item, **changes))

    def shape(self, symbol: Symbol) -> None:
        """From now on, this symbol or its family has this shape."""
        self.symbols[symbol.key] = symbol
        if symbol.indices:
            self.usage.families.add(symbol.key)
        if "^" in symbol.name:
            self.marked.add(symbol.name.partition("^")[0].partition("_")[0])
        for size in symbol.declared:
            self.count(size)

    def count(self, size: Node, bound: dict[str, Symbol] | None = None) -> None:
        """The symbols in a shape or in the limit of a sum are sizes."""
        if not isinstance(size, Symbol):
            for child in size.children:
                self.count(child, bound)
            return
        settled = self.domains.get(size.key) in ("size", "index") or size.key in self.definitions
        if not settled and size.is_scalar and (size.indices or size.name not in (bound or ())):
            pattern = tuple(map(Symbol, "kjil"[: len(size.indices)]))
            self.imply(Declaration(size.replace(indices=pattern, span=None), "size"))

    def imply(self, declaration: Declaration) -> None:
        key = declaration.symbol.key
        if self._implied.get(key) != declaration:
            self._implied[key], self.domains[key], self._givens = declaration, declaration.domain, None

    def needs_range(self, key: Key) -> bool:
        """Whether a letter that has turned up as a free index has yet to be given a range."""
        if key in self._implied:
            return self.domains[key] == "index" and self._implied[key].upper is None
        return self.domains.get(key) not in ("index", "size", "integer") and key not in self.definitions

    def is_stated_index(self, letter: str) -> bool:
        return self.domains.get((letter, 0)) == "index" and (letter, 0) not in self._implied

    def note(self, guess: str) -> None:
        if guess not in self.inferred:
            self.inferred.append(guess)

    def shape_of(self, key: Key) -> Shape:
        return self.symbols[key].declared if key in self.symbols else SCALAR

    def symbols_inside(self, node: Node) -> dict[Key, Symbol]:
        """The free symbols, looking through definitions."""
        found, waiting, opened = dict[Key, Symbol](), list(node.free.items()), set[Key]()
        for key, symbol in waiting:
            definition = self.definitions.get(key)
            if definition is None:
                found.setdefault(key, symbol)
            elif key not in opened:
                opened.add(key)
                own = {each.key for each in definition.parameters} | definition.symbol.free.keys()
                waiting += [item for item in definition.body.free.items() if item[0] not in own]
        return found

    def sizes(self) -> list[Node]:
        """The sizes in declared shapes, in the order of their declarations."""
        return list({size: None for symbol in self.symbols.values() for size in symbol.declared if size != ONE})

    def new_size(self, role: Literal["samples", "rows"], first: str = "") -> Symbol:
        keys = {*self.usage.letters(), *self.symbols, *self.domains, *self.usage.families} - {("N", 1)}
        taken = {name for name, _ in keys}
        names = [first] * bool(first) + [*_SIZE_LETTERS[role], *(f"N_{{{k}}}" for k in range(10, 11 + len(taken)))]
        size = Symbol(next(name for name in names if name not in taken))
        self.count(size)
        return size

    def adopt(self, given: Given) -> None:
        """Learns from a record what reading its LaTeX would have taught."""
        own = {symbol.key for symbol in given.parameters} if isinstance(given, Definition) else set()
        for node in nodes_of(given):
            for key, symbol in node.free.items():
                if key not in self.symbols and key not in own and (symbol.indices or not symbol.is_scalar):
                    self.shape(symbol)
                if len(symbol.name) > 1 and symbol.name.isalpha():
                    self.names |= {symbol.name}
            folds = [part for part in node.walk() if isinstance(part, Fold)]
            bound = {fold.index.name: fold.index for fold in folds}
            for fold in folds:
                self._adopt_fold(fold, bound)
        self.add(given)

    def _adopt_fold(self, fold: Fold, bound: dict[str, Symbol]) -> None:
        slots = [
            (*symbol.key, position)
            for symbol in fold.body.walk()
            if isinstance(symbol, Symbol)
            for position, index in enumerate(symbol.indices)
            if index == fold.index
        ]
        fixed = not any(name in bound for name, _ in fold.upper.free)
        self.usage.runs.append(Run(fold.index.name, slots, (fold.lower, fold.upper) if fixed else None))
        self.usage.indices.add(fold.index.name)
        self.count(fold.upper, bound)


def nodes_of(given: Given) -> tuple[Node, ...]:
    match given:
        case Premise(statement):
            return (statement,)
        case Definition(symbol, body):
            return symbol, body
        case Law(symbol, _, parameters):
            return symbol, *parameters
    return (given.symbol,)


def shape_or_none(node: Node) -> Shape | None:
    try:
        return node.shape
    except ShapeError:
        return None
