"""The shape of each kind of node."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from . import nodes as n
from .errors import ShapeError
from .functions import SIGNATURES


def shape_of(node: n.Node) -> n.Shape:
    match node:
        case n.Symbol(_, indices):
            _scalars(node, "an index must be a scalar", *indices)
            return node.declared
        case n.Opaque():
            return node.declared
        case n.Number() | n.Constant():
            return n.SCALAR
        case n.Add(terms):
            return _common(node, terms, "these cannot be added")
        case n.Mul():
            chain = group_factors(node)[1]
            return n.Shape(chain[0].shape.rows, chain[-1].shape.columns) if chain else n.SCALAR
        case n.Neg(operand):
            return operand.shape
        case n.Transpose(operand):
            return operand.shape.transposed
        case n.Div(numerator, denominator):
            _scalars(node, "only a scalar can divide", denominator)
            return numerator.shape
        case n.Pow(base, exponent):
            _scalars(node, "an exponent must be a scalar", exponent)
            if not base.shape.is_square:
                raise ShapeError("only a scalar or a square matrix has powers or an inverse", node, base)
            return base.shape
        case n.Call():
            return _call(node)
        case n.Entry(base, indices):
            _scalars(node, "an index must be a scalar", *indices)
            if len(indices) != sum(size != n.ONE for size in base.shape):
                raise ShapeError(f"this has no entry with {len(indices)} indices", node, base)
            return n.SCALAR
        case n.Relation(_, left, right):
            _common(node, (left, right), "the two sides have different shapes")
            return n.SCALAR
        case n.Derivative():
            return _derivative(node)
        case n.Fold(operator, _, lower, upper, body, where):
            _scalars(node, "a limit must be a scalar", lower, upper, where or n.ONE)
            if operator != "sum":
                _scalars(node, f"only scalars can go under {operator}", body)
            return body.shape
        case n.At(body, variable, value):
            _common(node, (variable, value), "this value does not fit its variable")
            return body.shape
        case n.Integral(body) | n.Limit(body) | n.Expectation(body):
            _scalars(node, "a limit must be a scalar", *node.children[2:])
            return body.shape
        case n.Identity(size):
            return n.Shape(size, size)
        case n.Ones(size):
            return n.Shape(size, n.ONE)
        case n.Cases(values, conditions):
            _scalars(node, "this must be a statement", *conditions)
            return _common(node, values, "the cases have different shapes")
        case n.Apply(function, arguments):
            for argument in arguments:
                _ = argument.shape
            return function.shape
        case n.Matrix(entries, width):
            _scalars(node, "an entry must be a scalar", *entries)
            return n.Shape(n.Number(Fraction(len(entries) // width)), n.Number(Fraction(width)))
        case n.Table():
            _scalars(node, "an entry must be a scalar", node.body)
            return node.declared
        case n.Indicator() | n.OneOf() | n.Member() | n.And() | n.Or():
            _scalars(node, "this must be a scalar", *node.children)
            return n.SCALAR
    raise TypeError(f"no shape for {type(node).__name__}")


def group_factors(product: n.Mul) -> tuple[list[tuple[n.Node, ...]], tuple[n.Node, ...]]:
    """Splits a product into its scalars and the one chain of matrices that is left, which may be empty.

    A scalar is a single factor, or a run from a row to a column: `A x^T y z` gives `[(x^T, y)]` and `(A, z)`.
    """
    scalars: list[tuple[n.Node, ...]] = []
    chain: list[n.Node] = []
    open_rows: list[int] = []
    for factor in product.factors:
        rows, columns = factor.shape
        if rows == n.ONE and columns == n.ONE:
            scalars.append((factor,))
            continue
        if rows == n.ONE:
            open_rows.append(len(chain))
        elif chain and chain[-1].shape.columns != rows:
            raise ShapeError("these cannot be multiplied", product, chain[-1], factor)
        chain.append(factor)
        if columns == n.ONE and open_rows:
            start = open_rows.pop()
            scalars.append(tuple(chain[start:]))
            del chain[start:]
    for start in open_rows:
        if start and chain[start - 1].shape.columns != n.ONE:
            raise ShapeError("these cannot be multiplied", product, chain[start - 1], chain[start])
    return scalars, tuple(chain)


def describe(shape: n.Shape) -> str:
    return "a scalar" if shape == n.SCALAR else f"{_size(shape.rows)}×{_size(shape.columns)}"


def _size(size: n.Node) -> str:
    match size:
        case n.Number(value):
            return str(value)
        case n.Symbol(name):
            return name.lstrip("\\")
        case n.Neg(operand):
            return "-" + _size(operand)
        case n.Add(terms):
            return "(" + "+".join(map(_size, terms)).replace("+-", "-") + ")"
    return "".join(map(_size, size.children))


def _scalars(node: n.Node, problem: str, *operands: n.Node) -> None:
    for operand in operands:
        if not operand.is_scalar:
            raise ShapeError(problem, node, operand)


def _common(node: n.Node, operands: tuple[n.Node, ...], problem: str) -> n.Shape:
    first, *others = [operand for operand in operands if operand != n.ZERO] or [n.ZERO]
    for other in others:
        if other.shape != first.shape:
            raise ShapeError(problem, node, first, other)
    return first.shape


def _derivative(node: n.Derivative) -> n.Shape:
    body, variable = node.body.shape, node.variable.shape
    if body == n.SCALAR:
        return variable
    if variable == n.SCALAR:
        return body
    if not (body.is_vector and variable.is_vector):
        raise ShapeError("this derivative is not a matrix", node, node.body, node.variable)
    if body.rows == n.ONE:
        return n.Shape(length(variable), body.columns)
    return n.Shape(body.rows, length(variable))


def length(vector: n.Shape) -> n.Node:
    """The number of entries of a column or a row."""
    return vector.columns if vector.rows == n.ONE else vector.rows


def block_rows(blocks: n.Call) -> list[tuple[n.Node, ...]]:
    count, *entries = blocks.arguments
    width = int(count.value) if isinstance(count, n.Number) and count.value >= 1 else 0
    if not width or len(entries) % width:
        raise ShapeError("these blocks do not fill their rows", blocks, count)
    return [tuple(entries[start : start + width]) for start in range(0, len(entries), width)]


def partition(blocks: n.Call) -> tuple[list[n.Node], list[n.Node]]:
    """The height of each row of blocks, and the width of each column. A bare 0 fits any."""

    def common(line: tuple[n.Node, ...], axis: int) -> n.Node:
        first, *others = [block for block in line if block != n.ZERO] or [n.ZERO]
        for other in others:
            if other.shape[axis] != first.shape[axis]:
                raise ShapeError("these blocks do not line up", blocks, first, other)
        return first.shape[axis]

    rows = block_rows(blocks)
    return [common(row, 0) for row in rows], [common(column, 1) for column in zip(*rows, strict=True)]


def total_size(sizes: Sequence[n.Node]) -> n.Node:
    """As it would be declared: symbols in written order, then the number."""
    terms = [term for size in sizes for term in (size.terms if isinstance(size, n.Add) else (size,))]
    counts = Counter(term for term in terms if not isinstance(term, n.Number))
    parts = [term if times == 1 else n.Mul((n.Number(Fraction(times)), term)) for term, times in counts.items()]
    number = sum((term.value for term in terms if isinstance(term, n.Number)), Fraction(0))
    parts += [n.Number(number)] if number or not parts else []
    return n.Add(tuple(parts)) if len(parts) > 1 else parts[0]


def _call(node: n.Call) -> n.Shape:
    first, last = node.arguments[0], node.arguments[-1]
    match SIGNATURES[node.name].rule:
        case "entrywise":
            return first.shape
        case "scalars":
            _scalars(node, f"{node.name} takes scalars", *node.arguments)
        case "square":
            if not first.shape.is_square:
                raise ShapeError(f"{node.name} takes a square matrix", node, first)
        case "any":
            _ = first.shape
        case "pair":
            return _common(node, node.arguments, "an entrywise product takes equal shapes")
        case "inner":
            _common(node, node.arguments, "an inner product takes equal shapes")
        case "diag":
            if first.shape.is_vector:
                return n.Shape(length(first.shape), length(first.shape))
            if not first.shape.is_square:
                raise ShapeError("diag takes a vector or a square matrix", node, first)
            return n.Shape(first.shape.rows, n.ONE)
        case "moment":
            if first.shape.columns != n.ONE or last.shape.columns != n.ONE:
                raise ShapeError("a covariance takes scalars or columns", node, *node.arguments)
            return n.Shape(first.shape.rows, last.shape.rows)
        case "blocks":
            return n.Shape(*map(total_size, partition(node)))
        case "density":
            size, width = _common(node, node.arguments[:2], "a point and its mean differ in shape")
            if width != n.ONE or last.shape != (size, size):
                raise ShapeError("the covariance does not fit the point", node, first, last)
    return n.SCALAR
