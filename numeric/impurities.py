"""How impure a set of samples is, and how much purer its parts are."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .generated.decision_tree import entropy_by_row, gini_by_row, impurity_fall, relative_gain
from .primitives.checks import Array, Sizes, require

__all__ = ["entropy", "gain_ratio", "gini", "information_gain"]

Criterion = Literal["gain", "gain_ratio", "gini"]


def entropy(p: ArrayLike) -> float:
    """In bits, from the shares or the counts of the classes."""
    return float(entropy_by_row(_as_shares(p))[0])


def gini(p: ArrayLike) -> float:
    """The chance that two draws differ in class, from the shares or the counts of the classes."""
    return float(gini_by_row(_as_shares(p))[0])


def information_gain(attribute: ArrayLike, labels: ArrayLike) -> float:
    """The fall in entropy when each value of the attribute gets its own part."""
    return table_score(_read_table(attribute, labels), "gain")


def gain_ratio(attribute: ArrayLike, labels: ArrayLike) -> float:
    """The information gain, over the entropy of the attribute itself."""
    table = _read_table(attribute, labels)
    require(len(table) > 1, "attribute is constant, so it splits nothing")
    return table_score(table, "gain_ratio")


def count_table(attribute: Array, labels: Array) -> Array:
    """A row for each value of the attribute, and a column for each class."""
    (values, parts), classes = numbered(attribute), int(labels.max()) + 1
    return np.bincount(parts * classes + labels, minlength=len(values) * classes).reshape(-1, classes)


def numbered(values: Array) -> tuple[Array, Array]:
    """The different values in order, and the place of each value among them. Small whole numbers need no sort."""
    if values.min() >= 0 and values.max() <= 2 * len(values) and ((whole := values.astype(np.intp)) == values).all():
        present = np.bincount(whole) > 0
        return np.flatnonzero(present), (present.cumsum() - 1).take(whole)
    return np.unique(values, return_inverse=True)


def table_score(table: Array, criterion: Criterion) -> float:
    """Of the split whose parts are the rows of the table."""
    impurity = gini_by_row if criterion == "gini" else entropy_by_row
    sizes = table.sum(axis=1)
    whole, shares = table.sum(axis=0)[None] / sizes.sum(), sizes[None] / sizes.sum()
    fall = max(impurity_fall(impurity(whole)[0], shares, impurity(table / sizes[:, None])[None])[0], 0.0)
    return float(relative_gain(fall, entropy_by_row(shares)[0]) if criterion == "gain_ratio" else fall)


def _as_shares(p: ArrayLike) -> Array:
    counts = Sizes().array("p", p, "K")
    largest = counts.max()
    require(counts.min() >= 0 and largest > 0, "p must hold shares or counts: none negative, and not all 0")
    scaled = counts if largest < 1e250 else counts / largest
    return np.asarray(scaled[None] / scaled.sum())


def _read_table(attribute: ArrayLike, labels: ArrayLike) -> Array:
    sizes = Sizes()
    return count_table(sizes.array("attribute", attribute, "N"), sizes.labels("labels", labels, "N", classes="K"))
