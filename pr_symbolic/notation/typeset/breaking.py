"""Breaks a long formula into lines, before the loosest signs that make it fit, inside brackets if need be."""

from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

from . import boxes as b
from .markup import operator_name
from .precedence import Level

Measure = Callable[[b.Box], float]

QUAD = b.Glyph(r"\quad", "    ")
_TIMES = b.Sign(r" \times ", " × ", Level.PRODUCT)

# What a break costs, in units that make one more line cost 10.
_LINE = 10
_BEFORE = {Level.OR: -6, Level.LIST: -4, Level.RELATION: 0, Level.SUM: 6, Level.QUOTIENT: 12, Level.PRODUCT: 40}
_IN_BRACKETS = 40
_BEFORE_LONG = -30  # A long bracket is best begun on a line of its own.
_AFTER_PREFIX = 60
_IN_LIST = 30  # A list breaks between its statements before it breaks inside one.
_UNEVEN = 12
_OVERFLOW = 10_000
_DEEPER = {"(": 1, "[": 1, ")": -1, "]": -1}
_SHORT = 0.3
"""Brackets that take less than this share of a line are never opened."""


class _Piece(NamedTuple):
    """What stands between two places to break. `cost` is that of breaking before it."""

    width: float
    cost: float | None = None


def break_lines(box: b.Box, width: float, measure: Measure) -> list[b.Box]:
    """Each line after the first starts with its sign, and leaves room for a `QUAD` before it."""
    if measure(box) <= width:
        return [box]
    breaker = _Breaker(width - measure(QUAD), measure)
    box = breaker.unstacked(box)
    pieces = list(breaker.pieces(box, 0))
    chosen = _cheapest(pieces, width, breaker.room, measure(_TIMES))
    return breaker.cut(box, (at in chosen for at, piece in enumerate(pieces) if piece.cost is not None))


def _cheapest(pieces: list[_Piece], first_room: float, room: float, times: float) -> set[int]:
    """The pieces that start a line, by dynamic programming over the end of the line before."""
    edges = [0.0, *accumulate(piece.width for piece in pieces)]
    best: dict[int, tuple[float, int]] = {0: (0.0, 0)}
    for end in [*(at for at, piece in enumerate(pieces) if piece.cost is not None), len(pieces)]:
        cost = _LINE + (pieces[end].cost or 0 if end < len(pieces) else 0)
        options = []
        for start in reversed(best):
            used = edges[end] - edges[start] + (max(times - pieces[start].width, 0) if start else 0)
            spare = 1 - used / (room if start else first_room)
            options.append((best[start][0] + cost + (_UNEVEN * spare**2 if spare >= 0 else -_OVERFLOW * spare), start))
            if spare < 0:
                break
        best[end] = min(options)
    starts, at = set(), len(pieces)
    while at := best[at][1]:
        starts.add(at)
    return starts


class _Breaker:
    def __init__(self, room: float, measure: Measure) -> None:
        self.room, self._measure = room, measure

    def unstacked(self, box: b.Box) -> b.Box:
        """A fraction, a root or an exponential that is too wide for any line, in a form that can break."""
        if self._measure(box) <= 0.9 * self.room:
            return box
        match box:
            case b.Row(items):
                return b.row(*(self._in_row(items, at) for at in range(len(items))))
            case b.Fence(inner=inner):
                return box._replace(inner=self.unstacked(inner))
            case b.Ratio(top, bottom):
                return self.unstacked(b.row(_operand(top), b.SLASH, _operand(bottom)))
            case b.Root(inner, degree):
                exponent = b.row(b.plain("1/"), degree or b.plain("2"))
                return b.raised(b.fenced(self.unstacked(inner)), exponent)
            case b.Script(b.Glyph("e"), None, above) if above is not None:
                return b.row(operator_name("exp"), b.fenced(self.unstacked(above)))
            case b.Script(base):
                return box._replace(base=self.unstacked(base))
        return box

    def _in_row(self, items: tuple[b.Box, ...], at: int) -> b.Box:
        opened = self.unstacked(items[at])
        neighbours = items[max(at - 1, 0) : at + 2]
        slashed = isinstance(items[at], b.Ratio) and not isinstance(opened, b.Ratio)
        return b.fenced(opened, "[]") if slashed and any(map(b.multiplies, neighbours)) else opened

    def _opens(self, box: b.Box) -> b.Fence | None:
        fence = box.base if isinstance(box, b.Script) else box
        return fence if isinstance(fence, b.Fence) and self._measure(fence) > _SHORT * self.room else None

    def pieces(self, box: b.Box, depth: int) -> Iterator[_Piece]:
        items = b.items_of(box)
        listed = b.AND in items
        for at, item in enumerate(items):
            width = self._measure(item)
            if isinstance(item, b.Sign):
                after_prefix = item.level == Level.PRODUCT and at and _is_prefix(items[at - 1])
                cost = _BEFORE[item.level] + _IN_BRACKETS * depth + (_AFTER_PREFIX if after_prefix else 0)
                cost += _IN_LIST if listed and item.level > Level.LIST else 0
                following = items[at + 1 : at + 2]
                before_long = item.level == Level.SUM and sum(map(self._measure, following)) > self.room / 2
                yield _Piece(width, cost + (_BEFORE_LONG if before_long else 0) if at else None)
            elif fence := self._opens(item):
                brackets = (self._measure(fence) - self._measure(fence.inner)) / 2
                yield _Piece(brackets)
                yield from self.pieces(fence.inner, depth + 1)
                yield _Piece(width - self._measure(fence) + brackets)
            else:
                # The maths in a sentence has its brackets as single glyphs.
                depth += _DEEPER.get(head.text, 0) if isinstance(head := b.first(item), b.Glyph) else 0
                yield _Piece(width)

    def cut(self, box: b.Box, breaks: Iterator[bool]) -> list[b.Box]:
        """`breaks` answers for each place that `pieces` offered, in the same order."""
        lines: list[list[b.Box]] = [[]]
        for at, item in enumerate(b.items_of(box)):
            if isinstance(item, b.Sign) and at and next(breaks):
                if item.latex.startswith(","):
                    lines[-1].append(b.plain(","))
                lines.append([] if item.latex.startswith(",") else [_TIMES if _is_silent(item) else item])
            elif (fence := self._opens(item)) and len(inside := self.cut(fence.inner, breaks)) > 1:
                opening, closing = _halves(fence)
                lines[-1] += [opening, inside[0]]
                lines += [[line] for line in inside[1:]]
                lines[-1].append(item._replace(base=closing) if isinstance(item, b.Script) else closing)
            else:
                lines[-1].append(item)
        return [b.row(*line) for line in lines]


def _halves(fence: b.Fence) -> tuple[b.Glyph, b.Glyph]:
    r"""`\left` and `\right` cannot stand on different lines, so both brackets get one fixed size."""
    size = r"\biggl" if b.is_tall(fence.inner) else r"\bigl"
    return (
        fence.opening._replace(latex=size + fence.opening.latex),
        fence.closing._replace(latex=size[:-1] + "r" + fence.closing.latex),
    )


def _operand(box: b.Box) -> b.Box:
    return b.fenced(box) if isinstance(box, b.Row | b.Ratio) else box


def _is_silent(sign: b.Sign) -> bool:
    return sign.level == Level.PRODUCT and sign.text.strip() in ("", "·")


def _is_prefix(box: b.Box) -> bool:
    """A summation sign or a function's name, which must not end a line."""
    head = b.first(box)
    return isinstance(head, b.Glyph) and (head.large or len(head.text) > 1 or head.text == "∇")
