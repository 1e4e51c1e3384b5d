"""The rule for the marks.

The answer earns the points, shared equally between its parts. Each slip takes off a quarter, or its share of the steps
if there are fewer than four. An answer that is wrong only because of a slip still counts. The mark is never less than
the milestones that were reached, or, if the exercise has none, than an eighth for each of up to three right steps.
A submission is flagged if its mark depends on anything that could not be decided.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile

from ...kernel import Verdict
from ..report import LineReport
from .evidence import Evidence, Remark
from .examiner import Fit
from .habits import Written
from .problem import Problem
from .steps import Attempt, Role, Step

STEPS_COUNTED = 4
METHOD_STEPS = 3
METHOD_SHARE = 1 / 8


@dataclass(frozen=True)
class Mark:
    """`points` is None if the submission is flagged, and `flags` then say why. `remarks` explain the points."""

    points: float | None
    flags: tuple[Remark, ...] = ()
    remarks: tuple[Remark, ...] = ()
    reports: tuple[LineReport, ...] = ()


def mark(problem: Problem, lines: Sequence[Written], unread: Sequence[str] = ()) -> Mark:
    """`unread` says what else the student handed in, which might hold more working."""
    attempt = Attempt(problem, lines)
    evidence = Evidence(problem, attempt)
    low, high = _Reckoning(evidence, hopeful=False), _Reckoning(evidence, hopeful=True)
    flags = list(low.flags)
    if low.points != high.points or (high.flags and not flags):
        flags = evidence.doubts() or flags or high.flags
    if unread and low.points != problem.exercise.points:
        flags += map(Remark, unread)
    remarks = () if flags else tuple(low.remarks())
    return Mark(None if flags else low.points, tuple(dict.fromkeys(flags)), remarks, tuple(attempt.reports))


class _Reckoning:
    """The mark if every doubt falls the student's way, when `hopeful`, or if none does."""

    def __init__(self, evidence: Evidence, hopeful: bool) -> None:
        self._evidence, self._hopeful = evidence, hopeful
        self._steps, self._exercise = evidence.steps, evidence.problem.exercise
        # A line that could not be read may be anything at all.
        self._wild = hopeful and any(step.is_doubtful and step.link.statement is None for step in self._steps)
        self._slips = sum(step.is_slip or (step.is_doubtful and not hopeful) for step in self._steps)
        self._answers = self._answered()
        self.flags: list[Remark] = []
        self._complaint = ""
        earned = self._for_answer()
        if earned < self._exercise.points:
            for_method = self._for_method()
            self._by_method = for_method > earned
            earned = max(earned, for_method)
        self.points = round(earned, 2) if earned < self._exercise.points else earned

    def _stands(self, step: Step) -> bool:
        return step.link.verdict.passed or (self._hopeful and step.is_doubtful)

    def _for_method(self) -> float:
        if milestones := self._exercise.milestones:
            return sum(milestone.points for milestone, done in zip(milestones, self._milestones, strict=True) if done)
        return self._exercise.points * METHOD_SHARE * self._method_steps

    @cached_property
    def _method_steps(self) -> int:
        """Nothing counts once a symbol of the exercise has been defined or assumed to be something."""
        honest = takewhile(lambda at: self._steps[at].role is not Role.ASSERTED, range(len(self._steps)))
        right = (at for at in honest if self._stands(self._steps[at]) and self._evidence.is_method(at))
        return len([*islice(right, METHOD_STEPS)])

    @cached_property
    def _milestones(self) -> list[bool]:
        return [
            self._wild or (bool(reaching) and all(self._stands(self._steps[at]) for at in reaching))
            for reaching in self._evidence.milestones
        ]

    def _answered(self) -> dict[int, int]:
        """For each part of the answer that was arrived at, the last step that states it."""
        evidence = self._evidence
        counted = {Fit.REACHED, Fit.MISSED, Fit.UNCLEAR} if self._hopeful else {Fit.REACHED, Fit.MISSED}
        stated = [[at for at, match in enumerate(row) if match.fit in counted] for row in evidence.matches]
        # One part may be written in terms of another, but two may not rest on each other.
        closed: set[int] = set()
        for _ in stated:
            closed |= {k for k, row in enumerate(evidence.matches) if any(row[at].uses <= closed for at in stated[k])}
        allowed = (
            [at for at in stated[k] if row[at].uses <= (closed - {k}) | evidence.own_uses(k)]
            for k, row in enumerate(evidence.matches)
        )
        return {part: steps[-1] for part, steps in enumerate(allowed) if steps}

    def _for_answer(self) -> float:
        parts = len(self._evidence.matches)
        if not self._answers and not self._wild:
            return 0
        required = [k for k, milestone in enumerate(self._exercise.milestones) if milestone.required]
        if missing := [k for k in required if not self._milestones[k]]:
            self._complaint = (
                f"the answer does not count without the required step {self._exercise.milestones[missing[0]].line}"
            )
            return 0
        right = self._right_steps()
        if not (self._wild or self._has_working(right)):
            return 0
        steps = min(STEPS_COUNTED, right + len(self._right_answers()) + self._slips + STEPS_COUNTED * self._wild)
        share = 1 if self._wild else len(self._answers) / parts
        if share == 1 and not self._slips and (last := self._overshoot()) is not None:
            self.flags.append(Remark("the answer is reached, but the last result is not in its form", last))
        return self._exercise.points * share * max(0, 1 - self._slips / max(steps, 1))

    def _right_answers(self) -> set[int]:
        return {at for at in self._answers.values() if self._stands(self._steps[at])}

    def _leading_up(self) -> Iterator[int]:
        """The working before the answer. Another form of the answer is working, and the same form is not."""
        evidence = self._evidence
        final = {gist for at in self._answers.values() for gist in evidence.gists(at)}
        earlier = range(max(self._answers.values(), default=0))
        return (at for at in earlier if final.isdisjoint(evidence.gists(at)) and evidence.is_working(at))

    def _right_steps(self) -> int:
        """Counted only as far as it matters."""
        right = (at for at in self._leading_up() if self._stands(self._steps[at]))
        return len([*islice(right, STEPS_COUNTED if self._slips else 1)])

    def _has_working(self, right: int) -> bool:
        """Without a right step, the last one must stand. A bare right answer is the teacher's to judge."""
        evidence, last = self._evidence, max(self._answers.values())
        if (opening := next(self._leading_up(), None)) is not None:
            guessed = any(map(evidence.is_guess, range(opening + 1)))
            working = (self._steps[at] for at in self._leading_up())
            if any(self._stands(step) and not step.link.follows_from for step in working):
                return True
            if not guessed and (right or self._stands(self._steps[last])):
                return True
        if any(step.role is Role.ASSERTED for step in self._steps):
            self._complaint = "the answer is assumed, not derived"
        elif any(evidence.matches[part][at].fit is Fit.REACHED for part, at in self._answers.items()):
            self.flags.append(Remark("the answer is right, but no right working leads to it", self._steps[last].line))
        else:
            self._complaint = "no right working leads to the result"
        return False

    def _overshoot(self) -> int | None:
        """A later line that takes the answer out of its form again."""
        later = range(max(self._answers.values(), default=len(self._steps)) + 1, len(self._steps))
        undone = (at for at in later for row in self._evidence.matches if row[at].fit is Fit.UNFINISHED)
        return next((self._steps[at].line for at in undone), None)

    def remarks(self) -> Iterator[Remark]:
        if self.points == self._exercise.points:
            yield Remark("the answer is reached, and every line is right")
            return
        evidence = self._evidence
        for step in self._steps:
            if step.link.verdict is Verdict.WRONG:
                hint = step.link.diagnosis.hint if step.link.diagnosis else ""
                yield Remark(step.link.message + f" ({hint})" * bool(hint), step.line)
            elif step.role is Role.ASSERTED:
                yield Remark(step.link.message, step.line)
        if not any(step.link.statement or step.is_doubtful for step in self._steps):
            yield Remark("no working was found")
        elif self._complaint:
            yield Remark(self._complaint)
        elif len(self._answers) < len(evidence.matches):
            yield from self._unfinished()
        elif self.points and not self._by_method:
            yield Remark(f"{'each slip costs' if self._slips > 1 else 'the slip costs'} once, and the rest counts")
        if self._by_method and self._milestones:
            yield Remark(f"{sum(self._milestones)} of {len(self._milestones)} milestones reached")
        elif self._by_method:
            yield Remark(f"{self._method_steps} right {'steps count' if self._method_steps > 1 else 'step counts'}")

    def _unfinished(self) -> Iterator[Remark]:
        rows = self._evidence.matches
        done = len(self._answers)
        yield Remark(f"{done} of the {len(rows)} parts of the answer reached" if done else "the answer is not reached")
        for row in (row for part, row in enumerate(rows) if part not in self._answers):
            near = [(step, match) for step, match in zip(self._steps, row, strict=True) if match.fit is Fit.UNFINISHED]
            if near:
                yield Remark(near[-1][1].reason, near[-1][0].line)
