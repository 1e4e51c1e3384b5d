"""Multiply out brackets, and take transposes and traces through sums."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...tree import OverBudget, build
from ...tree import nodes as n
from .facts import Facts
from .matching import flipped, transposed
from .terms import UNIT, Power, Term, run_of, terms_in, total
from .tidy import collect, like_terms, reduced, tidy, trace

Choice = Callable[[n.Node], bool]
_MOST_TERMS = 400


def expand(node: n.Node, facts: Facts, only: Choice = lambda _: True) -> n.Node:
    """Multiplies out the factors that `only` accepts, also under sums and expectations, but not in a denominator.

    Like terms from one product are added, so that (a + b)^2 has three terms. Those from different products are not.
    """
    return tidy(total(expanded_terms(tidy(node, facts), facts, only)), facts)


def remove_brackets(node: n.Node, facts: Facts) -> n.Node:
    """Opens the brackets that have only a sign or a number in front, and collects like terms."""

    def opened(part: n.Node) -> list[Term]:
        found = []
        for term in terms_in(part):
            inside = replace(term, coefficient=UNIT).node
            found += [Term(term.coefficient) * each for each in opened(inside)] if isinstance(inside, n.Add) else [term]
        return found

    def visit(part: n.Node) -> n.Node:
        part = part.map(visit)
        return total(opened(part)) if isinstance(part, n.Add | n.Mul | n.Neg | n.Div) else part

    return collect(visit(tidy(node, facts)), facts)


def inner_products(node: n.Node, facts: Facts) -> n.Node:
    """‖x‖² = xᵀx, ‖A‖² = tr(AᵀA) and ⟨x, y⟩ = xᵀy."""

    def convert(part: n.Node) -> n.Node:
        match part := part.map(convert):
            case n.Pow(n.Call("norm", (operand,)), n.TWO):
                return inner(operand, operand, facts)
            case n.Call("dot", (left, right)):
                return inner(left, right, facts)
        return part

    return tidy(convert(node), facts)


def inner(left: n.Node, right: n.Node, facts: Facts) -> n.Node:
    """The sum of the products of matching entries."""
    if left.shape.rows == n.ONE:
        return n.Mul((left, transposed(right, facts)))
    both = n.Mul((transposed(left, facts), right))
    return both if left.shape.columns == n.ONE else build.call("tr", both)


def expanded_terms(node: n.Node, facts: Facts, only: Choice) -> list[Term]:
    return _Expansion(facts, only).terms(node)


def require_few_terms(count: int) -> None:
    if count > _MOST_TERMS:
        raise OverBudget(f"multiplying this out gives more than {_MOST_TERMS} terms")


class _Expansion:
    def __init__(self, facts: Facts, only: Choice) -> None:
        self.facts, self.only = facts, only

    def terms(self, node: n.Node) -> list[Term]:
        found = []
        for term in terms_in(node):
            factors = [*map(self._power, term.scalars), *map(self._factor, term.chain)]
            found += self._multiplied([[Term(term.coefficient)], *factors])
        return found

    def _multiplied(self, sums: list[list[Term]]) -> list[Term]:
        terms = [Term()]
        for factor in sums:
            require_few_terms(len(terms) * len(factor))
            crossed = len(terms) > 1 and len(factor) > 1
            terms = [reduced(a * b, self.facts) for a in terms for b in factor]
            terms = like_terms(terms, self.facts) if crossed else terms
        return terms

    def _power(self, power: Power) -> list[Term]:
        (base, exponent), whole = power, Term(scalars=(power,))
        if not 0 <= exponent <= _MOST_TERMS or exponent.denominator != 1 or not self.only(whole.node):
            return [whole]
        if isinstance(base, n.Call) and base.name == "norm" and exponent % 2 == 0:
            square = inner(base.arguments[0], base.arguments[0], self.facts)
            return self._multiplied([self.terms(square)] * int(exponent / 2))
        once = self._multiplied(list(map(self._factor, run_of(power)))) if run_of(power) else self._factor(base)
        return self._multiplied([once] * int(exponent))

    def _factor(self, node: n.Node) -> list[Term]:
        match node:
            case _ if not self.only(node):
                pass
            case n.Add():
                return self.terms(node)
            case n.Transpose(operand):
                return [flipped(term, self.facts) for term in self.terms(operand)]
            case n.Pow(base, n.Number(value)) if value.denominator == 1 and 0 < value <= _MOST_TERMS:
                return self._multiplied([self.terms(base)] * int(value)) if isinstance(base, n.Add) else [Term.of(node)]
            case n.Call("dot", (left, right)):
                return self.terms(inner(left, right, self.facts))
            case n.Call("tr", (operand,)):
                return [term.scale * trace(term.chain) for term in self.terms(operand)]
            case n.Fold("sum", body=body) | n.Expectation(body):
                return [Term.of(node.replace(body=total(self.terms(body))))]
        return [Term.of(node)]
