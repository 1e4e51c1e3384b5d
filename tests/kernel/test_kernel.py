"""Every true statement here is proved, and its false neighbour is refuted and never proved."""

import pytest

from pr_symbolic.kernel import Kernel, Verdict
from pr_symbolic.notation import Reader
from pr_symbolic.notation.latex import to_latex
from tests.kernel.claims import CONSEQUENCES, COVARIANCE, DESIGN, IDENTITIES, NEAR_MISSES, SQUARES, VECTORS

NATURAL = r"n \in \mathbb{N}"
STANDARD = r"x \sim \mathcal{N}(0, 1)"


def read(givens, claim):
    reader = Reader()
    reader.survey(*givens, claim)
    for given in givens:
        reader.given(given)
    statement = reader.read(claim)
    return Kernel(reader.givens), statement


def judge(givens, claim):
    kernel, statement = read(givens, claim)
    return kernel.judge(statement)


@pytest.mark.parametrize(("givens", "true", "false"), IDENTITIES + CONSEQUENCES)
def test_proves_the_true_and_refutes_the_false(givens, true, false):
    assert judge(givens, true).verdict is Verdict.PROVED
    assert judge(givens, false).verdict is Verdict.WRONG


@pytest.mark.parametrize(("givens", "true", "false"), IDENTITIES + CONSEQUENCES)
def test_the_prover_alone_does_not_prove_the_false(givens, true, false):
    kernel, statement = read(givens, false)
    assert not kernel.prover.proves(kernel.unfold(statement))


@pytest.mark.parametrize(("givens", "claim"), NEAR_MISSES)
def test_near_misses_are_refuted(givens, claim):
    assert judge(givens, claim).verdict is Verdict.WRONG


@pytest.mark.parametrize(
    ("givens", "claim", "conditions"),
    [
        ([], r"\frac{x}{x} = 1", [r"x \ne 0"]),
        (["x > 1"], r"\frac{x}{x} = 1", []),
        ([], r"\ln(ab) = \ln a + \ln b", ["a b > 0", "a > 0", "b > 0"]),
        ([], r"\frac{d}{dx}|x| = \frac{x}{|x|}", [r"x \ne 0"]),
        ([], r"\sum_{i=m}^n 1 = n - m + 1", [r"m \le n + 1"]),
        ([], r"\sum_{i=1}^N a_i = \sum_{i=1}^M a_i + \sum_{i=M+1}^N a_i", [r"M + 1 \le N + 1"]),
        ([], r"x^a x^b = x^{a + b}", ["x > 0"]),
        ([SQUARES], r"A A^{-1} = I", [r"\det(A) \ne 0"]),
        ([*DESIGN, "G := X^T X"], r"G G^{-1} w = w", [r"\det(G) \ne 0"]),
        ([*DESIGN, r"\lambda > 0", r"G := X^T X + \lambda I"], r"G G^{-1} w = w", []),
        ([], r"\ln \prod_{i=1}^N p_i = \sum_{i=1}^N \ln p_i", [r"\prod_{i=1}^N p_i > 0", "p_i > 0"]),
        ([r"n \in \mathbb{Z}"], r"x^n x^{-n} = 1", [r"x \ne 0"]),
        ([NATURAL], r"x^{n - 1} x = x^n", []),
        ([NATURAL], r"\sum_{k=0}^n x^k y^{n - k} k! = \sum_{k=0}^n k! y^{n - k} x^k", []),
        ([], r"\sum_{k=2}^N \frac{k - 1}{k - 1} = N - 1", []),
        ([], r"\sum_{k=1}^N \frac{k - 2}{k - 2} = N", [r"k - 2 \ne 0"]),
        ([NATURAL], r"n! = n (n - 1)!", []),
        ([NATURAL], r"n! = n (n - 1) (n - 2)!", [r"n - 2 \ge 0"]),
        ([NATURAL], r"\binom{n}{k} k! (n - k)! = n!", [r"k \ge 0", r"n - k \ge 0"]),
        ([], r"\Gamma(x + 1) = x \Gamma(x)", ["x + 1 > 0", "x > 0"]),
        ([], r"\frac{d}{dx} \max(x, x - 1, 0) = 1\{x > 0\}", [r"x \ne 0", r"x - 1 \ne 0"]),
        ([], r"\mathcal{N}(\mu \mid \mu, \sigma^2) = \frac{1}{\sqrt{2\pi}\sigma}", [r"\sigma > 0"]),
        (
            [r"p := \sum_{k=1}^K \mathcal{N}(0 \mid 0, \sigma_k^2)"],
            r"p = \sum_{k=1}^K \frac{1}{\sqrt{2\pi}\sigma_k}",
            [r"\sigma_k > 0"],
        ),
        ([r"x \sim \mathcal{N}(\mu, \sigma^2)"], r"\sqrt{\operatorname{Var}(x)} = \sigma", [r"\sigma > 0"]),
    ],
)
def test_a_proof_lists_the_conditions_that_the_givens_leave_open(givens, claim, conditions):
    judgement = judge(givens, claim)
    assert judgement.verdict is Verdict.PROVED
    assert [to_latex(condition) for condition in judgement.conditions] == conditions


