"""Where on a page each given is stated, and how givens and conditions are put most briefly."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..derive.records import Remark, Step
from ..derive.rules.facts import Facts
from ..kernel.verdicts import Counterexample
from ..notation.typeset import boxes as b
from ..notation.typeset.statements import lay_out, lay_out_condition
from ..tree import (
    SCALAR,
    ZERO,
    Add,
    Apply,
    Declaration,
    Definition,
    Given,
    Givens,
    Key,
    Mul,
    Neg,
    Node,
    Premise,
    Relation,
    Symbol,
    Transpose,
)

Part = Sequence[Step | Remark]


def place(givens: Givens, parts: Sequence[Part]) -> list[list[Given]]:
    """The givens to state before each part: those whose symbols it is the first to use."""
    stated = {item.statement for part in parts for item in part if isinstance(item, Step)}
    facts, first = Facts(givens), dict[Key, int]()
    for at, part in enumerate(parts):
        used = facts.reach(_keys(item.statement for item in part if item.statement is not None))
        for key in used | _keys(each for key, law in givens.laws.items() if key in used for each in law.parameters):
            first.setdefault(key, at)
    judged = [
        (at, set(item.grounds.kernel.givens.premises))
        for at, part in enumerate(parts)
        for item in part
        if isinstance(item, Step) and item.grounds
    ]
    placed: list[list[Given]] = [[] for _ in parts]
    for given in dict.fromkeys(given for given in givens if _is_news(given, stated)):
        keys = _keys([given.statement]) if isinstance(given, Premise) else {given.symbol.key}
        start = min((first[key] for key in keys if key in first and givens.domain(key) != "index"), default=None)
        # What no line uses, or no step was judged under, is for the generated code alone.
        if isinstance(given, Premise) and judged and given not in judged[0][1]:
            start = next((at for at, premises in judged if given in premises), None)
        elif start is None and (not isinstance(given, Declaration) or given.domain == "classes"):
            start = 0
        if start is not None:
            placed[start].append(given)
    return placed


def relevant(example: Counterexample, statement: Node, givens: Givens) -> Counterexample:
    """Without the values of symbols that only the givens mention."""
    names = {key[0] for key in Facts(givens).reach(_keys([statement]))}
    values = [
        (s, value) for s, value in example.values if s.name in names or (names and givens.domain(s.key) == "size")
    ]
    return replace(example, values=tuple(values))


def _keys(nodes: Iterable[Node]) -> set[Key]:
    return {part.key for node in nodes for part in node.walk() if isinstance(part, Symbol)}


def _is_news(given: Given, stated: set[Node]) -> bool:
    """Nobody needs telling that a letter is a real number, or what a step is about to say."""
    match given:
        case Declaration(symbol, domain):
            return domain not in ("size", "index") and (domain != "real" or symbol.declared != SCALAR)
        case Premise(statement):
            return statement not in stated
        case Definition(symbol, body, parameters):
            return Relation("=", Apply(symbol, parameters) if parameters else symbol, body) not in stated
    return True


def lay_out_facts(givens: Iterable[Given]) -> Iterator[b.Box]:
    """Symbols of which the same is said are listed together, and a premise's "for all" goes without saying."""
    subjects: dict[b.Box, list[b.Box]] = {}
    for given in sorted(givens, key=lambda given: not isinstance(given, Declaration)):
        box = lay_out(given.statement if isinstance(given, Premise) else given)
        subject, *rest = b.items_of(box)
        subjects.setdefault(b.row(*rest), []).append(subject)
    for said, listed in subjects.items():
        sign = b.first(said)
        if isinstance(sign, b.Sign) and sign.text.strip() in ("∈", ">", "≥", "≻", "⪰"):
            yield b.row(b.joined(b.COMMA, listed), said)
        else:
            yield from (b.row(subject, said) for subject in listed)


def lay_out_proviso(condition: Node) -> b.Box:
    """`x ≠ 0` for `xᵀx ≠ 0`, and `a ≠ b` for `a - b ≠ 0`."""
    match condition:
        case Relation("!=", Mul((Transpose(row), column)), right) if right == ZERO and row == column:
            return lay_out(Relation("!=", column, ZERO))
        case Relation("!=", Add((left, Neg(other))), right) if right == ZERO:
            return lay_out(Relation("!=", *((left, other) if left.free else (other, left))))
    return lay_out_condition(condition)
