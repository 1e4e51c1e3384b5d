"""The figures of this chapter. Each loads the numeric functions only when it is drawn."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_CLASSES: tuple[dict[str, Any], ...] = ({"marker": "o", "color": "#1f4e79"}, {"marker": "^", "color": "#e0913a"})


def fisher_projection(figure: Figure) -> None:
    import numpy as np

    from numeric import fisher_direction

    random = np.random.default_rng(3)
    labels = np.repeat([0, 1], 60)
    X = random.multivariate_normal([0, 0], [[1.5, 1.25], [1.25, 1.2]], len(labels)) + np.outer(1 - 2 * labels, [1, 0])
    directions = {
        r"$\mu_1 - \mu_2$": X[labels == 0].mean(axis=0) - X[labels == 1].mean(axis=0),
        "Fisher's $w$": fisher_direction(X, labels),
    }
    panels = figure.subplot_mosaic([["samples", name] for name in directions], width_ratios=[3, 2])
    plane = panels["samples"]
    for k, style in enumerate(_CLASSES):
        plane.scatter(X[labels == k, 0], X[labels == k, 1], s=10, label=f"$C_{k + 1}$", **style)
    for name, direction in directions.items():
        unit = direction / np.linalg.norm(direction)
        plane.annotate("", 3 * unit, (0, 0), arrowprops={"arrowstyle": "-|>", "color": "black"})
        plane.annotate(name, 3 * unit, xytext=(2, -4), textcoords="offset points")
        bins = np.histogram_bin_edges(X @ unit, 24).tolist()
        for k, style in enumerate(_CLASSES):
            panels[name].hist(X[labels == k] @ unit, bins, color=style["color"], alpha=0.7)
        panels[name].set(xlabel=f"projection onto {name}", ylabel="samples", yticks=[])
    plane.set(aspect="equal", xlabel="$x_1$", ylabel="$x_2$", xlim=(-4.5, 5), ylim=(-3.8, 3.8))
    plane.legend(loc="upper left")


def widest_margin(figure: Figure) -> None:
    import numpy as np

    from numeric import foot_point, margin, svm_fit

    random = np.random.default_rng(5)
    t = np.repeat([1, -1], 20)
    X = random.normal(scale=0.7, size=(len(t), 2)) + np.outer(t, [2.0, 0.7])
    w, w_0, alpha = svm_fit(X, t)
    axes = figure.subplots()
    for label, style in zip((1, -1), _CLASSES, strict=True):
        axes.scatter(X[t == label, 0], X[t == label, 1], s=14, label=f"$t_n = {label}$", **style)
    support = X[alpha > 0]
    axes.scatter(support[:, 0], support[:, 1], s=90, facecolors="none", edgecolors="black", label="support vectors")
    ends = {level: foot_point([[0.0, -2.0]], w, w_0 - level)[0] for level in (-1, 0, 1)}
    for level, end in ends.items():
        name = {0: "$w^T x + w_0 = 0$", 1: r"$w^T x + w_0 = \pm 1$"}.get(level)
        axes.axline(end, end + np.array([-w[1], w[0]]), color="black", lw=1, ls="--" if level else "-", label=name)
    axes.annotate(
        "", ends[1], ends[-1], arrowprops={"arrowstyle": "<|-|>", "color": "black", "shrinkA": 0, "shrinkB": 0}
    )
    axes.annotate(rf"$2 / \|w\| = {margin(w):.2f}$", ends[1], xytext=(6, 0), textcoords="offset points")
    axes.set(aspect="equal", xlabel="$x_1$", ylabel="$x_2$", xlim=(-3.6, 4), ylim=(-2.8, 2.6))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
