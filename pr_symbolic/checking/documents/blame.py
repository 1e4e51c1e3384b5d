"""Decides whether a step that the kernel refuted is a slip, or rests on something that the author left unsaid.

It is a slip if changing one token makes it right, or if both sides speak of the same things and no usual condition helps.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ... import tree as t
from ...kernel import Kernel, Verdict
from ...notation.text import latex_to_text, to_text
from ...tree.scope import differentiated
from ..diagnosis import Slip, diagnose
from ..diagnosis.edits import ONE_TOKEN, edits
from ..diagnosis.places import Edit
from ..diagnosis.repairs import Search
from ..diagnosis.solving import Solver
from ..report import Diagnosis, Mistake
from .abstraction import is_abstract, peeled
from .conventions import excuses
from .scope import Fact
from .trials import Trial

_OF_THE_PEN = {
    Mistake.SIGN,
    Mistake.FACTOR,
    Mistake.EXPONENT,
    Mistake.INDEX,
    Mistake.INVERSE,
    Mistake.ORDER,
    Mistake.TRANSPOSE,
}
_UNSTATED = "it does not hold in general, so it may rest on something that is not stated"


class Blame(NamedTuple):
    """With a `diagnosis`, the step is wrong. Without, `doubt` says why it may not be.

    If it `may_be_new`, it is no identity, and so it can be meant to tell the reader something.
    """

    trial: Trial
    diagnosis: Diagnosis | None = None
    doubt: str = ""
    may_be_new: bool = True


class Accused(NamedTuple):
    """The `text` of a step. If it `continues`, only its right side is its own. If `wary`, only a repair convicts.

    It may be the one that `opens` its chain, and it may be worked out from a `source`.
    """

    text: str
    continues: bool
    wary: bool
    opens: bool
    section: int
    source: Fact | None = None


def blame(accused: Accused, trials: Sequence[Trial]) -> Blame:
    refuted = [trial for trial in trials if trial.verdict is Verdict.WRONG]
    fitting = [trial for trial in refuted if trial.judgement.clash is None and _may_convict(accused, trial)]
    if not fitting:
        if len(refuted) < len(trials):
            trial = next(trial for trial in trials if trial not in refuted)
            abstract = any(is_abstract(part, trial.kernel.givens) for part in trial.reading.claim.walk())
            return Blame(trial, doubt=trial.judgement.reason, may_be_new=abstract or bool(refuted))
        return _ill_shaped(accused, refuted[0])
    closed = [trial for trial in fitting if _is_closed(trial, accused)]
    ranked = sorted(fitting, key=lambda trial: (trial not in closed, len(_unshared(trial)), len(trial.facts)))
    first = ranked[0]
    if doubt := _hazard(first):
        return Blame(first, doubt=doubt)
    # With the fewest facts, with the sides most alike, and with the most facts.
    candidates = [trial for trial in fitting if trial in (fitting[0], first, fitting[-1])]
    mended = next((trial for trial in candidates if not _hazard(trial) and _is_near_miss(accused, trial)), None)
    if mended is None and not closed:
        names = ", ".join(_unshared(first)[:4])
        return Blame(first, doubt=f"it may rest on something that is not stated about {names}" if names else _UNSTATED)
    suspect = mended or first
    if excuse := _excuse(suspect):
        return Blame(suspect, doubt=f"it holds if {excuse}, which is not stated", may_be_new=False)
    if not mended and (accused.wary or not _is_plain(first) or any(trial not in refuted for trial in trials[:2])):
        return Blame(first, doubt=_UNSTATED)
    diagnosis = diagnosed(accused, suspect)
    if diagnosis.mistake is Mistake.DOMAIN and not mended:
        return Blame(suspect, doubt=f"it is {diagnosis.hint}, which is not stated", may_be_new=False)
    return Blame(suspect, diagnosis)


def diagnosed(accused: Accused, trial: Trial) -> Diagnosis:
    return diagnose(_slip(accused, trial, accused.continues))


def _may_convict(accused: Accused, trial: Trial) -> bool:
    """A statement that stands alone may be about a new example, so another section's definitions do not count."""
    stale = any(fact.line and fact.section != accused.section for fact in trial.facts)
    return not (stale and accused.opens) and isinstance(trial.claim, t.Relation | t.Or)


def _source(trial: Trial) -> t.Node | None:
    premises = trial.reading.reader.givens.premises
    return premises[-1].statement if premises else None


def _slip(accused: Accused, trial: Trial, continues: bool) -> Slip:
    before = _source(trial) if accused.source else None
    claim = trial.claim
    return Slip(accused.text, claim, claim, trial.kernel, trial.judgement, trial.reading.reader, before, continues)


def _ill_shaped(accused: Accused, trial: Trial) -> Blame:
    """Shapes that were only guessed convict only if one token mends them."""
    if trial.judgement.clash is None:
        return Blame(trial, doubt=_UNSTATED)
    if not _hazard(trial) and isinstance(trial.claim, t.Relation) and _is_near_miss(accused, trial):
        return Blame(trial, diagnosed(accused, trial))
    return Blame(trial, doubt=f"no shapes were found that fit ({trial.judgement.clash})")


