"""Derivations as a whole LaTeX document, which pdflatex compiles with the recommended packages alone."""

from __future__ import annotations

import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from importlib.resources import files
from typing import TYPE_CHECKING

from ..derive.records import Figure
from ..kernel.verdicts import Verdict
from ..notation.latex import write_latex
from ..notation.typeset import boxes as b
from ..notation.typeset import glyphs
from ..notation.typeset.breaking import break_lines
from ..notation.typeset.width import ems
from . import listings
from . import outline as o
from .display import Display

if TYPE_CHECKING:
    from pygments.formatters.latex import LatexFormatter

    from ..derive.derivation import Derivation

_WIDTH = 33
"""The ems that `preamble.tex` leaves for a formula, between its indent and its number."""

_COLOURS = {Verdict.PROVED: "good", Verdict.WRONG: "bad", Verdict.TESTED: "doubt", Verdict.UNDECIDED: "doubt"}
_CODE_COLUMNS = 95
_PUNCTUATION = {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "“": "``", "”": "''"}
_LATEX_KNOWS = "‘’“”–—…§°×ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿŁłŒœČčŠšŽžŐő"
_MORE_MATHS = {"−": "-", "√": r"\surd", "∛": r"{}^3\surd", "ℒ": r"\mathcal{L}"}
_FORMS = {"<sub>": "{}_", "<super>": "{}^", "<font>": r"\mathbb"}


def latex_document(
    derivations: Derivation | Iterable[Derivation], save_figure: Callable[[Figure], str] | None = None
) -> str:
    """One derivation, or a handbook of several. Figures are included if `save_figure` gives each a file."""
    book = o.outline(derivations)
    parts = list(_front(book)) if book.is_handbook else []
    for chapter in book.chapters:
        if book.is_handbook:
            parts.append(rf"\clearpage\section{{{_escape(chapter.title)}}}")
        for section in chapter.sections:
            parts += _section(section, book.is_handbook, save_figure)
    body = "\n\n".join(parts)
    preamble = [files(__package__).joinpath("preamble.tex").read_text(encoding="utf-8"), *_characters(body)]
    if book.is_handbook:
        preamble.append(_formatter().get_style_defs())
    return "\n".join([*preamble, r"\begin{document}", "", body, "", r"\end{document}", ""])


def _front(book: o.Outline) -> Iterator[str]:
    yield rf"\pagenumbering{{roman}}\hypersetup{{pdftitle={{{o.HANDBOOK}}}}}"
    yield rf"\vspace*{{1cm}}{{\huge\bfseries {o.HANDBOOK}\par}}\bigskip"
    yield "Each step was checked by pr-symbolic, and has its verdict in the margin."
    rows = (rf"\textsf{{\textcolor{{{_colour(v)}}}{{{v}}}}} & {meaning} \\" for v, meaning in book.verdicts.items())
    yield "\n".join([r"\medskip\begin{tabular}{ll}", *rows, r"\end{tabular}"])
    yield r"\medskip Under each derivation is the code generated from it, without its checks of the input."
    yield r"{\parskip=0pt\tableofcontents}\clearpage\pagenumbering{arabic}\pagestyle{running}"


def _section(section: o.Section, in_handbook: bool, save_figure: Callable[[Figure], str] | None) -> Iterator[str]:
    title = rf"\boldmath {_prose(section.title)}"
    if in_handbook:
        entry = rf"\texorpdfstring{{{_prose(section.title)}}}{{{_escape(o.as_text(section.title))}}}"
        yield rf"\subsection[{{{entry}}}]{{{title}}}\label{{{section.anchor}}}"
    else:
        yield rf"\section*{{{title}}}"
    yield from map(_block, section.blocks)
    yield rf"\aside{{{section.tally}}}"
    if save_figure:
        yield from (rf"\plot{{{save_figure(figure)}}}{{{_prose(caption)}}}" for figure, caption in section.figures)
    if in_handbook:
        yield from (_listing(listings.abridged(listings.source(export))) for export in section.exports)


