"""Least squares for a straight line.

Written by `pr-symbolic generate`. Do not edit.
"""

from numpy.typing import ArrayLike

from ..primitives.checks import Sizes, checked, nonzero
from ..primitives.moments import column_means


@checked
def fit_line(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """The slope and the intercept of the least-squares line.

    Returns:
        a = (∑ᵢ₌₁ⁿ (xᵢ - x̄) (yᵢ - ȳ))/(∑ᵢ₌₁ⁿ (xᵢ - x̄)²)
        b = ȳ - a x̄

    Where:
        x̄ := (1/n) ∑ᵢ₌₁ⁿ xᵢ
        ȳ := (1/n) ∑ᵢ₌₁ⁿ yᵢ

    Arguments:
        x: xᵢ, shape (n,)
        y: yᵢ, shape (n,)

    Derived in `pr-symbolic derive least-squares`.
    """
    sizes = Sizes()
    x = sizes.array("x", x, "n", scan=False)
    y = sizes.array("y", y, "n", scan=False)
    x_bar = column_means(x)
    t1 = x - x_bar
    y_bar = column_means(y)
    a = (t1 @ (y - y_bar)) / nonzero(t1 @ t1, "x is constant, so its variance is zero")
    b = y_bar - a * x_bar
    return float(a), float(b)
