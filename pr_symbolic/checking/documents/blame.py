"""Decides whether a step that the kernel refuted is a slip, or rests on something that the author left unsaid.

It is a slip if changing one token makes it right, or if both sides speak of the same things and no usual condition helps.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from ... import tree as t
from ...kernel import Kernel, Verdict
from ...notation.reading.vocabulary import BOLD
from ...notation.text import latex_to_text, to_text
from ...tree.scope import differentiated
from ..diagnosis import Slip, diagnose
from ..diagnosis.edits import ONE_TOKEN, edits
from ..diagnosis.places import Edit, flattened
from ..diagnosis.repairs import Search
from ..diagnosis.solving import Solver
from ..report import Diagnosis, Mistake
from .abstraction import is_abstract, peeled
from .conventions import excuses
from .scope import Fact
from .trials import Trial

_OF_THE_PEN = {
    Mistake.SIGN,
    Mistake.SYMBOL,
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

    It may be the one that `opens` its chain, and it may be worked out from a `source`. If it `may_redefine`, to differ
    from an earlier line by one token is no slip.
    """

    text: str
    continues: bool
    wary: bool
    opens: bool
    section: int
    may_redefine: bool
    source: Fact | None = None
    arrow: bool = False


def blame(accused: Accused, trials: Sequence[Trial]) -> Blame:
    refuted = [trial for trial in trials if trial.verdict is Verdict.WRONG]
    fitting = [
        trial for trial in refuted if trial.judgement.clash is None and isinstance(trial.claim, t.Relation | t.Or)
    ]
    if not fitting:
        if len(refuted) < len(trials):
            trial = next(trial for trial in trials if trial not in refuted)
            abstract = any(is_abstract(part, trial.kernel.givens) for part in trial.reading.claim.walk())
            return Blame(trial, doubt=trial.judgement.reason, may_be_new=abstract or bool(refuted))
        return _ill_shaped(accused, refuted[0])
    closed = [trial for trial in fitting if _is_closed(trial, accused)]
    ranked = sorted(fitting, key=lambda trial: (trial not in closed, len(_unshared(trial)), len(trial.facts)))
    first = ranked[0]
    if doubt := _hazard(accused, first):
        return Blame(first, doubt=doubt)
    # With the fewest facts, with the sides most alike, and with the most facts.
    candidates = [trial for trial in fitting if trial in (fitting[0], first, fitting[-1])]
    repairs = (
        (trial, edit) for trial in candidates if not _hazard(accused, trial) and (edit := _repair(accused, trial))
    )
    mended, edit = next(repairs, (None, None))
    closed = [trial for trial in closed if not _is_stale(accused, trial) and not _rests_on_premises(accused, trial)]
    if mended is None and (accused.wary or not closed):
        names = ", ".join(_unshared(first)[:4])
        return Blame(first, doubt=f"it may rest on something that is not stated about {names}" if names else _UNSTATED)
    suspect = mended or first
    # An equation in one unknown, solved with no word between the lines, leaves nothing unsaid.
    bare = accused.arrow and first in closed and len(first.core.free) == 1
    if not bare and (excuse := _excuse(suspect, edit)):
        return Blame(suspect, doubt=f"it holds if {excuse}, which is not stated", may_be_new=False)
    if not (mended or bare) and (
        first not in closed or not _is_plain(first) or any(trial not in refuted for trial in trials[:2])
    ):
        return Blame(first, doubt=_UNSTATED)
    on_the_right = not accused.source and (edit is None or edit.place.path[:1] == (1,))
    diagnosis = diagnosed(accused._replace(continues=accused.continues or on_the_right), suspect)
    if diagnosis.mistake is Mistake.LOST_ROOT and not accused.arrow:
        return Blame(suspect, doubt="there is another solution, which the words may rule out", may_be_new=False)
    if diagnosis.mistake is Mistake.DOMAIN and not (mended or bare):
        return Blame(suspect, doubt=f"it is {diagnosis.hint}, which is not stated", may_be_new=False)
    return Blame(suspect, diagnosis)


def diagnosed(accused: Accused, trial: Trial) -> Diagnosis:
    return diagnose(_slip(accused, trial, accused.continues))


def _is_stale(accused: Accused, trial: Trial) -> bool:
    """Another section may have been about another example."""
    return any(fact.line and fact.section != accused.section for fact in trial.facts)


