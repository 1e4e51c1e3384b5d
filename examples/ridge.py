"""Solves a problem that is typed in LaTeX, and compiles the answer to NumPy."""

import numpy as np

import pr_symbolic as pr

ridge = pr.minimize(
    r"\|y - Xw\|^2 + \lambda \|w\|^2",
    wrt="w",
    given=[r"X \in R^{N \times D}", r"y \in R^N", r"w \in R^D", r"\lambda > 0"],
)
print("ridge regression:", ridge.results[0].to_latex())

fit = pr.to_numpy(ridge)
X = np.array([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])
print("w =", fit(X=X, y=np.array([1.0, 2.0, 3.0]), lambda_=1.0))
