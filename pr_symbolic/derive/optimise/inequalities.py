"""Inequality constraints: the Karush–Kuhn–Tucker conditions, their solution by cases, and the dual."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from ... import tree as t
from ...tree import build
from ..line import Line
from ..rules.expand import expand, inner
from ..rules.simplify import length, simplify
from ..rules.squares import expose, quadratic
from ..rules.sums import multiply_sums
from ..rules.terms import positive_first, terms_in, total
from ..rules.tidy import collect
from ..wording import listed
from .cases import Case, hand_over, solved_cases
from .convexity import Convexity, extremum
from .elimination import Equation, Writer, solutions
from .lagrangian import Constraint, as_equation
from .problem import Unknown, zero

_KKT = "Karush–Kuhn–Tucker"
_MOST_CASES = 8


class Inequalities:
    def __init__(self, convexity: Convexity, equations: list[Equation], sign: int, domain: Sequence[t.Node]) -> None:
        self.convexity, self.equations, self.sign, self.domain = convexity, equations, sign, domain
        self.problem, self.d, self.constraints = convexity.problem, convexity.problem.notebook, convexity.constraints
        self.solved, self.balances = dict[Unknown, Line](), list[Line]()
        self.feasible, self.signs, self.slackness = dict[Constraint, Line](), list[Line](), list[Line]()

    def derive(self, smooth: bool) -> None:
        d, wanted = self.d, extremum(self.sign)
        self._state()
        convex = smooth and self.convexity.shows(self.problem.unknowns, self.sign, self.signs)
        d.note(
            f"So a point that meets these conditions is the {wanted}."
            if convex
            else f"The conditions are necessary at a regular {wanted}. They were not shown to be sufficient."
        )
        if convex:
            self._by_cases()
        lines = (*self.solved.values(), *self.balances, *self.feasible.values(), *self.signs, *self.slackness)
        d.result(*lines, label="The KKT conditions")
        if convex and all(each.is_linear(self.problem) for each in self.constraints):
            with suppress(t.Unsupported):
                self._dual()

    def _state(self) -> None:
        d, write = self.d, Writer(self.d)
        for equation, unknown in zip(self.equations, self.problem.unknowns, strict=True):
            found = solutions(self.problem, [equation], [unknown])
            # To divide by a multiplier would lose the case in which it is zero.
            divisors = (p.denominator for each in found for p in each[unknown].value.walk() if isinstance(p, t.Div))
            prices = {each.multiplier.symbol.key for each in self.constraints}
            if len(found) == 1 and all(prices.isdisjoint(divisor.free) for divisor in divisors):
                self.solved[unknown] = write(found[0][unknown])
            else:
                self.balances.append(write(equation.draft).divide())
        for each in self.constraints:
            every, price = [index.name for index in each.premise.every], each.multiplier.node
            self.feasible[each] = d.assume(each.premise.statement, "The constraint must hold.", every=every)
            if not each.is_equation:
                self.signs.append(d.cite(_KKT, zero(price, ">="), "Its multiplier is not negative.", every=every))
                both = build.mul(price, each.slack) if price.is_scalar else t.Call("hadamard", (price, each.slack))
                why = "The multiplier is zero wherever the constraint is slack."
                self.slackness.append(d.cite(_KKT, zero(both), why, every=every))

    def _by_cases(self) -> None:
        """Each single inequality is slack or tight. A whole family of them is solved only if all are slack."""
        d, problem, start = self.d, self.problem, len(self.d.items)
        bounds = [each for each in self.constraints if not each.is_equation]
        single = [each.slack.is_scalar and not each.premise.every for each in bounds]
        choices = list(product(*((False, True) if each else (False,) for each in single)))
        cases: list[Case] = []
        d.heading("The solution")
        for choice in choices if len(choices) <= _MOST_CASES else ():
            mark = len(d.items)
            found = list(self._case(dict(zip(bounds, choice, strict=True))))
            if not found:
                del d.items[mark:]
            cases += found
            if certain := [case for case in found if not case.tests]:
                cases = certain[:1]
                break
        if not cases or (cases[0].tests and not all(single)):
            del d.items[start:]
        else:
            hand_over(problem, cases, self.sign, _KKT)

    def _case(self, tight: dict[Constraint, bool]) -> Iterator[Case]:
        d, problem = self.d, self.problem
        equations, asked = list(self.equations), list(self.domain)
        for place, unknown in enumerate(problem.unknowns):
            if unknown in self.solved:
                equations[place] = as_equation(problem, self.solved[unknown], equations[place].indices, unknown)
        for each in self.constraints:
            line, price = self.feasible[each], each.multiplier.node
            if each in tight:
                statement = line.relation.replace(operator="=") if tight[each] else zero(price)
                why = f"Suppose that {line} is {'tight' if tight[each] else 'slack'}."
                asked.append(zero(price, ">=") if tight[each] else line.statement)
                line = d.assume(statement, why, every=[index.name for index in each.premise.every])
            equations.append(as_equation(problem, line, each.multiplier.indices))
        unknowns = problem.unknowns + [each.multiplier for each in self.constraints]
        return solved_cases(problem, equations, unknowns, self.domain, asked)

    def _dual(self) -> None:
        """An unknown that the Lagrangian is linear in drops out, and one that it is quadratic in goes to its vertex."""
        d, problem, facts = self.d, self.problem, self.problem.facts
        function, used = self.convexity.function, [*self.solved.values(), *self.balances]
        if any(map(problem.moves, [*(s.right for s in self.solved.values()), *(b.statement for b in self.balances)])):
            raise t.Unsupported("the unknowns are not separate")
        value = problem.written_out(function.right)
        for unknown in (each for each in problem.unknowns if each not in self.solved):
            terms = terms_in(expose(value, facts, unknown.node))
            value = total(term for term in terms if not facts.depends(term.node, unknown.node))
        for unknown, line in self.solved.items():
            if unknown.indices or unknown.node.shape.columns != t.ONE:
                value = simplify(unknown.put(value, line.right, facts), facts)
                continue
            form = quadratic(value, facts, unknown.node)
            linear = build.mul(form.slope, line.right) if line.right.is_scalar else inner(form.slope, line.right, facts)
            value = build.add(form.constant, build.mul(t.Div(t.ONE, t.TWO), linear))
        forms = (collect(each, facts) for each in (value, expand(value, facts)))
        value = total(positive_first(terms_in(multiply_sums(min(forms, key=length), facts))))
        if not d.judge(claim := t.Relation("=", function.left, value), used).verdict.passed:
            return
        d.heading("The dual")
        line = d.deduce(claim, f"Use {listed(used)} to remove the unknowns.", using=used, name="substitute")
        goal, prices = "maximise" if self.sign > 0 else "minimise", [each.multiplier for each in self.constraints]
        dual = problem.define(problem.letter("g", "q", "W"), value, f"The dual problem is to {goal} this.", prices)
        subject = listed(each.statement for each in (*self.signs, *self.balances))
        d.result(replace(dual, conditions=line.conditions), label=f"The dual: {goal} this, subject to {subject}")
        if not d.exports:
            problem.export("dual_objective", f"The objective of the dual, to {goal}.", [(t.Symbol("dual"), value)])