def _rests_on_premises(accused: Accused, trial: Trial) -> bool:
    return any(fact.line and not fact.name and fact is not accused.source for fact in trial.facts)


def _source(trial: Trial) -> t.Node | None:
    premises = trial.reading.reader.givens.premises
    return premises[-1].statement if premises else None


def _slip(accused: Accused, trial: Trial, continues: bool) -> Slip:
    before = _source(trial) if accused.source else None
    claim = trial.claim
    return Slip(accused.text, claim, claim, trial.kernel, trial.judgement, trial.reading.reader, before, continues)


def _ill_shaped(accused: Accused, trial: Trial) -> Blame:
    """Shapes that were only guessed convict if one token mends them, or if two bold vectors stand side by side."""
    clash = trial.judgement.clash
    if clash is None:
        return Blame(trial, doubt=_UNSTATED)
    if not _hazard(accused, trial) and isinstance(trial.claim, t.Relation):
        bold = all(
            isinstance(each, t.Symbol) and each.style in BOLD and each.shape.is_vector for each in clash.operands
        )
        transposes = any(isinstance(part, t.Transpose) for part in trial.claim.walk())
        if (bold and transposes and isinstance(clash.node, t.Mul) and not accused.opens) or _repair(accused, trial):
            return Blame(trial, diagnosed(accused, trial))
    return Blame(trial, doubt=f"no shapes were found that fit ({clash})")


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
        known = trial.kernel.unfold(source).free.keys() if source else {}.keys()
        own, solved = trial.core.free.keys(), isinstance(trial.claim.children[0], t.Symbol)
        # A variance drops out of a stationary point by itself. Any other symbol may have been substituted for.
        complete = own <= known and all(name.lower().startswith(r"\sigma") for name, _ in known - own)
        return complete and (len(known) == 1 or (solved and not any(fact.name and fact.line for fact in trial.facts)))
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
    parts = list(trial.core.walk())
    if any(isinstance(part, t.Call) and part.name == "cos" for part in parts) and not all(
        each.is_scalar for each in trial.core.free.values()
    ):
        return False  # The angle between two vectors comes from a picture.
    givens = trial.kernel.givens
    abstract = [part for part in trial.core.walk() if is_abstract(part, givens)]
    return not abstract and not any(map(_is_part_of_a_family, trial.core.walk()))


def _is_part_of_a_family(node: t.Node) -> bool:
    """A sum is split off where its terms are special."""
    return isinstance(node, t.Fold) and (node.where is not None or bool(node.lower.free))


def _hazard(accused: Accused, trial: Trial) -> str:
    """A reason why the step may not mean what it was read to mean."""
    claim = trial.claim
    if all(isinstance(side, t.Number) for side in claim.children):
        return "it may be the end of a proof by contradiction"
    for part in claim.walk():
        if isinstance(part, t.Mul) and (letter := _may_be_applied(part, accused.text)):
            return f"{to_text(letter)} may be a function"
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


def _may_be_applied(product: t.Mul, text: str) -> t.Node | None:
    """The letter in `r(A)`, whose brackets a product would not need."""
    for letter, after in pairwise(product.factors):
        if isinstance(letter, t.Symbol) and letter.is_scalar and letter.span and after.span:
            bracketed = re.match(r"\s*(?:\\left|\\[bB]igl?)?[(\[].*[)\]]\s*$", text[letter.span[1] : after.span[1]])
            if bracketed and after.free and not isinstance(after, t.Add | t.Neg | t.Div):
                return letter
    return None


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


