"""The table of small edits. Each undoes one kind of slip at one place. Nothing here knows whether an edit helps."""

from collections.abc import Callable, Iterable, Sequence

from .... import tree as t
from ..places import Place
from ..stock import Stock
from . import indices, matrices, scalars
from .making import Edits

SOLVED = 1.5
"""The least cost of an edit whose number is solved for. From here up, it may only make up for a slip elsewhere."""

ONE_TOKEN = 1.9
"""The greatest cost of an edit that mends a slip of the pen."""

Proposer = Callable[[Place, Stock], Edits]

_IN_A_VALUE: tuple[Proposer, ...] = (
    scalars.wrong_signs,
    matrices.wrong_transposes,
    matrices.wrong_orders,
    matrices.wrong_inverses,
    scalars.wrong_exponents,
    scalars.wrong_numbers,
    scalars.wrong_symbols,
    indices.swapped_indices,
    scalars.wrong_factors,
    scalars.wrong_terms,
    matrices.lost_identities,
    indices.wrong_sums,
    scalars.lost_factors,
)
_BORROWING = (scalars.wrong_symbols, scalars.wrong_terms, scalars.lost_factors)
OF_THE_PEN = tuple(propose for propose in _IN_A_VALUE if propose not in _BORROWING)
"""Those that bring in no symbol or term from elsewhere."""


def edits(places: Iterable[Place], stock: Stock, proposers: Sequence[Proposer] = _IN_A_VALUE) -> Edits:
    for place in places:
        if isinstance(place.node, t.Or):
            yield from scalars.reversed_roots(place)
        elif place.role == "index" and not isinstance(place.node, t.Statement):
            yield from indices.wrong_indices(place, stock)
        elif not isinstance(place.node, t.Statement):
            for propose in proposers:
                yield from propose(place, stock)
