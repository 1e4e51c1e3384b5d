"""The laws of logarithms, and the Gaussian density that they are most often applied to."""

from __future__ import annotations

from fractions import Fraction

from ...tree import build
from ...tree import nodes as n
from .expand import expanded_terms
from .facts import Facts
from .matching import likeness, transposed
from .terms import UNIT, Term, terms_in, total
from .tidy import tidy


def write_densities(node: n.Node, facts: Facts) -> n.Node:
    """Writes out each N(x | μ, Σ)."""

    def write(part: n.Node) -> n.Node:
        match part := part.map(write):
            case n.Call("normal", (x, mean, spread)):
                offset, half, two_pi = build.sub(x, mean), Fraction(1, 2), n.Mul((n.TWO, n.Constant("pi")))
                if x.is_scalar:
                    volume = build.sqrt(build.mul(two_pi, spread))
                    distance: n.Node = n.Div(n.Pow(offset, n.TWO), spread)
                else:
                    determinant = n.Call("det", (spread,), style="bars")
                    volume = n.Mul((n.Pow(two_pi, n.Div(x.shape.rows, n.TWO)), build.power(determinant, half)))
                    distance = n.Mul((transposed(offset, facts), build.inverse(spread), offset))
                return n.Div(build.call("exp", build.mul(build.number(-half), distance)), volume)
        return part

    return node if (written := write(node)) is node else tidy(written, facts)


def expand_logs(node: n.Node, facts: Facts) -> n.Node:
    """ln(ab) = ln a + ln b, ln aᵏ = k ln a, ln Π = Σ ln and ln eᵃ = a. A constant such as 2π stays in one piece."""

    def visit(part: n.Node) -> n.Node:
        match part := part.map(visit):
            case n.Call("log", (operand,)) if operand.is_scalar:
                return total(_logarithm(operand, part, facts))
        return part

    def is_new_bracket(part: n.Node) -> bool:
        return isinstance(part, n.Add | n.Fold) and part not in before and any(map(_is_log, part.walk()))

    before = set(node.walk())
    return tidy(total(expanded_terms(tidy(visit(node), facts), facts, is_new_bracket)), facts)


def _is_log(node: n.Node) -> bool:
    return isinstance(node, n.Call) and node.name == "log"


def _logarithm(operand: n.Node, like: n.Node, facts: Facts) -> list[Term]:
    def log(argument: n.Node) -> Term:
        return Term.of(like.replace(arguments=(argument,)))

    match operand:
        case n.Call("exp", (exponent,)) | n.Pow(n.Constant("e"), exponent):
            return terms_in(exponent)
        case n.Constant("e"):
            return [Term()]
        case n.Fold("prod", body=body):
            return [Term.of(operand.replace(operator="sum", body=total(_logarithm(body, like, facts))))]
        case n.Call("det", (n.Pow(base, exponent),)):
            return [Term.of(exponent) * log(operand.replace(arguments=(base,)))]
        case n.Pow(base, exponent) if build.rational(exponent) is None:
            return [Term.of(exponent) * term for term in _logarithm(base, like, facts)]
    term = Term.of(operand)
    if term.coefficient <= 0 or term.scalars == ((operand, UNIT),):
        return [log(operand)]
    constant = Term(term.coefficient, tuple(power for power in term.scalars if power[0] == n.Constant("pi")))
    found = [] if constant == Term() else [log(constant.node)]
    if constant.coefficient.numerator == 1 and all(e < 0 for _, e in constant.scalars):
        found = [-log((constant**-1).node) for _ in found]
    for base, times in term.scalars:
        if (base, times) in constant.scalars:
            continue
        if times % 2 == 0 and not facts.is_positive(base):
            # The base may be negative, and then only its square has a logarithm.
            found.append(Term(times / 2) * log(n.Pow(base, n.TWO)))
        else:
            found += [Term(times) * part for part in _logarithm(base, like, facts)]
    return found


def combine_logs(node: n.Node, facts: Facts) -> n.Node:
    """c ln a ± c ln b is c times the logarithm of a product or of a quotient."""
    node = node.map(lambda child: combine_logs(child, facts))
    if not isinstance(node, n.Add):
        return node
    groups: dict[str | int, list[tuple[Term, n.Call | None]]] = {}
    for place, term in enumerate(terms_in(node)):
        logs = [(k, b) for k, (b, e) in enumerate(term.scalars) if e == 1 and isinstance(b, n.Call) and _is_log(b)]
        if len(logs) == 1:
            rest = term.without(logs[0][0])
            groups.setdefault(f"{abs(rest.coefficient)} {likeness(rest, facts)}", []).append((rest, logs[0][1]))
        else:
            groups[place] = [(term, None)]
    return total(map(_one_logarithm, groups.values()))


def _one_logarithm(group: list[tuple[Term, n.Call | None]]) -> Term:
    front, log = max(group, key=lambda pair: pair[0].coefficient)
    if log is None:
        return front
    argument = Term()
    for rest, each in group:
        if each is not None:
            argument *= Term.of(each.arguments[0]) ** int(rest.coefficient / front.coefficient)
    return front * Term.of(log.replace(arguments=(argument.node,)))
