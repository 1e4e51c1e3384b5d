"""The sensible readings of a statement whose symbols nobody declared, from their fonts, their letters and their use."""

from __future__ import annotations

import heapq
import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from math import inf
from operator import itemgetter
from typing import NamedTuple

from ... import tree as t
from ...notation import Reader
from ...notation.latex import to_latex
from ...notation.reading.knowledge import nodes_of, shape_or_none
from ...notation.reading.outline import letters_in
from ...notation.reading.vocabulary import BOLD
from ...notation.text import to_text
from ..diagnosis.edits.making import transposed
from ..diagnosis.places import Place, put
from .conventions import general
from .fitting import Fitting, Misfit

KINDS = ("scalar", "vector", "matrix", "row")
Costs = tuple[float, float, float, float]
Kinds = tuple[int, ...]

_TRANSPOSE = r"\^\s*\{?\s*(?:\\[a-z]+\s*\{?\s*)?-?(?:T|\\top|\\intercal)(?![a-z])"
_MATRIX_NOTATION = _TRANSPOSE + (
    r"|\^\\tau|[ᵀ⊤‖]|\\\||\|\||\\[lr]?Vert|\\langle|\\det|\b[tT]r(?:ace)?\b"
    r"|\\(?:mathbf|bold|bm|vec|pmb|textbf)|[A-Z]\)?\s*\^\s*\{\s*-\s*1\s*\}|\\Sigma|[A-Z]'\s*[A-Za-z]|[pb]matrix|\\nabla"
)
_LETTER = r"\\(?!hat|bar|tilde|math|dot|check)[A-Za-z]+|(?<![\\A-Za-z])[A-Za-z]+"
_PRIORS: list[tuple[str, Costs]] = [
    # The font, the letter, and an underscore if it has indices; then the cost of each kind. The first match counts.
    (r"bold (?:[A-Z]|\\[A-Z]\w+)_?", (3, 1.2, 0, 3)),
    (r"bold .*_", (2, 0, 2.5, 1.5)),
    (r"bold .*", (3, 0, 2.5, 1.5)),
    (r"(?:[A-Z]|\\[A-Z]\w+)__", (0, 2, 2, 4)),
    (r"[NJLEZCFT]_?|[A-Za-z]{2,}_?", (0, 1.5, 0.6, 4)),
    (r"Y_?", (0.8, 0, 0.3, 4)),
    (r"[A-Z]_?|\\[A-Z]\w+_?", (0.9, 0.8, 0, 3)),
    (r"[xyzwuv]|\\(?:theta|beta|mu|omega)", (0.5, 0, 3, 2)),
    (r"[xzuv]_|\\mu_", (0.2, 0, 3, 2)),
    (r".*", (0, 0.6, 3, 2.5)),
]
_PLAIN: Costs = (0, 1, 1, 3)
_OTHERWISE_DECLARED = 1.3
_SENSIBLE = 0.75
"""How much dearer than the best a reading may be."""
_FORCED = 2.4
"""A reading that goes this far against the fonts and the notation is none."""
STRAINED = 1.2
"""From here up, a lost or a stray transpose is likelier than the reading."""
_TRIALS, _FEW_TRIALS = 60, 6
_REREADINGS = 4
_READINGS = 3
_SIZE_LETTERS = ("n", "m", "d", "p", "q", "r", "s", "D", "M", "K", "N", "P", "Q")


class Declared(NamedTuple):
    """What the document says of a symbol. `shape` is known if it gave the sizes."""

    kind: str
    shape: t.Shape | None = None
    domain: str = "real"


class Reading(NamedTuple):
    """`reader` knows the shapes and the givens. The `claim` is ill-shaped if no sensible shapes fit.

    If it is not `as_declared`, the sizes that the document gave have been set aside. The `strain` is how far the
    shapes go against the letters and the fonts.
    """

    reader: Reader
    claim: t.Node
    inferred: tuple[str, ...]
    as_declared: bool
    strain: float


def readings(
    claim: str, givens: Sequence[str], around: Sequence[str], declared: Mapping[t.Key, Declared], optional: bool = False
) -> Iterator[Reading]:
    """The likeliest first. `around` are the neighbouring formulas. Raises if the claim cannot be read at all.

    If no shapes fit, there is one ill-shaped reading, or none if the givens are `optional`.
    """
    return _Search(claim, givens, around, declared, optional).readings()


