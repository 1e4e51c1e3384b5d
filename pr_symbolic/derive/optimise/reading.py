"""Read a problem: its objective, its unknowns with their shapes and ranges, and its constraints."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from ... import tree as t
from ...notation.latex import to_latex
from ...notation.text import to_text
from ...tree import build
from ...tree.scope import all_keys, fresh
from ..derivation import Derivation
from ..wording import maths
from .problem import Problem, Unknown
from .shorthand import in_full

_ENERGY = re.compile(r"\s*E(?:_\w|_\{[^=()]*\})?\s*(?:\\left)?\([^=]*\)\s*:?=")
"""Before an objective, `E(w) =` names an error, and is no expectation."""
_RUNNING = re.compile(r"\\(?:sum|prod)(?:\\limits)?_\{?\s*([a-z])")
_BOUND = re.compile(r"\\[lg]eq?\b|[<>≤≥]")


def read_problem(objective: str, wrt: list[str], given: list[str], subject_to: list[str]) -> Problem:
    if not wrt:
        raise t.Unsupported("name at least one unknown")
    reading = _Reading(objective, wrt, given, subject_to)
    if ranges := list(reading.implied()):
        reading = _Reading(objective, wrt, [*given, *ranges], subject_to)
    return _with_shapes(reading).problem()


class _Reading:
    def __init__(self, objective: str, wrt: list[str], given: list[str], subject_to: list[str]) -> None:
        self.texts, self.remarks = (objective, wrt, given, subject_to), list[str]()
        d = self.notebook = Derivation()
        if energy := _ENERGY.match(objective):
            objective = objective[energy.end() :]
        d.reader.survey(*given, objective, *subject_to, *_for_each_sample(objective, [*given, *subject_to]))
        d.given(*given)
        self.name, self.objective = _named(d.read(objective))
        self.name = t.Symbol("E") if energy else self.name
        stated = [each for text in subject_to for each in d.reader.copy().given(text)]
        d.given(*(each for each in stated if not isinstance(each, t.Premise)))
        self.constraints = [
            t.Premise(part, each.every)
            for each in stated
            if isinstance(each, t.Premise)
            for part in build.parts_of(each.statement)
        ]
        self.variables = [variable for text in wrt for variable in self._variables(text)]

    def _variables(self, text: str) -> list[t.Node]:
        """One text may name several, as `a, b` does."""
        several = "," in text and all(part.count("{") == part.count("}") for part in text.split(","))
        return [self.notebook.reader.copy().read(part) for part in (text.split(",") if several else [text])]

    @property
    def formulas(self) -> list[t.Node]:
        """The objective and the constraints, and the definitions that they use."""
        own = [self.objective, *(each.statement for each in self.constraints)]
        used = self.notebook.facts.reach(key for node in own for key in node.free)
        return own + [each.body for key, each in self.notebook.givens.definitions.items() if key in used]

    def implied(self) -> Iterator[str]:
        """An unknown such as w₀, m or π is a scalar of its own, and no entry, count or constant."""
        scalars = [each for each in self.variables if self._is_misread(each)]
        return (rf"{to_latex(scalar)} \in \mathbb{{R}}" for scalar in dict.fromkeys(scalars))

    def _is_misread(self, variable: t.Node) -> bool:
        match variable:
            case t.Entry(base, (t.Number() as index,)):
                return base in self.variables or index == t.ZERO
            case t.Symbol(_, indices) if variable.is_scalar:
                numbered = bool(indices) and not any(index.free for index in indices)
                return numbered or self.notebook.givens.domain(variable.key) == "size"
        return isinstance(variable, t.Constant) and not self._members(to_latex(variable))

    def clash(self) -> t.ShapeError | None:
        try:
            _ = [part.shape for node in self.formulas for part in node.walk()]
        except t.ShapeError as error:
            return error
        return None

    def problem(self) -> Problem:
        self.objective = in_full(self.objective, self.notebook, self.remarks)
        self.constraints = [
            replace(each, statement=in_full(each.statement, self.notebook, self.remarks)) for each in self.constraints
        ]
        if error := self.clash():
            raise error
        self.remarks += self.notebook.reader.inferred
        unknowns = [self._unknown(variable) for variable in self.variables]
        if len({each.symbol for each in unknowns}) < len(unknowns):
            raise t.Unsupported("an unknown is named twice")
        constraints = [self._general(each) for each in self.constraints]
        return Problem(self.notebook, self.objective, unknowns, constraints, self.name, self.remarks)

    def _members(self, name: str) -> list[t.Symbol]:
        parts = (part for formula in self.formulas for part in formula.walk())
        return [part for part in parts if isinstance(part, t.Symbol) and part.name == name]

    def _unknown(self, variable: t.Node) -> Unknown:
        if isinstance(variable, t.Constant) and (family := self._members(to_latex(variable))):
            variable = family[0]
        match variable:
            case t.Symbol():
                symbol = variable
            case t.Entry(t.Symbol() as symbol):
                pass
            case t.Pow(t.Symbol() as symbol, exponent) if (power := build.rational(exponent)) and (
                symbol.is_scalar or power == -1
            ):
                pass
            case _:
                raise t.Unsupported(f"an unknown is a symbol or a power of one, and {to_text(variable)} is neither")
        if symbol.key in self.notebook.givens.definitions:
            raise t.Unsupported(f"{to_text(symbol)} has a definition, so it cannot be an unknown")
        members = self._members(symbol.name)
        members = members or [symbol] * (symbol.key in self.notebook.givens.declarations)
        if not members:
            raise t.Unsupported(f"the formula does not contain {to_text(symbol)}")
        # The name of a family stands for its general member.
        member = symbol if any(each.key == symbol.key for each in members) else members[0]
        for place, index in enumerate(member.indices):
            if isinstance(index, t.Symbol):
                self._declare(index, member.key, place)
        if isinstance(variable, t.Entry):
            sizes = [size for size in symbol.shape if size != t.ONE]
            pairs = zip(variable.indices, sizes, strict=True)
            self.notebook.given(*(t.Declaration(i, "index", size) for i, size in pairs if isinstance(i, t.Symbol)))
        return Unknown(t.substitute(variable, {symbol: member}))

    def _general(self, constraint: t.Premise) -> t.Premise:
        """A constraint holds for every value of an index that the objective does not fix."""
        statement, every = constraint.statement, dict[t.Symbol, None]()
        for part in statement.walk():
            for place, index in enumerate(part.indices if isinstance(part, t.Symbol | t.Entry) else ()):
                free = isinstance(index, t.Symbol) and index.key in statement.free.keys() - self.objective.free.keys()
                if free and isinstance(index, t.Symbol) and self.notebook.givens.domain(index.key) != "size":
                    every[index] = None
                    if isinstance(part, t.Symbol):
                        self._declare(index, part.key, place)
                    elif isinstance(part, t.Entry):
                        size = [size for size in part.base.shape if size != t.ONE][place]
                        self.notebook.given(t.Declaration(index, "index", size))
        return t.Premise(statement, tuple(every))

    def _declare(self, index: t.Symbol, family: t.Key, place: int) -> None:
        """Gives a free index the range of a sum over the same family, or else a new one."""
        d = self.notebook
        if (known := d.givens.declarations.get(index.key)) and known.upper is not None:
            return
        uppers = (
            fold.upper
            for formula in self.formulas
            for fold in formula.walk()
            if isinstance(fold, t.Fold)
            for part in fold.body.walk()
            if isinstance(part, t.Symbol) and part.key == family and part.indices[place] == fold.index
        )
        if (upper := next(uppers, None)) is None:
            upper = self.new_size("K" if index.name == "k" else "N")
            d.given(t.Declaration(upper, "size"))
        d.given(t.Declaration(index, "index", upper))

    def new_size(self, name: str) -> t.Symbol:
        taken = all_keys(*self.formulas) | self.notebook.givens.declarations.keys()
        return fresh(t.Symbol(name), taken) if (name, 0) in taken else t.Symbol(name)

    def undeclared(self) -> list[t.Symbol]:
        """The unknowns that were read as scalars only for want of a declaration."""
        symbols = [part for variable in self.variables for part in variable.walk() if isinstance(part, t.Symbol)]
        declared = {name for name, _ in self.notebook.givens.declarations}
        found = [self._members(symbol.name)[:1] for symbol in symbols if symbol.name not in declared]
        return [each[0] for each in found if each and each[0].is_scalar and each[0].key[0] not in self._indices()]

    def _indices(self) -> set[str]:
        parts = (part for formula in self.formulas for part in formula.walk() if isinstance(part, t.Symbol))
        return {name for part in parts for index in part.indices for name, _ in index.free}

    def looks_like_array(self, symbol: t.Symbol) -> bool:
        """Nobody transposes a number, or takes its trace."""
        return any(
            isinstance(part, t.Transpose) or (isinstance(part, t.Call) and part.name in ("tr", "det", "norm"))
            for formula in self.formulas
            for part in formula.walk()
            if any(isinstance(child, t.Symbol) and child.key == symbol.key for child in part.children)
        )


def _for_each_sample(objective: str, statements: list[str]) -> Iterator[str]:
    """A subscript is read as an index only if its family is summed. In θ ≥ xᵢ, a product over i makes it one."""
    for letter in dict.fromkeys(_RUNNING.findall(objective)):
        bounds = (text for text in statements if re.search(rf"_\{{?{letter}\b", text) and _BOUND.search(text))
        yield from (rf"\sum_{{{letter}}} ({text})" for text in bounds)


def _named(node: t.Node) -> tuple[t.Symbol | None, t.Node]:
    """The name and the body of `J(w) = ...`, or a bare expression."""
    if not isinstance(node, t.Statement):
        return None, node
    if isinstance(node, t.Relation) and node.operator == "=":
        head = node.left.function if isinstance(node.left, t.Apply) else build.factors_of(node.left)[0]
        is_name = bool(node.right.free) and not head.free.keys() <= node.right.free.keys()
        if isinstance(head, t.Opaque) or is_name:
            return (t.Symbol(head.name) if isinstance(head, t.Symbol) and not head.indices else None), node.right
    raise t.Unsupported("the objective must be an expression, or a name and an expression as in J(w) = ...")


def _with_shapes(reading: _Reading) -> _Reading:
    """Declares the unknowns that were not, if one choice of shapes has fewer axes than any other that fits."""
    symbols = reading.undeclared()
    arrays = [symbol for symbol in symbols if reading.looks_like_array(symbol)]
    if not symbols or len(symbols) > 3 or not (arrays or reading.clash()):
        return reading
    objective, wrt, given, subject_to = reading.texts
    shapes = (s.declared for formula in reading.formulas for s in formula.walk() if isinstance(s, t.Symbol))
    sizes = [to_latex(size) for size in dict.fromkeys(size for shape in shapes for size in shape) if size != t.ONE]
    sizes = sizes or [to_latex(reading.new_size("D"))]
    options = [list(_shapes(symbol, sizes, symbol in arrays)) for symbol in symbols]
    for axes in range(1, 2 * len(symbols) + 1):
        fitting = []
        for choice in (choice for choice in product(*options) if sum(count for count, _ in choice) == axes):
            texts = [text for count, text in choice if count]
            with suppress(t.PrSymbolicError):
                other = _Reading(objective, wrt, [*given, *texts], subject_to)
                if not other.clash() and other.objective.is_scalar:
                    other.remarks += [f"The way it is used makes ${text}$." for text in texts]
                    fitting.append(other)
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            raise t.Unsupported(f"more than one shape fits {to_text(symbols[0])}, so give it one")
    return reading


def _shapes(symbol: t.Symbol, sizes: Sequence[str], is_array: bool) -> Iterator[tuple[int, str]]:
    """Each declaration that the symbol could have, with its number of axes. A capital is not taken for a vector."""
    head = rf"{maths(symbol)[1:-1]} \in \mathbb{{R}}"
    if not is_array:
        yield 0, head
    if not symbol.name.lstrip("\\")[0].isupper():
        yield from ((1, f"{head}^{{{size}}}") for size in sizes)
    yield from ((2, rf"{head}^{{{rows} \times {columns}}}") for rows, columns in product(sizes, repeat=2))
