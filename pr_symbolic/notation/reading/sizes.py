"""Sizes that were left unsaid, as in `I`, found by making shapes agree."""

from itertools import pairwise

from ...tree import Unsupported
from ...tree import nodes as n
from ...tree.functions import SIGNATURES
from ...tree.shapes import block_rows
from .building import GUESSED
from .knowledge import Knowledge, shape_or_none

_UNKNOWN = "?"


class Sizes:
    """The unknown sizes of one reading. A shape that cannot agree is left for the tree to report."""

    def __init__(self) -> None:
        self._values: dict[n.Node, n.Node | None] = {}
        self._functions: dict[n.Key, n.Node] = {}
        self._seen: dict[int, tuple[n.Node, n.Shape]] = {}

    def unknown(self) -> n.Node:
        size = n.Symbol(f"{_UNKNOWN}{len(self._values)}")
        self._values[size] = None
        return size

    def is_known(self, size: n.Node) -> bool:
        return size not in self._values

    def of_function(self, key: n.Key) -> n.Node:
        """The length of the values of an undeclared function that is used as a vector."""
        if key not in self._functions:
            self._functions[key] = self.unknown()
        return self._functions[key]

    def shape(self, node: n.Node) -> n.Shape:
        """The best guess at a shape, even where the node is ill-shaped or holds unknown sizes."""
        known = None if self._values else shape_or_none(node)
        return known or self._infer(node)

    def fit(self, node: n.Node, knowledge: Knowledge) -> n.Node:
        """`node` with every unknown size filled in."""
        if not self._values:
            return node
        self._infer(node)

        def fill(part: n.Node) -> n.Node:
            if isinstance(part, n.Identity | n.Ones) and part.size in self._values:
                part = part.replace(size=self._settled(part.size, part, node, knowledge))
                knowledge.last_unit = knowledge.last_unit if part.size == n.ONE else part.size
            elif isinstance(part, n.Opaque | n.Symbol) and any(map(self._holds_unknown, part.declared)):
                sizes = (self._settled(size, part, node, knowledge) for size in part.declared)
                part = part.replace(declared=n.Shape(*sizes))
                if isinstance(part, n.Symbol) and part.key in self._functions:
                    knowledge.shape(part)
                    knowledge.functions[part.key] = part
                    knowledge.note(f"The values of {part.name} are taken to be {part.declared}.")
            return part.map(fill)

        return fill(node)

    def _settled(self, size: n.Node, owner: n.Node, whole: n.Node, knowledge: Knowledge) -> n.Node:
        if (size := self._find(size)) in self._values:
            self._values[size] = _unconstrained(owner, whole, knowledge)
        return self._find(size).map(lambda part: self._settled(part, owner, whole, knowledge))

    def _holds_unknown(self, size: n.Node) -> bool:
        return any(part in self._values for part in size.walk())

    def agree(self, one: n.Shape, other: n.Shape) -> None:
        self._unify(one.rows, other.rows)
        self._unify(one.columns, other.columns)

    def line_up(self, blocks: n.Call) -> n.Shape | None:
        """The shape of a matrix of blocks, once an `I` has taken the size of its neighbours."""
        rows = block_rows(blocks)
        for axis, lines in enumerate((rows, zip(*rows, strict=True))):
            for line in lines:
                for one, other in pairwise(self._infer(block)[axis] for block in line if block != n.ZERO):
                    self._unify(one, other)
        stand_ins = (
            block if block == n.ZERO else n.Symbol("", (), self._infer(block)) for row in rows for block in row
        )
        shape = shape_or_none(blocks.replace(arguments=(blocks.arguments[0], *stand_ins)))
        return shape if shape and not any(map(self._holds_unknown, shape)) else None

    def _find(self, size: n.Node) -> n.Node:
        while (value := self._values.get(size)) is not None:
            size = value
        return size

    def _unify(self, one: n.Node, other: n.Node) -> None:
        one, other = self._find(one), self._find(other)
        for unknown, size in ((other, one), (one, other)):
            if unknown in self._values and not self._occurs(unknown, size):
                self._values[unknown] = size
                return

    def _occurs(self, unknown: n.Node, size: n.Node) -> bool:
        return (size := self._find(size)) == unknown or any(self._occurs(unknown, part) for part in size.children)

    def _infer(self, node: n.Node) -> n.Shape:
        if id(node) not in self._seen:
            self._seen[id(node)] = node, self._shape_of(node)
        rows, columns = self._seen[id(node)][1]
        return n.Shape(self._find(rows), self._find(columns))

    def _shape_of(self, node: n.Node) -> n.Shape:
        shapes = [self._infer(child) for child in node.children]
        match node:
            case n.Mul():
                return self._product(shapes)
            case n.Add(operands) | n.Cases(operands) | n.Call("dot" | "hadamard", operands):
                common = self._common(operands)
                return n.SCALAR if isinstance(node, n.Call) and node.name == "dot" else common
            case n.Relation(_, left, right):
                self._common((left, right))
            case n.Call("blocks"):
                return self.line_up(node) or n.SCALAR
            case n.Call("normal", (point, mean, covariance)):
                size = self._common((point, mean)).rows
                self.agree(self._infer(covariance), n.Shape(size, size))
            case n.Call(name) if SIGNATURES[name].rule in ("entrywise", "diag", "moment"):
                stand_ins = tuple(n.Symbol("", declared=shape) for shape in shapes)
                return shape_or_none(n.Call(name, stand_ins)) or shapes[0]
            case n.Derivative():
                return shape_or_none(n.Derivative(*(n.Symbol("", declared=shape) for shape in shapes))) or shapes[0]
            case n.Transpose():
                return shapes[0].transposed
            case n.Neg() | n.Div() | n.Pow() | n.At() | n.Integral() | n.Limit() | n.Expectation() | n.Apply():
                return shapes[0]
            case n.Fold():
                return self._infer(node.body)
            case n.Symbol() | n.Opaque() | n.Identity() | n.Ones() | n.Matrix() | n.Table():
                return shape_or_none(node) or n.SCALAR
        return n.SCALAR

    def _common(self, operands: tuple[n.Node, ...]) -> n.Shape:
        first, *others = [operand for operand in operands if operand != n.ZERO] or [n.ZERO]
        for other in others:
            self.agree(self._infer(first), self._infer(other))
        return self._infer(first)

    def _product(self, shapes: list[n.Shape]) -> n.Shape:
        """Follows `group_factors`: a run from a row to a column is a scalar, and drops out of the chain."""
        chain: list[n.Shape] = []
        rows: list[int] = []
        for shape in shapes:
            if shape == n.SCALAR:
                continue
            if shape.rows == n.ONE:
                rows.append(len(chain))
            elif chain and chain[-1].columns != n.ONE:
                self._unify(chain[-1].columns, shape.rows)
            chain.append(shape)
            if shape.columns == n.ONE and rows:
                del chain[rows.pop() :]
        return n.Shape(chain[0].rows, chain[-1].columns) if chain else n.SCALAR


