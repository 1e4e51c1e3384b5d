"""Accuracy, precision, recall and the F-score.

Written by `pr-symbolic generate`. Do not edit.
"""

from numpy.typing import ArrayLike

from ..primitives.checks import Numbers, Sizes, checked, nonzero, require


@checked
def accuracy_from_counts(TP: ArrayLike, FP: ArrayLike, TN: ArrayLike, FN: ArrayLike) -> Numbers:
    """The share of decisions that are true.

    Returns:
        accuracy = (TP + TN)/(TP + TN + FP + FN)

    Arguments:
        TP: TP, a number
        FP: FP, a number
        TN: TN, a number
        FN: FN, a number

    Requires:
        TP ≥ 0
        FP ≥ 0
        TN ≥ 0
        FN ≥ 0

    Derived in `pr-symbolic derive classification-metrics`.
    """
    sizes = Sizes()
    TP = sizes.numbers("TP", TP)
    FP = sizes.numbers("FP", FP)
    TN = sizes.numbers("TN", TN)
    FN = sizes.numbers("FN", FN)
    require(TP >= 0, "TP: TP ≥ 0 must hold")
    require(FP >= 0, "FP: FP ≥ 0 must hold")
    require(TN >= 0, "TN: TN ≥ 0 must hold")
    require(FN >= 0, "FN: FN ≥ 0 must hold")
    t1 = TP + TN
    accuracy = t1 / nonzero(t1 + FP + FN, "TP, FP, TN, FN: TP + TN + FP + FN is zero, and the formula divides by it")
    return sizes.spread(accuracy)


@checked
def precision_from_counts(TP: ArrayLike, FP: ArrayLike) -> Numbers:
    """The share of positive decisions that are true.

    Returns:
        precision = TP/(TP + FP)

    Arguments:
        TP: TP, a number
        FP: FP, a number

    Requires:
        TP ≥ 0
        FP ≥ 0

    Derived in `pr-symbolic derive classification-metrics`.
    """
    sizes = Sizes()
    TP = sizes.numbers("TP", TP)
    FP = sizes.numbers("FP", FP)
    require(TP >= 0, "TP: TP ≥ 0 must hold")
    require(FP >= 0, "FP: FP ≥ 0 must hold")
    precision = TP / nonzero(TP + FP, "TP, FP: TP + FP is zero, and the formula divides by it")
    return sizes.spread(precision)


@checked
def recall_from_counts(TP: ArrayLike, FN: ArrayLike) -> Numbers:
    """The share of positive samples that are found.

    Returns:
        recall = TP/(TP + FN)

    Arguments:
        TP: TP, a number
        FN: FN, a number

    Requires:
        TP ≥ 0
        FN ≥ 0

    Derived in `pr-symbolic derive classification-metrics`.
    """
    sizes = Sizes()
    TP = sizes.numbers("TP", TP)
    FN = sizes.numbers("FN", FN)
    require(TP >= 0, "TP: TP ≥ 0 must hold")
    require(FN >= 0, "FN: FN ≥ 0 must hold")
    recall = TP / nonzero(TP + FN, "TP, FN: TP + FN is zero, and the formula divides by it")
    return sizes.spread(recall)


@checked
def f_score_from_counts(TP: ArrayLike, FP: ArrayLike, FN: ArrayLike, a: ArrayLike) -> Numbers:
    """The weighted harmonic mean of precision and recall.

    Returns:
        F = (a² + 1) TP/((a² + 1) TP + a² · FN + FP)

    Arguments:
        TP: TP, a number
        FP: FP, a number
        FN: FN, a number
        a: a, a number

    Requires:
        TP ≥ 0
        FP ≥ 0
        FN ≥ 0
        a > 0

    Derived in `pr-symbolic derive classification-metrics`.
    """
    sizes = Sizes()
    TP = sizes.numbers("TP", TP)
    FP = sizes.numbers("FP", FP)
    FN = sizes.numbers("FN", FN)
    a = sizes.numbers("a", a)
    require(TP >= 0, "TP: TP ≥ 0 must hold")
    require(FP >= 0, "FP: FP ≥ 0 must hold")
    require(FN >= 0, "FN: FN ≥ 0 must hold")
    require(a > 0, "a: a > 0 must hold")
    t1 = a**2
    t2 = (t1 + 1) * TP
    t3 = t2 + t1 * FN + FP
    F = t2 / nonzero(t3, "TP, FP, FN, a: (a² + 1) TP + a² · FN + FP is zero, and the formula divides by it")
    return sizes.spread(F)
