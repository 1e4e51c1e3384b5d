"""Writes conditional probabilities as ratios of joint ones, so that the product rule and Bayes' rule are algebra."""

from __future__ import annotations

import re

from ... import tree as t
from ...notation.latex import to_latex

_PROBABILITY = r"(?:#0|\\Pr)\((?P<events>[^|;()]*?)(?:\\mid(?P<given>[^|;()]*?))?(?P<parameters>;[^|()]*)?\)"
_HOLE = r"#(\d+)"


def by_joints(node: t.Node) -> t.Node:
    """`p(a | b)` is `p(a, b) / p(b)`, and the order in `p(a, b)` does not matter.

    The parameters after a semicolon say which law it is, and authors leave out those that play no part.
    """
    node = node.map(by_joints)
    match node:
        case t.Apply(t.Symbol("p" | "P", ()), arguments) if node.is_scalar:
            return _joint([("#0", (argument,)) for argument in arguments]).replace(span=node.span)
        case t.Opaque(template, arguments) if found := re.fullmatch(_PROBABILITY, template):
            if template.startswith("#0") and arguments[0] not in (t.Symbol("p"), t.Symbol("P")):
                return node
            if r"\dots" in template or template.count(r"\mid") > 1:
                return node
            events, given = (_events(found[part] or "", arguments) for part in ("events", "given"))
            whole = _joint([*events, *given])
            return (t.Div(whole, _joint(given)) if given else whole).replace(span=node.span)
    return node


def _events(listed: str, arguments: tuple[t.Node, ...]) -> list[tuple[str, tuple[t.Node, ...]]]:
    pieces = filter(None, (piece.strip() for piece in listed.split(",")))
    return [
        (re.sub(_HOLE, "#0", piece), tuple(arguments[int(k)] for k in re.findall(_HOLE, piece))) for piece in pieces
    ]


def _joint(events: list[tuple[str, tuple[t.Node, ...]]]) -> t.Node:
    """Its template names the variables, since `p(x)` and `p(y)` are not one function."""
    listed = sorted(
        dict.fromkeys(events), key=lambda event: (_variables(event[1]), event[0], [*map(to_latex, event[1])])
    )
    arguments = tuple(argument for _, own in listed for argument in own)
    holes = iter(range(len(arguments)))
    inside = ", ".join(re.sub(_HOLE, lambda _: f"#{next(holes)}", template) for template, _ in listed)
    return t.Opaque(rf"\Pr({inside})", arguments, style=" ".join(["joint", *_variables(arguments)]))


def _variables(arguments: tuple[t.Node, ...]) -> list[str]:
    return [next((name for name, _ in argument.free), "") for argument in arguments]
