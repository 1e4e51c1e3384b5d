"""What a macro that the document never defines is likely to mean, where its name says so."""

import re
from collections.abc import Iterator

from ...notation.reading.vocabulary import GREEK, TOKENS
from .sources import Excerpt

_LETTER = rf"(?P<letter>[A-Za-z]|{'|'.join(GREEK)})"
_BY_NAME = [
    (r"(?:bb|ds)(?P<letter>[A-Z])", r"\mathbb"),
    (r"(?:c|cal|mc)(?P<letter>[A-Z])", r"\mathcal"),
    (r"(?P<letter>[A-Z])cal", r"\mathcal"),
    (rf"(?:b|bf|bm|bs|v|vec|mat|m(?=[A-Z])){_LETTER}", r"\boldsymbol"),
    (rf"{_LETTER}(?:bf|vec)", r"\boldsymbol"),
    (rf"{_LETTER}bar", r"\bar"),
    (rf"{_LETTER}hat", r"\hat"),
]
_BOLD_FONTS = frozenset({"bb", "mb", "mbf", "bs", "bv", "vect", "mat", "matr", "mtx", "tensor"})
_ABBREVIATIONS = {"eps": r"\epsilon", "nn": r"\nonumber", "non": r"\nonumber"}


def with_guesses(formula: Excerpt) -> tuple[Excerpt, list[str]]:
    """The formula with a guess written in for each such macro, and a sentence on each guess."""
    parts, notes, done = [], [], 0
    for found, meaning in _guesses(formula.text):
        parts += [formula[done : found.start()], formula.written(meaning + " ", found.start())]
        notes.append(f"{formula.source.file}: {found[0]} is not defined, and was read as {meaning}")
        done = found.end()
    return formula.joined([*parts, formula[done:]]) if parts else formula, notes


def _guesses(text: str) -> Iterator[tuple[re.Match[str], str]]:
    for found in re.finditer(r"\\(?:([A-Za-z]+)|.)", text):
        if found[1] and found[0] not in TOKENS and (meaning := _meaning(found[1], text.startswith("{", found.end()))):
            yield found, meaning


def _meaning(name: str, has_argument: bool) -> str:
    if has_argument:
        return r"\boldsymbol" if name in _BOLD_FONTS else ""
    for pattern, font in _BY_NAME:
        if found := re.fullmatch(pattern, name):
            letter = "\\" * (found["letter"] in GREEK) + found["letter"]
            return f"{font}{{{letter}}}"
    return _ABBREVIATIONS.get(name, "")
