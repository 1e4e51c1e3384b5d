"""Special cases that a student supposes in words, as in "if n = 1". Neither they nor what they give earns or costs."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ... import tree as t
from ...kernel import Kernel, Verdict
from ..premises import is_range
from ..report import LineReport
from ..working import Working
from .habits import Written, statements_in
from .problem import Problem


class Cases:
    """It is shown each line in turn."""

    def __init__(self, problem: Problem, working: Working) -> None:
        self._problem, self._working = problem, working
        self._sentence: list[t.Premise] = []  # what the sentence so far supposes
        self._latest: tuple[t.Premise, Written] | None = None

    def aside(self, line: Written, after: Written | None) -> LineReport | None:
        """The report on a line that sets a case, or that holds only in the case of its own sentence."""
        if not line.continues_sentence:
            self._sentence = []
        if case := self._case(line, after_case=bool(self._sentence)):
            self._sentence.append(case)
            self._latest = case, line
            return line.unjudged(Verdict.ASSUMED, "a case, which earns nothing and is not assumed")
        # In "x = 1 if n = 1", the case comes after what it gives.
        late = self._case(after) if after and after.continues_sentence and after.supposes else None
        cases = [*self._sentence, *filter(None, [late])]
        statement = self._left_open(line) if cases else None
        if statement and self._holds_in(cases, statement):
            return line.unjudged(Verdict.ASSUMED, "it holds in the case that is supposed, which earns nothing")
        return None

    def excusing(self, statement: t.Node) -> Written | None:
        """The line of the latest case, if the statement holds in that case."""
        return self._latest[1] if self._latest and self._holds_in(self._latest[:1], statement) else None

    def _left_open(self, line: Written) -> t.Statement | None:
        """The line's one statement, if it does not follow from the givens."""
        match statements_in(line, self._working.reader):
            case [statement] if isinstance(statement, t.Statement):
                wrong = self._working.kernel.judge(statement, explain=False).verdict is Verdict.WRONG
                return statement if wrong else None
        return None

    def _case(self, line: Written, after_case: bool = False) -> t.Premise | None:
        """What the line supposes about the data."""
        statements = statements_in(line, self._working.reader) if line.lead or line.supposes else []
        supposed = any(isinstance(each, t.Statement) and line.sets_case(each, after_case) for each in statements)
        if not (supposed and (statement := self._left_open(line))):
            return None
        kernel, case = self._working.kernel, t.Premise(statement)
        if statement.free.keys() & kernel.givens.definitions and not is_range(case):
            return None
        asked = {goal.unknown.key for goal in self._problem.answer if goal.unknown}
        with suppress(t.PrSymbolicError):
            return case if asked.isdisjoint(kernel.unfold(statement).free) else None
        return None

    def _holds_in(self, cases: Sequence[t.Premise], statement: t.Node) -> bool:
        """A case may lie outside a given range, as no penalty at all does."""
        givens = self._working.kernel.givens
        fixed = {key for case in cases if not is_range(case) for key in case.statement.free}
        kept = (each for each in givens.premises if not is_range(each) or fixed.isdisjoint(each.statement.free))
        return Kernel(givens.with_premises(*kept, *cases)).judge(statement, explain=False).verdict.passed
