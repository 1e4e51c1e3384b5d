r"""Uses a premise such as `E[X_i] = \mu` by writing its value in, wherever its left side stands."""

from __future__ import annotations

from ... import tree as t
from ...notation.reading.building import unplaced
from ...tree.build import is_equation
from .abstraction import Rewriting, is_abstract, rewritten

_INDEX_LETTERS = tuple(map(t.Symbol, "ijkn"))


def stated_values(claim: t.Node, givens: t.Givens) -> tuple[Rewriting, t.Givens]:
    """The rewriting, and the givens without the premises that it stands for."""
    values: list[tuple[t.Node, t.Node]] = []
    kept: list[t.Premise] = []
    parts = [part for node in (claim, *(each.body for each in givens.definitions.values())) for part in node.walk()]
    for premise in givens.premises:
        sides = premise.statement.children if is_equation(premise.statement) else ()
        usable = [
            (one, other)
            for one, other in zip(sides, reversed(sides), strict=True)
            if any(is_abstract(part, givens) for part in one.walk()) and one not in other.walk()
            if any(_matched(one, part) is not None for part in parts)
        ]
        values += usable[:1]
        kept += [] if usable else [premise]

    def written(node: t.Node) -> t.Node:
        for pattern, value in values:
            # In `P(k) = P(K) e^k`, the last class is no instance of the rule.
            if (indices := _matched(pattern, node)) is not None and node not in value.walk():
                return t.substitute(value.map(unplaced), indices).replace(span=node.span)
        return node.map(written)

    return (written, rewritten(givens.with_premises(*kept), written)) if values else (lambda node: node, givens)


def _matched(pattern: t.Node, node: t.Node) -> dict[t.Symbol, t.Node] | None:
    """What the index letters of the pattern must be for it to be the node."""
    if type(pattern) is not type(node):
        return None
    found: dict[t.Symbol, t.Node] = {}
    for general, special in zip(pattern.walk(), node.walk(), strict=False):
        if isinstance(general, t.Symbol) and general in _INDEX_LETTERS and not special.children:
            found.setdefault(general, special)
        elif type(general) is not type(special):
            return None
    found = {letter: value for letter, value in found.items() if letter != value and letter.key in pattern.free}
    return found if t.substitute(pattern, found) == node else None
