"""Explains a line by changing the one before it: the line would be right, had that one been a little different."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from functools import cached_property, partial

from ... import tree as t
from ...notation.text import to_text
from ..report import Mistake
from .edits import edits
from .edits.making import Edits
from .laws import misapplied
from .places import Edit, Place, size
from .probes import boundary
from .repairs import Search
from .sieve import Sieve
from .slip import Explanation

_LARGEST = 200  # tokens


class Misreadings:
    def __init__(self, search: Search) -> None:
        self._search, self._slip = search, search.slip

    @cached_property
    def converse(self) -> Sieve:
        """Lets through what follows from the wrong statement."""
        slip = self._slip
        return Sieve(slip.supposing(boundary(slip.statement)), boundary(slip.previous), hard=False)

    def _first(self, propose: Callable[[Iterable[Place]], Iterable[Edit]]) -> tuple[Edit, t.Node] | None:
        """An edit to the left side, or to the equation before, with what it makes of that."""
        statement, source = self._slip.statement, self._slip.source
        if isinstance(statement, t.Relation) and size(statement.left) <= _LARGEST:
            for edit in propose(Place(statement).child(0).below()):
                misread = edit.applied()
                trivial = source is not None and misread.children[0] == statement.right
                if not trivial and self._search.sieve.lets_through(misread):
                    return edit, misread.children[0]
        # Values that satisfy an equation between matrices are too costly to find for the sake of a hint.
        if source is not None and size(source) <= _LARGEST and all(s.is_scalar for s in statement.free.values()):
            for edit in propose(Place(source).below()):
                misread = boundary(edit.applied())
                if misread == statement or (len(set(misread.children)) > 1 and self.converse.lets_through(misread)):
                    return edit, edit.applied()
        return None

    def false_law(self) -> Explanation | None:
        """A law that takes the previous line to this one, or this one back to it."""
        search = self._search
        laws = partial(misapplied, solving=self._slip.source is not None)
        own = laws(place for place in search.places if place.path[:1] != (0,))
        backwards = (edit for edit in own if search.sieve.lets_through(edit.applied()))
        edit = found[0] if (found := self._first(laws)) else next(backwards, None)
        return edit and Explanation(edit.mistake, edit.hint)

    def misread(self, kinds: Collection[Mistake], cost: float) -> Explanation | None:
        def propose(places: Iterable[Place]) -> Edits:
            listed = (edit for edit in edits(places, self._search.stock) if edit.mistake in kinds and edit.cost <= cost)
            return iter(sorted(listed, key=lambda edit: edit.cost))

        found = self._first(propose)
        return found and Explanation(found[0].mistake, f"this is what {to_text(found[1])} would give")
