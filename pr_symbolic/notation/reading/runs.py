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
_UPRIGHT = r"\\(?:text|mathrm|mathit)\{([A-Z]{2,})\}"


def whole_names(texts: Sequence[str], letters: Iterable[str]) -> set[str]:
    """A name is declared or defined, or else it is bounded or applied and its letters are not all used apart.

    `letters` are those that are already known to be symbols.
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
        doubtful.update(word for word in SHORT_GREEK if word in words)
        names.update(re.findall(_UPRIGHT, text))
    if doubtful := doubtful - WORDS.keys():
        plain = re.sub(r"\\[A-Za-z]+", " ", " ".join(texts))
        apart = {*re.findall(r"(?<![A-Za-z])[A-Za-z](?![A-Za-z])", plain), *letters}
        names.update(word for word in doubtful if not apart.issuperset(word))
    return names - WORDS.keys()
