"""Dots in a sum or a product, read as the one pattern that gives the terms on both sides of them."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING, Literal

from ...tree import ONE, SCALAR, ZERO, Unsupported
from ...tree import nodes as n
from ...tree.build import add, factors_of, number, rational, terms_of
from ...tree.scope import all_keys, substitute
from . import abstract
from .atoms import SEPARATORS, Atoms
from .building import Span, join

if TYPE_CHECKING:
    from .expressions import Reading

Operator = Literal["sum", "prod"]
_INFINITY = n.Constant("infinity")
_LARGEST_START = 12
_LARGEST_TERM = 200
_WIDEST_GROUP = 4
_LONGEST_RUN = 4


def is_gap(atoms: Atoms, at: int) -> bool:
    """Whether the dots at `at` stand for terms of a sum."""
    return atoms[at].kind == "dots" and (at + 1 == len(atoms) or atoms[at + 1].kind in SEPARATORS | {"sign"})


def fold(r: Reading, operator: Operator, operands: list[n.Node | None], place: Span) -> list[n.Node]:
    """The operands, with each `None` and the run that it continues replaced by one `Fold`."""
    done = [operand for operand in operands if operand is not None]
    if len(done) == len(operands):
        return done
    done, rest = [], list(operands)
    while rest:
        operand = rest.pop(0)
        if operand is not None:
            done.append(operand)
            continue
        following = rest[: rest.index(None)] if None in rest else rest
        after = [each for each in following if each is not None]
        found = _match_in_groups(r, operator, done, after)
        if found is None or (operator == "prod" and r.shape(found[0].body) != SCALAR):
            if found is None and not _is_unsaid(done, after):
                raise Unsupported("the terms around these dots follow no pattern that is known")
            return [_as_written(r, operator, operands, place)]
        node, before_count, after_count = found
        r.knowledge.count(node.lower, r.bound)
        r.knowledge.count(node.upper, r.bound)
        done[len(done) - before_count :] = [node.replace(span=place)]
        del rest[:after_count]
    return done


def _is_unsaid(before: list[n.Node], after: list[n.Node]) -> bool:
    """Dots that trail off, or stand between equal or abstract operands, break no pattern: they just do not give one."""
    if not before or not after:
        return bool(before)
    ends = before[-1], after[0]
    return ends[0] == ends[1] or all(
        any(isinstance(part, n.Opaque | n.Derivative) for part in end.walk()) for end in ends
    )


def _as_written(r: Reading, operator: Operator, operands: list[n.Node | None], place: Span) -> n.Node:
    written = [operand for operand in operands if operand is not None]
    holes = (f"(#{at})" if isinstance(each, n.Add | n.Neg) else f"#{at}" for at, each in enumerate(written))
    pieces = (r"\cdots" if operand is None else next(holes) for operand in operands)
    text = "(" + (" + " if operator == "sum" else " ").join(pieces) + ")"
    return abstract.guessed(text, written, place, r.shape(written[0] if operator == "sum" else join(written)))


def _match_in_groups(
    r: Reading, operator: Operator, before: list[n.Node], after: list[n.Node]
) -> tuple[n.Fold, int, int] | None:
    r"""The general operand may be several, as in `x_1 y_1 \cdots x_n y_n`."""
    whole = n.Add if operator == "sum" else n.Mul

    def grouped(operands: list[n.Node], width: int) -> list[n.Node]:
        starts = range(0, len(operands) - width + 1, width)
        return operands if width == 1 else [whole(tuple(operands[at : at + width])) for at in starts]

    for width in range(1, min(len(before), len(after) or _WIDEST_GROUP, _WIDEST_GROUP) + 1):
        if found := _match(r, operator, grouped(before[len(before) % width :], width), grouped(after, width)):
            return found[0], found[1] * width, found[2] * width
    return None


def _match(r: Reading, operator: Operator, before: list[n.Node], after: list[n.Node]) -> tuple[n.Fold, int, int] | None:
    """The fold, and how many operands it takes in on each side of the dots."""
    near = before[-_LARGEST_START:] + after[:_LARGEST_START]
    if any(sum(1 for _ in operand.walk()) > _LARGEST_TERM for operand in near):
        return None
    taken = all_keys(*near) | {(name, 0) for name in r.bound} | r.knowledge.symbols.keys()
    index = n.Symbol(next(name for name in (*"ikjlmrs", "i'", "i''") if (name, 0) not in taken or name == "i''"))
    if not after:
        for body, _ in _patterns(before[-1], index):
            if (start := _numbered_start(body, index, _INFINITY, before)) and start[1] > 1:
                return n.Fold(operator, index, start[0], _INFINITY, body), start[1], 0
        return None
    directions = (after, before, False), (before[::-1], after[::-1], True)
    for find_start, (ends, starts, turned) in product((_numbered_start, _lettered_start), directions):
        for count in range(min(len(ends), _LONGEST_RUN), 0, -1):
            for body, upper in _patterns(ends[count - 1], index, starts[-1]):
                fits = all(_instance(body, index, upper, k - count + 1) == _simplest(ends[k]) for k in range(count - 1))
                if fits and (start := find_start(body, index, upper, starts)):
                    node = n.Fold(operator, index, start[0], upper, body)
                    return (node, count, start[1]) if turned else (node, start[1], count)
    return None


def _patterns(last: n.Node, index: n.Symbol, first: n.Node | None = None) -> Iterator[tuple[n.Node, n.Node]]:
    """Each way to see `last` as a general term at the last value of its index. What `first` shares may be fixed."""
    parts = sorted(dict.fromkeys(part for part in last.walk() if _may_count(part)), key=_unlikeliness)
    for part in parts:
        body = _replaced(last, part, index)
        if not isinstance(part, n.Add | n.Mul) or body.free.keys().isdisjoint(part.free):
            yield body, part
    for part in parts[:_LONGEST_RUN] if first else ():
        yield _replaced(last, part, index, first), part


def _unlikeliness(count: n.Node) -> tuple[bool, bool, bool]:
    """`n - 1` is the likeliest last value, then `n`, then `2n`, then a number."""
    return (
        isinstance(count, n.Number),
        any(isinstance(part, n.Mul) for part in count.walk()),
        not isinstance(count, n.Add),
    )


def _may_count(node: n.Node) -> bool:
    match node:
        case n.Add((first, n.Number() | n.Neg(n.Number()))) | n.Mul((n.Number(), first)):
            return bool(first.free) and _may_count(first)
        case n.Number(value):
            return value.denominator == 1
    return isinstance(node, n.Symbol) and node.is_scalar


def _replaced(node: n.Node, old: n.Node, new: n.Node, model: n.Node | None = None) -> n.Node:
    """Parts that `model` has in the same place are left alone."""
    if node in (model, old):
        return node if node == model else new
    alike = model is not None and type(model) is type(node) and len(model.children) == len(node.children)
    models = iter(model.children if model and alike else ())
    return node.map(lambda child: _replaced(child, old, new, next(models, None)))


def _lettered_start(body: n.Node, index: n.Symbol, upper: n.Node, written: list[n.Node]) -> tuple[n.Node, int] | None:
    r"""As in `x_{k+1} + \dots + x_n`. Something must show that the index rises: a second operand, or the `+ 1`."""
    if not upper.free:
        return None
    targets = [_simplest(operand) for operand in written[-_LONGEST_RUN:]]
    scripted = (part for part in written[-1].walk() if isinstance(part, n.Symbol | n.Entry))
    for last in list(dict.fromkeys(each for part in scripted for each in part.indices if each.free))[:_LONGEST_RUN]:
        count = 0
        while count < len(targets) and _instance(body, index, last, -count) == targets[-1 - count]:
            count += 1
        shifted = isinstance(last, n.Add) and isinstance(last.terms[-1], n.Number)
        rises = count > 1 or (count and shifted and upper.free.keys().isdisjoint(last.free))
        if rises and _instance(body, index, last, 1) not in targets:
            return _shifted(last, 1 - count), count
    return None


def _shifted(value: n.Node, step: int) -> n.Node:
    *terms, end = terms_of(value)
    offset = rational(end)
    return add(value, number(step)) if offset is None else add(*terms, number(offset + step))


def _instance(body: n.Node, index: n.Symbol, value: n.Node, step: int) -> Form:
    return _simplest(substitute(body, {index: _shifted(value, step)}))


def _numbered_start(body: n.Node, index: n.Symbol, upper: n.Node, written: list[n.Node]) -> tuple[n.Node, int] | None:
    """The first value of the index, and how many of the written operands the pattern gives."""
    instances = _first_instances(body, index)
    targets = [_simplest(operand) for operand in reversed(written[-_LARGEST_START - 2 :])]
    if targets[0] not in instances or instances[1] == instances[2]:
        return None
    last = instances.index(targets[0])
    count = 1
    while count < len(targets) and count <= last and instances[last - count] == targets[count]:
        count += 1
    if count < len(targets) and (targets[count] in instances or not (targets[count][1] or targets[0][1])):
        return None  # In 1 + 3 + ... + n, the 1 is no separate term.
    return None if isinstance(upper, n.Number) and upper.value <= last else (number(last - count + 1), count)


Form = tuple[Fraction, frozenset[tuple[object, object]]]


@lru_cache(maxsize=256)
def _first_instances(body: n.Node, index: n.Symbol) -> list[Form]:
    return [_simplest(substitute(body, {index: number(k)})) for k in range(_LARGEST_START + 1)]


@lru_cache(maxsize=4096)
def _simplest(node: n.Node) -> Form:
    """A coefficient and powers, with the arithmetic done: `1 x^1` and `x` have one form. Order is ignored."""
    match node:
        case n.Number(value):
            return value, frozenset()
        case n.Neg(operand):
            coefficient, powers = _simplest(operand)
            return -coefficient, powers
        case n.Mul() | n.Div():
            parts = (
                factors_of(node) if isinstance(node, n.Mul) else (node.numerator, n.Pow(node.denominator, n.Neg(ONE)))
            )
            forms = [_simplest(part) for part in parts]
            coefficient = Fraction(1)
            for form in forms:
                coefficient *= form[0]
            return coefficient, frozenset(power for form in forms for power in form[1] if coefficient)
        case n.Pow(base, exponent):
            (coefficient, powers), (power, symbolic) = _simplest(base), _simplest(exponent)
            small = abs(power) <= 64 and coefficient.numerator.bit_length() + coefficient.denominator.bit_length() < 999
            if not symbolic and power.denominator == 1 and small and (coefficient or power >= 0):
                raised = frozenset((each, (times, power) if power != 1 else times) for each, times in powers if power)
                return coefficient ** int(power), raised
        case n.Add(terms):
            totals: dict[frozenset[tuple[object, object]], Fraction] = {}
            for coefficient, powers in map(_simplest, _flat(terms)):
                totals[powers] = totals.get(powers, Fraction(0)) + coefficient
            kept = [(coefficient, powers) for powers, coefficient in totals.items() if coefficient]
            if len(kept) < 2:
                return kept[0] if kept else (Fraction(0), frozenset())
            return Fraction(1), frozenset([(frozenset(kept), 1)])
        case n.Call("factorial", (argument,)) if _simplest(argument) in (_simplest(ZERO), _simplest(ONE)):
            return Fraction(1), frozenset()
    label = getattr(node, "name", None) or getattr(node, "template", "")
    return Fraction(1), frozenset([((type(node), label, *map(_simplest, node.children)), 1)])


def _flat(terms: tuple[n.Node, ...]) -> Iterator[n.Node]:
    for term in terms:
        match term:
            case n.Add(inner):
                yield from _flat(inner)
            case n.Neg(n.Add(inner)):
                yield from map(n.Neg, _flat(inner))
            case _:
                yield term
