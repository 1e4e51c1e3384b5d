"""Respells what students bring over from NumPy and MATLAB, such as `inv(X.T @ X)`, as mathematics."""

from __future__ import annotations

import re

from ..documents import Excerpt

_MODULE = r"(?:(?:np|numpy|scipy)\.)?(?:linalg\.)?"
_NAME = r"(?<![\\A-Za-z]){0}|\\(?:operatorname|mathrm|text)\{{{0}\}}"
_INVERSE = re.compile(rf"(?:{_NAME.format(_MODULE + 'inv')})\s*(?=(?:\\left)?\()")
_SPELLINGS = {
    r"(?<=[A-Za-z)}])\.T(?![A-Za-z])": "^T",
    rf"(?:{_NAME.format(_MODULE + 'pinv')})\((\\?[A-Za-z]+)\)": r" \1^{+}",
    rf"(?<![\\A-Za-z]){_MODULE}eye\((\w)\)": r" I_\1 ",
}


def as_mathematics(line: Excerpt) -> Excerpt:
    for found in reversed(list(_INVERSE.finditer(line.text))):
        if end := _closed(line.text, found.end()):
            opening, closing = line.written("(", found.start()), line.written("^{-1})", end - 1)
            line = line.joined([line[: found.start()], opening, line[found.end() : end], closing, line[end:]])
    for pattern, spelling in _SPELLINGS.items():
        for found in reversed(list(re.finditer(pattern, line.text))):
            new = line.written(found.expand(spelling), found.start())
            line = line.joined([line[: found.start()], new, line[found.end() :]])
    return line


def _closed(text: str, start: int) -> int | None:
    """Where the first bracket after `start` ends."""
    depth = 0
    for bracket in re.compile(r"[()]").finditer(text, start):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            return bracket.end()
    return None
