"""What earlier lines lend to a line that does not simply follow from the givens."""

from dataclasses import dataclass, field

from .. import tree as t
from ..kernel import Judgement, Kernel, Verdict, combined
from ..kernel.randomness import entangled
from ..notation import Reader
from .chain import Chain
from .premises import has_equations, ranges_only

RECENT = 2  # how many lines are looked back to, which keeps long working linear


@dataclass(frozen=True)
class Earlier:
    """What a line says as a whole. `slip` is the wrong line that it is, or that it carries on from.

    `base` holds the givens under which it was compared with the line before, if it came after an `\\iff`.
    """

    premise: t.Premise
    line: int
    judgement: Judgement
    chain: Chain | None
    slip: int | None
    base: t.Givens | None = None


@dataclass
class History:
    right: list[Earlier] = field(default_factory=list)
    wrong: list[Earlier] = field(default_factory=list)
    _taken: dict[t.Node, None] = field(default_factory=dict)
    _inspected: int = 0

    def from_right_lines(self, kernel: Kernel, statement: t.Node) -> Judgement | None:
        """A small step from proved lines may be provable where the leap from the givens is not."""
        proved = [earlier for earlier in self.right[-RECENT:] if earlier.judgement.verdict is Verdict.PROVED]
        # Without its premise, a symbol that is tied to a random one would pass for a constant.
        if not proved or not has_equations(kernel.givens) or entangled(kernel.givens):
            return None
        near = Kernel(ranges_only(kernel.givens).plus(*(earlier.premise for earlier in proved)))
        step = near.judge(statement, explain=False)
        return combined([step, *(earlier.judgement for earlier in proved)]) if step.verdict is Verdict.PROVED else None

    def under_conditions(self, kernel: Kernel, statement: t.Node, reader: Reader) -> Judgement | None:
        """Working that has divided an equation by something goes on assuming that it can. An identity does not."""
        if not has_equations(kernel.givens):
            return None
        alone = Kernel(ranges_only(kernel.givens))
        for earlier in self.right[self._inspected :]:
            conditions = earlier.judgement.conditions
            if conditions and alone.judge(earlier.premise.statement, explain=False).verdict is Verdict.WRONG:
                self._taken |= dict.fromkeys(conditions)
        self._inspected = len(self.right)
        if not self._taken:
            return None
        judgement = kernel.assuming(*map(reader.premise, self._taken)).judge(statement, explain=False)
        return (
            combined([judgement, Judgement(judgement.verdict, tuple(self._taken))])
            if judgement.verdict.passed
            else None
        )

    def from_wrong_line(self, kernel: Kernel, statement: t.Node, chain: Chain | None) -> tuple[Judgement, int] | None:
        """A wrong link is not lent to its own chain, where it would pin the values and excuse a second slip."""
        for earlier in reversed(self.wrong[-RECENT:]):
            if chain and earlier.chain is chain:
                continue
            for givens in dict.fromkeys([ranges_only(kernel.givens), kernel.givens.with_premises()]):
                judgement = Kernel(givens.plus(earlier.premise)).judge(statement, explain=False)
                if judgement.verdict.passed:
                    return judgement, earlier.line
                if judgement.verdict is Verdict.WRONG:
                    break
        return None
