"""Turns a failing point into a counterexample that a person can redo by hand."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from flint import arb, ctx, fmpq

from ... import tree as t
from ...tree import Key, Node, OverBudget, Unsupported
from ...tree.build import number
from ..verdicts import Counterexample, Scalar, Value
from . import truth
from .chance import OUTCOMES
from .evaluator import Binding, Evaluator
from .goals import relations_in
from .grids import Grid, entries_of, like
from .instances import instantiate
from .outcomes import PRECISE, WORKING, Meter, NoValue, Quantity
from .plan import SYMMETRIC
from .points import Point
from .scalars import HALF, fraction, is_exact
from .solver import satisfies
from .trial import Outcome, Trial
from .variants import Cell, Variant

_PLAINEST = (1, 0, 2, -1, 3, -2, HALF, 4, -3, -HALF, 5, 10, fmpq(1, 4), fmpq(1, 10))
_SHRINKING, _SHOWING = 40_000, 600_000
_ATTEMPTS = 60
_READABLE_BITS = 40
_DIGITS = 6


class Shrinker:
    def __init__(self, trial: Trial, point: Point, outcome: Outcome) -> None:
        self._trial, self._point, self._outcome = trial, point, outcome
        self._meter = Meter(_SHRINKING)

    def counterexample(self) -> Counterexample:
        try:
            self._accept(self._point.changed({}), keep=self._point)
            self._redraw()
            self._simplify()
        except OverBudget:
            pass
        return _describe(self._trial, self._point, self._outcome)

    def _sizes(self, point: Point) -> dict[Cell, int]:
        return {
            cell: value for cell, value in point.cells.items() if point.plan.is_size(cell[0]) and type(value) is int
        }

    def _accept(self, candidate: Point, keep: Point | None = None) -> bool:
        """Takes a fresh point if it satisfies the givens and fails. Its cells are then just the ones that matter."""
        trial, meter = self._trial, self._meter
        if keep:
            candidate.boundaries = keep.boundaries
        try:
            constraints = instantiate(candidate, trial.conditions, trial.nodes, meter)
        except NoValue:
            return False
        if not satisfies(candidate, constraints, meter, trusted=keep is not None):
            return False
        if (outcome := trial.at(candidate, meter)).result != "failed":
            return False
        if (
            keep
            and self._point is not keep
            and sum(self._sizes(candidate).values()) > sum(self._sizes(self._point).values())
        ):
            return False
        self._point, self._outcome = candidate, outcome
        return True

    def _try(self, variant: Variant) -> bool:
        point = self._trial.point(variant, (), self._meter)
        if point is None or self._trial.at(point, self._meter).result != "failed":
            return False
        return self._accept(point.changed({}), keep=point)

    def _redraw(self) -> None:
        """Looks for a failure among small sizes and whole numbers, then lowers each size in turn."""
        own = self._point.variant
        largest = max(self._sizes(self._point).values(), default=0)
        if not largest and all(c.role == "built" for c in self._trial.conditions) and len(self._point.cells) < 4:
            return
        for size in range(1, min(largest, 3) + 1) if largest else (1,):
            seeds = ((own.seed, "ones"), (own.seed, "plain"), (own.seed + 1, "plain"), (own.seed + 2, "whole"))
            variants = [own._replace(seed=s, palette=p, sizes=(size,), constants=()) for s, p in seeds]
            if any(map(self._try, [*variants, own._replace(sizes=(size,))])):
                break
        for cell in self._sizes(self._point):
            while (sizes := self._sizes(self._point)).get(cell, 1) > 1:
                base = self._point.variant._replace(pins=tuple({**sizes, cell: sizes[cell] - 1}.items()))
                variants = [base, *(base._replace(seed=base.seed + k, palette="plain") for k in (1, 2))]
                if not any(map(self._try, variants)) or self._sizes(self._point).get(cell, 1) >= sizes[cell]:
                    break

    def _simplify(self) -> None:
        """Replaces one number at a time by a plainer one, the least plain first."""
        attempts = _ATTEMPTS
        for _, cell, places in sorted(self._numbers(), key=lambda found: -found[0]):
            for plain in _PLAINEST:
                value = self._point.cells.get(cell)
                if value is None or entries_of(value)[places[0]] == plain:
                    break
                if type(plain) is not int and self._point.plan.domains.get(cell[0], "real") != "real":
                    continue
                if (attempts := attempts - 1) < 0:
                    return
                entries = [plain if k in places else x for k, x in enumerate(entries_of(value))]
                if self._accept(self._point.changed({cell: like(value, entries)})):
                    break

    def _numbers(self) -> Iterator[tuple[int, Cell, tuple[int, ...]]]:
        point = self._point
        for cell, value in list(point.cells.items()):
            if (
                cell in point.derived
                or cell[0][1] < 0
                or point.plan.domains.get(cell[0], "real") not in ("real", "integer")
            ):
                continue
            symmetric = any(recipe.kind in SYMMETRIC for recipe in point.plan.recipes.get(cell[0], ()))
            for k, x in enumerate(entries_of(value)):
                mirror = k % value.width * value.width + k // value.width if symmetric else k
                if mirror >= k and is_exact(x):
                    yield _PLAINEST.index(x) if x in _PLAINEST else len(_PLAINEST), cell, (k, mirror)


def shown(value: Quantity, digits: int = _DIGITS) -> Value:
    if type(value) is Grid:
        return tuple(tuple(_scalar(x, digits) for x in row) for row in value.rows)
    return _scalar(value, digits)


def _scalar(x: Quantity, digits: int) -> Scalar:
    if is_exact(x) and fmpq(x).height_bits() <= _READABLE_BITS + 4 * (digits - _DIGITS):
        return fraction(x)
    with ctx.workprec(WORKING + 4 * digits):
        ball = arb(x)
        if not ball.is_finite():
            return "∞" if ball > 0 else "-∞"
        if ball.contains(0):
            return Fraction(0)
        mantissa, mark, exponent = ball.mid().str(digits, radius=False).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + mark + exponent


def _describe(trial: Trial, found: Point, outcome: Outcome) -> Counterexample:
    point, meter = found.changed({}), Meter(_SHOWING)
    point.boundaries = found.boundaries
    claim = outcome.tested or trial.claim
    evaluator = Evaluator(point, meter, dict[Key, Binding](outcome.indices))
    with ctx.workprec(WORKING):
        relation = _culprit(evaluator, claim)
    left, right = _sides(evaluator, relation)
    notes = [] if claim == trial.nodes[0] else ["the terms that both sides share are left out"]
    try:
        needed = [c for c in instantiate(point, trial.conditions, trial.nodes, meter) if c.role != "built"]
        satisfies(point, needed, meter)
    except (NoValue, OverBudget):
        pass
    values = [(trial_symbol(trial, key), shown(index)) for key, index in outcome.indices]
    notes += _notes(point, trial)
    for (key, indices), value in point.cells.items():
        spread = any(other == key and len(longer) > key[1] for other, longer in point.cells)
        if key[1] >= 0 and not spread and (key, indices) not in point.stand_ins and key not in dict(outcome.indices):
            values.append((point.symbols[key].replace(indices=tuple(map(number, indices))), shown(value)))
    first = {key: k for k, key in enumerate(dict.fromkeys([*claim.free, *(symbol.key for symbol, _ in values)]))}

    def place(item: tuple[t.Symbol, Value]) -> tuple[object, ...]:
        key = item[0].key
        return not point.plan.is_size(key), first[key], [t.build.rational(index) for index in item[0].indices]

    return Counterexample(tuple(sorted(values, key=place)), left, right, tuple(notes))


def trial_symbol(trial: Trial, key: Key) -> t.Symbol:
    return next(node.free[key] for node in trial.nodes if key in node.free)


def _culprit(evaluator: Evaluator, claim: Node) -> t.Relation:
    """The first relation that fails, in the first part that does."""
    if isinstance(claim, t.And):
        for part in claim.parts:
            try:
                if not truth.holds(evaluator, part, 64):
                    return _culprit(evaluator, part)
            except NoValue:
                continue
    if isinstance(claim, t.Or):
        return _culprit(evaluator, claim.parts[0])
    return next(iter(relations_in(claim)), t.Relation("=", t.Indicator(claim), t.ONE))


def _sides(first: Evaluator, relation: t.Relation) -> tuple[Value, Value]:
    """With enough digits to tell them apart."""
    sides: tuple[Value, Value] = ("?", "?")
    for precision in (WORKING, 3 * PRECISE):
        evaluator = Evaluator(first.point, first.meter, dict(first.scope)) if precision > WORKING else first
        try:
            with ctx.workprec(precision):
                left, right = evaluator.value(relation.left), evaluator.value(relation.right)
                if type(left) is not type(right) and Grid in (type(left), type(right)):
                    left, right = (
                        x if type(x) is Grid else evaluator.zeros(relation.right if x is left else relation.left)
                        for x in (left, right)
                    )
                apart = any(abs(a - b) > 0 for a, b in zip(entries_of(left), entries_of(right), strict=True))
        except (NoValue, Unsupported):
            continue
        digits = _DIGITS
        while (sides := (shown(left, digits), shown(right, digits))) and apart and digits < 2000:
            if _rounded(left, digits) != _rounded(right, digits):
                return sides
            digits += 1 + digits // 3
        if relation.operator != "=" or evaluator.estimated:
            break
    return sides


def _rounded(value: Quantity, digits: int) -> list[str]:
    with ctx.workprec(WORKING + 4 * digits):
        return [arb(x).mid().str(digits, radius=False) for x in entries_of(value)]


def _notes(point: Point, trial: Trial) -> Iterator[str]:
    def name(key: Key, indices: tuple[int, ...]) -> str:
        return key[0].lstrip("\\") + ("_" + ",".join(map(str, indices)) if indices else "")

    def text(value: Quantity) -> str:
        entries = [str(_scalar(x, _DIGITS)) for x in entries_of(value)]
        return f"({', '.join(entries)})" if type(value) is Grid else entries[0]

    for cell, function in point.stand_ins.items():
        yield function.describe(name(*cell), [text(x) for x in entries_of(point.cells[cell])])
    members: dict[str, list[int]] = {}
    outcomes: dict[Cell, dict[int, Quantity]] = {}
    for (key, indices), value in sorted(point.cells.items(), key=lambda item: item[0]):
        if key[1] < 0:
            label = name(key, (value,) if key[1] < -1 else ())
            members.setdefault(label, []).extend(indices if key[1] < -1 or value == 1 else ())
        elif len(indices) > key[1]:
            own = key, indices[:-1]
            outcomes.setdefault(own, {0: point.cells[own]} if own in point.cells else {})[indices[-1]] = value
    for label, elements in sorted(members.items()):
        yield f"{label} = {{{', '.join(map(str, elements))}}}"
    if outcomes:
        yield f"there are {len(OUTCOMES)} outcomes, with probabilities {', '.join(map(str, OUTCOMES))}"
    for cell, taken in outcomes.items():
        yield f"{name(*cell)} takes the values {', '.join(map(text, taken.values()))}"
    if any(isinstance(part, t.Expectation) for part in trial.claim.walk()):
        for law in point.plan.laws_behind(trial.claim):
            if law.distribution == "moments":
                what = "each uncorrelated part of " * (not law.symbol.is_scalar) + name(law.symbol.key, ())
                yield f"{what} takes two values, one of them {point.skew(law.symbol)} above its mean"
