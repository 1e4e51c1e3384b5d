"""The search: true claims survive it, and their false neighbours do not."""

import pytest
from flint import ctx

from pr_symbolic.kernel.refute import Refuter
from pr_symbolic.notation import Reader
from pr_symbolic.tree.unfold import Unfolder

SQUARE = r"A, B \in R^{n \times n}; x, y \in R^n"
GAUSSIAN = r"x, \mu \in R^d; \Sigma \in R^{d \times d}; x \sim \mathcal{N}(\mu, \Sigma)"
KKT = (
    r"w, x_i \in R^d; t_i \in \{-1, 1\}; \alpha_i \ge 0; t_i (w^T x_i + b) \ge 1; \sum_{i=1}^N \alpha_i t_i = 0;"
    r"\alpha_i (t_i (w^T x_i + b) - 1) = 0; w = \sum_{i=1}^N \alpha_i t_i x_i"
)


def prepare(given, *claims):
    reader, texts = Reader(), [text for text in given.split(";") if text]
    reader.survey(*texts, *claims)
    for text in texts:
        reader.given(text)
    nodes = [reader.read(claim) for claim in claims]
    unfold = Unfolder(reader.givens)
    return Refuter(unfold.givens()), *map(unfold, nodes)


def search(given, claim):
    refuter, core = prepare(given, claim)
    return refuter.search(core, thorough=True)


