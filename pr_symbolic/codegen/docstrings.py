"""The docstring of a generated function: what it computes, from what, and where that was derived."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence

from .. import tree as t
from ..notation.text import to_text
from .arguments import Limit, dimension_label
from .interface import Interface, Parameter
from .names import plain
from .symbols import is_guarded

_WIDTH = 100


def docstring(
    interface: Interface,
    sizes: Mapping[t.Symbol, str],
    ignored: Sequence[str],
    limits: Mapping[t.Node, Limit],
    origin: str,
) -> list[str]:
    summary, *rest = _wrapped(interface.export.summary or "A formula, compiled to NumPy.")
    return [f'"""{summary}', *rest, *_sections(interface, sizes, ignored, limits, origin), '"""']


def _sections(
    interface: Interface,
    sizes: Mapping[t.Symbol, str],
    ignored: Sequence[str],
    limits: Mapping[t.Node, Limit],
    origin: str,
) -> Iterator[str]:
    export = interface.export
    used = {key for formula in interface.formulas for key in formula.free} - {s.key for s, _ in export.outputs}
    premises = [p.statement for p in interface.premises if not is_guarded(p.statement, export.givens)]
    sections = {
        "Returns": [f"{to_text(symbol)} = {to_text(node)}" for symbol, node in export.outputs],
        "Where": [to_text(each) for key, each in export.givens.definitions.items() if key in used],
        "Arguments": [f"{each.name}: {_described(each, sizes, limits.values())}" for each in interface.parameters],
        "Accepted, but of no effect": [", ".join(ignored)] if ignored else [],
        "Requires": [to_text(statement) for statement in premises if statement not in limits],
    }
    for title, entries in sections.items():
        if entries:
            yield from ("", f"{title}:", *(line for entry in entries for line in _wrapped(entry, "    ")))
    if any(returns_position(node, export.givens) for _, node in export.outputs):
        yield from ("", "The position of a maximum or a minimum is counted from 0.")
    if origin:
        yield from ("", *_wrapped(origin))


def returns_position(node: t.Node, givens: t.Givens) -> bool:
    """Whether an output is a number from 1 that the caller gets as a position from 0."""
    match node:
        case t.Fold(operator, _, lower):
            return operator in ("argmax", "argmin") and lower == t.ONE
        case t.Cases(values):
            return any(returns_position(value, givens) for value in values)
        case (t.Symbol() as symbol) | t.Apply(symbol) if definition := givens.definitions.get(symbol.key):
            return returns_position(definition.body, givens)
        case t.Symbol(_, indices):
            return bool(indices) and givens.domain(node.key) == "index"
    return False


def _described(parameter: Parameter, sizes: Mapping[t.Symbol, str], limits: Iterable[Limit]) -> str:
    labels = [dimension_label(size, sizes) for size in parameter.dimensions]
    shape = f"shape ({', '.join(labels)}{',' * (len(labels) == 1)})" if labels else "a number"
    own = [each for each in limits if each.argument == parameter.name]
    ranges = [f"{each.kind.replace('_', ' ')} {' and '.join(each.numbers)}" for each in own]
    return ", ".join([to_text(parameter.symbol), shape, *ranges, *["counted from 0"] * (parameter.kind == "labels")])


def _wrapped(words: str, indent: str = "") -> list[str]:
    return textwrap.wrap(plain(words), _WIDTH, initial_indent=indent, subsequent_indent=indent * 2) or [""]
