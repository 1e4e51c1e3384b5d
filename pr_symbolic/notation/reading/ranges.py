"""The range of an index that was given none, from the other places where the same slots are run through."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ...tree import ONE, Call, Constant, Declaration, Div, Entry, Fold, Node, Number, PrSymbolicError, Shape, Symbol
from .building import unplaced
from .knowledge import Knowledge
from .survey import Run, Slot

if TYPE_CHECKING:
    from .expressions import Reading

Range = tuple[Node, Node]
_COUNTS = ("N", "n", "m", "M", "K", "T")


def axes(shape: Shape) -> list[Node]:
    return [size for size in shape if size != ONE]


def slots_of(body: Node, index: Symbol) -> list[Slot]:
    """The slots in which `index` stands. A component counts as one more index of its symbol."""
    slots: list[Slot] = []
    for node in body.walk():
        if isinstance(node, Entry) and isinstance(node.base, Symbol):
            name, indices = node.base.name, node.base.indices + node.indices
        elif isinstance(node, Symbol):
            name, indices = node.name, node.indices
        else:
            continue
        slots += [(name, len(indices), at) for at, each in enumerate(indices) if each == index]
    return slots


def linked(knowledge: Knowledge, slots: Iterable[Slot]) -> Iterator[Run]:
    """The runs through these slots, then those that share a slot with them, and so on."""
    reached, waiting = set(slots), knowledge.usage.runs
    while near := [run for run in waiting if not reached.isdisjoint(run.slots)]:
        waiting = [run for run in waiting if reached.isdisjoint(run.slots)]
        yield from near
        reached.update(slot for run in near for slot in run.slots)


def known_range(r: Reading, slots: list[Slot]) -> Range | None:
    knowledge = r.knowledge
    for slot in slots:
        if found := _component_range(knowledge, slot):
            return found
    runs = list(linked(knowledge, slots))
    stated = [found for run in runs[:20] if run.limits and (found := _limits(r, run))]
    if stated:
        return next((found for found in stated if isinstance(found[1], Symbol | Number)), stated[0])
    for slot in (*slots, *(slot for run in runs for slot in run.slots)):
        if found := _component_range(knowledge, slot):
            return found
        if slot in knowledge.invented:
            return ONE, knowledge.invented[slot]
    return None


def _component_range(knowledge: Knowledge, slot: Slot) -> Range | None:
    name, arity, position = slot
    if (name, arity) not in knowledge.symbols:
        for own in range(min(position, arity - 1), -1, -1):
            sizes = axes(knowledge.shape_of((name, own)))
            if len(sizes) == arity - own:
                return ONE, sizes[position - own]
    return None


def _limits(r: Reading, run: Run) -> Range | None:
    if not run.limits or r.in_limits:
        return None
    try:
        lower, upper = (
            limit if isinstance(limit, Node) else unplaced(r.apart().expression(limit)) if limit else ONE
            for limit in run.limits
        )
    except PrSymbolicError:
        return None
    return lower, upper


def full_range(r: Reading, index: Symbol, body: Node, slots: list[Slot]) -> Range:
    """What a sum without limits runs over."""
    knowledge, letter = r.knowledge, index.name
    for entry in body.walk():
        if isinstance(entry, Entry) and index in entry.indices:
            sizes = axes(r.shape(entry.base))
            if len(sizes) == len(entry.indices):
                return ONE, sizes[entry.indices.index(index)]
    slots = slots + slots_of(body, index)
    if found := known_range(r, slots):
        return found
    namesakes = [run for run in knowledge.usage.runs if run.letter == letter and run.summed]
    stated = next((found for run in namesakes[:20] if (found := _limits(r, run))), None)
    if found := stated or known_range(r, [slot for run in namesakes for slot in run.slots]):
        return found
    if letter not in knowledge.invented:
        size = _count_letter(knowledge, letter, body)
        if size:
            knowledge.note(f"A sum over {letter} with no limits runs from 1 to {size.name}.")
            knowledge.count(size)
        capital = letter.upper() if letter in ("k", "m", "t") else ""
        knowledge.invented[letter] = size or knowledge.new_size("samples", capital)
    knowledge.invented.update(dict.fromkeys(slots, knowledge.invented[letter]))
    return ONE, knowledge.invented[letter]


def _count_letter(knowledge: Knowledge, index: str, body: Node) -> Symbol | None:
    usage = knowledge.usage
    taken = [*knowledge.invented.values(), *knowledge.sizes()]
    if index == "k":
        # Classes are not as many as the samples that another sum counts.
        taken += [Symbol(name) for name in usage.limits - {"K"}]
    elif index in ("i", "m", "n") and any(each.upper == Symbol("K") for each in knowledge.givens.declarations.values()):
        taken.append(Symbol("K"))  # It counts the classes.
    for name in (index.upper(), *_COUNTS):
        key, size = (name, 0), Symbol(name)
        free = key not in knowledge.symbols or knowledge.domains.get(key) in ("natural", "size")
        used = name in usage.values or (name in usage.calls and not usage.is_function(name))
        if (
            name in _COUNTS
            and used
            and name not in usage.indices
            and free
            and size not in taken
            and not _is_parameter(size, body)
        ):
            return size
    return None


def _is_parameter(letter: Symbol, term: Node) -> bool:
    """A term may be divided by the number of samples. N and n may stand anywhere but in a binomial coefficient."""
    if isinstance(term, Div | Fold):
        return _is_parameter(letter, term.numerator if isinstance(term, Div) else term.body)
    if letter.name in ("N", "n") and not (isinstance(term, Call) and term.name == "binom"):
        return any(_is_parameter(letter, child) for child in term.children)
    return letter.key in term.free and (
        not term.children or isinstance(term, Call) or any(_is_parameter(letter, child) for child in term.children)
    )


def last_index(r: Reading, index: Symbol, slots: list[Slot]) -> Node | None:
    """The largest value of a free index in these slots, if they have a range."""
    limits = known_range(r, slots)
    if limits is None and not r.in_limits:
        bare = next((run for run in linked(r.knowledge, slots) if run.bare), None)
        limits = full_range(r, Symbol(bare.letter), ONE, slots) if bare else None
    return limits[1] if limits and limits[1] != Constant("infinity") and index.key not in limits[1].free else None


def declare_index(r: Reading, index: Symbol, slots: list[Slot]) -> None:
    upper = last_index(r, index, slots)
    if upper:
        r.knowledge.count(upper)
    if upper or index.key not in r.knowledge.domains:
        r.knowledge.imply(Declaration(Symbol(index.name), "index", upper))
