"""Writes an edit into the line as it was typed, changing as little of the text as will do."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import reduce
from itertools import chain, islice, product
from typing import NamedTuple

from ... import tree as t
from ...notation.latex import to_latex
from ...tree.build import parts_of
from ..report import Span
from .places import Edit, flattened, put
from .slip import Slip

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\d+(?:\.\d+)?|[<>]=|\S", re.DOTALL)
_SILENT = re.compile(r"\\(?:left|right|[Bb]igg?[lr]?|[,;! ])")
_DOUBLE_SCRIPT = re.compile(r"\^\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|\w)\s*\^")
_BRACKET = re.compile(r"(\\left|\\right)?([][()])")
_READINGS, _LEVELS, _HUNKS = 40, 4, 4
_SPELLINGS = {
    spelling: usual
    for usual, others in {
        "-": "− –",
        r"\le": r"\leq \leqslant ≤ <=",
        r"\ge": r"\geq \geqslant ≥ >=",
        "<": r"\lt",
        ">": r"\gt",
        "(": "[ （",
        ")": "] ）",
        r"\frac": r"\dfrac \tfrac \cfrac",
        r"\ln": r"\log",
    }.items()
    for spelling in others.split()
}
_TRANSPOSE = re.compile(r"\^\s*(?:\{\s*(?:\\[a-z]+\s*\{?\s*T\s*\}?|T|\\top)\s*\}|T|\\top|\\tau|\\intercal)")


class Splice(NamedTuple):
    start: int
    end: int
    new: str

    def into(self, text: str) -> str:
        """With the braces and spaces that TeX needs, and no plus before a minus."""
        head, new, tail = text[: self.start], self.new, text[self.end :]
        if re.search(r"(?:[_^]|\\[dtc]?frac|\\sqrt)\s*$", head) and not re.fullmatch(r"\w|\\[A-Za-z]+|\{.*\}|", new):
            new = f"{{{new}}}"
        if new.startswith("-") and (plus := re.search(r"\+(\s*)$", head)):
            head, new = head[: plus.start()], "-" + plus[1] + new[1:].lstrip()
        if new[:1] in ("^", "_"):
            head = head.rstrip()
        if not new and head[-1:] in ("", " "):
            tail = tail.lstrip()
        return _joined(head, _joined(new, tail)).rstrip()


def _joined(first: str, second: str) -> str:
    return first + " " * bool(re.search(r"\\[A-Za-z]+$", first) and second[:1].isalpha()) + second


Change = tuple[Splice, ...]
"""Splices that do not overlap, from left to right."""


def retyped(slip: Slip, edit: Edit) -> tuple[str | None, Span | None]:
    """The mended line, which reads back as the mended statement, and the part of the old line that changed."""
    mended = edit.applied()
    changes = islice(dict.fromkeys(_changes(slip, edit, mended)), _READINGS)
    whole = slip.statement.span or (0, len(slip.text))
    for change in chain(changes, [(Splice(*whole, _printed(slip, mended)),)]):
        text = reduce(lambda text, splice: splice.into(text), reversed(change), slip.text)
        if _blemishes(text) <= _blemishes(slip.text) and (line := _checked(slip, text, mended)):
            return line, _fault(slip, edit, change)
    return _checked(slip, to_latex(mended), mended), _span(slip, edit)


def _blemishes(text: str) -> int:
    """Counts what the reader forgives and TeX or a person would not: double superscripts, odd or doubled brackets."""
    count = len(_DOUBLE_SCRIPT.findall(text))
    opened: list[re.Match[str]] = []
    last = (-1, -1)
    for token in _BRACKET.finditer(text):
        if token[2] in "([":
            opened.append(token)
        elif opened:
            start = opened.pop()
            count += start[2] + token[2] not in ("()", "[]") or bool(start[1]) != bool(token[1])
            count += last == (start.end(), token.start())
            last = start.start(), token.end()
    return count


def _printed(slip: Slip, statement: t.Node) -> str:
    if _starts_with_sign(slip) and isinstance(statement, t.Relation):
        return to_latex(statement.replace(left=t.ZERO)).removeprefix("0").lstrip()
    return to_latex(statement)


def _starts_with_sign(slip: Slip) -> bool:
    """Whether the left side comes from an earlier line."""
    start = (slip.statement.span or (0, 0))[0]
    return slip.continues and bool(re.match(r"[=<>≤≥≈∝]|\\(?:[lg][et](?!ft)|approx|propto)", slip.text[start:]))


def _checked(slip: Slip, text: str, mended: t.Node) -> str | None:
    """The text, if it holds the mended statement. It is cut short there if the rest only carried the slip on."""
    previous = slip.statement.children[0] if slip.continues else t.ZERO
    try:
        clauses = slip.reader.copy().line(text, previous).clauses
    except t.PrSymbolicError:
        return None
    split = not isinstance(mended, t.And)
    read = [part for clause in clauses for part in (parts_of(clause.statement) if split else [clause.statement])]
    wanted = flattened(mended)
    for k, part in enumerate(read):
        if flattened(part) == wanted:
            if part != mended and not slip.kernel.judge(part, explain=False).verdict.passed:
                return None
            if any(c.arrow == "iff" and c.statement is part for c in clauses) and not slip.is_reversible(part):
                return None
            if part.span is None or all(slip.kernel.judge(later, False).verdict.passed for later in read[k + 1 :]):
                return text
            return text[: part.span[1]]
    return None


def _changes(slip: Slip, edit: Edit, mended: t.Node) -> Iterator[Change]:
    """From the edited place outwards: first the tokens that differ, and then the whole part printed afresh."""
    text, place = slip.text, edit.place
    if isinstance(mended, t.Or) and len(mended.parts) > len(getattr(slip.statement, "parts", "1")):
        yield from ((splice,) for splice in _alternative(slip, mended))
    levels = [
        _level(text, old.span, old, put(old, place.path[depth:], edit.new))
        for depth, old in reversed(list(enumerate((*place.above, place.node)))[-_LEVELS:])
        if old.span and not (isinstance(old, t.Statement) and old is not place.node)
    ]
    for k, (span, _, after) in enumerate(levels):
        # A bracket or a sign that the edit adds or removes belongs to the level above.
        for nearby in levels[k + bool(k) : k + 2]:
            yield from _differences(text, *nearby)
        if not isinstance(place.node, t.Statement):
            yield from ((Splice(*span, wrapped),) for wrapped in (after, f"+ {after}", f"({after})"))


def _level(text: str, span: Span, old: t.Node, new: t.Node) -> tuple[Span, str, str]:
    """Where a part is, and its printings before and after. Brackets that it had already are not added again."""
    before, after = (_in_style(text, to_latex(node)) for node in (old, new))
    if text[span[0]] in "([" and f"({before})" in after:
        before = f"({before})"
    return span, before, after


def _alternative(slip: Slip, mended: t.Or) -> Iterator[Splice]:
    start, end = slip.statement.span or (0, len(slip.text))
    first, *_, last = mended.parts
    if isinstance(first, t.Relation) and first.right.span:
        at = first.right.span[0]
        yield Splice(at, at, r"\pm ")
        for sign in reversed(list(re.finditer(r"\+", slip.text[start:end]))):
            yield Splice(start + sign.start(), start + sign.end(), r"\pm")
    yield Splice(end, end, rf" \text{{ or }} {to_latex(last)}")


def _in_style(text: str, latex: str) -> str:
    """With the transpose that the author uses."""
    own = _TRANSPOSE.search(text)
    return latex.replace("^T", own[0] + " " * own[0][-1].islower()).replace("  ", " ").rstrip() if own else latex


def _tokens(text: str, start: int = 0, end: int = sys.maxsize) -> tuple[list[str], list[Span]]:
    """The tokens that carry meaning, each in one spelling, and where they are."""
    found = [token for token in _TOKEN.finditer(text, start, end) if not _SILENT.fullmatch(token[0])]
    return [_SPELLINGS.get(token[0], token[0]) for token in found], [token.span() for token in found]


def _differences(text: str, span: Span, before: str, after: str) -> Iterator[Change]:
    """Carries the difference between two printings over to the text, by lining the first printing up with it."""
    (old, _), (new, in_after), (typed, in_text) = _tokens(before), _tokens(after), _tokens(text, *span)
    blocks = SequenceMatcher(None, old, typed, autojunk=False).get_matching_blocks()
    where = {a + k: in_text[b + k] for a, b, length in blocks for k in range(length)}
    options: list[list[Splice]] = []
    for first, stop, start, end in _hunks(old, new):
        added = after[in_after[start][0] : in_after[end - 1][1]] if end > start else ""
        if stop > first:
            known = first in where and stop - 1 in where
            options.append([Splice(where[first][0], where[stop - 1][1], added)] if known else [])
            continue
        gaps = [span[0]] * (first == 0) + [span[1]] * (first == len(old))
        gaps += [where[k][side] for k, side in ((first - 1, 1), (first, 0)) if k in where]
        spaced = " " * (first > 0 and added[0] in "+-" and old[first - 1] not in "{(^") + added
        options.append([Splice(at, at, spaced) for at in dict.fromkeys(gaps)])
    yield from islice(product(*options), 4 if 0 < len(options) <= _HUNKS else 0)


def _hunks(old: list[str], new: list[str]) -> Iterator[tuple[int, ...]]:
    """The ranges that differ. The shared start is set aside first, or a repeated factor may be matched to its twin."""
    same = next((k for k, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    for tag, *ends in SequenceMatcher(None, old[same:], new[same:], autojunk=False).get_opcodes():
        if tag != "equal":
            yield tuple(same + end for end in ends)


def _span(slip: Slip, edit: Edit) -> Span | None:
    spans = (node.span for node in reversed((*edit.place.above, edit.place.node)))
    return next((span for span in spans if span and span[1] <= len(slip.text)), None)


def _fault(slip: Slip, edit: Edit, change: Change) -> Span | None:
    """What was replaced; or, where something was only added, the part that it was added to."""
    removed = [splice for splice in change if splice.end > splice.start]
    return (removed[0].start, removed[-1].end) if removed else _span(slip, edit)
