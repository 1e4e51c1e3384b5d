"""True statements, each with a false neighbour, as (givens, true, false)."""

VECTORS = r"x, y, w, u, v, \mu \in R^D"
SQUARES = r"A, B, C \in R^{D \times D}"
COVARIANCE = [r"S \in R^{D \times D}", r"S \succ 0"]
SAMPLES = r"x_n, \mu, w \in R^D"
DESIGN = [r"X \in R^{N \times D}", r"y \in R^N", r"w \in R^D"]

IDENTITIES = [
    ([], r"\frac{1}{x} - \frac{1}{x + 1} = \frac{1}{x^2 + x}", r"\frac{1}{x} - \frac{1}{x + 1} = \frac{1}{x^2 + 1}"),
    ([], r"\frac{d}{dx} \tanh x = 1 - \tanh^2 x", r"\frac{d}{dx} \tanh x = 1 + \tanh^2 x"),
    ([], r"\sqrt{x^2} = |x|", r"\sqrt{x^2} = x"),
    ([], r"\ln(x^2) = 2\ln|x|", r"\ln(x^2) = (\ln x)^2"),
    (["a < 0", "b < 0"], r"\ln(ab) = \ln(-a) + \ln(-b)", r"\ln(ab) = -\ln(-a) - \ln(-b)"),
    (["a < 0", "b < 0"], r"\sqrt{ab} = \sqrt{-a}\sqrt{-b}", r"\sqrt{ab} = -\sqrt{-a}\sqrt{-b}"),
    ([], r"\sqrt[3]{-8x^3} = -2x", r"\sqrt[3]{-8x^3} = -2|x|"),
    ([], r"\frac{1}{\sqrt{2} - 1} = \sqrt{2} + 1", r"\frac{1}{\sqrt{2} - 1} = \sqrt{2} - 1"),
    ([], r"(x - y)^{2501} = -(y - x)^{2501}", r"(x - y)^{2501} = (y - x)^{2501}"),
    ([], r"\sin 3x = 3\sin x - 4\sin^3 x", r"\sin 3x = 3\sin x + 4\sin^3 x"),
    ([], r"\sin^2\frac{x}{2} = \frac{1 - \cos x}{2}", r"\sin\frac{x}{2} = \sqrt{\frac{1 - \cos x}{2}}"),
    ([], r"\cos(x + \frac{\pi}{2}) = -\sin x", r"\cos(x + \frac{\pi}{2}) = \sin x"),
    ([], r"\max(a, b) + \min(a, b) = a + b", r"\max(a, b) - \min(a, b) = a - b"),
    ([r"n, k \in \mathbb{N}"], r"\binom{n}{k} + \binom{n}{k+1} = \binom{n+1}{k+1}", r"\binom{n}{k} = \binom{n+1}{k+1}"),
    ([], r"\sum_{i=1}^N i^2 = \frac{N(N+1)(2N+1)}{6}", r"\sum_{i=1}^N i^2 = \frac{N(N+1)(2N-1)}{6}"),
    ([], r"\sum_{i=1}^N (a_{i+1} - a_i) = a_{N+1} - a_1", r"\sum_{i=1}^N (a_{i+1} - a_i) = a_N - a_1"),
    ([], r"\sum_{i=0}^{N-1} a_{i+1} = \sum_{j=1}^N a_j", r"\sum_{i=0}^{N} a_{i+1} = \sum_{j=1}^N a_j"),
    ([], r"\sum_{k=2}^N \frac{1}{k(k-1)} = 1 - \frac1N", r"\sum_{k=2}^N \frac{1}{k(k-1)} = \frac1N"),
    (
        [],
        r"(\sum_{i=1}^N a_i)^2 = \sum_{i=1}^N a_i^2 + \sum_{i=1}^N \sum_{j \ne i} a_i a_j",
        r"(\sum_{i=1}^N a_i)^2 = \sum_{i=1}^N a_i^2 + 2\sum_{i=1}^N \sum_{j \ne i} a_i a_j",
    ),
    (
        [],
        r"(\sum_{i=1}^N a_i)^2 = \sum_{i=1}^N a_i^2 + 2\sum_{i=1}^N \sum_{j=1}^{i-1} a_i a_j",
        r"(\sum_{i=1}^N a_i)^2 = \sum_{i=1}^N a_i^2 + 2\sum_{i=1}^N \sum_{j=1}^{i} a_i a_j",
    ),
    (
        [],
        r"\sum_{i=1}^N \sum_{j=1}^N \delta_{ij} a_i b_j = \sum_{i=1}^N a_i b_i",
        r"\sum_{i=1}^N \sum_{j=1}^N a_i b_j = \sum_{i=1}^N a_i b_i",
    ),
    (
        [],
        r"\sum_{k=1}^K \sum_{n \in C_k} a_n = \sum_{n=1}^N a_n",
        r"\sum_{k=1}^K \sum_{n \in C_k} a_n = K \sum_{n=1}^N a_n",
    ),
    (
        [],
        r"\sum_i \sum_j b_i |a_i - a_j| = \sum_j \sum_i b_i |a_j - a_i|",
        r"\sum_i \sum_j b_i (a_i - a_j) = \sum_j \sum_i b_i (a_j - a_i)",
    ),
    ([VECTORS, *COVARIANCE], r"x^T S^{-1} y = y^T S^{-1} x", r"x^T S^{-1} y = y^T S x"),
    ([VECTORS, SQUARES], r"x^T A y = y^T A^T x", r"x^T A y = y^T A x"),
    ([SQUARES], r"\operatorname{tr}(ABC) = \operatorname{tr}(CAB)", r"\operatorname{tr}(ABC) = \operatorname{tr}(BAC)"),
    ([SQUARES], r"\det(2A^TB^{-1}) = 2^D\frac{\det A}{\det B}", r"\det(2A^TB^{-1}) = 2\frac{\det A}{\det B}"),
    ([SQUARES], r"A^{-1} - (A + B)^{-1} = A^{-1}B(A + B)^{-1}", r"A^{-1} - (A + B)^{-1} = BA^{-1}(A + B)^{-1}"),
    ([SQUARES], r"(A^{-1} + B^{-1})^{-1} = A(A + B)^{-1}B", r"(A^{-1} + B^{-1})^{-1} = AB(A + B)^{-1}"),
    (
        [VECTORS, SQUARES],
        r"(A + uv^T)^{-1} = A^{-1} - \frac{A^{-1}uv^TA^{-1}}{1 + v^TA^{-1}u}",
        r"(A + uv^T)^{-1} = A^{-1} - \frac{A^{-1}uv^TA^{-1}}{1 + u^TA^{-1}v}",
    ),
    (
        [r"A \in R^{D \times D}", r"U \in R^{D \times K}", r"C \in R^{K \times K}", r"V \in R^{K \times D}"],
        r"(A + UCV)^{-1} = A^{-1} - A^{-1}U(C^{-1} + VA^{-1}U)^{-1}VA^{-1}",
        r"(A + UCV)^{-1} = A^{-1} - A^{-1}U(C + VA^{-1}U)^{-1}VA^{-1}",
    ),
    (
        [VECTORS, SQUARES],
        r"\det(A + uv^T) = (1 + v^TA^{-1}u)\det A",
        r"\det(A + uv^T) = (1 + u^TA^{-1}v)\det A",
    ),
    (COVARIANCE, r"S^{-1/2} S S^{-1/2} = I", r"S^{-1/2} S S^{1/2} = I"),
    (
        [],
        r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}^{-1}"
        r" = \frac{1}{ad - bc}\begin{pmatrix} d & -b \\ -c & a \end{pmatrix}",
        r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}^{-1}"
        r" = \frac{1}{ad - bc}\begin{pmatrix} d & -c \\ -b & a \end{pmatrix}",
    ),
    (
        ["f(x, y) := x^2 y"],
        r"\nabla f(y, 1) = \begin{bmatrix} 2y \\ y^2 \end{bmatrix}",
        r"\nabla f(y, 1) = \begin{bmatrix} 2 \\ y^2 \end{bmatrix}",
    ),
    (
        [],
        r"\nabla^2 (x^2 y) = \begin{bmatrix} 2y & 2x \\ 2x & 0 \end{bmatrix}",
        r"\nabla^2 (x^2 y) = \begin{bmatrix} 2y & 2x \\ x & 0 \end{bmatrix}",
    ),
    ([SQUARES], r"\nabla_A \ln\det A = A^{-T}", r"\nabla_A \ln\det A = A^{-1}"),
    (
        [VECTORS, SQUARES],
        r"\nabla_A x^T A^{-1} y = -A^{-T} x y^T A^{-T}",
        r"\nabla_A x^T A^{-1} y = -A^{-1} x y^T A^{-1}",
    ),
    ([VECTORS, *COVARIANCE], r"\nabla_S x^T S y = x y^T", r"\nabla_S x^T S y = y x^T"),
    ([VECTORS, SQUARES], r"\nabla_x^2 x^T A x = A + A^T", r"\nabla_x^2 x^T A x = 2A"),
    (
        [SAMPLES, *COVARIANCE],
        r"\nabla_S \sum_{n=1}^N \ln \mathcal{N}(x_n | \mu, S)"
        r" = \frac12 \sum_{n=1}^N S^{-1}((x_n - \mu)(x_n - \mu)^T - S)S^{-1}",
        r"\nabla_S \sum_{n=1}^N \ln \mathcal{N}(x_n | \mu, S)"
        r" = \frac12 \sum_{n=1}^N S^{-1}((x_n - \mu)(x_n - \mu)^T + S)S^{-1}",
    ),
    (
        [r"S_k \in R^{D \times D}", r"S_k \succ 0"],
        r"\ln \prod_{k=1}^K \det(S_k^{-1}) = -\sum_{k=1}^K \ln\det S_k",
        r"\ln \prod_{k=1}^K \det(S_k^{-1}) = -\ln\det \sum_{k=1}^K S_k",
    ),
    (
        [r"s_k := \frac{e^{a_k}}{\sum_{m=1}^K e^{a_m}}"],
        r"\frac{\partial s_k}{\partial a_j} = s_k(\delta_{kj} - s_j)",
        r"\frac{\partial s_k}{\partial a_j} = s_k(1 - s_j)",
    ),
    (
        [r"x_n \sim \mathcal{N}(0, \sigma^2)"],
        r"\operatorname{Var}(\sum_{n=1}^N x_n^2) = 2N\sigma^4",
        r"\operatorname{Var}(\sum_{n=1}^N x_n^2) = 3N\sigma^4",
    ),
    (
        [r"0 < p < 1", r"x_n \sim \mathrm{Bernoulli}(p)"],
        r"E[(\sum_{n=1}^N x_n)^2] = Np(1 - p) + N^2p^2",
        r"E[(\sum_{n=1}^N x_n)^2] = Np + N^2p^2",
    ),
    ([], r"\int_0^1 x e^x dx = 1", r"\int_0^1 x e^x dx = e"),
    ([], r"\lim_{x \to 0} \frac{\sin x}{x} = 1", r"\lim_{x \to 0} \frac{\sin x}{x} = 0"),
    (["0 < r < 1"], r"\sum_{k=0}^\infty r^k = \frac{1}{1 - r}", r"\sum_{k=1}^\infty r^k = \frac{1}{1 - r}"),
    ([], r"\int x e^x dx = (x - 1)e^x + C", r"\int x e^x dx = (x + 1)e^x + C"),
    ([], r"e^{-(\mu - a)^2} \propto e^{-\mu^2 + 2a\mu}", r"e^{-(\mu - a)^2} \propto e^{-\mu^2 + a\mu}"),
    (
        DESIGN,
        r"\|y - Xw\|^2 = w^TX^TXw - 2y^TXw + \text{const}",
        r"\|y - Xw\|^2 = w^TX^TXw - y^TXw + \text{const}",
    ),
    (
        [r"\lambda > 0"],
        r"\lambda e^{-\lambda x} \propto e^{-\lambda x}",
        r"\lambda e^{-\lambda x} \propto e^{\lambda x}",
    ),
    (
        [r"\theta_k > 0", "Z > 0"],
        r"\frac1Z \prod_k \theta_k^{a_k} \prod_k \theta_k^{b_k - 1} \propto \prod_k \theta_k^{a_k + b_k - 1}",
        r"\frac1Z \prod_k \theta_k^{a_k} \prod_k \theta_k^{b_k - 1} \propto \prod_k \theta_k^{a_k + b_k}",
    ),
    ([VECTORS, *COVARIANCE], r"\|S^{1/2} x\| = \sqrt{x^T S x}", r"\|S x\| = \sqrt{x^T S x}"),
    ([], r"\pi \approx 3.14", r"\pi \approx 3.41"),
]

