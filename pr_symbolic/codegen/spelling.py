"""Writes out the notation that has no array operation of its own: calls of defined functions, and derivatives."""

from dataclasses import replace

from .. import tree as t
from ..derive.records import Export
from ..derive.rules.differentiate import differentiate
from ..derive.rules.facts import Facts
from ..notation.text import to_text
from ..tree.build import call
from ..tree.scope import all_keys, fresh
from ..tree.unfold import Unfolder


def spelt_out(export: Export) -> Export:
    facts = Facts(export.givens)

    def spell(node: t.Node) -> t.Node:
        match node:
            case t.Derivative(body, variable):
                return spell(differentiate(Unfolder(export.givens)(spell(body)), facts, variable).value)
            case t.At(body, variable, value):
                return t.substitute_family(spell(body), variable, spell(value))
            case t.Pow(t.Constant("e"), exponent):
                return call("exp", spell(exponent))
            case t.Apply(function) if function.key not in export.givens.definitions:
                raise t.Unsupported(f"the function {to_text(function)} has no definition")
            case t.Apply():
                return spell(_body(node, facts))
        return node.map(spell)

    used = facts.reach(key for _, node in export.outputs for key in node.free)

    def given(item: t.Given) -> t.Given:
        return (
            replace(item, body=spell(item.body)) if isinstance(item, t.Definition) and item.symbol.key in used else item
        )

    outputs = tuple((symbol, spell(node)) for symbol, node in export.outputs)
    return replace(export, outputs=outputs, givens=t.Givens(tuple(map(given, export.givens))))


def _body(node: t.Apply, facts: Facts) -> t.Node:
    """A function of one scalar applies to a vector or a matrix entry by entry."""
    parameters, first = facts.givens.definitions[node.function.key].parameters, node.arguments[0]
    if len(parameters) != len(node.arguments):
        raise t.Unsupported(f"{to_text(node.function)} takes {len(parameters)} arguments, not {len(node.arguments)}")
    if len(parameters) > 1 or first.is_scalar or not parameters[0].is_scalar:
        return facts.meaning(node) or node
    taken = all_keys(node, facts.givens.definitions[node.function.key].body)
    row = fresh(t.Symbol("i"), taken)
    column = fresh(row, taken | {row.key})
    indices = tuple(index for index, size in zip((row, column), first.shape, strict=True) if size != t.ONE)
    entry = t.Apply(node.function.replace(declared=t.SCALAR), (t.Entry(first, indices),))
    return t.Table(row, column, first.shape, entry)
