"""An optimum at a kink or on an edge, for one scalar unknown: it lies where the slope changes its sign."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ... import tree as t
from ...tree import build
from ...tree.scope import all_keys, fresh
from ..line import Line
from ..rules.sides import multiply
from ..rules.simplify import simplify
from ..rules.sums import split_sums
from ..rules.terms import Term, terms_in
from ..wording import listed, maths
from .cases import Case, balanced, hand_over, solved_cases
from .convexity import bending, extremum, signed
from .derivatives import derivative
from .domain import has_jumps, is_affine
from .kinks import Edge, NumberLine, has_kinks
from .lagrangian import as_equation
from .points import denial, plainest
from .problem import Problem, zero

_THEOREM = "the first-order condition"
_MOST_KINKS = 12


def piecewise(problem: Problem, function: Line, sign: int, domain: Sequence[t.Node]) -> bool:
    """Whether the optimum was found this way. If not, no step is left behind."""
    d, unknown, kinked = problem.notebook, problem.unknowns[0], has_kinks(problem, function.right)
    bounds = [*domain, *(each.statement for each in problem.constraints)]
    closed = any(isinstance(each, t.Relation) and each.operator in ("<=", ">=") for each in bounds)
    # Multipliers are the textbook's way with a few constraints on a smooth function.
    edged = closed and all(each.every for each in problem.constraints)
    if problem.unknowns[1:] or unknown.node != unknown.symbol or not unknown.node.is_scalar:
        return False
    if not (kinked or edged) or has_jumps(problem, function.right):
        return False
    mark = len(d.items)
    try:
        _Slope(problem, function, sign, bounds).derive(kinked)
    except t.Unsupported:
        del d.items[mark:]
        return False
    return True


class _Slope:
    """`provided` is what the argument asks of the data, such as that the weight of a kink is not negative."""

    def __init__(self, problem: Problem, function: Line, sign: int, bounds: Sequence[t.Node]) -> None:
        self.problem, self.d, self.sign, self.bounds = problem, problem.notebook, sign, bounds
        self.line, self.x, self.provided = NumberLine(problem), problem.unknowns[0].symbol, list[t.Node]()
        self.lower, self.upper = self.line.edges(bounds)
        self.slope = derivative(problem, function, self.x)
        self.value = problem.written_out(self.slope.right)
        if any(part.key == self.x.key and part != self.x for part in self.value.walk() if isinstance(part, t.Symbol)):
            raise t.Unsupported("the members of the family are coupled")

    def derive(self, kinked: bool) -> None:
        folds = (part for part in self.value.walk() if isinstance(part, t.Fold))
        if not kinked:
            cases = self._at_an_edge()
        elif any(fold.index.key in place.free for fold in folds for place in self.line.places(fold.body)):
            cases = [self._among_samples()]
        else:
            cases = self._by_pieces()
        if not cases:
            raise t.Unsupported("the slope does not change its sign")
        certain = [case for case in cases if not case.tests]
        hand_over(self.problem, certain[:1] or cases, self.sign, _THEOREM, self.provided)

    def _at_an_edge(self) -> list[Case]:
        """A smooth function that only rises or only falls."""
        self._require_continuous(self.value)
        inside = self.problem.supposing(self.bounds)
        for edge, direction in ((self.lower, self.sign), (self.upper, -self.sign)):
            if edge and edge.closed and self.d.proves(claim := signed(self.value, direction, strict=False), inside):
                self.d.deduce(claim, "The slope keeps its sign throughout the range.", using=inside, name="curvature")
                return [Case([self._lies_at(edge.place, f"So the {extremum(self.sign)} is on this edge.")], [])]
        return []

    def _by_pieces(self) -> list[Case]:
        line, lower, upper = self.line, self.lower, self.upper
        if len(places := line.places(self.value)) > _MOST_KINKS:
            raise t.Unsupported("there are too many kinks")
        passed = [place for place in places if lower and line.precedes(place, lower.place)]
        places = [p for p in places if p not in passed and not (upper and line.precedes(upper.place, p))]
        ends = [lower, *(Edge(place, closed=True) for place in line.in_order(places)), upper]
        pieces: list[tuple[Line, list[t.Node]]] = []
        for start, end in pairwise(ends):
            passed += [start.place] if start else []
            limits: list[t.Node] = [t.Relation(">", self.x, start.place)] if start else []
            limits += [t.Relation("<", self.x, end.place)] if end else []
            pieces.append((self._piece(line.piece(self.value, passed.__contains__), limits), limits))
        slopes = [None, *(each.right for each, _ in pieces), None]
        sides = [[self._at(slope, end) for slope in slopes[k : k + 2]] for k, end in enumerate(ends)]
        for end, (before, after) in zip(ends, sides, strict=True):
            if end and before and after:
                jump = simplify(build.sub(after, before), self.problem.facts)
                self._bends(jump, f"The slope jumps by this at {maths(t.Relation('=', self.x, end.place))}.")
        flat = " Where it is zero over a whole piece, any point of that is as good." * (t.ZERO in slopes)
        self.d.note(f"So the function is {bending(self.sign)}, and is best where its slope changes sign.{flat}")
        cases = [case for k, piece in enumerate(pieces) for case in self._inside(*piece, sides[k][1], sides[k + 1][0])]
        return cases + [case for end, pair in zip(ends, sides, strict=True) for case in self._at_an_end(end, *pair)]

    def _at(self, slope: t.Node | None, end: Edge | None) -> t.Node | None:
        """Only a linear slope is sure to have a value at an end that is left out."""
        return (
            self.line.at(slope, end.place) if slope and end and (end.closed or is_affine(self.problem, slope)) else None
        )

    def _piece(self, value: t.Node, limits: list[t.Node]) -> Line:
        self._require_continuous(value)
        inside, statement = self.problem.supposing(limits), t.Relation("=", self.slope.left, value)
        why = f"Where {listed(limits)}, this is" if limits else "The kinks cancel."
        line = self.d.deduce(statement, why, using=inside, name="differentiate")
        if (bend := self.line.rate(value)) != t.ZERO:
            self._bends(bend, "The second derivative there has this sign.", inside)
        return line

    def _inside(self, slope: Line, limits: list[t.Node], first: t.Node | None, last: t.Node | None) -> Iterator[Case]:
        """The stationary point of one piece. A linear slope has it just where its ends differ in sign."""
        d, problem, mark = self.d, self.problem, len(self.d.items)
        ends = [signed(end, way, strict=True) for end, way in ((first, -self.sign), (last, self.sign)) if end]
        if not problem.moves(slope.right) or (tests := self._tests(ends)) is None:
            return
        if not is_affine(problem, slope.right):
            tests = [*limits, *self.bounds]
        every = [index.name for index in problem.unknowns[0].indices]
        flat = d.assume(zero(slope.right), f"Suppose that {slope} is zero.", every=every)
        equation = as_equation(problem, flat, problem.unknowns[0].indices, problem.unknowns[0])
        if not (cases := list(solved_cases(problem, [equation], problem.unknowns, self.bounds, tests))):
            del d.items[mark:]
        yield from cases

    def _at_an_end(self, end: Edge | None, before: t.Node | None, after: t.Node | None) -> Iterator[Case]:
        asked = [signed(slope, way, strict=False) for slope, way in ((before, -self.sign), (after, self.sign)) if slope]
        if end and end.closed and (tests := self._tests(asked)) is not None:
            where = "The slope changes sign here" if before and after else "The slope points at this edge"
            yield Case([self._lies_at(end.place, f"{where}{f' if {listed(tests)}' if tests else ''}.")], tests)

    def _among_samples(self) -> Case:
        """Each sample adds a kink to a function that is straight between them, so the optimum is a quantile."""
        facts, line = self.problem.facts, self.line
        sums = [part for part in self.value.walk() if isinstance(part, t.Fold) and self.problem.moves(part)]
        fold, (place, *others) = sums[0], line.places(sums[0].body)
        if others or self.bounds or fold.operator != "sum" or fold.where is not None:
            raise t.Unsupported("the kinks are not one for each sample")
        jumps = []
        for term in (term for term in terms_in(self.value) if self.problem.moves(term.node)):
            jumps.append(self._jump(term, fold, place))
        first, last = (split_sums(each, facts) for each in line.outer_pieces(self.value))
        jump = simplify(build.add(*jumps), facts)

        def risen(point: t.Node) -> t.Node:
            step = build.mul(jump, t.Indicator(t.Relation("<=", place, point)))
            return split_sums(fold.replace(body=step), facts)

        why = f"The slope jumps as {maths(self.x)} passes each {maths(place)}."
        between = self.problem.supposing([t.Relation("!=", place, self.x)])
        self.slope.rewrite(build.add(risen(self.x), *build.terms_of(first)), why, using=between)
        self._bends(jump, f"Each jump has this sign, so the function is {bending(self.sign)}.")
        self._bends(build.neg(first), f"Before the first sample the slope is {maths(first)}.")
        self._bends(last, f"After the last it is {maths(last)}, so it passes zero.")
        other = fresh(fold.index, self.problem.taken | all_keys(self.value))
        sample = t.substitute(place, {fold.index: other})
        reached = t.Relation(">=" if self.sign > 0 else "<=", risen(sample), simplify(build.neg(first), facts))
        left = Term.of(reached.left)
        scale = Term(
            left.coefficient, tuple(each for each in left.scalars if each[1] < 0 and facts.is_positive(each[0]))
        )
        reached = multiply(reached, facts, (scale**-1).node)
        quantile = t.Fold("min", other, fold.lower, fold.upper, sample, reached)
        why = "So take the first sample at which it reaches zero. If it is just zero there, the next is as good."
        return Case([self._lies_at(quantile, why)], [])

    def _jump(self, term: Term, fold: t.Fold, place: t.Node) -> t.Node:
        """By how much one term of the slope changes at the general sample of this sum."""
        match [power for power in term.scalars if self.problem.moves(power[0])]:
            case [(t.Fold() as own, 1) as power] if own.replace(index=fold.index, body=fold.body) == fold:
                body = t.substitute(own.body, {own.index: fold.index})
                before, after = self.line.outer_pieces(body)
                inner = any(isinstance(part, t.Fold) and self.problem.moves(part) for part in body.walk())
                if self.line.places(body) == [place] and not (inner or any(map(self.problem.moves, (before, after)))):
                    scale = replace(term, scalars=tuple(each for each in term.scalars if each != power))
                    return build.mul(scale.node, build.sub(after, before))
        raise t.Unsupported("the function is not straight between its kinks")

    def _bends(self, change: t.Node, reason: str, inside: Sequence[Line] = ()) -> None:
        """Shows that a change in the slope has the sign of the optimum, or asks that of the data."""
        claim = signed(change, self.sign, strict=False)
        if self.d.proves(claim, using := [*inside, *self.problem.supposing(self.provided)]):
            self.d.deduce(claim, reason, using=using, name="curvature")
        elif self.problem.moves(claim) or (tests := self._tests([claim])) is None:
            raise t.Unsupported(f"the function was not shown to be {bending(self.sign)}")
        else:
            self.d.assume(claim, f"{reason} We suppose so.")
            self.provided += tests

    def _tests(self, asked: Sequence[t.Relation]) -> list[t.Node] | None:
        """What is left to ask of the data, or None if no data can meet it."""
        known = self.problem.supposing(self.provided)
        if any(self.d.proves(denial(each), known) for each in asked):
            return None
        left = (each for each in asked if not self.d.proves(each, known))
        return [balanced(plain) for each in left for plain in plainest(each, self.problem.facts)]

    def _require_continuous(self, slope: t.Node) -> None:
        conditions = self.d.judge(t.Relation("=", slope, slope), self.problem.supposing(self.bounds)).conditions
        if has_kinks(self.problem, slope) or has_jumps(self.problem, slope) or any(map(self.problem.moves, conditions)):
            raise t.Unsupported("the slope is not continuous")

    def _lies_at(self, place: t.Node, reason: str) -> Line:
        return self.d.cite(_THEOREM, t.Relation("=", self.x, place), reason)
