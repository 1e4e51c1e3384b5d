"""The written tree: a closed set of immutable nodes that never evaluate or reorder.

Brackets are structure: a sum inside a sum, or a product inside a product, was written in brackets.
`span` and `style` say where and how a node was written, and take no part in equality.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from fractions import Fraction
from operator import attrgetter, is_
from typing import Any, ClassVar, Literal, NamedTuple, Self, TypeVar, dataclass_transform

from .caching import cached

Key = tuple[str, int]
"""What identifies a symbol, or a whole family: its name and how many indices it takes."""


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    span: tuple[int, int] | None = field(default=None, kw_only=True, compare=False)
    style: str = field(default="", kw_only=True, compare=False)

    _content: ClassVar[Callable[[Node], object]]
    _fields: ClassVar[tuple[str, ...]]
    _branches: ClassVar[tuple[str, ...]]

    @cached
    def shape(self) -> Shape:
        """Raises `ShapeError` if shapes clash anywhere below, so an ill-shaped tree can still be printed."""
        return shapes.shape_of(self)

    @cached
    def is_scalar(self) -> bool:
        return self.shape == SCALAR

    @cached
    def children(self) -> tuple[Node, ...]:
        found: list[Node] = []
        for name in self._branches:
            branch = getattr(self, name)
            if isinstance(branch, tuple):
                found += branch
            elif branch is not None:
                found.append(branch)
        return tuple(found)

    @cached
    def free(self) -> dict[Key, Symbol]:
        """The first use of each symbol or family that nothing here binds, in written order. Do not mutate."""
        return scope.free_symbols(self)

    def walk(self) -> Iterator[Node]:
        """This node and everything below it, parents first, in written order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            if children := node.children:
                stack += children[::-1]

    def replace(self, **changes: Any) -> Self:
        copy = object.__new__(type(self))
        old, new = self.__dict__, copy.__dict__
        for name in self._fields:
            new[name] = old[name]
        new |= changes
        return copy

    def map(self, change: Callable[[Node], Node]) -> Self:
        """This node with `change` applied to each child. It takes no notice of binders: see `substitute`."""
        changes: dict[str, object] = {}
        for name in self._branches:
            old = getattr(self, name)
            if isinstance(old, tuple):
                if old and not all(map(is_, parts := tuple(map(change, old)), old)):
                    changes[name] = parts
            elif old is not None and (new := change(old)) is not old:
                changes[name] = new
        return self.replace(**changes) if changes else self

    @cached
    def _hash(self) -> int:
        return hash((type(self), type(self)._content(self)))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        kind = type(self)
        return type(other) is kind and self._hash == other._hash and kind._content(self) == kind._content(other)

    def __getstate__(self) -> dict[str, object]:
        # A cached hash is valid in one process only.
        return {name: self.__dict__[name] for name in self._fields}

    def __repr__(self) -> str:
        parts = (repr(getattr(self, f.name)) for f in fields(self) if f.compare and getattr(self, f.name) != f.default)
        return f"{type(self).__name__}({', '.join(parts)})"


N = TypeVar("N", bound=Node)


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def node(cls: type[N]) -> type[N]:
    """Declares a node's structure once. Equality, hashing and traversal follow from its fields."""
    cls = dataclass(frozen=True, eq=False, repr=False)(cls)
    own = fields(cls)
    cls._fields = tuple(f.name for f in own)
    cls._content = attrgetter(*(f.name for f in own if f.compare))
    cls._branches = tuple(f.name for f in own if "Node" in str(f.type) or "Symbol" in str(f.type))
    return cls


@node
class Number(Node):
    """Never negative. A value that is not whole was written as a decimal, whose digits `style` keeps."""

    value: Fraction


Number._content = attrgetter("value.numerator", "value.denominator")  # far quicker to compare and hash than a Fraction

ZERO, ONE, TWO = (Number(Fraction(n)) for n in range(3))


class Shape(NamedTuple):
    """A vector is a column, and 1×1 is a scalar. A size is a number, a symbol, or a sum such as `D + 1`."""

    rows: Node
    columns: Node

    @property
    def transposed(self) -> Shape:
        return Shape(self.columns, self.rows)

    @property
    def is_vector(self) -> bool:
        """A column or a row."""
        return (self.rows == ONE) != (self.columns == ONE)

    @property
    def is_square(self) -> bool:
        return self.rows == self.columns

    def __str__(self) -> str:
        return shapes.describe(self)


SCALAR = Shape(ONE, ONE)


@node
class Constant(Node):
    """`const` is the unnamed constant of `+ const`."""

    name: Literal["pi", "e", "infinity", "const"]


@node
class Symbol(Node):
    r"""A variable, or one member of a family such as `x_i`.

    `name` is LaTeX without the font, and holds accents and labels: `\bar{x}`, `S_w`, `\mu_{MLE}`, `w^*`.
    `style` is the font command, such as `\mathbf`. The first `raised` indices are written as in `x^{(i)}`.
    """

    name: str
    indices: tuple[Node, ...] = ()
    declared: Shape = SCALAR
    raised: int = field(default=0, kw_only=True, compare=False)

    @cached
    def key(self) -> Key:
        return self.name, len(self.indices)


