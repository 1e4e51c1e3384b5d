"""How each letter is used across a whole piece of working. It settles what no declaration does."""

from __future__ import annotations

from copy import copy
from itertools import pairwise
from typing import NamedTuple

from ...tree import Key, Node
from .atoms import SEPARATORS, Atom, Atoms, group, has, is_sum, is_transposed, lone, spell, walk
from .binders import FOLDS, Binder, is_class, letter_of, limits_of, reach, subscript_letters, subscripts
from .errors import MAX_DEPTH, too_deep
from .remarks import Quantifier, without_quantifiers
from .spelling import Spelling, is_expression, is_lone_argument, spelling_of
from .vocabulary import BOLD, FUNCTION_LETTERS, INDEX_LETTERS

Slot = tuple[str, int, int]
"""One index of a family: its name, how many indices it takes, and which of them this is."""


class Run(NamedTuple):
    """One bound index, and the slots that it runs through. A definition's index is not `summed`."""

    letter: str
    slots: list[Slot]
    limits: tuple[Atoms, Atoms] | tuple[Node, Node] | None
    summed: bool = True
    bare: bool = False


class Usage:
    """Dictionaries serve as ordered sets wherever order can decide something."""

    def __init__(self) -> None:
        self.families: set[Key] = set()
        self.runs: list[Run] = []
        self._new_runs: list[Run] = []
        self._distinct: set[object] = set()
        self.indices: set[str] = set()  # Letters that are bound somewhere.
        self.loose: set[str] = set()  # Letters that are a free subscript somewhere.
        self.limits: set[str] = set()  # Letters in the limit of a sum.
        self.values: set[str] = set()  # Names that stand as a value somewhere, and not before a bracket.
        self.certain: set[str] = set()  # Letters that occur outside every expectation.
        self.raised: set[str] = set()  # Names written as in x^{(i)}.
        self.shifted: set[tuple[str, str]] = set()  # A name and the letter of its index n-1.
        self.calls: dict[str, list[Atoms]] = {}
        self.functions: set[str] = set()  # Names used in a way that no product is.
        self.applied: set[str] = set()  # Letters that stand before a lone argument.
        self.vector_functions: set[str] = set()  # Letters whose values are transposed, or follow a transpose.
        self.classes: dict[str, int] = {}  # Sets that are summed over, and the largest number that one carries.
        self.class_family = ""  # The first of those that has an index.
        self.numbered: dict[str, int] = {}
        self.measures: set[str] = set()  # The subscripts of expectations.
        self.variables: dict[str, Atom] = {}  # What is differentiated or integrated by.
        self.transposes = False
        self.primes_transpose = False  # As in X'X.
        self.primed: set[str] = set()  # Letters whose prime makes a second symbol, as in x - x'.
        self.sum_is_sigma = False
        self._free: list[list[tuple[Key, list[str]]]] = []

    def copy(self) -> Usage:
        other = copy(self)
        other.__dict__.update({name: copy(value) for name, value in vars(self).items()})
        return other

    def letters(self) -> set[Key]:
        """Every name in use."""
        return {(name, 0) for name in (*self.values, *self.calls, *self.indices, *self.limits, *self.loose)}

    def is_function(self, name: str) -> bool:
        """Whether an undeclared name before a round bracket is applied to it."""
        if name in self.functions:
            return True
        calls = self.calls.get(name)
        if not calls or name in self.values or name in self.limits:
            return False
        if name.partition("_")[0] in FUNCTION_LETTERS:
            return not all(map(is_sum, calls))
        return all(is_lone_argument(group("(", call, 0, 0)) for call in calls)

    def scan(self, atoms: Atoms) -> None:
        self._free.append([])
        quantifiers: list[Quantifier] = []
        atoms = without_quantifiers(atoms, quantifiers)
        bound = {each.letter: Run(each.letter, [], each.ends) for each in quantifiers if each.is_index}
        self._new_runs += bound.values()
        for at, atom in enumerate(atoms):
            if atom.kind == "relation" and at:
                if atom.text == ":=" and atoms[0].kind == "letter" and at <= 2:
                    bound = self._definition(atoms[0], atoms[at + 1 :]) | bound
                elif atom.text in (r"\in", r"\sim"):
                    self._declaration(atoms[:at])
        self._list(atoms, bound, False)

    def settle(self) -> None:
        """Takes in what has been scanned."""
        # A free index of one family is an index of every symbol that it subscripts in the same formula.
        for uses in self._free:
            shared = {letter for key, letters in uses if key in self.families for letter in letters}
            shared = (shared & (INDEX_LETTERS | self.indices)) - self.limits
            self.families.update(key for key, letters in uses if shared.intersection(letters))
        for run in self._new_runs:
            limits = [spell(limit) for limit in run.limits or () if not isinstance(limit, Node)]
            identity = run.letter, frozenset(run.slots), run.summed, run.bare, *limits
            if identity not in self._distinct:
                self._distinct.add(identity)
                self.runs.append(run._replace(slots=list(dict.fromkeys(run.slots))))
        self._free, self._new_runs = [], []

    def _definition(self, head: Atom, body: Atoms) -> dict[str, Run]:
        letters = defined_indices(head, body)
        runs = {letter: Run(letter, [], None, summed=False) for letter in letters}
        self._new_runs += runs.values()
        return runs

    def _declaration(self, before: Atoms) -> None:
        for atom in reversed(before):
            if atom.kind == "letter":
                spelling = spelling_of(atom)
                letters = [letter_of(piece) for piece in spelling.pieces]
                if letters and INDEX_LETTERS.issuperset(letters):
                    self.families.add((spelling.stem, len(letters)))
            elif atom.text != ",":
                break

    def _list(self, atoms: Atoms, outer: dict[str, Run], random: bool) -> None:
        bound, scopes = outer, list[tuple[int, dict[str, Run]]]()
        averaged = dotted = False
        for at, atom in enumerate(atoms):
            while scopes and scopes[-1][0] <= at:
                bound = scopes.pop()[1]
            kind = atom.kind
            if kind == "letter":
                after = atoms[at + 1] if at + 1 < len(atoms) else None
                self._letter(atom, after, bound, random or averaged)
                if atom.primes:
                    self._prime(atom, atoms[max(at - 2, 0) : at], after)
                averaged = atom.text == "E"
                if after and after.kind == "group" and (is_transposed(after) or (at and is_transposed(atoms[at - 1]))):
                    self.vector_functions.add(atom.text)
                continue
            if kind == "dots" and not dotted:
                dotted = True
                self._dotted(atoms)
            if kind == "big" and atom.text in FOLDS:
                if len(scopes) > MAX_DEPTH:
                    raise too_deep()
                limits = limits_of(atoms, at)
                scopes.append((reach(atoms, at + 1, [binder.letter for binder in limits.binders]), bound))
                counters = [each for each in limits.binders if _counts(each, atoms[at + 1 : scopes[-1][0]])]
                bound = bound | {binder.letter: self._bind(binder, bound) for binder in counters}
                for condition in limits.conditions:
                    self._list(condition, bound, random)
                continue
            if kind == "derivative":
                self.variables.update({spell([a]): a for a in atom.parts[1] if a.kind == "letter"})
            elif kind == "big" and atom.text == "int":
                differentials = (after for d, after in pairwise(atoms[at:]) if d.text == "d" and after.kind == "letter")
                self.variables.update({spell([after]): after for after in differentials})
            elif kind == "nabla" and len(atom.sub) == 1:
                self.variables[spell(atom.sub)] = atom.sub[0]
            elif kind == "nabla" and len(call := atoms[at + 1 : at + 3]) == 2 and is_lone_argument(call[1]):
                self.variables[spell(call[1].inside[:1])] = call[1].inside[0]
            for part in atom.parts:
                self._list(part, bound, random or averaged)
            if atom.sup:
                self._power(atom.sup, bound, random)
            averaged = atom.text in ("var", "cov")

    def _dotted(self, atoms: Atoms) -> None:
        r"""`x_1 + \dots + x_n` runs through a family as a sum does."""
        seen: dict[Slot, dict[str, Atoms]] = {}
        spellings = [spelling_of(atom) for atom in walk(atoms) if atom.kind == "letter"]
        doubled = {spelling.stem for spelling in spellings if len(spelling.lowered) == 2}
        for spelling in spellings:
            written = (spelling.with_digits_apart() if spelling.stem in doubled else spelling).pieces
            for position, piece in enumerate(written):
                seen.setdefault((spelling.stem, len(written), position), {})[spell(piece)] = piece
        for slot, pieces in seen.items():
            numbers = [text for text in pieces if text.isdigit()]
            if numbers and len(pieces) > 1:
                last = next((piece for text, piece in pieces.items() if not text.isdigit()), None)
                self.families.add(slot[:2])
                self._new_runs.append(Run("", [slot], (pieces[min(numbers)], last) if last else None))
                self.limits.update(atom.text for atom in last or () if atom.kind == "letter")

    def _bind(self, binder: Binder, bound: dict[str, Run]) -> Run:
        letters = [spell([atom.but(sup=())]) for atom in (*binder.lower, *binder.upper) if atom.kind == "letter"]
        self.limits.update(letter for letter in letters if letter not in bound or not bound[letter].summed)
        fixed = binder.upper and not any(letter in bound and bound[letter].summed for letter in letters)
        limits = (binder.lower, binder.upper) if fixed and not any(binder.strict) else None
        run = Run(binder.letter, [], limits, bare=not binder.upper)
        self._new_runs.append(run)
        self.indices.add(binder.letter)
        if binder.collection:
            name, number = binder.collection.text, lone(binder.collection.sub, "number")
            self.classes[name] = max(self.classes.get(name, 0), int(number) if number.isdigit() else 0)
            run.slots.append(SAMPLES)
            if is_class(binder.collection) and not self.class_family:
                self.class_family = name
                self.families.update([("N", 1), ("n", 1)])
            if outer := bound.get(letter_of(binder.collection.sub)):
                outer.slots.append((name, 1, 0))
        return run

    def _power(self, atoms: Atoms, bound: dict[str, Run], random: bool) -> None:
        if lone(atoms) in ("T", r"\top", r"\tau"):
            self.transposes = True
        else:
            self._list(atoms, bound, random)

    def _letter(self, atom: Atom, after: Atom | None, bound: dict[str, Run], random: bool) -> None:
        name = atom.text
        if not random:
            self.certain.add(name)
        if atom.summation:
            self.sum_is_sigma = True
        if atom.sub or atom.sup:
            spelling = spelling_of(atom)
            if spelling.rest:
                self._power(spelling.rest, bound, random)
            if atom.sub or spelling.raised:
                self._scripts(spelling, bound, random)
                name = spell([atom.but(sup=(), primes=0)])
                if after and after.is_group("(") and not spelling.rest and any(map(letter_of, spelling.pieces)):
                    self._call(atom.text + "_", atom, after)
                elif any(map(letter_of, spelling.pieces)):
                    self.values.add(atom.text + "_")
        if after is None or after.kind != "group" or after.text not in ("(", "["):
            if name not in bound and (atom.sub or not atom.sup or not spelling.raised):
                self.values.add(name)
        elif atom.text == "E" and not has(after.inside, "comma"):
            self.measures.add(spell(atom.sub))
        elif after.text == "[":
            self.values.add(name)
        elif not atom.sup or not spelling.rest or (name in ("f", "g") and spell(atom.sup) == "-1"):
            self._call(name, atom, after)

    def _prime(self, atom: Atom, before: Atoms, after: Atom | None) -> None:
        twin = [other.text == atom.text and not other.primes for other in before]
        paired = twin[:1] == [True] and has(before[1:], "sign", "comma") and not (after and after.kind == "letter")
        dotted = twin[-1:] == [True] and is_transposed(before[-1])
        if is_transposed(atom) or dotted or (atom.text.islower() and paired):
            self.primed.add(atom.text)
        elif after and after.kind in ("letter", "number") and atom.primes == 1:
            self.primes_transpose |= atom.font in BOLD or (atom.text.isupper() and after.text == atom.text)

    def _call(self, name: str, atom: Atom, bracket: Atom) -> None:
        """A family is noted under its letter and an underscore."""
        listed = has(bracket.inside, *SEPARATORS) and not is_transposed(bracket)
        if listed and name == "N":
            return  # The law N(μ, σ²) says nothing about the count in N(μ² + σ²).
        if is_lone_argument(bracket) and bracket.inside[0].text != atom.text:
            self.applied.add(name)
        self.calls[name] = [*self.calls.get(name, [])[:20], bracket.inside]
        if listed or (atom.primes and (atom.text in FUNCTION_LETTERS or len(bracket.inside) == 1)):
            self.functions.add(name)

    def _scripts(self, spelling: Spelling, bound: dict[str, Run], random: bool) -> None:
        pieces = spelling.pieces
        key, letters = (spelling.stem, len(pieces)), list[str]()
        if spelling.raised and letter_of(spelling.raised[0]):
            self.raised.add(spelling.stem)
        for position, piece in enumerate(pieces):
            letter = letter_of(piece)
            if letter in bound:
                self.families.add(key)
                bound[letter].slots.append((*key, position))
            elif letter:
                letters.append(letter)
                self.loose.add(letter)
            elif (number := lone(piece, "number")).isdigit():
                self.numbered[spelling.stem] = max(self.numbered.get(spelling.stem, 0), int(number))
            elif is_expression(piece):
                self.families.add(key)
                self.shifted.update((spelling.stem, atom.text) for atom in piece if atom.kind == "letter")
            elif len(piece) == 1 and piece[0].kind == "letter":
                self._letter(piece[0], None, bound, random)
        if letters:
            self._free[-1].append((key, letters))


