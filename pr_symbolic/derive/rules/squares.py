"""Read a polynomial of degree two or less in a scalar or a vector, and complete its square."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from ...tree import Unsupported, build
from ...tree import nodes as n
from .expand import expand
from .factor import common_number, factored, outermost
from .facts import Facts
from .matching import flipped, inverted, is_symmetric, transposed
from .sums import pull_constants, split_sums
from .terms import Term, positive_first, terms_in, total
from .tidy import collect, tidy


@dataclass(frozen=True)
class Quadratic:
    """`scale` uᵀ `curvature` u + `slope`ᵀu + `constant` in the `unknown` u. The curvature is symmetric, or zero."""

    unknown: n.Node
    scale: Fraction
    curvature: n.Node
    slope: n.Node
    constant: n.Node
    facts: Facts = field(repr=False, compare=False)

    @property
    def vertex(self) -> n.Node:
        """Where the gradient is zero."""
        pull = total(positive_first([Term(-1 / (2 * self.scale)) * term for term in terms_in(self.slope)]))
        return tidy((self._inverse * Term.of(pull)).node, self.facts)

    @property
    def variance(self) -> n.Node:
        """The variance or the covariance of the Gaussian that has this exponent."""
        return tidy((Term(-1 / (2 * self.scale)) * self._inverse).node, self.facts)

    @property
    def _inverse(self) -> Term:
        if self.curvature == n.ZERO:
            raise Unsupported("there is no square in the unknown")
        matrix = Term.of(self.curvature)
        return matrix.scale**-1 * (Term.of(inverted(matrix.chain)) if matrix.chain else Term())


def expose(node: n.Node, facts: Facts, unknown: n.Node) -> n.Node:
    """Opens the brackets and the sums that hold the unknown, and no others."""

    def holds(part: n.Node) -> bool:
        return facts.depends(part, unknown)

    return split_sums(expand(node, facts, holds), facts, holds)


def quadratic(node: n.Node, facts: Facts, unknown: n.Node) -> Quadratic:
    if not node.is_scalar or unknown.shape.columns != n.ONE:
        raise Unsupported("only a scalar has a square to complete, in a scalar or a column")
    column, row = Term.of(unknown), Term.of(build.transpose(unknown))
    by_degree: tuple[list[Term], ...] = [], [], []
    for term in terms_in(collect(expose(node, facts, unknown), facts)):
        degree = 0
        for divisor in (column, row):
            if (split := outermost(term, divisor, facts)) is not None:
                term, degree = split[0] * split[1], degree + 1
        if facts.depends(term.node, unknown):
            raise Unsupported("this is not a polynomial of degree two or less in the unknown")
        if degree == 2 and not (term.chain or unknown.is_scalar):
            term = replace(term, chain=(n.Identity(unknown.shape.rows),))
        by_degree[degree].append(flipped(term, facts) if degree == 1 else term)
    constant, linear, square = by_degree
    slope = factored(linear, facts).node if not unknown.is_scalar else total(positive_first(linear))
    if not square:
        return Quadratic(unknown, Fraction(1), n.ZERO, slope, total(constant), facts)
    if not (unknown.is_scalar or is_symmetric(total(square), facts)):
        square = [Term(Fraction(1, 2)) * part for term in square for part in (term, flipped(term, facts))]
    scale = common_number(square)
    curvature = collect(total(Term(1 / scale) * term for term in square), facts)
    return Quadratic(unknown, scale, curvature, slope, total(constant), facts)


def collect_powers(node: n.Node, facts: Facts, unknown: n.Node) -> n.Node:
    """The square, the linear term and the constant, in that order."""
    form = quadratic(node, facts, unknown)
    linear = n.Mul((transposed(form.slope, facts), unknown))
    return tidy(build.add(_square(form, unknown, facts), linear, form.constant), facts)


def complete_square(node: n.Node, facts: Facts, unknown: n.Node) -> n.Node:
    """uᵀA u - 2bᵀu = (u - h)ᵀA (u - h) - hᵀA h, where A h = b."""
    form = quadratic(node, facts, unknown)
    square = _square(form, build.sub(unknown, form.vertex), facts)
    return tidy(build.add(square, build.neg(_square(form, form.vertex, facts)), form.constant), facts)


def _square(form: Quadratic, offset: n.Node, facts: Facts) -> n.Node:
    if offset.is_scalar:
        return build.mul(build.number(form.scale), form.curvature, n.Pow(offset, n.TWO))
    return build.mul(build.number(form.scale), transposed(offset, facts), form.curvature, offset)


def as_combination(node: n.Node, facts: Facts, parts: Sequence[n.Node]) -> n.Node:
    """A scalar that is linear in these parts, as a sum of each part with its weight in front."""
    weighted = []
    for part in parts:
        form = quadratic(node, facts, part)
        if form.curvature != n.ZERO:
            raise Unsupported("this is not linear in each of the parts")
        weighted.append(build.mul(transposed(form.slope, facts), part))
        node = form.constant
    return build.add(*weighted, node)


def drop_constants(node: n.Node, facts: Facts, variable: n.Node) -> n.Node:
    """Leaves out the terms that are free of the variable, in sums too. The caller adds `+ const`."""
    kept = []
    for term in build.terms_of(node):
        if isinstance(term, n.Fold) and term.operator == "sum":
            term = pull_constants(term.replace(body=drop_constants(term.body, facts, variable)), facts)
        if facts.depends(term, variable):
            kept.append(term)
    return build.add(*kept)
