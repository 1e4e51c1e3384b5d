"""The model-labelled pieces of working in tests/cases."""

import json
from functools import cache
from pathlib import Path

import pytest

import pr_symbolic as pr

FILES = sorted((Path(__file__).parents[1] / "cases").glob("*.jsonl"))
CASES = {file.stem: [json.loads(line) for line in file.read_text("utf-8").splitlines()] for file in FILES}


@cache
def report(name, position):
    return pr.check(CASES[name][position]["lines"], given=CASES[name][position]["given"])


def checked(name):
    return [(case, report(name, position)) for position, case in enumerate(CASES[name])]


@pytest.mark.parametrize(
    ("name", "position"),
    [pytest.param(name, k, id=case["id"]) for name, cases in CASES.items() for k, case in enumerate(cases)],
)
def test_the_first_wrong_line_is_the_labelled_one(name, position):
    wrong, found = CASES[name][position]["first_wrong"], report(name, position)
    assert found.first_wrong == wrong
    assert all(line.verdict in ("proved", "tested", "assumed") for line in found.lines[: wrong and wrong - 1])
    if wrong:
        line = found.lines[wrong - 1]
        assert line.counterexample or line.worst.judgement.clash


@pytest.mark.parametrize("name", CASES)
def test_most_passes_are_proofs(name):
    passes = [line.verdict for _, found in checked(name) for line in found.lines if line.verdict.passed]
    assert passes.count("proved") >= 0.85 * len(passes)


@pytest.mark.parametrize("name", CASES)
def test_most_slips_get_the_labelled_kind(name):
    slips = [(case, found) for case, found in checked(name) if case["first_wrong"]]
    named = [found.lines[case["first_wrong"] - 1].mistake == case["mistake"] for case, found in slips]
    assert sum(named) >= 0.7 * len(named)
