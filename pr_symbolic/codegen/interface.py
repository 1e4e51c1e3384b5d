"""What a function takes: the shape of each argument, the sizes that they give, and the premises that they must meet."""

from __future__ import annotations

import re
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from .. import tree as t
from ..derive.records import Export
from ..derive.rules.facts import Facts
from ..tree.build import add, parts_of, terms_of
from ..tree.scope import all_keys
from .ir import FEW, MANY, SOME
from .spans import Span, offset, plus
from .symbols import compared_with_labels, is_guarded, is_member, reached, unknowns


@dataclass(frozen=True)
class Parameter:
    """`slots` are the ranges of a family's indices. `labels` count from 0 and stand for numbers from 1 to `classes`."""

    name: str
    symbol: t.Symbol
    kind: Literal["real", "integer", "count", "labels"]
    slots: tuple[Span, ...] = ()
    classes: t.Node | None = None
    is_classes: bool = False
    least: int = 1

    @property
    def dimensions(self) -> tuple[t.Node, ...]:
        return (*(slot.size for slot in self.slots), *(plus(s, 0) for s in self.symbol.shape if s != t.ONE))


class Interface:
    def __init__(self, export: Export) -> None:
        self.export, self.givens = export, export.givens
        self._facts = Facts(self.givens)
        self._explicit = {symbol for _, symbol in export.arguments}
        self._taken = all_keys(*self.formulas, *self._explicit) | {
            key for key in self.givens.declarations if self.givens.domain(key) != "size"
        }
        self._uses: dict[tuple[t.Key, int], list[Span]] = {}
        self._slots: dict[t.Symbol, list[tuple[t.Key, int]]] = {}
        self._own: dict[t.Symbol, Span] = {}
        self._seen: set[tuple[t.Node, tuple[tuple[t.Symbol, Span], ...]]] = set()
        parts = [part for formula in self.formulas for part in formula.walk()]
        self._numbered = {key for each in compared_with_labels(parts, self.givens) for key in each.free}
        for _, node in export.outputs:
            self._survey(node, {})
        self.axes: dict[t.Symbol, Span] = {}
        for axis in sorted(export.axes, key=lambda axis: axis not in self._slots):
            self.axes[axis] = self._axis_span(axis)
        self.axes = {axis: self.axes[axis] for axis in export.axes}
        needed, self._uses = self._uses, {}
        # An argument that the formula does not use can still give a size, as the other givens spell out.
        for definition in self.givens.definitions.values():
            self._survey(definition.body, {})
        self._uses |= needed
        self.parameters = tuple(self._parameter(name, symbol) for name, symbol in export.arguments)

    def with_formulas(self, export: Export) -> Interface:
        """The same arguments, for formulas that are written another way."""
        other = copy(self)
        other.export, other.givens = export, export.givens
        return other

    def axes_of(self, node: t.Node) -> list[t.Symbol]:
        free = unknowns([node], self.givens)
        return [axis for axis in self.axes if axis.key in free]

    @cached_property
    def sampling_givens(self) -> t.Givens:
        """Givens for the kernel that say just what a caller must meet, and how far each axis runs."""
        items: list[t.Given] = [item for item in self.givens if not isinstance(item, t.Premise)]
        items += (t.Declaration(size, "size") for size in self.sizes)
        items += (t.Declaration(axis, "index", span.last) for axis, span in self.axes.items())
        items += (premise for premise in self.premises if not is_guarded(premise.statement, self.givens))
        for each in self.parameters:
            if each.is_classes and each.symbol.indices:
                items.append(t.Declaration(each.symbol, "classes", each.classes))
            elif each.kind in ("labels", "count") and not each.slots and self.givens.domain(each.symbol.key) == "index":
                items.append(t.Declaration(each.symbol, "natural"))
                items += [t.Premise(t.Relation("<=", each.symbol, each.classes))] if each.classes else []
        return t.Givens(tuple(items))

    @cached_property
    def formulas(self) -> list[t.Node]:
        return list(reached([node for _, node in self.export.outputs], self.givens))

    def _survey(self, node: t.Node, spans: dict[t.Symbol, Span]) -> None:
        """Notes the range that each index of each family runs over."""
        if (mark := (node, tuple(item for item in spans.items() if item[0].key in node.free))) in self._seen:
            return
        self._seen.add(mark)
        match node:
            case t.Symbol() | t.Apply() if (meaning := self._facts.meaning(node)) is not None:
                self._survey(meaning, spans)
                return
            case t.Symbol(_, indices):
                self._note(node.key, indices, spans)
            case t.Member(element, collection):
                self._note(collection.key, (element,), spans)
                self._note((collection.name, -1), collection.indices, spans)
                return
            case t.Entry(base, indices):
                sizes = [size for size in base.shape if size != t.ONE]
                self._numbered.update(key for index in indices for key in index.free)
                for index, size in zip(indices, sizes, strict=True):
                    if isinstance(index, t.Symbol) and index not in spans:
                        self._own.setdefault(index, Span(1, size))
            case t.Fold(_, index, lower, upper):
                base, step = offset(upper)
                last = plus(spans[base].last, step) if isinstance(base, t.Symbol) and base in spans else upper
                first = offset(lower)
                spans = spans | {index: Span(first[1] if first[0] == t.ZERO else 1, last)}
            case t.Table(row, column, (rows, columns)):
                spans = spans | {row: Span(1, rows), column: Span(1, columns)}
        for child in node.children:
            self._survey(child, spans)

    def _note(self, key: t.Key, indices: tuple[t.Node, ...], spans: dict[t.Symbol, Span]) -> None:
        for slot, index in enumerate(indices):
            base, step = offset(index)
            self._numbered.update(index.free)
            running = [term for term in terms_of(base) if isinstance(term, t.Symbol) and term in spans]
            lag = [term for term in terms_of(base) if term not in running]
            if len(running) == 1 and not any(index.key in term.free for term in lag for index in spans):
                first, last = spans[running[0]]
                self._uses.setdefault((key, slot), []).append(Span(first + step, plus(add(last, *lag), step)))
            elif isinstance(base, t.Symbol) and not step:
                self._slots.setdefault(base, []).append((key, slot))

    def _axis_span(self, axis: t.Symbol) -> Span:
        slots = self._slots.get(axis, [])
        declaration = self.givens.declarations.get(axis.key)
        known = [self._widest(self._uses[slot]) for slot in slots if slot in self._uses]
        if axis in self._own:
            known.append(self._own[axis])
        if declaration and declaration.upper is not None:
            known.append(Span(1, declaration.upper))
        for classes in (self.givens.declarations.get((key[0], 1)) for key, _ in slots if key[1] < 0):
            known += [Span(1, classes.upper)] if classes and classes.upper else []
        if not (known or slots):
            # An index that is only compared with another, as in a Kronecker delta, runs as far as that does.
            relations = [part for f in self.formulas for part in f.walk() if isinstance(part, t.Relation)]
            known = [
                span for other, span in self.axes.items() if any({axis, other} == set(r.children) for r in relations)
            ]
        if not (known or slots):
            raise t.Unsupported(f"nothing says how far the index {axis.name} runs")
        span = known[0] if known else Span(1, self._new_size(axis))
        for slot in slots:
            self._uses.setdefault(slot, [span])
        return span

    def _new_size(self, index: t.Node) -> t.Symbol:
        letter = index.name.upper() if isinstance(index, t.Symbol) and len(index.name) == 1 else "N"
        names = ("N" if letter == "I" else letter, "M", "L", "Q", *(f"N_{k}" for k in range(len(self._taken) + 1)))
        size = t.Symbol(next(name for name in names if (name, 0) not in self._taken))
        self._taken.add(size.key)
        return size

    def _widest(self, spans: list[Span]) -> Span:
        def preference(span: Span) -> tuple[bool, ...]:
            base = offset(span.last)[0]
            return base == t.ZERO, not isinstance(base, t.Symbol), base in self._explicit or base in self._limited

        base = offset(min(spans, key=preference).last)[0]
        step = max(step for each, step in (offset(span.last) for span in spans) if each == base)
        return Span(min(1, *(span.first for span in spans)), plus(base, step))

    @cached_property
    def _limited(self) -> set[t.Node]:
        """The sizes that a premise keeps below another, as r ≤ D does."""
        relations = [part for premise in self.givens.premises for part in parts_of(premise.statement)]
        pairs = [(r.left, r.right) for r in relations if isinstance(r, t.Relation) and r.operator in ("<", "<=")]
        return {small for small, large in pairs if isinstance(large, t.Symbol)}

    def _parameter(self, name: str, symbol: t.Symbol) -> Parameter:
        declaration = self.givens.declarations.get(symbol.key) or t.Declaration(symbol)
        is_classes = declaration.domain == "classes" or any(
            isinstance(part, t.Member) and part.collection.key == symbol.key for f in self.formulas for part in f.walk()
        )
        indices = (t.Symbol("n"),) if is_classes else () if is_member(symbol) else symbol.indices
        slots = tuple(
            self._widest(uses) if (uses := self._uses.get((symbol.key, slot))) else self._unused_span(index)
            for slot, index in enumerate(indices)
        )
        if is_classes or (declaration.domain == "index" and (slots or symbol.key in self._numbered)):
            uses = self._uses.get(((symbol.name, -1), 0))
            classes = declaration.upper or (self._widest(uses).last if uses else self._new_size(t.Symbol("k")))
            classes = t.TWO if is_classes and not symbol.indices else classes
            return Parameter(name, symbol, "labels", slots, classes, is_classes)
        if declaration.domain in ("size", "natural", "index") and not slots:
            may_be_zero = t.Premise(t.Relation(">=", symbol, t.ZERO)) in self.givens.premises
            return Parameter(name, symbol, "count", least=int(not may_be_zero))
        return Parameter(name, symbol, "real" if declaration.domain == "real" else "integer", slots)

    def _unused_span(self, index: t.Node) -> Span:
        """The range of an index that nothing runs over: its declared one, or that of a fold over the same letter."""
        declaration = self.givens.declarations.get(index.key) if isinstance(index, t.Symbol) else None
        if declaration and declaration.upper is not None:
            return Span(1, declaration.upper)
        folds = [part for formula in self.formulas for part in formula.walk() if isinstance(part, t.Fold)]
        return Span(1, next((fold.upper for fold in folds if fold.index == index), None) or self._new_size(index))

    def parameter(self, symbol: t.Symbol) -> Parameter | None:
        """The argument that is this very symbol, or else its family."""
        own = [each for each in self.parameters if each.symbol.key == symbol.key]
        exact = [each for each in own if each.symbol.indices == symbol.indices and not each.slots]
        return next(iter(exact + [each for each in own if each.slots]), None)

    @cached_property
    def sizes(self) -> dict[t.Symbol, t.Node]:
        """Each size that the arguments give, and the dimension, such as `D + 1`, that gives it."""
        found: dict[t.Symbol, t.Node] = {}
        for each in self.parameters:
            for dimension in (*each.dimensions, *([each.classes] if each.classes else [])):
                if isinstance(base := offset(dimension)[0], t.Symbol):
                    found.setdefault(base, dimension)
        return found

    def guess(self, size: t.Node) -> int:
        """How long an axis is likely to be, going by the letter for its size and by what it counts."""
        base, step = offset(size)
        if not isinstance(base, t.Symbol):
            return step if base == t.ZERO else SOME
        letters = [axis.name for axis, span in self.axes.items() if span.last == base]
        if re.match(r"[KCc]\b", base.name) or ("k" in letters and base.name not in "Nn"):
            return FEW
        firsts = [offset(each.slots[0].last)[0] for each in self.parameters if each.slots]
        return MANY if re.match(r"[NnMm](\b|_)", base.name) or base in firsts else SOME

    @cached_property
    def premises(self) -> tuple[t.Premise, ...]:
        """Those that the arguments alone decide, one statement each. One about a family is repeated for its members."""
        whole = [*self.givens.premises, *(t.Premise(c, self.export.axes) for c in self.export.conditions)]
        for each in self.parameters:
            declaration = self.givens.declarations.get(each.symbol.key)
            if declaration and declaration.upper is not None and each.kind == "count":
                whole.append(t.Premise(t.Relation("<=", each.symbol, declaration.upper)))
            if declaration and declaration.domain in ("natural", "size") and each.kind == "integer":
                whole.append(t.Premise(t.Relation(">=", each.symbol, t.ONE)))
        parts = [part for premise in whole for part in parts_of(premise.statement)]
        found = [each for part in parts for each in self._instances(part) if self._is_decided(each)]
        return tuple(t.Premise(each, tuple(self.index_spans(each))) for each in dict.fromkeys(found))

    def _instances(self, statement: t.Node) -> list[t.Node]:
        for symbol in statement.free.values():
            letters = [index for index in symbol.indices if isinstance(index, t.Symbol) and index.key in statement.free]
            members = [each.symbol for each in self.parameters if each.symbol.key == symbol.key and not each.slots]
            if members and letters and len(letters) == len(symbol.indices):
                return [t.substitute(statement, dict(zip(letters, each.indices, strict=True))) for each in members]
        return [statement]

    def index_spans(self, statement: t.Node) -> dict[t.Symbol, Span]:
        """The ranges of the free indices of a premise."""
        found: dict[t.Symbol, Span] = {}
        for part in (part for node in reached([statement], self.givens) for part in node.walk()):
            pairs: list[tuple[t.Node, Span]] = []
            if isinstance(part, t.Entry):
                pairs = list(zip(part.indices, (Span(1, s) for s in part.base.shape if s != t.ONE), strict=True))
            elif isinstance(part, t.Symbol) and (each := self.parameter(part)):
                pairs = list(zip(part.indices, each.slots, strict=False))
            for index, span in pairs:
                if isinstance(index, t.Symbol) and index.key in statement.free and not self._is_known(index):
                    found.setdefault(index, span)
        return found

    def _is_known(self, symbol: t.Symbol) -> bool:
        return self.parameter(symbol) is not None or symbol in self.sizes

    def _is_decided(self, statement: t.Node) -> bool:
        parts = [part for node in reached([statement], self.givens) for part in node.walk()]
        if any(isinstance(part, t.Derivative | t.Expectation | t.Integral | t.Limit | t.Opaque) for part in parts):
            return False
        if any(isinstance(part, t.Relation) and part.operator in ("propto", "approx") for part in parts):
            return False
        free, indices = unknowns([statement], self.givens), self.index_spans(statement)
        symbols = [part for part in parts if isinstance(part, t.Symbol) and part.key in free]
        return bool(symbols) and all(self._is_known(symbol) or symbol in indices for symbol in symbols)
