"""Take common factors out, on the left or on the right."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from math import gcd

from ...tree import build
from ...tree import nodes as n
from .facts import Facts
from .matching import quotients, same
from .terms import Term, positive_first, terms_in, total
from .tidy import like_terms, tidy


def factor(node: n.Node, facts: Facts) -> n.Node:
    """Takes out what all terms share: 2AB - 2AC = 2A(B - C), and Ax + λx = (A + λI)x."""
    return factored(terms_in(tidy(node, facts)), facts).node


def factor_out(node: n.Node, facts: Facts, common: n.Node) -> n.Node:
    """Gathers the terms that hold `common` at the front, and takes it out of them.

    A column goes out on the right and a row on the left, so aᵀx + xᵀb becomes (a + b)ᵀx.
    """
    terms, divisor = terms_in(tidy(node, facts)), Term.of(common)
    splits = {k: split for k, term in enumerate(terms) if (split := outermost(term, divisor, facts))}
    if len(splits) < 2:
        return node
    pairs = list(splits.values())
    if not any(after.chain for _, after in pairs):
        gathered = factored([before for before, _ in pairs], facts)
        gathered = gathered * divisor if divisor.chain else divisor * gathered
    elif not any(before.chain for before, _ in pairs):
        gathered = divisor * factored([before * after for before, after in pairs], facts)
    else:
        gathered = factored(
            [replace(b * divisor.scale, chain=b.chain + divisor.chain + a.chain) for b, a in pairs], facts
        )
    return tidy(total([gathered, *(term for k, term in enumerate(terms) if k not in splits)]), facts)


def absorb_signs(node: n.Node, facts: Facts) -> n.Node:
    """-(a - b) c = (b - a) c: the minus sign of a term goes into the first difference among its factors."""

    def turn(part: n.Node) -> n.Node | None:
        match part:
            case n.Add((first, n.Neg(second))):
                return build.sub(second, first)
            case n.Transpose(operand) if turned := turn(operand):
                return n.Transpose(turned)
            case n.Div(numerator, denominator) if turned := turn(numerator):
                return n.Div(turned, denominator)
            case n.Mul(factors):
                for k, each in enumerate(factors):
                    if turned := turn(each):
                        return n.Mul((*factors[:k], turned, *factors[k + 1 :]))
        return None

    terms = build.terms_of(tidy(node, facts))
    return build.add(*((isinstance(term, n.Neg) and turn(term.operand)) or term for term in terms))


def outermost(term: Term, divisor: Term, facts: Facts) -> tuple[Term, Term] | None:
    """The quotient that has the divisor nearest the left end if it starts with a row, and otherwise the right."""
    side = 0 if divisor.chain and divisor.chain[0].shape.rows == n.ONE else 1
    return min(quotients(term, divisor, facts), key=lambda pair: len(pair[side].chain), default=None)


def factored(terms: list[Term], facts: Facts) -> Term:
    """A sum as one product, with a bracket around what its terms do not share."""
    terms = like_terms(terms, facts)
    if len(terms) < 2:
        return terms[0] if terms else Term(Fraction(0))
    scale = Term(common_number(terms), tuple(_common_powers(terms, facts)))
    rests = [next(quotients(term, scale, facts))[0] for term in terms]
    chains = [rest.chain for rest in rests]
    head = _shared_length(chains, facts)
    tail = _shared_length([chain[head:][::-1] for chain in chains], facts)
    left, right = chains[0][:head], chains[0][len(chains[0]) - tail :]
    rests = [replace(rest, chain=rest.chain[head : len(rest.chain) - tail]) for rest in rests]
    if middle := next((rest.chain for rest in rests if rest.chain), None):
        rests = [replace(rest, chain=rest.chain or (n.Identity(middle[0].shape.rows),)) for rest in rests]
    bracket = _bracket(positive_first(like_terms(terms_in(total(rests)), facts)))
    return replace(scale, chain=left) * Term.of(bracket) * Term(chain=right)


def common_number(terms: list[Term]) -> Fraction:
    """The greatest common divisor of whole coefficients, or a fraction that all have. It is negative if all are."""
    sizes = {abs(term.coefficient) for term in terms}
    whole = all(size.denominator == 1 for size in sizes)
    size = Fraction(gcd(*map(int, sizes))) if whole else min(sizes) if len(sizes) == 1 else Fraction(1)
    return -size if all(term.coefficient < 0 for term in terms) else size


def _common_powers(terms: list[Term], facts: Facts) -> list[tuple[n.Node, Fraction]]:
    shared = []
    for base, exponent in terms[0].scalars:
        found = [next((e for b, e in t.scalars if e * exponent > 0 and same(b, base, facts)), None) for t in terms]
        if None not in found:
            shared.append((base, min((e for e in found if e), key=abs)))
    return shared


def _shared_length(chains: list[tuple[n.Node, ...]], facts: Facts) -> int:
    columns = list(zip(*chains, strict=False))
    unlike = (k for k, column in enumerate(columns) if not all(same(column[0], other, facts) for other in column))
    return next(unlike, len(columns))


def _bracket(terms: list[Term]) -> n.Node:
    """aᵀ - bᵀ is written (a - b)ᵀ."""
    if terms and all(len(term.chain) == 1 and isinstance(term.chain[0], n.Transpose) for term in terms):
        return n.Transpose(total(replace(term, chain=(build.transpose(term.chain[0]),)) for term in terms))
    return total(terms)
