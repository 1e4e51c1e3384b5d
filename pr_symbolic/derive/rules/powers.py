"""The laws of powers whose exponents are not numbers, and roots."""

from __future__ import annotations

from fractions import Fraction

from ...tree import build
from ...tree import nodes as n
from .expand import Choice, expanded_terms
from .facts import Facts
from .matching import signature
from .terms import UNIT, Term, positive_first, product, terms_in, total
from .tidy import collect, tidy

E = n.Constant("e")


def as_exponential(node: n.Node) -> tuple[n.Node, n.Node] | None:
    """The base and the exponent of a scalar power whose exponent is not a number."""
    match node:
        case n.Call("exp", (exponent,)) if exponent.is_scalar:
            return E, exponent
        case n.Pow(base, exponent) if base.is_scalar and (base == E or build.rational(exponent) is None):
            return base, exponent
    return None


def raised(base: n.Node, exponent: n.Node) -> n.Node:
    if exponent == n.ZERO:
        return n.ONE
    return n.Call("exp", (exponent,), style="power") if base == E else build.power(base, exponent)


def split_powers(node: n.Node, facts: Facts, only: Choice = lambda _: True) -> n.Node:
    """(a b)^(2k + 1) = (aᵏ)² (bᵏ)² a b and e^(c ln a) = aᶜ. Factors and terms that `only` rejects stay together."""

    def split(part: n.Node) -> n.Node:
        if not only(part):
            return part
        if (found := as_exponential(part := part.map(split))) is None:
            return _split_root(part, facts, only)
        base, terms = Term.of(found[0]), expanded_terms(found[1], facts, only)
        apart = [power for power in base.scalars if only(power[0])] if base.coefficient > 0 else []
        rest = Term(base.coefficient, tuple(power for power in base.scalars if power not in apart)).node
        pieces = [_piece(inner, Term(times) * term) for inner, times in apart for term in terms]
        if rest != n.ONE:
            pieces += [_piece(rest, term) for term in terms if only(term.node)]
            pieces.append(Term.of(raised(rest, total(term for term in terms if not only(term.node)))))
        return product(pieces).node

    return node if (result := split(node)) is node else tidy(result, facts)


def _split_root(node: n.Node, facts: Facts, only: Choice) -> n.Node:
    """√(a b) = √a √b, for a positive a that `only` rejects."""
    if not (isinstance(node, n.Pow) and node.is_scalar and (times := build.rational(node.exponent)) and times % 1):
        return node
    base = Term.of(node.base)
    apart = tuple(power for power in base.scalars if facts.is_positive(power[0]) and not only(power[0]))
    rest = Term(base.coefficient, tuple(power for power in base.scalars if power not in apart))
    return Term(scalars=((Term(scalars=apart).node, times), (rest.node, times))).node if apart else node


def _piece(base: n.Node, exponent: Term) -> Term:
    for place, (factor, times) in enumerate(exponent.scalars):
        if base == E and times == 1 and isinstance(factor, n.Call) and factor.name == "log":
            return _piece(factor.arguments[0], exponent.without(place))
    unit = raised(base, Term(UNIT, exponent.scalars).node)
    return Term.of(build.power(unit, exponent.coefficient))


def merge_powers(node: n.Node, facts: Facts) -> n.Node:
    """aᵏ aᵐ = aᵏ⁺ᵐ and (aᵏ)² = a²ᵏ."""

    def merge(part: n.Node) -> n.Node:
        part = part.map(merge)
        if not isinstance(part, n.Mul | n.Div | n.Pow):
            return part
        term = Term.of(part)
        groups: dict[str, tuple[n.Node, list[Term]]] = {}
        for factor, times in term.scalars:
            base, exponent = as_exponential(factor) or (factor, n.ONE)
            groups.setdefault(signature(base, facts), (base, []))[1].extend(Term(times) * t for t in terms_in(exponent))
        powers = []
        for base, exponents in groups.values():
            sign = -1 if base != E and all(each.coefficient < 0 for each in exponents) else 1
            exponent = collect(total(positive_first([Term(Fraction(sign)) * each for each in exponents])), facts)
            powers.append(Term.of(raised(base, exponent)) ** sign)
        return (product(powers, Term(term.coefficient)) * Term(chain=term.chain)).node

    return tidy(merge(node), facts) if any(map(as_exponential, node.walk())) else node


def pull_scalars(node: n.Node, facts: Facts) -> n.Node:
    """(c A)⁻¹ = A⁻¹/c and |c A| = cᴰ |A|."""

    def pull(part: n.Node) -> n.Node:
        match part := part.map(pull):
            case n.Pow(matrix, n.Neg(n.ONE)) | n.Call("det", (matrix,)) if not matrix.is_scalar:
                term = Term.of(matrix)
                if term.scalars:
                    bare = build.mul(*term.chain)
                    if isinstance(part, n.Pow):
                        return (term.scale**-1 * Term.of(build.inverse(bare))).node
                    volume = n.ONE if isinstance(bare, n.Identity) else part.replace(arguments=(bare,))
                    return build.mul(n.Pow(term.scale.node, matrix.shape.rows), volume)
        return part

    return node if (pulled := pull(node)) is node else tidy(pulled, facts)


def root(node: n.Node, exponent: Fraction, facts: Facts) -> n.Node:
    """A rational power of a scalar, with what is a perfect power taken outside."""
    term = Term.of(node)
    if exponent.denominator == 1:
        return (term ** int(exponent)).node
    if term.coefficient <= 0:
        return Term(scalars=((node, exponent),)).node if term.coefficient else n.ZERO
    degree = exponent.denominator
    top, bottom = (_whole_root(part, degree) for part in term.coefficient.as_integer_ratio())
    whole = tuple((base, e / degree) for base, e in term.scalars if e % degree == 0 and facts.is_positive(base))
    outside = Term(Fraction(top, bottom), whole)
    inside = term * outside**-degree
    below = [e < 0 for _, e in inside.scalars]
    turned = any(below) if exponent < 0 else inside.coefficient.numerator == 1 and all(below)
    rest = Term(scalars=(((inside**-1).node, -exponent) if turned else (inside.node, exponent),))
    return (outside**exponent.numerator * (Term() if inside == Term() else rest)).node


def _whole_root(number: int, degree: int) -> int:
    """The largest small number whose power divides this one."""
    return next(each for each in range(min(number, 100), 0, -1) if number % each**degree == 0)