def _vocabulary(side: t.Node, givens: t.Givens) -> dict[t.Key, str]:
    """The symbols that a side speaks of. A size that only comes with a shape is not one."""
    written = {part.key for part in side.walk() if isinstance(part, t.Symbol) and part.span}
    spoken = (key for key in side.free if key in written or givens.domain(key) != "size")
    return {key: latex_to_text(key[0]) for key in spoken}


def _sides(trial: Trial) -> tuple[dict[t.Key, str], dict[t.Key, str]]:
    sides = trial.core.children if isinstance(trial.core, t.Relation) else (trial.core, trial.core)
    return _vocabulary(sides[0], trial.kernel.givens), _vocabulary(sides[1], trial.kernel.givens)


def _unshared(trial: Trial) -> list[str]:
    left, right = _sides(trial)
    return [name for key, name in (right | left).items() if key not in left or key not in right]


def _is_closed(trial: Trial, accused: Accused) -> bool:
    """Whether nothing outside the step is needed to compare its sides."""
    if accused.source:
        source = _source(trial)
        known = trial.kernel.unfold(source).free.keys() if source else ()
        return len(known) == 1 and trial.core.free.keys() == known
    left, right = _sides(trial)
    if right and right.keys() <= left.keys() and any(map(_is_calculus, trial.claim.children[0].walk())):
        return True
    return left.keys() == right.keys()


def _is_calculus(node: t.Node) -> bool:
    return isinstance(node, t.Derivative | t.Integral | t.Limit)


def _is_plain(trial: Trial) -> bool:
    """An equation with nothing in it whose properties could be known to the author and not to us."""
    if (
        getattr(trial.claim, "operator", "=") not in ("=", "approx")
        or peeled(trial.reading.claim) != trial.reading.claim
    ):
        return False
    if any(isinstance(part, t.Constant) and part.name == "const" for part in trial.claim.walk()):
        return False
    givens = trial.kernel.givens
    abstract = [part for part in trial.core.walk() if is_abstract(part, givens)]
    return not abstract and not any(map(_is_part_of_a_family, trial.core.walk()))


def _is_part_of_a_family(node: t.Node) -> bool:
    """A sum is split off where its terms are special."""
    return isinstance(node, t.Fold) and (node.where is not None or bool(node.lower.free))


def _hazard(trial: Trial) -> str:
    """A reason why the step may not mean what it was read to mean."""
    claim = trial.claim
    if all(isinstance(side, t.Number) for side in claim.children):
        return "it may be the end of a proof by contradiction"
    for part in claim.walk():
        if isinstance(part, t.Fold) and part.operator.startswith("arg"):
            return "the range of its arg max or arg min is not known"
        if isinstance(part, t.Derivative) and trial.judgement.clash:
            return "" if part.body.free and _is_gradient(part) else "the layout of its derivatives is not known"
    if trial.judgement.clash is None:
        for part in trial.core.walk():
            if (
                isinstance(part, t.Derivative)
                and part.body.free
                and differentiated(part.variable).key not in part.body.free
            ):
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
    left, right = _sides(trial) if trial.judgement.clash is None else ({}, {})
    # Where each side has a symbol of its own, something was substituted, and no sign or factor makes up for that.
    substituted = (
        not accused.source and any(part not in left for part in right) and any(part not in right for part in left)
    )
    if substituted and not trial.kernel.givens.premises and not _differ_in_case(left, right):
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


def _differ_in_case(left: dict[t.Key, str], right: dict[t.Key, str]) -> bool:
    return len({(name.lower(), count) for name, count in left | right}) < len(left | right)


def _is_of_the_pen(edit: Edit, trial: Trial) -> bool:
    """An edit that adds or removes a symbol may only be undoing a substitution."""
    claim, mended = trial.claim, edit.applied()
    if getattr(claim, "operator", "=") not in ("=", "propto"):
        return False
    if peeled(trial.reading.claim) != trial.reading.claim and "arg" in getattr(
        trial.reading.claim.children[0], "template", ""
    ):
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


def _excuse(trial: Trial) -> str:
    """A usual condition under which the step holds."""
    givens = trial.kernel.givens
    for excuse in excuses(trial.core, givens, trial.claim):
        kernel = Kernel(givens.plus(*excuse.givens))
        if kernel.judge(trial.claim, explain=False).verdict.passed and not kernel.objection():
            # Under a condition that makes both sides vanish, any factor would do.
            sides = trial.claim.children
            if t.ZERO in sides or not kernel.judge(t.Relation("=", sides[0], t.ZERO), explain=False).verdict.passed:
                return excuse.words
    for base in (t.TWO, t.Number(t.TWO.value * 5)):
        other = _in_base(trial.claim, base)
        if other != trial.claim and trial.kernel.judge(other, explain=False).verdict.passed:
            return f"log is to base {to_text(base)}"
    return ""


def _in_base(node: t.Node, base: t.Node) -> t.Node:
    node = node.map(lambda child: _in_base(child, base))
    return t.Call("logbase", (*node.arguments, base)) if isinstance(node, t.Call) and node.name == "log" else node
