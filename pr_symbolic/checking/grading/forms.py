"""Measures of how a formula is written, as opposed to what it is worth. None of them gives a verdict."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from ... import tree as t
from ...tree.build import rational
from ...tree.scope import binders

_OPERATIONS = {
    t.Derivative: "a derivative", t.At: "a substitution", t.Expectation: "an expectation", t.Limit: "a limit",
    t.Integral: "an integral",
}  # fmt: skip
_FOLDS = {"sum": "a sum", "prod": "a product"}
_HIGHEST_POWER = 12

Factor = tuple[t.Node, Fraction]


def operations(node: t.Node) -> set[str]:
    """What is still to be carried out, in words."""
    found = {_OPERATIONS.get(type(part)) for part in node.walk()}
    found |= {_FOLDS.get(part.operator, "an optimum") for part in node.walk() if isinstance(part, t.Fold)}
    found |= {"an unnamed constant" for part in node.walk() if part == t.Constant("const")}
    return set(filter(None, found))


def degrees(node: t.Node) -> Counter[t.Key]:
    """How often each symbol is multiplied by itself, as written: terms that would cancel still count."""
    found: Counter[t.Key] = Counter()
    match node:
        case t.Symbol():
            found[node.key] = 1
        case t.Mul() | t.Div():
            for child in node.children:
                found += degrees(child)
        case t.Pow(base, exponent) if (power := rational(exponent)) is not None:
            found.update({key: count * max(1, int(abs(power))) for key, count in degrees(base).items()})
        case _:
            for child in node.children:
                found |= degrees(child)
    return Counter({key: count for key, count in found.items() if key in node.free})


def mentions(node: t.Node) -> Counter[t.Key]:
    """How often each free symbol is written."""
    return Counter(part.key for part in node.walk() if isinstance(part, t.Symbol) and part.key in node.free)


def length(node: t.Node) -> int:
    return sum(isinstance(part, t.Symbol) or not part.children for part in node.walk())


def outline(node: t.Node) -> list[list[int]]:
    """For each term, the lengths of its brackets. It tells an expanded form from a factorised one."""
    return sorted(sorted(_brackets(term)) for _, term in _terms(node) if term != t.ZERO)


def _brackets(term: t.Node) -> Iterator[int]:
    for base, power in _factors(term)[1]:
        inner = base.operand if isinstance(base, t.Transpose) else base
        if isinstance(inner, t.Add):
            yield from [len(inner.terms)] * min(_HIGHEST_POWER, max(1, int(abs(power))))
        elif isinstance(inner, t.Fold):
            yield from _brackets(inner.body)


@lru_cache(maxsize=4096)
def sketch(node: t.Node, bound: tuple[t.Key, ...] = ()) -> str:
    """The same for formulas that differ only in the order of terms and of scalars, in signs, or in bound letters."""
    match node:
        case t.Symbol() if node.key in bound and not node.indices:
            return f"#{bound[::-1].index(node.key)}"
        case t.Relation("=" | "!=" | "propto" as operator, left, right):
            return operator.join(sorted([sketch(left, bound), sketch(right, bound)]))
        case t.Relation(">" | ">=" as operator, left, right):
            return sketch(t.Relation("<" if operator == ">" else "<=", right, left), bound)
        case t.And(parts) | t.Or(parts):
            return f"{type(node).__name__}{sorted(sketch(part, bound) for part in parts)}"
        case t.Transpose(operand) if operand.is_scalar:
            return sketch(operand, bound)
        case t.Number() | t.Add() | t.Neg() | t.Mul() | t.Div():
            return _polynomial(node, bound)
        case t.Pow(_, exponent) if rational(exponent) is not None:
            return _polynomial(node, bound)
    inner = (*bound, *(getattr(node, name).key for name, _ in binders(node)))
    children = ",".join(sketch(child, inner) for child in node.children)
    return f"{node.map(lambda _: t.ZERO)!r}({children})"


def balance(relation: t.Node) -> dict[str, Fraction]:
    """The same for equations that differ only by a number as a factor, or by terms that are added to both sides."""
    counts: dict[str, Fraction] = {}

    def count(node: t.Node, times: Fraction) -> None:
        for sign, term in _terms(node):
            coefficient, factors = _factors(term)
            if len(factors) == 1 and isinstance(factors[0][0], t.Add) and factors[0][1] == 1:
                count(factors[0][0], times * sign * coefficient)
            else:
                key = "*".join(_ordered(factors, ()))
                counts[key] = counts.get(key, Fraction(0)) + times * sign * coefficient

    for side, sign in zip(relation.children, (1, -1), strict=True):
        count(side, Fraction(sign))
    kept = sorted((key, times) for key, times in counts.items() if times)
    return {key: times / kept[0][1] for key, times in kept}


def _ordered(factors: list[Factor], bound: tuple[t.Key, ...]) -> list[str]:
    """Scalars are sorted, and matrices keep their order."""
    written = [(base.is_scalar, sketch(base, bound) + f"^{power}" * (power != 1)) for base, power in factors]
    return sorted(text for scalar, text in written if scalar) + [text for scalar, text in written if not scalar]


def _polynomial(node: t.Node, bound: tuple[t.Key, ...]) -> str:
    terms = []
    for sign, term in _terms(node):
        coefficient, factors = _factors(term)
        ordered = _ordered(factors, bound)
        if coefficient:
            terms.append("*".join([str(sign * coefficient)] * (sign * coefficient != 1) + ordered) or "1")
    return terms[0] if len(terms) == 1 else f"({'+'.join(sorted(terms))})"


def _terms(node: t.Node, sign: int = 1) -> Iterator[tuple[int, t.Node]]:
    match node:
        case t.Add(terms):
            for term in terms:
                yield from _terms(term, sign)
        case t.Neg(operand):
            yield from _terms(operand, -sign)
        case t.Mul() | t.Div() if (found := _factors(node))[0] in (1, -1) and [power for _, power in found[1]] == [1]:
            yield from _terms(found[1][0][0], sign * int(found[0]))
        case _:
            yield sign, node


def _factors(node: t.Node) -> tuple[Fraction, list[Factor]]:
    """The number in front, and the other factors with their powers."""
    match node:
        case t.Number(value):
            return value, []
        case t.Neg(operand):
            coefficient, factors = _factors(operand)
            return -coefficient, factors
        case t.Mul(parts):
            coefficient, factors = Fraction(1), []
            for number, more in map(_factors, parts):
                coefficient, factors = coefficient * number, factors + more
            return coefficient, factors
        case t.Div(top, bottom):
            (above, upper), (below, lower) = _factors(top), _factors(bottom)
            if below and all(base.is_scalar for base, _ in lower):
                return above / below, upper + [(base, -power) for base, power in lower]
            return above, [*upper, (bottom, Fraction(-1))]
        case t.Pow(base, exponent) if (power := rational(exponent)) is not None:
            return Fraction(1), [(base, power)]
    return Fraction(1), [(node, Fraction(1))]
