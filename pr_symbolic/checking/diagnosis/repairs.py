"""Searches for the smallest edit that mends a statement."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from ... import tree as t
from ...kernel import Kernel
from ...notation.text import to_text
from ...tree.build import factors_of
from ..premises import ranges_only
from ..report import Mistake
from .edits import ONE_TOKEN, SOLVED, edits
from .edits.making import Edits
from .places import Edit, Place, flattened, size
from .probes import is_inequality, sieve_for
from .slip import Explanation, Slip
from .solving import Solver
from .stock import Stock

_LARGEST = 400  # tokens: past this, a line is not searched
_COPIED, _LEFT = 0.25, 0.3  # what it adds to the cost of an edit that its place is unchanged, or on the left


class Search:
    def __init__(self, slip: Slip) -> None:
        self.slip, self.stock, self.sieve = slip, Stock(slip), sieve_for(slip)
        self.restating: Edit | None = None  # the smallest edit that only copies what was there before

    @cached_property
    def places(self) -> list[Place]:
        """Those that the author wrote on this line."""
        root = Place(self.slip.statement)
        own = root.child(1) if self.slip.continues else root
        places = own.below() if size(own.node) <= _LARGEST else ()
        return [place for place in places if not (self.slip.source and _is_solved_for(place))]

    @cached_property
    def repair(self) -> Edit | None:
        return self.first(edit for stage in self._stages() for edit in self._ranked(stage))

    def first(self, candidates: Iterable[Edit]) -> Edit | None:
        tried = {self.slip.statement}
        for edit in candidates:
            if self.sieve.spent:
                break
            if (mended := edit.applied()) in tried:
                continue
            tried.add(mended)
            if not self._restates(mended):
                if self.sieve.lets_through(mended) and not self._is_empty(mended):
                    return edit
            elif self.restating is None and (self.slip.source is None or mended == self.slip.source):
                self.restating = edit if edit.cost <= ONE_TOKEN or edit.mistake is Mistake.TERM else None
                if edit.cost <= ONE_TOKEN:
                    break  # one token is all that differs from the line before, so there is no more to find
        return None

    def _stages(self) -> Iterator[Iterable[Edit]]:
        listed = list(edits(self.places, self.stock))
        if is_inequality(self.sieve.probe(self.slip.statement)) and not self.slip.judgement.clash:
            # Any edit that loosens a bound makes it true, so only the likeliest say anything about the slip.
            yield filter(_is_likely_in_a_bound, listed)
            return
        yield (edit for edit in listed if edit.cost < SOLVED)
        solver = Solver(self.sieve, self.stock) if self.sieve.points and not self.slip.judgement.clash else None
        yield [
            *(edit for edit in listed if SOLVED <= edit.cost <= ONE_TOKEN),
            *(solver.numbers(self.places) if solver else ()),
        ]
        solved: Edits = iter(())
        if solver:
            solved = (edit for solve in (solver.factors, solver.terms) for edit in solve(self.places))
        yield [*(edit for edit in listed if edit.cost > ONE_TOKEN), *solved]

    def _ranked(self, candidates: Iterable[Edit]) -> list[Edit]:
        def on_the_left(edit: Edit) -> bool:
            return isinstance(self.slip.statement, t.Relation) and edit.place.path[:1] == (0,)

        def is_question(edit: Edit) -> bool:
            return on_the_left(edit) and self.slip.source is None

        def rank(edit: Edit) -> float:
            if is_question(edit):
                return edit.cost + 1
            return edit.cost + _COPIED * self.stock.copied(edit.place) + _LEFT * on_the_left(edit)

        # The left side of an identity is the question, so it is changed only by a slip of the pen.
        return sorted((edit for edit in candidates if not (is_question(edit) and edit.cost >= SOLVED)), key=rank)

    def _restates(self, mended: t.Node) -> bool:
        if isinstance(mended, t.Relation) and size(mended.left) == size(mended.right):
            return flattened(mended.left) == flattened(mended.right) or mended == self.slip.source
        return mended == self.slip.source

    def _is_empty(self, mended: t.Node) -> bool:
        """An equation that was meant to give a value, and now holds whatever the value is."""
        kernel = self.slip.kernel
        parts = mended.parts if isinstance(mended, t.Or) else (mended,)
        if not self.slip.source or all(kernel.unfold(side).children for part in parts for side in part.children):
            return False
        return Kernel(ranges_only(kernel.givens)).judge(mended, explain=False).verdict.passed


def _is_solved_for(place: Place) -> bool:
    return isinstance(place.node, t.Symbol) and isinstance(place.parent, t.Relation) and place.path[-1] == 0


def _is_likely_in_a_bound(edit: Edit) -> bool:
    renumbered = edit.mistake is Mistake.FACTOR and isinstance(factors_of(edit.place.node)[0], t.Number)
    inside = edit.place.path[:1] == (1,) and (len(edit.place.path) > 1 or renumbered)
    return (
        inside
        and edit.cost <= ONE_TOKEN
        and (renumbered or edit.mistake in (Mistake.SIGN, Mistake.INDEX, Mistake.EXPONENT))
    )


def explained(edit: Edit) -> Explanation:
    return Explanation(edit.mistake, edit.hint.format(*map(to_text, edit.shown)), edit)
