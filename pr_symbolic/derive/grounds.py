"""What a step is judged under."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..tree import ZERO, Constant, Derivative, Node, Premise, Relation, build

if TYPE_CHECKING:
    from ..kernel import Judgement, Kernel


@dataclass(frozen=True)
class Grounds:
    """The kernel for the givens so far, and the earlier lines that the step comes from.

    A step that ends in `+ const` claims that its sides differ by something free of `variable`.
    """

    kernel: Kernel
    premises: tuple[Premise, ...] = ()
    variable: Node | None = None

    def claim(self, statement: Node) -> Node:
        if self.variable is None or not isinstance(statement, Relation):
            return statement
        difference = build.sub(without_const(statement.left), without_const(statement.right))
        return Relation("=", Derivative(difference, self.variable), ZERO)

    def judge(self, statement: Node) -> Judgement:
        return (self.kernel.assuming(*self.premises) if self.premises else self.kernel).judge(self.claim(statement))


def without_const(node: Node) -> Node:
    return build.add(*(term for term in build.terms_of(node) if term != Constant("const")))
