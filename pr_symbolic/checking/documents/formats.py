"""What each format hides from the checker: code and comments. Blanking them keeps every position."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from .sources import DocumentError, Source, blanked

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_VERBATIM = r"verbatim\*?|Verbatim|lstlisting|minted|comment|tikzpicture|filecontents\*?|alltt|pycode"
_HIDDEN_IN_LATEX = (
    rf"(?s:\\begin\{{(?P<name>{_VERBATIM})\}}.*?(?:\\end\{{(?P=name)\}}|\Z))"
    r"|(?s:\\iffalse\b.*?(?:\\fi\b|\Z))|(?s:\\end\{document\}.*)"
    r"|\\(?:verb\*?|lstinline)(?P<fence>[^A-Za-z\s{\[]).{0,500}?(?P=fence)"
    r"|\\(?:url|href|lstinline|texttt)\{[^{}\n]*\}"
    r"|%(?P<comment>.*)|(?P<kept>\\.)"
)
_HIDDEN_IN_MARKDOWN = (
    r"(?s:<!--(?P<comment>.*?)(?:-->|\Z))|(?s:<(?P<name>pre|code|script|style)\b.*?(?:</(?P=name)>|\Z))"
    r"|\$(?P<tick>`)[^`\n]+(?P<tock>`)\$"
    r"|(?<!`)(?P<fence>`{1,3})(?!`)[^\n]{1,500}?(?<!`)(?P=fence)(?!`)"
    r"|\]\([^\s()$]*\)|<br ?/?>|(?P<kept>\\.)"
)
_DIRECTIVE = r"(?s)[\s%]*(?:pr-symbolic\s*:\s*(given|skip|off|on)\b:?|(given)\s*:)(.*)"


class Directive(NamedTuple):
    """A comment that speaks to the checker."""

    offset: int
    word: str
    latex: str


class Masked(NamedTuple):
    text: str
    directives: list[Directive]


def directive(comment: str, offset: int) -> list[Directive]:
    found = re.match(_DIRECTIVE, comment)
    return [Directive(offset, found[1] or found[2], found[3].strip().strip("$"))] if found else []


def mask_latex(text: str) -> Masked:
    return _mask(text, _HIDDEN_IN_LATEX)


def mask_text(text: str) -> Masked:
    """In plain text, % is a comment only at the start of a line."""
    return _mask(text, r"(?m)^[ \t]*%(?P<comment>.*)")


def mask_markdown(text: str) -> Masked:
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    hidden: list[tuple[int, int]] = []
    for token in _markdown().parse(text):
        first, stop = token.map or (0, 0)
        if token.type == "fence" and token.info.strip() == "math":
            for k in (first, stop - 1):
                lines[k] = re.sub(r"[`~]{3}.*", lambda fence: "$$".ljust(len(fence[0])), lines[k])
        elif token.type == "fence" or (token.type == "code_block" and not _is_indented_maths(token.content)):
            hidden.append((starts[first], starts[stop] - 1))
        elif token.type == "blockquote_open":
            marks = ((k, re.match(r"[ \t]*>(?: ?>)*", lines[k])) for k in range(first, stop))
            hidden += [(starts[k], starts[k] + mark.end()) for k, mark in marks if mark]
    return _mask(blanked("\n".join(lines), hidden), _HIDDEN_IN_MARKDOWN)


def _is_indented_maths(block: str) -> bool:
    """People indent formulas under a sentence, and their editors typeset them all the same."""
    return bool(re.search(r"(?m)^\s*(?:\$\$|\\begin\{|\\end\{|&\s*=|\\\[)", block))


@cache
def _markdown() -> MarkdownIt:
    """Only blocks are parsed, since inline tokens have no positions."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).use(amsmath_plugin)
    return parser.use(dollarmath_plugin, allow_blank_lines=False).disable(["inline", "reference", "lheading"])


def _mask(text: str, pattern: str) -> Masked:
    hidden, directives = [], list[Directive]()
    for found in re.finditer(pattern, text):
        groups = found.groupdict()
        if groups.get("tick"):
            hidden += [found.span("tick"), found.span("tock")]
        elif not groups.get("kept"):
            hidden.append(found.span())
            directives += directive(groups["comment"] or "", found.start())
    return Masked(blanked(text, hidden), directives)


def notebook_cells(text: str, file: str) -> Iterator[Source]:
    """The Markdown cells. Every cell counts towards their numbers."""
    try:
        notebook = json.loads(text)
        cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
        written = [(k, "".join(cell["source"])) for k, cell in enumerate(cells, 1) if cell["cell_type"] == "markdown"]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise DocumentError(f"{file}: this is not a Jupyter notebook") from error
    for number, cell in written:
        # JSON can spell half of a surrogate pair, which no output could encode.
        yield Source(file, re.sub(r"\r\n?", "\n", cell.encode(errors="replace").decode()), number)
