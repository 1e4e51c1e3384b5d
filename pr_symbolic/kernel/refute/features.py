"""What a formula shows of itself: its symbols, its constants and where it changes branch."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from ... import tree as t
from ...tree import Key, Node


def parts(*roots: Node) -> Iterator[Node]:
    """Like `Node.walk`, but a subtree that an unfolded definition shares comes only once."""
    stack, seen = list(reversed(roots)), set()
    while stack:
        node = stack.pop()
        if id(node) not in seen:
            seen.add(id(node))
            yield node
            stack += reversed(node.children)


def symbols(*roots: Node) -> dict[Key, t.Symbol]:
    """The free symbols, and the sizes of the matrices."""
    found: dict[Key, t.Symbol] = {}
    for root in roots:
        found |= root.free
    for part in parts(*roots):
        if type(part) in (t.Symbol, t.Table, t.Identity) and not part.is_scalar:
            found |= part.shape.rows.free | part.shape.columns.free
    return found


def switches(root: Node) -> list[tuple[Node, bool]]:
    """The scalars at whose zeros the formula changes branch; or, where marked, at each of whose whole values."""
    found: list[tuple[Node, bool]] = []
    for node in parts(root):
        match node:
            case t.Call("abs" | "sign" | "floor" | "ceil" as name, (argument,)):
                found.append((argument, name in ("floor", "ceil")))
            case t.Call("mod", (top, bottom)):
                found.append((t.Div(top, bottom), True))
            case t.Call("max" | "min", arguments):
                found += [(t.Add((a, t.Neg(b))), False) for a, b in combinations(arguments[:6], 2)]
            case t.Pow(base, exponent) if not isinstance(exponent, t.Number) and base.is_scalar:
                found.append((base, False))
            case t.Cases() | t.Indicator():
                conditions = node.conditions if isinstance(node, t.Cases) else (node.condition,)
                relations = [part for part in parts(*conditions) if isinstance(part, t.Relation)]
                found += [(t.Add((r.left, t.Neg(r.right))), False) for r in relations if r.left.is_scalar]
    return list(dict.fromkeys(found))


def constants_in(*nodes: Node) -> tuple[Fraction, ...]:
    found = {part.value for part in parts(*nodes) if isinstance(part, t.Number) and 1e-30 < part.value < 1e30}
    return tuple(sorted(found))
