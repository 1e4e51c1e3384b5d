"""The canonical name of a sum: the least numbering of its indices, found by colour refinement."""

from collections.abc import Collection, Hashable, Iterator

from .ring import UNIT, Atom, Index, Kind, Poly, Ring, Term

Colours = dict[Index, int]


def sum_atom(ring: Ring, term: Term, bound: Collection[Index]) -> Atom:
    """The sum of `term` over `bound`."""
    seen = list(dict.fromkeys(index for (_, indices), _ in term for index in indices))
    position = {index: slot for slot, index in enumerate(seen)}
    sizes = tuple(ring.sizes[index] or 0 if index in bound else -1 for index in seen)
    plain = ring.rename_term(term, position)
    if (known := ring.labelled.get((plain, sizes))) is None:
        known = ring.labelled[plain, sizes] = _label(ring, plain, sizes)
    head, order = known
    return ring.apply(head, tuple(seen[slot] for slot in order))


def _label(ring: Ring, term: Term, sizes: tuple[int, ...]) -> tuple[int, tuple[int, ...]]:
    numbered = [
        (ring.rename_term(term, colours), sorted(colours, key=colours.__getitem__))
        for colours in _numberings(ring, term, _ranks(dict(enumerate(sizes))))
    ]
    best, chosen = min(numbered)
    free = sizes.count(-1)
    symmetry = [tuple(map(chosen.index, order[:free])) for body, order in numbered if body == best]
    own = tuple(sizes[index] for index in chosen[free:])
    return ring.head(Kind.SUM, None, free, (Poly(ring, {best: UNIT}),), own, symmetry), tuple(chosen[:free])


def _ranks(signatures: dict[Index, Hashable]) -> Colours:
    rank = {signature: k for k, signature in enumerate(sorted(set(signatures.values())))}  # type: ignore[type-var]
    return {index: rank[signature] for index, signature in signatures.items()}


def _numberings(ring: Ring, term: Term, colours: Colours) -> Iterator[Colours]:
    """Every numbering that tells indices apart by their surroundings first, and by free choice only then."""
    classes = 0
    while classes < (classes := len(set(colours.values()))) < len(colours):
        ring.spend(len(colours))
        colours = _ranks({index: (colours[index], _surroundings(ring, term, colours, index)) for index in colours})
    if classes == len(colours):
        yield colours
        return
    ranks = list(colours.values())
    tied = min(colour for colour in ranks if ranks.count(colour) > 1)
    for chosen in [index for index, colour in colours.items() if colour == tied]:
        yield from _numberings(ring, term, _ranks({i: (colour, i != chosen) for i, colour in colours.items()}))


def _surroundings(ring: Ring, term: Term, colours: Colours, index: Index) -> Hashable:
    around = [
        (ring.apply(head, tuple([-1 if i == index else colours[i] for i in indices])), exponent)
        for (head, indices), exponent in term
        if index in indices
    ]
    return tuple(sorted(around))
