"""Habits that a list of atoms shows by itself: which bars pair up, which `d` differentiates, which `\\sum` is Σ."""

from .atoms import AWAITING, SEPARATORS, THIN, Atom, Atoms, group, has, lone
from .errors import MAX_DEPTH, ReadError, too_deep

_MEMBERS = ("letter", "number", "group", "frac")
_NEGATED = {"=": "!=", r"\in": r"\notin", "<": ">=", ">": "<=", "<=": ">", ">=": "<"}


def pair_bars(atoms: Atoms) -> list[Atom]:
    """A bar closes if it follows an operand and one is open. One left over is `mid`, or `eval` if it has limits."""
    done: list[Atom] = []
    opened: list[int] = []
    blank = None
    for at, atom in enumerate(atoms):
        if atom.kind == "blank":
            blank = len(done) if atom.text == r"\left" else blank
        elif atom.kind not in ("bar", "left bar"):
            done.append(atom)
        elif opened and _pair(done[opened[-1]], atom) and _may_close(done, atoms, at):
            start = opened.pop()
            done[start:] = [_between(done[start], done[start + 1 :], atom)]
        elif atom.sub and done:
            if blank is not None and blank < len(done) and not opened:
                done[blank:] = [group("{", respell(done[blank:]), done[blank].start, done[-1].end)]
            done.append(atom.but(kind="eval"))
            blank = None
        else:
            opened.append(len(done))
            done.append(atom.but(kind="left bar"))
            if len(opened) > MAX_DEPTH:
                raise too_deep()
    for start in reversed(opened):
        done[start].kind = "mid"
        if start + 1 < len(done) and done[start + 1].kind == "mid":
            done[start].text = "||"
            del done[start + 1]
    return done


def _pair(opening: Atom, closing: Atom) -> bool:
    return closing.kind == "bar" and opening.text == closing.text and opening.stretched <= closing.stretched


def _may_close(done: list[Atom], atoms: Atoms, at: int) -> bool:
    last = done[-1]
    if last.kind == "number" and done[-2].kind == "left bar" and has(atoms[at + 1 : at + 2], "letter"):
        return atoms[at].stretched or not has(atoms[at + 1 :], "bar")  # |2|x| - 1|
    if last.text == "sum" and not has(last.sub, "relation"):
        # |\sum_i| is a determinant, and |\sum_i |x_i|| is not.
        return not (has(atoms[at + 1 : at + 2], "letter") and atoms[at].is_plain and has(atoms[at + 1 :], "bar"))
    return last.kind not in AWAITING or last.text == "cdot"


def _between(opening: Atom, inside: list[Atom], closing: Atom) -> Atom:
    only = inside[0]
    doubled = len(inside) == 1 and opening.text == "|" and only.is_group("|") and only.is_plain
    atom = group("||" if doubled else opening.text, only.inside if doubled else respell(inside), 0, 0, opening.gap)
    scripts = {"sub": closing.sub, "sup": closing.sup, "primes": closing.primes, "base_end": closing.base_end}
    return atom.but(start=opening.start, end=closing.end, **scripts)


def mark_differentials(fraction: Atom) -> Atom:
    """Turns a fraction into a `derivative` if both its parts start with `d` or with ∂."""
    top, bottom = fraction.parts
    if (
        len(bottom) == 1
        and bottom[0].is_group("{")
        and len(inner := bottom[0].inside) == 2
        and inner[1].kind == "letter"
    ):
        bottom = [inner[0], inner[1].but(sup=bottom[0].sup)] if not inner[1].sup else bottom  # {\partial x}^2
    if fraction.kind == "frac" and top and len(bottom) > 1 and _is_d(top[0]) and _is_d(bottom[0]):
        plain = top[0].kind == "letter"
        if not plain or not (has(bottom, "sign", "times", "number") or has(top, "sign") or bottom[0].sup):
            fraction.kind = "derivative"
            fraction.parts = (
                [top[0].but(kind="partial"), *top[1:]],
                [atom.but(kind="partial") if _is_d(atom) else atom for atom in bottom],
            )
    return fraction


