"""Big operators: sums, products, maxima, and their kin."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from ...tree import ONE, SCALAR, Unsupported
from ...tree import nodes as n
from ...tree.build import conjunction
from . import abstract, calls, classes, integrals, letters, reserved
from .atoms import SEPARATORS, Atom, Atoms, Row, has, spell, split, term_end, walk
from .binders import (
    FOLDS,
    Binder,
    Limits,
    letter_of,
    limits_of,
    mentions,
    pieces_of,
    reach,
    subscript_letters,
    subscripts,
)
from .building import join
from .errors import ReadError
from .idioms import as_sigma
from .ranges import full_range
from .survey import SAMPLES
from .vocabulary import INTEGRALS

if TYPE_CHECKING:
    from .expressions import Reading


def big_operator(r: Reading, atom: Atom, row: Row) -> n.Node:
    name, after = atom.text, row.peek()
    if name == "sum" and _is_sigma(r, atom, row):
        return letters.letter(r, as_sigma(atom), row)
    if after is None or after.kind in SEPARATORS:
        raise ReadError(f"{spell([atom.but(sub=(), sup=())])} needs something after it", atom.end)
    if after.kind == "dots" and has(row.atoms[row.at + 1 : row.at + 2], "big"):
        row.take()
        inner = join(r.factor(row))
        text, arguments = abstract.with_scripts(r, (spell([atom.but(sub=(), sup=())]), (inner,)), atom.sub, atom.sup)
        return n.Opaque(text + r" \cdots #0", arguments, r.shape(inner), span=row.span_from(atom))
    if name in INTEGRALS:
        return integrals.integral(r, atom, row)
    if name == "lim" and has(atom.sub, "relation"):
        return integrals.limit(r, atom, row)
    if name in ("max", "min") and not atom.sub and after.is_group("(", "[", r"\{", "{") and has(after.inside, "comma"):
        return calls.call(r, atom, row)
    limits = limits_of(row.atoms, row.at - 1) if name in FOLDS else Limits([], [])
    binders = [binder for binder in limits.binders if not binder.tentative or _is_new(r, binder, row)]
    body = row.take_until(reach(row.atoms, row.at, [binder.letter for binder in binders]))
    if not body:
        raise ReadError("something is missing here", atom.end)
    place = atom.start, body[-1].end
    if not binders or not all(_counts(r, name, binder, body) for binder in binders):
        return _abstract(r, atom, body)
    return _fold(r, atom, binders, limits.conditions, body).replace(span=place)


def _is_sigma(r: Reading, atom: Atom, row: Row) -> bool:
    r"""Whether this `\sum` is a declared matrix Σ."""
    knowledge = r.knowledge
    if has(atom.sub, "relation") or not any(name.startswith(r"\Sigma") for name, _ in knowledge.symbols):
        return False
    name = spell([as_sigma(atom).but(sup=())])
    if not (r.is_declared((name, 0)) or (atom.sub and r.is_declared((r"\Sigma", 1)))):
        return False
    if atom.sup and atom.sup[0].text not in ("T", "2", "frac", "1"):
        return False
    body = row.atoms[row.at : term_end(row.atoms, row.at)]
    if not atom.sub:
        return all(letter in r.bound for inner in walk(body) for letter in subscript_letters(inner))
    index = letter_of(atom.sub)
    return knowledge.usage.sum_is_sigma and (index in r.bound or not subscripts(body, index))


def _is_new(r: Reading, binder: Binder, row: Row) -> bool:
    """Whether the sum over `i < j` binds `j` too."""
    letter, usage = binder.letter, r.knowledge.usage
    fixed = letter in r.bound or letter in usage.loose or letter in usage.limits or r.is_declared((letter, 0))
    return not fixed and mentions(row.atoms[row.at : term_end(row.atoms, row.at)], letter)


def _counts(r: Reading, operator: str, binder: Binder, body: Atoms) -> bool:
    r"""Whether the letter runs over integers. In `\max_w` and in a sum over vectors `x` it does not."""
    if binder.upper:
        return True
    if binder.collection:
        return binder.collection.font != r"\mathbb" and (operator in ("sum", "prod") or subscripts(body, binder.letter))
    if r.shape_of((binder.letter, 0)) != SCALAR:
        return False
    return operator in ("sum", "prod") or subscripts(body, binder.letter)


def _abstract(r: Reading, atom: Atom, body: Atoms) -> n.Node:
    value = r.expression(body)
    text = spell([atom.but(sub=(), sup=())]).replace("argm", r"arg\m")
    text, arguments = abstract.with_scripts(r, (text, (value,)), atom.sub, atom.sup)
    shape = r.shape(arguments[1] if atom.text.startswith("arg") and atom.sub and len(arguments) > 1 else value)
    return n.Opaque(text + r" \left(#0\right)", arguments, shape, span=(atom.start, body[-1].end))


def _fold(r: Reading, atom: Atom, binders: list[Binder], conditions: list[Atoms], atoms: Atoms) -> n.Node:
    if len(binders) == 1 and binders[0].collection and _is_sample(binders[0], atoms):
        return _over_samples(r, atom, binders[0], atoms)
    indices = [n.Symbol(binder.letter) for binder in binders]
    with r.binding(indices):
        body = r.expression(atoms)
        filters = [abstract.condition(r, condition) for condition in conditions]
    for at in reversed(range(len(binders))):
        with r.binding(indices[:at]):
            body = _one_fold(r, atom, binders[at], body, filters)
        filters = []
        r.descend()
    return body


def _one_fold(r: Reading, atom: Atom, binder: Binder, body: n.Node, filters: list[n.Node]) -> n.Node:
    index = n.Symbol(binder.letter)
    if binder.collection:
        filters = [n.Member(index, classes.collection(r, binder.collection)), *filters]
    where = conjunction(*filters) if filters else None
    lower: n.Node = ONE
    if binder.upper:
        upper = r.expression(binder.upper)
    else:
        whole = n.Add((body, where)) if where and not binder.collection else body
        lower, upper = full_range(r, index, whole, [SAMPLES] * bool(binder.collection))
    if binder.lower:
        lower = r.expression(binder.lower)
    if binder.strict[0]:
        lower = n.Number(lower.value + 1) if isinstance(lower, n.Number) else n.Add((lower, ONE))
    if binder.strict[1]:
        upper = n.Add((upper, n.Neg(ONE)))
    r.knowledge.count(lower, r.bound)
    r.knowledge.count(upper, r.bound)
    style = "" if binder.upper or binder.lower else "bare"
    return n.Fold(cast("n.Operator", atom.text), index, lower, upper, body, where, style=style)


def _is_sample(binder: Binder, body: Atoms) -> bool:
    r"""In `\sum_{x \in C} f(x)` the letter is a sample, and not a sample's number."""
    return not subscripts(body, binder.letter) and mentions(body, binder.letter) and binder.letter not in "ijklmn"


