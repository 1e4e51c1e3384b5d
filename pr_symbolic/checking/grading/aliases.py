r"""Other ways to write the unknown: `\hat w`, `w^*`, `w_{ML}` and `\arg\min_w L(w)`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import filterfalse

from ... import tree as t
from ...kernel import Kernel, Verdict
from ...notation import Reader
from ...tree.build import parts_of
from ...tree.scope import all_keys, primed, substitute_family
from ..premises import is_range
from .habits import Written, statements_in

_METHODS = "(?i:ml|mle|map|ls|ols|opt|min|max|ridge)"
_LABEL = rf"_\{{{_METHODS}\}}"
_DECORATION = rf"hat|\u0302|\*|ast|star|arg|\b{_METHODS}\b"
"""Working without one of these need not be read twice."""


def aliases(lines: Sequence[Written], reader: Reader, unknowns: Collection[t.Symbol]) -> dict[t.Symbol, t.Symbol]:
    """Names that are set equal to an optimum over the unknown, or that decorate it and are never told apart from it."""
    if not any(re.search(_DECORATION, line.text) for line in lines):
        return {}
    found: dict[t.Symbol, t.Symbol] = {}
    distinct: set[t.Symbol] = set()
    solved: set[t.Symbol] = set()
    for line in lines:
        for statement in filterfalse(is_joint_optimum, statements_in(line, reader)):
            named = dict(_naming_an_optimum(statement, unknowns))
            found |= named
            for name, unknown in _decorated(statement, unknowns):
                defined = name in statement.children and line.asserts(statement, ())
                # A method's name that comes after the answer, as in "compare w_{OLS} = ...", may be another method's.
                compared = unknown in solved and name not in found and re.search(_LABEL, name.name)
                found.setdefault(name, unknown)
                if name not in named and (unknown.key in statement.free or defined or compared):
                    distinct.add(name)
            match statement:
                case t.Relation("=", t.Symbol() as name, value) if value.free.keys().isdisjoint(name.free):
                    solved.add(found.get(name, name))
    return {name: unknown for name, unknown in found.items() if name not in distinct}


def _decorated(statement: t.Node, unknowns: Collection[t.Symbol]) -> Iterator[tuple[t.Symbol, t.Symbol]]:
    for symbol in statement.free.values():
        plain = re.sub(rf"\^\*$|{_LABEL}", "", re.sub(r"\\hat\{(.*?)\}", r"\1", symbol.name))
        if plain != symbol.name and not symbol.indices:
            yield from ((symbol, each) for each in unknowns if each.name == plain and not each.indices)


def _naming_an_optimum(statement: t.Node, unknowns: Collection[t.Symbol]) -> Iterator[tuple[t.Symbol, t.Symbol]]:
    match parts_of(statement)[0]:
        case t.Relation("=", t.Symbol(indices=()) as name, optimum) if unknown := optimised(optimum, unknowns):
            yield name, unknown


def optimised(node: t.Node, unknowns: Collection[t.Symbol]) -> t.Symbol | None:
    r"""The unknown that an `\arg\min` or an `\arg\max` runs over. Unnamed, it is the one in the objective."""
    if not (isinstance(node, t.Opaque) and re.match(r"\\arg\\m(?:in|ax)(?:_\{#1(?: \\in #2)?\})? ", node.template)):
        return None
    objective, *over = node.arguments
    candidates = [each for each in unknowns if (each == over[0] if over else each.key in objective.free)]
    return candidates[0] if len(candidates) == 1 else None


def is_joint_optimum(statement: t.Node) -> bool:
    r"""`(\hat a, \hat b) = \arg\min_{a, b} L(a, b)`, which names the unknowns and gives no value to any."""
    match statement:
        case t.Relation("=", t.Matrix(names) | t.Transpose(t.Matrix(names)), t.Opaque(template)):
            return template.startswith(r"\arg") and all(isinstance(name, t.Symbol) for name in names)
    return False


def may_attain(unknown: t.Symbol, optimum: t.Opaque, kernel: Kernel) -> bool:
    """Whether, under the exercise's equations, no other value in the unknown's range is found to do better."""
    givens = kernel.givens
    try:
        objective = kernel.unfold(optimum.arguments[0])
    except t.PrSymbolicError:
        return False
    rival = primed(unknown, all_keys(objective) | givens.declarations.keys())

    def at_rival(node: t.Node) -> t.Node:
        return t.substitute(node, {unknown: rival})

    ranges = (each.statement for each in givens.premises if is_range(each) and unknown.key in each.statement.free)
    widened = givens.plus(t.Declaration(rival), *(t.Premise(at_rival(each)) for each in ranges))
    claim = t.Relation("<=" if "min" in optimum.template else ">=", objective, at_rival(objective))
    return Kernel(widened).judge(claim, explain=False).verdict is not Verdict.WRONG


def without_aliases(statement: t.Node, names: dict[t.Key, t.Symbol]) -> t.Node:
    for key, symbol in statement.free.items():
        if key in names:
            statement = substitute_family(statement, symbol, names[key])
    return statement
