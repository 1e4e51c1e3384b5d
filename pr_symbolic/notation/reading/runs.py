"""Which runs of letters are one name. The lexer needs to know, so this works on the text itself."""

import re
from collections.abc import Iterable, Sequence

from .vocabulary import EMBEDDED, SHORT_GREEK, WORDS

_WORD = r"(?<![\\A-Za-z])[A-Za-z]{2,}"
_LIST = r"((?:[A-Za-z]+\s*,\s*)*[A-Za-z]+)\s*"
_NUMBERED = r"\s*([A-Za-z]+[0-9]+)\s*:="
_DECLARED = rf"\s*{_LIST}(?:\([^()]*\)\s*)?(?::=|≔|\\triangleq|\\coloneqq|\\in\b|∈|\\sim\b)"
_BOUNDED = rf"\s*(?:[\d.]+\s*(?:<=?|\\leq?\b|≤)\s*)?{_LIST}(?:(?:[<>]=?|\\[lg]eq?(?![a-z])|[≤≥])\s*[\d.]+\s*)?$"
_CALLED = r"(?<![\\A-Za-z_^])([A-Za-z]{3,})\("
_NOT_MATHS = r"\\(?:text[a-z]*|mbox|mathrm|operatorname|begin|end|label|tag|color)\*?\s*\{[^{}]*\}"
_SYLLABLES = r"(?i)(?:[^aeiou]{0,3}[aeiou]{1,2}){2,8}[^aeiou]{0,3}"
_NEIGHBOURS = 8
_UPRIGHT = r"\\(?:text|mathrm|mathit)\{([A-Z]{2,})\}"


def whole_names(texts: Sequence[str], letters: Iterable[str]) -> set[str]:
    """A name is declared or defined, or else it looks like one and its letters are not all used apart.

    It looks like one if it is bounded, applied or spoken. `letters` are those that are already known to be symbols.
    """
    names, doubtful = set[str](), set[str]()
    for text in texts:
        if found := re.match(_NUMBERED, text):
            names.add(found[1])
        if not (words := re.findall(_WORD, text)):
            continue
        if found := re.match(_DECLARED, text):
            names.update(re.findall(_WORD, found[1]))
        elif (found := re.match(_BOUNDED, text)) and re.search(r"\d", text):
            # `ab > 0` bounds a product.
            doubtful.update(word for word in re.findall(_WORD, found[1]) if len(word) > 2 or not word.islower())
        called = set(re.findall(_CALLED, text))
        doubtful.update(word for word in called if re.search("[eiou]", word) and not re.search(EMBEDDED, word))
        if any(len(word) > 4 for word in words):
            doubtful.update(_spoken(re.sub(_NOT_MATHS, "", text)))
        doubtful.update(word for word in SHORT_GREEK if word in words)
        names.update(re.findall(_UPRIGHT, text))
    if doubtful := doubtful - WORDS.keys():
        plain = re.sub(r"\\[A-Za-z]+", " ", " ".join(texts))
        apart = {*re.findall(r"(?<![A-Za-z])[A-Za-z](?![A-Za-z])", plain), *letters}
        names.update(word for word in doubtful if not apart.issuperset(word))
    return names - WORDS.keys()


def _spoken(text: str) -> list[str]:
    """`threshold` is a word. A product is of letters that are close in the alphabet, or holds a function."""
    runs = (run for run in re.findall(_WORD, text) if 4 < len(run) < 20 and run[1:].islower())
    words = (run for run in runs if re.fullmatch(_SYLLABLES, run) and not re.search(EMBEDDED, run))
    return [word for word in words if ord(max(word.lower())) - ord(min(word.lower())) > _NEIGHBOURS]
