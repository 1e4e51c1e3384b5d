"""What the limits of a sum say: which letters it binds, over what, and how far it reaches."""

from typing import NamedTuple

from .atoms import AWAITING, SEPARATORS, Atom, Atoms, has, items, lone, split, term_end, walk
from .vocabulary import INDEX_LETTERS

FOLDS = frozenset({"sum", "prod", "max", "min", "argmax", "argmin"})
_WORDS = frozenset({"in", "min", "lin", "init"})


class Binder(NamedTuple):
    """Limits that were left out are empty. `strict` says which of the two limits are themselves left out."""

    letter: str
    lower: Atoms = ()
    upper: Atoms = ()
    strict: tuple[bool, bool] = (False, False)
    collection: Atom | None = None
    tentative: bool = False  # The j of i < j, which may be fixed outside the sum.


class Limits(NamedTuple):
    binders: list[Binder]
    conditions: list[Atoms]


def letter_of(atoms: Atoms) -> str:
    """The name of a lone letter, with its primes."""
    if len(atoms) == 1 and atoms[0].kind == "letter" and not (atoms[0].sub or atoms[0].sup):
        return atoms[0].text + "'" * atoms[0].primes
    return ""


def pieces_of(script: Atoms) -> list[Atoms]:
    """The indices in a script: `i,j` and `ij` are two, `n-1` is one, and so is a word such as `min`."""
    if len(script) < 2:
        return [script] if script else []
    if has(script, "comma"):
        return items(script)
    if any(atom.kind not in ("letter", "number", "group") for atom in script) or is_word(script):
        return [script]
    return [[atom] for atom in script]


def is_word(atoms: Atoms) -> bool:
    if len(atoms) == 1:
        return atoms[0].kind != "number" and atoms[0].text.isalpha() and len(atoms[0].text) > 1 and not atoms[0].parts
    if any(atom.kind != "letter" or not atom.is_plain for atom in atoms):
        return False
    word = "".join(atom.text for atom in atoms)
    return word in _WORDS or (len(atoms) > 2 and not set(word) <= set("ijklmnrst"))


def is_class(collection: Atom) -> bool:
    """`C_k` and `C_1` are classes. `S`, `D^+` and `D_{test}` are sets of their own."""
    sub = collection.sub
    return len(sub) == 1 and has(sub, "letter", "number") and not (collection.sup or collection.primes or is_word(sub))


def range_of(atoms: Atoms) -> tuple[Atoms, Atoms] | None:
    r"""The ends of `1, \dots, N`, of `\{1, 2, \dots, N\}` or of `[N]`."""
    if len(atoms) == 1 and atoms[0].is_group("[") and lone(atoms[0].inside):
        return [Atom("number", "1", atoms[0].start, atoms[0].start)], atoms[0].inside
    if len(atoms) == 1 and atoms[0].is_group(r"\{", "{", "["):
        atoms = atoms[0].inside
    ends = [piece for piece in split(atoms, ("comma", "dots"))[0] if piece]
    if not has(atoms, "dots") or len(ends) < 2 or atoms[-1].kind == "dots":
        return None
    first, second = lone(ends[0], "number"), lone(ends[1], "number")
    if len(ends) > 2 and first.isdigit() and second.isdigit() and int(second) != int(first) + 1:
        return None
    return ends[0], ends[-1]


def limits_of(atoms: Atoms, at: int) -> Limits:
    """The limits of the big operator at `at`. No binders means that they are not a range of integers."""
    operator = atoms[at]
    sub, upper = operator.sub, split(operator.sup, ("relation",))[0][-1]
    if not sub:
        letter = _unsaid_index(atoms[at + 1 : term_end(atoms, at + 1)]) if operator.text in ("sum", "prod") else ""
        return Limits([Binder(letter, (), upper)] if letter else [], [])
    if len(sub) > 2 and sub[1].text in ("=", r"\in") and letter_of(sub[:1]) and (ends := range_of(sub[2:])):
        return Limits([Binder(letter_of(sub[:1]), *ends)], [])
    limits = Limits([], [])
    waiting: list[str] = []
    for piece in split(sub, ("comma", "mid", "row", "logic", "prose"))[0]:
        sides, relations = split(piece, ("relation",))
        if not relations:
            letters = [letter_of([atom]) for atom in piece]
            if not all(letters):
                return Limits([], [])
            waiting += letters
            continue
        if not all(sides):
            return Limits([], [])
        letter, relation = letter_of(sides[0]), relations[0].text
        known = [*waiting, *(binder.letter for binder in limits.binders)]
        if letter and letter not in known and len(sides) == 2 and relation in ("=", r"\in"):
            if relation == r"\in" and not (len(sides[1]) == 1 and sides[1][0].kind == "letter"):
                ends = range_of(sides[1]) or consecutive(sides[1])
                if ends is None:
                    return Limits([], [])
                limits.binders.extend(Binder(each, *ends) for each in (*waiting, letter))
                waiting = []
                continue
            shared = Binder("", sides[1], upper) if relation == "=" else Binder("", collection=sides[1][0])
            limits.binders.extend(shared._replace(letter=each) for each in (*waiting, letter))
            waiting = []
        elif relation in (r"\subset", r"\subseteq", r"\sim") and not known:
            return Limits([], [])
        elif known:
            limits.conditions.append(piece)
        elif len(sides) > 2 and all(each.text in ("<", "<=") for each in relations):
            _between(sides, relations, limits)
        else:
            _by_condition(piece, upper, limits)
    limits.binders.extend(Binder(letter, (), upper) for letter in waiting)
    return limits


