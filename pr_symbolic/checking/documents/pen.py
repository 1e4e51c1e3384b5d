"""Which edits undo a slip of the pen. Others may only undo a substitution, or make a special case of the step."""

from __future__ import annotations

from collections import Counter

from ... import tree as t
from ...kernel.conditions import INFINITY
from ..diagnosis.edits.making import is_square
from ..diagnosis.places import Edit, Place
from ..report import Mistake
from .conventions import is_index
from .forms import peeled
from .trials import Trial

_NUMERIC = (Mistake.SIGN, Mistake.FACTOR)
_STRUCTURAL = (Mistake.EXPONENT, Mistake.INDEX, Mistake.INVERSE, Mistake.ORDER, Mistake.TRANSPOSE)


def is_of_the_pen(edit: Edit, trial: Trial) -> bool:
    """It leaves the symbols of each side as they were."""
    place, givens = edit.place, trial.kernel.givens
    claim = place.above[0]
    if _makes_a_special_case(edit) or _may_change_nothing(edit, trial):
        return False
    if edit.mistake in _NUMERIC:
        stated = (key for premise in givens.premises for key in premise.statement.free)
        known = edit.new.free.keys() <= {*claim.free, *place.node.free, *stated}
        return known and _variables(place.node, givens) == _variables(edit.new, givens)
    if claim.free and any(not side.free for side in claim.children):
        return False
    if is_misspelt(edit):
        return True
    sides = zip(claim.children, edit.applied().children, strict=False)
    kept = all(old.free.keys() == new.free.keys() for old, new in sides) or peeled(claim) != claim
    return edit.mistake in _STRUCTURAL and kept


def _makes_a_special_case(edit: Edit) -> bool:
    """A zero for a term, a number for an index, or other terms for a sum."""
    place, old, new = edit.place, edit.place.node, edit.new
    if place.role == "index":
        return old == INFINITY or (not new.free if old.free else bool(new.free) and _is_in_a_limit(place))
    if isinstance(old, t.Fold) and edit.mistake is Mistake.INDEX:
        return not isinstance(new, t.Fold) or new.where != old.where
    return place.role == "value" and (
        new == t.ZERO or old == INFINITY or (isinstance(old, t.Symbol) and is_index(old.key))
    )


def _may_change_nothing(edit: Edit, trial: Trial) -> bool:
    """The author may know that the edit makes no difference."""
    place, old = edit.place, edit.place.node
    if "arg" in getattr(trial.reading.claim.children[0], "template", "") and _scales_an_objective(edit):
        return True
    if edit.mistake is Mistake.SIGN and isinstance(place.parent, t.At) and place.path[-1] == 2:
        return True  # The derivative may be even.
    if edit.mistake is Mistake.SIGN and isinstance(place.parent, t.Apply):
        return place.parent.function.key not in trial.kernel.givens.definitions  # The function may be even.
    if isinstance(old, t.Symbol) and old.indices and edit.new == old.replace(indices=old.indices[::-1]):
        return True  # Distances, kernels and covariances are symmetric in their indices.
    return edit.mistake is Mistake.TRANSPOSE and _may_be_symmetric(place)


def _is_in_a_limit(place: Place) -> bool:
    return any(isinstance(node, t.Fold) and at in (1, 2) for node, at in zip(place.above, place.path, strict=True))


def _may_be_symmetric(place: Place) -> bool:
    """A whole term that is square, as in `W^T S + S W`, may be known to be its own transpose."""
    whole = isinstance(place.node, t.Mul | t.Fold) and not isinstance(place.parent, t.Mul | t.Relation)
    return whole and is_square(place.node)


def _scales_an_objective(edit: Edit) -> bool:
    """A positive factor, or a power of the whole, does not move an optimum."""
    if edit.mistake in (Mistake.SIGN, Mistake.TRANSPOSE, Mistake.INDEX):
        return len(edit.place.path) < 2
    return not any(isinstance(node, t.Add) for node in edit.place.above) or edit.mistake is Mistake.FACTOR


def _variables(node: t.Node, givens: t.Givens) -> Counter[t.Key]:
    return Counter(part.key for part in node.walk() if isinstance(part, t.Symbol) and givens.domain(part.key) != "size")


def is_misspelt(edit: Edit) -> bool:
    """A letter that occurs once, where its other case stands everywhere else on the same side."""
    old, new, claim = edit.place.node, edit.new, edit.place.above[0]
    if not (isinstance(old, t.Symbol) and isinstance(new, t.Symbol)) or old.name == new.name:
        return False
    once = sum(isinstance(part, t.Symbol) and part.key == old.key for part in claim.walk()) == 1
    return once and old.name.lower() == new.name.lower() and new.key in claim.children[edit.place.path[0]].free
