"""The view of a product that all rules share: a number, scalars with their powers, and a chain of matrices."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import cast

from ...tree import Unsupported, build, group_factors
from ...tree import nodes as n

Power = tuple[n.Node, Fraction]
"""A scalar and its exponent. A scalar that is a `Mul` with a whole exponent is a run of matrices, such as `x^T A y`."""

UNIT = Fraction(1)
_LARGEST_POWER = 64


@dataclass(frozen=True)
class Term:
    """`coefficient` times `scalars` times `chain`, each in the author's order."""

    coefficient: Fraction = UNIT
    scalars: tuple[Power, ...] = ()
    chain: tuple[n.Node, ...] = ()

    @staticmethod
    def of(node: n.Node) -> Term:
        # Like its shape, a node keeps this view of itself.
        if (known := vars(node).get("term")) is None:
            known = vars(node)["term"] = Term._of(node)
        return cast(Term, known)

    @staticmethod
    def _of(node: n.Node) -> Term:
        match node:
            case n.Number(value):
                return Term(value)
            case n.Neg(operand):
                return -Term.of(operand)
            case n.Div(numerator, denominator):
                return Term.of(numerator) * Term.of(denominator) ** -1
            case n.Mul(factors):
                if n.ZERO in factors:
                    return Term(Fraction(0))
                runs, chain = group_factors(node)
                return product([*(product(map(Term.of, run)) for run in runs), *map(Term.of, chain)])
            case n.Pow(base, exponent) if base.is_scalar and (times := build.rational(exponent)) is not None:
                whole = times.denominator == 1 and abs(times) <= _LARGEST_POWER
                return Term.of(base) ** int(times) if whole else Term(scalars=((base, times),))
        return Term(scalars=((node, UNIT),)) if node.is_scalar else Term(chain=(node,))

    def __neg__(self) -> Term:
        return Term(-self.coefficient, self.scalars, self.chain)

    def __mul__(self, other: Term) -> Term:
        incoming, chain = list(other.scalars), self.chain + other.chain
        if len(chain) > 1:
            runs, chain = group_factors(n.Mul(chain))
            incoming += [(n.Mul(run), UNIT) for run in runs]
        powers = dict(self.scalars)
        squared_roots = []
        for base, exponent in incoming:
            powers[base] = powers[base] + exponent if base in powers else exponent
            if exponent.denominator != 1 and powers[base].denominator == 1:
                squared_roots.append(Term.of(base) ** int(powers.pop(base)))
        size = self.coefficient if other.coefficient is UNIT else self.coefficient * other.coefficient
        term = Term(size, tuple((b, e) for b, e in powers.items() if e), chain)
        return product(squared_roots, term)

    def __pow__(self, exponent: int) -> Term:
        """A power of the scalar part."""
        if exponent < 0 and not self.coefficient:
            raise Unsupported("this divides by zero")
        if exponent in (1, -1):
            return Term(self.coefficient**exponent, tuple((base, e * exponent) for base, e in self.scalars))
        return product([self ** (1 if exponent > 0 else -1)] * abs(exponent))

    @property
    def scale(self) -> Term:
        """The scalar part."""
        return Term(self.coefficient, self.scalars)

    def without(self, position: int) -> Term:
        """With one power of this scalar taken out."""
        lowered = ((base, e - (k == position)) for k, (base, e) in enumerate(self.scalars))
        return replace(self, scalars=tuple((base, e) for base, e in lowered if e))

    @cached_property
    def node(self) -> n.Node:
        """As a textbook writes it: the sign, a fraction of small things, and then functions, sums and matrices."""
        if not self.coefficient:
            return n.ZERO
        above = _in_order([(base, e) for base, e in self.scalars if e > 0])
        below = _in_order([(base, -e) for base, e in self.scalars if e < 0])
        size = abs(self.coefficient)
        numerator, denominator = (n.ONE if k == 1 else n.Number(Fraction(k)) for k in size.as_integer_ratio())
        chain = list(self.chain)
        after: list[Power] = []
        weighs_chain = bool(below and chain) and not any(isinstance(base, n.Fold | n.Call) for base, _ in above)
        if not weighs_chain and not any(_is_bulky(base) for base, _ in below):
            # Over a mere number, a bracket's power follows the fraction too: 1/2 (y - x)^2.
            light = [(b, e) for b, e in above if not _is_bulky(b) and (below or e == 1 or not isinstance(b, n.Add))]
            if size.denominator > 1 and not below and len(above) + len(chain) > 1:
                light = [(b, e) for b, e in light if isinstance(b, n.Symbol | n.Constant) and not b.children and e == 1]
            above, after = light, [power for power in above if power not in light]
        if size.denominator > 1 and not self.scalars and len(chain) == 1 and isinstance(chain[0], n.Add):
            written: n.Node = n.Div(_join([numerator, chain[0]]), denominator)
        elif below or size.denominator > 1:
            fraction = n.Div(_join([numerator], above), _join([denominator], below))
            written = _join([fraction], after, chain)
        else:
            written = _join([numerator], _in_order(above + after), chain)
        return n.Neg(written) if self.coefficient < 0 else written


