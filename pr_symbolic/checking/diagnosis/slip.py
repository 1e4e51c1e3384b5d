"""What a diagnosis starts from, and what it finds."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ... import tree as t
from ...kernel import Judgement, Kernel
from ...notation import Reader
from ..premises import is_range, ranges_only
from ..report import Mistake
from .places import Edit


@dataclass(frozen=True)
class Slip:
    """A `statement` of the line `text`, and the `claim` about it that `kernel` found wrong.

    `before` is the equation that the line follows. A statement that `continues` a chain has its left side from there.
    """

    text: str
    statement: t.Node
    claim: t.Node
    kernel: Kernel
    judgement: Judgement
    reader: Reader
    before: t.Node | None
    continues: bool

    @cached_property
    def source(self) -> t.Node | None:
        """The equation or inequality that the statement was worked out from, if it is not meant as an identity."""
        premises = self.kernel.givens.premises
        stated = [p.statement for p in premises if not is_range(p) or p.statement == self.before]
        after_an_arrow = self.text[: (self.statement.span or (0, 0))[0]].strip(" &")
        if self.continues or not (stated or (after_an_arrow and self.before)):
            return None
        return self.before or stated[-1]

    @property
    def previous(self) -> t.Node:
        """What the author was looking at when they wrote this."""
        return self.source or (self.statement.left if isinstance(self.statement, t.Relation) else self.statement)

    def supposing(self, statement: t.Node) -> Kernel:
        """A kernel that knows what the symbols are, and `statement`, and no more."""
        givens = ranges_only(self.kernel.givens)
        kept = (premise for premise in givens.premises if premise.statement not in (self.source, self.statement))
        return Kernel(givens.with_premises(*kept, self.reader.premise(statement)))

    def is_reversible(self, mended: t.Node) -> bool:
        """Whether the line before follows from `mended`, as it must after an `\\iff`."""
        givens = self.kernel.givens
        others = (premise for premise in givens.premises if premise.statement not in (self.before, self.statement))
        kernel = Kernel(givens.with_premises(*others, self.reader.premise(mended)))
        return self.before is None or kernel.judge(self.before, explain=False).verdict.passed


class Explanation(NamedTuple):
    """The `edit`, if there is one, makes a statement that the kernel has passed."""

    mistake: Mistake
    hint: str
    edit: Edit | None = None