def _counts(binder: Binder, body: Atoms) -> bool:
    r"""The letter in `\max_w`, or in a `\sum_x` that means Σ, is no index."""
    return bool(binder.upper or binder.collection) or binder.letter in INDEX_LETTERS or subscripts(body, binder.letter)


SAMPLES: Slot = ("", 1, 0)
"""The slot of the samples that classes are made of."""


def defined_indices(head: Atom, body: Atoms) -> list[str]:
    """The letters that a definition holds for all values of. Empty if its subscript is only a label."""
    spelling = spelling_of(head)
    letters = [letter_of(piece) for piece in spelling.pieces]
    if not letters or not all(letters):
        return [letter for letter in letters if letter in INDEX_LETTERS]
    symbols = [atom for atom in walk(body) if atom.kind == "letter"]
    if any(atom.text == head.text and lone(atom.sub, "number") for atom in symbols):
        return []  # The posterior mean mu_n is made from the prior mean mu_0.
    scripts = [letter for atom in symbols for letter in subscript_letters(atom)]
    summed = {atom.sub[0].text for atom in walk(body) if atom.kind == "big" and atom.sub}

    def recurs(letter: str) -> bool:
        return letter.islower() and scripts.count(letter) == sum(atom.text == letter for atom in symbols) > 0

    return [letter for letter in letters if letter not in summed and (letter in INDEX_LETTERS or recurs(letter))]
