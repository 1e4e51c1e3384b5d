"""Spellings of one formula read as one tree, and look-alikes do not."""

from fractions import Fraction

import pytest

from pr_symbolic.notation import Reader
from pr_symbolic.tree import ONE, TWO, ZERO, Shape, ShapeError
from pr_symbolic.tree import nodes as n

a, b, c, x, i, j, D, N = map(n.Symbol, "abcxijDN")
w, A = n.Symbol("w", (), Shape(D, ONE)), n.Symbol("A", (), Shape(D, D))
x_i = n.Symbol("x", (i,))
MATRICES = (r"u, w \in R^D", r"A, B \in R^{D \times D}", r"v_n \in R^D", r"f(x) := x^3", r"J(w) := w^T A w")


def read(text, *givens):
    reader = Reader()
    reader.survey(*givens, text)
    for given in givens:
        reader.given(given)
    return reader.read(text)


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("-ab", n.Neg(n.Mul((a, b)))),
        ("a - b + c", n.Add((a, n.Neg(b), c))),
        ("a + (b + c)", n.Add((a, n.Add((b, c))))),
        ("a(bc)", n.Mul((a, n.Mul((b, c))))),
        ("0.10", n.Number(Fraction(1, 10))),
        ("-x^2", n.Neg(n.Pow(x, TWO))),
        (r"\sqrt x", n.Pow(x, n.Div(ONE, TWO))),
        ("e^x", n.Call("exp", (x,))),
        (r"\pi", n.Constant("pi")),
        (r"\pi_k", n.Symbol(r"\pi_k")),
        (r"\widehat{\mu}_\mathrm{ML}^*", n.Symbol(r"\hat{\mu}_{ML}^*")),
        ("|x|", n.Call("abs", (x,))),
        ("|A|", n.Call("det", (A,))),
        (r"\|w\|", n.Call("norm", (w,))),
        (r"w \cdot w", n.Call("dot", (w, w))),
        ("w^T A w", n.Mul((n.Transpose(w), A, w))),
        ("w_j", n.Entry(w, (j,))),
        ("w_0", n.Symbol("w_0")),
        ("A_{12}", n.Entry(A, (ONE, TWO))),
        (r"A + I", n.Add((A, n.Identity(D)))),
        (r"\mathbf{1}^T w", n.Mul((n.Transpose(n.Ones(D)), w))),
        (r"\mathbf{0}", ZERO),
        (r"\sum_{i=1}^N x_i", n.Fold("sum", i, ONE, N, x_i)),
        (r"\sum_j w_j", n.Fold("sum", j, ONE, D, n.Entry(w, (j,)))),
        (r"\max_{1 \le i \le N} x_i", n.Fold("max", i, ONE, N, x_i)),
        (r"\delta_{ij}", n.Indicator(n.Relation("=", i, j))),
        (r"\frac{\partial a}{\partial x^2}", n.Derivative(a, n.Pow(x, TWO))),
        (r"\frac{d^2 a}{dx^2}", n.Derivative(n.Derivative(a, x), x)),
        ("f'(a + b)", n.At(n.Derivative(n.Apply(n.Symbol("f"), (x,)), x), x, n.Add((a, b)))),
        (r"\int_a^b x \, dx", n.Integral(x, x, a, b)),
        (r"\lim_{x \to 0^+} x", n.Limit(x, x, ZERO, "+")),
        (r"\mathcal{N}(x \mid a, b)", n.Call("normal", (x, a, b))),
        (r"\begin{pmatrix} a & b \\ c & 1 \end{pmatrix}", n.Matrix((a, b, c, ONE), 2)),
        (
            r"\begin{cases} a & \text{if } x > 0 \\ b, & \text{otherwise} \end{cases}",
            n.Cases((a, b), (n.Relation(">", x, ZERO),)),
        ),
        (r"a + \text{const}", n.Add((a, n.Constant("const")))),
    ],
)
def test_tree(text, tree):
    assert read(text, *MATRICES) == tree


