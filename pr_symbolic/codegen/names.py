"""Python names and string literals. Nothing that a user typed reaches generated code except through here."""

import keyword
import re
import unicodedata
from collections.abc import Collection
from itertools import chain, count

from ..notation.text import to_text
from ..tree import Number, Symbol
from .library import reserved_names

_ACCENTS = re.compile(r"\\(?:wide)?(bar|hat|tilde|dot|ddot|vec|check|overline)\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_FONTS = re.compile(r"\\(?:math[a-z]+|text[a-z]*|boldsymbol|bm|operatorname)(?![A-Za-z])")
_MARKS = {"*": "_star", "'": "_prime", "+": "_plus", "-": "_minus"}


def python_name(symbol: Symbol) -> str:
    r"""`\Sigma` is `Sigma`, `\mu_0` is `mu_0` and `\bar x` is `x_bar`. Indices that are letters are left out."""
    name = _ACCENTS.sub(r"\2_\1", _FONTS.sub("", symbol.name))
    name = "".join(_MARKS.get(character, character) for character in name)
    numbers = [to_text(index) for index in symbol.indices if isinstance(index, Number)]
    words = re.findall(r"[A-Za-z0-9]+", re.sub(r"[\\{}]", "", name)) + numbers
    name = "_".join(words) or "value"
    return f"x_{name}" if name[0].isdigit() else name


def is_free_name(name: str) -> bool:
    """Whether generated code can give this name to a variable or a function."""
    well_formed = re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) is not None
    return well_formed and not keyword.iskeyword(name) and name not in reserved_names()


def unused_name(name: str, taken: Collection[str]) -> str:
    first = name if is_free_name(name) else f"{name}_"
    return next(each for each in chain([first], (f"{name}_{k}" for k in count(2))) if each not in taken)


def plain(words: str) -> str:
    """On one line, and safe between quotes of any kind."""
    visible = "".join(" " if unicodedata.category(each)[0] in "CZ" else each for each in words)
    return " ".join(visible.replace("\\", "⧵").replace('"', "″").split())


def string_literal(words: str) -> str:
    return f'"{plain(words)}"'
