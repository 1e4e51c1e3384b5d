"""What kind of point a stationary point is. Each argument rests on a sign that the kernel has proved."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import permutations

from ... import tree as t
from ...tree import build
from ..line import Line
from ..rules.differentiate import differentiate
from ..rules.neaten import neaten
from ..rules.simplify import simplify
from ..rules.terms import Term, terms_in, total
from ..rules.tidy import collect
from ..wording import listed, maths
from .domain import is_affine
from .lagrangian import Constraint
from .problem import Problem, Unknown, zero

_LARGEST_DETERMINANT = 4


class Kind(IntEnum):
    """From the worst answer to the best."""

    OPPOSITE = 0
    STATIONARY = 1
    LOCAL = 2
    GLOBAL = 3


@dataclass(frozen=True)
class Finding:
    """It is of this kind provided the `conditions` on the data hold. `what` names a point of the opposite kind."""

    kind: Kind
    conditions: tuple[t.Node, ...] = ()
    what: str = ""


@dataclass(frozen=True)
class Point:
    """`at` puts the point into a formula. `inside` says that it lies in the domain, and `fixed` gives the multipliers.

    An unknown is `separable` if the others were found without it, and its equation has this one root.
    """

    at: Callable[[t.Node], t.Node]
    lines: Sequence[Line]
    inside: Sequence[Line]
    fixed: Sequence[Line]
    separable: Sequence[Unknown]


def extremum(sign: int) -> str:
    return "minimum" if sign > 0 else "maximum"


def bending(sign: int) -> str:
    return "convex" if sign > 0 else "concave"


@dataclass
class Curvature:
    """The second-order tests of one function, which is the Lagrangian if there are constraints."""

    problem: Problem
    function: Line
    sign: int
    convex_domain: bool
    constraints: Sequence[Constraint] = ()
    _forms: dict[tuple[Unknown, ...], tuple[t.Node, t.Node, list[Line]]] = field(default_factory=dict)

    def classify(self, point: Point) -> Finding:
        unknowns = self.problem.unknowns
        if self.convex_domain and (found := self._global(unknowns, point)):
            return found
        if self.bends(unknowns, -self.sign, point.fixed):
            return Finding(Kind.OPPOSITE, what=f"a {extremum(-self.sign)}")
        if all(each.node.is_scalar and not each.indices for each in self._everything):
            with suppress(t.Unsupported):
                return self._minors(unknowns, point)
        if not self.constraints:
            for unknown in unknowns if unknowns[1:] else ():
                if self.bends([unknown], -self.sign, ()):
                    return Finding(Kind.OPPOSITE, what="a saddle point")
            _, second, _ = self._second(tuple(unknowns))
            if not second.is_scalar and not self.problem.moves(second) and self.convex_domain:
                needed = _signed(second, self.sign, strict=True)
                self._show(unknowns)
                self.problem.notebook.note(f"So it is the {extremum(self.sign)} exactly when {maths(needed)}.")
                return Finding(Kind.GLOBAL, (needed,))
        return Finding(Kind.STATIONARY)

    @property
    def _everything(self) -> list[Unknown]:
        return [*self.problem.unknowns, *(each.multiplier for each in self.constraints)]

    @property
    def _name(self) -> str:
        left = self.function.left
        return maths(left.function if isinstance(left, t.Apply) else left)

    def _global(self, block: list[Unknown], point: Point) -> Finding | None:
        """The optimum over these unknowns for any values of the rest, all at once or one after another."""
        d, mark = self.problem.notebook, len(self.problem.notebook.items)
        separable = [each for each in block if each in point.separable]
        if self._log_determinant(block) or (not self._is_hard(block) and self.bends(block, self.sign, point.fixed)):
            return Finding(Kind.GLOBAL)
        for last in separable:
            rest = [each for each in block if each != last]
            first = self._global(rest, point) if rest else Finding(Kind.GLOBAL)
            if first is not None and (second := self._alone(last, point, bool(rest))) is not None:
                return Finding(Kind.GLOBAL, first.conditions + second.conditions)
            del d.items[mark:]
        return None

    def _is_hard(self, block: list[Unknown]) -> bool:
        """A spread and a location are not convex together, and trying costs more than the rest of the problem."""
        parts = list(self.function.right.walk())
        below = [part.denominator for part in parts if isinstance(part, t.Div)]
        below += [part.base for part in parts if isinstance(part, t.Pow) and isinstance(part.exponent, t.Neg)]
        divides = any(each.symbol.key in part.free for each in block for part in below)
        return len(block) > 1 and divides and any(isinstance(p, t.Call) and p.name == "log" for p in parts)

    def _alone(self, unknown: Unknown, point: Point, after_others: bool) -> Finding | None:
        if after_others and (self._log_determinant([unknown]) or self.bends([unknown], self.sign, point.fixed)):
            return Finding(Kind.GLOBAL)
        if not unknown.node.is_scalar or (unknown.indices and not self._is_diagonal(unknown)):
            return None
        found = self._minors([unknown], point, alone=True)
        if found.kind != Kind.LOCAL:
            return None
        self.problem.notebook.note(
            f"No other value of {maths(unknown.node)} is stationary, so this is the {extremum(self.sign)}."
        )
        return replace(found, kind=Kind.GLOBAL)

    # Convexity.

    def bends(self, block: Sequence[Unknown], sign: int, using: Sequence[Line]) -> bool:
        """Shows that the function is convex (1) or concave (-1) in these unknowns, if the kernel can prove it."""
        d = self.problem.notebook
        try:
            _, second, along = self._second(tuple(block))
        except t.Unsupported:
            return False
        using = [line for line in using if line.left.free.keys() & second.free.keys()] + along
        claim = _signed(second, sign, strict=False)
        if not d.proves(claim, using):
            return self._bends_along_constraints(block, sign)
        if not along and len(block) == 1 and d.proves(strict := _signed(second, sign, strict=True), using):
            claim = strict
        self._show(block)
        where = f" in {listed(each.node for each in block)}" if len(self._everything) > len(block) else ""
        ending = "" if len(block) < len(self.problem.unknowns) else f", and a stationary point is its {extremum(sign)}"
        d.deduce(claim, f"So {self._name} is {bending(sign)}{where}{ending}.", using=using, name="curvature")
        return True

    def _bends_along_constraints(self, block: Sequence[Unknown], sign: int) -> bool:
        """Only the directions that keep to linear constraints matter."""
        problem, d = self.problem, self.problem.notebook
        equations = [each for each in self.constraints if each.is_equation and is_affine(problem, each.slack)]
        if not equations or len(block) < len(problem.unknowns):
            return False
        left, second, along, steps = self._directional(block)
        for each in equations:
            moved = t.substitute_family
            ahead, still = each.slack, each.slack
            for unknown, step in zip(block, steps, strict=True):
                ahead = moved(ahead, unknown.symbol, step)
                still = unknown.put(still, t.ZERO, problem.facts) if unknown.node.is_scalar else still
            if problem.moves(still):
                return False
            tangent = zero(simplify(build.sub(ahead, still), problem.facts))
            along.append(Line(d, tangent, contingent=True, every=each.premise.every))
        if not d.proves(claim := _signed(second, sign, strict=False), along):
            return False
        d.deduce(t.Relation("=", left, second), "Differentiate twice along any direction.", name="differentiate")
        why = f"The constraints allow only {listed(line.statement for line in along)}, and there {self._name} is"
        d.deduce(claim, f"{why} {bending(sign)}. So the point is a {extremum(sign)}.", using=along, name="curvature")
        return True

    def _show(self, block: Sequence[Unknown]) -> Line:
        left, second, _ = self._second(tuple(block))
        why = "Differentiate twice along any direction." if isinstance(left, t.At) else "Differentiate again."
        line = self.problem.notebook.deduce(t.Relation("=", left, second), why, name="differentiate")
        return replace(line, chain=True)

    def _second(self, block: tuple[Unknown, ...]) -> tuple[t.Node, t.Node, list[Line]]:
        """The second derivative or the Hessian, or else that along a direction: its name, value and premises."""
        if block not in self._forms:
            node = block[0].node
            if len(block) == 1 and node.shape.columns == t.ONE and self._is_diagonal(block[0]):
                with suppress(t.Unsupported):
                    style = "" if node.is_scalar else "nabla"
                    name = t.Derivative(t.Derivative(self._head, node, style=style), node, style=style)
                    self._forms[block] = name, neaten(self._partial(node, node), self.problem.facts), []
        if block not in self._forms:
            self._forms[block] = self._directional(block)[:3]
        return self._forms[block]

    @property
    def _head(self) -> t.Node:
        left = self.function.left
        general = isinstance(left, t.Apply) and all(isinstance(each, t.Symbol) for each in left.arguments)
        return left.function if general and isinstance(left, t.Apply) else left

    def _partial(self, *variables: t.Node) -> t.Node:
        value = self.function.right
        for place, variable in enumerate(variables):
            value = differentiate(
                neaten(value, self.problem.facts) if place else value, self.problem.facts, variable
            ).value
        return value

    def _is_diagonal(self, unknown: Unknown) -> bool:
        """The derivative by one member of a family holds no other member."""
        parts = self.problem.written_out(self._partial(unknown.node)).walk() if unknown.indices else ()
        return all(p == unknown.symbol for p in parts if isinstance(p, t.Symbol) and p.key == unknown.symbol.key)

    def _directional(self, block: Sequence[Unknown]) -> tuple[t.Node, t.Node, list[Line], list[t.Symbol]]:
        problem, facts = self.problem, self.problem.facts
        time, value, steps, along = problem.letter("t", "s", r"\tau"), problem.written_out(self.function.right), [], []
        name = self.function.left if isinstance(self.function.left, t.Apply) else value
        for symbol in (each.symbol for each in block):
            letters = "UVZYGH" if t.ONE not in symbol.shape else "uvzhgq"
            steps.append(step := problem.letter(*letters, shape=symbol.shape, indices=Unknown(symbol).indices))
            ahead = build.add(symbol, build.mul(time, step))
            name, value = (t.substitute_family(each, symbol, ahead) for each in (name, value))
            if facts.is_symmetric(symbol):
                along.append(Line(problem.notebook, t.Relation("=", step, t.Transpose(step)), contingent=True))
        for _ in range(2):
            name, value = t.Derivative(name, time, style="d-operator"), differentiate(value, facts, time).value
        return t.At(name, time, t.ZERO), collect(_at_zero(value, time), facts), along, steps

    def _log_determinant(self, block: Sequence[Unknown]) -> bool:
        """c ln|P| plus what is linear in P, where P is the unknown or its inverse."""
        d, facts, matrix = self.problem.notebook, self.problem.facts, block[0].symbol
        if block[1:] or not facts.is_symmetric(matrix) or not d.proves(zero(matrix, "succ")):
            return False
        for variable, reciprocal in ((matrix, build.inverse(matrix)), (build.inverse(matrix), matrix)):
            slope = differentiate(self.function.right, facts, variable).value
            moving = [term for term in terms_in(slope) if facts.depends(term.node, matrix)]
            weight = collect(total(term.scale for term in moving), facts)
            if not moving or facts.depends(weight, matrix) or any(term.chain != (reciprocal,) for term in moving):
                continue
            if not d.proves(claim := _signed(weight, -self.sign, strict=False)):
                continue
            line = self.function.differentiate(variable) if variable != block[0].node else None
            size = maths(t.Call("log", (t.Call("det", (variable,), style="bars"),), style="ln"))
            d.deduce(
                claim,
                f"By {line or 'its gradient'}, {self._name} is linear in {maths(variable)} but for a multiple of {size},"
                f" which is concave. The multiple has this sign, so {self._name} is {bending(self.sign)} in"
                f" {maths(variable)}, and a stationary point is its {extremum(self.sign)}.",
                name="curvature",
            )
            return True
        return False

    # The test at the point itself.

    def _minors(self, block: Sequence[Unknown], point: Point, alone: bool = False) -> Finding:
        """The signs of the leading minors of the Hessian, which is bordered by the gradients of the constraints."""
        d, facts = self.problem.notebook, self.problem.facts
        border = [] if alone else [each.multiplier.node for each in self.constraints]
        variables = [*border, *(each.node for each in block)]
        if len(variables) > _LARGEST_DETERMINANT or len(block) <= len(border):
            raise t.Unsupported("there are too many minors")
        entries = [[simplify(point.at(self._partial(a, b)), facts) for b in variables] for a in variables]
        minors = [_determinant(entries, size, self.problem) for size in range(2 * len(border) + 1, len(variables) + 1)]

        def wanted(sign: int) -> list[t.Node]:
            signs = ((-1) ** len(border) if sign > 0 else (-1) ** (len(border) + 1 + k) for k in range(len(minors)))
            return [_signed(minor, each, strict=True) for minor, each in zip(minors, signs, strict=True)]

        def show(claims: Sequence[t.Node], conclusion: str) -> None:
            names = [t.Derivative(t.Derivative(self._head, a), b) for a in variables for b in variables]
            values = [entry for row in entries for entry in row]
            sides = (t.Matrix(tuple(each), len(variables)) if each[1:] else each[0] for each in (names, values))
            noun = "bordered Hessian" if border else "Hessian" if variables[1:] else "second derivative"
            d.deduce(t.Relation("=", *sides), f"At this point the {noun} is", using=point.lines, name="differentiate")
            lead = "Its leading minors have these signs, so" if variables[1:] else "So"
            if claims:
                d.deduce(build.conjunction(*claims), f"{lead} {conclusion}.", using=point.inside, name="curvature")

        def proved(claims: Sequence[t.Node]) -> bool:
            return all(d.proves(claim, point.inside) for claim in claims)

        if proved(claims := wanted(self.sign)):
            show(claims, f"it is a local {extremum(self.sign)}")
            return Finding(Kind.LOCAL)
        if proved(opposite := wanted(-self.sign)):
            show(opposite, f"it is a local {extremum(-self.sign)}")
            return Finding(Kind.OPPOSITE, what=f"a local {extremum(-self.sign)}")
        for claim in claims:
            if proved([denial := _reversed(claim)]):
                show([denial], f"it is not a {extremum(self.sign)}")
                saddle = any(proved([_reversed(each)]) for each in opposite)
                return Finding(Kind.OPPOSITE, what="a saddle point" if saddle else "of another kind")
        if t.ZERO in minors:
            return Finding(Kind.STATIONARY)
        show((), "")
        needed = tuple(claim for claim in claims if not proved([claim]))
        d.note(f"So it is a local {extremum(self.sign)} if {listed(needed)}.")
        constant = not any(self.problem.moves(self._partial(a, b)) for a in variables for b in variables)
        return Finding(Kind.GLOBAL if constant and self.convex_domain and not alone else Kind.LOCAL, needed)


def _signed(node: t.Node, sign: int, strict: bool) -> t.Relation:
    if node.is_scalar:
        return zero(node, (">" if strict else ">=") if sign > 0 else ("<" if strict else "<="))
    positive = node if sign > 0 else total(-term for term in terms_in(node))
    return zero(positive, "succ" if strict else "succeq")


def _reversed(claim: t.Node) -> t.Node:
    return claim.replace(operator="<" if getattr(claim, "operator", "") == ">" else ">")


def _at_zero(node: t.Node, time: t.Symbol) -> t.Node:
    """Without the terms `t v` that were added to the unknowns."""
    if time.key not in node.free:
        return node
    if isinstance(node, t.Add):
        kept = (term for term in terms_in(node) if all(base != time for base, _ in term.scalars))
        return build.add(*(_at_zero(term.node, time) for term in kept))
    return t.ZERO if node == time else node.map(lambda child: _at_zero(child, time))


def _determinant(entries: list[list[t.Node]], size: int, problem: Problem) -> t.Node:
    def terms() -> Iterator[Term]:
        for order in permutations(range(size)):
            swaps = sum(a > b for k, a in enumerate(order) for b in order[k + 1 :])
            yield Term.of(build.mul(build.number((-1) ** swaps), *(entries[k][j] for k, j in enumerate(order))))

    return simplify(total(terms()), problem.facts)
