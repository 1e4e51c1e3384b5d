"""Text to tokens, with offsets into the original. Spacing, sizing, labels and colours end here."""

import re
import unicodedata
from collections.abc import Collection

from ...tree import OverBudget, Unsupported
from .atoms import SPACED, THIN, TOUCHING, WIDE, Atom
from .errors import MAX_DEPTH, MAX_DIGITS, MAX_LENGTH, MAX_TOKENS, ReadError, too_deep
from .vocabulary import COMBINING, EMBEDDED, NEED_BRACKET, PHRASES, SHORT_GREEK, TOKENS, WORDS

_LATIN = "A-Za-zＡ-Ｚａ-ｚℎ\U0001d400-\U0001d537\U0001d56c-\U0001d6a3"
_ABBREVIATION = r"s\.t\.|i\.i\.d\.?|i\.e\.|e\.g\.|w\.r\.t\.?|w\.p\.|a\.[se]\."
_TOKEN = (
    r"([\s\u200b\ufeff]*)(?:"
    rf"(?P<prose>[\u4e00-\u9fff]+|{_ABBREVIATION})"
    r"|(?P<joined>[A-Za-z]{2,}(?:\\_[A-Za-z]{2,})+)"
    rf"|(?P<word>log(?:2|10)(?=\()|[{_LATIN}]+)"
    r"|(?P<number>(?:\d+\.\d+|1)[eE][-+]?\d{1,3}(?![\d.\w^])|\d{1,3}(?:(?:\\,|\{,\})\d{3})+(?!\d)|\d+(?:\.\d+)?|\.\d+)"
    r"|(?P<dots>\.{2,}|·{3,}|(?:\\cdot\s*){3}(?![a-z]))"
    r"|(?P<raised>[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿⁱᵀ]+)|(?P<lowered>[₀-₉₊₋ᵢⱼₖₗₘₙₜ]+)"
    r"|(?P<unequal>(?<=\s)!=|!=(?=\s*0(?![.\d])))"
    r"|(?P<law>(?<=\s)~(?=\s+(?:\\mathcal\s*\{?N\}?|N|U|Normal|Bernoulli|Binomial|Poisson|Uniform|Exp)\())"
    r"|(?P<escaped>\\_(?=[\w{\\])(?![A-Za-z]{2}))"
    r"|(?P<upright>\{\s*\\rm\s+[A-Za-z]+\s*\})"
    r"|(?P<skip>\\(?:hspace\*?\s*\{[^{}]*\}|(?:m?kern|[hm]skip)\s*-?[\d.]+\s*[a-z]{2}))"
    r"|(?P<token>\\[A-Za-z]+|\\.|<==?>|==?>|[<>=:]=|=:|->|(?<![{*])\*\*|\+/-|%pi|%e|\S))"
)
_NARROW_SKIP = r"-|(?<![\d.])(?:\d(?:\.\d*)?\s*(?:pt|mu)|[0-2](?:\.\d*)?\s*mm|0?\.[0-2]\d*\s*cm|0?\.\d+\s*e[mx])"
_SPACES_IN_A_QUAD = 3
_CONDITION = r"\s*(if|when|若|当|如果)\s*\$([^$]+)\$[\s.,;。时]*"
_OPERAND_FOLLOWS = r"\s*(?:(?:_\w)?[(\[]|\\(?:left|[bB]ig|bold|mathbf|\{)|\\?m(?:ax|in))|\s+[A-Zx]"
_ARGUMENT = r"\*?\s*(?:\[[^\]]*\]\s*)?"
_NAME = r"[A-Za-z][A-Za-z0-9]*(?:(?:-|\\?_)[A-Za-z]{2,})*"


def tokenize(text: str, names: Collection[str] = ()) -> list[Atom]:
    """`names` are the runs of letters that are one symbol each."""
    if len(text) > MAX_LENGTH:
        raise OverBudget(f"the formula is longer than {MAX_LENGTH:,} characters")
    lexer = _Lexer(text, names)
    lexer.scan(0, len(text))
    if len(lexer.tokens) > MAX_TOKENS:
        raise OverBudget(f"the formula has more than {MAX_TOKENS:,} tokens")
    return lexer.tokens


