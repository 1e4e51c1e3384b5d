"""Makes abstract notation something that the kernel can judge. What holds for every function holds for `p(x | y)`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from ... import tree as t
from ...notation.latex import to_latex
from ...tree.build import mul, rational
from ...tree.scope import all_keys, differentiated, fresh, pattern_of, primed, substitute_family
from ...tree.unfold import Unfolder

Rewriting = Callable[[t.Node], t.Node]

HOLE = r"#(\d+)"
_REWRITTEN = (t.Opaque, t.Derivative, t.Integral)
_LARGEST_PREMISE = 24
_OVER_VALUES = r"\\(sum|prod|max|min|int)(?![a-z])"
_MEAN = r"\\mathbb\{E\}(?:_\{(?P<below>.*)\})?[(\[]#(?P<body>\d+)(?:\s*\\mid.*)?[)\]]"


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


def rewritten(givens: t.Givens, change: Rewriting) -> t.Givens:
    def changed(given: t.Given) -> t.Given:
        if isinstance(given, t.Premise):
            return replace(given, statement=change(given.statement))
        return replace(given, body=change(given.body)) if isinstance(given, t.Definition) else given

    return t.Givens(tuple(map(changed, givens)))


def hides_dependence(node: t.Node, givens: t.Givens) -> bool:
    """Whether it is a derivative of something that does not show the variable. Nobody writes that to mean zero."""
    if not (isinstance(node, t.Derivative) and node.body.free and node.variable.free):
        return False
    moved = differentiated(node.variable).key
    if moved in node.body.free or node.body.free.keys().isdisjoint(givens.definitions):
        return moved not in node.body.free
    with suppress(t.PrSymbolicError):
        return moved not in Unfolder(givens, frozenset([moved]))(node.body).free
    return False


class Abstraction:
    """Rewrites formulas, giving the same notation the same name each time.

    A sum, a mean or a maximum over unnamed values runs over any finite list of them, which has all the laws that they
    share. With `integrals`, so does an integral. Other notation is an unknown function. With `constants`, whatever does
    not show the variable of a derivative is constant.
    """

    def __init__(self, claim: t.Node, givens: t.Givens, integrals: bool = False, constants: bool = False) -> None:
        self._givens, self._integrals, self._constants = givens, integrals, constants
        stated = (*(each.statement for each in givens.premises), *(each.body for each in givens.definitions.values()))
        self._taken = all_keys(claim, *stated) | givens.definitions.keys() | givens.declarations.keys()
        self._names: dict[object, t.Symbol] = {}
        self._done: dict[t.Node, t.Node] = {}
        self._counts: list[t.Declaration] = []
        self.claim = self(claim)
        self.givens = _bearing_on(self.claim, rewritten(givens, self).plus(*dict.fromkeys(self._counts)))

    def __call__(self, node: t.Node) -> t.Node:
        if node not in self._done:
            if not any(isinstance(part, _REWRITTEN) for part in node.walk()):
                return node
            self._done[node] = self._rewritten(node)
        return self._done[node]

    def _rewritten(self, node: t.Node) -> t.Node:
        match node:
            case t.Derivative() if not self._constants and hides_dependence(node, self._givens):
                return self._linear(node).replace(span=node.span)
            case t.Integral(body, variable) if self._integrals:
                ends = tuple(end for end in (node.lower, node.upper) if end is not None)
                return self._over("sum", body, [variable], ("int", *ends)).replace(span=node.span)
            case t.Opaque():
                return (self._over_values(node) or self._unknown(node.map(self))).replace(span=node.span)
        return node.map(self)

    def _named(self, key: object, like: t.Symbol) -> t.Symbol:
        if key not in self._names:
            self._names[key] = primed(like, self._taken) if like.indices else fresh(like, self._taken)
            self._taken.add(self._names[key].key)
        return self._names[key]

    def _unknown(self, node: t.Opaque) -> t.Node:
        head, arguments = t.Symbol("p"), node.arguments
        if node.template.startswith("#0") and isinstance(arguments[0], t.Symbol):
            head, arguments = t.Symbol(arguments[0].name), (*arguments[0].indices, *arguments[1:])
        key = node.template, head.name, node.declared
        function = self._named(key, primed(head, ()).replace(declared=node.declared))
        return t.Apply(function, arguments, style="opaque") if arguments else function

    def _linear(self, node: t.Derivative) -> t.Node:
        """All that is known of it is that it passes through sums."""
        match node.body:
            case t.Add() | t.Neg():
                return node.body.map(lambda term: self(node.replace(body=term)))
            case t.Fold("sum") as total if total.index.key not in node.variable.free:
                return total.map(self).replace(body=self(node.replace(body=total.body)))
            case t.Mul((first, *rest)) if rational(first) is not None:
                return mul(first, self(node.replace(body=mul(*rest))))
        with suppress(t.ShapeError):
            by = to_latex(pattern_of(differentiated(node.variable)))
            return self._unknown(t.Opaque(f"#0_{{{by}}}(#1)", (self(node.body), node.variable), node.shape))
        return node

    def _over_values(self, node: t.Opaque) -> t.Node | None:
        if mean := re.fullmatch(_MEAN, node.template):
            body = node.arguments[int(mean["body"])]
            named = _holes(re.split(r"\\sim|\\mid", mean["below"] or "")[0], node)
            random = [each for each in named if isinstance(each, t.Symbol) and each.key in body.free] or [
                pattern_of(symbol) for key, symbol in body.free.items() if self._givens.domain(key) == "real"
            ]
            law = (node.template, *(each for each in node.arguments if each is not body))
            return self._over("mean", body, random, law, shared=True)
        if not (operator := re.match(_OVER_VALUES, node.template)) or len(node.arguments) < 2:
            return None
        if operator[1] == "int":
            variable, *region = node.arguments[1:]
            return self._over("sum", node.arguments[0], [variable], ("int", *(e for e in region if e != variable)))
        listed, *_ = re.split(r"\\in|[=<>:]|\\[lgn]e|\^|\\left", node.template)
        variables = _holes(listed, node)
        return self._over(
            operator[1], node.arguments[0], variables, (node.template, *node.arguments[1:]), "dots" in listed
        )

    def _over(
        self, operator: str, body: t.Node, variables: Sequence[t.Node], extent: tuple[object, ...], shared: bool = False
    ) -> t.Node:
        """`extent` tells one list of values from another. If `shared`, a whole family takes its values at once."""
        if not body.free.keys().isdisjoint(self._givens.definitions):
            with suppress(t.PrSymbolicError):
                body = Unfolder(self._givens, frozenset(key for each in variables for key in each.free))(body)
        body, symbols = self(body), [differentiated(each) for each in variables if each.free]
        extent = extent if operator == "mean" else (*extent, *(each.name for each in symbols))
        count = self._named(("count", extent), t.Symbol("V"))
        self._counts.append(t.Declaration(count, "size"))
        index = primed(t.Symbol("v"), self._taken | all_keys(body))
        for symbol in symbols:
            member = pattern_of(symbol, self._taken) if shared else symbol
            family = self._named((symbol.key, extent), member.replace(indices=(*member.indices, index), raised=0))
            value = family.replace(indices=(*member.indices, index), span=None)
            body = substitute_family(body, member, value) if shared else t.substitute(body, {symbol: value})
        fold = t.Fold("sum", index, t.ONE, count, body, style="values")
        return t.Div(fold, count) if operator == "mean" else fold.replace(operator=operator)


def _bearing_on(claim: t.Node, givens: t.Givens) -> t.Givens:
    """A premise about unknown functions is costly to meet, and of use only if it is short and the claim has them."""

    def unknown(*nodes: t.Node) -> set[t.Key]:
        applied = {part.function.key for node in nodes for part in node.walk() if isinstance(part, t.Apply)}
        return applied - givens.definitions.keys()

    def is_of_use(premise: t.Premise) -> bool:
        functions = unknown(premise.statement)
        return not functions or (functions <= own and len(list(premise.statement.walk())) <= _LARGEST_PREMISE)

    own = unknown(claim, *(each.body for each in givens.definitions.values()))
    return givens.with_premises(*filter(is_of_use, givens.premises))


def _holes(template: str, node: t.Opaque) -> list[t.Node]:
    return [node.arguments[int(hole)] for hole in re.findall(HOLE, template)]
