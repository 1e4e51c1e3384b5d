"""The last steps of solving a quadratic equation."""

from __future__ import annotations

from fractions import Fraction

from ...tree import Unsupported, build
from ...tree import nodes as n
from .facts import Facts
from .scalars import one_fraction
from .squares import quadratic
from .terms import Term, positive_first, terms_in, total


def factor_coefficients(node: n.Node, facts: Facts, unknown: n.Node) -> n.Node:
    """A scalar that is linear in the unknown, with its constant term and then its coefficient each factorised."""
    form = quadratic(node, facts, unknown)
    if form.curvature != n.ZERO or not unknown.is_scalar:
        raise Unsupported("this is not linear in one scalar")
    return build.add(one_fraction(form.constant, facts), build.mul(one_fraction(form.slope, facts), unknown))


def square_roots(equation: n.Relation, facts: Facts, unknown: n.Node) -> n.Or:
    """From (a x + b)² = c² r to x = (-b ± c √r) / a. Only a positive symbol is taken out of the root."""
    match equation:
        case n.Relation("=", n.Pow(base, n.TWO), right) if base.is_scalar and not facts.depends(right, unknown):
            form, square = quadratic(base, facts, unknown), Term.of(right)
        case _:
            raise Unsupported("only a square that equals something free of the unknown has roots to take")
    if form.curvature != n.ZERO or form.slope == n.ZERO:
        raise Unsupported("what is squared must be linear in the unknown")
    outside = Term(scalars=tuple((b, e / 2) for b, e in square.scalars if e % 2 == 0 and facts.is_positive(b)))
    root = outside * Term.of(build.sqrt((square * outside**-2).node))
    centre = positive_first([-term for term in terms_in(form.constant)])
    signed = (total([*centre, Term(Fraction(sign)) * root]) for sign in (-1, 1))
    return n.Or(tuple(n.Relation("=", unknown, build.div(top, form.slope)) for top in signed))
