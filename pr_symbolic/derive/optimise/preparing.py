"""Restate a problem in the form that the method needs, before any step is written."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ... import tree as t
from ...tree import build
from ...tree.functions import SIGNATURES
from ...tree.scope import all_keys
from ..rules.components import in_components
from ..rules.terms import Term
from .domain import is_symmetry
from .problem import Problem, Unknown


def sort_constraints(problem: Problem) -> None:
    """An equation on an unknown is a constraint wherever it was stated. An open set or a symmetry is a given."""
    d = problem.notebook

    def is_constraint(statement: t.Node, operators: tuple[str, ...]) -> bool:
        if not problem.moves(statement) or is_symmetry(statement):
            return False
        if not isinstance(statement, t.Relation):
            raise t.Unsupported("a constraint on an unknown must be an equation or an inequality")
        return statement.operator in operators

    stated = [t.Premise(part, each.every) for each in d.givens.premises for part in build.parts_of(each.statement)]
    equations = [each for each in stated if is_constraint(each.statement, ("=",))]
    kept = [each for each in problem.constraints if is_constraint(each.statement, ("=", "<=", ">="))]
    if equations:
        d.regiven(d.givens.with_premises(*(each for each in stated if each not in equations)))
    d.given(*(each for each in problem.constraints if each not in kept))
    problem.constraints = [replace(each, statement=_squared(each.statement)) for each in (*kept, *equations)]


def _squared(statement: t.Node) -> t.Node:
    """‖w‖ = c is smoother as ‖w‖² = c²."""
    match statement:
        case t.Relation(operator, t.Call("norm") as norm, bound) if (build.rational(bound) or 1) > 0:
            return t.Relation(operator, t.Pow(norm, t.TWO), (Term.of(bound) ** 2).node)
    return statement


def take_entries(problem: Problem) -> None:
    """An array whose entries go through functions one by one is solved for as the family of its entries."""
    d = problem.notebook
    for place, unknown in enumerate(problem.unknowns):
        symbol, objective = unknown.symbol, problem.written_out(problem.objective)
        if isinstance(unknown.node, t.Entry):
            raise t.Unsupported("an unknown cannot be one entry of a vector or a matrix: name the whole of it")
        if symbol.is_scalar or not any(_takes_entries(part, symbol) for part in objective.walk()):
            continue

        def spelt(node: t.Node, symbol: t.Symbol = symbol) -> t.Node:
            holds = partial(problem.facts.depends, variable=symbol)
            return _as_family(in_components(node, problem.facts, holds, frozenset(problem.taken)), symbol)

        def entrywise(premise: t.Premise, symbol: t.Symbol = symbol) -> t.Premise:
            statement = premise.statement
            if symbol.key not in statement.free or not isinstance(statement, t.Relation):
                return premise
            shape = (statement.right if statement.left == t.ZERO else statement.left).shape
            own = tuple(problem.index(size) for size in shape if size != t.ONE)
            sides = statement.map(lambda side: t.Entry(side, own) if own and side != t.ZERO else side)
            return t.Premise(sides.map(spelt), premise.every + own)

        problem.objective = spelt(objective)
        member = next(p for p in problem.objective.walk() if isinstance(p, t.Symbol) and p.name == symbol.name)
        sizes = [size for size in symbol.shape if size != t.ONE]
        letters = member.indices[len(symbol.indices) :]
        if symbol.key in problem.objective.free or not all(isinstance(index, t.Symbol) for index in letters):
            raise t.Unsupported(f"{symbol.name} is used both entry by entry and as a whole matrix")
        stated = [t.Premise(part, each.every) for each in d.givens.premises for part in build.parts_of(each.statement)]
        premises = [entrywise(each) for each in stated]
        problem.constraints = [entrywise(each) for each in problem.constraints]
        d.regiven(d.givens.with_premises(*premises))
        d.given(*(t.Declaration(i, "index", s) for i, s in zip(letters, sizes, strict=True) if isinstance(i, t.Symbol)))
        problem.unknowns[place] = Unknown(member.replace(indices=symbol.indices + letters))
        problem.taken |= all_keys(problem.objective)
        problem.data = tuple(each for each in problem.data if each.key != symbol.key)


def _takes_entries(node: t.Node, array: t.Symbol) -> bool:
    direct = any(isinstance(child, t.Symbol) and child.key == array.key for child in node.children)
    is_function = isinstance(node, t.Call) and SIGNATURES[node.name].rule == "entrywise"
    return direct and (is_function or isinstance(node, t.Entry))


def _as_family(node: t.Node, array: t.Symbol) -> t.Node:
    if isinstance(node, t.Entry) and isinstance(node.base, t.Symbol) and node.base.key == array.key:
        return node.base.replace(indices=node.base.indices + node.indices, declared=t.SCALAR)
    return node.map(lambda child: _as_family(child, array))
