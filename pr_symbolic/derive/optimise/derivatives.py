"""The gradient and the Hessian of a formula."""

from __future__ import annotations

from dataclasses import replace

from ... import tree as t
from ...notation.text import to_text
from ...tree import build
from ..derivation import Derivation
from ..line import Line
from ..rules.components import in_components
from ..rules.differentiate import differentiate
from ..rules.neaten import neaten
from ..wording import listed
from .domain import assume_densities
from .problem import Problem


def derivatives(problem: Problem, order: int) -> Derivation:
    d, noun = problem.notebook, "Hessian" if order == 2 else "gradient"
    variables = listed(each.node for each in problem.unknowns)
    if order == 2 and (problem.unknowns[1:] or not problem.objective.is_scalar):
        raise t.Unsupported("a Hessian is of a scalar, by one scalar or one column")
    if order == 2 and problem.unknowns[0].node.shape.columns != t.ONE:
        raise t.Unsupported(f"the Hessian by {to_text(problem.unknowns[0].node)} is not a matrix: use a column")
    d.name, d.title = noun.lower(), f"The {noun} by {variables}"
    assume_densities(problem)
    if problem.remarks:
        d.note(" ".join(problem.remarks))
    function = objective_line(problem, f"We differentiate by {variables}.")
    lines = [
        second_derivative(problem, function, each.node) if order == 2 else derivative(problem, function, each.node)
        for each in problem.unknowns
    ]
    d.result(*lines)
    outputs = [(t.Symbol(noun.lower(), (), line.right.shape), _whole(line)) for line in lines]
    conditions = [each for result in d.results for each in result.conditions]
    problem.export(noun.lower(), f"The {noun}, as a function of all the symbols.", outputs, conditions=conditions)
    problem.withhold_unless_checked()
    return d


def objective_line(problem: Problem, reason: str) -> Line:
    """The objective under a name: its own, if it is a defined function already."""
    d, node = problem.notebook, problem.objective
    if problem.name is None and isinstance(node, t.Symbol | t.Apply) and d.facts.meaning(node) is not None:
        return d.definition(node)
    name = problem.name if problem.name and problem.name.key not in d.givens.definitions else None
    return problem.define(name or problem.letter("f", "J", "F", "E"), node, reason, problem.unknowns)


def derivative(problem: Problem, function: Line, variable: t.Node) -> Line:
    """In matrix notation where the rules can, and otherwise entry by entry."""
    try:
        slope = function.differentiate(variable)
    except t.Unsupported:
        if variable.is_scalar or not function.right.is_scalar or not isinstance(variable, t.Symbol):
            raise
        slope = _by_entries(problem, function).differentiate(_entry(problem, variable))
    return slope.apply(neaten, "Simplify.")


def second_derivative(problem: Problem, function: Line, variable: t.Node, slope: Line | None = None) -> Line:
    """Of a family, or where there is no matrix form, it is by two different members or entries."""
    slope = slope or derivative(problem, function, variable)
    first = slope.left.variable if isinstance(slope.left, t.Derivative) else variable
    if isinstance(first, t.Symbol) and not first.is_scalar:
        try:
            differentiate(slope.right, problem.facts, first)
        except t.Unsupported:
            slope = _by_entries(problem, function).differentiate(first := _entry(problem, first))
    if isinstance(first, t.Symbol | t.Entry):
        declarations = problem.notebook.givens.declarations
        ranges = {i: declarations[i.key].upper for i in first.indices if isinstance(i, t.Symbol)}
        first = t.substitute(first, {i: problem.index(upper, i) for i, upper in ranges.items() if upper is not None})
    return slope.differentiate(first).apply(neaten, "Simplify.")


def _by_entries(problem: Problem, function: Line) -> Line:
    """It adds no step, since the kernel checks the derivative against the function as it was written."""
    written = in_components(problem.written_out(function.right), problem.facts, problem.moves, frozenset(problem.taken))
    problem.taken |= t.scope.all_keys(written)
    return replace(function, statement=t.Relation("=", function.left, written), step=None)


def _entry(problem: Problem, variable: t.Symbol) -> t.Node:
    return t.Entry(variable, tuple(problem.index(size) for size in variable.shape if size != t.ONE))


def _whole(line: Line) -> t.Node:
    """A derivative that is zero keeps its shape."""
    if line.right != t.ZERO or line.left.is_scalar:
        return line.right
    return t.Table(t.Symbol("i"), t.Symbol("j"), line.left.shape, build.number(0))
