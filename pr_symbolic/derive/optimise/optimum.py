"""Find a minimum or a maximum: the way from the objective to the result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ... import tree as t
from ..derivation import Derivation
from ..line import Line
from ..records import Remark, Step
from ..wording import listed, maths
from .convexity import Convexity, extremum
from .curvature import Curvature, Finding, Kind
from .derivatives import as_array, objective_line
from .domain import assume_domain, is_smooth
from .eigen import factorised, fix_scale
from .elimination import Equation, solutions
from .inequalities import Inequalities
from .kinks import has_kinks
from .lagrangian import Constraint, as_equation, smoothed, stationary, with_multipliers
from .piecewise import piecewise
from .points import Point, any_undecided, denial
from .preparing import choose_notation, sort_constraints
from .problem import Problem, zero


def optimum(problem: Problem, sign: int) -> Derivation:
    """`sign` is 1 for a minimum and -1 for a maximum."""
    d = problem.notebook
    if not problem.objective.is_scalar:
        raise t.ShapeError("only a scalar has a minimum or a maximum", problem.objective, problem.objective)
    unknowns = listed(each.node for each in problem.unknowns)
    d.name, d.title = extremum(sign), f"A {'minimisation' if sign > 0 else 'maximisation'} problem"
    sort_constraints(problem)
    choose_notation(problem)
    domain = assume_domain(problem)
    if objection := d.grounds(t.ZERO).kernel.objection():
        raise t.Unsupported(objection)
    if _is_infeasible(problem):
        raise t.Unsupported("no point meets the constraints and the givens")
    subject = f", subject to {listed(each.statement for each in problem.constraints)}" if problem.constraints else ""
    implied = [each for each in problem.constraints if _is_implied(d, each.statement)]
    problem.remarks += [f"Then {maths(each.statement)} holds of itself." for each in implied]
    problem.constraints = [each for each in problem.constraints if each not in implied]
    problem.open()
    function = objective_line(problem, f"We {'minimise' if sign > 0 else 'maximise'} this over {unknowns}{subject}.")
    if numerator := fix_scale(problem, function, sign):
        # All that the ratio needed was a denominator other than zero.
        domain = [each for each in domain if t.Premise(each) in d.givens.premises]
    function = numerator or smoothed(problem, function)
    if not (factorised(problem, function, sign) or piecewise(problem, function, sign, domain)):
        _Optimum(problem, function, sign, domain).derive()
    problem.withhold_unless_checked()
    return d


def _is_infeasible(problem: Problem) -> bool:
    statements = [each.statement for each in problem.constraints]
    scalars = [each for each in statements if isinstance(each, t.Relation) and each.left.is_scalar]
    others = ((each, problem.supposing(other for other in statements if other is not each)) for each in scalars)
    return any(problem.notebook.proves(denial(each), using) for each, using in others)


def _is_implied(d: Derivation, constraint: t.Node) -> bool:
    return isinstance(constraint, t.Relation) and constraint.operator != "=" and d.proves(constraint)


class _Candidate(NamedTuple):
    """One stationary point, written up. `checks` are what the data must meet for it to be the answer."""

    point: Point
    finding: Finding
    items: list[Step | Remark]
    lines: list[Line]
    checks: list[t.Node]


class _Optimum:
    def __init__(self, problem: Problem, objective: Line, sign: int, domain: Sequence[t.Node]) -> None:
        self.problem, self.d, self.objective, self.domain = problem, problem.notebook, objective, domain
        self.sign, self.wanted = sign, extremum(sign)
        function, self.constraints = objective, list[Constraint]()
        if problem.constraints:
            function, self.constraints = with_multipliers(problem, objective, sign)
        self.convexity = Convexity(problem, function, self.constraints)
        found = [stationary(problem, function, unknown) for unknown in problem.unknowns]
        self.slopes, self.equations = [slope for slope, _ in found], [equation for _, equation in found]
        self.smooth = is_smooth(problem, [*domain, *(each for slope in self.slopes for each in slope.conditions)])

    def derive(self) -> None:
        problem, d = self.problem, self.d
        if not all(each.is_equation for each in self.constraints):
            Inequalities(self.convexity, self.equations, self.sign, self.domain).derive(self.smooth)
            return
        equations = self.equations + [self._held(each) for each in self.constraints]
        found = solutions(problem, equations, problem.unknowns + [each.multiplier for each in self.constraints])
        points = [Point(problem, equations, solution, self.domain) for solution in found]
        candidates = [each for point in points if (each := self._candidate(point, len(points) > 1))]
        if not points or (candidates and all(any_undecided(each.items) for each in candidates)):
            self._without_closed_form(equations)
        elif candidates:
            self._hand_over(candidates)
        else:
            d.note(f"No stationary point lies in the domain, so any {self.wanted} is {self._elsewhere}.")

    @property
    def _elsewhere(self) -> str:
        return "on its boundary" if self.smooth else "on its boundary, or where the objective is not smooth"

    def _held(self, constraint: Constraint) -> Equation:
        every = [index.name for index in constraint.premise.every]
        line = self.d.assume(constraint.premise.statement, "The constraint must hold too.", every=every)
        return as_equation(self.problem, line, constraint.multiplier.indices)

    def _without_closed_form(self, equations: Sequence[Equation]) -> None:
        problem, d = self.problem, self.d
        for line in (each.line for each in self.equations if not self.constraints):
            if line.left.is_scalar and d.proves(never := zero(line.left, "!=")):
                d.deduce(never, "But it is never zero.", name="no_root")
                d.note(f"So the domain has no stationary point, and any {self.wanted} is {self._elsewhere}.")
                return
            if not problem.moves(line.statement):
                d.note(f"No unknown is left in {line}. So there is no stationary point, or else no single one.")
                return
        d.note("No closed form was found, so the equations must be solved numerically.")
        if self.smooth and not self.constraints:
            for sign in (self.sign, -self.sign):
                if self.convexity.shows(problem.unknowns, sign):
                    d.note(f"So any solution is a {extremum(sign)}{f', not a {self.wanted}' * (sign != self.sign)}.")
                    break
        label = "No closed form. A stationary point satisfies"
        if has_kinks(problem, self.objective.right):
            d.note(f"The {self.wanted} may lie at a kink instead, where there is no gradient.")
            label = f"No closed form. Unless it is at a kink, the {self.wanted} satisfies"
        d.result(*(each.line for each in equations), label=label)
        d.result(*self.slopes, label="The gradient")
        outputs = [(t.Symbol("gradient", (), each.shape), each) for each in map(as_array, self.slopes)]
        of = "Lagrangian" if self.constraints else "objective"
        summary = f"The gradient of the {of}. This is not the {self.wanted}, for which no closed form was found."
        problem.export(f"{of.lower()}_gradient", summary, outputs)

    def _candidate(self, point: Point, several: bool) -> _Candidate | None:
        """Writes the point up, and takes the steps out again. It is None if the point lies outside the domain."""
        d, mark = self.d, len(self.d.items)
        if (inside := point.conditions(self.domain)) is None or (several and not point.is_genuine()):
            return None
        lines, finding = point.lines(), Finding(Kind.STATIONARY)
        needed = point.conditions(each for line in lines for each in line.conditions)
        if needed is not None and d.verdict.passed:
            finding = Curvature(self.convexity, point, self.sign, self.smooth).classify()
        items, d.items[mark:] = d.items[mark:], []
        if needed is None or (curved := point.conditions(finding.conditions)) is None:
            return None
        conditions = tuple(point.conditions([*inside, *needed, *curved]) or ())
        return _Candidate(
            point, finding, items, [replace(each, conditions=conditions) for each in lines], inside + needed + curved
        )

    def _beats(self, one: _Candidate, other: _Candidate) -> bool:
        ranks = [(each.finding.kind, not each.finding.conditions) for each in (one, other)]
        if ranks[0] != ranks[1] or one.finding.kind in (Kind.GLOBAL, Kind.OPPOSITE):
            return ranks[0] >= ranks[1]
        values = (each.point.at(self.objective.right) for each in (one, other))
        return one is other or self.d.proves(t.Relation("<=" if self.sign > 0 else ">=", *values))

    def _hand_over(self, candidates: list[_Candidate]) -> None:
        d = self.d
        winners = (one for one in candidates if all(self._beats(one, other) for other in candidates))
        best = next(winners, None)
        chosen = best or max(candidates, key=lambda each: each.finding.kind)
        d.items += chosen.items
        name, label, what = self._names(chosen.finding)
        if chosen.finding.kind == Kind.OPPOSITE:
            d.note(f"This point is {what}, not a {self.wanted}. So it is not the result.")
        else:
            d.note(f"So this point is {what}.")
            d.result(*chosen.lines, label=label)
        for other in (each for each in candidates if each is not chosen):
            provided = f" if {listed(other.finding.conditions)}" if other.finding.conditions else ""
            where = listed(line.statement for line in other.lines)
            d.note(f"Another root gives {where}, which is {self._names(other.finding)[2]}{provided}.")
        # Of several points that are only stationary, none has a claim to be computed.
        if chosen.finding.kind > Kind.STATIONARY or (best and chosen.finding.kind == Kind.STATIONARY):
            chosen.point.export(name, f"{label}.", chosen.lines, chosen.checks)

    def _names(self, finding: Finding) -> tuple[str, str, str]:
        """For its function, its box and a sentence."""
        wanted = self.wanted
        if finding.kind == Kind.GLOBAL:
            return wanted, f"The {wanted}", f"the {wanted}"
        if finding.kind == Kind.LOCAL:
            return f"local_{wanted}", f"A local {wanted}", f"a local {wanted}"
        what = finding.what or f"only stationary: it was not shown to be a {wanted}"
        return "stationary_point", f"Only stationary: not shown to be a {wanted}", what
