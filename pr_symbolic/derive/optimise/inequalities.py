"""Inequality constraints: the Karush–Kuhn–Tucker conditions, and the dual of a quadratic programme."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ... import tree as t
from ...tree import build
from ..line import Line
from ..rules.expand import inner
from ..rules.facts import Facts
from ..rules.squares import expose, quadratic
from ..rules.sums import multiply_sums
from ..rules.terms import Term, positive_first, terms_in, total
from ..rules.tidy import collect
from ..wording import listed, maths
from .curvature import Curvature, extremum
from .domain import is_affine
from .elimination import Equation, Writer, solutions
from .problem import Problem, Unknown, zero

_KKT = "Karush–Kuhn–Tucker"


def kkt_conditions(problem: Problem, curvature: Curvature, equations: Sequence[Equation]) -> None:
    d, write = problem.notebook, Writer(problem.notebook)
    solved: dict[Unknown, Line] = {}
    balances: list[Line] = []
    for equation in equations:
        found = solutions(problem, [equation], [equation.own]) if equation.own else []
        if len(found) == 1 and equation.own:
            solved[equation.own] = write(found[0][equation.own])
        else:
            balances.append(write(equation.draft).divide())
    feasible, signs, slackness = list[Line](), list[Line](), list[Line]()
    for each in curvature.constraints:
        every, price = [index.name for index in each.premise.every], each.multiplier.node
        feasible.append(d.assume(each.premise.statement, "The constraint must hold.", every=every))
        if not each.is_equation:
            signs.append(d.cite(_KKT, zero(price, ">="), "Its multiplier is not negative.", every=every))
            product = build.mul(price, each.slack) if price.is_scalar else t.Call("hadamard", (price, each.slack))
            why = "The multiplier is zero wherever the constraint is slack."
            slackness.append(d.cite(_KKT, zero(product), why, every=every))
    convex = curvature.convex_domain and curvature.bends(problem.unknowns, curvature.sign, signs)
    wanted = extremum(curvature.sign)
    d.note(
        f"So a point that meets these conditions is the {wanted}."
        if convex
        else f"The conditions are necessary at a regular {wanted}. They were not shown to be sufficient."
    )
    d.result(*solved.values(), *balances, *feasible, *signs, *slackness, label="The KKT conditions")
    if convex and all(is_affine(problem, each.slack) for each in curvature.constraints):
        with suppress(t.Unsupported):
            _dual(problem, curvature, solved, balances, signs)


def _dual(
    problem: Problem, curvature: Curvature, solved: dict[Unknown, Line], balances: list[Line], signs: list[Line]
) -> None:
    """An unknown that the Lagrangian is linear in drops out, and one that it is quadratic in goes to its vertex."""
    d, facts = problem.notebook, problem.facts
    value = problem.written_out(curvature.function.right)
    if any(problem.moves(line.statement) for line in balances) or any(problem.moves(s.right) for s in solved.values()):
        raise t.Unsupported("the unknowns are not separate")
    for unknown in problem.unknowns:
        if unknown not in solved:
            terms = terms_in(expose(value, facts, unknown.node))
            value = total(term for term in terms if not facts.depends(term.node, unknown.node))
    for unknown, line in solved.items():
        if unknown.indices or unknown.node.shape.columns != t.ONE:
            value = collect(expose(unknown.put(value, line.right, facts), facts, line.right), facts)
            continue
        form = quadratic(value, facts, unknown.node)
        drop = Term.of(build.number(1) if form.slope == t.ZERO else t.Div(t.ONE, t.TWO))
        value = build.add(form.constant, (drop * Term.of(_inner(form.slope, line.right, facts))).node)
    value = total(positive_first(terms_in(multiply_sums(collect(value, facts), facts))))
    used = [*solved.values(), *balances]
    claim = t.Relation("=", curvature.function.left, value)
    if not d.judge(claim, used).verdict.passed:
        return
    d.heading("The dual")
    line = d.deduce(claim, f"Use {listed(used)} to remove the unknowns.", using=used, name="substitute")
    prices = [each.multiplier for each in curvature.constraints]
    goal = "maximise" if curvature.sign > 0 else "minimise"
    dual = problem.define(problem.letter("g", "q", "W"), value, f"The dual problem is to {goal} this.", prices)
    subject = listed(maths(each.statement) for each in (*signs, *balances))
    d.result(replace(dual, conditions=line.conditions), label=f"The dual: {goal} this, subject to {subject}")
    problem.export("dual_objective", f"The objective of the dual, to {goal}.", [(t.Symbol("dual"), value)])


def _inner(left: t.Node, right: t.Node, facts: Facts) -> t.Node:
    return build.mul(left, right) if right.is_scalar else inner(left, right, facts)