def _is_d(atom: Atom) -> bool:
    return (atom.kind == "partial" or (atom.kind == "letter" and atom.text == "d")) and not atom.sub


def respell(atoms: list[Atom]) -> list[Atom]:
    r"""Joins `\arg\max`, `\not=`, `\Delta x` and `dy/dx`, and tells Σ from a sum where that needs no declaration."""
    done: list[Atom] = []
    at = 0
    while at < len(atoms):
        atom, after = atoms[at], atoms[at + 1] if at + 1 < len(atoms) else None
        at += 1
        if atom.kind == "not":
            if after is None or after.text not in _NEGATED:
                raise ReadError(r"\not needs a relation after it", atom.start)
            atom, at = after.but(text=_NEGATED[after.text], start=atom.start), at + 1
        elif atom.kind == "big" and atom.text == "arg" and after and after.text in ("max", "min"):
            atom, at = after.but(text="arg" + after.text, start=atom.start, sub=after.sub or atom.sub), at + 1
        elif atom.kind == "big" and atom.text == "sum" and _is_sigma(atom, after):
            atom = as_sigma(atom)
        elif atom.kind == "letter" and atom.text in (r"\Sigma", r"\Pi") and has(atom.sub, "relation"):
            atom = atom.but(kind="big", text="sum" if atom.text == r"\Sigma" else "prod")
        elif atom.text == r"\Delta" and atom.is_plain and after and after.kind == "letter" and after.gap < THIN:
            atom, at = after.but(text=rf"\Delta {after.text}", start=atom.start, gap=atom.gap), at + 1
        elif atom.text in (r"\cup", r"\cap") and atom.sub:
            atom = atom.but(kind="big", text="big" + atom.text[1:])
        elif atom.text == r"\perp" and after and after.text == r"\perp":
            continue  # Two of them overlap to make the sign of independence.
        elif atom.text == "/" and after and _is_d(after):
            start = next((k for k in range(len(done) - 1, max(len(done) - 4, -1), -1) if _is_d(done[k])), len(done))
            stop = at
            while stop + 1 < len(atoms) and _is_d(atoms[stop]) and atoms[stop + 1].kind == "letter":
                stop += 2
            whole = Atom("frac", "frac", 0, atoms[stop - 1].end)
            whole.parts = (done[start:], atoms[at:stop])
            if not has(done[start:], *SEPARATORS, "sign", "times") and mark_differentials(whole).kind == "derivative":
                atom, at = whole.but(start=done[start].start, gap=done[start].gap), stop
                del done[start:]
        done.append(atom)
    return _with_commas_at_dots(done) if has(done, "dots") else done


def _with_commas_at_dots(atoms: list[Atom]) -> list[Atom]:
    r"""In a list such as `x_1, \dots x_n`, one comma beside the dots does for two."""
    done: list[Atom] = []
    for before, atom, after in zip([None, *atoms], atoms, [*atoms[1:], None], strict=False):
        done.append(atom)
        if atom.kind == "dots" and before and after:
            if before.text == "," and after.kind in _MEMBERS:
                done.append(before.but(start=atom.end, end=atom.end))
            elif after.text == "," and before.kind in _MEMBERS:
                done.insert(-1, after.but(start=atom.start, end=atom.start))
    return done


def as_sigma(atom: Atom) -> Atom:
    return atom.but(kind="letter", text=r"\Sigma", summation=True)


def _is_sigma(atom: Atom, after: Atom | None) -> bool:
    if has(atom.sub, "relation"):
        return False
    if after is None or after.kind in SEPARATORS or after.text == "+" or atom.primes:
        return True
    if atom.sup:
        return atom.sup[0].text in ("-", r"\top")
    return bool(lone(atom.sub, "number"))
