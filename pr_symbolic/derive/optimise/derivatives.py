"""The gradient and the Hessian of a formula."""

from __future__ import annotations

from dataclasses import replace

from ... import tree as t
from ...notation.text import to_text
from ..conditions import distinct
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
    d.name, d.title = noun.lower(), f"The {noun} of a function"
    assume_densities(problem)
    problem.open()
    function = objective_line(problem, f"We differentiate by {variables}.")
    lines = [
        second_derivative(problem, function, each.node) if order == 2 else derivative(problem, function, each.node)
        for each in problem.unknowns
    ]
    lines = [replace(line, conditions=tuple(distinct(line.conditions, problem.facts))) for line in lines]
    d.result(*lines)
    outputs = [(t.Symbol(noun.lower(), (), as_array(line).shape), as_array(line)) for line in lines]
    conditions = [each for line in lines for each in line.conditions]
    problem.export(noun.lower(), f"The {noun}, as a function of all the symbols.", outputs, conditions=conditions)
    problem.withhold_unless_checked()
    return d


def objective_line(problem: Problem, reason: str) -> Line:
    """The objective under a name: its own, if it is a defined function already."""
    d, node = problem.notebook, problem.objective
    if problem.name is None and isinstance(node, t.Symbol | t.Apply) and d.facts.meaning(node) is not None:
        return d.definition(node)
    name = (
        problem.name
        if problem.name and problem.name.key not in d.facts.reach([*node.free, *d.givens.definitions])
        else None
    )
    return problem.define(name or problem.letter("f", "J", "F", "E"), node, reason, problem.unknowns)


def derivative(problem: Problem, function: Line, variable: t.Node) -> Line:
    """In matrix notation where the rules can, and otherwise entry by entry."""
    has_entries = isinstance(variable, t.Symbol) and not variable.is_scalar and function.right.is_scalar
    if isinstance(variable, t.Symbol) and has_entries and not _has_matrix_form(problem, function.right, variable):
        function, variable = _by_entries(problem, function), _entry(problem, variable)
    return function.differentiate(variable).apply(neaten, "Simplify.")


def _has_matrix_form(problem: Problem, node: t.Node, variable: t.Symbol) -> bool:
    """One that needs a table of deltas or of reciprocals reads better entry by entry."""
    try:
        slope = differentiate(node, problem.facts, variable).value
    except t.Unsupported:
        return False
    bodies = (part.body for part in slope.walk() if isinstance(part, t.Table) and part is not slope)
    return not any(body.style == "delta" or isinstance(body, t.Div) for body in bodies)


def second_derivative(problem: Problem, function: Line, variable: t.Node) -> Line:
    """Of a family, or where there is no matrix form, it is by two different members or entries."""
    slope = derivative(problem, function, variable)
    first = slope.left.variable if isinstance(slope.left, t.Derivative) else variable
    if isinstance(first, t.Symbol) and not first.is_scalar and not _has_matrix_form(problem, slope.right, first):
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


def as_array(line: Line) -> t.Node:
    """A derivative by entries as the vector or the matrix of them all. One that is zero keeps its shape."""
    axes: list[tuple[t.Symbol, t.Node]] = []
    name = line.left
    while isinstance(name, t.Derivative):
        if isinstance(entry := name.variable, t.Entry):
            sizes = [size for size in entry.base.shape if size != t.ONE]
            axes[:0] = [(i, size) for i, size in zip(entry.indices, sizes, strict=True) if isinstance(i, t.Symbol)]
        name = name.body
    spare = [(t.Symbol("i'"), line.left.shape.rows), (t.Symbol("j'"), line.left.shape.columns)]
    if not axes and (line.left.is_scalar or line.right != t.ZERO):
        return line.right
    (row, rows), (column, columns) = [*axes, *spare[len(axes) :]]
    return t.Table(row, column, t.Shape(rows, columns), line.right)
