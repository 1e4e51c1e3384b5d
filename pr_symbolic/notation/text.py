"""Prints a formula as one line of Unicode text."""

import unicodedata

from ..tree import Given, Node
from .typeset import boxes as b
from .typeset.glyphs import ACCENTS
from .typeset.markup import markup
from .typeset.precedence import Level
from .typeset.statements import lay_out, lay_out_condition

_BELOW = dict(zip("0123456789+-=()aehijklmnoprstuvx,", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ,", strict=True))
_ABOVE = dict(
    zip(
        "0123456789+-=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW⊤×*′†",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵀˣ*′†",
        strict=True,
    )
)
# Terminal fonts seldom have the other double-struck and script letters.
_LETTERS = {r"\mathbb": {"R": "ℝ", "N": "ℕ", "Z": "ℤ", "Q": "ℚ", "C": "ℂ"}, r"\mathcal": {"L": "ℒ"}}
_RANGED = ("min", "max", "argmin", "argmax", "lim")
_RADICALS = {"2": "√", "3": "∛", "4": "∜"}


def to_text(item: Node | Given) -> str:
    return write_text(lay_out(item))


def condition_text(condition: Node) -> str:
    """Like `to_text`, but `det(A) ≠ 0` becomes `A is invertible`."""
    return write_text(lay_out_condition(condition))


def latex_to_text(latex: str) -> str:
    """The look of any LaTeX, such as the maths in a sentence. It is not read for its meaning, so this never raises."""
    return write_text(markup(latex))


def write_text(box: b.Box) -> str:
    match box:
        case b.Glyph() | b.Sign():
            return box.text
        case b.Fence(opening, inner, closing):
            return opening.text + write_text(inner) + closing.text
        case b.Row() | b.Ratio():
            return "".join(map(write_text, _on_one_line(box)))
        case b.Script(b.Glyph(text=name), b.Row() as below, None, 0) if name in _RANGED:
            return f"{name}[{write_text(below)}]"
        case b.Script(base, below, above, primes):
            return write_text(base) + _script("_", _BELOW, below) + "′" * primes + _script("^", _ABOVE, above)
        case b.Root(inner, degree):
            index = "2" if degree is None else write_text(degree)
            radical = _RADICALS.get(index) or _script("^", _ABOVE, degree) + "√"
            return radical + write_text(inner if isinstance(inner, b.Glyph | b.Fence) else b.fenced(inner))
        case b.Marked(command, inner) if command in ACCENTS:
            letters = write_text(inner)
            return unicodedata.normalize("NFC", letters[:1] + ACCENTS[command] + letters[1:])
        case b.Marked(command, inner):
            return _LETTERS.get(command, {}).get(letters := write_text(inner), letters)
    rows = [[write_text(cell) for cell in cells] for cells in box.rows]
    if box.environment == "binom":
        return f"C({rows[0][0]}, {rows[1][0]})"
    if box.environment == "cases":
        return "{" + "; ".join(" ".join(cells) for cells in rows) + "}"
    return "[" + "; ".join(", ".join(cells) for cells in rows) + "]"


def _on_one_line(box: b.Row | b.Ratio) -> tuple[b.Box, ...]:
    """The items of a row or a fraction, with the brackets that a slash needs and a fraction bar does not."""
    if isinstance(box, b.Ratio):
        return _grouped(box.top, Level.PRODUCT), b.SLASH, _grouped(box.bottom, Level.ATOM)
    items = box.items
    return tuple(
        b.fenced(item) if isinstance(item, b.Ratio) and any(map(b.multiplies, items[max(at - 1, 0) : at + 2])) else item
        for at, item in enumerate(items)
    )


def _grouped(box: b.Box, loosest: Level) -> b.Box:
    """In brackets, if a slash beside it could be misread."""
    loose = any(
        (isinstance(item, b.Sign) and item.level < loosest) or isinstance(item, b.Ratio) or _is_large(item)
        for item in b.items_of(box)
    )
    return b.fenced(box) if loose else box


def _is_large(box: b.Box) -> bool:
    head = b.first(box)
    return isinstance(head, b.Glyph) and head.large


def _script(mark: str, small: dict[str, str], box: b.Box | None) -> str:
    if box is None:
        return ""
    items = b.items_of(box)
    text = write_text(b.Row(tuple(_squeezed(item) for item in items)))
    if all(character in small for character in text.replace(" ", "")):
        return "".join(small[character] for character in text.replace(" ", ""))
    single = text.isalnum() or len(text) == 1
    return mark + text if single and not any(isinstance(item, b.Sign) for item in items) else f"{mark}({text})"


def _squeezed(item: b.Box) -> b.Box:
    """Signs in a script have no spaces round them."""
    if isinstance(item, b.Sign) and item.level != Level.LIST and len(item.text.strip()) == 1:
        return item._replace(text=item.text.strip())
    return item