CONSEQUENCES = [
    (["ax = ab", r"a \ne 0"], "x = b", "x = a"),
    (["ax = ab"], r"x = b \text{ or } a = 0", "x = b"),
    (["x^2 = 2"], r"x = \pm\sqrt{2}", r"x = \sqrt{2}"),
    (["x + y = 3", "x - y = 1"], "xy = 2", "xy = 3"),
    ([r"\ln x + \ln(x - 3) = \ln 4"], "x = 4", "x = -1"),
    (["|x - 1| < 2"], "-1 < x < 3", "0 < x < 3"),
    (["x > 0"], r"x + \frac1x \ge 2", r"x + \frac1x > 2"),
    ([], r"a^2 + b^2 + c^2 \ge ab + bc + ca", r"a^2 + b^2 + c^2 \ge 2ab + bc"),
    ([], r"|a + b| \le |a| + |b|", r"|a - b| \le |a| - |b|"),
    (["p > 0", "K > 0"], r"-p\ln K - p\ln p \le \frac1K - p", r"-p\ln K - p\ln p \le \frac1K - 2p"),
    ([], r"\sum_n I(a_n \le 0) \le \sum_n e^{-a_n}", r"\sum_n I(a_n \le 1) \le \sum_n e^{-a_n}"),
    ([SAMPLES], r"\sum_{n : w^T x_n \le 0} w^T x_n \le 0", r"\sum_{n : w^T x_n \le 1} w^T x_n \le 0"),
    (
        [SAMPLES, r"h_n := 1/(1 + e^{-w^T x_n})"],
        r"\sum_n h_n (1 - h_n) x_n x_n^T \succeq 0",
        r"\sum_n h_n (1 - 2h_n) x_n x_n^T \succeq 0",
    ),
    (
        [SAMPLES],
        r"\nabla_w \sum_{n : w^T x_n \le 0} w^T x_n = \sum_{n : w^T x_n \le 0} x_n",
        r"\nabla_w \sum_{n : w^T x_n \le 0} w^T x_n = \sum_{n} x_n",
    ),
    ([], "(x + 1)^{2501} = (x + 1)^{2500}(1 + x)", "(x + 1)^{2501} = (x + 1)^{2500}(1 - x)"),
    ([], r"\sum_{k=1}^K q_k \le K \max_{j=1}^K q_j", r"\sum_{k=1}^K q_k \le K \min_{j=1}^K q_j"),
    ([], r"\min_{k=1}^K (1 - 2q_k) = 1 - 2\max_{k=1}^K q_k", r"\min_{k=1}^K (1 - 2q_k) = 1 - 2\min_{k=1}^K q_k"),
    (
        [SAMPLES],
        r"\arg\min_{n=1}^N \|w - x_n\| = \arg\max_{n=1}^N (w^T x_n - \frac12 x_n^T x_n)",
        r"\arg\min_{n=1}^N \|w - x_n\| = \arg\max_{n=1}^N w^T x_n",
    ),
    ([VECTORS], r"\|x + y\|_1 \le \|x\|_1 + \|y\|_1", r"\|x + y\|_1 \ge \|x\|_1 - 2y^Ty"),
    ([r"N, k \in \mathbb{N}", r"k \le N"], r"\binom{N}{k} > 0", r"\binom{N}{k} > 1"),
    (
        ["a > 0", "b > 0"],
        r"\int_{-\infty}^\infty \mathcal{N}(x | u, a^2) \mathcal{N}(u | m, b^2) du = \mathcal{N}(x | m, a^2 + b^2)",
        r"\int_{-\infty}^\infty \mathcal{N}(x | u, a^2) \mathcal{N}(u | m, b^2) du = \mathcal{N}(x | m, (a + b)^2)",
    ),
    ([r"|s_n| \le 1"], r"\sum_n s_n a_n \le \sum_n |a_n|", r"\sum_n s_n a_n \le |\sum_n a_n|"),
    (
        [
            r"x_n, m_k \in R^D",
            r"S_k \in R^{D \times D}",
            r"S_k \succ 0",
            r"S_k^{-1} \sum_n g_{nk} (x_n - m_k) = 0 \text{ for all } k",
        ],
        r"\sum_n g_{nk} m_k = \sum_n g_{nk} x_n",
        r"m_k = \sum_n g_{nk} x_n",
    ),
    (
        ["s > 0", r"s^2 = \frac{1}{n + m}(\sum_{i=1}^n (x_i - a)^2 + \sum_{j=1}^m (y_j - b)^2)"],
        r"s = \sqrt{\frac{1}{n + m}(\sum_{i=1}^n (x_i - a)^2 + \sum_{j=1}^m (y_j - b)^2)}",
        r"s = \sqrt{\frac{1}{n}(\sum_{i=1}^n (x_i - a)^2 + \sum_{j=1}^m (y_j - b)^2)}",
    ),
    (["x > 0"], r"\ln x \le x - 1", r"\ln x < x - 1"),
    ([VECTORS], r"2x^Ty \le \|x\|^2 + \|y\|^2", r"4x^Ty \le \|x\|^2 + \|y\|^2"),
    ([VECTORS, *COVARIANCE], r"(x - y)^T S^{-1} (x - y) \ge 0", r"x^T S^{-1} y \ge 0"),
    ([*DESIGN, r"\lambda > 0"], r"X^TX + \lambda I \succ 0", r"X^TX \succ 0"),
    ([VECTORS, *COVARIANCE, "Sx = Sy"], "x = y", "x = -y"),
    ([VECTORS, SQUARES, "Ax = Ay"], "A^2(x - y) = 0", "x = y"),
    ([SQUARES, "A^TA = I"], r"(\det A)^2 = 1", r"\det A = 1"),
    ([VECTORS, SQUARES, "A = A^T", "Ax = ax", "Ay = by", r"a \ne b"], "x^Ty = 0", "x^Tx = 0"),
    ([VECTORS, SQUARES, "A^TA = I"], r"\|A^Tx\| = \|x\|", r"A^Tx = Ax"),
    ([*DESIGN, r"X^T(y - Xw) = 0"], r"\|y\|^2 = \|Xw\|^2 + \|y - Xw\|^2", "y = Xw"),
    ([r"t_n \in \{-1, 1\}"], r"\sum_{n=1}^N (t_n - a_n)^2 = \sum_{n=1}^N (1 - t_na_n)^2", r"\sum_{n=1}^N t_n^3 = N"),
]

