"""The opening of a generated function, which reads its arguments and tests the premises on them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from .. import tree as t
from ..derive.rules.sides import swap_sides
from ..notation.text import to_text
from ..tree.build import rational, sub
from . import ir
from .interface import Interface, Parameter
from .ir import Value
from .lowering import Lowering
from .names import plain, python_name, string_literal, unused_name
from .places import Place
from .spans import offset
from .symbols import is_guarded

_KINDS = {">": "above", ">=": "at_least", "<": "below", "<=": "at_most"}


class Limit(NamedTuple):
    """A premise that holds each entry of one argument to plain numbers. It is tested as the argument is read."""

    argument: str
    kind: str
    numbers: tuple[str, ...]

    @property
    def keyword(self) -> str:
        return f"{self.kind}=({', '.join(self.numbers)})" if self.kind == "among" else f"{self.kind}={self.numbers[0]}"


def size_names(interface: Interface) -> dict[t.Symbol, str]:
    names = {each.symbol: each.name for each in interface.parameters if each.kind == "count"}
    taken = {each.name for each in interface.parameters}
    for size in interface.sizes:
        if size not in names:
            names[size] = unused_name(python_name(size), taken | set(names.values()))
    return names


def dimension_label(size: t.Node, names: Mapping[t.Symbol, str]) -> str:
    base, step = offset(size)
    if base == t.ZERO:
        return str(step)
    name = names[base] if isinstance(base, t.Symbol) else plain(to_text(base))
    return f"{name} {'+' if step > 0 else '-'} {abs(step)}" if step else name


def _dimension(size: t.Node, names: Mapping[t.Symbol, str]) -> str:
    label = dimension_label(size, names)
    return label if offset(size)[0] == t.ZERO else string_literal(label)


def reading(
    interface: Interface,
    names: Mapping[t.Symbol, str],
    entrywise: bool,
    noticed: Collection[str],
    used: Collection[str],
    limits: Collection[Limit],
) -> Iterator[str]:
    """Counts come first and labels last, since those before may give the number of classes."""
    yield "sizes = Sizes()"
    for each in sorted(interface.parameters, key=lambda each: (each.kind == "labels") - (each.kind == "count")):
        own = [limit.keyword for limit in limits if limit.argument == each.name]
        yield f"{each.name} = sizes.{_read(each, names, entrywise, each.name in noticed, own)}"
    explicit = {each.name for each in interface.parameters}
    for size, dimension in interface.sizes.items():
        if names[size] in used and names[size] not in explicit:
            step = offset(dimension)[1]
            less = f" {'-' if step > 0 else '+'} {abs(step)}" if step else ""
            yield f"{names[size]} = sizes[{_dimension(dimension, names)}]{less}"


def _read(
    parameter: Parameter, names: Mapping[t.Symbol, str], entrywise: bool, noticed: bool, limits: list[str]
) -> str:
    head = ", ".join([f'"{parameter.name}"', parameter.name, *(_dimension(s, names) for s in parameter.dimensions)])
    if parameter.classes:
        return f"labels({head}, classes={_dimension(parameter.classes, names)})"
    if parameter.kind == "count":
        return f"count({head}{', least=0' * (not parameter.least)})"
    method = "array" if parameter.dimensions else "numbers" if entrywise else "number"
    return f"{method}({', '.join([head, *['scan=False'] * (noticed and method != 'number'), *limits])})"


def _premises(lowering: Lowering) -> Iterator[tuple[t.Node, Place]]:
    interface = lowering.interface
    for statement in (premise.statement for premise in interface.premises):
        if not is_guarded(statement, interface.givens):
            spans = interface.index_spans(statement)
            yield statement, Place({index: lowering.counting(span) for index, span in spans.items()})


def limits(lowering: Lowering) -> dict[t.Node, Limit]:
    """By their premises. A second of the same kind on one argument stays an ordinary check."""
    found: dict[t.Node, Limit] = {}
    for statement, place in _premises(lowering):
        if (limit := _limit(statement, place, lowering)) and all(limit[:2] != each[:2] for each in found.values()):
            found[statement] = limit
    return found


def _limit(statement: t.Node, place: Place, lowering: Lowering) -> Limit | None:
    match statement:
        case t.Relation(operator, subject, bound) if operator in _KINDS and subject.free:
            kind, bounds = _KINDS[operator], [bound]
        case t.Relation(operator, _, subject) if operator in _KINDS and subject.free:
            return _limit(swap_sides(statement), place, lowering)
        case t.OneOf(subject, options) if options[1:]:
            kind, bounds = "among", list(options)
        case _:
            return None
    numbers = [rational(each) for each in bounds]
    plain = [each for each in dict.fromkeys(numbers) if each is not None and abs(each) < 2**53]
    value = lowering.whole(subject, place)[0]
    readable = {each.name for each in lowering.interface.parameters if each.kind in ("real", "integer")}
    if plain != numbers or value.op != "argument" or value.data not in readable or value.axes != value.made:
        return None
    return Limit(value.data, kind, tuple(str(each if each.denominator == 1 else float(each)) for each in plain))


def checks(lowering: Lowering, limited: Collection[t.Node]) -> Iterator[Value]:
    interface = lowering.interface
    yield from _size_checks(lowering)
    for each in interface.parameters:
        if each.kind == "integer":
            value = ir.argument(each.name)
            yield _required(ir.apply("==", value, ir.apply("np.floor", value)), f"{each.name} must hold whole numbers")
    yield from (
        _check(statement, place, lowering) for statement, place in _premises(lowering) if statement not in limited
    )


def _size_checks(lowering: Lowering) -> Iterator[Value]:
    """A dimension such as `D + 1` or `2N` is read under its own label, and must then agree with the others."""
    interface, explicit = lowering.interface, {each.symbol for each in lowering.interface.parameters}
    for each in interface.parameters:
        for dimension in each.dimensions:
            base = offset(dimension)[0]
            gives = (
                isinstance(base, t.Symbol)
                and interface.sizes[base] == dimension
                and (base not in explicit or base == dimension)
            )
            if base != t.ZERO and not gives:
                found = ir.apply("sizes.get", ir.text(label := dimension_label(dimension, lowering.sizes)))
                agrees = ir.apply("==", found, lowering.lower(dimension, Place({})))
                yield _required(agrees, f"{each.name} has the wrong shape: one dimension must be {label}")


def _required(condition: Value, problem: str) -> Value:
    return ir.apply("require", condition, ir.text(problem))


def _check(statement: t.Node, place: Place, lowering: Lowering) -> Value:
    problem = lowering.messages.unmet(statement)
    match statement:
        case t.Relation("succ", left, right):
            return lowering.cholesky(sub(left, right), place)[0]
        case t.Relation("succeq", left, right):
            return _required(ir.routine("is_semidefinite", lowering.whole(sub(left, right), place)), problem)
        case t.Relation("=", left, right) | t.Relation("=", right, left) if right == t.Transpose(left):
            return _required(ir.routine("is_symmetric", lowering.whole(left, place)), problem)
        case t.Relation("=", left, right):
            return _required(replace(lowering.compared("==", left, right, place)[0], op="nearly_equal"), problem)
        case t.Relation("<" | "<=" | ">" | ">=" as operator, left, right):
            return _required(lowering.compared(operator, left, right, place)[0], problem)
    return _required(lowering.condition(statement, place), problem)