def consecutive(atoms: Atoms) -> tuple[Atoms, Atoms] | None:
    r"""The ends of `\{0, 1\}`."""
    members = items(atoms[0].inside) if len(atoms) == 1 and atoms[0].is_group(r"\{") else []
    values = [int(text) for member in members if (text := lone(member, "number")).isdigit()]
    if values and values == list(range(values[0], values[0] + len(members))):
        return members[0], members[-1]
    return None


def _between(sides: list[Atoms], relations: list[Atom], limits: Limits) -> None:
    r"""`1 \le i < j \le n`."""
    if all(map(letter_of, sides[1:-1])):
        strict = relations[0].text == "<", relations[-1].text == "<"
        limits.binders.extend(Binder(letter_of(side), sides[0], sides[-1], strict) for side in sides[1:-1])
        limits.conditions.extend([*sides[k], relations[k], *sides[k + 1]] for k in range(1, len(sides) - 2))


def _by_condition(condition: Atoms, upper: Atoms, limits: Limits) -> None:
    r"""`j \ne i`, `i < j`, `t_n = 1` and `x_n \in C_k`."""
    sides, relations = split(condition, ("relation",))
    first, second = letter_of(sides[0]), letter_of(sides[-1])
    relation = relations[0].text
    if first and relation in (">=", ">") and lone(sides[1], "number"):
        infinity = Atom("constant", "infinity", relations[0].start, relations[0].end)
        limits.binders.append(Binder(first, sides[1], upper or [infinity], (relation == ">", False)))
    elif first:
        limits.binders.append(Binder(first, (), upper))
        if second and second != first and (first < second or relation != "!="):
            limits.binders.append(Binder(second, (), upper, tentative=True))
        limits.conditions.append(condition)
    elif letter := _unsaid_index(sides[0]):
        if relation == r"\in" and len(sides[1]) == 1 and sides[1][0].kind == "letter":
            limits.binders.append(Binder(letter, collection=sides[1][0]))
        else:
            limits.binders.append(Binder(letter, (), upper))
            limits.conditions.append(condition)


def subscript_letters(atom: Atom) -> list[str]:
    raised = atom.sup[0].inside if atom.sup and atom.sup[0].is_group("(", "[") else ()
    return [letter for piece in (*pieces_of(raised), *pieces_of(atom.sub)) if (letter := letter_of(piece))]


def subscripts(body: Atoms, letter: str) -> bool:
    """Whether `letter` is a subscript anywhere in `body`."""
    return any(letter in subscript_letters(atom) for atom in walk(body) if atom.kind != "big" and not atom.summation)


def _unsaid_index(body: Atoms) -> str:
    letters = [letter for atom in walk(body) if atom.kind == "letter" for letter in subscript_letters(atom)]
    inner = {atom.sub[0].text for atom in walk(body) if atom.kind == "big" and atom.sub}
    usable = [letter for letter in letters if letter not in inner]
    return "i" if "i" in usable else next((letter for letter in usable if letter in INDEX_LETTERS | {"t"}), "")


def mentions(atoms: Atoms, letter: str) -> bool:
    """Whether `letter` occurs where no sum among these atoms binds it."""
    at = 0
    while at < len(atoms):
        atom = atoms[at]
        if atom.kind == "big" and atom.text in FOLDS:
            binders = limits_of(atoms, at).binders
            body = atoms[at + 1 : term_end(atoms, at + 1)]
            if any(each.letter == letter and (not each.tentative or subscripts(body, letter)) for each in binders):
                at = next((k for k in range(at, len(atoms)) if atoms[k].kind in SEPARATORS), len(atoms))
                continue
        elif atom.kind == "letter" and atom.text + "'" * atom.primes == letter:
            return True
        if any(mentions(inner, letter) for inner in (*atom.parts, atom.sup) if inner):
            return True
        if atom.sub and not is_word(atom.sub) and mentions(atom.sub, letter):
            return True
        at += 1
    return False


def _is_prior(atoms: Atoms, letters: list[str]) -> bool:
    """A density without the index, at the end of a likelihood, is not repeated for each sample."""
    name, bracket = atoms
    density = name.text in ("N", "p", "P") and bracket.is_group("(") and has(bracket.inside, "mid", "comma")
    return density and not any(mentions(atoms, letter) for letter in letters)


def reach(atoms: Atoms, start: int, letters: list[str]) -> int:
    """Where the body that starts at `start` ends: after the last term that uses one of these indices."""
    stop = at = term_end(atoms, start)
    for inner in range(start + 1, stop):
        # Sums side by side are factors, unless the second needs the first one's index.
        beside = atoms[inner].text in ("sum", "prod") and atoms[inner - 1].kind not in ("big", "function", "derivative")
        if beside and atoms[inner - 1].kind not in ("nabla", "partial", "sign"):
            used = [letter for letter in letters if mentions(atoms[start:inner], letter)]
            if used and not any(mentions(atoms[inner:stop], letter) for letter in letters):
                return inner - (atoms[inner - 1].kind == "times")
            break
    if stop - start > 2 and _is_prior(atoms[stop - 2 : stop], letters) and atoms[start - 1].text == "prod":
        before = atoms[stop - 3].kind
        if before == "times" or before not in AWAITING:
            return stop - 2 - (before == "times")
    live = list(letters)
    while live and at < len(atoms) and atoms[at].kind == "sign":
        end = term_end(atoms, at + 1)
        if any(mentions(atoms[at:end], letter) for letter in live):
            stop = end
        for inner in range(at, end):
            if atoms[inner].kind == "big" and atoms[inner].text in FOLDS:
                again = [binder.letter for binder in limits_of(atoms, inner).binders if not binder.tentative]
                live = [letter for letter in live if letter not in again]
        at = end
    return stop
