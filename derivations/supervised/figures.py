"""The figures of this chapter. Each loads the numeric functions only when it is drawn."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def fitted_line(figure: Figure) -> None:
    import numpy as np

    from numeric import fit_line

    x = np.arange(1.0, 13.0)
    y = 0.6 * x + 1 + np.random.default_rng(4).normal(scale=0.7, size=len(x))
    outlier = y[-1] - 6
    a, b = fit_line(x, y)
    pulled_a, pulled_b = fit_line(x, np.append(y[:-1], outlier))
    axes = figure.subplots()
    axes.scatter(x, y, s=16, color="#1f4e79", zorder=3, label="samples")
    axes.vlines(x, y, a * x + b, color="grey", lw=0.8, label="errors")
    axes.plot(x, a * x + b, color="#1f4e79", label=f"$y = {a:.2f} x {b:+.2f}$")
    axes.scatter(x[-1], outlier, marker="x", color="#b5651d", label="the last sample as an outlier")
    axes.plot(x, pulled_a * x + pulled_b, color="#b5651d", ls="--", label=f"$y = {pulled_a:.2f} x {pulled_b:+.2f}$")
    axes.set(xlabel="$x$", ylabel="$y$")
    axes.legend(loc="upper left")
