"""The errors that the whole package raises."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .nodes import Node


class PrSymbolicError(Exception):
    """The base of every error that pr-symbolic raises on purpose."""


class Unsupported(PrSymbolicError):
    """Well formed, but outside what we can do. The message says why."""


class OverBudget(Unsupported):
    """The work allowed for one statement ran out."""


class ShapeError(PrSymbolicError):
    """Shapes that do not fit. `operands` are the one or two well-shaped parts of `node` that clash."""

    def __init__(self, problem: str, node: Node, *operands: Node) -> None:
        super().__init__(problem, node, *operands)
        self.problem, self.node, self.operands = problem, node, operands

    def __str__(self) -> str:
        return f"{self.problem}: {' and '.join(str(operand.shape) for operand in self.operands)}"
