"""What a document has said so far, and the few parts of it that bear on one step."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import groupby, islice, product
from typing import NamedTuple

from ... import tree as t
from ...notation import Reader
from ...notation.reading.outline import named_by, names_in
from .chains import Side
from .readings import Declared

_REMEMBERED = 60
"""Older premises are forgotten, which keeps the time linear. Definitions last until their symbol is defined again."""
_TRIED_ALONE = 5
_TOGETHER = 7
_FULL_SUM = r"\\sum(?:\\limits)?\s*_\s*\{\s*([a-z])\s*=\s*1\s*\}\s*\^\s*(?:[A-Za-z]|\{\s*[A-Za-z]\s*\})"
_BARE_SUM = r"\\(?:sum|prod)(?:\\limits)?+\s*+(?!_\s*\{[^}]*=|\^)"
_ESTIMATE = r"^\\hat\{(.*)\}|\^\*|_(?:MLE?|MAP|LS|OLS|opt)$"
"""The marks that turn an unknown into the name of its solution."""
MOMENT = r"\s*(?:\\\w+\s*\{)?(?:E|V|[Vv]ar)\b"
_SPELT = {
    "prec": r"\prec",
    "preceq": r"\preceq",
    "succ": r"\succ",
    "succeq": r"\succeq",
    "!=": r"\ne",
    ":=": "=",
    "=:": "=",
}


class Position(NamedTuple):
    """A `section` starts at a heading, and a `part` of it at an item of a list, an example or the like."""

    section: int = 0
    part: int = 0


class Fact(NamedTuple):
    """`text` is a given. If it defines a symbol, that is its `name`. `names` are the others in it.

    A `firm` fact was given by the user, so every reading takes it. `key` is what a step must mention for it to matter.
    One that `follows` from others does not replace a definition. A guess of ours has no `line`, and `words` instead.
    A premise that `gives_value` to its key, as a law does, may bring in any other symbols.
    A definition is made in `passing` if its name stands last, as the `p` of `E[X] = p` does.
    """

    text: str
    name: str
    names: frozenset[str]
    line: int = 0
    position: Position = Position()
    firm: bool = False
    key: frozenset[str] = frozenset()
    follows: bool = False
    gives_value: bool = False
    words: str = ""
    passing: bool = False


Context = tuple[Fact, ...]


def _definition(left: str, right: str) -> Fact | None:
    if not (name := named_by(left)) or name in names_in(right):
        return None
    if re.search(r"_\s*\{\s*([a-z])[\s,]*\1\s*\}", left):
        return None  # `b_{ii}` is the diagonal, and says nothing of the other entries.
    parameters = names_in(left) - {name} if "(" in left else frozenset()
    # `p(x)` and `p(y)` are two densities, and `f(a) = 1` gives one value.
    if parameters and (name in ("p", "P") or not names_in(right)):
        return None
    return Fact(f"{left} := {right}", name, names_in(right) - parameters)


def _speaks_of_every_member(side: str, name: str) -> bool:
    r"""`E[X_i] = \mu` does not define the mean, which has no index."""
    indexed = any(each.endswith("_") for each in names_in(side))
    return indexed and not name.endswith("_") and not re.search(r"\\(?:sum|prod|max|min)|[∑∏]", side)


class Scope:
    """`equation` is the last one that was stated or worked out, and `intended` is what it was before a slip."""

    def __init__(self) -> None:
        self.position = Position()
        self.equation: Fact | None = None
        self.intended: Fact | None = None
        self.declared: dict[t.Key, Declared] = {}
        self._declared_in: dict[t.Key, Position | None] = {}
        self._definitions: dict[str, Fact] = {}
        self._other_forms: dict[str, list[Fact]] = {}
        self._premises: deque[Fact] = deque(maxlen=_REMEMBERED)
        self._firm: list[Fact] = []
        self._sums: dict[str, str] = {}

    def note_sums(self, text: str) -> None:
        """Remembers the range of a sum, for a later one over the same family that leaves its limits out."""
        if found := re.search(_FULL_SUM, text):
            families = (name for name in names_in(text) if name.endswith("_"))
            self._sums.update({name: f"{found[0]} {name}{found[1]}" for name in families})

    def sums_for(self, text: str) -> list[str]:
        bare = re.search(_BARE_SUM, text + (self.equation.text if self.equation else ""))
        return [self._sums[name] for name in sorted(names_in(text)) if name in self._sums] if bare else []

    def open_section(self) -> None:
        self.position, self.equation = Position(self.position.section + 1), None
        self._sums.clear()

    def open_part(self) -> None:
        self.position = self.position._replace(part=self.position.part + 1)

    def is_near(self, fact: Fact) -> bool:
        return fact.position.section == self.position.section

    def relation(self, left: Side, right: Side) -> Fact:
        names = names_in(left.text) | names_in(right.text)
        text = f"{left.text} {_SPELT.get(right.sign, right.sign)} {right.text}"
        return Fact(
            text,
            "",
            names,
            right.number,
            self.position,
            key=names_in(left.text) or names,
            gives_value=bool(named_by(left.text)) and right.sign == "=",
        )

    def fact(self, left: Side, right: Side) -> Fact:
        """An equation defines its left side if that is a name, or else its right side if that is one."""
        if right.sign in ("=", ":=", "=:"):
            name = named_by(left.text)
            if name and re.match(MOMENT, right.text) and _speaks_of_every_member(right.text, name):
                return self.relation(right, left._replace(sign="="))
            turned = _definition(right.text, left.text) if names_in(left.text) else None
            if turned and _speaks_of_every_member(left.text, turned.name):
                turned = None
            if found := _definition(left.text, right.text) or turned:
                return found._replace(line=right.number, position=self.position, passing=found is turned)
        return self.relation(left, right)

    def add(self, fact: Fact) -> None:
        if fact.firm:
            self._firm = [*(other for other in self._firm if not fact.name or other.name != fact.name), fact]
        elif not fact.name:
            if all(fact.text != other.text for other in self._premises):
                self._premises.append(fact)
        elif fact.follows and fact.name in self._definitions:
            self._other_forms[fact.name] = [fact, *self._other_forms.get(fact.name, ())][:2]
        else:
            if fact.name in self._definitions:
                self.forget(fact.name)
            self._definitions[fact.name] = fact

    def forget(self, name: str) -> None:
        """What was said of a symbol does not carry over to its new meaning."""
        if self._definitions.pop(name, None):
            self._other_forms.pop(name, None)
            self.equation = None if self.equation and name in self.equation.names else self.equation
            self._premises = deque((fact for fact in self._premises if name not in fact.names), maxlen=_REMEMBERED)

    def definition(self, name: str) -> Fact | None:
        return next((fact for fact in self._firm if fact.name == name), None) or self._definitions.get(name)

    def declare(self, symbol: t.Symbol, said: Declared, firm: bool = False) -> None:
        """Words that only repeat the kind leave the sizes as they were."""
        known = self.declared.get(symbol.key)
        if said.shape or known is None or known.kind != said.kind:
            self.declared[symbol.key] = said
            self._declared_in[symbol.key] = None if firm else self.position

    def is_current(self, key: t.Key) -> bool:
        """Whether the user, or this part of the document, declared the symbol's sizes."""
        return (
            key in self.declared
            and self._declared_in[key] in (None, self.position)
            and self.declared[key].shape is not None
        )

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
        if defines and (definition := _definition(left.strip(), right)):
            self.add(definition._replace(firm=True))
        elif not givens or any(not isinstance(each, t.Declaration) or each.domain != "real" for each in givens):
            self.add(Fact(text, "", names_in(text), firm=True))

    def contexts(self, left: str, right: str, later: Sequence[Fact], usual: Sequence[Fact]) -> list[Context]:
        """The sets of facts to try a step under, smallest first. `later` are from the words that follow it."""
        sides = names_in(left), names_in(right)
        names = sides[0] | sides[1]
        firm = self._firm_for(names)
        definitions = {fact.name: fact for fact in later if fact.name} | self._definitions_for(names, later)
        definitions = {name: fact for name, fact in definitions.items() if all(name != each.name for each in firm)}
        # A symbol that was given a number in one example is still a variable wherever both sides have it.
        general = {
            name: fact for name, fact in definitions.items() if fact.names or "(" in fact.text.partition(":=")[0]
        }
        recent = {name: fact for name, fact in definitions.items() if name in general or self.is_near(fact)}
        needed, everything = _balancing(sides, recent), _closure(names, general)
        reach = names.union(*(fact.names for fact in (*needed, *firm)))
        stated = (fact for fact in (*later, *reversed(self._premises)) if not fact.name and fact.key)
        premises = [fact for fact in stated if fact.key <= reach and (fact.gives_value or len(fact.names - reach) <= 1)]
        forms = [form for name in sorted(names) for form in self._other_forms.get(name, ())]
        direct = [fact for fact in (*everything, *forms) if fact.name in names]
        alone = sorted([*direct, *premises], key=lambda fact: -fact.line)[:_TRIED_ALONE]
        current = [fact for fact in premises if self.is_near(fact) or len(fact.names) == 1][:3]
        guesses = [list(guess) for guess in islice(product(*_by_name(usual)), _TRIED_ALONE)]
        options = [needed, *([fact] for fact in alone), *guesses, *([*needed, fact] for fact in premises[:2])]
        options += [everything, [*needed, *current], [*everything, *current]]
        # A side that is one name can equal the other only if something else mentions that name.
        lone = {named_by(side) for side in (left, right) if "(" not in side} - {""} - (sides[0] & sides[1])
        useful = [option for option in options if len(option) <= _TOGETHER and lone <= _mentioned([*firm, *option])]
        return list(dict.fromkeys(_ordered([*firm, *option]) for option in ([], *useful)))

    def solving(self, source: Fact, names: frozenset[str]) -> list[Context]:
        """The contexts for a statement with these names that may be worked out from `source`."""
        firm, definitions = self._firm_for(names | source.names), self._definitions_for(names | source.names)
        needed = _balancing((names, source.names), {k: v for k, v in definitions.items() if v.line != source.line})
        # A mean and a count come from a sum in the source.
        needs = {name for name in names if not name.startswith(r"\bar")} - set("nmNM")
        estimates = [
            (name, re.sub(_ESTIMATE, lambda mark: mark[1] or "", name)) for name in sorted(names - source.names)
        ]
        renamed = [
            Fact(f"{_spelt(new)} := {_spelt(old)}", new, frozenset([old]))
            for new, old in estimates
            if old in source.names
        ]
        options = (
            [*firm, *renamed, *(fact for fact in more if all(fact.name != each.name for each in renamed)), source]
            for more in ([], needed)
        )
        return list(dict.fromkeys(_ordered(option) for option in options if needs <= _mentioned(option)))

    def _definitions_for(self, names: frozenset[str], extra: Sequence[Fact] = ()) -> dict[str, Fact]:
        """What follows a formula, as in "where", stands before an older definition from another section."""
        later = {fact.name for fact in extra}
        reach = names.union(*(fact.names for fact in extra))
        found = _closure(reach, self._definitions)
        return {fact.name: fact for fact in found if fact.name not in later}

    def _firm_for(self, names: frozenset[str]) -> list[Fact]:
        found: list[Fact] = []
        while more := [
            fact
            for fact in self._firm
            if fact not in found and (fact.name in names if fact.name else fact.names & names)
        ]:
            found += more
            names = names.union(*(fact.names for fact in more))
        return found


