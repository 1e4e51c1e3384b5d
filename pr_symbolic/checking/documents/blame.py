"""Decides whether a step that the kernel refuted is a slip, or rests on something that the author left unsaid.

It is a slip if changing one token makes it right. Failing that, both sides must speak of the same things, and the step
must be elementary or a known false law. In either case, no condition that authors usually leave out may make it hold.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ... import tree as t
from ...kernel import Kernel, Verdict
from ...notation.reading.vocabulary import BOLD
from ...notation.text import to_text
from ...tree.build import is_equation, number, terms_of
from ..diagnosis import diagnose
from ..diagnosis.places import Place, size
from ..diagnosis.repairs import explained
from ..diagnosis.retyping import retyped
from ..report import Diagnosis, Mistake, Span
from .abstraction import is_abstract
from .accused import Accused
from .conventions import excuses, variables
from .forms import peeled
from .hazards import hazard
from .near_misses import NearMiss, Searcher
from .retypings import Retyping
from .scope import Fact
from .trials import Trial

_ANNOTATED = r"\\(?:overset|stackrel|underset|underbrace|overbrace|cancel)"
_SHORT = 6  # tokens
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
    nearest = min(fitting, key=lambda trial: (not _is_closed(trial, accused), len(trial.unshared), len(trial.facts)))
    if doubt := hazard(nearest, accused.text):
        return Blame(nearest, doubt=doubt)
    if accused.equals_zero and _holds(nearest.kernel, t.Relation("propto", *nearest.claim.children[:2])):
        return Blame(nearest, doubt="it holds because the chain equals zero, but is no identity", may_be_new=False)
    if _only_drops_terms(nearest.claim):
        return Blame(nearest, doubt="it leaves out a term, which may be known to be zero", may_be_new=accused.opens)
    stale = accused.is_stale(nearest) or accused.is_borrowed(nearest)
    doubtful = accused.wary or stale or any(trial not in refuted for trial in trials[:2])
    if doubtful or not _is_closed(nearest, accused) or any(_is_premise(fact, accused) for fact in nearest.facts):
        names = ", ".join(nearest.unshared[:4])
        return Blame(
            nearest, doubt=f"it may rest on something that is not stated about {names}" if names else _UNSTATED
        )
    return _convicted(accused, nearest, None)


def _only_drops_terms(claim: t.Node) -> bool:
    return is_equation(claim) and set(terms_of(claim.right)) < set(terms_of(claim.left)) and bool(claim.right.free)


def _near_misses(accused: Accused, trials: Sequence[Trial]) -> Iterator[NearMiss]:
    searcher = Searcher(accused)
    for trial in (form for each in trials for form in (each, *each.others)):
        refuted = trial.verdict is Verdict.WRONG and not trial.judgement.clash
        relevant = refuted and not accused.is_borrowed(trial) and not (accused.opens and accused.is_superseded(trial))
        if relevant and (miss := searcher.near_miss(trial)) and _is_telling(accused, miss):
            yield miss


def _is_telling(accused: Accused, miss: NearMiss) -> bool:
    trial, edit = miss
    if hazard(trial, accused.text, edit.place) or (accused.opens and accused.is_stale(trial) and _is_negated(trial)):
        return False
    # A definition may be given afresh, or turned round with the transpose of an orthonormal basis.
    turned = edit.mistake is Mistake.INVERSE and any(isinstance(part, t.Transpose) for part in edit.place.node.walk())
    if accused.opens and (turned or (miss.is_trivial and (accused.may_be_new or _is_abstract_or_indexed(miss)))):
        return False
    if accused.equals_zero and len(edit.place.path) == 1 and edit.mistake in (Mistake.SIGN, Mistake.FACTOR):
        return False
    if edit.place.path[0] == 0 and trial.claim.children[1].free and _holds_without_a_symbol(trial):
        return False
    computed = isinstance(trial.reading.claim.children[0], t.Derivative | t.At | t.Apply)
    again = accused.may_be_new or not computed or any(_is_premise(fact, accused) for fact in trial.facts)
    again = again and not all(fact.firm or fact.words for fact in trial.facts)
    if accused.opens and again and trial.facts and not accused.source and _is_short(trial.reading.claim):
        return False  # The next example may differ from the last by no more than this.
    # Where matrices commute, or a product is symmetric, is a thing that people do suppose.
    return not (accused.may_be_new and not trial.facts and edit.mistake in (Mistake.ORDER, Mistake.TRANSPOSE))


def _is_abstract_or_indexed(miss: NearMiss) -> bool:
    """`P(Y = 1) = P(Y = -1)` and `a_i = a_j` are things to suppose."""
    abstract = any(is_abstract(node, miss.trial.kernel.givens) for node in miss.edit.place.above)
    return abstract or miss.edit.mistake is Mistake.INDEX


def _holds_without_a_symbol(trial: Trial) -> bool:
    """A sign can make a symbol cancel, where the author knows it to be zero."""
    left, right = trial.vocabularies
    lacked = (each for each in variables([trial.core], trial.kernel.givens) if each.key in left - right)
    return any(_holds(trial.kernel, t.substitute_family(trial.core, each, t.Mul((t.ZERO, each)))) for each in lacked)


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
    return bool(clash) or not _excuse(trial, retyping.mistake)


def _is_short(claim: t.Node) -> bool:
    return size(claim) <= _SHORT


def _covers(node: t.Node, span: Span) -> bool:
    return node.span is not None and node.span[0] <= span[0] and span[1] <= node.span[1]


def out_of_line(accused: Accused, trials: Sequence[Trial], loses_a_symbol: bool) -> Blame | None:
    """For a side that differs from two that are equal. Nobody drops a symbol on purpose, only to bring it back."""
    trial = trials[0]
    if any(each.verdict is not Verdict.WRONG for each in trials) or hazard(trial, accused.text, Place(t.ZERO)):
        return None
    if trial.judgement.clash is None:
        abstract = not set(_unknowns(trial, 1)) <= set(_unknowns(trial, 0))
        if abstract or (not loses_a_symbol and (accused.wary or _excuse(trial, None))):
            return None
    return Blame(trial, diagnosed(accused._replace(continues=True), trial))


def _unknowns(trial: Trial, side: int) -> Iterator[t.Key]:
    return (part.function.key for part in trial.core.children[side].walk() if isinstance(part, t.Apply))


def _is_negated(trial: Trial) -> bool:
    """One section maximises a likelihood, and the next minimises its negative under the same name."""
    claim = trial.claim
    return _holds(trial.kernel, claim.replace(right=t.Neg(claim.right)) if isinstance(claim, t.Relation) else claim)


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


def _is_premise(fact: Fact, accused: Accused) -> bool:
    return bool(fact.line) and not fact.name and fact is not accused.source


def _unjudged(trials: Sequence[Trial], refuted: bool) -> Blame:
    trial = next(trial for trial in trials if trial.verdict is not Verdict.WRONG)
    abstract = any(is_abstract(part, trial.kernel.givens) for part in trial.reading.claim.walk())
    return Blame(trial, doubt=trial.judgement.reason, may_be_new=abstract or refuted)


def _convicted(accused: Accused, trial: Trial, miss: NearMiss | None) -> Blame:
    """The step is wrong, unless something excuses it."""
    edit = miss and miss.edit
    scalars = all(symbol.is_scalar for symbol in trial.core.free.values())
    # An equation in one unknown, solved with no word between the lines, leaves nothing unsaid.
    bare = accused.arrow and scalars and len(trial.core.free) == 1 and _is_closed(trial, accused)
    if not (edit or bare or _is_plain(trial)):
        return Blame(trial, doubt=_UNSTATED, may_be_new=bool(accused.source or trial.facts))
    if not bare and (excuse := _excuse(trial, edit and edit.mistake)):
        return Blame(trial, doubt=f"it holds if {excuse}, which is not stated", may_be_new=False)
    on_the_right = not accused.source and (edit is None or edit.place.path[:1] == (1,))
    diagnosis = diagnosed(accused._replace(continues=accused.continues or on_the_right), trial, miss)
    if diagnosis.mistake is Mistake.LOST_ROOT and not bare:
        return Blame(trial, doubt="there is another solution, which the words may rule out", may_be_new=False)
    if diagnosis.mistake is Mistake.DOMAIN and scalars and not edit and not (bare and _is_equation(trial.claim)):
        return Blame(trial, doubt=f"it is {diagnosis.hint}, which is not stated", may_be_new=False)
    if edit or bare or _is_elementary(trial, accused) or _is_explained(trial, accused, diagnosis):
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


def _is_closed(trial: Trial, accused: Accused) -> bool:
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


def _is_equation(claim: t.Node) -> bool:
    return getattr(claim, "operator", "=") in ("=", "approx")


def _uses_definitions(trial: Trial) -> bool:
    return any(fact.name and fact.line for fact in trial.facts)


def _is_plain(trial: Trial) -> bool:
    """An equation with nothing in it whose properties could be known to the author and not to us."""
    if not _is_equation(trial.claim) or peeled(trial.reading.claim) != trial.reading.claim:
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


def _is_elementary(trial: Trial, accused: Accused) -> bool:
    """School algebra, a derivative, and an identity that stands alone leave no room for an unstated relation."""
    left = trial.claim.children[0]
    if isinstance(left, t.Derivative) and not accused.source:
        return True
    alone = accused.opens and not accused.source
    simple = all((symbol.is_scalar or alone) and not symbol.indices for symbol in trial.core.free.values())
    return simple and (isinstance(left, t.Apply | t.At | t.Integral | t.Limit) or not _uses_definitions(trial))


def _is_explained(trial: Trial, accused: Accused, diagnosis: Diagnosis) -> bool:
    """A known false law, or a larger edit that mends it. An author who annotates a step is using something."""
    mended = diagnosis.suggestion is not None and diagnosis.mistake is not Mistake.FACTOR  # A factor may be one.
    told = mended or diagnosis.mistake in (Mistake.RULE, Mistake.INVERSE)
    return told and not _uses_definitions(trial) and not re.search(_ANNOTATED, accused.text)


def _excuse(trial: Trial, mistake: Mistake | None) -> str:
    """A usual condition under which the step holds. It explains a near miss only if it looks like that kind of slip."""
    givens, sides = trial.kernel.givens, trial.claim.children
    for excuse in excuses(trial.core, givens, [trial.claim, *(each.body for each in givens.definitions.values())]):
        kernel = Kernel(givens.plus(*excuse.givens))
        if (mistake and mistake not in excuse.mimics) or not _holds(kernel, trial.claim) or kernel.objection():
            continue
        # Under a condition that makes both sides vanish, any factor would do.
        if t.ZERO in sides or not _holds(kernel, t.Relation("=", sides[0], t.ZERO)):
            return excuse.words
    for base in (t.TWO, number(10)):
        if (other := _in_base(trial.claim, base)) != trial.claim and _holds(trial.kernel, other):
            return f"log is to base {to_text(base)}"
    return ""


def _holds(kernel: Kernel, claim: t.Node) -> bool:
    return kernel.judge(claim, explain=False).verdict.passed


def _in_base(node: t.Node, base: t.Node) -> t.Node:
    node = node.map(lambda child: _in_base(child, base))
    return t.Call("logbase", (*node.arguments, base)) if isinstance(node, t.Call) and node.name == "log" else node