# given, a true claim, a false one
PAIRS = [
    # Rounding never makes a difference, and never hides one.
    ("", r"e^{900 + a} = e^{900} e^a", r"2(e^{900 + a} + 1) = 2 e^{900} e^a"),
    ("", r"\sin^2 x + \cos^2 x = 1", r"\sin^2 x + \cos^2 x = 1 + 10^{-80}"),
    ("", r"\sqrt[3]{\sqrt{50} + 7} - \sqrt[3]{\sqrt{50} - 7} = 2", r"e^{\pi \sqrt{67}} = 147197952744"),
    ("", r"3^{3^{3^{3^3}}} + 1 = 1 + 3^{3^{3^{3^3}}}", r"3^{3^{3^{3^3}}} = 3^{3^{3^{3^3}}} + 1"),
    ("", r"(m - 2t)^{4000} = (2t - m)^{4000}", r"(m - 2t)^{4001} = (2t - m)^{4001}"),
    ("", r"\tanh x < 1", r"e^x > 1 + x"),
    # Unusual values.
    ("", r"\sqrt{x^2} = |x|", r"|x^3 - 777777| = 777777 - x^3"),
    ("", r"\lceil x \rceil = -\lfloor -x \rfloor", r"\lceil x \rceil = \lfloor x \rfloor + 1"),
    ("", r"\sin(\arcsin x) = x", r"\arcsin(\sin x) = x"),
    ("", r"(x - 37.3)^2 \ge 0", r"(x - 37.3)^2 > 0.001"),
    ("", r"(n + 1)! = (n + 1) n!", r"(n + 1)! = n \cdot n!"),
    (r"n \in \mathbb{N}", r"n^2 \ge n", r"n^2 < 1000 n"),
    ("", r"e^{\ln(x - 50) + \ln(50.1 - x)} = (x - 50)(50.1 - x)", r"\ln(x - 50) + \ln(50.1 - x) = -6"),
    # Sizes.
    (SQUARE, r"\mathrm{tr}(A^2 B) = \mathrm{tr}(ABA)", r"\mathrm{tr}(A^2 B^2 A B) = \mathrm{tr}(B^2 A^2 B A)"),
    (r"X \in R^{n \times d}", r"X^T X \succeq 0", r"X^T X \succ 0"),
    ("", r"\sum_{j=1}^N \delta_{ij} x_j = x_i", r"\sum_{j \ne i} x_j = \sum_{j=1}^N x_j"),
    ("", r"\sum_{k=1}^K \sum_{n \in C_k} x_n = \sum_{n=1}^N x_n", r"\sum_{n \in C_1} x_n = \sum_{n=1}^N x_n"),
    # Structure.
    (SQUARE + "; A^T A = I", r"A A^T = I", r"\det A = 1"),
    (r"U \in R^{n \times k}; U^T U = I", r"\mathrm{tr}(U U^T) = k", r"U U^T = I"),
    (SQUARE + r"; A \succeq 0", r"x^T A x \ge 0", r"\det A > 0"),
    (SQUARE + r"; A \succ 0", r"A^{1/2} A^{1/2} = A", r"A^{1/2} A^{-1/2} = A"),
    (SQUARE + r"; B \succ 0; A \succeq B", r"B^{-1} \succeq A^{-1}", r"A^2 \succeq B^2"),
    (r"x > y; x < -100", r"y < -100", r"y < -101"),
    (r"x^2 \ge 2", r"x^2 > 1.9", r"x^2 > 2"),
    (r"x_i \in R^d; \|x_i\| \le R", r"\|\sum_{i=1}^N x_i\| \le N R", r"\|\sum_{i=1}^N x_i\|^2 \le N R^2"),
    # Every branch of a premise is visited.
    ("ax = ab", r"x = b \lor a = 0", "x = b"),
    ("x^2 y = 4y", r"x^2 = 4 \lor y = 0", r"x = 2 \lor y = 0"),
    ("x^2 - 1001x + 1000 = 0", r"x = 1 \lor x = 1000", "x = 1"),
    ("x^3 - 6x^2 + 11x - 6 = 0", r"x \in \{1, 2, 3\}", r"x \in \{1, 3\}"),
    ("x^{5999} (1 - x + x^3) = 0", r"x \le 0", "x^{6000} - x^{6001} = x^{5999}"),
    ("e^{2x} - 7e^x + 10 = 0", r"x = \ln 2 \lor x = \ln 5", r"x = \ln 2"),
    (r"2^x = x^2; x > 0", r"x = 2 \lor x = 4", "x = 2"),
    (r"\sin x = 1", r"\cos x = 0", r"x = \pi / 2"),
    (r"(x - 1.5)^2 (x - 7) \ge 0", r"x \ge 1.5", r"x \ge 7"),
    (r"n \in \mathbb{Z}; n (n + 1) = 110", r"n = 10 \lor n = -11", "n = 10"),
    (SQUARE + "; Ax = Ay", r"A^2 x = A^2 y", "x = y"),
    (SQUARE + "; A^2 = A", r"(I - A)^2 = I - A", "A = A^T"),
    (SQUARE + "; A = A^T; A^T A = I", "A^2 = I", r"\mathrm{tr}(A) = n - 2"),
    (
        r"x_j \in R^n; C \in R^{n \times n}; C \succ 0; \sum_{j=1}^m (C^{-1} x_j x_j^T C^{-1} - C^{-1}) = 0",
        r"m C = \sum_{j=1}^m x_j x_j^T",
        r"3 C = \sum_{j=1}^m x_j x_j^T",
    ),
    (KKT, r"w^T w = \sum_{i=1}^N \alpha_i", r"w^T w = 2 \sum_{i=1}^N \alpha_i"),
    (r"\mathbf{1} \in R^N; \mathbf{1}^T \mathbf{1} = N", r"\|\mathbf{1}\|^2 = N", r"\|\mathbf{1}\| = N"),
    # Derivatives.
    (SQUARE, r"\nabla_x^2 (x^T A x) = A + A^T", r"\nabla_x^2 (x^T A x) = 2A"),
    (SQUARE, r"\nabla_A x^T A^{-1} y = -A^{-T} x y^T A^{-T}", r"\nabla_A x^T A^{-1} y = -A^{-1} x y^T A^{-1}"),
    (SQUARE + r"; A \succ 0", r"\nabla_A \ln|A| = A^{-1}", r"\nabla_A |A| = A^{-1}"),
    ("", r"\frac{d}{dx} |x| = \frac{x}{|x|}", r"\frac{d}{dx} |x| = 1"),
    ("", r"\frac{d}{dx} (f(x) g(x)) = f'(x) g(x) + f(x) g'(x)", r"\frac{d}{dx} (f(x) g(x)) = f'(x) g'(x)"),
    # Expectations.
    (r"x \sim \mathcal{N}(\mu, \sigma^2)", r"E[(x - \mu)^4] = 3 \sigma^4", r"E[(x - \mu)^4] = \sigma^4"),
    (r"x \sim \mathcal{N}(\mu, \sigma^2)", r"\partial_\mu E[x^2] = 2 \mu", r"\partial_\mu E[x^2] = 0"),
    (r"x \sim \mathcal{N}(\mu, 1)", r"E[\partial_\mu (x - \mu)] = -1", r"E[\partial_\mu (x - \mu)] = 0"),
    (r"x \sim (\mu, \sigma^2)", r"E[x^2] = \mu^2 + \sigma^2", r"E[(x - \mu)^3] = 0"),
    (r"x \sim \mathcal{N}(0, 1)", r"E[|x|] = \sqrt{2 / \pi}", r"E[e^x] = 1"),
    (r"x \sim \mathcal{N}(m, s^2); m \sim \mathcal{N}(0, 1)", r"\mathrm{Var}(x) = s^2 + 1", r"\mathrm{Var}(x) = s^2"),
    (r"k \sim \mathrm{Poisson}(\lambda)", r"E[2^k] = e^\lambda", r"E[k^2] = \lambda"),
    (r"k \sim \mathrm{Binomial}(N, p)", r"E[2^k] = (1 + p)^N", r"\mathrm{Var}(k) = N p"),
    (r"x \sim \mathrm{Uniform}(a, b)", r"\mathrm{Var}(x) = (b - a)^2 / 12", r"E[x] = (b - a) / 2"),
    (
        GAUSSIAN,
        r"-2 E[\ln \mathcal{N}(x \mid \mu, \Sigma)] = d \ln(2 \pi) + \ln|\Sigma| + d",
        r"-2 E[\ln \mathcal{N}(x \mid \mu, \Sigma)] = d \ln(2 \pi) + \ln|\Sigma| + 1",
    ),
    (r"\mathrm{Cov}(X, Y) = 0", r"E[XY] = E[X] E[Y]", r"E[X^2 Y] = E[X^2] E[Y]"),
    ("y = aX + b", r"\mathrm{Var}(y) = a^2 \mathrm{Var}(X)", r"\mathrm{Var}(y) = a \mathrm{Var}(X)"),
    # Integrals, limits and series.
    ("", r"\int_0^3 \lfloor x \rfloor dx = 3", r"\int_{-1}^2 |v| dv = \frac32"),
    ("", r"\int_0^1 \frac{1}{\sqrt x} dx = 2", r"\int_0^\infty e^{-z^2} dz = \sqrt\pi"),
    ("", r"\int_0^2 \frac{x^2 - 1}{x - 1} dx = 4", r"\int_0^2 \frac{x^2 - 1}{x - 1} dx = 2"),
    ("", r"\int_0^1 \int_0^x xy \, dy \, dx = 1/8", r"\int_0^1 \int_0^x xy \, dy \, dx = 1/4"),
    ("", r"\frac{d}{dx} \int_0^{x^2} t dt = 2x^3", r"\frac{d}{dx} \int_0^{x^2} t dt = x^2"),
    ("", r"\lim_{m \to \infty} (1 + 4/m)^m = e^4", r"\lim_{m \to \infty} (1 + 4/m)^m = 1"),
    ("", r"\lim_{x \to 0^+} |x| / x = 1", r"\lim_{x \to 0^-} |x| / x = 1"),
    ("", r"\lim_{x \to 0} 1 / x^2 = \infty", r"\lim_{x \to 0} 1 / x^2 = 0"),
    ("", r"\lim_{n \to \infty} \sum_{k=1}^n k / n^2 = 1/2", r"\lim_{n \to \infty} \sum_{k=1}^n k / n^2 = 0"),
    ("", r"\sum_{k=1}^\infty 1 / k^2 = \pi^2 / 6", r"\sum_{k=1}^\infty (-1)^k / k = \ln 2"),
    ("", r"\sum_{k=0}^\infty r^k = 1 / (1 - r)", r"\sum_{k=1}^\infty x^k / k! = e^x"),
]


