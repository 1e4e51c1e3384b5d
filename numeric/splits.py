"""How impure a set of samples is, and which attribute splits it best."""

from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .generated.decision_tree import entropy_by_row, gini_by_row, impurity_fall, relative_gain
from .primitives.checks import Array, Sizes, require

__all__ = ["best_split", "entropy", "gain_ratio", "gini", "information_gain"]

Criterion = Literal["gain", "gain_ratio", "gini"]

# Scores this close are a tie that rounding has broken.
TIE = 1e-12
# So many class counts are scored at once.
BLOCK = 1 << 15


class Split(NamedTuple):
    """The rows with `X[:, feature] <= threshold` go one way. With no threshold, each value goes its own way."""

    feature: int
    threshold: float | None
    score: float


def entropy(p: ArrayLike) -> float:
    """In bits, from the shares or the counts of the classes."""
    return float(entropy_by_row(_as_shares(p))[0])


def gini(p: ArrayLike) -> float:
    """The chance that two draws differ in class, from the shares or the counts of the classes."""
    return float(gini_by_row(_as_shares(p))[0])


def information_gain(attribute: ArrayLike, labels: ArrayLike) -> float:
    """The fall in entropy when each value of the attribute gets its own part."""
    return float(_scores(_read_table(attribute, labels), "gain")[0])


def gain_ratio(attribute: ArrayLike, labels: ArrayLike) -> float:
    """The information gain, over the entropy of the attribute itself."""
    table = _read_table(attribute, labels)
    require(table.shape[1] > 1, "attribute is constant, so it splits nothing")
    return float(_scores(table, "gain_ratio")[0])


def best_split(
    X: ArrayLike, labels: ArrayLike, criterion: Criterion = "gain", categorical: Collection[int] = ()
) -> Split | None:
    """The `feature`, `threshold` and `score` of the best split, or None if all the rows are equal.

    The score is the gain, the gain ratio or the fall in the Gini index. The columns listed in `categorical` split by
    value, and the others at a threshold. A tie goes to the first column, and then to the lowest threshold.
    """
    return choose_split(*read_problem(X, labels, criterion, categorical), criterion)


def read_problem(
    X: ArrayLike, labels: ArrayLike, criterion: str, categorical: Collection[int]
) -> tuple[Array, Array, Array]:
    """The samples, their classes, and a mark on each categorical column."""
    sizes = Sizes()
    X, labels = sizes.array("X", X, "N", "D"), sizes.labels("labels", labels, "N", classes="K")
    require(criterion in ("gain", "gain_ratio", "gini"), "criterion must be 'gain', 'gain_ratio' or 'gini'")
    columns = range(X.shape[1])
    listed = all(column in columns and not isinstance(column, bool | np.bool_) for column in categorical)
    require(listed, f"categorical must list columns of X by number, from 0 to {columns[-1]}")
    return X, labels, np.isin(columns, list(categorical))


def choose_split(X: Array, labels: Array, categorical: Array, criterion: Criterion) -> Split | None:
    present = np.bincount(labels) > 0
    members = (np.flatnonzero(present)[:, None] == labels).astype(np.intp)
    found = list(_threshold_splits(X, members, np.flatnonzero(~categorical), criterion))
    for feature in np.flatnonzero(categorical):
        if (table := _table(X[:, feature], labels)).shape[1] > 1:
            found.append(Split(int(feature), None, float(_scores(table, criterion)[0])))
    best = max((split.score for split in found), default=0.0)
    return min((split for split in found if split.score >= best - TIE), key=lambda split: split.feature, default=None)


def midway(low: float, high: float) -> float:
    """A threshold between two values. If they are adjacent floats, it is the lower."""
    middle = low / 2 + high / 2
    return float(middle if low <= middle < high else low)


def _threshold_splits(X: Array, members: Array, features: Array, criterion: Criterion) -> Iterator[Split]:
    """The best of each block of columns."""
    width = max(BLOCK // members.size, 1)
    for start in range(0, len(features), width):
        columns = X.T[features[start : start + width]]
        order, ordered = columns.argsort(axis=1), np.sort(columns, axis=1)
        if len(places := np.flatnonzero(ordered[:, :-1] < ordered[:, 1:])):
            running = members.take(order[:, :-1], axis=1).cumsum(axis=2).reshape(len(members), -1)
            counts = np.empty((len(members), 2, len(places)))
            counts[:, 0] = running if len(places) == running.shape[1] else running.take(places, axis=1)
            np.subtract(members.sum(axis=1, keepdims=True), counts[:, 0], out=counts[:, 1], dtype=float)
            scores = _scores(counts, criterion)
            best = (scores >= scores.max() - TIE).argmax()
            column, last = divmod(places[best], len(X) - 1)
            yield Split(int(features[start + column]), midway(*ordered[column, last : last + 2]), float(scores[best]))


def _scores(counts: Array, criterion: Criterion) -> Array:
    """`counts` has an axis for the classes, one for the parts and one for the candidate splits of one set.

    The long axis is last in memory, which makes the sums over the short ones quick.
    """
    impurity = gini_by_row if criterion == "gini" else entropy_by_row
    whole, sizes = counts[..., 0].sum(axis=1), counts.sum(axis=0)
    within = impurity((counts / sizes).reshape(len(counts), -1).T).reshape(sizes.shape).T
    shares = sizes.T / whole.sum()
    fall = impurity_fall(impurity(whole[None] / whole.sum())[0], shares, within).clip(0)
    return np.asarray(relative_gain(fall, entropy_by_row(shares)) if criterion == "gain_ratio" else fall)


def _as_shares(p: ArrayLike) -> Array:
    counts = Sizes().array("p", p, "K")
    require(counts.min() >= 0 and counts.max() > 0, "p must hold shares or counts: none negative, and not all 0")
    scaled = counts / counts.max()
    return np.asarray(scaled[None] / scaled.sum())


def _read_table(attribute: ArrayLike, labels: ArrayLike) -> Array:
    sizes = Sizes()
    return _table(sizes.array("attribute", attribute, "N"), sizes.labels("labels", labels, "N", classes="K"))


def _table(attribute: Array, labels: Array) -> Array:
    """The counts of the one split that gives each value its own part."""
    values, parts = np.unique(attribute, return_inverse=True)
    classes = labels.max() + 1
    return np.bincount(labels * len(values) + parts, minlength=classes * len(values)).reshape(classes, -1, 1)
