"""Shows a step to be a slip by trying other texts in its place: the step retyped, or the chain without it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from math import inf

from ... import tree as t
from ...kernel import Verdict
from ...notation.reading.outline import named_by, names_in
from . import cues
from .blame import out_of_line
from .coincidences import stands
from .hearing import Hearing
from .near_misses import repeats
from .readings import STRAINED, is_readable
from .retypings import Retyping, around_dots, stray_indices, transposes, without_dots
from .steps import Judged
from .trials import Trial, trial_of

_MOST_RETYPED, _MOST_READABLE = 150, 4


def mistransposed(hearing: Hearing, tried: list[Trial]) -> Judged | None:
    """Shapes that fit badly or not at all, where one transpose makes them fit and the step hold."""
    passed = tried[-1].verdict.passed
    trial = tried[-1] if passed else tried[0]
    if not trial.judgement.clash and trial.reading.strain < STRAINED:
        return None
    candidates = transposes(hearing.step.text, hearing.around, hearing.scope.declared)
    return _retyped(hearing, candidates, trial.reading.strain if passed else inf)


def misindexed(hearing: Hearing) -> Judged | None:
    return _retyped(hearing, stray_indices(hearing.step.text, hearing.step.right_start))


def out_of_pattern(hearing: Hearing) -> Judged | None:
    """Where one token restores a pattern of dots and makes the step hold, the written terms must agree with it."""
    step, start = hearing.step, hearing.step.right_start
    candidates = islice(around_dots(step.text, start), _MOST_RETYPED)
    readable = (each for each in candidates if is_readable(each.into(step.text)[start:], hearing.around))
    for retyping, mended in _mendings(hearing, islice(readable, _MOST_READABLE)):
        for filler in "01":
            sides = (without_dots(text[start:], filler) for text in (retyping.into(step.text), step.text))
            if (trial := _refuted_as(mended, " = ".join(sides))) and not trial.judgement.clash:
                return step.wrong(trial, retyping.diagnosis(step.text), "this breaks the pattern around the dots")
    return None


def detour(hearing: Hearing) -> Judged | None:
    """The sides before and after this one are equal, and it has nothing in it that they lack."""
    step, chain = hearing.step, hearing.step.chain
    onward = step._replace(left=step.right, at=step.at + 1)
    if onward.at == len(chain.sides) or onward.right.error or {step.right.sign, onward.right.sign} != {"="}:
        return None
    familiar = names_in(step.right.text) <= names_in(step.left.text) | names_in(onward.right.text)
    if not (familiar and names_in(step.right.text)) or named_by(step.right.text) or cues.doubts(chain, step.opens):
        return None
    with suppress(t.PrSymbolicError):
        across = hearing.as_identity(onward._replace(left=step.left))[-1]
        sure = across.verdict.passed and not (step.opens and across.facts)
        if sure and not hearing.as_identity(onward)[-1].verdict.passed:
            lost = (names_in(step.left.text) & names_in(onward.right.text)) - names_in(step.right.text)
            found = out_of_line(hearing.accused(), hearing.trials(step.text, [across.facts]), bool(lost))
            return step.wrong(found.trial, found.diagnosis) if found and found.diagnosis else None
    return None


def _retyped(hearing: Hearing, retypings: Iterable[Retyping], strain: float = inf) -> Judged | None:
    """The step is judged with the shapes under which the mended one holds, if those are much the less strained."""
    step = hearing.step
    for retyping, mended in _mendings(hearing, retypings):
        trial = _refuted_as(mended, step.text) if mended.reading.strain <= strain - STRAINED else None
        if trial and stands(hearing.accused(), trial, retyping):
            concrete = trial.claim == trial.reading.claim
            evidence = trial.kernel.judge(trial.claim).counterexample if concrete else None
            return step.wrong(trial, replace(retyping.diagnosis(step.text), counterexample=evidence))
    return None


def _mendings(hearing: Hearing, retypings: Iterable[Retyping]) -> Iterator[tuple[Retyping, Trial]]:
    """Those after which the step holds, and says more than a line before has said."""
    step = hearing.step
    if step.right.sign != "=" or cues.doubts(step.chain, step.opens) or hearing.is_new_name:
        return
    with suppress(t.PrSymbolicError):
        for retyping in retypings:
            text = retyping.into(step.text)
            right = text[step.right_start :] if retyping.span[0] >= step.right_start else step.right.text
            with suppress(t.PrSymbolicError):
                contexts = [*hearing.contexts(step.left.text, right), *hearing.solving(hearing.scope.equation, text)]
                trial = hearing.trials(text, contexts)[-1]
                again = repeats(trial.reading.claim, trial.reading.reader.givens)
                if trial.verdict.passed and not (step.opens and (again or hearing.accused().is_superseded(trial))):
                    yield retyping, trial


def _refuted_as(mended: Trial, text: str) -> Trial | None:
    """The trial of a text that is read as the mended step was, if the kernel finds it wrong."""
    reader = mended.reading.reader.copy()
    try:
        trial = trial_of(mended.reading._replace(claim=reader.read(text), reader=reader), mended.facts)
    except t.PrSymbolicError:
        return None
    return trial if trial.verdict is Verdict.WRONG else None
