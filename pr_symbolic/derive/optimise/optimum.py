"""Find a minimum or a maximum: the way from the objective to the result."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ... import tree as t
from ...tree import build
from ..derivation import Derivation
from ..line import Line
from ..records import Remark, Step
from ..rules.simplify import length, simplify
from ..wording import listed, maths
from .curvature import Curvature, Finding, Kind, Point, bending, extremum
from .derivatives import objective_line
from .domain import assume_domain, is_convex
from .eigen import eigenproblem, fix_scale
from .elimination import Equation, Solution, Writer, back_substituted, solutions
from .inequalities import kkt_conditions
from .lagrangian import Constraint, as_equation, smoothed, sort_constraints, stationary, take_entries, with_multipliers
from .problem import Problem, Unknown

_DENIALS: dict[str, t.nodes.Comparison] = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "!=": "="}
_CLOSURES: dict[str, t.nodes.Comparison] = {">": ">=", "<": "<=", "succ": "succeq"}


def optimum(problem: Problem, sign: int) -> Derivation:
    """`sign` is 1 for a minimum and -1 for a maximum."""
    d = problem.notebook
    if not problem.objective.is_scalar:
        raise t.ShapeError("only a scalar has a minimum or a maximum", problem.objective, problem.objective)
    unknowns = listed(each.node for each in problem.unknowns)
    d.name, d.title = extremum(sign), f"The {extremum(sign)} over {unknowns}"
    sort_constraints(problem)
    take_entries(problem)
    domain = assume_domain(problem)
    if objection := d.grounds(t.ZERO).kernel.objection():
        raise t.Unsupported(objection)
    implied = [each for each in problem.constraints if d.proves(each.statement)]
    problem.remarks += [f"Then {maths(each.statement)} holds of itself." for each in implied]
    subject = f", subject to {listed(each.statement for each in problem.constraints)}" if problem.constraints else ""
    problem.constraints = [each for each in problem.constraints if each not in implied]
    if problem.remarks:
        d.note(" ".join(problem.remarks))
    function = objective_line(problem, f"We {'minimise' if sign > 0 else 'maximise'} this over {unknowns}{subject}.")
    function = fix_scale(problem, function) or smoothed(problem, function)
    if not eigenproblem(problem, function, sign):
        _Optimum(problem, function, sign, domain).derive()
    problem.withhold_unless_checked()
    return d


@dataclass(frozen=True)
class _Candidate:
    """One stationary point, written up. `checks` are what the data must meet for it to be the answer."""

    finding: Finding
    items: list[Step | Remark]
    solution: Solution
    lines: list[Line]
    checks: list[t.Node]


class _Optimum:
    def __init__(self, problem: Problem, objective: Line, sign: int, domain: Sequence[t.Node]) -> None:
        self.problem, self.d, self.objective, self.sign, self.domain = (
            problem,
            problem.notebook,
            objective,
            sign,
            domain,
        )
        self.function, self.constraints = objective, list[Constraint]()
        if problem.constraints:
            self.function, self.constraints = with_multipliers(problem, objective, sign)
        convex = all(is_convex(problem, each) for each in domain)
        self.curvature = Curvature(problem, self.function, sign, convex, self.constraints)
        self.multipliers = [each.multiplier for each in self.constraints]
        self.slopes, self.equations = list[Line](), list[Equation]()

    def derive(self) -> None:
        problem, d = self.problem, self.d
        for unknown in problem.unknowns:
            slope, equation = stationary(problem, self.function, unknown)
            self.slopes.append(slope)
            self.equations.append(equation)
        if not all(each.is_equation for each in self.constraints):
            kkt_conditions(problem, self.curvature, self.equations)
            return
        for each in self.constraints:
            every = [index.name for index in each.premise.every]
            line = d.assume(each.premise.statement, "The constraint must hold too.", every=every)
            self.equations.append(as_equation(problem, line, each.multiplier.indices))
        found = solutions(problem, self.equations, problem.unknowns + self.multipliers)
        if not found:
            self._without_closed_form()
            return
        candidates = [each for solution in found if (each := self._candidate(solution, len(found) > 1))]
        if not candidates:
            d.note(f"No stationary point lies in the domain, so any {extremum(self.sign)} is on its boundary.")
            return
        self._hand_over(self._best(candidates))

    def _without_closed_form(self) -> None:
        problem, d = self.problem, self.d
        stated = [next(each.line for each in equation.draft.history if each.line) for equation in self.equations]
        constant = [line for line in stated[: len(self.slopes)] if not problem.moves(line.statement)]
        if constant and not self.constraints:
            d.note(
                f"No unknown is left in {constant[0]}. So either there is no stationary point, and any"
                f" {extremum(self.sign)} is on the boundary of the domain, or there is no single one."
            )
        else:
            d.note("No closed form was found. The equation must be solved numerically, for example with the gradient.")
            if not self.constraints and self.curvature.convex_domain and not problem.unknowns[1:]:
                self.curvature.bends(problem.unknowns, self.sign, ())
        d.result(*stated, label="No closed form. A stationary point satisfies")
        d.result(*self.slopes, label="The gradient")
        outputs = [(t.Symbol("gradient", (), slope.right.shape), slope.right) for slope in self.slopes]
        problem.export("gradient", f"The gradient. The {extremum(self.sign)} has no closed form.", outputs)

    def _candidate(self, solution: Solution, several: bool) -> _Candidate | None:
        """Writes the point up, and takes the steps out again. It is None if the point lies outside the domain."""
        problem, d, mark = self.problem, self.d, len(self.d.items)
        facts, write, final = problem.facts, Writer(d), back_substituted(solution, problem.facts)

        def at(node: t.Node) -> t.Node:
            for unknown, draft in final.items():
                node = unknown.put(node, draft.value, facts)
            return node

        if (inside := self._conditions(self.domain, at)) is None:
            return None
        for draft in solution.values():
            write(draft)
        lines = [write(final[unknown]) for unknown in problem.unknowns]
        needed = self._conditions([each for line in lines for each in line.conditions], at)
        if needed is None or (several and not self._satisfies(at)):
            del d.items[mark:]
            return None
        second = self.curvature.function.right.free.keys()
        point = Point(
            at,
            [*lines, *(write(final[each]) for each in self.multipliers)],
            [Line(d, each, contingent=True, every=d.reader.premise(each).every) for each in inside],
            [write(final[each]) for each in self.multipliers if each.symbol.key in second],
            [] if write.chose else [each for each in problem.unknowns if self._is_separable(each, solution)],
        )
        finding = self.curvature.classify(point) if d.verdict.passed else Finding(Kind.STATIONARY)
        conditions = tuple(dict.fromkeys([*inside, *needed, *finding.conditions]))
        lines = [self._as_asked(line, unknown.node) for line, unknown in zip(lines, problem.unknowns, strict=True)]
        items, d.items[mark:] = d.items[mark:], []
        lines = [replace(line, conditions=conditions) for line in lines]
        return _Candidate(finding, items, solution, lines, [*inside, *finding.conditions])

    def _as_asked(self, line: Line, unknown: t.Node) -> Line:
        if line.left == unknown:
            return line
        value = simplify(build.inverse(line.right), self.problem.facts)
        return line.follows(t.Relation("=", unknown, value), "Invert both sides.", name="invert")

    def _conditions(self, statements: Sequence[t.Node], at: Callable[[t.Node], t.Node]) -> list[t.Node] | None:
        """What the statements ask of the data at the point, or None if one of them fails there whatever the data."""
        found = []
        for statement in dict.fromkeys(statements):
            if (there := statement.map(lambda side: at(self.problem.written_out(side)))) == statement:
                found.append(statement)
                continue
            there = there.map(lambda side: simplify(side, self.problem.facts))
            verdict = self.d.judge(there).verdict
            denial = _DENIALS.get(getattr(there, "operator", ""))
            if not verdict.passed:
                if not there.free or (
                    denial and there.children[0].is_scalar and self.d.proves(there.replace(operator=denial))
                ):
                    return None
                found.append(there)
        return found

    def _satisfies(self, at: Callable[[t.Node], t.Node]) -> bool:
        """Each step only follows from the one before, so a root may have crept in."""
        return all(self.d.judge(each.draft.statement.map(at)).verdict.passed for each in self.equations)

    def _is_separable(self, unknown: Unknown, solution: Solution) -> bool:
        own = next(each.draft for each in self.equations if each.own == unknown)
        others = [draft for other, draft in solution.items() if other != unknown]
        return not any(draft.comes_from(own) or unknown.symbol.key in draft.value.free for draft in others)

    def _best(self, candidates: list[_Candidate]) -> _Candidate:
        d, kind = self.d, max(each.finding.kind for each in candidates)
        best = [each for each in candidates if each.finding.kind == kind]
        best = [each for each in best if not each.finding.conditions] or best
        chosen = best[0]
        for other in best[1:] if kind == Kind.LOCAL else ():
            if d.proves(t.Relation("<" if self.sign > 0 else ">", self._value(other), self._value(chosen))):
                chosen = other
        d.items += chosen.items
        for other in (each for each in candidates if each is not chosen):
            what = other.finding.what or ("stationary" if other.finding.kind == Kind.STATIONARY else "")
            what = what or f"a {'local ' * (other.finding.kind == Kind.LOCAL)}{extremum(self.sign)}"
            provided = f", if {listed(other.finding.conditions)}" if other.finding.conditions else ""
            d.note(f"Another root gives {listed(line.statement for line in other.lines)}, which is {what}{provided}.")
        return chosen

    def _value(self, candidate: _Candidate) -> t.Node:
        value, facts = self.problem.written_out(self.objective.right), self.problem.facts
        for unknown, draft in back_substituted(candidate.solution, facts).items():
            value = unknown.put(value, draft.value, facts)
        return value

    def _hand_over(self, candidate: _Candidate) -> None:
        problem, d, kind, wanted = self.problem, self.d, candidate.finding.kind, extremum(self.sign)
        if kind == Kind.OPPOSITE:
            d.note(f"The stationary point is {candidate.finding.what}, not a {wanted}. So there is no result.")
            return
        if kind == Kind.STATIONARY:
            d.note(f"It was not shown that the objective is {bending(self.sign)}, so the point is only stationary.")
        name, label = {
            Kind.GLOBAL: (wanted, f"The {wanted}"),
            Kind.LOCAL: (f"local_{wanted}", f"A local {wanted}"),
            Kind.STATIONARY: ("stationary_point", f"Only stationary: not shown to be the {wanted}"),
        }[kind]
        d.result(*candidate.lines, label=label)
        # The code computes each unknown once, and uses it by name in the others.
        short = back_substituted(candidate.solution, problem.facts, problem.unknowns)
        outputs, givens = [], list[t.Given]()
        for unknown, line in zip(problem.unknowns, candidate.lines, strict=True):
            value = min(line.right, short[unknown].value, key=length) if unknown.sought == unknown.node else line.right
            own = unknown.symbol_value(value if unknown.sought == unknown.node else short[unknown].value, problem.facts)
            givens.append(t.Definition(unknown.symbol, own))
            outputs.append((unknown.symbol if unknown.symbol == unknown.node else t.Symbol("value"), value))
        for check in candidate.checks:
            closed = check.replace(operator=_CLOSURES.get(operator := getattr(check, "operator", ""), operator))
            if not d.proves(closed):
                givens.append(t.Premise(closed, d.reader.premise(check).every))
        problem.export(name, f"{label}.", outputs, givens, d.results[0].conditions)
