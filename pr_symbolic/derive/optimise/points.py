"""A solution of the equations: its steps, what it asks of the data, and its code."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ... import tree as t
from ...kernel import Verdict
from ...tree import build
from ..conditions import distinct, is_inequation
from ..line import Line
from ..records import Remark, Step
from ..rules.facts import Facts
from ..rules.sides import swap_sides
from ..rules.simplify import length, simplify
from ..rules.terms import UNIT, Term
from .elimination import Equation, Solution, Writer, back_substituted
from .problem import Problem, Unknown, zero

_DENIALS: dict[str, t.nodes.Comparison] = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "!=": "=", "=": "!="}
_CLOSURES: dict[str, t.nodes.Comparison] = {">": ">=", "<": "<=", "succ": "succeq"}


class Point:
    """`values` are in terms of the data alone. `domain` is what is asked of the unknowns."""

    def __init__(
        self, problem: Problem, equations: Sequence[Equation], solution: Solution, domain: Sequence[t.Node]
    ) -> None:
        self.problem, self.equations, self.solution, self.domain = problem, equations, solution, domain
        self.write = Writer(problem.notebook)

    @cached_property
    def values(self) -> Solution:
        return back_substituted(self.solution, self.problem.facts)

    def at(self, node: t.Node, values: Solution | None = None) -> t.Node:
        if isinstance(node, t.Statement):
            return node.map(lambda side: self.at(side, values))
        facts, there = self.problem.facts, self.problem.written_out(node)
        for unknown, draft in (values or self.values).items():
            there = unknown.put(there, draft.value, facts)
        return node if there == node else simplify(there, facts)

    def premises(self, values: Solution) -> list[Line]:
        """That these values lie in the domain."""
        moved = (plain for each in self.domain for plain in plainest(self.at(each, values), self.problem.facts))
        return self.problem.supposing(each for each in moved if each.free)

    def lines(self) -> list[Line]:
        """Writes the steps that solve the equations. The last lines give the unknowns as they were asked for."""
        for draft in self.solution.values():
            self.write(draft)
        return [self._as_asked(self.write(self.values[unknown]), unknown.node) for unknown in self.problem.unknowns]

    def _as_asked(self, line: Line, unknown: t.Node) -> Line:
        if line.left == unknown:
            return line
        value = simplify(build.inverse(line.right), self.problem.facts)
        return line.follows(t.Relation("=", unknown, value), "Invert both sides.", name="invert")

    def conditions(self, statements: Iterable[t.Node], provided: Sequence[t.Node] = ()) -> list[t.Node] | None:
        """What the statements ask of the data here, or None if one of them fails whatever the data."""
        try:
            places = {statement: self.at(statement) for statement in statements}
            _ = self.values
        except t.Unsupported:
            return None  # Something divides by zero here.
        d, found = self.problem.notebook, []
        for statement, there in places.items():
            for each in plainest(there, self.problem.facts):
                if there == statement == each or not d.judge(each).verdict.passed:
                    if there != statement and self._fails(each, provided):
                        return None
                    found.append(each)
        return distinct(found, self.problem.facts)

    def _fails(self, statement: t.Node, provided: Sequence[t.Node]) -> bool:
        d = self.problem.notebook
        if isinstance(statement, t.Relation) and statement.left.is_scalar and statement.operator in _DENIALS:
            return d.proves(denial(statement), [Line(d, each, contingent=True) for each in provided])
        return not statement.free

    def is_genuine(self) -> bool:
        """Each step only follows from the one before, so a root may have crept in."""
        d = self.problem.notebook
        return all(d.judge(self.at(each.draft.statement)).verdict.passed for each in self.equations)

    def is_separable(self, unknown: Unknown) -> bool:
        """The others were found without this unknown or its equation, and no root was passed over."""
        own = next(each.draft for each in self.equations if each.own == unknown)
        others = [draft for other, draft in self.solution.items() if other != unknown]
        entangled = any(draft.comes_from(own) or unknown.symbol.key in draft.value.free for draft in others)
        return not (entangled or self.write.chose)

    def export(self, name: str, summary: str, lines: Sequence[Line], checks: Iterable[t.Node]) -> None:
        """The code computes each unknown once, and uses it by name in the others."""
        problem, facts = self.problem, self.problem.facts
        short = back_substituted(self.solution, facts, problem.unknowns)
        outputs, givens = [], input_checks(problem, checks)
        for unknown, line in zip(problem.unknowns, lines, strict=True):
            value = min(self.values[unknown].value, short[unknown].value, key=length)
            givens.append(t.Definition(unknown.symbol, unknown.symbol_value(value, facts)))
            value = value if unknown.sought == unknown.node else line.right
            outputs.append(
                (unknown.symbol if unknown.symbol == unknown.node else unknown.symbol.replace(name="value"), value)
            )
        problem.export(name, summary, outputs, givens, lines[0].conditions, problem.unknowns)


def any_undecided(items: Iterable[Step | Remark]) -> bool:
    """So it is with the steps towards a root that does not exist, such as that of eˣ + 1."""
    return any(isinstance(item, Step) and item.verdict == Verdict.UNDECIDED for item in items)


def denial(relation: t.Relation) -> t.Relation:
    return relation.replace(operator=_DENIALS[relation.operator])


def input_checks(problem: Problem, conditions: Iterable[t.Node]) -> list[t.Given]:
    """The code refuses data that break a condition, but for those on its edge: a frequency of 0 is still the answer."""
    closed = (
        each.replace(operator=_CLOSURES.get(each.operator, each.operator)) if isinstance(each, t.Relation) else each
        for each in conditions
        if not is_inequation(each)
    )
    return [t.Premise(each, problem.general(each)) for each in closed if not problem.notebook.proves(each)]


def plainest(statement: t.Node, facts: Facts) -> Iterator[t.Node]:
    """Without the factors that cannot change a sign, so that √(S/N) > 0 is S > 0."""
    if isinstance(statement, t.Relation) and statement.left == t.ZERO:
        statement = swap_sides(statement)
    if not (isinstance(statement, t.Relation) and statement.right == t.ZERO and statement.left != t.ZERO):
        yield statement
        return
    term, operator = Term.of(statement.left), statement.operator
    powers = [power for power in term.scalars if not facts.is_positive(power[0])]
    if operator == "!=" and not term.chain:
        for base, exponent in powers:
            if exponent > 0:
                yield from [zero(base, "!=")] if base == statement.left else plainest(zero(base, "!="), facts)
    elif operator == ">" and term.coefficient > 0 and len(powers) == 1 and powers[0][1].denominator == 2:
        yield from plainest(zero(powers[0][0], ">"), facts)
    elif operator in ("<", ">") and (squares := [base for base, exponent in powers if exponent % 2 == 0]):
        yield from (each for base in squares for each in plainest(zero(base, "!="), facts))
        rest = Term(term.coefficient, tuple(power for power in powers if power[0] not in squares))
        yield from plainest(zero(rest.node, operator), facts)
    elif operator in ("<", ">") and len(powers) == 1 and powers[0][1] == -1:
        yield from plainest(zero(Term(term.coefficient, ((powers[0][0], UNIT),)).node, operator), facts)
    elif operator == "<" and term.coefficient < 0:
        yield from plainest(zero((-term).node, ">"), facts)
    elif operator != "=":
        yield zero(Term(term.coefficient / abs(term.coefficient), tuple(powers), term.chain).node, operator)
    else:
        yield statement
