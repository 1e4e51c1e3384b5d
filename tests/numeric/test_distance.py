"""The functions of the distance-based classifiers, against SciPy and scikit-learn."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial import distance
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

import numeric


@pytest.fixture(params=[1, 2, 7])
def X(request):
    """Correlated samples, with that many features."""
    random = np.random.default_rng(request.param)
    return random.normal(size=(60, request.param)) @ random.normal(size=(request.param, request.param))


def covariance(X):
    return np.atleast_2d(np.cov(X.T))


def squared_distance(x, mean, Sigma):
    return distance.mahalanobis(x, mean, np.linalg.inv(Sigma)) ** 2


def test_the_mean_is_the_best_prototype(X):
    labels = np.arange(len(X)) % 3
    for k, mean in enumerate(numeric.class_means(X, labels)):
        members = X[labels == k]
        best = minimize(lambda z, members=members: ((members - z) ** 2).sum(), X[0])
        assert mean == pytest.approx(best.x, abs=1e-5)
        assert numeric.prototype_error(members, mean) == pytest.approx(best.fun)


def test_distances(X):
    w = np.abs(X[0])
    for x, z in zip(X[:5], X[5:10], strict=True):
        assert numeric.euclidean(x, z) == pytest.approx(distance.euclidean(x, z))
        assert numeric.manhattan(x, z) == pytest.approx(distance.cityblock(x, z))
        assert numeric.weighted_euclidean(x, z, w) == pytest.approx(distance.euclidean(x, z, w=w))
        assert numeric.mahalanobis_squared(x, z, covariance(X)) == pytest.approx(squared_distance(x, z, covariance(X)))
        assert numeric.mahalanobis(x, z, covariance(X)) ** 2 == pytest.approx(squared_distance(x, z, covariance(X)))


@pytest.mark.parametrize("offset", [0, 1e8])
def test_the_nearest_neighbour_and_the_nearest_mean(X, offset):
    samples, points, labels = X[:20], X[20:], np.arange(20) % 4
    found = numeric.nearest_neighbour_predict(points + offset, samples + offset, labels)
    assert np.array_equal(found, KNeighborsClassifier(1).fit(samples, labels).predict(points))
    found = numeric.med_predict(points + offset, numeric.class_means(samples + offset, labels))
    assert np.array_equal(found, NearestCentroid().fit(samples, labels).predict(points))


def test_whitening(X):
    pca, centred = PCA(whiten=True).fit(X), X - X.mean(axis=0)
    assert np.allclose(np.abs(numeric.decoupling_matrix(covariance(X))), np.abs(pca.components_))
    assert np.allclose(np.abs(centred @ numeric.whitening_matrix(covariance(X)).T), np.abs(pca.transform(X)))


@pytest.mark.parametrize("scales", [(1e6, 1, 1e-6), (1e-6, 1, 1e6), (1, 1e-6, 1e6)])
def test_whitening_does_not_mind_the_units(scales):
    Sigma = np.outer(scales, scales) * [[1, 0.5, 0.2], [0.5, 1, 0.4], [0.2, 0.4, 1]]
    W = numeric.whitening_matrix(Sigma)
    assert np.allclose(W @ Sigma @ W.T, np.eye(3))


def test_the_micd_classifier(X):
    means, spreads = X[:3], [covariance(X[k::3]) * (k + 1) for k in range(3)]
    distances = np.array([[squared_distance(x, *each) for each in zip(means, spreads, strict=True)] for x in X])
    assert np.array_equal(numeric.micd_predict(X, means, spreads), distances.argmin(axis=1))
    A, b, c = numeric.micd_quadric(*means[:2], *spreads[:2])
    assert [x @ A @ x + b @ x + c for x in X] == pytest.approx(distances[:, 0] - distances[:, 1])


def test_the_classes_tie_on_the_micd_ellipsoid(X):
    Sigma = covariance(X)
    centre, squared_radius = numeric.micd_ellipsoid(X[0], X[1], Sigma, 3, 0.5)
    for way in X[2:6]:
        x = centre + way * np.sqrt(squared_radius / squared_distance(way, 0 * way, Sigma))
        assert squared_distance(x, X[0], 3 * Sigma) == pytest.approx(squared_distance(x, X[1], 0.5 * Sigma))


@pytest.mark.parametrize(
    ("gap", "first", "second", "shape"),
    [
        ((1, 2), (1, 2), (1, 2), "hyperplane"),
        ((1, 2), (1, 1), (3, 3), "sphere"),
        ((1, 2), (1, 2), (3, 6), "ellipsoid"),
        ((1, 2), (1, 2), (3, 4), "ellipsoid"),
        ((0, 0), (1, 2), (3, 4), "point"),
        ((1, 2), (1, 2), (2, 1), "hyperboloid"),
        ((1, 1), (1, 2), (2, 1), "cone"),
        ((0, 0), (1, 2), (2, 1), "cone"),
        ((1, 2), (1, 2), (1, 3), "paraboloid"),
        ((0, 2), (1, 2), (1, 3), "cylinder"),
        ((1, 1, 1), (1, 1, 2), (1, 1, 3), "cylinder"),
    ],
)
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_the_shape_of_the_micd_boundary(gap, first, second, shape, unit):
    turn = unit * np.linalg.qr(np.random.default_rng(0).normal(size=(len(gap), len(gap))))[0]
    mean, spreads = np.full(len(gap), 1e3 * unit), [turn @ np.diag(each) @ turn.T for each in (first, second)]
    assert numeric.micd_shape(mean, mean + turn @ gap, *spreads) == shape


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("class_means", ([[1], [2]], [0, 2]), "a class is empty"),
        ("euclidean", ([1, 2], [1, 2, 3]), "z has shape"),
        ("weighted_euclidean", ([1, 2], [3, 4], [1, -1]), "w"),
        ("nearest_neighbour_predict", ([[1]], [[1], [2]], [0]), "labels has shape"),
        ("nearest_neighbour_predict", ([[np.nan]], [[1], [2]], [0, 1]), "X contains NaN"),
        ("whitening_matrix", ([[1, 1], [1, 1]],), "Sigma is singular"),
        ("mahalanobis", ([1, 2], [3, 4], [[1, 2], [2, 1]]), "positive definite"),
        ("micd_shape", ([1, 2], [1, 2], np.eye(2), np.eye(2)), "the classes are the same"),
        ("micd_ellipsoid", ([1], [2], [[1]], 2, 2), "c_1, c_2"),
    ],
)
def test_bad_input_is_refused(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(numeric, name)(*arguments)


def test_the_mahalanobis_distance_in_many_dimensions():
    X = np.random.default_rng(0).normal(size=(300, 101))
    covariance = np.cov(X.T)
    expected = distance.mahalanobis(X[0], X[1], np.linalg.inv(covariance))
    assert numeric.mahalanobis(X[0], X[1], covariance) == pytest.approx(expected, rel=1e-12)
    X[:, 7] = X[:, :7].sum(axis=1)
    with pytest.raises(ValueError, match="Sigma is singular"):
        numeric.mahalanobis(X[0], X[1], np.cov(X.T))


@pytest.mark.parametrize("entry", [(0, 0), (0, 1), (1, 0)])
def test_infinity_anywhere_in_a_covariance_is_refused(entry):
    covariance = np.eye(2)
    covariance[entry] = np.inf
    with pytest.raises(ValueError, match="Sigma contains infinity"):
        numeric.mahalanobis([1, 2], [0, 0], covariance)
