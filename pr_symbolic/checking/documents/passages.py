"""Follows a document chain by chain: judges what it claims, and remembers what it defines or supposes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from ... import tree as t
from ...kernel import Verdict
from ...notation.reading.outline import named_by, names_in
from . import cues
from .blame import blame, diagnosed
from .chains import Chain, Side
from .near_misses import Accused, repeats
from .readings import readings
from .roles import CALCULUS, explanations, role_of, sets_to_zero
from .scope import Context, Fact, Scope
from .steps import Judged, Step, assumed, undecided, unread
from .trials import Trial, trials
from .usual import usual_facts

_CLAIMS = {"=", "<", "<=", ">", ">=", "!=", "approx", "propto", "succ", "succeq"}
_STATED = {
    ":=": "a definition",
    "=:": "a definition",
    r"\in": "a declaration",
    r"\sim": "a law",
    r"\leftarrow": "an update",
}
INTERNAL = "pr-symbolic failed on this step, which is worth reporting"
_LOOSELY_SHAPED = (t.Derivative, t.Opaque, t.Ones, t.Identity, t.Matrix, t.Table)
_AROUND = 2
"""How many sides on either hand of a step help to read it."""


class Passage:
    """One chain. `ahead` are the next few, which may say what its symbols mean, or go on to solve it.

    What it establishes joins the scope only at its end, so that no step is excused by its own chain.
    """

    def __init__(self, chain: Chain, ahead: Sequence[Chain], scope: Scope) -> None:
        self.chain, self.ahead, self.scope = chain, ahead, scope
        self._learnt: list[Fact] = []
        self._is_equation = False  # it says something of its symbols, where an identity says nothing
        self._carries_on = False  # it is worked out from the equation before it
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
            slipped = slipped or link.verdict is Verdict.WRONG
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
        overall = [scope.fact(first, last._replace(sign="="))] if equal and len(chain.sides) > 2 and not slipped else []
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
        return self._claimed(step)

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
                    Fact(text, "", names, right.number, scope.section, key=key, gives_value=right.sign == r"\sim")
                )
        updates = right.sign == ":=" and not left.error and named_by(left.text) in names_in(right.text)
        return assumed(right, statement, "an update" if updates else _STATED[right.sign])

    def _suppose(self, step: Step) -> None:
        fact, name = self.scope.fact(step.left, step.right), named_by(step.left.text)
        self._is_equation = True
        if name and not fact.name and step.right.sign in ("=", ":=") and "(" not in step.left.text:
            self.scope.forget(name)  # An update, after which the old definition says nothing.
        else:
            self._learnt.append(fact)

    def _trials(self, step: Step, contexts: Iterable[Context]) -> list[Trial]:
        """Up to the first that passes."""
        near = self.chain.sides[max(0, step.at - 1 - _AROUND) : step.at + 1 + _AROUND]
        around = [*(side.text for side in near if not side.error), *self.scope.sums_for(step.text)]
        done: list[Trial] = []
        for trial in trials(step.text, contexts, around, self.scope.declared):
            done.append(trial)
            if trial.verdict.passed:
                break
        return done

    def _as_identity(self, step: Step) -> list[Trial]:
        usual = list(usual_facts(step.text))
        return self._trials(step, self.scope.contexts(step.left.text, step.right.text, self._later, usual))

    def _claimed(self, step: Step) -> Judged:
        try:
            tried = self._as_identity(step)
        except t.PrSymbolicError as error:
            if step.opens:
                self.scope.forget(named_by(step.left.text))
            return self._returned(step) or unread(step.right, error)
        if tried[-1].verdict.passed:
            return self._held(step, tried[-1])
        return self._returned(step) or self._worked_out(step) or self._failed(step, tried)

    def _held(self, step: Step, trial: Trial) -> Judged:
        """To repeat a definition, or to give the one that we would have guessed, is no step."""
        if not step.opens or step.right.sign != "=":
            return step.passed(trial)
        fact, claim = self.scope.fact(step.left, step.right), trial.reading.claim
        if stated := [each for each in trial.facts if each.line]:
            self._is_equation = True
            self._learnt.append(fact._replace(follows=True))
            if repeats(claim, trial.reading.reader.givens) or (cues.supposes(self.chain) and named_by(step.left.text)):
                return assumed(step.right, claim, f"as in line {stated[-1].line}")
        elif fact.name and trial.kernel.givens.definitions and not any(each.firm for each in trial.facts):
            self._suppose(step)
            return assumed(step.right, claim, "a definition")
        return step.passed(trial)

    def _returned(self, step: Step) -> Judged | None:
        """After a slip, a side that has the chain's value again is no second one."""
        if self._anchor is None or self._anchor is step.left:
            return None
        back = step._replace(left=self._anchor)
        with suppress(t.PrSymbolicError):
            if (trial := self._as_identity(back)[-1]).verdict.passed:
                return back.passed(trial, f"this has the value of line {self._anchor.number}")
        return None

    def _worked_out(self, step: Step) -> Judged | None:
        """A statement that follows from the equation before it, or plainly was meant to."""
        source, chain, names = self.scope.equation, self.chain, names_in(step.text)
        if not (step.opens and source) or step.right.sign in ("approx", "!="):
            return None
        if cues.supposes(chain) or not (contexts := self.scope.solving(source, names)):
            return None
        try:
            tried = self._trials(step, contexts)
        except t.PrSymbolicError:
            return None
        if not tried[-1].verdict.passed and (right := self._as_intended(step)):
            source, tried = right
        if tried[-1].verdict.passed:
            self._is_equation = self._carries_on = True
            self._learnt.append(self.scope.fact(step.left, step.right))
            if repeats(tried[-1].reading.claim, tried[-1].reading.reader.givens):
                return assumed(step.right, tried[-1].reading.claim, f"as in line {source.line}")
            return step.passed(tried[-1], f"this follows from line {source.line}")
        again = source.text.startswith(f"{step.left.text} =") and named_by(step.left.text) and not chain.arrow
        if again or not cues.concludes(chain) or chain.conditional or cues.doubts(chain):
            return None
        joined = chain.arrow or not re.search(r"\w", chain.lead)
        accused = self._accused(step)._replace(source=source, wary=False, may_redefine=not chain.arrow, arrow=joined)
        found = blame(accused, tried)
        if found.diagnosis:
            self._is_equation = self._carries_on = True
            return step.wrong(found.trial, found.diagnosis, f"this does not follow from line {source.line}")
        if not found.may_be_new and found.trial.verdict is Verdict.WRONG:
            self._suppose(step)
            return undecided(step.right, found.trial.reading.claim, found.doubt)
        return None

    def _as_intended(self, step: Step) -> tuple[Fact, list[Trial]] | None:
        """A statement that follows from the equation as it was before a slip is no second one."""
        if (source := self.scope.intended) and (contexts := self.scope.solving(source, names_in(step.text))):
            with suppress(t.PrSymbolicError):
                if (tried := self._trials(step, contexts))[-1].verdict.passed:
                    return source, tried
        return None

    def _accused(self, step: Step, role: str = "") -> Accused:
        sides = (step.left.text, step.right.text)[: 2 - bool(re.search(CALCULUS, step.left.text))]
        named = step.opens and any(named_by(side) and "(" not in side for side in sides)
        wary = self.chain.conditional or bool(role) or named
        return Accused(step.text, bool(step.prefix), wary, step.opens, self.scope.section, may_redefine=bool(role))

    def _failed(self, step: Step, tried: list[Trial]) -> Judged:
        """A step that does not hold as it stands is a slip, a premise, or beyond us."""
        first, denied = tried[0], cues.doubts(self.chain)
        if self._anchor and first.judgement.clash and not sets_to_zero(step):
            return undecided(step.right, first.reading.claim, "the shapes of the side before it do not fit")
        if not denied and not self._anchor and self._clashes_as_declared(first):
            return step.wrong(first, diagnosed(self._accused(step), first))
        role = role_of(step, first.reading.claim, self.scope, self.ahead) or "set to zero" * sets_to_zero(step)
        stipulated = (
            (cues.supposes(self.chain) and not isinstance(first.reading.claim.children[0], t.Derivative))
            or step.right.sign != "="
            or not names_in(step.right.text)
        )
        if not (role and (stipulated or denied)):
            found = blame(self._accused(step, role), tried)
            if found.diagnosis and not denied:
                return step.wrong(found.trial, found.diagnosis)
            is_new = (
                step.opens and step.right.sign not in ("approx", "propto") and found.may_be_new and not found.diagnosis
            )
            if not (role or is_new):
                reason = found.doubt or "it is false, as the words around it may say"
                return undecided(step.right, first.reading.claim, reason)
        self._suppose(step)
        named = self.scope.fact(step.left, step.right).name
        return assumed(step.right, first.reading.claim, role or ("a definition" if named else "a premise"))

    def _clashes_as_declared(self, trial: Trial) -> bool:
        """Shapes that do not fit are wrong even in a definition, if this section declared them."""
        clash = trial.judgement.clash
        if clash is None or not trial.reading.as_declared or not isinstance(clash.node, t.Mul | t.Add):
            return False
        parts = [part for operand in clash.operands for part in operand.walk()]
        if any(isinstance(part, _LOOSELY_SHAPED) for part in parts) or any(each.is_scalar for each in clash.operands):
            return False
        return all(part.is_scalar or self.scope.is_current(part.key) for part in parts if isinstance(part, t.Symbol))
