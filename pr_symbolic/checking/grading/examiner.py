"""Whether a statement is the answer in its form. The kernel compares the values, and `forms` the writing.

Values are compared without the exercise's equations, under which every right line would equal every other.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from ... import tree as t
from ...kernel import Judgement, Kernel, Verdict, combined
from ...tree.build import factors_of, mul, parts_of, sub
from ...tree.nodes import Comparison
from ...tree.scope import all_keys
from ...tree.unfold import Unfolder
from ..premises import is_range, ranges_only
from .forms import degrees, length, operations, outline, sketch
from .goals import FLIPPED, Goal, flipped, involves, relations_in, values_of

_LONGER = 1.3
"""A form that is this much longer than the answer is not another way of writing it."""


class Fit(IntEnum):
    """How near a statement comes to a goal."""

    NONE = 0
    UNFINISHED = 1  # it is about the right thing, and work is left
    MISSED = 2  # it has the form, and another value
    UNCLEAR = 3  # only the teacher can say
    REACHED = 4


class Match(NamedTuple):
    """`uses` are the other parts of the answer that the statement is written in terms of."""

    fit: Fit
    reason: str = ""
    uses: frozenset[int] = frozenset()


NO_MATCH = Match(Fit.NONE)
_REACHED = Match(Fit.REACHED)
_UNSIMPLIFIED = Match(Fit.UNFINISHED, "it is not yet simplified")


class Examiner:
    """Holds statements against goals. `givens` are the exercise's, with a student's abbreviations."""

    def __init__(self, givens: t.Givens, answer: Sequence[Goal], symbols: Collection[t.Key]) -> None:
        self._givens, self._answer, self._symbols = givens, answer, symbols
        self.unfold = Unfolder(givens)
        self._base = Kernel(ranges_only(givens))

    @cached_property
    def _equations(self) -> list[t.Node]:
        stated = (part for each in self._givens.premises if not is_range(each) for part in parts_of(each.statement))
        return [_difference(self.unfold(part)) for part in stated]

    def compare(self, statement: t.Node, goal: Goal) -> Match:
        try:
            _ = statement.shape
            statement = self._in_letters_of(goal, statement)
            if goal.unknown:
                return self._solved(statement, goal, goal.unknown)
            match = max((self._evaluated(each, goal) for each in _both_ways(statement)), key=_fit, default=NO_MATCH)
            if match.fit < Fit.REACHED and not goal.identity and not self._names_a_quantity(goal):
                return max(match, self._equivalent(statement, goal), key=_fit)
            return match
        except t.ShapeError:
            return NO_MATCH
        except (t.Unsupported, RecursionError):
            return Match(Fit.UNCLEAR, "it could not be compared with the answer")

    def uses(self, value: t.Node, goal: Goal) -> frozenset[int]:
        """The other parts of the answer whose unknowns are in `value`."""
        unfolded = self.unfold(value)
        others = ((k, part.quantity(self.unfold)) for k, part in enumerate(self._answer) if part is not goal)
        return frozenset(k for k, quantity in others if quantity and involves(unfolded, quantity))

    def symbols(self, node: t.Node) -> set[t.Key]:
        """Those that stand for numbers, with the definitions written out. Sizes and indices are left out."""
        return {key for key in self.unfold(node).free if self._givens.domain(key) not in ("size", "index")}

    def _names_a_quantity(self, goal: Goal) -> bool:
        """Rearranging such an equation takes it out of its form."""
        named = isinstance(goal.statement, t.Relation) and isinstance(goal.statement.left, t.Symbol | t.Apply)
        return goal.quantity(self.unfold) is not None or (named and goal.statement.children[1] != t.ZERO)

    def _in_letters_of(self, goal: Goal, statement: t.Node) -> t.Node:
        """A result about every `k` may be written about every `j`, and an identity in `z` as one in `x`."""
        known = {*self._symbols, *self._givens.definitions}
        own = [symbol for key, symbol in statement.free.items() if key not in known]
        wanted = [symbol for key, symbol in goal.statement.free.items() if key not in statement.free]
        wanted = [each for each in wanted if each.key not in self._givens.definitions]
        if len(own) != 1 or len(wanted) != 1 or own[0].indices or own[0].declared != wanted[0].declared:
            return statement
        if not (goal.identity or self._givens.domain(wanted[0].key) == "index") or wanted[0].key in all_keys(statement):
            return statement

        def renamed(node: t.Node) -> t.Node:
            return wanted[0] if node == own[0] else node.map(renamed)

        return renamed(statement)

    # The three kinds of goal.

    def _solved(self, statement: t.Node, goal: Goal, unknown: t.Symbol) -> Match:
        """The unknown stands alone, against values that are free of it."""
        written = values_of(statement, unknown)
        values = [self.unfold(self._unscaled(each, unknown) if goal.is_direction else each) for each in written]
        if not values:
            return NO_MATCH
        if any(involves(value, unknown) for value in values):
            return Match(Fit.UNFINISHED, "the unknown is on both sides")
        wanted = [self.unfold(value) for value in values_of(goal.statement, unknown)]
        if left := self._left_to_do(values, wanted, always=False):
            return left
        if isinstance(goal.statement, t.Relation) and goal.statement.operator in ("=", "propto"):
            if not isinstance(statement, t.Relation) or statement.operator not in ("=", goal.statement.operator):
                return NO_MATCH
            return self._same_value(values[0], wanted[0], goal)
        # A root that the unknown's own range rules out is still one too many.
        roots = all(relation.operator == "=" for relation in relations_in(goal.statement))
        kept = [each for each in self._base.givens.premises if not (roots and unknown.key in each.statement.free)]
        return _valued(_equivalence(Kernel(self._givens.with_premises(*kept)), statement, goal.statement))

    def _evaluated(self, relation: t.Relation, goal: Goal) -> Match:
        """The question is on the left, and its value on the right."""
        written = goal.statement
        if isinstance(written, t.Statement) and not isinstance(written, t.Relation):
            return NO_MATCH
        if not isinstance(written, t.Relation):
            written = t.Relation("=", relation.left, written)
        if relation.operator != written.operator or sketch(relation.left) == sketch(relation.right):
            return NO_MATCH
        start, value, question, wanted = map(self.unfold, (*relation.children, *written.children))
        exact = sketch(relation.right) == sketch(written.right)
        if sketch(start) != sketch(question):
            return self._from_elsewhere(start, value, question, wanted) if goal.identity else NO_MATCH
        if written is not goal.statement and not self._is_a_question(relation.left, wanted):
            return NO_MATCH
        if exact:
            return _REACHED
        if sketch(value) == sketch(question):
            return NO_MATCH
        if goal.identity and (written is goal.statement or not isinstance(start, t.Symbol)):
            form = self._form(value, wanted, question)
        else:
            form = self._left_to_do([value], [wanted], always=False) or _REACHED
        if form.fit is Fit.UNFINISHED:
            return form
        same = self._same_value(value, wanted, goal)
        return form if same.fit is Fit.REACHED and form.fit is Fit.UNCLEAR else same

    def _equivalent(self, statement: t.Node, goal: Goal) -> Match:
        """An equation such as a boundary may be scaled, and its terms may change sides."""
        own, wanted = (_difference(self.unfold(each)) for each in (statement, goal.statement))
        if not isinstance(statement, type(goal.statement)) or not self.symbols(own) & self.symbols(wanted):
            return NO_MATCH
        sources = [each for each in self._equations if self.symbols(wanted) <= self.symbols(each)]
        question = min(sources, key=lambda each: len(operations(each)) + degrees(each).total(), default=None)
        form = self._left_to_do([own], [wanted], always=True) if question is None else self._form(own, wanted, question)
        if form and form.fit is Fit.UNFINISHED:
            return NO_MATCH
        same = _valued(_equivalence(self._base, statement, goal.statement))
        if same.fit is Fit.MISSED and self.symbols(own) != self.symbols(wanted):
            return NO_MATCH
        return form if form and same.fit is Fit.REACHED else same

    # What they share.

    def _unscaled(self, value: t.Node, unknown: t.Symbol) -> t.Node:
        """A number in front of a direction need not be known, so it may be new or hold the unknown."""

        def is_open(factor: t.Node) -> bool:
            return any(key == unknown.key or key not in self._symbols for key in self.unfold(factor).free)

        return mul(*(factor for factor in factors_of(value) if not (factor.is_scalar and is_open(factor))))

    def _is_a_question(self, start: t.Node, wanted: t.Node) -> bool:
        """An answer that is a bare expression does not say what it is the value of."""
        unfolded = self.unfold(start)
        given = {key for each in self._givens.premises for key in each.statement.free}
        if operations(unfolded) - operations(wanted) or (self.symbols(start) - self.symbols(wanted)) & given:
            return True
        return bool(unfolded.free) and outline(unfolded) != outline(wanted)

    def _from_elsewhere(self, start: t.Node, value: t.Node, question: t.Node, wanted: t.Node) -> Match:
        """A chain that ends in the answer may have skipped the question, or may never have had to do with it."""
        if start.shape != question.shape or self._form(value, wanted, question).fit is not Fit.REACHED:
            return NO_MATCH
        if self._form(start, wanted, question).fit is Fit.REACHED or not self.holds("=", value, wanted).passed:
            return NO_MATCH
        return Match(Fit.UNCLEAR, "it ends in the answer, but it does not start from the question")

    def _left_to_do(self, values: list[t.Node], wanted: list[t.Node], always: bool) -> Match | None:
        """An operation that the answer has carried out, or, if `always`, a symbol that it has got rid of."""
        allowed = set().union(*map(operations, wanted))
        if left := sorted(set().union(*map(operations, values)) - allowed):
            return Match(Fit.UNFINISHED, f"it still has {left[0]} in it")
        spare = set().union(*map(self.symbols, values)) - set().union(*map(self.symbols, wanted))
        return _UNSIMPLIFIED if always and spare else None

    def _form(self, value: t.Node, wanted: t.Node, question: t.Node) -> Match:
        """Whatever the answer has taken out of the question must be gone. Failing that, the form is the whole point."""
        if sketch(value) == sketch(wanted):
            return _REACHED
        if left := self._left_to_do([value], [wanted], always=True):
            return left
        if operations(question) - operations(wanted):
            return _REACHED
        if cancelled := (degrees(question) - degrees(wanted)).keys() & self.symbols(question):
            return _UNSIMPLIFIED if cancelled & (degrees(value) - degrees(wanted)).keys() else _REACHED
        if outline(value) == outline(wanted) != outline(question):
            return _REACHED
        if outline(value) == outline(question) != outline(wanted) or length(value) > _LONGER * length(wanted):
            return Match(Fit.UNFINISHED, "it is not yet in the form that was asked for")
        return Match(Fit.UNCLEAR, "it has the answer's value, but it is written differently")

    def _same_value(self, value: t.Node, wanted: t.Node, goal: Goal) -> Match:
        """The other parts of the answer may stand in for their values."""
        uses = self.uses(value, goal)
        solved = [part for part in self._answer if part.quantity(self.unfold)]
        quantities = {symbol.key for part in solved if (symbol := part.quantity(self.unfold))}
        kernel = self._base
        if uses or self.uses(wanted, goal):
            kernel = kernel.assuming(*(_for_every_index(part.statement, self._givens) for part in solved))
        loose = isinstance(goal.statement, t.Relation) and goal.statement.operator == "propto"
        judgement = kernel.judge(t.Relation("propto" if loose else "=", value, wanted), explain=False)
        match = _valued(judgement)
        if loose and self.holds("=", value, t.ZERO).passed:
            return NO_MATCH
        if goal.unknown and match.fit is Fit.REACHED and _is_bounded(judgement):
            own = kernel.judge(t.Relation("=", wanted, wanted), explain=False)
            if not _is_bounded(own):
                return Match(Fit.UNCLEAR, "it is defined in fewer cases than the answer", uses)
        if match.fit is Fit.MISSED and self.symbols(value) - self.symbols(wanted) - quantities:
            return Match(Fit.UNFINISHED, "it depends on something that the answer does not")
        return match._replace(uses=uses)

    def holds(self, operator: Comparison, left: t.Node, right: t.Node) -> Verdict:
        return self._base.judge(t.Relation(operator, left, right), explain=False).verdict


def _fit(match: Match) -> Fit:
    return match.fit


def _for_every_index(statement: t.Node, givens: t.Givens) -> t.Premise:
    return t.Premise(statement, tuple(each for key, each in statement.free.items() if givens.domain(key) == "index"))


def _both_ways(statement: t.Node) -> list[t.Relation]:
    if not isinstance(statement, t.Relation):
        return []
    return [statement, flipped(statement)] if statement.operator in FLIPPED else [statement]


def _difference(statement: t.Node) -> t.Node:
    return sub(statement.left, statement.right) if isinstance(statement, t.Relation) else statement


def _equivalence(kernel: Kernel, one: t.Node, other: t.Node) -> Judgement:
    if sketch(one) == sketch(other):
        return Judgement(Verdict.PROVED)
    there, _ = kernel.implies(_for_every_index(other, kernel.givens), one)
    if there.verdict is Verdict.WRONG:
        return there
    return combined([there, kernel.implies(_for_every_index(one, kernel.givens), other)[0]])


def _valued(judgement: Judgement) -> Match:
    if judgement.verdict is Verdict.UNDECIDED:
        return Match(Fit.UNCLEAR, f"it could not be compared with the answer: {judgement.reason}")
    return _REACHED if judgement.verdict.passed else Match(Fit.MISSED)


def _is_bounded(judgement: Judgement) -> bool:
    """It holds only within a range, as where a root or a logarithm is defined."""
    return any(isinstance(each, t.Relation) and each.operator != "!=" for each in judgement.conditions)
