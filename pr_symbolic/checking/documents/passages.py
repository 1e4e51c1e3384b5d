"""Follows a document chain by chain: judges what it claims, and remembers what it defines or supposes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from ... import tree as t
from ...kernel import Verdict
from ...notation.reading.outline import named_by, names_in
from . import cues
from .chains import Chain, Side
from .hearing import Hearing
from .inquiry import Inquiry
from .readings import readings
from .roles import explanations
from .scope import Fact, Scope
from .steps import Judged, Step, assumed, undecided, unread

_CLAIMS = {"=", "<", "<=", ">", ">=", "!=", "approx", "propto", "succ", "succeq", "prec", "preceq"}
_STATED = {
    ":=": "a definition",
    "=:": "a definition",
    r"\in": "a declaration",
    r"\sim": "a law",
    r"\leftarrow": "an update",
    r"\mapsto": "a definition",
    r"\subset": "a declaration",
    r"\subseteq": "a declaration",
}
INTERNAL = "pr-symbolic failed on this step, which is worth reporting"


class Passage:
    """One chain. `ahead` are the next few, which may say what its symbols mean, or go on to solve it.

    What it establishes joins the scope only at its end, so that no step is excused by its own chain.
    """

    def __init__(self, chain: Chain, ahead: Sequence[Chain], scope: Scope) -> None:
        self.chain, self.ahead, self.scope = chain, ahead, scope
        self._learnt: list[Fact] = []
        self._is_equation = False  # it says something of its symbols, where an identity says nothing
        self._carries_on = False  # it is worked out from the equation before it
        self._passed = False  # the last step did
        self._anchor: Side | None = None  # the last side before a step that failed or could not be read

    @cached_property
    def _later(self) -> list[Fact]:
        return [self.scope.fact(*other.sides[:2]) for other in explanations(self.ahead)]

    def follow(self) -> Iterator[Judged]:
        sides, slipped = self.chain.sides, False
        if sides[0].error or (len(sides) == 1 and self.chain.formula.display):
            yield self._expression(sides[0])
        for at, left in enumerate(sides[:-1], 1):
            judged = self._guarded(Step(self.chain, left, at))
            link, anchor = judged.link, self._anchor or left
            failed = link.verdict is Verdict.WRONG or (link.verdict is not Verdict.ASSUMED and link.statement is None)
            self._anchor = anchor if failed and judged.side.sign == "=" and not anchor.error else None
            slipped, self._passed = slipped or link.verdict is Verdict.WRONG, link.verdict.passed
            yield judged
        # A side that cannot be read alone has been reported above, and teaches nothing.
        with suppress(t.PrSymbolicError):
            for side in sides:
                if not side.error:
                    self.scope.note_sums(side.text)
            if len(sides) > 1:
                self._conclude(slipped)

    def _conclude(self, slipped: bool) -> None:
        chain, scope = self.chain, self.scope
        first, before, last = chain.sides[0], chain.sides[-2], chain.sides[-1]
        equal = all(side.sign in ("=", ":=") for side in chain.sides[1:])
        if first.error or before.error or last.error or cues.doubts(chain):
            scope.equation = None
            return
        overall = [scope.fact(first, last._replace(sign="="))] if equal and len(chain.sides) > 2 else []
        if not chain.conditional:
            for fact in (*self._learnt, *(each._replace(follows=True) for each in overall)):
                scope.add(fact)
        if self._is_equation and last.sign in ("=", "<", "<=", ">", ">=") and (len(chain.sides) == 2 or equal):
            left = before if not names_in(last.text) and names_in(before.text) else first
            if chain.formula.display or chain.arrow or not scope.fact(left, last).name or cues.concludes(chain):
                if not self._carries_on:
                    scope.intended = scope.relation(first, last) if slipped and left is not first else None
                elif slipped:
                    scope.intended = scope.intended or scope.equation
                scope.equation = scope.relation(left, last)

    def _expression(self, side: Side) -> Judged:
        if side.error:
            return unread(side, side.error)
        try:
            return assumed(side, next(readings(side.text, (), (), self.scope.declared)).claim, "an expression")
        except t.PrSymbolicError as error:
            return unread(side, error)

    def _guarded(self, step: Step) -> Judged:
        try:
            return self._step(step)
        except t.PrSymbolicError as error:
            return undecided(step.right, None, str(error))
        except Exception as error:  # A fault of ours in one step must not cost the user the rest of the file.
            return undecided(step.right, None, f"{INTERNAL} ({type(error).__name__}: {error})")

    def _step(self, step: Step) -> Judged:
        right = step.right
        if right.error:
            return unread(right, right.error)
        if step.left.error:
            if self._anchor is None:
                return undecided(right, None, "the side before it could not be read")
            step = step._replace(left=self._anchor)
        if right.sign in _STATED:
            return self._stated(step)
        if right.sign not in _CLAIMS:
            return undecided(right, None, f"the relation {right.sign} is not one that can be checked")
        ruling = Inquiry(Hearing(step, self.scope, self._later, self._passed), self.ahead, self._anchor).rule()
        if ruling.supposed:
            self._suppose(step)
        self._learnt += [ruling.fact] if ruling.fact else []
        self._is_equation |= ruling.carries_on or ruling.fact is not None
        self._carries_on |= ruling.carries_on
        # What an arrow leads to is worked out from this, whether or not this could be judged.
        leads_on = step.opens and bool(self.ahead) and self.ahead[0].arrow
        self._is_equation |= leads_on and ruling.judged.link.verdict is Verdict.UNDECIDED
        return ruling.judged

    def _stated(self, step: Step) -> Judged:
        """A relation that is never a claim."""
        left, right, scope = step.left, step.right, self.scope
        subject = self.chain.sides[0] if right.sign == r"\in" and not self.chain.sides[0].error else left
        text, statement = f"{subject.text} {right.sign} {right.text}", None
        with suppress(t.PrSymbolicError):
            if right.sign == r"\leftarrow":
                scope.forget(named_by(left.text))
            elif right.sign in (":=", "=:"):
                self._suppose(step)
                statement = next(readings(f"{left.text} = {right.text}", (), (), scope.declared)).claim
            elif any(not isinstance(each, t.Declaration) or each.domain != "real" for each in scope.declare_from(text)):
                key = names_in(subject.text)
                names = key | names_in(right.text) - {"N"} if right.sign == r"\sim" else key
                self._learnt.append(
                    Fact(text, "", names, right.number, scope.position, key=key, gives_value=right.sign == r"\sim")
                )
        updates = right.sign == ":=" and not left.error and named_by(left.text) in names_in(right.text)
        return assumed(right, statement, "an update" if updates else _STATED[right.sign])

    def _suppose(self, step: Step) -> None:
        fact, name = self.scope.fact(step.left, step.right), named_by(step.left.text)
        self._is_equation = True
        recurs = name in names_in(step.right.text) and not fact.name
        if recurs and step.right.sign in ("=", ":=") and "(" not in step.left.text:
            self.scope.forget(name)  # An update, after which the old definition says nothing.
        else:
            self._learnt.append(fact)
