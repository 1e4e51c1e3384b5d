"""What kind of point a stationary point is. Each argument rests on a sign that the kernel has proved."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import permutations

from ... import tree as t
from ...tree import build
from ..rules.facts import Facts
from ..rules.simplify import simplify
from ..rules.terms import Term, total
from ..wording import listed, maths
from .convexity import Convexity, bending, extremum, signed
from .points import Point, plainest
from .problem import Unknown

_LARGEST_DETERMINANT = 4
_HIGHEST_ORDER = 6


class Kind(IntEnum):
    """From the worst answer to the best."""

    OPPOSITE = 0
    STATIONARY = 1
    LOCAL = 2
    GLOBAL = 3


@dataclass(frozen=True)
class Finding:
    """It is of this kind provided the `conditions` hold. `what` names a point of the opposite kind."""

    kind: Kind
    conditions: tuple[t.Node, ...] = ()
    what: str = ""


class Curvature:
    """The second-order tests. Only on a `smooth` problem, with a convex domain and no kink, is an optimum global."""

    def __init__(self, convexity: Convexity, point: Point, sign: int, smooth: bool) -> None:
        self.convexity, self.point, self.sign, self.smooth = convexity, point, sign, smooth
        self.problem, self.d, self.wanted = convexity.problem, convexity.problem.notebook, extremum(sign)
        self.multipliers = [each.multiplier for each in convexity.constraints]

    def classify(self) -> Finding:
        unknowns = self.problem.unknowns
        if self.smooth and (found := self._global(unknowns)):
            return found
        if self._bends(unknowns, -self.sign):
            return Finding(Kind.OPPOSITE, what=f"a {extremum(-self.sign)}")
        if all(each.node.is_scalar and not each.indices for each in (*unknowns, *self.multipliers)):
            with suppress(t.Unsupported):
                return self._minors(unknowns)
        mark, other = len(self.d.items), Curvature(self.convexity, self.point, -self.sign, self.smooth)
        if self.smooth and (found := other._global(unknowns)) and not found.conditions:
            return Finding(Kind.OPPOSITE, what=f"a {other.wanted}")
        del self.d.items[mark:]
        blocks = unknowns if unknowns[1:] and not self.multipliers else []
        if wrong := next((each for each in blocks if self._bends([each], -self.sign)), None):
            saddle = any(self._bends([each], self.sign) for each in unknowns if each != wrong)
            return Finding(Kind.OPPOSITE, what="a saddle point" if saddle else "of another kind")
        with suppress(t.Unsupported):
            return self._provided()
        return Finding(Kind.STATIONARY)

    def _provided(self) -> Finding:
        """The sign of the second derivative may depend on the data alone.

        Under a constraint a Hessian need not be definite, so there it is not asked of the data.
        """
        second = self.convexity.second(self.problem.unknowns)
        if not self.smooth or isinstance(second.name, t.At) or (self.multipliers and not second.value.is_scalar):
            return Finding(Kind.STATIONARY)
        needed = tuple(plainest(signed(second.value, self.sign, strict=True), self.problem.facts))
        moving = [each.symbol for each in (*self.problem.unknowns, *self.multipliers)]
        if any(self.problem.facts.depends(each, symbol) for each in needed for symbol in moving):
            return Finding(Kind.STATIONARY)
        self.convexity.show(second)
        self.d.note(f"So it is {bending(self.sign)} if {listed(needed)}.")
        return Finding(Kind.GLOBAL, needed)

    def _bends(self, block: Sequence[Unknown], sign: int) -> bool:
        """A multiplier matters only if its constraint is curved."""
        curved = (each.multiplier for each in self.convexity.constraints if not each.is_linear(self.problem))
        return self.convexity.shows(block, sign, [self.point.write(self.point.values[each]) for each in curved])

    def _global(self, block: list[Unknown]) -> Finding | None:
        """The optimum over these unknowns for any values of the rest: all at once, or one after another."""
        mark, separable = len(self.d.items), [each for each in block if self.point.is_separable(each)]
        spreads = [each for each in separable if self._is_spread(each)]
        if not (spreads and block[1:]) and self._bends(block, self.sign):
            return Finding(Kind.GLOBAL)
        for last in dict.fromkeys([*spreads, *separable]):
            rest = [each for each in block if each != last]
            first = self._global(rest) if rest else Finding(Kind.GLOBAL)
            if first is not None and rest:
                best, free = listed(each.node for each in rest), maths(last.node)
                self.d.note(f"The best value of {best} is the same for every {free}, so it remains to vary {free}.")
            if first is not None and (second := self._alone(last, after_others=bool(rest))) is not None:
                return Finding(Kind.GLOBAL, first.conditions + second.conditions)
            del self.d.items[mark:]
        return None

    def _is_spread(self, unknown: Unknown) -> bool:
        """Under a logarithm, as a variance is. With a location it is not convex, so that is not worth trying."""
        logs = (
            part for part in self.convexity.function.right.walk() if isinstance(part, t.Call) and part.name == "log"
        )
        value = self.point.solution[unknown].value
        return any(unknown.symbol.key in log.free for log in logs) and self.problem.moves(value)

    def _alone(self, unknown: Unknown, after_others: bool) -> Finding | None:
        if after_others and self._bends([unknown], self.sign):
            return Finding(Kind.GLOBAL)
        if not unknown.node.is_scalar or not self.convexity.is_diagonal(unknown):
            return None
        if (found := self._minors([unknown], alone=True)).kind != Kind.LOCAL:
            return None
        self.d.note(f"No other value of {maths(unknown.node)} is stationary, so none is better.")
        return replace(found, kind=Kind.GLOBAL)

    def _minors(self, block: Sequence[Unknown], alone: bool = False) -> Finding:
        """The signs of the leading minors of the Hessian, which is bordered by the gradients of the constraints."""
        d, point, border = self.d, self.point, [] if alone else self.multipliers
        variables = [each.node for each in (*border, *block)]
        if len(variables) > _LARGEST_DETERMINANT or len(block) <= len(border):
            raise t.Unsupported("there are too many minors")
        values = {block[0]: point.solution[block[0]]} if alone and not self.multipliers else point.values
        inside = point.premises(values)
        seconds = [[self.convexity.partial(a, b) for b in variables] for a in variables]
        entries = [[point.at(second, values) for second in row] for row in seconds]
        sizes = range(2 * len(border) + 1, len(variables) + 1)
        minors = [_determinant(entries, size, self.problem.facts) for size in sizes]

        def pattern(sign: int) -> list[t.Relation]:
            signs = ((-1) ** (len(border) + (place + 1) * (sign < 0)) for place in range(len(minors)))
            return [signed(minor, each, strict=True) for minor, each in zip(minors, signs, strict=True)]

        def show(claims: Sequence[t.Node], conclusion: str) -> None:
            names = [t.Derivative(t.Derivative(self.convexity.head, a), b) for a in variables for b in variables]
            tables = (names, [entry for row in entries for entry in row])
            sides = (t.Matrix(tuple(each), len(variables)) if each[1:] else each[0] for each in tables)
            noun = "bordered Hessian" if border else "Hessian" if variables[1:] else "second derivative"
            using = [point.write(draft) for draft in values.values()]
            d.deduce(t.Relation("=", *sides), f"Take the {noun} at this point.", using=using, name="differentiate")
            lead = "By the signs of its leading minors," if variables[1:] else "So"
            if claims:
                d.deduce(build.conjunction(*claims), f"{lead} {conclusion}.", using=inside, name="curvature")

        wanted, opposite = pattern(self.sign), pattern(-self.sign)
        if not (needed := tuple(claim for claim in wanted if not d.proves(claim, inside))):
            show(wanted, f"it is a local {self.wanted}")
            return Finding(Kind.LOCAL)
        if all(d.proves(claim, inside) for claim in opposite):
            show(opposite, f"it is {(what := f'a local {extremum(-self.sign)}')}")
            return Finding(Kind.OPPOSITE, what=what)
        if denials := [denial for denial in map(_reversed, needed) if d.proves(denial, inside)]:
            show(denials, f"it is not a {self.wanted}")
            saddle = any(d.proves(_reversed(claim), inside) for claim in opposite)
            return Finding(Kind.OPPOSITE, what="a saddle point" if saddle else "of another kind")
        if t.ZERO in minors:
            return Finding(Kind.STATIONARY) if variables[1:] or alone else self._flat(variables[0])
        show((), "")
        d.note(f"So it is a local {self.wanted} if {listed(needed)}.")
        quadratic = not any(self.problem.moves(second) for row in seconds for second in row)
        return Finding(Kind.GLOBAL if quadratic and self.smooth and not alone else Kind.LOCAL, needed)

    def _flat(self, variable: t.Node) -> Finding:
        """Where the second derivative is zero, the first higher one that is not decides."""
        name: t.Node = t.Derivative(t.Derivative(self.convexity.head, variable), variable)
        for order in range(3, _HIGHEST_ORDER + 1):
            name, value = t.Derivative(name, variable), self.point.at(self.convexity.partial(*[variable] * order))
            if value == t.ZERO:
                continue
            for sign in (sign for sign in (1, -1) if self.d.proves(signed(value, sign, strict=True))):
                why, using = "This is the first derivative that is not zero here.", self.point.lines()
                self.d.deduce(t.Relation("=", name, value), why, using=using, name="differentiate")
                what = "a point of inflection" if order % 2 else f"a local {extremum(sign)}"
                return Finding(Kind.OPPOSITE, what=what) if order % 2 or sign != self.sign else Finding(Kind.LOCAL)
            break
        return Finding(Kind.STATIONARY)


def _reversed(claim: t.Relation) -> t.Relation:
    return claim.replace(operator="<" if claim.operator == ">" else ">")


def _determinant(entries: list[list[t.Node]], size: int, facts: Facts) -> t.Node:
    def terms() -> Iterator[Term]:
        for order in permutations(range(size)):
            swaps = sum(a > b for k, a in enumerate(order) for b in order[k + 1 :])
            yield Term.of(build.mul(build.number((-1) ** swaps), *(entries[k][j] for k, j in enumerate(order))))

    return simplify(total(terms()), facts)
