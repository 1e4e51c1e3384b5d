"""Shorthand that has one meaning in an objective, although to the letter it has none or another."""

from __future__ import annotations

from collections.abc import Iterable

from ... import tree as t
from ...tree import build
from ...tree.scope import all_keys, primed
from ..derivation import Derivation
from ..wording import maths


def in_full(node: t.Node, d: Derivation, remarks: list[str]) -> t.Node:
    """Writes out a scalar that is added to a column, a maximum with one, and the softmax."""
    match node := node.map(lambda child: in_full(child, d, remarks)):
        case t.Add() | t.Relation("<" | "<=" | ">" | ">=") if size := _length(p for p in node.children if p != t.ZERO):
            remarks.append("A scalar beside a vector stands for that number in each entry.")
            return node.map(lambda part: build.mul(part, t.Ones(size)) if part.is_scalar else part)
        case t.Call("max" | "min" as name, (first, second)) if _length((first, second)):
            bound, column = (first, second) if first.is_scalar else (second, first)
            taken = all_keys(node) | d.givens.declarations.keys() | d.givens.definitions.keys()
            letter = t.Symbol("z") if ("z", 0) not in bound.free else primed(t.Symbol("z"), bound.free)
            function = next((t.Symbol(each) for each in "hgrq" if (each, 0) not in taken), primed(letter, taken))
            d.given(t.Definition(function, t.Call(name, (bound, letter)), (letter,)))
            remarks.append(f"The function {maths(function)} acts on each entry.")
            return t.Apply(function.replace(declared=column.shape), (column,))
        case t.Opaque(_, (t.Symbol("softmax"), scores)) if scores.shape.columns == t.ONE:
            powers = build.call("exp", scores)
            return t.Div(powers, t.Mul((t.Transpose(t.Ones(scores.shape.rows)), powers)))
    return node


def _length(parts: Iterable[t.Node]) -> t.Node | None:
    """That of the columns among these, if there are scalars too."""
    shapes = {part.shape for part in parts}
    columns = [shape.rows for shape in shapes if shape.is_vector and shape.columns == t.ONE]
    return columns[0] if len(shapes) == 2 and t.SCALAR in shapes and columns else None
