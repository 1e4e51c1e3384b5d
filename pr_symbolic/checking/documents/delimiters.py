"""Finds the mathematics in a text from which code and comments have gone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

DISPLAYS = "equation|align|alignat|flalign|xalignat|eqnarray|gather|multline|displaymath|dmath|IEEEeqnarray"

_OPENING = re.compile(
    rf"\\begin\s*\{{(?P<name>(?:{DISPLAYS}|aligned|split|math)\*?)\}}|\$\$|\$|\\\\[\[(](?!\s*-?[\d.]+\s*[a-z]{{2}}\])"
    r"|\\[\[(]|(?P<escape>\\.)"
)
_CLOSING = {"$$": "$$", "$": "$", r"\[": r"\]", r"\(": r"\)", r"\\[": r"\\]", r"\\(": r"\\)"}
_WORDS = r"(?<![\\A-Za-z{])[A-Za-z]{2,}[,.]? +[A-Za-z]{2,}[,.]? +[A-Za-z]{2,}|[\u4e00-\u9fff]{2}"
_TEXT = r"\\(?:text[a-z]*|mbox|mathrm|operatorname|label|tag|intertext)\s*\{[^{}]*\}"
_LONGEST_INLINE = 2000


class Maths(NamedTuple):
    """`outer` takes in the delimiters. An environment is part of its formula. One that is never `closed` is empty."""

    outer: tuple[int, int]
    inner: tuple[int, int]
    display: bool
    closed: bool = True


def find_maths(text: str, prices: bool) -> Iterator[Maths]:
    """With `prices`, a dollar sign may be only that."""
    at, missing = 0, set[str]()
    while opening := _OPENING.search(text, at):
        start, at = opening.span()
        if opening["escape"]:
            continue
        closing = rf"\end{{{opening['name']}}}" if opening["name"] else _CLOSING[opening[0]]
        display = closing not in ("$", r"\)", r"\\)", r"\end{math}")
        if not display:
            end = _inline_end(text, at, closing)
            if end < 0 or (prices and closing == "$" and _is_money(text[at:end], text[end + 1 : end + 2])):
                continue
        elif (end := -1 if closing in missing else text.find(closing, at)) < 0:
            missing.add(closing)
            if closing == "$$" or opening["name"]:
                yield Maths((start, at), (start, at), display, closed=False)
            continue
        elif not opening["name"] and _is_prose_between(text[at:end], closing, prices):
            continue
        stop = end + len(closing)
        yield Maths((start, stop), (start, stop) if opening["name"] else (at, end), display)
        at = stop


def _inline_end(text: str, start: int, closing: str) -> int:
    r"""A formula in a sentence ends with its paragraph. `\text{...}` inside it may hold dollars of its own."""
    pattern = rf"(?P<end>{re.escape(closing)})|(?P<paragraph>\n[ \t]*\n|\\\\?\()|{_TEXT}|\\."
    for found in re.compile(pattern).finditer(text, start, start + _LONGEST_INLINE):
        if found.lastgroup:
            return found.start() if found.lastgroup == "end" else -1
    return -1


def _is_money(inside: str, after: str) -> bool:
    """`$5 and $10`, `$5-$10`, or `$20 a month, or $x$`."""
    if not re.match(r"\s?\d", inside) or "\\" in inside:
        return is_prose(inside) and inside[-1:].isspace() and not re.search(r"[\\^_=]", inside)
    words = re.search(r"[A-Za-z]{2,}[\s,.]|[\u4e00-\u9fff]", inside)
    return (after.isdigit() and not re.search(r"[=^_].*\S$", inside)) or bool(words and not re.search("[=^_]", inside))


def _is_prose_between(inside: str, closing: str, escapes: bool) -> bool:
    """Markdown escapes a bracket with a backslash, and a stray `$$` must not turn the rest of a file inside out."""
    if closing == "$$":
        return any(is_prose(part) and "\\" not in part[:40] for part in re.split(r"\n\s*\n", inside)[1:])
    return escapes and not re.search(r"[\\=^_<>+]", inside)


def is_prose(text: str) -> bool:
    return bool(re.search(_WORDS, re.sub(_TEXT, "", text)))


def find_bare_lines(text: str, start: int, stop: int) -> Iterator[Maths]:
    """Plain text may set a formula on a line of its own, without delimiters."""
    for line in re.compile(r"(?m)^.*[=≤≥].*$").finditer(text, start, stop):
        whole = line.end() == len(text) or text[line.end()] == "\n"
        if whole and not re.search(r"(?<![\\A-Za-z])[A-Za-z]{4,}\b(?!\s*[(（])|[\u4e00-\u9fff]|==", line[0]):
            yield Maths(line.span(), line.span(), display=True)
