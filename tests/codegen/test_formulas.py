"""Formulas of every kind of node, each against NumPy or SciPy written by hand."""

import inspect

import numpy as np
import pytest
from scipy import linalg, special, stats

import pr_symbolic as pr

rng = np.random.default_rng(0)
N, D, K = 23, 4, 3
A, B = rng.normal(size=(2, D, D))
X, Z, M = rng.normal(size=(N, D)), rng.normal(size=(6, D)), rng.normal(size=(K, D))
S, SS = A @ A.T + np.eye(D), np.array([np.cov(rng.normal(size=(9, D)).T) for _ in range(K)])
x, y, q = *rng.normal(size=(2, N)), rng.uniform(0.1, 0.9, N)
u, v, P = *rng.normal(size=(2, D)), np.array([0.2, 0.5, 0.3])
labels, bits, ties = np.arange(N) % K, np.arange(N) % 2, rng.integers(0, 4, N)
W = rng.uniform(0.5, 2, (K, D))

SQUARE, VECTORS, DEFINITE = r"A, B \in R^{D \times D}", r"u, v \in R^D", [r"S \in R^{D \times D}", r"S \succ 0"]
DESIGN, ROWS = [r"X \in R^{N \times D}", r"y \in R^N"], r"x_n \in R^D"
CLASSES = [ROWS, r"N_k := \sum_{n \in C_k} 1", r"\mu_k := \frac{1}{N_k} \sum_{n \in C_k} x_n"]
MIXTURE = [ROWS, r"\mu_k \in R^D", r"\Sigma_k \in R^{D \times D}", r"\Sigma_k \succ 0", "P_k > 0"]
mixture = {"x": X, "mu": M, "Sigma": SS, "P": P}
joint = np.array([p * stats.multivariate_normal(m, s).pdf(X) for p, m, s in zip(P, M, SS, strict=True)]).T
groups = [X[labels == k] for k in range(K)]
squares = ((X[:, None] - M) ** 2).sum(axis=2)
hat = X @ np.linalg.inv(X.T @ X) @ X.T

