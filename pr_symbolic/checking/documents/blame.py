"""Decides whether a step that the kernel refuted is a slip, or rests on something that the author left unsaid.

It is a slip if changing one token makes it right. Failing that, both sides must speak of the same things, and the step
must be elementary or a known false law. In either case, no condition that authors usually leave out may make it hold.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ... import tree as t
from ...kernel import Verdict
from ...notation.reading.vocabulary import BOLD
from ..diagnosis import diagnose
from ..diagnosis.places import Place
from ..diagnosis.repairs import explained
from ..diagnosis.retyping import retyped
from ..report import Diagnosis, Mistake
from .abstraction import is_abstract
from .accused import Accused
from .coincidences import is_telling
from .excusing import excuse, holds
from .hazards import hazard
from .near_misses import NearMiss, Searcher
from .plainness import equates, is_closed, is_elementary, is_explained, is_plain, only_drops_terms
from .trials import Trial

_UNSTATED = "it does not hold in general, so it may rest on something that is not stated"


class Blame(NamedTuple):
    """With a `diagnosis`, the step is wrong. Without, `doubt` says why it may not be.

    If it `may_be_new`, it is no identity, and so it can be meant to tell the reader something.
    """

    trial: Trial
    diagnosis: Diagnosis | None = None
    doubt: str = ""
    may_be_new: bool = True


def blame(accused: Accused, trials: Sequence[Trial]) -> Blame:
    """`trials` have the fewest facts first."""
    refuted = [trial for trial in trials if trial.verdict is Verdict.WRONG]
    fitting = [each for each in refuted if each.judgement.clash is None and isinstance(each.claim, t.Relation | t.Or)]
    if miss := next(_near_misses(accused, trials), None):
        return _convicted(accused, miss.trial, miss)
    if not fitting:
        return _ill_shaped(accused, refuted[0]) if len(refuted) == len(trials) else _unjudged(trials, bool(refuted))
    nearest = min(fitting, key=lambda trial: (not is_closed(trial, accused), len(trial.unshared), len(trial.facts)))
    if doubt := hazard(nearest, accused.text):
        return Blame(nearest, doubt=doubt)
    if accused.equals_zero and holds(nearest.kernel, t.Relation("propto", *nearest.claim.children[:2])):
        return Blame(nearest, doubt="it holds because the chain equals zero, but is no identity", may_be_new=False)
    if only_drops_terms(nearest.claim):
        return Blame(nearest, doubt="only one side has a term, which may be known to be zero", may_be_new=accused.opens)
    stale = accused.is_stale(nearest) or accused.is_borrowed(nearest)
    doubtful = accused.wary or stale or any(trial not in refuted for trial in trials[:2])
    if doubtful or not is_closed(nearest, accused) or any(accused.is_premise(fact) for fact in nearest.facts):
        names = ", ".join(nearest.unshared[:4])
        return Blame(
            nearest, doubt=f"it may rest on something that is not stated about {names}" if names else _UNSTATED
        )
    return _convicted(accused, nearest, None)


def _near_misses(accused: Accused, trials: Sequence[Trial]) -> Iterator[NearMiss]:
    searcher = Searcher(accused)
    for trial in (form for each in trials for form in (each, *each.others)):
        refuted = trial.verdict is Verdict.WRONG and not trial.judgement.clash
        relevant = refuted and not accused.is_borrowed(trial) and not (accused.opens and accused.is_superseded(trial))
        if relevant and (miss := searcher.near_miss(trial)) and is_telling(accused, miss):
            yield miss


def out_of_line(accused: Accused, trials: Sequence[Trial], loses_a_symbol: bool) -> Blame | None:
    """For a side that differs from two that are equal. Nobody drops a symbol on purpose, only to bring it back."""
    trial = trials[0]
    if any(each.verdict is not Verdict.WRONG for each in trials) or hazard(trial, accused.text, Place(t.ZERO)):
        return None
    if trial.judgement.clash is None:
        abstract = not set(_unknowns(trial, 1)) <= set(_unknowns(trial, 0))
        if abstract or (not loses_a_symbol and (accused.wary or excuse(trial, None))):
            return None
    return Blame(trial, diagnosed(accused._replace(continues=True), trial))


def _unknowns(trial: Trial, side: int) -> Iterator[t.Key]:
    return (part.function.key for part in trial.core.children[side].walk() if isinstance(part, t.Apply))


def diagnosed(accused: Accused, trial: Trial, miss: NearMiss | None = None) -> Diagnosis:
    """A counterexample in terms of stand-ins for abstract notation would tell the author nothing."""
    if trial.claim == trial.reading.claim:
        found = diagnose(accused.slip(trial))
        if found.suggestion or not miss:
            return found
    elif miss and miss.is_as_written:
        found = Diagnosis(miss.edit.mistake)
    else:
        return replace(diagnose(accused.slip(trial)), suggestion=None)
    suggestion, span = retyped(accused.written_slip(trial), miss.edit)
    mistake, hint, _ = explained(miss.edit)
    return Diagnosis(mistake, found.counterexample, suggestion, hint, span)


def _unjudged(trials: Sequence[Trial], refuted: bool) -> Blame:
    trial = next(trial for trial in trials if trial.verdict is not Verdict.WRONG)
    abstract = any(is_abstract(part, trial.kernel.givens) for part in trial.reading.claim.walk())
    return Blame(trial, doubt=trial.judgement.reason, may_be_new=abstract or refuted)


def _convicted(accused: Accused, trial: Trial, miss: NearMiss | None) -> Blame:
    """The step is wrong, unless something excuses it."""
    edit = miss and miss.edit
    scalars = all(symbol.is_scalar for symbol in trial.core.free.values())
    # An equation in one unknown, solved with no word between the lines, leaves nothing unsaid.
    bare = accused.arrow and scalars and len(trial.core.free) == 1 and is_closed(trial, accused)
    bare = bare and not any(each.parameters for each in trial.kernel.givens.definitions.values())
    if not (edit or bare or is_plain(trial)):
        return Blame(trial, doubt=_UNSTATED, may_be_new=bool(accused.source or trial.facts))
    if not bare and (condition := excuse(trial, edit and edit.mistake)):
        return Blame(trial, doubt=f"it holds if {condition}, which is not stated", may_be_new=False)
    on_the_right = not accused.source and (edit is None or edit.place.path[:1] == (1,))
    diagnosis = diagnosed(accused._replace(continues=accused.continues or on_the_right), trial, miss)
    if diagnosis.mistake is Mistake.LOST_ROOT and not bare:
        return Blame(trial, doubt="there is another solution, which the words may rule out", may_be_new=False)
    if diagnosis.mistake is Mistake.DOMAIN and scalars and not edit and not (bare and equates(trial.claim)):
        return Blame(trial, doubt=f"it is {diagnosis.hint}, which is not stated", may_be_new=False)
    if edit or bare or is_elementary(trial, accused) or is_explained(trial, accused, diagnosis):
        return Blame(trial, diagnosis)
    return Blame(trial, doubt=_UNSTATED, may_be_new=bool(accused.source or trial.facts))


def _ill_shaped(accused: Accused, trial: Trial) -> Blame:
    """Shapes that were only guessed convict if two bold vectors stand side by side."""
    clash = trial.judgement.clash
    if clash is None:
        return Blame(trial, doubt=_UNSTATED)
    if not hazard(trial, accused.text) and isinstance(trial.claim, t.Relation):
        bold = all(
            isinstance(each, t.Symbol) and each.style in BOLD and each.shape.is_vector for each in clash.operands
        )
        transposes = any(isinstance(part, t.Transpose) for part in trial.claim.walk())
        if bold and transposes and isinstance(clash.node, t.Mul) and not accused.opens:
            return Blame(trial, diagnosed(accused, trial))
    return Blame(trial, doubt=f"no shapes were found that fit ({clash})")
