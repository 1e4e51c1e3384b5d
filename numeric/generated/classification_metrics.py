"""Accuracy, precision, recall and the F-score.

Written by `pr-symbolic generate`. Do not edit.
"""

from numpy.typing import ArrayLike

from ..primitives.checks import Numbers, Sizes, checked, nonzero


@checked
def accuracy_from_counts(TP: ArrayLike, FP: ArrayLike, TN: ArrayLike, FN: ArrayLike) -> Numbers:
    """The share of decisions that are true.

    Returns:
        accuracy = (TP + TN)/(TP + TN + FP + FN)

    Arguments:
        TP: TP, a number, at least 0
        FP: FP, a number, at least 0
        TN: TN, a number, at least 0
        FN: FN, a number, at least 0

    Derived in `pr-symbolic derive classification-metrics`.
    """
    sizes = Sizes()
    TP = sizes.numbers("TP", TP, scan=False, at_least=0)
    FP = sizes.numbers("FP", FP, at_least=0)
    TN = sizes.numbers("TN", TN, scan=False, at_least=0)
    FN = sizes.numbers("FN", FN, at_least=0)
    t1 = TP + TN
    accuracy = t1 / nonzero(t1 + FP + FN, "TP, FP, TN, FN: TP + TN + FP + FN is zero, and the formula divides by it")
    return sizes.spread(accuracy)


@checked
def precision_from_counts(TP: ArrayLike, FP: ArrayLike) -> Numbers:
    """The share of positive decisions that are true.

    Returns:
        precision = TP/(TP + FP)

    Arguments:
        TP: TP, a number, at least 0
        FP: FP, a number, at least 0

    Derived in `pr-symbolic derive classification-metrics`.
    """
    sizes = Sizes()
    TP = sizes.numbers("TP", TP, scan=False, at_least=0)
    FP = sizes.numbers("FP", FP, at_least=0)
    precision = TP / nonzero(TP + FP, "TP, FP: TP + FP is zero, and the formula divides by it")
    return sizes.spread(precision)


@checked
def recall_from_counts(TP: ArrayLike, FN: ArrayLike) -> Numbers:
    """The share of positive samples that are found.

    Returns:
        recall = TP/(TP + FN)

    Arguments:
        TP: TP, a number, at least 0
        FN: FN, a number, at least 0

    Derived in `pr-symbolic derive classification-metrics`.
    """
    sizes = Sizes()
    TP = sizes.numbers("TP", TP, scan=False, at_least=0)
    FN = sizes.numbers("FN", FN, at_least=0)
    recall = TP / nonzero(TP + FN, "TP, FN: TP + FN is zero, and the formula divides by it")
    return sizes.spread(recall)


@checked
def f_score_from_counts(TP: ArrayLike, FP: ArrayLike, FN: ArrayLike, a: ArrayLike) -> Numbers:
    """The weighted harmonic mean of precision and recall.

    Returns:
        F = (a² + 1) TP/((a² + 1) TP + a² · FN + FP)

    Arguments:
        TP: TP, a number, at least 0
        FP: FP, a number, at least 0
        FN: FN, a number, at least 0
        a: a, a number, above 0

    Derived in `pr-symbolic derive classification-metrics`.
    """
    sizes = Sizes()
    TP = sizes.numbers("TP", TP, scan=False, at_least=0)
    FP = sizes.numbers("FP", FP, at_least=0)
    FN = sizes.numbers("FN", FN, at_least=0)
    a = sizes.numbers("a", a, scan=False, above=0)
    t1 = a**2
    t2 = (t1 + 1) * TP
    t3 = t2 + t1 * FN + FP
    F = t2 / nonzero(t3, "TP, FP, FN, a: (a² + 1) TP + a² · FN + FP is zero, and the formula divides by it")
    return sizes.spread(F)
