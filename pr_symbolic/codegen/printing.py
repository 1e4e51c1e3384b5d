"""Prints code through `sympy.lambdify`, with our own printer and our own choice of what to name."""

from __future__ import annotations

import inspect
import re
from collections import Counter
from collections.abc import Collection, Sequence

import sympy
from sympy.printing.printer import Printer

from .emitting import Code, Unit, word
from .names import string_literal, unused_name

LINE = 120
_ATOM, _UNARY = 9, 6
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_PRECEDENCE = {
    **dict.fromkeys(_MIRRORED, 1),
    "|": 2, "&": 3, "+": 4, "-": 4, "*": 5, "/": 5, "@": 5, "negative": _UNARY, "**": 7,
}  # fmt: skip
_UNUSED = "_"


def operator_of(code: Code) -> str:
    return str(code.func.__name__) if code.args else ""


class _NumPyPrinter(Printer):  # type: ignore[misc]
    """Brackets keep the order of the operations, and the spacing is that of `ruff format`."""

    def _print(self, code: Code) -> str:
        op, operands = operator_of(code), code.args
        if not op:
            return str(code.name)
        if op == "suffix":
            return self._operand(operands[0], _ATOM) + self._print(operands[1])
        if op == "negative":
            return "-" + self._operand(operands[0], _ATOM)
        if op not in _PRECEDENCE:
            return f"{op}({', '.join(map(self._print, operands))})"
        if op in _MIRRORED and _constancy(operands[0]) > _constancy(operands[1]):
            op, operands = _MIRRORED[op], operands[::-1]
        level = _PRECEDENCE[op]
        mixed = level == 5 and (op == "@") != (operator_of(operands[0]) == "@") and _level(operands[0]) == 5
        left = self._operand(operands[0], level + (level in (1, 7) or mixed))
        right = self._operand(operands[1], level + 1)
        return f"{left}**{right}" if op == "**" and re.fullmatch(r"[\w.]+", left) else f"{left} {op} {right}"

    def _operand(self, code: Code, least: int) -> str:
        return self._print(code) if _level(code) >= least else f"({self._print(code)})"


def _constancy(code: Code) -> int:
    """2 for a number and 1 for a name in capitals. The side that looks more constant goes on the right."""
    if not code.args:
        return 2 if code.name[0].isdigit() else int(code.name.isupper())
    if operator_of(code) == "suffix":
        return int(code.args[1].name == ".T")
    return min(map(_constancy, code.args)) if _level(code) in range(2, _ATOM) else 0


def _level(code: Code) -> int:
    return _PRECEDENCE.get(operator_of(code), _ATOM)


class Body:
    """The statements of one function."""

    def __init__(self, unit: Unit, taken: Collection[str]) -> None:
        self._unit, self._taken = unit, set(taken)
        self._texts = {symbol.name: string_literal(words) for words, symbol in unit.texts.items()}
        self._printer = _NumPyPrinter()

    def lines(self, checks: Sequence[Code], results: Sequence[Code]) -> tuple[list[str], list[str]]:
        """The statements, and an expression for each result. Messages go in only after `lambdify` has run."""
        function = sympy.lambdify(
            [], [*checks, *results], [{}], self._printer, cse=lambda codes: self._shared(codes, len(checks))
        )
        _, *statements, last = (line.strip() for line in inspect.getsource(function).splitlines())
        lines = [line for each in statements for line in self._broken(each.removeprefix(f"{_UNUSED} = "))]
        return lines, last.removeprefix("return [").removesuffix("]").split(", ")

    def _spelt(self, line: str) -> str:
        return re.sub(r"\b_text\d+_\b", lambda found: self._texts[found[0]], line)

    def _broken(self, statement: str) -> list[str]:
        """A call that is too long gets a line for each argument. `_shared` has left no other statement too long."""
        if len(line := self._spelt(statement)) <= LINE - 4 or not statement.endswith(")"):
            return [line]
        head, _, rest = statement[:-1].partition("(")
        arguments, depth = [""], 0
        for character in rest:
            depth += (character in "([") - (character in ")]")
            if character == "," and not depth and not arguments[-1].count('"') % 2:
                arguments.append("")
            else:
                arguments[-1] += character
        return [f"{head}(", *(f"    {self._spelt(each.strip())}," for each in arguments), ")"]

    def _shared(self, codes: list[Code], checks: int) -> tuple[list[tuple[Code, Code]], list[Code]]:
        """Names what is used twice, what the formula named, each result, and parts of what would be too long."""
        uses, waiting = Counter(codes[checks:]), list(dict.fromkeys(codes))
        seen = set(waiting)
        for code in waiting:
            uses.update(code.args)
            waiting += [operand for operand in dict.fromkeys(code.args) if operand not in seen]
            seen.update(code.args)
        assignments: list[tuple[Code, Code]] = []
        done: dict[Code, Code] = {}

        def assign(value: Code, hint: str | None) -> Code:
            numbered = (f"t{k}" for k in range(1, len(self._taken) + 2))
            name = unused_name(hint, self._taken) if hint else next(n for n in numbered if n not in self._taken)
            self._taken.add(name)
            assignments.append((word(name), value))
            return assignments[-1][0]

        def visit(code: Code) -> Code:
            if code.args and code not in done:
                operands = [visit(operand) for operand in code.args]
                hint = self._unit.hints.get(code)
                while self._width(code.func(*operands)) > LINE - 8 - len(hint or "t10 ") and any(
                    x.args for x in operands
                ):
                    longest = max((x for x in operands if x.args), key=self._width)
                    name = assign(longest, None)
                    operands = [name if operand == longest else operand for operand in operands]
                value = code.func(*operands)
                repeated = (uses[code] > 1 or (uses[code] and code in codes)) and not _is_view(value)
                too_long = self._width(value) > LINE - 12 and code not in codes[:checks]
                named = repeated or too_long or code in codes[checks:] or (hint and uses[code] and not _is_view(value))
                done[code] = assign(value, hint) if named else value
            return done.get(code, code)

        for check in dict.fromkeys(codes[:checks]):
            if (statement := visit(check)).args:
                assignments.append((word(_UNUSED), statement))
        return assignments, [visit(code) for code in codes[checks:]]

    def _width(self, code: Code) -> int:
        return len(self._spelt(self._printer.doprint(code)))


def _is_view(code: Code) -> bool:
    """Too slight to be worth a name."""
    return operator_of(code) in ("suffix", "negative") and not code.args[0].args
