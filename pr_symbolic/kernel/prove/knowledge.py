"""Reads givens, claims and conditions as facts about normal forms."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from ... import tree as t
from ...tree.build import call, inverse, mul, parts_of, sub
from ...tree.scope import all_keys, fresh, pattern_of
from ..conditions import Condition, conditions
from . import signs, sums
from .algebra import Fact, Sign
from .equations import Cases, Hypotheses
from .lowering import Lowering, square_factors
from .ring import Index, Poly

SIGNS = {
    "=": Sign.ZERO,
    "!=": Sign.NONZERO,
    "<": Sign.NEGATIVE,
    "<=": Sign.NONPOSITIVE,
    ">": Sign.POSITIVE,
    ">=": Sign.NONNEGATIVE,
}
DEFINITE = {"succ": Sign.POSITIVE, "succeq": Sign.NONNEGATIVE}

_EACH = 10_000  # the work that one premise may take to read
_SAMPLE = t.Symbol("sample")


def cases(lower: Lowering, statement: t.Node) -> Cases:
    match statement:
        case t.Or(parts):
            return [case for part in parts for case in cases(lower, part)]
        case t.And(parts):
            lower.ring.spend(2 ** len(parts))
            choices = product(*(cases(lower, part) for part in parts))
            return [[fact for case in choice for fact in case] for choice in choices]
        case t.OneOf(element, options):
            return cases(lower, t.Or(tuple(t.Relation("=", element, option) for option in options)))
        case t.Relation(operator, left, right) if operator in SIGNS:
            gap, axes = lower(left) - lower(right), lower.axes((right if left == t.ZERO else left).shape)
            if operator == "!=" and axes:
                return [[Fact(sums.total(lower.algebra, gap * gap, axes), Sign.POSITIVE)]]
            return [[Fact(entry, SIGNS[operator]) for entry in _entries(lower, gap, axes)]]
        case t.Member():
            return [[Fact(lower.truth(statement) - 1, Sign.ZERO)]]
    raise t.Unsupported("no normal form for this statement")


def _entries(lower: Lowering, entry: Poly, axes: Sequence[Index]) -> list[Poly]:
    """The general entry, or every entry along an axis of a small literal size."""
    ring, entries = lower.ring, [entry]
    for axis in axes:
        if (size := ring.literal(ring.sizes[axis])) and size <= sums.WRITTEN_OUT:
            places = [ring.fixed(ring.constant(k + 1)) for k in range(size)]
            entries = [lower.algebra.reindex(each, {axis: place}) for each in entries for place in places]
    return entries


def for_every(lower: Lowering, indices: Iterable[t.Node]) -> Lowering:
    for index in indices:
        if isinstance(index, t.Symbol):
            lower = lower.binding(index, lower.algebra.number(lower.ring.variable(None)))
    return lower


def in_ranges(lower: Lowering, ranges: Iterable[tuple[t.Symbol, t.Node | None]]) -> Lowering:
    for index, upper in ranges:
        size = None if upper is None else lower.size(upper)
        lower = lower.binding(index, lower.algebra.number(lower.ring.variable(size)))
    return lower


def under_guards(lower: Lowering, condition: Condition) -> Lowering:
    """At indices of which only their ranges and the condition's guards are known."""
    for index, upper in condition.ranges:
        size = None if upper is None else lower.size(upper)
        lower = lower.binding(index, lower.algebra.number(lower.ring.arbitrary(size)))
    known = [t.Relation(">=", index, t.ONE) for index, upper in condition.ranges if upper is not None]
    known += [t.Relation("<=", index, upper) for index, upper in condition.ranges if upper is not None]
    facts: list[Fact] = []
    for guard in (*known, *condition.guards):
        with lower.ring.attempt(_EACH):
            facts += _facts(lower, guard)
    return Lowering(lower.algebra.assuming(*facts), lower.vocabulary, bound=lower.bound)


def _premises(givens: t.Givens) -> list[tuple[tuple[t.Symbol, ...], t.Node]]:
    return [(premise.every, part) for premise in givens.premises for part in parts_of(premise.statement)]


def learn_conditions(lower: Lowering, needed: Iterable[Condition]) -> None:
    for condition in needed:
        if condition.usable:
            _learn(in_ranges(lower, condition.ranges), condition.statement)


