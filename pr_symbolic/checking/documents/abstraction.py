"""Makes abstract notation something that the kernel can judge: a stated value, or an unknown function."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from itertools import product

from ... import tree as t
from ...notation.latex import to_latex
from ...notation.reading.building import unplaced
from ...tree.build import mul
from ...tree.scope import all_keys, differentiated, fresh

_EXTREMUM = r"\\(?:arg\\)?(?:max|min|sup|inf)"
_FUNCTION_LIKE = r"#0[(^']|\\Pr|\\operatorname|\\mathcal\{N\}|\\mathbb\{E\}"


def is_abstract(node: t.Node, givens: t.Givens) -> bool:
    """Whether the node itself names a quantity that nothing gives a formula for."""
    match node:
        case t.Opaque() | t.Expectation() | t.Call("var" | "cov"):
            return True
        case t.Apply(function):
            return function.key not in givens.definitions
        case t.Derivative(t.Symbol() as body, variable):
            return body.key not in givens.definitions and body.key != differentiated(variable).key
    return False


def with_stated_values(claim: t.Node, givens: t.Givens) -> tuple[t.Node, t.Givens]:
    """A premise such as `E[X] = \\mu` is used by writing its value in."""
    values: dict[t.Node, t.Node] = {}
    kept: list[t.Premise] = []
    for premise in givens.premises:
        sides = premise.statement.children if getattr(premise.statement, "operator", "") == "=" else ()
        pairs = zip(sides, reversed(sides), strict=True)
        named = [(one, other) for one, other in pairs if any(is_abstract(part, givens) for part in one.walk())]
        usable = [(one, other) for one, other in named if one in claim.walk() and one not in other.walk()]
        values.update(usable[:1])
        kept += [] if usable else [premise]

    def written(node: t.Node) -> t.Node:
        return values[node].map(unplaced).replace(span=node.span) if node in values else node.map(written)

    return (written(claim), givens.with_premises(*kept)) if values else (claim, givens)


def peeled(claim: t.Node) -> t.Node:
    """Two extrema over the same variable are equal if what they optimise is."""
    match claim:
        case t.Relation("=", t.Opaque(a, (left, *over)), t.Opaque(b, (right, *other))):
            if a == b and over == other and re.match(_EXTREMUM, a):
                return peeled(claim.replace(left=left, right=right))
    return claim


def narrowed(claim: t.Node) -> list[t.Node]:
    r"""In `\prod_i a_i b`, the author may not have meant `b` to be under the product. That is so on either side."""

    def narrow(node: t.Node) -> t.Node:
        node = node.map(narrow)
        if not (isinstance(node, t.Fold) and node.operator == "prod" and isinstance(node.body, t.Mul)):
            return node
        factors = node.body.factors
        last = max((at for at, factor in enumerate(factors) if node.index.key in factor.free), default=0)
        return mul(node.replace(body=mul(*factors[: last + 1])), *factors[last + 1 :]) if factors[last + 1 :] else node

    if not isinstance(claim, t.Relation):
        return []
    sides = product(*(dict.fromkeys([side, narrow(side)]) for side in claim.children))
    return [claim.replace(left=left, right=right) for left, right in list(sides)[1:]]


def same_optimum(claim: t.Node) -> list[t.Node]:
    """Each of these makes two arg-extrema equal: the objectives differ by a constant, a sign or a logarithm."""
    match claim:
        case t.Relation("=", t.Opaque(a, (left, t.Symbol() as variable)), t.Opaque(b, (right, other))) if (
            variable == other
        ):
            if a.startswith(r"\arg") and b.startswith(r"\arg"):
                right = right if a == b else t.Neg(right)
                pairs = [(left, right), (t.Call("log", (left,)), right)]
                if _is_probability(left) and _is_probability(right):
                    pairs.append((t.Call("log", (left,)), t.Call("log", (right,))))
                return [
                    t.Relation("=", *(t.Derivative(side, variable, style="partial-operator") for side in pair))
                    for pair in pairs
                ]
    return []


def _is_probability(node: t.Node) -> bool:
    """Products of probabilities are positive, so they have the same optimum if their ratio is constant."""
    return (
        all(map(_is_probability, node.children)) if isinstance(node, t.Mul | t.Div) else node.style.startswith("joint")
    )


def as_functions(claim: t.Node, givens: t.Givens) -> tuple[t.Node, t.Givens]:
    """Notation such as `p(x \\mid y)` becomes an unknown function. What holds for every function holds for it."""
    taken = all_keys(claim, *(premise.statement for premise in givens.premises)) | givens.definitions.keys()
    functions: dict[tuple[str, str, t.Shape], t.Symbol] = {}

    def function(node: t.Node) -> t.Node:
        if isinstance(node, t.Derivative) and is_abstract(node, givens) and not node.style.endswith("operator"):
            with suppress(t.ShapeError):
                node = t.Opaque(
                    "#0'(#1)", (node.body, node.variable), node.shape, span=node.span, style=to_latex(node.variable)
                )
        node = node.map(function)
        if not (isinstance(node, t.Opaque) and re.match(_FUNCTION_LIKE, node.template) and node.arguments):
            return node
        head, arguments = t.Symbol("p"), node.arguments
        if node.template.startswith("#0") and isinstance(arguments[0], t.Symbol):
            head, arguments = t.Symbol(arguments[0].name), (*arguments[0].indices, *arguments[1:])
        key = node.template + node.style, head.name, node.declared
        if key not in functions:
            functions[key] = fresh(head, taken).replace(declared=node.declared)
            taken.add(functions[key].key)
        return t.Apply(functions[key], arguments, span=node.span, style="opaque") if arguments else functions[key]

    def changed(given: t.Given) -> t.Given:
        if isinstance(given, t.Premise):
            return replace(given, statement=function(given.statement))
        return replace(given, body=function(given.body)) if isinstance(given, t.Definition) else given

    return function(claim), t.Givens(tuple(map(changed, givens)))
