"""`:=`, for a symbol, a family, the entries of a matrix, or a function."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, product

from ...tree import ONE, SCALAR, Definition, Shape, Unsupported
from ...tree import nodes as n
from ...tree.build import sqrt
from .atoms import SEPARATORS, Atom, Atoms, is_transposed, lone, spell, split, walk
from .binders import letter_of, mentions
from .errors import ReadError
from .expressions import Reading
from .heads import head
from .knowledge import Knowledge, shape_or_none
from .ranges import axes
from .sizes import refuse_doubtful_clash
from .spelling import Spelling, is_expression, spelling_of
from .survey import defined_indices

_MOST_TRIALS = 40
_DEVIATION = r"\\sigma|^[sS]$|\{[sS]\}"


def define(knowledge: Knowledge, left: Atoms, right: Atoms) -> list[Definition]:
    r"""Nothing if the left side is no name, as in `x^3 := ...` or `w_{t+1} := ...`: that is an equation.

    A variance such as `\hat\sigma^2` is a name, and its letter alone is then the root.
    """
    if len(left) != 1 or lone(left[0].sup, "number") != "2" or not re.search(_DEVIATION, left[0].text):
        powered = left and spelling_of(left[0]).rest
        if powered and (lone(powered[-1:], "number") or is_transposed(left[0])):
            return []
        return [definition] if (definition := _definition(knowledge, left, right)) else []
    variance = _definition(knowledge, left, right)
    if variance is None:
        return []
    deviation = variance.symbol.replace(name=variance.symbol.name.removesuffix("^2"))
    if deviation.key in variance.body.free or not deviation.is_scalar:
        return [variance]
    return [variance, Definition(deviation, sqrt(variance.symbol))]


def _definition(knowledge: Knowledge, left: Atoms, right: Atoms) -> Definition | None:
    if not left or not right:
        raise ReadError("a definition needs two sides", (left or right)[-1].end if left or right else 0)
    name, bracket = left[0], left[1] if len(left) == 2 else None
    if len(left) == 1 and name.kind == "accent":
        name = Atom("letter", spell(left), name.start, name.end)
    if name.kind != "letter" or len(left) > 2 or (bracket and not (bracket.is_group("(", "[") and bracket.is_plain)):
        return None
    spelling = spelling_of(name)
    if any(map(is_expression, spelling.pieces)):
        return None
    r = Reading(knowledge)
    general = defined_indices(name, right)
    letters = [
        letter
        for letter in map(letter_of, spelling.pieces)
        if (
            letter in general
            or _is_run_through(knowledge, spelling, letter, right)
            or ((spelling.stem, letter) in knowledge.usage.shifted and mentions(right, letter))
        )
        and knowledge.shape_of((letter, 0)) == SCALAR
    ]
    if not bracket and _is_member(knowledge, spelling):
        knowledge.shape(head(r, name, shape_or_none(_body(knowledge, [], [], right)[1])))
        return None
    symbol = head(r, name, None, letters)
    indices = [n.Symbol(letter) for letter in letters]
    parameters = _parameters(r, bracket) if bracket else []
    if parameters is None:
        return None
    parameters, body = _body(knowledge, indices, parameters, right)
    if symbol.key in body.free and symbol.key not in {parameter.key for parameter in parameters}:
        if symbol.indices:
            return None
        raise Unsupported(f"{symbol.name} is defined in terms of itself, which is an update and not a definition")
    shape = shape_or_none(body) or SCALAR
    whole = knowledge.symbols.get((symbol.name, 0))
    entrywise = indices and symbol.key not in knowledge.symbols and not (symbol.raised or parameters)
    if whole and entrywise and shape == SCALAR and len(axes(whole.declared)) == len(indices):
        spare = n.Symbol(letters[0] + "'")
        row, column = [*indices, spare][:2] if whole.declared.rows != ONE else (spare, indices[0])
        return Definition(whole, n.Table(row, column, whole.declared, body))
    if body == n.ZERO:
        shape = symbol.declared
    return Definition(symbol.replace(declared=shape), body, tuple(parameters))


def _is_run_through(knowledge: Knowledge, spelling: Spelling, letter: str, body: Atoms) -> bool:
    """`N_c := ...` in terms of `c` defines a family, if some sum runs through that family."""
    family = spelling.stem, len(spelling.pieces)
    summed = any(slot[:2] == family for run in knowledge.usage.runs if run.summed for slot in run.slots)
    bound = any(atom.kind == "big" and atom.sub and atom.sub[0].text == letter for atom in walk(body))
    return summed and bool(letter) and not bound and mentions(body, letter)


def _is_member(knowledge: Knowledge, spelling: Spelling) -> bool:
    """`m_1 := ...` beside a sum over `m_k` fixes one member of that family."""
    key, number = (spelling.stem, 1), lone(spelling.pieces[0], "number") if len(spelling.pieces) == 1 else "0"
    summed = any(run.summed and (*key, 0) in run.slots for run in knowledge.usage.runs)
    alone = key not in knowledge.definitions and knowledge.shape_of((spelling.stem, 0)) == SCALAR
    return summed and alone and number.isdigit() and number != "0"


def function_by_equation(knowledge: Knowledge, left: Atoms, right: Atoms) -> Definition | None:
    """A given `f(x) = x^2` defines `f`, if `f` is a function with no definition yet."""
    if len(left) != 2 or left[0].kind != "letter" or not left[1].is_group("(") or left[0].primes:
        return None
    r = Reading(knowledge)
    function, used = head(r, left[0], None), {atom.text for atom in walk(right)}
    if not r.is_function(function) or function.key in knowledge.definitions or left[0].text in used:
        return None
    parameters = _parameters(r, left[1])
    mentioned = parameters and all(each.name in used for each in parameters)
    return _definition(knowledge, left, right) if mentioned else None


def _parameters(r: Reading, bracket: Atom) -> list[n.Symbol] | None:
    parameters = []
    for piece in split(bracket.inside, SEPARATORS)[0]:
        if len(piece) != 1 or piece[0].kind != "letter" or spelling_of(piece[0]).rest:
            return None
        node = r.expression(piece) if piece[0].sub else head(r, piece[0], None, [])
        if not isinstance(node, n.Symbol) or any(isinstance(index, n.Number) for index in node.indices):
            return None
        parameters.append(node)
    return parameters if len(set(parameters)) == len(parameters) else None


def _body(
    knowledge: Knowledge, indices: list[n.Symbol], parameters: list[n.Symbol], atoms: Atoms
) -> tuple[list[n.Symbol], n.Node]:
    """An undeclared parameter is a scalar, unless the body needs a vector or a matrix there."""

    def read(known: Knowledge, variables: list[n.Symbol]) -> n.Node:
        r = Reading(known)
        with r.binding(indices, variables):
            body = r.sizes.fit(r.expression(atoms), known)
        refuse_doubtful_clash(body)
        if r.has_choice:
            raise Unsupported("a definition with ± has two values")
        return body

    body = read(knowledge, parameters)
    open_ = [parameter for parameter in parameters if parameter.key not in knowledge.symbols]
    if not open_ or not knowledge.sizes() or (shape_or_none(body) == SCALAR and not _used_as_vector(body, open_)):
        return parameters, body
    best = _badness(body, open_), parameters
    for trial in islice(_trials(knowledge, parameters, open_), _MOST_TRIALS):
        try:
            candidate = read(knowledge.copy(), trial)
        except Unsupported:
            continue
        if (badness := _badness(candidate, [each for each in trial if each in open_])) < best[0]:
            best = badness, trial
    for parameter in best[1]:
        if parameter.key not in knowledge.symbols and not parameter.is_scalar:
            knowledge.shape(parameter)
            knowledge.note(f"{parameter.name} is taken to be {parameter.declared}.")
    return best[1], read(knowledge, best[1])


def _badness(body: n.Node, scalars: list[n.Symbol]) -> tuple[bool, bool, int]:
    shape = shape_or_none(body)
    return shape is None, _used_as_vector(body, scalars), len(axes(shape)) if shape else 0


def _used_as_vector(body: n.Node, scalars: list[n.Symbol]) -> bool:
    """Whether one of these scalars is transposed, or stands in a norm or a trace."""
    keys = {scalar.key for scalar in scalars}
    return any(
        shape_or_none(child) == SCALAR and keys & child.free.keys()
        for node in body.walk()
        if isinstance(node, n.Transpose) or (isinstance(node, n.Call) and node.name in ("norm", "dot", "tr", "det"))
        for child in node.children
    )


def _trials(knowledge: Knowledge, parameters: list[n.Symbol], open_: list[n.Symbol]) -> Iterator[list[n.Symbol]]:
    sizes = knowledge.sizes()[:4]
    vectors = [Shape(size, ONE) for size in sizes]
    for shapes in (vectors, [Shape(rows, columns) for rows in sizes for columns in sizes]):
        for choice in product([SCALAR, *shapes], repeat=len(open_)):
            chosen = dict(zip(open_, choice, strict=True))
            yield [each.replace(declared=chosen[each]) if each in chosen else each for each in parameters]