def _block(block: o.Block) -> str:
    match block:
        case o.Heading(text):
            return rf"\heading{{{_prose(text)}}}"
        case o.Note(text, display):
            return _prose(text) + _unnumbered(display)
        case o.Line(number, anchor, reason, verdict, display):
            return (
                f"\\step{{{_colour(verdict)}}}{{{verdict}}}{{{_prose(reason)}}}\n"
                f"\\begin{{equation}}\\tag{{{number}}}\\label{{{anchor}}}\n"
                f"  \\fit{{\\room}}{{{_lines(display)}}}\n\\end{{equation}}"
            )
        case o.Mistake(text, display, evidence):
            return f"\\mistake{{{_prose(text)}{_unnumbered(display)}\n{_prose(evidence)}}}"
    outcomes = "\\parting\n  ".join(map(_outcome, block.outcomes))
    return "\\result{" + "\\par\n  ".join(filter(None, [_prose(block.label), outcomes])) + "}"


def _outcome(outcome: o.Outcome) -> str:
    formulas = (rf"\outcome{{{_lines(display)}}}" for display in outcome.displays)
    return "\\par\n  ".join(filter(None, [*formulas, _prose(outcome.provided)]))


def _unnumbered(display: Display | None) -> str:
    return "" if display is None else f"\n\\[\n  \\fit{{\\room}}{{{_lines(display)}}}\n\\]"


def _lines(display: Display) -> str:
    lines = [line.latex() for line in display.lines(_WIDTH, ems)]
    if len(lines) == 1:
        return lines[0]
    return "\\begin{aligned}\n    & " + " \\\\\n    & ".join(lines) + "\n  \\end{aligned}"


def _prose(prose: o.Prose) -> str:
    return o.spell(prose, words=_escape, maths=_inline, link=_link)


def _link(link: o.Link) -> str:
    return rf"\hyperref[{link.anchor}]{{{link.words.replace(' ', '~')}}}"


def _inline(box: b.Box) -> str:
    """TeX breaks a formula in a sentence only at its outermost signs."""
    return "$" + "$ ${}".join(map(write_latex, break_lines(box, _WIDTH, ems))) + "$"


def _escape(words: str) -> str:
    printable = "".join(filter(str.isprintable, words))
    return "".join(_PUNCTUATION.get(character, character) for character in glyphs.escape(printable))


def _colour(verdict: Verdict) -> str:
    return _COLOURS.get(verdict, "muted")


def _formatter() -> LatexFormatter[str]:
    from pygments.formatters.latex import LatexFormatter

    font = r"fontsize=\fontsize{8}{10}\selectfont"
    return LatexFormatter(style="friendly", verboptions=rf"{font},samepage,frame=leftline,rulecolor=\color{{muted}}")


def _listing(source: str) -> str:
    from pygments import highlight
    from pygments.lexers.python import PythonLexer

    wrapper = textwrap.TextWrapper(_CODE_COLUMNS, subsequent_indent=" " * 8, break_on_hyphens=False)
    lines = [part for line in source.split("\n") for part in wrapper.wrap(line) or [""]]
    return highlight("\n".join(lines), PythonLexer(), _formatter()).strip()


def _characters(body: str) -> Iterator[str]:
    """Teaches pdflatex each character that it would stop at. One that it has no glyph for is shown by its number."""
    for character in sorted({character for character in body if not character.isascii()} - set(_LATEX_KNOWS)):
        code, maths = f"{ord(character):04X}", _as_maths(character)
        meaning = rf"\ensuremath{{{maths}}}" if maths else rf"\mbox{{\tiny[U+{code}]}}"
        yield rf"\DeclareUnicodeCharacter{{{code}}}{{{meaning}}}"


def _as_maths(character: str) -> str:
    """LaTeX for the characters that formulas have when they are printed as text, as they are in generated code."""
    signs = {command: text for command, (text, _) in glyphs.SIGNS.items()}
    commands = {text: command for command, text in (glyphs.ORDINARY | glyphs.LARGE | signs).items()} | _MORE_MATHS
    accents = {mark: command for command, mark in reversed(glyphs.ACCENTS.items())}
    if character in commands:
        return commands[character]
    if character in accents:
        return rf"\llap{{${accents[character]}{{\phantom{{x}}}}$}}"
    base, *marks = list(unicodedata.normalize("NFKD", character))
    letter = commands.get(base) or (base if (base.isascii() and base.isalnum()) or base in "()" else "")
    if not letter or marks:
        return f"{accents[marks[0]]}{{{letter}}}" if letter and marks[0] in accents else ""
    form = _FORMS.get(unicodedata.decomposition(character).partition(" ")[0], "")
    return f"{form}{{{letter}}}"
