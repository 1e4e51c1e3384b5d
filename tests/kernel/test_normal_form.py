"""Seeded properties of the kernel on random formulas."""

import random

import numpy as np
import pytest

from pr_symbolic import tree as t
from pr_symbolic.kernel import Kernel, Verdict
from tests.kernel.formulas import GIVENS, Formulas, differs, keeps_value, mutated, shuffled


@pytest.mark.parametrize("start", range(0, 900, 300))
def test_the_normal_form_keeps_the_value(start):
    outcomes = {seed: keeps_value(seed) for seed in range(start, start + 300)}
    assert [seed for seed, kept in outcomes.items() if kept is False] == []
    assert np.mean([kept is True for kept in outcomes.values()]) > 0.85


def test_shuffling_terms_and_renaming_indices_is_proved_and_never_refuted():
    kernel, verdicts = Kernel(GIVENS), {}
    for seed in range(150):
        node = Formulas(seed).any(3)
        verdicts[seed] = kernel.judge(t.Relation("=", node, shuffled(node, random.Random(seed)))).verdict
    assert [seed for seed, verdict in verdicts.items() if verdict is Verdict.WRONG] == []
    assert np.mean([verdict is Verdict.PROVED for verdict in verdicts.values()]) > 0.9


def test_no_mutation_that_changes_the_value_passes():
    kernel, changed = Kernel(GIVENS), 0
    for seed in range(300):
        node = Formulas(seed).any(3)
        other = mutated(shuffled(node, random.Random(seed)), random.Random(seed))
        if differs(node, other, seed):
            changed += 1
            assert not kernel.judge(t.Relation("=", node, other), explain=False).verdict.passed, seed
    assert changed > 150
