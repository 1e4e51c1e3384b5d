"""Makes an export of any formula, working out its arguments from its symbols."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from .. import tree as t
from ..derive.conditions import is_inequation
from ..derive.records import Export
from ..notation import Reader
from ..tree.scope import all_keys, fresh, pattern_of
from .interface import Interface
from .names import is_free_name, python_name, unused_name
from .symbols import compared_with_labels, is_member, reached, unknowns


def read_export(latex: str, given: Iterable[str]) -> Export:
    """The formula may be a bare expression, or say what it defines, as in `f(x) = ...`."""
    reader, given = Reader(), [given] if isinstance(given, str) else list(given)
    reader.survey(*given, latex)
    for each in given:
        reader.given(each)
    node, symbol, first = reader.read(latex), t.Symbol("value"), tuple[t.Node, ...]()
    match node:
        case t.Relation("=", t.Symbol() as symbol, value) if symbol.key not in value.free:
            node = value
        case t.Relation("=", t.Apply(symbol, first), value) if symbol.key not in value.free:
            node = value
    if isinstance(node, t.Statement):
        raise t.Unsupported("this is a statement, and only an expression has a value to compute")
    leading = [each for each in (*first, *symbol.indices) if isinstance(each, t.Symbol)]
    name = python_name(symbol) if first and is_free_name(python_name(symbol)) else "formula"
    return inferred_export(
        name, "A formula, compiled to NumPy.", [(symbol, node)], _any_classes(node, reader.givens), leading
    )


def _any_classes(node: t.Node, givens: t.Givens) -> t.Givens:
    """A formula for a class C_k, with k free, takes as many classes as its labels hold. The reader assumed two."""
    parts = [part for formula in reached([node], givens) for part in formula.walk()]
    taken, free = all_keys(*parts), unknowns([node], givens)
    for key, declaration in givens.declarations.items():
        if declaration.domain == "classes" and isinstance(declaration.upper, t.Number):
            numbers = {i for part in parts if isinstance(part, t.Member) for i in part.collection.indices}
            indices = [each for each in free.values() if each in numbers]
            if (
                key in free
                and indices
                and not any(isinstance(x, t.Fold) and x.upper == declaration.upper for x in parts)
            ):
                size = t.Symbol("K") if ("K", 0) not in taken else fresh(t.Symbol("K"), taken)
                ranges = (t.Declaration(index, "index", size) for index in indices)
                givens = givens.plus(t.Declaration(size, "size"), replace(declaration, upper=size), *ranges)
    return givens


def inferred_export(
    name: str,
    summary: str,
    outputs: Sequence[tuple[t.Symbol, t.Node]],
    givens: t.Givens,
    leading: Sequence[t.Symbol] = (),
    axes: Sequence[t.Symbol] = (),
) -> Export:
    """The arguments come in this order: `leading`, those that the givens mention, and the rest as they are written."""
    nodes = [node for _, node in outputs]
    free, parts = unknowns(nodes, givens), [part for formula in reached(nodes, givens) for part in formula.walk()]
    indices = {
        i for part in parts if isinstance(part, t.Symbol | t.Entry) for index in part.indices for i in index.walk()
    }
    indices |= compared_with_labels(parts, givens) | set(axes)
    first = [each.key for each in (*axes, *leading)]
    written = (free[key] for key in dict.fromkeys([*first, *free]) if key in free)
    axes = tuple(s for s in written if s in indices and s.is_scalar and not s.indices and not _is_count(s, givens))
    order = [key for key in dict.fromkeys([*first, *_mentioned(givens), *free]) if key in free]
    symbols = [symbol for key in order if free[key] not in axes for symbol in _passed(free[key], parts)]
    sizes = [size for part in parts if isinstance(part, t.Table) for each in part.shape for size in each.free.values()]
    return _taking(Export(name, summary, (), tuple(outputs), givens, tuple(axes)), symbols + sizes)


def with_arguments(export: Export) -> tuple[Export, tuple[str, ...]]:
    """Works out the arguments of an export that has only `data`. Also names the data that its outputs do not use."""
    if export.data is None:
        return export, ()
    found = inferred_export(export.name, export.summary, export.outputs, export.givens, axes=export.axes)
    needed = [symbol for _, symbol in found.arguments]
    keys = {symbol.key for symbol in needed}
    spare = [symbol for symbol in export.data if symbol.key not in keys and export.givens.domain(symbol.key) != "size"]
    found = replace(found, conditions=export.conditions)
    # The least of b (x − a)² is at a whatever b is, but only if b is positive. So b must be given, and is checked.
    tested = unknowns([each for each in export.conditions if not is_inequation(each)], export.givens)
    needed += [symbol for symbol in spare if symbol.key in tested]
    spare = [symbol for symbol in spare if symbol.key not in tested]
    for symbol in list(spare):
        # An array that the outputs do not use is still the natural way to give a size that they do.
        sizes = Interface(_taking(found, [symbol])).sizes
        if any(size in needed for size in sizes):
            needed = [*(each for each in needed if each not in sizes), symbol]
            spare.remove(symbol)
    found = _taking(found, needed)
    names = [name for name, _ in found.arguments]
    for symbol in spare:
        names.append(unused_name(python_name(symbol), names))
    return found, tuple(names[len(found.arguments) :])


def _is_count(symbol: t.Symbol, givens: t.Givens) -> bool:
    return givens.domain(symbol.key) in ("size", "natural") and not symbol.indices


def _taking(export: Export, symbols: list[t.Symbol]) -> Export:
    """With these symbols as its arguments, less the sizes that the arrays among them give."""

    def named(passed: Iterable[t.Symbol]) -> Export:
        arguments: dict[str, t.Symbol] = {}
        for symbol in passed:
            arguments[unused_name(python_name(symbol), arguments)] = symbol
        return replace(export, arguments=tuple(arguments.items()))

    inferred = Interface(named(symbol for symbol in symbols if not _is_count(symbol, export.givens))).sizes
    return named(symbol for symbol in dict.fromkeys(symbols) if symbol not in inferred)


def _mentioned(givens: t.Givens) -> list[t.Key]:
    keys: list[t.Key] = []
    for item in givens:
        if isinstance(item, t.Premise):
            keys += item.statement.free
        elif isinstance(item, t.Declaration) and item.domain in ("real", "integer"):
            keys.append(item.symbol.key)
    return keys


def _passed(symbol: t.Symbol, parts: list[t.Node]) -> list[t.Symbol]:
    """The whole family, or each of its members if only numbered ones are used. Classes are always one array."""
    uses = list(dict.fromkeys(part for part in parts if isinstance(part, t.Symbol) and part.key == symbol.key))
    classes = any(isinstance(part, t.Member) and part.collection.key == symbol.key for part in parts)
    if all(map(is_member, uses)) and not classes:
        return uses
    return [next((use for use in uses if all(isinstance(i, t.Symbol) for i in use.indices)), pattern_of(symbol))]
