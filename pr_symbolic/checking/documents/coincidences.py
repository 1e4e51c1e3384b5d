"""Tells a near miss that shows a slip from one that a true statement happens to be."""

from __future__ import annotations

from ... import tree as t
from ..diagnosis.places import Place, size
from ..report import Mistake, Span
from .abstraction import is_abstract
from .accused import Accused
from .conventions import variables
from .excusing import excuse, holds
from .hazards import hazard
from .near_misses import NearMiss
from .plainness import only_drops_terms
from .retypings import Retyping
from .trials import Trial

_SHORT = 6  # tokens


def is_telling(accused: Accused, miss: NearMiss) -> bool:
    trial, edit = miss
    if hazard(trial, accused.text, edit.place) or (accused.opens and _may_be_meant(accused, miss)):
        return False
    if accused.equals_zero and len(edit.place.path) == 1 and edit.mistake in (Mistake.SIGN, Mistake.FACTOR):
        return False
    return not (edit.place.path[0] == 0 and trial.claim.children[1].free and _holds_without_a_symbol(trial))


def _may_be_meant(accused: Accused, miss: NearMiss) -> bool:
    """Whether an opening statement may be a new definition or premise that is a token away from what is known."""
    trial, edit = miss
    to_identity = any(isinstance(side, t.Identity) for side in trial.reading.claim.children)
    if edit.mistake is Mistake.INVERSE and (to_identity or isinstance(edit.place.node, t.Transpose)):
        return True  # A definition is turned round with the transpose of an orthonormal basis.
    if any(fact.name == accused.name and not fact.names for fact in trial.facts if fact.name):
        return True  # A name that had a number in one case is given a formula.
    if only_drops_terms(trial.reading.claim):
        return True  # It says that the rest is zero.
    supposed = any(map(accused.is_premise, trial.facts))
    calls = (part for part in trial.reading.claim.walk() if isinstance(part, t.Apply))
    if supposed and any(is_abstract(call, trial.kernel.givens) for call in calls):
        return True  # A function that is even in one case is odd in the next.
    if miss.is_trivial and (accused.may_be_new or supposed or _is_abstract_or_indexed(miss)):
        return True
    if accused.may_be_new and not trial.facts and edit.mistake in (Mistake.ORDER, Mistake.TRANSPOSE):
        return True  # People do suppose that matrices commute, or that a product is symmetric.
    return _may_be_the_next_example(accused, trial) or (accused.is_stale(trial) and _is_negated(trial))


def _may_be_the_next_example(accused: Accused, trial: Trial) -> bool:
    """A short statement that is not worked out from the document's facts may be about something else."""
    claim, stated = trial.reading.claim, [fact for fact in trial.facts if not (fact.firm or fact.words)]
    computed = isinstance(claim.children[0], t.Derivative | t.At | t.Apply) and not accused.may_be_new
    unrelated = not computed or any(map(accused.is_premise, stated))
    return bool(stated) and unrelated and not accused.source and _is_short(claim)


def stands(accused: Accused, trial: Trial, retyping: Retyping) -> bool:
    """Whether nothing excuses a step that the kernel refuted, and that holds once it is retyped."""
    if accused.opens and retyping.mistake is Mistake.INDEX and not trial.facts and _is_short(trial.reading.claim):
        return False  # `P(x_i) = P(x_j)` says that the index does not matter.
    places = (each for each in Place(trial.reading.claim).below() if _covers(each.node, retyping.span))
    mended = max(places, key=lambda place: len(place.path), default=Place(trial.reading.claim))
    clash = trial.judgement.clash
    if clash and any(isinstance(each, t.Symbol) and each.shape.rows == t.ONE for each in clash.operands):
        return False  # That the symbol is a row was our own guess.
    if hazard(trial, accused.text, mended):
        return False
    return bool(clash) or not excuse(trial, retyping.mistake)


def _is_abstract_or_indexed(miss: NearMiss) -> bool:
    """`P(Y = 1) = P(Y = -1)` and `a_i = a_j` are things to suppose."""
    abstract = any(is_abstract(node, miss.trial.kernel.givens) for node in miss.edit.place.above)
    return abstract or miss.edit.mistake is Mistake.INDEX


def _holds_without_a_symbol(trial: Trial) -> bool:
    """A sign can make a symbol cancel, where the author knows it to be zero."""
    left, right = trial.vocabularies
    lacked = (each for each in variables([trial.core], trial.kernel.givens) if each.key in left - right)
    return any(holds(trial.kernel, t.substitute_family(trial.core, each, t.Mul((t.ZERO, each)))) for each in lacked)


def _is_negated(trial: Trial) -> bool:
    """One section maximises a likelihood, and the next minimises its negative under the same name."""
    claim = trial.claim
    return holds(trial.kernel, claim.replace(right=t.Neg(claim.right)) if isinstance(claim, t.Relation) else claim)


def _is_short(claim: t.Node) -> bool:
    return size(claim) <= _SHORT


def _covers(node: t.Node, span: Span) -> bool:
    return node.span is not None and node.span[0] <= span[0] and span[1] <= node.span[1]
