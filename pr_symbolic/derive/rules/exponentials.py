"""The law of exponents."""

from __future__ import annotations

from dataclasses import replace

from ...tree import nodes as n
from .facts import Facts
from .terms import Term, total
from .tidy import collect, tidy


def merge_exponentials(node: n.Node, facts: Facts) -> n.Node:
    """eᵃ eᵇ = eᵃ⁺ᵇ and (eᵃ)ᵏ = eᵏᵃ."""

    def visit(part: n.Node) -> n.Node:
        part = part.map(visit)
        if not isinstance(part, n.Mul | n.Div | n.Pow):
            return part
        term = Term.of(part)
        found = {base: Term(times) * Term.of(power) for base, times in term.scalars if (power := _exponent(base))}
        if not found:
            return part
        rest = replace(term, scalars=tuple(power for power in term.scalars if power[0] not in found))
        return (rest * Term.of(n.Call("exp", (collect(total(found.values()), facts),), style="power"))).node

    return tidy(visit(node), facts)


def _exponent(node: n.Node) -> n.Node | None:
    match node:
        case n.Call("exp", (exponent,)) | n.Pow(n.Constant("e"), exponent):
            return exponent
    return None
