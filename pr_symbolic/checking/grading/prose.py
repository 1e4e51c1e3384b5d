"""Tells a student's words from the formulas, where no dollar signs do."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...notation.reading.errors import MAX_LENGTH
from ...notation.reading.vocabulary import EMBEDDED, WORDS
from ..documents import Excerpt
from ..documents.delimiters import is_prose
from ..documents.rows import RELATION
from .respelling import as_mathematics

_LEAD_IN = (
    r"(?i)\s*(?:(?:step\s*)?\d+[.):]\s+(?![+^*/])|\(\d+\)\s{2,}|[-*•]\s+(?=[a-z]{3})"
    r"|(?:let|so|then|thus|hence|therefore|and|since|because|where|with|if|assume|suppose|define|we|have|get|that"
    r"|given|check|answer|ans|solution|finally|now|gives|which)[,:]?\s+)+"
)
_CLOSING = r"\S(?:\s+\(?(?:Q\.?E\.?D|q\.e\.d|qed)\.?\)?|\s*[✓✔])\s*$"
_FIELDS = "name|student|id|date|class|course|姓名|学号|班级"
_HEADER = rf"(?i)\s*(?:(?:{_FIELDS})\b[^=\\]*[:：][^=\\]*|(?-i:[A-Z])[a-z]{{3,}}[\w .,:]*)$"
_SENTENCE = r"[A-Za-z]{2} +[A-Za-z]{2}|\b[a-z]{4}"
_SHORT = r"(?i)and|are|as|but|can|for|get|has|if|in|is|it|its|let|not|now|of|or|our|put|set|so|the|to|try|use|we"
_TOKEN = r"(?<![\\\w^'])[A-Za-z][a-z]+(?![\w^('])|[\u4e00-\u9fff]+|[:：](?!=)|[(\[{]|[)\]}]"
_WITHIN = r"(?i)(?:or|and|for(?: all| each| every)?|if|when|otherwise|或者?|并?且|常数|:)"
_LINKING = r"(?i)(?:and )?(?:so|then|thus|hence|therefore|which|since|because|where|giv\w+|yields|we)\b|[\u4e00-\u9fff]"
_ASIDE = r"\s[(（](?=[^()]*(?:[a-z]{4}|[\u4e00-\u9fff]))(?:[A-Za-z]+(?: [A-Za-z]+)+|[\u4e00-\u9fff]+)[)）]\.?$"
_CONDITION = (
    r",?\s*(?:\\q?quad\s*)?\\text\s*\{\s*(for|if|when)\s*\}\s*"
    r"(?=\\?[A-Za-z]+\s*(?:\\[gln]eq?|[<>≤≥≠])\s*\\?\w+\s*\.?$)"
)


def is_words(text: str) -> bool:
    """A heading or a sentence between plain lines, which would be read as a product of letters."""
    return bool(re.match(_HEADER, text)) or bool(re.fullmatch(r"[\w ,.:;!?'’]+", text) and re.search(_SENTENCE, text))


def without_sentences(text: str) -> str:
    """Plain working that has more words than formulas is working all the same."""
    if re.search(r"\$|\\[(\[]|\\begin", text):
        return text
    lines = text.split("\n")
    return "\n".join("" if not re.search(rf"{RELATION}|[\\^]", line) and is_prose(line) else line for line in lines)


def formulas_in(line: Excerpt, plain: bool) -> Iterator[tuple[str, Excerpt]]:
    """Each formula of a line with the words before it. A `plain` line may have words anywhere."""
    if len(line.text) > MAX_LENGTH:
        yield "", line
        return
    line = as_mathematics(line)
    if closing := re.search(_CLOSING, line.text):
        line = line[: closing.start() + 1]
    opening = re.match(_LEAD_IN, line.text)
    start = opening.end() if opening and opening.end() < len(line.text) else 0
    if plain and (aside := re.search(_ASIDE, line.text)) and _words(aside[0][2:], 0):
        line = line[: aside.start()]
    breaks = list(_runs(line.text, start)) if plain else []
    breaks = breaks or [found.span() for found in re.finditer(_CONDITION, line.text)]
    said = 0
    for end, following in (*breaks, (len(line.text), 0)):
        formula = line[start:end].stripped()
        opens_chain = not following and re.search(r"[\\^]", formula.text)
        if re.search(RELATION, formula.text) or opens_chain or not breaks:
            yield line.text[said:start], formula
            said = len(line.text[:end].rstrip(" .。;；"))
        start = len(line.text) - len(line.text[following:].lstrip(",， "))


def _runs(text: str, start: int) -> Iterator[tuple[int, int]]:
    """The runs of words that part formulas. "Or" belongs to its formula, and "divided by 2" may."""
    for first, last in _words(text, start):
        before, run = text[start:first].rstrip(), text[first:last]
        closed = before.endswith((*",.;，。；",)) or re.match(_LINKING, run)
        typed = run == ":" and re.search(r"\\(?:to|mapsto|rightarrow)|->|→", text[last:])
        if not typed and (not re.search(RELATION, before) or (closed and not re.fullmatch(_WITHIN, run))):
            yield first, last
            start = last


def _words(text: str, start: int) -> list[tuple[int, int]]:
    """Outside brackets, with neighbours joined."""
    runs: list[tuple[int, int]] = []
    depth = 0
    for token in re.compile(_TOKEN).finditer(text, start):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth or not _is_word(token):
            continue
        if runs and re.fullmatch(r"[\s,.，。]*", text[runs[-1][1] : token.start()]):
            runs[-1] = runs[-1][0], token.end()
        else:
            runs.append(token.span())
    return runs


def _is_word(token: re.Match[str]) -> bool:
    """Not a product of letters, a function, or a name that is operated on."""
    word = token[0]
    if not word.isascii() or word == ":" or re.fullmatch(_SHORT, word):
        return True
    if len(word) < 4 or not re.search("(?i)[aeiou]", word) or re.search(rf"^(?:{EMBEDDED}).?$", word):
        return False
    before, after = token.string[: token.start()].rstrip(), token.string[token.end() :].lstrip()
    operated = before.endswith((*"=+*/",)) or after.startswith((*"=+*/<>", ":=", r"\in"))
    return not operated and WORDS.get(word, ("prose",))[0] in ("prose", "keyword")
