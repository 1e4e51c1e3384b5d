"""One factor: a number, a symbol, a bracket, a fraction or a matrix, with its powers and transposes."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from ...tree import ONE, SCALAR, TWO, Unsupported
from ...tree import nodes as n
from . import abstract, calls, classes, derivatives, folds, grids, letters, moments, reserved
from .atoms import SEPARATORS, Atom, Atoms, Row, has, is_transposed, items, lone, spell, split, term_end, walk
from .binders import letter_of, pieces_of, subscripts
from .errors import ReadError
from .scripts import scripted, subscripted
from .spelling import is_lone_argument
from .vocabulary import BOLD, INDEX_LETTERS

if TYPE_CHECKING:
    from .expressions import Reading

_NORMS = {"": "norm", "2": "norm", "F": "norm", "1": "norm1", r"\infty": "norminf"}


def operand(r: Reading, row: Row) -> n.Node:
    atom = row.take()
    if reader := _WITH_FOLLOWERS.get(atom.kind):
        return reader(r, atom, row)
    if _is_sequence(atom):
        with r.binding([n.Symbol(letter_of(atom.sub[:1]))]):
            members = abstract.as_written(r, atom.but(sub=()))
        return abstract.guessed(*abstract.with_scripts(r, ("#0", (members,)), atom.sub, atom.sup), members.span)
    if atom.kind not in _ALONE:
        if atom.kind in ("dots", "prose", "keyword") or atom.text == "cdot":
            raise Unsupported(f"{spell([atom])} is not understood here")
        raise ReadError("this bar has no partner" if atom.kind == "mid" else "something is missing here", atom.start)
    node, sub = _ALONE[atom.kind](r, atom)
    if sub:
        if _is_evaluation(atom) and r.shape(node) == SCALAR:
            return derivatives.evaluated(r, node, atom, (atom.start, atom.end))
        node = subscripted(r, node, atom)
    return scripted(r, node, atom, atom.sup, atom.primes, row) if atom.sup or atom.primes else node


def _is_sequence(atom: Atom) -> bool:
    r"""`\{x_n\}_{n=1}^N`."""
    if not (atom.sub and atom.is_group("(", "[", r"\{") and (letter := letter_of(atom.sub[:1]))):
        return False
    return has(atom.sub, "relation") and (atom.text == r"\{" or subscripts(atom.inside, letter))


def _is_evaluation(atom: Atom) -> bool:
    """`[F]_a^b` is one, and `(Ax)_i^2` is the square of an entry."""
    if not atom.is_group("[", "(") or has(atom.sub, "relation"):
        return atom.is_group("[", "(")
    letters = [letter_of(piece) for piece in pieces_of(atom.sub)]
    squared = spell(atom.sup) in ("2", "T", "-1") and all(letters)
    return bool(atom.sup) and not (squared and (atom.text == "(" or INDEX_LETTERS.issuperset(letters)))


_value = lru_cache(maxsize=256)(Fraction)


def _number(r: Reading, atom: Atom, row: Row) -> n.Node:
    text, after = atom.text, row.peek()
    if text == "1" and after and after.is_group(r"\{", "[", "(") and has(after.inside, "relation"):
        return reserved.indicator(r, atom, row)
    place = atom.start, atom.end
    if text == "1" and atom.sub and (of_set := _set_indicator(r, atom, row)):
        return of_set
    node: n.Node
    vector = atom.font in (*BOLD, r"\mathbb") or (
        (is_transposed(atom) or bool(atom.primes)) and bool(r.knowledge.sizes())
    )
    if text == "11" and vector and is_transposed(atom):
        column, other = (_number(r, atom.but(text="1", font=r"\mathbf", sup=sup), row) for sup in ((), atom.sup))
        r.sizes.agree(r.shape(column), r.shape(other).transposed)
        return n.Mul((column, other), span=place)
    if after and after.kind == "frac" and _is_mixed_number(atom, row):
        fraction = spell([after])
        raise Unsupported(rf"this may be {text} + {fraction} or {text} \cdot {fraction}")
    if text == "1" and vector:
        if has(atom.sub, "relation") or (len(atom.sub) == 1 and atom.sub[0].kind == "group"):
            return reserved.indicator(r, atom, row)
        if lone(atom.sub, "number") in ("0", "1"):
            marked = abstract.guessed(rf"\mathbf{{1}}_{atom.sub[0].text}", (), place, n.Shape(r.sizes.unknown(), ONE))
            return scripted(r, marked, atom, atom.sup, atom.primes, row)
        size = reserved.size_of(r, atom.sub) if atom.sub else r.knowledge.units.get("1") or r.sizes.unknown()
        node = n.Ones(size, span=place, style="sized" if atom.sub else "")
    elif atom.sub and text != "0":
        if text == "1" and any(inner.kind == "relation" for inner in walk(atom.sub)):
            return reserved.indicator(r, atom, row)
        if text != "1" or not letter_of(atom.sub):
            raise Unsupported("a subscript on a number is not understood")
        node = n.Ones(reserved.size_of(r, atom.sub), span=place, style="sized")
    else:
        node = n.Number(_value(text), span=place, style="" if text.isdigit() else text)
    return scripted(r, node, atom, atom.sup, atom.primes, row) if atom.sup or atom.primes else node


def _set_indicator(r: Reading, atom: Atom, row: Row) -> n.Node | None:
    """`1_A(x)`, `1_{[a, b]}` and `1_{E_i}`."""
    if len(atom.sub) > 1 or atom.sub[0].kind not in ("letter", "group") or has(list(walk(atom.sub)), "relation"):
        return None
    name, after = atom.sub[0], row.peek()
    applied = after and is_lone_argument(after)
    if not (applied or name.kind == "group" or name.font in (r"\mathbb", r"\mathcal") or letter_of(name.sub)):
        return None
    head = abstract.with_scripts(r, (r"\mathbf{1}", ()), atom.sub)
    node = abstract.as_written(r, row.take(), *head) if applied else abstract.guessed(*head, None)
    return scripted(r, node.replace(span=row.span_from(atom)), atom, atom.sup, 0, row)


def _is_mixed_number(whole: Atom, row: Row) -> bool:
    fraction = row.atoms[row.at]
    top, bottom = (lone(part, "number") for part in fraction.parts)
    digits = all(text.isdigit() for text in (whole.text, top, bottom)) and whole.is_plain and fraction.is_plain
    alone = term_end(row.atoms, row.at) == row.at + 1 and (row.at < 2 or row.atoms[row.at - 2].kind == "sign")
    return digits and alone and int(top) < int(bottom)


def _constant(r: Reading, atom: Atom) -> tuple[n.Node, Atoms]:
    return n.Constant("const" if atom.text == "const" else "infinity", span=(atom.start, atom.end)), ()


def _fraction(r: Reading, atom: Atom) -> tuple[n.Node, Atoms]:
    top, bottom = (r.expression(part, atom.end - 1) for part in atom.parts)
    place = atom.start, atom.end
    node = n.Div(top, bottom, span=place) if atom.kind == "frac" else n.Call("binom", (top, bottom), span=place)
    return node, atom.sub


def _root(r: Reading, atom: Atom) -> tuple[n.Node, Atoms]:
    degree = r.expression(atom.parts[1]) if atom.parts[1] else TWO
    base = r.expression(atom.inside, atom.end - 1)
    return n.Pow(base, n.Div(ONE, degree), span=(atom.start, atom.end), style="root"), atom.sub


def _accent(r: Reading, atom: Atom) -> tuple[n.Node, Atoms]:
    r"""`\overline{xy}` is a name."""
    key = spell([atom.but(sub=(), sup=(), primes=0)]), 0
    inner = r.expression(atom.inside, atom.end - 1)
    if any(name in r.bound for name, _ in inner.free):
        return n.Opaque(atom.text + "{#0}", (inner,), r.shape(inner), span=(atom.start, atom.end)), atom.sub
    shape = r.shape_of(key) if r.is_declared(key) else r.shape(inner)
    return n.Symbol(key[0], (), shape, span=(atom.start, atom.end)), atom.sub


def _group(r: Reading, atom: Atom) -> tuple[n.Node, Atoms]:
    inside, place = atom.inside, (atom.start, atom.end)
    if atom.text == "|" and (size := classes.class_size(r, atom)):
        return size, atom.sub
    if has(inside, *SEPARATORS) or atom.close != atom.text or (atom.text == r"\{" and not inside):
        return _listed(r, atom)
    if atom.text != "{" and abstract.is_placeholder(inside):
        return abstract.as_written(r, atom.but(sup=(), primes=0)), ()
    if atom.text in ("[", "(") and (table := folds.table(r, atom)):
        return table, ()
    node = r.expression(inside, atom.end - 1)
    if atom.text in ("floor", "ceil"):
        return n.Call(atom.text, (node,), span=place), atom.sub
    if atom.text == "<":
        return moments.expectation(r, node, atom, place), ()
    if atom.text not in ("|", "||"):
        return (node if atom.text == "{" else node.replace(span=place)), atom.sub
    shape, order = r.shape(node), spell(atom.sub)
    if atom.text == "|" and not (order in _NORMS and shape.is_vector):
        return n.Call("abs" if shape == SCALAR else "det", (node,), span=place, style="bars"), atom.sub
    if order not in _NORMS or (order not in ("", "F") and shape != SCALAR and not shape.is_vector):
        # On a matrix these are the induced norms.
        subscript = abstract.template(r, atom.sub, [node])
        return n.Opaque(rf"\|#0\|_{{{subscript[0]}}}", subscript[1], span=place), ()
    return n.Call(_NORMS[order], (node,), span=place), ()


def _listed(r: Reading, atom: Atom) -> tuple[n.Node, Atoms]:
    """Brackets that hold a list or a statement."""
    inside, place = atom.inside, (atom.start, atom.end)
    kinds = {inner.text if inner.kind == "comma" else inner.kind for inner in inside if inner.kind in SEPARATORS}
    if kinds == {"mid"} and atom.text in ("(", "{") and len(split(inside, ("mid",))[1]) == 1:
        raise ReadError("this bar has no partner", split(inside, ("mid",))[1][0].start)
    if atom.text == "<" and kinds in ({","}, {"mid"}) and not atom.sub:
        pair = split(inside, ("comma", "mid"))[0]
        if len(pair) == 2:
            return n.Call("dot", tuple(r.expression(side, atom.end) for side in pair), span=place, style="angle"), ()
    if atom.text == "[" and kinds == {"relation"} and not atom.sub:
        return n.Indicator(abstract.condition(r, inside), span=place), ()
    if atom.text in ("(", "[") and atom.close == atom.text and kinds <= {",", ";"}:
        return grids.matrix(r, [items(line) for line in split(inside, ("comma",), (";",))[0]], atom), atom.sub
    return abstract.as_written(r, atom.but(sup=(), primes=0)), ()


_ALONE: dict[str, Callable[[Reading, Atom], tuple[n.Node, Atoms]]] = {
    "constant": _constant,
    "frac": _fraction,
    "binom": _fraction,
    "root": _root,
    "accent": _accent,
    "group": _group,
    "grid": grids.grid,
}

_WITH_FOLLOWERS: dict[str, Callable[[Reading, Atom, Row], n.Node]] = {
    "number": _number,
    "letter": letters.letter,
    "function": calls.call,
    "big": folds.big_operator,
    "derivative": derivatives.fraction,
    "partial": derivatives.subscripted_partial,
    "nabla": derivatives.gradient,
}
