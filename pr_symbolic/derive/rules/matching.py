"""When two trees are the same but for order, transposition and the names of bound indices, and when one divides."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields, replace

from ...tree import build
from ...tree import nodes as n
from ...tree.scope import rebind
from .facts import Facts
from .terms import UNIT, Term, run_of, terms_in


def transposed(node: n.Node, facts: Facts) -> n.Node:
    """The transpose, taken through products and powers but not into a bracket. A symmetric matrix is its own."""
    if node.is_scalar:
        return node
    match node:
        case n.Transpose(operand):
            return operand
        case n.Identity():
            return node
        case n.Call("diag" | "var", (operand,)) if operand.shape.is_vector:
            return node
        case n.Mul() | n.Neg() | n.Div():
            return flipped(Term.of(node), facts).node
        case n.Pow(base):
            return node if is_symmetric(base, facts) else node.replace(base=transposed(base, facts))
    return node if node.shape.is_square and is_symmetric(node, facts) else n.Transpose(node)


def flipped(term: Term, facts: Facts) -> Term:
    return replace(term, chain=tuple(transposed(factor, facts) for factor in reversed(term.chain)))


def is_symmetric(node: n.Node, facts: Facts) -> bool:
    if not node.shape.is_square:
        return False
    match node:
        case n.Symbol() if facts.is_symmetric(node):
            return True
        case n.Symbol() | n.Apply():
            return (meaning := facts.meaning(node)) is not None and is_symmetric(meaning, facts)
        case n.Fold(body=body) | n.Expectation(body) | n.Transpose(body) | n.Pow(body):
            return is_symmetric(body, facts)
        case n.Add() | n.Mul() | n.Neg() | n.Div() | n.Identity() | n.Call("diag" | "var"):
            terms = terms_in(node)
            return _sum_signature(terms, facts, 0) == _sum_signature([flipped(t, facts) for t in terms], facts, 0)
    return False


def same(a: n.Node, b: n.Node, facts: Facts) -> bool:
    return a == b or (a.free.keys() == b.free.keys() and signature(a, facts) == signature(b, facts))


def signature(node: n.Node, facts: Facts, depth: int = 0) -> str:
    """Equal signatures mean equal values. The converse is the kernel's business."""
    if (known := facts.signatures.get((node, depth))) is None:
        known = facts.signatures[node, depth] = _signature(node, facts, depth)
    return known


def likeness(term: Term, facts: Facts, depth: int = 0) -> str:
    """The signature of all but the coefficient, which like terms share."""
    scalars = sorted(f"{signature(base, facts, depth)}^{exponent}" for base, exponent in term.scalars)
    return f"{' '.join(scalars)}|{_chain_signature(term.chain, facts, depth)}"


def _chain_signature(chain: tuple[n.Node, ...], facts: Facts, depth: int) -> str:
    return " ".join(signature(factor, facts, depth) for factor in chain)


def _sum_signature(terms: list[Term], facts: Facts, depth: int) -> str:
    return f"({' + '.join(sorted(f'{term.coefficient} {likeness(term, facts, depth)}' for term in terms))})"


def _either_way(chain: tuple[n.Node, ...], facts: Facts) -> tuple[tuple[n.Node, ...], tuple[n.Node, ...]]:
    return chain, flipped(Term(chain=chain), facts).chain


def _signature(node: n.Node, facts: Facts, depth: int) -> str:
    match node:
        case n.Symbol(name, indices):
            return f"{name}[{_chain_signature(indices, facts, depth)}]"
        case n.Mul(factors) if Term.of(node) == Term(scalars=((node, UNIT),)):
            return f"<{min(_chain_signature(way, facts, depth) for way in _either_way(factors, facts))}>"
        case n.Add() | n.Mul() | n.Neg() | n.Div():
            return _sum_signature(terms_in(node), facts, depth)
        case n.Transpose(operand) if (simpler := transposed(operand, facts)) != node:
            return signature(simpler, facts, depth)
        case n.Call("tr", (operand,)) if (term := Term.of(operand)).scale == Term():
            turns = (way[k:] + way[:k] for way in _either_way(term.chain, facts) for k in range(len(way)))
            return f"tr({min(_chain_signature(turn, facts, depth) for turn in turns)})"
        case n.Fold():
            node, depth = rebind(node, "index", n.Symbol(f"#{depth}")), depth + 1
    own = [str(getattr(node, f.name)) for f in fields(node) if f.compare and f.name not in node._branches]
    return f"{type(node).__name__}{own}({_chain_signature(node.children, facts, depth)})"


def openings(term: Term, facts: Facts, *, turn: bool = True) -> Iterator[Term]:
    """The term as it stands, and each way to write one of its runs into the chain: `(w^T x) y` as `y x^T w`.

    Without `turn`, no run is transposed.
    """
    yield term
    for position, power in enumerate(term.scalars):
        for run in _either_way(run_of(power), facts)[: 1 + turn] if run_of(power) else ():
            if not term.chain or term.chain[-1].shape.columns == n.ONE:
                yield replace(term.without(position), chain=term.chain + run)
            elif term.chain[0].shape.rows == n.ONE:
                yield replace(term.without(position), chain=run + term.chain)


def quotients(term: Term, divisor: Term, facts: Facts, *, turn: bool = True) -> Iterator[tuple[Term, Term]]:
    """Each pair `before`, `after` with `term = before divisor after`, where `after` is a bare chain.

    Every factor above the divisor's fraction bar must be written in the term.
    """
    powers = list(term.scalars)
    has_numerator = bool(divisor.chain) or any(exponent > 0 for _, exponent in divisor.scalars)
    for base, exponent in divisor.scalars:
        position = next((k for k, (other, _) in enumerate(powers) if same(base, other, facts)), None)
        if position is not None and (powers[position][1] / exponent >= 1 or (exponent < 0 and has_numerator)):
            powers[position] = powers[position][0], powers[position][1] - exponent
        elif exponent < 0 and has_numerator:
            powers.insert(0, (base, -exponent))
        else:
            return
    rest = Term(term.coefficient / divisor.coefficient, tuple(power for power in powers if power[1]), term.chain)
    if not divisor.chain:
        yield rest, Term()
        return
    width = len(divisor.chain)
    for opened in openings(rest, facts, turn=turn):
        for start in range(len(opened.chain) - width + 1):
            if all(same(a, b, facts) for a, b in zip(opened.chain[start:], divisor.chain, strict=False)):
                yield replace(opened, chain=opened.chain[:start]), Term(chain=opened.chain[start + width :])


def inverted(chain: tuple[n.Node, ...]) -> n.Node:
    """The inverse of a chain whose product is square."""
    match chain:
        case (n.Pow(base, exponent),) if (value := build.rational(exponent)) is not None:
            return build.power(base, -value)
    return build.inverse(build.mul(*chain))
