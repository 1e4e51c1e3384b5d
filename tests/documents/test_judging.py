"""Each row is a small document and the first letters of its verdicts: proved or tested, wrong, assumed, undecided."""

import pytest

from pr_symbolic.checking.documents import check_document, read_bytes
from pr_symbolic.checking.documents.passages import INTERNAL

LETTERS = {"proved": "p", "tested": "p", "wrong": "w", "assumed": "a", "undecided": "u", "unreadable": "!"}


def checked(text, *givens):
    return check_document(read_bytes(text.encode(), "notes.md"), givens)


def verdicts(text, *givens):
    links = [finding.link for finding in checked(text, *givens).findings]
    assert not [link.message for link in links if link.message.startswith(INTERNAL)]
    return "".join(LETTERS[link.verdict] for link in links)


# «right|wrong» marks the one token that tells a true document from its false neighbour.
PAIRS = [
    (r"$$(a+b)^2 = a^2 «+ 2ab|» + b^2$$", "p", "w"),
    (r"Solve $2x + 3 = 7$, so $x = «2|3»$.", "ap", "aw"),
    (r"$$2x + 3 = x + 7$$ $$x = «4|5»$$", "ap", "aw"),
    (r"$$3x + 3 = 9 \\ 3x = «6|12» \\ 6x = 12 \\ x = 2$$", "appp", "awpp"),
    (r"$$3x + 3 = 9 \longrightarrow x = «2|4»$$", "ap", "aw"),
    ("Let $J = (w - a)^2 + w^2$.\n" r"$$\frac{dJ}{dw} = 2(w - a) + «2|»w = 0$$ so $w = a/2$.", "apap", "awap"),
    (r"$$(x\_1 + x\_{2})^2 = x\_1^2 + «2|»x\_1 x\_2 + x\_2^2$$", "p", "w"),
    (r"$$x^2 = 4 \Rightarrow x = «\pm|» 2$$", "ap", "aw"),
    (r"$$3x < 9 \Rightarrow x «<|>» 3$$", "ap", "aw"),
    (r"$$x^2 - 5x + 6 = 0 \\ x = 2 \text{ or } x = «3|4»$$", "ap", "aw"),
    (r"Let $f(x) = x^2 \sin x$. Then $$f'(x) = «2x \sin x +|» x^2 \cos x$$", "ap", "aw"),
    (r"Let $f(x) = x^2$, so $f'(x) = 2x$. Now let $f(x) = x^3$, so $f'(x) = «3x^2|2x»$.", "apap", "apaw"),
    (r"设 $\sigma(z) = \frac{1}{1+e^{-z}}$，则 $\sigma'(z) = \sigma(z)(1 «-|+» \sigma(z))$", "ap", "aw"),
    (r"$$(u+1)^2 = u^2 «+|-» 2u + 1 = u(u + 2) + 1$$", "pp", "wp"),
    (r"$$(u+1)^2$$ which is $$= u^2 + «2|3»u + 1$$", "p", "w"),
    (r"$$(c - d)^2 = c^2 «-|+» 2z + d^2$$ where $z = cd$.", "pa", "wa"),
    (r"$(AB)^T = «B^T A^T|A^T B^T»$", "p", "w"),
    (r"$$\mathbf{u}^T \mathbf{A} \mathbf{v} = \mathbf{v}^T \mathbf{A}^T \mathbf{u} \cdot «1|2»$$", "p", "w"),
    (r"$$\|y - Xw\|^2 = y^T y - 2 w^T X«^T|» y + w^T X^T X w$$", "p", "w"),
    (r"$$\exp(\theta^T x + 0) = \exp(\theta«^T|» x)$$", "p", "w"),
    (r"$$\sum_{i=1}^m x_i x_i^T = X X«^T|»$$", "p", "w"),
    (r"$$\|x - m\|^2 = \sum_{j=1}^p (x_j «-|+» m_j)^2$$", "p", "w"),
    (r"$$\mathrm{tr}(A^T A) = \sum_{i=1}^m \sum_{j=1}^n a_{ij}^«2|3»$$", "p", "w"),
    (r"$$\sum_{i=1}^m (w^T x_i)^2 = «|2» w^T X^T X w$$", "p", "w"),
    (r"$$(x-m)^T \Sigma^{-1} (x-m) = x^T \Sigma^{-1} x «-|+» 2 m^T \Sigma^{-1} x + m^T \Sigma^{-1} m$$", "p", "w"),
    (r"$$\sqrt{4\sigma^2} = «2|4»\sigma$$", "p", "w"),
    (r"$$\sum_{i=1}^n (x_i - \bar x)^2 = \sum_i x_i^2 «-|+» n \bar x^2$$", "p", "w"),
    (r"Let $B$ be a symmetric matrix. Then $\nabla_x x^T B x = «2|3»Bx$.", "p", "w"),
    (r"$X$ is an $n \times p$ matrix and $y \in R^n$. $$b = (X^T X)^{-1} X«^T|» y$$", "aa", "aw"),
    (r"$$\log p(a|b) p(b) = \log p(a|b) «+|-» \log p(b)$$", "p", "w"),
    (r"$$\min_w (w - 1)^2 = \min_w (w^2 «-|+» 2w + 1)$$", "p", "w"),
    (r"$$\mathrm{Var}(X) = E[X^2] «-|+» E[X]^2$$", "p", "w"),
    (r"$$w_0 + w_1 x + \dots + w_M x^M = \sum_{m=«0|1»}^M w_m x^m$$", "p", "w"),
    (r"$$P(k|n,P) = C_n^k P^k (1-P) = \frac{n!}{k!(n-k)!} P^k (1-«P|p»)$$", "ap", "aw"),
    (r"$$\frac13 = 0.«33|43»$$", "p", "w"),
    (
        r"Let $L = \sum_{i=1}^n (x_i - m)^2$. Setting the derivative to zero, "
        r"$$\frac{\partial L}{\partial m} = -2 \sum_i (x_i - m) = 0$$ gives $$\hat m = \frac1{«n|n-1»} \sum_i x_i$$",
        "apap",
        "apaw",
    ),
    # Sums, integrals and means over unnamed values.
    (r"$$s = \ln p(x|\theta) = \ln \sum_z «|2» p(x, z|\theta)$$", "ap", "aw"),
    (r"$$p(C_k|x) = \frac{p(x|C_«k|i») p(C_k)}{\sum_j p(x|C_j) p(C_j)}$$", "p", "w"),
    (r"$$s = \frac{p(t|w) p(w)}{p(t)} = \frac{p(t|w) p(w)}{«|2» \int p(t|w) p(w) dw}$$", "ap", "aw"),
    (r"$$s = \frac{p(u, v; \theta)}{p(u; \theta)} = p(v|u; \theta)«|^2»$$", "ap", "aw"),
    (
        r"$$s = \sum_{\mathbf h} q(\mathbf h) \log \frac{p(v, \mathbf h)}{q(\mathbf h)}"
        r" = \log p(v) «-|+» \sum_{\mathbf h} q(\mathbf h) \log \frac{q(\mathbf h)}{p(\mathbf h|v)}$$",
        "ap",
        "aw",
    ),
    (r"$$s = E_q[a + b] + E_r[a] = E_q[a] «+|-» E_q[b] + E_r[a]$$", "ap", "aw"),
    (
        r"$$s = \frac{d}{dw}(a - b) = \frac{da}{dw} «-|+» \frac{db}{dw}$$",
        "ap",
        "aw",
    ),
    (r"Let $E[X_i] = m$. $$s = \sum_{j=1}^n 2 E[X_j] = «2|3»nm$$", "aap", "aaw"),
    (r"$$s = \arg\min_w (y - w)^2 + w^2 = \arg\max_w -(y «-|+» w)^2 - w^2$$", "ap", "aw"),
    (r"$$s = \sigma(w^T x) = \frac{e^{w^T x}}{1 «+|-» e^{w^T x}}$$", "ap", "aw"),
    (r"$$s = \sum_{i=1}^N (x_i - m) = \sum_{i=1}^N x_i - «N|» m$$", "ap", "aw"),
    (r"$$\cosh^2 w «-|+» \sinh^2 w = 1$$", "p", "w"),
    (r"$$s = p(x_1, \dots, x_n|z) p(z) = p(x_1, \dots, x_n, z)«|^2»$$", "ap", "aw"),
    (r"Let $m = E[X_i]$. $$s = \sum_{j=1}^n E[X_j] = «|2» nm$$", "aap", "aaw"),
    (
        r"$$s = \mathbf d^T (\mathbf B^{-1} - \mathbf C^{-1}) \mathbf d"
        r" = \mathbf d^T «(\mathbf B^{-1} - \mathbf C^{-1})|(\mathbf B - \mathbf C)^{-1}» \mathbf d$$",
        "ap",
        "aw",
    ),
    (r"最小错误率为 $$P = \frac12 \times \frac12 = \frac{«1|3»}{4}$$", "ap", "aw"),
    (r"$$s = e^{a + b} u(0) = e^a e^{«|-»b} u(0)$$", "ap", "au"),
    (r"Suppose $X^T X w = X^T y$. Hence $$w = (X^T X)«^{-1}|» X^T y$$", "ap", "aw"),
    (r"$$s = (\mathbf C y)^T A (\mathbf C y) = y^T \mathbf C«^T|» A \mathbf C y$$", "ap", "aw"),
    # Slips that change how the step is read.
    (r"$$s = \sum_{t=1}^N \|m - x_t\|^2 = \sum_{t=1}^N (m - x_t)«^T|» (m - x_t)$$", "ap", "aw"),
    (r"$$s = \mathbf{w}^T \mathbf{A} \mathbf{x} = \mathbf{x}«^T|» \mathbf{A}^T \mathbf{w}$$", "ap", "aw"),
    (r"$$s = \mathbf{a}^T \mathbf{w} = \sum_{k=1}^n a_«k|i» w_k$$", "ap", "aw"),
    (r"$$s = y_k - y_k^2 = y_«k|i» (1 - y_k)$$", "ap", "aw"),
    (r"$$\mathrm{tr}(\mathbf{B}) = \sum_«i|j» B_{ii}$$", "p", "w"),
    (r"$$s = \sum_{i=1}^n c_i x_i = c_1 x_1 + \cdots «+|-» c_n x_n$$", "ap", "aw"),
    (r"$$s = \sum_{i=1}^n c_i x_i = c_1 x_1 + c_«2|3» x_2 + \cdots + c_n x_n$$", "ap", "aw"),
    (r"$$s = u^T c\, u = c (u^T u) «|\cdot 2»$$", "ap", "aw"),
    # No small edit mends this one, but the sides around it are equal.
    (r"$$s = \ln(a^t b^{1-t}) = t \ln a «+ (1 - t) \ln b|» = t \ln \frac{a}{b} + \ln b$$", "app", "awp"),
    # A premise under which a written term vanishes is not what makes a step hold.
    (r"Let $z \sim N(0, 1)$. $$s = 2c E[z] + d - c E[z] = d «+|-» c E[z]$$", "aap", "aaw"),
]


