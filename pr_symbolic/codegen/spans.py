"""The range of an index, and the arithmetic on its ends."""

from __future__ import annotations

from typing import NamedTuple

from .. import tree as t
from ..tree.build import add, neg, number, rational, terms_of


class Span(NamedTuple):
    """The numbers that an index runs over."""

    first: int
    last: t.Node

    @property
    def size(self) -> t.Node:
        return plus(self.last, 1 - self.first)


def offset(node: t.Node) -> tuple[t.Node, int]:
    """Splits `N - 1` into N and -1. What is left of a bare number is 0."""
    rest, step = list[t.Node](), 0
    for term in terms_of(node):
        if (value := rational(term)) is not None and value.denominator == 1:
            step += int(value)
        elif neg(term) in rest:
            rest.remove(neg(term))
        else:
            rest.append(term)
    return add(*rest), step


def plus(node: t.Node, step: int) -> t.Node:
    base, own = offset(node)
    return add(base, number(own + step))
