"""Where the unknowns may lie: what was given, and what the objective needs in order to be defined."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ... import tree as t
from ...tree import build
from ..conditions import distinct
from ..rules.degrees import degree
from ..rules.logarithms import expand_logs
from ..rules.powers import as_exponential
from ..rules.terms import Term
from ..rules.tidy import as_power
from ..wording import maths
from .problem import Problem, zero


def assume_densities(problem: Problem) -> None:
    """The spread of a Gaussian is positive."""
    for part in problem.written_out(problem.objective).walk():
        if isinstance(part, t.Call) and part.name == "normal":
            term = Term.of(part.arguments[2])
            for factor in (*(base for base, _ in term.scalars), *(as_power(each)[0] for each in term.chain)):
                if isinstance(factor, t.Symbol):
                    _assume_positive(problem, factor, "For a Gaussian")


def assume_domain(problem: Problem) -> list[t.Node]:
    """Adds the ranges that the objective implies to the givens. Returns all that is asked of the unknowns."""
    d, objective = problem.notebook, problem.written_out(problem.objective)
    assume_densities(problem)
    for unknown in problem.unknowns:
        symbol = unknown.symbol
        if d.givens.domain(symbol.key) != "real":
            raise t.Unsupported(f"{symbol.name} is a whole number, so no derivative finds its best value")
        if symbol.is_scalar and unknown.node != symbol:
            _assume_positive(problem, symbol, f"To work with {maths(unknown.node)}")
        elif not symbol.is_scalar and any(_is_volume(part, symbol) for part in objective.walk()):
            _assume_positive(problem, symbol, "As its determinant is that of a covariance or a precision")
    # A likelihood is positive, factor by factor.
    term = Term.of(objective)
    if likelihood := any(_is_model(base) and problem.moves(base) for base, _ in term.scalars):
        objective = expand_logs(build.call("log", Term(scalars=term.scalars).node), problem.facts)
    needed = list(_definedness(problem, objective))
    if needed:
        defined = problem.supposing(needed)
        for symbol in (each.symbol for each in problem.unknowns if each.symbol.is_scalar):
            if problem.facts.is_positive(symbol):
                continue
            if d.proves(zero(symbol, ">"), defined):
                _assume_positive(problem, symbol, "For the objective to be defined")
            elif _is_even(objective, symbol) and d.proves(zero(symbol, "!="), defined):
                _assume_positive(problem, symbol, f"As only {maths(t.Pow(symbol, t.TWO))} matters")
        needed = [each for each in needed if not d.proves(each)]
    unknowns = {key for each in problem.unknowns for key in each.symbol.free}
    for each in needed:
        plain = each.free.keys() <= unknowns or isinstance(each.children[0], t.Symbol)
        if _is_convex(problem, each) and (
            plain or (likelihood and not problem.moves(each) and not is_normaliser(each))
        ):
            _assume(problem, each, "For the objective to be defined")
    stated = [part for premise in d.givens.premises for part in build.parts_of(premise.statement)]
    return [each for each in dict.fromkeys([*stated, *needed]) if problem.moves(each) and not is_symmetry(each)]


def _definedness(problem: Problem, objective: t.Node) -> Iterator[t.Node]:
    def may_be_undefined(part: t.Node) -> bool:
        match part:
            case t.Div(_, below):
                return problem.moves(below)
            case t.Pow(_, exponent):
                return not isinstance(exponent, t.Number) and problem.moves(part)
        return isinstance(part, t.Call) and part.name not in ("norm", "tr", "exp", "dot", "normal")

    if any(map(may_be_undefined, objective.walk())):
        yield from problem.notebook.judge(t.Relation("=", objective, objective)).conditions


def is_likelihood(node: t.Node) -> bool:
    density = isinstance(node, t.Call) and node.name == "normal"
    return density or bool(as_exponential(node)) or (isinstance(node, t.Fold) and node.operator == "prod")


def is_normaliser(node: t.Node) -> bool:
    """It holds a count of arrangements, which in a likelihood is positive."""
    return any(isinstance(part, t.Call) and part.name in ("binom", "factorial", "gamma") for part in node.walk())


def _is_model(node: t.Node) -> bool:
    """A product over samples, or a power that the unknown must be positive for. An exponential alone is neither."""
    return is_likelihood(node) and (as_exponential(node) or (node,))[0] != t.Constant("e")


def _is_volume(node: t.Node, matrix: t.Symbol) -> bool:
    """The logarithm or a root of the determinant of this matrix."""
    inner = node.children[0] if isinstance(node, t.Pow) or (isinstance(node, t.Call) and node.name == "log") else node
    determinants = [part for part in inner.walk() if isinstance(part, t.Call) and part.name == "det"]
    factors = (as_power(each)[0] for part in determinants for each in Term.of(part.arguments[0]).chain[:1])
    plain = all(len(Term.of(part.arguments[0]).chain) == 1 for part in determinants)
    return inner is not node and plain and any(isinstance(f, t.Symbol) and f.key == matrix.key for f in factors)


def _is_even(node: t.Node, symbol: t.Symbol) -> bool:
    match node:
        case t.Pow(t.Symbol() as base, exponent) if (power := build.rational(exponent)) and power % 2 == 0:
            return True
        case t.Symbol() as base:
            return base.key != symbol.key
    return all(_is_even(child, symbol) for child in node.children)


def _assume_positive(problem: Problem, symbol: t.Symbol, why: str) -> None:
    statement = zero(symbol, ">" if symbol.is_scalar else "succ")
    known = problem.facts.is_positive(symbol) or any(
        each.statement == statement for each in problem.facts.givens.premises
    )
    if not known and symbol.key not in problem.facts.givens.definitions:
        _assume(problem, statement, why)


def _assume(problem: Problem, statement: t.Node, why: str) -> None:
    problem.notebook.given(t.Premise(statement, problem.general(statement)))
    problem.remarks.append(f"{why}, we take {maths(statement)}.")


def is_symmetry(statement: t.Node) -> bool:
    match statement:
        case t.Relation("=", left, right):
            return left == t.Transpose(right) or right == t.Transpose(left)
    return False


def is_affine(problem: Problem, node: t.Node) -> bool:
    """In all the unknowns together."""
    return degree(problem.written_out(node), problem.moves) <= 1


def is_smooth(problem: Problem, conditions: Iterable[t.Node]) -> bool:
    """Whether the objective has no jump, and these conditions on it and its gradient leave a convex set."""
    asked = filter(problem.moves, distinct(conditions, problem.facts))
    return not has_jumps(problem, problem.objective) and all(_is_convex(problem, each) for each in asked)


def has_jumps(problem: Problem, node: t.Node) -> bool:
    parts = problem.written_out(node).walk()
    steps = (p for p in parts if isinstance(p, t.Indicator | t.Cases) or (isinstance(p, t.Call) and p.name == "sign"))
    return any(map(problem.moves, steps))


def _is_convex(problem: Problem, statement: t.Node) -> bool:
    """Whether the unknowns that meet it plainly form a convex set."""
    return isinstance(statement, t.Relation) and statement.operator != "!=" and is_affine(problem, statement)
