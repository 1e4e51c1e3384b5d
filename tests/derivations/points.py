"""Finds values where a step's premises hold, by drawing them at random and then by Newton's method."""

import zlib
from contextlib import suppress
from itertools import product

import numpy as np

from pr_symbolic import tree as t
from tests.derivations.oracle import SAMPLES, Oracle, bound

SAMPLE_COUNTS = {"N", "n", "m"}
TOLERANCE = 1e-9
WHOLE = {"size", "natural", "integer"}

# Each kind of symbol is a function of free numbers, so that solving cannot leave its range.
KINDS = {
    "definite": lambda free: free @ free.T / 2 + np.eye(len(free)) / 2,
    "symmetric": lambda free: (free + free.T) / 2,
    "share": lambda free: 1 / (1 + np.exp(-free)),
    "positive": lambda free: np.exp(free / 2),
    "nonnegative": np.abs,
}
# The edge of an inequality makes too much zero, so it is the last resort.
MARGINS = (0.02, 0.02, 0.02, *[0.0] * 7)


def kind_of(statement):
    match statement:
        case t.Relation("succ" | "succeq", t.Symbol() as symbol, t.ZERO):
            return symbol.key, "definite"
        case t.Relation("=", t.Symbol() as symbol, t.Transpose(other)) if symbol == other:
            return symbol.key, "symmetric"
        case t.Relation(">" | ">=" as sign, t.Symbol() as symbol, t.ZERO):
            return symbol.key, "positive" if sign == ">" else "nonnegative"
        case t.And((t.Relation("<" | "<=", t.ZERO, t.Symbol() as symbol), t.Relation("<" | "<=", _, t.ONE))):
            return symbol.key, "share"
        case t.OneOf(t.Symbol() as symbol, options):
            return symbol.key, options
    return None, None


class Point:
    """Each value is drawn when it is first asked for."""

    def __init__(self, givens, seed):
        self.seed, self.free, self.wholes = seed, {}, {}
        self.kinds = dict(kind_of(premise.statement) for premise in givens.premises)
        for law in givens.laws.values():
            if law.distribution in ("moments", "normal") and isinstance(law.parameters[1], t.Symbol):
                self.kinds[law.parameters[1].key] = "definite"

    def is_symmetric(self, symbol):
        return self.kinds.get(symbol.key) in ("definite", "symmetric")

    def value(self, symbol, place, oracle):
        domain, kind = oracle.givens.domain(symbol.key), self.kinds.get(symbol.key)
        if domain in WHOLE:
            return self.wholes.setdefault(symbol.key, SAMPLES if symbol.name in SAMPLE_COUNTS else 2)
        if domain == "index":
            return 1 + (ord(symbol.name[-1]) + self.seed) % oracle.last(symbol)
        if isinstance(kind, tuple):
            # Some families alternate and others go in pairs, so that two of them need not agree.
            turn = sum(place[1]) // (1 + symbol.name.isupper())
            return oracle.value(kind[(turn + self.seed) % len(kind)], {})
        if place not in self.free:
            random = np.random.default_rng([self.seed, zlib.crc32(repr(place).encode())])
            shape = [oracle.whole(size, {}) for size in symbol.shape]
            # Small positive values lie in the domain of most roots and logarithms.
            self.free[place] = random.uniform(0.1, 0.6, shape) if self.seed % 2 else random.normal(size=shape)
        return KINDS[kind](self.free[place]) if kind else self.free[place]


def failures(oracle, premises, margin):
    found = [np.zeros(1)]
    for premise in premises:
        for indices in product(*(range(1, oracle.last(index) + 1) for index in premise.every)):
            local = {}
            for index, k in zip(premise.every, indices, strict=True):
                local = bound(local, index, k)
            # What the kind of a symbol ensures needs no room to spare.
            ensured = kind_of(premise.statement) in oracle.point.kinds.items() - {(None, None)}
            found.append(oracle.failure(premise.statement, local, 0.0 if ensured else margin))
    return np.concatenate(found)


def oracles(grounds, conditions, last):
    """Readings at which the premises and the conditions hold, starting at the `last` point if it still serves."""
    givens = grounds.kernel.givens
    premises = [*givens.premises, *grounds.premises, *map(t.Premise, conditions)]
    counting = [p for p in premises if all(givens.domain(key) in WHOLE for key in p.statement.free)]
    others = [premise for premise in premises if premise not in counting]
    if last and last.point.kinds == Point(givens, 0).kinds:
        oracle = Oracle(givens, premises, last.point)
        with suppress(np.linalg.LinAlgError):
            if np.abs(failures(oracle, premises, 0.0)).max() < TOLERANCE and _is_clear(oracle, premises):
                yield oracle
    for seed, margin in enumerate(MARGINS):
        oracle = Oracle(givens, premises, Point(givens, seed))
        with suppress(np.linalg.LinAlgError):
            if _count(oracle, counting) and _solve(oracle, others, margin) and _is_clear(oracle, premises):
                yield oracle


def _is_clear(oracle, premises):
    """Whatever must not be zero is well away from it."""
    nonzero = [p for p in premises if isinstance(p.statement, t.Relation) and p.statement.operator in ("!=", "<", ">")]
    return not failures(oracle, nonzero, 1e-4).any()


def _count(oracle, premises):
    """Settles the whole numbers, before any array takes its shape from them."""
    failures(oracle, premises, 0.0)
    wholes = oracle.point.wholes
    for values in product(*([usual, 3, 1] for usual in wholes.values())):
        wholes.update(zip(list(wholes), values, strict=True))
        if not failures(oracle, premises, 0.0).any() and _is_clear(oracle, premises):
            return True
    return False


def _solve(oracle, premises, margin):
    free = oracle.point.free

    def at(flat):
        for place, part in zip(free, np.split(flat, ends), strict=False):
            free[place] = part.reshape(free[place].shape)
        return failures(oracle, premises, margin)

    missed = failures(oracle, premises, margin)
    ends = np.cumsum([each.size for each in free.values()], dtype=int)
    flat = np.concatenate([[], *(each.ravel() for each in free.values())])
    for _ in range(25):
        # Far out, finite differences would lose their digits.
        if not np.isfinite(missed).all() or np.abs(flat).max(initial=0) > 30 or np.abs(missed).max() < TOLERANCE:
            break
        # A solution may lie on a kink, which the differences must not cross.
        width = min(1e-7, np.abs(missed).max() / 100)
        slopes = np.array([(at(flat + step) - missed) / width for step in width * np.eye(len(flat))])
        if not slopes.any() or not np.isfinite(slopes).all():
            return False
        step = np.linalg.lstsq(slopes.T, missed, rcond=1e-6)[0]
        flat = flat - step / max(1, np.abs(step).max())
        missed = at(flat)
    return np.abs(missed).max() < TOLERANCE