# Each row: spellings that mean the same, and last a look-alike that does not.
SPELLINGS = [
    ("2x^2", "2*x**2", r"2 \cdot x^{2}", "𝟐𝑥²", r"2\,x^2.", r"\boxed{2x^2}", r"\color{red}{2x^2}", "(2x)^2"),
    (r"(a + b)c", "（a + b）c", r"\left[a + b\right]c", r"\big\{a+b\big\}c", r"\underbrace{(a+b)}_{d}c", "a + bc"),
    (r"\frac{1}{2}", r"\frac12", r"\dfrac 1 2", "1/2", r"{1 \over 2}", "½", r"1 \div 2", "12"),
    (r"\binom{n}{k}", r"{n \choose k}", "binom(n, k)", r"\frac{n}{k}"),
    (r"\sqrt{x}", "sqrt(x)", "√x", "x^{1/2}", "x^(1/2)", "x^1/2"),
    ("x^{10}", "x^10", "x¹⁰", "x^1 0"),
    ("2^{3^2}", "2**3**2", "2^3^2", "(2^3)^2"),
    ("e^{-x}", "exp(-x)", r"\mathrm{e}^{-x}", r"\exp\{-x\}", "e^-x", "e - x"),
    (r"\frac{x}{2\sigma^2}", r"x/2\sigma^2", "x/(2σ²)", r"x/2 \cdot \sigma^2"),
    (r"\frac12 x", "1/2 x", "1/2*x", "1/(2x)"),
    (r"\ln(2\pi)", r"\log 2\pi", "log(2*pi)", r"\ln 2 \cdot \pi"),
    (r"\ln(a)\ln(b)", r"\log a \log b", r"\ln(a \ln b)"),
    (r"x\ln(x)", "xlogx", "x log x", r"\ln(x x)"),
    (r"\ln((1-p)^n)", r"\ln(1-p)^n", r"(\ln(1-p))^n"),
    (r"(\sin x)^2", r"\sin^2 x", "sin(x)^2", r"\sin x^2"),
    (r"\arcsin x", r"\sin^{-1} x", "asin(x)", r"(\sin x)^{-1}"),
    (r"\log_{10} x", r"\lg x", "log(x, 10)", r"\log x"),
    ("|x|", "abs(x)", r"\lvert x \rvert", r"\left|x\right|", "x"),
    (r"\left|2\left|x\right| - 1\right|", "|2|x| - 1|", r"\left|2\right| x |-1|"),
    ("x_1 + x_2^2", "x1 + x2^2", "x₁ + x₂²", "x + x^2"),
    (r"\bar{x}", r"\overline x", "x̄", "x"),
    (r"\frac{\Delta y}{\Delta x}", r"\Delta y/\Delta x", r"\frac{\Delta \cdot y}{\Delta \cdot x}"),
    ("w^T u", r"w^\top u", r"\mathbf{w}^{\mathrm{T}}\vec u", r"w^\intercal u", r"w^\tau u", "𝒘’𝒖", "wᵀu", "w u^T"),
    ("(A^{-1})^T", "A^{-T}", r"A^{-\top}", "A^{-1}"),
    ("(A^T)_{ij}", "A^T_{ij}", "A_{ij}^T", "A_{ij}"),
    ("(A^{-1})_{ij}", "A^{-1}_{ij}", "[A^{-1}]_{i,j}", "(A_{ij})^{-1}"),
    (r"\|w\|^2", "||w||^2", r"\rVert w\rVert_2^2", r"{\Vert w \Vert}^2", r"\parallel w \parallel^2", r"\|w\|_1^2"),
    (r"\langle w, u \rangle", r"w \cdot u", r"\left< w, u \right>", r"w \odot u"),
    (r"\operatorname{tr}(AB)", "Tr[AB]", r"\text{trace}(AB)", r"\tr AB", r"\tr(A)B"),
    (r"\det A", "|A|", r"\mathrm{det}(A)", r"\|A\|"),
    (r"I - \mathbf{1}\mathbf{1}^T + A", r"\mathbb{I} - 11^T + A", r"I_D - \mathbf{1}_D\mathbf{1}^T + A", "I - 11 + A"),
    (
        r"\sum_{n=1}^N v_n",
        r"\sum\limits _{n=1}^{N}v_{n}",
        r"∑^{N}_{𝒏=𝟏}𝒗_𝒏",
        r"\Sigma_{n=1}^N v^{(n)}",
        r"\sum_{n=0}^N v_n",
    ),
    (r"\sum_i (y_i + (1 - y_i))", r"\sum_i y_i + (1 - y_i)", r"\sum y_i + (1 - y_i)", r"(\sum_i y_i) + (1 - y_i)"),
    (r"(\sum_i y_i) - c", r"\sum_i y_i - c", r"\sum_i (y_i - c)"),
    (r"(\prod_i y_i)(\prod_j z_j)", r"\prod_i y_i \prod_j z_j", r"\prod_i (y_i \prod_j z_j)"),
    (r"\sum_i \sum_j y_{ij}", r"\sum_{i,j} y_{i,j}", r"\sum_{ij} y_{ij}", r"\sum_i y_{ij}"),
    (r"\sum_{i=1}^n \sum_{j=1, i<j}^n y_i y_j", r"\sum_{1 \le i < j \le n} y_i y_j", r"\sum_{i,j=1}^n y_i y_j"),
    (r"\sum_i \sum_{j: i \ne j} y_i y_j", r"\sum_{i \neq j} y_i y_j", r"\sum_{j \ne i} y_i y_j"),
    (r"\sum_{n: t_n = 1} v_n", r"\sum_{t_n = 1} v_n", r"\sum_n v_n"),
    (r"\sum_{n \in C_k} v_n", r"\sum_{v \in C_k} v", r"\sum_{v_n \in C_k} v_n", r"\sum_{n \in C_1} v_n"),
    (r"\sum_{k=0}^\infty x^k", r"\sum_{k \ge 0} x^k", r"\sum_{k > 0} x^k"),
    (r"\sum_{i=1}^n (2i - 1)", r"1 + 3 + \dots + (2n - 1)", r"1 + 2 + \dots + (2n - 1)"),
    (r"\sum_{i=0}^n \frac{x^i}{i!}", r"1 + x + \frac{x^2}{2!} + ... + \frac{x^n}{n!}", r"x + \cdots + \frac{x^n}{n!}"),
    (r"\sum_{i=0}^\infty x^i", r"1 + x + x^2 + \cdots", r"x + x^2 + \cdots"),
    (r"b + \sum_{i=1}^n y_i z_i", r"b + y_1 z_1 + \dots + y_n z_n", r"b + y_2 z_2 + \dots + y_n z_n"),
    (r"\prod_{i=1}^n c y_i", r"c y_1 \cdot c y_2 \cdots c y_n", r"c y_1 \cdots c y_n", r"c y_1 y_2 \cdots y_n"),
    (r"\prod_{i=1}^n i", r"1 \cdot 2 \cdots n", r"n(n-1) \cdots 2 \cdot 1", r"2 \cdot 3 \cdots n"),
    (r"\mathbb{I}[y = 1]", r"1\{y = 1\}", r"\mathbf{1}_{y=1}", "I(y = 1)", r"1\{y \ne 1\}"),
    (r"\frac{\partial J(w)}{\partial w}", r"\nabla_w J(w)", r"\nabla J(w)", r"\partial_w J(w)", r"\nabla J(u)"),
    (r"\nabla J(u)", r"\nabla_w J(u)", r"\frac{\partial J}{\partial w}(u)", r"\nabla J(w)"),
    (r"\nabla^2 J(w)", r"\frac{\partial^2 J(w)}{\partial w \partial w^T}", r"\nabla_w \nabla_w J(w)", r"\nabla J(w)"),
    (r"(\nabla J(w))^T u", r"\nabla J(w)^T u", r"\nabla_w (J(w) u)"),
    (r"\nabla_w (w^T A w + u^T w)", r"\nabla_w w^T A w + u^T w", r"\nabla_w (w^T A w) + u"),
    (r"\frac{d f(x)}{dx}", "f'(x)", r"\frac{\mathrm{d}}{\mathrm{d}x} f(x)", "df(x)/dx", r"f^{\prime}(x)", "f''(x)"),
    (r"(\frac{d}{dx} x^2) + x", r"\frac{d}{dx} x^2 + x", r"\frac{d}{dx}(x^2 + x)"),
    (r"(\frac{d}{dx} x^2) \sin x", r"\frac{d}{dx}[x^2] \sin x", r"\frac{d}{dx} x^2 \sin x"),
    (r"\left.\frac{df}{dx}\right|_{x=0}", r"\frac{df}{dx}\Big|_0", r"\frac{df}{dx}"),
    (r"x^2|_{x=1} - x^2|_{x=0}", r"\left[x^2\right]_0^1", r"x^2 \Big|_0^1", r"\left[x^2\right]_1^0"),
    (r"\int_1^2 \frac1x \, dx", r"\int_1^2 \frac{\mathrm{d}x}{x}", r"\int_1^2 \frac1x \, dy"),
    (r"\mathbb{E}[X^2]", "E(X^2)", r"\mathrm{E}\{X^2\}", r"\mathbb{E} X^2", "E[X]^2"),
    (r"E[(X - \mu)^2]", r"E(X - \mu)^2", r"E[X - \mu]^2"),
    (r"\operatorname{Var}(X)", "var[X]", r"\mathbb{V}[X]", r"\text{Cov}(X)", "Cov(X, X)"),
    (r"\frac{\partial^2 a}{\partial x^2}", r"\pdv[2]{a}{x}", r"\frac{\partial^2 a}{{\partial x}^2}", r"\pdv{a}{x}"),
    (r"\frac{\partial^2 a}{\partial x \partial y}", r"\pdv{a}{x}{y}", r"\pdv{a}{x} y"),
    (r"\frac{d}{dx} (a + x)", r"\dv{x} \qty(a + x)", r"\dv{x} a + x"),
    ("w^T u", "w{^T} u", "w^{^T} u", r"\vb{w}^{\rm T} \va{u}", "w{'} u", "w u^T"),
    (r"\operatorname{tr}(A)", r"{\rm tr}(A)", r"tr \mathbf{A}", "t r A"),
    ("e^{-x}", r"\exp^{-x}", "exp\u2061(-x)", r"\exp(x)"),
    ("a = b", r"a \xlongequal{(1)} b", r"a = \dots = b", r"a < \dots < b"),
    ("(Z^T Z)^{-1} Z^T y", "(Z'Z)^{-1} Z'y", "(Z Z)^{-1} Z y"),
    ("x + x^{ab}", "x + x^{(ab)}", "x + x^{(a,b)}"),
    (r"\sum_{p,r} y^{(p,r)}", r"\sum_{p,r} y^{(pr)}", r"\sum_{p,r} y^{pr}"),
    (r"2 \mathrm{threshold}", "2 threshold", "2 t h r e s h o l d"),
    (r"\sum_i S_{w,i}", r"\sum_i {S_w}_i", r"\sum_i S_i"),
    ("2 K_{**}", "2 K_{* *}", "2 K_*"),
    (r"\mathrm{gainratio}", r"gain\_ratio", r"\mathrm{gain}"),
    ("a b c d e", "abcde", r"\mathrm{abcde}"),
    (
        r"\begin{cases} a & x > 0 \\ b & \text{otherwise} \end{cases}",
        r"\begin{cases} a & \text{if $x > 0$,} \\ b & \text{otherwise.} \end{cases}",
        r"\begin{cases} a & \text{if $x < 0$} \\ b & \text{otherwise} \end{cases}",
    ),
    (r"\mathcal{N}(x \mid a, b)", "N(x | a, b)", "N(x; a, b)", "N(x; b, a)"),
]