def _over_samples(r: Reading, atom: Atom, binder: Binder, atoms: Atoms) -> n.Node:
    knowledge, name = r.knowledge, binder.letter
    index = n.Symbol(next(c for c in ("n", "i", "m", "j", "l", "n'") if c not in r.bound and not mentions(atoms, c)))
    shape = r.shape_of((name, 1)) if r.is_declared((name, 1)) else r.shape_of((name, 0))
    sample = n.Symbol(name, (index,), shape)
    if sample.key not in knowledge.symbols:
        knowledge.shape(sample)
    with r.binding(variables=[n.Symbol(name, (), shape)]):
        body = r.expression(atoms)

    def numbered(node: n.Node) -> n.Node:
        if isinstance(node, n.Symbol) and node.key == (name, 0):
            return node.replace(indices=(index,))
        return node.map(numbered) if (name, 0) in node.free else node

    return _one_fold(r, atom, binder._replace(letter=index.name), numbered(body), [])


def table(r: Reading, bracket: Atom) -> n.Node | None:
    r"""`[x_n^m]_{nm}` is the matrix with these entries, and so is `[k(x_i, x_j)]_{N \times N}`."""
    stated = split(bracket.sub, ("times",), ("times",))[0]
    if len(stated) == 2 and all(stated):
        names = [letter for letter in "ij" if subscripts(bracket.inside, letter)]
        if len(names) < 2:
            return None
    elif bracket.text == "[":
        stated, names = [], [letter_of(piece) for piece in pieces_of(bracket.sub)]
    else:
        return None
    if not 0 < len(names) < 3 or len(set(names)) < len(names) or bracket.sup:
        return None
    if not all(name and name not in r.bound and mentions(bracket.inside, name) for name in names):
        return None
    indices = [n.Symbol(name) for name in names]
    with r.binding(indices):
        body = r.expression(bracket.inside)
    if r.shape(body) != SCALAR:
        raise Unsupported(f"the subscript {spell(bracket.sub)} is not understood")
    sizes = [reserved.size_of(r, size) for size in stated] or [*(full_range(r, i, body, [])[1] for i in indices), ONE]
    column = indices[1] if len(indices) > 1 else n.Symbol(names[0] + "'")
    return n.Table(indices[0], column, n.Shape(*sizes[:2]), body, span=(bracket.start, bracket.end))
