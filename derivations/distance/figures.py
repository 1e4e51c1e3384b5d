"""The figures of the distance-based classifiers."""

from __future__ import annotations

from typing import Any


def whitened_samples(figure: Any) -> None:
    import numpy as np

    import numeric

    covariance = np.array([[2.6, 1.5], [1.5, 1.3]])
    root = np.linalg.cholesky(covariance)
    samples = np.random.default_rng(0).normal(size=(300, 2)) @ root.T
    angles = np.linspace(0, 2 * np.pi, 200)
    outline = 2 * root @ [np.cos(angles), np.sin(angles)]
    maps = {
        r"$x$, covariance $\Sigma_x$": np.eye(2),
        r"$W_1 x$, covariance $\Lambda$": numeric.decoupling_matrix(covariance),
        r"$W x$, covariance $I$": numeric.whitening_matrix(covariance),
    }
    figure.set_figheight(2.3)
    panels = figure.subplots(1, 3, sharey=True)
    for axes, (title, W) in zip(panels, maps.items(), strict=True):
        axes.scatter(*(W @ samples.T), s=5, color="tab:blue", alpha=0.5, linewidths=0)
        axes.plot(*(W @ outline), color="black", linewidth=1)
        axes.set(title=title, xlabel="feature 1", xlim=(-5, 5), ylim=(-5, 5), aspect="equal")
    panels[0].set_ylabel("feature 2")
