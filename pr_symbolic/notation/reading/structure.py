"""Tokens to nested atoms: brackets are matched, commands get their arguments, and scripts attach to their bases."""

from functools import lru_cache

from .atoms import AWAITING, TOUCHING, WIDE, Atom, Atoms, group, has, lone, split
from .errors import MAX_DEPTH, ReadError, too_deep
from .idioms import mark_differentials, pair_bars, respell
from .lexer import tokenize
from .vocabulary import GRIDS

_SIMPLE = frozenset({"letter", "number", "sign", "times", "relation", "comma", "function"})
_IDIOMATIC = frozenset({"big", "partial", "infix", "not", "bar", "left bar", "blank", "switch", "cell", "dots"})
_IDIOMATIC_TEXTS = frozenset({"/", r"\perp", r"\cup", r"\cap", r"\Sigma", r"\Pi", r"\Delta"})
_LONGEST_SCRIPT = 30
_AFTER_SIGN = frozenset({"close", "relation", "comma", "sign", "times", "partial", "bar", "row", "cell"})
"""The kinds before which the minus in `f^-` is the whole script."""
_WRITTEN = {"<": r"\langle", "floor": r"\lfloor", "ceil": r"\lceil"}


@lru_cache(maxsize=1024)
def layout(text: str, names: frozenset[str] = frozenset()) -> Atoms:
    """The atoms of a whole text."""
    builder = _Builder(tokenize(text, names), len(text))
    atoms = builder.sequence()
    if builder.pending:
        stray = builder.pending[-1]
        raise ReadError(f"this {text[stray.start : stray.end]} closes nothing", stray.start)
    return atoms


