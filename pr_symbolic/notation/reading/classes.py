"""Sets of samples, such as the classes `C_k`, and their sizes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...tree import ONE, Declaration, Definition
from ...tree import nodes as n
from .atoms import Atom, spell
from .binders import is_class
from .ranges import full_range, known_range, linked
from .survey import SAMPLES

if TYPE_CHECKING:
    from .expressions import Reading


def collection(r: Reading, atom: Atom) -> n.Symbol:
    """A set of samples. With an index it is one of the classes."""
    knowledge, name = r.knowledge, atom.text
    if not is_class(atom):
        return n.Symbol(spell([atom]), span=(atom.start, atom.end), style=atom.font)
    node = n.Symbol(name, (r.expression(atom.sub),), span=(atom.start, atom.end), style=atom.font)
    if knowledge.domains.get(node.key) != "classes":
        limits = known_range(r, [(name, 1, 0)])
        runs = list(linked(knowledge, [(name, 1, 0)]))
        families = {name, *(slot[0] for run in runs for slot in run.slots)}
        largest = max(knowledge.usage.classes.get(name, 0), *(knowledge.usage.numbered.get(f, 0) for f in families))
        if not limits and knowledge.is_stated_index(letter := spell(atom.sub)):
            limits = ONE, knowledge.givens.declarations[letter, 0].upper or ONE
        if not limits and any(run.summed for run in runs):
            limits = full_range(r, n.Symbol("k"), node, [(name, 1, 0)])
        upper = limits[1] if limits else n.Number(ONE.value * max(largest, 2))
        knowledge.count(upper)
        knowledge.imply(Declaration(n.Symbol(name, (n.Symbol("k"),), style=atom.font), "classes", upper))
    for index in node.indices:
        if isinstance(index, n.Symbol) and index.key[1] == 0 and index.name not in r.bound:
            last = knowledge.givens.declarations[node.key].upper
            if not knowledge.is_stated_index(index.name) and knowledge.domains.get(index.key) != "size":
                knowledge.imply(Declaration(n.Symbol(index.name), "index", last))
    return node


def count_of(r: Reading, members: n.Symbol) -> n.Node:
    """`|C_k|`."""
    index = n.Symbol(next(letter for letter in "nimjl" if (letter, 0) not in members.free))
    lower, upper = full_range(r, index, ONE, [SAMPLES])
    return n.Fold("sum", index, lower, upper, ONE, n.Member(index, members), style="bare")


def define_class_size(r: Reading, symbol: n.Symbol) -> None:
    """An undefined `N_k` beside sums over `C_k` is the size of that class."""
    knowledge = r.knowledge
    name = knowledge.usage.class_family
    if name and symbol.name in ("N", "n") and len(symbol.indices) == 1 and symbol.key not in knowledge.definitions:
        index = n.Symbol("k")
        with r.binding([index]):
            members = collection(r, _with_index(name))
        knowledge.add(Definition(n.Symbol(symbol.name, (index,)), count_of(r, members.replace(span=None))))
        knowledge.note(f"{symbol.name}_k is taken to be the number of samples in {name}_k.")


def _with_index(name: str) -> Atom:
    return Atom("letter", name, 0, 0).but(sub=[Atom("letter", "k", 0, 0)])


def class_size(r: Reading, bars: Atom) -> n.Node | None:
    """What these bars mean if they hold a set that is summed over."""
    if len(bars.inside) != 1 or bars.inside[0].kind != "letter":
        return None
    atom = bars.inside[0]
    key = atom.text, int(bool(atom.sub))
    if r.knowledge.domains.get(key) != "classes" and (key[0] not in r.knowledge.usage.classes or r.is_declared(key)):
        return None
    return count_of(r, collection(r, atom)).replace(span=(bars.start, bars.end))
