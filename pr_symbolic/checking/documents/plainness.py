"""Whether a step is so plain that nothing unstated could make it right."""

from __future__ import annotations

import re

from ... import tree as t
from ...tree.build import is_equation, terms_of
from ..report import Diagnosis, Mistake
from .abstraction import is_abstract
from .accused import Accused
from .forms import peeled
from .trials import Trial

_ANNOTATED = r"\\(?:overset|stackrel|underset|underbrace|overbrace|cancel)"


def is_closed(trial: Trial, accused: Accused) -> bool:
    """Whether nothing outside the step is needed to compare its sides."""
    if accused.source:
        known = trial.kernel.unfold(trial.last_premise).free.keys() if trial.last_premise else {}.keys()
        own, solved = trial.core.free.keys(), isinstance(trial.claim.children[0], t.Symbol)
        # A variance drops out of a stationary point by itself. Any other symbol may have been substituted for.
        complete = own <= known and all(name.lower().startswith(r"\sigma") for name, _ in known - own)
        return complete and (len(known) == 1 or (solved and not _uses_definitions(trial)))
    left, right = trial.vocabularies
    calculus = any(isinstance(part, t.Derivative | t.Integral | t.Limit) for part in trial.claim.children[0].walk())
    return left == right or (calculus and bool(right) and right <= left)


def is_plain(trial: Trial) -> bool:
    """An equation with nothing in it whose properties could be known to the author and not to us."""
    if not equates(trial.claim) or peeled(trial.reading.claim) != trial.reading.claim:
        return False
    vectors = not all(symbol.is_scalar for symbol in trial.core.free.values())
    for part in trial.core.walk():
        match part:
            case t.Constant("const"):
                return False
            case t.Call("cos") if vectors:  # The angle between two vectors comes from a picture.
                return False
            case t.Fold() if part.where is not None or part.lower.free:  # Terms are split off where they are special.
                return False
            case _ if is_abstract(part, trial.kernel.givens):
                return False
    return True


def is_elementary(trial: Trial, accused: Accused) -> bool:
    """School algebra, a derivative, and an identity that stands alone leave no room for an unstated relation."""
    left = trial.claim.children[0]
    if isinstance(left, t.Derivative) and not accused.source:
        return True
    alone = accused.opens and not accused.source
    simple = all((symbol.is_scalar or alone) and not symbol.indices for symbol in trial.core.free.values())
    return simple and (isinstance(left, t.Apply | t.At | t.Integral | t.Limit) or not _uses_definitions(trial))


def is_explained(trial: Trial, accused: Accused, diagnosis: Diagnosis) -> bool:
    """A known false law, or a larger edit that mends it. An author who annotates a step is using something."""
    mended = diagnosis.suggestion is not None and diagnosis.mistake is not Mistake.FACTOR  # A factor may be one.
    told = mended or diagnosis.mistake in (Mistake.RULE, Mistake.INVERSE)
    return told and not _uses_definitions(trial) and not re.search(_ANNOTATED, accused.text)


def only_drops_terms(claim: t.Node) -> bool:
    """Whether one side is the other with terms left out, as written."""
    if not is_equation(claim) or not all(side.free for side in claim.children):
        return False
    fewer, more = sorted((set(terms_of(side)) for side in claim.children), key=len)
    return fewer < more


def equates(claim: t.Node) -> bool:
    return getattr(claim, "operator", "=") in ("=", "approx")


def _uses_definitions(trial: Trial) -> bool:
    return any(fact.name and fact.line for fact in trial.facts)
