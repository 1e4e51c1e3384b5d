"""Learns a document's macros as it goes, and writes them out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from .delimiters import DISPLAYS
from .sources import MAX_CHARACTERS, DocumentError, Excerpt

if TYPE_CHECKING:
    from pylatexenc.macrospec import LatexContextDb

MAX_EXPANSION = 20_000
"""The characters that one use of a macro may write, counting those of the macros inside it."""

_MOST_MALFORMED = 8
_MOST_RUNAWAYS = 2  # Each costs a whole expansion to find.
_COMMAND = re.compile(r"\\(?:[A-Za-z@]+|.)", re.DOTALL)
_USE = re.compile(rf"\\(?:begin|end)\{{[A-Za-z*]+\}}|{_COMMAND.pattern}", re.DOTALL)
_OPENS_MATHS = rf"\\begin\{{(?:{DISPLAYS}|array|[a-zA-Z]?matrix|cases|aligned|split)|\\\[|\$"
_INCLUDES = {r"\input": ".tex", r"\include": ".tex", r"\subfile": ".tex", r"\usepackage": ".sty"}
_INCLUDES |= {r"\RequirePackage": ".sty", r"\documentclass": ".cls"}
_NEW_COMMANDS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
_DOCUMENT_COMMANDS = (r"\NewDocumentCommand", r"\RenewDocumentCommand", r"\DeclareDocumentCommand")
_SIGNATURE = r"\s*(?:O\{([^{}]*)\})?([\sm]*)"
_LAYOUT = frozenset({r"\begin", r"\end", r"\left", r"\right", r"\section", r"\subsection", r"\chapter", r"\item"})


class Macro(NamedTuple):
    """An `alias` names a command that LaTeX itself has, so its body is not expanded again."""

    body: str
    arguments: int = 0
    default: str | None = None
    alias: bool = False


class Include(NamedTuple):
    name: str
    suffix: str
    command: Excerpt


class _Malformed(Exception):
    """A definition or a use that stops short."""


@dataclass
class _Frame:
    excerpt: Excerpt
    at: int = 0


class _Input:
    """The text to come: the document, under the expansions that are still being read."""

    def __init__(self, excerpt: Excerpt) -> None:
        self.frames = [_Frame(excerpt)]

    def _top(self) -> _Frame:
        """The frame of the next character that is not a space."""
        while True:
            frame = self.frames[-1]
            if found := re.compile(r"\S").search(frame.excerpt.text, frame.at):
                frame.at = found.start()
                return frame
            if len(self.frames) == 1:
                raise _Malformed
            self.frames.pop()

    def match(self, pattern: str) -> str:
        frame = self._top()
        found = re.compile(pattern).match(frame.excerpt.text, frame.at)
        frame.at = found.end() if found else frame.at
        return found[0] if found else ""

    def optional(self) -> Excerpt | None:
        frame = self._top()
        return self.argument("[]") if frame.excerpt.text[frame.at] == "[" else None

    def argument(self, brackets: str = "{}") -> Excerpt:
        """One token, or what stands between the brackets."""
        from pylatexenc.latexwalker import LatexWalker, LatexWalkerError

        frame = self._top()
        start, at, depth = frame.at, 0, 0
        walker = LatexWalker(frame.excerpt.text[start : start + MAX_EXPANSION], latex_context=_no_context())
        while True:
            try:
                token = walker.get_token(at, include_brace_chars=[tuple(brackets)], environments=False)
            except LatexWalkerError as error:
                raise _Malformed from error
            depth += {"brace_open": 1, "brace_close": -1}.get(token.tok, 0)
            at = token.pos + token.len
            if depth < 0:
                raise _Malformed
            if not depth:
                frame.at = start + at
                braced = token.tok == "brace_close"
                return frame.excerpt[start + braced : frame.at - braced]


@cache
def _no_context() -> LatexContextDb:
    from pylatexenc.macrospec import LatexContextDb

    return LatexContextDb()


class Macros:
    """`problems` names those that were given up on."""

    def __init__(self) -> None:
        self.known: dict[str, Macro] = {}
        self.problems: list[str] = []
        self._work = self._malformed = self._runaways = 0

    def expand(self, excerpt: Excerpt) -> Iterator[Excerpt | Include]:
        """The text without its definitions, in stretches between the files that it includes."""
        source, done = _Input(excerpt), list[Excerpt]()
        document = source.frames[0]
        use, kept, budget = (0, 0), 0, 0
        while source.frames:
            frame = source.frames[-1]
            found = self._next(frame)
            done.append(frame.excerpt[frame.at : found.start() if found else None])
            if found is None:
                source.frames.pop()
                continue
            frame.at, command = found.end(), frame.excerpt[found.start() : found.end()]
            if frame is document:
                use, kept, budget = found.span(), len(done), self._work + MAX_EXPANSION
            try:
                if found[0] in self.known:
                    done.append(self._use(command, source))
                elif found[0] in _INCLUDES:
                    source.optional()
                    names = source.match(r"[\w./-]+") or source.argument().text
                    yield excerpt.joined(done)
                    done, kept = [], 0
                    yield from (Include(name.strip(), _INCLUDES[found[0]], command) for name in names.split(","))
                else:
                    self._define(found[0], source)
            except _Malformed:
                done.append(command)
                self._malformed += 1
                if self._malformed > _MOST_MALFORMED:
                    raise DocumentError(f"{command.place()}: the argument of {found[0]} is never closed") from None
            if self._work > MAX_CHARACTERS:
                raise DocumentError(f"{excerpt.source.file}: macros write more than {MAX_CHARACTERS:,} characters")
            if self._work > budget:
                name = excerpt.text[use[0] : use[1]]
                self.problems.append(f"{excerpt.place(use[0])}: {name} grows past {MAX_EXPANSION:,} characters")
                self._runaways += 1
                if self._runaways > _MOST_RUNAWAYS:
                    raise DocumentError(self.problems[-1])
                self.known.pop(name, None)
                del source.frames[1:], done[kept:]
                document.at = use[1]
                done.append(excerpt[use[0] : use[1]])
        yield excerpt.joined(done)

    def _next(self, frame: _Frame) -> re.Match[str] | None:
        commands = _USE.finditer(frame.excerpt.text, frame.at)
        return next((each for each in commands if each[0] in self.known or each[0] in _ACTIVE), None)

    def _use(self, command: Excerpt, source: _Input) -> Excerpt:
        """What is final now. The rest goes back into the input, between spaces that keep commands from letters."""
        macro = self.known[command.text]
        if macro.alias:
            return command.written(macro.body + " ", 0)
        arguments: list[Excerpt] = []
        if macro.arguments:
            source.match(r"\*")
        if macro.default is not None:
            arguments.append(source.optional() or command.written(macro.default, 0))
        arguments += [source.argument() for _ in range(macro.arguments - len(arguments))]
        parts: list[Excerpt] = []
        for k, piece in enumerate(re.split(r"(?<!#)#([1-9])", macro.body)):
            is_argument = k % 2 and int(piece) <= len(arguments)
            parts.append(arguments[int(piece) - 1] if is_argument else command.written(piece.replace("##", "#"), 0))
            self._work += len(parts[-1].text) + 1
            if re.search(r"\\[A-Za-z]+$", parts[-1].text[-30:]):
                parts.append(command.written(" ", 0))
            if self._work > MAX_CHARACTERS:
                break
        source.frames.append(_Frame(command.joined(parts)))
        return command[:0]

    def _define(self, command: str, source: _Input) -> None:
        source.match(r"\*")
        name = source.match(_COMMAND.pattern) or source.argument().text.strip()
        if command in _NEW_COMMANDS:
            macro = _with_options(source)
        elif command in _DOCUMENT_COMMANDS:
            signature, body = re.fullmatch(_SIGNATURE, source.argument().text), source.argument().text
            if signature is None:
                return
            macro = Macro(body, signature[2].count("m") + (signature[1] is not None), signature[1])
        elif command == r"\let":
            source.match("=")
            other = source.argument().text.strip()
            macro = self.known.get(other) or Macro(other, alias=True)
        elif command == r"\DeclareMathOperator":
            macro = Macro(rf"\operatorname{{{source.argument().text}}}")
        elif command == r"\DeclarePairedDelimiter":
            macro = Macro(rf"\left{source.argument().text} #1 \right{source.argument().text}", 1)
        elif command.endswith("environment"):
            self._define_environment(name, _with_options(source), source.argument().text)
            return
        else:
            count_of_parameters = source.match(r"(?:#\d\s*)*").count("#")
            macro = Macro(source.argument().text, count_of_parameters)
        # A body with @ in it is TeX programming, which says nothing about the mathematics.
        usable = "@" not in name + macro.body and name not in _LAYOUT | _ACTIVE and macro.body != r"\relax"
        if usable and not (command == r"\providecommand" and name in self.known):
            self.known[name] = macro

    def _define_environment(self, name: str, opening: Macro, closing: str) -> None:
        """Only one that sets mathematics matters. The name of any other may mark an exercise or a proof."""
        written = opening.body + closing
        if re.search(_OPENS_MATHS, opening.body) and "@" not in written and f"{{{name}}}" not in written:
            self.known |= {rf"\begin{{{name}}}": opening, rf"\end{{{name}}}": Macro(closing)}


def _with_options(source: _Input) -> Macro:
    """`[2][default]{body}`."""
    count, default = source.optional(), source.optional()
    number = int(count.text) if count and count.text.strip() in tuple("123456789") else 0
    return Macro(source.argument().text, number, default.text if default else None)


_ACTIVE = frozenset(
    {*_INCLUDES, *_NEW_COMMANDS, r"\def", r"\gdef", r"\let", r"\DeclareMathOperator", r"\DeclarePairedDelimiter"}
    | {*_DOCUMENT_COMMANDS, r"\newenvironment", r"\renewenvironment"}
)
