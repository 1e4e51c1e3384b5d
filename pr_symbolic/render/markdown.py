"""Derivations as Markdown, in the part of it that both GitHub and Jupyter show."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ..notation.latex import write_latex
from ..notation.typeset import boxes as b
from ..notation.typeset.width import ems
from . import listings
from . import outline as o
from .display import Display

if TYPE_CHECKING:
    from ..derive.derivation import Derivation

_WIDTH = 38
_SPECIAL = re.compile(r"[\\`*_\[\]#|~!]|^[-+=]|(?<=^\d)[.)]")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "<span>$</span>"}

# GitHub reads Markdown's escapes and emphasis inside formulas too, and refuses \operatorname.
_RESPELT = {
    r"\|": r"\Vert ", r"\{": r"\lbrace ", r"\}": r"\rbrace ", r"\,": r"\thinspace ", r"\;": r"\thinspace ",
    r"\!": "", r"\\": r"\cr", "*": r"\ast ", "<": r"\lt ", ">": r"\gt ",
}  # fmt: skip
_FRAGILE = re.compile(r"\\operatorname\*?(\{\w*\})|\\.|[*<>]")


def markdown(derivations: Derivation | Iterable[Derivation]) -> str:
    """One derivation, or a handbook of several."""
    book = o.outline(derivations)
    parts = list(_front(book)) if book.is_handbook else []
    for chapter in book.chapters:
        if book.is_handbook:
            parts.append(f"## {chapter.number} {_escape(chapter.title)}")
        for section in chapter.sections:
            parts += _section(section, book.is_handbook)
    return "\n\n".join(filter(None, parts)) + "\n"


def _front(book: o.Outline) -> Iterator[str]:
    yield f"# {o.HANDBOOK}"
    yield "\n".join(f"- *{verdict}*: {meaning}" for verdict, meaning in book.verdicts.items())
    yield "## Contents"
    for chapter in book.chapters:
        yield f"**{chapter.number} {_escape(chapter.title)}**"
        yield "\n".join(f"- [{s.number} {_prose(s.title)}](#{s.anchor})" for s in chapter.sections)


def _section(section: o.Section, in_handbook: bool) -> Iterator[str]:
    level = "###" if in_handbook else "##"
    if in_handbook:
        yield f'<a id="{section.anchor}"></a>'
    yield " ".join(filter(None, [level, section.number, _prose(section.title)]))
    for block in section.blocks:
        yield from _block(block, level + "#")
    yield section.tally
    if in_handbook:
        for source in map(listings.source, section.exports):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", source))])
            yield f"{fence}python\n{source}\n{fence}"


def _block(block: o.Block, level: str) -> Iterator[str]:
    match block:
        case o.Heading(text):
            yield f"{level} {_prose(text)}"
        case o.Note(text, display):
            yield _prose(text)
            yield _shown(_aligned(display)) if display else ""
        case o.Line(number, _, reason, verdict, display):
            yield f"**({number})** {_prose(reason)} *({verdict})*"
            yield _shown(_aligned(display))
        case o.Mistake(text, display, evidence):
            yield f"**Common mistake.** {_prose(text)}"
            yield _shown(_aligned(display)) if display else ""
            yield _prose(evidence)
        case o.Results(label, outcomes):
            yield _prose(label)
            for at, (displays, provided) in enumerate(outcomes):
                yield "Also," if at else ""
                yield from (_shown(rf"\boxed{{{_aligned(display)}}}") for display in displays)
                yield _prose(provided)


def _aligned(display: Display) -> str:
    """Each formula is centred on its own, so a chain repeats a short left side where paper would leave it blank."""
    if display.left is not None and ems(display.left) < _WIDTH / 4:
        display = display._replace(continues=False)
    lines = [_latex(line.box).strip() for line in display.lines(_WIDTH, ems)]
    if len(lines) == 1:
        return lines[0]
    return r"\begin{aligned} & " + r" \cr & \quad ".join(lines) + r" \end{aligned}"


def _shown(latex: str) -> str:
    # A line of its own that starts with a minus sign would be taken for a list.
    return f"$$\n{'{}' * latex.startswith(('-', '+', '='))}{latex}\n$$"


def _latex(box: b.Box) -> str:
    def respelt(found: re.Match[str]) -> str:
        return rf"\mathop{{\mathrm{found[1]}}}" if found[1] else _RESPELT.get(found[0], found[0])

    # An underscore with a space on each side starts no emphasis.
    return re.sub(r"(?<![A-Za-z0-9\\])_", " _ ", _FRAGILE.sub(respelt, write_latex(box)))


def _prose(prose: o.Prose) -> str:
    return o.spell(prose, words=_escape, maths=lambda box: f"${_latex(box).strip()}$", link=_link)


def _link(link: o.Link) -> str:
    return link.words if link.words.startswith("(") else f"[{link.words}](#{link.anchor})"


def _escape(words: str) -> str:
    return "".join(_ENTITIES.get(character, character) for character in _SPECIAL.sub(r"\\\g<0>", words))