def refuse_doubtful_clash(node: n.Node) -> None:
    """Shapes that clash make a line wrong, but not if one of them was a guess."""
    if shape_or_none(node) is None and any(part.style == GUESSED for part in node.walk()):
        raise Unsupported("its shapes do not fit as it was read, and some of them are not known")


def _unconstrained(owner: n.Node, whole: n.Node, knowledge: Knowledge) -> n.Node:
    """The size of an `owner` that no shape in the `whole` formula settles."""
    if not isinstance(owner, n.Symbol):
        divisors = [part.denominator for part in whole.walk() if isinstance(part, n.Div)]
        counts = [
            symbol.replace(span=None)
            for symbol in (*divisors, *whole.free.values())
            if isinstance(symbol, n.Symbol) and _may_count(symbol, knowledge)
        ]
        declared = [knowledge.units.get("I" if isinstance(owner, n.Identity) else "1"), *knowledge.units.values()]
        sizes = filter(None, (*declared, *counts, knowledge.last_unit, *knowledge.sizes()))
        if size := next((size for size in sizes if not any(name[0] == _UNKNOWN for name, _ in size.free)), None):
            knowledge.count(size)
            return size
    if _UNKNOWN not in knowledge.invented:
        knowledge.invented[_UNKNOWN] = knowledge.new_size("rows")
    return knowledge.invented[_UNKNOWN]


def _may_count(symbol: n.Symbol, knowledge: Knowledge) -> bool:
    if knowledge.domains.get(symbol.key) in ("size", "natural"):
        return not symbol.indices
    return symbol.key in (("n", 0), ("N", 0), ("m", 0)) and symbol.key not in knowledge.symbols
