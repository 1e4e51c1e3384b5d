"""Counts correct digits on NIST's Statistical Reference Datasets, and prints the tables of docs/numpy.md.

    python -m benchmarks.nist FOLDER

FOLDER holds the .dat files of the linear regression and univariate collections, as NIST publishes them.
"""

import re
import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LinearRegression
from statsmodels.regression.linear_model import OLS

import numeric

from .numeric_speed import table

REGRESSIONS = ["Norris", "Pontius", "Filip", "Longley", *(f"Wampler{k}" for k in range(1, 6))]
SPREADS = ["NumAcc1", "NumAcc2", "NumAcc3", "NumAcc4", "Michelso", "Mavro", "PiDigits", "Lew", "Lottery"]
HEADER_LINES = 60


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def by_scikit_learn(X, y):
    model = LinearRegression(tol=0).fit(X, y)
    return np.append(model.intercept_, model.coef_)


FITS = {
    "`least_squares_fit`": lambda X, y: np.append(*numeric.least_squares_fit(X, y)[::-1]),
    "scikit-learn, `tol=0`": by_scikit_learn,
    "`numpy.linalg.lstsq`": lambda X, y: np.linalg.lstsq(with_ones(X), y)[0],
    "statsmodels, QR": lambda X, y: OLS(y, with_ones(X)).fit(method="qr").params,
}
DEVIATIONS = {
    "`unbiased_covariance`": lambda x: np.sqrt(numeric.unbiased_covariance(x[:, None])[0, 0]),
    "`numpy.std`": lambda x: np.std(x, ddof=1),
}


def digits(found, certified):
    """Those of the worst entry, from 0 to 15."""
    return float(np.clip(-np.log10(max(np.max(np.abs(found / certified - 1)), 1e-15)), 0, 15)) + 0.0


def read(path):
    return path.read_text(), np.loadtxt(path, skiprows=HEADER_LINES)


def regression(path):
    text, data = read(path)
    certified = np.array(re.findall(r"^\s*B\d+\s+(\S+)", text, re.MULTILINE), dtype=float)
    y, X = data[:, 0], data[:, 1:]
    X = X ** np.arange(1, len(certified)) if X.shape[1] == 1 else X
    return [digits(fit(X, y), certified) for fit in FITS.values()]


def spread(path):
    text, x = read(path)
    certified = float(re.search(r"Standard Deviation.*?s:\s+(\S+)", text)[1])
    return [digits(deviation(x), certified) for deviation in DEVIATIONS.values()]


def main(folder):
    for names, methods, score in ((REGRESSIONS, FITS, regression), (SPREADS, DEVIATIONS, spread)):
        scores = {name: score(folder / f"{name}.dat") for name in names}
        scores["**mean**"] = np.mean(list(scores.values()), axis=0)
        print(table(["Data", *methods], [[name, *(f"{each:.1f}" for each in row)] for name, row in scores.items()]))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