@pytest.mark.parametrize(("text", "right", "wrong"), PAIRS)
def test_a_slip_is_found_and_its_true_neighbour_passes(text, right, wrong):
    before, rest = text.split("«")
    choices, after = rest.split("»")
    assert [verdicts(before + choice + after) for choice in choices.split("|")] == [right, wrong]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$$y = 2x$$ $$y = 3x$$", "aa"),
        (r"Suppose $g(-x) h(x) + x^2 = -g(x) h(x)$. In another case, $$g(-x) h(x) + x^2 = g(x) h(x)$$", "au"),
        (r"Suppose $f(-x) = f(x)$. For an odd one, $f(-x) = -f(x) \Rightarrow f'(-x) = f'(x)$.", "auu"),
        (r"Take $f = 0$ and $a = b$. Complete the square: $$f = (a + b)^2 + (a - b)^2 b^2$$", "aaa"),
        (r"$$s = U^T D^T L^T = U^T D L^T$$", "au"),
        (r"Let $l(s) = \log s^2$. Then $$\frac{\partial}{\partial s^2} l(s^2) = \frac{1}{s^2}$$", "aa"),
        (r"$$\sum\displaylimits_{n=1}^2 n = 3$$", "p"),
        (r"$(uv)' = u'v + uv'$", "a"),
        (r"$(\sin x)^{(n)} = \sin(x + n \frac{\pi}{2})$", "a"),
        (r"$$s = f'(-\frac12) = f'(\frac12)$$", "au"),
        (r"Then $x_1 = x_2 = x_3 = 0$.", "auu"),
        (r"$$A = (C^T)^{-1} E C^{-1} = (C^{-1})^T C^{-1}$$", "ap"),
        (r"$$w = \sum_{i=1}^N a_i x_i = \sum_{i \ne n} a_i x_i$$", "au"),
        (r"$$u^T u + v^T v = u^T u + v^T v + u^T v + v^T u$$", "a"),
        (r"$$p_i = \frac{e^{o_i}}{\sum_{k=1}^K e^{o_k}}$$ $$\frac{\partial p_i}{\partial o_j} = -p_i p_j$$", "au"),
        (r"$$F(x) = 2x + x = 4x$$ and so $F(2y) = 8y$.", "awp"),
        (r"A coin has $E(X) = p$. A waiting time has $$E(X) = 1/p$$", "aa"),
        (r"$$P(Y=k|x) = P(Y=K|x) e^{w_k x}$$ $$s = \sum_{j=1}^m P(Y=j|x) = P(Y=K|x) \sum_{j=1}^m e^{w_j x}$$", "aap"),
        (r"$$s = \sum_{i=1}^n (x_i - m)^2 = \sum_{i=1}^n x_i^2 - 2 x_i m + m^2$$", "ap"),
        (r"$$s = \frac{d}{dw} (w - a)^2 = \frac{d}{dw} w^2 - 2aw + a^2$$", "ap"),
        (r"Take steps with $P(Y = 1) = P(Y = -1) = 1/2$.", "uu"),
        (r"$$s = x f(x) - x f(-x) + c = (x - x) f(x) + c$$", "au"),
        (r"$$s = c^2 u + 2c(1 - c) u v + v = c^2 u + v$$", "au"),
        (r"In fact $\operatorname{rank} V V^T = \operatorname{rank} V$.", "a"),
        (r"$$k(x, y) = g(x, y) + h(x, y)$$ $$k(x, y) = g(x, y) h(x, y)$$", "aa"),
        (r"Here $\sum_i {p_i = 1}$, and $2a = a + a$.", "uup"),
        (r"$$0 = 2p - 2q = p - q$$", "au"),
        (r"$$s = \underbrace{a b}_{=0} - a b = -a b$$", "au"),
        (r"$$s = p \log p = p \log \frac{p}{u} u = p \log \frac{p}{u} + p \log u$$", "auu"),
        (r"$$b_{ii} = z_i^T z_i$$ $$b_{ij} = z_i^T z_j$$", "aa"),
        (r"\item $J(w) = w^T w$ \item $J(w) = \|w\|$ Then $\nabla J(w) = w / \|w\|$.", "aap"),
        ("1. Here $V[X] = c m^1$.\n2. The variance is then $$V[X] = c m^2$$", "aa"),
        (r"It is largest when $(w^T B w) C w = (w^T C w) B w$.", "a"),
        (r"For orthogonal vectors, $$s = \|a + b\|^2 = \|a\|^2 + \|b\|^2$$", "au"),
        (r"$$s = \sum_{i,j} a_i a_j \mathbf u_i^T \mathbf u_j = \sum_i a_i^2 \mathbf u_i^T \mathbf u_i$$", "au"),
        (r"$$P(x_i) = P(x_j)$$", "a"),
        (r"$$s = E_q[a] + E_r[b] = E_r[a] + E_q[b]$$", "au"),
        (r"$$s = p(x; \theta^{(t)}) p(y) = p(x; \theta) p(y)$$", "au"),
        (r"$$s = \frac{\partial f(z)}{\partial x} a = \frac{\partial f(z)}{\partial x} b$$", "au"),
        (r"$$p(w|D) \propto p(D|w, \Sigma) p(w)$$", "p"),
        (r"$$s = \log \prod_{i=1}^n 3 e^{-(x_i - m)^2} \propto -\sum_{i=1}^n (x_i - m)^2$$", "ap"),
        (r"$$(X^T V^{-1} y)^T = y^T V^{-1} X$$", "u"),
        (r"$$w = w - \eta g$$ $$\theta := \theta + 1$$ $$v \leftarrow 2v$$", "aaa"),
        (r"Suppose that $f(x) = f(-x)$ and $\mathbf{AB} = \mathbf{BA}$.", "aa"),
        (r"令 $x^2 = 2x$，其中 $x > 0$", "aa"),
        (r"$$Q^T Q = I$$ $$S v = \lambda v$$", "aa"),
        (r"$$\sum_k \pi_k = 1$$ $$\sum_k \pi_k c = c$$", "ap"),
        (r"$$s = \sum_k p_k c = c$$", "au"),
        (r"$$s = (N_1 + N_2) c N = N^2 c + N_1 - N_1 + N_2 - N_2$$", "au"),
        (r"$$s = y_i^2 c + y_i = c + y_i$$", "au"),
        (r"$$g = \nabla_x x^T A x = 2Ax$$", "au"),
        (r"$$H = -\log \frac1{2^4} = 4$$", "au"),
        (r"Then $\lambda(0) = \lambda$.", "a"),
        (r"Let $Y = g(X)$. $$s = \sum_{y \in \mathcal{Y}} 2y = 2 \sum_{y \in \mathcal{Y}} y + c$$", "aau"),
        (r"$$\Sigma^{21} = \Sigma^{12} + B - B$$", "a"),
        (r"Since $p(U) = 1$, $$p(B) = 1 - p(A)$$", "aa"),
        (r"$$p(y|t) = t y$$ $$p(y|s^2) = y / s^2$$ $$2 p(y|t) = 2 y t$$", "aap"),
        (r"$$b = \sum_{j=1}^m d_{ji}$$ Hence $$2b = \sum_{j=1}^m 2 d_{ij}$$", "aa"),
        (r"$$Z = W^T X$$ and the way back is $X = W^T Z$.", "aa"),
        (r"$$s = r(A^T) = r(A^{-1})$$", "au"),
        (r"$$s = \frac{d}{dx_k} x_i a_{ij} x_j = a_{kj} x_j + x_i a_{ik}$$", "au"),
        (r"Since $r^2 = 4$, we get $r = 2$.", "au"),
        (r"A common mistake is to write $(a+b)^2 = a^2 + b^2$.", "u"),
        (r"Let $x = 0$. Later, $$(x+1)^2 = x^2 + 3x + 1$$", "aw"),
        (r"Let $u = a + b$. Recall that $$u = a + b$$", "aa"),
        ("# One\n$$l(b) = b^3$$\n# Two\n$$\\frac{dl(b)}{db} = \\frac{d(-b^3)}{db}$$", "au"),
        (r"$$s = \prod_{i=1}^n a_i c = c \prod_{i=1}^n a_i$$", "ap"),
        (r"$$S = X^T H X = X^T H^T H X$$", "au"),
        (r"$$s = \mathrm{Var}(p) = p - p^2$$", "au"),
        (r"$$s = \sum_{i=1}^n (a_i - b_i)^2 + b_i \overset{H_0}{=} \sum_{i=1}^n a_i^2 + b_i$$", "au"),
        (r"$$-\frac1k \ge -2 \\ 1 \le 2k$$", "au"),
        (r"$$p(a|b) = \frac{p(b|a) p(a)}{p(b)}$$", "p"),
        (r"$$\arg\max_w p(w|D) = \arg\max_w p(D|w) p(w)$$", "p"),
        (r"$$s = \arg\max_w f(w) = \mathrm{KL}(p \| q) \to 0$$", "auu"),
        (r"$$a + a = \unknown{a} \\ b + b = \frac{4b}{2}$$", "up"),
        (r"$$a + a \\ = (2a \\ = 2a$$", "!p"),
        (r"The mean $\mu$ and an arrow $\Rightarrow$ say nothing.", ""),
        (
            r"$$\begin{aligned} 2(a+b) &= 2a + 2b && \text{expand} \tag{1} "
            r"\\ &= 2b + 2a, \quad i = 1, \dots, n \end{aligned}$$",
            "pp",
        ),
    ],
)
def test_what_is_no_claim_raises_no_alarm(text, expected):
    assert verdicts(text) == expected