def learn_givens(lower: Lowering) -> None:
    """Everything but the equations and the alternatives. Plain bounds come first, as they simplify the rest."""
    vocabulary = lower.vocabulary
    for declared in vocabulary.givens.declarations.values():
        symbol = pattern_of(declared.symbol, all_keys(declared.upper or t.ONE))
        inner = for_every(lower, (*symbol.indices, _SAMPLE))
        if declared.domain in ("natural", "size", "index"):
            _learn(inner, t.Relation(">=", symbol, t.ONE))
            if declared.upper is not None:
                _learn(inner, t.Relation("<=", symbol, declared.upper))
        elif declared.domain == "classes":
            _learn(inner, t.Relation(">=", t.Indicator(t.Member(_SAMPLE, symbol)), t.ZERO))
    for every, part in sorted(_premises(vocabulary.givens), key=lambda pair: len(pair[1].free)):
        inner = for_every(lower, every)
        if not isinstance(part, t.Or):
            learn_conditions(inner, (each for each in conditions(part, vocabulary.integers) if not each.narrows))
            _learn(inner, part)


def _learn(lower: Lowering, statement: t.Node) -> None:
    """What has no normal form is left unlearnt."""
    with lower.ring.attempt(_EACH):
        for fact in _facts(lower, statement):
            signs.learn(lower.algebra, fact)


def _facts(lower: Lowering, statement: t.Node) -> Iterator[Fact]:
    match statement:
        case t.Relation(operator, left, right) if operator in DEFINITE:
            matrix = sub(left, right)
            yield Fact(lower(matrix if matrix.is_scalar else call("det", matrix)), DEFINITE[operator])
            if not matrix.is_scalar:
                square = lower.square(matrix)
                yield Fact(square.at(lower.algebra, square.row, square.row), DEFINITE[operator])
        case t.Relation(operator) if operator != "=":
            yield from cases(lower, statement)[0]
        case t.OneOf(t.Symbol() as symbol) if symbol.key in lower.vocabulary.options:
            x, numbers = lower(symbol), lower.vocabulary.numbers(symbol.key)
            yield Fact(x - lower.ring.constant(min(numbers)), Sign.NONNEGATIVE)
            yield Fact(x - lower.ring.constant(max(numbers)), Sign.NONPOSITIVE)
            if all(numbers):
                yield Fact(x, Sign.NONZERO)


def hypotheses(lower: Lowering) -> Hypotheses:
    givens = lower.vocabulary.givens
    known = Hypotheses([], [], [], {lower.vocabulary.head(law.symbol) for law in givens.laws.values()})
    for every, part in [*_premises(givens), *_partitions(givens)]:
        with lower.ring.attempt(_EACH):
            # A derivative by the k-th member finds that member only if k is known to be in range.
            moving = any(isinstance(node, t.Derivative) for node in part.walk())
            declared = (givens.declarations.get(index.key) if moving else None for index in every)
            _read(
                in_ranges(lower, zip(every, (each.upper if each else None for each in declared), strict=True)),
                part,
                known,
            )
    return known


def _read(lower: Lowering, statement: t.Node, known: Hypotheses) -> None:
    match statement:
        case t.Relation("=") | t.Member():
            for equation in (statement, *_inverse_laws(statement)):
                known.equations.extend(poly for poly, _ in cases(lower, equation)[0] if poly)
        case t.Or() | t.OneOf():
            alternatives = cases(lower, statement)
            known.alternatives.append(alternatives)
            if all(len(case) == 1 and case[0].sign == Sign.ZERO for case in alternatives):
                known.equations.append(lower.ring.multiply(case[0].poly for case in alternatives))
        case t.Relation("succ", matrix, t.ZERO) | t.Relation("!=" | ">", t.Call("det", (matrix,)), t.ZERO):
            if not matrix.is_scalar and len(lower.ring.variables((square := lower.square(matrix)).entry)) == 2:
                known.invertible.append(square)


def _partitions(givens: t.Givens) -> Iterator[tuple[tuple[t.Symbol, ...], t.Node]]:
    """Each sample is in exactly one class."""
    for declared in givens.declarations.values():
        if declared.domain == "classes" and declared.upper is not None and len(declared.symbol.indices) == 1:
            k = fresh(t.Symbol("k"), all_keys(declared.upper))
            count = t.Fold(
                "sum", k, t.ONE, declared.upper, t.ONE, t.Member(_SAMPLE, declared.symbol.replace(indices=(k,)))
            )
            yield (_SAMPLE,), t.Relation("=", count, t.ONE)


def _inverse_laws(equation: t.Node) -> Iterator[t.Node]:
    """If square matrices multiply to I, so they do in any rotation, and each is the inverse of the rest."""
    match equation:
        case t.Relation("=", matrices, t.Identity() as identity) | t.Relation("=", t.Identity() as identity, matrices):
            if (parts := square_factors(matrices)) and not parts[0]:
                chain = parts[1]
                yield t.Relation("=", call("det", matrices), t.ONE)
                for k, first in enumerate(chain):
                    rest = (*chain[k + 1 :], *chain[:k])
                    yield t.Relation("=", mul(first, *rest), identity)
                    yield t.Relation("=", inverse(first), mul(*rest))
