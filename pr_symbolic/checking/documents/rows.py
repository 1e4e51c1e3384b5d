"""Splits a formula into lines of working. A row that only carries on an expression stays with the row above."""

import re
from collections.abc import Iterator
from dataclasses import replace

from .delimiters import DISPLAYS
from .sources import Excerpt, blanked

_ALIGNMENTS = rf"(?:{DISPLAYS}|aligned|alignedat|split|gathered|multlined|math|subequations)\*?"
_TOKEN = re.compile(
    r"\\begin\s*\{(?P<begin>[^{}]*)\}|\\end\s*\{(?P<end>[^{}]*)\}"
    r"|(?P<row>\\\\\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\])?|\\cr\b|\\newline\b"
    r"|\\(?:short)?intertext\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*+\})|\\.|(?P<brace>[{}])"
)
_COLUMNS = re.compile(r"\s*(?:\[[tbc]\])?(?:\s*\{[\dlcrLCR| ]+\})?")
_FILLER = (
    r"(?:[\s&~]|\\[,;:! ]|\\(?:q?quad|nonumber|notag|displaystyle)\b|\\(?:label|tag|[hv]space|phantom)\*?\{[^{}]*\})"
)
RELATION = (
    r"[=<>≤≥≠≈∝⇒⇔]|\\(?:[lg]eq?|[lg]eqslant|[lg]t|neq?|approx|propto|equiv|sim|simeq|in|triangleq|coloneqq|succ|succeq"
    r"|(?:[Ll]ong)?(?:[Ll]eft|[Rr]ight|[Ll]eftright)arrow|implies|iff|therefore)(?![A-Za-z])"
)
_FRAME = r"\\(?:boxed|fbox|(?:text)?color\s*\{\w+\})\s*\{"
_SCRIPT = r"[_^]\s*\{[^{}]*\}"
_FIRST_SIDE = 500
_DOTS = r"(?:\\[lcv]?dots\s*|\.{3,})?"
_OPERATOR = r"[-+−*/]|\\(?:times|cdot|pm|mp|odot)(?![A-Za-z])"


def lines_of(formula: Excerpt) -> tuple[Excerpt, ...]:
    comments = (found.span() for found in re.finditer(r"(?<![\\\d])%.*", formula.text))
    text = blanked(formula.text, comments)
    text = blanked(text, _frames(text))
    hidden, breaks = _layout(text)
    formula = replace(formula, text=blanked(text, hidden))
    lines: list[tuple[int, int]] = []
    above, depth = "", 0
    for start, end in zip([0, *(end for _, end in breaks)], [*(start for start, _ in breaks), len(text)], strict=True):
        # A row of dots alone belongs to the line if the next row carries that on.
        if re.fullmatch(_DOTS, row := _bare(formula.text[start:end])):
            continue
        if lines and _carries_on(above, row, depth):
            start = lines.pop()[0]
        else:
            depth = 0
        lines.append((start, end))
        above, depth = (
            row,
            depth + len(re.findall(r"[(\[]|\\\{|\\langle", row)) - len(re.findall(r"[)\]]|\\\}|\\rangle", row)),
        )
    return tuple(_without_margin(formula[start:end]) for start, end in lines)


def _frames(text: str) -> Iterator[tuple[int, int]]:
    r"""The two ends of each `\boxed{...}` or colour round a relation, which would leave its sides unbalanced."""
    starts = {found.end() - 1: found.start() for found in re.finditer(_FRAME, text)}
    opened: list[int] = []
    for token in _TOKEN.finditer(text) if starts else ():
        if token["brace"] == "{":
            opened.append(token.start())
        elif token["brace"] and opened and (at := opened.pop()) in starts:
            related = re.search(RELATION, re.sub(_SCRIPT, "", text[at : min(token.start(), at + _FIRST_SIDE)]))
            yield from ((starts[at], at + 1), token.span()) if related else ()


def _layout(text: str) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """Where the environments that only align begin and end, and where their rows break."""
    hidden, breaks = [], []
    nesting: list[bool] = []  # for each open environment or brace, whether it is one that only aligns
    opaque = 0
    for token in _TOKEN.finditer(text):
        if token["begin"] is not None or token["brace"] == "{":
            nesting.append(not opaque and _only_aligns(token, text))
            opaque += not nesting[-1]
            if nesting[-1] and (columns := _COLUMNS.match(text, token.end())):
                counted = re.search("at|array", token["begin"]) and token["begin"].rstrip("*") != "eqnarray"
                hidden.append((token.start(), columns.end() if counted and "equation" not in token[0] else token.end()))
        elif (token["end"] is not None or token["brace"]) and nesting:
            if nesting.pop():
                hidden.append(token.span())
            else:
                opaque -= 1
        elif token["row"] and not opaque:
            breaks.append(token.span())
    return hidden, breaks


def _only_aligns(token: re.Match[str], text: str) -> bool:
    """An array does if nothing comes before it. Behind a brace, any alignment is a system or a list of cases."""
    before = text[max(0, token.start() - 40) : token.start()]
    if token["begin"] == "array":
        rest = text[token.end() : token.end() + 2000].partition(r"\end")[0]
        return bool(re.fullmatch(r"\s*(?:\\begin\{\w+\*?\}\s*)?", before) and re.search(RELATION, rest))
    return bool(re.fullmatch(_ALIGNMENTS, token["begin"] or "")) and not re.search(
        r"(?:\\\{|\\lbrace|[(\[])\s*$", before
    )


def _bare(row: str) -> str:
    return re.sub(_FILLER, " ", row).strip()


def _carries_on(above: str, row: str, open_brackets: int) -> bool:
    if re.match(RELATION, row):
        return False
    if re.search(rf"(?:(?<!\^)(?:{_OPERATOR})|{RELATION})$", above[-30:]):
        return True
    outside = re.sub(_SCRIPT, "", row)
    if re.search(RELATION, outside) and not re.search(r"\\right\s*\.$", above):
        return bool(re.match(rf"(?![-−])(?:{_OPERATOR}|\\left\s*\.)", row))
    return open_brackets > 0 or bool(re.match(rf"{_OPERATOR}|\\left\s*\.", row))


def _without_margin(line: Excerpt) -> Excerpt:
    return line[len(line.text) - len(line.text.lstrip("& \t\n")) :].stripped()
