"""Times the main jobs of `numeric` beside scikit-learn or SciPy, and prints the tables of docs/numpy.md.

    python -m benchmarks.numeric_speed [JOB...]

Each pair is timed in turns, and the least time of each stands. The answers must agree first.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np
from scipy import stats
from sklearn.covariance import EmpiricalCovariance
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KernelDensity, NearestCentroid
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import numeric

# Rows and columns. Kernel density and the SVM take the second number of rows.
SIZES = {"small": (200, 200, 4), "middle": (7_000, 700, 11), "large": (200_000, 2_000, 32), "odd": (130_003, 1_501, 47)}


class Job(NamedTuple):
    function: str
    arguments: tuple
    peer: Callable
    agree: Callable = lambda ours, theirs: np.allclose(ours, theirs, rtol=1e-8, atol=1e-10)

    def ours(self):
        return getattr(numeric, self.function)(*self.arguments)


def classes(rows, columns, count):
    rng = np.random.default_rng(rows)
    labels = rng.permutation(rows) % count
    centres = rng.normal(size=(count, columns)) * 1.5 / np.sqrt(columns)
    return rng.normal(size=(rows, columns)) * rng.uniform(0.7, 1.4, columns) + centres[labels] + 3, labels


def line_fit(rows, _):
    X, labels = classes(rows, 1, 2)
    x, y = X[:, 0], 2 * X[:, 0] + labels
    return Job("fit_line", (x, y), lambda: stats.linregress(x, y)[:2])


def least_squares(rows, columns):
    X, labels = classes(rows, columns, 2)
    y = X @ np.arange(columns) / columns + labels

    def agree(ours, model):
        return np.allclose(np.append(*ours), np.append(model.coef_, model.intercept_), rtol=1e-8)

    return Job("least_squares_fit", (X, y), lambda: LinearRegression().fit(X, y), agree)


def covariance(rows, columns):
    X, _ = classes(rows, columns, 2)
    return Job("mle_covariance", (X,), lambda: EmpiricalCovariance(store_precision=False).fit(X).covariance_)


def med(rows, columns):
    X, labels = classes(rows, columns, 4)
    model = NearestCentroid().fit(X, labels)
    return Job("med_predict", (X, model.centroids_), lambda: model.predict(X))


def map_(rows, columns):
    X, labels = classes(rows, columns, 4)
    model = QuadraticDiscriminantAnalysis(store_covariance=True).fit(X, labels)
    return Job("map_predict", (X, model.means_, np.array(model.covariance_), model.priors_), lambda: model.predict(X))


def fisher(rows, columns):
    X, labels = classes(rows, columns, 2)
    model = LinearDiscriminantAnalysis(solver="lsqr")
    return Job("fisher_direction", (X, labels), lambda: -model.fit(X, labels).coef_[0] / rows)


def naive_bayes(rows, columns):
    X, labels = classes(rows, columns, 4)
    model = GaussianNB(var_smoothing=0).fit(X, labels)
    arguments = (X, model.theta_, model.var_, model.class_prior_)
    return Job("naive_bayes_log_joint", arguments, lambda: model.predict_joint_log_proba(X))


def kernel_density(rows, columns):
    X, _ = classes(rows, columns, 2)
    return Job("kernel_density", (X, X, 1.0), lambda: np.exp(KernelDensity().fit(X).score_samples(X)), same_ratio)


def logistic_fit(rows, columns):
    X, y = classes(rows, columns, 2)
    X -= 3
    model = LogisticRegression(C=1.0, fit_intercept=False, solver="newton-cholesky", tol=1e-8)
    return Job("logistic_fit", (X, y, 1.0), lambda: model.fit(X, y).coef_[0], lambda a, b: np.allclose(a, b, atol=1e-6))


def auc(rows, _):
    X, y = classes(rows, 1, 2)
    return Job("auc", (y, X[:, 0]), lambda: roc_auc_score(y, X[:, 0]))


def linear_svm(rows, columns):
    X, labels = classes(rows, columns, 2)
    t = 2.0 * labels - 1

    def agree(ours, model):
        return np.allclose(ours[0], model.coef_[0], atol=1e-2)

    return Job("svm_fit", (X, t, 1.0), lambda: SVC(kernel="linear").fit(X, t), agree)


def same_ratio(ours, theirs):
    return np.allclose(ours / theirs, 1, rtol=1e-8)


JOBS = {
    "line fit": (line_fit, "`linregress`"),
    "least squares": (least_squares, "`LinearRegression`"),
    "covariance": (covariance, "`EmpiricalCovariance`"),
    "MED": (med, "`NearestCentroid`"),
    "MAP": (map_, "`QuadraticDiscriminantAnalysis`"),
    "Fisher": (fisher, '`LinearDiscriminantAnalysis("lsqr")`'),
    "naive Bayes": (naive_bayes, "`GaussianNB`"),
    "kernel density": (kernel_density, "`KernelDensity`"),
    "logistic fit": (logistic_fit, '`LogisticRegression("newton-cholesky")`'),
    "AUC": (auc, "`roc_auc_score`"),
    "linear SVM": (linear_svm, "`SVC`"),
}


def make(name, size, share=1.0):
    rows, fewer, columns = SIZES[size]
    return JOBS[name][0](int(share * (fewer if name in ("kernel density", "linear SVM") else rows)), columns)


def least_times(*functions, clock=time.thread_time, budget=0.6):
    """In turns, at least three times over, and for about `budget` seconds."""
    best, deadline = [np.inf] * len(functions), time.perf_counter() + budget
    for turn in range(200):
        for k, function in enumerate(functions):
            start = clock()
            function()
            # A virtual machine's CPU clock can stand still.
            best[k] = min(best[k], clock() - start or np.inf)
        if turn >= 2 and time.perf_counter() > deadline:
            break
    return best


def table(header, rows):
    return "\n".join("| " + " | ".join(row) + " |" for row in [header, ["---"] * len(header), *rows]) + "\n"


def speed_ups(name):
    """With one BLAS thread CPU time is the steadier clock. With several, only elapsed time is fair."""
    for size in SIZES:
        job = make(name, size)
        if not job.agree(job.ours(), job.peer()):
            sys.exit(f"{name} and its peer disagree on the {size} data")
        with threadpool_limits(1):
            ours, theirs = least_times(job.ours, job.peer)
        yield theirs / ours
        ours, theirs = least_times(job.ours, job.peer, clock=time.perf_counter)
        yield theirs / ours


def footprint(name):
    job, tenth = make(name, "large"), make(name, "large", 0.1)
    with threadpool_limits(1):
        large, small = least_times(job.ours, tenth.ours, budget=0.3)
    tracemalloc.start()
    result = job.ours()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    inputs = sum(np.asarray(each).nbytes for each in job.arguments)
    return [
        name,
        f"{large * 1e3:.1f}",
        f"{large / small:.0f}×",
        f"{peak / max(inputs, getattr(result, 'nbytes', 0)):.2f}",
    ]


def main(names):
    ratios = {name: list(speed_ups(name)) for name in names}
    ratios["**geometric mean**"] = [geometric_mean(column) for column in zip(*ratios.values(), strict=True)]
    rows = [
        [
            name,
            JOBS.get(name, ("", ""))[1],
            *(f"{one:.1f} / {many:.1f}" for one, many in zip(r[::2], r[1::2], strict=True)),
        ]
        for name, r in ratios.items()
    ]
    print(
        table(["Job", "Peer", *(f"{size}: {rows:,} × {columns}" for size, (rows, _, columns) in SIZES.items())], rows)
    )
    print(table(["Job", "Large data, ms", "Time for ten times the rows", "Peak memory / input"], map(footprint, names)))


if __name__ == "__main__":
    main(sys.argv[1:] or list(JOBS))