def _spelt(name: str) -> str:
    """A name from `names_in`, as LaTeX."""
    return name + "j" if name.endswith("_") else re.sub(r"_(.{2,})$", r"_{\1}", name)


def _mentioned(facts: Iterable[Fact]) -> set[str]:
    return {name for fact in facts for name in (fact.name, *fact.names)}


def _by_name(facts: Sequence[Fact]) -> list[list[Fact]]:
    return [list(group) for _, group in groupby(facts, key=lambda fact: fact.name)]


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
        lone := [
            definitions[name] for name in sorted(left ^ right) if name in definitions and definitions[name] not in found
        ]
    ):
        fact = max(lone, key=lambda fact: fact.line)
        found.append(fact)
        left, right = (side - {fact.name} | fact.names if fact.name in side else side for side in (left, right))
    return found


def _ordered(facts: Sequence[Fact]) -> Context:
    """A definition comes before whatever uses it. Of two that define each other, the older is left out."""
    done: list[Fact] = []
    waiting = sorted(dict.fromkeys(facts), key=lambda fact: (not fact.name, fact.line))
    while waiting:
        pending = {fact.name for fact in waiting if fact.name}
        ready = next((fact for fact in waiting if pending.isdisjoint(fact.names)), None)
        waiting.remove(ready or waiting[0])
        done += [ready] if ready else []
    return tuple(done)
