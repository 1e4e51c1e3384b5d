"""Export a formula that was derived for one sample as a function of many, one to a row."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..tree import Declaration, Definition, Given, Givens, Node, Premise, Symbol
from ..tree.scope import all_keys, fresh, primed
from .derivation import Derivation
from .line import Formula, Line
from .rules.facts import Facts


def export_rows(
    notebook: Derivation,
    name: str,
    *outputs: Line | tuple[str, Node],
    summary: str,
    arguments: Mapping[str, Formula],
    axes: Sequence[str] = (),
) -> None:
    """Like `Derivation.export`, but the first argument, and all that depends on it, gains a leading sample index."""
    notebook.export(name, *outputs, summary=summary, arguments=arguments, axes=axes)
    export = notebook.exports.pop()
    facts, varying = Facts(export.givens), export.arguments[0][1].key
    moved = {varying, *(key for key in export.givens.definitions if varying in facts.reach([key]))}
    moved |= {symbol.key for symbol, value in export.outputs if varying in facts.reach(value.free)}
    written = [*(value for _, value in export.outputs), *(each.body for each in export.givens.definitions.values())]
    row, taken = Symbol("n"), all_keys(*written)
    row = fresh(row, taken) if row.key in taken else row

    def lift_symbol(symbol: Symbol) -> Symbol:
        if symbol.key not in moved:
            return symbol
        family = symbol.replace(indices=(row, *symbol.indices))
        # A point x must not become one of the samples x_n.
        return primed(family, taken) if family.key in taken else family

    def lift(node: Node) -> Node:
        return lift_symbol(node) if isinstance(node, Symbol) else node.map(lift)

    def lift_given(given: Given) -> Given:
        match given:
            case Premise(statement, every) if moved & statement.free.keys():
                return Premise(lift(statement), (row, *every))
            case Definition(symbol, body):
                return replace(given, symbol=lift_symbol(symbol), body=lift(body))
            case Declaration(symbol):
                return replace(given, symbol=lift_symbol(symbol))
        return given

    rows = Symbol(row.name.upper())
    rows = primed(rows, taken) if rows.key in taken else rows
    ranges = Declaration(rows, "size"), Declaration(row, "index", rows)
    notebook.exports.append(
        replace(
            export,
            arguments=tuple((key, lift_symbol(symbol)) for key, symbol in export.arguments),
            outputs=tuple((lift_symbol(symbol), lift(value)) for symbol, value in export.outputs),
            givens=Givens((*map(lift_given, export.givens), *ranges)),
            axes=(row, *export.axes),
            conditions=tuple(map(lift, export.conditions)),
        )
    )
