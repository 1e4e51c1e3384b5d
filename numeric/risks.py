"""The losses by name, and the risks that average them."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .generated.risk_minimisation import absolute_loss, log_loss, mean_loss, penalised_risk, squared_loss, zero_one_loss
from .primitives.checks import Array, Numbers, Sizes, require

__all__ = ["empirical_risk", "loss", "structural_risk"]

Kind = Literal["zero_one", "squared", "absolute", "log"]


def loss(y: ArrayLike, predictions: ArrayLike, kind: Kind = "squared") -> Array:
    """The loss on each sample.

    For the log loss, y holds classes from 0, and `predictions` a row of class probabilities for each sample.
    With two classes, it may hold just the probability of class 1.
    """
    pointwise: dict[str, Callable[[Array, Array], Numbers]] = {
        "zero_one": zero_one_loss,
        "squared": squared_loss,
        "absolute": absolute_loss,
    }
    if kind == "log":
        return np.asarray(log_loss(_probability_of_truth(y, predictions)))
    require(kind in pointwise, f"kind must be 'zero_one', 'squared', 'absolute' or 'log', not {kind!r}")
    sizes = Sizes()
    y, predictions = sizes.array("y", y, "N", scan=False), sizes.array("predictions", predictions, "N", scan=False)
    return np.asarray(pointwise[kind](y, predictions))


def empirical_risk(y: ArrayLike, predictions: ArrayLike, kind: Kind = "squared") -> float:
    """The mean of `loss`."""
    return mean_loss(loss(y, predictions, kind))


def structural_risk(
    y: ArrayLike, predictions: ArrayLike, complexity: float, lambda_: float, kind: Kind = "squared"
) -> float:
    """The empirical risk, plus `lambda_` times the complexity of the predictor."""
    return float(
        penalised_risk(empirical_risk(y, predictions, kind), Sizes().number("complexity", complexity), lambda_)
    )


def _probability_of_truth(y: ArrayLike, predictions: ArrayLike) -> Array:
    sizes = Sizes()
    P = sizes.numbers("predictions", predictions)
    P = sizes.array("predictions", np.column_stack([1 - P, P]) if P.ndim == 1 else P, "N", "K")
    require((P >= 0).all() and np.abs(P.sum(axis=1) - 1).max() <= 1e-6, "predictions must hold probabilities")
    truth = P[np.arange(len(P)), sizes.labels("y", y, "N", classes="K")]
    require(truth > 0, "predictions: a true class has the probability 0, so the log loss is infinite")
    return np.asarray(truth)
