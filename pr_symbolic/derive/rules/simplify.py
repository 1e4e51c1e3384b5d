"""Look for the shortest of a few equal forms."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from ...tree import OverBudget, build
from ...tree import nodes as n
from ...tree.scope import all_keys, binders, fresh, rebind
from .expand import expand, remove_brackets
from .factor import absorb_signs, factored
from .facts import Facts
from .logarithms import combine_logs
from .powers import E, as_exponential, merge_powers, root, split_powers
from .rational import lowest_terms
from .sums import pull_constants, split_sums
from .terms import Term, positive_first, terms_in, total
from .tidy import collect, tidy


def simplify(node: n.Node, facts: Facts) -> n.Node:
    """Cancels fractions, with and without splitting the sums and the powers first."""
    shorten = _Shortening(facts)
    forms = [shorten(collect(node, facts))]
    with suppress(OverBudget):
        if any(isinstance(part, n.Fold) and isinstance(part.body, n.Add) for part in forms[0].walk()):
            forms.append(shorten(collect(split_sums(forms[0], facts), facts)))
        if any(map(as_exponential, node.walk())):
            forms.append(merge_powers(shorten(pull_constants(split_powers(forms[0], facts), facts)), facts))
    return plain_indices(_upright(min(forms, key=length), facts))


def _upright(node: n.Node, facts: Facts) -> n.Node:
    """1/√(a/b) = √(b/a)."""
    match node:
        case n.Div(above, n.Pow(n.Div() as base, exponent)) if (value := build.rational(exponent)) and value % 1:
            return build.mul(above, root(base, -value, facts))
    return node


def length(node: n.Node) -> int:
    """About how many marks it takes to write."""
    if isinstance(node, n.Symbol):
        return 1
    own = sum(not isinstance(term, n.Neg) for term in node.terms[1:]) if isinstance(node, n.Add) else 1
    return (0 if isinstance(node, n.Mul) else own) + sum(map(length, node.children))


def plain_indices(node: n.Node) -> n.Node:
    """Sums over one range share a letter, unless it is free or in use around them."""
    letters: dict[n.Node, list[n.Symbol]] = {}
    for fold in (part for part in node.walk() if isinstance(part, n.Fold)):
        letters.setdefault(fold.upper, []).append(fold.index)

    def rename(part: n.Node, around: frozenset[n.Key]) -> n.Node:
        if isinstance(part, n.Fold):
            spare = fresh(n.Symbol("i"), around | all_keys(part))
            choices = [*sorted(letters.get(part.upper, []), key=lambda each: each.name not in "in"), spare]
            part = rebind(part, "index", next(each for each in choices if each.key not in around))
        inner = around | {getattr(part, name).key for name, _ in binders(part)}
        return part.map(lambda child: rename(child, inner))

    return rename(node, frozenset(node.free)) if letters else node


class _Shortening:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.done: dict[n.Node, n.Node] = {}

    def __call__(self, node: n.Node) -> n.Node:
        if not node.children or isinstance(node, n.Symbol):
            return node
        if node not in self.done:
            self.done[node] = self._shortest(self._undone(node.map(self)))
        return self.done[node]

    def _undone(self, node: n.Node) -> n.Node:
        match node:
            case n.Call("log", (operand,)) if (found := as_exponential(operand)) and found[0] == E:
                return found[1]
            case n.Call("exp", (n.Call("log", (operand,)),)):
                return operand
            case n.Pow(base, exponent) if (value := build.rational(exponent)) is not None:
                if base.is_scalar:
                    return root(base, value, self.facts) if value.denominator > 1 else node
                if value == -1 and (term := Term.of(base)).scale != Term():
                    return (term.scale**-1 * Term.of(build.inverse(build.mul(*term.chain)))).node
            case n.Fold("sum"):
                return pull_constants(node, self.facts)
        return node

    def _shortest(self, node: n.Node) -> n.Node:
        if not isinstance(node, n.Add | n.Mul | n.Div | n.Neg):
            return node
        facts = self.facts
        forms = [absorb_signs(total(positive_first(terms_in(collect(node, facts)))), facts)]
        ways: list[Callable[[], n.Node]]
        if node.is_scalar:
            ways = [lambda: lowest_terms(node, facts).node, lambda: combine_logs(forms[0], facts)]
        else:
            ways = [
                lambda: self._scaled(terms_in(node)),
                lambda: self._scaled(terms_in(expand(node, facts))),
                lambda: remove_brackets(node, facts),
            ]
        for way in ways if any(isinstance(part, n.Add) for part in forms[0].walk()) else ():
            with suppress(OverBudget):
                forms.append(way())
        return min(forms, key=length)

    def _scaled(self, terms: list[Term]) -> n.Node:
        """A sum of matrices as one product, with the scalar in front in its lowest terms."""
        term = factored(terms, self.facts)
        whole = lowest_terms(term.scale.node, self.facts) * Term(chain=term.chain)
        return absorb_signs(tidy(whole.node, self.facts), self.facts)
