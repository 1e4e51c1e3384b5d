"""Each derived answer, compiled to NumPy, agrees with numerical optimisation or with finite differences."""

import pytest

from tests.derive.problems import PROBLEMS


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem.name)
def test_the_answer_is_right(problem):
    derivation = problem.derive()
    assert derivation.verdict.passed
    assert len(derivation.exports) == 1
    problem.check(derivation)
    if problem.goal in ("minimize", "maximize"):
        assert derivation.results[0].label.startswith(f"The {problem.goal[:3]}imum")
    assert derivation.results[0].to_sympy().rhs is not None
