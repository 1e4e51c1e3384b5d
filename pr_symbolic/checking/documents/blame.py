"""Decides whether a step that the kernel refuted is a slip, or rests on something that the author left unsaid.

It is a slip if changing one token makes it right, or if both sides speak of the same things and no usual condition helps.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ... import tree as t
from ...kernel import Kernel, Verdict
from ...notation.text import to_text
from ...tree.scope import differentiated
from ..diagnosis import Slip, diagnose
from ..diagnosis.edits import ONE_TOKEN, edits
from ..diagnosis.places import Edit
from ..diagnosis.repairs import Search
from ..diagnosis.solving import Solver
from ..report import Diagnosis, Mistake
from .abstraction import is_abstract, peeled
from .conventions import excuses
from .trials import Trial

_OF_THE_PEN = {Mistake.SIGN, Mistake.FACTOR, Mistake.EXPONENT, Mistake.INDEX, Mistake.INVERSE, Mistake.ORDER, Mistake.TRANSPOSE}
_SEARCHED = 2


class Blame(NamedTuple):
    """With a `diagnosis`, the step is wrong. Without, `doubt` says why it may not be. `excused` names a condition."""

    trial: Trial
    diagnosis: Diagnosis | None = None
    doubt: str = ""
    excused: bool = False


class Accused(NamedTuple):
    """The `text` of a step. If it `continues`, only its right side is its own. If `wary`, only a repair convicts."""

    text: str
    continues: bool
    wary: bool = False
    solving: bool = False


def blame(accused: Accused, trials: Sequence[Trial], certain: bool = False) -> Blame:
    if certain:
        return Blame(trials[0], diagnose(_slip(accused, trials[0])))
    refuted = [trial for trial in trials if trial.verdict is Verdict.WRONG]
    fitting = [trial for trial in refuted if trial.judgement.clash is None]
    if not fitting:
        return _ill_shaped(accused, refuted[0]) if len(refuted) == len(trials) else _unjudged(trials)
    closed = [trial for trial in fitting if _is_closed(trial, accused.solving)]
    ranked = sorted(fitting, key=lambda trial: (trial not in closed, len(_unshared(trial)), len(trial.facts)))
    first = ranked[0]
    if doubt := _hazard(first):
        return Blame(first, doubt=doubt)
    candidates = [*ranked[: _SEARCHED - 1], *[trial for trial in ranked[_SEARCHED - 1 :] if trial.facts][-1:]]
    mended = next((trial for trial in candidates if not _hazard(trial) and _is_near_miss(accused, trial)), None)
    plain = closed and not accused.wary and _is_plain(first) and len(refuted) == len(trials)
    if mended is None and not closed:
        names = ", ".join(to_text(part) for part in _unshared(first)[:4])
        return Blame(first, doubt=f"it may rest on something that is not stated about {names}" if names else _UNSTATED)
    suspect = mended or first
    if excuse := _excuse(suspect, strict=mended is not None):
        return Blame(suspect, doubt=f"it holds if {excuse}, which is not stated", excused=True)
    if not (mended or plain):
        return Blame(first, doubt=_UNSTATED)
    diagnosis = diagnose(_slip(accused, suspect))
    if diagnosis.mistake is Mistake.DOMAIN and not mended:
        return Blame(suspect, doubt=f"it is {diagnosis.hint}, which is not stated", excused=True)
    return Blame(suspect, diagnosis)


_UNSTATED = "it does not hold in general, so it may rest on something that is not stated"


def _unjudged(trials: Sequence[Trial]) -> Blame:
    trial = next(trial for trial in trials if trial.verdict is not Verdict.WRONG)
    return Blame(trial, doubt=trial.judgement.reason)


def _slip(accused: Accused, trial: Trial, continues: bool | None = None) -> Slip:
    premises = trial.kernel.givens.premises
    before = premises[len(trial.reading.reader.givens.premises) - 1].statement if accused.solving and premises else None
    own = accused.continues if continues is None else continues
    return Slip(accused.text, trial.claim, trial.claim, trial.kernel, trial.judgement, trial.reading.reader, before, own)


def _ill_shaped(accused: Accused, trial: Trial) -> Blame:
    """Shapes that were only guessed convict only if one token mends them."""
    if not _hazard(trial) and not trial.facts and _is_near_miss(accused, trial):
        return Blame(trial, diagnose(_slip(accused, trial)))
    return Blame(trial, doubt=f"no shapes were found that fit ({trial.judgement.clash})")


def _vocabulary(side: t.Node, givens: t.Givens) -> list[t.Node]:
    """The symbols and the abstract quantities that a side speaks of."""
    families = [t.Symbol(name, (t.Symbol("i"),) * count) for name, count in side.free if givens.domain((name, count)) != "size" or not _is_only_a_size((name, count), side)]
    return families


def _is_only_a_size(key: t.Key, side: t.Node) -> bool:
    return not any(isinstance(part, t.Symbol) and part.key == key and part.span for part in side.walk())


def _sides(trial: Trial) -> tuple[list[t.Node], list[t.Node]]:
    sides = trial.core.children if isinstance(trial.core, t.Relation) else (trial.core, trial.core)
    return _vocabulary(sides[0], trial.kernel.givens), _vocabulary(sides[1], trial.kernel.givens)


def _unshared(trial: Trial) -> list[t.Node]:
    left, right = _sides(trial)
    return [part for part in (*right, *left) if part not in left or part not in right]


def _is_closed(trial: Trial, solving: bool) -> bool:
    """Whether nothing outside the step is needed to compare its sides."""
    if solving:
        known = trial.reading.reader.givens.premises
        source = trial.kernel.unfold(known[-1].statement).free.keys() if known else set()
        return len(source) == 1 and trial.core.free.keys() == source
    left, right = _sides(trial)
    sides = trial.claim.children
    if any(_is_calculus(part) for part in sides[0].walk()) and all(part in left for part in right):
        return not isinstance(sides[1], t.Number) or not left
    return not _unshared(trial)


def _is_calculus(node: t.Node) -> bool:
    return isinstance(node, t.Derivative | t.Integral | t.Limit)


def _is_plain(trial: Trial) -> bool:
    """An equation with nothing in it whose properties could be known to the author and not to us."""
    if getattr(trial.claim, "operator", "=") not in ("=", "approx") or peeled(trial.reading.claim) != trial.reading.claim:
        return False
    if any(isinstance(part, t.Constant) and part.name == "const" for part in trial.claim.walk()):
        return False
    givens = trial.kernel.givens
    abstract = [part for part in trial.core.walk() if is_abstract(part, givens)]
    return not abstract and not any(isinstance(part, t.Member) for part in trial.core.walk())


def _hazard(trial: Trial) -> str:
    """A reason why the step may not mean what it was read to mean."""
    claim = trial.claim
    if all(isinstance(side, t.Number) for side in claim.children):
        return "it may be the end of a proof by contradiction"
    for part in claim.walk():
        if isinstance(part, t.Derivative) and trial.judgement.clash:
            return "" if part.body.free and _is_gradient(part) else "the layout of its derivatives is not known"
    if trial.judgement.clash is None:
        for part in trial.core.walk():
            if isinstance(part, t.Derivative) and part.body.free and differentiated(part.variable).key not in part.body.free:
                return f"something in it may depend on {to_text(part.variable)} without showing it"
        if _repeats_a_free_index(claim, trial.kernel.givens):
            return "a repeated index may be summed over"
    return ""


def _is_gradient(derivative: t.Derivative) -> bool:
    try:
        return derivative.body.is_scalar
    except t.ShapeError:
        return True


def _repeats_a_free_index(claim: t.Node, givens: t.Givens) -> bool:
    """Einstein's convention: an index that is twice in a product, and is not on both sides."""
    sides = [{key for key in side.free if givens.domain(key) == "index"} for side in claim.children]
    lone = set.union(*sides) - set.intersection(*sides)
    products = (part for part in claim.walk() if isinstance(part, t.Mul))
    return any(sum(key in factor.free for factor in product.factors) > 1 for product in products for key in lone)