class _Builder:
    def __init__(self, tokens: list[Atom], length: int) -> None:
        self.pending, self.length = tokens[::-1], length
        self.depth = 0

    def sequence(self, in_grid: bool = False) -> list[Atom]:
        """The atoms up to the next closing token, which is left pending."""
        pending, atoms, idiomatic = self.pending, list[Atom](), False
        while pending:
            kind = pending[-1].kind
            if kind in _SIMPLE:
                token = pending.pop()
                atoms.append(token)
                idiomatic = idiomatic or token.text in _IDIOMATIC_TEXTS
            elif kind == "close" or kind == "end":
                break
            elif kind == "script" or kind == "prime":
                self.attach(atoms)
            else:
                idiomatic = idiomatic or kind in _IDIOMATIC
                atoms += self.item()
        return self.finish(atoms, in_grid) if idiomatic else atoms

    def finish(self, atoms: list[Atom], in_grid: bool) -> list[Atom]:
        kept: list[Atom] = []
        font, after_cell = "", False
        for atom in atoms:
            if atom.kind == "switch":
                font = atom.text
            elif atom.kind == "cell" and not in_grid:
                after_cell = True
            else:
                atom.gap, after_cell = WIDE if after_cell else atom.gap, False
                kept.append(_in_font(atom, font) if font else atom)
        sides, infixes = split(kept, ("infix",))
        if len(infixes) > 1:
            raise ReadError("this needs braces to say what it divides", infixes[1].start)
        if infixes:
            whole = Atom(infixes[0].text, infixes[0].text, kept[0].start, kept[-1].end)
            whole.parts = [respell(pair_bars(side)) for side in sides]
            return [mark_differentials(whole)]
        return respell(pair_bars(kept))

    def item(self) -> list[Atom]:
        """The next token with its arguments. Fonts and boxes leave only their contents."""
        token = self.pending.pop()
        kind = token.kind
        if kind in _SIMPLE:
            return [token]
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise too_deep()
        atoms = [token]
        if kind == "open":
            atoms = self.bracketed(token)
        elif kind == "frac" or kind == "binom":
            token.parts = (self.argument(token), self.argument(token))
            mark_differentials(token)
        elif kind == "operator":
            atoms = [self.derivative(token)]
        elif kind == "root":
            degree = self.item()[0].inside if self.next_is("open", "[") else ()
            token.parts = (self.argument(token, whole=True), degree)
        elif kind == "font":
            atoms = self.styled(token)
        elif kind == "accent":
            atoms = [self.accented(token)]
        elif kind == "stack":
            atoms = self.stacked(token)
        elif kind == "begin":
            atoms = self.environment(token)
        self.depth -= 1
        return atoms

    def derivative(self, command: Atom) -> Atom:
        r"""`\pdv[2]{f}{x}`, `\pdv{f}{x}{y}` and `\pdv{x}`, as the fractions that they print."""
        if self.next_is("times", "*"):
            self.pending.pop()
        order = self.item()[0].inside if self.next_is("open", "[") else ()
        arguments = [self.argument(command)]
        while len(arguments) < 3 and self.next_is("open", "{") and self.pending[-1].gap == TOUCHING:
            arguments.append(self.argument(command))
        body, *variables = arguments if len(arguments) > 1 else [[], *arguments]
        sign = Atom("partial", command.text, command.start, command.start)
        if order:
            variables = [[group("{", each, command.start, command.end).but(sup=order)] for each in variables]
        elif len(variables) > 1:
            order = [Atom("number", "2", command.start, command.start)]
        below = [atom for variable in variables for atom in (sign, *variable)]
        return command.but(kind="derivative", text="frac", parts=([sign.but(sup=order), *body], below))

    def next_is(self, kind: str, text: str) -> bool:
        return bool(self.pending) and self.pending[-1].kind == kind and self.pending[-1].text == text

    def enclosed(self, opening: Atom) -> tuple[list[Atom], Atom]:
        inside = self.sequence()
        closing = self.pending[-1] if self.pending else None
        if closing and closing.kind == "close":
            interval = {opening.text, closing.text} == {"(", "["} and has(inside, "comma")
            if closing.text == opening.text or interval:
                return inside, self.pending.pop()
            if opening.text == "{" and closing.text in ("(", "["):
                raise ReadError(f"this {')' if closing.text == '(' else ']'} closes nothing", closing.start)
        raise ReadError(f"this {_WRITTEN.get(opening.text, opening.text)} is never closed", opening.start)

    def bracketed(self, opening: Atom) -> list[Atom]:
        if opening.text == r"\{" and self.pending and self.pending[-1].kind == "begin":
            (grid,) = self.environment(self.pending.pop(), cases=True)
            closed = self.next_is("blank", r"\right") or self.next_is("close", r"\{")
            return [grid.but(start=opening.start, end=self.pending.pop().end if closed else grid.end, gap=opening.gap)]
        if opening.text == "{" and self.unbrace_scripts():
            return []
        inside, closing = self.enclosed(opening)
        if opening.text == "{" and (not inside or (len(inside) == 1 and _is_bare(inside[0]))):
            for atom in inside:
                atom.start, atom.end, atom.gap = opening.start, closing.end, opening.gap
            return inside
        inside = [atom for atom in inside if atom.kind != "row"]  # A bracket may span rows.
        atom = group(opening.text, inside, opening.start, closing.end, opening.gap)
        atom.close = closing.text
        return [atom]

    def unbrace_scripts(self) -> bool:
        """The braces of `x{'}` and `x{^T}` change nothing, so the closing one is taken out."""
        if not self.pending or self.pending[-1].kind not in ("script", "prime"):
            return False
        depth = 0
        for at in range(len(self.pending) - 1, max(-1, len(self.pending) - _LONGEST_SCRIPT), -1):
            depth += {"open": 1, "close": -1}.get(self.pending[at].kind, 0)
            if depth < 0:
                return self.pending[at].text == "{" and bool(self.pending.pop(at))
        return False

    def argument(self, owner: Atom, whole: bool = False) -> list[Atom]:
        """One token or one braced list. With `whole`, a number keeps all its digits."""
        token = self.pending[-1] if self.pending else None
        if token is None or token.kind in ("close", "end", "script", "row", "cell", "infix", "blank", "switch"):
            raise ReadError("an argument is missing here", token.start if token else self.length)
        if token.kind == "open" and token.text == "{":
            self.depth += 1
            if self.depth > MAX_DEPTH:
                raise too_deep()
            atoms, closing = self.enclosed(self.pending.pop())
            self.depth -= 1
            owner.end = closing.end
            return atoms
        if token.kind == "number" and len(token.text) > 1 and not whole and token.text[:2].isdigit():
            atoms = [Atom("number", token.text[0], token.start, token.start + 1)]
            token.text, token.start, token.gap = token.text[1:], token.start + 1, TOUCHING
        else:
            atoms = self.item()
        owner.end = atoms[-1].end if atoms else token.end
        return atoms

    def attach(self, atoms: list[Atom]) -> None:
        if not atoms:
            raise ReadError("this script has nothing before it", self.pending[-1].start)
        mark, base = self.pending.pop(), atoms[-1]
        base.base_end = 0 if mark.text == "_" else base.base_end or base.end
        if mark.kind == "prime":
            if base.sup and base.kind != "letter":
                base = atoms[-1] = group("{", [base], base.start, base.end, base.gap)
            base.primes, base.end = base.primes + len(mark.text), mark.end
            return
        lowered = mark.text == "_"
        content = self.script(mark, base)
        while content and content[0].kind == "prime":
            base.primes += len(content.pop(0).text)
        if lowered and content and base.is_group("{") and base.is_plain and _has_label(base.inside):
            inner = base.inside[0]  # {S_w}_i is S_{w,i}.
            comma = Atom("comma", ",", mark.start, mark.start)
            atoms[-1] = inner.but(sub=[*inner.sub, comma, *content], start=base.start, end=mark.end, gap=base.gap)
            return
        if content and (base.sub if lowered else base.sup):
            if base.is_group("{") and len(base.inside) == 1 and base.inside[0].is_group("{"):
                raise ReadError("there are too many scripts here", mark.start)
            base = atoms[-1] = group("{", [base], base.start, base.end, base.gap)
        if content and lowered:
            base.sub = content
        elif content:
            base.sup = content
        base.end = mark.end

    def script(self, mark: Atom, base: Atom) -> list[Atom]:
        if self.next_is("open", "{"):
            primes = list[Atom]()
            if len(self.pending) > 2 and self.pending[-2].kind == "script" and self.pending[-2].text == mark.text:
                del self.pending[-2]  # x^{^T} only lifts the script higher.
            while len(self.pending) > 1 and self.pending[-2].kind == "prime":
                primes.append(self.pending.pop(-2))
            return primes + self.argument(mark)
        signs = list[Atom]()
        if self.next_is("sign", "-") and len(self.pending) > 1 and self.pending[-2].kind not in _AFTER_SIGN:
            signs.append(self.pending.pop())
        # Nobody means x^1 times 0 by x^10, but \int_0^12x and \sin^22x do take one digit.
        whole = base.kind not in ("big", "function") or self.next_is("number", "10")
        content = self.argument(mark, whole)
        if mark.text == "_" or base.kind == "big" or not content:
            return signs + content
        if content[0].kind == "function" and self.next_is("open", "("):
            content += self.argument(mark)
        tower = self.next_is("script", mark.text) and lone(content) not in ("T", r"\top")
        if tower or (mark.text == "**" and self.next_is("script", "_")):
            self.depth += 1
            if self.depth > MAX_DEPTH:
                raise too_deep()
            self.attach(content)
            self.depth -= 1
            mark.end = content[-1].end
        elif len(content) == 1 and content[0].is_group("(") and not has(content[0].inside, "comma"):
            return signs + content if signs else list(content[0].inside) or content
        return signs + content

    def styled(self, command: Atom) -> list[Atom]:
        atoms = [_in_font(atom, command.font) if command.font else atom for atom in self.argument(command)]
        if command.text in (r"\underbrace", r"\overbrace") and self.pending and self.pending[-1].kind == "script":
            self.pending.pop()
            self.argument(Atom("", "", 0, 0))
        if not atoms:
            return atoms
        if has(atoms[1:], "sign") and not has(atoms, "relation", "row"):
            return [group("{", atoms, command.start, command.end, command.gap)]
        if command.text == r"\mathop" and len(atoms) == 1 and atoms[0].kind == "letter":
            atoms[0].font = atoms[0].font or r"\mathrm"
        atoms[0].start, atoms[0].gap, atoms[-1].end = command.start, command.gap, command.end
        return atoms

    def accented(self, accent: Atom) -> Atom:
        atoms = self.argument(accent)
        if len(atoms) == 1 and atoms[0].kind in ("times", "big"):
            return atoms[0].but(start=accent.start, end=accent.end, gap=accent.gap)  # A disjoint union is a union.
        if len(atoms) != 1 or atoms[0].kind != "letter" or (atoms[0].sup and not atoms[0].sup[0].is_group("(")):
            accent.parts = (atoms,)
            return accent
        return atoms[0].but(
            text=f"{accent.text}{{{atoms[0].text}}}", start=accent.start, end=accent.end, gap=accent.gap
        )

    def stacked(self, command: Atom) -> list[Atom]:
        r"""What stands over a relation is a remark. What stands under `\max` or `\sum` is its limit."""
        note, atoms = self.argument(command), self.argument(command)
        if atoms and atoms[-1].kind == "big":
            setattr(atoms[-1], "sub" if command.text == "_" else "sup", note)
        elif lone(atoms, "relation") == "=" and "".join(atom.text for atom in note) in ("def", r"\Delta"):
            atoms[0].text = ":="
        if atoms:
            atoms[0].start, atoms[0].gap, atoms[-1].end = command.start, command.gap, command.end
        return atoms

    def environment(self, begin: Atom, cases: bool = False) -> list[Atom]:
        is_grid = cases or begin.text in GRIDS
        atoms = self.sequence(in_grid=is_grid)
        if not self.next_is("end", begin.text):
            raise ReadError(rf"this \begin{{{begin.text}}} is never ended", begin.start)
        end = self.pending.pop().end
        if not is_grid:
            return atoms
        atoms = _without_cell_braces(atoms)
        if begin.text in ("array", "matrix") and not cases and has(atoms, "relation", "prose"):
            return self.finish(atoms, in_grid=False)
        rows = [split(row, ("cell",))[0] for row in split(atoms, ("row",))[0] if row]
        grid = Atom("grid", "cases" if cases or "cases" in begin.text else begin.text, begin.start, end, begin.gap)
        grid.width = max(map(len, rows), default=0)
        ragged = grid.text not in ("cases", "array", "matrix") and any(len(row) != grid.width for row in rows)
        if not rows or (ragged and not has(atoms, "dots")):
            raise ReadError("the rows of this matrix are empty or differ in length", begin.start)
        grid.parts = [cell for row in rows for cell in (*row, *[()] * (grid.width - len(row)))]
        return [grid]


def _without_cell_braces(atoms: list[Atom]) -> list[Atom]:
    """Equation editors put braces around each cell."""
    cells, separators = split(atoms, ("cell", "row"))
    bare = [cell[0].inside if len(cell) == 1 and cell[0].is_group("{") and cell[0].is_plain else cell for cell in cells]
    return [atom for at, cell in enumerate(bare) for atom in (*cell, *separators[at : at + 1])]


def _has_label(atoms: Atoms) -> bool:
    return len(atoms) == 1 and atoms[0].kind == "letter" and bool(atoms[0].sub) and not atoms[0].sup


def _is_bare(atom: Atom) -> bool:
    """Whether braces around this atom alone change nothing."""
    return atom.kind in AWAITING or atom.is_plain


def _in_font(atom: Atom, font: str) -> Atom:
    if atom.kind in ("letter", "number"):
        atom.font = atom.font if atom.font in (r"\mathbb", r"\mathcal") else font
    elif atom.kind in ("group", "frac"):
        for inner in (inner for part in atom.parts for inner in part):
            if inner.kind != "number" or inner.primes:
                _in_font(inner, font)
    return atom
