"""Looks for a usual condition under which a refuted step holds after all."""

from __future__ import annotations

from ... import tree as t
from ...kernel import Kernel
from ...notation.text import to_text
from ...tree.build import number
from ..report import Mistake
from .conventions import excuses
from .trials import Trial


def excuse(trial: Trial, mistake: Mistake | None) -> str:
    """A usual condition under which the step holds. It explains a near miss only if it looks like that kind of slip."""
    givens, sides = trial.kernel.givens, trial.claim.children
    for each in excuses(trial.core, givens, [trial.claim, *(one.body for one in givens.definitions.values())]):
        kernel = Kernel(givens.plus(*each.givens))
        if (mistake and mistake not in each.mimics) or not holds(kernel, trial.claim) or kernel.objection():
            continue
        # Under a condition that makes both sides vanish, any factor would do.
        if t.ZERO in sides or not holds(kernel, t.Relation("=", sides[0], t.ZERO)):
            return each.words
    for base in (t.TWO, number(10)):
        if (other := _in_base(trial.claim, base)) != trial.claim and holds(trial.kernel, other):
            return f"log is to base {to_text(base)}"
    return ""


def holds(kernel: Kernel, claim: t.Node) -> bool:
    return kernel.judge(claim, explain=False).verdict.passed


def _in_base(node: t.Node, base: t.Node) -> t.Node:
    node = node.map(lambda child: _in_base(child, base))
    return t.Call("logbase", (*node.arguments, base)) if isinstance(node, t.Call) and node.name == "log" else node
