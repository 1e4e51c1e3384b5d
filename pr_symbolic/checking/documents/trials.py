"""Puts one step to the kernel under each sensible reading, and with each set of facts that may lie behind it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ... import tree as t
from ...kernel import Judgement, Kernel, Verdict
from ...kernel.closed_forms import is_analytic
from ...notation.text import latex_to_text
from ...tree.build import is_equation, terms_of
from ...tree.scope import all_keys
from .abstraction import hides_dependence
from .conventions import conventions
from .forms import Form, forms
from .readings import Declared, Reading, readings
from .scope import Context

_POINTS = 2
_ANALYSIS = 300  # what an integral or a limit adds to the bulk
_EFFORT = 2_500
"""The bulk of the trials after which no more facts are tried for one step."""


@dataclass(frozen=True, eq=False)
class Trial:
    """The kernel's judgement on one form of a reading. If it did not pass, nor did the `others`."""

    reading: Reading
    facts: Context
    form: Form
    kernel: Kernel
    judgement: Judgement
    inferred: tuple[str, ...]
    others: tuple[Trial, ...] = ()

    @property
    def claim(self) -> t.Node:
        return self.form.claim

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @cached_property
    def core(self) -> t.Node:
        """The claim with its definitions written out."""
        return self.kernel.unfold(self.claim)

    @cached_property
    def vocabularies(self) -> tuple[frozenset[t.Key], frozenset[t.Key]]:
        """The symbols that each side speaks of. A size that only comes with a shape is not one."""

        def spoken(side: t.Node) -> frozenset[t.Key]:
            written = {part.key for part in side.walk() if isinstance(part, t.Symbol) and part.span}
            return frozenset(key for key in side.free if key in written or self.kernel.givens.domain(key) != "size")

        left, right = self.core.children if isinstance(self.core, t.Relation) else (self.core, self.core)
        return spoken(left), spoken(right)

    @cached_property
    def unshared(self) -> list[str]:
        """The names that only one side has."""
        left, right = self.vocabularies
        written = all_keys(self.reading.claim, *(each.body for each in self.reading.reader.givens.definitions.values()))
        return [latex_to_text(name) for name, _ in sorted((left ^ right) & written)]

    @property
    def bulk(self) -> int:
        """Roughly what it costs to judge. Premises have to be solved, and inequalities are slow to prove."""
        givens = self.kernel.givens
        written = (self.claim, *(each.body for each in givens.definitions.values()))
        stated = sum(1 for each in givens.premises for _ in each.statement.walk())
        own = sum(_ANALYSIS if is_analytic(part) else 1 for node in written for part in node.walk())
        return (own + 4 * stated) * (1 if is_equation(self.claim) else 4)

    @property
    def last_premise(self) -> t.Node | None:
        premises = self.reading.reader.givens.premises
        return premises[-1].statement if premises else None


def trials(
    claim: str, contexts: Iterable[Context], around: Sequence[str], declared: Mapping[t.Key, Declared]
) -> Iterator[Trial]:
    """Raises if the claim cannot be read in any context. A fact that cannot be read is only of no use."""
    errors: list[t.PrSymbolicError] = []
    tried = 0
    for facts in contexts:
        optional = not all(fact.firm for fact in facts)
        if optional and tried > _EFFORT:
            return
        try:
            for reading in readings(claim, [fact.text for fact in facts], around, declared, optional):
                if optional and _is_vacuous(reading):
                    continue
                trial = trial_of(reading, facts)
                if not (optional and trial.verdict.passed and _is_degenerate(trial)):
                    tried += sum(each.bulk for each in (trial, *trial.others))
                    yield trial
        except t.PrSymbolicError as error:
            errors.append(error)
    if not tried:
        raise errors[0] if errors else t.Unsupported("its shapes do not fit those of the lines before it")


def _is_vacuous(reading: Reading) -> bool:
    """Definitions are not the ones meant if they fix a set or a random symbol, or make a derivative vanish."""
    givens = reading.reader.givens
    nodes = (reading.claim, *(definition.body for definition in givens.definitions.values()))
    numbers = {key for key, each in givens.definitions.items() if not each.body.free}
    for part in (part for node in nodes for part in node.walk()):
        if isinstance(part, t.Member) and part.collection.key in givens.definitions:
            return True
        random = {key for key in part.free if key[0][0].isupper()} if isinstance(part, t.Expectation) else set()
        if random and random <= numbers:
            return True
        if isinstance(part, t.Derivative) and isinstance(part.body, t.Symbol | t.Apply) and part.variable.free:
            name = part.body.function if isinstance(part.body, t.Apply) else part.body
            if name.key in givens.definitions and hides_dependence(part, givens):
                return True
    return False


def _is_degenerate(trial: Trial) -> bool:
    """Whether the facts make a written term vanish. Then they are not the ones meant, and any slip there would pass."""
    claim, kernel = trial.claim, trial.kernel
    if not is_equation(claim) or t.ZERO in claim.children:
        return False
    terms = [kernel.unfold(term) for term in terms_of(claim.right) if term.free and t.ZERO not in term.walk()]
    points = kernel.refuter.points(_POINTS) if terms else []
    return bool(points) and any(
        all(kernel.refuter.holds_at(t.Relation("=", term, t.ZERO), point) for point in points) for term in terms
    )


def trial_of(reading: Reading, facts: Context) -> Trial:
    """If no form of the claim passes, the last exact one stands."""
    usual = list(conventions(reading.claim, reading.reader.givens))
    givens = reading.reader.givens.plus(*(given for each in usual for given in each.givens))
    guessed = (re.sub(r"\$(.*?)\$", lambda maths: latex_to_text(maths[1]), fact.words) for fact in facts if fact.words)
    inferred = (*reading.inferred, *guessed, *(each.words for each in usual))
    done: list[Trial] = []
    for form in forms(reading.claim, givens):
        kernel = Kernel(form.givens)
        judgement = kernel.judge(form.claim, explain=False)
        if judgement.verdict is Verdict.WRONG and judgement.clash is None:
            judgement = _rounded(kernel, form.claim) or judgement
        done.append(Trial(reading, facts, form, kernel, judgement, inferred))
        if judgement.verdict.passed:
            return done[-1]
    standing = next(trial for trial in reversed(done) if trial.form.exact)
    return replace(standing, others=tuple(each for each in done if each is not standing))


def _rounded(kernel: Kernel, claim: t.Node) -> Judgement | None:
    """People write `1/3 = 0.33`."""
    if isinstance(claim, t.Relation) and claim.operator == "=":
        decimal = claim.right.operand if isinstance(claim.right, t.Neg) else claim.right
        if isinstance(decimal, t.Number) and "." in decimal.style and not claim.left.free:
            judgement = kernel.judge(claim.replace(operator="approx"), explain=False)
            return replace(judgement, reason=judgement.reason or "as rounded")
    return None
