"""Derivations as one HTML file that needs no network, no script and no TeX."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable, Iterator
from html import escape
from typing import TYPE_CHECKING

from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from ..kernel.verdicts import Verdict
from ..notation.latex import write_latex
from ..notation.typeset import boxes as b
from ..notation.typeset.breaking import break_lines
from ..notation.typeset.width import ems
from . import figures, listings
from . import outline as o
from .display import Display
from .mathml import printed_mathml
from .page import stylesheet, whole_page

if TYPE_CHECKING:
    from ..derive.derivation import Derivation

_WIDE, _NARROW = 34, 17
"""The ems that a formula may take on a desk and on a phone. MathML does not break lines by itself."""


def html_document(derivations: Derivation | Iterable[Derivation]) -> str:
    """One derivation, or a handbook of several."""
    book = o.outline(derivations)
    title = o.HANDBOOK if book.is_handbook or not book.chapters else o.as_text(book.chapters[0].sections[0].title)
    return whole_page(title, stylesheet("handbook.css"), _body(book))


def html_fragment(derivation: Derivation) -> str:
    """For a page that has the handbook's stylesheet."""
    return "\n".join(_body(o.outline(derivation)))


def _body(book: o.Outline) -> Iterator[str]:
    if book.is_handbook:
        yield from _front(book)
    for chapter in book.chapters:
        if book.is_handbook:
            yield f"<h2>{chapter.number} {escape(chapter.title)}</h2>"
        for section in chapter.sections:
            yield from _section(section, book.is_handbook)


def _front(book: o.Outline) -> Iterator[str]:
    yield f"<h1>{o.HANDBOOK}</h1>\n<p>Each step was checked by pr-symbolic, and has its verdict beside it.</p>\n<dl>"
    yield from (f"<dt>{_badge(verdict)}</dt><dd>{meaning}</dd>" for verdict, meaning in book.verdicts.items())
    yield "</dl>\n<nav>\n<h2>Contents</h2>"
    for chapter in book.chapters:
        yield f"<strong>{chapter.number} {escape(chapter.title)}</strong>\n<ul>"
        for section in chapter.sections:
            link = f'<a href="#{section.anchor}">{section.number} {_prose(section.title)}</a>'
            yield f"<li>{link}{_chinese(section)}</li>"
        yield "</ul>"
    yield "</nav>"


def _section(section: o.Section, in_handbook: bool) -> Iterator[str]:
    level = 3 if in_handbook else 1
    title = f"{section.number} {_prose(section.title)}".strip()
    yield f'<section id="{section.anchor}">\n<h{level}>{title}{_chinese(section)}</h{level}>'
    yield from (_block(block, level + 1) for block in section.blocks)
    yield f'<p class="tally">{section.tally}</p>'
    for figure, caption in section.figures if figures.can_draw() else ():
        source = "data:image/svg+xml;base64," + b64encode(figures.draw(figure, "svg")).decode()
        image = f'<img src="{source}" alt="{escape(o.as_text(caption))}">'
        yield f"<figure>{image}<figcaption>{_prose(caption)}</figcaption></figure>"
    if in_handbook:
        for export in section.exports:
            code = highlight(listings.source(export), PythonLexer(), HtmlFormatter(nowrap=True))
            yield f"<details open><summary>Generated code: {escape(export.name)}</summary><pre>{code}</pre></details>"
    yield "</section>"


def _badge(verdict: Verdict) -> str:
    return f'<span class="verdict {verdict}">{verdict}</span>'


def _chinese(section: o.Section) -> str:
    return f' <span lang="zh">{escape(section.chinese_title)}</span>' if section.chinese_title else ""


def _block(block: o.Block, level: int) -> str:
    match block:
        case o.Heading(text):
            return f'<h{level} class="heading">{_prose(text)}</h{level}>'
        case o.Note(text, display):
            return _paragraph(text) + _formula(display)
        case o.Line(number, anchor, reason, verdict, display):
            return (
                f'<div class="step" id="{anchor}"><p>{_prose(reason)}</p>{_badge(verdict)}'
                f'{_formula(display)}<a class="number" href="#{anchor}">({number})</a></div>'
            )
        case o.Mistake(text, display, evidence):
            warning = f"<p><strong>Common mistake.</strong> {_prose(text)}</p>"
            return f"<aside>{warning}{_formula(display)}{_paragraph(evidence)}</aside>"
    outcomes = ("".join(map(_formula, displays)) + _paragraph(provided) for displays, provided in block.outcomes)
    return f'<div class="result">{_paragraph(block.label)}{"<hr>".join(outcomes)}</div>'


def _formula(display: Display | None) -> str:
    if display is None:
        return ""
    wide, narrow = display.lines(_WIDE, ems), display.lines(_NARROW, ems)
    settings = {"any": wide} if wide == narrow else {"wide": wide, "narrow": narrow}
    parts = (
        f'<div class="{name}">{"".join(printed_mathml(line.latex(), display=True) for line in lines)}</div>'
        for name, lines in settings.items()
    )
    return f'<div class="formula">{"".join(parts)}</div>'


def _paragraph(prose: o.Prose) -> str:
    return f"<p>{_prose(prose)}</p>" if prose else ""


def _prose(prose: o.Prose) -> str:
    return o.spell(prose, words=escape, maths=_inline, link=lambda link: f'<a href="#{link.anchor}">{link.words}</a>')


def _inline(box: b.Box) -> str:
    return " ".join(printed_mathml(write_latex(line)) for line in break_lines(box, _NARROW, ems))