@node
class Entry(Node):
    """A component of a vector (one index) or of a matrix (two), counted from 1."""

    base: Node
    indices: tuple[Node, ...]


@node
class Add(Node):
    """A subtracted term is a `Neg`. A bare `0` fits any shape, here and in a `Relation`."""

    terms: tuple[Node, ...]


@node
class Neg(Node):
    """`-ab` is `Neg(Mul(a, b))`."""

    operand: Node


@node
class Mul(Node):
    """Scalars and matrices side by side, in written order. `shapes.group_factors` says how they combine."""

    factors: tuple[Node, ...]


@node
class Div(Node):
    """The denominator is a scalar. Style: `slash`."""

    numerator: Node
    denominator: Node


@node
class Pow(Node):
    """Also the matrix inverse and the symmetric root. Odd roots are real, and 0^0 is 1. Style: `root`."""

    base: Node
    exponent: Node


@node
class Transpose(Node):
    operand: Node


@node
class Call(Node):
    """A function from `functions.SIGNATURES`. Styles: `power` for `e^x`, `bars` for `|A|`, `angle` for `dot`."""

    name: str
    arguments: tuple[Node, ...]


@node
class Apply(Node):
    """The user's own function. One with no definition is any smooth function whose values have the symbol's shape."""

    function: Symbol
    arguments: tuple[Node, ...]


@node
class Opaque(Node):
    r"""Notation whose laws we do not know, such as `p(x \mid y)`: equal to itself, and never given a value.

    `template` is its LaTeX, with `#0`, `#1`, ... for the arguments.
    """

    template: str
    arguments: tuple[Node, ...] = ()
    declared: Shape = SCALAR


@node
class Identity(Node):
    """Style: `sized` for `I_N`."""

    size: Node


@node
class Ones(Node):
    """The column of ones. Style: `sized`."""

    size: Node


@node
class Matrix(Node):
    """An explicit matrix of scalars, row by row."""

    entries: tuple[Node, ...]
    width: int


@node
class Table(Node):
    """The matrix whose entry in `row` and `column` is `body`. It binds both indices."""

    row: Symbol
    column: Symbol
    declared: Shape
    body: Node


@node
class Cases(Node):
    """The first value whose condition holds. One more value than conditions means "otherwise"."""

    values: tuple[Node, ...]
    conditions: tuple[Node, ...]


@node
class Indicator(Node):
    """1 where the statement holds and 0 elsewhere. Style: `delta` for Kronecker's."""

    condition: Node


Operator = Literal["sum", "prod", "max", "min", "argmax", "argmin"]


@node
class Fold(Node):
    """`operator` over the integers from `lower` to `upper` that satisfy `where`. It binds `index` in the last two.

    Style: `bare` where the limits were left out and have been inferred.
    """

    operator: Operator
    index: Symbol
    lower: Node
    upper: Node
    body: Node
    where: Node | None = None


@node
class Derivative(Node):
    r"""Of a scalar it has the variable's shape, and by a scalar the body's. Of a vector by a vector it is the Jacobian.

    The variable is a symbol, an entry of one, or a form such as `\sigma^2`. A higher derivative is a nested one.
    Styles: `partial` (the default) and `d` for the fraction, `partial-operator`, `d-operator`, `nabla` and `prime`.
    """

    body: Node
    variable: Node


@node
class At(Node):
    """`body` where `variable` is `value`. It binds the variable; if that has indices, its whole family."""

    body: Node
    variable: Symbol
    value: Node


@node
class Integral(Node):
    """With limits it binds its variable. Without, it is an antiderivative."""

    body: Node
    variable: Symbol
    lower: Node | None = None
    upper: Node | None = None


@node
class Limit(Node):
    body: Node
    variable: Symbol
    point: Node
    side: Literal["", "+", "-"] = ""


@node
class Expectation(Node):
    """Over every random symbol in `body`."""

    body: Node


Comparison = Literal["=", "!=", "<", "<=", ">", ">=", "propto", "approx", "succ", "succeq"]


@node
class Relation(Node):
    """Order holds entry by entry. `A succ B` says that A − B is symmetric and positive definite."""

    operator: Comparison
    left: Node
    right: Node


@node
class OneOf(Node):
    r"""`t \in \{-1, 1\}`."""

    element: Node
    options: tuple[Node, ...]


@node
class Member(Node):
    """Sample number `element` is in a set. Indexed sets `C_k` are classes: each sample is in exactly one."""

    element: Node
    collection: Symbol


@node
class And(Node):
    r"""Style: `chain` for `0 < p < 1`."""

    parts: tuple[Node, ...]


@node
class Or(Node):
    parts: tuple[Node, ...]


Statement = Relation | OneOf | Member | And | Or

# These two dispatch on the classes above.
from . import scope, shapes  # noqa: E402