CASES = [
    # Scalars, which also take arrays.
    (r"\frac{a^2 - b}{3} + \sqrt{a}", [], {"a": q, "b": 2}, (q**2 - 2) / 3 + np.sqrt(q)),
    (r"a^{1/3} + a^{2/3} + a^{-2}", [], {"a": x}, np.cbrt(x) + np.cbrt(x) ** 2 + x**-2),
    (r"2^a - a^b", ["a > 0"], {"a": q, "b": y}, 2**q - q**y),
    (r"\tanh a + \cot a + \sec a + \arctan a", [], {"a": x}, np.tanh(x) + 1 / np.tan(x) + 1 / np.cos(x) + np.arctan(x)),
    (r"\log_2 a + \arcsin a", [], {"a": q}, np.log2(q) + np.arcsin(q)),
    (r"\Gamma(a) + \operatorname{erf}(a)", [], {"a": x}, special.gamma(x) + special.erf(x)),
    (r"\frac{d}{da} \ln \Gamma(a)", ["a > 0"], {"a": q}, special.digamma(q)),
    (r"\binom{n}{k} + k!", [r"n, k \in \mathbb{N}"], {"n": 7, "k": 3}, 41),
    (r"\max(0, 1 - a) + \lfloor a \rfloor + |a|", [], {"a": x}, np.maximum(0, 1 - x) + np.floor(x) + abs(x)),
    (r"\begin{cases} \ln a & a > 0 \\ 0 & \text{otherwise} \end{cases}", [], {"a": x}, np.log(np.where(x > 0, x, 1))),
    (r"f(z) = \frac{1}{1 + e^{-z}}", [], {"z": x}, special.expit(x)),
    (r"\mu_0 + \lambda \bar x", [], {"mu_0": 1, "lambda_": 2, "x_bar": 3}, 7),
    (r"\ln(a - 100)", [], {"a": 101 + q}, np.log1p(q)),
    (r"\frac{a^k e^{-a}}{k!}", [], {"a": 3, "k": ties}, stats.poisson(3).pmf(ties)),
    (
        r"\binom{n}{k} p^k (1 - p)^{n - k}",
        ["0 < p < 1"],
        {"n": 2000, "k": 990, "p": 0.5},
        stats.binom.pmf(990, 2000, 0.5),
    ),
    (
        r"\frac{e^a - e^{-a}}{e^a + e^{-a}} + \frac{e^a - 1}{1 + e^a}",
        [],
        {"a": 900 * x},
        np.tanh(900 * x) + np.tanh(450 * x),
    ),
    (r"2 \pi", [], {}, 2 * np.pi),
    # Matrices.
    (r"A + u v^T - 2 I", [SQUARE, VECTORS], {"A": A, "u": u, "v": v}, A + np.outer(u, v) - 2 * np.eye(D)),
    (r"u^T A^{-1} B^T v", [SQUARE, VECTORS], {"A": A, "B": B, "u": u, "v": v}, u @ linalg.inv(A) @ B.T @ v),
    (r"B A^{-1} + A^{-T}", [SQUARE], {"A": A, "B": B}, B @ linalg.inv(A) + linalg.inv(A).T),
    (r"\operatorname{tr}(A^{-1} B) + \det A", [SQUARE], {"A": A, "B": B}, np.trace(linalg.inv(A) @ B) + linalg.det(A)),
    (r"\operatorname{tr}(A^{-1})", [SQUARE], {"A": A}, np.trace(linalg.inv(A))),
    (r"A^3 + A^{-2} + A^7", [SQUARE], {"A": A}, sum(np.linalg.matrix_power(A, k) for k in (3, -2, 7))),
    (r"S^{1/2} + S^{-1/2}", DEFINITE, {"S": S}, linalg.sqrtm(S) + linalg.inv(linalg.sqrtm(S))),
    (r"A^{1/2}", [SQUARE], {"A": S}, linalg.sqrtm(S)),
    (r"\ln |S| + \|S\|_F", DEFINITE, {"S": S}, np.log(linalg.det(S)) + linalg.norm(S)),
    (r"\|u\|_1 + \|u\|_\infty + \|u\|", [VECTORS], {"u": u}, abs(u).sum() + abs(u).max() + linalg.norm(u)),
    (r"\operatorname{diag}(u) A + A \odot B", [SQUARE, VECTORS], {"A": A, "B": B, "u": u}, np.diag(u) @ A + A * B),
    (r"\operatorname{diag}(A)", [SQUARE], {"A": A}, np.diag(A)),
    (r"A_{12} + u_2 + \sum_i A_{ii} u_i", [SQUARE, VECTORS], {"A": A, "u": u}, A[0, 1] + u[1] + np.diag(A) @ u),
    (r"\begin{pmatrix} a & 1 \\ 0 & b \end{pmatrix}^{-1}", [], {"a": 2, "b": 4}, linalg.inv([[2, 1], [0, 4]])),
    (r"s(A u)", [SQUARE, VECTORS, r"s(z) := \frac{1}{1 + e^{-z}}"], {"A": A, "u": u}, special.expit(A @ u)),
    (r"\nabla_u (u^T A u)", [SQUARE, VECTORS], {"A": A, "u": u}, (A + A.T) @ u),
    (r"\frac{\partial}{\partial S} \ln |S|", DEFINITE, {"S": S}, linalg.inv(S)),
    (r"(X^T X)^{-1} X^T y", DESIGN, {"X": X, "y": y}, linalg.lstsq(X, y)[0]),
    (r"(X X^T)^{-1} X y", [r"X \in R^{D \times N}", DESIGN[1]], {"X": X.T, "y": y}, linalg.lstsq(X, y)[0]),
    (r"X (X^T X)^{-1} X^T", DESIGN, {"X": X}, hat),
    (r"y^T (I - X (X^T X)^{-1} X^T) y", DESIGN, {"X": X, "y": y}, y @ (y - hat @ y)),
    (
        r"\sum_n \frac{y_n}{1 - H_{nn}}",
        [*DESIGN, "H := X (X^T X)^{-1} X^T"],
        {"X": X, "y": y},
        (y / (1 - hat.diagonal())).sum(),
    ),
    (
        r"(\frac1N X^T X + \lambda I)^{-1} \frac1N X^T y",
        [*DESIGN, r"\lambda > 0"],
        {"X": X, "y": y, "lambda_": 0.3},
        linalg.solve(X.T @ X / N + 0.3 * np.eye(D), X.T @ y / N),
    ),
    (
        r"(X^T \operatorname{diag}(q) X)^{-1} X^T \operatorname{diag}(q) y",
        [*DESIGN, r"q \in R^N"],
        {"X": X, "y": y, "q": q},
        linalg.solve(X.T * q @ X, X.T * q @ y),
    ),
    (r"X^T (I - \frac1N \mathbf{1} \mathbf{1}^T) X", DESIGN, {"X": X}, N * np.cov(X.T, bias=True)),
    (r"X a", [r"X \in R^{N \times (D+1)}", r"a \in R^{D+1}"], {"X": X, "a": u}, X @ u),
    # Sums, products and extremes.
    (r"\frac1n \sum_{i=1}^n (x_i - y_i)^2", [], {"x": x, "y": y}, np.mean((x - y) ** 2)),
    (r"\sum_{i=2}^N (x_i - x_{i-1})^2 + x_1 x_N", [], {"x": x}, (np.diff(x) ** 2).sum() + x[0] * x[-1]),
    (r"\sum_{t=1}^{T-k} x_t x_{t+k}", [r"k \in \mathbb{N}"], {"x": x, "k": 3}, x[:-3] @ x[3:]),
    (r"\sum_{m=0}^M w_m a^m", [], {"w": u, "a": -1.5}, np.polyval(u[::-1], -1.5)),
    (r"\sum_{i=1}^n i^2", [], {"n": 10}, 385),
    (r"\sum_{i=1}^N \sum_{j=1}^i x_i y_j", [], {"x": x, "y": y}, x @ y.cumsum()),
    (r"\sum_{i=1}^N \sum_{j \ne i} \frac{1}{|x_i - x_j|}", [], {"x": x[:3]}, (2 / abs(x[:3] - x[[1, 2, 0]])).sum()),
    (r"\prod_{i=1}^N x_i + \max_i x_i - \min_i |x_i|", [], {"x": x}, x.prod() + x.max() - abs(x).min()),
    (r"\arg\max_i x_i", [], {"x": x}, x.argmax()),
    (r"-\sum_k p_k \log_2 p_k", [r"p_k \ge 0"], {"p": [0.5, 0, 0.25, 0.25]}, 1.5),
    (r"\sum_i \sum_j a_{ij} b_{ji}", [], {"a": X, "b": X.T**2}, (X**3).sum()),
    (r"\sum_n \sum_m y_n y_m (x_n^T x_m + 1)^2", [ROWS], {"x": X, "y": y}, y @ (X @ X.T + 1) ** 2 @ y),
    (r"\sum_n y_n x_n x_n^T", [ROWS], {"x": X, "y": y}, X.T * y @ X),
    (r"\sum_i \sum_j q_i q_j [x_i \le x_j]", [], {"x": ties, "q": q}, q @ (ties[:, None] <= ties) @ q),
    (
        r"\sum_{j=1}^N [x_j > y_i]",
        [r"y_i \in R"],
        {"x": ties, "y": [0, 1.5, 3]},
        (ties > np.c_[[0, 1.5, 3]]).sum(axis=1),
    ),
    # Free indices are axes of the result.
    (r"u^T x_n + b", [ROWS, VECTORS], {"x": X, "u": u, "b": 2}, X @ u + 2),
    (r"\frac{e^{z_k}}{\sum_j e^{z_j}}", [], {"z": x}, special.softmax(x)),
    (r"\|x_n - \mu_k\|", MIXTURE[:2], {"x": X, "mu": M}, np.sqrt(squares)),
    (r"\|x_n - \mu_k\|_1", MIXTURE[:2], {"x": X, "mu": M}, abs(X[:, None] - M).sum(axis=2)),
    (r"\sum_n \min_k \|x_n - \mu_k\|^2", MIXTURE[:2], {"x": X, "mu": M}, squares.min(axis=1).sum()),
    (r"\arg\max_k P_k \mathcal{N}(x_n \mid \mu_k, \Sigma_k)", MIXTURE, mixture, joint.argmax(axis=1)),
    (r"\sum_n \ln \sum_k P_k \mathcal{N}(x_n \mid \mu_k, \Sigma_k)", MIXTURE, mixture, np.log(joint.sum(axis=1)).sum()),
    (
        r"\gamma_{nk} = \frac{P_k \mathcal{N}(x_n \mid \mu_k, \Sigma_k)}"
        r"{\sum_j P_j \mathcal{N}(x_n \mid \mu_j, \Sigma_j)}",
        MIXTURE,
        mixture,
        joint / joint.sum(axis=1, keepdims=True),
    ),
    (
        r"\sum_{j=1}^p [\ln v_{kj} + \frac{(x_{nj} - \mu_{kj})^2}{v_{kj}}]",
        ["v_{kj} > 0"],
        {"x": X, "mu": M, "v": W},
        (np.log(W) + (X[:, None] - M) ** 2 / W).sum(axis=2).T,
    ),
    (
        r"\frac{1}{N h^D} \sum_{n=1}^N G(\frac{z_m - x_n}{h})",
        [ROWS, r"z_m, u \in R^D", "h > 0", r"G(u) := (2\pi)^{-D/2} e^{-u^T u / 2}"],
        {"x": X, "z": Z, "h": 0.7},
        np.mean([stats.multivariate_normal(row, 0.49).pdf(Z) for row in X], axis=0),
    ),
    (
        r"\frac{\sum_n y_n e^{-(z_m - x_n)^2}}{\sum_n e^{-(z_m - x_n)^2}}",
        [r"z_m \in R"],
        {"x": x, "y": y, "z": u},
        special.softmax(-((u[:, None] - x) ** 2), axis=1) @ y,
    ),
    # Classes.
    (r"\mu_k", CLASSES, {"x": X, "C": labels}, [group.mean(axis=0) for group in groups]),
    (
        r"\frac{1}{N_k} \sum_{n \in C_k} (x_n - \mu_k)(x_n - \mu_k)^T",
        CLASSES,
        {"x": X, "C": labels},
        [np.cov(group.T, bias=True) for group in groups],
    ),
    (
        r"\sum_{k=1}^K \sum_{n \in C_k} \|x_n - \mu_k\|^2",
        CLASSES,
        {"x": X, "C": labels},
        sum(len(group) * group.var(axis=0).sum() for group in groups),
    ),
    (
        r"\sum_{n \in C_k} \|x_n - \mu_k\|",
        CLASSES,
        {"x": X, "C": labels},
        [linalg.norm(group - group.mean(axis=0), axis=1).sum() for group in groups],
    ),
    (r"\max_{n \in C_k} y_n", [], {"y": y, "C": labels}, [y[labels == k].max() for k in range(K)]),
    (
        r"\sum_{n=1}^N \ln P_{c_n}",
        [r"c_n \in \{1, \dots, K\}", r"P_k \in R"],
        {"P": P, "c": labels},
        np.log(P[labels]).sum(),
    ),
    (r"\sum_{n=1}^N [c_n = k] y_n", [r"c_n, k \in \{1, \dots, K\}"], {"y": y, "c": labels}, np.bincount(labels, y)),
    (
        r"\ln \prod_n h_n^{y_n} (1 - h_n)^{1 - y_n}",
        [ROWS, VECTORS, r"y_n \in \{0, 1\}", r"h_n := \frac{1}{1 + e^{-u^T x_n}}"],
        {"x": X, "y": bits, "u": u},
        stats.bernoulli(special.expit(X @ u)).logpmf(bits).sum(),
    ),
]


@pytest.mark.parametrize(("latex", "given", "arguments", "expected"), CASES, ids=[case[0] for case in CASES])
def test_formula(latex, given, arguments, expected):
    function = pr.to_numpy(latex, given=given)
    assert set(inspect.signature(function).parameters) == set(arguments)
    found = function(**arguments)
    assert np.shape(found) == np.shape(expected)
    np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-12)
    # The primitives' paths for large data must give the same.
    limits = {"BLOCK_ENTRIES": 20, "LEAST_ROWS": 1, "DIRECT_ENTRIES": 0, "FEW_ENTRIES": 0, "POLISHED_ENTRIES": 0}
    inspect.unwrap(function).__globals__.update(limits)
    np.testing.assert_allclose(function(**arguments), expected, rtol=1e-9, atol=1e-12)
