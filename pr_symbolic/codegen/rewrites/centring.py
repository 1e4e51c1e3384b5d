"""Proposes forms that subtract before they multiply, so that a large offset in the data costs no digits."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations, permutations

from ... import tree as t
from ...derive.rules.facts import Facts
from ...tree.build import add, mul, sub, transpose
from ...tree.scope import all_keys, fresh


def _parts(node: t.Node) -> list[t.Node] | None:
    """What a product multiplies, with a square counted twice. None for what is no product."""
    match node:
        case t.Mul(factors):
            return list(factors)
        case t.Neg(operand) | t.Transpose(operand) | t.Div(operand) | t.Call("tr", (operand,)):
            return [operand]
        case t.Pow(t.Call("norm", (operand,)), t.TWO) | t.Pow(operand, t.TWO):
            return [operand, operand]
        case t.Call("dot", pair):
            return list(pair)
    return None


def _leaves(node: t.Node) -> list[t.Node]:
    parts = _parts(node)
    return [node] if parts is None else [leaf for part in parts for leaf in _leaves(part)]


def _changed(node: t.Node, change: Callable[[t.Node], t.Node]) -> t.Node:
    """The product with each of its leaves changed."""
    match node:
        case t.Pow(t.Call("norm", (operand,)) as norm, t.TWO):
            return node.replace(base=norm.replace(arguments=(_changed(operand, change),)))
        case t.Pow(base, t.TWO):
            return node.replace(base=_changed(base, change))
        case t.Div(top):
            return node.replace(numerator=_changed(top, change))
    return change(node) if _parts(node) is None else node.map(lambda child: _changed(child, change))


def _with_leaves(node: t.Node, values: dict[t.Node, t.Node]) -> t.Node:
    return _changed(node, lambda leaf: values.get(leaf, leaf))


def _is_negative(term: t.Node) -> bool:
    return isinstance(term, t.Neg)


def _flat_terms(node: t.Node) -> list[t.Node]:
    return [leaf for term in node.terms for leaf in _flat_terms(term)] if isinstance(node, t.Add) else [node]


def centred(node: t.Node, facts: Facts) -> Iterator[t.Node]:
    """Σ xy − n x̄ȳ = Σ (x − x̄)(y − ȳ) = Σ x (y − ȳ), however the means are written, and with weights too."""
    if isinstance(node, t.Fold):
        yield from (fold for fold, half_centred in _centred_folds(node, facts) if half_centred)
    terms = _flat_terms(node)
    for (k, moment), (j, correction) in permutations(enumerate(terms), 2):
        if _is_negative(moment) != _is_negative(correction):
            for proposal, data in _centred_terms(moment, facts):
                if data <= facts.reach(correction.free):
                    yield add(*(proposal if i == k else term for i, term in enumerate(terms) if i != j))


def _centred_terms(term: t.Node, facts: Facts) -> Iterator[tuple[t.Node, set[t.Key]]]:
    """The term with one of its sums of products centred, and the data of that sum."""

    def data(*nodes: t.Node) -> set[t.Key]:
        keys = facts.reach(key for node in nodes for key in node.free) - facts.givens.definitions.keys()
        return {key for key in keys if facts.givens.domain(key) in ("real", "integer")}

    leaves = _leaves(term)
    for leaf in leaves:
        meaning = facts.meaning(leaf) or leaf
        for inner in _leaves(meaning):
            if isinstance(inner, t.Fold) and leaves.count(leaf) == 1:
                for fold, _ in _centred_folds(inner, facts):
                    yield _with_leaves(term, {leaf: _with_leaves(meaning, {inner: fold})}), data(inner)
    for product in (part for part in term.walk() if isinstance(part, t.Mul)):
        # The same in matrix notation, where XᵀY sums over the rows.
        matrices = [factor for factor in product.factors if not factor.is_scalar]
        if len(matrices) == 2 and (size := matrices[0].shape.columns) != t.ONE and _counts_samples(size):
            left, right = transpose(matrices[0]), matrices[1]
            centring = {left: _less_column_means(left), right: _less_column_means(right)}
            yield _with_leaves(term, centring), data(left, right)


def _counts_samples(size: t.Node) -> bool:
    """A guess from the letter alone."""
    return isinstance(size, t.Symbol) and size.name[0] in "NnMm"


def _less_column_means(matrix: t.Node) -> t.Node:
    ones = t.Ones(matrix.shape.rows)
    return sub(matrix, t.Mul((ones, t.Div(t.Mul((t.Transpose(ones), matrix)), ones.size))))


def _centred_folds(fold: t.Fold, facts: Facts) -> Iterator[tuple[t.Node, bool]]:
    """The sum with its two varying factors centred, and whether one of them was a deviation already."""
    varying = [leaf for leaf in _leaves(fold.body) if fold.index.key in leaf.free]
    if fold.operator != "sum" or len(varying) not in (2, 3):
        return
    weights = [t.ONE] if len(varying) == 2 else [x for x in varying if x.is_scalar and varying.count(x) == 1]
    for weight in weights:
        pair = [leaf for leaf in varying if leaf != weight]
        raw = [leaf for leaf in pair if not _is_deviation(facts.meaning(leaf) or leaf, fold.index)]
        if raw:
            deviations: dict[t.Node, t.Node] = {leaf: t.Add((leaf, t.Neg(_mean(fold, leaf, weight)))) for leaf in raw}
            yield fold.replace(body=_with_leaves(fold.body, deviations)), len(raw) == 1


def _is_deviation(node: t.Node, index: t.Symbol) -> bool:
    return isinstance(node, t.Add) and len(node.terms) == 2 and index.key not in node.terms[1].free


def _mean(fold: t.Fold, value: t.Node, weight: t.Node) -> t.Node:
    other = fresh(fold.index, all_keys(fold))

    def total(body: t.Node) -> t.Node:
        where = fold.where and t.substitute(fold.where, {fold.index: other})
        return t.Fold("sum", other, fold.lower, fold.upper, t.substitute(body, {fold.index: other}), where)

    plain = weight == t.ONE and fold.where is None and fold.lower == t.ONE
    return t.Div(total(mul(weight, value)), fold.upper if plain else total(weight))


def completed_squares(node: t.Node, _: Facts) -> Iterator[t.Node]:
    """aᵀMa − 2aᵀMb + bᵀMb = (a − b)ᵀM(a − b), with the middle term written once or twice."""
    terms = _flat_terms(node)
    squared = [(k, leaf) for k, term in enumerate(terms) for leaf in _squared_leaves(term)] if len(terms) > 2 else []
    for (i, a), (j, b) in combinations(squared, 2):
        if i == j or a == b or a.shape != b.shape or _is_negative(terms[i]) != _is_negative(terms[j]):
            continue
        crossed = [k for k, term in enumerate(terms) if k not in (i, j) and {a, b} <= set(_leaves(term))]
        if crossed and _is_negative(terms[crossed[0]]) != _is_negative(terms[i]):
            square = _with_leaves(terms[i], {a: sub(a, b)})
            yield add(*(square if k == i else term for k, term in enumerate(terms) if k not in (j, *crossed)))


def _squared_leaves(term: t.Node) -> list[t.Node]:
    leaves = _leaves(term)
    return [leaf for leaf in dict.fromkeys(leaves) if leaves.count(leaf) == 2 and leaf.free]
