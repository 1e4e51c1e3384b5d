"""From the objective to the equations: take its logarithm, add the constraints, and set the derivatives to zero."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ... import tree as t
from ...tree import build
from ..line import Line
from ..rules.expand import inner
from ..rules.expectation import linearity
from ..rules.facts import Facts
from ..rules.logarithms import expand_logs, write_densities
from ..rules.matching import is_symmetric, transposed
from ..rules.powers import pull_scalars
from ..rules.sums import split_sums
from ..rules.terms import Term, terms_in, total
from ..rules.tidy import collect, tidy
from ..wording import listed, maths
from .derivatives import derivative
from .domain import is_affine, is_likelihood, is_normaliser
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

    def open_logarithms(node: t.Node, facts: Facts) -> t.Node:
        opened = expand_logs(pull_scalars(write_densities(problem.written_out(node), facts), facts), facts)
        return collect(split_sums(opened, facts, lambda part: isinstance(part, t.Fold)), facts)

    is_product = any(is_likelihood(base) for base, _ in moving) or sum(exponent > 0 for _, exponent in moving) > 1
    factors = (
        base
        for base, _ in term.scalars
        if not (is_likelihood(base) or (is_normaliser(base) and not problem.moves(base)))
    )
    if is_product and all(d.proves(zero(base, ">")) for base in factors):
        signed = (lambda node: node) if term.coefficient > 0 else build.neg
        logarithm = d.start(signed(t.Call("log", (signed(function.left),), style="ln")))
        opened = logarithm.apply(open_logarithms, "Take the logarithm, which turns the product into a sum.").right
        kept = total(each for each in terms_in(opened) if problem.moves(each.node))
        why = "The logarithm is increasing, so the terms with an unknown have the same optimum."
        return problem.define(problem.letter(r"\ell", "g", "G"), kept, why, problem.unknowns)
    parts = problem.written_out(function.right).walk()
    logged = [part.arguments[0] for part in parts if isinstance(part, t.Call) and part.name == "log"]
    if any(is_likelihood(base) for each in logged if each.is_scalar for base, _ in Term.of(each).scalars):
        return function.apply(open_logarithms, "The logarithm of a product is a sum.")
    return function.apply(pull_scalars, "Take the scalars out of the inverses and determinants.")


def with_multipliers(problem: Problem, function: Line, sign: int, added: bool = False) -> tuple[Line, list[Constraint]]:
    """The Lagrangian. It is signed so that the multiplier of an inequality is not negative at the optimum.

    The term of an equation is subtracted, unless it is to be `added`.
    """
    constraints = [_constraint(problem, premise) for premise in problem.constraints]
    terms = []
    for each in constraints:
        priced = inner(each.multiplier.node, each.slack, problem.facts)
        priced = build.mul(each.multiplier.node, each.slack) if each.slack.is_scalar else priced
        priced = summed_over(priced, each.premise.every, problem.notebook.givens)
        terms.append(priced if (added if each.is_equation else sign < 0) else t.Neg(priced))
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
    if isinstance(slope.left, t.Derivative) and isinstance(entry := slope.left.variable, t.Entry):
        every += [index.name for index in entry.indices if isinstance(index, t.Symbol)]
    line = replace(d.assume(zero(value), why, every=every), conditions=slope.conditions)
    return slope, as_equation(problem, line, tuple(dict.fromkeys(unknown.indices + line.every)), unknown)


def as_equation(problem: Problem, line: Line, indices: tuple[t.Symbol, ...], own: Unknown | None = None) -> Equation:
    draft = Draft(line.statement, line=line)
    if (written := problem.written_out(line.statement)) != line.statement:
        draft = Draft(
            written.map(lambda side: tidy(side, problem.facts)), (draft,), "unfold", "Put in the definitions."
        )
    if any(isinstance(part, t.Expectation) for part in written.walk()):
        opened = written.map(lambda side: linearity(side, problem.facts))
        draft = draft if opened == written else Draft(opened, (draft,), "linearity", "Expectation is linear.")
    return Equation(draft, line, indices, own)
