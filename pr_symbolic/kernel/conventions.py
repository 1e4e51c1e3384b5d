"""Readings that other books use. A line that is right only under one of them is not called wrong."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeGuard

from .. import tree as t
from ..tree.build import add, call, is_equation, neg, number, sub, transpose
from ..tree.scope import differentiated

if TYPE_CHECKING:
    from .kernel import Kernel

PI = t.Constant("pi")
_CALCULUS = (t.Derivative, t.Integral, t.Limit)
_COUNTERS = ("k", "n", "m")

Convention = Callable[[t.Node, "Kernel"], t.Node]


def positive_deviations(claim: t.Node, givens: t.Givens) -> list[t.Premise]:
    """To write a variance as σ² is to take σ for the standard deviation."""
    written = (claim, *(definition.body for definition in givens.definitions.values()))
    variances = [law.parameters[-1] for law in givens.laws.values() if law.distribution in ("normal", "moments")]
    calls = (part for each in written for part in each.walk() if isinstance(part, t.Call))
    variances += [each.arguments[-1] for each in calls if each.name == "normal"]
    bases = (each.base for each in variances if isinstance(each, t.Pow) and each.exponent == t.TWO and each.is_scalar)
    used = {base.key: base for base in bases if isinstance(base, t.Symbol) and base.key in claim.free}
    return [
        t.Premise(t.Relation(">", base, t.ZERO), tuple(i for i in base.indices if isinstance(i, t.Symbol)))
        for base in used.values()
    ]


def other_readings(claim: t.Node, kernel: Kernel) -> Iterator[tuple[t.Node, str]]:
    """The claim under each set of other conventions that changes it, with a note that names them."""
    kinds = {type(part) for part in claim.walk()}
    readings: dict[t.Node, tuple[str, ...]] = {claim: ()}
    for kind, convention, note in _CONVENTIONS:
        for reading, notes in list(readings.items()) if not kinds.isdisjoint(kind) else ():
            try:
                other = _everywhere(reading, convention, kernel)
            except t.ShapeError:
                continue
            if other not in readings:
                readings[other] = (*notes, note)
                yield other, "it holds only if " + ", and ".join(readings[other])


def _everywhere(node: t.Node, convention: Convention, kernel: Kernel) -> t.Node:
    return convention(node.map(lambda child: _everywhere(child, convention, kernel)), kernel)


def _by_symmetric(node: t.Node, kernel: Kernel) -> bool:
    match node:
        case t.Derivative(body, t.Symbol() as matrix) if body.is_scalar and not matrix.is_scalar:
            return matrix.key in kernel.prover.vocabulary.symmetric
    return False


def _tied(node: t.Node, kernel: Kernel) -> t.Node:
    return add(node, transpose(node), neg(call("diag", call("diag", node)))) if _by_symmetric(node, kernel) else node


def _symmetrised(node: t.Node, kernel: Kernel) -> t.Node:
    return t.Div(t.Add((node, transpose(node))), t.TWO) if _by_symmetric(node, kernel) else node


def _by_denominator(node: t.Node, _: Kernel) -> t.Node:
    jacobian = isinstance(node, t.Derivative) and not (node.body.is_scalar or node.variable.is_scalar)
    return transpose(node) if jacobian else node


def _by_numerator(node: t.Node, _: Kernel) -> t.Node:
    gradient = isinstance(node, t.Derivative) and node.body.is_scalar and node.variable.shape.is_vector
    return transpose(node) if gradient and node.style != "nabla" else node


def _total(node: t.Node, kernel: Kernel) -> t.Node:
    if not (isinstance(node, _CALCULUS) and node.variable.free and kernel.givens.premises):
        return node
    body = kernel.unfold(node.body)
    spelled = kernel.unfold.spelled_out(body, differentiated(node.variable))
    return node if spelled == body else node.replace(body=spelled)


def _partial(node: t.Node, kernel: Kernel) -> t.Node:
    if not _is_ordinary(node) or isinstance(node.body, t.Symbol) or not kernel.givens.premises:
        return node
    body = kernel.unfold(node.body)
    if kernel.unfold.spelled_out(body, differentiated(node.variable)) == body:
        return node
    # Styles take no part in equality, so a factor of one tells this reading from the claim.
    return _by(t.Mul((t.ONE, body)), node.variable)


def _implicit(node: t.Node, kernel: Kernel) -> t.Node:
    """Along F(x, y) = 0, dy/dx is −F_x/F_y."""
    if not _is_ordinary(node) or not isinstance(core := kernel.unfold(node), t.Derivative) or not core.is_scalar:
        return node
    x, equations = differentiated(core.variable), (premise.statement for premise in kernel.givens.premises)
    for equation in sorted(filter(is_equation, equations), key=lambda each: len(each.free)):
        others = [y for key, y in equation.free.items() if key != x.key and key in core.body.free]
        if x.key in equation.free and len(others) == 1 and not (y := others[0]).indices:
            gap = sub(equation.left, equation.right)
            return sub(core, t.Div(t.Mul((_by(core.body, y), _by(gap, x))), _by(gap, y)))
    return node


def _by(body: t.Node, variable: t.Node) -> t.Node:
    return t.Derivative(body, variable, style="partial-operator")


def _is_ordinary(node: t.Node) -> TypeGuard[t.Derivative]:
    return isinstance(node, t.Derivative) and node.style in ("d", "d-operator") and bool(node.variable.free)


def _diagonal_part(node: t.Node, _: Kernel) -> t.Node:
    match node:
        case t.Call("diag", (matrix,)) if not matrix.is_scalar and matrix.shape.is_square:
            return call("diag", node)
    return node


def _continuous_arccot(node: t.Node, _: Kernel) -> t.Node:
    match node:
        case t.Call("acot", (x,)) if x.is_scalar:
            return t.Add((t.Div(PI, t.TWO), neg(call("atan", x))))
    return node


def _constrained(kernel: Kernel) -> dict[t.Key, t.Symbol]:
    return {key: symbol for premise in kernel.givens.premises for key, symbol in premise.statement.free.items()}


def _general_solution(node: t.Node, kernel: Kernel) -> t.Node:
    """x = a + kp for some k says that sin(π(x − a)/p) is zero. Even and odd k go apart, for the sake of (−1)^k."""
    if not is_equation(node) or not kernel.givens.premises or PI not in node.right.walk():
        return node
    known = _constrained(kernel).keys() | node.left.free.keys()
    counters = [symbol for key, symbol in node.right.free.items() if key not in known and key[0] in _COUNTERS]
    if len(counters) != 1 or _constrained(kernel).keys().isdisjoint(node.left.free) or not node.left.is_scalar:
        return node
    at = [t.substitute(node.right, {counters[0]: number(k)}) for k in range(4)]
    turns = (t.Div(sub(node.left, at[k]), sub(at[k + 2], at[k])) for k in range(2))
    return t.Or(tuple(t.Relation("=", call("sin", t.Mul((PI, each))), t.ZERO) for each in turns))


def _named_root(node: t.Node, kernel: Kernel) -> t.Node:
    """x₁ = 2, where only x is constrained, says that 2 meets the premises on x."""
    if not (is_equation(node) and isinstance(root := node.left, t.Symbol)):
        return node
    name, _, label = root.name.partition("_")
    known = _constrained(kernel)
    if not label.strip("{}").isdigit() or root.key in known or (unknown := known.get((name, 0))) is None:
        return node
    own = (premise.statement for premise in kernel.givens.premises if unknown.key in premise.statement.free)
    return t.And(tuple(t.substitute(statement, {unknown: node.right}) for statement in own))


_CONVENTIONS: list[tuple[tuple[type[t.Node], ...], Convention, str]] = [
    ((t.Call,), _diagonal_part, "diag of a matrix is a diagonal matrix, not a vector"),
    ((t.Call,), _continuous_arccot, "arccot runs from 0 to π"),
    (_CALCULUS, _total, "the premises define functions of the variable, as they would with :="),
    ((t.Derivative,), _partial, "the other symbols are held fixed, whatever the premises say of them"),
    ((t.Derivative,), _implicit, "a premise makes another symbol move with the variable"),
    ((t.Derivative,), _tied, "the mirror entries of a symmetric matrix move together, which gives 2G − diag(G)"),
    ((t.Derivative,), _symmetrised, "the gradient by a symmetric matrix is made symmetric, which gives (G + Gᵀ)/2"),
    ((t.Derivative,), _by_denominator, "the derivative of a vector by a vector is the transpose of the Jacobian"),
    ((t.Derivative,), _by_numerator, "the derivative of a scalar by a column is a row"),
    ((t.Constant,), _general_solution, "the letter stands for some integer, not for every one"),
    ((t.Relation,), _named_root, "the subscript numbers the solutions"),
]
"""Each is tried where the claim has a node of one of its kinds."""