HOLED = r"\begin{cases} \frac{x^2 - 49}{x - 7} & x \ne 7 \\ 0 & \text{otherwise} \end{cases}"

# False, though they hold at the smallest sizes, or for all but a few values.
NEAR_MISSES = [
    ([SQUARES], r"\operatorname{tr}(A)^3 + 2\operatorname{tr}(A^3) = 3\operatorname{tr}(A)\operatorname{tr}(A^2)"),
    ([SQUARES], r"\operatorname{tr}(A^2B^2AB) = \operatorname{tr}(A^2BAB^2)"),
    ([], r"\sum_{i=1}^N a_i \sum_{i=1}^N b_i = \sum_{i=1}^N a_i b_i"),
    ([], r"(x^2)^a = x^{2a}"),
    ([], r"|x| = (x^6)^{1/6} \operatorname{sgn}(x)"),
    ([], r"\arctan(\tan x) = x"),
    ([], r"\operatorname{sgn}(x)^2 = 1"),
    ([], r"e^x = e^x + 10^{-80}"),
    (["x^2 = x"], "x = 1"),
    (["x \\le 1000"], "x < 1000"),
    (["n, k \\in \\mathbb{N}"], r"\binom{n + 10}{k} \ne 0"),
    ([], f"{HOLED} = x + 7"),
    ([f"y = {HOLED}"], "y = x + 7"),
    (["x \\ge 0"], r"\begin{cases} 1/x & x \ne 0 \\ 0 & \text{otherwise} \end{cases} > 0"),
    (["a > 0"], r"\int_0^a |x - 10| \, dx = 10a - \frac{a^2}{2}"),
    ([], r"\sum_{i=1}^N \frac1i < 5"),
    ([], r"\sum_{i=1}^N \max(i, 10) = 10N"),
    ([VECTORS], r"\|x\|_1 \le 3\|x\|"),
    (["n \\in \\mathbb{N}"], r"n! < 100^n"),
    (["n \\in \\mathbb{N}"], r"n^2 + n \ne 1640"),
    ([r"x \sim \mathcal{N}(0, 1)", "y = 2x"], "E[xy] = 0"),
]
