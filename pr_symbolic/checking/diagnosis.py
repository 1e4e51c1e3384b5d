"""Names the slip in a wrong line."""

from dataclasses import dataclass

from ..kernel import Judgement, Kernel
from ..notation import Reader
from ..tree import Node
from .report import Diagnosis, Mistake


@dataclass(frozen=True)
class Slip:
    """A `statement` of the line `text`, and the `claim` about it that `kernel` found wrong.

    `before` is the equation that the line follows. A statement that `continues` a chain has its left side from there.
    """

    text: str
    statement: Node
    claim: Node
    kernel: Kernel
    judgement: Judgement
    reader: Reader
    before: Node | None
    continues: bool


def diagnose(slip: Slip) -> Diagnosis:
    if slip.judgement.clash:
        return Diagnosis(Mistake.SHAPE)
    return Diagnosis(Mistake.OTHER, slip.kernel.judge(slip.claim).counterexample)
