"""Finds a lost or a stray transpose. It changes the shapes that are inferred, so the text is read afresh."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from ... import tree as t
from ...kernel import Verdict
from ..diagnosis.edits.making import transposed
from ..diagnosis.places import Edit, Place
from ..report import Mistake
from .accused import Accused
from .near_misses import NearMiss
from .readings import STRAINED, eased_by_a_transpose
from .scope import Scope
from .trials import Trial, trial_of

_MOST_TRIED = 4
_MARK = (
    r"\^\s*(?:\{\s*(?:\\[a-z]+\s*\{?\s*T\s*\}?|T|\\top|\\intercal)\s*\}|\\[a-z]+\s*\{?\s*T\}?|T|\\top|\\intercal)\s*$"
)


def lost_transpose(
    accused: Accused, trial: Trial, around: Sequence[str], scope: Scope, tried: Callable[[str], list[Trial]]
) -> NearMiss | None:
    """The step as it was written, under the shapes with which the mended one passes. `trial` is its best so far."""
    for node in eased_by_a_transpose(accused.text, around, scope.declared)[:_MOST_TRIED]:
        with suppress(t.PrSymbolicError):
            mended = tried(_retyped(accused.text, node))[-1]
            eased = not trial.verdict.passed or mended.reading.strain <= trial.reading.strain - STRAINED
            if not (mended.verdict.passed and eased) or (accused.may_be_new and accused.is_superseded(mended)):
                continue
            reader = mended.reading.reader.copy()
            written = trial_of(mended.reading._replace(claim=reader.read(accused.text), reader=reader), mended.facts)
            places = (each for each in Place(written.reading.claim).below() if each.node.span == node.span)
            if written.verdict is Verdict.WRONG and (place := next(places, None)):
                miss = NearMiss(written, _edit(place))
                return None if accused.may_be_new and miss.is_trivial else miss
    return None


def _retyped(text: str, node: t.Node) -> str:
    start, end = node.span or (0, 0)
    own = text[start:end]
    own = re.sub(_MARK, " ", own) if isinstance(node, t.Transpose) else f"({own})^T "
    return text[:start] + own + text[end:]


def _edit(place: Place) -> Edit:
    node = place.node
    hint = "{0} should not be transposed" if isinstance(node, t.Transpose) else "{0} should be transposed"
    return Edit(place, transposed(node), Mistake.TRANSPOSE, 1, hint, (getattr(node, "operand", node),))
