"""Hold-out, K-fold and leave-one-out validation of the ridge fit. Each gives the mean squared error on unseen rows."""

import math
from collections.abc import Iterable
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike

from .generated.cross_validation import leverages, loo_residuals, prediction_error
from .generated.polynomial_ridge import ridge_fit
from .primitives.checks import Array, Sizes, checked, require
from .primitives.regression import condensed_rows

__all__ = ["holdout_error", "kfold_error", "loo_error"]

# Nearer to 1 than this, a leverage leaves too few digits in 1 - h.
LEVERAGE_MARGIN = 1e-5


def holdout_error(
    Phi: ArrayLike, t: ArrayLike, lambda_: float = 0.0, test_size: float = 0.25, repeats: int = 10, seed: int = 0
) -> float:
    """The mean over `repeats` random test sets. Each holds the share `test_size` of the rows, rounded up."""
    Phi, t, lambda_ = _read(Phi, t, lambda_)
    sizes = Sizes()
    share, repeats = sizes.number("test_size", test_size, above=0, below=1), sizes.count("repeats", repeats)
    held = math.ceil(share * len(t))
    require(held < len(t), "test_size leaves no row to fit")
    random = _random(seed)
    return float(np.mean(_errors(Phi, t, lambda_, (random.permutation(len(t))[:held] for _ in range(repeats)))))


@checked
def kfold_error(Phi: ArrayLike, t: ArrayLike, lambda_: float = 0.0, K: int = 5, seed: int | None = None) -> float:
    """The mean over K folds of consecutive rows. With a `seed`, the rows are shuffled first."""
    Phi, t, lambda_ = _read(Phi, t, lambda_)
    K = Sizes().count("K", K, least=2)
    require(len(t) >= K, f"K must be at most the number of rows, {len(t)}")
    if seed is not None:
        order = _random(seed).permutation(len(t))
        Phi, t = Phi.take(order, axis=0), t[order]
    folds = list(zip(np.array_split(Phi, K), np.array_split(t, K), strict=True))
    # Each fold is in all the fits but one, so it is condensed once for them all.
    rows, targets = zip(*(condensed_rows(*fold) for fold in folds), strict=True)
    ends = list(accumulate(map(len, rows), initial=0))
    if ends[-1] < len(t):
        Phi, t = np.concatenate(rows), np.concatenate(targets)
    fits = (_fit(np.delete(Phi, own, axis=0), np.delete(t, own), lambda_) for own in map(slice, ends, ends[1:]))
    return float(np.mean([prediction_error(*fold, w) for fold, w in zip(folds, fits, strict=True)]))


@checked
def loo_error(Phi: ArrayLike, t: ArrayLike, lambda_: float = 0.0) -> float:
    """The mean over the rows, each left out in turn. One fit gives all the errors."""
    Phi, t, lambda_ = _read(Phi, t, lambda_)
    fitted = Phi @ ridge_fit(Phi, t, lambda_)
    h = leverages(Phi, lambda_)
    extreme = h > 1 - LEVERAGE_MARGIN
    errors = loo_residuals(t, fitted, np.where(extreme, 0, h)) ** 2
    errors[extreme] = _errors(Phi, t, lambda_, np.flatnonzero(extreme)[:, None])
    return float(errors.mean())


def _read(Phi: ArrayLike, t: ArrayLike, lambda_: float) -> tuple[Array, Array, float]:
    sizes = Sizes()
    Phi, t = sizes.array("Phi", Phi, "N", "D"), sizes.array("t", t, "N")
    lambda_ = sizes.number("lambda_", lambda_, at_least=0)
    require(len(t) > 1, "Phi needs two rows: one to fit, and one to test")
    return Phi, t, lambda_


def _random(seed: int) -> np.random.RandomState:
    """NumPy never changes this generator's stream, and scikit-learn draws the same splits from it."""
    return np.random.RandomState(Sizes().count("seed", seed, least=0))


def _errors(Phi: Array, t: Array, lambda_: float, test_sets: Iterable[Array]) -> list[float]:
    errors = []
    for test in test_sets:
        kept = np.ones(len(t), bool)
        kept[test] = False
        w = _fit(Phi.compress(kept, axis=0), t.compress(kept), lambda_)
        errors.append(prediction_error(Phi.compress(~kept, axis=0), t.compress(~kept), w))
    return errors


def _fit(Phi: Array, t: Array, lambda_: float) -> Array:
    try:
        return ridge_fit(Phi, t, lambda_)
    except ValueError as error:
        raise ValueError(f"{error}, once a test set is left out") from None
