"""The values of definite integrals."""

from __future__ import annotations

from contextlib import suppress
from functools import cache, reduce
from itertools import pairwise
from typing import TYPE_CHECKING

from flint import arb, ctx, fmpq

from ... import tree as t
from ...tree import Unsupported
from .estimates import NEGLIGIBLE, SETTLED, Function, distance, magnitude, widened
from .features import switches
from .grids import entries_of, plus, scaled
from .lifted import Dual, NotPolynomial, Polynomial
from .outcomes import WORKING, NoValue, Quantity, Undefined, Unknown
from .scalars import HALF, floor, nearby, plain, sign

if TYPE_CHECKING:
    from .evaluator import Evaluator

_LEVELS = 8
_REACH = 5.5  # of the quadrature's parameter, where the nodes are beyond 10^80 on a half-line


def integral(evaluator: Evaluator, node: t.Integral) -> Quantity:
    if node.lower is None or node.upper is None:
        raise Unsupported("an antiderivative has no single value")
    if not node.variable.is_scalar:
        raise Unsupported("an integral over a vector cannot be evaluated")
    lower, upper = evaluator.value(node.lower), evaluator.value(node.upper)
    kinks = [(part, steps) for part, steps in switches(node.body) if node.variable.key in part.free]
    if any(not part.free.keys() <= node.body.free.keys() for part, _ in kinks):
        evaluator.rigorous = False
        kinks = [(part, steps) for part, steps in kinks if part.free.keys() <= node.body.free.keys()]

    def branch(x: Quantity) -> object:
        evaluator.meter.spend(10)
        return branches([(evaluator.at(part, node.variable, x), steps) for part, steps in kinks])

    return integrate(
        evaluator, lambda x: evaluator.at(node.body, node.variable, x), lower, upper, branch if kinks else None
    )


def branches(values: list[tuple[Quantity, bool]]) -> object:
    """Which branch these values of `features.switches` select."""
    if any(type(value) is Polynomial for value, _ in values):
        raise NotPolynomial(next(value for value, _ in values if type(value) is Polynomial))
    return [floor(plain(value)) if steps else bool(plain(value) > 0) for value, steps in values]


def integrate(
    evaluator: Evaluator, function: Function, lower: Quantity, upper: Quantity, branch: Function | None = None
) -> Quantity:
    """Double-exponential quadrature, on each piece over which `branch` is constant."""
    evaluator.estimates += 1
    if not sign(plain(upper) - plain(lower)):
        return scaled(function(lower), upper - lower)
    if plain(upper) < plain(lower):
        return -integrate(evaluator, function, upper, lower, branch)
    cuts = _cuts(branch, plain(lower), plain(upper)) if branch else []
    if not cuts and not (_is_finite(lower) or _is_finite(upper)):
        cuts = [0]
    elif not cuts and _is_finite(lower) and _is_finite(upper):
        # The middle is a node, and also where a removable singularity tends to be.
        try:
            function(middle := (plain(lower) + plain(upper)) * HALF)
        except Undefined:
            cuts = [middle]
    # The nodes come closer to the ends than the working precision could tell.
    with ctx.workprec(2 * WORKING):
        pieces = [_piece(evaluator, function, a, b) for a, b in pairwise([lower, *cuts, upper])]
    if cuts and any(isinstance(x, Dual) for piece in pieces for x in entries_of(piece)):
        # A jump that moves adds a term to the derivative, which fixed cuts would miss.
        for cut in cuts:
            step = fmpq(1, 1 << 50)
            if not distance(function(cut + step), function(cut - step)) < 2.0**-30:
                raise Unsupported("an integral across a jump cannot be differentiated numerically")
    return reduce(plus, pieces)


def _is_finite(x: Quantity) -> bool:
    return type(x) is not arb or x.is_finite()


def _cuts(branch: Function, lower: Quantity, upper: Quantity) -> list[Quantity]:
    """Where the branch changes, by bisection from a coarse grid."""

    def place(u: Quantity) -> Quantity:
        if _is_finite(lower):
            return lower + ((upper - lower) * u if _is_finite(upper) else u / (1 - u))
        return upper - (1 - u) / u if _is_finite(upper) else 1 / (1 - u) - 1 / u

    def between(a: fmpq, b: fmpq, left: object, right: object, depth: int) -> list[Quantity]:
        if left == right:
            return []
        if not depth:
            simple = nearby(place(a), 10**4)
            return [simple if place(2 * a - b) < simple < place(2 * b - a) else place(a)]
        middle = (a + b) / 2
        try:
            there = branch(place(middle))
        except NoValue:
            return [place(middle)]
        return between(a, middle, left, there, depth - 1) + between(middle, b, there, right, depth - 1)

    edge = fmpq(1, 10**9 + 7)
    grid = [(u, branch(place(u))) for u in (edge, *(fmpq(k, 47) + edge for k in range(1, 47)), 1 - edge)]
    return [cut for (a, left), (b, right) in pairwise(grid) for cut in between(a, b, left, right, 70)]


