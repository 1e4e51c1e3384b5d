"""Second derivatives, and the proof from them that a function is convex or concave."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from ... import tree as t
from ...tree import build
from ..line import Line
from ..rules.degrees import degree, leading_part
from ..rules.differentiate import differentiate
from ..rules.expectation import linearity
from ..rules.neaten import neaten
from ..rules.simplify import simplify
from ..rules.terms import Term, terms_in, total
from ..rules.tidy import collect, tidy
from ..wording import listed, maths
from .lagrangian import Constraint
from .problem import Problem, Unknown, zero


def extremum(sign: int) -> str:
    return "minimum" if sign > 0 else "maximum"


def bending(sign: int) -> str:
    return "convex" if sign > 0 else "concave"


def signed(node: t.Node, sign: int, strict: bool) -> t.Relation:
    """That a scalar has this sign, or that a matrix is definite with it."""
    if node.is_scalar:
        return zero(node, (">" if strict else ">=") if sign > 0 else ("<" if strict else "<="))
    return zero(node if sign > 0 else total(-term for term in terms_in(node)), "succ" if strict else "succeq")


class Second(NamedTuple):
    """A second derivative. One along a direction holds for those that meet the `allowed` premises."""

    name: t.Node
    value: t.Node
    allowed: tuple[Line, ...] = ()
    tangent: tuple[Line, ...] = ()


@dataclass
class Convexity:
    """Of one function, which is the Lagrangian if there are constraints. Each proof that succeeds adds its steps."""

    problem: Problem
    function: Line
    constraints: Sequence[Constraint] = ()
    _seconds: dict[tuple[tuple[Unknown, ...], bool], Second] = field(default_factory=dict)
    _partials: dict[tuple[t.Node, ...], t.Node] = field(default_factory=dict)

    @property
    def head(self) -> t.Node:
        left = self.function.left
        return left.function if isinstance(left, t.Apply) else left

    def shows(self, block: Sequence[Unknown], sign: int, using: Sequence[Line] = ()) -> bool:
        """Whether the function is shown to be convex (1) or concave (-1) in these unknowns."""
        try:
            if self._log_determinant(block, sign) or self._everywhere(block, sign, using):
                return True
            return self._along_constraints(block, sign)
        except t.Unsupported:
            return False

    def _conclusion(self, block: Sequence[Unknown], sign: int, variables: str = "") -> str:
        if len(block) < len(self.problem.unknowns) or self.constraints:
            variables = variables or listed(each.node for each in block)
        return f"{maths(self.head)} is {bending(sign)}{f' in {variables}' if variables else ''}"

    def _everywhere(self, block: Sequence[Unknown], sign: int, using: Sequence[Line]) -> bool:
        d, second = self.problem.notebook, self.second(block)
        known, value = [line for line in using if line.left.free.keys() & second.value.free.keys()], second.value
        solved = [line for line in known if line.relation.operator == "="]
        for line in solved:
            value = simplify(Unknown(line.left).put(value, line.right, self.problem.facts), self.problem.facts)
        using = [*(line for line in known if line not in solved), *second.allowed]
        if not d.proves(claim := signed(value, sign, strict=False), using):
            return False
        shown = self.show(second)
        if solved:
            shown.rewrite(value, f"Substitute {listed(solved)}.", using=solved)
        d.deduce(claim, f"So {self._conclusion(block, sign)}.", using=using, name="curvature")
        return True

    def _along_constraints(self, block: Sequence[Unknown], sign: int) -> bool:
        """Only the directions that keep to the linear constraints matter."""
        d = self.problem.notebook
        if len(block) < len(self.problem.unknowns) or not any(map(self._is_linear, self.constraints)):
            return False
        second = self.second(block, directional=True)
        using = [*second.allowed, *second.tangent]
        if not d.proves(claim := signed(second.value, sign, strict=False), using):
            return False
        self.show(second)
        why = f"The constraints allow only directions with {listed(line.statement for line in second.tangent)}."
        d.deduce(claim, f"{why} Along those, {self._conclusion(block, sign)}.", using=using, name="curvature")
        return True

    def _is_linear(self, constraint: Constraint) -> bool:
        return constraint.is_equation and constraint.is_linear(self.problem)

    def _log_determinant(self, block: Sequence[Unknown], sign: int) -> bool:
        """c ln|P| plus what is linear in P, where P is the unknown or its inverse."""
        d, facts, matrix = self.problem.notebook, self.problem.facts, block[0].symbol
        if block[1:] or not facts.is_symmetric(matrix) or not d.proves(zero(matrix, "succ")):
            return False
        for variable, reciprocal in ((matrix, build.inverse(matrix)), (build.inverse(matrix), matrix)):
            moving = [term for term in terms_in(self.partial(variable)) if facts.depends(term.node, matrix)]
            weight = collect(total(term.scale for term in moving), facts)
            if not moving or facts.depends(weight, matrix) or any(term.chain != (reciprocal,) for term in moving):
                continue
            if d.proves(claim := signed(weight, -sign, strict=False)):
                if variable != block[0].node:
                    self.function.differentiate(variable, f"Differentiate by {maths(variable)} instead.")
                volume = maths(t.Call("log", (t.Call("det", (variable,), style="bars"),), style="ln"))
                why = f"So {maths(self.head)} is linear in {maths(variable)}, but for this multiple of {volume}."
                d.deduce(claim, why, name="curvature")
                d.note(f"Since {volume} is concave, {self._conclusion(block, sign, maths(variable))}.")
                return True
        return False

    def show(self, second: Second) -> Line:
        why = "Differentiate twice along any direction." if isinstance(second.name, t.At) else "Differentiate again."
        line = self.problem.notebook.deduce(t.Relation("=", second.name, second.value), why, name="differentiate")
        return replace(line, chain=True)

    def second(self, block: Sequence[Unknown], directional: bool = False) -> Second:
        """The second derivative or the Hessian if there is one, and otherwise that along a direction."""
        key, node = (tuple(block), directional), block[0].node
        if key not in self._seconds and not (directional or block[1:]) and node.shape.columns == t.ONE:
            with suppress(t.Unsupported):
                if self.is_diagonal(block[0]):
                    style = "" if node.is_scalar else "nabla"
                    name = t.Derivative(t.Derivative(self.head, node, style=style), node, style=style)
                    self._seconds[key] = Second(name, self.partial(node, node))
        if key not in self._seconds:
            self._seconds[key] = self._directional(block)
        return self._seconds[key]

    def partial(self, *variables: t.Node) -> t.Node:
        if variables not in self._partials:
            facts, before = self.problem.facts, self.partial(*variables[:-1]) if variables[1:] else self.function.right
            value = differentiate(before, facts, variables[-1]).value
            if any(isinstance(part, t.Expectation) for part in value.walk()):
                value = linearity(value, facts)
            # Term by term, the sign of a scalar is plainer than over one denominator.
            self._partials[variables] = value if variables[-1].is_scalar else neaten(value, facts)
        return self._partials[variables]

    def is_diagonal(self, unknown: Unknown) -> bool:
        """The derivative by one member of a family holds no other member."""
        parts = self.problem.written_out(self.partial(unknown.node)).walk() if unknown.indices else ()
        return all(p == unknown.symbol for p in parts if isinstance(p, t.Symbol) and p.key == unknown.symbol.key)

    def _directional(self, block: Sequence[Unknown]) -> Second:
        problem, facts, d = self.problem, self.problem.facts, self.problem.notebook
        time, steps, allowed = problem.letter("t", "s", r"\tau"), {}, []
        for unknown in block:
            symbol = unknown.symbol
            step = steps[symbol] = problem.letter(*("uvzhgq" if t.ONE in symbol.shape else "UVZHG"), like=symbol)
            if facts.is_symmetric(symbol):
                allowed.append(Line(d, t.Relation("=", step, t.Transpose(step)), contingent=True))

        def ahead(node: t.Node) -> t.Node:
            for symbol, step in steps.items():
                node = t.substitute_family(node, symbol, build.add(symbol, build.mul(time, step)))
            return node

        def in_block(node: t.Node) -> bool:
            return any(symbol.key in node.free for symbol in steps)

        def slope(node: t.Node) -> t.Node:
            return differentiate(node, facts, time).value

        written, left = problem.written_out(self.function.right), self.function.left
        name = ahead(left if isinstance(left, t.Apply) else written)
        name = t.Derivative(t.Derivative(name, time, style="d-operator"), time, style="d-operator")
        tangent = (
            Line(d, zero(slope(ahead(problem.written_out(each.slack)))), contingent=True, every=each.premise.every)
            for each in self.constraints
            if self._is_linear(each) and each.slack.shape.columns == t.ONE
        )
        if degree(written, in_block) == 2:
            # Squares stay squares this way, so their sign is plain.
            value = leading_part(written, in_block)
            for symbol, step in steps.items():
                value = t.substitute_family(value, symbol, step)
            value = total(Term(Fraction(2)) * term for term in terms_in(_without_signs(tidy(value, facts))))
        else:
            value = collect(_at_zero(slope(neaten(slope(ahead(written)), facts)), time), facts)
        return Second(t.At(name, time, t.ZERO), value, tuple(allowed), tuple(tangent))


def _without_signs(node: t.Node) -> t.Node:
    """‖-a - b‖ = ‖a + b‖, and likewise in a square."""
    match node := node.map(_without_signs):
        case t.Call("norm", (inside,)) | t.Pow(inside, t.TWO) if all(s.coefficient < 0 for s in terms_in(inside)):
            return node.map(lambda child: total(-term for term in terms_in(child)) if child is inside else child)
    return node


def _at_zero(node: t.Node, time: t.Symbol) -> t.Node:
    """Without the terms `t v` that were added to the unknowns."""
    if time.key not in node.free:
        return node
    if isinstance(node, t.Add):
        kept = (term for term in terms_in(node) if all(base != time for base, _ in term.scalars))
        return build.add(*(_at_zero(term.node, time) for term in kept))
    return t.ZERO if node == time else node.map(lambda child: _at_zero(child, time))