def _is_near_miss(accused: Accused, trial: Trial) -> bool:
    """Whether one token mends it. That may be in the side before, if nothing was held against that."""
    search = Search(_slip(accused, trial, continues=False))
    left, right = _sides(trial) if trial.judgement.clash is None else ([], [])
    # Where each side has a symbol of its own, something was substituted, and no sign or factor makes up for that.
    substituted = not accused.solving and any(part not in left for part in right) and any(part not in right for part in left)
    if substituted and not trial.kernel.givens.premises:
        return False
    try:
        listed = (edit for edit in edits(search.places, search.stock) if edit.cost <= ONE_TOKEN)
        candidates = sorted((edit for edit in listed if _is_of_the_pen(edit, trial)), key=lambda edit: edit.cost)
        if any(search.sieve.lets_through(edit.applied()) for edit in candidates if not search.sieve.spent):
            return True
        solvable = search.sieve.points and trial.judgement.clash is None
        numbers = Solver(search.sieve, search.stock).numbers(search.places) if solvable else ()
        return any(_is_of_the_pen(edit, trial) and search.sieve.lets_through(edit.applied()) for edit in numbers)
    except (t.PrSymbolicError, RecursionError):
        return False


def _is_of_the_pen(edit: Edit, trial: Trial) -> bool:
    """An edit that adds or removes a symbol may only be undoing a substitution."""
    claim, mended = trial.claim, edit.applied()
    if getattr(claim, "operator", "=") not in ("=", "propto"):
        return False
    if peeled(trial.reading.claim) != trial.reading.claim and "arg" in getattr(trial.reading.claim.children[0], "template", ""):
        return edit.mistake in (Mistake.SIGN, Mistake.EXPONENT) and len(edit.place.path) > 2
    if edit.mistake is Mistake.SYMBOL:
        return _is_misspelt(edit, claim)
    same = [old.free.keys() == new.free.keys() for old, new in zip(claim.children, mended.children, strict=False)]
    sizes = all(trial.kernel.givens.domain(key) == "size" for key in claim.free.keys() ^ mended.free.keys())
    constant = any(not side.free for side in claim.children) and claim.free
    if constant and (edit.mistake not in (Mistake.SIGN, Mistake.FACTOR) or t.ZERO in mended.children != claim.children):
        return edit.mistake is Mistake.SIGN
    return edit.mistake in _OF_THE_PEN and (all(same) or (sizes and not edit.new.free.keys() - claim.free.keys()))


