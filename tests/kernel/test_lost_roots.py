"""Equations built round two known roots. Keeping one root is wrong, and keeping both is right."""

import random

import pytest

import pr_symbolic as pr

# Each has the roots a and b and no other, for whole numbers 1 < a < b.
FORMS = [
    lambda a, b: rf"\frac{{x - {a}}}{{x + 1}} = \frac{{x - {a}}}{{2x + 1 - {b}}}",
    lambda a, b: rf"x + \frac{{{a * b}}}{{x}} = {a + b}",
    lambda a, b: rf"\sqrt{{{a + b}x - {a * b}}} = x",
    lambda a, b: rf"|2x - {a + b}| = {b - a}",
    lambda a, b: rf"4^x - {2**a + 2**b} \cdot 2^x + {2 ** (a + b)} = 0",
    lambda a, b: rf"2\ln x = \ln({a + b}x - {a * b})",
    lambda a, b: rf"(x - {a})e^x = (x - {a})e^{{{b}}}",
    lambda a, b: rf"(x - {a})\ln x = (x - {a})\ln {b}",
]


@pytest.mark.parametrize("form", range(len(FORMS)))
def test_a_lost_root_is_always_found(form):
    rng = random.Random(form)
    for _ in range(4):
        a = rng.randint(2, 9)
        b = a + rng.choice([1, 1, 2, 7])
        if 2 * a + 1 == b:
            continue
        equation = FORMS[form](a, b)
        verdicts = [
            pr.check([line], given=[equation]).lines[0].verdict
            for line in (f"x = {a}", f"x = {b}", rf"x = {a} \text{{ or }} x = {b}")
        ]
        assert [verdict.passed for verdict in verdicts] == [False, False, True], equation
        assert verdicts[:2] == ["wrong", "wrong"], equation
