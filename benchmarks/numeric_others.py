"""Times the other array functions of `numeric` beside their oracles, and prints the table of docs/numpy.md.

    python -m benchmarks.numeric_others [FUNCTION...]

A closed form in a few scalars is left out where its oracle is an optimiser, a grid or an enumeration.
"""

import sys
import tracemalloc
from statistics import geometric_mean

import numpy as np
from scipy import special, stats
from scipy.spatial import distance
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import Perceptron, Ridge
from sklearn.model_selection import KFold, LeaveOneOut, ShuffleSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid, NearestNeighbors
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import numeric

from .numeric_speed import classes, least_times, table


def same(ours, theirs):
    return np.allclose(ours, theirs, rtol=1e-7, atol=1e-9)


def parallel(ours, theirs):
    """Column by column."""
    return same(np.abs(np.vecdot(ours.T, theirs.T)), np.linalg.norm(ours, axis=0) * np.linalg.norm(theirs, axis=0))


def cases(rows, columns):
    """Each function's arguments, the name of its oracle, the oracle, and how to compare if not entry by entry."""
    X, labels = classes(rows, columns, 4)
    y, bits, z, theta = X.sum(axis=1) + labels, labels % 2, X[:, 0] - 3, np.cos(np.arange(columns)) / columns
    few, some = slice(max(rows // 100, 200)), slice(max(rows // 20, 200))
    guesses, p, t = (z > 0) * 1, special.expit(z), 2 * bits - 1
    covariance, means, shares = np.cov(X.T), X[:4], np.bincount(labels) / rows
    ridge, axes = Ridge(1.0, fit_intercept=False), PCA(2).fit(X)
    apart = X[few] - 3 + 4 * t[few, None]

    def validated(part, splits):
        return -cross_val_score(ridge, X[part], y[part], cv=splits, scoring="neg_mean_squared_error").mean()

    def densities():
        return np.transpose([stats.multivariate_normal(mean, covariance).logpdf(X) for mean in means])

    def knn():
        reach = NearestNeighbors(n_neighbors=5).fit(X[few]).kneighbors(X[few])[0][:, -1]
        return 5 * special.gamma(columns / 2 + 1) / (len(reach) * np.pi ** (columns / 2) * reach**columns)

    def whitens(W, model):
        return parallel(W.T, model.components_.T)

    def separates(plane, model):
        return (t[few] * (apart @ plane[0] + plane[1]) > 0).all() and model.score(apart, t[few]) == 1

    gaussians = (X, means, np.array([covariance] * 4))
    return {
        "cosine": ((z, y), "`distance.cosine`", lambda: 1 - distance.cosine(z, y)),
        "project": ((z, y), "`lstsq`", lambda: np.linalg.lstsq(y[:, None], z)[0] * y),
        "residual": ((z, y), "`lstsq`", lambda: z - np.linalg.lstsq(y[:, None], z)[0] * y),
        "polynomial_design": ((z, 9), "`polyvander`", lambda: np.polynomial.polynomial.polyvander(z, 9)),
        "ridge_fit": ((X, y, 1.0), "`Ridge`", lambda: ridge.fit(X, y).coef_),
        "holdout_error": (
            (X, y, 1.0, 0.25, 2, 0),
            "`cross_val_score`",
            lambda: validated(slice(None), ShuffleSplit(2, test_size=0.25, random_state=0)),
        ),
        "kfold_error": ((X, y, 1.0), "`cross_val_score`", lambda: validated(slice(None), KFold())),
        "loo_error": ((X[:60], y[:60], 1.0), "`cross_val_score`", lambda: validated(slice(60), LeaveOneOut())),
        "confusion_matrix": ((bits, guesses), "`confusion_matrix`", lambda: metrics.confusion_matrix(bits, guesses)),
        "accuracy": ((bits, guesses), "`accuracy_score`", lambda: metrics.accuracy_score(bits, guesses)),
        "precision": ((bits, guesses), "`precision_score`", lambda: metrics.precision_score(bits, guesses)),
        "recall": ((bits, guesses), "`recall_score`", lambda: metrics.recall_score(bits, guesses)),
        "f_score": ((bits, guesses), "`f1_score`", lambda: metrics.f1_score(bits, guesses)),
        "roc_curve": ((bits, z), "`roc_curve`", lambda: metrics.roc_curve(bits, z, drop_intermediate=False)),
        "pr_curve": (
            (bits, z),
            "`precision_recall_curve`",
            lambda: metrics.precision_recall_curve(bits, z),
            lambda ours, theirs: same(ours[0], theirs[0][-2::-1]),
        ),
        "class_means": ((X, labels), "`NearestCentroid`", lambda: NearestCentroid().fit(X, labels).centroids_),
        "prototype_error": ((X, X[0]), "`cdist`", lambda: distance.cdist(X, X[:1], "sqeuclidean").sum()),
        "euclidean": ((z, y), "`distance.euclidean`", lambda: distance.euclidean(z, y)),
        "manhattan": ((z, y), "`distance.cityblock`", lambda: distance.cityblock(z, y)),
        "weighted_euclidean": ((z, y, p), "`distance.euclidean`", lambda: distance.euclidean(z, y, p)),
        "nearest_neighbour_predict": (
            (X[few] + 0.5, X[some], labels[some]),
            "`KNeighborsClassifier`",
            lambda: KNeighborsClassifier(1).fit(X[some], labels[some]).predict(X[few] + 0.5),
        ),
        "whitening_matrix": ((covariance,), "`PCA`, from the data", lambda: PCA(whiten=True).fit(X), whitens),
        "mahalanobis": (
            (X[0], X[1], covariance),
            "`inv` and `distance.mahalanobis`",
            lambda: distance.mahalanobis(X[0], X[1], np.linalg.inv(covariance)),
        ),
        "micd_predict": (gaussians, "`multivariate_normal`", lambda: densities().argmax(axis=1)),
        "map_discriminant": ((*gaussians, shares), "`multivariate_normal`", lambda: densities() + np.log(shares)),
        "naive_bayes_fit": (
            (X, labels),
            "`GaussianNB`",
            lambda: GaussianNB(var_smoothing=0).fit(X, labels),
            lambda ours, model: same(ours[:2], [model.theta_, model.var_]),
        ),
        "mle_mean": ((X,), "`mean`", lambda: X.mean(axis=0)),
        "unbiased_covariance": ((X,), "`cov`", lambda: np.cov(X.T)),
        "predictive_density": ((z, 3.0, 1.0, 4.0), "`norm.pdf`", lambda: stats.norm.pdf(z, 1, 5)),
        "knn_density": ((X[few], X[few], 5), "`NearestNeighbors`", knn, lambda a, b: same(a / b, 1)),
        "histogram_density": (
            (np.arange(-7.75, 8, 0.5), z, 0.5),
            "`histogram`",
            lambda: np.histogram(z, 32, (-8, 8), density=True)[0],
        ),
        "perceptron_serial": (
            (apart, t[few]),
            "`Perceptron`",
            lambda: Perceptron(shuffle=False).fit(apart, t[few]),
            separates,
        ),
        "empirical_risk": ((y, z), "`mean_squared_error`", lambda: metrics.mean_squared_error(y, z)),
        "sigmoid": ((z,), "`expit`", lambda: special.expit(z)),
        "logit": ((p,), "`logit`", lambda: special.logit(p)),
        "cross_entropy": (
            (X, bits, theta),
            "`log_loss`",
            lambda: metrics.log_loss(bits, special.expit(X @ theta), normalize=False),
        ),
        "entropy": ((p,), "`entropy`", lambda: stats.entropy(p, base=2)),
        "information_gain": (
            (guesses, labels),
            "`mutual_info_score`",
            lambda: metrics.mutual_info_score(guesses, labels) / np.log(2),
        ),
        "best_split": (
            (X[some], labels[some], "gini"),
            "`DecisionTreeClassifier`",
            lambda: DecisionTreeClassifier(max_depth=1).fit(X[some], labels[some]),
            lambda ours, model: ours.feature == model.tree_.feature[0],
        ),
        "decision_tree_fit": (
            (X[few], labels[few], "gini"),
            "`DecisionTreeClassifier`",
            lambda: DecisionTreeClassifier().fit(X[few], labels[few]),
            lambda tree, model: same(numeric.decision_tree_predict(X[few], tree), model.predict(X[few])),
        ),
        "adaboost_fit": (
            (X[few], t[few], 20),
            "`AdaBoostClassifier`",
            lambda: AdaBoostClassifier(n_estimators=20).fit(X[few], t[few]),
            lambda ours, model: np.mean(numeric.adaboost_predict(X[few], ours) == model.predict(X[few])) > 0.7,
        ),
        "lda_projection": (
            (X, labels, 2),
            "`LinearDiscriminantAnalysis`",
            lambda: LinearDiscriminantAnalysis(solver="eigen").fit(X, labels).scalings_[:, :2],
            parallel,
        ),
        "pca_projection": ((X, 2), "`PCA`", lambda: PCA(2).fit(X).components_.T, parallel),
        "reconstruction_error": (
            (X, axes.components_.T),
            "`PCA`",
            lambda: np.sum((X - axes.inverse_transform(axes.transform(X))) ** 2) / rows,
        ),
    }


def measure(name, arguments, _, oracle, agree=same):
    """The speed-up, and the peak memory over the larger of the input and the output."""

    def ours():
        return getattr(numeric, name)(*arguments)

    if not agree(ours(), oracle()):
        sys.exit(f"{name} and its oracle disagree")
    mine, theirs = least_times(ours, oracle, budget=0.1)
    tracemalloc.start()
    result = ours()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    parts = (arguments, result if isinstance(result, tuple) else [result])
    return theirs / mine, peak / max(sum(getattr(each, "nbytes", 8) for each in part) for part in parts)


def main(names):
    small, large = cases(200, 4), cases(200_000, 32)
    with threadpool_limits(1):
        found = {name: (measure(name, *small[name])[0], *measure(name, *large[name])) for name in names or large}
    rows = [[f"`{name}`", large[name][1], *(f"{each:.1f}" for each in found[name])] for name in found]
    means = (f"{geometric_mean(each[k] for each in found.values()):.1f}" for k in range(2))
    rows = [*sorted(rows, key=lambda row: float(row[3])), ["**geometric mean**", "", *means, ""]]
    print(table(["Function", "Oracle", "Small", "Large", "Peak memory / input"], rows))


if __name__ == "__main__":
    main(sys.argv[1:])
