"""Restate a problem in the form that the method needs, before any step is written."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial

from ... import tree as t
from ...notation.text import to_text
from ...tree import build
from ...tree.functions import SIGNATURES
from ...tree.scope import all_keys, fresh
from ..rules.components import in_components
from ..rules.sides import swap_sides
from ..rules.terms import Term
from ..rules.tidy import tidy
from ..rules.vectors import in_products
from .domain import is_symmetry
from .problem import Problem, Unknown, zero


def sort_constraints(problem: Problem) -> None:
    """An equation on an unknown is a constraint wherever it was stated. An open set or a symmetry is a given."""
    d = problem.notebook

    def is_constraint(statement: t.Node, operators: tuple[str, ...]) -> bool:
        if not problem.moves(statement) or is_symmetry(statement):
            return False
        if not isinstance(statement, t.Relation):
            raise t.Unsupported("a constraint on an unknown must be an equation or an inequality")
        return statement.operator in operators

    stated = _stated(d.givens)
    equations = [each for each in stated if is_constraint(each.statement, ("=",))]
    kept = [each for each in problem.constraints if is_constraint(each.statement, ("=", "<=", ">="))]
    if equations:
        d.regiven(d.givens.with_premises(*(each for each in stated if each not in equations)))
    d.given(*(each for each in problem.constraints if each not in kept))
    problem.constraints = [replace(each, statement=_squared(each.statement, problem)) for each in (*kept, *equations)]


def _squared(statement: t.Node, problem: Problem) -> t.Node:
    """With the unknown on the left. ‖w‖ = c is smoother as ‖w‖² = c²."""
    if isinstance(statement, t.Relation) and not problem.moves(statement.left):
        statement = swap_sides(statement)
    match statement:
        case t.Relation(operator, t.Call("norm") as norm, bound) if problem.notebook.proves(zero(bound, ">")):
            return t.Relation(operator, t.Pow(norm, t.TWO), (Term.of(bound) ** 2).node)
    return statement


def choose_notation(problem: Problem) -> None:
    """Entries that are coupled are solved for as a vector, and those that go through functions as a family."""
    for place, unknown in enumerate(problem.unknowns):
        symbol, objective = unknown.symbol, problem.written_out(problem.objective)
        if isinstance(unknown.node, t.Entry):
            raise t.Unsupported("an unknown cannot be one entry of a vector or a matrix: name the whole of it")
        formulas = [objective, *(each.statement for each in problem.constraints)]
        uses = [not symbol.is_scalar and any(_takes_entries(p, symbol) for p in each.walk()) for each in formulas]
        # A 1-norm of entries that are not coupled is minimised one entry at a time.
        by_entries = any(uses) or (_has_one_norm(objective, symbol) and not _is_coupled(objective, symbol))
        if (by_entries and symbol.shape.columns == t.ONE and not symbol.indices) or _is_list(unknown):
            with suppress(t.Unsupported):
                if _is_coupled(objective, symbol) or (any(uses) and not uses[0]):
                    problem.unknowns[place] = _as_vector(problem, unknown)
                    continue
        if by_entries:
            problem.unknowns[place] = _as_family(problem, symbol)


def _has_one_norm(node: t.Node, array: t.Symbol) -> bool:
    norms = (part for part in node.walk() if isinstance(part, t.Call) and part.name == "norm1")
    return not array.is_scalar and any(array.key in norm.free for norm in norms)


def _is_list(unknown: Unknown) -> bool:
    return unknown.node == unknown.symbol and unknown.node.is_scalar and len(unknown.indices) == 1


def _takes_entries(node: t.Node, array: t.Symbol) -> bool:
    direct = any(isinstance(child, t.Symbol) and child.key == array.key for child in node.children)
    is_function = isinstance(node, t.Call) and SIGNATURES[node.name].rule == "entrywise"
    return direct and (is_function or isinstance(node, t.Entry))


def _is_coupled(objective: t.Node, symbol: t.Symbol) -> bool:
    """A sum over the entries, or a product with a matrix, is squared or goes through a function."""

    def mixes(part: t.Node) -> bool:
        if isinstance(part, t.Mul):
            return symbol in part.factors and any(t.ONE not in factor.shape for factor in part.factors)
        own = (p for p in part.walk() if isinstance(p, t.Symbol | t.Entry) and symbol.key in p.free)
        return isinstance(part, t.Fold) and any(part.index in each.indices for each in own)

    inside = [part for outer in objective.walk() if isinstance(outer, t.Pow | t.Call) for part in outer.walk()]
    return any(map(mixes, [*inside, *(part for part in objective.walk() if isinstance(part, t.Mul))]))


def _restate(problem: Problem, objective: t.Node, written: t.Node, reason: str) -> None:
    if written != objective:
        problem.notebook.deduce(t.Relation("=", objective, written), reason, name="restate")


def _as_vector(problem: Problem, unknown: Unknown) -> Unknown:
    d, symbol, columns = problem.notebook, unknown.symbol, dict[t.Node, t.Definition]()
    size = d.givens.declarations[unknown.indices[0].key].upper if unknown.indices else symbol.shape.rows
    if size is None or (symbol.indices and (symbol.name, 0) in problem.taken):
        raise t.Unsupported("the family has no vector to go with it")
    vector = t.Symbol(symbol.name, (), t.Shape(size, t.ONE))

    def entries(node: t.Node) -> t.Node:
        node = problem.written_out(node)
        return t.substitute_family(node, symbol, t.Entry(vector, symbol.indices)) if symbol.indices else node

    def column(index: t.Symbol, body: t.Node) -> t.Node:
        if isinstance(body, t.Entry) and body.indices == (index,):
            return body.base
        general = t.substitute(body, {index: t.Symbol("#")})
        if general not in columns:
            others = tuple(each for each in problem.general(body) if each != index)
            like = t.Symbol("", others, vector.shape)
            own = body.replace(indices=others, declared=vector.shape) if isinstance(body, t.Symbol) else None
            name = own if own and own.key not in problem.taken else problem.letter("a", "c", "z", "q", like=like)
            problem.taken.add(name.key)
            columns[general] = t.Definition(name, t.Table(index, fresh(index, problem.taken), vector.shape, body))
        return columns[general].symbol

    def products(node: t.Node) -> t.Node:
        return in_products(entries(node), problem.facts, vector, column)

    written = products(problem.objective)
    constraints = [replace(each, statement=each.statement.map(products)) for each in problem.constraints]
    if symbol.indices and any(symbol.key in each.statement.free for each in d.givens.premises):
        raise t.Unsupported("the members have ranges of their own")
    d.given(t.Declaration(vector), *columns.values())
    _restate(problem, entries(problem.objective), written, "Write the sums over entries as products of vectors.")
    problem.objective, problem.constraints = written, constraints
    problem.data = tuple(each for each in problem.data if each.key != symbol.key)
    return Unknown(vector)


def _as_family(problem: Problem, array: t.Symbol) -> Unknown:
    d = problem.notebook

    def spelt(node: t.Node) -> t.Node:
        holds = partial(problem.facts.depends, variable=array)
        return in_components(problem.written_out(node), problem.facts, holds, frozenset(problem.taken))

    def renamed(node: t.Node) -> t.Node:
        if isinstance(node, t.Entry) and isinstance(node.base, t.Symbol) and node.base.key == array.key:
            return node.base.replace(indices=node.base.indices + node.indices, declared=t.SCALAR)
        return node.map(renamed)

    def entrywise(premise: t.Premise) -> t.Premise:
        statement = premise.statement
        if array.key not in statement.free or not isinstance(statement, t.Relation):
            return premise
        shape = (statement.right if statement.left == t.ZERO else statement.left).shape
        own = tuple(problem.index(size) for size in shape if size != t.ONE)
        sides = statement.map(lambda side: t.Entry(side, own) if own and side != t.ZERO else side)
        return t.Premise(renamed(sides.map(spelt)), premise.every + own)

    written = spelt(problem.objective)
    family = renamed(written)
    member = next(part for part in family.walk() if isinstance(part, t.Symbol) and part.name == array.name)
    letters = [index for index in member.indices[len(array.indices) :] if isinstance(index, t.Symbol)]
    sizes = [size for size in array.shape if size != t.ONE]
    if array.key in family.free or len(letters) != len(sizes):
        raise t.Unsupported(f"{to_text(array)} is used both entry by entry and in a way that has no entries")
    _restate(problem, tidy(problem.objective, problem.facts), written, "Write this entry by entry.")
    premises = [entrywise(each) for each in _stated(d.givens)]
    problem.objective, problem.constraints = family, [entrywise(each) for each in problem.constraints]
    d.regiven(d.givens.with_premises(*premises))
    d.given(*(t.Declaration(index, "index", size) for index, size in zip(letters, sizes, strict=True)))
    problem.taken |= all_keys(family)
    problem.data = tuple(each for each in problem.data if each.key != array.key)
    return Unknown(member.replace(indices=(*array.indices, *letters)))


def _stated(givens: t.Givens) -> list[t.Premise]:
    return [t.Premise(part, each.every) for each in givens.premises for part in build.parts_of(each.statement)]
