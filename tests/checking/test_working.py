"""What follows from what. A verdict is `ok` if it passes, or `ok<2` if it carries on from the wrong line 2."""

import pickle

import pytest

import pr_symbolic as pr


def summary(lines, given):
    def word(line):
        if not line.verdict.passed:
            return line.verdict.value
        return f"ok<{line.follows_from}" if line.follows_from else "ok"

    return " ".join(word(line) for line in pr.check(lines, given=given).lines)


@pytest.mark.parametrize(
    ("given", "lines", "expected"),
    [
        # One slip, one alarm.
        ([], ["(x + 1)^2", "= x^2 + 1", "= 1 + x^2"], "assumed wrong ok<2"),
        ([], ["(x + 1)^2", "= x^2 + 1", "= x^3 + 1"], "assumed wrong wrong"),
        ([], ["(x + 1)^2", "= x^2 + 1", "= x^2 + 2x + 1", "= 1 + 2x + x^2"], "assumed wrong ok ok"),
        (["2x + 3 = 7"], ["2x = 10", "x = 5", "x^2 = 25"], "wrong ok<1 ok<1"),
        (["2x + 3 = 7"], ["2x = 10", "x = 6", "2x = 12"], "wrong wrong ok<2"),
        (["2x + 3 = 7"], ["2x = 10", "x = 2"], "wrong ok"),
        (["x > 0", "x + 3 = 7"], ["x = -4", "2x = -8"], "wrong ok<1"),
        ([], ["1 = 2", "x = 7"], "wrong wrong"),
        (["2x = 4"], ["2x = 4", r"\iff x = 3", r"\iff x - 3 = 0", r"\iff x = 2"], "ok wrong ok<2 ok"),
        # Equivalence and implication.
        (["x = 2"], ["x = 2", r"\Rightarrow x^2 = 4"], "ok ok"),
        (["x = 2"], ["x = 2", r"\iff x^2 = 4"], "ok wrong"),
        (["x = 2", "x > 0"], ["x = 2", r"\iff x^2 = 4"], "ok ok"),
        (["x > 0"], ["x > 0", r"\iff x^2 > 0"], "ok wrong"),
        (["x > 0"], [r"x + \frac1x \ge 2", r"\iff x^2 + 1 \ge 2x"], "ok ok"),
        (["x + y = 3", "y = 1"], ["x + y = 3", r"\iff x = 2"], "ok ok"),
        (["x^2 - 4x + 1 = 0"], [r"x = \frac{4 \pm \sqrt{12}}{2}", r"= 2 \pm \sqrt{3}"], "ok ok"),
        ([r"\ln x + \ln(x - 3) = \ln 4"], [r"\ln x + \ln(x - 3) = \ln 4", r"\iff x(x - 3) = 4"], "ok wrong"),
        ([r"\ln x = 2"], [r"\ln x = 2", r"\iff x = e^2"], "ok ok"),
        ([r"\frac{x^2 - 4}{x - 2} = 0"], [r"\frac{x^2 - 4}{x - 2} = 0", r"\iff x = \pm 2"], "ok wrong"),
        ([r"\frac{a}{x} = b"], [r"\frac{a}{x} = b", r"\iff a = bx"], "ok ok"),
        (["x + 1 = x"], ["x + 1 = x", r"\iff 1 = 0"], "undecided ok"),
        (["x + 1 = x"], ["y = 3"], "undecided"),
        # Conditions.
        (["ax = ab"], ["x = b"], "wrong"),
        (["ax = ab"], [r"x = \frac{ab}{a}", "x = b"], "ok ok"),
        ([], ["|x|", r"= (\sqrt{x})^2", "= x"], "assumed ok wrong"),
        ([], [r"|x| = (\sqrt{x})^2", "|x| = x"], "ok wrong"),
        ([r"c := \arg\max_{j=1}^K q_j"], [r"q_c = \max_{j=1}^K q_j", r"= \min_{j=1}^K q_j"], "ok wrong"),
        ([r"c_n \in \{1, \dots, K\}"], [r"\sum_n 1 + \sum_n c_n = K + \sum_n c_n"], "wrong"),
        ([], [r"\sum_i d_if_i", r"= \sum_i f_i d_i"], "assumed ok"),
        ([], [r"\int_0^r 2at \, dt", r"= [at^2]_0^r", "= ar^2"], "assumed ok ok"),
        ([], ["sum_{i=1}^n (x_i - c)", "= sum_{i=1}^n x_i - n*c"], "assumed ok"),
        ([], [r"\sum_{i=1}^N a", "= N(a)"], "assumed ok"),
        ([r"k \in \{0, \dots, M\}"], [r"\sum_{j=0}^M a_j \delta_{jk} = a_k", r"k \ge 1"], "ok wrong"),
        ([r"x_n \sim N(\mu, s^2)"], [r"E[\sum_n x_n^2]", r"= N(\mu^2 + s^2)"], "assumed ok"),
        ([r"Q \in R^{N \times N}", "Q^TQ = E_N"], ["QQ^T = E_N"], "ok"),
        (["X_i ~ N(mu, sigma^2)"], ["Var(2*X_1 - X_2) = 5*sigma^2"], "ok"),
        ([r"N_c := \sum_{n=1}^N I(y_n = c)"], [r"\sum_{c=1}^C N_c = \sum_{n=1}^N \sum_{c=1}^C I(y_n = c)"], "ok"),
        (
            [r"X \in R^{n \times p}", r"Z := \begin{pmatrix} X \\ a I_p \end{pmatrix}"],
            ["Z^T Z", "= X^T X + a^2 I", "= X^T X + a I"],
            "assumed ok wrong",
        ),
        (
            [r"w, x \in R^D", r"A \in R^{D \times D}"],
            [
                r"\begin{bmatrix} b & w^T \end{bmatrix} \begin{bmatrix} 1 \\ x \end{bmatrix} = w^T x + b",
                r"\det \begin{bmatrix} A & x \\ w^T & b \end{bmatrix} = \det(A) (b - w^T A^{-1} x)",
                r"\det \begin{bmatrix} I & x \\ 0 & b \end{bmatrix} = 1",
            ],
            "ok ok wrong",
        ),
        ([r"u, v, w \in R^D", r"w = (u^T w) v"], [r"w \propto v", r"w \propto u"], "ok wrong"),
        ([r"x \in R^D", "f := x x"], ["f = f"], "undecided"),
        ([r"\sum_i \in R^{p \times p}", r"\sum_i \succ 0"], [r"ln|2\sum_i| = p ln 2 + ln|\sum_i|"], "ok"),
        (["x > 0"], [r"\ln((10^9)!) + x = (10^9)!"], "wrong"),
        ([], [r"\sum_i (x_i - m) = \sum_i x_i - m^2"], "wrong"),
        ([], [r"\sum_i \frac{x_i - c}{m} = \frac1m \sum_i x_i - c"], "ok"),
        (
            ["s > 0"],
            [
                r"\ln \prod_{n=1}^N \mathcal{N}(x_n | \mu, s^2) \mathcal{N}(\mu | 0, 1)",
                r"= \ln \mathcal{N}(\mu | 0, 1) + \sum_{n=1}^N \ln \mathcal{N}(x_n | \mu, s^2)",
            ],
            "assumed ok",
        ),
        (["f(a) := E[(Y - aX - b)^2]", "b = E[Y] - a E[X]"], [r"\frac{\partial^2 f}{\partial a^2} = 2E[X^2]"], "ok"),
        # Definitions, and lines that cannot be judged.
        ([], ["m := a + b", "2m = 2a + 2b"], "assumed ok"),
        ([], ["a + b", "= (b + a", "= b + a"], "assumed unreadable ok"),
        ([], ["a + b", r"\le (b + a + 1", "= a + b + 1"], "assumed unreadable undecided"),
        (["x, y \\in R^D"], ["x^T y", "= x y", "= y^T x"], "assumed wrong ok"),
        (["x > 1", "x < 0"], ["x = 5", "2x = x + x"], "undecided ok"),
        ([], ["", "1 + 1 = 2"], "assumed ok"),
    ],
)
def test_verdicts(given, lines, expected):
    assert summary(lines, given) == expected


