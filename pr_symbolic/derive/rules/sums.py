"""The laws of sums: split them, take constants out, merge them, multiply them and swap them."""

from __future__ import annotations

from dataclasses import replace

from ...tree import build, substitute
from ...tree import nodes as n
from ...tree.scope import all_keys, fresh, rebind
from .expand import Choice, expanded_terms
from .facts import Facts
from .matching import flipped, openings, same
from .terms import Term, run_of, terms_in, total
from .tidy import collect, tidy


def split_sums(node: n.Node, facts: Facts, only: Choice = lambda _: True) -> n.Node:
    """Σ(a xᵢ + b) = a Σxᵢ + n b, for the sums that `only` accepts. A power of a bracket is left to `expand`."""

    def split(part: n.Node) -> n.Node:
        if not (isinstance(part, n.Fold) and part.operator == "sum" and only(part)):
            return _spread(part, part.map(split))
        key = part.index.key

        def is_bracket(factor: n.Node) -> bool:
            return key in factor.free and only(factor) and not isinstance(factor, n.Pow | n.Call)

        return total(summed(part, term, facts) for term in expanded_terms(split(part.body), facts, is_bracket))

    return tidy(split(tidy(node, facts)), facts)


def _spread(old: n.Node, new: n.Node) -> n.Node:
    """A coefficient in front of a sum goes on to each of the sums that it has become."""
    if new is old or not isinstance(new, n.Mul | n.Neg | n.Div):
        return new
    before, after = Term.of(old), Term.of(new)
    brackets = [base for base, e in after.scalars if e == 1 and (base, e) not in before.scalars]
    brackets += [factor for factor in after.chain if factor not in before.chain]
    if len(brackets) != 1 or not isinstance(bracket := brackets[0], n.Add):
        return new
    if bracket.is_scalar:
        rest = replace(after, scalars=tuple(power for power in after.scalars if power[0] != bracket))
        return total(rest * term for term in terms_in(bracket))
    k = after.chain.index(bracket)
    left, right = replace(after, chain=after.chain[:k]), Term(chain=after.chain[k + 1 :])
    return total(left * term * right for term in terms_in(bracket))


def pull_constants(node: n.Node, facts: Facts) -> n.Node:
    """Takes constant scalars out of each sum of a single term, and counts a constant."""

    def pull(part: n.Node) -> n.Node:
        part = part.map(pull)
        if isinstance(part, n.Fold) and part.operator == "sum" and not isinstance(part.body, n.Add):
            return summed(part, Term.of(part.body), facts, matrices=False).node
        return part

    return tidy(pull(tidy(node, facts)), facts)


def summed(fold: n.Fold, term: Term, facts: Facts, *, matrices: bool = True) -> Term:
    """The sum of one term over the range of `fold`, with what is constant outside. Σᵢ δᵢₖ f(i) is f(k)."""
    key = fold.index.key
    for position, (base, _) in enumerate(term.scalars):
        match base:
            case n.Indicator(n.Relation("=", a, b)) if fold.index in (a, b) and a != b:
                rest = term.without(position).node
                kept = rest if fold.where is None else build.mul(n.Indicator(fold.where), rest)
                return Term.of(substitute(kept, {fold.index: b if a == fold.index else a}))

    def varying(chain: tuple[n.Node, ...]) -> tuple[int, int]:
        places = [k for k, factor in enumerate(chain) if key in factor.free or not matrices]
        return (places[0], places[-1] + 1) if places else (len(chain), len(chain))

    def left_inside(opened: Term) -> int:
        start, stop = varying(opened.chain)
        return stop - start + sum(len(run_of(p)) * int(p[1]) for p in opened.scalars if key in p[0].free)

    best = min(openings(term, facts), key=left_inside) if matrices else term
    start, stop = varying(best.chain)
    outside = tuple(power for power in best.scalars if key not in power[0].free)
    inside = Term(scalars=tuple(p for p in best.scalars if p not in outside), chain=best.chain[start:stop])
    if key not in inside.node.free:
        return Term.of(count(fold, facts)) * term
    before = Term(best.coefficient, outside, best.chain[:start])
    if len(inside.chain) == 1 and isinstance(inside.chain[0], n.Transpose) and matrices:
        # Σ xᵢᵀ is written (Σ xᵢ)ᵀ, so that there is one form of the sum to recognise.
        whole: n.Node = n.Transpose(fold.replace(body=flipped(inside, facts).node))
    else:
        whole = fold.replace(body=inside.node)
    return before * Term.of(whole) * Term(chain=best.chain[stop:])