@pytest.mark.parametrize(("given", "true", "false"), PAIRS)
def test_a_true_claim_survives_and_its_neighbour_does_not(given, true, false):
    survivor = search(given, true)
    assert survivor.point is None
    assert survivor.held > 0
    assert search(given, false).point is not None


@pytest.mark.parametrize(
    "given",
    ["e^x = 0", r"\tanh x = 1", r"\tanh x \ge 1", "1/x = 0", "x^2 + 1 = 0", "x > 1; x < 0", "x > y; y > z; z > x"],
)
def test_an_asymptote_or_a_contradiction_gives_no_points(given):
    refuter, claim = prepare(given, "x = 1")
    finding = refuter.search(claim)
    assert (finding.no_points, finding.point, finding.held) == (True, None, 0)
    assert refuter.points(1) == []


@pytest.mark.parametrize(
    ("given", "claim", "reason"),
    [
        ("", r"\sqrt{-1 - x^2} = 1", "undefined"),
        ("", r"\sum_{k=0}^\infty 2^k = -1", "undefined"),
        ("", r"\lim_{x \to 0} |x| / x = 1", "undefined"),
        ("", r"\sum_{k=1}^\infty 1/k = 1", "not precise"),
        ("", r"\lim_{x \to \infty} \sin x = 0", "not precise"),
        ("", r"\int_{-1}^2 \frac{1}{x} dx = \ln 2", "not precise"),
        ("", r"\int_0^1 (1 + e^{-10^8 (x - 0.31)^2}) dx = 1", "not precise"),
        ("", r"\sin^2 (x + \pi) + \cos^2 (x + \pi) < 1", "equal"),
        ("", r"\tanh 500x < 1", "equal"),
        ("", r"\sum_{k=1}^{10^{12}} k = 5", "more work"),
        ("", r"\lim_{n \to \infty} \frac1n \sum_{k=1}^n x_k = \mu", "arbitrary"),
        (r"x \sim \mathrm{Poisson}(2)", "E[x^{3000}] = 1", "more work"),
        ("", r"\int x dx = x", "antiderivative"),
        ("f(x) > 0", r"f(y)^3 > 0", "function"),
        (r"x \sim (\mu, 1); x > 0", r"E[x] > 0", "random"),
    ],
)
def test_what_cannot_be_told_neither_holds_nor_fails(given, claim, reason):
    finding = search(given, claim)
    assert (finding.point, finding.held) == (None, 0)
    assert reason in finding.reason