STATIONARY = [
    r"w, a \in R^p, S \in R^{p \times p}, S \succ 0, \lambda \ne 0",
    r"\nabla_w ((a^T w)^2 - \lambda w^T S w) = 0",
]


@pytest.mark.parametrize(
    ("given", "line", "expected"),
    [
        (STATIONARY, r"w \propto S^{-1} a", "ok"),
        (STATIONARY, r"w \propto S a", "wrong"),
        (STATIONARY, r"w \propto a", "wrong"),
        ([r"V \in R^{D \times r}, M \in R^{r \times r}, S \in R^{D \times D}", "S V = V M"], "S V = 2 V M", "wrong"),
    ],
)
def test_the_zero_solution_of_a_premise_is_no_evidence(given, line, expected):
    assert summary([line], given) == expected


@pytest.mark.parametrize(
    ("given", "line", "expected"),
    [
        ([r"A, B \in R^{m \times n}", r"A + B \succ 0"], r"\operatorname{tr}(A^T A) > 1", "wrong"),
        (["Y := g(X)"], r"\sum_{y \in Y} y = 1", "undecided"),
    ],
)
def test_a_given_that_fits_its_use_badly_still_gets_a_verdict(given, line, expected):
    assert summary([line], given) == expected


def test_an_index_that_counts_from_one_needs_no_condition():
    assert pr.check([r"\sum_{i=1}^N i/i = N"]).lines[0].conditions == ()


