"""Every true statement here is proved, and its false neighbour is refuted and never proved."""

import pytest

from pr_symbolic.kernel import Kernel, Verdict
from pr_symbolic.notation import Reader
from pr_symbolic.notation.latex import to_latex
from tests.kernel.claims import CONSEQUENCES, COVARIANCE, DESIGN, IDENTITIES, NEAR_MISSES, SQUARES, VECTORS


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
        (
            COVARIANCE,
            r"\nabla_S \ln|S| = 2S^{-1} - \operatorname{diag}(\operatorname{diag}(S^{-1}))",
            "2G − diag(G)",
        ),
        ([VECTORS, SQUARES], r"\frac{\partial Ax}{\partial x} = A^T", "Jacobian"),
    ],
)
def test_says_why_it_cannot_decide(givens, claim, reason):
    judgement = judge(givens, claim)
    assert judgement.verdict is Verdict.UNDECIDED
    assert reason in judgement.reason


def test_a_true_statement_with_no_proof_is_only_tested():
    assert judge([VECTORS], r"(x^T y)^2 \le \|x\|^2 \|y\|^2").verdict is Verdict.TESTED


def test_shapes_that_do_not_fit_are_the_evidence():
    judgement = judge(DESIGN, "X y = w")
    assert judgement.verdict is Verdict.WRONG
    assert str(judgement.clash) == "these cannot be multiplied: N×D and N×1"


def test_a_proportion_names_its_variable():
    assert judge([], r"e^{-(\mu - a)^2} \propto e^{-\mu^2 + 2a\mu}").variable.name == r"\mu"
