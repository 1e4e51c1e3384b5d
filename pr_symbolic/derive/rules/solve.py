"""Solve an equation that is linear in a scalar, a vector or a matrix, one move at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...notation.latex import to_latex
from ...tree import Unsupported, build
from ...tree import nodes as n
from .factor import factor_out, factored, outermost
from .facts import Facts
from .matching import inverted, same, signature
from .sides import lost_conditions, multiply, separate
from .squares import expose
from .terms import Power, Term, terms_in
from .tidy import as_power, tidy

_ENDS: tuple[tuple[Literal["left", "right"], int], ...] = (("left", 0), ("right", -1))


class Move(NamedTuple):
    """A new line, the stable name of its rule, why it follows, and what it needs but does not write."""

    statement: n.Relation
    rule: str
    reason: str
    provided: tuple[n.Node, ...] = ()


def solve(equation: n.Relation, facts: Facts, unknown: n.Node) -> Iterator[Move]:
    """The moves to `unknown = ...`. Some may change nothing. The unknown may be a power or an inverse, such as σ².

    The unknown may also stand under a fraction bar, or as an inverse at either end of a term.
    """
    name = f"${to_latex(unknown)}$"

    def holds(part: n.Node) -> bool:
        return facts.depends(part, unknown)

    if equation.operator != "=" or not holds(equation):
        raise Unsupported(f"this is not an equation in {name}")

    def opened(side: n.Node) -> n.Node:
        return side if same(exposed := expose(side, facts, unknown), side, facts) else exposed

    equation = equation.map(opened)
    yield Move(equation, "expand", f"Multiply out the terms in {name}.")

    if (denominator := _denominator(equation, facts, unknown)) != n.ONE:
        equation = multiply(equation, facts, denominator)
        yield Move(equation, "multiply", f"Multiply both sides by ${to_latex(denominator)}$.")
        equation = equation.map(opened)
        yield Move(equation, "expand", "Multiply out the brackets.")

    for side, end in _ENDS:
        ends = [as_power(t.chain[end]) for t in terms_in(equation.left) + terms_in(equation.right) if t.chain]
        if (depth := min((exponent for base, exponent in ends if base == unknown), default=0)) < 0:
            clearing = build.power(unknown, -depth)
            equation = multiply(equation, facts, clearing, side)
            yield Move(equation, "multiply", f"Multiply on the {side} by ${to_latex(clearing)}$.")

    equation = separate(equation, facts, holds)
    yield Move(equation, "separate", f"Gather the terms in {name} on one side.")

    equation = equation.replace(left=factor_out(equation.left, facts, unknown))
    yield Move(equation, "factor_out", f"Factor out {name}.")

    split = outermost(Term.of(equation.left), Term.of(unknown), facts)
    if split is None or any(holds(part.node) for part in split):
        raise Unsupported(f"this equation is not linear in {name}")
    yield _undo(equation, facts, unknown, *split)


def _denominator(equation: n.Relation, facts: Facts, unknown: n.Node) -> n.Node:
    """The least product that clears the unknown from under every fraction bar, unless it is sought there."""
    sought = {base for base, exponent in Term.of(unknown).scalars if exponent < 0}
    deepest: dict[str, Power] = {}
    for term in terms_in(equation.left) + terms_in(equation.right):
        for base, exponent in term.scalars:
            if exponent < 0 and base not in sought and facts.depends(base, unknown):
                kind = signature(base, facts)
                deepest[kind] = base, max(-exponent, deepest.get(kind, (base, -exponent))[1])
    return Term(scalars=tuple(deepest.values())).node


def _undo(equation: n.Relation, facts: Facts, unknown: n.Node, before: Term, after: Term) -> Move:
    """From `before unknown after = right` to the unknown alone."""
    value, actions = factored(terms_in(equation.right), facts), []
    if before.scale != Term():
        actions.append(f"divide by ${to_latex(before.scale.node)}$")
    for chain, side in ((before.chain, "left"), (after.chain, "right")):
        if not chain:
            continue
        if not build.mul(*chain).shape.is_square:
            raise Unsupported(f"${to_latex(build.mul(*chain))}$ is not square, so it has no inverse")
        inverse = Term.of(inverted(chain))
        value = inverse * value if side == "left" else value * inverse
        actions.append(f"multiply on the {side} by ${to_latex(inverse.node)}$")
    solution = tidy((before.scale**-1 * value).node, facts) if actions else equation.right
    reason = " and ".join(actions) or "solve"
    undone = [before.scale.node, *(build.mul(*chain) for chain in (before.chain, after.chain) if chain)]
    provided = tuple(condition for each in undone for condition in lost_conditions(each, solution, facts))
    return Move(n.Relation("=", unknown, solution), "solve", f"{reason[0].upper()}{reason[1:]}.", provided)