@pytest.mark.parametrize("text", [r"\sum_{k=0}^\infty r^k = \frac{1}{1 - r}", r"\int_0^\infty e^{-ax} dx = 1/a"])
def test_a_pass_says_that_it_needs_convergence(text):
    (line,) = pr.check([text]).lines
    assert line.verdict.passed
    assert "wherever it converges" in line.message


def test_contradictory_givens_are_reported():
    assert pr.check(["y = y"], given=["x > 1", "x < 0"]).problems == ("the givens contradict each other",)
    assert pr.check(["y = y"], given=["x > 1"]).problems == ()


def test_a_carried_condition_is_listed():
    assert pr.check([r"x = \frac{ab}{a}", "x = b"], given=["ax = ab"]).lines[1].conditions == (r"a \ne 0",)


def test_a_malformed_given_is_an_error():
    with pytest.raises(pr.ReadError):
        pr.check(["x = x"], given=["x > (0"])


def test_a_report_survives_pickling_with_its_evidence():
    line = pr.check(["(x + 1)^2", "= x^2 + 1"]).lines[1]
    copy = pickle.loads(pickle.dumps(line))
    assert (copy.verdict, copy.mistake, str(copy.counterexample)) == ("wrong", line.mistake, str(line.counterexample))


@pytest.mark.parametrize(
    "line",
    [
        "2^{2^{2^{2^{2^{2^x}}}}} = 1",
        "(a + b + c + d + e + f + g)^{2501} = (a + b + c + d + e + f)^{2501}",
        "(a + b + c + d + f + g + h + k)^{16} = (a + b + c + d + f + g + h + k)^{15}",
        "(10^{30})! = 1",
        r"\sum_{i=1}^{10^{30}} \sin i = 7",
        r"9^{9^{9^9}} = 9^{9^{9^9}} - 1",
    ],
)
def test_huge_false_claims_end_without_a_pass(line):
    assert not pr.check([line]).lines[0].verdict.passed


@pytest.mark.parametrize(
    ("given", "line", "expected"),
    [
        ([], r"\ln(a^{1\{y=1\}} b^{1\{y=-1\}}) = 1\{y=1\} \ln a - 1\{y=-1\} \ln b", "wrong"),
        ([r"X \in R^{N \times D}", r"w \in R^D"], r"(Xw)'(Xw) + w'w = w'w + w'X'Xw", "proved"),
        ([r"H(C) := \sum_{x \in C} x"], r"H(-C) = H(C)", "undecided"),
        (
            [r"w, x_i \in R^n", r"y_i \in \{-1, 1\}", r"L(w, b) := \sum_{i=1}^{w} y_i (w \cdot x_i + b)"],
            r"\nabla_w L(w, b) = 2 \sum_{i=1}^M y_i x_i",
            "undecided",
        ),
    ],
)
def test_odd_corners_get_the_right_verdict_and_its_evidence(given, line, expected):
    (report,) = pr.check([line], given).lines
    assert (report.verdict, report.counterexample is None) == (expected, expected != "wrong")
