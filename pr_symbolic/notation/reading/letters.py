"""A letter as an operand: a symbol, a function applied, or one of the letters that have a meaning of their own."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ...tree import Definition, Unsupported
from ...tree import nodes as n
from . import abstract, calls, classes, derivatives
from .atoms import SEPARATORS, THIN, Atom, Atoms, Row, has, items, lone, spell, split, walk
from .binders import is_word, letter_of, pieces_of
from .errors import ReadError
from .names import CERTAIN, LABEL, certainty, resolve
from .ranges import declare_index
from .scripts import scripted
from .vocabulary import SHAPE_KEEPING

if TYPE_CHECKING:
    from .expressions import Reading


def letter(r: Reading, atom: Atom, row: Row) -> n.Node:
    special = _SPECIAL.get(atom.text)
    if special and (node := special(r, atom, row)):
        return node
    after = row.peek()
    if after and after.kind == "number" and _is_numbered(atom, after):
        row.take()
        return letter(r, atom.but(sub=[after.but(sup=())], sup=after.sup, end=after.end), row)
    bracket = after if after and after.kind == "group" and after.text == "(" and after.gap <= THIN else None
    r.bracket_follows = bracket is not None
    node, sup, primes = resolve(r, atom)
    if bracket and isinstance(node, n.Symbol):
        if is_word([atom]) and atom.text not in r.knowledge.usage.values and not r.is_declared(node.key):
            return _named(r, node, atom, sup, row)
        multiplies = _holds_bare(bracket, atom) or _is_a_chance(r, node, sup, bracket)
        if _is_conditional(bracket) or (r.is_function(node) and not multiplies):
            return _applied(r, node, atom, sup, primes, row)
    if isinstance(node, n.Symbol) and r.knowledge.usage.classes:
        classes.define_class_size(r, node)
    return scripted(r, node, atom, sup, primes, row) if sup or primes else node


def _is_numbered(atom: Atom, number: Atom) -> bool:
    """In plain text `x1` and `x2^2` have a subscript, but `n2^n` is a product."""
    plain = atom.is_plain and len(atom.text) == 1 and atom.end - atom.start == 1 and atom.end == number.start
    return plain and number.text.isdigit() and not (number.sub or number.font or has(number.sup, "letter"))


def _is_a_chance(r: Reading, letter: n.Symbol, sup: Atoms, bracket: Atom) -> bool:
    """Beside `P(k | n)`, the same letter is still a number in `P^k (1 - P)`."""
    if letter.name not in ("p", "P") or r.is_declared(letter.key) or has(bracket.inside, *SEPARATORS):
        return False
    return spell(bracket.inside[:2]) == "1-" or has(sup, "letter")


def _is_conditional(bracket: Atom) -> bool:
    return has(bracket.inside, "mid", "relation")


def _holds_bare(bracket: Atom, function: Atom) -> bool:
    r"""`\sigma(1 - \sigma)` is a product, because the function inside has been left without its argument."""
    inside = bracket.inside
    return any(
        atom.text == function.text and atom.is_plain and not has(inside[at + 1 : at + 2], "group")
        for at, atom in enumerate(inside)
        if function.is_plain and len(inside) > 1
    )


def _named(r: Reading, function: n.Symbol, atom: Atom, sup: Atoms, row: Row) -> n.Node:
    """A word such as `softmax` means some one function, which we do not know. So it is not just any function."""
    bracket = row.take()
    name = abstract.template(r, [atom.but(sup=())], [], function)
    node = abstract.as_written(r, bracket.but(sup=(), primes=0), *name).replace(span=(atom.start, bracket.end))
    if atom.text.lower() in SHAPE_KEEPING and len(node.children) > 1:
        node = node.replace(declared=r.shape(node.children[1]))
    node = scripted(r, node, bracket, sup, 0, row, atom.start)
    return scripted(r, node, bracket, bracket.sup, bracket.primes, row, atom.start)


def _applied(r: Reading, function: n.Symbol, atom: Atom, sup: Atoms, primes: int, row: Row) -> n.Node:
    bracket = row.take()
    place = atom.start, bracket.end
    definition = r.knowledge.definitions.get(function.key)
    pieces, separators = split(bracket.inside, SEPARATORS)
    listed = all(each.text in (",", ";") or (each.kind == "mid" and definition) for each in separators)
    node: n.Node
    if not listed or any(map(abstract.is_placeholder, pieces)) or spell(sup) == "-1":
        name = abstract.template(r, [atom.but(sup=sup, primes=primes)], [], function)
        node = abstract.as_written(r, bracket.but(sub=(), sup=(), primes=0), *name).replace(span=place)
    else:
        arguments = tuple(r.expression(piece, bracket.end - 1) for piece in pieces)
        if definition and len(definition.parameters) == len(arguments):
            function = _fitted(r, function, definition, arguments)
        elif (
            atom.text in r.knowledge.usage.vector_functions and not r.is_declared(function.key) and r.knowledge.sizes()
        ):
            function = function.replace(declared=n.Shape(r.sizes.of_function(function.key), n.ONE))
        node = n.Apply(function, arguments, span=place)
        if len(sup) == 1 and sup[0].is_group("(") and lone(sup[0].inside, "number").isdigit():
            primes, sup = int(sup[0].inside[0].text), ()
        if primes and function.is_scalar:
            node, primes = derivatives.primed(r, node, primes), 0
        node = scripted(r, node, bracket, sup, primes, row, atom.start)
    if bracket.sub:
        raise Unsupported(f"the subscript {spell(bracket.sub)} on a function's value is not understood")
    return scripted(r, node, bracket, bracket.sup, bracket.primes, row, atom.start)


def _fitted(r: Reading, function: n.Symbol, definition: Definition, arguments: tuple[n.Node, ...]) -> n.Symbol:
    """A function of one scalar acts on each entry of a vector."""
    parameters = definition.parameters
    for parameter, argument in zip(parameters, arguments, strict=True):
        if not parameter.is_scalar:
            r.sizes.agree(parameter.declared, r.shape(argument))
        elif argument != parameter:
            # In H(p) := sum of p_i, the family p is not the parameter, so H(q) would silently be H(p).
            inside = abstract.symbols_inside(r, definition.body)
            if parameter.key not in inside and any(name == parameter.name for name, _ in inside):
                raise Unsupported(f"{parameter.name} has components in {function.name}, so declare it as a vector")
    if len(parameters) == 1 and parameters[0].is_scalar and function.is_scalar:
        return function.replace(declared=r.shape(arguments[0]))
    return function


def _is_own(r: Reading, atom: Atom) -> bool:
    """Whether the author has given this letter, with this subscript, a meaning."""
    name = spell([atom.but(sup=(), primes=0)]) if atom.sub else atom.text
    return r.is_declared((name, 0)) or (bool(atom.sub) and r.is_declared((atom.text, len(pieces_of(atom.sub)))))


def _constant(r: Reading, atom: Atom, row: Row) -> n.Node | None:
    if atom.sub or atom.primes or r.is_declared((atom.text, 0)) or atom.font not in ("", r"\mathrm", r"\boldsymbol"):
        return None
    after = row.peek()
    if (after and after.is_group("(") and has(after.inside, *SEPARATORS)) or lone(atom.sup, "times") == "*":
        return None
    node = n.Constant("e" if atom.text == "e" else "pi", span=(atom.start, atom.end))
    return scripted(r, node, atom, atom.sup, 0, row)


def size_of(r: Reading, atoms: Atoms) -> n.Node:
    r"""The size in `I_N` or `I_{N \times N}`."""
    size = r.expression(split(atoms, ("times", "comma"))[0][0], atoms[0].start)
    r.knowledge.count(size, r.bound)
    return size


def _identity(r: Reading, atom: Atom, row: Row) -> n.Node | None:
    after, knowledge = row.peek(), r.knowledge
    if _is_own(r, atom):
        return None
    bracketed = after and after.is_group("(", "[", r"\{") and has(after.inside, "relation") and not atom.sub
    if bracketed or any(inner.kind == "relation" for inner in walk(atom.sub)):
        return indicator(r, atom, row)
    matrices = atom.font or knowledge.usage.transposes or knowledge.units or knowledge.sizes()
    if not matrices or (after and after.is_group("(") and has(after.inside, *SEPARATORS)):
        return None
    if delta := _delta(r, atom, row):
        return delta
    if atom.sub and (is_word(atom.sub) or letter_of(atom.sub) in r.bound):
        return None
    size = size_of(r, atom.sub) if atom.sub else r.sizes.unknown()
    node = n.Identity(size, span=(atom.start, atom.end), style="sized" if atom.sub else "")
    return scripted(r, node, atom, atom.sup, atom.primes, row)


def indicator(r: Reading, atom: Atom, row: Row) -> n.Node:
    r"""`1\{y = k\}`, `\mathbb{I}(y = k)` or `\mathbf{1}_{y = k}`."""
    last = atom if atom.sub else row.take()
    inside = atom.sub or last.inside
    if len(inside) == 1 and inside[0].kind == "group":
        inside = inside[0].inside
    if not has(inside, "relation"):
        raise Unsupported("an indicator needs a condition in symbols")
    node = n.Indicator(r.statement(inside), span=(atom.start, last.end))
    return scripted(r, node, last, last.sup, 0, row, atom.start)


def _delta(r: Reading, atom: Atom, row: Row) -> n.Node | None:
    pieces = pieces_of(atom.sub)
    if len(pieces) != 2 or _is_own(r, atom) or (atom.sup and atom.sup[0].is_group("(")):
        return None
    kinds = [certainty(r, piece) for piece in pieces]
    if LABEL in kinds and CERTAIN not in kinds:
        return None
    left, right = map(r.expression, pieces)
    for index in (left, right):
        if isinstance(index, n.Symbol) and index.name not in r.bound and index.key not in r.knowledge.domains:
            declare_index(r, index, [(atom.text, 2, 0), (atom.text, 2, 1)])
    node = n.Indicator(n.Relation("=", left, right), span=(atom.start, atom.end), style="delta")
    return scripted(r, node, atom, atom.sup, 0, row)


def _gamma(r: Reading, atom: Atom, row: Row) -> n.Node | None:
    after = row.peek()
    if atom.sub or atom.primes or _is_own(r, atom) or not (after and after.is_group("(")):
        return None
    return None if has(after.inside, *SEPARATORS) else calls.call(r, atom.but(kind="function", text="gamma"), row)


def _normal(r: Reading, atom: Atom, row: Row) -> n.Node | None:
    r"""`\mathcal{N}(x \mid \mu, \Sigma)` is the density."""
    after = row.peek()
    if not (after and after.is_group("(")) or not atom.is_plain or (atom.text, 0) in r.knowledge.definitions:
        return None
    pieces, separators = split(after.inside, SEPARATORS)
    if len(pieces) != 3 or separators[1].text != "," or separators[0].text not in ("|", ";"):
        if len(pieces) < 2:
            return None
        return abstract.as_written(r, row.take(), r"\mathcal{N}").replace(span=(atom.start, after.end))
    arguments = tuple(r.expression(piece, after.end - 1) for piece in pieces)
    node = n.Call("normal", arguments, span=(atom.start, row.take().end))
    return scripted(r, node, after, after.sup, 0, row, atom.start)


def _expectation(r: Reading, atom: Atom, row: Row) -> n.Node | None:
    after, upright = row.peek(), atom.font in (r"\mathbb", r"\mathrm")
    sized = atom.text == "E" and n.Symbol(spell(atom.sub)) in r.knowledge.sizes() and atom.font != r"\mathbb"
    if sized and not (after and after.is_group("(", "[", r"\{")):
        return _identity(r, atom, row)  # Chinese books write E_N for the identity.
    if after is None or atom.primes or (atom.font != r"\mathbb" and _is_own(r, atom)):
        return None
    if atom.text == "V" or atom.text == "D":
        if atom.font != r"\mathbb" or not after.is_group("(", "["):
            return None
        return calls.call(r, atom.but(kind="function", text="var"), row)
    if not after.is_group("(", "[", r"\{"):
        if atom.font != r"\mathbb" or after.kind in (*SEPARATORS, "sign", "times"):
            return None
    elif not upright and after.text == "(":
        error_function = is_word(atom.sub) or len(items(after.inside)) > 1
        if error_function or ("E" in r.knowledge.usage.values and not r.knowledge.laws):
            return None
    return calls.call(r, atom.but(kind="function", text="E"), row)


def _probability(r: Reading, atom: Atom, row: Row) -> n.Node | None:
    after = row.peek()
    if not (after and after.is_group("[", r"\{", "(")) or _is_own(r, atom):
        return None
    plainly = atom.font == r"\mathbb" or (after.text != "(" and _is_conditional(after))
    return calls.call(r, atom.but(kind="function", text="Pr"), row) if plainly else None


def _combinations(r: Reading, atom: Atom, row: Row) -> n.Node | None:
    """`C_n^k` is a binomial coefficient, unless `C` is the author's own."""
    total, chosen = spell(atom.sub), spell(atom.sup)
    counted = total[:1] in ("n", "N", "m", "M") or (total.isdigit() and chosen.isdigit() and int(chosen) < int(total))
    whole = all(inner.kind in ("letter", "number", "sign") for inner in (*atom.sub, *atom.sup))
    if (
        not (counted and whole and chosen)
        or chosen[0] in "-T\\"
        or _is_own(r, atom)
        or atom.font not in ("", r"\mathrm")
    ):
        return None
    if any(run.summed and ("C", 1, 0) in run.slots for run in r.knowledge.usage.runs):
        return None
    return n.Call("binom", (r.expression(atom.sub), r.expression(atom.sup)), span=(atom.start, atom.end))


def _misplaced(r: Reading, atom: Atom, row: Row) -> n.Node | None:
    raise ReadError(f"{atom.text} belongs in a superscript", atom.start)


_SPECIAL: dict[str, Callable[[Reading, Atom, Row], n.Node | None]] = {
    "e": _constant,
    r"\pi": _constant,
    "I": _identity,
    r"\delta": _delta,
    r"\Gamma": _gamma,
    "N": _normal,
    "E": _expectation,
    "V": _expectation,
    "D": _expectation,
    "P": _probability,
    "C": _combinations,
    r"\top": _misplaced,
}
