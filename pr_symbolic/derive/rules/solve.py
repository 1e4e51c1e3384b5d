"""Solve an equation one move at a time: what is linear in a scalar, a vector or a matrix, and some more in a scalar."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

from ...tree import OverBudget, Unsupported, build
from ...tree import nodes as n
from ..wording import maths
from .factor import factor_out, factored, outermost
from .facts import Facts
from .logarithms import combine_logs
from .matching import inverted, likeness, same, signature
from .powers import E, as_exponential, merge_powers, raised, root, split_powers
from .rational import lowest_terms
from .sides import cancel, lost_conditions, multiply, separate
from .simplify import length, simplify
from .squares import expose
from .terms import UNIT, Power, Term, positive_first, terms_in, total
from .tidy import as_power, collect, tidy

_ENDS: tuple[tuple[Literal["left", "right"], int], ...] = (("left", 0), ("right", -1))
_DEEPEST = 3
_LONGEST = 2000
_LONGEST_IN_A_SENTENCE = 16


class Move(NamedTuple):
    """A new line, the stable name of its rule, why it follows, and what it needs but does not write."""

    statement: n.Relation | n.Or
    rule: str
    reason: str
    provided: tuple[n.Node, ...] = ()


def solve(equation: n.Relation, facts: Facts, unknown: n.Node) -> Iterator[Move]:
    """The moves to `unknown = ...`, or to a choice of simpler equations. Some may change nothing.

    The unknown may be a power or an inverse, such as σ². It may stand under a fraction bar, or as an inverse at
    either end of a term. A scalar may also be in a quadratic, a power, an exponential or a logarithm.
    """
    if equation.operator != "=" or not facts.depends(equation, unknown):
        raise Unsupported(f"this is not an equation in {maths(unknown)}")
    for move in _Solver(facts, unknown).moves(equation, _DEEPEST):
        if length(move.statement) > _LONGEST:
            raise OverBudget(f"solving this for {maths(unknown)} gives a formula that is too long to work with")
        # Powers are worked on in pieces, and shown whole.
        yield move._replace(statement=move.statement.map(lambda side: merge_powers(side, facts)))


class _Solver:
    def __init__(self, facts: Facts, unknown: n.Node) -> None:
        self.facts, self.unknown, self.name = facts, unknown, maths(unknown)
        self.refusal = Unsupported(f"this equation is not linear in {self.name}, nor of another kind that is solved")

    def holds(self, part: n.Node) -> bool:
        return self.facts.depends(part, self.unknown)

    def moves(self, equation: n.Relation, depth: int) -> Iterator[Move]:
        equation = yield from self._cleared(equation)
        equation = _mostly_positive(separate(equation, self.facts, self.holds))
        yield Move(equation, "separate", f"Gather the terms in {self.name} on one side.")
        if not (self.unknown.is_scalar and equation.left.is_scalar):
            yield from self._of_matrices(equation)
            return
        carriers = self._carriers(equation.left)
        if len(carriers) > 1 and (joined := combine_logs(equation.left, self.facts)) != equation.left:
            equation, carriers = equation.replace(left=joined), self._carriers(joined)
            yield Move(equation, "combine_logs", "Combine the logarithms.")
        if carriers == [Term.of(self.unknown)]:
            yield from self._linear(equation, self.unknown)
        elif not depth or not carriers or not all(carrier.scalars for carrier in carriers):
            raise self.refusal
        elif len(carriers) == 1 and len(carriers[0].scalars) == 1:
            *_, isolated = self._linear(equation, carriers[0].node)
            alone = n.Relation("=", carriers[0].node, simplify(isolated.statement.children[1], self.facts))
            yield isolated._replace(statement=alone, rule="isolate")
            yield (move := self._inverted(carriers[0].scalars[0], alone.right))
            if isinstance(move.statement, n.Relation) and move.statement.left != self.unknown:
                yield from self.moves(move.statement, depth - 1)
        else:
            yield (move := self._factorised(equation) or self._quadratic(equation, carriers))
            if isinstance(move.statement, n.Relation):
                yield from self.moves(move.statement, depth - 1)

    def _opened(self, side: n.Node) -> n.Node:
        apart = split_powers(side, self.facts, self.holds) if self.unknown.is_scalar else side
        return side if same(exposed := expose(apart, self.facts, self.unknown), side, self.facts) else exposed

    def _cleared(self, equation: n.Relation) -> Generator[Move, None, n.Relation]:
        """With no bracket, sum, fraction bar or inverse around the unknown."""
        facts = self.facts
        equation = equation.map(self._opened)
        yield Move(equation, "expand", f"Multiply out the terms in {self.name}.")
        if cancelled := cancel(equation, facts, self.holds):
            equation, common, provided = cancelled
            yield Move(equation, "cancel", f"Cancel the common factor {common}.", provided)
        for _ in range(_DEEPEST):
            if (denominator := self._denominator(equation)) == n.ONE:
                break
            equation = multiply(equation, facts, denominator)
            yield Move(equation, "clear", f"Multiply both sides by {maths(merge_powers(denominator, facts))}.")
            equation = equation.map(self._opened)
            yield Move(equation, "expand", "Multiply out the brackets.")
        for side, end in _ENDS:
            ends = [as_power(t.chain[end]) for t in terms_in(equation.left) + terms_in(equation.right) if t.chain]
            if (depth := min((exponent for base, exponent in ends if base == self.unknown), default=0)) < 0:
                clearing = build.power(self.unknown, -depth)
                equation = multiply(equation, facts, clearing, side)
                yield Move(equation, "multiply", f"Multiply on the {side} by {maths(clearing)}.")
        return equation

    def _denominator(self, equation: n.Relation) -> n.Node:
        """The least product that clears the unknown from under every fraction bar, unless it is sought there."""
        sought = {base for base, exponent in Term.of(self.unknown).scalars if exponent < 0}
        deepest: dict[str, Power] = {}
        for term in terms_in(equation.left) + terms_in(equation.right):
            for base, exponent in term.scalars:
                if exponent < 0 and base not in sought and self.holds(base):
                    kind = signature(base, self.facts)
                    deepest[kind] = base, max(-exponent, deepest.get(kind, (base, -exponent))[1])
        return Term(scalars=tuple(deepest.values())).node

    def _carriers(self, side: n.Node) -> list[Term]:
        """The different products in which the unknown stands."""
        found = (Term(scalars=tuple(p for p in term.scalars if self.holds(p[0]))) for term in terms_in(side))
        return list({likeness(carrier, self.facts): carrier for carrier in found}.values())

    def _linear(self, equation: n.Relation, sought: n.Node) -> Iterator[Move]:
        equation = equation.replace(left=factor_out(equation.left, self.facts, sought))
        yield Move(equation, "factor_out", f"Factor out {maths(sought)}.")
        split = outermost(Term.of(equation.left), Term.of(sought), self.facts)
        if split is None or any(self.holds(part.node) for part in split) or (sought.is_scalar and split[0].chain):
            raise self.refusal
        yield _undo(equation, self.facts, sought, *split)

    def _of_matrices(self, equation: n.Relation) -> Iterator[Move]:
        """A power of a positive definite matrix has one such root."""
        powers = {each for term in terms_in(equation.left) for each in term.chain if self.holds(each)}
        base, times = as_power(powers.pop()) if len(powers) == 1 else (self.unknown, UNIT)
        definite = any(each.statement == n.Relation("succ", base, n.ZERO) for each in self.facts.givens.premises)
        if base != self.unknown or times == 1 or not definite:
            yield from self._linear(equation, self.unknown)
            return
        *moves, last = self._linear(equation, build.power(base, times))
        value, exponent = as_power(last.statement.children[1])
        solution = n.Relation("=", base, build.power(value, exponent / times))
        yield from (*moves, last._replace(rule="isolate"), Move(solution, "root", "Take the positive definite root."))

    def _inverted(self, carrier: Power, value: n.Node) -> Move:
        """From f(u)ᵏ = value to u."""
        (base, times), facts = carrier, self.facts
        # An even root or a real power is never negative. Undoing it would hide that, and make a root out of nothing.
        attained = (n.Relation(">=", value, n.ZERO),)
        even = attained if times.denominator % 2 == 0 else ()
        if exponential := as_exponential(base):
            below, exponent = exponential[0], Term(times) * Term.of(exponential[1])
            if not self.holds(exponent.node):
                reciprocal = n.Div(n.ONE, exponent.node, style="slash")
                return Move(n.Relation("=", below, n.Pow(value, reciprocal)), "root", "Take the root.", attained)
            if not self.holds(below):
                left = exponent if below == E else exponent * Term.of(build.call("log", below))
                logarithm = simplify(n.Call("log", (value,), style="ln"), facts)
                return Move(n.Relation("=", left.node, logarithm), "logarithm", "Take logarithms.")
        elif isinstance(base, n.Call) and base.name == "log" and times == 1:
            power = simplify(raised(E, value), facts)
            return Move(n.Relation("=", base.arguments[0], power), "exponentiate", "Exponentiate both sides.")
        elif times != 1:
            wanted = next((e for b, e in Term.of(self.unknown).scalars if b == base), UNIT)
            sought, share = self.unknown if wanted != 1 else base, wanted / times
            first = n.Relation("=", sought, root(value, share, facts))
            if share.denominator == 1:
                return Move(first, "power", f"Raise both sides to the power {maths(build.number(share))}.", even)
            if share.denominator % 2 or first.right == n.ZERO:
                return Move(first, "root", "Take the root.", even)
            if facts.is_positive(base) or wanted % 2 == 0:
                return Move(
                    first, "root", f"Take the positive root, as {maths(n.Relation('>', sought, n.ZERO))}.", even
                )
            return Move(n.Or((first, first.replace(right=build.neg(first.right)))), "roots", "Take the root.")
        raise self.refusal

    def _factorised(self, equation: n.Relation) -> Move | None:
        whole = lowest_terms(build.sub(equation.left, equation.right), self.facts)
        above = [(base, exponent) for base, exponent in whole.scalars if exponent > 0]
        moving = [(base, exponent) for base, exponent in above if self.holds(base)]
        zeros = [base for base, _ in moving if not (self.facts.is_positive(base) or as_exponential(base))]
        if not zeros or sum(exponent for _, exponent in moving) == 1:
            return None
        others = Term(scalars=tuple(power for power in above if power not in moving)).node
        parts = tuple(n.Relation("=", base, n.ZERO) for base in zeros)
        reason = f"This says that {maths(n.Relation('=', Term(scalars=tuple(moving)).node, n.ZERO))}."
        provided = tuple(lost_conditions(others, n.ONE, self.facts))
        return Move(n.Or(parts) if parts[1:] else parts[0], "factorise", reason, provided)

    def _quadratic(self, equation: n.Relation, carriers: list[Term]) -> Move:
        """a g² + b g = c."""
        facts, low = self.facts, min(carriers, key=lambda carrier: carrier.scalars[0][1])
        if len(low.scalars) != 1 or {likeness(each, facts) for each in carriers} != {
            likeness(each, facts) for each in (low, low**2)
        }:
            raise self.refusal
        terms = terms_in(equation.left)
        a, b = (
            collect(total(term * power**-1 for term in terms if not self.holds((term * power**-1).node)), facts)
            for power in (low**2, low)
        )
        radicand = simplify(build.add(n.Pow(b, n.TWO), build.mul(build.number(4), a, equation.right)), facts)
        spread = Term.of(root(radicand, Fraction(1, 2), facts))
        tops = (total([*(-term for term in terms_in(b)), each]) for each in (spread, -spread))
        roots = (n.Relation("=", low.node, tidy(n.Div(top, build.mul(n.TWO, a)), facts)) for top in tops)
        return Move(n.Or(tuple(roots)), "roots", f"Solve the quadratic in {maths(low.node)}.")


def _mostly_positive(equation: n.Relation) -> n.Relation:
    """With the signs changed, if that makes more of the left side positive. A fraction counts for less."""
    votes = ((1 if t.coefficient > 0 else -1) * (2 - any(e < 0 for _, e in t.scalars)) for t in terms_in(equation.left))
    if sum(votes) >= 0:
        return equation
    return equation.map(lambda side: total(positive_first([-term for term in terms_in(side)])))


def _named(node: n.Node, words: str) -> str:
    """What is too long for a sentence is described instead."""
    return maths(node) if length(node) <= _LONGEST_IN_A_SENTENCE else words


def _undo(equation: n.Relation, facts: Facts, unknown: n.Node, before: Term, after: Term) -> Move:
    """From `before unknown after = right` to the unknown alone."""
    value, actions = factored(terms_in(equation.right), facts), []
    if isinstance(scale := before.scale.node, n.Div) and scale.numerator == n.ONE:
        actions.append(f"multiply by {maths(scale.denominator)}")
    elif scale != n.ONE:
        actions.append(f"divide by {_named(scale, 'the factor in front')}")
    for chain, side in ((before.chain, "left"), (after.chain, "right")):
        if not chain:
            continue
        if not build.mul(*chain).shape.is_square:
            raise Unsupported(f"{maths(build.mul(*chain))} is not square, so it has no inverse")
        inverse = Term.of(inverted(chain))
        value = inverse * value if side == "left" else value * inverse
        actions.append(f"multiply on the {side} by {_named(inverse.node, 'the inverse of the matrix')}")
    solution = tidy((before.scale**-1 * value).node, facts) if actions else equation.right
    reason = " and ".join(actions) or "solve"
    undone = [before.scale.node, *(build.mul(*chain) for chain in (before.chain, after.chain) if chain)]
    provided = tuple(condition for each in undone for condition in lost_conditions(each, solution, facts))
    return Move(n.Relation("=", unknown, solution), "solve", f"{reason[0].upper()}{reason[1:]}.", provided)