@pytest.mark.parametrize("row", SPELLINGS, ids=lambda row: row[0])
def test_spellings(row):
    first, *others, neighbour = (read(text, *MATRICES) for text in row)
    assert others == [first] * len(others)
    assert neighbour != first


def test_the_summation_sign_is_sigma_where_it_was_declared_so():
    givens = (r"\sum_x \in R^{p \times p}", r"w \in R^p")
    assert read(r"w^T \sum_x w - \ln|\sum_x|", *givens) == read(r"w^T \Sigma_x w - \ln|\Sigma_x|", *givens)
    assert read(r"\sum_x - \frac1N \sum_x^{-1}", *givens) == read(r"\Sigma_x - \frac1N \Sigma_x^{-1}", *givens)
    assert isinstance(read(r"|\sum_i y_i|", *givens).arguments[0], n.Fold)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("a(b + c)", n.Mul),
        ("p(1 - p)", n.Mul),
        ("q(c + 3)", n.Mul),
        (r"\sigma^2(2x)", n.Mul),
        ("g(2x)", n.Apply),
        ("k(x, y)", n.Apply),
        (r"p(x \mid y)", n.Opaque),
        ("P(X = 1)", n.Opaque),
        (r"\arg\max_w g(w)", n.Opaque),
        (r"D_{KL}(p \| q)", n.Opaque),
        (r"E[X \mid Y]", n.Opaque),
        (r"\mathrm{softmax}(z)", n.Opaque),
        ("solve(x)", n.Opaque),
        ("I", n.Symbol),
        ("b(y^{(i)})", n.Apply),
        (r"H[p]", n.Opaque),
        (r"O(h^2)", n.Opaque),
    ],
)
def test_product_call_or_abstract(text, kind):
    assert type(read(text)) is kind


def test_expectations_under_two_measures_differ():
    relation = read(r"E_p[x] = E_q[x]")
    assert relation.left != relation.right


def test_a_prime_follows_the_shape():
    assert read("w'", *MATRICES) == n.Transpose(w)
    assert read("a'", *MATRICES) == n.Symbol("a'")
    assert read("w'", r"w, w' \in R^D") == w.replace(name="w'")


def test_t_is_a_power_where_it_counts():
    assert read("a^T", r"T \in \mathbb{N}") == n.Pow(a, n.Symbol("T"))
    assert read("A^T", r"T \in \mathbb{N}", *MATRICES) == n.Transpose(A)


def test_ill_shaped_input_is_still_read():
    product = read("w A", *MATRICES)
    with pytest.raises(ShapeError):
        _ = product.shape


def test_spans_point_into_the_original_text():
    text = r"𝒂 +  \dfrac{x²}{\left( b − c \right)} \quad \text{(why)}"
    written = [text[slice(*node.span)] for node in read(text).walk()]
    fraction = r"\dfrac{x²}{\left( b − c \right)}"
    below = [r"\left( b − c \right)", "b", "− c", "c"]
    assert written == ["𝒂 +  " + fraction, "𝒂", fraction, "x²", "x", "²", *below]
