"""What a step is judged under."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..kernel import Judgement, Kernel, Verdict
from ..tree import ZERO, Constant, Definition, Derivative, Givens, Key, Node, Premise, Relation, Symbol, build
from .rules.facts import Facts


@dataclass(frozen=True)
class Grounds:
    """The kernel for the givens so far, and the earlier lines that the step comes from.

    A step that ends in `+ const` claims that its sides differ by something free of `variable`.
    """

    kernel: Kernel
    premises: tuple[Premise, ...] = ()
    variable: Node | None = None
    _judged: dict[Node, Judgement] = field(default_factory=dict, repr=False, compare=False)

    def claim(self, statement: Node) -> Node:
        if self.variable is None or not isinstance(statement, Relation):
            return statement
        difference = build.sub(without_const(statement.left), without_const(statement.right))
        return Relation("=", Derivative(difference, self.variable), ZERO)

    def judge(self, statement: Node, explain: bool = True) -> Judgement:
        known = self._judged.get(statement)
        if known is None or (explain and known.verdict == Verdict.WRONG):
            known = self._judged[statement] = self._assuming.judge(self.claim(statement), explain)
        return known

    @cached_property
    def _assuming(self) -> Kernel:
        return self.kernel.assuming(*self.premises) if self.premises else self.kernel


def holding(givens: Givens, held: Collection[Key], written: Sequence[Node]) -> Givens:
    """The givens without the definitions of the held symbols, unless what is written could tell the difference.

    It could if it uses what they are made of, differentiates by one of them, or if one of them is random.
    """
    if not held:
        return givens
    kept = Givens(tuple(each for each in givens if not (isinstance(each, Definition) and each.symbol.key in held)))
    made_of = Facts(givens).reach(held)
    used = Facts(kept).reach(part.key for node in written for part in node.walk() if isinstance(part, Symbol))
    trees = [*written, *(each.body for key, each in kept.definitions.items() if key in used)]
    varied = {key for tree in trees for part in tree.walk() if hasattr(part, "variable") for key in part.variable.free}
    varied |= {p.key for key, each in kept.definitions.items() if key in used for p in each.parameters}
    ingredients = {key for key in made_of - set(held) if givens.domain(key) not in ("size", "index")}
    return givens if ingredients & used or made_of & (varied | givens.laws.keys()) else kept


def without_const(node: Node) -> Node:
    return build.add(*(term for term in build.terms_of(node) if term != Constant("const")))