def count(fold: n.Fold, facts: Facts) -> n.Node:
    """The number of terms."""
    if fold.where is not None:
        return fold.replace(operator="sum", body=n.ONE)
    return collect(build.add(fold.upper, *(build.neg(part) for part in build.terms_of(fold.lower)), n.ONE), facts)


def merge_sums(node: n.Node, facts: Facts) -> n.Node:
    """a Σxᵢ + Σyⱼ = Σ(a xᵢ + yᵢ), for sums over the same range."""

    def merge(part: n.Node) -> n.Node:
        part = part.map(merge)
        if not isinstance(part, n.Add):
            return part
        merged: list[n.Node] = []
        for term in terms_in(part):
            fold = _one_sum(term, facts, all_keys(term.node))
            place = next((k for k, other in enumerate(merged) if _same_range(other, fold, facts)), None)
            if place is None or not isinstance(fold, n.Fold) or not isinstance(first := merged[place], n.Fold):
                merged.append(fold)
                continue
            if first.index.key in fold.free:
                first = rebind(first, "index", fresh(first.index, all_keys(first, fold)))
            merged[place] = first.replace(body=build.add(first.body, rebind(fold, "index", first.index).body))
        return build.add(*merged) if len(merged) < len(part.terms) else part

    return tidy(merge(tidy(node, facts)), facts)


def _same_range(a: n.Node, b: n.Node, facts: Facts) -> bool:
    return isinstance(a, n.Fold) and isinstance(b, n.Fold) and same(a.replace(body=n.ONE), b.replace(body=n.ONE), facts)


def multiply_sums(node: n.Node, facts: Facts) -> n.Node:
    """(Σxᵢ)(Σyᵢ) = Σᵢ Σⱼ xᵢ yⱼ. Matrices go inside the sums too, and constant scalars stay in front."""

    def nest(term: Term, taken: set[n.Key]) -> n.Node:
        fold = _one_sum(term, facts, taken)
        return fold.replace(body=nest(Term.of(fold.body), taken | all_keys(fold))) if isinstance(fold, n.Fold) else fold

    def multiply(part: n.Node) -> n.Node:
        part = part.map(multiply)
        if not isinstance(part, n.Mul | n.Pow):
            return part
        term = Term.of(part)
        front = [p for p in term.scalars if p[1] < 0 or not any(isinstance(x, n.Fold) for x in p[0].walk())]
        nested = nest(Term(scalars=tuple(p for p in term.scalars if p not in front), chain=term.chain), all_keys(part))
        return (Term(term.coefficient, tuple(front)) * Term.of(nested)).node

    return tidy(multiply(tidy(node, facts)), facts)


def _one_sum(term: Term, facts: Facts, taken: set[n.Key]) -> n.Node:
    """The term with everything taken inside its first sum, if it has one."""
    places: list[tuple[Term, n.Node, Term]] = [
        (term.without(k), base, Term()) for k, (base, e) in enumerate(term.scalars) if e >= 1 and e.denominator == 1
    ]
    for opened in openings(term, facts):
        for k, factor in enumerate(opened.chain):
            places.append((replace(opened, chain=opened.chain[:k]), factor, Term(chain=opened.chain[k + 1 :])))
    for before, factor, after in places:
        fold = factor.operand if isinstance(factor, n.Transpose) else factor
        if isinstance(fold, n.Fold) and fold.operator == "sum":
            if fold.index.key in term.node.free:
                fold = rebind(fold, "index", fresh(fold.index, taken))
            body = flipped(Term.of(fold.body), facts) if isinstance(factor, n.Transpose) else Term.of(fold.body)
            inside = before * body * after
            return tidy(fold.replace(body=inside.node), facts)
    return term.node


def swap_sums(node: n.Node, facts: Facts) -> n.Node:
    """Σᵢ Σⱼ = Σⱼ Σᵢ, where the inner range does not depend on the outer index."""
    match node:
        case n.Fold("sum", index, body=n.Fold("sum") as inner) if index.key not in inner.replace(body=n.ONE).free:
            return inner.replace(body=node.replace(body=inner.body))
    return node.map(lambda child: swap_sums(child, facts))
