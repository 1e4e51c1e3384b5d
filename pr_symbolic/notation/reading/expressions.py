"""Sums, products and quotients, with the precedence that people use by habit."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ...tree import (
    ONE,
    SCALAR,
    TWO,
    Add,
    Call,
    Div,
    Key,
    Matrix,
    Mul,
    Neg,
    Node,
    Opaque,
    OverBudget,
    Shape,
    Symbol,
    Unsupported,
)
from . import abstract, derivatives, dots, operands, scripts, statements
from .atoms import SEPARATORS, SPACED, Atom, Atoms, Row, has, span, spell
from .building import extent, is_number, join
from .errors import MAX_DEPTH, MAX_OPERANDS, ReadError, too_deep
from .knowledge import Knowledge
from .sizes import Sizes

_ENDS_RUN = SEPARATORS | {"sign", "times", "dots", "eval"}


class Reading:
    """One pass over one text. It holds what is in scope, and is handed to the modules for each kind of notation."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.sizes = Sizes()
        self.bound: dict[str, Symbol] = {}  # Indices.
        self.parameters: dict[Key, Symbol] = {}  # Other local variables.
        self.in_limits = False
        self.bracket_follows = False
        self.lower_signs = False  # Which way a ± is taken.
        self.has_choice = False
        self.depth = 0
        self._operands = 0

    def apart(self) -> Reading:
        """A reading for the limits of a sum elsewhere."""
        other = Reading(self.knowledge)
        other.in_limits = True
        return other

    @contextmanager
    def binding(self, indices: list[Symbol] | None = None, variables: list[Symbol] | None = None) -> Iterator[None]:
        outer = self.bound, self.parameters
        self.bound = self.bound | {index.name: index for index in indices or ()}
        self.parameters = self.parameters | {variable.key: variable for variable in variables or ()}
        try:
            yield
        finally:
            self.bound, self.parameters = outer

    def shape(self, node: Node) -> Shape:
        return self.sizes.shape(node)

    def shape_of(self, key: Key) -> Shape:
        return self.parameters[key].declared if key in self.parameters else self.knowledge.shape_of(key)

    def is_declared(self, key: Key) -> bool:
        return key in self.knowledge.symbols or key in self.parameters or (not key[1] and key[0] in self.bound)

    def is_function(self, symbol: Symbol) -> bool:
        knowledge, key = self.knowledge, symbol.key
        if key in self.parameters or (symbol.name in self.bound and not symbol.indices):
            return False
        if key in knowledge.definitions:
            return bool(knowledge.definitions[key].parameters)
        if key in knowledge.symbols:
            return key in knowledge.functions
        return knowledge.usage.is_function(symbol.name + "_" * bool(symbol.indices))

    def expression(self, atoms: Atoms, position: int = 0) -> Node:
        """All of `atoms`. `position` is where to point if there are none."""
        if not atoms:
            raise ReadError("something is missing here", position)
        row = Row(atoms)
        if len(atoms) == 1 and atoms[0].kind in ("letter", "number") and atoms[0].is_plain:
            return operands.operand(self, row)
        node = self.sum(row)
        if row.at < len(atoms):
            stray = atoms[row.at]
            if stray.kind == "mid":
                raise ReadError("this bar has no partner", stray.start)
            if stray.text == ".":
                raise ReadError("this full stop is in the middle of a formula", stray.start)
            raise Unsupported(f"{spell([stray])} is not understood in the middle of an expression")
        return node

    def statement(self, atoms: Atoms) -> Node:
        return statements.statement(self, atoms)

    def sum(self, row: Row) -> Node:
        atoms = row.atoms
        start = row.at
        terms: list[Node | None] = []
        while True:
            first = atoms[row.at]
            if first.kind == "sign" and row.at + 1 < len(atoms) and dots.is_gap(atoms, row.at + 1):
                after = atoms[row.at + 2 : row.at + 3]
                if after and after[0].text != first.text and not any(isinstance(term, Neg) for term in terms):
                    raise Unsupported("the signs around these dots follow no pattern that is known")
                row.at += 2
                terms.append(None)
            else:
                terms.append(self.signed(row))
            if row.at < len(atoms) and atoms[row.at].kind == "dots":  # a + b \cdots + z
                row.at += 1
                terms.append(None)
            if row.at == len(atoms) or atoms[row.at].kind != "sign":
                break
        if len(terms) == 1 and terms[0] is not None:
            return terms[0]
        place = row.span_from(atoms[start])
        written = derivatives.widen_gradients(self, dots.fold(self, "sum", terms, place))
        return Add(tuple(written), span=place) if len(written) > 1 else written[0]

    def signed(self, row: Row) -> Node:
        signs = self.signs(row)
        return self.negated(signs, self.term(row), row)

    def signs(self, row: Row) -> list[Atom]:
        signs = []
        while (atom := row.peek()) and atom.kind == "sign":
            if not atom.is_plain:
                raise ReadError("a sign takes no script", atom.start)
            signs.append(row.take())
        if len(signs) > MAX_DEPTH:
            raise too_deep()
        return signs

    def negated(self, signs: list[Atom], node: Node, row: Row) -> Node:
        for sign in reversed(signs):
            self.has_choice = self.has_choice or len(sign.text) > 1
            if sign.text == "-" or sign.text == ("pm" if self.lower_signs else "mp"):
                node = Neg(node, span=row.span_from(sign))
        return node

    def term(self, row: Row) -> Node:
        first, atoms, outer = row.peek(), row.atoms, self.depth
        factors: list[Node | None] = list(self.run(row))
        last = 0  # Where the latest run of juxtaposed factors starts.
        while first and row.at < len(atoms) and (operator := atoms[row.at]).kind in ("times", "dots", "eval"):
            if operator.kind == "dots" and has(atoms[row.at + 1 : row.at + 2], "sign") and has(atoms[: row.at], "sign"):
                break
            if operator.kind == "dots" or (row.at + 1 < len(atoms) and atoms[row.at + 1].kind == "dots"):
                row.at += 1 + (operator.kind == "times")
                factors.append(None)
                if (after := row.peek()) and after.kind not in _ENDS_RUN:
                    factors += self.run(row)
                continue
            if operator.text in ("*", "cdot", "times", "odot"):
                row.at += 1
                last = self.multiply(factors, last, operator, self.signed_run(row))
                continue
            self.descend()
            left = self.product(factors, row.span_from(first))
            row.at += 1
            factors, last = [self.combine(left, operator, row, first)], 0
            if (after := row.peek()) and after.kind not in _ENDS_RUN:
                factors += self.run(row)
        self.depth = outer
        if len(factors) == 1 and factors[0] is not None:
            return factors[0]
        return self.product(factors, row.span_from(first or atoms[0]))

    def product(self, factors: list[Node | None], place: tuple[int, int]) -> Node:
        written = dots.fold(self, "prod", factors, place)
        return Mul(tuple(written), span=place) if len(written) > 1 else written[0]

    def signed_run(self, row: Row) -> list[Node]:
        signs = self.signs(row)
        run = self.run(row)
        return [self.negated(signs, join(run), row)] if signs else run

    def multiply(self, factors: list[Node | None], last: int, operator: Atom, right: list[Node]) -> int:
        """Adds `right` to the factors, and returns where it starts among them."""
        if not operator.is_plain:
            raise ReadError("a multiplication sign takes no script", operator.start)
        left = [factor for factor in factors[last:] if factor is not None]
        shape = self.shape(join(left)) if left else SCALAR
        if operator.text == "odot" and left:
            name = "hadamard"
        elif (
            operator.text == "times"
            and all(isinstance(side, Matrix) for side in (*left, *right))
            and shape == (ONE, TWO)
        ):
            pair = join(left), join(right)
            factors[last:] = [Opaque(r"#0 \times #1", pair, span=extent(pair))]  # A product of intervals.
            return last
        elif shape.is_vector and shape == self.shape(join(right)):
            if operator.text != "cdot":
                raise Unsupported(f"{spell([operator])} between two vectors may be a dot or an entrywise product")
            name = "dot"
        else:
            factors += right
            return last if shape != SCALAR and self.shape(join(right)) == SCALAR else len(factors) - len(right)
        self.descend()
        while len(left) > 1 and self.shape(left[0]) == SCALAR and shape != SCALAR:
            left, last = left[1:], last + 1
        pair = join(left), join(right)
        factors[last:] = [Call(name, pair, span=extent(pair))]
        return last

    def combine(self, left: Node, operator: Atom, row: Row, first: Atom) -> Node:
        if operator.kind == "eval":
            return derivatives.evaluated(self, left, operator, (first.start, operator.end))
        if operator.text in ("/", "div"):
            signs = self.signs(row)
            below = self.negated(signs, join(self.denominator(row, left)), row)
            return Div(left, below, span=row.span_from(first), style="slash")
        right = join(self.signed_run(row))
        if operator.text == "mod":
            return Call("mod", (left, right), span=row.span_from(first))
        if operator.text == r"\otimes":
            return abstract.kronecker(self, left, right, row.span_from(first))
        if operator.text == r"\circ" and self.shape(left) == self.shape(right) != SCALAR:
            return Call("hadamard", (left, right), span=row.span_from(first))
        return abstract.guessed(f"(#0 {operator.text} #1)", (left, right), row.span_from(first))

    def denominator(self, row: Row, numerator: Node) -> list[Node]:
        r"""`/2\sigma^2` divides by all of it, but `1/2 x`, `1/N \sum` and `1/2 w^T w` only by the first factor."""
        first = row.peek()
        factors = self.factor(row)
        if first is None or (first.is_group("(", "{") and not isinstance(factors[0], Add)):
            return factors
        scalar = self.shape(factors[0]) == SCALAR
        fraction = first.kind == "number" and is_number(numerator)
        while (atom := row.peek()) and atom.kind in ("letter", "number", "root", "group") and atom.gap <= SPACED:
            apart = atom.gap == SPACED and (first.kind == "group") != (atom.kind == "group")
            if apart or (fraction and (atom.kind == "group" or (atom.gap and atom.text[0] != "\\"))):
                break
            if scalar and any(
                self.shape_of((atom.text, arity)) != SCALAR for arity in (0, 1) if arity <= bool(atom.sub)
            ):
                break
            if (
                first.kind == "number"
                and first.is_plain
                and len(factors) == 1
                and (atom.kind == "group" or (fraction and len(atom.text) == 1))
            ):
                rest = spell([atom])
                raise Unsupported(f"this may divide by {first.text} and multiply by {rest}, or divide by both")
            factors += self.factor(row)
        return factors

    def run(self, row: Row) -> list[Node]:
        """Factors side by side."""
        factors, atoms = self.factor(row), row.atoms
        while row.at < len(atoms) and atoms[row.at].kind not in _ENDS_RUN:
            factors += self.factor(row)
        return factors

    def factor(self, row: Row) -> list[Node]:
        """One factor, or the several that a pair of braces holds."""
        atom = row.peek()
        if atom is None:
            raise ReadError("something is missing here", row.atoms[-1].end)
        self._operands += 1
        if self._operands > MAX_OPERANDS:
            raise OverBudget("the formula takes too much work to read")
        outer = self.depth
        self.descend()
        node = operands.operand(self, row)
        while (mark := row.peek()) and mark.kind == "postfix":
            self.descend()
            node = scripts.postfix(self, node, row, atom)
        self.depth = outer
        if isinstance(node, Mul) and atom.is_group("{") and atom.is_plain and node.span == span(atom.inside):
            return list(node.factors)
        return [node]

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise too_deep()
