"""A quadratic form on a sphere or an ellipsoid, and a ratio that ignores the length of its unknown."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from ... import tree as t
from ...tree import build
from ..conventions import eigenvectors, leading_columns
from ..line import Line
from ..rules.differentiate import differentiate
from ..rules.expand import inner_products
from ..rules.factor import factor_out, outermost
from ..rules.facts import Facts
from ..rules.matching import is_symmetric
from ..rules.powers import root
from ..rules.replace import replace as replaced
from ..rules.squares import expose
from ..rules.terms import Term, terms_in, total
from ..rules.tidy import collect, tidy
from ..wording import maths
from .convexity import extremum
from .lagrangian import stationary, with_multipliers
from .problem import Problem, zero


def fix_scale(problem: Problem, function: Line) -> Line | None:
    """A ratio that does not change with the length of the unknown is its numerator where its denominator is 1."""
    d, unknown = problem.notebook, problem.unknowns[0].node
    if problem.unknowns[1:] or problem.constraints or not unknown.shape.is_vector or not isinstance(unknown, t.Symbol):
        return None
    ratio = Term.of(problem.written_out(function.right))
    below = [power for power in ratio.scalars if power[1] < 0 and problem.moves(power[0])]
    if len(below) != 1:
        return None
    doubled = t.substitute(ratio.node, {unknown: t.Mul((t.TWO, unknown))})
    base = t.Pow(below[0][0], t.TWO) if isinstance(below[0][0], t.Call) else below[0][0]
    if _matrix_of(base, problem) is None or not d.proves(t.Relation("=", doubled, ratio.node)):
        return None
    unit = t.Relation("=", base, t.ONE)
    problem.constraints.append(t.Premise(unit))
    problem.notebook.note(
        f"The length of {maths(unknown)} cancels, so we may fix {maths(unit)}. Any positive multiple is as good."
    )
    numerator = replace(ratio, scalars=tuple(power for power in ratio.scalars if power not in below))
    return problem.define(problem.letter("g", "G"), numerator.node, "That leaves the numerator.", problem.unknowns)


def _matrix_of(form: t.Node, problem: Problem) -> t.Node | None:
    """The symmetric A of wᵀA w + c, or of tr(WᵀA W) + c."""
    facts, unknown = problem.facts, problem.unknowns[0].node
    slope = expose(problem.written_out(differentiate(form, facts, unknown).value), facts, unknown)
    split = outermost(Term.of(factor_out(collect(slope, facts), facts, unknown)), Term.of(unknown), facts)
    if split is None or split[1].chain or problem.moves(split[0].node):
        return None
    half = Term(Fraction(1, 2)) * split[0] * Term(chain=(t.Identity(unknown.shape.rows),))
    matrix = tidy(half.node, facts)
    return matrix if is_symmetric(matrix, facts) else None


def eigenproblem(problem: Problem, function: Line, sign: int) -> bool:
    """Solves the problem if it is one: the optimum of wᵀA w where wᵀB w = c, or of tr(WᵀA W) where WᵀB W = I."""
    d, unknown, facts = problem.notebook, problem.unknowns[0].node, problem.facts
    if problem.unknowns[1:] or len(problem.constraints) != 1 or unknown.is_scalar or not isinstance(unknown, t.Symbol):
        return False
    constraint = problem.constraints[0].statement
    if not isinstance(constraint, t.Relation) or constraint.operator != "=" or unknown.indices:
        return False
    form, level = constraint.children[:: 1 if problem.moves(constraint.left) else -1]
    is_vector, form = unknown.shape.is_vector, inner_products(problem.written_out(form), facts)
    if problem.moves(level) or (not form.is_scalar if is_vector else not _is_gram(form, level, unknown)):
        return False
    metric = _matrix_of(form if is_vector else build.call("tr", form), problem)
    if metric is None or (
        is_vector and not d.proves(t.Relation("=", form, t.Mul((t.Transpose(unknown), metric, unknown))))
    ):
        return False

    def on_constraint(node: t.Node, facts: Facts) -> t.Node:
        opened = expose(inner_products(problem.written_out(node), facts), facts, unknown)
        return collect(replaced(opened, facts, form, level), facts)

    reduces = _matrix_of(function.right, problem) is None
    if (matrix := _matrix_of(on_constraint(function.right, facts) if reduces else function.right, problem)) is None:
        return False
    held = d.assume(constraint, "The constraint is")
    if reduces:
        line = function.apply(on_constraint, f"Multiply out, and use {held}.", using=[held])
        function = problem.define(problem.letter("g", "G"), line.right, "So we may work with", problem.unknowns)
    _write(problem, function, sign, matrix, metric, level, held)
    return True


def _is_gram(form: t.Node, level: t.Node, unknown: t.Node) -> bool:
    factors = build.factors_of(form)
    return isinstance(level, t.Identity) and (factors[0], factors[-1]) == (t.Transpose(unknown), unknown)


def _write(
    problem: Problem, function: Line, sign: int, matrix: t.Node, metric: t.Node, level: t.Node, held: Line
) -> None:
    d, facts, unknown = problem.notebook, problem.facts, problem.unknowns[0].node
    is_vector, plain = unknown.shape.is_vector, isinstance(metric, t.Identity)
    lagrangian, (constraint,) = with_multipliers(problem, function, sign)
    flat = stationary(problem, lagrangian, problem.unknowns[0])[1]
    line, price = flat.line, constraint.multiplier.node
    using = (
        []
        if is_vector
        else [
            d.assume(
                t.Relation("=", price, t.Transpose(price)), "The constraint is symmetric, and so is its multiplier."
            )
        ]
    )
    if not problem.moves(getattr(held.statement, "left", level)):
        price = build.neg(price)
    # A minus sign is left out of the matrix, which turns the order of its eigenvalues round.
    if all(term.coefficient < 0 for term in terms_in(matrix)):
        matrix, price, sign_of_matrix = total(-term for term in terms_in(matrix)), build.neg(price), -sign
    else:
        sign_of_matrix = sign
    sides = (build.mul(matrix, unknown), build.mul(metric, unknown, price))
    eigen = t.Relation("=", *(tidy(side, facts) for side in sides))
    eigen_line = line.follows(eigen, "This is an eigenproblem.", using=using, name="separate")
    projected = tidy(build.mul(t.Transpose(unknown), matrix, unknown), facts)
    why = f"Multiply on the left by {maths(t.Transpose(unknown))}, and use {held}."
    eigen_line.follows(
        t.Relation("=", projected, tidy(build.mul(level, price), facts)), why, using=[held], name="multiply"
    )

    order, end = ("smallest", "min") if sign_of_matrix > 0 else ("largest", "max")
    pencil = (matrix,) if plain else (matrix, metric)
    named = t.Opaque(rf"\operatorname{{eigvec}}_{{\{end}}}({'#0' if plain else '#0, #1'})", pencil, unknown.shape)
    scale = root(level, Fraction(1, 2), facts) if is_vector else t.ONE
    needed = [
        zero(each, operator)
        for each, operator in ((metric, "succ"), (scale, ">"))
        if each.free and not (plain and each is metric)
    ]
    needed += [] if is_vector else [t.Relation("<=", unknown.shape.columns, unknown.shape.rows)]
    needed = [each for each in needed if not d.proves(each)]
    best = d.cite(
        "the Rayleigh–Ritz theorem" if is_vector else "Ky Fan's theorem",
        t.Relation("=", unknown, build.mul(scale, named)),
        f"The matrix is symmetric, so the {extremum(sign)} is at the eigenvector{'' if is_vector else 's'} of"
        f" {eigen_line} with the {order} eigenvalue{'' if is_vector else 's'}, scaled to meet {held}.",
    )
    freedom = "its sign" if is_vector else "a rotation of its columns"
    d.result(replace(best, conditions=tuple(needed)), label=f"The {extremum(sign)}, up to {freedom}")
    d.result(
        replace(eigen_line, conditions=()),
        label=f"It solves this, with the {order} eigenvalue{'' if is_vector else 's'}",
    )
    vectors = eigenvectors(build.neg(matrix) if sign_of_matrix > 0 else matrix, None if plain else metric)
    columns = leading_columns(vectors, unknown.shape.columns)
    if is_vector and isinstance(columns, t.Table):
        columns = columns.replace(body=t.Entry(vectors, (columns.row, t.ONE)))
    assert isinstance(unknown, t.Symbol)
    outputs = [(unknown, build.mul(scale, columns))]
    problem.export(
        extremum(sign),
        f"The {extremum(sign)}, up to {freedom}.",
        outputs,
        map(t.Premise, needed),
        needed,
        problem.unknowns,
    )