@pytest.mark.parametrize(
    ("givens", "claim", "reason"),
    [
        (["x > 1", "x < 0"], "x = 5", "contradict"),
        (["x = 1", "x = 2"], "x = 5", "contradict"),
        (["x^2 = -1"], "x^4 = 1", "contradict"),
        ([], r"\ln(-x^2 - 1) = \ln(-x^2 - 1)", "not defined"),
        ([], r"\frac{1}{x - x} = \frac{1}{x - x}", "not defined"),
        ([], r"\sin x \approx x", "rounds a number"),
        ([], r"\frac{dy}{dx} = 2x", ""),
        ([], r"\sqrt{a - b} = \sqrt{b - a}", "only where a root in it is zero"),
        ([], r"\int_0^\infty x \, dx - \int_0^\infty x \, dx = 0", ""),
        ([], r"\lim_{x \to \infty} \frac{ax + 1}{ax + 2} = 1", "numbers disagree"),
    ],
)
def test_says_why_it_cannot_decide(givens, claim, reason):
    judgement = judge(givens, claim)
    assert judgement.verdict is Verdict.UNDECIDED
    assert reason in judgement.reason


@pytest.mark.parametrize(
    ("givens", "left", "right", "wrong", "note"),
    [
        ([VECTORS, SQUARES], r"\frac{\partial Ax}{\partial x}", "A^T", "2A^T", "Jacobian"),
        ([VECTORS], r"\frac{\partial w^T x}{\partial x}", "w^T", "x^T", "is a row"),
        (COVARIANCE, r"\nabla_S \ln|S|", r"2S^{-1} - \operatorname{diag}(S^{-1})", "2S^{-1}", "2G − diag(G)"),
        ([*COVARIANCE, SQUARES], r"\nabla_S \operatorname{tr}(AS)", r"\frac12 (A + A^T)", "A + A^T", "(G + Gᵀ)/2"),
        (["z = wx + b"], r"\frac{\partial}{\partial w} z^2", "2zx", "zx", ":="),
        (["a = wx", "z = a + b"], r"\frac{\partial}{\partial w} z^2", "2zx", "2zw", ":="),
        (["y = x^2"], r"\frac{d}{dx}(xy)", "y", "2y", "held fixed"),
        (["y = x^2"], r"\int_0^1 y \, dx", r"\frac13", r"\frac12", ":="),
        (["x + y = 10", "A = xy"], r"\frac{dA}{dx}", "10 - 2x", "10 - 3x", "move with the variable"),
        ([], r"\operatorname{arccot} x", r"\frac\pi2 - \arctan x", r"\pi - \arctan x", "0 to π"),
        ([r"\cos x = 0"], "x", r"\frac\pi2 + k\pi", r"\frac\pi2 + 2k\pi", "some integer"),
        ([r"\sin x = \frac12"], "x", r"(-1)^n \frac\pi6 + n\pi", r"\frac\pi6 + n\pi", "some integer"),
        (["x^2 - 5x + 6 = 0"], "x_2", "3", "4", "numbers the solutions"),
    ],
)
def test_what_is_right_under_another_convention_is_not_wrong(givens, left, right, wrong, note):
    judgement = judge(givens, f"{left} = {right}")
    assert judgement.verdict is Verdict.UNDECIDED
    assert note in judgement.reason
    assert judge(givens, f"{left} = {wrong}").verdict is Verdict.WRONG


