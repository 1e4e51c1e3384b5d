"""Puts one step to the kernel under each sensible reading, and with each set of facts that may lie behind it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ... import tree as t
from ...kernel import Judgement, Kernel, Verdict
from .abstraction import as_functions, peeled, same_optimum, with_stated_values
from .conventions import conventions
from .readings import Declared, Reading, readings
from .scope import Fact


@dataclass(frozen=True)
class Trial:
    """`claim` is what the kernel was asked, after abstract notation was dealt with."""

    reading: Reading
    facts: tuple[Fact, ...]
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


def trials(
    claim: str, contexts: Iterable[tuple[Fact, ...]], around: Sequence[str], declared: Mapping[t.Key, Declared]
) -> Iterator[Trial]:
    """Raises if the claim cannot be read in any context. A fact that cannot be read is only of no use."""
    errors: list[t.PrSymbolicError] = []
    tried = False
    for facts in contexts:
        try:
            for reading in readings(claim, [fact.text for fact in facts], around, declared):
                tried = True
                yield _trial(reading, facts)
        except t.PrSymbolicError as error:
            errors.append(error)
    if errors and not tried:
        raise errors[0]


def _trial(reading: Reading, facts: tuple[Fact, ...]) -> Trial:
    claim, givens = with_stated_values(peeled(_counted(reading.claim)), reading.reader.givens)
    usual = list(conventions(claim, givens))
    givens = givens.plus(*(given for each in usual for given in each.givens))
    inferred = (*reading.inferred, *(each.words for each in usual))
    if any(isinstance(part, t.Opaque) for node in (claim, *(d.body for d in givens.definitions.values())) for part in node.walk()):
        if (direct := Kernel(givens).judge(claim, explain=False)).verdict.passed:
            return Trial(reading, facts, claim, Kernel(givens), direct, inferred)
        claim, givens = as_functions(claim, givens)
    kernel = Kernel(givens)
    judgement = kernel.judge(claim, explain=False)
    if judgement.verdict is Verdict.WRONG and judgement.clash is None:
        judgement = _rounded(kernel, claim) or judgement
    for other in () if judgement.verdict.passed else same_optimum(reading.claim):
        other, known = as_functions(other, givens)
        if (shifted := Kernel(known).judge(other, explain=False)).verdict.passed:
            judgement = shifted
            break
    return Trial(reading, facts, claim, kernel, judgement, inferred)


def _counted(claim: t.Node) -> t.Node:
    r"""In `\sum_i \mu = n \mu`, the sum without limits has `n` terms."""
    bare = {part.upper for part in claim.walk() if isinstance(part, t.Fold) and part.style == "bare"}
    written = [part for part in claim.walk() if isinstance(part, t.Symbol) and part.span]
    counts = {part for part in written if part.key in (("n", 0), ("m", 0), ("N", 0)) and part.key in claim.free}
    if len(bare) == len(counts) == 1 and isinstance(invented := bare.pop(), t.Symbol) and invented not in written:
        sized = any(invented in part.declared for part in written)
        return claim if sized else t.substitute(claim, {invented: counts.pop()})
    return claim


def _rounded(kernel: Kernel, claim: t.Node) -> Judgement | None:
    """People write `1/3 = 0.33`."""
    if isinstance(claim, t.Relation) and claim.operator == "=":
        decimal = claim.right.operand if isinstance(claim.right, t.Neg) else claim.right
        if isinstance(decimal, t.Number) and "." in decimal.style and not claim.left.free:
            judgement = kernel.judge(claim.replace(operator="approx"), explain=False)
            return replace(judgement, reason=judgement.reason or "as rounded")
    return None
