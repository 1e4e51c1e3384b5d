"""Proposes forms of a quotient that neither cancel nor overflow."""

from collections.abc import Iterator

from ... import tree as t
from ...derive.rules.facts import Facts
from ...derive.rules.tidy import collect
from ...tree.build import add, call, neg, rational, sub


def quotients(node: t.Node, facts: Facts) -> Iterator[t.Node]:
    """1 − a/(a + b) = b/(a + b), eᶻ/(1 + eᶻ) = 1/(1 + e⁻ᶻ), and (eᵃ − eᵇ)/(eᵃ + eᵇ) = tanh((a − b)/2)."""
    match node:
        case t.Add((t.ONE, t.Neg(share))):
            match _quotient(facts.meaning(share) or share):
                case (part, t.Add(terms) as whole) if part in terms:
                    others = list(terms)
                    others.remove(part)
                    rest = t.Div(add(*others), whole)
                    yield next(quotients(rest, facts), rest)
        case t.Div(t.Call("exp", (z,)) as top, t.Add((a, b))) if {a, b} == {t.ONE, top}:
            yield t.Div(t.ONE, t.Add((t.ONE, call("exp", neg(z)))))
        case t.Div(t.Add((a, t.Neg(b))), t.Add(terms)) if terms in ((a, b), (b, a)):
            if (first := _exponent(a)) and (second := _exponent(b)):
                yield call("tanh", collect(t.Div(sub(first, second), t.TWO), facts))


def _exponent(node: t.Node) -> t.Node | None:
    return node.arguments[0] if isinstance(node, t.Call) and node.name == "exp" else t.ZERO if node == t.ONE else None


def _quotient(node: t.Node) -> tuple[t.Node, t.Node] | None:
    match node:
        case t.Div(top, bottom):
            return top, bottom
        case t.Pow(base, exponent) if base.is_scalar and rational(exponent) == -1:
            return t.ONE, base
    return None
