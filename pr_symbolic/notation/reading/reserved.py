"""Letters that have a meaning of their own unless the author gives them another: e, π, I, δ, Γ, N, E and more."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ...tree import Unsupported
from ...tree import nodes as n
from . import abstract, calls, derivatives
from .atoms import SEPARATORS, Atom, Atoms, Row, has, items, lone, spell, split, walk
from .binders import is_word, letter_of, pieces_of
from .building import GUESSED
from .errors import ReadError
from .names import CERTAIN, LABEL, certainty
from .ranges import declare_index
from .scripts import scripted
from .spelling import is_lone_argument

if TYPE_CHECKING:
    from .expressions import Reading


def _is_own(r: Reading, atom: Atom) -> bool:
    """Whether the author has given this letter, with this subscript, a meaning."""
    name = spell([atom.but(sup=(), primes=0)]) if atom.sub else atom.text
    return r.is_declared((name, 0)) or (bool(atom.sub) and r.is_declared((atom.text, len(pieces_of(atom.sub)))))


def _has_arguments(r: Reading, atom: Atom, row: Row) -> bool:
    r"""`\pi(a \mid s)` is a policy, and `I(\theta)` an information."""
    if not (after := row.peek()) or not after.is_group("("):
        return False
    lone_scalar = is_lone_argument(after) and r.shape_of((after.inside[0].text, 0)) == n.SCALAR
    return has(after.inside, *SEPARATORS) or (lone_scalar and (not atom.sup or atom.text == "I"))


def _constant(r: Reading, atom: Atom, row: Row) -> n.Node | None:
    if atom.sub or atom.primes or r.is_declared((atom.text, 0)) or atom.font not in ("", r"\mathrm", r"\boldsymbol"):
        return None
    if _has_arguments(r, atom, row) or lone(atom.sup, "times") == "*" or atom.text in r.knowledge.usage.variables:
        return None
    node = n.Constant("e" if atom.text == "e" else "pi", span=(atom.start, atom.end))
    return scripted(r, node, atom, atom.sup, 0, row)


def size_of(r: Reading, atoms: Atoms) -> n.Node:
    r"""The size in `I_N` or `I_{N \times N}`."""
    size = r.expression(split(atoms, ("times", "comma"))[0][0], atoms[0].start)
    if any(isinstance(part, n.Ones | n.Identity | n.Opaque) for part in size.walk()):
        raise Unsupported(f"{spell(atoms)} is not a size")
    r.knowledge.count(size, r.bound)
    return size


def _identity(r: Reading, atom: Atom, row: Row) -> n.Node | None:
    after, knowledge = row.peek(), r.knowledge
    if _is_own(r, atom):
        return None
    bracketed = after and after.is_group("(", "[", r"\{") and has(after.inside, "relation") and not atom.sub
    if bracketed or any(inner.kind == "relation" for inner in walk(atom.sub)):
        return indicator(r, atom, row)
    matrices = (
        atom.font
        or knowledge.usage.transposes
        or knowledge.usage.primes_transpose
        or knowledge.units
        or knowledge.sizes()
    )
    if not matrices or _has_arguments(r, atom, row):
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
    if not inside:
        raise ReadError("something is missing here", last.end - 1)
    node = n.Indicator(abstract.condition(r, inside), span=(atom.start, last.end))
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
    plainly = atom.font == r"\mathbb" or (after.text != "(" and has(after.inside, "mid", "relation"))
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


def _differential(r: Reading, atom: Atom, row: Row) -> n.Node | None:
    after = row.peek()
    if atom.font != r"\mathrm" or not atom.is_plain or not after or after.kind not in ("letter", "group", "function"):
        return None
    return None if r.is_declared(("d", 0)) else derivatives.differential(r, atom, row)


def _order_of_growth(r: Reading, atom: Atom, row: Row) -> n.Node | None:
    after = row.peek()
    if not (atom.is_plain and after and after.is_group("(") and after.is_plain) or _is_own(r, atom):
        return None
    return abstract.as_written(r, row.take(), atom.text).replace(span=(atom.start, after.end), style=GUESSED)


def _misplaced(r: Reading, atom: Atom, row: Row) -> n.Node | None:
    raise ReadError(f"{atom.text} belongs in a superscript", atom.start)


MEANINGS: dict[str, Callable[[Reading, Atom, Row], n.Node | None]] = {
    "e": _constant,
    r"\pi": _constant,
    "d": _differential,
    "I": _identity,
    "O": _order_of_growth,
    "o": _order_of_growth,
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
