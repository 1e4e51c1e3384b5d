"""Looks for a condition, not given, under which a wrong claim is true."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, islice

from ... import tree as t
from ...kernel import Kernel
from ...kernel.refute import Point
from ...notation.reading.knowledge import shape_or_none
from ...notation.text import condition_text, to_text
from ...tree.build import call, mul, rational, terms_of, transpose
from ...tree.nodes import Comparison
from .places import size
from .probes import is_inequality
from .slip import Slip

_POINTS = 12
_VERDICTS = 6
_SUBJECTS = 12
_KINKED = ("abs", "sign", "max", "min", "floor", "ceil", "asin", "acos", "atan", "log")
_PI = t.Constant("pi")
_CENTRED = (t.Neg(t.Div(_PI, t.TWO)), t.Div(_PI, t.TWO))
_PRINCIPAL: dict[str, tuple[t.Node, t.Node]] = {"asin": _CENTRED, "atan": _CENTRED, "acos": (t.ZERO, _PI)}

Condition = tuple[t.Node | t.Declaration, str]


class Conditions:
    """Each method gives its condition in words, or nothing."""

    def __init__(self, slip: Slip) -> None:
        self._slip, self._verdicts = slip, _VERDICTS
        self._written = (slip.claim, *filter(None, [slip.source]))
        self._core = slip.kernel.unfold(slip.claim)
        known = slip.kernel.givens
        symbols = {key: symbol for node in (*self._written, self._core) for key, symbol in node.free.items()}
        self._symbols = [s for key, s in symbols.items() if known.domain(key) not in ("index", "classes")][:_SUBJECTS]

    def _holds(self, statement: t.Node, point: Point) -> bool | None:
        kernel = self._slip.kernel
        return kernel.refuter.holds_at(kernel.unfold(statement), point)

    @cached_property
    def _sample(self) -> tuple[list[Point], list[Point]]:
        """Points at which the claim holds, and points at which it fails."""
        refuter = self._slip.kernel.refuter
        outcomes = [(refuter.holds_at(self._core, point), point) for point in refuter.points(_POINTS)]
        failed = [point for held, point in outcomes if held is False]
        if not failed and (point := refuter.search(self._core, thorough=True).point):
            failed.append(point)
        return [point for held, point in outcomes if held], failed

    def region(self) -> str:
        """A sign or a bound. Only a formula with branches, or one that has several solutions, can depend on those."""
        solving = self._slip.source and all(symbol.is_scalar for symbol in self._symbols)
        if not (solving or is_inequality(self._core) or any(map(_has_branches, self._core.walk()))):
            return ""
        held, failed = self._sample
        ranked: list[tuple[int, int, t.Node]] = []
        for condition in self._regions() if failed and (held or self._slip.source) else ():
            if all(self._holds(condition, point) is False for point in failed):
                covered = sum(bool(self._holds(_interior(condition), point)) for point in held)
                # A bound that holds far from where it matters is no explanation of an inequality.
                enough = covered >= (max(len(held) / 2, 1) if is_inequality(self._core) else 1)
                if enough or (self._slip.source and getattr(condition, "operator", "") == "!="):
                    ranked.append((-covered, len(ranked), condition))
        return self._first((condition, condition_text(condition)) for *_, condition in sorted(ranked))

    def _regions(self) -> Iterator[t.Node]:
        scalars = [symbol for symbol in self._symbols if symbol.is_scalar]
        subjects = list(dict.fromkeys([*scalars, *(part for node in self._written for part in _critical(node))]))
        subjects += [mul(a, b) for a, b in combinations(scalars[:4], 2)]
        signs: tuple[Comparison, ...] = (">", "<", ">=", "<=") if self._slip.source else (">=", "<=", ">", "<")
        for operator in ("!=", *signs):
            yield from (t.Relation(operator, subject, t.ZERO) for subject in subjects[: 2 * _SUBJECTS])
        for symbol in scalars:
            yield from (t.Relation(operator, symbol, t.ONE) for operator in (">=", "<=", ">", "<"))
        for a, b in combinations(scalars[:4], 2):
            yield from (t.Relation(operator, a, b) for operator in ("!=", ">=", "<="))
        for k in range(len(scalars) - 1):
            yield t.And(tuple(t.Relation(">=", symbol, t.ZERO) for symbol in scalars[: k + 2]))
        for node in self._slip.claim.walk():
            if isinstance(node, t.Call) and node.name in _PRINCIPAL and (inner := node.arguments[0].children):
                lower, upper = _PRINCIPAL[node.name]
                yield t.And((t.Relation("<=", lower, inner[0]), t.Relation("<=", inner[0], upper)), style="chain")

    def whole_number(self) -> str:
        calls = [part for part in self._core.walk() if isinstance(part, t.Call)]
        periodic = any(
            call.name in ("floor", "ceil", "mod") or (call.name in ("sin", "cos") and _PI in call.walk())
            for call in calls
        )
        real = [s for s in self._symbols if s.is_scalar and self._slip.kernel.givens.domain(s.key) == "real"]
        options = ((t.Declaration(symbol, "integer"), f"{to_text(symbol)} is an integer") for symbol in real[:2])
        return self._first(options) if periodic else ""

    def symmetry(self) -> str:
        return self._first((t.Relation("=", a, transpose(a)), f"{to_text(a)} is symmetric") for a in self._square[:3])

    def structure(self) -> str:
        return self._first(self._structures())

    @cached_property
    def _square(self) -> list[t.Symbol]:
        return [symbol for symbol in self._symbols if not symbol.is_scalar and symbol.shape.is_square]

    def _structures(self) -> Iterator[Condition]:
        for a in (symbol for symbol in self._symbols if not symbol.is_scalar):
            if a.shape.is_vector:
                if any(_mentions_length(part, a) for part in self._slip.claim.walk()):
                    yield t.Relation("=", call("dot", a, a), t.ONE), f"{to_text(a)} is a unit vector"
                continue
            if self._slip.source and a.shape.is_square:
                yield (invertible := t.Relation("!=", call("det", a), t.ZERO)), condition_text(invertible)
            if any(isinstance(part, t.Transpose) and a.key in part.free for part in self._core.walk()):
                words = "is orthogonal" if a.shape.is_square else "has orthonormal columns"
                yield t.Relation("=", mul(transpose(a), a), t.Identity(a.shape.columns)), f"{to_text(a)} {words}"
        for a, b in islice(combinations(self._square, 2), 2):
            if a.shape == b.shape:
                yield t.Relation("=", mul(a, b), mul(b, a)), f"{to_text(a)} and {to_text(b)} commute"

    def _first(self, conditions: Iterator[Condition]) -> str:
        slip = self._slip
        for condition, words in conditions:
            if self._verdicts <= 0:
                break
            self._verdicts -= 1
            kernel = Kernel(
                slip.kernel.givens.plus(slip.reader.premise(condition) if isinstance(condition, t.Node) else condition)
            )
            if kernel.judge(slip.claim, explain=False).verdict.passed and not kernel.objection():
                return words
        return ""


def _interior(condition: t.Node) -> t.Node:
    """Without its boundary. `N ≤ 1` has nothing else, and that a claim holds at N = 1 explains nothing."""
    if isinstance(condition, t.Relation):
        return condition.replace(operator=condition.operator[0]) if is_inequality(condition) else condition
    return condition.map(_interior)


def _has_branches(node: t.Node) -> bool:
    if isinstance(node, t.Pow):
        return bool(node.base.free) and ((value := rational(node.exponent)) is None or value.denominator > 1)
    return isinstance(node, t.Cases | t.Indicator) or (isinstance(node, t.Call) and node.name in _KINKED)


def _critical(statement: t.Node) -> Iterator[t.Node]:
    """The parts whose sign may matter: factors, divisors, bases and whatever stands between bars."""
    for node in statement.walk():
        if isinstance(node, t.Mul | t.Div | t.Pow | t.Call) or is_inequality(node):
            for part in node.children:
                whole = part.free.keys() <= statement.free.keys()
                if part.free and whole and shape_or_none(part) == t.SCALAR and size(part) <= 3 * len(terms_of(part)):
                    yield part


def _mentions_length(node: t.Node, vector: t.Symbol) -> bool:
    match node:
        case t.Call("norm" | "dot", arguments):
            return all(argument == vector for argument in arguments)
        case t.Mul(factors):
            return t.Transpose(vector) in factors and vector in factors
    return False
