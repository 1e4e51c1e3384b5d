"""Places in a written tree, and changes to one of them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from typing import Literal, NamedTuple

from ... import tree as t
from ...notation.reading.knowledge import shape_or_none
from ...tree.build import add, call, div, mul, neg, power
from ..report import Mistake

Path = tuple[int, ...]
Role = Literal["value", "exponent", "index"]


class Place(NamedTuple):
    """`path` numbers the children on the way down from the root, and `above` holds the nodes that it passes."""

    node: t.Node
    path: Path = ()
    above: tuple[t.Node, ...] = ()
    role: Role = "value"

    @property
    def parent(self) -> t.Node | None:
        return self.above[-1] if self.above else None

    @property
    def bound(self) -> list[t.Symbol]:
        """The indices of the sums and products around this place."""
        return [node.index for node in self.above if isinstance(node, t.Fold)]

    def child(self, position: int) -> Place:
        role = self.role
        match self.node:
            case t.Symbol():
                role = "index"
            case t.Entry() if position:
                role = "index"
            case t.Fold() if position != 3:
                role = "index"
            case t.Pow() if position and role == "value":
                role = "exponent"
            case t.Call("exp", (t.Number(),)) if role == "value":
                role = "exponent"
        return Place(self.node.children[position], (*self.path, position), (*self.above, self.node), role)

    def below(self) -> Iterator[Place]:
        """This place and all under it, but for the names that a sum, an integral, a table or a function introduces."""
        yield self
        for position in range(len(self.node.children)):
            if not _is_name(self.node, position):
                yield from self.child(position).below()


def _is_name(node: t.Node, position: int) -> bool:
    match node:
        case t.Fold() | t.Apply():
            return position == 0
        case t.Integral() | t.Limit() | t.At() | t.Member() | t.Pow(style="root"):
            return position == 1
        case t.Table():
            return position < len(node.children) - 1
    return False


class Edit(NamedTuple):
    """Puts `new` in a place. A `cost` of 1 is a slip of one token. In the `hint`, `{0}`, `{1}`... stand for `shown`."""

    place: Place
    new: t.Node
    mistake: Mistake
    cost: float
    hint: str
    shown: tuple[t.Node, ...] = ()

    def applied(self) -> t.Node:
        """The whole tree after the edit. What was typed once but read twice, as beside a ±, changes in both places."""
        place = self.place
        root = place.above[0] if place.above else place.node
        paths = [place.path]
        if isinstance(root, t.And | t.Or) and place.node.span:
            twins = (each for each in Place(root).below() if each.node.span == place.node.span)
            paths = [twin.path for twin in twins if twin.node == place.node]
        for path in reversed(paths):
            root = put(root, path, self.new)
        return root


def put(root: t.Node, path: Path, new: t.Node) -> t.Node:
    """With `new` at the end of `path`, and without the doubled signs, brackets and ones that this would leave."""
    if not path:
        return new
    old, positions = root.children[path[0]], count()
    new = put(old, path[1:], new)
    changed = root.map(lambda child: new if next(positions) == path[0] else child)
    if isinstance(changed, t.Add) and not shape_or_none(changed):
        changed = _refitted(changed)
    if type(new) is type(old) and new not in (t.ZERO, t.ONE):
        return changed
    match changed:
        case t.Neg(operand):
            return neg(operand)
        case t.Add(terms):
            return add(*terms)
        case t.Mul(factors):
            return mul(*factors)
        case t.Div(numerator, t.ONE):
            return div(numerator, t.ONE)
        case t.Pow(base, t.ONE):
            return power(base, t.ONE)
    return changed


def _refitted(total: t.Add) -> t.Node:
    """`I` is of whatever size fits, which an edit to a term beside it may have changed."""

    def resized(node: t.Node, rows: t.Node) -> t.Node:
        if isinstance(node, t.Identity):
            return node.replace(size=rows)
        return node.map(lambda child: resized(child, rows)) if isinstance(node, t.Add | t.Neg | t.Mul) else node

    fixed = (
        shape_or_none(term) for term in total.terms if not any(isinstance(part, t.Identity) for part in term.walk())
    )
    return resized(total, known.rows) if (known := next(fixed, None)) else total


def flattened(node: t.Node) -> t.Node:
    """Without the brackets that change nothing, so that two spellings of one formula compare equal."""
    match node := node.map(flattened):
        case t.Add(terms):
            return add(*terms)
        case t.Mul(factors):
            return mul(*factors)
        case t.Neg(operand):
            return neg(operand)
        case t.Div(numerator, denominator):
            return div(numerator, denominator)
        case t.Pow(t.Constant("e"), exponent):
            return call("exp", exponent)
        case t.Identity():
            return t.Identity(t.ONE)  # its size is whatever fits
    return node


def unsigned(term: t.Node) -> t.Node:
    return term.operand if isinstance(term, t.Neg) else term


def size(node: t.Node) -> int:
    """Roughly how many tokens it takes to write."""
    return 1 if isinstance(node, t.Symbol) or not node.children else sum(map(size, node.children))
