"""Looks for one token that mends a step. Few true steps are that near to an identity, and nearly all slips are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from ... import tree as t
from ...kernel.conditions import INFINITY
from ...kernel.loose import is_loose
from ...notation.reading.knowledge import shape_or_none
from ...tree.build import is_equation
from ...tree.scope import all_keys, pattern_of, primed, substitute_family
from ..diagnosis.edits import OF_THE_PEN, ONE_TOKEN, SOLVED, edits
from ..diagnosis.edits.making import is_square, transposed
from ..diagnosis.edits.scalars import wrong_symbols
from ..diagnosis.places import Edit, Place, flattened, put
from ..diagnosis.repairs import Search
from ..diagnosis.sieve import Sieve
from ..diagnosis.solving import Solver
from ..diagnosis.stock import Stock
from ..premises import is_range
from ..report import Mistake
from .abstraction import Rewriting
from .accused import Accused
from .forms import peeled
from .trials import Trial

_NUMERIC = (Mistake.SIGN, Mistake.FACTOR)
_STRUCTURAL = (Mistake.EXPONENT, Mistake.INDEX, Mistake.INVERSE, Mistake.ORDER, Mistake.TRANSPOSE)
_NAMES = (t.Symbol, t.Apply, t.Expectation)
_MAY_LOSE_A_SYMBOL = (t.Derivative, t.Integral, t.Limit, t.Expectation, t.At, t.Cases, t.Indicator, t.Matrix)
_WORK, _LEAST_WORK = 60_000, 4_000  # as the sieve counts it


class NearMiss(NamedTuple):
    """The `edit` is to the statement as it was written, unless it is a number that was solved for in its form."""

    trial: Trial
    edit: Edit

    @property
    def is_as_written(self) -> bool:
        return self.edit.place.above[0] is self.trial.reading.claim

    @property
    def is_trivial(self) -> bool:
        """Whether the mended step only says again what one side, or a line before, has said."""
        mended = flattened(self.edit.applied())
        same = len(set(mended.children)) == 1 and not self.trial.judgement.clash
        return same or repeats(mended, self.trial.reading.reader.givens)


class Searcher:
    """Searches the trials of one step. Each search may take two thirds of the work that is left."""

    def __init__(self, accused: Accused) -> None:
        self._accused, self._work = accused._replace(continues=False), _WORK
        self._seen: set[tuple[t.Node, tuple[t.Premise, ...]]] = set()

    def near_miss(self, trial: Trial) -> NearMiss | None:
        """The token may be in the side before, unless that has passed or only names the subject."""
        equates = isinstance(trial.claim, t.Or) or getattr(trial.claim, "operator", "") in ("=", "propto")
        with suppress(t.PrSymbolicError, RecursionError):
            key = trial.core, trial.kernel.givens.premises
            if not equates or key in self._seen or len(_strays(trial)) > 1:
                return None
            self._seen.add(key)
            search = Search(self._accused.slip(trial))
            named = self._accused.opens and isinstance(trial.reading.claim.children[0], _NAMES)
            sides = range(self._accused.left_is_sound or named, len(trial.reading.claim.children))
            for side in reversed(sides) if search.places else ():
                if self._work < _LEAST_WORK:
                    break
                search.sieve.work = share = self._work * 2 // 3
                edit = self._mending(trial, search, side)
                self._work -= share - search.sieve.work
                if edit:
                    return NearMiss(trial, edit)
        return None

    def _mending(self, trial: Trial, search: Search, side: int) -> Edit | None:
        sieve, stock = search.sieve, Stock(self._accused.written_slip(trial))
        places = _changed(trial.reading.claim, side)

        def first(candidates: Iterable[Edit], write: Rewriting = trial.form.write) -> Edit | None:
            affordable = takewhile(lambda _: not sieve.spent, candidates)
            plausible = (edit for edit in affordable if _is_of_the_pen(edit, trial))
            return next((edit for edit in plausible if sieve.lets_through(write(edit.applied()))), None)

        symbols = [place for place in places if isinstance(place.node, t.Symbol) and place.role == "value"]
        if found := first(filter(_is_misspelt, edits(symbols, stock, [wrong_symbols]))):
            return found
        if _strays(trial) or _is_out_of_reach(trial, sieve, side) or not sieve.points:
            return None
        listed = sorted(edits(places, stock, OF_THE_PEN), key=lambda edit: edit.cost)
        return (
            first(edit for edit in listed if edit.cost < SOLVED)
            or first(Solver(sieve, search.stock).numbers(_changed(trial.claim, side)), lambda node: node)
            or first(edit for edit in listed if SOLVED <= edit.cost <= ONE_TOKEN and not trial.unshared)
        )


def _changed(claim: t.Node, side: int) -> list[Place]:
    """The places of one side, but for those within a part that the other side has too."""
    others = {part for at, other in enumerate(claim.children) if at != side for part in other.walk()}
    copied = {part for part in others if not isinstance(part, t.Neg)} if isinstance(claim, t.Relation) else set()
    return [place for place in Place(claim).child(side).below() if copied.isdisjoint(place.above)]


def _is_out_of_reach(trial: Trial, sieve: Sieve, side: int) -> bool:
    """Whether the other side depends on a symbol that this one lacks."""
    if not is_equation(trial.core) or is_loose(trial.core):
        return False
    givens, other = trial.kernel.givens, trial.core.children[1 - side]
    lacked = other.free.keys() - trial.core.children[side].free.keys() - _constrained(trial)
    renamed, taken = other, all_keys(trial.core)
    for key in (key for key in lacked if givens.domain(key) == "real" and not _is_index(key)):
        general = pattern_of(other.free[key], taken)
        renamed = substitute_family(renamed, general, primed(general, taken))
    gap = renamed is not other and sieve.points and sieve.gap(t.Relation("=", other, renamed), sieve.points[0])
    return bool(gap and any(gap))


def _constrained(trial: Trial) -> set[t.Key]:
    givens = trial.kernel.givens
    stated = [trial.kernel.unfold(premise.statement) for premise in givens.premises if not is_range(premise)]
    stated += (node for law in givens.laws.values() for node in (law.symbol, *law.parameters))
    return {key for node in stated for key in node.free}


def _is_index(key: t.Key) -> bool:
    return key[0] in tuple("ijkl")


def is_rearranged(node: t.Node) -> bool:
    """Whether a transpose or another order would make the shapes of a sum or a product fit."""
    operands = node.children
    transposed_ = (put(node, (at,), transposed(each)) for at, each in enumerate(operands))
    return any(map(shape_or_none, (*transposed_, t.Mul(operands[::-1]) if isinstance(node, t.Mul) else node)))


def repeats(statement: t.Node, givens: t.Givens) -> bool:
    """Whether it says in the same words what a definition or a premise has said."""
    said = [premise.statement for premise in givens.premises]
    for each in givens.definitions.values():
        name = t.Apply(each.symbol, each.parameters) if each.parameters else each.symbol
        said += [t.Relation("=", name, each.body), t.Relation("=", each.body, name)]
    return flattened(statement) in map(flattened, said)


def _strays(trial: Trial) -> set[t.Key]:
    """The symbols that stand once, where nothing can cancel them. No sign or factor makes up for one."""
    givens = trial.kernel.givens
    if not is_equation(trial.claim):
        return set()
    uses = Counter(part.key for part in trial.core.walk() if isinstance(part, t.Symbol))
    excused = _constrained(trial).union(*(part.free for part in trial.core.walk() if _may_lose_a_symbol(part)))
    own = {key for key in trial.core.free if uses[key] == 1 and givens.domain(key) == "real" and not _is_index(key)}
    return own - excused


def _may_lose_a_symbol(node: t.Node) -> bool:
    return (
        isinstance(node, _MAY_LOSE_A_SYMBOL)
        or (isinstance(node, t.Call) and node.name in ("var", "cov"))
        or (isinstance(node, t.Mul | t.Pow) and t.ZERO in node.children)
    )


def _is_of_the_pen(edit: Edit, trial: Trial) -> bool:
    """An edit that adds or removes a symbol may only be undoing a substitution."""
    place, written = edit.place, trial.reading.claim
    claim = place.above[0]
    if (edit.new == t.ZERO and place.role == "value") or place.node == INFINITY:
        return False
    if "arg" in getattr(written.children[0], "template", "") and _scales_an_objective(edit):
        return False
    if edit.mistake not in _NUMERIC and claim.free and any(not side.free for side in claim.children):
        return False
    if _is_misspelt(edit):
        return True
    if isinstance(place.node, t.Symbol) and place.role == "value" and _is_index(place.node.key):
        return False
    if edit.mistake is Mistake.SIGN and isinstance(place.parent, t.Apply) and _is_unknown(place.parent, trial):
        return False  # The function may be even.
    if place.role == "index" and edit.new.free and not place.node.free and _is_in_a_limit(place):
        return False  # A size for a number can empty a sum.
    if edit.mistake is Mistake.TRANSPOSE and _may_be_symmetric(place):
        return False
    if edit.mistake in _NUMERIC:
        before, after = (_variables(node, trial.kernel.givens) for node in (place.node, edit.new))
        stated = (key for premise in trial.kernel.givens.premises for key in premise.statement.free)
        return before == after and edit.new.free.keys() <= {*claim.free, *place.node.free, *stated}
    if edit.mistake is Mistake.INDEX and place.node.free and not edit.new.free:
        return False  # A number for an index makes a special case of anything.
    if isinstance(old := place.node, t.Symbol) and old.indices and edit.new == old.replace(indices=old.indices[::-1]):
        return False  # Distances, kernels and covariances are symmetric in their indices.
    if edit.mistake not in _STRUCTURAL or isinstance(place.node, t.Fold) > isinstance(edit.new, t.Fold | t.Pow):
        return False
    sides = zip(claim.children, edit.applied().children, strict=False)
    return all(old.free.keys() == new.free.keys() for old, new in sides) or peeled(claim) != claim


def _is_in_a_limit(place: Place) -> bool:
    return any(isinstance(node, t.Fold) and at in (1, 2) for node, at in zip(place.above, place.path, strict=True))


def _is_unknown(call: t.Apply, trial: Trial) -> bool:
    return call.function.key not in trial.kernel.givens.definitions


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


def _is_misspelt(edit: Edit) -> bool:
    """A letter that occurs once, where its other case stands everywhere else on the same side."""
    old, new, claim = edit.place.node, edit.new, edit.place.above[0]
    if not (isinstance(old, t.Symbol) and isinstance(new, t.Symbol)) or old.name == new.name:
        return False
    once = sum(isinstance(part, t.Symbol) and part.key == old.key for part in claim.walk()) == 1
    return once and old.name.lower() == new.name.lower() and new.key in claim.children[edit.place.path[0]].free
