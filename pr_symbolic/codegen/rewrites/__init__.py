"""Rewrites a formula so that floating point keeps its digits. A rule only proposes: the kernel must agree."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ... import tree as t
from ...derive.rules.logarithms import write_densities
from ...kernel import Kernel
from ..signs import Signs
from .centring import centred, completed_squares
from .logarithms import Logarithms
from .quotients import quotients

Ranges = tuple[t.Declaration, ...]
"""The indices that are bound around a node."""


class Rewriter:
    def __init__(self, signs: Signs, kernel_givens: t.Givens) -> None:
        self._signs, self._givens = signs, kernel_givens
        self._kernels: dict[Ranges, Kernel] = {}
        self._verdicts: dict[tuple[t.Node, t.Node], bool] = {}

    def __call__(self, node: t.Node, indices: Iterable[t.Node] = ()) -> t.Node:
        """`indices` are those of the definition whose body this is."""
        ranges = tuple(
            t.Declaration(index, "index")
            for index in indices
            if isinstance(index, t.Symbol) and self._givens.domain(index.key) != "index"
        )
        return self._in_logarithms(self._uncancelled(node, ranges), ranges)

    def _uncancelled(self, node: t.Node, ranges: Ranges) -> t.Node:
        """From the leaves up, removes differences of nearly equal values."""
        node = _inside(node, ranges, self._uncancelled)
        facts = self._signs.facts
        if isinstance(node, t.Call) and node.name == "normal":
            return self._first_equal(node, [write_densities(node, facts)], ranges) or node
        for rule in (quotients, centred, completed_squares):
            while (better := self._first_equal(node, rule(node, facts), ranges)) is not None:
                node = better
        return node

    def _in_logarithms(self, node: t.Node, ranges: Ranges) -> t.Node:
        """From the root down, keeps exponents apart from what they scale."""
        proposal = Logarithms(self._signs).propose(node)
        better = self._first_equal(node, [proposal] if proposal else [], ranges)
        return _inside(better or node, ranges, self._in_logarithms)

    def _first_equal(self, node: t.Node, proposals: Iterable[t.Node], ranges: Ranges) -> t.Node | None:
        return next((each for each in proposals if each != node and self._is_equal(node, each, ranges)), None)

    def _is_equal(self, old: t.Node, new: t.Node, ranges: Ranges) -> bool:
        if (old, new) not in self._verdicts:
            if ranges not in self._kernels:
                self._kernels[ranges] = Kernel(self._givens.plus(*ranges))
            judgement = self._kernels[ranges].judge(t.Relation("=", old, new), explain=False)
            self._verdicts[old, new] = judgement.verdict.passed
        return self._verdicts[old, new]


def _inside(node: t.Node, ranges: Ranges, change: Callable[[t.Node, Ranges], t.Node]) -> t.Node:
    if isinstance(node, t.Symbol):
        return node
    if isinstance(node, t.Fold):
        ranges += (
            t.Declaration(node.index, "index", node.upper if isinstance(node.upper, t.Symbol | t.Number) else None),
        )
    elif isinstance(node, t.Table):
        ranges += tuple(
            t.Declaration(i, "index", size) for i, size in zip((node.row, node.column), node.shape, strict=True)
        )
    return node.map(lambda child: change(child, ranges))
