"""Names the slip in a wrong line, and mends it where a small edit will. The kernel passes every suggestion."""

from __future__ import annotations

from dataclasses import replace

from ... import tree as t
from ...kernel import Verdict
from ..report import Diagnosis, Mistake
from .explaining import explain
from .retyping import retyped
from .slip import Explanation, Slip

__all__ = ["Slip", "diagnose"]


def diagnose(slip: Slip) -> Diagnosis:
    clash = slip.judgement.clash
    counterexample = None if clash else slip.kernel.judge(slip.claim).counterexample
    try:
        second = _second_slip(slip)
        if second and (found := explain(second)).edit:
            slip = second
        else:
            found = explain(slip)
        suggestion, span = retyped(slip, found.edit) if found.edit else (None, None)
    except (t.PrSymbolicError, RecursionError):
        found, suggestion, span = Explanation(Mistake.SHAPE if clash else Mistake.OTHER, ""), None, None
    return Diagnosis(found.mistake, counterexample, suggestion, found.hint, span)


def _second_slip(slip: Slip) -> Slip | None:
    """After a wrong line, a further slip shows only against that line."""
    before = slip.before
    if before is None or slip.claim != slip.statement or slip.kernel.judge(before, False).verdict is not Verdict.WRONG:
        return None
    kernel = slip.supposing(before)
    judgement = kernel.judge(slip.claim, explain=False)
    return replace(slip, kernel=kernel, judgement=judgement) if judgement.verdict is Verdict.WRONG else None
