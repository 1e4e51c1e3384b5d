"""The density estimates, each against an oracle that shares no code with it."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats
from sklearn.neighbors import KernelDensity, NearestNeighbors

import numeric


def points_and_samples(M, N, p):
    random = np.random.default_rng(N)
    return random.normal(size=(M, p)), random.normal(size=(N, p))


@pytest.mark.parametrize(("N", "P"), [(1, 0.5), (10, 0.3), (57, 1)])
def test_the_moments_of_the_count(N, P):
    k = np.arange(N + 1)
    mass = stats.binom.pmf(k, N, P)
    assert_allclose(numeric.count_moments(N, P), [mass @ k, mass @ (k - mass @ k) ** 2], atol=1e-12)


def test_a_count_estimates_the_density():
    x = np.random.default_rng(0).normal(size=400_000)
    found = numeric.density_from_count((abs(x - 0.5) < 0.05).sum(), len(x), 0.1)
    assert found == pytest.approx(stats.norm.pdf(0.5), rel=0.03)


@pytest.mark.parametrize(("M", "N", "p", "k"), [(1, 1, 1, 1), (4, 30, 2, 5), (3, 20, 5, 20)])
@pytest.mark.parametrize("offset", [0, 1e6])
def test_the_neighbour_estimate_is_a_top_hat_that_just_holds_k(M, N, p, k, offset):
    X, samples = points_and_samples(M, N, p)
    radii = NearestNeighbors(n_neighbors=k).fit(samples).kneighbors(X)[0][:, -1]
    hats = [KernelDensity(kernel="tophat", bandwidth=r * (1 + 1e-10)).fit(samples) for r in radii]
    wanted = [np.exp(hat.score([x])) for hat, x in zip(hats, X, strict=True)]
    assert_allclose(numeric.knn_density(X + offset, samples + offset, k), wanted, rtol=1e-6)


def test_the_neighbour_estimate_survives_a_gamma_that_overflows():
    p, r = 1000, 7.7
    wanted = math.exp(math.lgamma(p / 2 + 1) - p / 2 * math.log(math.pi) - p * math.log(r))
    assert_allclose(numeric.knn_density(np.zeros((1, p)), r * np.eye(1, p), 1), [wanted])


@pytest.mark.parametrize(("N", "h", "origin"), [(1, 1, 0), (50, 0.3, 0.1), (500, 0.1, -2), (20, 0.01, 0)])
def test_the_histogram_is_numpy_s_even_on_the_edges(N, h, origin):
    edges = origin + h * np.arange(-800, 801)
    random = np.random.default_rng(N)
    samples = np.concatenate([random.normal(size=N), random.choice(edges[790:810], N)])
    wanted, _ = np.histogram(samples, edges, density=True)
    for x in (edges[:-1], edges[:-1] + h / 2):
        assert_allclose(numeric.histogram_density(x, samples, h, origin), wanted)


@pytest.mark.parametrize(("M", "N", "p", "h"), [(1, 1, 1, 1), (9, 30, 2, 0.4), (25, 7, 5, 2)])
def test_the_kernel_estimate(M, N, p, h):
    X, samples = points_and_samples(M, N, p)
    assert_allclose(
        numeric.kernel_density(X, samples, h), np.exp(KernelDensity(bandwidth=h).fit(samples).score_samples(X))
    )


def test_the_kernel_estimate_has_integral_one():
    area, _ = integrate.quad(lambda x: numeric.kernel_density([[x]], [[-1], [0], [3]], 0.7)[0], -12, 12)
    assert area == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("count_moments", (3, 1.5), "P"),
        ("density_from_count", (4, 3, 1), "k"),
        ("knn_density", ([[0]], [[1]], 2), "k"),
        ("knn_density", ([[1]], [[1]], 1), "samples"),
        ("histogram_density", ([0], [1], 0), "h must be above 0"),
        ("histogram_density", ([0], [1], 1e-300), "h is too small"),
        ("histogram_density", ([0], [np.nan], 1), "samples contains NaN"),
        ("kernel_density", ([[0, 0]], [[1]], 1), "samples has shape"),
    ],
)
def test_bad_input_is_named(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(numeric, name)(*arguments)
