"""Writes probabilities in terms of one joint law, so that the product, sum and Bayes rules are algebra."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ... import tree as t
from ...notation.latex import to_latex
from .abstraction import HOLE, Rewriting

_PROBABILITY = r"(?:#0|\\Pr)\((?P<events>[^|;()]*?)(?:\\mid(?P<given>[^|;()]*?))?(?P<parameters>;[^|()]*)?\)"
_LAW = r"(?:\\hat\{)?[pPqQ]\}?(?:_.*|\^.*)?"
_GREEK = r"\\(?:[Tt]heta|mu|[Ss]igma|[Pp]hi|pi|alpha|beta|lambda|Psi|eta)"
_COMMA = r"(?<!\\dots),(?!\s*\\dots)"  # `x_1, ..., x_n` is one event
_MOST_SUMMED = 2


class _Event(NamedTuple):
    template: str
    arguments: tuple[t.Node, ...]

    @property
    def variable(self) -> str:
        return next((name for argument in self.arguments for name, _ in argument.free), "")


class _Probability(NamedTuple):
    law: t.Symbol
    events: list[_Event]
    given: list[_Event]
    parameters: list[_Event]


def _read(node: t.Node) -> _Probability | None:
    match node:
        case t.Apply(t.Symbol(name) as law, arguments) if re.fullmatch(_LAW, name) and law.is_scalar:
            if name in ("p", "P") or len(arguments) == 1:
                return _Probability(law, [_Event("#0", (each,)) for each in arguments], [], [])
        case t.Opaque(template, arguments) if found := re.fullmatch(_PROBABILITY, template):
            head = arguments[0] if template.startswith("#0") else t.Symbol("p")
            if isinstance(head, t.Symbol) and re.fullmatch(_LAW, head.name) and template.count(r"\mid") < 2:
                parts = (_events(found[part] or "", arguments) for part in ("events", "given", "parameters"))
                return _Probability(head, *parts)
    return None


def _events(listed: str, arguments: tuple[t.Node, ...]) -> list[_Event]:
    pieces = filter(None, (piece.strip("; ") for piece in re.split(_COMMA, listed)))
    return [
        _Event(re.sub(HOLE, "#0", piece), tuple(arguments[int(k)] for k in re.findall(HOLE, piece))) for piece in pieces
    ]


def _probabilities(node: t.Node) -> list[_Probability]:
    return list(filter(None, map(_read, node.walk())))


def _joint(law: t.Symbol, events: list[_Event]) -> t.Node:
    """Its subscript names the law and the variables, since `p(x)` and `p(y)` are not one function."""
    listed = sorted(
        dict.fromkeys(events), key=lambda event: (event.variable, event.template, [*map(to_latex, event.arguments)])
    )
    arguments = (*(argument for event in listed for argument in event.arguments), *law.indices)
    holes = iter(range(len(arguments)))
    inside = ", ".join(re.sub(HOLE, lambda _: f"#{next(holes)}", event.template) for event in listed)
    name = " ".join([law.name[0].lower() + law.name[1:], *(event.variable for event in listed)])
    return t.Opaque(rf"\Pr_{{{name}}}({inside})", arguments, style="joint")


class _Summation(NamedTuple):
    """A sum or an integral, and the one event that it runs through."""

    node: t.Node
    event: _Event

    def of(self, body: t.Node) -> t.Node:
        if isinstance(self.node, t.Opaque):
            return self.node.replace(arguments=(body, *self.node.arguments[1:]), declared=t.SCALAR)
        return self.node.replace(body=body)


def _summations(claim: t.Node) -> Iterator[_Summation]:
    for node in claim.walk():
        match node:
            case t.Fold("sum", bound, body=body) | t.Integral(body, bound):
                pass
            case t.Opaque(template, (body, t.Symbol() as bound, *_)) if re.match(r"\\sum_\{#1(?!,)|\\int", template):
                pass
            case _:
                continue

        events = (event for each in _probabilities(body) for event in (*each.events, *each.given))
        running = {event for event in events if any(bound.key in argument.free for argument in event.arguments)}
        if len(running) == 1:
            yield _Summation(node, running.pop())


def by_joints(claim: t.Node) -> Iterator[Rewriting]:
    """`p(a | b)` is `p(a, b) / p(b)`, and the order in `p(a, b)` does not matter. So far the first rewriting.

    In the others, a probability that leaves out a variable that is summed over is the sum of those that have it, or the
    parameters are left out, as authors do with those that play no part.
    """
    present = _probabilities(claim)
    sums = {each.event.variable: each for each in _summations(claim)}
    for dropped in dict.fromkeys([frozenset(), _parameters(present)]) if present else ():
        yield _rewriting({}, dropped)
        yield from [_rewriting(sums, dropped)] if 0 < len(sums) <= _MOST_SUMMED else []


def _parameters(present: list[_Probability]) -> frozenset[_Event]:
    """Those after a semicolon, and Greek conditions that are nowhere in question. None, if one has two versions."""
    found = {event for each in present for event in each.parameters}
    if len(present) > 2:
        asked = {event.variable for each in present for event in each.events}
        given = (event for each in present for event in each.given if event.variable not in asked)
        found |= {event for event in given if re.match(_GREEK, event.variable)}
    stems = {re.split(r"[\^']", event.variable)[0] for event in found}
    return frozenset(found if len(stems) == len(found) else ())


def _rewriting(sums: dict[str, _Summation], dropped: frozenset[_Event]) -> Rewriting:
    def marginal(law: t.Symbol, events: list[_Event]) -> t.Node:
        missing = [each for name, each in sums.items() if all(name != event.variable for event in events)]
        value = _joint(law, [*events, *(each.event for each in missing)])
        for each in missing:
            value = each.of(value)
        return value

    @cache
    def written(node: t.Node) -> t.Node:
        if not (found := _read(node := node.map(written))):
            return node
        given = [event for event in (*found.given, *found.parameters) if event not in dropped]
        whole = marginal(found.law, [*(event for event in found.events if event not in dropped), *given])
        return (t.Div(whole, marginal(found.law, given)) if given or sums else whole).replace(span=node.span)

    return written


def in_question(node: t.Node) -> t.Node | None:
    """The `w` of `p(w | D)`."""
    found = _read(node)
    first = found.events[0].arguments[:1] if found and found.events else ()
    return first[0] if first and isinstance(first[0], t.Symbol) else None


def is_positive(node: t.Node) -> bool:
    """Whether it is a product or a ratio of probabilities."""
    return all(map(is_positive, node.children)) if isinstance(node, t.Mul | t.Div) else node.style == "joint"
