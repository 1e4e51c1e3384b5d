"""Problems on a sphere, an ellipsoid or the orthonormal frames, whose answer is a factorisation of a matrix."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from ... import tree as t
from ...tree import build
from ..conventions import eigenvectors, leading_columns
from ..line import Line
from ..rules.differentiate import differentiate
from ..rules.expand import inner, inner_products
from ..rules.factor import factor_out, factored, outermost
from ..rules.facts import Facts
from ..rules.matching import is_symmetric, transposed
from ..rules.powers import root
from ..rules.replace import replace as replaced
from ..rules.sides import separate
from ..rules.squares import expose
from ..rules.terms import Term, terms_in, total
from ..rules.tidy import collect, tidy
from ..wording import maths
from .convexity import extremum
from .domain import is_affine
from .lagrangian import stationary, with_multipliers
from .points import input_checks
from .problem import Problem, zero


def fix_scale(problem: Problem, function: Line, sign: int) -> Line | None:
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
    problem.constraints.append(t.Premise(unit := t.Relation("=", base, t.ONE)))
    d.note(f"The length of {maths(unknown)} cancels, so we may fix {maths(unit)}. Any positive multiple is as good.")
    numerator = replace(ratio, scalars=tuple(p for p in ratio.scalars if p not in below))
    why = "That leaves the numerator."
    match numerator:
        case Term(size, ((linear, 2),)) if size * sign < 0 and is_affine(problem, linear):
            numerator, why = Term(Fraction(-sign)) * Term.of(linear), "Its sign is free too, so we may drop the square."
    return problem.define(problem.letter("g", "G"), numerator.node, why, problem.unknowns)


def _affine_gradient(form: t.Node, problem: Problem) -> tuple[t.Node, t.Node] | None:
    """A and G, if the gradient is 2 A w + G with A symmetric or zero."""
    facts, unknown = problem.facts, problem.unknowns[0].node
    slope = collect(expose(problem.written_out(differentiate(form, facts, unknown).value), facts, unknown), facts)
    moving = total(term for term in terms_in(slope) if problem.moves(term.node))
    constant = total(term for term in terms_in(slope) if not problem.moves(term.node))
    if moving == t.ZERO:
        return moving, constant
    split = outermost(Term.of(factor_out(moving, facts, unknown)), Term.of(unknown), facts)
    if split is None or split[1].chain or problem.moves(split[0].node):
        return None
    matrix = tidy((Term(Fraction(1, 2)) * split[0] * Term.of(t.Identity(unknown.shape.rows))).node, facts)
    return (matrix, constant) if is_symmetric(matrix, facts) else None


def _matrix_of(form: t.Node, problem: Problem) -> t.Node | None:
    """The symmetric A of wᵀA w + c, or of tr(WᵀA W) + c."""
    found = _affine_gradient(form, problem)
    return found[0] if found and found[0] != t.ZERO and found[1] == t.ZERO else None


def factorised(problem: Problem, function: Line, sign: int) -> bool:
    """Solves the problem if its one constraint is wᵀB w = c or WᵀB W = I, and its objective is of a kind that fits."""
    unknown, facts = problem.unknowns[0].node, problem.facts
    if problem.unknowns[1:] or len(problem.constraints) != 1 or unknown.is_scalar or not isinstance(unknown, t.Symbol):
        return False
    if any(problem.moves(each.statement) for each in problem.notebook.givens.premises):
        return False  # The factorisation need not lie in the range that was given.
    constraint = problem.constraints[0].statement
    if not isinstance(constraint, t.Relation) or constraint.operator != "=" or unknown.indices:
        return False
    form, level = separate(constraint.map(problem.written_out), facts, problem.moves).children
    form = inner_products(form, facts)
    if problem.moves(level) or not (form.is_scalar if unknown.shape.is_vector else isinstance(level, t.Identity)):
        return False
    metric = _matrix_of(form if form.is_scalar else build.call("tr", form), problem)
    if metric is None or (gram := t.Mul((t.Transpose(unknown), metric, unknown))).shape != form.shape:
        return False
    if not problem.notebook.proves(t.Relation("=", form, gram)):
        return False
    return _OnFrames(problem, sign, unknown, form, level, metric).solves(function)


@dataclass
class _OnFrames:
    """The constraint says that `form`, which is the unknown's Gram matrix in the `metric`, is `level`."""

    problem: Problem
    sign: int
    unknown: t.Symbol
    form: t.Node
    level: t.Node
    metric: t.Node

    def solves(self, function: Line) -> bool:
        problem, d = self.problem, self.problem.notebook
        plain = _matrix_of(function.right, problem) is not None
        found = _affine_gradient(function.right if plain else self._reduced(function.right, problem.facts), problem)
        if found is None or (found[0] == t.ZERO) == (found[1] == t.ZERO):
            return False
        if found[0] == t.ZERO and (self.form.is_scalar or not isinstance(self.metric, t.Identity)):
            return False
        held = d.assume(problem.constraints[0].statement, "The constraint must hold.")
        if not plain and not is_affine(problem, function.right):
            line = function.apply(self._reduced, f"Multiply out, and use {held}.", using=[held], name="substitute")
            function = problem.define(problem.letter("g", "G"), line.right, "So work with this.", problem.unknowns)
        if found[0] == t.ZERO:
            self._polar(function, held, found[1])
        else:
            self._eigen(function, held, found[0])
        return True

    def _reduced(self, node: t.Node, facts: Facts) -> t.Node:
        """The objective where the constraint holds. A square W with WᵀW = I leaves each tr(WᵀA W) as tr(A)."""
        problem, unknown = self.problem, self.unknown
        opened = expose(inner_products(problem.written_out(node), facts), facts, unknown)
        value = collect(replaced(self._cycled(opened), facts, self.form, self.level), facts)
        orthonormal = isinstance(self.metric, t.Identity) and not self.form.is_scalar
        found = _affine_gradient(value, problem) if orthonormal else None
        if found is None or t.ZERO in found or not (unknown.shape.is_square or isinstance(found[0], t.Identity)):
            return value
        constant = total(term for term in terms_in(value) if not problem.moves(term.node))
        size = unknown.shape.columns if isinstance(found[0], t.Identity) else build.call("tr", found[0])
        return tidy(build.add(constant, size, inner(found[1], unknown, facts)), facts)

    def _cycled(self, node: t.Node) -> t.Node:
        """tr(A W Wᵀ) = tr(WᵀA W), which may bring a Wᵀ next to a W."""
        match node := node.map(self._cycled):
            case t.Call("tr", (t.Mul((*front, last)),)) if last == t.Transpose(self.unknown):
                return build.call("tr", build.mul(last, *front))
        return node

    @property
    def _is_reversed(self) -> bool:
        """The constraint was written as 1 - wᵀw = 0."""
        terms = terms_in(self.problem.constraints[0].statement.children[0])
        return all(term.coefficient < 0 for term in terms if self.problem.moves(term.node))

    def _stationary(self, function: Line, added: bool) -> tuple[Line, t.Node, list[Line]]:
        """The equation, the multiplier, and what is known of it."""
        problem = self.problem
        lagrangian, (constraint,) = with_multipliers(problem, function, self.sign, added != self._is_reversed)
        line, price = stationary(problem, lagrangian, problem.unknowns[0])[1].line, constraint.multiplier.node
        if price.is_scalar:
            return line, price, []
        why = "The constraint is symmetric, and so is its multiplier."
        return line, price, [problem.notebook.assume(t.Relation("=", price, t.Transpose(price)), why)]

    def _equation(self, left: t.Node, right: t.Node) -> t.Relation:
        return t.Relation("=", tidy(left, self.problem.facts), tidy(right, self.problem.facts))

    def _eigen(self, function: Line, held: Line, matrix: t.Node) -> None:
        d, unknown, metric, wanted = self.problem.notebook, self.unknown, self.metric, extremum(self.sign)
        # A minus sign is left out of the matrix, which turns the order of its eigenvalues round.
        if negative := all(term.coefficient < 0 for term in terms_in(matrix)):
            matrix = total(-term for term in terms_in(matrix))
        line, price, known = self._stationary(function, negative)
        sides = build.mul(matrix, unknown), build.mul(metric, unknown, price)
        eigen = line.follows(self._equation(*sides), "This is an eigenproblem.", using=known, name="separate")
        value = self._equation(build.mul(t.Transpose(unknown), matrix, unknown), build.mul(self.level, price))
        why = f"Multiply on the left by {maths(t.Transpose(unknown))}, and use {held}."
        eigen.follows(value, why, using=[held], name="multiply")

        smallest, one = (self.sign > 0) != negative, self.form.is_scalar
        pencil = (matrix,) if isinstance(metric, t.Identity) else (matrix, metric)
        template = rf"\operatorname{{eigvec}}_{{\{'min' if smallest else 'max'}}}({'#0, #1' if pencil[1:] else '#0'})"
        scale = root(self.level, Fraction(1, 2), self.problem.facts) if one else t.ONE
        which = f"the {'smallest' if smallest else 'largest'} eigenvalue{'' if one else 's'}"
        best = d.cite(
            "the Rayleigh–Ritz theorem" if one else "Ky Fan's theorem",
            t.Relation("=", unknown, build.mul(scale, t.Opaque(template, pencil, unknown.shape))),
            f"The matrix is symmetric, so the {wanted} solves {eigen} with {which}, and is scaled to meet {held}.",
        )
        vectors = eigenvectors(build.neg(matrix) if smallest else matrix, *pencil[1:])
        columns = leading_columns(vectors, unknown.shape.columns)
        if one and isinstance(columns, t.Table):
            columns = columns.replace(body=t.Entry(vectors, (columns.row, t.ONE)))
        fits = zero(self.level, ">") if one else t.Relation("<=", unknown.shape.columns, unknown.shape.rows)
        label = f"The {wanted}, up to {'its sign' if one else 'a rotation of its columns'}"
        self._hand_over(best, label, build.mul(scale, columns), [fits, *(zero(each, "succ") for each in pencil[1:])])
        d.result(replace(eigen, conditions=()), label=f"It solves this, with {which}")

    def _polar(self, function: Line, held: Line, slope: t.Node) -> None:
        """The frame that is best aligned with a matrix M is M (MᵀM)^(-1/2)."""
        d, facts, unknown = self.problem.notebook, self.problem.facts, self.unknown
        whole = factored(terms_in(slope if self.sign < 0 else total(-term for term in terms_in(slope))), facts)
        target = (Term(Fraction(1 if whole.coefficient > 0 else -1)) * replace(whole, coefficient=Fraction(1))).node
        line, price, known = self._stationary(function, self.sign > 0)
        weighted = build.mul(build.number(2 / abs(whole.coefficient)), price)
        line = line.follows(self._equation(build.mul(unknown, weighted), target), "Gather the terms.", using=known)
        gram = tidy(build.mul(transposed(target, facts), target), facts)
        why = f"Multiply each side by its own transpose, and use {held}."
        line.follows(self._equation(build.mul(weighted, weighted), gram), why, using=[held, *known], name="multiply")
        value = build.mul(target, build.power(gram, Fraction(-1, 2)))
        why = f"Of the square roots, the positive definite one gives the {extremum(self.sign)}."
        best = d.cite("von Neumann's trace inequality", t.Relation("=", unknown, value), why)
        self._hand_over(best, f"The {extremum(self.sign)}", value, [zero(gram, "succ")])

    def _hand_over(self, best: Line, label: str, value: t.Node, conditions: list[t.Node]) -> None:
        problem = self.problem
        needed = [each for each in conditions if not problem.notebook.proves(each)]
        problem.notebook.result(replace(best, conditions=tuple(needed)), label=label)
        outputs, checks = [(self.unknown, value)], input_checks(problem, needed)
        problem.export(extremum(self.sign), f"{label}.", outputs, checks, needed, problem.unknowns)