def _is_misspelt(edit: Edit, claim: t.Node) -> bool:
    """A letter that occurs once, where its other case stands everywhere else on the same side."""
    old, new = edit.place.node, edit.new
    if not (isinstance(old, t.Symbol) and isinstance(new, t.Symbol) and edit.place.path):
        return False
    once = sum(isinstance(part, t.Symbol) and part.key == old.key for part in claim.walk()) == 1
    return once and old.name.lower() == new.name.lower() and new.key in claim.children[edit.place.path[0]].free


def _excuse(trial: Trial, strict: bool) -> str:
    """A usual condition under which the step holds."""
    givens = trial.kernel.givens
    for excuse in excuses(trial.core, givens, trial.claim):
        kernel = Kernel(givens.plus(*excuse.givens))
        if kernel.judge(trial.claim, explain=False).verdict.passed and not kernel.objection():
            return excuse.words
    for base in (t.TWO, t.Number(t.TWO.value * 5)):
        other = _in_base(trial.claim, base)
        if other != trial.claim and trial.kernel.judge(other, explain=False).verdict.passed:
            return f"log is to base {to_text(base)}"
    return ""


def _in_base(node: t.Node, base: t.Node) -> t.Node:
    node = node.map(lambda child: _in_base(child, base))
    return t.Call("logbase", (*node.arguments, base)) if isinstance(node, t.Call) and node.name == "log" else node
