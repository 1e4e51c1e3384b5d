"""Prints the numbers of a counterexample compactly: `N = 2, x = (1, 3), μ = 1`."""

from collections.abc import Iterable
from fractions import Fraction

from ..tree import ONE, Node, Number, Symbol
from .latex import write_latex
from .text import write_text
from .typeset import boxes as b
from .typeset.markup import markup, sign
from .typeset.precedence import Level
from .typeset.statements import lay_out

Scalar = Fraction | str
Value = Scalar | tuple[tuple[Scalar, ...], ...]
"""An exact number, the digits of a rounded one, or the rows of a matrix."""

_BETWEEN = b.Sign(r",\; ", ", ", Level.LIST)


def value_text(value: Value) -> str:
    return write_text(lay_out_value(value))


def value_latex(value: Value) -> str:
    return write_latex(lay_out_value(value))


def values_text(values: Iterable[tuple[Symbol, Value]]) -> str:
    return write_text(b.joined(_BETWEEN, lay_out_equations(values)))


def values_latex(values: Iterable[tuple[Symbol, Value]]) -> str:
    return write_latex(b.joined(_BETWEEN, lay_out_equations(values)))


def lay_out_equations(values: Iterable[tuple[Symbol, Value]]) -> list[b.Box]:
    """Members 1, 2, ... of a family of scalars make one list. Any other member is named with its indices."""
    pairs = list(values)
    families: dict[tuple[str, int], dict[tuple[Node, ...], Value]] = {}
    for symbol, value in pairs:
        families.setdefault(symbol.key, {})[symbol.indices] = value
    names = [name for name, _ in families]
    equations = []
    for symbol, value in pairs:
        members = _listed(families[symbol.key]) if names.count(symbol.name) == 1 else []
        if not members:
            equations.append(b.row(lay_out(symbol), sign("="), lay_out_value(value)))
        elif symbol.indices == (ONE,):
            equations.append(b.row(lay_out(symbol.replace(indices=(), raised=0)), sign("="), _tuple(members)))
    return equations


def _listed(family: dict[tuple[Node, ...], Value]) -> list[Scalar]:
    members = (family.get((Number(Fraction(index)),)) for index in range(1, len(family) + 1))
    scalars = [member for member in members if isinstance(member, Fraction | str)]
    return scalars if len(scalars) == len(family) > 1 else []


def lay_out_value(value: Value) -> b.Box:
    if not isinstance(value, tuple):
        return _scalar(value)
    if all(len(cells) == 1 for cells in value):
        column = [cells[0] for cells in value]
        return _scalar(column[0]) if len(column) == 1 else b.raised(_tuple(column), b.plain("T"))
    return b.Grid("bmatrix", tuple(tuple(map(_scalar, cells)) for cells in value))


def _tuple(scalars: Iterable[Scalar]) -> b.Box:
    return b.fenced(b.joined(b.COMMA, map(_scalar, scalars)))


def _scalar(value: Scalar) -> b.Box:
    if isinstance(value, Fraction):
        return b.plain(str(value))
    digits, _, exponent = value.partition("e")
    if exponent.lstrip("+-").isdecimal():
        return b.Glyph(rf"{write_latex(markup(digits))} \times 10^{{{int(exponent)}}}", value)
    return markup(value)
