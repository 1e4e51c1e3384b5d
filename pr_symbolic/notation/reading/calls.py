"""Named functions, and how far an argument without brackets reaches."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from ...tree import ONE, SCALAR, TWO, Unsupported
from ...tree import nodes as n
from ...tree.functions import SIGNATURES
from . import abstract, moments, tables
from .atoms import SEPARATORS, SPACED, THIN, Atom, Row, has, is_sum, is_transposed, items, lone, spell, walk
from .building import Span, is_number, join
from .errors import ReadError
from .longtail import function_named
from .scripts import scripted
from .vocabulary import LONG_TAIL, TRIGONOMETRIC

if TYPE_CHECKING:
    from .expressions import Reading

_BASES = {"lg": 10, "log10": 10, "log2": 2}
_ROOTS = {"sqrt": 2, "cbrt": 3}
_HEADS = {"E": r"\mathbb{E}", "Pr": r"\Pr", "neg": r"\neg", "count": r"\#"}
_MOMENTS = ("E", "var", "cov")


def call(r: Reading, atom: Atom, row: Row) -> n.Node:
    name, sup, after = atom.text, atom.sup, row.peek()
    if name == "exp" and sup and not lone(sup, "number") and not (after and after.kind == "group"):
        return n.Call("exp", (r.expression(sup),), span=(atom.start, atom.end))
    if after is None or after.kind in SEPARATORS or after.kind == "times":
        if name in ("var", "cov") and atom.is_plain:
            return n.Symbol(name.title(), span=(atom.start, atom.end))
        raise ReadError(f"{name} needs an argument", atom.end)
    is_varied = atom.primes or (atom.sub and name not in ("log", "Pr", *_MOMENTS))
    if is_varied and not after.is_group("(", "[", r"\{"):
        raise Unsupported(f"{spell([atom])} is not understood")
    if spell(sup) == "-1" and name in TRIGONOMETRIC:
        name, sup = "a" + name, ()
    whole = after.is_group("(", "[", r"\{") and (is_varied or _is_whole_argument(r, name, after, row))
    bracket = after if whole else None
    if after.is_group("{") and after.is_plain:
        bracket = after
    if bracket is None:
        node = _apply(r, name, atom, [_bare_argument(r, name, row)], row.span_from(atom))
        return scripted(r, node, row.atoms[row.at - 1], sup, 0, row, atom.start)
    row.take()
    place = atom.start, bracket.end
    listed = all(inner.text == "," for inner in bracket.inside if inner.kind in SEPARATORS)
    arguments = items(bracket.inside)
    if name == "diag" and has(bracket.inside, "dots") and listed and len(arguments) > 1:
        node = n.Call(name, (tables.dotted(r, [[each] for each in arguments], bracket),), span=place)
    elif is_varied or not listed or any(map(abstract.is_placeholder, arguments)) or _is_abstract(name, len(arguments)):
        node = abstract.applied(r, _head(name) + "'" * atom.primes, atom, bracket, moment=name in ("E", "var"))
    else:
        node = _apply(r, name, atom, [r.expression(item, bracket.end - 1) for item in arguments], place)
    node = scripted(r, node, bracket, sup, 0, row, atom.start)
    return scripted(r, node, bracket, bracket.sup, bracket.primes, row, atom.start)


def _head(name: str) -> str:
    return _HEADS.get(name) or rf"\operatorname{{{name}}}"


def _is_abstract(name: str, arguments: int) -> bool:
    return name in ("Pr", "count") or (name == "E" and arguments > 1)


def _is_whole_argument(r: Reading, name: str, bracket: Atom, row: Row) -> bool:
    r"""`\sin(x)^2` squares the sine, but `\ln(1-p)^n` and `E(x - \mu)^2` have the power inside."""
    if bracket.sub:
        return False
    if has(bracket.inside, *SEPARATORS):
        return True
    following = row.atoms[row.at + 1] if row.at + 1 < len(row.atoms) else None
    outer = following is not None and following.is_group("(") and is_transposed(following)
    if name in ("E", "tr", "det") and bracket.text == "(" and is_sum(bracket.inside):
        product = following is not None and following.is_group("(") and is_sum(following.inside)
        if outer or (name == "E" and (bracket.sup or product)) or (name == "tr" and bracket.sup and following):
            return False
    if name == "log" and bracket.sup and len(bracket.inside) > 1:
        if lone(bracket.sup, "number") != "2":
            return False
        inner = spell(bracket.inside)
        raise Unsupported(rf"this may be (\ln({inner}))^2 or \ln(({inner})^2): add brackets")
    return True


def _bare_argument(r: Reading, name: str, row: Row) -> n.Node:
    r"""`\log 2\pi` and `\sin 5u` take the whole product, and `\log a \log b` is a product of two."""
    signs = r.signs(row)
    first = row.peek()
    factors = r.factor(row)
    greedy = name in ("E", "tr", "det", "var")
    while first and (atom := row.peek()):
        numeric = all(is_number(factor) for factor in factors)
        if atom.gap > (THIN if numeric and name in TRIGONOMETRIC else SPACED):
            break
        if name == "log" and first.kind == "frac" and (atom.text == "exp" or (atom.text == "e" and atom.sup)):
            goes_on = lone(first.inside, "number") == "1" or any(
                each.kind == "root" for each in walk([first])
            )  # A density.
        elif atom.kind == "group":
            plain = not any(inner.kind in ("function", "big") for inner in walk(atom.inside))
            goes_on = greedy or (plain and not atom.gap and (numeric or (name == "log" and first.kind == "letter")))
        elif atom.kind == "letter":
            closed = first.kind in ("function", "group") or (first.kind == "frac" and name == "log")
            goes_on = greedy or not (
                closed or (atom.text == "e" and atom.sup and not numeric) or _is_vector(r, atom, factors)
            )
        else:
            goes_on = atom.kind == "root" or (atom.kind == "frac" and numeric and name != "log")
        if not goes_on:
            break
        factors += r.factor(row)
    argument = join(factors)
    rest = row.atoms[row.at : row.at + 2]
    if (
        name in TRIGONOMETRIC
        and n.Constant("pi") in factors
        and rest
        and rest[0].text == "/"
        and lone(rest[1:], "number")
    ):
        row.take()
        argument = n.Div(argument, r.factor(row)[0], span=row.span_from(first or rest[0]), style="slash")
    return r.negated(signs, argument, row)


def _is_vector(r: Reading, atom: Atom, before: list[n.Node]) -> bool:
    r"""The vector in `\log p_i x_i` is no part of the argument."""
    shape = r.shape_of((atom.text, int(bool(atom.sub))))
    return shape != SCALAR and not atom.sup and r.shape(join(before)) == SCALAR


def _apply(r: Reading, name: str, atom: Atom, arguments: list[n.Node], place: Span) -> n.Node:
    head = arguments[0]
    if name in LONG_TAIL:
        name = function_named(name) or name
    if name == "log" and len(arguments) == 2 and not atom.sub:
        name = "logbase"
    elif name == "diag" and len(arguments) > 1:
        arguments = [n.Transpose(n.Matrix(tuple(arguments), len(arguments)))]
    elif name == "cov" and len(arguments) == 1:
        name = "var"
    arity = SIGNATURES[name].arity if name in SIGNATURES else 1
    if len(arguments) != arity and (arity is not None or len(arguments) < 2):
        raise Unsupported(f"{name} does not take {len(arguments)} argument{'s' * (len(arguments) > 1)}")
    if name in _ROOTS:
        return n.Pow(head, n.Div(ONE, TWO if name == "sqrt" else n.Number(Fraction(3))), span=place, style="root")
    if name in _BASES:
        return n.Call("logbase", (head, n.Number(Fraction(_BASES[name]))), span=place)
    if name == "log" and atom.sub:
        return n.Call("logbase", (head, r.expression(atom.sub)), span=place)
    if name == "E":
        return moments.expectation(r, head, atom, place)
    if name in _MOMENTS:
        return moments.moment(r, n.Call(name, tuple(arguments), span=place), atom, _head(name))
    if name == "vec":
        return abstract.stacked_columns(r, head, place)
    if name not in SIGNATURES:
        return n.Opaque(_head(name) + "(#0)", (head,), span=place)
    return n.Call(name, tuple(arguments), span=place)
