"""Write each product in textbook order, cancel within it, and collect like terms."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from ...tree import build
from ...tree import nodes as n
from ...tree.scope import all_keys, fresh, rebind
from .facts import Facts
from .matching import inverted, likeness, same, signature, transposed
from .terms import Power, Term, positive_first, product, terms_in, total


def tidy(node: n.Node, facts: Facts) -> n.Node:
    """Drops zeros and ones, merges powers, cancels a matrix against its inverse, and transposes products."""
    return _Tidying(facts, gathers=False)(node, frozenset())


def collect(node: n.Node, facts: Facts) -> n.Node:
    """Tidies, and adds like terms where the first of them stood. `x^T y` is like `y^T x`."""
    return _Tidying(facts, gathers=True)(node, frozenset())


def like_terms(terms: list[Term], facts: Facts) -> list[Term]:
    if len(terms) < 2:
        return terms
    kinds: dict[str, Term] = {}
    for term in terms:
        first = kinds.get(kind := likeness(term, facts))
        kinds[kind] = replace(first, coefficient=first.coefficient + term.coefficient) if first else term
    left = [term for term in kinds.values() if term.coefficient]
    return positive_first(left) if len(left) < len(terms) and len(left) == 2 else left


def reduced(term: Term, facts: Facts) -> Term:
    """With equal scalars merged, the square of a sign dropped, and matrices cancelled."""
    if not term.scalars and len(term.chain) < 2:
        return term
    merged: dict[str, Power] = {}
    for base, exponent in term.scalars:
        if isinstance(base, n.Div) and signature(turned := (Term.of(base) ** -1).node, facts) in merged:
            base, exponent = turned, -exponent
        first = merged.get(kind := signature(base, facts))
        merged[kind] = (first[0], first[1] + exponent) if first else (base, exponent)
    powers = [(b, e % 2 if facts.is_sign(b) and e.denominator == 1 else e) for b, e in merged.values()]
    kept = sorted((power for power in powers if power[1]), key=lambda power: facts.place(power[0]))
    return Term(term.coefficient, tuple(kept), _cancelled(term.chain, facts))


def trace(chain: tuple[n.Node, ...]) -> Term:
    """tr(x yᵀ A) is the number yᵀA x."""
    for k, factor in enumerate(chain):
        if factor.shape.rows == n.ONE:
            return Term(chain=chain[k:]) * Term(chain=chain[:k])
    return Term.of(build.call("tr", build.mul(*chain))) if chain else Term()


def as_power(matrix: n.Node) -> Power:
    if isinstance(matrix, n.Pow) and (exponent := build.rational(matrix.exponent)) is not None:
        return matrix.base, exponent
    return matrix, Fraction(1)


def _cancelled(chain: tuple[n.Node, ...], facts: Facts) -> tuple[n.Node, ...]:
    if len(chain) < 2:
        return chain
    for k, factor in enumerate(chain):
        if isinstance(factor, n.Identity):
            return _cancelled(chain[:k] + chain[k + 1 :], facts)
        (base, exponent), (before, earlier) = as_power(factor), as_power(chain[k - 1])
        if k and base.shape.is_square and same(base, before, facts):
            merged = build.power(base, earlier + exponent) if earlier + exponent else n.Identity(base.shape.rows)
            return _cancelled((*chain[: k - 1], merged, *chain[k + 1 :]), facts)
        if exponent == -1:
            undone = build.factors_of(base)
            for start, stop in ((k - len(undone), k + 1), (k, k + 1 + len(undone))):
                beside = chain[max(start, 0) : k] + chain[k + 1 : stop]
                if len(beside) == len(undone) and all(same(a, b, facts) for a, b in zip(beside, undone, strict=True)):
                    return _cancelled((*chain[:start], n.Identity(factor.shape.rows), *chain[stop:]), facts)
    return chain


class _Tidying:
    def __init__(self, facts: Facts, gathers: bool) -> None:
        self.facts, self.gathers = facts, gathers

    def __call__(self, node: n.Node, bound: frozenset[n.Key]) -> n.Node:
        if isinstance(node, n.Symbol | n.Number):
            return node
        if (known := self.facts.tidied.get(key := (node, bound, self.gathers))) is None:
            known = self.facts.tidied[key] = self._tidied(node, bound)
        return known

    def _tidied(self, node: n.Node, bound: frozenset[n.Key]) -> n.Node:
        if isinstance(node, n.Fold):
            # Readers take a sum inside a sum over the same letter for a slip.
            if node.index.key in bound:
                node = rebind(node, "index", fresh(node.index, bound | all_keys(node)))
            bound |= {node.index.key}
        node = self._identities(node.map(lambda child: self(child, bound)))
        if isinstance(node, n.Add | n.Mul | n.Neg | n.Div | n.Pow):
            terms = [self._term(term) for term in terms_in(node)]
            return total(like_terms(terms, self.facts) if self.gathers else terms)
        return node

    def _term(self, term: Term) -> Term:
        if not any(isinstance(base, n.Mul) for base, _ in term.scalars):
            return reduced(term, self.facts)
        runs = [
            Term.of(self._identities(n.Mul(_cancelled(base.factors, self.facts)))) ** int(exponent)
            if isinstance(base, n.Mul) and exponent.denominator == 1
            else Term(scalars=((base, exponent),))
            for base, exponent in term.scalars
        ]
        return reduced(product([*runs, Term(term.coefficient, (), term.chain)]), self.facts)

    def _identities(self, node: n.Node) -> n.Node:
        match node:
            case n.Transpose(operand):
                return transposed(operand, self.facts)
            case n.Fold("sum", body=n.ZERO) | n.Expectation(n.ZERO) | n.Call("log", (n.ONE,)):
                return n.ZERO
            case n.Call("tr" | "norm" | "abs", (n.ZERO,)):
                return n.ZERO
            case n.Call("exp", (n.ZERO,)) | n.Pow(n.ONE):
                return n.ONE
            case n.Call("tr", (n.Identity(size),)) | n.Mul((n.Transpose(n.Ones(size)), n.Ones())):
                return size
            case n.Call("tr", (n.Mul() | n.Neg() | n.Div() as operand,)):
                term = Term.of(operand)
                return self._term(term.scale * trace(term.chain)).node
            case n.Pow(base, n.ONE) | n.Pow(n.Identity() as base):
                return base
            case n.Pow(n.Pow() as base, n.Neg(n.ONE)) if not base.is_scalar:
                return inverted((base,))
        return node
