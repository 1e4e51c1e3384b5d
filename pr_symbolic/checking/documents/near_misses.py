"""Looks for one token that mends a step. Few true steps are that near to an identity, and nearly all slips are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from ... import tree as t
from ...kernel.loose import is_loose
from ...notation.reading.knowledge import shape_or_none
from ...tree.build import is_equation
from ...tree.scope import all_keys, pattern_of, primed, substitute_family
from ..diagnosis.edits import OF_THE_PEN, ONE_TOKEN, SOLVED, edits
from ..diagnosis.edits.making import transposed
from ..diagnosis.edits.scalars import wrong_symbols
from ..diagnosis.places import Edit, Place, flattened, put
from ..diagnosis.repairs import Search
from ..diagnosis.sieve import Sieve
from ..diagnosis.solving import Solver
from ..diagnosis.stock import Stock
from ..premises import is_range
from .abstraction import Rewriting
from .accused import Accused
from .conventions import is_index
from .pen import is_misspelt, is_of_the_pen
from .trials import Trial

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
            set_to_zero = not self._accused.opens and trial.reading.claim.children[-1] == t.ZERO
            sides = range(self._accused.left_is_sound or named or set_to_zero, len(trial.reading.claim.children))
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
            plausible = (edit for edit in affordable if is_of_the_pen(edit, trial))
            return next((edit for edit in plausible if sieve.lets_through(write(edit.applied()))), None)

        symbols = [place for place in places if isinstance(place.node, t.Symbol) and place.role == "value"]
        if found := first(filter(is_misspelt, edits(symbols, stock, [wrong_symbols]))):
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
    for key in (key for key in lacked if givens.domain(key) == "real" and not is_index(key)):
        general = pattern_of(other.free[key], taken)
        renamed = substitute_family(renamed, general, primed(general, taken))
    gap = renamed is not other and sieve.points and sieve.gap(t.Relation("=", other, renamed), sieve.points[0])
    return bool(gap and any(gap))


def _constrained(trial: Trial) -> set[t.Key]:
    givens = trial.kernel.givens
    stated = [trial.kernel.unfold(premise.statement) for premise in givens.premises if not is_range(premise)]
    stated += (node for law in givens.laws.values() for node in (law.symbol, *law.parameters))
    return {key for node in stated for key in node.free}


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
    own = {key for key in trial.core.free if uses[key] == 1 and givens.domain(key) == "real" and not is_index(key)}
    return own - excused


def _may_lose_a_symbol(node: t.Node) -> bool:
    return (
        isinstance(node, _MAY_LOSE_A_SYMBOL)
        or (isinstance(node, t.Call) and node.name in ("var", "cov"))
        or (isinstance(node, t.Mul | t.Pow) and t.ZERO in node.children)
    )
