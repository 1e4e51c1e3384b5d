"""Turn derived lines into a function for the code generator, with only the givens that it needs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..tree import Apply, Declaration, Definition, Given, Givens, Node, Premise, Symbol, Unsupported
from ..tree.scope import all_keys
from .line import Line
from .records import Export
from .rules.facts import Facts


def export_of(
    name: str,
    summary: str,
    results: Sequence[Line | tuple[str, Node]],
    arguments: Mapping[str, Symbol] | None,
    axes: tuple[Symbol, ...],
    givens: Givens,
) -> Export:
    """A symbol that is an argument loses its definition, and one that is an output gains its derived value."""
    if not results or any(isinstance(each, str) for each in results):
        raise Unsupported(f"the export {name} needs one or more lines, whose right sides it returns")
    lines = [each for each in results if isinstance(each, Line)]
    outputs = tuple(_output(each, axes) for each in results)
    passed = {symbol.key for symbol in (arguments or {}).values()}
    solved = [
        Definition(line.left, line.right)
        for line in lines
        if isinstance(line.left, Symbol) and line.left.key not in passed | line.right.free.keys()
    ]
    definitions = {key: each for key, each in givens.plus(*solved).definitions.items() if key not in passed}
    facts = Facts(Givens(tuple(definitions.values())))
    used = facts.reach(key for _, value in outputs for key in value.free)
    kept = [definition for key, definition in definitions.items() if key in used]
    # With data, even none, the generator works out the arguments.
    arguments, data = (arguments, None) if arguments is not None else ({}, ())
    known = used | passed | {symbol.key for symbol in (*arguments.values(), *axes)}
    known |= all_keys(*arguments.values(), *(value for _, value in outputs), *(each.body for each in kept))
    known |= {key for _, value in outputs for size in value.shape for key in size.free}
    known |= {
        key
        for each in givens.declarations.values()
        if each.symbol.key in known and each.upper
        for key in each.upper.free
    }

    def is_needed(given: Given) -> bool:
        if isinstance(given, Premise):
            return given.statement.free.keys() <= known | {index.key for index in given.every}
        return isinstance(given, Declaration) and given.symbol.key in known

    stated = dict.fromkeys(condition for line in lines for condition in line.conditions)
    conditions = tuple(condition for condition in stated if condition.free.keys() <= known)
    needed = Givens((*filter(is_needed, givens), *kept))
    return Export(name, summary, tuple(arguments.items()), outputs, needed, axes, conditions, data)


def _output(result: Line | tuple[str, Node], axes: tuple[Symbol, ...]) -> tuple[Symbol, Node]:
    if isinstance(result, Line):
        left = result.left.function if isinstance(result.left, Apply) else result.left
        return (left, result.right) if isinstance(left, Symbol) else _output(("value", result.right), axes)
    name, value = result
    return Symbol(name, tuple(axis for axis in axes if axis.key in value.free), value.shape), value