def is_readable(text: str, around: Sequence[str]) -> bool:
    """A quick test, which takes every symbol for a scalar."""
    reader = Reader()
    reader.survey(text, *around)
    try:
        return not any(isinstance(part, t.Opaque) and "dots" in part.template for part in reader.read(text).walk())
    except t.PrSymbolicError:
        return False


def eased_by_a_transpose(claim: str, around: Sequence[str], declared: Mapping[t.Key, Declared]) -> list[t.Node]:
    """The parts of the claim that would let its symbols have much likelier shapes, if only they were transposed."""
    return _Search(claim, (), around, declared, optional=False).eased()


class _Search:
    def __init__(
        self,
        claim: str,
        givens: Sequence[str],
        around: Sequence[str],
        declared: Mapping[t.Key, Declared],
        optional: bool,
    ) -> None:
        self.claim, self.givens, self.declared, self.optional = claim, givens, declared, optional
        self.base = Reader()
        self.base.survey(*givens, claim, *around)
        everything = " ".join([claim, *givens, *around])
        letters = re.sub(r"\\[A-Za-z]+", " ", everything)
        self.spare = [
            t.Symbol(name) for name in (*_SIZE_LETTERS, *(f"n_{k}" for k in range(1, 10))) if name not in letters
        ]
        self.unknown = t.Symbol("n_0")
        self._done: dict[tuple[t.Shape, ...], tuple[Reader, t.Node]] = {}
        self.functions: set[t.Key] = set()
        self.symbols = self._symbols()
        arrays = re.search(_MATRIX_NOTATION, everything) or any(self._said(s).kind in KINDS[1:] for s in self.symbols)
        self.costs = [self._costs(symbol, bool(arrays), everything) for symbol in self.symbols]

    def _said(self, symbol: t.Symbol) -> Declared:
        return self.declared.get(symbol.key, Declared(""))

    def _read(self, shapes: Mapping[t.Symbol, t.Shape]) -> tuple[Reader, t.Node]:
        if (key := tuple(shapes.values())) not in self._done:
            self._done[key] = self._read_afresh(shapes)
        return self._done[key]

    def _read_afresh(self, shapes: Mapping[t.Symbol, t.Shape]) -> tuple[Reader, t.Node]:
        reader = self.base.copy()
        for symbol, shape in shapes.items():
            if shape != t.SCALAR and symbol.key in self.functions:
                reader.given(
                    rf"{to_latex(symbol)} : R \to R^{{{to_latex(shape.rows)} \times {to_latex(shape.columns)}}}"
                )
            elif shape != t.SCALAR or (symbol.raised and len(symbol.indices) == 1 and symbol.key not in self.functions):
                reader.adopt(t.Declaration(symbol.replace(declared=shape)))
        for text in self.givens:
            reader.given(text)
        return reader, reader.read(self.claim)

    def _symbols(self) -> list[t.Symbol]:
        """Those whose kind is open. Where a text cannot be read until that is known, its letters are read alone."""
        reader, nodes = self.base.copy(), list[t.Node]()
        for text in (*self.givens, self.claim):
            try:
                if text is self.claim:
                    nodes.append(reader.read(text))
                else:
                    nodes += (node for given in reader.given(text) for node in nodes_of(given))
            except t.Unsupported:
                for letter in letters_in(text):
                    with suppress(t.PrSymbolicError):
                        nodes.append(reader.read(letter))
        parts = [part for node in nodes for part in node.walk()]
        self.functions = {part.function.key for part in parts if isinstance(part, t.Apply)}
        heads = {part.arguments[0] for part in parts if isinstance(part, t.Opaque) and part.template.startswith("#0(")}
        known = reader.givens
        indices = (index for part in parts if isinstance(part, t.Symbol | t.Entry) for index in part.indices)
        settled = {*known.definitions, *(key for index in indices for key in index.free)}
        found: dict[t.Key, t.Symbol] = {}
        for part in (part for part in parts if isinstance(part, t.Symbol) and part not in heads):
            if part.key not in settled and known.domain(part.key) == "real" and (part.style or part.key not in found):
                found[part.key] = general(part)
        return list(found.values())

    def _costs(self, symbol: t.Symbol, arrays: bool, everything: str) -> Sequence[float]:
        letter = re.search(_LETTER, symbol.name)
        bold, said = symbol.style in BOLD, self._said(symbol).kind
        labelled = not bold and re.fullmatch(r"(?:w|\\theta|\\beta|\\omega|\\hat\{\\beta\})_0", symbol.name)
        word = f"{'bold ' * bold}{letter[0] if letter else ''}{'_' * len(symbol.indices)}"
        costs: Sequence[float] = next(costs for pattern, costs in _PRIORS if re.fullmatch(pattern, word))
        if labelled or not arrays or (symbol.key in self.functions and not bold):
            costs = _PLAIN
        elif (
            not bold and re.search(r"\\(?:mathbf|boldsymbol|bm|vec)\s*\{?\s*\\?[a-z]", everything) and word[0].islower()
        ):
            costs = (0, 0.8, 3, 3)  # An author who sets vectors in bold means a scalar by a plain letter.
        elif not bold and re.search(r"\\(?:mathbf|boldsymbol|bm)", everything) and word.startswith("\\"):
            costs = (0, *costs[1:])
        scripts = r"\}*(?:_\s*(?:\w|\{[^{}]*\}))?" if symbol.indices or "_" in symbol.name else r"\}*"
        called = r"\s*(?:\\left)?\([^()]*\)" * (symbol.key in self.functions)
        if letter and re.search(rf"(?<![\\_]){re.escape(letter[0])}{scripts}{called}\s*{_TRANSPOSE}", everything):
            costs = (costs[0] + 1.5, max(0, costs[1] - 0.5 * (not bold)), *costs[2:])
        if said:
            costs = [
                0 if kind == said else max(cost, _OTHERWISE_DECLARED) for kind, cost in zip(KINDS, costs, strict=True)
            ]
        return costs

    def _shapes(self, kinds: Kinds, rigid: bool) -> dict[t.Symbol, t.Shape]:
        n = self.unknown
        loose = (t.SCALAR, t.Shape(n, t.ONE), t.Shape(n, n), t.Shape(t.ONE, n))
        said = [self._said(symbol) for symbol in self.symbols]
        return {
            symbol: (rigid and each.kind == KINDS[kind] and each.shape) or loose[kind]
            for symbol, kind, each in zip(self.symbols, kinds, said, strict=True)
        }

    def _tree(self, kinds: Kinds) -> tuple[t.Givens, t.Node]:
        reader, claim = self._read(self._shapes(kinds, rigid=False))
        return reader.givens, claim

    def _fit(self, tree: tuple[t.Givens, t.Node], kinds: Kinds, rigid: bool = False) -> Fitting:
        givens, claim = tree
        shapes = {symbol.key: shape for symbol, shape in self._shapes(kinds, rigid).items()}
        fitting = Fitting(self.unknown, givens.definitions, shapes)
        for node in (claim, *(premise.statement for premise in givens.premises)):
            fitting.fit(node)
        for law in givens.laws.values():
            if law.distribution in ("normal", "moments"):
                fitting.fit(t.Call("normal", (law.symbol, *law.parameters)))
        return fitting

    def _cost(self, kinds: Kinds) -> float:
        return sum(costs[kind] for costs, kind in zip(self.costs, kinds, strict=True))

    def _neighbours(self, kinds: Kinds, names: Container[str] | None) -> Iterator[Kinds]:
        for at, symbol in enumerate(self.symbols):
            if names is None or symbol.name in names:
                others = (kind for kind, cost in enumerate(self.costs[at]) if kind != kinds[at] and cost < _FORCED)
                yield from ((*kinds[:at], kind, *kinds[at + 1 :]) for kind in others)

    def _first_readable(self) -> Kinds:
        """Some notation, such as an entry of a product, can be read only once its symbols are arrays."""
        likeliest = tuple(min(range(len(KINDS)), key=costs.__getitem__) for costs in self.costs)
        errors: list[t.Unsupported] = []
        for kinds in [likeliest, *sorted(self._neighbours(likeliest, None), key=self._cost)[:_REREADINGS]]:
            try:
                self._tree(kinds)
            except t.Unsupported as error:
                errors.append(error)
            else:
                return kinds
        raise errors[0]

    def _ranked(self, start: Kinds, tree: tuple[t.Givens, t.Node], trials: int = _TRIALS) -> dict[Kinds, float]:
        """With their strains. A best-first search changes only the symbols in a part that does not fit or is odd."""
        queue, seen, found = [(self._cost(start), start)], {start}, list[tuple[float, Kinds]]()
        for _ in range(trials):
            if not queue or (found and queue[0][0] > min(found)[0] + _SENSIBLE):
                break
            cost, kinds = heapq.heappop(queue)
            try:
                odd = {node: price for price, node in sorted(self._fit(tree, kinds).oddities, key=itemgetter(0))}
                found += [(cost + sum(odd.values()), kinds)] * all(price < _FORCED for price in odd.values())
                suspects = list(odd)
            except Misfit as misfit:
                suspects = [misfit.node]
            for other in self._neighbours(kinds, _names(suspects, tree[0])):
                if other not in seen:
                    seen.add(other)
                    heapq.heappush(queue, (self._cost(other), other))
        least = sum(map(min, self.costs))
        return {kinds: cost - least for cost, kinds in sorted(found)[:_READINGS] if cost <= min(found)[0] + _SENSIBLE}

    def eased(self) -> list[t.Node]:
        start = self._first_readable()
        givens, claim = self._tree(start)

        def strain(node: t.Node, trials: int) -> float:
            return min(self._ranked(start, (givens, node), trials).values(), default=inf)

        own, found = strain(claim, _TRIALS), list[tuple[float, t.Node]]()
        for place in Place(claim).below() if own >= STRAINED else ():
            node, parent = place.node, place.parent
            whole = isinstance(node, t.Symbol | t.Apply | t.Matrix | t.Derivative) or isinstance(parent, t.Mul)
            written = node.span and node.free and place.role != "index" and not isinstance(parent, t.Transpose)
            if written and (whole or isinstance(node, t.Transpose)):
                found.append((strain(put(claim, place.path, transposed(node)), _FEW_TRIALS), node))
        return [node for eased, node in sorted(found, key=itemgetter(0)) if eased < inf and eased <= own - STRAINED]

    def readings(self) -> Iterator[Reading]:
        start = self._first_readable()
        declared = any(self._said(symbol).shape not in (None, t.SCALAR) for symbol in self.symbols)
        fitted = False
        ranked = self._ranked(start, self._tree(start))
        for kinds, strain in ranked.items():
            for rigid in (True, False)[not declared :]:
                try:
                    yield self._sized(kinds, self._fit(self._tree(kinds), kinds, rigid), rigid, strain)
                    fitted = True
                    break
                except Misfit:
                    yield from [self._sized(kinds, None, rigid, strain)] if rigid and not self.optional else ()
                except t.Unsupported:
                    break
        # The shapes that the letters suggest may be right, and the formula at fault.
        if not self.optional and not (fitted and start in ranked):
            reading = self._sized(start, None, rigid=True, strain=0)
            yield from [reading] if not fitted or shape_or_none(reading.claim) is None else ()

    def _sized(self, kinds: Kinds, fitting: Fitting | None, rigid: bool, strain: float) -> Reading:
        names: dict[t.Node, t.Node] = {}
        taken = {size for symbol in self.symbols for size in self._said(symbol).shape or ()}
        spare = [size for size in self.spare if size not in taken]

        def named(size: t.Node) -> t.Node:
            if size == self.unknown or (fitting and fitting.is_open(size)):
                return names.setdefault(size, spare[min(len(names), len(spare) - 1)])
            return size

        shapes = {
            symbol: t.Shape(*map(named, (fitting and fitting.shape(symbol.key)) or own))
            for symbol, own in self._shapes(kinds, rigid).items()
        }
        reader, claim = self._read(shapes)
        guessed = {s: shape for s, shape in shapes.items() if shape not in (t.SCALAR, self._said(s).shape)}
        inferred = (f"{to_text(symbol)} is {shape}" for symbol, shape in guessed.items())
        return Reading(reader, claim, (*inferred, *(note.rstrip(".") for note in reader.inferred)), rigid, strain)


def _names(nodes: Iterable[t.Node], givens: t.Givens) -> set[str]:
    """The symbols whose kinds decide the shapes of these parts."""
    symbols, opened = [part for node in nodes for part in node.walk() if isinstance(part, t.Symbol)], set[t.Key]()
    for symbol in symbols:
        if symbol.key in givens.definitions and symbol.key not in opened:
            opened.add(symbol.key)
            symbols += givens.definitions[symbol.key].body.free.values()
    return {symbol.name for symbol in symbols}