def test_givens_come_from_the_caller_or_from_a_comment():
    text = r"$$\sqrt{x^2} = x + 0$$"
    assert verdicts(text) == "u"
    assert verdicts(text, "x > 0") == verdicts("<!-- pr-symbolic: given x > 0 -->\n" + text) == "p"
    assert verdicts(r"$$(A + B)^2 = A^2 + 2AB + B^2$$") == "p"
    assert verdicts(r"$$(A + B)^2 = A^2 + 2AB + B^2$$", r"A, B \in R^{n \times n}") == "w"


def test_the_report_says_what_was_inferred_and_mends_the_line():
    (line,) = checked(r"$$x^T \Sigma y = -y^T \Sigma x \quad (1)$$").lines
    assert line.inferred == ("x is n×1", "Σ is n×n", "y is n×1", "Σ is a covariance")
    assert line.report.suggestion == r"x^T \Sigma y = y^T \Sigma x \quad (1)"


NOTES = '设 $f(x) = x^2$，则 $f\'(x) = 3x$。\n\nThe "sum" is\n'
NOTES += "$$\n\\begin{aligned}\nx + x &= 2 x \\\\\n&= x \\cdot 2\n\\end{aligned}\n$$\n"


@pytest.mark.parametrize(
    "data",
    [
        NOTES.replace("\n", "\r\n").encode(),
        NOTES.replace("\n", "\r").encode(),
        NOTES.encode("utf-8-sig"),
        NOTES.encode("utf-16"),
        NOTES.encode("gbk"),
        NOTES.replace(" ", "\u00a0").encode(),
        NOTES.replace("'", "’").replace('"sum"', "“sum”").encode(),
    ],
    ids=["CRLF", "CR", "BOM", "UTF-16", "GBK", "non-breaking spaces", "typographic quotes"],
)
def test_the_way_a_file_is_saved_changes_nothing(data):
    found = [(each.place.line, each.link.verdict) for each in check_document(read_bytes(data, "notes.md")).findings]
    assert found == [(1, "assumed"), (1, "wrong"), (6, "proved"), (7, "proved")]
