"""AdaBoost on decision stumps."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .generated.adaboost import adaboost_reweight, adaboost_vote, adaboost_weight, weighted_error
from .primitives.checks import Array, Sizes, require
from .splits import TIE, midway

__all__ = ["adaboost_fit", "adaboost_predict"]


class Stump(NamedTuple):
    """Predicts `sign` where `X[:, feature] > threshold`, and the other label elsewhere."""

    feature: int
    threshold: float
    sign: float

    def predict(self, X: Array) -> Array:
        return np.where(X[:, self.feature] > self.threshold, self.sign, -self.sign)


class Ensemble(NamedTuple):
    """The stump of each round, with its vote and its weighted error."""

    stumps: list[Stump]
    alphas: Array
    errors: Array
    features: int


def adaboost_fit(X: ArrayLike, y: ArrayLike, rounds: int = 50) -> Ensemble:
    """In each round, takes the stump with the least weighted error on the labels y in {−1, 1}.

    It stops early when no stump beats chance, which in the first round is a ValueError. A stump without a mistake
    would have an infinite vote, so it is returned alone, with a vote of 1.
    """
    sizes = Sizes()
    X, y = sizes.array("X", X, "N", "D"), sizes.array("y", y, "N", among=(-1, 1))
    rounds = sizes.count("rounds", rounds)
    search, weights = _StumpSearch(X), np.full(len(y), 1 / len(y))
    stumps, alphas, errors = [], [], []
    for _ in range(rounds):
        stump = search.best(weights * y)
        predictions = stump.predict(X)
        if (predictions == y).all():
            return Ensemble([stump], np.ones(1), np.zeros(1), X.shape[1])
        if (error := weighted_error(weights, y, predictions)) >= 0.5 - TIE:
            break
        stumps.append(stump)
        errors.append(error)
        alphas.append(adaboost_weight(error))
        weights = adaboost_reweight(weights, y, predictions, alphas[-1])
    require(bool(stumps), "X, y: no stump does better than chance, so boosting cannot start")
    return Ensemble(stumps, np.array(alphas), np.array(errors), X.shape[1])


def adaboost_predict(X: ArrayLike, ensemble: Ensemble) -> Array:
    """The label that wins the vote on each row. A tie gives −1."""
    X = Sizes().array("X", X, "N", ensemble.features)
    return np.where(adaboost_vote(ensemble.alphas, [stump.predict(X) for stump in ensemble.stumps]) > 0, 1, -1)


class _StumpSearch:
    """Sorts each column once, so that a round is one running sum."""

    def __init__(self, X: Array) -> None:
        self.order = X.T.argsort(axis=1)
        self.ordered = np.take_along_axis(X.T, self.order, axis=1)
        self.can_cut = self.ordered[:, :-1] < self.ordered[:, 1:]

    def best(self, signed: Array) -> Stump:
        """The least error is the most agreement, Σ wᵢ yᵢ Gᵢ. A constant prediction is a candidate too."""
        total = signed.sum()
        agreement = (total - 2 * signed[self.order[:, :-1]].cumsum(axis=1)) * self.can_cut
        strength = np.abs(agreement)
        if (most := strength.max(initial=0)) <= abs(total) + TIE:
            return Stump(0, -np.inf, 1.0 if total > 0 else -1.0)
        feature, last = divmod(int((strength >= most - TIE).argmax()), strength.shape[1])
        threshold = float(midway(*self.ordered[feature, last : last + 2]))
        return Stump(feature, threshold, float(np.sign(agreement[feature, last])))