@cache
def _nodes(level: int, finite: bool, side: int) -> list[tuple[arb, arb]]:
    """The new nodes of a level, going out from the middle: each one's distance from its end, and its weight."""
    nodes = []
    with ctx.workprec(WORKING):
        for k in range(0 if level == 0 and side > 0 else 1, int(_REACH * 2 * 2**level) + 1, 2 if level else 1):
            s = arb(k) / (2 << level)
            growth, speed = (arb.pi() * s.sinh() * (1 if finite else side / 2)).exp(), arb.pi() * s.cosh()
            node = (1 / (1 + growth), speed * growth / (1 + growth) ** 2) if finite else (growth, speed * growth / 2)
            nodes.append((node[0].mid(), node[1].mid()))
    return nodes


def _piece(evaluator: Evaluator, function: Function, lower: Quantity, upper: Quantity) -> Quantity:
    finite = _is_finite(lower) and _is_finite(upper)
    length, estimates = upper - lower if finite else 1, evaluator.estimates
    if finite:
        starts = {1: (upper, -length), -1: (lower, length)}
    else:
        starts = dict.fromkeys((1, -1), (lower, 1) if _is_finite(lower) else (upper, -1))
    total, mass, previous, reach = 0, arb(0), None, dict.fromkeys(starts, _REACH)
    for level in range(_LEVELS):
        for side, (start, direction) in starts.items():
            nodes, quiet = _nodes(level, finite, side), 0
            for k, (offset, weight) in enumerate(nodes[: int(reach[side] * 2**level) + 1 if level else None]):
                evaluator.meter.spend(8 * evaluator.weight)
                value = function(start + direction * offset)
                term = scaled(value, weight)
                total, size = plus(total, term), magnitude(term)
                mass += size
                if level == 0:
                    quiet = quiet + 1 if size <= mass * NEGLIGIBLE else 0
                    if finite and k > 4 and not magnitude(value) < mass * 1000:
                        evaluator.rigorous = False
                    if quiet and k > (4 if finite else 5):
                        reach[side] = (k + 2 - quiet + (side < 0)) / 2
                        break
            if level == 0 and not quiet:
                raise Unknown
        estimate = scaled(total, length * fmpq(1, 2 << level))
        scale = mass * magnitude(length) / (2 << level)
        if level > 1 and (error := distance(estimate, previous)) <= scale * SETTLED:
            # Neither of two nested integrals can be taken over a whole interval at once.
            single = evaluator.estimates == estimates and not any(map(callable, evaluator.scope.values()))
            if finite and single and not _is_tame(evaluator, function, lower, upper, scale):
                raise Unknown
            evaluator.rigorous &= finite
            return widened(estimate, error + scale * NEGLIGIBLE * 1024)
        previous = estimate
    raise Unknown


def _is_tame(evaluator: Evaluator, function: Function, lower: Quantity, upper: Quantity, scale: arb) -> bool:
    """No peak can hide between the nodes, for the slope is moderate over whole intervals, away from the very ends."""
    start, length, level = plain(lower), plain(upper) - plain(lower), evaluator.new_level()
    cuts = (fmpq(1, 1000), fmpq(1, 100), fmpq(1, 30), *(fmpq(k, 16) for k in range(1, 9)))
    spans = [span for a, b in pairwise(cuts) for span in ((a, b), (1 - b, 1 - a))]

    def is_moderate(a: fmpq, b: fmpq, depth: int) -> bool:
        with suppress(NoValue):
            value = function(Dual(level, start + length * arb(a).union(arb(b)), {0: length * (b - a)}))
            if magnitude(value) * magnitude(length) <= 1000 * scale:
                return True
        return depth > 0 and is_moderate(a, (a + b) / 2, depth - 1) and is_moderate((a + b) / 2, b, depth - 1)

    return all(is_moderate(a, b, 3) for a, b in spans)
