"""Relations, chains of them, and the words and commas that join them."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast, get_args

from ...tree import SCALAR, Unsupported
from ...tree import nodes as n
from ...tree.build import conjunction, number, rational
from . import classes
from .atoms import THIN, Atom, Atoms, has, items, span, spell, split
from .binders import range_of
from .errors import ReadError

if TYPE_CHECKING:
    from .expressions import Reading

_TURNED = {"prec": "succ", "preceq": "succeq"}
_CHECKED = frozenset({*get_args(n.Comparison), *_TURNED, ":=", "=:", r"\in", r"\notin"})
_OPPOSITE: dict[str, n.Comparison] = {"<": ">=", "<=": ">"}
_ENTRYWISE = {"succ": ">", "succeq": ">=", "prec": "<", "preceq": "<="}
_JOINING = frozenset({"logic", "comma", "relation"})
_LONGEST_RANGE = 50


def statement(r: Reading, atoms: Atoms, previous: n.Node | None = None) -> n.Node:
    """An expression, or relations joined by "or", "and" and commas. `previous` stands in for a missing left side."""
    kinds = {atom.kind for atom in atoms}
    if kinds.isdisjoint(_JOINING):
        if len(atoms) == 1 and (inner := _bracketed_statement(atoms[0])):
            return statement(r, inner)
        return _either_sign(r, atoms, previous)
    if "logic" not in kinds and "comma" not in kinds:
        return _either_sign(r, atoms, previous)
    choices, words = split(atoms, ("logic",), ("or",))
    parts: list[n.Node] = []
    for at, choice in enumerate(choices):
        while choice and choice[-1].kind == "comma" and at < len(words):
            choice = choice[:-1]
        if not choice:
            raise ReadError("something is missing here", words[min(at, len(words) - 1)].start)
        part = _conjunction(r, choice, None if at else previous)
        if at and not isinstance(part, n.Statement) and isinstance(parts[-1], n.Relation):
            part = parts[-1].replace(right=part, span=part.span)  # x = 1 or 2
        parts += part.parts if isinstance(part, n.Or) else [part]
    if len(parts) > 1 and not all(isinstance(part, n.Statement) for part in parts):
        raise Unsupported('"or" joins statements, and these are not')
    return n.Or(tuple(parts), span=span(atoms)) if len(parts) > 1 else parts[0]


def _bracketed_statement(atom: Atom) -> Atoms:
    if atom.is_group("(", "{", "[") and atom.is_plain:
        inside = atom.inside
        nested = len(inside) == 1 and atom.text != "[" and _bracketed_statement(inside[0])
        if nested or has(inside, "logic") or (has(inside, "relation") and atom.text != "["):
            return inside
    if atom.kind == "grid" and all(has(cell, "relation") for cell in atom.parts[:: atom.width or 1]):
        rows = [atom.parts[at : at + atom.width] for at in range(0, len(atom.parts), atom.width)]
        comma = Atom("logic", "and", atom.start, atom.start)
        lines = [[a for cell in row for a in cell] for row in rows]
        return [a for line in lines for a in (comma, *(line[:-1] if line[-1].kind == "comma" else line))][1:]
    return ()


def clauses(atoms: Atoms) -> list[Atoms]:
    """The pieces between commas and "and", with a list such as `a, b > 0` written out for each member."""
    pieces, separators = split(atoms, ("comma", "logic"), (",", ";", "and"))
    done: list[Atoms] = []
    waiting: list[Atoms] = []
    for at, piece in enumerate(pieces if atoms else ()):
        if not piece:
            if not 0 < at < len(separators) or separators[at].kind != "logic":
                raise ReadError("something is missing here", separators[min(at, len(separators) - 1)].start)
            continue
        sides, relations = split(piece, ("relation",))
        if not relations and not (len(piece) == 1 and _bracketed_statement(piece[0])):
            waiting.append(piece)
            continue
        tail = piece[len(sides[0]) :]
        if done and len(sides) == 2 and _share_bounds(done[-1], piece):
            head = done.pop()  # 0 < a, b < 1
            bound = split(head, ("relation",))[0][0]
            done += [[*head[: len(bound) + 1], *each, *tail] for each in (head[len(bound) + 1 :], *waiting, sides[0])]
        else:
            done += [*([*each, *tail] for each in waiting), piece]
        waiting = []
    if waiting and done:
        sides, relations = split(done[-1], ("relation",))
        head = done[-1][: len(done[-1]) - len(sides[-1])]
        done += [[*head, *each] for each in waiting]  # x = 1, 2
    elif len(waiting) > 1:
        raise Unsupported("a list of expressions is not one formula")
    return done or waiting


def _share_bounds(first: Atoms, second: Atoms) -> bool:
    """Whether these are the two halves of `0 < a, b < 1`."""
    sides, relations = split(first, ("relation",))
    if len(sides) != 2 or len(sides[1]) != 1 or has(sides[0], "letter") or len(second) < 3 or second[0].gap >= THIN:
        return False
    return {relations[0].text, second[1].text} <= {"<", "<="} and spell(sides[1]) != spell(second[:1])


def _conjunction(r: Reading, atoms: Atoms, previous: n.Node | None) -> n.Node:
    parts = [
        statement(r, piece) if len(piece) == 1 and piece[0].kind == "group" else _either_sign(r, piece, previous)
        for piece in clauses(atoms)
    ]
    if len(parts) == 1:
        return parts[0]
    equations = [part for part in parts if isinstance(part, n.Relation) and part.operator == "="]
    if len(equations) == len(parts) and all(part.left == equations[0].left for part in equations):
        values = [part.right for part in equations]
        if isinstance(equations[0].left, n.Symbol) and not any(value.free for value in values):
            return n.Or(tuple(parts), span=span(atoms))  # x = 1, x = 2 lists the roots.
    return n.And(tuple(parts), span=span(atoms))


def _either_sign(r: Reading, atoms: Atoms, previous: n.Node | None) -> n.Node:
    """All the ± in one chain go together, which gives two readings."""
    if r.depth:
        return _chain(r, atoms, previous)
    both = previous.parts if isinstance(previous, n.Or) and len(previous.parts) == 2 else (previous, previous)
    r.has_choice = False
    upper = _chain(r, atoms, both[0])
    if not r.has_choice and (both[0] is both[1] or atoms[0].kind != "relation"):
        return upper
    r.lower_signs = True
    lower = _chain(r, atoms, both[1])
    r.lower_signs = False
    return n.Or((upper, lower), span=span(atoms))


def _chain(r: Reading, atoms: Atoms, previous: n.Node | None) -> n.Node:
    sides, relations = split(atoms, ("relation",))
    if not relations:
        return r.expression(atoms)
    if unknown := next((relation for relation in relations if relation.text not in _CHECKED), None):
        raise Unsupported(f"the relation {unknown.text} cannot be checked")
    if len(sides[0]) == 1 and spell(sides[0][0].sub) == "1,2" and has(sides[-1], "sign", "frac"):
        sides[0] = [sides[0][0].but(sub=())]  # x_{1,2} = a ± b
    if sides[0]:
        left = r.expression(sides[0])
    elif previous is None:
        raise ReadError("nothing comes before this relation", relations[0].start)
    else:
        left = previous
    start = atoms[0].start
    links: list[n.Node] = []
    for relation, side in zip(relations, sides[1:], strict=True):
        if not side:
            raise ReadError("something is missing after this relation", relation.end)
        place = start, side[-1].end
        if relation.text in (r"\in", r"\notin"):
            links += [link.replace(span=place) for link in membership(r, left, side, relation.text == r"\notin")]
            continue
        right = r.expression(side)
        if relation.text in _ENTRYWISE and r.shape(left).is_vector:
            relation = relation.but(text=_ENTRYWISE[relation.text])
        links.append(_link(relation, left, right, place))
        left, start = right, side[0].start
    return n.And(tuple(links), span=span(atoms), style="chain") if len(links) > 1 else links[0]


def _link(relation: Atom, left: n.Node, right: n.Node, place: tuple[int, int]) -> n.Node:
    text = relation.text
    if text in (":=", "=:"):
        return n.Relation("=", left, right, span=place, style="define" if text == ":=" else "define-right")
    if text in _TURNED:
        text, left, right = _TURNED[text], right, left
    return n.Relation(cast("n.Comparison", text), left, right, span=place)


def membership(r: Reading, element: n.Node, atoms: Atoms, negated: bool = False) -> list[n.Node]:
    """What it says of `element` to be in a list, an interval or a class."""
    target = atoms[0]
    pieces = split(atoms, ("times",), (r"\cup",))[0]
    if len(pieces) > 1 and all(pieces) and not negated:
        return [n.Or(tuple(conjunction(*membership(r, element, piece)) for piece in pieces))]
    if len(atoms) == 1 and target.is_group(r"\{", "{") and not has(target.inside, "mid", "relation"):
        options = _options(r, target)
        if negated:
            return [n.Relation("!=", element, option) for option in options]
        if target.sup and r.shape(element) != SCALAR:
            raise Unsupported("a vector of values from a list is not supported")
        return [n.OneOf(element, options)]
    if len(atoms) == 1:
        if target.is_group("(", "[") and len(ends := items(target.inside)) == 2 and target.is_plain:
            lower, upper = (r.expression(end, target.end) for end in ends)
            below = n.Relation("<" if target.text == "(" else "<=", lower, element)
            above = n.Relation("<" if target.close == "(" else "<=", element, upper)
            finite = [link for link, end in ((below, ends[0]), (above, ends[1])) if not has(end, "constant")]
            if finite and negated:
                outside = [link.replace(operator=_OPPOSITE[link.operator]) for link in finite]
                return [n.Or(tuple(outside)) if len(outside) > 1 else outside[0]]
            if finite:
                return list(finite)
        elif target.kind == "letter" and target.text in r.knowledge.usage.classes:
            if isinstance(element, n.Symbol) and len(element.indices) == 1:
                element = element.indices[0]
            member = n.Member(element, classes.collection(r, target))
            return [n.Relation("=", n.Indicator(member), n.ZERO) if negated else member]
    raise Unsupported(f"being in {spell(atoms)} cannot be checked")


def _options(r: Reading, braces: Atom) -> tuple[n.Node, ...]:
    if has(braces.inside, "dots"):
        ends = [rational(r.expression(end)) for end in range_of([braces]) or ()]
        if len(ends) != 2 or ends[0] is None or ends[1] is None or not 0 <= ends[1] - ends[0] <= _LONGEST_RANGE:
            raise Unsupported(f"being in {spell([braces])} cannot be checked")
        return tuple(number(ends[0] + step) for step in range(int(ends[1] - ends[0]) + 1))
    options: list[n.Node] = []
    for item in items(braces.inside):
        if item and item[0].text == "pm":
            value = r.expression(item[1:], item[0].end)
            options += [n.Neg(value), value]
        else:
            options.append(r.expression(item, braces.end - 1))
    return tuple(options)