@pytest.mark.parametrize(
    ("claim", "rigorous"),
    [
        (r"\int_0^1 x dx = 1", True),
        (r"\int_0^\infty e^{-x} dx = 2", False),
        (r"\lim_{x \to 0} \frac{\sin x}{x} = 0", False),
        (r"\sum_{k=0}^\infty 2^{-k} = 1", False),
    ],
)
def test_a_failure_that_rests_on_a_limit_says_so(claim, rigorous):
    finding = search("", claim)
    assert (finding.point is not None, finding.rigorous) == (True, rigorous)


def test_earlier_searches_change_nothing():
    given, claims = r"p_i > 0; \sum_{i=1}^n p_i = 1", (r"\sum_{i=1}^n p_i^2 = 1", r"\sum_{i=1}^n p_i q_i = q_1")

    def last_counterexample(order):
        refuter, *cores = prepare(given, *claims)
        return [refuter.counterexample(cores[k], refuter.search(cores[k])) for k in order][-1]

    assert last_counterexample([1, 0]) == last_counterexample([0])


def test_a_failing_point_filters_repairs():
    refuter, wrong, mended, undefined = prepare("", "(a + b)^2 = a^2 + b^2", "(a + b)^2 = a^2 + 2ab + b^2", "a/0 = b")
    point = refuter.search(wrong).point
    assert [refuter.holds_at(claim, point) for claim in (wrong, mended, undefined)] == [False, True, None]


def test_the_global_precision_is_left_alone():
    before = ctx.prec
    search(r"e^x = 3", r"\int_0^x e^t dt = 3")
    assert ctx.prec == before