class _Lexer:
    def __init__(self, text: str, names: Collection[str]) -> None:
        self.text, self.names = text, names
        self.tokens: list[Atom] = []
        self.gap = TOUCHING
        self.spaces = 0  # The thin ones in this gap.
        self.sizer, self.sizer_start = "", 0
        self.depth = 0

    def emit(self, kind: str, text: str, start: int, end: int, font: str = "") -> None:
        atom = Atom(kind, text, start, end, self.gap)
        if font:
            atom.font = font
        self.tokens.append(atom)
        self.gap, self.spaces = TOUCHING, 0

    def space(self, wide: bool = False) -> None:
        self.spaces += 1
        self.gap = WIDE if wide or self.spaces >= _SPACES_IN_A_QUAD else max(self.gap, THIN)

    def scan(self, at: int, stop: int) -> None:
        text, match = self.text, re.compile(_TOKEN, re.DOTALL).match
        while found := match(text, at, stop):
            start, end = found.end(1), found.end()
            if start > at and not self.gap:
                self.gap = SPACED
            kind, written, at = found.lastgroup, text[start:end], end
            if kind == "token":
                at = self.token(written, start, end)
            elif kind == "escaped":  # Authors escape an underscore to keep Markdown from making it emphasis.
                at = self.token("_", start, end)
            elif kind == "word":
                if self.names and (digits_after := re.compile("[0-9]+").match(text, end, stop)):
                    at = digits_after.end() if written + digits_after[0] in self.names else end
                self.word(text[start:at], start)
            elif kind == "number":
                if len(written) > MAX_DIGITS:
                    raise OverBudget(f"a number has more than {MAX_DIGITS:,} digits")
                digits = written if written.isascii() else re.sub(r"\d", lambda digit: str(int(digit[0])), written)
                self.emit("number", digits.replace("\\,", "").replace("{,}", ""), start, end)
            elif kind == "joined":
                self.emit("letter", written.replace(r"\_", ""), start, end, r"\mathrm")
            elif kind == "upright":
                self.upright(r"\mathrm", start + written.index(r"\rm") + 4, end - 1, start, end)
            elif kind == "skip":
                self.space(wide=not re.search(_NARROW_SKIP, written))
            elif kind == "dots":
                self.emit("dots", r"\dots", start, end)
            elif kind == "unequal":
                self.emit("relation", "!=", start, end)
            elif kind == "law":
                self.emit("relation", r"\sim", start, end)
            elif kind == "prose":
                self.emit(*WORDS.get(written, ("prose", written)), start, end)
            else:
                self.small_script("^" if kind == "raised" else "_", written, start)

    def token(self, written: str, start: int, end: int) -> int:
        """Returns where to go on from."""
        entry = TOKENS.get(written)
        if entry is None:
            return self.unlisted(written, start, end)
        kind, text = entry
        if self.sizer and self.sizer_start >= (self.tokens[-1].end if self.tokens else 0):
            sizer, start, self.sizer = self.sizer, self.sizer_start, ""
            if written == ".":
                self.emit("blank", sizer, start, end)
                return end
            if written in ("<", ">"):
                kind, text = "open" if written == "<" else "close", "<"
            elif kind in ("bar", "left bar") and sizer in (r"\left", r"\right"):
                self.emit("left bar" if sizer == r"\left" else "bar", text, start, end)
                self.tokens[-1].stretched = True
                return end
            elif kind == "bar" and sizer.endswith("l"):
                kind = "left bar"
        if kind not in _HANDLED:
            self.emit(kind, text, start, end)
        elif kind == "sizer":
            self.sizer, self.sizer_start = text, start
        elif kind in ("space", "wide"):
            self.space(wide=kind == "wide")
        elif kind == "labelled":
            end = self.argument(written, end)[2]
            self.emit(*TOKENS[text], start, end)
        elif kind == "blackboard":
            self.emit("letter", text, start, end, r"\mathbb")
        elif kind == "row":
            self.emit(kind, text, start, end)
            spacing = re.compile(r"\[-?[\d.]+\s*[a-z]{2}\]").match(self.text, end)
            return spacing.end() if spacing else end
        elif kind == "dropped":
            return self.argument(written, end)[2]
        elif kind == "environment":
            first, last, end = self.argument(written, end)
            name = self.text[first:last].strip().rstrip("*")
            self.emit(text[1:], name, start, end)
            if text == r"\begin" and name in ("array", "alignat", "alignedat", "subarray"):
                return self.argument(name, end)[2]
        elif kind == "text":
            first, last, end = self.argument(written, end)
            self.upright(text, first, last, start, end)
        elif kind == "font":
            end += self.text.startswith("*", end)
            self.emit(kind, written, start, end, text)
        return end

    def argument(self, command: str, at: int) -> tuple[int, int, int]:
        """Where the contents of a command's argument start and stop, and where the argument ends."""
        skipped = re.compile(_ARGUMENT).match(self.text, at)
        at = skipped.end() if skipped else at
        if not self.text.startswith("{", at):
            if single := re.compile(r"\\[A-Za-z]+|[^\\}]").match(self.text, at):
                return at, single.end(), single.end()
            raise ReadError(f"{command} needs an argument", at)
        depth = 0
        for brace in re.compile(r"\\.|[{}]").finditer(self.text, at):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if not depth:
                return at + 1, brace.start(), brace.end()
        raise ReadError("this { is never closed", at)

    def upright(self, font: str, first: int, last: int, start: int, end: int) -> None:
        r"""`\text{...}` and its kin hold a keyword, a function, a name, a remark, or just mathematics."""
        written = self.text[first:last]
        content = re.sub(r"\\[ ,;:]|~|\\q?quad|\s+", " ", written).strip(" ,")
        entry = WORDS.get(content.rstrip(".。，")) or PHRASES.get(content)
        if content and written[0] in " ~" and not entry:
            self.gap = max(self.gap, THIN)
        if entry:
            self.emit(*entry, start, end, r"\mathrm" if entry[0] != "letter" else "")
        elif condition := re.fullmatch(_CONDITION, written):
            self.emit(*WORDS[condition[1]], start, first + condition.end(1))
            self.scan(first + condition.start(2), first + condition.end(2))
        elif not content:
            self.gap = max(self.gap, THIN)
        elif (
            re.fullmatch(_NAME, content)
            and not re.fullmatch("d[a-z]", content)
            and (font != r"\mathbf" or len(content) == 1)
        ):
            padded = font == r"\text" and len(content) > 1 and written != content
            name = re.sub(r"[-\\_]", "", content)
            self.emit("prose" if padded else "letter", name, start, end, font if font == r"\mathbf" else r"\mathrm")
        elif _is_remark(font, content):
            self.emit("prose", content, start, end)
        else:
            self.depth += 1
            if self.depth > MAX_DEPTH:
                raise too_deep()
            self.emit("font", font, start, first, font if font == r"\mathbf" else "")
            self.emit("open", "{", start, first)
            self.scan(first, last)
            self.emit("close", "{", last, end)
            self.depth -= 1

    def word(self, written: str, start: int) -> None:
        word = written if written.isascii() else unicodedata.normalize("NFKC", written)
        scripted = len(word) > 1 and self.tokens and self.tokens[-1].text in ("_", "^")
        if scripted and (
            word in ("if", "or") or self.text.startswith("_", start + len(word)) or not self.is_whole(word, start)
        ):
            # A script takes one letter: S_bw is S_b times w, and d_if_i holds no "if".
            self.letters(word[0], start)
            word, start = word[1:], start + 1
        if len(word) == 1:
            self.letters(word, start)
        elif word in self.names:
            self.emit("letter", "\\" + word if word in SHORT_GREEK else word, start, start + len(word))
        elif self.is_whole(word, start):
            self.emit(*WORDS[word], start, start + len(word))
        else:
            known = "".join(f"{name}|" for name in sorted(self.names, key=lambda name: (-len(name), name)))
            for at, piece in enumerate(re.split(f"({known}{EMBEDDED})", word)):
                if at % 2:
                    self.word_or_name(piece, start)
                else:
                    self.letters(piece, start)
                start += len(piece)

    def word_or_name(self, piece: str, start: int) -> None:
        if piece in SHORT_GREEK:
            self.letters(piece, start)
        else:
            self.emit(*WORDS.get(piece, ("letter", piece)), start, start + len(piece))

    def is_whole(self, word: str, start: int) -> bool:
        if word in NEED_BRACKET:
            return bool(re.compile(_OPERAND_FOLLOWS).match(self.text, start + len(word)))
        return word in WORDS or word in self.names

    def letters(self, letters: str, start: int) -> None:
        for at, letter in enumerate(letters, start):
            self.emit("letter", letter, at, at + 1, "" if self.text[at] == letter else _font_of(self.text[at]))

    def small_script(self, mark: str, written: str, start: int) -> None:
        end = start + len(written)
        self.emit("script", mark, start, start)
        self.emit("open", "{", start, start)
        for piece in re.finditer(r"\d+|.", unicodedata.normalize("NFKC", written)):
            kind, text = TOKENS.get(piece[0]) or ("number" if piece[0].isdigit() else "letter", piece[0])
            self.emit(kind, text, start + piece.start(), start + piece.end())
        self.emit("close", "{", end, end)

    def unlisted(self, written: str, start: int, end: int) -> int:
        if written[0] == "\\":
            if written[1:].isspace():
                self.space()
            elif written[1:].isalpha():
                raise Unsupported(f"the command {written} is not known")
            elif len(written) > 1:
                raise ReadError(f"{written} is not mathematics", start)
            return end
        if written in COMBINING and self.tokens and self.tokens[-1].kind == "letter":
            letter = self.tokens[-1]
            letter.text, letter.end = f"{COMBINING[written]}{{{letter.text}}}", end
            return end
        plain, *marks = list(unicodedata.normalize("NFKD", written))
        if len(marks) == 2 and marks[0] == "⁄":
            self.emit("frac", "frac", start, start)
            self.emit("number", plain, start, end)
            self.emit("number", marks[1], start, end)
            return end
        kind, text = TOKENS.get(plain) or ("letter" if plain.isascii() and plain.isalpha() else "", plain)
        if kind == "letter" and all(mark in COMBINING for mark in marks):
            for mark in marks:
                text = f"{COMBINING[mark]}{{{text}}}"
            self.emit(kind, text, start, end, _font_of(written))
        elif kind and not marks:
            return self.token(plain, start, end)
        elif plain in "123456789" and not marks:
            self.emit("prose", written, start, end)  # A circled number marks the line.
        else:
            raise ReadError(f"the character {written!r} is not mathematics", start)
        return end


_HANDLED = frozenset(
    {"sizer", "space", "wide", "ignored", "blackboard", "row", "dropped", "labelled", "environment", "text", "font"}
)


def _is_remark(font: str, content: str) -> bool:
    if re.search(rf"[\u4e00-\u9fff\"“]|^(?:{_ABBREVIATION})", content):
        return True
    if font == r"\text":
        return content.count("(") != content.count(")") or bool(
            re.search(r"(?<![\\A-Za-z])(?!d[a-z]$)[A-Za-z]{2}|^\(.*\)$", content)
        )
    return bool(re.search(r"(?<![\\A-Za-z])[A-Za-z]{2,} [A-Za-z]{2}", content))


def _font_of(letter: str) -> str:
    name = unicodedata.name(letter, "")
    if "DOUBLE-STRUCK" in name:
        return r"\mathbb"
    return r"\mathcal" if "SCRIPT" in name else r"\boldsymbol" if "BOLD" in name else ""
