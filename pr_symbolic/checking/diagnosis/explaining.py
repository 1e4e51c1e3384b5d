"""Decides which explanation of a wrong line is the best, by trying them in order."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from ... import tree as t
from ...kernel import Kernel, Verdict
from ...notation.reading.knowledge import shape_or_none
from ...notation.text import to_text
from ...tree.build import rational
from ..premises import ranges_only
from ..report import Mistake
from . import solutions
from .conditions import Conditions
from .edits import ONE_TOKEN, SOLVED, edits
from .edits.scalars import absolute_values
from .misreadings import Misreadings
from .places import Edit, size
from .probes import is_inequality
from .repairs import Search, explained
from .rounding import rounded
from .sieve import Sieve
from .slip import Explanation, Slip

# A matrix with one of these names is nearly always meant to be symmetric, though nobody said so.
_USUALLY_SYMMETRIC = ("S", r"\Sigma", r"\Lambda", "C", "K", "H")


def explain(slip: Slip) -> Explanation:
    case = _Case(slip)
    if clash := slip.judgement.clash:
        return case.ill_shaped(clash)
    if slip.claim != slip.statement:
        return case.narrowed() if slip.continues else case.gained()
    return (
        rounded(case.search)
        or case.direction()
        or case.lost_root()
        or case.region()
        or case.false_law()
        or case.slip_of_the_pen()
        or case.structure()
        or case.larger_slip()
        or case.unexplained()
    )


def _true_if(condition: str, edit: Edit | None = None) -> Explanation | None:
    return Explanation(Mistake.DOMAIN, f"true if {condition}", edit) if condition else None


class _Case:
    def __init__(self, slip: Slip) -> None:
        self.slip, self.search = slip, Search(slip)
        self.misreadings = Misreadings(self.search)
        self.plain = Sieve(slip.kernel, slip.statement)

    @cached_property
    def conditions(self) -> Conditions:
        return Conditions(self.slip)

    @cached_property
    def copy(self) -> Edit | None:
        """The one-token edit that gives back the previous side, where no other edit mends the line."""
        edit = None if self.search.repair else self.search.restating
        return edit if edit and edit.cost <= ONE_TOKEN and self.search.sieve.passes(edit.applied()) else None

    def _passing(self, candidates: Iterable[Edit]) -> Edit | None:
        return next((edit for edit in candidates if self.plain.lets_through(edit.applied())), None)

    def ill_shaped(self, clash: t.ShapeError) -> Explanation:
        shapes = ", and ".join(f"{to_text(operand)} is {operand.shape}" for operand in clash.operands)
        edit = (self.search.repair or self.copy) if isinstance(self.slip.statement, t.Statement) else self._only_fit()
        return Explanation(Mistake.SHAPE, f"{shapes}; {explained(edit).hint}" if edit else shapes, edit)

    def _only_fit(self) -> Edit | None:
        """An opening expression has no value to match, so an edit is offered only if no other as small fits."""
        small = (edit for edit in edits(self.search.places, self.search.stock) if edit.mistake is Mistake.TRANSPOSE)
        fitting = [edit for edit in small if edit.cost <= 1 and shape_or_none(edit.applied())]
        return fitting[0] if len(fitting) == 1 else None

    def narrowed(self) -> Explanation:
        """Each link holds where it is defined, but the ends of the chain differ."""
        hint = "an earlier step holds only for some values"
        return _true_if(self.conditions.region()) or Explanation(Mistake.DOMAIN, hint)

    def gained(self) -> Explanation:
        """The statement follows from the line before, but that line does not follow from it."""
        slip = self.slip
        for edit in solutions.turnings(slip):
            mended = edit.applied()
            if slip.is_reversible(mended) and slip.supposing(slip.claim).judge(mended, explain=False).verdict.passed:
                return explained(edit)
        forward = Search(replace(slip, claim=slip.statement, kernel=slip.supposing(slip.claim)))
        if forward.sieve.misses_the_boundary and (repair := forward.repair) and slip.is_reversible(repair.applied()):
            return explained(repair)
        return Explanation(Mistake.OTHER, "this step cannot be reversed: write ⇒, and check each solution at the end")

    def direction(self) -> Explanation | None:
        edit = self._passing(solutions.turnings(self.slip))
        return edit and explained(edit)

    def lost_root(self) -> Explanation | None:
        slip, source = self.slip, self.slip.source
        if source is None or not isinstance(slip.statement, t.Relation | t.Or):
            return None
        if is_inequality(slip.statement):
            solved = len(source.free) == 1 or isinstance(slip.statement.children[0], t.Symbol)
            return solutions.lost_root(slip, self.plain, self.search.sieve) if solved else None
        if (split := solutions.split_product(slip)) or not self._is_too_narrow(source):
            return split
        found, condition = solutions.lost_root(slip, self.plain, self.search.sieve), self.conditions.region()
        cancelled = "≠" in condition and len(source.free) > 1
        if found and (not cancelled or len(slip.statement.free) == len(source.free)):
            return found
        if cancelled:
            return _true_if(f"{condition}: a factor that may be zero does not cancel")
        lost = Explanation(Mistake.LOST_ROOT, "the line before has a solution that this one has not")
        return self.structure() or lost

    def _is_too_narrow(self, source: t.Node) -> bool:
        """Whether the statement gives back its source, which is an equation and no identity."""
        alone = Kernel(ranges_only(self.slip.kernel.givens)).judge(source, explain=False)
        return alone.verdict is Verdict.WRONG and self.misreadings.converse.lets_through(source)

    def region(self) -> Explanation | None:
        slip, search = self.slip, self.search
        if slip.judgement.variable is not None or search.sieve.misses_the_boundary:
            return None
        if condition := self.conditions.region():
            if is_inequality(slip.statement):
                return _true_if(condition)
            if search.repair and search.repair.cost < SOLVED:
                return None
            return _true_if(condition, search.first(sorted(absolute_values(search.places), key=lambda edit: edit.cost)))
        return _true_if(self.conditions.whole_number())

    def false_law(self) -> Explanation | None:
        """A slip of the pen is likelier than a false law, unless it is only a number that can be made to fit."""
        if is_inequality(self.search.sieve.probe(self.slip.statement)) or not (found := self.misreadings.false_law()):
            return None
        edit = self.search.repair
        if edit and edit.cost <= ONE_TOKEN:
            if edit.place.role == "exponent":
                return Explanation(edit.mistake, found.hint, edit)
            if edit.mistake is Mistake.SIGN or rational(edit.place.node) is None:
                return None
        elif edit and edit.mistake is not Mistake.TERM:
            edit = None
        return found._replace(edit=edit or self._passing(solutions.bounds(self.slip)))

    def slip_of_the_pen(self) -> Explanation | None:
        edit = self.search.repair or self.copy
        if edit is None or edit.cost > ONE_TOKEN:
            return None
        found = explained(edit)
        if edit.mistake is Mistake.TRANSPOSE and (condition := self.conditions.symmetry()):
            name = next(iter(edit.place.node.free.values())).name.partition("_")[0]
            if size(edit.place.node) <= 2 and name in _USUALLY_SYMMETRIC:
                return _true_if(condition, edit)
            return found._replace(hint=f"{found.hint}; as it stands, the line is true if {condition}")
        if edit is self.copy and edit.mistake is Mistake.TERM:
            return self.structure() or found
        return self._with_cause(found) if edit.cost >= SOLVED else found

    def _with_cause(self, found: Explanation) -> Explanation:
        """A wrong number or term may be the effect of a sign or a limit misread on the line before."""
        previous = self.slip.previous
        kinds = [Mistake.SIGN] if previous.free else []
        kinds += [Mistake.INDEX] if any(isinstance(node, t.Fold) for node in previous.walk()) else []
        cause = self.misreadings.misread(kinds, SOLVED) if found.mistake not in kinds else None
        return found._replace(mistake=cause.mistake, hint=f"{found.hint}: {cause.hint}") if cause else found

    def structure(self) -> Explanation | None:
        if self.slip.judgement.variable is not None:
            return None
        return _true_if(self.conditions.symmetry() or self.conditions.structure(), self.search.repair)

    def larger_slip(self) -> Explanation | None:
        if edit := self.search.repair:
            return self._with_cause(explained(edit))
        if edit := self.search.restating:
            return explained(edit)._replace(edit=None)
        return None if is_inequality(self.slip.statement) else self.misreadings.misread(list(Mistake), cost=2.6)

    def unexplained(self) -> Explanation:
        slip = self.slip
        if (variable := slip.judgement.variable) is not None:
            what = "ratio" if getattr(slip.statement, "operator", "") == "propto" else "difference"
            return Explanation(Mistake.TERM, f"the {what} of the two sides still depends on {to_text(variable)}")
        if slip.source is None and any(
            isinstance(n, t.Derivative | t.Integral | t.Limit) for n in slip.previous.walk()
        ):
            return Explanation(Mistake.RULE, "no small change mends this, so look again at the rule that was used")
        if slip.source is None and is_inequality(slip.statement):
            return Explanation(Mistake.RULE, "this inequality does not hold in general")
        if slip.source is None and not slip.continues and len(slip.statement.free) == 1:
            return Explanation(Mistake.OTHER, "if this is an equation to solve, make it a given")
        return Explanation(Mistake.OTHER, "")
