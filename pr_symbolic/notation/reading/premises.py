"""A statement as a premise: which of its free indices stand for every value."""

from __future__ import annotations

from ...tree import ONE, ZERO, Declaration, Premise, Unsupported
from ...tree import nodes as n
from ...tree.build import parts_of
from ...tree.scope import all_keys, fresh, substitute
from .building import unplaced
from .expressions import Reading
from .knowledge import Knowledge
from .ranges import last_index, linked, slots_of
from .remarks import Quantifier


def premise(knowledge: Knowledge, statement: n.Node, quantifiers: list[Quantifier] | None = None) -> Premise:
    """A free index means "for every index" if a slot that it stands in is summed over anywhere."""
    stated = {quantifier.letter: quantifier.ends for quantifier in quantifiers or ()}
    structural = all(map(_is_structure, parts_of(statement)))
    every = []
    for key, symbol in list(statement.free.items()):
        if key[1] or (knowledge.domains.get(key) == "size" and symbol.name not in stated):
            continue
        index = n.Symbol(symbol.name)
        slots = slots_of(statement, index)
        if not slots or not (
            structural or symbol.name in stated or any(run.summed for run in linked(knowledge, slots))
        ):
            continue
        r = Reading(knowledge)
        upper = last_index(r, index, slots)
        if ends := stated.get(symbol.name):
            if r.expression(ends[0]) not in (ZERO, ONE):
                raise Unsupported(f"a premise that skips the first values of {symbol.name} is not supported")
            upper = unplaced(r.expression(ends[1]))
        declared = knowledge.givens.declarations.get(key)
        if upper and declared and declared.upper not in (None, upper):
            if knowledge.is_stated_index(index.name):
                continue
            # The letter has another range elsewhere, and a declaration can hold only one.
            index = fresh(index, all_keys(statement) | knowledge.domains.keys() | knowledge.usage.letters())
            statement = substitute(statement, {n.Symbol(symbol.name): index})
        if upper and not knowledge.is_stated_index(index.name) and knowledge.domains.get(index.key) != "integer":
            knowledge.count(upper)
            knowledge.imply(Declaration(index, "index", upper))
        every.append(index)
    return Premise(statement, tuple(every))


def _is_structure(statement: n.Node) -> bool:
    match statement:
        case n.OneOf(n.Symbol()) | n.Relation("succ" | "succeq", n.Symbol(), n.ZERO):
            return True
        case n.Relation("=", n.Symbol() as one, n.Transpose(other)) | n.Relation("=", n.Transpose(other), one):
            return one == other
    return False