@pytest.mark.parametrize(
    ("givens", "true", "false"),
    [
        (["y = x^2"], r"\frac{d}{dx}(xy) = 3x^2", r"\frac{d}{dx}(xy) = 2y"),
        (["y = u^2", "u = 3x"], r"\frac{dy}{dx} = 18x", r"\frac{dy}{dx} = 6x"),
        ([r"g = \frac{d}{dx} x^3", r"h = \frac{d}{dx} g"], "h = 6x", "h = 3x"),
        (["y = 2x", "A = xy"], r"\frac{dA}{dx} = 4x", r"\frac{dA}{dx} = 3x"),
        ([VECTORS], r"x \propto 2x", r"x \propto 0x"),
        ([STANDARD, r"c = \left. x^2 \right|_{x = 2}"], "E[cx^2] = 4", "E[cx^2] = 2"),
    ],
)
def test_a_premise_or_a_proportion_is_read_as_it_is_meant(givens, true, false):
    assert judge(givens, true).verdict is Verdict.PROVED
    assert judge(givens, false).verdict is Verdict.WRONG


@pytest.mark.parametrize("tie", ["y = 2x", "y - 2x = 0", "y > x", "z = x, y = 2z"])
def test_a_symbol_tied_to_a_random_one_is_no_constant(tie):
    assert not judge([STANDARD, tie], "E[xy] = 0").verdict.passed
    assert judge([STANDARD, tie], "E[xc] = 0").verdict is Verdict.PROVED
    kernel, statement = read([STANDARD, tie], "E[xy] = 0")
    assert not kernel.prover.proves(statement)


def test_a_derivative_keeps_its_meaning_after_one_in_another_style():
    kernel, total = read(["y = x^2"], r"\frac{d}{dx} y^2 = 4x^3")
    _, partial = read(["y = x^2"], r"\frac{\partial}{\partial x} y^2 = 0")
    assert [kernel.judge(claim).verdict for claim in (total, partial, total)] == [Verdict.PROVED] * 3


def test_a_premise_holds_for_every_index_though_it_binds_a_namesake():
    givens = [r"v \in R^D", r"c := \sum_{i=1}^D v_i^2", r"2a_i = 2c \quad \forall i"]
    kernel, statement = read(givens, r"\sum_{i=1}^N a_i = Nc")
    assert kernel.refuter.search(kernel.unfold(statement), thorough=True).point is None
    assert judge(givens, r"\sum_{i=1}^N a_i = Dc").verdict is Verdict.WRONG


def test_induction_does_not_forget_that_a_mean_is_random():
    givens = [r"x_i \sim \mathcal{N}(\mu, 1)", r"m = \frac1N \sum_{i=1}^N x_i"]
    kernel, statement = read(givens, r"E[\sum_{i=1}^N (x_i - m)^2] = N + N(\mu - m)^2")
    assert not kernel.prover.proves(statement)
    assert judge(givens, r"E[\sum_{i=1}^N (x_i - m)^2] = N - 1").verdict.passed


def test_a_limit_that_may_change_at_a_special_value_is_not_proved():
    assert judge([], r"\lim_{x \to 0} \frac{a - 9 + x}{a - 9 + 2x} = 1").verdict is not Verdict.PROVED
    assert judge(["a > 9"], r"\lim_{x \to 0} \frac{a - 9 + x}{a - 9 + 2x} = 1").verdict is Verdict.PROVED
    assert judge(["a > 0"], r"\lim_{x \to \infty} \frac{ax + 1}{ax + 2} = 1").verdict is Verdict.PROVED


def test_a_true_statement_with_no_proof_is_only_tested():
    assert judge([VECTORS], r"(x^T y)^2 \le \|x\|^2 \|y\|^2").verdict is Verdict.TESTED


def test_shapes_that_do_not_fit_are_the_evidence():
    judgement = judge(DESIGN, "X y = w")
    assert judgement.verdict is Verdict.WRONG
    assert str(judgement.clash) == "these cannot be multiplied: N×D and N×1"


def test_a_proportion_names_its_variable():
    assert judge([], r"e^{-(\mu - a)^2} \propto e^{-\mu^2 + 2a\mu}").variable.name == r"\mu"
