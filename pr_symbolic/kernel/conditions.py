"""What must hold for a formula in the core language to be defined."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from .. import tree as t
from ..tree.build import add, call, power, rational, sub
from ..tree.scope import differentiated


class Condition(NamedTuple):
    """`ranges` are the indices that the statement holds for, each from 1 to a limit, or over a range less plain.

    One that `narrows` asks for more than that the formula be defined: a base is positive under a real exponent.
    """

    statement: t.Node
    ranges: tuple[tuple[t.Symbol, t.Node | None], ...] = ()
    narrows: bool = False

    @property
    def usable(self) -> bool:
        """Whether its ranges are known exactly, so that a proof may rely on it."""
        return all(upper is not None for _, upper in self.ranges)


def conditions(node: t.Node, integers: Collection[t.Key]) -> list[Condition]:
    """Inner ones come first, and each is given once."""
    found = dict.fromkeys(_walk(node, frozenset(integers), frozenset(), set()))
    return [condition for condition in found if not _evident(condition.statement)]


def forward_ranges(node: t.Node) -> list[t.Node]:
    """To write a range such as m to n is to assume that it does not run backwards, though it may be empty."""
    folds = [part for part in node.walk() if isinstance(part, t.Fold) and part.upper != t.Constant("infinity")]
    doubtful = [fold for fold in folds if fold.lower not in (t.ZERO, t.ONE) or not isinstance(fold.upper, t.Symbol)]
    bound = {fold.index.key for fold in folds}
    needed = (t.Relation("<=", fold.lower, add(fold.upper, t.ONE)) for fold in doubtful)
    return [statement for statement in dict.fromkeys(needed) if statement.free and bound.isdisjoint(statement.free)]


def may_diverge(node: t.Node) -> bool:
    """A series or an integral to infinity, whose convergence may depend on its symbols."""
    ends = (node.lower, node.upper) if isinstance(node, t.Fold | t.Integral) else ()
    return bool(node.free) and any(end and t.Constant("infinity") in end.walk() for end in ends)


def _evident(statement: t.Node, positive: t.Symbol | None = None) -> bool:
    match statement:
        case t.Relation("!=" | ">" | ">=", left, t.ZERO) if isinstance(left, t.Constant) or left == positive:
            return True
        case t.Relation("!=" | ">" | ">=", t.Number(value), t.ZERO):
            return value > 0
    return False


def _walk(node: t.Node, integers: frozenset[t.Key], moving: frozenset[t.Key], seen: set[t.Node]) -> Iterator[Condition]:
    if isinstance(node, t.Symbol | t.Number) or node in seen:
        return
    seen.add(node)
    match node:
        case t.Fold(_, index, lower, upper, body, where):
            plain = lower == t.ONE and where is None and isinstance(upper, t.Symbol) and not upper.indices
            inner = _walk(body, integers | {index.key}, moving, set())
            start = rational(lower) or 0
            needed = (each for each in inner if not _evident(each.statement, index if start > 0 else None))
            yield from (_ranged(condition, index, upper if plain else None) for condition in needed)
            if where is not None:
                yield from (_ranged(condition, index, None) for condition in _walk(where, integers, moving, set()))
        case t.Table(row, column, (rows, columns), body):
            inner = _walk(body, integers | {row.key, column.key}, moving, set())
            yield from (_ranged(_ranged(condition, column, columns), row, rows) for condition in inner)
        case t.Integral(body, variable) | t.Limit(body, variable):
            for end in node.children[2:]:
                yield from _walk(end, integers, moving, seen)
            yield from (
                each for each in _walk(body, integers, moving, set()) if variable.key not in each.statement.free
            )
        case t.At(body, variable, value):
            yield from _walk(value, integers, moving, seen) if not variable.indices else ()
            for each in _walk(body, integers, moving, set()):
                yield each._replace(statement=t.substitute_family(each.statement, variable, value))
        case t.Derivative(body, variable):
            yield from _walk(body, integers, moving | {differentiated(variable).key}, set())
        case t.Cases(_, choices):
            # A branch need not be defined outside its own case, so only the choices count.
            for choice in choices:
                yield from (each for each in _walk(choice, integers, moving, set()) if moving)
        case _:
            for child in node.children:
                yield from _walk(child, integers, moving, seen)
            yield from _own(node, integers, not moving.isdisjoint(node.free))


def _ranged(condition: Condition, index: t.Symbol, upper: t.Node | None) -> Condition:
    uppers = [limit for _, limit in condition.ranges if limit is not None]
    if any(index.key in limit.free for limit in uppers):
        return condition._replace(ranges=((index, None), *condition.ranges))
    if index.key in condition.statement.free:
        return condition._replace(ranges=((index, upper), *condition.ranges))
    return condition


def _own(node: t.Node, integers: frozenset[t.Key], moving: bool) -> Iterator[Condition]:
    """Where the node is being differentiated, its kinks and the ends of its domain are ruled out too."""
    match node:
        case t.Div(_, denominator):
            yield from _nonzero(denominator)
        case t.Pow(base, exponent) if (number := rational(exponent)) is None:
            if base.is_scalar and not _whole(exponent, integers):
                yield Condition(t.Relation(">", base, t.ZERO), narrows=True)
        case t.Pow(base, exponent) if (number := rational(exponent)) is not None:
            strict = number < 0 or (moving and 0 < number < 1)
            if number.denominator % 2 == 0:
                scalar, matrix = (">", "succ") if strict else (">=", "succeq")
                yield Condition(t.Relation(scalar if base.is_scalar else matrix, base, t.ZERO))  # type: ignore[arg-type]
            elif strict:
                yield from _nonzero(base if base.is_scalar else call("det", base))
        case t.Call("log", (x,)):
            yield Condition(t.Relation(">", x, t.ZERO))
        case t.Relation("<" | "<=" | ">" | ">=", left, right) if moving:
            yield Condition(t.Relation("!=", left, right))
        case t.Call("abs" | "sign", (x,)) if moving:
            yield from _nonzero(x)
        case t.Call("max" | "min", (x, y)) if moving:
            yield Condition(t.Relation("!=", x, y))
        case t.Call("asin" | "acos", (x,)):
            yield Condition(t.Relation(">=", sub(t.ONE, power(x, 2)), t.ZERO))


def _nonzero(node: t.Node) -> Iterator[Condition]:
    match node:
        case t.Neg(inner) | t.Div(inner, _) | t.Call("abs", (inner,)):
            yield from _nonzero(inner)
        case t.Pow(base, exponent) if rational(exponent):
            yield from _nonzero(base)
        case t.Mul(factors) if all(factor.is_scalar for factor in factors):
            for factor in factors:
                yield from _nonzero(factor)
        case t.Call("exp" | "factorial" | "gamma"):
            return
        case _:
            yield Condition(t.Relation("!=", node, t.ZERO))


def _whole(node: t.Node, integers: frozenset[t.Key]) -> bool:
    match node:
        case t.Number(value):
            return value.denominator == 1
        case t.Symbol():
            return node.key in integers
        case t.Add() | t.Neg() | t.Mul():
            return all(_whole(child, integers) for child in node.children)
        case t.Pow(base, t.Number(value)):
            return value.denominator == 1 and _whole(base, integers)
        case t.Fold("sum", index, _, _, body):
            return _whole(body, integers | {index.key})
    return isinstance(node, t.Indicator)
