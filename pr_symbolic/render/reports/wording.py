"""The sentences that every format shares."""

from collections import Counter

from ...checking import Link
from ...kernel import Counterexample, Verdict
from ...notation.text import condition_text
from ...notation.values import value_text, values_text

_COUNTED = (Verdict.PROVED, Verdict.TESTED, Verdict.WRONG, Verdict.ASSUMED, Verdict.UNDECIDED, Verdict.UNREADABLE)


def evidence(example: Counterexample) -> str:
    """`with x = 1: the left side is 2, the right side is 3`"""
    setting = ", ".join(filter(None, [values_text(example.values), *example.notes]))
    sides = f"the left side is {value_text(example.left)}, the right side is {value_text(example.right)}"
    return f"with {setting}: {sides}" if setting else sides


def summary(link: Link) -> str:
    """The message, with what a pass takes for granted."""
    conditions = ", ".join(map(condition_text, link.judgement.conditions)) if link.verdict.passed else ""
    variable = link.judgement.variable
    parts = [link.message, conditions and f"provided that {conditions}"]
    return "; ".join(filter(None, [*parts, f"as a function of {condition_text(variable)}" if variable else ""]))


def details(link: Link) -> list[str]:
    """What stands under a wrong line."""
    if (diagnosis := link.diagnosis) is None:
        return []
    lines = [
        diagnosis.counterexample and evidence(diagnosis.counterexample),
        diagnosis.hint and f"hint: {diagnosis.hint}",
        diagnosis.suggestion and f"try: {' '.join(diagnosis.suggestion.split())}",
    ]
    return [line for line in lines if line]


def tally(counts: Counter[Verdict]) -> str:
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in _COUNTED)
