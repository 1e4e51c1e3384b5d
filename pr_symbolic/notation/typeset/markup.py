"""Lays out a scrap of LaTeX that is not a formula of ours: a symbol's name, a template, or the maths in a sentence.

Such a scrap may come from a user. It never raises, and only the commands in `glyphs` come out as commands.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from . import glyphs
from .boxes import (
    COMMA,
    EMPTY,
    LATEX_SPACE,
    NOTHING,
    SPACE,
    TIGHT,
    Box,
    Fence,
    Glyph,
    Grid,
    Marked,
    Ratio,
    Root,
    Script,
    Sign,
    plain,
    row,
)

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|#\d+|:=|\s+|.", re.DOTALL)
_SIZES = re.compile(r"\\([Bb]igg?[lrm]?|middle|(no)?limits|(display|text)style)")
_DELIMITERS = "()[]|{}‖⟨⟩⌊⌋⌈⌉"
_ENVIRONMENTS = ("bmatrix", "pmatrix", "vmatrix", "cases")
_DEEPEST = 40
_NO_BASE = Glyph("{}", "")


def markup(latex: str, arguments: Sequence[Box] = ()) -> Box:
    """`#0`, `#1`, ... stand for the arguments."""
    return _Parser(latex, arguments).sequence(())


name_box = lru_cache(maxsize=4096)(markup)


def operator_name(name: str) -> Glyph:
    known = name in glyphs.OPERATOR_NAMES
    name = "".join(character for character in name if character.isalnum())
    return Glyph("\\" + name if known else rf"\operatorname{{{name}}}", name)


def words(text: str) -> Glyph:
    text = "".join(character if character.isprintable() else " " for character in text)
    return Glyph(rf"\text{{{glyphs.escape(text)}}}", text)


def sign(command: str) -> Sign:
    text, level = glyphs.SIGNS[command]
    return Sign(f" {command} ", f" {text} ", level)


def glyph(token: str) -> Glyph:
    """One token that takes no argument. A command that we do not know is shown as a word."""
    if token in glyphs.ORDINARY:
        return Glyph(token, glyphs.ORDINARY[token])
    if token in glyphs.LARGE:
        return Glyph(token, glyphs.LARGE[token], large=True)
    if token in glyphs.SIGNS:
        return Glyph(token, glyphs.SIGNS[token][0])
    if token in glyphs.SPACES:
        return Glyph(token, glyphs.SPACES[token])
    if token.isascii() and (token.isalnum() or token in tuple("()[]|.,;:!?*/@")):
        return plain(token)
    if token.startswith("\\") and token[1:].isalpha():
        return operator_name(token[1:])
    command = next((name for name, text in (glyphs.ORDINARY | glyphs.LARGE).items() if text == token), None)
    return glyph(command) if command else words(token)


class _Parser:
    def __init__(self, latex: str, arguments: Sequence[Box]) -> None:
        tokens = [glyphs.SYNONYMS.get(token, token) for token in _TOKEN.findall(latex) if not _SIZES.fullmatch(token)]
        self._tokens, self._arguments, self._depth = tokens[::-1], arguments, 0

    def _peek(self) -> str:
        while self._tokens and self._tokens[-1].isspace():
            self._tokens.pop()
        return self._tokens[-1] if self._tokens else ""

    def _take(self) -> str:
        return self._tokens.pop() if self._peek() else ""

    def sequence(self, ends: tuple[str, ...]) -> Box:
        items: list[Box] = []
        while self._tokens:
            spaced = self._tokens[-1].isspace()
            if (token := self._peek()) in ends or not token:
                break
            after_operand = bool(items) and not _awaits_operand(items[-1])
            if token == ",":
                self._take()
                items.append(COMMA if spaced or (self._tokens and self._tokens[-1].isspace()) else plain(","))
            elif token in glyphs.SIGNS and after_operand and self._has_operand_next(ends):
                items.append(sign(self._take()))
            else:
                item = self._scripts(_NO_BASE if token in "_^'" else self._atom())
                if spaced and after_operand and token not in (")", "]", r"\}"):
                    items.append(_space(items[-1], token))
                items.append(item)
        return row(*items)

    def _has_operand_next(self, ends: tuple[str, ...]) -> bool:
        following = next((token for token in reversed(self._tokens[-4:-1]) if not token.isspace()), "")
        return bool(following) and following not in ends

    def _scripts(self, base: Box) -> Box:
        script = base if isinstance(base, Script) else Script(base)
        for _ in range(_DEEPEST):
            rest = [token for token in self._tokens[-2:] if not token.isspace()]
            if not rest or rest[-1] not in ("_", "^", "'"):
                break
            if (mark := self._take()) == "'":
                script = script._replace(primes=script.primes + 1)
            elif mark == "_":
                script = (script if script.below is None else Script(script))._replace(below=self._atom())
            else:
                script = (script if script.above is None else Script(script))._replace(above=self._atom())
        return base if script == Script(base) else script

    def _atom(self) -> Box:
        token = self._take()
        if self._depth > _DEEPEST:
            self._tokens.clear()
            return glyph(r"\dots")
        self._depth += 1
        box = self._construct(token)
        self._depth -= 1
        return box

    def _construct(self, token: str) -> Box:
        match token:
            case "" | "}":
                return EMPTY
            case "{":
                return self._until("}")
            case r"\frac":
                return Ratio(self._atom(), self._atom())
            case r"\binom":
                return Grid("binom", ((self._atom(),), (self._atom(),)))
            case r"\sqrt":
                degree = self._until("]") if self._peek() == "[" and self._take() else None
                return Root(self._atom(), degree)
            case r"\left":
                return Fence(self._delimiter(), self._until(r"\right"), self._delimiter())
            case r"\text":
                return words(self._verbatim())
            case r"\operatorname":
                if self._peek() == "*":
                    self._take()
                return operator_name(self._verbatim())
            case r"\begin":
                return self._grid(self._verbatim())
        if token in glyphs.MARKS:
            return Marked(token, self._atom())
        if token[0] == "#" and token[1:] in map(str, range(len(self._arguments))):
            return self._arguments[int(token[1:])]
        return glyph(token)

    def _until(self, end: str) -> Box:
        inner = self.sequence((end,))
        self._take()
        return inner

    def _delimiter(self) -> Glyph:
        found = glyph(self._take() or ".")
        return found if found.text in tuple(_DELIMITERS) and found.latex != "{}" else NOTHING

    def _verbatim(self) -> str:
        if (token := self._take()) != "{":
            return token
        taken, depth = [], 1
        while self._tokens:
            token = self._tokens.pop()
            if not (depth := depth + (token == "{") - (token == "}")):
                break
            if token not in "{}":
                taken.append(glyphs.ORDINARY.get(token) or glyphs.SPACES.get(token, token))
        return "".join(taken)

    def _grid(self, environment: str) -> Box:
        rows: list[list[Box]] = [[]]
        while True:
            rows[-1].append(self.sequence(("&", r"\\", r"\end")))
            if (end := self._take()) == r"\\":
                rows.append([])
            elif end != "&":
                self._verbatim()
                return Grid(environment if environment in _ENVIRONMENTS else "bmatrix", tuple(map(tuple, rows)))


def _space(before: Box, token: str) -> Box:
    """Text has no space after a coefficient or a ∂."""
    text = before.text if isinstance(before, Glyph) else ""
    return LATEX_SPACE if text == "∂" else TIGHT if text.isdigit() and not token.isdigit() else SPACE


def _awaits_operand(item: Box) -> bool:
    if isinstance(item, Glyph):
        return item.text in tuple("([{⟨,/") or item.latex in glyphs.SIGNS or item.latex in glyphs.SPACES
    return isinstance(item, Sign)
