"""A decision tree, grown by gain, gain ratio or the Gini index."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .primitives.checks import Array, Sizes
from .splits import Criterion, Split, choose_split, read_problem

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
    X, labels, by_value = read_problem(X, labels, criterion, categorical)
    deepest = len(X) if max_depth is None else Sizes().count("max_depth", max_depth, least=0)
    nodes: list[TreeNode] = []
    waiting = {0: (np.arange(len(X)), 0)}
    while waiting:
        rows, depth = waiting.pop(len(nodes))
        counts = np.bincount(labels[rows])
        nodes.append(node := TreeNode(int(counts.argmax())))
        if depth < deepest and counts.max() < len(rows):
            node.split = choose_split(X[rows], labels[rows], by_value, criterion)
        if node.split is not None:
            branches = _branches(X, rows, node.split)
            for branch in np.unique(branches):
                place = node.children[float(branch)] = len(nodes) + len(waiting)
                waiting[place] = rows[branches == branch], depth + 1
    return Tree(nodes, X.shape[1])


def decision_tree_predict(X: ArrayLike, tree: Tree) -> Array:
    """A class for each row. A categorical value that a node never saw gets that node's commonest class."""
    X = Sizes().array("X", X, "N", tree.features)
    predictions = np.empty(len(X), np.intp)
    waiting = [(tree.nodes[0], np.arange(len(X)))]
    while waiting:
        node, rows = waiting.pop()
        predictions[rows] = node.label
        if node.split is not None and len(rows):
            branches = _branches(X, rows, node.split)
            waiting += ((tree.nodes[place], rows[branches == branch]) for branch, place in node.children.items())
    return predictions


def _branches(X: Array, rows: Array, split: Split) -> Array:
    values = X[rows, split.feature]
    return np.asarray(values if split.threshold is None else values > split.threshold)
