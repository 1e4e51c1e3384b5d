"""ROC curves, PR curves and AUC.

Written by `pr-symbolic generate`. Do not edit.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..primitives.checks import Numbers, Sizes, checked, nonzero, require
from ..primitives.order import pair_counts


@checked
def auc(y: ArrayLike, scores: ArrayLike) -> float:
    """The area under the ROC curve.

    Returns:
        AUC = (1/(N₊ N₋)) ∑ᵢ₌₁ᴺ ∑ⱼ₌₁ᴺ yᵢ (1 - yⱼ) (I[sᵢ > sⱼ] + (1/2) I[sᵢ = sⱼ])

    Where:
        N₊ := ∑ᵢ₌₁ᴺ yᵢ
        N₋ := ∑ⱼ₌₁ᴺ (1 - yⱼ)

    Arguments:
        y: yᵢ, shape (N,), among 0 and 1
        scores: sᵢ, shape (N,)

    Derived in `pr-symbolic derive roc-pr-auc`.
    """
    sizes = Sizes()
    y = sizes.array("y", y, "N", among=(0, 1))
    scores = sizes.array("scores", scores, "N")
    t1 = 1 - y
    t2 = pair_counts(scores, y, scores, t1)
    N_plus = np.sum(y)
    N_minus = np.sum(t1)
    AUC = (t2[2] + 0.5 * t2[1]) / nonzero(N_plus * N_minus, "y: N₊ N₋ is zero, and the formula divides by it")
    return float(AUC)


@checked
def roc_point(TP: ArrayLike, FP: ArrayLike, TN: ArrayLike, FN: ArrayLike) -> tuple[Numbers, Numbers]:
    """The false and the true positive rate.

    Returns:
        FPR = FP/(FP + TN)
        TPR = TP/(TP + FN)

    Arguments:
        TP: TP, a number, at least 0
        FP: FP, a number, at least 0
        TN: TN, a number, at least 0
        FN: FN, a number, at least 0

    Requires:
        TP + FN > 0
        FP + TN > 0

    Derived in `pr-symbolic derive roc-pr-auc`.
    """
    sizes = Sizes()
    TP = sizes.numbers("TP", TP, scan=False, at_least=0)
    FP = sizes.numbers("FP", FP, scan=False, at_least=0)
    TN = sizes.numbers("TN", TN, at_least=0)
    FN = sizes.numbers("FN", FN, at_least=0)
    t1 = TP + FN
    require(t1 > 0, "TP, FN: TP + FN > 0 must hold")
    t2 = FP + TN
    require(t2 > 0, "FP, TN: FP + TN > 0 must hold")
    FPR = FP / nonzero(t2, "FP, TN: FP + TN is zero, and the formula divides by it")
    TPR = TP / nonzero(t1, "TP, FN: TP + FN is zero, and the formula divides by it")
    return sizes.spread(FPR), sizes.spread(TPR)


@checked
def precision_from_rates(TPR: ArrayLike, FPR: ArrayLike, share: ArrayLike) -> Numbers:
    """The precision at a share of positives.

    Returns:
        precision = P₊ · TPR/(P₊ · TPR + (1 - P₊) FPR)

    Arguments:
        TPR: TPR, a number
        FPR: FPR, a number
        share: P₊, a number, above 0, below 1

    Derived in `pr-symbolic derive roc-pr-auc`.
    """
    sizes = Sizes()
    TPR = sizes.numbers("TPR", TPR, scan=False)
    FPR = sizes.numbers("FPR", FPR)
    share = sizes.numbers("share", share, scan=False, above=0, below=1)
    t1 = share * TPR
    t2 = t1 + (1 - share) * FPR
    precision = t1 / nonzero(t2, "TPR, FPR, share: P₊ · TPR + (1 - P₊) FPR is zero, and the formula divides by it")
    return sizes.spread(precision)
