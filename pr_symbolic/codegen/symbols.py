"""What the formulas of an export depend on, through their definitions."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, permutations

from .. import tree as t
from ..derive.records import Export
from ..derive.rules.facts import Facts
from ..tree.build import number, transpose


def is_member(symbol: t.Symbol) -> bool:
    return bool(symbol.indices) and all(isinstance(index, t.Number) for index in symbol.indices)


def is_guarded(statement: t.Node, givens: t.Givens) -> bool:
    """It says only that a computed value is not zero or not singular, which is found out where the value is used."""
    match statement:
        case t.Relation("!=", left, t.ZERO):
            return not isinstance(left, t.Symbol) or left.key in givens.definitions
        case t.Relation("succ" | "succeq", left, t.ZERO):
            return _is_gram(left, Facts(givens))
    return False


def _is_gram(matrix: t.Node, facts: Facts) -> bool:
    """Positive semidefinite by its form, as XᵀX + λI is."""
    match facts.meaning(matrix) or matrix:
        case t.Add(terms):
            return all(_is_gram(term, facts) for term in terms)
        case t.Fold("sum", body=inner):
            return _is_gram(inner, facts)
        case t.Div(top, bottom):
            return _is_gram(t.Mul((bottom, top)), facts)
        case t.Mul(factors):
            scalars = [leaf for x in factors if x.is_scalar for leaf in (x.children if isinstance(x, t.Div) else [x])]
            chain = [factor for factor in factors if not factor.is_scalar]
            is_square = len(chain) == 2 and chain[0] == transpose(chain[1])
            scaled = all(isinstance(x, t.Number) or facts.is_positive(x) for x in scalars)
            return scaled and (is_square or (len(chain) == 1 and _is_gram(chain[0], facts)))
    return isinstance(matrix, t.Identity)


def compared_with_labels(parts: Iterable[t.Node], givens: t.Givens) -> set[t.Node]:
    """The k of each `y_n = k`, where the y are declared to be indices."""
    pairs = [pair for part in parts if isinstance(part, t.Relation) for pair in permutations(part.children)]
    return {k for y, k in pairs if isinstance(y, t.Symbol) and y.indices and givens.domain(y.key) == "index"}


def reached(nodes: list[t.Node], givens: t.Givens) -> Iterator[t.Node]:
    """The nodes, and the meaning of each defined symbol or function that they use, however deep."""
    facts, seen = Facts(givens), set[t.Node]()
    waiting = list(nodes)
    for node in waiting:
        yield node
        for part in node.walk():
            if isinstance(part, t.Symbol) and part.key in givens.definitions and part not in seen:
                seen.add(part)
                waiting.append(facts.meaning(part) or part)


def unknowns(nodes: list[t.Node], givens: t.Givens) -> dict[t.Key, t.Symbol]:
    """The free symbols that have no definition, in the order of their first use."""
    found: dict[t.Key, t.Symbol] = {}

    def visit(node: t.Node, hidden: frozenset[t.Key], inside: frozenset[t.Key]) -> None:
        called = {part.function.key for part in node.walk() if isinstance(part, t.Apply)}
        for key, symbol in node.free.items():
            if key in inside:
                raise t.Unsupported(f"{symbol.name} is defined in terms of itself")
            if key in hidden:
                continue
            if definition := givens.definitions.get(key):
                own = [*definition.symbol.indices, *(definition.parameters if key in called else ())]
                visit(definition.body, frozenset(k for each in own for k in each.free), inside | {key})
            else:
                found.setdefault(key, symbol)

    for node in nodes:
        visit(node, frozenset(), frozenset())
    return found


def standalone(export: Export) -> Export:
    """The same function, with no label among its indices and with only the givens that bear on it."""
    taken = {symbol.key for _, symbol in export.arguments}
    kept = (t.Premise, t.Declaration, t.Definition)
    items = [item for item in export.givens if isinstance(item, kept)]
    givens = t.Givens(
        tuple(item for item in items if not (isinstance(item, t.Definition) and item.symbol.key in taken))
    )
    free = unknowns([node for _, node in export.outputs], givens)
    letters = [index for _, symbol in export.arguments for index in symbol.indices if isinstance(index, t.Symbol)]
    letters = [index for index in letters if givens.domain(index.key) != "size"]
    labels = dict.fromkeys(i for i in letters if i.key in free and i not in export.axes and i.key not in taken)
    # A label must not take a number that another member of its family already has.
    families = {symbol.key for _, symbol in export.arguments if any(index in labels for index in symbol.indices)}
    written = [*(symbol for _, symbol in export.arguments), *reached([node for _, node in export.outputs], givens)]
    members = [part for node in written for part in node.walk() if isinstance(part, t.Symbol) and part.key in families]
    used = {index for member in members for index in member.indices}
    numbers = dict(zip(labels, (each for each in map(number, count(1)) if each not in used), strict=False))

    def numbered(node: t.Node, *bound: t.Node) -> t.Node:
        return t.substitute(node, {label: value for label, value in numbers.items() if label not in bound})

    def given(item: t.Given) -> t.Given:
        match item:
            case t.Premise(statement, every):
                return t.Premise(numbered(statement, *every), every)
            case t.Definition(symbol, body, parameters):
                return t.Definition(symbol, numbered(body, *symbol.indices), parameters)
        return item

    return replace(
        export,
        arguments=tuple((name, symbol.map(numbered)) for name, symbol in export.arguments),
        outputs=tuple((symbol, numbered(node)) for symbol, node in export.outputs),
        conditions=tuple(map(numbered, export.conditions)),
        givens=t.Givens(tuple(map(given, givens))),
    )