def product(terms: Iterable[Term], start: Term | None = None) -> Term:
    for term in terms:
        start = term if start is None else start * term
    return start or Term()


def terms_in(node: n.Node) -> list[Term]:
    """The terms of a sum that are not zero. Brackets that nothing multiplies or subtracts are opened."""
    if isinstance(node, n.Add):
        return [term for part in node.terms for term in terms_in(part)]
    term = Term.of(node)
    if term.coefficient == 1 and len(term.scalars) + len(term.chain) == 1 and isinstance(only := term.node, n.Add):
        return terms_in(only)
    return [term] if term.coefficient else []


def total(terms: Iterable[Term]) -> n.Node:
    return build.add(*(term.node for term in terms))


def delta(a: n.Node, b: n.Node) -> n.Node:
    """Kronecker's δ."""
    return n.Indicator(n.Relation("=", a, b), style="delta")


def positive_first(terms: list[Term]) -> list[Term]:
    first = next((k for k, term in enumerate(terms) if term.coefficient > 0), 0)
    return [*terms[first : first + 1], *terms[:first], *terms[first + 1 :]]


def run_of(power: Power) -> tuple[n.Node, ...]:
    """The matrices of a scalar such as `x^T A y` that is a factor at least once, and nothing for any other."""
    base, exponent = power
    return base.factors if isinstance(base, n.Mul) and exponent.denominator == 1 and exponent > 0 else ()


def _is_bulky(base: n.Node) -> bool:
    if isinstance(base, n.Add | n.Div | n.Pow | n.Neg) or (isinstance(base, n.Mul) and base.factors[-1].is_scalar):
        return any(map(_is_bulky, base.children))
    return not isinstance(base, n.Symbol | n.Number | n.Constant | n.Entry)


_RANKS: dict[type, int] = {n.Number: 0, n.Constant: 0, n.Indicator: 1, n.Symbol: 1, n.Entry: 1, n.Add: 2, n.Fold: 4}


def _in_order(powers: list[Power]) -> list[Power]:
    """Constants, letters, brackets, functions and sums, so that none seems to reach over the next. Namesakes meet."""
    if len(powers) < 2:
        return powers
    names = [base.key if isinstance(base, n.Symbol) else base for base, _ in powers]
    order = sorted(range(len(powers)), key=lambda k: (_RANKS.get(type(powers[k][0]), 3), names.index(names[k])))
    return [powers[k] for k in order]


def _join(front: list[n.Node], powers: Iterable[Power] = (), chain: Iterable[n.Node] = ()) -> n.Node:
    scalars = [b if e == 1 else build.sqrt(b) if 2 * e == 1 else build.power(b, e) for b, e in powers]
    matrices = list(chain)
    factors = [factor for factor in front if factor != n.ONE]
    # A run of matrices keeps its brackets when other matrices stand beside it.
    alone = not matrices and sum(isinstance(scalar, n.Mul) for scalar in scalars) == 1
    for scalar in scalars:
        factors += build.factors_of(scalar) if alone else [scalar]
    factors += matrices
    return n.Mul(tuple(factors)) if len(factors) > 1 else factors[0] if factors else n.ONE
