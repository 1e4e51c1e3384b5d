"""Least squares for a straight line.

Written by `pr-symbolic generate`. Do not edit.
"""

from numpy.typing import ArrayLike

from ..primitives.checks import Sizes, checked, nonzero
from ..primitives.moments import centred_dot, column_means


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
    y_bar = column_means(y)
    t1 = nonzero(centred_dot(x, x_bar, x, x_bar), "x is constant, so its variance is zero")
    a = centred_dot(x, x_bar, y, y_bar) / t1
    b = y_bar - a * x_bar
    return float(a), float(b)
