"""Puts one step to the kernel under each sensible reading, and with each set of facts that may lie behind it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ... import tree as t
from ...kernel import Judgement, Kernel, Verdict
from ...notation.text import latex_to_text
from ...tree.scope import differentiated
from ...tree.unfold import Unfolder
from .abstraction import as_functions, narrowed, peeled, same_optimum, with_stated_values
from .conventions import conventions
from .probability import by_joints
from .readings import Declared, Reading, readings
from .scope import Context


@dataclass(frozen=True, eq=False)
class Trial:
    """`claim` is what the kernel was asked, after abstract notation was dealt with."""

    reading: Reading
    facts: Context
    claim: t.Node
    kernel: Kernel
    judgement: Judgement
    inferred: tuple[str, ...]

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
        return [latex_to_text(name) for name, _ in sorted(left ^ right)]

    @property
    def last_premise(self) -> t.Node | None:
        premises = self.reading.reader.givens.premises
        return premises[-1].statement if premises else None


def trials(
    claim: str, contexts: Iterable[Context], around: Sequence[str], declared: Mapping[t.Key, Declared]
) -> Iterator[Trial]:
    """Raises if the claim cannot be read in any context. A fact that cannot be read is only of no use."""
    errors: list[t.PrSymbolicError] = []
    tried = False
    for facts in contexts:
        try:
            optional = not all(fact.firm for fact in facts)
            for reading in readings(claim, [fact.text for fact in facts], around, declared, optional):
                if not (optional and _is_vacuous(reading)):
                    tried = True
                    yield _trial(reading, facts)
        except t.PrSymbolicError as error:
            errors.append(error)
    if not tried:
        raise errors[0] if errors else t.Unsupported("its shapes do not fit those of the lines before it")


def _is_vacuous(reading: Reading) -> bool:
    """Definitions are not the ones meant if they give a set a value, or make a written derivative vanish."""
    givens = reading.reader.givens
    nodes = (reading.claim, *(definition.body for definition in givens.definitions.values()))
    for part in (part for node in nodes for part in node.walk()):
        if isinstance(part, t.Member) and part.collection.key in givens.definitions:
            return True
        if isinstance(part, t.Derivative) and isinstance(part.body, t.Symbol | t.Apply) and part.variable.free:
            name = part.body.function if isinstance(part.body, t.Apply) else part.body
            moved = differentiated(part.variable).key
            if name.key in givens.definitions and moved not in Unfolder(givens, frozenset([moved]))(part.body).free:
                return True
    return False


def _trial(reading: Reading, facts: Context) -> Trial:
    """If no form of the claim passes, the last that is an equivalent of it stands."""
    claim, givens = with_stated_values(peeled(reading.claim), reading.reader.givens)
    usual = list(conventions(claim, givens))
    givens = givens.plus(*(given for each in usual for given in each.givens))
    guessed = (re.sub(r"\$(.*?)\$", lambda maths: latex_to_text(maths[1]), fact.words) for fact in facts if fact.words)
    inferred = (*reading.inferred, *guessed, *(each.words for each in usual))

    def asked(form: t.Node) -> Trial:
        form, known = as_functions(form, givens)
        kernel = Kernel(known)
        judgement = kernel.judge(form, explain=False)
        if judgement.verdict is Verdict.WRONG and judgement.clash is None:
            judgement = _rounded(kernel, form) or judgement
        return Trial(reading, facts, form, kernel, judgement, inferred)

    trial, written = asked(claim), [reading.claim]
    if trial.verdict.passed or trial.judgement.clash:
        return trial
    # A derivative needs the parameters that `by_joints` leaves out.
    plain = not any(isinstance(part, t.Derivative) for part in claim.walk())
    if plain and not any(name in ("p", "P") for name, _ in givens.definitions) and by_joints(claim) != claim:
        trial = asked(by_joints(claim))
        written.append(by_joints(reading.claim))
    others = [
        *narrowed(by_joints(claim) if len(written) > 1 else claim),
        *(form for each in written for form in same_optimum(each)),
    ]
    enough = map(asked, others)
    return trial if trial.verdict.passed else next((other for other in enough if other.verdict.passed), trial)


def _rounded(kernel: Kernel, claim: t.Node) -> Judgement | None:
    """People write `1/3 = 0.33`."""
    if isinstance(claim, t.Relation) and claim.operator == "=":
        decimal = claim.right.operand if isinstance(claim.right, t.Neg) else claim.right
        if isinstance(decimal, t.Number) and "." in decimal.style and not claim.left.free:
            judgement = kernel.judge(claim.replace(operator="approx"), explain=False)
            return replace(judgement, reason=judgement.reason or "as rounded")
    return None
