"""Derivatives in all their spellings, and evaluation bars."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

from ...tree import ONE, SCALAR, Unsupported
from ...tree import nodes as n
from ...tree.scope import all_keys, differentiated, fresh, substitute
from . import abstract
from .atoms import SEPARATORS, Atom, Atoms, Row, has, is_sum, is_transposed, items, lone, spell, split, term_end
from .building import Span, extent, join
from .errors import MAX_DEPTH, ReadError, too_deep
from .scripts import read_variable, scripted, sole_variable, subscripted

if TYPE_CHECKING:
    from .expressions import Reading

_OPERATORS = ("derivative", "nabla", "partial")


def fraction(r: Reading, atom: Atom, row: Row) -> n.Node:
    r"""`\frac{\partial f}{\partial x}`, and `\frac{\partial}{\partial x}` before its operand."""
    (sign, *top), bottom = atom.parts
    style = "d" if sign.text == "d" else "partial"
    if top and has(sign.sup, "letter"):
        return _of_any_order(r, atom, row)
    variables = _variables(r, split(bottom, ("partial",))[0][1:], _order(sign), atom)
    if len(top) == 1 and (bracket := row.peek()) and bracket.is_group("(") and _takes_arguments(r, top[0], bracket):
        call = r.expression([top[0], row.take().but(sup=())])
        if len(set(variables)) > 1:
            raise Unsupported("a mixed derivative at a point is not supported")
        node = _at_point(r, call, variables[0], len(variables), style, row.span_from(atom))
        return scripted(r, node, bracket, bracket.sup, 0, row, atom.start)
    if top:
        node = _nested(r, r.expression(top), variables, style, (atom.start, atom.end))
        if atom.sub:
            return evaluated(r, node, atom, (atom.start, atom.end))
        return scripted(r, node, atom, atom.sup, atom.primes, row)
    if not atom.is_plain:
        raise Unsupported("a power of a derivative operator is not supported")
    return _operate(r, atom, row, variables, style + "-operator")


def _of_any_order(r: Reading, atom: Atom, row: Row) -> n.Node:
    (sign, *top), bottom = atom.parts
    text, arguments = abstract.with_scripts(r, (r"\frac{\partial", (r.expression(top),)), (), sign.sup)
    text += " #0}{"
    for piece in filter(None, split(bottom, ("partial",))[0]):
        hole, arguments = abstract.template(r, [*piece[:-1], piece[-1].but(sup=())], arguments)
        text, arguments = abstract.with_scripts(r, (rf"{text}\partial {hole}", arguments), (), piece[-1].sup)
    node = abstract.guessed(text + "}", arguments, (atom.start, atom.end))
    return scripted(r, subscripted(r, node, atom) if atom.sub else node, atom, atom.sup, atom.primes, row)


def _takes_arguments(r: Reading, name: Atom, bracket: Atom) -> bool:
    r"""In `\frac{df}{dx}(a)` the bracket holds the point, and in `\frac{df}{dx}(x + 1)` it is a factor."""
    if name.kind != "letter" or (is_sum(bracket.inside) and not has(bracket.inside, "comma")):
        return False
    function = r.expression([name])
    return isinstance(function, n.Symbol) and (r.is_function(function) or has(bracket.inside, "comma"))


def _at_point(r: Reading, call: n.Node, variable: n.Node, order: int, style: str, place: Span) -> n.Node:
    if isinstance(call, n.Apply):
        definition = r.knowledge.definitions.get(call.function.key)
        slots: tuple[n.Node, ...] = definition.parameters if definition else call.arguments
        if variable in slots and len(slots) == len(call.arguments):
            return _at_argument(r, call, slots.index(variable), order, style, place)
    raise Unsupported("it is not clear which argument this derivative varies")


def _order(atom: Atom) -> int:
    if not atom.sup:
        return 1
    order = lone(atom.sup, "number")
    if not order.isdigit() or order == "0":
        raise Unsupported(f"a derivative of order {spell(atom.sup)} is not supported")
    if int(order) > MAX_DEPTH:
        raise too_deep()
    return int(order)


def _variables(r: Reading, pieces: list[Atoms], order: int, atom: Atom) -> list[n.Node]:
    r"""Innermost first. The square in `\partial \sigma^2` is an order only if the numerator calls for one."""
    variables: list[n.Node] = []
    for piece in pieces:
        variable = r.expression([inner for inner in piece if inner.text != ","], atom.end - 1)
        if order > len(pieces) and isinstance(variable, n.Pow) and isinstance(variable.exponent, n.Number):
            variables += [variable.base] * min(int(variable.exponent.value), order + 1)
        else:
            variables.append(variable)
    if len(variables) != order:
        raise Unsupported("the orders above and below the line of this derivative differ")
    if order == 2:
        variables.sort(key=lambda variable: isinstance(variable, n.Transpose))
        if variables[1] == n.Transpose(variables[0]):
            variables[1] = variables[0]
    return variables


def _nested(r: Reading, body: n.Node, variables: list[n.Node], style: str, place: Span) -> n.Node:
    for variable in variables:
        r.descend()
        if not variable.free:
            raise Unsupported("a derivative needs a variable")
        moved = differentiated(variable)
        if moved.is_scalar and not moved.indices and (moved.name, 1) in r.knowledge.usage.families:
            inside = r.knowledge.symbols_inside(body)
            if (moved.name, 1) in inside and moved.key not in inside:
                raise Unsupported(f"{moved.name} has components here, so declare it as a vector")
        body = n.Derivative(body, variable, span=place, style=style)
    return body


def _operate(r: Reading, atom: Atom, row: Row, variables: list[n.Node], style: str) -> n.Node:
    """An operator takes the rest of its term, unless brackets mark its operand off."""
    atoms, start = row.atoms, row.at
    if start == len(atoms) or atoms[start].kind in SEPARATORS:
        raise ReadError("this derivative needs something after it", atom.end)
    first, stop = atoms[start], term_end(atoms, start)
    called = first.kind == "letter" and start + 1 < stop and atoms[start + 1].is_group("(")
    if called and style == "nabla" and is_transposed(atoms[start + 1]):
        bracket = atoms[start + 1]
        row.at += 2
        node = _gradient(r, r.expression([first, bracket.but(sup=())]), variables, row.span_from(atom))
        return scripted(r, node, bracket, bracket.sup, 0, row, atom.start)
    if first.is_group("(", "[", r"\{", "{") and first.is_plain and _is_marked_off(atoms, start, stop):
        stop = start + 1
    elif style == "nabla" and (not variables or (called and start + 2 < stop and atoms[start + 2].text == "cdot")):
        stop = start + 1 + called if first.kind == "letter" else stop
    elif first.kind == "big":
        row.at = start
        body = r.term(row)
        return _apply(r, atom, body, variables, style, row.span_from(atom))
    for at in range(start + 1, stop):
        follows_operand = atoms[at - 1].kind not in (*_OPERATORS, "function", "big", "sign")
        if atoms[at].kind == "eval" or (atoms[at].kind in _OPERATORS and follows_operand):
            stop = at - (atoms[at - 1].kind == "times")
            break
    if has(atoms[start:stop], "big") and stop == term_end(atoms, start):
        body = r.signed(row)
    else:
        body = r.expression(row.take_until(stop), atom.end)
    return _apply(r, atom, body, variables, style, row.span_from(atom))


def _apply(r: Reading, atom: Atom, body: n.Node, variables: list[n.Node], style: str, place: Span) -> n.Node:
    if style != "nabla":
        return _nested(r, body, variables, style, place)
    return _gradient(r, body, variables, place, _order(atom))


def _is_marked_off(atoms: Atoms, start: int, stop: int) -> bool:
    """Brackets that a product would not need, as in d/dx (x^2) sin x, hold the whole operand."""
    bracket = atoms[start]
    if start + 1 == stop or atoms[start + 1].text == "/":
        return start + 1 == stop
    return bracket.text != "(" or not is_sum(bracket.inside) or atoms[start + 1].kind == "times"


def gradient(r: Reading, atom: Atom, row: Row) -> n.Node:
    if (after := row.peek()) and after.kind == "times":
        row.take()
        field = join(r.factor(row))
        shape = r.shape(field) if after.text == "times" else SCALAR
        text = abstract.with_scripts(r, (r"\nabla", (field,)), atom.sub, atom.sup)
        return abstract.guessed(f"{text[0]} {spell([after])} (#0)", text[1], row.span_from(atom), shape)
    pieces = [piece for piece in items(atom.sub) if piece]
    if len(atom.sub) == 2 and spell(atom.sub[:1]) == spell(atom.sub[1:]):
        pieces = [atom.sub[:1]]
    return _operate(r, atom, row, [r.expression(piece) for piece in pieces], "nabla")


def _gradient(r: Reading, body: n.Node, variables: list[n.Node], place: Span, order: int = 1) -> n.Node:
    r"""`\nabla f(a)` and `\nabla_w f(w^*)` are the gradient of `f`, taken at the argument."""
    if len(variables) > 1:
        return _unknown_gradient(r, body, variables, place, order)
    if not variables and (explicit := _by_coordinates(r, body, place, order)):
        return explicit
    if isinstance(body, n.Apply):
        definition = r.knowledge.definitions.get(body.function.key)
        parameters = definition.parameters if definition else ()
        if not variables and len(body.arguments) == 1:
            return _at_argument(r, body, 0, order, "nabla", place)
        if variables and variables[0] in parameters and len(parameters) == len(body.arguments):
            at = parameters.index(variables[0])
            if not any(key in argument.free for key in variables[0].free for argument in body.arguments):
                return _at_argument(r, body, at, order, "nabla", place)
    try:
        variables = variables or [sole_variable(r, body, r"\nabla")]
    except Unsupported:
        if not any(isinstance(part, n.Apply | n.Opaque) for part in body.walk()):
            raise
        return _unknown_gradient(r, body, [], place, order)
    return _nested(r, body, variables * order, "nabla", place)


def _unknown_gradient(r: Reading, body: n.Node, variables: list[n.Node], place: Span, order: int) -> n.Node:
    """By several variables, or by one that is not said."""
    below = "_{" + ", ".join(f"#{at + 1}" for at in range(len(variables))) + "}" if variables else ""
    size = r.sizes.unknown()
    text = rf"\nabla{below}" + f"^{{{order}}}" * (order > 1) + "(#0)"
    return abstract.guessed(text, (body, *variables), place, n.Shape(size, size if order > 1 else ONE))


def _by_coordinates(r: Reading, body: n.Node, place: Span, order: int) -> n.Node | None:
    """The column of partials, or the Hessian, of a function of several scalars or a formula in x, y and z."""
    function = body.function if isinstance(body, n.Apply) else body
    definition = r.knowledge.definitions.get(function.key) if isinstance(function, n.Symbol) else None
    if definition and definition.parameters:
        coordinates = definition.parameters
    else:
        inside = r.knowledge.symbols_inside(body)
        coordinates = tuple(n.Symbol(name) for name in "xyz" if (name, 0) in inside)
        if any(
            name not in "xyz" or count or r.shape_of((name, 0)) != SCALAR
            for name, count in inside
            if (name, count) not in r.knowledge.definitions
        ):
            return None
    if len(coordinates) < 2 or order > 2 or any(r.shape(each) != SCALAR for each in (body, *coordinates)):
        return None
    point = dict(zip(coordinates, body.arguments, strict=False)) if definition and isinstance(body, n.Apply) else {}
    general = body.replace(arguments=coordinates) if point else body
    entries = (_nested(r, general, list(by), "partial", place) for by in product(coordinates, repeat=order))
    moved = {old: new for old, new in point.items() if old != new}
    return n.Matrix(tuple(substitute(each, moved) for each in entries), len(coordinates) ** (order - 1), span=place)


def primed(r: Reading, call: n.Apply, order: int) -> n.Node:
    """`f'(x)`."""
    if len(call.arguments) != 1:
        raise Unsupported("a prime on a function of several arguments does not say which one varies")
    if order > MAX_DEPTH:
        raise too_deep()
    return _at_argument(r, call, 0, order, "prime", call.span or (0, 0))


def _at_argument(r: Reading, call: n.Apply, at: int, order: int, style: str, place: Span) -> n.Node:
    argument = call.arguments[at]
    definition = r.knowledge.definitions.get(call.function.key)
    parameters = definition.parameters if definition and len(definition.parameters) > at else ()
    others = (*call.function.indices, *call.arguments[:at], *call.arguments[at + 1 :])
    taken = all_keys(*others)
    if definition:
        taken |= r.knowledge.symbols_inside(call.function).keys()
    taken |= r.knowledge.definitions.keys() | {(name, 0) for name in r.bound}
    if isinstance(argument, n.Symbol) and not argument.indices and argument.key not in taken:
        return _nested(r, call, [argument] * order, style, place)
    variable = (parameters[at] if parameters else n.Symbol("t", (), r.shape(argument))).replace(span=None)
    if variable.is_scalar and r.shape(argument) != SCALAR:
        raise Unsupported("the derivative of a scalar function is not taken entry by entry")
    clashes = r.shape_of(variable.key) != variable.declared and r.is_declared(variable.key)
    if clashes or variable.key in taken:
        variable = fresh(variable, taken | all_keys(call) | r.knowledge.symbols.keys())
    general = call.replace(arguments=(*call.arguments[:at], variable, *call.arguments[at + 1 :]))
    return n.At(_nested(r, general, [variable] * order, style, place), variable, argument, span=place)


def differential(r: Reading, sign: Atom, row: Row) -> n.Node:
    r"""`\mathrm{d}x` or `\partial f`, outside a fraction or an integral."""
    head, arguments = abstract.with_scripts(
        r, (r"\mathrm{d}" if sign.text == "d" else r"\partial", (join(r.factor(row)),)), (), sign.sup
    )
    return abstract.guessed(head + "(#0)", arguments, row.span_from(sign), r.shape(arguments[0]))


def subscripted_partial(r: Reading, atom: Atom, row: Row) -> n.Node:
    r"""`\partial_w f`."""
    if not atom.sub:
        return differential(r, atom, row)
    variables = [r.expression([inner]) for inner in atom.sub if inner.text != ","]
    return _operate(r, atom, row, variables * _order(atom) if len(variables) == 1 else variables, "partial-operator")


def widen_gradients(r: Reading, terms: list[n.Node]) -> list[n.Node]:
    r"""In `\nabla_w w^T A w + b^T w` the scalar term cannot be added to a vector, so it is under the gradient."""
    done: list[n.Node] = []
    for term in terms:
        last = done[-1] if done else None
        if isinstance(last, n.Derivative) and (last.style == "nabla" or last.style.endswith("operator")):
            bracketed = last.span is None or last.body.span is None or isinstance(last.body, n.Apply)
            scalars = r.shape(term) == SCALAR == r.shape(last.body) and r.shape(last.variable) != SCALAR
            closed = isinstance(last.body, n.Add) and last.body.style != "widened"
            if scalars and not bracketed and not closed and not term.free.keys().isdisjoint(last.variable.free):
                inner = (*(last.body.terms if isinstance(last.body, n.Add) else (last.body,)), term)
                body = n.Add(inner, span=extent(inner), style="widened")
                done[-1] = last.replace(body=body, span=extent((last, term)))
                continue
        done.append(term)
    return done


def evaluated(r: Reading, body: n.Node, mark: Atom, place: Span) -> n.Node:
    """`f|_{x=a}`, and the difference `F|_a^b`."""
    if mark.sup and not (has(mark.sub, "relation") and is_transposed(mark)):
        sides = [split(script, ("relation",))[0] for script in (mark.sup, mark.sub)]
        named = next((side[0] for side in sides if len(side) == 2), None)
        variable = read_variable(r, named) if named else sole_variable(r, body, "this evaluation")
        high, low = (n.At(body, variable, r.expression(side[-1], mark.end), span=place) for side in sides)
        return n.Add((high, n.Neg(low, span=place)), span=place)
    for piece in items(mark.sub):
        r.descend()
        *names, value = split(piece, ("relation",), ("=",))[0]
        if names:
            variable = read_variable(r, names[0])
        elif isinstance(body, n.Derivative) and isinstance(body.variable, n.Symbol):
            variable = body.variable
        else:
            variable = sole_variable(r, body, "this evaluation")
        body = n.At(body, variable, r.expression(value, mark.end), span=place)
    return n.Transpose(body, span=place) if mark.sup else body
