"""Which column splits a set of samples best, and where. All the sets at one depth of a tree are searched together."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .impurities import Criterion, count_table, numbered, table_score
from .primitives.blocks import row_blocks
from .primitives.checks import Array, Numbers, Sizes, require

__all__ = ["best_split"]

# Scores this close are a tie that rounding has broken.
TIE = 1e-12
# Entropies are added as whole multiples of 1/_GRID, which is quicker, and carries no rounding from set to set.
_GRID = 2.0**56


class Split(NamedTuple):
    """The rows with `X[:, feature] <= threshold` go one way. With no threshold, each value goes its own way."""

    feature: int
    threshold: float | None
    score: float


def best_split(
    X: ArrayLike, labels: ArrayLike, criterion: Criterion = "gain", categorical: Collection[int] = ()
) -> Split | None:
    """The `feature`, `threshold` and `score` of the best split, or None if all the rows are equal.

    The score is the gain, the gain ratio or the fall in the Gini index. The columns listed in `categorical` split by
    value, and the others at a threshold. A tie goes to the first column, and then to the lowest threshold.
    """
    return Frontier(X, labels, criterion, categorical).best_splits()[0]


def midway(low: Numbers, high: Numbers) -> Numbers:
    """A threshold between two values. If they are adjacent floats, it is the lower."""
    middle = low / 2 + high / 2
    return np.where((low <= middle) & (middle < high), middle, low)


class Frontier:
    """Sets of samples that are yet to be split. At first there is one, of all the samples.

    `rows` lists the samples set by set, and `counts` has the classes of each set. Each row of `_orders` lists them
    too, with each set sorted by one column. That sort is done once, and keeps its order when the sets are divided.
    """

    def __init__(self, X: ArrayLike, labels: ArrayLike, criterion: Criterion, categorical: Collection[int]) -> None:
        sizes = Sizes()
        self.X, labels = sizes.array("X", X, "N", "D"), sizes.labels("labels", labels, "N", classes="K")
        require(criterion in ("gain", "gain_ratio", "gini"), "criterion must be 'gain', 'gain_ratio' or 'gini'")
        columns = range(sizes["D"])
        listed = all(column in columns and not isinstance(column, bool | np.bool_) for column in categorical)
        require(listed, f"categorical must list columns of X by number, from 0 to {columns[-1]}")
        self._criterion, self._categorical = criterion, sorted({int(column) for column in categorical})
        self._features = np.delete(np.arange(len(columns)), self._categorical)
        counts = np.bincount(labels)
        self.classes = np.flatnonzero(counts)
        self.rows, self.counts = np.arange(len(labels)), counts[None, self.classes]
        # NumPy sorts integers of one or two bytes in linear time.
        self._labels = (np.cumsum(counts > 0) - 1).astype(np.min_scalar_type(len(self.classes)))[labels]
        self._orders = np.empty((len(self._features), len(labels)), np.intp)
        self._has_ties = np.empty(len(self._features), bool)
        for block in self._blocks():
            values = self.X.T[self._features[block]]
            self._orders[block] = values.argsort(axis=1)
            values.sort(axis=1)
            self._has_ties[block] = (values[:, :-1] == values[:, 1:]).any(axis=1)

    def best_splits(self) -> list[Split | None]:
        """One for each set."""
        sweep = _Sweep(self.counts, self._criterion)
        scores, places = np.full(len(self.counts), -np.inf), np.zeros(len(self.counts), np.intp)
        for block in self._blocks():
            order = self._orders[block]
            found = sweep.scores(self._labels.take(order))
            if self._has_ties[block].any():
                values = self.X[order, self._features[block, None]]
                np.copyto(found[:, :-1], -np.inf, where=values[:, :-1] == values[:, 1:])
            most, first = sweep.best(found)
            better = most > scores + TIE
            scores[better], places[better] = most[better], first[better] + block.start * len(self.rows)
        splits: list[Split | None] = [None] * len(scores)
        if len(cut := np.flatnonzero(scores > -np.inf)):
            column, last = np.divmod(places[cut], len(self.rows))
            features = self._features[column]
            thresholds = midway(*(self.X[self._orders[column, each], features] for each in (last, last + 1)))
            fields = (each.tolist() for each in (features, thresholds, np.maximum(scores[cut], 0)))
            for place, split in zip(cut.tolist(), map(Split, *fields), strict=True):
                splits[place] = split
        if self._categorical:
            return list(map(self._or_by_value, splits, np.split(self.rows, sweep.starts[1:])))
        return splits

    def _or_by_value(self, by_threshold: Split | None, rows: Array) -> Split | None:
        found = [by_threshold] if by_threshold else []
        for feature in self._categorical:
            if len(table := count_table(self.X[rows, feature], self._labels[rows])) > 1:
                found.append(Split(feature, None, table_score(table, self._criterion)))
        best = max((split.score for split in found), default=0.0)
        return min((each for each in found if each.score >= best - TIE), key=lambda each: each.feature, default=None)

    def divide(self, splits: list[Split | None]) -> tuple[Array, Array, Array]:
        """Gives the set, the branch and the class counts of each part. Those of two classes or more are the new sets.

        A branch is a value of a categorical column, or 0 up to a threshold and 1 above it.
        """
        owners = np.repeat(np.arange(len(splits)), self.counts.sum(axis=1))
        features = np.array([split.feature if split else 0 for split in splits])
        # No row is above an infinite threshold, so a set with no split has one part, which is dropped.
        thresholds = np.array([split.threshold if split else np.inf for split in splits], float)[owners]
        values = self.X[self.rows, features[owners]]
        branches, turns = np.array([0.0, 1.0]), values > thresholds
        if self._categorical:
            branches, turns = np.unique(np.where(np.isnan(thresholds), values, turns), return_inverse=True)
        keys, parts = numbered(turns * len(splits) + owners)
        cells = parts * len(self.classes) + self._labels.take(self.rows)
        counts = np.bincount(cells, minlength=len(keys) * len(self.classes)).reshape(len(keys), -1)
        sets = keys % len(splits)
        real = np.array([split is not None for split in splits])[sets]
        kept = real & is_mixed(counts)
        self.counts = counts[kept]
        # Digit by digit, this is a stable sort by the branch. So each part stays together, and in order.
        by_row = np.zeros(len(self.X), np.intp)
        by_row[self.rows] = np.where(kept[parts], turns, -1)
        for digit in range(max(len(branches) - 1, 1).bit_length()):
            digits = np.where(by_row < 0, -1, by_row >> digit & 1).astype(np.int8)
            rows = _zeros_then_ones(self.rows[None], digits)[0]
            for block in self._blocks() if len(rows) else ():
                self._orders[block, : len(rows)] = _zeros_then_ones(self._orders[block], digits)
            self.rows, self._orders = rows, self._orders[:, : len(rows)]
        return sets[real], branches[keys[real] // len(splits)], counts[real]

    def _blocks(self) -> Iterator[slice]:
        return row_blocks(len(self._features), 4 * len(self.rows))


def is_mixed(counts: Array) -> Array:
    return np.asarray(counts.max(axis=1) < counts.sum(axis=1))


class _Sweep:
    """Scores every cut of sorted sets by running sums, at a cost that does not grow with the number of classes.

    n samples with the class counts c have the Gini index 1 − Σc²/n², and the entropy (n log n − Σ c log c)/n. As the
    cut passes a sample, one term of each side's sum changes, by a step that depends only on how many of its class
    came before it. So one list of steps serves every column.
    """

    def __init__(self, counts: Array, criterion: Criterion) -> None:
        self._sizes = sizes = counts.sum(axis=1)
        self.starts = sizes.cumsum() - sizes
        # By sample, class by class and then set by set: how many of its class in its set come before it and after it.
        runs = counts.T.ravel()
        before = _counting(runs)
        after = np.repeat(runs - 1, runs) - before
        n, left = np.repeat(sizes * 1.0, sizes), _counting(sizes) + 1.0
        right = np.maximum(n - left, 1)
        if criterion == "gini":
            squares = np.square(counts).sum(axis=1)
            self._sums = [
                (2 * before + 1, np.append(0, -squares[:-1]), 1 / (left * n)),
                (-2 * after - 1, squares, 1 / (right * n)),
            ]
            self._rest = np.repeat(-squares / sizes**2, sizes)
        else:
            table = _c_log_c(np.arange(runs.max() + 1.0))
            unit = np.repeat(np.tile(_GRID / sizes, counts.shape[1]), runs)
            terms = [(table[c] * unit).astype(np.int64) for c in (before + 1, before, after, after + 1)]
            spread = -_c_log_c(left / n) - _c_log_c(right / n)
            scale = 1 / np.maximum(spread, TIE) if criterion == "gain_ratio" else 1.0
            self._sums = [(terms[0] - terms[1] + terms[2] - terms[3], np.zeros_like(sizes), scale / _GRID)]
            self._rest = spread * scale
        self._rest[self.starts + sizes - 1] = -np.inf

    def scores(self, labels: Array) -> Array:
        """Of the cut after each sample, from a row of labels for each column. After the last of a set it is −∞."""
        places, scores = labels.argsort(axis=1, kind="stable"), self._rest
        places += np.arange(0, labels.size, labels.shape[1])[:, None]
        running = np.empty(labels.shape, np.int64)
        for steps, restarts, weights in self._sums:
            running.ravel()[places.ravel()] = steps[None].repeat(len(labels), axis=0).ravel()
            running[:, self.starts] += restarts
            part = running.cumsum(axis=1, out=running) * weights
            scores = np.add(part, scores, out=part)
        return np.asarray(scores)

    def best(self, scores: Array) -> tuple[Array, Array]:
        """For each set, the highest score and its first place in the flattened rows."""
        most = np.maximum.reduceat(scores, self.starts, axis=1)
        floor = most.max(axis=0) - TIE
        row = (most >= floor).argmax(axis=0)
        places = np.repeat(row * scores.shape[1], self._sizes) + np.arange(scores.shape[1])
        near = scores.take(places) >= np.repeat(floor, self._sizes)
        first = np.minimum.reduceat(np.where(near, places, scores.size), self.starts)
        return scores.take(first), first


def _zeros_then_ones(orders: Array, digits: Array) -> Array:
    """Each row's samples that have the digit 0, and then those that have 1. Any others are dropped."""
    flat = orders.ravel()
    own = digits.take(flat)
    return np.concatenate([flat.compress(own == digit).reshape(len(orders), -1) for digit in (0, 1)], axis=1)


def _counting(runs: Array) -> Array:
    """0, 1, 2, ... afresh in each run."""
    return np.asarray(np.arange(runs.sum()) - np.repeat(runs.cumsum() - runs, runs))


def _c_log_c(c: Array) -> Array:
    return np.asarray(c * np.log2(c + (c == 0)))
