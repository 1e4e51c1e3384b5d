"""What a document has said so far, and the few parts of it that bear on one step."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ... import tree as t
from ...notation import Reader
from ...notation.reading.outline import named_by, names_in
from .readings import Declared

_REMEMBERED = 60
"""Older premises are forgotten, which keeps the time linear. Definitions last until their symbol is defined again."""
_TRIED_ALONE = 4
_TOGETHER = 7


class Fact(NamedTuple):
    """`text` is a given. If it defines a symbol, that is its `name`. `names` are the others in it.

    A `firm` fact was given by the user, so every reading takes it. `key` is what a step must mention for it to matter.
    """

    text: str
    name: str
    names: frozenset[str]
    line: int = 0
    section: int = 0
    firm: bool = False
    key: frozenset[str] = frozenset()


def fact_of(left: str, sign: str, right: str, line: int, section: int) -> Fact:
    """An equation defines its left side if that is a new name, or else its right side if that is one."""
    for one, other in ((left, right), (right, left)) if sign in ("=", ":=", "=:") else ():
        if (name := named_by(one)) and name not in names_in(other) and (one is left or names_in(other)):
            own = names_in(one) - {name} if "(" in one else frozenset()
            return Fact(f"{one} := {other}", name, names_in(other) - own, line, section)
    names = names_in(left) | names_in(right)
    spelt = {"succ": r"\succ", "succeq": r"\succeq", "!=": r"\ne", ":=": "=", "=:": "="}.get(sign, sign)
    return Fact(f"{left} {spelt} {right}", "", names, line, section, key=names_in(left) or names)


class Scope:
    def __init__(self) -> None:
        self.section = 0
        self.declared: dict[t.Key, Declared] = {}
        self._declared_in: dict[t.Key, int] = {}
        self._definitions: dict[str, Fact] = {}
        self._premises: deque[Fact] = deque(maxlen=_REMEMBERED)
        self._firm: list[Fact] = []

    def add(self, fact: Fact) -> None:
        if fact.firm:
            self._firm = [*(other for other in self._firm if not fact.name or other.name != fact.name), fact]
        elif fact.name:
            self._definitions[fact.name] = fact
        elif all(fact.text != other.text for other in self._premises):
            self._premises.append(fact)

    def forget(self, name: str) -> None:
        self._definitions.pop(name, None)

    def definition(self, name: str) -> Fact | None:
        return next((fact for fact in self._firm if fact.name == name), None) or self._definitions.get(name)

    def declare(self, symbol: t.Symbol, said: Declared, firm: bool = False) -> None:
        """Words that only repeat the kind leave the sizes as they were."""
        known = self.declared.get(symbol.key)
        if said.shape or known is None or known.kind != said.kind:
            self.declared[symbol.key] = said
            self._declared_in[symbol.key] = -1 if firm else self.section

    def is_current(self, key: t.Key) -> bool:
        """Whether the user, or this section, declared the symbol."""
        return self._declared_in.get(key) in (-1, self.section)

    def declare_from(self, text: str, firm: bool = False) -> tuple[t.Given, ...]:
        """Reads a given on its own, and notes the shapes in it. Raises if it cannot be read."""
        givens = Reader().given(text)
        for given in givens:
            if isinstance(given, t.Declaration) and given.domain in ("real", "integer", "natural"):
                shape = given.symbol.declared
                kind = ("scalar", "row", "vector", "matrix")[2 * (shape.rows != t.ONE) + (shape.columns != t.ONE)]
                self.declare(given.symbol, Declared(kind, shape if r"\in" in text or "∈" in text else None), firm)
        return givens

    def give(self, text: str) -> None:
        """Takes a given from the user. Raises `ReadError` if it is malformed."""
        left, defines, right = text.partition(":=")
        givens: tuple[t.Given, ...] = ()
        with suppress(t.Unsupported):
            givens = self.declare_from(text, firm=True)
        if defines:
            self.add(fact_of(left.strip(), ":=", right, 0, 0)._replace(firm=True))
        elif not givens or any(not isinstance(each, t.Declaration) or each.domain != "real" for each in givens):
            self.add(Fact(text, "", names_in(text), firm=True))

    def contexts(self, left: str, right: str, extra: Sequence[Fact] = ()) -> Iterator[tuple[Fact, ...]]:
        """The sets of facts to try a step under, smallest first. `extra` are from the words that follow it."""
        sides = names_in(left), names_in(right)
        names = sides[0] | sides[1]
        definitions = {fact.name: fact for fact in extra if fact.name} | self._definitions_for(names, extra)
        firm = self._firm_for(names)
        definitions = {name: fact for name, fact in definitions.items() if all(name != each.name for each in firm)}
        needed = _balancing(sides, definitions)
        everything = _closure(names, definitions)
        reach = names.union(*(fact.names for fact in (*needed, *firm)))
        premises = [
            fact
            for fact in (*reversed(self._premises), *extra)
            if not fact.name and fact.key and fact.key <= reach and len(fact.names - reach) <= 1
        ]
        direct = [fact for fact in everything if fact.name in names]
        alone = sorted([*direct, *premises], key=lambda fact: -fact.line)[:_TRIED_ALONE]
        current = [fact for fact in premises if fact.section == self.section or len(fact.names) == 1][:3]
        options = [[], needed, *([fact] for fact in alone), *([*needed, fact] for fact in premises[:2])]
        options += [everything, [*needed, *current], [*everything, *current]]
        for option in dict.fromkeys(tuple(_ordered([*firm, *option])) for option in options if len(option) <= _TOGETHER):
            yield option

    def with_definitions(self, fact: Fact, names: frozenset[str]) -> Iterator[tuple[Fact, ...]]:
        """The contexts for a statement that is worked out from `fact`."""
        firm, definitions = self._firm_for(names | fact.names), self._definitions_for(names | fact.names)
        needed = _balancing((names, fact.names | {fact.name}), {k: v for k, v in definitions.items() if k != fact.name})
        yield from dict.fromkeys(tuple(_ordered([*firm, *more, fact])) for more in ([], needed[:_TOGETHER]))

    def _definitions_for(self, names: frozenset[str], extra: Sequence[Fact] = ()) -> dict[str, Fact]:
        """What follows a formula, as in "where", stands before an older definition from another section."""
        later = {fact.name for fact in extra}
        reach = names.union(*(fact.names for fact in extra))
        found = _closure(reach, self._definitions)
        return {fact.name: fact for fact in found if fact.name not in later}

    def _firm_for(self, names: frozenset[str]) -> list[Fact]:
        found: list[Fact] = []
        while more := [
            fact for fact in self._firm if fact not in found and (fact.name in names if fact.name else fact.names & names)
        ]:
            found += more
            names = names.union(*(fact.names for fact in more))
        return found


def _closure(names: Iterable[str], definitions: dict[str, Fact]) -> list[Fact]:
    found: dict[str, Fact] = {}
    waiting = sorted(names)
    for name in waiting:
        if name in definitions and name not in found and len(found) <= _TOGETHER:
            found[name] = definitions[name]
            waiting += sorted(found[name].names)
    return list(found.values())


def _balancing(sides: tuple[frozenset[str], frozenset[str]], definitions: dict[str, Fact]) -> list[Fact]:
    """The definitions that it takes for the two sides to speak of the same symbols, the latest first."""
    left, right = sides
    found: list[Fact] = []
    while len(found) < _TOGETHER and (
        lone := [definitions[name] for name in sorted(left ^ right) if name in definitions and definitions[name] not in found]
    ):
        fact = max(lone, key=lambda fact: fact.line)
        found.append(fact)
        left, right = (side - {fact.name} | fact.names if fact.name in side else side for side in (left, right))
    return found


def _ordered(facts: Sequence[Fact]) -> list[Fact]:
    """A definition comes before whatever uses it. Of two that define each other, the older is left out."""
    done: list[Fact] = []
    waiting = sorted(dict.fromkeys(facts), key=lambda fact: (not fact.name, fact.line))
    while waiting:
        pending = {fact.name for fact in waiting if fact.name}
        ready = next((fact for fact in waiting if pending.isdisjoint(fact.names)), None)
        waiting.remove(ready or waiting[0])
        done += [ready] if ready else []
    return done
