"""What the symbols of one submission mean. A student may add a name, and may not change one of the exercise's."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ... import tree as t
from ...kernel import Kernel, Verdict
from ...notation.latex import to_latex
from ...notation.reading.knowledge import nodes_of
from ...tree.build import parts_of
from ..report import LineReport
from .aliases import aliases, is_joint_optimum, may_attain, optimised
from .customs import customary
from .habits import Written, statements_in
from .problem import ClaimReader, Problem

_EQUALS = r":?=:?|≔|≜|≡|\\(?:coloneqq?|eqqcolon|triangleq|equiv|defeq)(?![A-Za-z])|\\(?:stackrel|overset)\{.*?\}\{=\}"
_CUSTOMARY = r"\^\s*\{?\s*(?:\+|\\dagger)|bar|overline|\u0304"
"""Working without one of these has no use for a customary name."""


class Names:
    """Teaches `reader` the student's names. `taken` are the symbols in use, and `aliases` stand for unknowns."""

    def __init__(self, problem: Problem, reader: ClaimReader, lines: Sequence[Written]) -> None:
        self._problem, self._reader = problem, reader
        self.taken = set(problem.symbols)
        self.aliases: dict[t.Key, t.Symbol] = {}
        reader.survey(*(line.text for line in lines))
        unfold = Kernel(reader.givens).unfold
        self._unknowns = [symbol for goal in problem.answer if (symbol := goal.quantity(unfold))]
        for name, unknown in aliases(lines, reader, self._unknowns).items():
            if name.key not in self.taken:
                self._define(f"{name.name} := {unknown.name}")
                self.aliases[name.key] = unknown
        self._adopt_customs([line for line in lines if re.search(_CUSTOMARY, line.text)])

    def _adopt_customs(self, lines: Sequence[Written]) -> None:
        """A name that opens one of the lines is the student's own to define."""
        free = {name: value for name, value in customary(self._problem) if (name, 0) not in self.taken} if lines else {}
        openings = (parts_of(each)[0] for line in lines if free for each in statements_in(line, self._reader))
        own = {each.left for each in openings if isinstance(each, t.Relation)}
        for name in sorted(free.keys() - {each.name for each in own if isinstance(each, t.Symbol)}):
            self._define(f"{name} := {to_latex(free[name])}")

    def _define(self, definition: str) -> None:
        self._reader.given(definition)
        self.taken |= self._reader.givens.definitions.keys()

    def learn(self, line: Written, after: Written | None) -> None:
        """Call it before the line is checked."""
        # In "y = u^2, where u = x + 1", the name comes after its use.
        if after and after.explains:
            self._abbreviate(after.text)
        self._abbreviate(line.text)
        for statement in statements_in(line, self._reader) if "arg" in line.text else ():
            for node in statement.walk():
                if isinstance(node, t.Opaque) and (unknown := optimised(node, self._unknowns)):
                    known = node in self._reader.meanings
                    if not known and may_attain(unknown, node, Kernel(self._reader.givens)):
                        self._reader.meanings[node] = unknown

    def _abbreviate(self, text: str) -> None:
        """Defines each new name that the line opens a statement with. The line is then checked like any other."""
        with suppress(t.PrSymbolicError):
            for definition in self._definitions(text):
                trial = self._reader.copy()
                added = trial.given(definition)
                new = all(isinstance(each, t.Definition) and each.symbol.key not in self.taken for each in added)
                if new and not self._changed_by(trial.givens):
                    self._define(definition)

    def _definitions(self, text: str) -> Iterator[str]:
        for clause in self._reader.copy().line(text, t.ZERO).clauses:
            statement = clause.statement
            for part in statement.parts if isinstance(statement, t.And) and not statement.style else (statement,):
                for k, relation in enumerate(parts_of(part)):
                    if not (isinstance(relation, t.Relation) and relation.operator == "=" and relation.span):
                        continue
                    backwards = relation.style == "define-right"
                    name = relation.right if backwards else relation.left
                    if (backwards or not (k or clause.continues)) and name.free.keys() - self.taken:
                        yield from _as_definition(text, relation, backwards)

    def _changed_by(self, givens: t.Givens) -> str:
        """A symbol of the exercise about which reading has taken something for granted, such as that it is a count."""
        problem = self._problem
        before, after = set(problem.givens), set(givens)
        for given in (*problem.givens, *givens):
            if given in before and given in after:
                continue
            if isinstance(given, t.Premise):
                return next((symbol.name for symbol in given.statement.free.values()), "a symbol")
            if given.symbol.key in problem.symbols and not self._is_index(given):
                return str(given.symbol.name)
        return ""

    def _is_index(self, given: t.Given) -> bool:
        """It gives a range to an index, or to a letter that the exercise does not use."""
        if not (isinstance(given, t.Declaration) and given.domain == "index"):
            return False
        return given.symbol.key not in self._problem.symbols or self._problem.givens.domain(given.symbol.key) == "index"

    def aside(self, line: Written) -> LineReport | None:
        """The report on a line that is not to be judged: it restates the exercise, or would change a symbol."""
        trial = self._reader.copy()
        try:
            statements = [clause.statement for clause in trial.line(line.text, t.ZERO).clauses]
        except t.PrSymbolicError:
            return self._restated(line)
        if len(statements) == 1 and is_joint_optimum(statements[0]):
            return line.unjudged(Verdict.ASSUMED, "this states the problem")
        own = self._problem.symbols
        used = (each for statement in statements for each in statement.free.values())
        reshaped = next((each.name for each in used if own.get(each.key, each).declared != each.declared), "")
        if name := self._changed_by(trial.givens) or reshaped:
            return line.unjudged(Verdict.UNDECIDED, f"it uses {name} in another sense than the exercise does")
        return None

    def _restated(self, line: Written) -> LineReport | None:
        trial = self._reader.copy()
        try:
            added = trial.given(line.text)
        except t.PrSymbolicError:
            return None
        known = {_gist(given) for given in self._reader.givens}
        known |= {_gist(t.Declaration(symbol)) for symbol in self._problem.symbols.values()}
        if added and all(_gist(each) in known or self._is_index(each) for each in added):
            return line.unjudged(Verdict.ASSUMED, "this is given")
        return None

    def is_abbreviation(self, statement: t.Node) -> bool:
        if not isinstance(statement, t.Relation):
            return False
        for name, body in (statement.children, statement.children[::-1]):
            symbol = name.function if isinstance(name, t.Apply) else name
            if isinstance(symbol, t.Symbol) and symbol.key not in {*self._problem.symbols, *self.aliases}:
                definition = self._reader.givens.definitions.get(symbol.key)
                if definition and definition.body == body:
                    return True
        return False

    @property
    def known(self) -> set[t.Key]:
        """The exercise's symbols, and those that have been defined."""
        return {*self._problem.symbols, *self._reader.givens.definitions}

    def undeclared(self, statement: t.Node) -> str:
        """A letter of the student's own, as in a rule that is quoted. Nothing says what it is, or of what shape."""
        own = (each for key, each in statement.free.items() if key not in self.known)
        return next((each.name for each in own if self._reader.givens.domain(each.key) == "real"), "")


def _as_definition(text: str, relation: t.Relation, backwards: bool) -> Iterator[str]:
    """The relation's own text, with `:=` for its sign and the name first."""
    if relation.span and relation.left.span:
        start, end = relation.span
        if sign := re.compile(_EQUALS).search(text, relation.left.span[1], end):
            sides = [text[start : sign.start()].replace("&", " "), text[sign.end() : end]]
            yield " := ".join(sides[::-1] if backwards else sides)


def _gist(given: t.Given) -> object:
    """The same for givens that differ only in the letter of an index."""
    if isinstance(given, t.Premise):
        return given.statement
    rest = (given.domain,) if isinstance(given, t.Declaration) else nodes_of(given)[1:]
    return given.symbol.key, given.symbol.declared, getattr(given, "distribution", ""), *rest
