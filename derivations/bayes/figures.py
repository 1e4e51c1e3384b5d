"""The figures of this chapter. Each loads the numeric functions only when it is drawn."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DARK, _LIGHT = "#1f4e79", "#e0913a"


def three_boundaries(figure: Figure) -> None:
    import numpy as np

    from numeric import map_discriminant, med_hyperplane

    random = np.random.default_rng(2)
    means, priors = np.array([[-1.2, 0.0], [1.6, 0.6]]), np.array([0.35, 0.65])
    covariances = np.array([[[1.9, 0.5], [0.5, 1.5]], [[0.45, -0.2], [-0.2, 0.6]]])
    classes = [random.multivariate_normal(means[k], covariances[k], round(120 * priors[k])) for k in range(2)]
    across, up = np.meshgrid(np.linspace(-5, 6, 111), np.linspace(-5, 6, 111))
    grid = np.column_stack([across.ravel(), up.ravel()])
    w, w_0 = med_hyperplane(*means)
    # MICD is MAP with priors that cancel the determinants.
    volumes = np.sqrt(np.linalg.det(covariances))
    gaps = {
        "MED": grid @ w + w_0,
        "MICD": map_discriminant(grid, means, covariances, volumes / volumes.sum()) @ [1, -1],
        "MAP": map_discriminant(grid, means, covariances, priors) @ [1, -1],
    }
    figure.set_figheight(2.3)
    for axes, (name, gap) in zip(figure.subplots(1, 3, sharey=True), gaps.items(), strict=True):
        axes.contourf(across, up, gap.reshape(up.shape), [-np.inf, 0], colors=["0.92"])
        axes.contour(across, up, gap.reshape(up.shape), [0], colors="black", linewidths=1.2)
        for k, (marker, colour) in enumerate((("o", _DARK), ("^", _LIGHT))):
            axes.scatter(*classes[k].T, s=5, marker=marker, color=colour, label=f"$C_{k + 1}$")
        axes.set(title=name, aspect="equal", xlabel="$x_1$", xlim=(-5, 6), ylim=(-5, 6))
    figure.axes[0].set(ylabel="$x_2$")
    figure.axes[1].legend(loc="lower left", ncols=2, handletextpad=0, columnspacing=0.2, borderpad=0, markerscale=2)


def bias_against_size(figure: Figure) -> None:
    import numpy as np

    from numeric import expected_mle_covariance, mle_covariance, unbiased_covariance

    random = np.random.default_rng(0)
    sizes = range(2, 17)
    # The columns are independent, so each entry of the diagonal is one more estimate.
    trials = [random.normal(size=(80, N, 100)) for N in sizes]
    axes = figure.subplots()
    axes.plot(sizes, [expected_mle_covariance([[1.0]], N).item() for N in sizes], color=_DARK)
    axes.axhline(1, color=_LIGHT, linestyle="--")
    for estimate, marker, colour, name in (
        (unbiased_covariance, "^", _LIGHT, r"unbiased, $\tilde\Sigma$"),
        (mle_covariance, "o", _DARK, r"maximum likelihood, $\hat\Sigma$"),
    ):
        averages = [np.mean([estimate(X).diagonal() for X in trial]) for trial in trials]
        axes.plot(sizes, averages, marker, color=colour, label=name)
    axes.set(xlabel="number of samples $N$", ylabel="average estimate", ylim=(0.4, 1.1))
    axes.legend(loc="lower right")


def narrowing_posterior(figure: Figure) -> None:
    import numpy as np

    from numeric import kernel_density, posterior_mean, posterior_variance

    truth, sigma, mu_0, sigma_0 = 2.0, 1.0, 0.0, 1.0
    x = np.random.default_rng(1).normal(truth, sigma, 50)
    theta = np.linspace(-2.5, 3.5, 601)
    curves = {"prior": (mu_0, sigma_0**2)}
    for N in (1, 8, 50):
        model = x[:N], sigma, mu_0, sigma_0
        curves[f"$N = {N}$"] = posterior_mean(*model), posterior_variance(*model)
    axes = figure.subplots()
    for (name, (mean, variance)), style in zip(curves.items(), (":", "-.", "--", "-"), strict=True):
        # A Gaussian is the kernel estimate from one sample.
        axes.plot(theta, kernel_density(theta[:, None], [[mean]], variance**0.5), style, color=_DARK, label=name)
    axes.axvline(truth, color=_LIGHT, linewidth=1, label="true mean")
    axes.set(xlabel=r"$\theta$", ylabel=r"$p(\theta \mid D)$", ylim=(0, None))
    axes.legend(loc="upper left")


def density_estimates(figure: Figure) -> None:
    import numpy as np

    from numeric import histogram_density, kernel_density, knn_density

    random = np.random.default_rng(4)
    centres, width = np.array([[-1.5], [1.5], [1.5]]), 0.7
    samples = random.normal(random.choice(centres, 200), width)
    x = np.linspace(-4.5, 4.5, 901)[:, None]
    estimates = {
        "histogram, $h = 0.5$": histogram_density(x[:, 0], samples[:, 0], 0.5),
        "neighbours, $k = 20$": knn_density(x, samples, 20),
        "kernel, $h = 0.3$": kernel_density(x, samples, 0.3),
    }
    figure.set_figheight(2.3)
    for axes, (name, estimate) in zip(figure.subplots(1, 3, sharey=True), estimates.items(), strict=True):
        axes.plot(x, kernel_density(x, centres, width), "--", color=_LIGHT)
        axes.plot(x, estimate, color=_DARK, linewidth=1)
        axes.set(title=name, xlabel="$x$")
    figure.axes[0].set(ylabel="density", ylim=(0, None))