def _repair(accused: Accused, trial: Trial) -> Edit | None:
    """A change of one token that mends it. That may be in the side before, if nothing was held against that."""
    left, right = _sides(trial) if trial.judgement.clash is None else ({}, {})
    # Where each side has a symbol of its own, something was substituted, and no sign or factor makes up for that.
    substituted = left.keys() - right.keys() and right.keys() - left.keys() and not _differ_in_case(left, right)
    if substituted and not any(not fact.name for fact in trial.facts):
        return None
    if accused.opens and _is_stale(accused, trial) and _is_negated(trial):
        return None
    search = Search(_slip(accused, trial, continues=False))

    def first(candidates: Iterable[Edit]) -> Edit | None:
        likely = (
            edit
            for edit in takewhile(lambda _: not search.sieve.spent, candidates)
            if _is_of_the_pen(edit, trial, accused)
        )
        return next((edit for edit in likely if search.sieve.lets_through(edit.applied())), None)

    try:
        listed = (
            edit
            for edit in edits(search.places, search.stock)
            if edit.cost <= ONE_TOKEN and edit.mistake in _OF_THE_PEN
        )
        found = first(sorted(listed, key=lambda edit: (edit.place.path[:1] != (1,), edit.cost)))
        if found is None and search.sieve.points and trial.judgement.clash is None:
            found = first(Solver(search.sieve, search.stock).numbers(search.places))
    except (t.PrSymbolicError, RecursionError):
        return None
    return None if found and accused.may_redefine and repeats(found.applied(), trial.reading.reader.givens) else found


def _is_negated(trial: Trial) -> bool:
    """One section maximises a likelihood, and the next minimises its negative under the same name."""
    claim = trial.claim
    return (
        isinstance(claim, t.Relation)
        and trial.kernel.judge(claim.replace(right=t.Neg(claim.right)), False).verdict.passed
    )


def repeats(statement: t.Node, givens: t.Givens) -> bool:
    """Whether it says in the same words what a definition or a premise has said."""
    said = [premise.statement for premise in givens.premises]
    for each in givens.definitions.values():
        name = t.Apply(each.symbol, each.parameters) if each.parameters else each.symbol
        said += [t.Relation("=", name, each.body), t.Relation("=", each.body, name)]
    return flattened(statement) in map(flattened, said)


def _differ_in_case(left: dict[t.Key, str], right: dict[t.Key, str]) -> bool:
    return len({(name.lower(), count) for name, count in left | right}) < len(left | right)


def _is_of_the_pen(edit: Edit, trial: Trial, accused: Accused) -> bool:
    """An edit that adds or removes a symbol may only be undoing a substitution."""
    claim, place = trial.claim, edit.place
    if (
        getattr(claim, "operator", "=") not in ("=", "propto")
        or edit.new == t.ZERO != place.node
        and place.role == "value"
    ):
        return False
    if any(
        isinstance(above, t.Member | t.Apply) and place.node is above.children[isinstance(above, t.Member)]
        for above in place.above
    ):
        return False
    if isinstance(place.parent, t.Table) and place.node is not place.parent.body:
        return False
    is_whole = len(place.path) == 1
    if trial.reading.claim != peeled(trial.reading.claim) and "arg" in getattr(
        trial.reading.claim.children[0], "template", ""
    ):
        return edit.mistake in (Mistake.SIGN, Mistake.EXPONENT) and not is_whole
    if edit.mistake is Mistake.SYMBOL:
        return _is_misspelt(edit, claim)
    mended = edit.applied()
    if (
        claim.free
        and any(not side.free for side in claim.children)
        and edit.mistake not in (Mistake.SIGN, Mistake.FACTOR)
    ):
        return False
    same = all(old.free.keys() == new.free.keys() for old, new in zip(claim.children, mended.children, strict=False))
    sizes = all(trial.kernel.givens.domain(key) == "size" for key in claim.free.keys() ^ mended.free.keys())
    counted = all(trial.kernel.givens.domain(key) == "size" for key in place.node.free.keys() ^ edit.new.free.keys())
    return edit.mistake in _OF_THE_PEN and (same or (sizes and counted and edit.new.free.keys() <= claim.free.keys()))


def _is_misspelt(edit: Edit, claim: t.Node) -> bool:
    """A letter that occurs once, where its other case stands everywhere else on the same side."""
    old, new = edit.place.node, edit.new
    if not (isinstance(old, t.Symbol) and isinstance(new, t.Symbol) and edit.place.path):
        return False
    once = sum(isinstance(part, t.Symbol) and part.key == old.key for part in claim.walk()) == 1
    return once and old.name.lower() == new.name.lower() and new.key in claim.children[edit.place.path[0]].free


def _excuse(trial: Trial, repair: Edit | None) -> str:
    """A usual condition under which the step holds."""
    givens = trial.kernel.givens
    for excuse in excuses(trial.core, givens, trial.claim):
        if repair and repair.mistake not in excuse.mimics:
            continue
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
