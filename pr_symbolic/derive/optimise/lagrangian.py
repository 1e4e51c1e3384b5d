"""From the objective to the equations: take its logarithm, add the constraints, and set the derivatives to zero."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ... import tree as t
from ...tree import build
from ..line import Line
from ..rules.expand import inner
from ..rules.facts import Facts
from ..rules.logarithms import expand_logs, write_densities
from ..rules.matching import is_symmetric, transposed
from ..rules.powers import as_exponential
from ..rules.sums import split_sums
from ..rules.terms import Term, terms_in, total
from ..rules.tidy import collect, tidy
from ..wording import listed, maths
from .derivatives import derivative
from .domain import is_affine
from .elimination import Draft, Equation
from .problem import Problem, Unknown, summed_over, zero

_GREEK = (r"\lambda", r"\nu", r"\mu", r"\eta", r"\gamma", r"\kappa", r"\rho")
_CAPITALS = (r"\Lambda", r"\Gamma", r"\Theta", r"\Omega")
_FOR_INEQUALITIES = (r"\alpha", r"\beta", r"\gamma", r"\mu", r"\eta", r"\kappa", r"\rho")


@dataclass(frozen=True)
class Constraint:
    """`slack` is zero for an equation, and is not negative for an inequality."""

    premise: t.Premise
    slack: t.Node
    multiplier: Unknown

    @property
    def is_equation(self) -> bool:
        return isinstance(self.premise.statement, t.Relation) and self.premise.statement.operator == "="

    def is_linear(self, problem: Problem) -> bool:
        return is_affine(problem, self.slack)


def smoothed(problem: Problem, function: Line) -> Line:
    """The function, or an increasing function of it that is easier to differentiate, with its logarithms opened."""
    d, term = problem.notebook, Term.of(problem.written_out(function.right))
    moving = [(base, exponent) for base, exponent in term.scalars if problem.moves(base)]
    match term:
        case Term(size, ((t.Call("norm") as norm, 1),)) if size > 0:
            why = "A length is not negative, so its square has the same optimum."
            return problem.define(problem.letter("g", "G"), t.Pow(norm, t.TWO), why, problem.unknowns)
    is_product = any(_is_likelihood(base) for base, _ in moving) or sum(exponent > 0 for _, exponent in moving) > 1
    if is_product and all(_is_likelihood(base) or d.proves(zero(base, ">")) for base, _ in moving):
        signed = (lambda node: node) if term.coefficient > 0 else build.neg
        value = signed(t.Call("log", (signed(function.left),), style="ln"))
        why = "The logarithm is increasing, so this has the same optimum."
        function = problem.define(problem.letter(r"\ell", "g", "G"), value, why, problem.unknowns)
    else:
        parts = problem.written_out(function.right).walk()
        logged = [part.arguments[0] for part in parts if isinstance(part, t.Call) and part.name == "log"]
        if not any(_is_likelihood(base) for each in logged if each.is_scalar for base, _ in Term.of(each).scalars):
            return function

    def open_logarithms(node: t.Node, facts: Facts) -> t.Node:
        opened = expand_logs(write_densities(problem.written_out(node), facts), facts)
        return collect(split_sums(opened, facts, lambda part: isinstance(part, t.Fold)), facts)

    return function.apply(open_logarithms, "The logarithm of a product is a sum.")


def _is_likelihood(node: t.Node) -> bool:
    density = isinstance(node, t.Call) and node.name == "normal"
    return density or bool(as_exponential(node)) or (isinstance(node, t.Fold) and node.operator == "prod")


def with_multipliers(problem: Problem, function: Line, sign: int) -> tuple[Line, list[Constraint]]:
    """The Lagrangian. It is signed so that the multiplier of an inequality is not negative at the optimum."""
    constraints = [_constraint(problem, premise) for premise in problem.constraints]
    terms = []
    for each in constraints:
        priced = inner(each.multiplier.node, each.slack, problem.facts)
        priced = build.mul(each.multiplier.node, each.slack) if each.slack.is_scalar else priced
        priced = summed_over(priced, each.premise.every, problem.notebook.givens)
        terms.append(t.Neg(priced) if each.is_equation or sign > 0 else priced)
    multipliers = [each.multiplier for each in constraints]
    noun = "a multiplier" if len(multipliers) == 1 else "the multipliers"
    why = f"With {noun} {listed(each.node for each in multipliers)}, the Lagrangian is"
    name = problem.letter("L", r"\Lambda", "M", "H")
    return problem.define(name, build.add(function.right, *terms), why, problem.unknowns + multipliers), constraints


def _constraint(problem: Problem, premise: t.Premise) -> Constraint:
    operator, (left, right) = getattr(premise.statement, "operator", ""), premise.statement.children
    large, small = (right, left) if operator == "<=" else (left, right)
    slack = build.add(large, *(build.neg(term) for term in build.terms_of(small)))
    names = _FOR_INEQUALITIES if operator != "=" else _GREEK if t.ONE in slack.shape else _CAPITALS
    multiplier = problem.letter(*names, like=t.Symbol("", premise.every, slack.shape))
    return Constraint(premise, slack, Unknown(multiplier))


def stationary(problem: Problem, function: Line, unknown: Unknown) -> tuple[Line, Equation]:
    """The derivative by one unknown, and the equation that sets it to zero."""
    d, slope = problem.notebook, derivative(problem, function, unknown.node)
    value, why = slope.right, "At a stationary point this is zero."
    if problem.facts.is_symmetric(unknown.symbol) and not is_symmetric(value, problem.facts):
        turned = [Term.of(transposed(term.node, problem.facts)) for term in terms_in(value)]
        value = collect(total([*terms_in(value), *turned]), problem.facts)
        why = f"As {maths(unknown.symbol)} stays symmetric, it is this plus its transpose that must be zero."
    every = [index.name for index in unknown.indices if index.key not in problem.objective.free]
    line = replace(d.assume(zero(value), why, every=every), conditions=slope.conditions)
    return slope, as_equation(problem, line, unknown.indices, unknown)


def as_equation(problem: Problem, line: Line, indices: tuple[t.Symbol, ...], own: Unknown | None = None) -> Equation:
    draft = Draft(line.statement, line=line)
    if (written := problem.written_out(line.statement)) != line.statement:
        draft = Draft(
            written.map(lambda side: tidy(side, problem.facts)), (draft,), "unfold", "Put in the definitions."
        )
    return Equation(draft, line, indices, own)
