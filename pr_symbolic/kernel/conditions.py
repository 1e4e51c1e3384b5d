"""What must hold for a formula in the core language to be defined."""

from collections.abc import Collection, Iterator
from itertools import combinations
from typing import NamedTuple

from .. import tree as t
from ..tree.build import add, call, parts_of, power, rational, sub
from ..tree.scope import differentiated

INFINITY = t.Constant("infinity")


class Condition(NamedTuple):
    """`ranges` are the indices that the statement holds for, each from 1 to a limit, or over a range less plain.

    It is needed only where its `guards` hold, which say what such a range is, or that an exponent is negative.
    One that `narrows` asks for more than that the formula be defined: a base is positive under a real exponent.
    """

    statement: t.Node
    ranges: tuple[tuple[t.Symbol, t.Node | None], ...] = ()
    narrows: bool = False
    guards: tuple[t.Node, ...] = ()

    @property
    def usable(self) -> bool:
        """Whether it is needed all over its ranges, so that a proof may rely on it."""
        return not self.guards and all(upper is not None for _, upper in self.ranges)

    def mentions(self, symbol: t.Symbol) -> bool:
        return any(symbol.key in each.free for each in (self.statement, *self.guards))


def conditions(node: t.Node, integers: Collection[t.Key]) -> list[Condition]:
    """Inner ones come first, and each is given once."""
    found = dict.fromkeys(_walk(node, frozenset(integers), frozenset(), set()))
    return [condition for condition in found if not _evident(condition.statement)]


def forward_ranges(node: t.Node) -> list[t.Node]:
    """To write a range such as m to n is to assume that it does not run backwards, though it may be empty."""
    folds = [part for part in node.walk() if isinstance(part, t.Fold) and part.upper != INFINITY]
    doubtful = [fold for fold in folds if fold.lower not in (t.ZERO, t.ONE) or not isinstance(fold.upper, t.Symbol)]
    bound = {fold.index.key for fold in folds}
    needed = (t.Relation("<=", fold.lower, add(fold.upper, t.ONE)) for fold in doubtful)
    return [statement for statement in dict.fromkeys(needed) if statement.free and bound.isdisjoint(statement.free)]


def may_diverge(node: t.Node) -> bool:
    """A series, or an integral to infinity."""
    ends = (node.lower, node.upper) if isinstance(node, t.Fold | t.Integral) else ()
    return any(end and INFINITY in end.walk() for end in ends)


def _evident(statement: t.Node) -> bool:
    match statement:
        case t.Relation("!=" | ">" | ">=", t.Constant(), t.ZERO):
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
            guards = () if plain else _range(node)
            for each in _walk(body, integers | {index.key}, moving, set()):
                yield _ranged(each, index, upper if plain else None, guards)
            if where is not None:
                yield from (_ranged(condition, index, None) for condition in _walk(where, integers, moving, set()))
        case t.Table(row, column, (rows, columns), body):
            inner = _walk(body, integers | {row.key, column.key}, moving, set())
            yield from (_ranged(_ranged(condition, column, columns), row, rows) for condition in inner)
        case t.Integral(body, variable) | t.Limit(body, variable):
            for end in node.children[2:]:
                yield from _walk(end, integers, moving, seen)
            yield from (each for each in _walk(body, integers, moving, set()) if not each.mentions(variable))
        case t.At(body, variable, value):
            yield from _walk(value, integers, moving, seen) if not variable.indices else ()
            for each in _walk(body, integers, moving, set()):
                statement, *rest = (t.substitute_family(s, variable, value) for s in (each.statement, *each.guards))
                yield each._replace(statement=statement, guards=tuple(rest))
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


def _range(fold: t.Fold) -> tuple[t.Node, ...]:
    ends = (t.Relation("<=", fold.lower, fold.index), t.Relation("<=", fold.index, fold.upper))
    return *ends, *(parts_of(fold.where) if fold.where else ())


def _ranged(condition: Condition, index: t.Symbol, upper: t.Node | None, guards: tuple[t.Node, ...] = ()) -> Condition:
    if any(limit is not None and index.key in limit.free for _, limit in condition.ranges):
        upper = None
    elif not condition.mentions(index):
        return condition
    return condition._replace(ranges=((index, upper), *condition.ranges), guards=(*guards, *condition.guards))


def _own(node: t.Node, integers: frozenset[t.Key], moving: bool) -> Iterator[Condition]:
    """Where the node is being differentiated, its kinks and the ends of its domain are ruled out too."""
    match node:
        case t.Div(_, denominator):
            yield from _nonzero(denominator)
        case t.Pow(base, exponent) if (number := rational(exponent)) is None:
            if _whole(exponent, integers):
                negative = t.Relation("<", exponent, t.ZERO)
                yield from (each._replace(guards=(negative,)) for each in _invertible(base))
            elif base.is_scalar:
                yield Condition(t.Relation(">", base, t.ZERO), narrows=True)
        case t.Pow(base, exponent) if (number := rational(exponent)) is not None:
            strict = number < 0 or (moving and 0 < number < 1)
            if number.denominator % 2 == 0:
                scalar, matrix = (">", "succ") if strict else (">=", "succeq")
                yield Condition(t.Relation(scalar if base.is_scalar else matrix, base, t.ZERO))  # type: ignore[arg-type]
            elif strict:
                yield from _invertible(base)
        case t.Call("log", (x,)):
            yield Condition(t.Relation(">", x, t.ZERO))
        case t.Relation("<" | "<=" | ">" | ">=", left, right) if moving:
            yield Condition(t.Relation("!=", left, right))
        case t.Call("abs" | "sign", (x,)) if moving:
            yield from _nonzero(x)
        case t.Call("max" | "min", arguments) if moving:
            yield from (Condition(t.Relation("!=", x, y)) for x, y in combinations(arguments, 2))
        case t.Call("floor" | "ceil", (x,)) if moving:
            yield Condition(t.Relation("!=", node, x))
        case t.Call("factorial", (x,)) if x.free:
            yield Condition(t.Relation(">=", x, t.ZERO))
        case t.Call("gamma" | "digamma", (x,)) if x.free:
            yield Condition(t.Relation(">", x, t.ZERO), narrows=True)
        case t.Call("binom", (top, bottom)) if bottom.free:
            # Only here is it a ratio of factorials.
            yield from (Condition(t.Relation(">=", x, t.ZERO), narrows=True) for x in (bottom, sub(top, bottom)))
        case t.Call("asin" | "acos", (x,)):
            yield Condition(t.Relation(">=", sub(t.ONE, power(x, 2)), t.ZERO))


def _invertible(node: t.Node) -> Iterator[Condition]:
    return _nonzero(node if node.is_scalar else call("det", node))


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
