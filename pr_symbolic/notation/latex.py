"""Prints a formula as LaTeX that the reader reads back to the same tree. It needs only amsmath and amssymb."""

import re
from collections.abc import Iterable

from ..tree import Given, Node
from .typeset import boxes as b
from .typeset.markup import markup
from .typeset.statements import lay_out, lay_out_condition

_CONTROL_WORD = re.compile(r"\\[A-Za-z]+")
_ENDS_IN_CONTROL_WORD = re.compile(r"\\[A-Za-z]+$")
_BARS = ("|", "‖")


def to_latex(item: Node | Given) -> str:
    return write_latex(lay_out(item))


def condition_latex(condition: Node) -> str:
    r"""Like `to_latex`, but `\det(A) \ne 0` becomes `A \text{ is invertible}`."""
    return write_latex(lay_out_condition(condition))


def safe_latex(latex: str) -> str:
    """Anyone's LaTeX, with every command that is not known to be harmless turned into a word."""
    return write_latex(markup(latex))


def write_latex(box: b.Box) -> str:
    match box:
        case b.Glyph() | b.Sign():
            return box.latex
        case b.Row(items):
            return _concatenate(map(write_latex, items))
        case b.Fence(opening, inner, closing):
            if _stretches(box, latex := write_latex(inner)):
                return rf"\left{opening.latex} {latex} \right{closing.latex}"
            return _concatenate([opening.latex, latex, closing.latex])
        case b.Ratio(top, bottom):
            return rf"\frac{{{write_latex(top)}}}{{{write_latex(bottom)}}}"
        case b.Script(base):
            return (f"{{{write_latex(base)}}}" if isinstance(base, b.Script) else write_latex(base)) + _scripts(box)
        case b.Root(inner, degree):
            return rf"\sqrt{'' if degree is None else f'[{write_latex(degree)}]'}{{{write_latex(inner)}}}"
        case b.Marked(command, inner):
            return f"{command}{{{write_latex(inner)}}}"
        case b.Grid("binom", ((top,), (bottom,))):
            return rf"\binom{{{write_latex(top)}}}{{{write_latex(bottom)}}}"
    body = r" \\ ".join(" & ".join(map(write_latex, cells)) for cells in box.rows)
    return rf"\begin{{{box.environment}}} {body} \end{{{box.environment}}}"


def _scripts(box: b.Script) -> str:
    """Primes go between the two scripts, where TeX does not take them for a second superscript."""
    return _script("_", box.below) + "'" * box.primes + _script("^", box.above)


def _concatenate(pieces: Iterable[str]) -> str:
    """Joins pieces, with a space where a letter would run into a command."""
    parts = [""]
    for piece in filter(None, pieces):
        if piece[0].isalnum() and _ENDS_IN_CONTROL_WORD.search(parts[-1][-20:]):
            parts.append(" ")
        parts.append(piece)
    return "".join(parts)


def _script(mark: str, box: b.Box | None) -> str:
    if box is None:
        return ""
    latex = write_latex(box)
    single = isinstance(box, b.Glyph) and len(box.text) == 1 and (len(latex) == 1 or _CONTROL_WORD.fullmatch(latex))
    return mark + latex if single else f"{mark}{{{latex}}}"


def _stretches(fence: b.Fence, inner: str) -> bool:
    """A plain bar does not say which side it is on, which matters inside other bars and before a sign."""
    if b.NOTHING in (fence.opening, fence.closing) or b.is_tall(fence.inner):
        return True
    return fence.opening.text in _BARS and ("|" in inner or inner.startswith("-"))
