"""Scores of a classifier. This module counts, and the generated formulas do the rest."""

import numpy as np
from numpy.typing import ArrayLike

from .generated.classification_metrics import (
    accuracy_from_counts,
    f_score_from_counts,
    precision_from_counts,
    recall_from_counts,
)
from .generated.roc_pr_auc import roc_point
from .primitives.checks import Array, Sizes, require

__all__ = ["accuracy", "confusion_matrix", "f_score", "pr_curve", "precision", "recall", "roc_curve"]

MOST_CLASSES = 10_000


def confusion_matrix(y_true: ArrayLike, y_pred: ArrayLike) -> Array:
    """Entry (i, j) counts the samples of class i that were given class j. There are at least two classes."""
    truth, decided = _labels(y_true, y_pred)
    classes = max(int(truth.max()), int(decided.max()), 1) + 1
    require(classes <= MOST_CLASSES, f"y_true, y_pred: a confusion matrix has at most {MOST_CLASSES} classes")
    return np.bincount(truth * classes + decided, minlength=classes**2).reshape(classes, classes)


def accuracy(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The share of samples that were given their own class, among any number of classes."""
    truth, decided = _labels(y_true, y_pred)
    true = np.count_nonzero(truth == decided)
    # Accuracy does not tell positives from negatives, so every decision may count as positive.
    return float(accuracy_from_counts(TP=true, FP=len(truth) - true, TN=0, FN=0))


def precision(y_true: ArrayLike, y_pred: ArrayLike, positive: int = 1) -> float:
    """Of the samples that were given the class `positive`, the share that belong to it."""
    TP, FP, _ = _counts(y_true, y_pred, positive)
    require(TP + FP > 0, f"y_pred never gives class {positive}, so the precision is undefined")
    return float(precision_from_counts(TP, FP))


def recall(y_true: ArrayLike, y_pred: ArrayLike, positive: int = 1) -> float:
    """Of the samples in the class `positive`, the share that were given it."""
    TP, _, FN = _counts(y_true, y_pred, positive)
    require(TP + FN > 0, f"y_true has no sample of class {positive}, so the recall is undefined")
    return float(recall_from_counts(TP, FN))


def f_score(y_true: ArrayLike, y_pred: ArrayLike, a: float = 1.0, positive: int = 1) -> float:
    """The harmonic mean of precision and recall for the class `positive`, where recall has a² times the weight."""
    TP, FP, FN = _counts(y_true, y_pred, positive)
    require(TP + FP + FN > 0, f"y_true, y_pred: neither has class {positive}, so the F-score is undefined")
    return float(f_score_from_counts(TP, FP, FN, Sizes().number("a", a)))


def roc_curve(y: ArrayLike, scores: ArrayLike) -> tuple[Array, Array, Array]:
    """The false and the true positive rates, and the thresholds, which fall from infinity through each score.

    y holds 0 and 1. A sample is called positive if its score is at least the threshold.
    """
    TP, FP, thresholds = _counts_by_threshold(y, scores)
    require(FP[-1] > 0, "y has no negative sample, so the false positive rate is undefined")
    return *roc_point(TP, FP, FP[-1] - FP, TP[-1] - TP), thresholds


def pr_curve(y: ArrayLike, scores: ArrayLike) -> tuple[Array, Array, Array]:
    """The precisions, the recalls and the thresholds, which fall through each score.

    y holds 0 and 1. A sample is called positive if its score is at least the threshold.
    """
    TP, FP, thresholds = (each[1:] for each in _counts_by_threshold(y, scores))
    return precision_from_counts(TP, FP), recall_from_counts(TP, TP[-1] - TP), thresholds


def _labels(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[Array, Array]:
    sizes = Sizes()
    return sizes.labels("y_true", y_true, "N", classes="K"), sizes.labels("y_pred", y_pred, "N", classes="L")


def _counts(y_true: ArrayLike, y_pred: ArrayLike, positive: int) -> tuple[int, int, int]:
    """TP, FP and FN, for one class against all the others."""
    positive = Sizes().count("positive", positive, least=0)
    truth, decided = (labels == positive for labels in _labels(y_true, y_pred))
    TP, positives, called = (int(np.count_nonzero(each)) for each in (truth & decided, truth, decided))
    return TP, called - TP, positives - TP


def _counts_by_threshold(y: ArrayLike, scores: ArrayLike) -> tuple[Array, Array, Array]:
    """TP, FP and the threshold, at infinity and then at each distinct score."""
    sizes = Sizes()
    y, scores = sizes.labels("y", y, "N", classes=2), sizes.array("scores", scores, "N")
    require(y.any(), "y has no positive sample, so the true positive rate is undefined")
    order = scores.argsort()[::-1]
    falling = scores[order]
    last_of_ties = np.flatnonzero(np.append(falling[1:] != falling[:-1], True))
    TP = y[order].cumsum()[last_of_ties]
    return np.append(0.0, TP), np.append(0.0, last_of_ties + 1 - TP), np.append(np.inf, falling[last_of_ties])
