"""A decision tree, grown by gain, gain ratio or the Gini index."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .impurities import Criterion
from .primitives.checks import Array, Sizes
from .splits import Frontier, Split, is_mixed

__all__ = ["decision_tree_fit", "decision_tree_predict"]


@dataclass
class TreeNode:
    """`label` is the commonest class here. A leaf has no `split`.

    `children` gives the place in the tree of each part: by its value, or 0 up to a threshold and 1 above it.
    """

    label: int
    split: Split | None = None
    children: dict[float, int] = field(default_factory=dict)


class Tree(NamedTuple):
    """The root is first, and each node comes before its children."""

    nodes: list[TreeNode]
    features: int


def decision_tree_fit(
    X: ArrayLike,
    labels: ArrayLike,
    criterion: Criterion = "gain",
    max_depth: int | None = None,
    categorical: Collection[int] = (),
) -> Tree:
    """Applies `best_split` again and again, until a part holds one class, has equal rows, or is at `max_depth`."""
    frontier = Frontier(X, labels, criterion, categorical)
    deepest = len(frontier.X) if max_depth is None else Sizes().count("max_depth", max_depth, least=0)
    nodes = [TreeNode(int(frontier.classes[frontier.counts.argmax()]))]
    growing = list(compress(nodes, is_mixed(frontier.counts)))
    for _ in range(deepest):
        if not growing:
            break
        splits = frontier.best_splits()
        for node, split in zip(growing, splits, strict=True):
            node.split = split
        parents, branches, counts = frontier.divide(splits)
        for place, (parent, branch) in enumerate(zip(parents.tolist(), branches.tolist(), strict=True), len(nodes)):
            growing[parent].children[branch] = place
        children = list(map(TreeNode, frontier.classes[counts.argmax(axis=1)].tolist()))
        nodes += children
        growing = list(compress(children, is_mixed(counts)))
    return Tree(nodes, frontier.X.shape[1])


def decision_tree_predict(X: ArrayLike, tree: Tree) -> Array:
    """A class for each row. A categorical value that a node never saw gets that node's commonest class."""
    X = Sizes().array("X", X, "N", tree.features)
    predictions = np.empty(len(X), np.intp)
    waiting = [(tree.nodes[0], np.arange(len(X)))]
    while waiting:
        node, rows = waiting.pop()
        predictions[rows] = node.label
        if node.split is not None and len(rows):
            values, threshold = X[rows, node.split.feature], node.split.threshold
            branches = values if threshold is None else values > threshold
            waiting += ((tree.nodes[place], rows[branches == branch]) for branch, place in node.children.items())
    return predictions
