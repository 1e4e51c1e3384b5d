"""Chooses what to measure, so that a right repair of any kind of relation shows as an equation between numbers."""

from functools import partial

from ... import tree as t
from ...tree.build import add, terms_of
from ...tree.scope import all_keys, pattern_of
from .sieve import Sieve
from .slip import Slip

ORDERS = ("<", "<=", ">", ">=")


def sieve_for(slip: Slip) -> Sieve:
    statement, source = slip.statement, slip.source
    if slip.judgement.variable is not None:
        return Sieve(slip.kernel, statement, partial(_at_two_values, slip.judgement.variable))
    if source is not None and is_inequality(statement) and is_inequality(source):
        # Many inequalities follow from one. The one that was meant has the same boundary.
        return Sieve(slip.kernel, statement, boundary, slip.supposing(boundary(source)))
    return Sieve(slip.kernel, statement, _without_constant)


def is_inequality(statement: t.Node) -> bool:
    return isinstance(statement, t.Relation) and statement.operator in ORDERS


def boundary(statement: t.Node) -> t.Node:
    return statement.replace(operator="=") if is_inequality(statement) else statement


def _bare(side: t.Node) -> t.Node:
    return add(*(term for term in terms_of(side) if t.Constant("const") not in (term, *term.children)))


def _at_two_values(variable: t.Symbol, claim: t.Node) -> t.Node:
    """What is free of the variable is the same when the variable is halved."""
    if not isinstance(claim, t.Relation):
        return claim
    general = pattern_of(variable, all_keys(claim))

    def change(side: t.Node) -> t.Node:
        halved = t.substitute_family(side, general, t.Div(general, t.TWO))
        return t.Div(side, halved) if claim.operator == "propto" else t.Add((side, t.Neg(halved)))

    return t.Relation("=", change(_bare(claim.left)), change(_bare(claim.right)))


def _without_constant(claim: t.Node) -> t.Node:
    """An antiderivative is compared by its slope, and parallel vectors by their outer products."""
    match claim:
        case t.Relation("=", t.Integral(body, variable, None), right):
            return t.Relation("=", body, t.Derivative(_bare(right), variable, style="d-operator"))
        case t.Relation("propto", left, right):
            return t.Relation("=", t.Mul((left, t.Transpose(right))), t.Mul((right, t.Transpose(left))))
        case t.Relation("approx"):
            return claim.replace(operator="=")
    return claim
