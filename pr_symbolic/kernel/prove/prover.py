"""The ways in which a claim is put to the reasoner: as it stands, by cases of a label, and by induction."""

from collections.abc import Sequence
from functools import cache, cached_property

from ... import tree as t
from ...tree.build import add, parts_of, sub
from ...tree.scope import all_keys
from ..conditions import Condition, conditions
from . import congruence, knowledge, lemmas, signs
from .algebra import Algebra, Sign
from .equations import Hypotheses
from .lowering import Lowering
from .reasoning import Reasoner
from .vocabulary import Vocabulary

BUDGET = 50_000


class Prover:
    """Works on the core language. It errs one way only: it may fail to prove what is true."""

    def __init__(self, givens: t.Givens) -> None:
        self.givens, self.vocabulary = givens, Vocabulary(givens)
        self.ring = self.vocabulary.ring
        self._algebra = Algebra(self.ring, lambda algebra: knowledge.learn_givens(self._lowering(algebra)))
        self._plain = self._lowering(self._algebra)
        self.conditions = cache(lambda claim: conditions(claim, self.vocabulary.integers))
        self.implied = cache(self._implied)
        self.ring.work = BUDGET
        for declared in givens.declarations.values():
            if declared.domain == "index" and not declared.symbol.indices:
                upper = None if declared.upper is None else self._plain.size(declared.upper)
                self.ring.ranges[self._plain.index(declared.symbol)] = upper

    def _lowering(self, algebra: Algebra, by_cases: bool = False) -> Lowering:
        return Lowering(algebra, self.vocabulary, by_cases)

    @cached_property
    def _hypotheses(self) -> Hypotheses:
        return knowledge.hypotheses(self._plain)

    def proves(self, claim: t.Node) -> bool:
        """Whether the claim holds wherever its conditions do."""
        self.ring.refined = False
        premises = [premise.statement for premise in self.givens.premises]
        smaller = congruence.difference(claim, all_keys(*premises))
        # A step that substitutes an equation changes one place, and is much easier to prove there.
        substituted = any(isinstance(each, t.Relation) and each.operator == "=" for each in premises)
        if smaller and substituted and self._direct(*smaller, budget=BUDGET // 8):
            return True
        if self._direct(claim, budget=BUDGET) or (self.ring.refined and self._direct(claim)):
            return True
        if any(key in self.vocabulary.options for key in claim.free) and self._direct(claim, by_cases=True):
            return True
        return (smaller is not None and self._direct(*smaller)) or self._by_induction(claim)

    def contradictory(self) -> bool:
        with self.ring.attempt(BUDGET):
            return Reasoner(self._algebra, lambda: self._hypotheses).contradictory()
        return False

    def _implied(self, condition: Condition) -> bool:
        """Whether the givens alone plainly ensure a condition, wherever it is needed."""
        if condition.guards and self.implied(condition._replace(guards=())):
            return True
        with self.ring.attempt(BUDGET // 20):
            if not condition.guards:
                return _is_plain(knowledge.in_ranges(self._plain, condition.ranges), condition.statement)
            # A guard that cannot hold is one whose opposite follows from the others.
            *outer, last = condition.guards
            if isinstance(last, t.Relation) and last.operator == "<":
                lower = knowledge.under_guards(self._plain, condition._replace(guards=tuple(outer)))
                if _is_plain(lower, last.replace(operator=">=")):
                    return True
            return _is_plain(knowledge.under_guards(self._plain, condition), condition.statement)
        return False

    def leaves_no_room(self, claim: t.Node, condition: Condition) -> bool:
        """Whether a bound that the claim needs is met at its edge at best, where the claim is otherwise defined."""
        bound = condition.statement
        if not (condition.usable and isinstance(bound, t.Relation) and bound.operator in (">", ">=")):
            return False
        others = [each for each in self.conditions(claim) if each != condition and not each.narrows]
        with self.ring.attempt(BUDGET // 20):
            lower = knowledge.in_ranges(self._lowering(self._needing(others)), condition.ranges)
            return _is_plain(lower, bound.replace(operator="<="))
        return False

    def _needing(self, needed: Sequence[Condition]) -> Algebra:
        return Algebra(self.ring, lambda new: knowledge.learn_conditions(self._lowering(new), needed), self._algebra)

    def _direct(
        self, claim: t.Node, folds: Sequence[t.Fold] = (), by_cases: bool = False, budget: int = BUDGET // 3
    ) -> bool:
        """For every value of the indices of `folds`."""
        bound = {fold.index.key for fold in folds}
        needed = [c for c in self.conditions(claim) if bound.isdisjoint(c.statement.free)]
        algebra = self._needing(needed)
        lower = self._lowering(algebra, by_cases)

        def hypotheses() -> Hypotheses:
            # A sign that the claim needs may simplify the premises, which must then be read as the claim is.
            signed = any(isinstance(c.statement, t.Relation) and c.statement.operator != "!=" for c in needed)
            return knowledge.hypotheses(lower) if by_cases or signed else self._hypotheses

        reasoner = Reasoner(algebra, hypotheses)

        def holds(lower: Lowering, part: t.Node) -> bool:
            if isinstance(part, t.Relation) and part.operator in knowledge.DEFINITE:
                return lemmas.definiteness(lower, sub(part.left, part.right)) in knowledge.DEFINITE[part.operator]
            return reasoner.proves(knowledge.cases(lower, part))

        with self.ring.attempt(budget):
            inner = lower
            for fold in folds:
                plain = fold.lower == t.ONE and isinstance(fold.upper, t.Symbol) and bound.isdisjoint(fold.upper.free)
                inner = knowledge.in_ranges(inner, [(fold.index, fold.upper if plain else None)])
            return all(holds(inner, part) for part in parts_of(claim))
        return False

    def _by_induction(self, claim: t.Node) -> bool:
        """On the upper limit of a sum or a product, where nothing else that is given or needed involves it."""
        limits = [part.upper for part in claim.walk() if isinstance(part, t.Fold)]
        sizes = [symbol for limit in limits for key, symbol in limit.free.items() if key in claim.free]
        if not isinstance(claim, t.Relation) or claim.operator != "=" or not sizes or self.vocabulary.entangled:
            return False
        size = sizes[0]
        involved = [
            *(each for part in claim.walk() if isinstance(part, t.Symbol | t.Table) for each in part.declared),
            *(declared.upper for declared in self.givens.declarations.values() if declared.upper is not None),
            *(parameter for law in self.givens.laws.values() for parameter in law.parameters),
            *(condition.statement for condition in self.conditions(claim) if not self.implied(condition)),
        ]
        if self.givens.domain(size.key) not in ("size", "natural") or any(size.key in node.free for node in involved):
            return False
        kept = [premise for premise in self.givens.premises if size.key not in all_keys(premise.statement)]
        if len(kept) < len(self.givens.premises) and self.conditions(claim):
            return False
        base, step = (Prover(self.givens.with_premises(*kept, *more)) for more in ((), (t.Premise(claim),)))
        return base._direct(t.substitute(claim, {size: t.ONE})) and step._direct(
            t.substitute(claim, {size: add(size, t.ONE)})
        )


def _is_plain(lower: Lowering, statement: t.Node) -> bool:
    """Whether a relation follows from signs alone."""
    match statement:
        case t.Relation("!=", t.Call("det", (matrix,)), _) if lemmas.definiteness(lower, matrix) == Sign.POSITIVE:
            return True
        case t.Relation(operator, left, t.ZERO):
            return lemmas.definiteness(lower, left) in (knowledge.SIGNS | knowledge.DEFINITE)[operator]
    return all(signs.sign(lower.algebra, poly) in sign for poly, sign in knowledge.cases(lower, statement)[0])
