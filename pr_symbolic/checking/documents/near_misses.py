"""Looks for one token that mends a step. Few true steps are that near to an identity, and nearly all slips are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from ... import tree as t
from ..diagnosis import Slip
from ..diagnosis.edits import ONE_TOKEN, edits
from ..diagnosis.places import Edit, Place, flattened
from ..diagnosis.repairs import Search
from ..diagnosis.solving import Solver
from ..report import Mistake
from .abstraction import peeled
from .scope import Fact
from .trials import Trial

_NUMERIC = (Mistake.SIGN, Mistake.FACTOR)
_STRUCTURAL = (Mistake.EXPONENT, Mistake.INDEX, Mistake.INVERSE, Mistake.ORDER, Mistake.TRANSPOSE)


class Accused(NamedTuple):
    """The `text` of a step. If it `continues`, only its right side is its own. If `wary`, only a repair convicts.

    It may be the one that `opens` its chain. If it `may_redefine`, to differ from an earlier line by one token is no
    slip. It may be worked out from a `source`, and an `arrow` or a bare line break may join the two.
    """

    text: str
    continues: bool
    wary: bool
    opens: bool
    section: int
    may_redefine: bool
    source: Fact | None = None
    arrow: bool = False

    def slip(self, trial: Trial) -> Slip:
        before, claim = trial.last_premise if self.source else None, trial.claim
        return Slip(
            self.text, claim, claim, trial.kernel, trial.judgement, trial.reading.reader, before, self.continues
        )

    def is_stale(self, trial: Trial) -> bool:
        """Another section may have been about another example."""
        return any(fact.line and fact.section != self.section for fact in trial.facts)


def repair(accused: Accused, trial: Trial) -> Edit | None:
    """The token may be in the side before, if nothing was held against that."""
    if getattr(trial.claim, "operator", "=") not in ("=", "propto") or _was_substituted(trial):
        return None
    if accused.opens and accused.is_stale(trial) and _is_negated(trial):
        return None
    search = Search(accused._replace(continues=False).slip(trial))

    def first(candidates: Iterable[Edit]) -> Edit | None:
        affordable = takewhile(lambda _: not search.sieve.spent, candidates)
        return next(
            (e for e in affordable if _is_of_the_pen(e, trial) and search.sieve.lets_through(e.applied())), None
        )

    def within(places: list[Place]) -> Edit | None:
        listed = (edit for edit in edits(places, search.stock) if edit.cost <= ONE_TOKEN)
        found = first(sorted(listed, key=lambda edit: edit.cost))
        if found is None and search.sieve.points and trial.judgement.clash is None:
            found = first(Solver(search.sieve, search.stock).numbers(places))
        return found

    try:
        right = [place for place in search.places if place.path[:1] == (1,)]
        found = within(right) or within([place for place in search.places if place.path[:1] != (1,)])
    except (t.PrSymbolicError, RecursionError):
        return None
    if found and accused.may_redefine:
        # A definition may be given afresh, or turned round with the transpose of an orthonormal basis.
        turned = found.mistake is Mistake.INVERSE and isinstance(found.place.node, t.Transpose)
        return None if turned or repeats(found.applied(), trial.reading.reader.givens) else found
    return found


def repeats(statement: t.Node, givens: t.Givens) -> bool:
    """Whether it says in the same words what a definition or a premise has said."""
    said = [premise.statement for premise in givens.premises]
    for each in givens.definitions.values():
        name = t.Apply(each.symbol, each.parameters) if each.parameters else each.symbol
        said += [t.Relation("=", name, each.body), t.Relation("=", each.body, name)]
    return flattened(statement) in map(flattened, said)


def _was_substituted(trial: Trial) -> bool:
    """Where each side has a symbol of its own, no sign or factor makes up for that."""
    if trial.judgement.clash or any(not fact.name for fact in trial.facts):
        return False
    left, right = trial.vocabularies
    alike = len({(name.lower(), count) for name, count in left | right}) < len(left | right)
    return bool(left - right and right - left) and not alike


def _is_negated(trial: Trial) -> bool:
    """One section maximises a likelihood, and the next minimises its negative under the same name."""
    claim = trial.claim
    negated = claim.replace(right=t.Neg(claim.right)) if isinstance(claim, t.Relation) else claim
    return trial.kernel.judge(negated, explain=False).verdict.passed


def _is_of_the_pen(edit: Edit, trial: Trial) -> bool:
    """An edit that adds or removes a symbol may only be undoing a substitution."""
    claim, place, written = trial.claim, edit.place, trial.reading.claim
    if edit.new == t.ZERO and place.role == "value":
        return False
    if peeled(written) != written and "arg" in getattr(written.children[0], "template", ""):
        return edit.mistake in (Mistake.SIGN, Mistake.EXPONENT) and len(place.path) > 1
    if edit.mistake is Mistake.SYMBOL:
        return _is_misspelt(edit, claim)
    if edit.mistake in _NUMERIC:
        before, after = (_variables(node, trial.kernel.givens) for node in (place.node, edit.new))
        return before == after and edit.new.free.keys() <= claim.free.keys() | place.node.free.keys()
    if edit.mistake is Mistake.INDEX and place.node.free and not edit.new.free:
        return False  # A number for an index makes a special case of anything.
    if isinstance(old := place.node, t.Symbol) and old.indices and edit.new == old.replace(indices=old.indices[::-1]):
        return False  # Distances, kernels and covariances are symmetric in their indices.
    if edit.mistake not in _STRUCTURAL or (claim.free and any(not side.free for side in claim.children)):
        return False
    sides = zip(claim.children, edit.applied().children, strict=False)
    return all(old.free.keys() == new.free.keys() for old, new in sides)


def _variables(node: t.Node, givens: t.Givens) -> Counter[t.Key]:
    return Counter(part.key for part in node.walk() if isinstance(part, t.Symbol) and givens.domain(part.key) != "size")


def _is_misspelt(edit: Edit, claim: t.Node) -> bool:
    """A letter that occurs once, where its other case stands everywhere else on the same side."""
    old, new = edit.place.node, edit.new
    if not (isinstance(old, t.Symbol) and isinstance(new, t.Symbol) and edit.place.path):
        return False
    once = sum(isinstance(part, t.Symbol) and part.key == old.key for part in claim.walk()) == 1
    return once and old.name.lower() == new.name.lower() and new.key in claim.children[edit.place.path[0]].free
