"""LaTeX as MathML that a browser shows with no script."""

import html
import re
import unicodedata
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from ..notation.latex import safe_latex
from ..notation.text import latex_to_text
from ..notation.typeset.glyphs import LIMITS_BELOW, SIGNS
from ..notation.typeset.precedence import Level

_ALPHABETS = {"bold": "BOLD", "bold-italic": "BOLD ITALIC", "double-struck": "DOUBLE-STRUCK", "script": "SCRIPT"}
_CAPITAL_GREEK = re.compile("[Α-Ω]")
_RELATIONS = {text for text, level in SIGNS.values() if level == Level.RELATION}
"""latex2mathml takes some of these for letters, which get no space."""
_SCRIPTED = ("msub", "msup", "msubsup", "munder", "munderover")


def mathml(latex: str, *, display: bool = False) -> str:
    """A `<math>` element for anyone's LaTeX. Commands that we do not know are shown as words."""
    return printed_mathml(safe_latex(latex), display=display)


def printed_mathml(latex: str, *, display: bool = False) -> str:
    """The same for LaTeX that our own printer wrote, which needs no second look."""
    spelt = re.sub(r"\\text\{((?:\\text[a-z]+\{\}|\\.|[^{}\\])*)\}", _as_references, latex)
    try:
        root = convert_to_element(spelt.replace(":=", r"\coloneq "), display="block" if display else "inline")
    except Exception:  # latex2mathml has a dozen errors, and no base class for them.
        return f"<code>{html.escape(latex_to_text(latex))}</code>"
    for element in list(root.iter()):
        _repair(element)
    for scripted in [element for element in root.iter() if element.tag in _SCRIPTED]:
        _tighten(scripted)
    return tostring(root, encoding="unicode")


def _as_references(words: re.Match[str]) -> str:
    """latex2mathml leaves the escapes in a text as they are, so its punctuation goes through as character numbers."""
    text = words[1].replace(r"\textbackslash{}", "\\\\").replace(r"\textasciicircum{}", "^")
    text = re.sub(r"\\(.)", r"\1", text.replace(r"\textasciitilde{}", "~"))
    return r"\text{" + "".join(c if c.isalnum() or c == " " else f"&#{ord(c)};" for c in text) + "}"


def _repair(element: Element) -> None:
    """Browsers implement MathML Core, which has no `mathvariant` and puts no space after a function's name."""
    element.text = text = html.unescape(element.text or "")
    if alphabet := _ALPHABETS.get(element.get("mathvariant", "")):
        element.text = "".join(_styled(character, alphabet) for character in text)
        del element.attrib["mathvariant"]
    elif element.tag == "mi" and text in _RELATIONS:
        element.tag = "mo"
    elif element.tag == "mi" and _CAPITAL_GREEK.fullmatch(text):
        element.set("mathvariant", "normal")
    elif element.tag == "mo" and (text in ("|", "‖", "/", "∂", "∇") or "minsize" in element.attrib):
        element.attrib.update(lspace="0", rspace="0", symmetric="true")
    if element.tag in ("mrow", "mtd"):
        _space_out(element)


def _tighten(scripted: Element) -> None:
    """As in TeX: a script has no spaces, limits go under their sign, and a big bracket stays big under a power."""
    base, *scripts = scripted
    for sign in (sign for script in scripts for sign in script.iter("mo") if len(_text(sign)) == 1):
        sign.attrib.update(lspace="0", rspace="0")
    if base.text in LIMITS_BELOW:
        scripted.tag = {"msub": "munder", "msubsup": "munderover"}.get(scripted.tag, scripted.tag)
        base.set("movablelimits", "true")
    if "minsize" in base.attrib:
        scripted[0] = Element("mrow")
        scripted[0].extend([base, Element("mi")])


def _space_out(row: Element) -> None:
    children = list(row)
    for before, child, after in zip([None, *children], children, [*children[1:], None], strict=False):
        head = child[0] if child.tag in _SCRIPTED else child
        if _text(head).isalpha() and len(_text(head)) > 1 and head.tag != "mtext":
            head.tag = "mo"
            head.set("lspace", "0" if before is None or _is_sign(before) else "0.17em")
            head.set("rspace", "0" if after is None or _text(_head(after)) in ("(", "[") else "0.17em")
        elif _text(child) in ("−", "+") and before is not None and _is_sign(before):
            child.set("form", "prefix")


def _head(element: Element) -> Element:
    return _head(element[0]) if element.tag == "mrow" and len(element) else element


def _text(element: Element) -> str:
    return html.unescape(element.text or "")


def _is_sign(element: Element) -> bool:
    """What comes next starts an operand."""
    return element.tag == "mo" and _text(element) not in tuple(")]}|‖⟩⌋⌉!")


def _styled(character: str, alphabet: str) -> str:
    name = re.sub(r"LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(character, ""))
    try:
        return unicodedata.lookup(f"MATHEMATICAL {alphabet} {name}")
    except KeyError:
        return character
